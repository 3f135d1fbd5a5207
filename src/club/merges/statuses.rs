//! Joining two entries' days as a member, a teacher and in groups, and parting them again.

use jiff::civil::Date;

use crate::ledger::{Context, Snapshot};
use crate::model::{BEGINNING, Member, MemberStatus, Statuses};
use crate::store::members::Kept;

/// Someone who has left is active again only if `may_return`.
pub fn join(context: &Context, may_return: bool, leaving: &Member, staying: &mut Member, kept: &mut Kept) {
    let club = &context.club;
    kept.statuses_since = Some(known_on(club, leaving)).filter(|&day| day > known_on(club, staying));
    if may_return || staying.is_active() || !leaving.is_active() {
        join_membership(context, leaving, staying, kept);
    }
    join_the_rest(club, leaving, staying, kept);
}

pub fn part(club: &Snapshot, kept: &Kept, merged: &Member, stayed: &mut Member) {
    stayed.statuses.give_past_back(&kept.earlier_changes);
    stayed.statuses.open_gaps_again(&kept.filled_gaps);
    let offered = statuses_offered(merged, kept);
    for status in statuses_adopted(club, kept) {
        stayed.statuses.give_back(&status, &offered);
    }
}

fn known_on(club: &Snapshot, member: &Member) -> Date {
    club.first_known_on(member).min(club.first_day_of(member))
}

/// Someone who had left is back from the day on which their new entry was a member, and no longer a guest.
fn join_membership(context: &Context, leaving: &Member, staying: &mut Member, kept: &mut Kept) {
    let (active, theirs) = (MemberStatus::Active, &leaving.statuses);
    kept.active = kept.statuses_since.is_none() && staying.statuses.adopt(&active, theirs);
    let last_as_a_guest = theirs.changes().iter().rfind(|change| change.status == MemberStatus::Guest);
    let guest_until = if theirs.has(&MemberStatus::Guest) {
        Some(context.today())
    } else {
        last_as_a_guest.map(|change| change.since)
    };
    let earliest = kept.statuses_since.max(guest_until).unwrap_or(BEGINNING);
    kept.filled_gaps.extend(staying.statuses.fill_gaps(&active, theirs, earliest));
}

/// Whichever of the two was entered later says nothing of the days before that.
fn join_the_rest(club: &Snapshot, leaving: &Member, staying: &mut Member, kept: &mut Kept) {
    let (offered, staying_known_on) = (statuses_offered(leaving, kept), known_on(club, staying));
    for group in &club.settings.member_groups {
        if staying.statuses.adopt(&MemberStatus::Group(group.name.clone()), &offered) {
            kept.groups.push(group.id);
        }
    }
    kept.teacher = staying.statuses.adopt(&MemberStatus::Teacher, &offered);
    for status in
        offered.ever_held().iter().filter(|status| ![MemberStatus::Active, MemberStatus::Guest].contains(status))
    {
        kept.filled_gaps.extend(staying.statuses.fill_gaps(status, &offered, BEGINNING));
    }
    if known_on(club, leaving) < staying_known_on {
        let adopted = statuses_adopted(club, kept);
        let groups = club.settings.member_groups.iter().map(|group| MemberStatus::Group(group.name.clone()));
        let every_status = groups.chain([MemberStatus::Active, MemberStatus::Guest, MemberStatus::Teacher]);
        for status in every_status.filter(|status| !adopted.contains(status)) {
            kept.earlier_changes.extend(staying.statuses.take_past(&status, &offered, staying_known_on));
        }
    }
}

fn statuses_offered(duplicate: &Member, kept: &Kept) -> Statuses {
    kept.statuses_since.map_or_else(|| duplicate.statuses.clone(), |day| duplicate.statuses.beginning_on(day))
}

fn statuses_adopted(club: &Snapshot, kept: &Kept) -> Vec<MemberStatus> {
    let groups = club.settings.member_groups.iter().filter(|group| kept.groups.contains(&group.id));
    let flags = [kept.active.then_some(MemberStatus::Active), kept.teacher.then_some(MemberStatus::Teacher)];
    groups.map(|group| MemberStatus::Group(group.name.clone())).chain(flags.into_iter().flatten()).collect()
}
