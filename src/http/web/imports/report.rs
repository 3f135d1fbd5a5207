//! The page of an import that was made: its held rows, the points that it did not take, and its undo.

use super::questions;
use crate::error::Error;
use crate::formats::DateOrder;
use crate::formats::Player;
use crate::formats::cells::partial_date;
use crate::http::web::problem::ask_which;
use crate::input::field;
use crate::model::GameId;
use crate::planner::PastGames;
use crate::points::ranks::ClubRank;
use crate::report::{REPEATED_ROW, ROW_GONE};
use crate::text::Text;
use askama::Template;
use serde::Deserialize;
use std::collections::HashMap;

use super::notices;
use crate::club::games;
use crate::club::imports::{self, ImportSummary, RowQuery, RowView, Ruling, UndoReport};
use crate::club::page::Page;
use crate::club::views::GameView;
use crate::http::web::Reply;
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::input::TypedMember;
use crate::model::{ImportId, ImportRowId, MemberId, MemberRef};
use crate::planner::RulingAction;
use crate::report::{Hold, ImportKind, Status};
use crate::text::text;

in_the_requests_language!(Report, Undone);

const HELD_ROWS_ON_A_PAGE: i64 = 100;
const GAMES_SHOWN: usize = 100;

#[derive(Template)]
#[template(path = "imports/report.html")]
struct Report {
    request: PageRequest,
    import: ImportSummary,
    /// Those that are not asked about on this page.
    rows: Vec<RowView>,
    held: Page<RowView>,
    /// The report's first thousands, of which `held` is one page.
    all_held: Vec<RowView>,
    /// The rows that are about a game which a person may want to void, with whether it has been.
    voidable: Vec<(RowView, bool)>,
    /// Those that the held rows on this page point to.
    pointed_to: HashMap<GameId, GameView>,
}

/// A button that says which date a row means.
struct DateChoice {
    field: &'static str,
    value: String,
    label: String,
}

impl Report {
    /// The import, and whatever a held row offers to join it to.
    fn about(&self, row: &RowView) -> String {
        let members = row.candidates.iter().map(|member| format!("member:{}", member.id));
        let game = row.game.map(|game| format!("game:{game}"));
        let import = self.import.id.map(|import| format!("import:{import}"));
        members.chain(game).chain(import).collect::<Vec<_>>().join(" ")
    }

    fn lapsed_rows(&self) -> usize {
        self.held.items.iter().filter(|row| row.settled.is_some()).count()
    }

    fn game_of(&self, row: &RowView) -> Option<&GameView> {
        self.pointed_to.get(&row.game?)
    }

    fn players_of<'a>(&self, row: &'a RowView) -> &'a [std::sync::Arc<Player>] {
        row.held_game.as_ref().map_or(&[], |game| &game.players)
    }

    /// How many rows one answer would settle.
    fn alike(&self, row: &RowView) -> usize {
        let is_alike = |other: &&RowView| other.settled.is_none() && notices::asks_the_same(row, other);
        if row.hold().is_some_and(Hold::may_be_answered_for_all) {
            self.all_held.iter().filter(is_alike).count()
        } else {
            1
        }
    }

    /// The first row on this page of each question that several rows have, unless those are one card already.
    fn asked_of_many(&self) -> Vec<&RowView> {
        let mut firsts: Vec<&RowView> = Vec::new();
        for row in
            self.held.items.iter().filter(|row| row.settled.is_none() && !row.hold().is_some_and(Hold::asks_when))
        {
            if !firsts.iter().any(|first| notices::asks_the_same(first, row)) && self.alike(row) > 1 {
                firsts.push(row);
            }
        }
        firsts
    }

    /// This year and the last for a date that has none, or each order in which a date can be read.
    fn date_choices(&self, row: &RowView) -> Vec<DateChoice> {
        let Some(written) = row.held_game.as_ref().and_then(|game| game.rare().written_date.as_ref()) else {
            return Vec::new();
        };
        let today = self.request.context().today();
        let choice = |field, value: String, year, order| {
            let day = partial_date::completed(written, year, order)?.date();
            (day <= today).then(|| DateChoice {
                field,
                value,
                label: day.strftime(text!("%-d %b %Y", "%Y年%-m月%-d日").get(self.lang())).to_string(),
            })
        };
        if row.hold() == Some(Hold::PartialDate) {
            let years = (today.year() - 2..=today.year()).rev();
            return years
                .filter_map(|year| choice(field!(RulingForm.year), year.to_string(), Some(year), None))
                .collect();
        }
        let orders = [
            ("dmy", DateOrder::Dmy, text!("day first", "日・月の順")),
            ("mdy", DateOrder::Mdy, text!("month first", "月・日の順")),
            ("ymd", DateOrder::Ymd, text!("year first", "年・月・日の順")),
        ];
        let has_a_short_year = !written.split(|c: char| !c.is_ascii_digit()).any(|number| number.len() == 4);
        let labelled = |(value, order, words): (&str, DateOrder, Text)| {
            let choice = choice(field!(RulingForm.date_order), value.to_owned(), None, Some(order))?;
            let (day, words) = (&choice.label, words.get(self.lang()));
            Some(DateChoice { label: text!("{day} ({words})", "{day}（{words}）").say(self.lang()), ..choice })
        };
        orders.into_iter().take(if has_a_short_year { 3 } else { 2 }).filter_map(labelled).collect()
    }
}

