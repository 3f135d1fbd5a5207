//! A club's own ranks, each with the points at which it starts.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::Display;
use utoipa::ToSchema;

use super::ClubRank;
use crate::handicap::Rank;
use crate::names;
use crate::points::balance::MOST_POINTS;
use crate::text::{Text, text};

pub const MOST_RANKS: usize = 200;

/// It holds until the next row. The first also holds below its `from`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RankRow {
    /// A usual rank, or any word of up to 20 characters.
    #[schema(value_type = String, example = "35k")]
    pub name: ClubRank,
    pub from: i64,
    /// A newcomer's points. By default, the middle of the row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<i64>,
    /// A word's usual rank, for the federations, McMahon and the ratings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub counts_as: Option<Rank>,
}

impl RankRow {
    pub fn usual(&self) -> Option<Rank> {
        self.name.as_usual().or(self.counts_as)
    }
}

/// Weakest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<RankRow>", into = "Vec<RankRow>")]
pub struct RankTable(Arc<Checked>);

#[derive(Debug, PartialEq)]
struct Checked {
    rows: Vec<RankRow>,
    /// Each row's steps above 1d.
    levels: Vec<i32>,
    /// Each row under its name, however that is typed.
    by_key: HashMap<String, usize>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", message.en)]
pub struct BadTable {
    /// The index of the row at fault, and its field.
    pub place: Option<(usize, RowField)>,
    pub message: Text,
}

#[derive(Debug, Clone, Copy, PartialEq, Display)]
#[strum(serialize_all = "snake_case")]
pub enum RowField {
    Name,
    From,
    Start,
    CountsAs,
}

impl RankTable {
    pub fn rows(&self) -> &[RankRow] {
        &self.0.rows
    }

    pub fn row_of_points(&self, points: i64) -> usize {
        self.rows().partition_point(|row| row.from <= points).saturating_sub(1)
    }

    pub fn row_named(&self, rank: ClubRank) -> Option<usize> {
        self.rows().iter().position(|row| row.name == rank)
    }

    pub fn row_typed_as(&self, input: &str) -> Option<usize> {
        self.0.by_key.get(&key(input.parse().ok()?)).copied()
    }

    /// The last row has no end, and is taken to be as wide as the one before.
    pub fn width(&self, row: usize) -> i64 {
        let rows = self.rows();
        match (row + 1).min(rows.len() - 1) {
            0 => 1,
            next => rows[next].from - rows[next - 1].from,
        }
    }

    pub fn has_one_point_each(&self) -> bool {
        let (first, last) = self.ends();
        last - first == self.rows().len() as i64 - 1
    }

    /// The points at which the first row and the last start.
    pub fn ends(&self) -> (i64, i64) {
        (self.rows()[0].from, self.rows()[self.rows().len() - 1].from)
    }

    pub fn starting_points(&self, row: usize) -> i64 {
        let RankRow { from, start, .. } = self.rows()[row];
        start.unwrap_or(from + self.width(row) / 2)
    }

    /// Whether any row says which usual rank it is.
    pub fn has_a_usual_rank(&self) -> bool {
        self.rows().iter().any(|row| row.usual().is_some())
    }

    pub fn level(&self, row: usize) -> i32 {
        self.0.levels[row]
    }

    /// The row of a usual rank that has none of its own. Past the ends, each rank is one more.
    pub fn place_of_level(&self, level: i32) -> i32 {
        let levels = &self.0.levels;
        let first_as_high = levels.partition_point(|&own| own < level);
        match levels.get(first_as_high) {
            None => first_as_high as i32 - 1 + level - levels[first_as_high - 1],
            Some(&own) if first_as_high == 0 => level - own,
            Some(&own) => first_as_high as i32 - i32::from(own > level),
        }
    }

