//! JSON and JSON Lines, read as a sheet whose headings are the keys.

use std::borrow::Cow;

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::columns::Columns;
use super::{Grid, Header, MOST_COLUMNS, Unread, Visit, find_header, read_rows};
use crate::formats::cells::pattern;
use crate::formats::draft::check_row_count;
use crate::formats::{Drafts, Lines, Read, ReadOptions, Rejected};
use crate::report::Format;
use crate::text::{Text, excerpt, text};

/// A title in brackets is not JSON.
pub fn is_likely(text: &str) -> bool {
    pattern!(r#"^(?:\{\s*["}]|\[\s*[\[{\]])"#).is_match(text)
}

pub fn read(text: &str, options: &ReadOptions) -> Read<(Format, Drafts)> {
    let (format, records) = split(text)?;
    check_row_count(records.len())?;
    let mut lines = Lines::of(text);
    let records =
        records.into_iter().map(|record| (lines.at(record.as_ptr() as usize - text.as_ptr() as usize), record));
    let mut table = Table { records: records.collect(), keys: Vec::new() };
    if table.records.first().is_some_and(|(_, record)| record.starts_with('[')) {
        // The header is told from the rows by its line, and a compact file has just one, so rows are counted instead.
        (1..).zip(&mut table.records).for_each(|(position, (line, _))| *line = position);
        let header = find_header(&mut table, &options.columns)?;
        return Ok((format, read_rows(&mut table, &header, options)?));
    }

    let mut unreadable = Vec::new();
    for &(line, record) in &table.records {
        match fields(record) {
            Ok(fields) => fields.keys().for_each(|key| {
                if table.keys.len() < MOST_COLUMNS && !table.keys.contains(key) {
                    table.keys.push(key.clone());
                }
            }),
            Err(cause) => unreadable.push((line.into(), Rejected::invalid("bad_json", not_json(&cause)))),
        }
    }
    let columns = Columns::read(&table.keys.iter().map(String::as_str).collect::<Vec<_>>(), &options.columns);
    let mut drafts = match columns.kind() {
        Some(_) => read_rows(&mut table, &Header { line: 0, columns }, options)?,
        None if table.records.is_empty() => Drafts::default(),
        None => return Err(Unread::NoHeader(columns.what_is_missing(1)).into()),
    };
    drafts.rejected.extend(unreadable);
    Ok((format, drafts))
}

/// The records of an array, of an object's one array, or of the lines.
fn split(text: &str) -> Read<(Format, Vec<&str>)> {
    let whole = match serde_json::from_str::<&RawValue>(text) {
        Ok(whole) => whole.get(),
        Err(cause) => {
            let lines: Vec<&str> = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
            let is_json_lines = lines.first().is_some_and(|first| serde_json::from_str::<&RawValue>(first).is_ok());
            return if is_json_lines { Ok((Format::Jsonl, lines)) } else { Err(not_json(&cause)) };
        }
    };
    let members: std::collections::BTreeMap<String, &RawValue> = serde_json::from_str(whole).unwrap_or_default();
    let is_list =
        |(key, value): &(&String, &&RawValue)| *key != "players" && pattern!(r"^\[\s*[\[{]").is_match(value.get());
    let list = match members.iter().filter(is_list).collect::<Vec<_>>().as_slice() {
        _ if whole.starts_with('[') => whole,
        [(key, list)] if *key != "rank_history" => list.get(),
        [] | [_] => return Ok((Format::Json, vec![whole])),
        several => {
            let keys = excerpt(&several.iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>().join(", "));
            return Err(text!(
                "The file has several lists ({keys}). Import each as a file of its own.",
                "一覧が複数あります（{keys}）。別々のファイルに分けて取り込んでください。"
            ));
        }
    };
    let records: Vec<&RawValue> = serde_json::from_str(list).map_err(|cause| not_json(&cause))?;
    Ok((Format::Json, records.into_iter().map(RawValue::get).collect()))
}

/// A record's fields, with the API's list of players spread over the columns that a sheet would have.
fn fields(record: &str) -> serde_json::Result<Map<String, Value>> {
    let mut fields: Map<String, Value> = serde_json::from_str(record)?;
    if let Some(Value::Array(players)) = fields.remove("players")
        && players.len() == 2
    {
        let has_colors = players.iter().all(|player| player["color"] == "black" || player["color"] == "white");
        for (player, seat) in players.iter().zip(["player1", "player2"]) {
            if player["id"].is_number() && fields.get("winner") == Some(&player["id"]) {
                fields.insert("winner".into(), player["name"].clone());
            }
            fields.insert(player["color"].as_str().filter(|_| has_colors).unwrap_or(seat).into(), player.clone());
        }
        // The API's `win` is the winner's, where a sheet's would be the first player's.
        if fields.get("outcome").is_some_and(|outcome| outcome == "win") {
            fields.remove("outcome");
        }
    }
    fields.retain(|_, value| !value.is_null());
    Ok(fields)
}

fn as_cell(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(as_cell).collect::<Vec<_>>().join("\n").into(),
        Value::Object(_) if value["name"].is_string() => as_cell(&value["name"]),
        other => other.to_string().into(),
    }
}

struct Table<'a> {
    records: Vec<(u32, &'a str)>,
    /// Empty where the records are arrays, with a header among them.
    keys: Vec<String>,
}

impl Grid for Table<'_> {
    const IS_TYPED: bool = false;

    fn rows(&mut self, visit: &mut Visit<'_>) -> Read<()> {
        for &(line, record) in &self.records {
            let values = if self.keys.is_empty() {
                serde_json::from_str(record).map_err(|cause| not_json(&cause))?
            } else {
                let mut fields = fields(record).unwrap_or_default();
                self.keys.iter().map(|key| fields.swap_remove(key).unwrap_or_default()).collect::<Vec<Value>>()
            };
            let cells: Vec<Cow<'_, str>> = values.iter().take(MOST_COLUMNS).map(as_cell).collect();
            if visit(line, &cells.iter().map(|cell| &**cell).collect::<Vec<_>>())?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn not_json(cause: &serde_json::Error) -> Text {
    let cause = excerpt(&cause.to_string());
    text!("The JSON cannot be read: {cause}.", "JSON として読めません（{cause}）。")
}
