//! How a row is known again. These hashes are stored, so what goes into them must never change.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::row::{Decision, Row};
use crate::formats::GameRow;
use crate::names;
use crate::planner::{Reason, hash};
use crate::points::calendar::When;
use crate::text::{excerpt, or_blank};

/// Made from the file's own words, so that no renaming, merge or erasure of a member changes it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Identity {
    pub key_hash: Option<i64>,
    pub row_hash: i64,
    pub content_hash: i64,
    pub turn: i32,
}

impl Identity {
    pub fn id_or_row(self) -> i64 {
        self.key_hash.unwrap_or(self.row_hash)
    }
}

pub(super) fn identify(rows: &mut [Row]) {
    let mut name_keys: HashMap<Arc<str>, Arc<str>> = HashMap::new();
    let mut turns: HashMap<i64, i32> = HashMap::with_capacity(rows.len());
    let mut lines_by_key = HashMap::new();
    for Row { read, identity, decision, .. } in rows.iter_mut().filter(|row| row.decision == Decision::Add) {
        let mut key =
            |name: &Arc<str>| name_keys.entry(name.clone()).or_insert_with(|| names::number_key(name).into()).clone();
        let names = read.players.each_ref().map(|player| key(&player.name));
        let named_winner = read.rare().winner_name.as_ref().map(key);
        let (row_hash, content_hash) = hashes(read, &names, named_winner.as_deref());
        let turn = *turns.entry(row_hash).and_modify(|turn| *turn += 1).or_default();
        let key_hash = read.rare().id.as_deref().map(|id| hash(&names::number_key(id)));
        *identity = Identity { key_hash, row_hash, content_hash, turn };
        if let Some(line) = key_hash.and_then(|key| lines_by_key.insert(key, read.place.line)) {
            *decision = Reason::RepeatedId { id: excerpt(read.rare().id.as_deref().unwrap_or_default()), line }.into();
        }
    }
}

/// Of the date, pair and result; and of all that the row says.
fn hashes(row: &GameRow, names: &[Arc<str>; 2], named_winner: Option<&str>) -> (i64, i64) {
    let time = match row.when {
        Some(When::Local(local)) => local.time().to_string(),
        Some(When::Instant(at)) => at.to_string(),
        Some(When::Day(_)) | None => String::new(),
    };
    let winner = named_winner.or(row.result.winner().flatten().map(|seat| &*names[usize::from(seat)]));
    let game: [&str; 6] = [
        &or_blank(row.when.map(When::date)),
        std::cmp::min(&*names[0], &*names[1]),
        std::cmp::max(&*names[0], &*names[1]),
        row.result.outcome().into(),
        winner.unwrap_or_default(),
        &or_blank(row.rare().moves_hash),
    ];
    let game = game.join("\n");
    let details: [&str; 10] = [
        &game,
        if row.colors_known { &*names[0] } else { "" },
        &time,
        &or_blank(row.result.margin()),
        &or_blank(row.stones.map(|stones| stones.max(1))),
        &or_blank(row.komi),
        &or_blank(row.board.filter(|&size| size != 19)),
        match (row.teaching, row.rated) {
            (Some(true), _) => "teaching",
            (_, false) => "unrated",
            (_, true) => "",
        },
        row.event.as_deref().unwrap_or_default(),
        row.rare().note.as_deref().unwrap_or_default(),
    ];
    (hash(&game), hash(&details.join("\n")))
}
