//! Second opinions: advice on points, the fairness of the table, and the EGF and OGS ratings.

use askama::Template;
use axum::routing::{get, post};

use super::fields::required;
use super::visit::{Ids, go_to, no_page, show};
use super::{Pages, Reply, Visit};
use crate::club::adjustments::NewAdjustment;
use crate::club::members::MemberRef;
use crate::club::ratings::{AdviceView, FairnessView, RatingView};
use crate::club::{Page, entity_tag};
use crate::http::Access;
use crate::rating::RatingSystem;
use crate::rating::fairness::{BlackShare, Lean, MOST_STONES};

const SUGGESTIONS_ON_A_PAGE: usize = 50;

pub fn add_to(pages: &mut Pages) {
    pages
        .add(Access::Read, "/standings/advice", get(advice))
        .add(Access::Admin, "/standings/advice/{id}", post(accept))
        .add(Access::Read, "/standings/fairness", get(fairness))
        .add(Access::Read, "/standings/ratings/{system}", get(ratings));
}

#[derive(Template)]
#[template(path = "ratings/advice.html")]
struct Advice {
    v: Visit,
    /// The largest first, each with a tag of the member, so that it cannot be accepted twice.
    suggestions: Vec<(AdviceView, String)>,
    page: Page<AdviceView>,
}

async fn advice(v: Visit) -> Reply {
    let everyone = v.club.advice(&v.caller).await?;
    let mut suggested: Vec<_> = everyone.iter().filter(|advice| advice.suggested_change != 0).cloned().collect();
    suggested.sort_by_key(|advice| -advice.suggested_change.abs());
    let mut suggestions = Vec::new();
    for advice in suggested.into_iter().take(SUGGESTIONS_ON_A_PAGE) {
        let member = v.club.member(&v.caller, &MemberRef::Id(advice.member.id)).await?;
        suggestions.push((advice, entity_tag(&member)));
    }
    show(&Advice { page: v.fields.paging(200).slice(everyone)?, suggestions, v })
}

async fn accept(v: Visit, Ids(id): Ids) -> Reply {
    let reason = v.t("Advised from the results", "成績にもとづく見直し").to_owned();
    let new =
        NewAdjustment { delta: Some(required("delta", v.fields.whole("delta")?)?), reason, ..NewAdjustment::default() };
    v.club.adjust(&v.caller, &MemberRef::Id(id), new).await.and_then(|_| go_to("/standings/advice?saved=1"))
}

#[derive(Template)]
#[template(path = "ratings/fairness.html")]
struct Fairness {
    v: Visit,
    fairness: FairnessView,
}

impl Fairness {
    fn rows(&self) -> Vec<(String, &BlackShare)> {
        let label = |stones| match stones {
            0 => self.v.t("No stones", "互先・先").to_owned(),
            MOST_STONES => self.v.fill("{} or more", "{}子以上", stones),
            _ => self.v.fill("{} stones", "{}子", stones),
        };
        let handicaps = self.fairness.handicaps.iter().map(|handicap| (label(handicap.stones), &handicap.share));
        [(self.v.t("All", "全体").to_owned(), &self.fairness.overall)].into_iter().chain(handicaps).collect()
    }

    /// The share, and the ends of its interval.
    fn percents(&self, share: &BlackShare) -> [i64; 3] {
        [share.share(), share.low, share.high].map(|part| (100.0 * part).round() as i64)
    }
}

async fn fairness(v: Visit) -> Reply {
    show(&Fairness { fairness: v.club.fairness(&v.caller).await?, v })
}

#[derive(Template)]
#[template(path = "ratings/ratings.html")]
struct Ratings {
    v: Visit,
    system: RatingSystem,
    page: Page<RatingView>,
}

async fn ratings(v: Visit, Ids(name): Ids<String>) -> Reply {
    let system = name.parse().map_err(|_| no_page())?;
    show(&Ratings { page: v.fields.paging(200).slice(v.club.ratings(system).await?)?, system, v })
}
