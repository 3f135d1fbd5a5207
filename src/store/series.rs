//! What the two players of a series agreed. Its state is never stored: it is a fold over its games.

use std::num::NonZeroU32;

use jiff::Timestamp;

use super::conditions::Conditions;
use super::record::record;
use super::{Connection, Error, Result};
use crate::handicap::{Komi, Order, SeriesRules, Side, System};
use crate::model::{MemberId, SeriesId};

record! {
    SeriesRow in "series" {
        id: SeriesId,
        a_id: MemberId,
        b_id: MemberId,
        system: String,
        color_order: Order,
        even_komi: Komi,
        first_step: i32,
        margin: NonZeroU32,
        a_black_first: bool,
        length: Option<NonZeroU32>,
        stop_on_change: bool,
        created_at: Timestamp,
    }
}

impl SeriesRow {
    pub fn players(&self) -> [MemberId; 2] {
        [self.a_id, self.b_id]
    }

    pub fn player(&self, side: Side) -> MemberId {
        if side == Side::A { self.a_id } else { self.b_id }
    }

    pub fn rules(&self) -> Result<SeriesRules> {
        let Some(System::Ranks(mut system)) = System::preset(&self.system) else {
            return Err(Error::Corrupt(format!(
                "series {} is under {}, which is no rank system",
                self.id, self.system
            )));
        };
        system.order = self.color_order;
        system.even_komi = self.even_komi;
        let mut rules = SeriesRules::new(system, self.first_step);
        rules.margin = self.margin;
        rules.first_black = if self.a_black_first { Side::A } else { Side::B };
        rules.length = self.length;
        rules.stop_on_change = self.stop_on_change;
        Ok(rules)
    }
}

impl Connection {
    /// Newest first.
    pub async fn series(
        &mut self,
        member: Option<MemberId>,
        before: Option<SeriesId>,
        limit: i64,
    ) -> Result<Vec<SeriesRow>> {
        let mut conditions = Conditions::default();
        conditions.when("(a_id = ? OR b_id = ?)", &member);
        conditions.when("id < ?", &before);
        self.newest(conditions, limit).await
    }
}
