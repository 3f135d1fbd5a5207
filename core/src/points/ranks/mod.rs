//! A club's ranks: which there are, how they compare, and how they go with the points.

mod name;
pub mod rescaling;
mod stretch;
mod table;

use std::sync::Arc;

pub use self::name::ClubRank;
pub use self::rescaling::{Rescaling, Scale};
pub use self::stretch::Stretch;
pub use self::table::{BadTable, MOST_RANKS, RankRow, RankTable, RowField};
use crate::handicap::{Rank, RankBands};
use crate::text::{Language, Text, excerpt, text};

/// What a member's terms go by.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Strength {
    pub points: i64,
    pub rank: ClubRank,
}

/// Every table that a club has had, the latest first. A member keeps a rank that today's table lacks.
#[derive(Debug, Clone, Default)]
pub struct KnownTables(pub(super) Arc<[RankTable]>);

/// They are no part of what one version of the rules says.
impl PartialEq for KnownTables {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Under one version of the rules.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ranks {
    pub(super) bands: RankBands,
    pub(super) table: Option<RankTable>,
    pub(super) known_tables: KnownTables,
    pub(super) follow_the_points: bool,
    /// No game moves the points.
    pub(super) are_set_by_hand: bool,
}

impl Ranks {
    pub fn table(&self) -> Option<&RankTable> {
        self.table.as_ref()
    }

    /// Whether the points would say nothing that the rank does not.
    pub fn stand_for_the_points(&self) -> bool {
        self.are_set_by_hand || (self.follow_the_points && self.table().is_some_and(RankTable::has_one_point_each))
    }

    /// Strongest first, and the professionals' last.
    pub fn all(&self) -> Vec<ClubRank> {
        if let Some(table) = self.table() {
            return table.rows().iter().rev().map(|row| row.name).collect();
        }
        let amateurs = (1..=9).rev().filter_map(Rank::dan).chain((1..).map_while(Rank::kyu));
        amateurs.chain((1..=9).rev().filter_map(Rank::professional)).map(ClubRank::from).collect()
    }

    /// A rank that a person gives: one of the table's, or a usual one if it can be placed among those.
    pub fn read(&self, input: &str) -> Result<ClubRank, Text> {
        let Some(table) = self.table() else { return Ok(input.parse::<Rank>()?.into()) };
        let own = table.row_typed_as(input).map(|row| table.rows()[row].name);
        own.or_else(|| input.parse().ok().filter(|_| table.has_a_usual_rank()).map(ClubRank::Usual)).ok_or_else(|| {
            let (input, ends) = (excerpt(input), [0, table.rows().len() - 1].map(|row| table.rows()[row].name));
            let [lowest, highest] = ends;
            let [lowest_ja, highest_ja] = ends.map(|rank| rank.label(Language::Japanese));
            text!(
                "\"{input}\" is not one of this club's ranks, which run from {lowest} to {highest}.",
                "「{input}」は、このクラブの段級位（{lowest_ja}〜{highest_ja}）にありません。"
            )
        })
    }

    /// Like [`Self::read`], for a file that may be older than the table.
    pub fn recall(&self, input: &str) -> Result<ClubRank, Text> {
        let in_table = |table: &RankTable| Some(table.rows()[table.row_typed_as(input)?].name);
        self.read(input).or_else(|cause| self.known_tables.0.iter().find_map(in_table).ok_or(cause))
    }

    /// A setting's rank, as the club spells it. A usual one is always taken, as the defaults have those.
    pub fn checked(&self, rank: ClubRank) -> Result<ClubRank, Text> {
        if rank.as_usual().is_some() { Ok(rank) } else { self.recall(&rank.to_string()) }
    }

    pub fn of_points(&self, points: i64) -> ClubRank {
        match self.table() {
            Some(table) => table.rows()[table.row_of_points(points)].name,
            None => self.bands.rank(points).into(),
        }
    }

    pub fn lowest_points(&self, rank: ClubRank) -> i64 {
        match self.table() {
            Some(table) => table.rows()[table.row_at(self.place(rank))].from,
            None => self.bands.lowest_points(self.usual(rank)),
        }
    }

