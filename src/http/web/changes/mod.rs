//! The audit log, in words.

mod details;

use askama::Template;
use serde_json::Value;

use super::visit::{Visit, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::audit;
use crate::club::audit::{AuditEntry, AuditQuery};
use crate::club::page::Page;
use crate::error::Result;
use crate::ledger::{Snapshot, Tx};
use crate::model::{Action, MemberId, Subject};

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadAudit, "/games/changes", page);
}

pub struct Change {
    pub at: String,
    pub actor: String,
    /// The kind of thing, and what was done to it.
    pub what: String,
    /// Whom or what it concerns.
    pub name: String,
    pub page: Option<String>,
    /// What changed, from what, to what.
    pub details: Vec<(&'static str, String, String)>,
}

#[derive(Template)]
#[template(path = "changes.html")]
struct Changes {
    visit: Visit,
    page: Page<Change>,
}

async fn page(visit: Visit) -> Reply {
    let query = AuditQuery { subject: visit.fields.choice("subject")?, subject_id: None };
    let page = read(&visit, &mut visit.read().await?, query).await?;
    show(&Changes { page, visit })
}

/// Newest first.
pub async fn read(visit: &Visit, tx: &mut Tx, query: AuditQuery) -> Result<Page<Change>> {
    let page = audit::list(tx, query, visit.fields.paging(50)).await?;
    Ok(page.map(|entry| Change {
        at: visit.moment(&entry.at),
        what: format!("{}{}{}", subject(visit, entry.subject), visit.t(" ", "の"), action(visit, &entry)),
        name: name(&tx.club, &entry),
        page: page_of(&tx.club, &entry),
        details: details::of(visit, &tx.club, &entry),
        actor: actor(visit, &entry).to_owned(),
    }))
}

/// What teai does itself is logged under an English name, with no token.
fn actor<'a>(visit: &Visit, entry: &'a AuditEntry) -> &'a str {
    let japanese = match entry.actor.as_str() {
        _ if entry.token_id.is_some() => &entry.actor,
        "sign-in link" => "サインイン用リンク",
        "command line" => "コマンド",
        "first start" => "初回の起動",
        "double click" => "アイコンからの起動",
        "upgrade" => "バージョンアップ",
        "demo" => "デモ",
        other => other,
    };
    visit.t(&entry.actor, japanese)
}

fn subject(visit: &Visit, subject: Subject) -> &'static str {
    match subject {
        Subject::Member | Subject::Card | Subject::Attendance => visit.t("Member", "会員"),
        Subject::Game | Subject::Board => visit.t("Game", "対局"),
        Subject::Adjustment => visit.t("Adjustment", "点数調整"),
        Subject::Shift => visit.t("Shift of all points", "一斉調整"),
        Subject::Series => visit.t("Series", "番碁"),
        Subject::Rules => visit.t("Rules", "規定"),
        Subject::Club => visit.t("Club", "クラブ"),
        Subject::Token => visit.t("Device", "端末"),
        Subject::Import => visit.t("Import", "取り込み"),
        Subject::Tournament => visit.t("Tournament", "大会"),
        Subject::Entrant => visit.t("Entrant", "大会の参加者"),
        Subject::Round => visit.t("Round", "組み合わせ"),
        Subject::Group => visit.t("Group", "グループ"),
        Subject::Slip => visit.t("Reported result", "結果の報告"),
        Subject::Visit => visit.t("Visit", "出席"),
        Subject::Fee => visit.t("Table fee", "席料"),
        Subject::KeptApart => visit.t("Pair kept apart", "組み合わせない相手"),
        Subject::SignInLink => visit.t("Sign-in link", "サインイン用リンク"),
    }
}

fn action(visit: &Visit, entry: &AuditEntry) -> &'static str {
    match (entry.action, entry.subject) {
        (Action::Create, Subject::Board) => visit.t("started", "開始"),
        (Action::Delete, Subject::Board) => visit.t("cancelled", "取りやめ"),
        (Action::Create, Subject::Game) => visit.t("recorded", "記録"),
        (Action::Update, Subject::Game) => visit.t("corrected", "訂正"),
        (Action::Create, Subject::Import) => visit.t("made", "実行"),
        (Action::Create, Subject::Rules) | (Action::Update, _) => visit.t("changed", "変更"),
        (Action::Create, _) => visit.t("added", "登録"),
        (Action::Delete, _) => visit.t("deleted", "削除"),
        (Action::Void, _) => visit.t("voided", "取り消し"),
        (Action::Restore, _) => visit.t("restored", "復元"),
        (Action::Merge, _) => visit.t("merged", "統合"),
        (Action::Unmerge, _) => visit.t("unmerged", "統合の解除"),
        (Action::Erase, _) => visit.t("erased", "個人情報の消去"),
        (Action::Revoke, _) => visit.t("revoked", "サインアウト"),
        (Action::Undo, _) => visit.t("undone", "差し戻し"),
        (Action::Settle, _) => visit.t("settled", "保留行の処理"),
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

fn page_of(club: &Snapshot, entry: &AuditEntry) -> Option<String> {
    match entry.subject {
        Subject::Game => Some(format!("/games/{}", entry.subject_id)),
        Subject::Import => Some(format!("/imports/{}", entry.subject_id)),
        Subject::Tournament | Subject::Round => Some(format!("/tournaments/{}", entry.subject_id)),
        Subject::Entrant => Some(format!("/tournaments/{}/entrants", state(entry)["tournament"])),
        Subject::Member | Subject::Adjustment => {
            let member = &club.get(*members_in(entry).first()?)?.member;
            (!member.removed).then(|| format!("/members/{}", member.id))
        }
        _ => None,
    }
}
