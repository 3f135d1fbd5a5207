//! How a row is known again. These hashes are stored, so what goes into them must never change.

use super::earlier::Earlier;
use crate::planner::EarlierRelease;
use std::collections::HashMap;
use std::collections::{BTreeSet, VecDeque};

use arcstr::ArcStr;

use serde::{Deserialize, Serialize};

use super::row::{Decision, Row};
use crate::formats::GameRow;
use crate::names;
use crate::planner::{Reason, hash};
use crate::points::calendar::When;
use crate::text::{excerpt, or_blank};

/// For each row of an undated file, each day on which the source has had games is tried.
const MOST_HASHES_TRIED: usize = 200_000;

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

pub(super) fn identify(rows: &mut [Row], is_a_workbook: bool) {
    let mut name_keys: HashMap<ArcStr, ArcStr> = HashMap::new();
    let mut turns: HashMap<i64, i32> = HashMap::with_capacity(rows.len());
    let (mut lines_by_key, mut sheets) = (HashMap::new(), Sheets::default());
    let has_sheets = is_a_workbook && rows.iter().any(|row| row.read.place.file != rows[0].read.place.file);
    for Row { read, identity, decision, problem, .. } in rows.iter_mut().filter(|row| row.decision == Decision::Add) {
        let key =
            |name: &ArcStr| name_keys.entry(name.clone()).or_insert_with(|| names::number_key(name).into()).clone();
        let (mut row_hash, mut content_hash) = hashes(read, &Wording::of(read), key);
        let key_hash = read.rare().id.as_deref().map(|id| hash(&names::number_key(id)));
        if let Some(sheet) = has_sheets.then(|| sheets.earlier_one_with(read, row_hash, key_hash)).flatten() {
            problem.get_or_insert_with(|| Reason::OnAnotherSheet(sheet.to_string()).into());
            (row_hash, content_hash) = (!row_hash, !content_hash);
        }
        let turn = *turns.entry(row_hash).and_modify(|turn| *turn += 1).or_default();
        *identity = Identity { key_hash, row_hash, content_hash: content_hash ^ mark_of_doubt(read), turn };
        if let Some(line) = key_hash.and_then(|key| lines_by_key.insert(key, read.place.line)) {
            *decision = Reason::RepeatedId { id: excerpt(read.rare().id.as_deref().unwrap_or_default()), line }.into();
        }
    }
}

/// A row that is in doubt though it is in already has changed, for as long as the doubt lasts.
fn mark_of_doubt(row: &GameRow) -> i64 {
    i64::from(row.rare().crossed_out.is_some()) + 2 * i64::from(row.may_be_misdated())
}

/// Finds the games that a year's sheet repeats from the months'.
#[derive(Default)]
struct Sheets {
    /// The first sheet that has a game, and how often it has it.
    first: HashMap<Game, (ArcStr, usize)>,
    repeats: HashMap<(Game, ArcStr), usize>,
}

/// A row's hash, id and round.
type Game = (i64, Option<i64>, Option<u16>);

impl Sheets {
    fn earlier_one_with(&mut self, row: &GameRow, row_hash: i64, key_hash: Option<i64>) -> Option<ArcStr> {
        let (sheet, game) = (row.place.file.clone().filter(|_| !row.is_undated)?, (row_hash, key_hash, row.round));
        let (first, times) = self.first.entry(game).or_insert((sheet.clone(), 0));
        if *first == sheet {
            *times += 1;
            return None;
        }
        let repeats = self.repeats.entry((game, sheet)).and_modify(|repeats| *repeats += 1).or_insert(1);
        (*repeats <= *times).then(|| first.clone())
    }
}

/// What of a row's date and terms goes into its hashes.
struct Wording<'a> {
    when: Option<When>,
    written_date: Option<&'a str>,
    even: Option<bool>,
}

impl<'a> Wording<'a> {
    /// A date that was supplied is not the file's own word.
    fn of(row: &'a GameRow) -> Self {
        Self {
            when: row.when.filter(|_| !row.is_undated),
            written_date: row.rare().written_date.as_deref(),
            even: row.even,
        }
    }
}

fn plain_key(name: &ArcStr) -> ArcStr {
    names::number_key(name).into()
}

pub(super) fn hash_of_the_words(row: &GameRow) -> i64 {
    hashes(row, &Wording::of(row), plain_key).0
}

/// What the row's hash was, if it once had no date.
pub(super) fn hash_without_its_date(row: &GameRow) -> i64 {
    hashes(row, &Wording { when: None, written_date: None, even: row.even }, plain_key).0
}

/// Releases 0.1.0 and 0.2.0 hashed a supplied date with the row, and neither a date in doubt nor the name of the terms.
/// This gives their rows the hashes that the same words have now.
pub(super) fn translate_earlier_hashes(rows: &[Row], earlier: &mut [Earlier], release: &EarlierRelease) {
    let (mut by_hash, mut days) = (HashMap::<i64, VecDeque<usize>>::new(), BTreeSet::new());
    for (index, Earlier { known_row, .. }) in earlier.iter().enumerate().filter(|(_, one)| release.made(&one.known_row))
    {
        by_hash.entry(known_row.row_hash).or_default().push_back(index);
        days.insert(known_row.day);
    }
    let days: Vec<Option<When>> =
        days.into_iter().rev().take(MOST_HASHES_TRIED / rows.len().max(1) + 1).map(|day| day.map(When::Day)).collect();
    for Row { read, identity, .. } in rows.iter().filter(|row| row.status().is_some()) {
        let now = Wording::of(read);
        if days.is_empty() || !(read.is_undated || now.written_date.is_some() || now.even.is_some()) {
            continue;
        }
        let supplied = days.iter().copied().take_while(|_| read.is_undated);
        let found = [now.when].into_iter().chain(supplied).find_map(|when| {
            let (row_hash, content_hash) = hashes(read, &Wording { when, written_date: None, even: None }, plain_key);
            Some((by_hash.get_mut(&row_hash)?.pop_front()?, content_hash))
        });
        let Some((index, content_hash)) = found else { continue };
        let known_row = &mut earlier[index].known_row;
        known_row.row_hash = identity.row_hash;
        if known_row.content_hash == content_hash {
            known_row.content_hash = identity.content_hash ^ mark_of_doubt(read);
        }
    }
}

/// Of the date, pair and result; and of all that the row says.
fn hashes(row: &GameRow, wording: &Wording<'_>, mut key: impl FnMut(&ArcStr) -> ArcStr) -> (i64, i64) {
    let names = row.players.each_ref().map(|player| key(&player.name));
    let named_winner = row.rare().winner_name.as_ref().map(key);
    let time = match wording.when {
        Some(When::Local(local)) => local.time().to_string(),
        Some(When::Instant(at)) => at.to_string(),
        Some(When::Day(_)) | None => String::new(),
    };
    let winner = named_winner.as_deref().or(row.result.winner().flatten().map(|seat| &*names[usize::from(seat)]));
    let game: [&str; 6] = [
        &wording.when.map_or_else(|| or_blank(wording.written_date), |when| when.date().to_string()),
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
    (hash(&game), hash(&(details.join("\n") + &or_blank(wording.even))))
}
