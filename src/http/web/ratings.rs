//! Second opinions: advice on points, the fairness of the table, and the EGF and OGS ratings.

use askama::Template;
use serde::Deserialize;

use super::request::{Ids, PageRequest, go_to, no_page, show};
use super::{Pages, Reply};
use crate::club::adjustments::{self, NewAdjustment};
use crate::club::page::Page;
use crate::club::ratings::{self, AdviceView, FairnessView, RatingView};
use crate::http::web::prelude::*;
use crate::model::MemberId;
use crate::rating::RatingSystem;
use crate::rating::fairness::{BlackShare, Lean, MOST_STONES};
use crate::text::text;

in_the_requests_language!(Advice, Fairness, Ratings);

const SUGGESTIONS_ON_A_PAGE: usize = 50;

pub fn add_to(pages: &mut Pages) {
    pages
        .get_heavy(Permission::ReadPrivate, path::ADVICE, advice)
        .post(Permission::ChangePoints, path::ACCEPT_ADVICE, accept)
        .get_heavy(Permission::ReadPrivate, path::FAIRNESS, fairness)
        .get_heavy(Permission::ReadRatings, path::RATINGS, ranking);
}

#[derive(Template)]
#[template(path = "ratings/advice.html")]
struct Advice {
    request: PageRequest,
    /// The largest first.
    suggestions: Vec<AdviceView>,
    page: Page<AdviceView>,
}

async fn advice(request: PageRequest) -> Reply {
    let everyone = ratings::advice(&request.app.ratings, request.context()).await?;
    let mut suggestions: Vec<_> = everyone.iter().filter(|advice| advice.suggested_change != 0).cloned().collect();
    suggestions.sort_by_key(|advice| -advice.suggested_change.abs());
    suggestions.truncate(SUGGESTIONS_ON_A_PAGE);
    show(&Advice { page: request.paging(200).slice(everyone)?, suggestions, request })
}

#[derive(Deserialize)]
struct Acceptance {
    delta: i64,
    /// It was offered there.
    desk: bool,
}

async fn accept(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let Acceptance { delta, desk } = request.form()?;
    let reason = text!("Advised from the results", "成績にもとづく見直し").say(request.language);
    let new = NewAdjustment { delta: Some(delta), reason, advised: true, ..NewAdjustment::default() };
    request.write(async |tx| adjustments::add(tx, &id.into(), new).await).await?;
    if desk { go_to(path::DESK) } else { go_to(path::ADVICE.saved()) }
}

#[derive(Template)]
#[template(path = "ratings/fairness.html")]
struct Fairness {
    request: PageRequest,
    fairness: FairnessView,
}

impl Fairness {
    fn rows(&self) -> Vec<(String, &BlackShare)> {
        let label = |stones| match stones {
            0 => text!("No stones", "互先・先").say(self.lang()),
            MOST_STONES => text!("{stones} or more", "{stones}子以上").say(self.lang()),
            _ => text!("{stones} stones", "{stones}子").say(self.lang()),
        };
        let handicaps = self.fairness.handicaps.iter().map(|handicap| (label(handicap.stones), &handicap.share));
        [(text!("All", "全体").say(self.lang()), &self.fairness.overall)].into_iter().chain(handicaps).collect()
    }

    /// The share, and the ends of its interval.
    fn percents(&self, share: &BlackShare) -> [i64; 3] {
        [share.share(), share.low, share.high].map(|part| (100.0 * part).round() as i64)
    }
}

async fn fairness(request: PageRequest) -> Reply {
    show(&Fairness { fairness: ratings::fairness(&request.app.ratings, request.context()).await?, request })
}

#[derive(Template)]
#[template(path = "ratings/ratings.html")]
struct Ratings {
    request: PageRequest,
    system: RatingSystem,
    page: Page<RatingView>,
}

async fn ranking(request: PageRequest, Ids(name): Ids<String>) -> Reply {
    let system = name.parse().map_err(|_| no_page())?;
    let rated = ratings::list(&request.app.ratings, request.context(), system).await?;
    show(&Ratings { page: request.paging(200).slice(rated)?, system, request })
}
