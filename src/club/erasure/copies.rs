//! The person in the audit log and in saved answers.
//!
//! Both hold JSON of many types and releases, so they are read by what every view has in common: a member is an object
//! with their `id` and `name`, and a thing of theirs has them as its `member` or among its `players`.

use crate::report::Hold;
use crate::store::tokens::Token;
use serde_json::{Map, Value};
use std::collections::HashMap;

use super::ROWS_IN_HAND;
use super::eraser::Eraser;
use crate::club::views::PERSONAL_FIELDS;
use crate::digest::to_json;
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::MemberId;
use crate::names::REDACTED;
use crate::store;
use crate::store::audit::AuditRow;
use crate::store::receipts::Receipt;

/// The fields in which someone may have typed a name. No other is searched, since a member may be called Black. A test
/// lists every other text of the API, so a new one is not forgotten.
pub const TEXT_FIELDS: [&str; 19] = [
    "actor",
    "changed_details",
    "city",
    "class",
    "club",
    "detail_labels",
    "details",
    "event",
    "file",
    "group",
    "groups",
    "heading",
    "message",
    "name",
    "note",
    "reason",
    "source",
    "sources",
    "team",
];

/// The keys of the saved answers stay in force, so a late retry still does not record twice.
pub async fn scrub(tx: &mut WriteTx, eraser: &Eraser) -> Result<()> {
    tx.store_audit_entries().await?;
    scrub_the_log(tx, eraser).await?;
    let mut after = String::new();
    loop {
        let receipts: Vec<Receipt> = tx.db.page(after, ROWS_IN_HAND).await?;
        let Some(last) = receipts.last() else { return Ok(()) };
        after = last.scope.clone();
        for mut receipt in receipts {
            if scrub_json(&mut receipt.answer, eraser)? {
                tx.db.save_one(&receipt).await?;
            }
        }
    }
}

async fn scrub_the_log(tx: &mut WriteTx, eraser: &Eraser) -> Result<()> {
    let tokens: Vec<Token> = tx.db.every().await?;
    let holders: HashMap<_, _> = tokens.iter().filter_map(|token| Some((token.id, token.member_id?))).collect();
    let mut after = 0;
    loop {
        let rows: Vec<AuditRow> = tx.db.page(after, ROWS_IN_HAND).await?;
        let Some(last) = rows.last() else { return Ok(()) };
        after = last.id;
        for mut row in rows {
            let holder = row.token_id.and_then(|token| holders.get(&token).copied());
            let mut has_changed = eraser.for_texts_of(holder.as_slice()).redact_for_good(&mut row.actor);
            for state in [&mut row.was, &mut row.became].into_iter().flatten() {
                has_changed |= scrub_json(state, eraser)?;
            }
            if has_changed {
                tx.db.save_one(&row).await?;
            }
        }
    }
}

/// Says whether it changed.
fn scrub_json(json: &mut String, eraser: &Eraser) -> Result<bool> {
    let unreadable = |cause| store::Error::Corrupt(format!("an audit entry or a saved answer: {cause}"));
    let was: Value = serde_json::from_str(json).map_err(unreadable)?;
    let mut value = was.clone();
    scrub_value(&mut value, eraser);
    *json = to_json(&value);
    Ok(value != was)
}

fn scrub_value(value: &mut Value, eraser: &Eraser) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| scrub_value(item, eraser)),
        Value::Object(fields) => scrub_object(fields, eraser),
        _ => {}
    }
}

fn scrub_object(fields: &mut Map<String, Value>, eraser: &Eraser) {
    let member = member_in(fields, eraser);
    let members_at = |field: &str| fields.get(field).map(ids_in).unwrap_or_default();
    let has_the_person = |field: &str| members_at(field).into_iter().any(|id| eraser.is(id));
    let of_texts = eraser.for_texts_of(&[Vec::from_iter(member), members_at("member"), members_at("players")].concat());
    let is_the_person = member.is_some_and(|id| eraser.is(id));
    let (has_their_values, is_theirs) =
        (has_the_person("merged_members"), has_the_person("member") || has_the_person("players"));
    let is_an_imports_row = fields.contains_key("candidates");
    let is_about_their_number =
        has_the_person("candidates") && fields.get("code") == Some(&<&str>::from(Hold::NumberConflict).into());

    for (field, value) in fields {
        match field.as_str() {
            "name" if is_the_person => *value = eraser.stand_in.as_str().into(),
            // It may be a namesake's.
            "name" if member.is_some() => {}
            field if (is_the_person || has_their_values) && PERSONAL_FIELDS.contains(&field) => clear(value),
            "note" | "club" if is_theirs => clear(value),
            "reason" if is_theirs => *value = REDACTED.into(),
            // Its players are in the file's words, and a merge may have lent a candidate their number.
            "summary" if is_an_imports_row => clear(value),
            "candidates" => {
                value.as_array_mut().into_iter().flatten().for_each(|candidate| clear(&mut candidate["number"]));
                scrub_value(value, eraser);
            }
            "message" if is_about_their_number => *value = REDACTED.into(),
            "message" => each_text(value, &|text| _ = eraser.redact_a_message(text)),
            field if TEXT_FIELDS.contains(&field) => each_text(value, &|text| _ = of_texts.redact_for_good(text)),
            _ => scrub_value(value, eraser),
        }
    }
}

/// A tournament or a token has an id and a name too, so the name must be one that the member has had.
fn member_in(fields: &Map<String, Value>, eraser: &Eraser) -> Option<MemberId> {
    let (id, name) = (MemberId(fields.get("id")?.as_i64()?), fields.get("name")?.as_str()?);
    eraser.is_a_name_of(id, name).then_some(id)
}

/// Of a member's id or their `{id, name}`, or a list of either.
fn ids_in(value: &Value) -> Vec<MemberId> {
    match value {
        Value::Array(items) => items.iter().flat_map(ids_in).collect(),
        _ => Vec::from_iter(value.get("id").unwrap_or(value).as_i64().map(MemberId)),
    }
}

/// It keeps its type, so that a saved answer can still be read.
fn clear(value: &mut Value) {
    match value {
        Value::Array(items) => items.clear(),
        Value::Object(fields) => fields.clear(),
        _ => *value = Value::Null,
    }
}

/// In a map, the labels too.
fn each_text(value: &mut Value, change: &dyn Fn(&mut String)) {
    match value {
        Value::String(text) => change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, change)),
        Value::Object(fields) => {
            for (mut label, mut text) in std::mem::take(fields) {
                change(&mut label);
                each_text(&mut text, change);
                fields.insert(label, text);
            }
        }
        _ => {}
    }
}
