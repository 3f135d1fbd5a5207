//! JSON and JSON Lines, read as a sheet whose headings are the keys. A value is parsed only if it could be a cell.

use super::grid::{Grid, LONGEST_CELL, MOST_COLUMNS, Origin, Room};
use super::page::Page;
use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::header::{Header, shortened};
use super::{Outline, read_only_sheet};
use crate::formats::cells::pattern;
use crate::formats::draft::check_row_count;
use crate::formats::lines::Lines;
use crate::formats::{Drafts, MOST_ROWS, Read, ReadOptions, Rejected};
use crate::report::Format;
use crate::text::{Text, excerpt, text};

/// A title in brackets is not JSON.
pub fn is_likely(text: &str) -> bool {
    pattern!(r#"^(?:\{\s*["}]|\[\s*[\[{\]])"#).is_match(text)
}

pub fn read(text: &str, options: &ReadOptions, outline: &mut Outline) -> Read<(Format, Drafts)> {
    let (format, records) = split(text)?;
    check_row_count(records.len())?;
    if records.is_empty() {
        return Ok((format, Drafts::default()));
    }
    let (mut grid, mut room) = (Grid::new(Origin::Json), Room::default());
    if records[0].starts_with('[') {
        // The header is told from the rows by its line, and a compact file has just one, so rows are counted instead.
        for (line, record) in (1..).zip(records) {
            let cells: Vec<_> = members(record)
                .map_err(|cause| not_json(&cause))?
                .into_iter()
                .map(|(_, value)| as_cell(value))
                .collect();
            grid.add_plain_row(line, cells.iter().map(|cell| &**cell), &mut room)?;
        }
        let header = Header::find(&grid.whole(), &options.columns);
        return Ok((format, read_only_sheet(Page::of_one_table(&grid, header), options, outline)?));
    }
    let mut lines = Lines::of(text);
    let (mut columns, mut unreadable) = (Keys::default(), Vec::new());
    for record in records {
        let line = lines.at(record.as_ptr() as usize - text.as_ptr() as usize);
        match fields(record) {
            Ok(fields) => grid.add_plain_row(line, columns.place(fields).iter().map(|cell| &**cell), &mut room)?,
            Err(cause) => unreadable.push((line.into(), Rejected::invalid("bad_json", not_json(&cause)))),
        }
    }
    let header = Header::new(0..0, columns.headings, &options.columns, true);
    let mut drafts = read_only_sheet(Page::of_one_table(&grid, header), options, outline)?;
    drafts.rejected.extend(unreadable);
    Ok((format, drafts))
}

/// An object's first members, or a list's first items under empty keys, with their values unparsed.
struct Members<'a, const MOST: usize>(Vec<(String, &'a RawValue)>);

impl<'de, const MOST: usize> Deserialize<'de> for Members<'de, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Members(Vec::new()))
    }
}

impl<'de, const MOST: usize> Visitor<'de> for Members<'de, MOST> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while self.0.len() < MOST
            && let Some(member) = map.next_entry()?
        {
            self.0.push(member);
        }
        while self.0.len() == MOST && map.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while self.0.len() < MOST
            && let Some(item) = list.next_element()?
        {
            self.0.push((String::new(), item));
        }
        while self.0.len() == MOST && list.next_element::<IgnoredAny>()?.is_some() {}
        Ok(self)
    }
}

fn members(json: &str) -> serde_json::Result<Vec<(String, &RawValue)>> {
    serde_json::from_str::<Members<'_, MOST_COLUMNS>>(json).map(|members| members.0)
}

