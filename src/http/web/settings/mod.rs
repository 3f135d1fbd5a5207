//! The club's settings, and the first steps of an empty club.

mod devices;
mod rules;
mod rules_form;

use askama::Template;
use axum::routing::get;

use super::fields::Fields;
use super::visit::{go_to, show};
use super::{Pages, Reply, Visit};
use crate::club::settings::{ClubPatch, ClubView};
use crate::http::{Access, backup_download};

pub fn add_to(pages: &mut Pages) {
    pages
        .add(Access::Admin, "/settings", get(club).post(change_club))
        .add(Access::Admin, "/settings/backup", get(async |v: Visit| show(&Backup { v })))
        .add(Access::Admin, "/settings/backup/download", get(async |v: Visit| backup_download(&v.club).await))
        .add(Access::Admin, "/welcome", get(club).post(change_club))
        .add(Access::Admin, "/welcome/roster", get(async |v: Visit| show(&Roster { v })));
    rules::add_to(pages);
    devices::add_to(pages);
}

#[derive(Template)]
#[template(path = "settings/club.html")]
struct ClubPage {
    v: Visit,
    form: Fields,
    zones: Vec<String>,
}

async fn club(v: Visit) -> Reply {
    let ClubView { name, time_zone, language, day_starts_at } = ClubView::from(&v.context().settings);
    let form = Fields::of([
        ("name", name),
        ("time_zone", time_zone),
        ("language", language.to_string()),
        ("day_starts_at", day_starts_at),
    ]);
    let mut zones: Vec<String> = jiff::tz::db().available().map(|zone| zone.to_string()).collect();
    zones.sort();
    show(&ClubPage { v, form, zones })
}

async fn change_club(v: Visit) -> Reply {
    let field = |name| Some(v.fields.get(name).to_owned());
    let patch = ClubPatch {
        name: field("name"),
        time_zone: field("time_zone"),
        language: field("language"),
        day_starts_at: field("day_starts_at"),
    };
    v.club.change_settings(&v.caller, patch).await?;
    go_to(if v.is_under("/welcome") { "/welcome/rules" } else { "/settings?saved=1" })
}

#[derive(Template)]
#[template(path = "settings/backup.html")]
struct Backup {
    v: Visit,
}

#[derive(Template)]
#[template(path = "settings/roster.html")]
struct Roster {
    v: Visit,
}
