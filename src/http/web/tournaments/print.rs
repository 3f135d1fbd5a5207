//! A tournament's sheets for A4, and its files.

use askama::Template;
use serde::Deserialize;
use strum::Display;

use super::certificates;
use crate::club::tournaments::reports::{self, ExportCheck};
use crate::http::display::tournament::{Overview, Table};
use crate::http::download::tournament_download;
use crate::http::web::certificate::Certificate;
use crate::http::web::prelude::*;
use crate::http::web::request::{Ids, PageRequest, no_page, show};
use crate::http::web::{Pages, Reply, sorting};
use crate::input::TypedPlace;
use crate::model::{EntrantId, TournamentId};
use crate::text::text;
use crate::tournament::{Format, Tiebreak};

in_the_requests_language!(Print);

const USUAL_CERTIFICATES: usize = 3;
const MOST_COLUMNS_UPRIGHT: usize = 8;

pub fn add_to(pages: &mut Pages) {
    pages.get_heavy(Permission::ReadPublic, path::PRINT_TOURNAMENT, page);
    pages.get_heavy(Permission::ReadPublic, path::DOWNLOAD_TOURNAMENT, download);
}

#[derive(Template)]
#[template(path = "tournaments/print.html")]
struct Print {
    request: PageRequest,
    overview: Overview,
    sheet: Sheet,
    round: i64,
    /// Down to which there are certificates.
    places: Option<usize>,
    /// For those who may make the federations' files.
    check: Option<ExportCheck>,
}

#[derive(Deserialize)]
struct PrintQuery {
    /// One that the tournament does not have, or no longer has, gives its first.
    sheet: String,
    round: Option<i64>,
    places: Option<TypedPlace>,
}

#[derive(Clone, Copy, PartialEq, Display)]
#[strum(serialize_all = "snake_case")]
enum Sheet {
    Tables,
    Names,
    Slips,
    Bracket,
    Grid,
    Standings,
    Blank,
    Certificates,
    Unbeaten,
    Diplomas,
    Files,
}

async fn page(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let mut tx = request.read().await?;
    let overview = Overview::read(&mut tx, id).await?;
    let last = overview.event.rounds_paired();
    let PrintQuery { sheet, round, places } = request.form()?;
    let round = round.filter(|round| (1..=last).contains(round)).unwrap_or(last);
    let places = places.map(|TypedPlace(last)| last);
    let mut page = Print { sheet: Sheet::Standings, places, check: None, request, overview, round };
    let sheets = page.sheets();
    page.sheet = sheets.iter().find(|(offered, _)| offered.to_string() == sheet).unwrap_or(&sheets[0]).0;
    if page.sheet == Sheet::Files && page.request.is_signed_in() {
        page.check = Some(reports::check(&mut tx, id).await?);
    }
    show(&page)
}

impl Print {
    /// Those that this tournament has as it stands, each with its label.
    fn sheets(&self) -> Vec<(Sheet, String)> {
        let (overview, has_rounds) = (&self.overview, self.round > 0);
        let is_a_league = overview.is(Format::League);
        let sheets = [
            (has_rounds, Sheet::Tables, text!("Pairings by table", "組み合わせ（席順）")),
            (has_rounds, Sheet::Names, text!("Pairings by name", "組み合わせ（名前順）")),
            (has_rounds, Sheet::Slips, text!("Result slips", "結果の記入票")),
            (has_rounds && overview.is(Format::Knockout), Sheet::Bracket, term::BRACKET),
            (is_a_league, Sheet::Grid, term::CROSS_TABLE),
            (true, Sheet::Standings, text!("Standings", "成績表")),
            (
                is_a_league || overview.event.format().is_swiss() || overview.is(Format::Match),
                Sheet::Blank,
                text!("Blank table", "記入用の表"),
            ),
            (true, Sheet::Certificates, text!("Certificates", "賞状")),
            (overview.event.has_teams(), Sheet::Unbeaten, text!("For the unbeaten", "全勝賞")),
            (
                !overview.event.settings().promotions.is_empty(),
                Sheet::Diplomas,
                text!("Certificates of rank", "認定状"),
            ),
            (true, Sheet::Files, text!("Save as a file", "ファイルに保存")),
        ];
        sheets
            .into_iter()
            .filter(|(is_offered, ..)| *is_offered)
            .map(|(_, name, label)| (name, label.say(self.lang())))
            .collect()
    }

    /// Each player of the round by their reading, with their table and their side of it. A bye has none.
    fn by_name<'a, 'b>(&self, tables: &'a [Table<'b>]) -> Vec<(EntrantId, Option<(&'a Table<'b>, usize)>)> {
        let seated =
            tables.iter().flat_map(|table| [0, 1].map(|side| (table.sides[side].entrant, Some((table, side)))));
        let mut players: Vec<_> =
            seated.chain(self.overview.byes(self.round).into_iter().map(|bye| (bye, None))).collect();
        players.sort_by_cached_key(|(player, _)| sorting::by_name(self.request.club(), self.overview.member(player)));
        players
    }

    fn last_place(&self) -> usize {
        self.places.unwrap_or(if self.overview.is(Format::Match) { 1 } else { USUAL_CERTIFICATES })
    }

    /// `None` for a sheet of another kind.
    fn certificates(&self) -> Option<Vec<Certificate>> {
        match self.sheet {
            Sheet::Certificates => Some(certificates::for_places(&self.overview, self.last_place())),
            Sheet::Unbeaten => Some(certificates::for_the_unbeaten(&self.overview)),
            Sheet::Diplomas => Some(certificates::for_ranks(&self.overview)),
            _ => None,
        }
    }

    /// A cross-table always is, and standings are once their columns would not fit upright.
    fn is_landscape(&self) -> bool {
        let sides = self.overview.sides();
        let columns = sides.round_columns(true) as usize + sides.tiebreaks().len();
        let is_wide = columns > MOST_COLUMNS_UPRIGHT || (sides.is_of_teams() && sides.round_columns(true) > 3);
        matches!(self.sheet, Sheet::Grid | Sheet::Blank) || (self.sheet == Sheet::Standings && is_wide)
    }

    fn field_in_words(&self, field: &str) -> String {
        match field {
            "latin_name" => text!("name in Latin letters", "ローマ字の氏名").say(self.lang()),
            "country" => text!("country", "国").say(self.lang()),
            "egd_pin" => "EGD PIN".to_owned(),
            _ => "AGA ID".to_owned(),
        }
    }
}

#[derive(Deserialize)]
struct Download {
    kind: String,
}

async fn download(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let kind = request.form::<Download>()?.kind.parse().map_err(|_| no_page())?;
    tournament_download(request.read().await?, id, kind).await
}
