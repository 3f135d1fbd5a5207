//! What a row of a roster makes of a member.

use super::groups::Groups;
use super::matching::number_of_another;
use crate::formats::MemberRow;
use crate::model::BEGINNING;
use crate::model::Member;
use crate::model::MemberStatus;
use crate::model::RankChange;
use crate::model::{Federation, UndatedPoints};
use crate::planner::{Directory, Person, Reason, Setting};
use crate::planner::{PastGames, Policy};
use crate::points::balance::Unsettled;
use crate::points::calendar::Moment;
use crate::points::calendar::When;
use crate::points::card::Carried;
use crate::points::ranks::rescaling::opening_on_the_latest_scale;
use crate::text::Text;
use crate::text::excerpt;
use crate::{limits, names};
use jiff::civil::Date;

/// The moment at which the row's points stood.
pub fn points_as_of(
    row: &MemberRow,
    Setting { policy, calendar, now, .. }: &Setting,
) -> Result<Option<Moment>, Reason> {
    let of_today = policy.past_games == Some(PastGames::History) && may_be_todays(row);
    let as_of = row
        .points_as_of
        .or(policy.points_as_of)
        .or_else(|| of_today.then(|| When::Day(calendar.day_of(*now))))
        .map(|when| calendar.check_not_ahead(calendar.beginning(when), *now));
    as_of.transpose().map_err(Reason::beyond_limit("points_as_of"))
}

/// Whether nothing in the row says when its points stood.
pub fn may_be_todays(row: &MemberRow) -> bool {
    row.points.is_some() && row.points_as_of.is_none() && !row.points_are_opening
}

/// Whether a person has yet to say if earlier games are in the row's points.
pub fn has_undated_points(row: &MemberRow, policy: &Policy) -> bool {
    may_be_todays(row) && policy.points_as_of.is_none() && policy.past_games.is_none()
}

pub fn new_member(
    row: &MemberRow,
    directory: &Directory,
    setting: &Setting,
    groups: &Groups,
) -> Result<Member, Reason> {
    let points = setting.policy.starting_points(row.points.map(i64::from), row.rank, &setting.rules);
    let points = points.ok_or_else(|| Reason::NoPoints(excerpt(&row.name)))?;
    let as_of = opening_on_the_latest_scale(
        points_as_of(row, setting)?,
        row.points.is_some(),
        setting.rescaled,
        &setting.calendar,
    );
    let as_of = as_of.map_err(Reason::beyond_limit("points_as_of"))?;
    let pending = limits::points(row.pending.unwrap_or(0).into()).map_err(Reason::beyond_limit("pending"))?;
    let day = as_of.map_or(setting.calendar.day_of(setting.now), |as_of| as_of.day);
    // In a club that settles every game, nothing is pending.
    let unsettled =
        setting.rules.settlement.due(day).filter(|_| pending != 0).map(|due| Unsettled { due, net: pending });
    let [rated_games, run] = [row.rated_games, row.run].map(|count| count.unwrap_or(0).into());
    let carried = Carried { pending: unsettled, rated_games, counted_through: 0, run };
    let mut member = Member {
        name: limits::name(row.name.clone()).map_err(Reason::beyond_limit("name"))?,
        opening_points: limits::points(if unsettled.is_some() { points } else { points + pending })
            .map_err(Reason::beyond_limit("points"))?,
        points_as_of: as_of,
        newcomer: row.newcomer == Some(true),
        guessed: row.guessed == Some(true),
        // The import gives it its own id.
        undated_points: has_undated_points(row, &setting.policy).then_some(UndatedPoints { day, roster: None }),
        carried: (carried != Carried::default()).then_some(carried),
        ..Member::blank(setting.now)
    };
    if let Some(rank) = row.rank {
        member.set_first_rank(rank, row.diploma);
    }
    set_statuses(&mut member, row, groups, BEGINNING)?;
    with_details(member, None, row, directory)
}

