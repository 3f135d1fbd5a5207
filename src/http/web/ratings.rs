//! Second opinions: advice on points, the fairness of the table, and the EGF and OGS ratings.

use askama::Template;

use super::fields::required;
use super::visit::{Ids, Visit, go_to, no_page, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::adjustments::NewAdjustment;
use crate::club::page::Page;
use crate::club::ratings::{AdviceView, FairnessView, RatingView};
use crate::club::{adjustments, ratings};
use crate::model::MemberId;
use crate::rating::RatingSystem;
use crate::rating::fairness::{BlackShare, Lean, MOST_STONES};

const SUGGESTIONS_ON_A_PAGE: usize = 50;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPrivate, "/standings/advice", advice)
        .post(Permission::ChangePoints, "/standings/advice/{id}", accept)
        .get(Permission::ReadPrivate, "/standings/fairness", fairness)
        .get(Permission::ReadPrivate, "/standings/ratings/{system}", ranking);
}

#[derive(Template)]
#[template(path = "ratings/advice.html")]
struct Advice {
    visit: Visit,
    /// The largest first.
    suggestions: Vec<AdviceView>,
    page: Page<AdviceView>,
}

async fn advice(visit: Visit) -> Reply {
    let everyone = ratings::advice(&visit.app.ratings, &visit.context()).await?;
    let mut suggestions: Vec<_> = everyone.iter().filter(|advice| advice.suggested_change != 0).cloned().collect();
    suggestions.sort_by_key(|advice| -advice.suggested_change.abs());
    suggestions.truncate(SUGGESTIONS_ON_A_PAGE);
    show(&Advice { page: visit.fields.paging(200).slice(everyone)?, suggestions, visit })
}

async fn accept(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let reason = visit.t("Advised from the results", "成績にもとづく見直し").to_owned();
    let new = NewAdjustment {
        delta: Some(required("delta", visit.fields.whole("delta")?)?),
        reason,
        advised: true,
        ..NewAdjustment::default()
    };
    visit.write(async |tx| adjustments::add(tx, &id.into(), new).await).await?;
    go_to("/standings/advice?saved=1")
}

#[derive(Template)]
#[template(path = "ratings/fairness.html")]
struct Fairness {
    visit: Visit,
    fairness: FairnessView,
}

impl Fairness {
    fn rows(&self) -> Vec<(String, &BlackShare)> {
        let label = |stones| match stones {
            0 => self.visit.t("No stones", "互先・先").to_owned(),
            MOST_STONES => self.visit.fill("{} or more", "{}子以上", stones),
            _ => self.visit.fill("{} stones", "{}子", stones),
        };
        let handicaps = self.fairness.handicaps.iter().map(|handicap| (label(handicap.stones), &handicap.share));
        [(self.visit.t("All", "全体").to_owned(), &self.fairness.overall)].into_iter().chain(handicaps).collect()
    }

    /// The share, and the ends of its interval.
    fn percents(&self, share: &BlackShare) -> [i64; 3] {
        [share.share(), share.low, share.high].map(|part| (100.0 * part).round() as i64)
    }
}

async fn fairness(visit: Visit) -> Reply {
    show(&Fairness { fairness: ratings::fairness(&visit.app.ratings, &visit.context()).await?, visit })
}

#[derive(Template)]
#[template(path = "ratings/ratings.html")]
struct Ratings {
    visit: Visit,
    system: RatingSystem,
    page: Page<RatingView>,
}

async fn ranking(visit: Visit, Ids(name): Ids<String>) -> Reply {
    let system = name.parse().map_err(|_| no_page())?;
    let rated = ratings::list(&visit.app.ratings, &visit.context(), system).await?;
    show(&Ratings { page: visit.fields.paging(200).slice(rated)?, system, visit })
}
