//! The report's tables of what was taken.

use super::table::{Table, Value};
use crate::club::payments::{PaymentView, Takings, with_a_count_of_ticks};
use crate::http::display::words;
use crate::ledger::Context;
use crate::text::{label, text};

pub fn by_price(context: &Context, payments: &[PaymentView]) -> Table {
    let mut table = Table::new(
        context,
        text!("Takings by price", "入金（料金別）"),
        text!("Price|Payments|Amount", "料金|件数|金額"),
    );
    let Takings { total, by_price } = Takings::of(context, payments);
    table.rows.extend(
        by_price
            .into_iter()
            .map(|row| vec![row.name(context.language()).into(), row.count.into(), Value::Money(row.total)]),
    );
    let sum = vec![label::TOTAL.say(context.language()).into(), payments.len().into(), Value::Money(total)];
    table.rows.extend((!payments.is_empty()).then_some(sum));
    table
}

/// `payments` are in the order of their days.
pub fn by_month(context: &Context, payments: &[PaymentView]) -> Table {
    let mut table =
        Table::new(context, text!("Takings by month", "入金（月別）"), text!("Month|Payments|Amount", "月|件数|金額"));
    let month = |payment: &PaymentView| payment.paid_on.map(|day| day.first_of_month());
    for payments in payments.chunk_by(|one, next| month(one) == month(next)) {
        let unknown = || text!("Day not known", "日付不明").say(context.language());
        let name = month(&payments[0]).map_or_else(unknown, |first| words::month(context.language(), &first));
        let ticks = payments.iter().filter(|payment| payment.amount.is_none()).count();
        let name = with_a_count_of_ticks(&name, ticks, context.language());
        table.rows.push(vec![name.into(), payments.len().into(), Value::Money(Takings::of(context, payments).total)]);
    }
    table
}
