//! Clearing what is written about a person beside the things that refer to them.

use crate::names::REDACTED;
use strum::VariantArray;

use super::{ToMember, entries};
use crate::club::{check_ins, tokens};
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{Action, MemberId};
use crate::store::members::Merge;

pub async fn erase(tx: &mut WriteTx, member: MemberId) -> Result<()> {
    for kind in ToMember::VARIANTS {
        match kind {
            ToMember::Games => {
                let mut games = tx.db.every_game_of(member).await?;
                games.retain_mut(|game| game.note.take().is_some());
                tx.save_games(&games).await?;
            }
            ToMember::Adjustments => {
                let mut adjustments = tx.db.adjustments_of(member).await?;
                adjustments.retain(|made| made.shift_id.is_none());
                for made in &mut adjustments {
                    made.reason = REDACTED.to_owned();
                    tx.log_change(Action::Update, made.id);
                }
                tx.db.save(&adjustments).await?;
            }
            ToMember::Attendance => check_ins::check_out(tx, member).await?,
            ToMember::Phones => tokens::end_those_of(tx, member).await?,
            ToMember::Entries => entries::erase(tx, member).await?,
            // It holds the names that became aliases.
            ToMember::Merge => tx.db.delete::<Merge>(&[member]).await?,
            // The erasure goes through each of these members, and through every import's rows.
            ToMember::MergedMembers | ToMember::ImportRows => {}
            // Like the games, they stay in the club's figures.
            ToMember::Visits | ToMember::Fees => {}
            ToMember::Series | ToMember::Boards | ToMember::Slips | ToMember::KeptApart | ToMember::Card => {}
        }
    }
    Ok(())
}
