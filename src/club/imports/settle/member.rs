//! Carrying out a ruling on a held row of a roster.

use super::ruling::alike;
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
use crate::planner::roster::{Decision, MemberRuling, follow_rulings};
use crate::report::Hold;
use crate::store::imports::{Import, ImportRow};
use crate::text::text;

/// The ruled row comes first in what is given back.
pub async fn settle(tx: &mut WriteTx, import: &mut Import, row: ImportRow, ruling: &Ruling) -> Result<Vec<ImportRow>> {
    let (member_ruling, others) = (member_ruling(tx, &row, ruling).await?, alike(tx, &row, ruling).await?);
    let mut rows: Vec<ImportRow> = [row].into_iter().chain(others).collect();
    let with_points =
        |row: &MemberRow| MemberRow { points: ruling.points.map(|points| points as i32).or(row.points), ..row.clone() };
    let as_held = rows.iter().map(draft_of).collect::<Result<Vec<MemberRow>>>()?;
    let answered = |row: &MemberRow| {
        (
            row.clone(),
            MemberRow { rank: ruling.rank.or(row.rank), guest: ruling.guest.or(row.guest), ..with_points(row) },
        )
    };
    let known = known::of_the_club(tx, import, policy_of(import)?).await?;
    let plan = follow_rulings(known, as_held.iter().map(answered).collect(), member_ruling);
    apply::roster(tx, &plan, import).await?;
    import.members_created += plan.new_members.len() as i64;
    if let Some(reading) = &mut import.reading {
        reading.points_not_taken.extend(&plan.points_not_taken);
    }
    for ((row, as_held), planned) in rows.iter_mut().zip(&as_held).zip(&plan.rows) {
        match &planned.decision {
            Decision::LeaveOut(reason) => {
                let members = reason.people().iter().map(|&person| plan.id_of(person)).collect();
                restate(row, reason, members, to_json(&with_points(as_held)));
            }
            decision => close(row, decision.status(), ruling.action),
        }
    }
    Ok(rows)
}

async fn member_ruling(tx: &mut Tx, row: &ImportRow, ruling: &Ruling) -> Result<MemberRuling> {
    let id = match (ruling.action, lookup::optional_id(tx, "member", ruling.member.as_ref())?, &row.member_ids[..]) {
        (RulingAction::Ignore, ..) => return Ok(MemberRuling::Ignore),
        (RulingAction::Add, None, _) => {
            return Ok(MemberRuling::Add {
                may_be_in: matches!(
                    row.notice.hold(),
                    Some(Hold::NoPoints | Hold::CrossedOut | Hold::PossibleCorrection)
                ),
            });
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
