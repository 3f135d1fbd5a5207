//! Who has checked in.

use jiff::civil::Date;

use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::{Action, MemberId, Target};
use crate::store::room::Attendance;
use crate::store::visits::VisitRow;

/// The member joins the end of the queue, or rests.
pub async fn begin_waiting(tx: &mut WriteTx, member: MemberId, resting: bool) -> Result<()> {
    let here = Attendance { member_id: member, day: tx.today(), resting, since: tx.now };
    if note_visit(tx, member, here.day).await? {
        tx.log_change(Action::Create, Target::visit(member));
    }
    save(tx, &here).await
}

/// Says whether it is new. A visit that is known already keeps its time.
pub async fn note_visit(tx: &mut WriteTx, member: MemberId, day: Date) -> Result<bool> {
    let is_new = tx.db.visit(member, day).await?.is_none_or(|visit| visit.noted_at.is_none());
    if is_new {
        let visit = VisitRow { member_id: member, day, noted_at: Some(tx.now), ignored_games: Vec::new() };
        tx.db.save_visit(visit).await?;
    }
    Ok(is_new)
}

/// Like [`check_out`]. If that check-in was the first of the member's day, they have then not come at all, and it
/// gives true.
pub async fn undo_check_in(tx: &mut WriteTx, member: MemberId) -> Result<bool> {
    if let Some(here) = today(tx, member).await?
        && tx.db.visit(member, here.day).await?.is_some_and(|visit| visit.noted_at == Some(here.since))
    {
        tx.db.delete_visit(member, here.day).await?;
        tx.log_change(Action::Delete, Target::visit(member));
        return check_out(tx, member).await.map(|()| true);
    }
    check_out(tx, member).await.map(|()| false)
}

pub async fn save(tx: &mut WriteTx, here: &Attendance) -> Result<()> {
    tx.log_change(Action::Update, Target::attendance(here.member_id));
    Ok(tx.db.save_one(here).await?)
}

/// Tells their phones that a board or a slip of theirs has changed.
pub fn touch(tx: &mut WriteTx, players: [MemberId; 2]) {
    for player in players {
        tx.touch(Target::attendance(player));
    }
}

pub async fn check_out(tx: &mut WriteTx, member: MemberId) -> Result<()> {
    if tx.db.get::<Attendance>(member).await?.is_some() {
        tx.db.delete::<Attendance>(&[member]).await?;
        tx.log_change(Action::Delete, Target::attendance(member));
    }
    Ok(())
}

/// `None` unless the member is here today.
pub async fn today(tx: &mut Tx, member: MemberId) -> Result<Option<Attendance>> {
    Ok(tx.db.get::<Attendance>(member).await?.filter(|here| here.day == tx.today()))
}
