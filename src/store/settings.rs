//! The club's own row, and the versions of its rules.

use jiff::Timestamp;
use jiff::civil::Time;

use super::record::record;
use super::{Connection, Result};
use crate::model::{Feature, Features, Group, MemberResults, Prices, RulesId, Target};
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
        features: Features,
        /// `None` in a club that has no rule of promotion.
        promotion: Option<Method>,
        /// In points, between a suggested pair.
        max_suggested_difference: Option<i64>,
        /// In the order in which they were first used.
        member_groups: Vec<Group>,
        /// `None` until the club has chosen a month.
        year_starts_in: Option<i64>,
        prices: Prices,
        member_results: MemberResults,
    }
}

impl Settings {
    pub fn uses(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }
    /// Of the club's year: April in a Japanese club and January elsewhere, unless it has chosen.
    pub fn first_month(&self) -> i8 {
        let is_japanese = self.language == Language::Japanese || self.time_zone == "Asia/Tokyo";
        self.year_starts_in.map_or(if is_japanese { 4 } else { 1 }, |month| month as i8)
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
