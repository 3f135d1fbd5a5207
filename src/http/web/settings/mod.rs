//! The club's settings, and the first steps of an empty club.

mod backups;
mod devices;
mod handover;
mod invitation;
mod restore;
mod rules;
mod rules_form;
mod welcome;

use askama::Template;

use self::restore::WaysBack;
use super::fields::Fields;
use super::problem::ask_first;
use super::visit::{Visit, go_to, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::settings;
use crate::club::settings::ClubPatch;
use crate::text::{or_blank, text};

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::SetUpClub, "/settings", club)
        .post(Permission::SetUpClub, "/settings", change_club)
        .get(Permission::SetUpClub, "/welcome", club)
        .post(Permission::SetUpClub, "/welcome", change_club);
    welcome::add_to(pages);
    rules::add_to(pages);
    devices::add_to(pages);
    backups::add_to(pages);
    restore::add_to(pages);
    handover::add_to(pages);
}

#[derive(Template)]
#[template(path = "settings/club.html")]
struct ClubPage {
    visit: Visit,
    form: Fields,
    zones: Vec<String>,
    /// On the welcome page.
    ways_back: Option<WaysBack>,
}

async fn club(visit: Visit) -> Reply {
    let club = settings::get(&visit.context())?;
    let form = Fields::of([
        ("name", club.name),
        ("time_zone", club.time_zone),
        ("language", club.language.to_string()),
        ("day_starts_at", club.day_starts_at),
        ("uses_series", or_blank(club.uses_series.then_some("on"))),
        ("uses_ratings", or_blank(club.uses_ratings.then_some("on"))),
        ("uses_tournaments", or_blank(club.uses_tournaments.then_some("on"))),
        ("promotion", or_blank(club.promotion.map(<&str>::from))),
        ("greatest_gap", or_blank(club.greatest_gap)),
    ]);
    let mut zones: Vec<String> = jiff::tz::db().available().map(|zone| zone.to_string()).collect();
    zones.sort();
    let is_new = visit.is_under("/welcome") && !visit.club().has_members();
    show(&ClubPage { ways_back: is_new.then(|| WaysBack::find(&visit)), visit, form, zones })
}

async fn change_club(visit: Visit) -> Reply {
    if visit.is_under("/welcome") && !visit.club().has_members() && !visit.is_sure() && WaysBack::has_a_backup(&visit) {
        let question = text!(
            "There is a backup with the club's records. Begin a new, empty club all the same?",
            "これまでの記録が入ったバックアップがあります。それを使わずに、空の新しいクラブとして始めますか？"
        );
        return ask_first(&visit, question, text!("Begin a new club", "新しく始める"));
    }
    let field = |name| Some(visit.fields.get(name).to_owned());
    let mut patch = ClubPatch {
        name: field("name"),
        time_zone: field("time_zone"),
        language: field("language"),
        day_starts_at: field("day_starts_at"),
        ..ClubPatch::default()
    };
    // The guide does not ask about these.
    if !visit.is_under("/welcome") {
        patch.uses_series = Some(visit.fields.has("uses_series"));
        patch.uses_ratings = Some(visit.fields.has("uses_ratings"));
        patch.uses_tournaments = Some(visit.fields.has("uses_tournaments"));
        patch.promotion = Some(visit.fields.choice("promotion")?);
        patch.greatest_gap = Some(visit.fields.whole("greatest_gap")?);
    }
    visit.write(async |tx| settings::change(tx, patch).await).await?;
    go_to(if visit.is_under("/welcome") { "/welcome/rules" } else { "/settings?saved=1" })
}
