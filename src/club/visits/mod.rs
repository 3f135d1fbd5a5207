//! Attendance. A visit is a member's day: they were checked in, or have a game of that day that was played in the club.

mod report;
mod workbook;

use std::collections::{BTreeSet, HashSet};

use jiff::civil::Date;
use serde_json::json;

pub use self::report::{AttendanceReport, AttendanceView, Counts, MemberDays, of_member, report};
pub use self::workbook::workbook;
use super::{boards, check_ins, lookup, period};
use crate::access::Permission;
use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::{Action, MemberId, MemberRef, Target};
use crate::store::visits::{Days, Seat, VisitRow};

/// One that is there already stays as it is.
pub async fn add(tx: &mut WriteTx, member: &MemberRef, day: Date) -> Result<()> {
    tx.require(Permission::KeepRoom)?;
    let member = lookup::id(tx, "member", member)?;
    period::refuse_if_ahead(tx, day)?;
    if !has_come(tx, member, day).await? {
        tx.audit(Action::Create, Target::visit(member), (), json!({"member": member, "date": day}));
    }
    check_ins::note_visit(tx, member, day).await.map(drop)
}

/// The day's games stay, and no longer count as a visit. Someone who is checked in for that day is checked out.
pub async fn remove(tx: &mut WriteTx, member: &MemberRef, day: Date) -> Result<()> {
    tx.require(Permission::KeepRoom)?;
    let member = lookup::id(tx, "member", member)?;
    if day == tx.today() {
        boards::refuse_if_playing(tx, member).await?;
        check_ins::check_out(tx, member).await?;
    }
    if !has_come(tx, member, day).await? {
        return Ok(());
    }
    for row in tx.db.visits(Days::only(day)).await? {
        if tx.club.current(row.member_id) == member {
            tx.db.delete_visit(row.member_id, day).await?;
        }
    }
    let mut ignored_games = Vec::new();
    tx.db.each_seat(Some(member), Days::only(day), |seat| ignored_games.push(seat.game)).await?;
    if !ignored_games.is_empty() {
        tx.db.save_visit(VisitRow { member_id: member, day, noted_at: None, ignored_games }).await?;
    }
    tx.audit(Action::Delete, Target::visit(member), json!({"member": member, "date": day}), ());
    Ok(())
}

async fn has_come(tx: &mut Tx, member: MemberId, day: Date) -> Result<bool> {
    Ok(!read(tx, Some(member), Days::only(day)).await?.is_empty())
}

/// The visits of one member, or else of all. A day that someone has under two merged names is one.
async fn read(tx: &mut Tx, member: Option<MemberId>, days: Days) -> Result<BTreeSet<(MemberId, Date)>> {
    let (mut visits, mut ignored) = (BTreeSet::new(), HashSet::new());
    for row in tx.db.visits(days).await? {
        let visitor = tx.club.current(row.member_id);
        if row.noted_at.is_some() && member.is_none_or(|wanted| wanted == visitor) {
            visits.insert((visitor, row.day));
        }
        ignored.extend(row.ignored_games.into_iter().map(|game| (visitor, row.day, game)));
    }
    let add = |Seat { member, day, game }| {
        if !ignored.contains(&(member, day, game)) {
            visits.insert((member, day));
        }
    };
    tx.db.each_seat(member, days, add).await?;
    Ok(visits)
}
