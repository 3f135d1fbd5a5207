//! What keeps a member on the list, and what goes with one who is removed.

use strum::VariantArray;

use super::{ToMember, entries};
use crate::club::views::audit_member;
use crate::club::{boards, check_ins, slips, tokens};
use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::Target;
use crate::model::{Action, Member, MemberId, Per};
use crate::store::payments::Payment;
use crate::store::room::KeptApart;
use crate::store::visits::VisitRow;

/// Something that would be left pointing at nobody.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tie {
    Game,
    VoidedGame,
    Series,
    /// A pairing in one, or an entry in one that is finished. Any other entry goes with the member.
    Tournament,
    /// With its number.
    Board(i64),
    /// One that is still open.
    Slip,
    MergedMember,
    /// One that stands, and was made for this member alone.
    Adjustment,
    /// Or a payment, or a tick for an earlier year.
    Visit,
}

pub async fn ties(tx: &mut Tx, member: MemberId) -> Result<Vec<Tie>> {
    let mut ties = Vec::new();
    for kind in ToMember::VARIANTS {
        ties.extend(tie(tx, *kind, member).await?);
    }
    let (year, Member { dues_paid, carried_years, .. }) = (tx.this_year(), tx.club.member(member));
    let is_in_an_earlier_year = dues_paid.iter().any(|&paid| paid < year.number())
        || carried_years.iter().any(|carried| carried.first_day < year.days().0);
    ties.extend(is_in_an_earlier_year.then_some(Tie::Visit));
    Ok(ties)
}

async fn tie(tx: &mut Tx, kind: ToMember, member: MemberId) -> Result<Option<Tie>> {
    let today = tx.today();
    Ok(match kind {
        ToMember::Games => {
            let games = tx.db.every_game_of(member).await?;
            if games.iter().any(|game| !game.voided) { Some(Tie::Game) } else { games.first().map(|_| Tie::VoidedGame) }
        }
        ToMember::Series => tx.db.series(Some(member), None, 1).await?.first().map(|_| Tie::Series),
        ToMember::Entries => entries::has_one_that_must_stay(tx, member).await?.then_some(Tie::Tournament),
        ToMember::Boards => boards::under_way_for(tx, member).await?.first().map(|board| Tie::Board(board.number)),
        ToMember::Slips => slips::open_ones_of(tx, member).await?.first().map(|_| Tie::Slip),
        ToMember::Adjustments => {
            let adjustments = tx.db.adjustments_of(member).await?;
            adjustments.iter().any(|made| made.is_own_and_standing()).then_some(Tie::Adjustment)
        }
        ToMember::MergedMembers => tx.club.merged_into(member).next().map(|_| Tie::MergedMember),
        ToMember::Visits => tx.db.has_come_before(member, today).await?.then_some(Tie::Visit),
        ToMember::Fees => {
            // Today's table fee goes with today's visit.
            let stays = |payment: &Payment| match payment.per {
                Per::Visit => payment.paid_on < Some(today),
                _ => payment.amount.is_some(),
            };
            tx.db.payments_of(member).await?.iter().any(stays).then_some(Tie::Visit)
        }
        ToMember::Attendance | ToMember::KeptApart | ToMember::Phones => None,
        ToMember::Merge | ToMember::Card | ToMember::ImportRows => None,
    })
}

/// Deletes what means nothing without the member.
pub async fn let_go(tx: &mut WriteTx, member: MemberId) -> Result<()> {
    for kind in ToMember::VARIANTS {
        match kind {
            ToMember::Attendance => check_ins::check_out(tx, member).await?,
            ToMember::KeptApart => {
                for pair in tx.db.kept_apart_from(member).await? {
                    tx.db.delete::<KeptApart>(&[pair.id]).await?;
                    tx.log_change(Action::Delete, pair.id);
                }
            }
            ToMember::Phones => tokens::end_those_of(tx, member).await?,
            ToMember::Entries => entries::delete(tx, member).await?,
            ToMember::Visits => {
                if tx.db.has_visits(member).await? {
                    tx.db.delete::<VisitRow>(&[member]).await?;
                    tx.log_change(Action::Delete, Target::visit(member));
                }
            }
            ToMember::Fees => {
                let payments: Vec<_> = tx.db.payments_of(member).await?.iter().map(|payment| payment.id).collect();
                tx.db.delete::<Payment>(&payments).await?;
            }
            // Whatever is left of these is history.
            ToMember::Games | ToMember::Series | ToMember::Boards | ToMember::Slips | ToMember::Adjustments => {}
            ToMember::MergedMembers | ToMember::Merge | ToMember::Card | ToMember::ImportRows => {}
        }
    }
    Ok(())
}

pub(super) async fn bring_back_if_tied(tx: &mut WriteTx, removed: &Member) -> Result<()> {
    if ties(tx, removed.id).await?.iter().all(|tie| matches!(tie, Tie::VoidedGame | Tie::Adjustment | Tie::Visit)) {
        return let_go(tx, removed.id).await;
    }
    let member = Member { removed: false, ..removed.clone() };
    audit_member(tx, Action::Restore, None, &member);
    tx.save_member(&member).await
}
