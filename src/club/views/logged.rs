//! Members and games in the audit log, which keeps as little of a person as tells what changed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::game::{self, PrivateGame, PublicGame};
use super::member::{self, PrivateMember, PublicMember};
use crate::ledger::{Context, WriteTx};
use crate::model::{Action, Game, Member, MemberId};
use crate::names::REDACTED;

/// What says who a member is, besides the name, in a view of them or in the log.
pub const PERSONAL_FIELDS: [&str; 11] = [
    "number",
    "reading",
    "aliases",
    "note",
    "latin_name",
    "country",
    "egd_pin",
    "aga_id",
    "details",
    "detail_labels",
    "changed_details",
];

/// It is logged only by the change that writes it. Whoever takes a name out of one then leaves no copy of it.
const FREE_TEXT: [&str; 2] = ["note", "event"];

#[derive(Serialize)]
struct LoggedMember<'a> {
    #[serde(flatten)]
    facts: PublicMember,
    #[serde(flatten)]
    private: PrivateMember,
    detail_labels: Vec<&'a String>,
    dues_paid: &'a BTreeSet<i64>,
}

/// It names no one.
#[derive(Serialize, Deserialize)]
pub struct LoggedGame {
    #[serde(flatten)]
    pub facts: PublicGame,
    #[serde(flatten)]
    pub private: PrivateGame,
    pub players: [MemberId; 2],
    pub black: Option<MemberId>,
}

pub fn audit_member(tx: &mut WriteTx, action: Action, was: Option<&Member>, member: &Member) {
    let Some(was) = was else {
        let became = logged_member(tx, member);
        return tx.audit(action, member.id, (), became);
    };
    let (before, mut after) = trimmed(logged_member(tx, was), logged_member(tx, member));
    let is_rewritten = |label: &&String| was.details.get(*label).is_some_and(|text| *text != member.details[*label]);
    let rewritten = Vec::from_iter(member.details.keys().filter(is_rewritten));
    if !rewritten.is_empty() {
        after["changed_details"] = json!(rewritten);
    }
    tx.audit(action, member.id, before, after);
}

pub fn audit_removal(tx: &mut WriteTx, member: &Member) {
    let (before, _) = trimmed(logged_member(tx, member), ());
    tx.audit(Action::Delete, member.id, before, ());
}

pub fn audit_game(tx: &mut WriteTx, action: Action, was: Option<&Game>, game: &Game) {
    let became = logged_game(tx, game);
    match was.map(|was| trimmed(logged_game(tx, was), &became)) {
        Some((before, after)) => tx.audit(action, game.id, before, after),
        None => tx.audit(action, game.id, (), became),
    }
}

/// Without the personal fields that stayed as they were, and without the old words of a free text.
fn trimmed(was: impl Serialize, became: impl Serialize) -> (Value, Value) {
    let (mut before, mut after) = (json!(was), json!(became));
    for field in PERSONAL_FIELDS.into_iter().chain(FREE_TEXT) {
        if before[field] == after[field] {
            for fields in [&mut before, &mut after].into_iter().filter_map(Value::as_object_mut) {
                fields.shift_remove(field);
            }
        } else if FREE_TEXT.contains(&field) && before[field].is_string() {
            before[field] = REDACTED.into();
        }
    }
    (before, after)
}

fn logged_member<'a>(context: &Context, member: &'a Member) -> LoggedMember<'a> {
    // Every field is named, so that a new one is not forgotten.
    let Member {
        // Only the labels.
        details,
        dues_paid,
        // The views have these, under `PERSONAL_FIELDS` if they say who someone is.
        id: _,
        name: _,
        number: _,
        reading: _,
        aliases: _,
        note: _,
        federation: _,
        opening_points: _,
        points_as_of: _,
        ranks: _,
        newcomer: _,
        guessed: _,
        not_on_site: _,
        statuses: _,
        joined_on: _,
        erased: _,
        merged_members: _,
        // An entry's action and time tell these.
        merged_into: _,
        removed: _,
        erased_on: _,
        created_at: _,
        // Nobody sets these by hand.
        number_key: _,
        former_names: _,
        import_id: _,
        carried: _,
        undated_points: _,
        carried_years: _,
    } = member;
    let (facts, private) = (member::public_part(context, member), member::private_part(member));
    LoggedMember { facts, private, detail_labels: details.keys().collect(), dues_paid }
}

fn logged_game(context: &Context, game: &Game) -> LoggedGame {
    LoggedGame {
        facts: game::public_part(context, game),
        private: game::private_part(game),
        players: game.players(),
        black: game.contest().black(),
    }
}
