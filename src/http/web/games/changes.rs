//! The audit log of games, in words.

use serde::Deserialize;
use serde_json::Value;

use crate::club::audit;
use crate::club::audit::{AuditEntry, AuditQuery};
use crate::club::page::Page;
use crate::club::views::LoggedGame;
use crate::error::Result;
use crate::http::web::visit::Visit;
use crate::ledger::{Snapshot, Tx};
use crate::model::{Action, GameId, MemberId, Subject, unordered};
use crate::text::or_blank;

pub struct Change {
    pub at: String,
    pub actor: String,
    pub game: i64,
    pub players: String,
    pub action: &'static str,
    /// What changed, from what, to what.
    pub details: Vec<(&'static str, String, String)>,
}

/// Newest first.
pub async fn read(visit: &Visit, tx: &mut Tx, game: Option<GameId>) -> Result<Page<Change>> {
    let query = AuditQuery { subject: Some(Subject::Game), subject_id: game.map(i64::from) };
    let page = audit::list(tx, query, visit.fields.paging(50)).await?;
    let logged = |state: &Option<Value>| LoggedGame::deserialize(state.as_ref()?).ok();

    Ok(page.map(|entry: AuditEntry| {
        let [before, after] =
            [&entry.before, &entry.after].map(|state| logged(state).map(|game| describe(visit, &game, &tx.club)));
        let players = or_blank(after.as_ref().map(|[(_, players), ..]| players));
        let pairs = before.into_iter().flatten().zip(after.into_iter().flatten());
        Change {
            at: visit.moment(&entry.at),
            actor: entry.actor,
            game: entry.subject_id,
            players,
            action: match entry.action {
                Action::Create => visit.t("Recorded", "記録"),
                Action::Void => visit.t("Voided", "取り消し"),
                Action::Restore => visit.t("Restored", "復活"),
                Action::Undo => visit.t("Put back", "差し戻し"),
                _ => visit.t("Corrected", "訂正"),
            },
            details: pairs.filter(|(was, is)| was != is).map(|((label, was), (_, is))| (label, was, is)).collect(),
        }
    }))
}

fn describe(
    visit: &Visit,
    LoggedGame { facts, private, players, black }: &LoggedGame,
    club: &Snapshot,
) -> [(&'static str, String); 11] {
    let name = |id: Option<MemberId>| or_blank(id.map(|id| &club.member(id).name));
    let [one, other] = unordered(*players).map(|id| name(Some(id)));
    let date = facts.played_at.as_ref().map_or_else(|| visit.short_date(&facts.date), |at| visit.moment(at));
    [
        (visit.t("Players", "対局者"), format!("{one} / {other}")),
        (visit.t("Black", "黒番"), name(*black)),
        (visit.t("Winner", "勝者"), name(facts.winner)),
        (visit.t("Result", "結果"), facts.game_result().in_words(visit.language)),
        (visit.t("Date", "日付"), date),
        (visit.t("Terms", "手合"), visit.terms(&facts.stones, &facts.komi)),
        (visit.t("Board", "碁盤"), facts.board.to_string()),
        (
            visit.t("Points", "点数"),
            if facts.rated { visit.t("counted", "数える") } else { visit.t("not counted", "数えない") }.to_owned(),
        ),
        (visit.t("Event", "大会"), or_blank(facts.event.as_ref())),
        (visit.t("Series", "番碁"), or_blank(facts.series)),
        (visit.t("Note", "備考"), or_blank(private.note.as_ref())),
    ]
}
