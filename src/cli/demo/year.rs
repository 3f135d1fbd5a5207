//! The rest of the invented club's year: its prices and payments, and someone who has just joined.

use crate::club::grouping::GroupQuery;
use crate::club::members::{self, NewMember};
use crate::club::payments::{self, PeriodPaid};
use crate::club::period::PeriodQuery;
use crate::club::settings::{self, ClubPatch};
use crate::club::visits;
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{Amount, Feature, ListedPrice, Per};
use crate::points::calendar::days_after;
use crate::text::text;

/// Each has yet to pay this year's dues.
const LATE_PAYERS: [i64; 2] = [7, 21];

pub async fn invent(tx: &mut WriteTx) -> Result<()> {
    let language = tx.club.settings.language;
    let prices = [
        (Per::Year.name(), 6000, Per::Year),
        (Per::Visit.name(), 300, Per::Visit),
        (text!("Evening", "夕方から"), 200, Per::Visit),
    ];
    let prices = prices.map(|(name, yen, per)| ListedPrice {
        name: name.say(language),
        amount: Amount::from_thousandths(1000 * yen),
        per,
        group: None,
    });
    let features = [Feature::Attendance, Feature::Awards, Feature::Years];
    settings::change(tx, ClubPatch { prices: Some(prices.into()), ..ClubPatch::turning_on(&features) }).await?;

    let (today, a_year_ago) = (tx.today(), days_after(tx.today(), -366));
    for own in visits::report(tx, PeriodQuery::days(a_year_ago, today), &GroupQuery::default()).await?.members {
        let id = own.member.id;
        for &day in own.days.iter().filter(|&&day| day < today || id.0 % 4 != 3) {
            payments::add_the_usual(tx, id, PeriodPaid::Day(day), Some(day), None).await?;
            let year = PeriodPaid::containing(tx, Per::Year, day).expect("a day is in a year");
            if !LATE_PAYERS.contains(&id.0) || year.days(tx).1 < today {
                payments::add_the_usual(tx, id, year, Some(day), None).await?;
            }
        }
    }
    let (name, reading) = ("室井 千鶴".to_owned(), Some("むろい ちづる".to_owned()));
    let (number, joined_on) = (members::next_card_number(tx), Some(today.to_string()));
    members::add(tx, NewMember { name, reading, number, joined_on, points: Some(120), ..NewMember::default() })
        .await
        .map(drop)
}
