//! Who qualifies for a change of rank, and the club's thresholds.

use askama::Template;
use serde::{Deserialize, Serialize};

use super::request::{Ids, PageRequest, go_to, show};
use super::{Pages, Reply};
use crate::club::promotion::{self, MethodChoice, PromotionView};
use crate::club::rules;
use crate::handicap::Rank;
use crate::http::web::posted::required;
use crate::http::web::prelude::*;
use crate::input::field;
use crate::model::MemberId;
use crate::points::promotion::window::WindowBand;

in_the_requests_language!(Due, Thresholds);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPrivate, path::DUE_FOR_PROMOTION, list)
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

async fn list(request: PageRequest) -> Reply {
    let due = promotion::due(&mut request.read().await?).await?;
    show(&Due { request, due })
}

async fn confirm(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    request.write(async |tx| promotion::confirm(tx, &id.into(), MethodChoice::default()).await).await?;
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

async fn thresholds(request: PageRequest) -> Reply {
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
    from: Option<Rank>,
    games: Option<usize>,
    up_2: Option<usize>,
    up_1: Option<usize>,
    down_1: Option<usize>,
    down_2: Option<usize>,
}

async fn save_thresholds(request: PageRequest) -> Reply {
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
    bands.sort_by_key(|band| band.from);
    request.write(async |tx| rules::change_promotion(tx, bands).await).await?;
    go_to(path::THRESHOLDS.saved())
}
