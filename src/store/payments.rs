//! What has been paid.

use jiff::civil::Date;

use super::column::args;
use super::conditions::Conditions;
use super::record::record;
use super::visits::Days;
use super::{Connection, Result};
use crate::model::{Amount, MemberId, PaymentId, Per};

record! {
    /// It stays with a member who is merged away, and is read as the other's.
    Payment in "payments" {
        id: PaymentId,
        member_id: MemberId,
        /// `None` for a tick that was made while the club had no such price.
        price_id: Option<i64>,
        per: Per,
        /// The day, the first of the month, or the first of January of the year's number.
        period: Option<Date>,
        amount: Option<Amount>,
        /// `None` for dues of which only the year is known.
        paid_on: Option<Date>,
    }
}

impl Connection {
    pub async fn payments_for(&mut self, per: Per, period: Date) -> Result<Vec<Payment>> {
        self.select("WHERE per = $1 AND period = $2 ORDER BY id", args![per, period]).await
    }

    pub async fn payments_by_for(&mut self, member: MemberId, per: Per, period: Date) -> Result<Vec<Payment>> {
        self.select("WHERE member_id = $1 AND per = $2 AND period = $3", args![member, per, period]).await
    }

    pub async fn payments_of(&mut self, member: MemberId) -> Result<Vec<Payment>> {
        self.select("WHERE member_id = $1 ORDER BY id", args![member]).await
    }

    /// Those that were made in these days, and all that have no day.
    pub async fn payments_within(&mut self, days: Days) -> Result<Vec<Payment>> {
        let mut conditions = Conditions::default();
        conditions.when("(paid_on IS NULL OR paid_on >= ?)", &days.first);
        conditions.when("(paid_on IS NULL OR paid_on <= ?)", &days.last);
        let (clause, arguments) = conditions.finish("ORDER BY id");
        self.select(&clause, arguments).await
    }
}