    /// The row nearest to a place that may lie past the ends.
    pub fn row_at(&self, place: i32) -> usize {
        place.clamp(0, self.rows().len() as i32 - 1) as usize
    }
}

fn key(rank: ClubRank) -> String {
    names::key(&rank.to_string())
}

impl From<RankTable> for Vec<RankRow> {
    fn from(table: RankTable) -> Self {
        table.rows().to_vec()
    }
}

impl TryFrom<Vec<RankRow>> for RankTable {
    type Error = BadTable;

    fn try_from(rows: Vec<RankRow>) -> Result<Self, BadTable> {
        if !(1..=MOST_RANKS).contains(&rows.len()) {
            let message =
                text!("A table has 1 to {MOST_RANKS} ranks.", "段級位の数は1〜{MOST_RANKS}個にしてください。");
            return Err(BadTable { place: None, message });
        }
        let mut by_key = HashMap::new();
        for (index, row) in rows.iter().enumerate() {
            let checked = match by_key.insert(key(row.name), index) {
                Some(_) => Err((RowField::Name, text!("The table has this name twice.", "同じ名前が2回あります。"))),
                None => check_row(&rows, index),
            };
            checked.map_err(|(field, cause)| BadTable { place: Some((index, field)), message: cause })?;
        }
        Ok(Self(Arc::new(Checked { levels: levels(&rows), rows, by_key })))
    }
}

fn check_row(rows: &[RankRow], index: usize) -> Result<(), (RowField, Text)> {
    let (row, below) = (rows[index], &rows[..index]);
    if !(-MOST_POINTS..=MOST_POINTS).contains(&row.from) {
        let cause = text!(
            "Points run from -{MOST_POINTS} to {MOST_POINTS}.",
            "点数は -{MOST_POINTS}〜{MOST_POINTS} の範囲にしてください。"
        );
        return Err((RowField::From, cause));
    }
    if let Some(from) = below.last().map(|below| below.from).filter(|&from| from >= row.from) {
        let cause = text!(
            "It must start above the rank before it, which starts at {from}. List the weakest first.",
            "1つ前の段級位（{from}点から）より高い点数にしてください。弱い方から順に並べます。"
        );
        return Err((RowField::From, cause));
    }
    // A next row that is out of order has its own fault.
    let next_from = rows.get(index + 1).map(|next| next.from).filter(|&next| next > row.from);
    let (least, most) = (row.from, next_from.map_or(MOST_POINTS, |next| next - 1));
    if row.start.is_some_and(|start| !(least..=most).contains(&start)) {
        let cause = text!(
            "A newcomer must start within the rank, from {least} to {most}.",
            "入会時の点数は、この段級位の範囲（{least}〜{most}点）にしてください。"
        );
        return Err((RowField::Start, cause));
    }
    if row.counts_as.is_some() && row.counts_as != row.usual() {
        let cause = text!("A usual rank counts as itself.", "一般の段級位は、別の段級位に読み替えられません。");
        return Err((RowField::CountsAs, cause));
    }
    if row.usual().is_some() && below.iter().any(|below| below.usual() > row.usual()) {
        let cause = text!(
            "It comes after a stronger rank. List the weakest first.",
            "これより強い段級位の後にあります。弱い方から順に並べてください。"
        );
        return Err((if row.counts_as.is_some() { RowField::CountsAs } else { RowField::Name }, cause));
    }
    Ok(())
}

/// A word that names no usual rank lies between those that do, or a rank for each row past them. With none, the top is 1d.
fn levels(rows: &[RankRow]) -> Vec<i32> {
    let known: Vec<(i32, i32)> =
        (0..).zip(rows).filter_map(|(place, row)| Some((place, row.usual()?.level()))).collect();
    let top = rows.len() as i32 - 1;
    let level = |place: i32| {
        let (below, above) = known.split_at(known.partition_point(|&(own, _)| own <= place));
        match (below.last(), above.first()) {
            (Some((low, low_level)), Some((high, high_level))) => {
                low_level + (high_level - low_level) * (place - low) / (high - low)
            }
            (Some((nearest, level)), None) | (None, Some((nearest, level))) => level + place - nearest,
            (None, None) => place - top,
        }
    };
    (0..=top).map(level).collect()
}