/// A blank cell leaves a detail as it is, and the points are never touched.
pub fn updated(
    person: Person,
    row: &MemberRow,
    directory: &Directory,
    setting: &Setting,
    groups: &Groups,
) -> Result<Member, Reason> {
    let mut member = directory.get(person).clone();
    if member.spellings().all(|spelling| names::loose_key(spelling) != names::loose_key(&row.name)) {
        member.name = limits::name(row.name.clone()).map_err(Reason::beyond_limit("name"))?;
    }
    // Where ranks follow the points, a rank beside them, or the one that they give already, is no news.
    let of_the_points = setting.points.get(&member.id).map(|&points| setting.rules.ranks().of_points(points));
    let only_repeats_the_points =
        setting.rules.rank_follows_points && (row.points.is_some() || row.rank == of_the_points);
    if row.rank.is_some() && row.rank != member.rank() && !only_repeats_the_points {
        let since = Some(setting.calendar.moment(setting.now));
        member.add_rank(RankChange {
            rank: row.rank,
            since,
            diploma: row.diploma,
            correction: true,
            ..RankChange::default()
        });
    }
    set_statuses(&mut member, row, groups, setting.calendar.day_of(setting.now))?;
    with_details(member, Some(person), row, directory)
}

fn set_statuses(member: &mut Member, row: &MemberRow, groups: &Groups, since: Date) -> Result<(), Reason> {
    let statuses = &mut member.statuses;
    let names = limits::groups(groups.after(statuses.groups(), row)).map_err(Reason::beyond_limit("groups"))?;
    statuses.set_groups(names, since);
    for (status, holds) in
        [(MemberStatus::Active, row.active), (MemberStatus::Guest, row.guest), (MemberStatus::Teacher, row.teacher)]
    {
        if let Some(holds) = holds.filter(|&holds| holds != statuses.has(&status)) {
            statuses.set(status, holds, since);
        }
    }
    // Someone who has come back may still have the day on which they once left.
    if let Some(day) = row.left_on.filter(|_| row.active != Some(true)) {
        statuses.leave_on(day);
    }
    member.joined_on = row.joined_on.or(member.joined_on);
    Ok(())
}

fn with_details(
    mut member: Member,
    person: Option<Person>,
    row: &MemberRow,
    directory: &Directory,
) -> Result<Member, Reason> {
    if let Some(number) = &row.number {
        match directory.with_number(number) {
            // It may be the number of someone who was merged into this member.
            Some(holder) if Some(holder) == person => {}
            Some(holder) => return Err(number_of_another(row, directory.get(holder), vec![holder])),
            None => member.set_number(Some(limits::number(number.clone()).map_err(Reason::beyond_limit("number"))?)),
        }
    }
    // A sheet may take someone off the site, but only a person puts them back.
    member.not_on_site |= row.not_on_site;
    if let Some(reading) = &row.reading {
        member.reading = Some(limits::name(reading.clone()).map_err(Reason::beyond_limit("reading"))?);
    }
    if let Some(note) = &row.note {
        member.note = Some(limits::note(note.clone()).map_err(Reason::beyond_limit("note"))?);
    }
    for alias in limits::aliases(row.aliases.clone()).map_err(Reason::beyond_limit("aliases"))? {
        if !member.aliases.contains(&alias) {
            member.aliases.push(alias);
        }
    }

    take_federation(&mut member.federation, &row.federation)?;
    if !row.details.is_empty() {
        member.details.extend(row.details.clone());
        member.details = limits::details(member.details).map_err(Reason::beyond_limit("details"))?;
    }

    Ok(member)
}

fn take_federation(
    own: &mut Federation,
    Federation { latin_name, country, egd_pin, aga_id }: &Federation,
) -> Result<(), Reason> {
    let take =
        |own: &mut Option<String>, given: &Option<String>, field, check: &dyn Fn(String) -> Result<String, Text>| {
            *own = given.clone().map(check).transpose().map_err(Reason::beyond_limit(field))?.or(own.take());
            Ok(())
        };
    take(&mut own.latin_name, latin_name, "latin_name", &limits::latin_name)?;
    take(&mut own.country, country, "country", &limits::country)?;
    take(&mut own.egd_pin, egd_pin, "egd_pin", &limits::digits(8))?;
    take(&mut own.aga_id, aga_id, "aga_id", &limits::digits(6))
}
