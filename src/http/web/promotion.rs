//! Who qualifies for a change of rank, and the club's thresholds.

use askama::Template;

use super::fields::{Fields, required};
use super::visit::{Ids, Visit, go_to, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::promotion::{MethodChoice, PromotionView};
use crate::club::{promotion, rules};
use crate::error::{Error, Result};
use crate::model::MemberId;
use crate::points::promotion::window::WindowBand;
use crate::text::{or_blank, text};

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPrivate, "/standings/promotion", list)
        .post(Permission::ChangePoints, "/members/{id}/promotion", confirm)
        .get(Permission::SetUpClub, "/settings/promotion", thresholds)
        .post(Permission::SetUpClub, "/settings/promotion", save_thresholds);
}

#[derive(Template)]
#[template(path = "promotion/due.html")]
struct Due {
    visit: Visit,
    due: Vec<PromotionView>,
}

async fn list(visit: Visit) -> Reply {
    let due = promotion::due(&mut visit.read().await?).await?;
    show(&Due { visit, due })
}

async fn confirm(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    visit.write(async |tx| promotion::confirm(tx, &id.into(), MethodChoice::default()).await).await?;
    go_to(format!("/members/{id}?saved=1"))
}

#[derive(Template)]
#[template(path = "promotion/thresholds.html")]
struct Thresholds {
    visit: Visit,
    form: Fields,
    /// With a blank one at the end.
    rows: usize,
}

fn box_name(row: usize, part: &str) -> String {
    format!("bands[{row}].{part}")
}

async fn thresholds(visit: Visit) -> Reply {
    let bands = &visit.rules().promotion_window;
    let mut pairs = Vec::new();
    for (row, band) in bands.iter().enumerate() {
        let parts = [
            ("from", band.from.to_string()),
            ("games", band.games.to_string()),
            ("up_2", or_blank(band.up_2)),
            ("up_1", band.up_1.to_string()),
            ("down_1", or_blank(band.down_1)),
            ("down_2", or_blank(band.down_2)),
        ];
        pairs.extend(parts.map(|(part, value)| (box_name(row, part), value)));
    }
    show(&Thresholds { form: Fields::of(pairs), rows: bands.len() + 1, visit })
}

async fn save_thresholds(visit: Visit) -> Reply {
    let mut bands = Vec::new();
    for row in 0..=visit.rules().promotion_window.len() {
        bands.extend(band(&visit.fields, row)?);
    }
    bands.sort_by_key(|band| band.from);
    visit.write(async |tx| rules::change_promotion(tx, bands).await).await?;
    go_to("/settings/promotion?saved=1")
}

/// `None` for a row that is blank.
fn band(fields: &Fields, row: usize) -> Result<Option<WindowBand>> {
    let count = |part: &str| {
        let name = box_name(row, part);
        let negative = |_| Error::invalid(&name, text!("Leave out the sign.", "マイナスは付けずに入力してください。"));
        fields.whole(&name)?.map(usize::try_from).transpose().map_err(negative)
    };
    let (games, up_1) = (count("games")?, count("up_1")?);
    let (up_2, down_1, down_2) = (count("up_2")?, count("down_1")?, count("down_2")?);
    if [games, up_1, up_2, down_1, down_2] == [None; 5] {
        return Ok(None);
    }
    let from = box_name(row, "from");
    Ok(Some(WindowBand {
        from: required(&from, fields.choice(&from)?)?,
        games: required(&box_name(row, "games"), games)?,
        up_1: required(&box_name(row, "up_1"), up_1)?,
        up_2,
        down_1,
        down_2,
    }))
}
