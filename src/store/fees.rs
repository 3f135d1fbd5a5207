//! The table fees that have been paid.

use jiff::civil::Date;

use super::column::args;
use super::record::record;
use super::{Connection, Result};
use crate::model::MemberId;

record! {
    /// It stays with a member who is merged away, and is read as the other's.
    Fee in "fees" {
        member_id: MemberId,
        day: Date,
        /// The club's fee when it was paid.
        amount: i64,
    }
}

impl Connection {
    pub async fn fees(&mut self, day: Date) -> Result<Vec<Fee>> {
        self.select("WHERE day = $1 ORDER BY member_id", args![day]).await
    }

    pub async fn has_paid_before(&mut self, member: MemberId, day: Date) -> Result<bool> {
        Ok(!self.select::<Fee>("WHERE member_id = $1 AND day < $2 LIMIT 1", args![member, day]).await?.is_empty())
    }

    pub async fn delete_fee(&mut self, fee: &Fee) -> Result<()> {
        self.execute("DELETE FROM fees WHERE day = $1 AND member_id = $2", args![fee.day, fee.member_id]).await
    }
}
