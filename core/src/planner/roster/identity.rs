//! What a source's earlier roster said of each member. The hashes are stored, so what goes into them must never change.

use crate::model::Federation;
use std::collections::HashSet;
use std::collections::{HashMap, VecDeque};

use crate::digest::to_json;
use crate::formats::MemberRow;
use crate::model::KnownRow;
use crate::names;
use crate::planner::hash;

/// The source's earlier rows, each of which one row of the file may take.
pub struct EarlierRows {
    known_rows: Vec<Option<KnownRow>>,
    /// Indexes into `bindings`, by the hash of the name and one more sign.
    by_sign: HashMap<(i64, Sign), VecDeque<usize>>,
    left_by_name: HashMap<i64, usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Sign {
    Content(i64),
    Number(i64),
    Any,
}

impl EarlierRows {
    pub fn new(known_rows: Vec<KnownRow>) -> Self {
        let mut rows = Self { known_rows: Vec::new(), by_sign: HashMap::new(), left_by_name: HashMap::new() };
        for (index, known_row) in known_rows.into_iter().enumerate() {
            for sign in [Sign::Content(known_row.content_hash), Sign::Any]
                .into_iter()
                .chain(known_row.key_hash.map(Sign::Number))
            {
                rows.by_sign.entry((known_row.row_hash, sign)).or_default().push_back(index);
            }
            *rows.left_by_name.entry(known_row.row_hash).or_default() += 1;
            rows.known_rows.push(Some(known_row));
        }
        rows
    }

    /// Whether one of them has a name that no row of the file has.
    pub fn has_lost_a_name(&self, rows: &[MemberRow]) -> bool {
        let in_the_file: HashSet<i64> = rows.iter().map(row_hash).collect();
        self.left_by_name.keys().any(|name| !in_the_file.contains(name))
    }

    fn first_left(&mut self, row_hash: i64, sign: Sign) -> Option<usize> {
        let indexes = self.by_sign.get_mut(&(row_hash, sign))?;
        while indexes.pop_front_if(|index| self.known_rows[*index].is_none()).is_some() {}
        indexes.front().copied()
    }

    /// The earlier row of this name that says the same, or has the same number, or is the only one. Or else a blank.
    pub fn take(&mut self, row: &MemberRow) -> KnownRow {
        let (row_hash, key_hash) =
            (row_hash(row), row.number.as_deref().map(|number| hash(&names::number_key(number))));
        let found = self
            .first_left(row_hash, Sign::Content(content_hash(row)))
            .or_else(|| self.first_left(row_hash, Sign::Number(key_hash?)))
            .or_else(|| {
                let only = self.first_left(row_hash, Sign::Any).filter(|_| self.left_by_name[&row_hash] == 1)?;
                self.known_rows[only].as_ref()?.key_hash.zip(key_hash).is_none().then_some(only)
            });
        let Some(known_row) = found.and_then(|index| self.known_rows[index].take()) else {
            return KnownRow { row_hash, key_hash, ..KnownRow::default() };
        };
        self.left_by_name.entry(row_hash).and_modify(|left| *left -= 1);
        KnownRow { key_hash, ..known_row }
    }
}

pub fn row_hash(row: &MemberRow) -> i64 {
    hash(&names::key(&row.name))
}

/// Of the details that a row can change.
pub fn content_hash(row: &MemberRow) -> i64 {
    let mut content =
        to_json(&(&row.name, &row.number, &row.reading, &row.aliases, row.rank, &row.note, row.active, row.guest));
    if !(row.groups.is_empty() && row.crossed_groups.is_empty() && row.details.is_empty() && row.teacher.is_none()) {
        content += &to_json(&(&row.groups, &row.crossed_groups, &row.details, row.teacher));
    }
    if row.joined_on.or(row.left_on).is_some() {
        content += &to_json(&(row.joined_on, row.left_on));
    }
    if row.federation != Federation::default() {
        content += &to_json(&row.federation);
    }
    if row.not_on_site {
        content += "not on the site";
    }
    hash(&content) ^ i64::from(row.crossed_out.is_some())
}

fn detail_hashes(row: &MemberRow) -> [i64; 9] {
    [
        to_json(&row.number),
        to_json(&row.reading),
        to_json(&row.aliases),
        to_json(&row.rank),
        to_json(&row.note),
        to_json(&row.active),
        to_json(&row.guest),
        to_json(&(&row.groups, &row.crossed_groups)),
        to_json(&row.teacher),
    ]
    .map(|detail| hash(&detail))
}

fn hash_of_labelled(label: &str, value: &str) -> i64 {
    hash(&to_json(&(label, value)))
}

fn hash_of_days(row: &MemberRow) -> i64 {
    hash(&format!("days {}", to_json(&(row.joined_on, row.left_on))))
}

fn hash_of_federation(row: &MemberRow) -> i64 {
    hash(&to_json(&row.federation))
}

pub fn hash_of_group(name: &str) -> i64 {
    hash(&format!("group {}", names::key(name)))
}

pub fn remember(row: &MemberRow, known_row: KnownRow) -> KnownRow {
    let labelled = row.details.iter().map(|(label, value)| hash_of_labelled(label, value));
    let groups = row.groups.iter().map(|name| hash_of_group(name));
    let hashes = detail_hashes(row)
        .into_iter()
        .chain(labelled)
        .chain(groups)
        .chain([hash_of_days(row), hash_of_federation(row)])
        .collect();
    KnownRow { content_hash: content_hash(row), detail_hashes: Some(hashes), ..known_row }
}

/// The row without what it said last time too, so that a change made at the desk since then stands.
pub fn news(row: &MemberRow, earlier: &KnownRow, current_name: &str) -> MemberRow {
    let (now, then, row) = (detail_hashes(row), earlier.detail_hashes.as_deref().unwrap_or_default(), row.clone());
    let [number, reading, aliases, rank, note, active, guest, groups, teacher] =
        std::array::from_fn(|index| then.get(index) != Some(&now[index]));
    let [days, federation] = [hash_of_days(&row), hash_of_federation(&row)].map(|hash| !then.contains(&hash));
    MemberRow {
        joined_on: row.joined_on.filter(|_| days),
        left_on: row.left_on.filter(|_| days),
        name: current_name.to_owned(),
        federation: if federation { row.federation } else { Federation::default() },
        number: row.number.filter(|_| number),
        reading: row.reading.filter(|_| reading),
        aliases: if aliases { row.aliases } else { Vec::new() },
        rank: row.rank.filter(|_| rank),
        note: row.note.filter(|_| note),
        active: row.active.filter(|_| active),
        guest: row.guest.filter(|_| guest),
        groups: if groups { row.groups } else { Vec::new() },
        crossed_groups: if groups { row.crossed_groups } else { Vec::new() },
        details: row
            .details
            .into_iter()
            .filter(|(label, value)| !then.contains(&hash_of_labelled(label, value)))
            .collect(),
        teacher: row.teacher.filter(|_| teacher),
        ..row
    }
}
