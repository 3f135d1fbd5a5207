//! The rest of the invented club's year: its prices and payments, a promotion, and who joined and left.

use jiff::civil::Date;

use crate::club::grouping::GroupQuery;
use crate::club::members::{self, MemberPatch, NewMember};
use crate::club::payments::{self, PeriodPaid};
use crate::club::period::PeriodQuery;
use crate::club::settings::{self, ClubPatch};
use crate::club::visits;
use crate::error::Result;
use crate::handicap::RankBands;
use crate::ledger::WriteTx;
use crate::model::{Amount, Feature, ListedPrice, MemberId, Per};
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
    promote_a_member(tx).await?;
    add_a_joiner_and_a_leaver(tx).await
}

async fn promote_a_member(tx: &mut WriteTx) -> Result<()> {
    let (member, bands) = (MemberId(24), RankBands::default());
    let rank = bands.rank(tx.club.member(member).opening_points + i64::from(bands.points_per_rank.get())).to_string();
    let patch = MemberPatch { rank: Some(Some(rank)), ..MemberPatch::default() };
    members::change(tx, &member.into(), patch).await.map(drop)
}

async fn add_a_joiner_and_a_leaver(tx: &mut WriteTx) -> Result<()> {
    let today = tx.today();
    let person = |name: &str, reading: &str, joined_on: Date| NewMember {
        name: name.to_owned(),
        reading: Some(reading.to_owned()),
        joined_on: Some(joined_on.to_string()),
        points: Some(120),
        ..NewMember::default()
    };
    let joiner =
        NewMember { number: members::next_card_number(tx), ..person("室井 千鶴", "むろい ちづる", today) };
    let leaver = NewMember {
        left_on: Some(today.to_string()),
        ..person("矢代 勇", "やしろ いさむ", days_after(today, -2000))
    };
    members::add(tx, joiner).await?;
    members::add(tx, leaver).await.map(drop)
}
