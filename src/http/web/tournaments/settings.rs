//! A tournament's settings, and its deleting.

use askama::Template;
use strum::VariantArray;

use super::settings_form;
use crate::club::systems::describe;
use crate::club::tournaments::{self};
use crate::handicap::System;
use crate::http::display::tournament::Overview;
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::input::field;
use crate::model::TournamentId;
use crate::points::rules::CLUB_SYSTEM;
use crate::text::text;
use crate::tournament::{Format, Settings, Tiebreak};

in_the_requests_language!(SettingsPage);

/// As many as there are that differ in kind.
const USUAL_TIEBREAK_BOXES: usize = 5;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::RunTournaments, path::TOURNAMENT_SETTINGS, page)
        .post(Permission::RunTournaments, path::TOURNAMENT_SETTINGS, change)
        .post(Permission::HoldTournaments, path::DELETE_TOURNAMENT, delete);
}

#[derive(Template)]
#[template(path = "tournaments/settings.html")]
struct SettingsPage {
    request: PageRequest,
    overview: Overview,
    form: Fields,
}

async fn page(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let overview = Overview::read(&mut request.read().await?, id).await?;
    show(&SettingsPage { form: settings_form::of(request.language, &overview.event.tournament), request, overview })
}

impl SettingsPage {
    fn formats(&self) -> Vec<(String, String)> {
        Format::VARIANTS.iter().map(|format| (format.to_string(), words::format(self.lang(), format))).collect()
    }

    fn systems(&self) -> Vec<(String, String)> {
        let names = [CLUB_SYSTEM].into_iter().chain(System::presets().map(|(name, _)| name));
        let offered = names.filter(|&name| !self.overview.is(Format::Mcmahon) || [CLUB_SYSTEM, "even"].contains(&name));
        let option = |name: &str| match name {
            CLUB_SYSTEM if self.overview.is(Format::Mcmahon) => {
                (name.to_owned(), text!("By the scores", "勝点の差による").say(self.lang()))
            }
            _ => (name.to_owned(), describe(name).say(self.lang())),
        };
        offered.map(option).collect()
    }

    /// What a blank box stands for.
    fn defaults(&self) -> Fields {
        Fields::showing(&self.overview.event.settings().in_force(self.overview.event.format()))
    }

    /// With a blank one at the foot.
    fn promotion_rows(&self) -> Vec<String> {
        (0..=self.overview.event.settings().promotions.len())
            .map(|index| format!("{}[{index}]", field!(Settings.promotions)))
            .collect()
    }

    fn tiebreak_boxes(&self) -> Vec<String> {
        let boxes = self.overview.event.order_of_finish().len().max(USUAL_TIEBREAK_BOXES);
        (0..boxes).map(|index| format!("{}[{index}]", field!(Settings.tiebreaks))).collect()
    }

    fn tiebreaks(&self) -> Vec<(String, String)> {
        let suitable = Tiebreak::VARIANTS.iter().filter(|tiebreak| tiebreak.suits(self.overview.event.has_teams()));
        let named = suitable.map(|tiebreak| (tiebreak.to_string(), words::tiebreak(self.lang(), tiebreak)));
        [(String::new(), "—".to_owned())].into_iter().chain(named).collect()
    }
}

async fn change(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let was = tournaments::read(&mut request.read().await?, id).await?.tournament;
    let draft = settings_form::draft(request.language, &request.fields, &was)?;
    request.write(async |tx| tournaments::change(tx, id, draft).await).await?;
    go_to(path::TOURNAMENT_SETTINGS.of(id).saved())
}

async fn delete(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    if !request.answers().sure {
        let question = text!(
            "Delete this tournament, with its pairings and standings? That cannot be undone. Its games stay on the cards.",
            "この大会を削除しますか？組み合わせと順位は消え、元に戻せません。対局の記録と持ち点は残ります。"
        );
        return ask_first(&request, question, text!("Yes, delete it", "大会を削除する"));
    }
    request.write(async |tx| tournaments::delete(tx, id).await).await?;
    go_to(path::TOURNAMENTS)
}