pub async fn page(request: PageRequest, Ids(id): Ids<ImportId>) -> Reply {
    let mut tx = request.read().await?;
    let report = imports::report(&mut tx, id).await?;
    let (import, mut rows) = (report.summary, report.rows);
    let (mut held, mut all_held, mut voidable) = (Page { items: Vec::new(), next: None }, Vec::new(), Vec::new());
    if request.may(Permission::Import) && import.undone_at.is_none() {
        let query = RowQuery { status: Some(Status::Held) };
        held = imports::rows(&mut tx, id, query, request.paging(HELD_ROWS_ON_A_PAGE)).await?;
        all_held.extend(rows.extract_if(.., |row| row.status == Status::Held));
    }
    if request.may(Permission::OverruleImports) && import.undone_at.is_none() {
        for row in rows
            .extract_if(.., |row| [REPEATED_ROW, ROW_GONE].contains(&&*row.code))
            .take(GAMES_SHOWN)
            .collect::<Vec<_>>()
        {
            let is_voided = games::get(&mut tx, row.game.unwrap_or_default()).await?.facts.voided;
            voidable.push((row, is_voided));
        }
    }
    let mut pointed_to = HashMap::new();
    for game in held.items.iter().filter_map(|row| row.game) {
        pointed_to.insert(game, games::get(&mut tx, game).await?);
    }
    show(&Report { request, import, rows, held, all_held, voidable, pointed_to })
}

#[derive(Deserialize)]
struct RulingForm {
    action: Option<RulingAction>,
    /// One of those whom the row may mean.
    candidate: Option<MemberId>,
    /// The same, and the row's name and number are the right ones.
    replaces: Option<MemberId>,
    member: Option<TypedMember>,
    create: bool,
    points: Option<i64>,
    rank: Option<ClubRank>,
    guest: bool,
    date: Option<String>,
    year: Option<i64>,
    date_order: Option<DateOrder>,
    /// The winner's name, as the row has it.
    winner: Option<String>,
    all: bool,
}

