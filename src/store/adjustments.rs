//! Changes of points that are not games.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::civil::Date;

use super::column::args;
use super::period::Period;
use super::record::record;
use super::{Connection, Result};
use crate::model::{AdjustmentId, MemberId, ShiftId};
use crate::points::calendar::Moment;
use crate::points::card::{Entry, EntryKind};
use crate::store::conditions::Conditions;

record! {
    Adjustment in "adjustments" {
        id: AdjustmentId,
        seq: i64,
        member_id: MemberId,
        at: Timestamp,
        day: Date,
        timed: bool,
        /// Exactly one of `delta` and `points` is given.
        delta: Option<i64>,
        points: Option<i64>,
        reason: String,
        voided: bool,
        /// The club-wide shift that this is part of.
        shift_id: Option<ShiftId>,
        /// Whether it followed the adviser.
        advised: bool,
    }
}

impl Adjustment {
    /// Whether it stands, and was made for its member alone.
    pub fn is_own_and_standing(&self) -> bool {
        !self.voided && self.shift_id.is_none()
    }

    pub fn when(&self) -> Moment {
        Moment { at: self.at, day: self.day, timed: self.timed }
    }

    pub fn entry(&self) -> Entry {
        let kind = self.points.map_or(EntryKind::Add(self.delta.unwrap_or(0)), EntryKind::Set);
        Entry { when: self.when(), seq: self.seq, kind }
    }
}

impl Connection {
    /// The voided ones too.
    pub async fn adjustments_of(&mut self, member: MemberId) -> Result<Vec<Adjustment>> {
        self.select("WHERE member_id = $1 ORDER BY id", args![member]).await
    }

    pub async fn adjustments_of_shift(&mut self, shift: ShiftId) -> Result<Vec<Adjustment>> {
        self.select("WHERE shift_id = $1 ORDER BY id", args![shift]).await
    }

    /// By how much the period's adjustments moved one member, or else each who had any.
    pub async fn adjusted(&mut self, member: Option<MemberId>, period: Period) -> Result<HashMap<MemberId, i64>> {
        let mut conditions = period.conditions();
        conditions.when("member_id = ?", &member);
        self.sums_of_adjustments(conditions).await
    }

    /// By how much the advice that was taken moved each member.
    pub async fn advised(&mut self) -> Result<HashMap<MemberId, i64>> {
        let mut conditions = Conditions::default();
        conditions.when("advised = ?", &Some(true));
        self.sums_of_adjustments(conditions).await
    }

    async fn sums_of_adjustments(&mut self, conditions: Conditions) -> Result<HashMap<MemberId, i64>> {
        let (clause, arguments) = conditions.finish("");
        let sql = format!(
            "SELECT member_id, points_after - points_before
             FROM (SELECT member_id, at, seq FROM adjustments {clause}) AS made JOIN card_lines USING (member_id, at, seq)"
        );
        let mut adjusted = HashMap::new();
        self.each(&sql, arguments, |(member, change): (MemberId, i64)| *adjusted.entry(member).or_default() += change)
            .await?;
        Ok(adjusted)
    }
}