    /// Where a newcomer of this rank starts.
    pub fn starting_points(&self, rank: ClubRank) -> i64 {
        match self.table() {
            Some(table) => table.starting_points(table.row_at(self.place(rank))),
            None => self.bands.starting_points(self.usual(rank)),
        }
    }

    /// In points.
    pub fn width(&self, rank: ClubRank) -> i64 {
        self.table().map_or(self.points_per_rank(), |table| table.width(table.row_at(self.place(rank))))
    }

    /// The rank that terms and pages go by.
    pub fn in_force(&self, own: Option<ClubRank>, points: i64) -> ClubRank {
        self.own_that_holds(own).unwrap_or_else(|| self.of_points(points))
    }

    pub fn own_that_holds(&self, own: Option<ClubRank>) -> Option<ClubRank> {
        own.filter(|&own| !self.follow_the_points && self.can_place(own))
    }

    /// Where ranks are set by hand, a promotion leaves the points behind, and the rank's own stand in for them.
    pub fn strength(&self, own: Option<ClubRank>, points: i64) -> Strength {
        let rank = self.in_force(own, points);
        let are_left_behind = self.are_set_by_hand && self.of_points(points) != rank;
        Strength { points: if are_left_behind { self.starting_points(rank) } else { points }, rank }
    }

    /// In rows of the table, if there is one.
    pub fn steps_above(&self, rank: ClubRank, other: ClubRank) -> i32 {
        match (self.table(), rank, other) {
            (None, ClubRank::Usual(rank), ClubRank::Usual(other)) => rank.steps_above(other),
            _ => self.place(rank) - self.place(other),
        }
    }

    /// A key that sorts the weakest first.
    pub fn order(&self, rank: ClubRank) -> (i32, Rank) {
        (self.place(rank), self.usual(rank))
    }

    pub fn is_above(&self, rank: ClubRank, other: ClubRank) -> bool {
        self.order(rank) > self.order(other)
    }

    /// The rank this many steps up or down, stopping at the ends.
    pub fn moved(&self, rank: ClubRank, steps: i32) -> ClubRank {
        let moved = match self.table() {
            Some(table) => table.rows()[table.row_at(self.place(rank) + steps)].name,
            None => self.usual(rank).moved(steps).into(),
        };
        if self.steps_above(moved, rank) * steps > 0 { moved } else { rank }
    }

    /// The row that stands where this rank does, if it has none of its own and lies within the table.
    pub fn in_its_place(&self, rank: ClubRank) -> ClubRank {
        let row =
            self.table().zip(usize::try_from(self.place(rank)).ok()).and_then(|(table, row)| table.rows().get(row));
        row.map_or(rank, |row| row.name)
    }

    /// The usual rank that the club has given for it.
    pub fn counts_as(&self, rank: ClubRank) -> Option<Rank> {
        rank.as_usual().or_else(|| self.find(rank).and_then(|(table, row)| table.rows()[row].counts_as))
    }

    /// Like [`Self::counts_as`], or else as the rows around it suggest.
    pub fn usual(&self, rank: ClubRank) -> Rank {
        self.counts_as(rank).unwrap_or_else(|| Rank::at_level(self.level(rank)))
    }

    /// Points under other ranks, moved to this rank here. They stay as far into it as they were.
    pub fn carried_over(&self, points: i64, from: &Self, rank: ClubRank) -> i64 {
        // The rank at either end of a table also holds for all points beyond it.
        let lowest = self.lowest_points(rank);
        let is_at_home = (lowest..lowest + self.width(rank)).contains(&points) || lowest == from.lowest_points(rank);
        if is_at_home && self.steps_above(self.of_points(points), rank) == 0 {
            return points;
        }
        if from.of_points(points) != rank {
            return self.starting_points(rank);
        }
        let into_the_rank = (points - from.lowest_points(rank)).clamp(0, from.width(rank) - 1);
        lowest + (2 * into_the_rank + 1) * self.width(rank) / (2 * from.width(rank))
    }

    /// Where a member who has `now` should be, given that there is no rank to gain or lose past a table's ends.
    pub fn within_the_table(&self, points: i64, now: i64) -> i64 {
        let Some((first, last)) = self.table().map(RankTable::ends) else { return points };
        points.clamp(first.min(now), last.max(now))
    }