pub async fn settle(request: PageRequest, Ids((id, row)): Ids<(ImportId, ImportRowId)>) -> Reply {
    let form: RulingForm = request.form()?;
    if form.action == Some(RulingAction::Ignore) && !request.answers().sure {
        if form.all {
            let question = text!(
                "Leave out all these rows, also when this file comes again?",
                "これらの行をすべて取り込まないことにしますか？同じファイルをもう一度取り込んでも入りません。"
            );
            return ask_first(&request, question, text!("Leave them all out", "すべて取り込まない"));
        }
        let RowView { line, summary, .. } = imports::row(&mut request.read().await?, id, row).await?;
        let game = summary.map(|game| text!(" ({game})", "（{game}）").say(request.language)).unwrap_or_default();
        let question = text!(
            "Leave out line {line}{game}, also when this file comes again?",
            "{line}行目{game}を取り込まないことにしますか？同じファイルをもう一度取り込んでも、この行は入りません。"
        );
        return ask_first(&request, question, text!("Leave it out", "取り込まない"));
    }
    // Naming the member lets a game in, and makes a roster's row that member.
    let is_roster = imports::summary(&mut request.read().await?, id).await?.kind == ImportKind::Roster;
    let unless_said = match (is_roster, form.candidate.is_some(), form.replaces.is_some()) {
        (true, true, _) => RulingAction::Same,
        (true, _, true) => RulingAction::Replace,
        _ => RulingAction::Add,
    };
    let ruling = Ruling {
        action: form.action.unwrap_or(unless_said),
        member: form
            .candidate
            .or(form.replaces)
            .map(MemberRef::Id)
            .or(form.member.map(Into::into))
            .or(form.winner.as_deref().map(MemberRef::from_person)),
        create: form.create,
        points: form.points,
        rank: form.rank,
        guest: form.guest.then_some(true),
        date: form.date,
        game: None,
        year: form.year.map(|year| year.try_into().unwrap_or(0)),
        date_order: form.date_order,
        past_games: request.form::<PastGamesAnswer>()?.given(),
        all: form.all,
    };
    match imports::settle(&request.app.ledger, request.caller(), id, row, ruling).await {
        Ok(_) => go_to(path::IMPORT.of(id)),
        Err(error) => ask_about_past_games(&request, error),
    }
}

pub async fn take_points(request: PageRequest, Ids(id): Ids<ImportId>) -> Reply {
    match imports::take_points(&request.app.ledger, request.caller(), id, request.form::<PastGamesAnswer>()?.given())
        .await
    {
        Ok(report) => go_to(path::IMPORT.of(report.summary.id.unwrap_or(id))),
        Err(error) => ask_about_past_games(&request, error),
    }
}

/// What the two buttons under that question add to a form.
#[derive(Deserialize)]
struct PastGamesAnswer {
    are_history: bool,
    are_to_count: bool,
}

impl PastGamesAnswer {
    fn given(&self) -> Option<PastGames> {
        self.are_history.then_some(PastGames::History).or(self.are_to_count.then_some(PastGames::Count))
    }
}

/// Any other error stays one.
fn ask_about_past_games(request: &PageRequest, error: Error) -> Reply {
    let Some((question, cause)) = imports::asked_by(&error).pop() else { return Err(error) };
    let (words, [(_, history), (_, count)]) = questions::wording(question);
    ask_which(
        request,
        cause.then(&words),
        vec![(field!(PastGamesAnswer.are_history), history), (field!(PastGamesAnswer.are_to_count), count)],
    )
}

pub async fn void_game(request: PageRequest, Ids((id, game)): Ids<(ImportId, GameId)>) -> Reply {
    request.write(async |tx| games::void(tx, game).await).await?;
    go_to(path::IMPORT.of(id))
}

#[derive(Template)]
#[template(path = "imports/undone.html")]
struct Undone {
    request: PageRequest,
    report: UndoReport,
    games_kept: Vec<GameView>,
}

pub async fn undo(request: PageRequest, Ids(id): Ids<ImportId>) -> Reply {
    if !request.answers().sure {
        let source = imports::summary(&mut request.read().await?, id).await?.source;
        let question = text!(
            "Undo the import of {source}? Its games are voided, its new members removed, and what it changed is put back.",
            "「{source}」の取り込みを取り消しますか？追加した対局と会員を取り消し、変更した内容を元に戻します。"
        );
        return ask_first(&request, question, text!("Undo it all", "すべて取り消す"));
    }
    let report = imports::undo(&request.app.ledger, request.caller(), id).await?;
    let (mut tx, mut games_kept) = (request.read().await?, Vec::new());
    for &game in report.undone.games_kept.iter().take(GAMES_SHOWN) {
        games_kept.push(games::get(&mut tx, game).await?);
    }
    show(&Undone { request, report, games_kept })
}
