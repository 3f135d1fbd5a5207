//! A member's own page. Of others it has only what the public may see, and who is here.

use std::cmp::Reverse;

use serde::Serialize;
use utoipa::ToSchema;

use super::handicap::HandicapView;
use super::history::HistoryLine;
use super::page::Paging;
use super::room::Presence;
use super::slips::SlipView;
use super::tournaments::NextTable;
use super::views::{BoardView, MemberName, MemberView, PublicMember, board_view, member_view};
use super::{boards, handicap, history, room, slips, tournaments};
use crate::access::Permission;
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{MemberId, MemberResults, Subject, Target};
use crate::points::ranks::ClubRank;
use crate::store::slips::SlipFilter;

const CARD_LINES: usize = 10;
const MOST_SLIPS: i64 = 100;
const MOST_TO_QUESTION: i64 = 20;

/// A phone that has missed more changes than this draws its page again, which costs less than looking through them.
const MOST_CHANGES_LOOKED_AT: i64 = 10_000;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Me)]
pub struct MeView {
    #[serde(flatten)]
    pub facts: PublicMember,
    /// With the next five: as in `Member`.
    pub points: i64,
    pub pending: i64,
    #[schema(value_type = String)]
    pub points_rank: ClubRank,
    pub wins: i64,
    pub losses: i64,
    pub jigo: i64,
    pub member_results: MemberResults,
    /// Null unless checked in.
    pub state: Option<Presence>,
    /// Today's games under way. Only a teacher has several.
    pub boards: Vec<BoardView>,
    pub tables: Vec<NextTable>,
    /// Today's, any others that are still open, and the last twenty that count on one word alone. Newest first.
    pub slips: Vec<SlipView>,
    /// Every other active member who is checked in, by id.
    pub present: Vec<Opponent>,
    /// The last ten lines, oldest first.
    pub card: Vec<HistoryLine>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = PresentOpponent)]
pub struct Opponent {
    pub member: MemberName,
    pub state: Presence,
    pub handicap: HandicapView,
}

pub async fn get(tx: &mut Tx) -> Result<MeView> {
    let own = tx.require_a_member(Permission::ReadOwnPage)?;
    let (mut state, mut present) = (None, Vec::new());
    for attendee in room::as_it_is(tx).await?.present {
        if attendee.member.id == own {
            state = Some(attendee.state);
        } else if attendee.active {
            let handicap = handicap::between(tx, own.into(), attendee.member.id.into(), None).await?;
            present.push(Opponent { member: attendee.member, state: attendee.state, handicap });
        }
    }
    present.sort_by_key(|opponent| opponent.member.id);
    let MemberView { facts, points, pending, points_rank, wins, losses, jigo, .. } = member_view(tx, own);
    Ok(MeView {
        facts,
        points,
        pending,
        points_rank,
        wins,
        losses,
        jigo,
        member_results: tx.club.settings.member_results,
        state,
        boards: own_boards(tx).await?,
        tables: tournaments::next_tables(tx, own).await?,
        slips: current_slips(tx, own).await?,
        present,
        card: history::latest(tx, &own.into(), CARD_LINES).await?,
    })
}

/// Today's that are under way.
pub async fn own_boards(tx: &mut Tx) -> Result<Vec<BoardView>> {
    let own = tx.require_a_member(Permission::ReadOwnPage)?;
    let under_way = boards::under_way_for(tx, own).await?;
    Ok(under_way.iter().filter(|board| board.day == tx.today()).map(|board| board_view(tx, board)).collect())
}

async fn current_slips(tx: &mut Tx, own: MemberId) -> Result<Vec<SlipView>> {
    let mut current = Vec::new();
    for (filter, most) in [
        (SlipFilter { day: Some(tx.today()), ..SlipFilter::of(own) }, MOST_SLIPS),
        (SlipFilter { is_open: Some(true), ..SlipFilter::of(own) }, MOST_SLIPS),
        (SlipFilter { rests_on_one_word: true, ..SlipFilter::of(own) }, MOST_TO_QUESTION),
    ] {
        current.extend(slips::page_of(tx, &filter, Paging::first(most)).await?.items);
    }
    current.sort_by_key(|slip| Reverse(slip.id));
    current.dedup_by_key(|slip| slip.id);
    Ok(current)
}

/// Whether anything of the member's own has changed since a place in the log, or the points of the `opponent` whose
/// terms their page shows. Other people's games are no reason to draw it again.
pub async fn is_touched_since(tx: &mut Tx, seq: i64, opponent: Option<MemberId>) -> Result<bool> {
    let own = tx.require_a_member(Permission::ReadOwnPage)?;
    if !(0..=MOST_CHANGES_LOOKED_AT).contains(&tx.club.revision.seq.saturating_sub(seq)) {
        return Ok(true);
    }
    let mut targets = vec![Target::CLUB, own.into(), Target::card(own), Target::attendance(own)];
    targets.extend(opponent.map(Target::card));
    targets.extend(tx.db.entries_of(own).await?.iter().map(|entry| Target::from(entry.id)));
    Ok(tx.db.has_any_changed_since(seq, &targets).await? || tx.db.has_changed_since(seq, Subject::Rules, None).await?)
}

/// Whether the list of who has come may read differently.
pub async fn has_the_room_changed_since(tx: &mut Tx, seq: i64) -> Result<bool> {
    tx.require_a_member(Permission::ReadOwnPage)?;
    Ok(tx.db.has_changed_since(seq, Subject::Attendance, None).await?
        || tx.db.has_changed_since(seq, Subject::Member, None).await?)
}