/// The records of an array, of an object's one array, or of the lines.
fn split(text: &str) -> Read<(Format, Vec<&str>)> {
    let whole = match serde_json::from_str::<&RawValue>(text) {
        Ok(whole) => whole.get(),
        Err(cause) => {
            let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
            let lines: Vec<&str> = lines.take(MOST_ROWS + 1).collect();
            let is_json_lines = lines.first().is_some_and(|first| serde_json::from_str::<&RawValue>(first).is_ok());
            return if is_json_lines { Ok((Format::Jsonl, lines)) } else { Err(not_json(&cause)) };
        }
    };
    let mut lists = if whole.starts_with('{') { members(whole).map_err(|cause| not_json(&cause))? } else { Vec::new() };
    lists.retain(|(key, value)| key != "players" && pattern!(r"^\[\s*[\[{]").is_match(value.get()));
    let list = match lists.as_slice() {
        _ if whole.starts_with('[') => whole,
        [(key, list)] if key != "rank_history" => list.get(),
        [] | [_] => return Ok((Format::Json, vec![whole])),
        several => {
            let keys = excerpt(&several.iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>().join(", "));
            return Err(text!(
                "The file has several lists ({keys}). Import each as a file of its own.",
                "一覧が複数あります（{keys}）。別々のファイルに分けて取り込んでください。"
            ));
        }
    };
    let Members::<{ MOST_ROWS + 1 }>(records) = serde_json::from_str(list).map_err(|cause| not_json(&cause))?;
    Ok((Format::Json, records.into_iter().map(|(_, record)| record.get()).collect()))
}

/// A record's cells by key, with the API's list of players spread over the columns that a sheet would have.
fn fields(record: &str) -> serde_json::Result<Vec<(String, Cow<'_, str>)>> {
    let mut members = members(record)?;
    if !record.starts_with('{') {
        return Err(serde::de::Error::custom("expected an object"));
    }
    members.retain(|(_, value)| value.get() != "null");
    let players = members.iter().position(|(key, value)| key == "players" && value.get().len() <= LONGEST_CELL);
    let players =
        players.and_then(|index| Some((index, serde_json::from_str::<[Value; 2]>(members[index].1.get()).ok()?)));
    let mut fields: Vec<_> = members.into_iter().map(|(key, value)| (key, as_cell(value))).collect();
    let Some((index, players)) = players else { return Ok(fields) };

    fields.remove(index);
    // The API's `win` is the winner's, where a sheet's would be the first player's.
    fields.retain(|(key, cell)| (key.as_str(), &**cell) != ("outcome", "win"));
    let has_colors = players.iter().all(|player| player["color"] == "black" || player["color"] == "white");
    let winner = fields.iter_mut().find(|(key, _)| key == "winner").map(|(_, cell)| cell);
    if let Some(cell) = winner
        && let Some(player) = players.iter().find(|player| player["id"].is_number() && text_of(&player["id"]) == **cell)
    {
        *cell = text_of(player).into();
    }
    for (player, seat) in players.iter().zip(["player1", "player2"]) {
        fields
            .push((player["color"].as_str().filter(|_| has_colors).unwrap_or(seat).to_owned(), text_of(player).into()));
    }
    Ok(fields)
}

fn as_cell(value: &RawValue) -> Cow<'_, str> {
    let json = value.get();
    // Escapes may make a text six times as long. What is longer still is too long for a cell as it stands.
    if json.len() > 6 * LONGEST_CELL {
        return json.into();
    }
    match serde_json::from_str::<&str>(json) {
        Ok(text) => text.into(),
        Err(_) => serde_json::from_str(json).map_or(json.into(), |value| text_of(&value).into()),
    }
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join("\n"),
        Value::Object(_) if value["name"].is_string() => text_of(&value["name"]),
        other => other.to_string(),
    }
}

/// The columns of a list of objects, in the order in which their keys first appear.
#[derive(Default)]
struct Keys {
    headings: Vec<String>,
    columns: HashMap<String, usize>,
}

impl Keys {
    fn place<'a>(&mut self, fields: Vec<(String, Cow<'a, str>)>) -> Vec<Cow<'a, str>> {
        let mut cells: Vec<Cow<'_, str>> = Vec::new();
        for (key, cell) in fields {
            if self.headings.len() < MOST_COLUMNS && !self.columns.contains_key(&key) {
                self.columns.insert(key.clone(), self.headings.len());
                self.headings.push(shortened(&key));
            }
            let Some(&index) = self.columns.get(&key) else { continue };
            cells.resize(cells.len().max(index + 1), "".into());
            cells[index] = cell;
        }
        cells
    }
}

fn not_json(cause: &serde_json::Error) -> Text {
    let (line, column, cause) = (cause.line(), cause.column(), excerpt(&cause.to_string()));
    text!("The JSON cannot be read: {cause}.", "JSON として読めません（{line}行目の{column}文字目）。")
}