    /// Points on a scale whose ranks are all as wide as a usual one.
    pub fn evened(&self, points: f64) -> f64 {
        let Some(table) = self.table() else { return points };
        let row = table.row_of_points(points.round() as i64);
        let into_the_row = (points + 0.5 - table.rows()[row].from as f64) / table.width(row) as f64;
        (row as f64 + into_the_row) * self.points_per_rank() as f64
    }

    /// The way back from [`Self::evened`].
    pub fn unevened(&self, evened: f64) -> f64 {
        let Some(table) = self.table() else { return evened };
        let place = evened / self.points_per_rank() as f64;
        let row = table.row_at(place.floor() as i32);
        table.rows()[row].from as f64 + (place - row as f64) * table.width(row) as f64 - 0.5
    }

    pub fn points_per_rank(&self) -> i64 {
        self.bands.points_per_rank.get().into()
    }

    pub fn can_place(&self, rank: ClubRank) -> bool {
        match rank {
            ClubRank::Usual(_) => self.table().is_none_or(RankTable::has_a_usual_rank),
            ClubRank::Word(_) => self.find(rank).is_some(),
        }
    }

    /// Like [`Self::can_place`], for a rank under `from`. A table that shares nothing with these says nothing of them.
    pub fn can_take_over(&self, rank: ClubRank, from: &Self) -> bool {
        let is_linked = |theirs: &RankTable| match self.table() {
            _ if theirs.has_a_usual_rank() && self.table().is_none_or(RankTable::has_a_usual_rank) => true,
            Some(own) => theirs.rows().iter().any(|row| own.row_named(row.name).is_some()),
            None => false,
        };
        self.can_place(rank) && (rank.as_usual().is_some() || from.table().is_none_or(is_linked))
    }

    /// Whether the rank lies past an end of the table, so that the end has to stand for it.
    pub fn is_cut_off(&self, rank: ClubRank) -> bool {
        self.can_place(rank)
            && self.table().is_some_and(|table| !(0..table.rows().len() as i32).contains(&self.place(rank)))
    }

    /// The latest table that has the rank, and its row there.
    fn find(&self, rank: ClubRank) -> Option<(&RankTable, usize)> {
        let mut tables = self.table().into_iter().chain(self.known_tables.0.iter());
        tables.find_map(|table| Some((table, table.row_named(rank)?)))
    }

    /// Steps above 1d. Words of several tables are compared in the latest.
    fn level(&self, rank: ClubRank) -> i32 {
        let in_the_latest = |table: &RankTable| {
            let place = self.place_in(table, rank);
            let row = table.row_at(place);
            table.level(row) + place - row as i32
        };
        let of_a_word = || self.table().or(self.known_tables.0.first()).map_or(0, in_the_latest);
        self.counts_as(rank).map_or_else(of_a_word, Rank::level)
    }

    /// Its row, or with no table its steps above 1d.
    pub fn place(&self, rank: ClubRank) -> i32 {
        self.table().map_or_else(|| self.level(rank), |table| self.place_in(table, rank))
    }

    fn place_in(&self, table: &RankTable, rank: ClubRank) -> i32 {
        // A word that was taken out, or spelt anew, stays beside its neighbour. A name that is further off may mean something
        // else by now, and is trusted only if there is nothing better.
        let by_a_neighbour = || {
            let (earlier, row) = self.find(rank).filter(|_| rank.as_usual().is_none())?;
            let still_there = (0..).zip(earlier.rows()).filter_map(|(place, other)| {
                let rows_apart = row as i32 - place;
                Some((rows_apart.abs(), table.row_named(other.name)? as i32 + rows_apart))
            });
            still_there
                .min()
                .filter(|&(rows_apart, _)| rows_apart == 1 || !table.has_a_usual_rank())
                .map(|(_, place)| place)
        };
        let own = table.row_named(rank).map(|row| row as i32);
        let of_a_word = || self.find(rank).map_or(0, |(earlier, row)| earlier.level(row));
        own.or_else(by_a_neighbour)
            .unwrap_or_else(|| table.place_of_level(rank.as_usual().map_or_else(of_a_word, Rank::level)))
    }
}
