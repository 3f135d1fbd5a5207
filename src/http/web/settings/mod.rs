//! The club's settings, and the first steps of an empty club.

mod backups;
mod devices;
mod handover;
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
use crate::http::web::fields::ticked;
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

impl ClubPage {
    /// Each with its value for the form.
    fn months(&self) -> Vec<(String, String)> {
        let in_words = |month| jiff::civil::date(2000, month, 1).strftime(self.visit.t("%B", "%-m月")).to_string();
        (1..=12).map(|month| (month.to_string(), in_words(month))).collect()
    }
}

async fn club(visit: Visit) -> Reply {
    let club = settings::get(&visit.context())?;
    let mut form = Fields::of([
        ("name", club.name),
        ("time_zone", club.time_zone),
        ("language", club.language.to_string()),
        ("day_starts_at", club.day_starts_at),
        ("promotion", or_blank(club.promotion.map(<&str>::from))),
        ("max_suggested_difference", or_blank(club.max_suggested_difference)),
        ("member_results", <&str>::from(club.member_results).to_owned()),
        ("year_starts_in", club.year.year_starts_in.to_string()),
        ("table_fee", or_blank(club.year.table_fee)),
    ]);
    let switches = [
        ("uses_series", club.uses_series),
        ("uses_ratings", club.uses_ratings),
        ("uses_tournaments", club.uses_tournaments),
        ("uses_years", club.year.uses_years),
        ("uses_attendance", club.year.uses_attendance),
        ("uses_groups", club.year.uses_groups),
        ("uses_details", club.year.uses_details),
        ("uses_teachers", club.year.uses_teachers),
        ("uses_dues", club.year.uses_dues),
        ("uses_awards", club.year.uses_awards),
        ("uses_sharing", club.year.uses_sharing),
    ];
    form.pairs.extend(switches.map(|(name, is_on)| (name.to_owned(), ticked(is_on))));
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
        let switch = |name| Some(visit.fields.has(name));
        patch.uses_series = switch("uses_series");
        patch.uses_ratings = switch("uses_ratings");
        patch.uses_tournaments = switch("uses_tournaments");
        patch.uses_years = switch("uses_years");
        patch.uses_attendance = switch("uses_attendance");
        patch.uses_groups = switch("uses_groups");
        patch.uses_details = switch("uses_details");
        patch.uses_teachers = switch("uses_teachers");
        patch.uses_dues = switch("uses_dues");
        patch.uses_awards = switch("uses_awards");
        patch.uses_sharing = switch("uses_sharing");
        patch.year_starts_in = visit.fields.whole("year_starts_in")?;
        patch.table_fee = Some(visit.fields.whole("table_fee")?);
        patch.promotion = Some(visit.fields.choice("promotion")?);
        patch.member_results = visit.fields.choice("member_results")?;
        patch.max_suggested_difference = Some(visit.fields.whole("max_suggested_difference")?);
    }
    visit.write(async |tx| settings::change(tx, patch).await).await?;
    go_to(if visit.is_under("/welcome") { "/welcome/rules" } else { "/settings?saved=1" })
}
