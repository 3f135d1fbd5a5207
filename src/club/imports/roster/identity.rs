//! What a source's earlier roster said of each member. The hashes are stored, so what goes into them must never change.

use super::Roster;
use crate::club::imports::hash;
use crate::digest::to_json;
use crate::formats::MemberRow;
use crate::ledger::WriteTx;
use crate::names;
use crate::store::bindings::Binding;
use crate::store::imports::Import;

impl Roster {
    /// What is remembered of this row: the earlier one of this name and number, or else a blank.
    pub fn binding(&mut self, tx: &mut WriteTx, import: &Import, row: &MemberRow) -> Binding {
        let (row_hash, key_hash) =
            (row_hash(row), row.number.as_deref().map(|number| hash(&names::number_key(number))));
        let earlier = self.bindings.entry(row_hash).or_default();
        let same_row = earlier.iter().position(|binding| binding.content_hash == content_hash(row));
        let same_number = || {
            earlier
                .iter()
                .position(|binding| binding.key_hash == key_hash && (key_hash.is_some() || earlier.len() == 1))
        };
        let one_has_no_number = || (earlier.len() == 1 && earlier[0].key_hash.zip(key_hash).is_none()).then_some(0);
        let found = same_row.or_else(same_number).or_else(one_has_no_number).map(|position| earlier.remove(position));
        let blank = || {
            let (id, source_hash) = (tx.ids.next_id(), hash(&import.source));
            Binding { id, source_hash, row_hash, import_id: import.id, ..Binding::default() }
        };
        Binding { key_hash, ..found.unwrap_or_else(blank) }
    }
}

pub fn row_hash(row: &MemberRow) -> i64 {
    hash(&names::key(&row.name))
}

/// Of the details that a row can change.
pub fn content_hash(row: &MemberRow) -> i64 {
    hash(&to_json(&(&row.name, &row.number, &row.reading, &row.aliases, row.rank, &row.note, row.active, row.guest)))
}

fn detail_hashes(row: &MemberRow) -> [i64; 7] {
    [
        to_json(&row.number),
        to_json(&row.reading),
        to_json(&row.aliases),
        to_json(&row.rank),
        to_json(&row.note),
        to_json(&row.active),
        to_json(&row.guest),
    ]
    .map(|detail| hash(&detail))
}

pub fn remember(row: &MemberRow, binding: Binding) -> Binding {
    Binding { content_hash: content_hash(row), detail_hashes: Some(detail_hashes(row).into()), ..binding }
}

/// The row without what it said last time too, so that a change made at the desk since then stands.
pub fn news(row: &MemberRow, earlier: &Binding, current_name: &str) -> MemberRow {
    let (now, then, row) = (detail_hashes(row), earlier.detail_hashes.as_deref().unwrap_or_default(), row.clone());
    let [number, reading, aliases, rank, note, active, guest] =
        std::array::from_fn(|index| then.get(index) != Some(&now[index]));
    MemberRow {
        name: current_name.to_owned(),
        number: row.number.filter(|_| number),
        reading: row.reading.filter(|_| reading),
        aliases: if aliases { row.aliases } else { Vec::new() },
        rank: row.rank.filter(|_| rank),
        note: row.note.filter(|_| note),
        active: row.active.filter(|_| active),
        guest: row.guest.filter(|_| guest),
        ..row
    }
}
