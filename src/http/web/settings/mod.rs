//! The club's settings, and the first steps of an empty club.

mod backups;
mod devices;
mod features;
mod handover;
mod prices;
mod ranks_form;
mod restore;
mod rules;
mod rules_examples;
mod rules_form;
mod rules_trial;
mod welcome;

use askama::Template;
use serde::Deserialize;

use self::backups::{contents_of_backup, name_of_backup};
use self::restore::WaysBack;
use super::problem::ask_first;
use super::request::{PageRequest, go_to, show};
use super::{Pages, Reply};
use crate::club::settings::{self, ClubPatch};
use crate::http::web::prelude::*;
use crate::text::text;

in_the_requests_language!(ClubPage);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::SetUpClub, path::SETTINGS, club)
        .post(Permission::SetUpClub, path::SETTINGS, change_club)
        .get(Permission::SetUpClub, path::WELCOME, club)
        .post(Permission::SetUpClub, path::WELCOME, change_club);
    welcome::add_to(pages);
    features::add_to(pages);
    prices::add_to(pages);
    rules::add_to(pages);
    devices::add_to(pages);
    backups::add_to(pages);
    restore::add_to(pages);
    handover::add_to(pages);
}

#[derive(Template)]
#[template(path = "settings/club.html")]
struct ClubPage {
    request: PageRequest,
    form: Fields,
    zones: Vec<String>,
    /// On the welcome page.
    ways_back: Option<WaysBack>,
}

impl ClubPage {
    /// Each with its value for the form.
    fn months(&self) -> Vec<(String, String)> {
        let in_words =
            |month| jiff::civil::date(2000, month, 1).strftime(text!("%B", "%-m月").get(self.lang())).to_string();
        (1..=12).map(|month| (month.to_string(), in_words(month))).collect()
    }
}

async fn club(request: PageRequest) -> Reply {
    // The boxes have the API's names, so a fault points at its box.
    let form = Fields::showing(&settings::get(request.context())?);
    let mut zones: Vec<String> = jiff::tz::db().available().map(|zone| zone.to_string()).collect();
    zones.sort();
    let is_new = request.is_under(path::WELCOME) && !request.club().has_members();
    show(&ClubPage { ways_back: is_new.then(|| WaysBack::find(&request)), request, form, zones })
}

/// What the guide asks too.
#[derive(Deserialize)]
struct Basics {
    name: String,
    time_zone: String,
    language: String,
    day_starts_at: String,
}

#[derive(Deserialize)]
struct Choices {
    year_starts_in: Option<i64>,
    max_suggested_difference: Option<i64>,
}

async fn change_club(request: PageRequest) -> Reply {
    if request.is_under(path::WELCOME)
        && !request.club().has_members()
        && !request.answers().sure
        && WaysBack::has_a_backup(&request)
    {
        let question = text!(
            "There is a backup with the club's records. Begin a new, empty club all the same?",
            "これまでの記録が入ったバックアップがあります。それを使わずに、空の新しいクラブとして始めますか？"
        );
        return ask_first(&request, question, text!("Begin a new club", "新しく始める"));
    }
    let basics: Basics = request.form()?;
    let mut patch = ClubPatch {
        name: Some(basics.name),
        time_zone: Some(basics.time_zone),
        language: Some(basics.language),
        day_starts_at: Some(basics.day_starts_at),
        ..ClubPatch::default()
    };
    if !request.is_under(path::WELCOME) {
        let choices: Choices = request.form()?;
        patch.year_starts_in = choices.year_starts_in;
        patch.max_suggested_difference = Some(choices.max_suggested_difference);
    }
    request.write(async |tx| settings::change(tx, patch).await).await?;
    if request.is_under(path::WELCOME) { go_to(path::WELCOME_RULES) } else { go_to(path::SETTINGS.saved()) }
}
