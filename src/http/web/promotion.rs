//! Who qualifies for a change of rank, and the club's thresholds.

use crate::error::Result;
use crate::points::promotion::Method;
use crate::points::promotion::period::PeriodRule;
use crate::points::ranks::ClubRank;
use askama::Template;
use serde::{Deserialize, Serialize};

use super::request::{Ids, PageRequest, go_to, show};
use super::{Pages, Reply};
use crate::club::promotion::{self, MethodChoice, PromotionView};
use crate::club::rules;
use crate::http::web::posted::required;
use crate::http::web::prelude::*;
use crate::input::field;
use crate::model::MemberId;
use crate::points::promotion::window::WindowBand;

in_the_requests_language!(Due, Thresholds, PeriodPage);

pub fn add_to(pages: &mut Pages) {
    pages
        .get_heavy(Permission::ReadPrivate, path::DUE_FOR_PROMOTION, list)
        .post(Permission::ChangePoints, path::PROMOTE, confirm)
        .get(Permission::SetUpClub, path::THRESHOLDS, thresholds)
        .post(Permission::SetUpClub, path::THRESHOLDS, save_thresholds);
}

#[derive(Template)]
#[template(path = "promotion/due.html")]
struct Due {
    request: PageRequest,
    due: Vec<PromotionView>,
}

/// Under the method `period`, which of the club's years is judged.
#[derive(Deserialize)]
struct Year {
    last_year: bool,
}

fn choice(request: &PageRequest) -> Result<MethodChoice> {
    if !request.form::<Year>()?.last_year {
        return Ok(MethodChoice::default());
    }
    let (first, last) = request.context().this_year().before().days();
    Ok(MethodChoice { method: None, from: Some(first.to_string()), to: Some(last.to_string()) })
}

async fn list(request: PageRequest) -> Reply {
    let due = promotion::due(&mut request.read().await?, choice(&request)?).await?;
    show(&Due { request, due })
}

async fn confirm(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let choice = choice(&request)?;
    request.write(async |tx| promotion::confirm(tx, &id.into(), choice).await).await?;
    go_to(path::MEMBER.of(id).saved())
}

#[derive(Template)]
#[template(path = "promotion/thresholds.html")]
struct Thresholds {
    request: PageRequest,
    form: Fields,
    /// With a blank one at the end.
    rows: usize,
}

impl Thresholds {
    fn box_name(&self, row: &usize, part: &str) -> String {
        format!("bands[{row}].{part}")
    }
}

#[derive(Serialize)]
struct ThresholdsForm {
    bands: Vec<WindowBand>,
}

#[derive(Template)]
#[template(path = "promotion/period.html")]
struct PeriodPage {
    request: PageRequest,
    form: Fields,
}

#[derive(Serialize, Deserialize)]
struct PeriodForm {
    promotion_period: PeriodRule,
}

fn is_by_period(request: &PageRequest) -> bool {
    request.club().settings.promotion == Some(Method::Period)
}

async fn thresholds(request: PageRequest) -> Reply {
    if is_by_period(&request) {
        let usual = PeriodRule { min_games: 20, up_at: 70, down_at: Some(30) };
        let promotion_period = request.context().rules().promotion_period.unwrap_or(usual);
        return show(&PeriodPage { form: Fields::showing(&PeriodForm { promotion_period }), request });
    }
    let bands = request.context().rules().promotion_window.clone();
    show(&Thresholds { rows: bands.len() + 1, form: Fields::showing(&ThresholdsForm { bands }), request })
}

/// The table as it is typed. A row with no numbers is left out, whatever its rank.
#[derive(Deserialize)]
struct TypedThresholds {
    bands: Vec<TypedBand>,
}

#[derive(Deserialize)]
struct TypedBand {
    from: Option<ClubRank>,
    games: Option<usize>,
    up_2: Option<usize>,
    up_1: Option<usize>,
    down_1: Option<usize>,
    down_2: Option<usize>,
}

async fn save_thresholds(request: PageRequest) -> Reply {
    if is_by_period(&request) {
        let PeriodForm { promotion_period } = request.form()?;
        request.write(async |tx| rules::change_promotion_period(tx, promotion_period).await).await?;
        return go_to(path::THRESHOLDS.saved());
    }
    let mut bands = Vec::new();
    for (row, typed) in request.form::<TypedThresholds>()?.bands.into_iter().enumerate() {
        let TypedBand { from, games, up_2, up_1, down_1, down_2 } = typed;
        if [games, up_2, up_1, down_1, down_2] == [None; 5] {
            continue;
        }
        let in_this_row = |field| format!("{}[{row}].{field}", field!(TypedThresholds.bands));
        bands.push(WindowBand {
            from: required(&in_this_row(field!(TypedBand.from)), from)?,
            games: required(&in_this_row(field!(TypedBand.games)), games)?,
            up_1: required(&in_this_row(field!(TypedBand.up_1)), up_1)?,
            up_2,
            down_1,
            down_2,
        });
    }
    let ranks = request.context().ranks();
    bands.sort_by_key(|band| ranks.order(band.from));
    request.write(async |tx| rules::change_promotion(tx, bands).await).await?;
    go_to(path::THRESHOLDS.saved())
}
