//! The report's tables of who belonged and who came.

use std::collections::HashMap;

use super::table::{Table, Value};
use crate::club::roll::{Roll, is_a_return};
use crate::club::standings::Standing;
use crate::club::visits::{AttendanceView, Counts};
use crate::http::display::words;
use crate::ledger::Context;
use crate::model::{Feature, MemberId, MemberStatus};
use crate::text::{label, text};

pub fn joined_and_left(context: &Context, roll: &Roll) -> Table {
    let mut table =
        Table::new(context, text!("Who joined and left", "入会・退会"), text!("Day|Change|Name", "日付|異動|氏名"));
    let joined = roll.joined.iter().map(|change @ &(day, member)| {
        let has_returned = is_a_return(context.club.member(member), day);
        (change, if has_returned { text!("came back", "再入会") } else { text!("joined", "入会") })
    });
    let mut changes = Vec::from_iter(joined.chain(roll.left.iter().map(|change| (change, text!("left", "退会")))));
    changes.sort_by_key(|&(change, _)| change);
    for (&(day, member), change) in changes {
        table.rows.push(vec![
            Value::Day(day),
            change.say(context.language()).into(),
            context.club.member(member).name.clone().into(),
        ]);
    }
    table
}

pub fn attendance(context: &Context, attendance: &AttendanceView) -> Table {
    let columns = text!("Month|Meetings|Visits|People", "月|開催日数|延べ人数|実人数");
    let (mut table, language) = (Table::new(context, text!("Attendance", "出席"), columns), context.language());
    let row = |label: String, counts: Counts| {
        vec![label.into(), counts.meetings.into(), counts.visits.into(), counts.people.into()]
    };
    table
        .rows
        .extend(attendance.months.iter().map(|month| row(words::month(language, &month.first_day), month.counts)));
    table.rows.extend((!attendance.months.is_empty()).then(|| row(label::TOTAL.say(language), attendance.total)));
    table
}

pub fn roster(context: &Context, roll: &Roll, standings: &[Standing]) -> Table {
    let columns = text!("No.|Name|Reading|Rank|Groups|Joined", "番号|氏名|ふりがな|段級位|グループ|入会日");
    let (mut table, club) = (Table::new(context, text!("Roster", "会員名簿"), columns), &context.club);
    let ranks: HashMap<MemberId, _> = standings.iter().map(|standing| (standing.member.id, standing.rank)).collect();
    let end = club.calendar.end_of(roll.last_day);
    for member in roll.at_the_end.iter().map(|&id| club.member(id)) {
        let groups = club.settings.member_groups.iter().filter(|_| club.settings.uses(Feature::Groups));
        let groups = groups
            .map(|group| group.name.clone())
            .filter(|name| member.statuses.had(&MemberStatus::Group(name.clone()), roll.last_day));
        let rank = ranks.get(&member.id).copied().or(club.entry_on(member, roll.last_day).rank_at(end));
        table.rows.push(vec![
            member.number.clone().into(),
            member.name.clone().into(),
            member.reading.clone().into(),
            rank.map(|rank| rank.label(context.language())).into(),
            Vec::from_iter(groups).join(label::COMMA.get(context.language())).into(),
            member.joined_on.map(Value::Day).into(),
        ]);
    }
    table.without_blank_columns()
}
