//! The page of an import that was made: its held rows, the points that it did not take, and its undo.

use askama::Template;
use serde::Deserialize;

use super::notices;
use crate::club::games;
use crate::club::imports::{self, ImportSummary, RowQuery, RowView, Ruling, UndoReport};
use crate::club::page::Page;
use crate::club::views::GameView;
use crate::handicap::Rank;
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
const KEPT_GAMES_SHOWN: usize = 100;

#[derive(Template)]
#[template(path = "imports/report.html")]
struct Report {
    request: PageRequest,
    import: ImportSummary,
    /// Those that are not asked about on this page.
    rows: Vec<RowView>,
    held: Page<RowView>,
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
}

pub async fn page(request: PageRequest, Ids(id): Ids<ImportId>) -> Reply {
    let mut tx = request.read().await?;
    let report = imports::report(&mut tx, id).await?;
    let (import, mut rows) = (report.summary, report.rows);
    let mut held = Page { items: Vec::new(), next: None };
    if request.may(Permission::Import) && import.undone_at.is_none() {
        let query = RowQuery { status: Some(Status::Held) };
        held = imports::rows(&mut tx, id, query, request.paging(HELD_ROWS_ON_A_PAGE)).await?;
        rows.retain(|row| row.status != Status::Held);
    }
    show(&Report { request, import, rows, held })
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
    rank: Option<Rank>,
    guest: bool,
    date: Option<String>,
    dated_through: Option<ImportRowId>,
}

pub async fn settle(request: PageRequest, Ids((id, row)): Ids<(ImportId, ImportRowId)>) -> Reply {
    let form: RulingForm = request.form()?;
    if form.action == Some(RulingAction::Ignore) && !request.answers().sure {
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
        member: form.candidate.or(form.replaces).map(MemberRef::Id).or(form.member.map(Into::into)),
        create: form.create,
        points: form.points,
        rank: form.rank,
        guest: form.guest.then_some(true),
        date: form.date,
        game: None,
        dated_through: form.dated_through,
    };
    imports::settle(&request.app.ledger, request.caller(), id, row, ruling).await?;
    go_to(path::IMPORT.of(id))
}

pub async fn take_points(request: PageRequest, Ids(id): Ids<ImportId>) -> Reply {
    let report = imports::take_points(&request.app.ledger, request.caller(), id).await?;
    go_to(path::IMPORT.of(report.summary.id.unwrap_or(id)))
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
    for &game in report.undone.games_kept.iter().take(KEPT_GAMES_SHOWN) {
        games_kept.push(games::get(&mut tx, game).await?);
    }
    show(&Undone { request, report, games_kept })
}
