//! The page of an import that was made: its held rows, the points that it did not take, and its undo.

use askama::Template;

use super::notices;
use crate::access::Permission;
use crate::club::games;
use crate::club::imports::{self, ImportSummary, RowQuery, RowView, Ruling, UndoReport};
use crate::club::page::Page;
use crate::club::views::GameView;
use crate::http::web::Reply;
use crate::http::web::problem::ask_first;
use crate::http::web::visit::{Ids, Visit, go_to, show};
use crate::model::{ImportId, ImportRowId};
use crate::planner::RulingAction;
use crate::report::{Hold, ImportKind, Status};
use crate::text::text;

const HELD_ROWS_ON_A_PAGE: i64 = 100;
const KEPT_GAMES_SHOWN: usize = 100;

#[derive(Template)]
#[template(path = "imports/report.html")]
struct Report {
    visit: Visit,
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

    fn is_held_for(&self, row: &RowView, question: fn(Hold) -> bool) -> bool {
        row.code.parse().is_ok_and(question)
    }
}

pub async fn page(visit: Visit, Ids(id): Ids<ImportId>) -> Reply {
    let mut tx = visit.read().await?;
    let report = imports::report(&mut tx, id).await?;
    let (import, mut rows) = (report.summary, report.rows);
    let mut held = Page { items: Vec::new(), next: None };
    if visit.may(Permission::Import) && import.undone_at.is_none() {
        let query = RowQuery { status: Some(Status::Held) };
        held = imports::rows(&mut tx, id, query, visit.fields.paging(HELD_ROWS_ON_A_PAGE)).await?;
        rows.retain(|row| row.status != Status::Held);
    }
    show(&Report { visit, import, rows, held })
}

pub async fn settle(visit: Visit, Ids((id, row)): Ids<(ImportId, ImportRowId)>) -> Reply {
    let fields = &visit.fields;
    if fields.is("action", "ignore") && !visit.is_sure() {
        let RowView { line, summary, .. } = imports::row(&mut visit.read().await?, id, row).await?;
        let game = summary.map(|game| visit.fill(" ({})", "（{}）", game)).unwrap_or_default();
        let question = text!(
            "Leave out line {line}{game}, also when this file comes again?",
            "{line}行目{game}を取り込まないことにしますか？同じファイルをもう一度取り込んでも、この行は入りません。"
        );
        return ask_first(&visit, question, text!("Leave it out", "取り込まない"));
    }
    // Naming the member lets a game in, and makes a roster's row that member.
    let is_roster = imports::summary(&mut visit.read().await?, id).await?.kind == ImportKind::Roster;
    let unless_said = match (is_roster, fields.has("candidate"), fields.has("replaces")) {
        (true, true, _) => RulingAction::Same,
        (true, _, true) => RulingAction::Replace,
        _ => RulingAction::Add,
    };
    let ruling = Ruling {
        action: fields.choice("action")?.unwrap_or(unless_said),
        member: fields.member_id("candidate")?.or(fields.member_id("replaces")?).or(fields.member("member")),
        create: fields.has("create"),
        points: fields.whole("points")?,
        rank: fields.choice("rank")?,
        guest: fields.has("guest").then_some(true),
        date: fields.text("date"),
        game: None,
        dated_through: fields.id("dated_through")?,
    };
    imports::settle(&visit.app.ledger, &visit.caller, id, row, ruling).await?;
    go_to(format!("/imports/{id}"))
}

pub async fn take_points(visit: Visit, Ids(id): Ids<ImportId>) -> Reply {
    let report = imports::take_points(&visit.app.ledger, &visit.caller, id).await?;
    go_to(format!("/imports/{}", report.summary.id.unwrap_or(id)))
}

#[derive(Template)]
#[template(path = "imports/undone.html")]
struct Undone {
    visit: Visit,
    report: UndoReport,
    games_kept: Vec<GameView>,
}

pub async fn undo(visit: Visit, Ids(id): Ids<ImportId>) -> Reply {
    if !visit.is_sure() {
        let source = imports::summary(&mut visit.read().await?, id).await?.source;
        let question = text!(
            "Undo the import of {source}? Its games are voided, its new members removed, and what it changed is put back.",
            "「{source}」の取り込みを取り消しますか？追加した対局と会員を取り消し、変更した内容を元に戻します。"
        );
        return ask_first(&visit, question, text!("Undo it all", "すべて取り消す"));
    }
    let report = imports::undo(&visit.app.ledger, &visit.caller, id).await?;
    let (mut tx, mut games_kept) = (visit.read().await?, Vec::new());
    for &game in report.undone.games_kept.iter().take(KEPT_GAMES_SHOWN) {
        games_kept.push(games::get(&mut tx, game).await?);
    }
    show(&Undone { visit, report, games_kept })
}
