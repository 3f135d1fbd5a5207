//! A tournament's sheets for A4, and its files.

use askama::Template;
use jiff::civil::Date;

use super::{Overview, Table};
use crate::access::Permission;
use crate::club::tournaments::reports;
use crate::club::tournaments::reports::ExportCheck;
use crate::error::Result;
use crate::http::App;
use crate::http::download::tournament_download;
use crate::http::web::visit::{Ids, Visit, no_page, show};
use crate::http::web::{Pages, Reply, assets};
use crate::ledger::Tx;
use crate::model::{EntrantId, TournamentId};
use crate::tournament::Format;

const USUAL_CERTIFICATES: usize = 3;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, "/tournaments/{id}/print", page);
    pages.get(Permission::ReadPublic, "/tournaments/{id}/download", download);
}

#[derive(Template)]
#[template(path = "tournaments/print.html")]
struct Print {
    visit: Visit,
    overview: Overview,
    sheet: &'static str,
    round: i64,
    /// For those who may make the federations' files.
    check: Option<ExportCheck>,
}

struct Certificate {
    class: String,
    place: usize,
    /// A player's, or a team's.
    name: String,
}

async fn page(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    let mut tx = visit.read().await?;
    let overview = Overview::read(&mut tx, id).await?;
    let last = overview.event.rounds_paired();
    let round = visit.fields.whole("round")?.filter(|round| (1..=last).contains(round)).unwrap_or(last);
    let mut page = Print { sheet: "", check: None, visit, overview, round };
    let sheets = page.sheets();
    page.sheet = sheets.iter().find(|(name, _)| page.visit.fields.is("sheet", name)).unwrap_or(&sheets[0]).0;
    if page.sheet == "files" && page.visit.is_signed_in() {
        page.check = Some(reports::check(&mut tx, id).await?);
    }
    show(&page)
}

impl Print {
    /// Those that this tournament has as it stands, each with its label.
    fn sheets(&self) -> Vec<(&'static str, &'static str)> {
        let (visit, overview, has_rounds) = (&self.visit, &self.overview, self.round > 0);
        let is_a_league = overview.is(Format::League);
        let sheets = [
            (has_rounds, "tables", visit.t("Pairings by table", "組み合わせ（席順）")),
            (has_rounds, "names", visit.t("Pairings by name", "組み合わせ（名前順）")),
            (has_rounds, "slips", visit.t("Result slips", "結果の記入票")),
            (has_rounds && overview.is(Format::Knockout), "bracket", visit.t("Bracket", "トーナメント表")),
            (is_a_league, "grid", visit.t("Cross-table", "星取表")),
            (true, "standings", visit.t("Standings", "成績表")),
            (
                is_a_league || overview.event.format().is_swiss() || overview.is(Format::Match),
                "blank",
                visit.t("Blank table", "記入用の表"),
            ),
            (true, "certificates", visit.t("Certificates", "賞状")),
            (true, "files", visit.t("Save as a file", "ファイルに保存")),
        ];
        sheets.into_iter().filter(|(is_offered, ..)| *is_offered).map(|(_, name, label)| (name, label)).collect()
    }

    /// Each player of the round by their reading, with their table and their side of it. A bye has none.
    fn by_name<'a, 'b>(&self, tables: &'a [Table<'b>]) -> Vec<(EntrantId, Option<(&'a Table<'b>, usize)>)> {
        let seated =
            tables.iter().flat_map(|table| [0, 1].map(|side| (table.sides[side].entrant, Some((table, side)))));
        let mut players: Vec<_> =
            seated.chain(self.overview.byes(self.round).into_iter().map(|bye| (bye, None))).collect();
        players.sort_by_cached_key(|(player, _)| self.visit.by_name(self.overview.member(player)));
        players
    }

    fn last_place(&self) -> usize {
        let asked_for =
            self.visit.fields.whole("places").ok().flatten().and_then(|places| usize::try_from(places).ok());
        asked_for.unwrap_or(if self.overview.is(Format::Match) { 1 } else { USUAL_CERTIFICATES })
    }

    fn certificates(&self) -> Vec<Certificate> {
        let (overview, mut certificates) = (&self.overview, Vec::new());
        for standing in overview.standings.iter().filter(|standing| overview.event.may_be_honoured(standing.entrant)) {
            let Some(place) = standing.place.filter(|&place| place <= self.last_place()) else { continue };
            let team = overview.event.entrant(standing.entrant).team.as_deref().filter(|_| overview.is(Format::Match));
            let name = team.unwrap_or(overview.name(&standing.entrant)).to_owned();
            certificates.push(Certificate { class: overview.class_name(&self.visit, &standing.entrant), place, name });
        }
        if overview.is(Format::Match) {
            certificates.dedup_by(|one, other| (&one.class, &one.name) == (&other.class, &other.name));
        }
        certificates
    }

    /// Of the last game. In Japanese it is by the era, as a certificate's is.
    fn day_of_the_certificates(&self) -> String {
        const REIWA_BEGAN: Date = Date::constant(2019, 5, 1);
        let day = self.overview.event.games.iter().map(|game| game.day).max().unwrap_or(self.visit.today());
        let year = if day >= REIWA_BEGAN { format!("令和{}", day.year() - 2018) } else { day.year().to_string() };
        self.visit
            .language
            .pick(day.strftime("%-d %B %Y").to_string(), format!("{year}年{}月{}日", day.month(), day.day()))
    }

    fn field_in_words(&self, field: &str) -> &'static str {
        match field {
            "latin_name" => self.visit.t("name in Latin letters", "ローマ字の氏名"),
            "country" => self.visit.t("country", "国"),
            "egd_pin" => "EGD PIN",
            _ => "AGA ID",
        }
    }
}

async fn download(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    let kind = visit.fields.get("kind").parse().map_err(|_| no_page())?;
    tournament_download(&visit.app, visit.read().await?, id, kind).await
}

#[derive(Template)]
#[template(path = "tournaments/one_page.html")]
struct OnePage {
    visit: Visit,
    overview: Overview,
    styles: String,
}

/// With its styles inside it, and with no script and no link.
pub async fn as_one_page(app: &App, tx: &mut Tx, id: TournamentId) -> Result<String> {
    let overview = Overview::read(tx, id).await?;
    let styles = ["base.css", "figures.css", "tournaments.css"].map(assets::text_of).concat();
    Ok(OnePage { visit: Visit::of_the_public(app, tx), overview, styles }.render().expect("a page's values all print"))
}
