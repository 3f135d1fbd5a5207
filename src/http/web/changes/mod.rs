//! The audit log, in words.

mod details;
mod labels;

use askama::Template;
use serde_json::Value;

use super::request::{PageRequest, show};
use super::{Pages, Reply};
use crate::access::Routine;
use crate::club::audit::{self, AuditEntry, AuditQuery};
use crate::club::page::Page;
use crate::error::Result;
use crate::http::web::address::Address;
use crate::http::web::prelude::*;
use crate::ledger::{Snapshot, Tx};
use crate::model::{Action, GameId, ImportId, MemberId, Subject, TournamentId};
use crate::text::{Language, Text, text};

in_the_requests_language!(Changes);

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadAudit, path::CHANGES, page);
}

pub struct Change {
    pub at: String,
    pub actor: String,
    /// The kind of thing, and what was done to it.
    pub what: String,
    /// Whom or what it concerns.
    pub name: String,
    pub page: Option<Address>,
    /// What changed, from what, to what.
    pub details: Vec<(String, String, String)>,
}

#[derive(Template)]
#[template(path = "changes.html")]
struct Changes {
    request: PageRequest,
    page: Page<Change>,
}

async fn page(request: PageRequest) -> Reply {
    let query = AuditQuery { subject_id: None, ..request.form()? };
    let page = read(&request, &mut request.read().await?, query).await?;
    show(&Changes { page, request })
}

/// Newest first.
pub async fn read(request: &PageRequest, tx: &mut Tx, query: AuditQuery) -> Result<Page<Change>> {
    let page = audit::list(tx, query, request.paging(50)).await?;
    Ok(page.map(|entry| Change {
        at: words::moment(request.language, &entry.at),
        what: what(request.language, &entry),
        name: name(&tx.club, &entry),
        page: page_of(&tx.club, &entry),
        details: details::of(request, &tx.club, &entry),
        actor: actor(request.language, &entry),
    }))
}

/// What teai does itself is logged under an English name, with no token.
fn actor(language: Language, entry: &AuditEntry) -> String {
    let routine = entry.actor.parse::<Routine>().ok().filter(|_| entry.token_id.is_none());
    routine.map_or_else(|| entry.actor.clone(), |routine| routine.label().say(language))
}

fn what(language: Language, entry: &AuditEntry) -> String {
    let (subject, action) = (subject(entry.subject).say(language), action(entry).say(language));
    text!("{subject} {action}", "{subject}の{action}").say(language)
}

fn subject(subject: Subject) -> Text {
    match subject {
        Subject::Member | Subject::Card | Subject::Attendance => label::MEMBER,
        Subject::Game | Subject::Board => text!("Game", "対局"),
        Subject::Adjustment => term::ADJUSTMENT,
        Subject::Shift => text!("Shift of all points", "一斉調整"),
        Subject::Series => term::SERIES,
        Subject::Rules => text!("Rules", "規定"),
        Subject::Club => text!("Club", "クラブ"),
        Subject::Token => text!("Device", "端末"),
        Subject::Import => text!("Import", "取り込み"),
        Subject::Tournament => label::TOURNAMENT,
        Subject::Entrant => text!("Entrant", "大会の参加者"),
        Subject::Round => text!("Round", "組み合わせ"),
        Subject::Group => text!("Group", "グループ"),
        Subject::Slip => text!("Reported result", "結果の報告"),
        Subject::Visit => text!("Visit", "出席"),
        Subject::Fee => text!("Table fee", "席料"),
        Subject::KeptApart => text!("Pair kept apart", "組み合わせない相手"),
        Subject::SignInLink => text!("Sign-in link", "サインイン用リンク"),
    }
}

fn action(entry: &AuditEntry) -> Text {
    match (entry.action, entry.subject) {
        (Action::Create, Subject::Board) => text!("started", "開始"),
        (Action::Delete, Subject::Board) => text!("cancelled", "取りやめ"),
        (Action::Create, Subject::Game) => text!("recorded", "記録"),
        (Action::Update, Subject::Game) => text!("corrected", "訂正"),
        (Action::Create, Subject::Import) => text!("made", "実行"),
        (Action::Create, Subject::Rules) | (Action::Update, _) => text!("changed", "変更"),
        (Action::Create, _) => text!("added", "登録"),
        (Action::Delete, _) => text!("deleted", "削除"),
        (Action::Void, _) => text!("voided", "取り消し"),
        (Action::Restore, _) => text!("restored", "復元"),
        (Action::Merge, _) => text!("merged", "統合"),
        (Action::Unmerge, _) => text!("unmerged", "統合の解除"),
        (Action::Erase, _) => text!("erased", "個人情報の消去"),
        (Action::Revoke, _) => text!("revoked", "サインアウト"),
        (Action::Undo, _) => text!("undone", "差し戻し"),
        (Action::Settle, _) => text!("settled", "保留行の処理"),
    }
}

fn state(entry: &AuditEntry) -> &Value {
    entry.after.as_ref().or(entry.before.as_ref()).unwrap_or(&Value::Null)
}

fn members_in(entry: &AuditEntry) -> Vec<MemberId> {
    let state = state(entry);
    let ids = match entry.subject {
        Subject::Member => vec![Some(entry.subject_id), state["merged_into"].as_i64()],
        Subject::Adjustment | Subject::Visit | Subject::Fee | Subject::Token | Subject::SignInLink => {
            vec![state["member"].as_i64()]
        }
        Subject::Game | Subject::Series => vec![state["players"][0].as_i64(), state["players"][1].as_i64()],
        Subject::Board => vec![state["black"]["id"].as_i64(), state["white"]["id"].as_i64()],
        Subject::Slip => vec![state["member"]["id"].as_i64(), state["opponent"]["id"].as_i64()],
        Subject::Entrant => vec![state["member"]["id"].as_i64()],
        Subject::KeptApart => vec![state["a"]["id"].as_i64(), state["b"]["id"].as_i64()],
        _ => Vec::new(),
    };
    ids.into_iter().flatten().map(MemberId).collect()
}

fn name(club: &Snapshot, entry: &AuditEntry) -> String {
    let members = members_in(entry).into_iter().filter_map(|id| Some(club.get(id)?.member.name.as_str()));
    let own = match entry.subject {
        Subject::Token | Subject::SignInLink | Subject::Tournament | Subject::Group => state(entry)["name"].as_str(),
        Subject::Visit | Subject::Fee => state(entry)["date"].as_str(),
        Subject::Import => state(entry)["source"].as_str(),
        _ => None,
    };
    members.chain(own).collect::<Vec<_>>().join(" / ")
}

fn page_of(club: &Snapshot, entry: &AuditEntry) -> Option<Address> {
    match entry.subject {
        Subject::Game => Some(path::GAME.of(GameId(entry.subject_id))),
        Subject::Import => Some(path::IMPORT.of(ImportId(entry.subject_id))),
        Subject::Tournament | Subject::Round => Some(path::TOURNAMENT.of(TournamentId(entry.subject_id))),
        Subject::Entrant => Some(path::ENTRANTS.of(TournamentId(state(entry)["tournament"].as_i64()?))),
        Subject::Member | Subject::Adjustment => {
            let member = &club.get(*members_in(entry).first()?)?.member;
            (!member.removed).then(|| path::MEMBER.of(member.id))
        }
        _ => None,
    }
}
