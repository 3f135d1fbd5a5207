//! The rated results, in just the columns that ratings need.

use jiff::Timestamp;
use jiff::civil::Date;

use super::games::GameFilter;
use super::period::Period;
use super::record::{Fields, FromRow};
use super::{Connection, Result};
use crate::handicap::{Komi, Stones};
use crate::model::MemberId;

pub struct RatedGame {
    pub at: Timestamp,
    pub day: Date,
    pub players: [MemberId; 2],
    pub colors_known: bool,
    pub winner: Option<MemberId>,
    pub stones: Option<Stones>,
    pub komi: Option<Komi>,
    pub even: Option<bool>,
    pub board: i64,
    /// The players' points before the game, where something must be taken from the table.
    pub points: Option<[i64; 2]>,
}

impl FromRow for RatedGame {
    fn from_row(fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            at: fields.read()?,
            day: fields.read()?,
            players: [fields.read()?, fields.read()?],
            colors_known: fields.read()?,
            winner: fields.read()?,
            stones: fields.read()?,
            komi: fields.read()?,
            even: fields.read()?,
            board: fields.read()?,
            points: fields.read::<Option<i64>>()?.zip(fields.read()?).map(<[i64; 2]>::from),
        })
    }
}

impl Connection {
    /// In the order played.
    pub async fn each_rated_game(&mut self, period: Period, visit: impl FnMut(RatedGame) + Send) -> Result<()> {
        let mut conditions = GameFilter { period, ..GameFilter::default() }.conditions();
        conditions.add("rated AND outcome IN ('win', 'jigo')");
        let (clause, arguments) = conditions.finish("ORDER BY at, seq");
        let [first, second] = ["first_id", "second_id"].map(|seat| {
            format!(
                "CASE WHEN stones IS NULL OR komi IS NULL OR NOT colors_known THEN
                 (SELECT points_before FROM card_lines line WHERE member_id = {seat} AND line.at = games.at AND line.seq = games.seq) END"
            )
        });
        let sql = format!(
            "SELECT at, day, first_id, second_id, colors_known, winner_id, stones, komi, even, board, {first}, {second}
             FROM games {clause}"
        );
        self.each(&sql, arguments, visit).await
    }
}
