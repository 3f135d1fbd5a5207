//! Who was a member over a period, and who joined and left. A guest is no member.

use std::collections::HashSet;

use jiff::civil::Date;

use crate::access::Permission;
use crate::error::Result;
use crate::ledger::{Context, Snapshot};
use crate::model::{Member, MemberId, MemberStatus};
use crate::points::calendar::days_after;
use crate::store::visits::Days;

/// Those at the start, with those who joined and less those who left, are those at the end.
pub struct Roll {
    /// The period's, or today if that is earlier.
    pub last_day: Date,
    pub at_the_start: usize,
    pub joined: Vec<(Date, MemberId)>,
    pub left: Vec<(Date, MemberId)>,
    /// By card number.
    pub at_the_end: Vec<MemberId>,
}

/// Where the day of joining is unknown, having `played` in the period shows that someone was there.
pub fn of(context: &Context, days: Days, played: &HashSet<MemberId>) -> Result<Roll> {
    context.require(Permission::ReadPrivate)?;
    let (club, last_day) = (&context.club, days.last.unwrap_or(Date::MAX).min(context.today()));
    let mut roll = Roll { last_day, at_the_start: 0, joined: Vec::new(), left: Vec::new(), at_the_end: Vec::new() };
    let founded_on = club.listed_members().map(|member| club.first_entered_on(member)).min().unwrap_or(last_day);
    let was_there = |member: &&Member| club.first_day_of(member) <= last_day || played.contains(&member.id);
    for member in club.listed_members().filter(was_there) {
        let first_day = day_of_joining(club, member, founded_on);
        let mut turns: Vec<Date> =
            member.statuses.changes().iter().map(|change| change.since).chain(member.erased_on).collect();
        turns.extend(first_day);
        turns.retain(|&day| first_day <= Some(day) && day <= last_day && days.first <= Some(day));
        turns.sort();
        let eve = days_after(days.first.or(turns.first().copied()).unwrap_or(last_day), -1).min(last_day);
        let mut belongs = first_day <= Some(eve) && belonged(member, eve);
        roll.at_the_start += usize::from(belongs);
        for day in turns {
            match (belongs, belonged(member, day)) {
                (false, true) => roll.joined.push((day, member.id)),
                (true, false) => roll.left.push((day, member.id)),
                _ => continue,
            }
            belongs = !belongs;
        }
        roll.at_the_end.extend(belongs.then_some(member.id));
    }
    roll.at_the_end.sort_by_key(|&id| club.member(id).order_of_cards());
    Ok(roll)
}

/// `None` for someone who was a member before teai knew of them: they were typed in on its first day, or imported
/// in its first month, or their points are of an earlier day.
fn day_of_joining(club: &Snapshot, member: &Member, founded_on: Date) -> Option<Date> {
    let (known_on, days_to_settle_in) = (club.first_known_on(member), if member.import_id.is_some() { 31 } else { 0 });
    member.joined_on.or((known_on > days_after(founded_on, days_to_settle_in)).then_some(known_on))
}

/// Whether someone who joins on `day` had left before.
pub fn is_a_return(member: &Member, day: Date) -> bool {
    let is_a_leaving =
        |since| belonged(member, days_after(since, -1)) && !member.statuses.had(&MemberStatus::Active, since);
    member.statuses.changes().iter().any(|change| change.since < day && is_a_leaving(change.since))
}

fn belonged(member: &Member, day: Date) -> bool {
    member.statuses.had(&MemberStatus::Active, day)
        && !member.statuses.had(&MemberStatus::Guest, day)
        && !member.was_erased_by(day)
}
