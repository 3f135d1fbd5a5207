//! The room: who is here, who waits, and who might play whom.

mod apart;
mod play;

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::Code;
use crate::points::ranks::ClubRank;
use crate::points::ranks::Strength;

pub use self::apart::{ApartView, NewApart, keep_apart, pairs_kept_apart, stop_keeping_apart};
pub use self::play::{
    BoardResult, FinishedBoard, NewBoard, cancel_board, finish_board, just_finished, record_in_tournament, start_board,
};
use super::handicap::HandicapView;
use super::members::NewMember;
use super::views::{BoardView, MemberName, MemberView, board_view, member_name};
use super::{boards, check_ins, grouping, handicap, lookup, members};
use crate::access::{Permission, Thing};
use crate::error::{Error, Result};
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{Game, MemberId, MemberRef, MemberWithCard, unordered};
use crate::points::pairing;
use crate::store::games::GameFilter;
use crate::store::period::Period;
use crate::store::room::{Attendance, BoardRow, KeptApart};
use crate::text::text;

/// For the terms of every pair, which are then 19,900.
const MOST_PRESENT_FOR_ALL_TERMS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Waiting,
    Resting,
    Playing,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Room)]
pub struct RoomView {
    pub date: Date,
    /// The longest wait first. At the day's turn everyone is checked out.
    pub present: Vec<Attendee>,
    /// Games under way, with any that were left unfinished on earlier days.
    pub boards: Vec<BoardView>,
    /// A member gets none, for they would show who is kept apart.
    pub suggestions: Vec<SuggestedPair>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RoomHandicaps {
    /// One for each pair of those present.
    pub items: Vec<HandicapView>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Attendee {
    pub member: MemberName,
    pub points: i64,
    #[schema(value_type = String)]
    pub rank: ClubRank,
    pub guest: bool,
    /// False for a member who has retired.
    pub active: bool,
    /// A teacher may begin another game while playing, and is never suggested.
    #[serde(default)]
    #[schema(required = true)]
    pub teacher: bool,
    pub state: Presence,
    /// Since the member last began to wait or rest.
    pub minutes: i64,
    pub games_today: usize,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct SuggestedPair {
    pub a: MemberName,
    pub b: MemberName,
    pub difference: u64,
    /// Whether the two have played today, and no other pairing avoids that.
    pub rematch: bool,
}

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckIn {
    /// Here, but not to be paired for now.
    #[serde(default)]
    pub resting: bool,
}

pub async fn get(tx: &mut Tx) -> Result<RoomView> {
    tx.require(Permission::ReadPrivate)?;
    as_it_is(tx).await
}

pub async fn handicaps(tx: &mut Tx) -> Result<RoomHandicaps> {
    tx.require(Permission::ReadPrivate)?;
    let mut present: Vec<MemberId> = checked_in(tx).await?.iter().map(|here| here.member_id).collect();
    if present.len() > MOST_PRESENT_FOR_ALL_TERMS {
        let detail = text!(
            "More than {MOST_PRESENT_FOR_ALL_TERMS} are present, which is too many pairs. Ask /handicap for each that you need.",
            "{MOST_PRESENT_FOR_ALL_TERMS}人を超えると、全員の組み合わせは出せません。必要な組ごとに /handicap を使ってください。"
        );
        return Err(Error::new(Code::TooManyPresent, detail));
    }
    present.sort_unstable();
    let mut items = Vec::new();
    for (index, &a) in present.iter().enumerate() {
        for &b in &present[index + 1..] {
            items.push(handicap::between(tx, a.into(), b.into(), None).await?);
        }
    }
    Ok(RoomHandicaps { items })
}

async fn checked_in(tx: &mut Tx) -> Result<Vec<Attendance>> {
    let today = tx.today();
    let mut attendance = tx.db.attendance(today).await?;
    // An erased member is checked in again when a board of theirs is finished.
    attendance.retain(|here| !tx.club.member(here.member_id).erased);
    Ok(attendance)
}

/// For whoever may read it, or is checking in.
pub(super) async fn as_it_is(tx: &mut Tx) -> Result<RoomView> {
    let date = tx.today();
    let boards = tx.db.open_boards().await?;
    let games = tx.db.games(&GameFilter { period: Period::days(date, date), ..GameFilter::default() }).await?;
    let attendance = checked_in(tx).await?;
    let present: Vec<Attendee> = attendance.iter().map(|here| attendee(tx, here, &boards, &games)).collect();
    let kept_apart = apart::pairs(tx).await?;
    Ok(RoomView {
        date,
        suggestions: tx.private(|| suggestions(tx, &present, &games, &kept_apart)).unwrap_or_default(),
        present,
        boards: boards.iter().map(|board| board_view(tx, board)).collect(),
    })
}

/// For the screen on the wall.
pub async fn todays_boards(tx: &mut Tx) -> Result<Vec<BoardView>> {
    tx.require(Permission::ReadPublic)?;
    let boards = tx.db.open_boards().await?;
    Ok(boards.iter().filter(|board| board.day == tx.today()).map(|board| board_view(tx, board)).collect())
}

/// Checking in again keeps a member's place in the queue.
pub async fn check_in(tx: &mut WriteTx, member: &MemberRef, CheckIn { resting }: CheckIn) -> Result<RoomView> {
    let member = to_check_in_or_out(tx, member)?;
    if check_ins::today(tx, member).await?.is_none_or(|earlier| earlier.resting != resting) {
        check_ins::begin_waiting(tx, member, resting).await?;
    }
    as_it_is(tx).await
}

fn to_check_in_or_out(context: &Context, member: &MemberRef) -> Result<MemberId> {
    context.require_for("member", Permission::CheckIn, Thing::Unknown)?;
    let member = lookup::id(context, "member", member)?;
    context.require_for("member", Permission::CheckIn, Thing::Member(member))?;
    Ok(member)
}

/// Someone who joins at the desk joins today, and their strength is a guess.
pub async fn add_and_check_in(tx: &mut WriteTx, mut new: NewMember) -> Result<MemberView> {
    tx.require(Permission::KeepRoom)?;
    new.guessed = Some(true);
    if new.guest != Some(true) {
        new.joined_on = Some(tx.today().to_string());
    }
    let member = members::add(tx, new).await?;
    check_ins::begin_waiting(tx, member.facts.id, false).await?;
    Ok(member)
}

pub async fn check_out(tx: &mut WriteTx, member: &MemberRef) -> Result<RoomView> {
    let member = to_check_in_or_out(tx, member)?;
    boards::refuse_if_playing(tx, member).await?;
    check_ins::check_out(tx, member).await?;
    as_it_is(tx).await
}

/// For a check-in by mistake, which then counts as no visit.
pub async fn undo_check_in(tx: &mut WriteTx, member: &MemberRef) -> Result<()> {
    tx.require(Permission::KeepRoom)?;
    let member = lookup::id(tx, "member", member)?;
    boards::refuse_if_playing(tx, member).await?;
    if check_ins::undo_check_in(tx, member).await? {
        super::payments::take_back_todays_fee(tx, member).await?;
    }
    Ok(())
}

fn attendee(context: &Context, here: &Attendance, boards: &[BoardRow], games: &[Game]) -> Attendee {
    let id = here.member_id;
    let MemberWithCard { member, card } = &**context.club.with_card(id);
    let is_playing = boards.iter().any(|board| board.day == here.day && board.pair().contains(&id));
    Attendee {
        member: member_name(context, id),
        points: card.balance.points(here.day),
        rank: context.strength_of(id).rank,
        guest: member.is_a_guest(),
        active: member.is_active(),
        teacher: member.is_a_teacher(),
        state: match (is_playing, here.resting) {
            (true, _) => Presence::Playing,
            (false, true) => Presence::Resting,
            (false, false) => Presence::Waiting,
        },
        minutes: context.now.duration_since(here.since).as_mins().max(0),
        games_today: games.iter().filter(|game| game.players().contains(&id)).count(),
    }
}

/// By default eight ranks, which is about where nine stones end.
fn max_suggested_difference(context: &Context) -> i64 {
    context.club.settings.max_suggested_difference.unwrap_or(8 * i64::from(context.rules().points_per_rank.get()))
}

/// Where the terms go by a table's ranks, each of those is as wide as a usual one.
fn points_to_pair_by(context: &Context, member: MemberId) -> i64 {
    let (Strength { points, rank }, ranks) = (context.strength_of(member), context.ranks());
    if context.rules().plays_by_its_own_ranks() {
        i64::from(ranks.place(rank)) * ranks.points_per_rank()
    } else {
        points
    }
}

fn suggestions(
    context: &Context,
    present: &[Attendee],
    games: &[Game],
    kept_apart: &[KeptApart],
) -> Vec<SuggestedPair> {
    let max_suggested_difference = max_suggested_difference(context);
    let mut meetings: HashMap<[MemberId; 2], usize> = HashMap::new();
    for game in games {
        *meetings.entry(unordered(game.players())).or_default() += 1;
    }
    let kept_apart: HashSet<[MemberId; 2]> = kept_apart.iter().map(|row| unordered(row.pair())).collect();
    let waiting: Vec<&Attendee> = present
        .iter()
        .filter(|attendee| attendee.state == Presence::Waiting && attendee.active && !attendee.teacher)
        .collect();
    let kept_within: Vec<_> =
        waiting.iter().map(|attendee| grouping::paired_within(&context.club, attendee.member.id)).collect();
    let points: Vec<i64> = waiting.iter().map(|attendee| points_to_pair_by(context, attendee.member.id)).collect();
    // `None` for two who may not meet.
    let met = |one: usize, other: usize| {
        let pair = unordered([waiting[one].member.id, waiting[other].member.id]);
        let is_near = (points[one] - points[other]).abs() <= max_suggested_difference;
        let may_meet = is_near && !kept_apart.contains(&pair) && kept_within[one] == kept_within[other];
        may_meet.then(|| meetings.get(&pair).copied().unwrap_or(0))
    };
    let suggestion = |[a, b]: [usize; 2]| SuggestedPair {
        a: waiting[a].member.clone(),
        b: waiting[b].member.clone(),
        difference: waiting[a].points.abs_diff(waiting[b].points),
        rematch: met(a, b) > Some(0),
    };

    pairing::suggest(&points, met).into_iter().map(suggestion).collect()
}
