//! A tournament's settings to the boxes of their form, and back. A box that has the name of a field of [`Settings`] needs
//! no code here.

use serde::{Deserialize, Serialize};

use crate::club::tournaments::TournamentDraft;
use crate::error::{Error, Result};
use crate::formats::cells;
use crate::input::{Fields, Input, Wholes, field};
use crate::points::ranks::ClubRank;
use crate::text::{Language, excerpt, text};
use crate::tournament::{Band, Format, Settings, Tournament};

const CLASSES: &str = field!(Settings.classes);
const PRIZES: &str = field!(Settings.prizes);
const RATED: &str = field!(Settings.rated);

/// Those that are no setting, or are typed otherwise than their setting is kept.
#[derive(Serialize, Deserialize)]
struct OwnBoxes {
    name: String,
    format: Option<Format>,
    unrated: bool,
    /// One to a line, as in `A, 初段` or `B, 150`.
    classes: String,
    prizes: Wholes,
}

pub fn of(language: Language, Tournament { name, format, settings, .. }: &Tournament) -> Fields {
    let line = |band: &Band| {
        let (rank, points) =
            (band.from_rank.map(|rank| rank.label(language)), band.from_points.map(|points| points.to_string()));
        [band.name.clone()].into_iter().chain(rank).chain(points).collect::<Vec<_>>().join(", ")
    };
    let own = OwnBoxes {
        name: name.clone(),
        format: Some(*format),
        unrated: !settings.rated,
        classes: settings.classes.iter().map(line).collect::<Vec<_>>().join("\n"),
        prizes: Wholes(settings.prizes.clone()),
    };
    // A score that is left blank follows those that are not.
    let mut shown = Fields::showing(&Settings { scores: settings.scores, ..settings.in_force(*format) });
    for (_, rank) in shown.pairs.iter_mut().filter(|(name, _)| name.ends_with("].from") || name.ends_with("].to")) {
        *rank = rank.parse::<ClubRank>().map_or(rank.clone(), |rank| rank.label(language));
    }
    shown.without(&[CLASSES, PRIZES, RATED]).and(Fields::showing(&own))
}

/// It has only what was changed, so that what was a default follows a change of format.
pub fn draft(language: Language, fields: &Fields, was: &Tournament) -> Result<TournamentDraft> {
    let (own, shown) = (fields.read::<OwnBoxes>()?, of(language, was));
    let mut draft = TournamentDraft { name: Some(own.name), format: own.format, ..TournamentDraft::default() };
    draft.settings.set(RATED, Input::Flag(!own.unrated));
    for (name, setting) in Input::of(&was.settings).into_fields() {
        let boxes = fields.under(&name);
        let (was_on_the_page, typed) = (!boxes.pairs.is_empty(), boxes.without_blanks());
        if !was_on_the_page || typed == shown.under(&name) {
            continue;
        }
        let value = match (name.as_str(), setting) {
            (CLASSES, _) => Input::of(&bands(&own.classes)?),
            (PRIZES, _) => Input::of(&own.prizes.0),
            (_, Input::Flag(_)) => Input::Flag(!typed.is_blank()),
            _ if typed.is_blank() => Input::Null,
            _ => Input::Form(typed),
        };
        draft.settings.set(&name, value);
    }
    Ok(draft)
}

fn bands(lines: &str) -> Result<Vec<Band>> {
    lines.lines().filter(|line| !line.trim().is_empty()).map(band).collect()
}

fn band(line: &str) -> Result<Band> {
    let mut parts = line.split([',', '，', '、']).map(str::trim);
    let mut band = Band { name: parts.next().unwrap_or_default().to_owned(), from_rank: None, from_points: None };
    for part in parts.filter(|part| !part.is_empty()) {
        match (cells::whole_number(part.trim_end_matches('点')), part.parse()) {
            (Some(points), _) => band.from_points = Some(points.into()),
            (None, Ok(rank)) => band.from_rank = Some(rank),
            (None, Err(_)) => {
                let part = excerpt(part);
                let message =
                    text!("\"{part}\" is neither a rank nor points.", "「{part}」を段級位や持ち点として読めません。");
                return Err(Error::invalid(CLASSES, message));
            }
        }
    }
    Ok(band)
}
