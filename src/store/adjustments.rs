//! Changes of points that are not games.

use crate::points::ranks::Rescaling;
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
        /// If it only carries the points over to other ranks. Its `delta` then just says what it did at first.
        rescaling: Option<Rescaling>,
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
        let kind = match (self.points, &self.rescaling) {
            (Some(points), _) => EntryKind::Set(points),
            (None, Some(rescaling)) => EntryKind::Rescale(rescaling.clone()),
            (None, None) => EntryKind::Add(self.delta.unwrap_or(0)),
        };
        Entry { when: self.when(), seq: self.seq, kind }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Adjusted {
    pub by_advice: i64,
    pub by_rescaling: i64,
    pub otherwise: i64,
}

impl Adjusted {
    pub fn add(&mut self, change: i64, is_advised: bool, rescales: bool) {
        match (is_advised, rescales) {
            (true, _) => self.by_advice += change,
            (_, true) => self.by_rescaling += change,
            _ => self.otherwise += change,
        }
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

    /// Those that stand, and set the points or carry them over, in the order made.
    pub async fn settings_and_rescalings(&mut self) -> Result<Vec<Adjustment>> {
        self.select("WHERE (rescaling IS NOT NULL OR points IS NOT NULL) AND NOT voided ORDER BY id", args![]).await
    }

    /// When points were last put on another scale.
    pub async fn last_rescaled(&mut self) -> Result<Option<Timestamp>> {
        let latest: Vec<Adjustment> =
            self.select("WHERE rescaling IS NOT NULL AND NOT voided ORDER BY at DESC LIMIT 1", args![]).await?;
        Ok(latest.first().map(|made| made.at))
    }

    /// By how much the period's adjustments moved one member, or else each who had any.
    pub async fn adjusted(&mut self, member: Option<MemberId>, period: Period) -> Result<HashMap<MemberId, Adjusted>> {
        let mut conditions = period.conditions();
        conditions.when("member_id = ?", &member);
        let (clause, arguments) = conditions.finish("");
        let sql = format!(
            "SELECT member_id, points_after - points_before, advised, rescales
             FROM (SELECT member_id, at, seq, advised, rescaling IS NOT NULL AS rescales FROM adjustments {clause}) AS made
             JOIN card_lines USING (member_id, at, seq)"
        );
        let mut adjusted = HashMap::<MemberId, Adjusted>::new();
        let add = |((member, change), (advised, rescales)): ((MemberId, i64), (bool, bool))| {
            adjusted.entry(member).or_default().add(change, advised, rescales);
        };
        self.each(&sql, arguments, add).await?;
        Ok(adjusted)
    }
}
