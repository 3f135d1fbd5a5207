//! The club's own row, and the versions of its rules.

use jiff::Timestamp;
use jiff::civil::Time;

use super::record::record;
use super::{Connection, Result};
use crate::model::{RulesId, Target};
use crate::points::promotion::Method;
use crate::points::rules::{Rules, RulesHistory, RulesVersion};
use crate::text::Language;

pub const THE_CLUB: i64 = Target::CLUB.id;

record! {
    Settings in "club" {
        id: i64,
        name: String,
        time_zone: String,
        language: Language,
        day_starts_at: Time,
        uses_series: bool,
        uses_ratings: bool,
        /// `None` in a club that has no rule of promotion.
        promotion: Option<Method>,
        /// In points, between a suggested pair.
        greatest_gap: Option<i64>,
        uses_tournaments: bool,
    }
}

record! {
    RulesRow in "rules" {
        id: RulesId,
        effective_at: Option<Timestamp>,
        rules: Rules,
    }
}

impl Connection {
    pub async fn rules_history(&mut self) -> Result<RulesHistory> {
        let rows: Vec<RulesRow> = self.select("", Vec::new()).await?;
        let version = |RulesRow { id, effective_at, rules }| RulesVersion { id: id.0, effective_at, rules };
        Ok(RulesHistory::new(rows.into_iter().map(version).collect()))
    }
}
