//! Carrying out a ruling on a held row of a roster.

use super::ruling::{Ruling, close, require_to_replace, restate};
use crate::club::imports::params::policy_of;
use crate::club::imports::stored::draft_of;
use crate::club::imports::{apply, known};
use crate::club::{lookup, members};
use crate::digest::to_json;
use crate::error::{Error, Result};
use crate::formats::MemberRow;
use crate::ledger::{Tx, WriteTx};
use crate::planner::RulingAction;
use crate::planner::roster::{Decision, MemberRuling, follow_ruling};
use crate::report::Hold;
use crate::store::imports::{Import, ImportRow};
use crate::text::text;

pub async fn settle(tx: &mut WriteTx, import: &mut Import, mut row: ImportRow, ruling: &Ruling) -> Result<ImportRow> {
    let as_held: MemberRow = draft_of(&row)?;
    let with_points =
        MemberRow { points: ruling.points.map(|points| points as i32).or(as_held.points), ..as_held.clone() };
    let answered =
        MemberRow { rank: ruling.rank.or(as_held.rank), guest: ruling.guest.or(as_held.guest), ..with_points.clone() };
    let member_ruling = member_ruling(tx, &row, ruling).await?;
    let plan =
        follow_ruling(known::of_the_club(tx, import, policy_of(import)?).await?, &as_held, answered, member_ruling);
    apply::roster(tx, &plan, import).await?;
    import.members_created += plan.new_members.len() as i64;
    if let Some(reading) = &mut import.reading {
        reading.points_not_taken.extend(&plan.points_not_taken);
    }
    match &plan.rows[0].decision {
        Decision::LeaveOut(reason) => {
            let members = reason.people().iter().map(|&person| plan.id_of(person)).collect();
            restate(&mut row, reason, members, to_json(&with_points));
        }
        decision => close(&mut row, decision.status(), ruling.action),
    }
    Ok(row)
}

async fn member_ruling(tx: &mut Tx, row: &ImportRow, ruling: &Ruling) -> Result<MemberRuling> {
    let id = match (ruling.action, lookup::optional_id(tx, "member", ruling.member.as_ref())?, &row.member_ids[..]) {
        (RulingAction::Ignore, ..) => return Ok(MemberRuling::Ignore),
        (RulingAction::Add, None, _) => {
            return Ok(MemberRuling::Add { only_lacked_points: row.notice.hold() == Some(Hold::NoPoints) });
        }
        (_, Some(id), _) | (_, None, &[id]) if tx.club.get(id).is_some() => id,
        _ => {
            let message = text!("Say which member this row is.", "この行がどの会員に当たるかを指定してください。");
            return Err(Error::invalid("member", message));
        }
    };
    // The member may have been merged, removed or erased since the row was held.
    let member = lookup::member(tx, "member", &id.into())?.member.clone();
    if member.erased {
        return Err(members::member_erased());
    }
    if ruling.action != RulingAction::Replace {
        return Ok(MemberRuling::Same(member.id));
    }
    require_to_replace(tx, "member", member.import_id).await?;
    Ok(MemberRuling::Replace(member.id))
}
