//! Who has checked in.

use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::{Action, MemberId, Target};
use crate::store::room::Attendance;

/// The member joins the end of the queue, or rests.
pub async fn begin_waiting(tx: &mut WriteTx, member: MemberId, resting: bool) -> Result<()> {
    let here = Attendance { member_id: member, day: tx.today(), resting, since: tx.now };
    save(tx, &here).await
}

pub async fn save(tx: &mut WriteTx, here: &Attendance) -> Result<()> {
    tx.log_change(Action::Update, Target::attendance(here.member_id));
    Ok(tx.db.save_one(here).await?)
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
