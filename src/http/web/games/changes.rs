//! The audit log of games, in words.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use crate::club::audit::{Action, AuditEntry, AuditQuery, Subject};
use crate::club::games::LoggedGame;
use crate::club::{Page, Result};
use crate::http::web::Visit;
use crate::points::contest::unordered;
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
pub async fn read(v: &Visit, game: Option<i64>) -> Result<Page<Change>> {
    let query = AuditQuery { subject: Some(Subject::Game), subject_id: game };
    let page = v.club.audit(&v.caller, query, v.fields.paging(50)).await?;
    let logged = |state: &Option<Value>| LoggedGame::deserialize(state.as_ref()?).ok();
    let states = page.items.iter().flat_map(|entry| [&entry.before, &entry.after]).filter_map(logged);
    let names = v.club.names(&states.flat_map(|game| game.players).collect::<Vec<_>>()).await?;
    Ok(page.map(|entry: AuditEntry| {
        let [before, after] =
            [&entry.before, &entry.after].map(|state| logged(state).map(|game| describe(v, &game, &names)));
        let players = or_blank(after.as_ref().map(|[(_, players), ..]| players));
        let pairs = before.into_iter().flatten().zip(after.into_iter().flatten());
        Change {
            at: v.moment(&entry.at),
            actor: entry.actor,
            game: entry.subject_id,
            players,
            action: match entry.action {
                Action::Create => v.t("Recorded", "記録"),
                Action::Void => v.t("Voided", "取り消し"),
                Action::Restore => v.t("Restored", "復活"),
                Action::Undo => v.t("Put back", "差し戻し"),
                _ => v.t("Corrected", "訂正"),
            },
            details: pairs.filter(|(was, is)| was != is).map(|((label, was), (_, is))| (label, was, is)).collect(),
        }
    }))
}

fn describe(
    v: &Visit,
    LoggedGame { facts, players, black }: &LoggedGame,
    names: &HashMap<i64, String>,
) -> [(&'static str, String); 11] {
    let name = |id: Option<i64>| or_blank(id.and_then(|id| names.get(&id)));
    let [one, other] = unordered(*players).map(|id| name(Some(id)));
    let date = facts.played_at.as_ref().map_or_else(|| v.short_date(&facts.date), |at| v.moment(at));
    [
        (v.t("Players", "対局者"), format!("{one} / {other}")),
        (v.t("Black", "黒番"), name(*black)),
        (v.t("Winner", "勝者"), name(facts.winner)),
        (v.t("Result", "結果"), facts.game_result().in_words(v.language)),
        (v.t("Date", "日付"), date),
        (v.t("Terms", "手合"), v.terms(&facts.stones, &facts.komi)),
        (v.t("Board", "碁盤"), facts.board.to_string()),
        (
            v.t("Points", "点数"),
            if facts.rated { v.t("counted", "数える") } else { v.t("not counted", "数えない") }.to_owned(),
        ),
        (v.t("Event", "大会"), or_blank(facts.event.as_ref())),
        (v.t("Series", "番碁"), or_blank(facts.series)),
        (v.t("Note", "備考"), or_blank(facts.note.as_ref())),
    ]
}
