//! The club's settings, and the first steps of an empty club.

mod devices;
mod rules;
mod rules_form;

use askama::Template;

use super::fields::Fields;
use super::visit::{Visit, go_to, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::settings;
use crate::club::settings::{ClubPatch, ClubView};
use crate::http::backup_download;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::SetUpClub, "/settings", club)
        .post(Permission::SetUpClub, "/settings", change_club)
        .get(Permission::KeepData, "/settings/backup", async |visit: Visit| show(&Backup { visit }))
        .get(Permission::KeepData, "/settings/backup/download", download_backup)
        .get(Permission::SetUpClub, "/welcome", club)
        .post(Permission::SetUpClub, "/welcome", change_club)
        .get(Permission::SetUpClub, "/welcome/roster", async |visit: Visit| show(&Roster { visit }));
    rules::add_to(pages);
    devices::add_to(pages);
}

#[derive(Template)]
#[template(path = "settings/club.html")]
struct ClubPage {
    visit: Visit,
    form: Fields,
    zones: Vec<String>,
}

async fn club(visit: Visit) -> Reply {
    let ClubView { name, time_zone, language, day_starts_at } = settings::get(&visit.context())?;
    let form = Fields::of([
        ("name", name),
        ("time_zone", time_zone),
        ("language", language.to_string()),
        ("day_starts_at", day_starts_at),
    ]);
    let mut zones: Vec<String> = jiff::tz::db().available().map(|zone| zone.to_string()).collect();
    zones.sort();
    show(&ClubPage { visit, form, zones })
}

async fn change_club(visit: Visit) -> Reply {
    let field = |name| Some(visit.fields.get(name).to_owned());
    let patch = ClubPatch {
        name: field("name"),
        time_zone: field("time_zone"),
        language: field("language"),
        day_starts_at: field("day_starts_at"),
    };
    visit.write(async |tx| settings::change(tx, patch).await).await?;
    go_to(if visit.is_under("/welcome") { "/welcome/rules" } else { "/settings?saved=1" })
}

#[derive(Template)]
#[template(path = "settings/backup.html")]
struct Backup {
    visit: Visit,
}

async fn download_backup(visit: Visit) -> Reply {
    backup_download(visit.read().await?).await
}

#[derive(Template)]
#[template(path = "settings/roster.html")]
struct Roster {
    visit: Visit,
}
