//! The days on which members came.

use jiff::Timestamp;
use jiff::civil::Date;

use super::column::args;
use super::conditions::Conditions;
use super::games::GameFilter;
use super::period::{Bound, Period};
use super::record::record;
use super::{Connection, Result};
use crate::model::{GameId, MemberId};

record! {
    /// It stays with a member who is merged away, and is read as the other's.
    VisitRow in "visits" {
        member_id: MemberId,
        day: Date,
        /// `None` once the visit has been removed.
        noted_at: Option<Timestamp>,
        /// The games that the day had when the visit was removed, which no longer show that the member came.
        ignored_games: Vec<GameId>,
    }
}

/// A member at the board of a game that was played in the club.
pub struct Seat {
    pub member: MemberId,
    pub day: Date,
    pub game: GameId,
}

/// From the first to the last, where either may be open.
#[derive(Debug, Clone, Copy)]
pub struct Days {
    pub first: Option<Date>,
    pub last: Option<Date>,
}

impl Days {
    pub fn only(day: Date) -> Self {
        Self { first: Some(day), last: Some(day) }
    }
}

/// Their games may have been played anywhere.
const IMPORTS_OF_RECORDS: &str = "SELECT id FROM imports WHERE format IN ('sgf', 'gib', 'ngf', 'ugf', 'zip', 'ogs')";

impl Connection {
    pub async fn visits(&mut self, days: Days) -> Result<Vec<VisitRow>> {
        let mut conditions = Conditions::default();
        conditions.when("day >= ?", &days.first);
        conditions.when("day <= ?", &days.last);
        let (clause, arguments) = conditions.finish("");
        self.select(&clause, arguments).await
    }

    pub async fn visit(&mut self, member: MemberId, day: Date) -> Result<Option<VisitRow>> {
        Ok(self.select("WHERE day = $1 AND member_id = $2", args![day, member]).await?.pop())
    }

    pub async fn has_visits(&mut self, member: MemberId) -> Result<bool> {
        Ok(!self.select::<VisitRow>("WHERE member_id = $1 LIMIT 1", args![member]).await?.is_empty())
    }

    pub async fn has_come_before(&mut self, member: MemberId, day: Date) -> Result<bool> {
        let clause = "WHERE member_id = $1 AND day < $2 AND noted_at IS NOT NULL LIMIT 1";
        Ok(!self.select::<VisitRow>(clause, args![member, day]).await?.is_empty())
    }

    pub async fn save_visit(&mut self, visit: VisitRow) -> Result<()> {
        self.delete_visit(visit.member_id, visit.day).await?;
        self.insert(&[visit]).await
    }

    pub async fn delete_visit(&mut self, member: MemberId, day: Date) -> Result<()> {
        self.execute("DELETE FROM visits WHERE day = $1 AND member_id = $2", args![day, member]).await
    }

    /// A game record may be of a game on the internet, and whoever loses by forfeit was not there.
    pub async fn each_seat(
        &mut self,
        member: Option<MemberId>,
        days: Days,
        mut visit: impl FnMut(Seat) + Send,
    ) -> Result<()> {
        let period = Period { from: days.first.map(Bound::Day), to: days.last.map(Bound::Day) };
        let mut conditions = GameFilter { member, period, ..GameFilter::default() }.conditions();
        conditions.add(format!("(import_id IS NULL OR import_id NOT IN ({IMPORTS_OF_RECORDS}))"));
        let (clause, arguments) = conditions.finish("");
        let sql = format!(
            "SELECT id, day, first_id, second_id, CASE WHEN outcome = 'forfeit' THEN winner_id END FROM games {clause}"
        );
        self.each_row(&sql, arguments, &mut |fields| {
            let (game, day, players) = (fields.read()?, fields.read()?, [fields.read()?, fields.read()?]);
            let only_one_there: Option<MemberId> = fields.read()?;
            for player in players {
                if only_one_there.is_none_or(|there| there == player) && member.is_none_or(|wanted| wanted == player) {
                    visit(Seat { member: player, day, game });
                }
            }
            Ok(())
        })
        .await
    }
}
