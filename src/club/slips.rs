//! Result slips as they stand, and which games of a pair a report may be about. `reporting` and `games` change them.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::check_ins;
use super::page::{Page, Paging};
use super::views::{MemberName, member_name};
use crate::access::{Permission, Thing};
use crate::error::{Code, Error, Result};
use crate::handicap::{Komi, Stones};
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{
    Action, Game, GameId, MemberId, OwnResult, Reporter, Slip, SlipId, SlipStatus, TournamentId, unordered,
};
use crate::points::club_time::ClubTime;
use crate::store::games::GameFilter;
use crate::store::period::Period;
use crate::store::room::BoardRow;
use crate::store::slips::SlipFilter;
use crate::text::text;

/// One game, as its two players and the desk have reported it.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Slip)]
pub struct SlipView {
    pub id: SlipId,
    /// Whoever of the two reported first.
    pub member: MemberName,
    pub opponent: MemberName,
    /// As `member` reported it.
    pub result: OwnResult,
    /// From the opponent's own side. Null until they report or confirm.
    pub opponent_result: Option<OwnResult>,
    /// If so, the game has the desk's result.
    pub desk_has_reported: bool,
    pub rejected_by: Option<Reporter>,
    pub status: SlipStatus,
    /// Null until it counts.
    pub game: Option<GameId>,
    pub reported_at: ClubTime,
    pub date: Date,
    /// With `komi`, `even` and `tournament`: as they were when it was reported.
    #[schema(value_type = Option<u32>)]
    pub stones: Option<Stones>,
    #[schema(value_type = Option<f64>)]
    pub komi: Option<Komi>,
    pub even: Option<bool>,
    pub tournament: Option<TournamentId>,
}

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SlipQuery {
    /// True for those that are `waiting` or `disputed`, and false for the others.
    pub open: Option<bool>,
    #[param(inline)]
    pub status: Option<SlipStatus>,
    /// A club day.
    pub date: Option<Date>,
}

/// Newest first. A member gets their own.
pub async fn list(tx: &mut Tx, query: SlipQuery, paging: Paging) -> Result<Page<SlipView>> {
    let own = tx.caller.actor.member();
    tx.require_for("member", Permission::ReadSlips, own.map_or(Thing::OfTheClub, Thing::Member))?;
    let filter = SlipFilter {
        player: own,
        day: query.date,
        status: query.status,
        is_open: query.open,
        before: paging.cursor()?,
        rests_on_one_word: false,
    };
    page_of(tx, &filter, paging).await
}

/// For whoever may read them.
pub(super) async fn page_of(tx: &mut Tx, filter: &SlipFilter, paging: Paging) -> Result<Page<SlipView>> {
    let slips = tx.db.slips(filter, paging.rows()?).await?;
    let page = paging.page(slips, |slip| slip.id)?;
    let games: Vec<Game> = tx.db.get_many(&Vec::from_iter(page.items.iter().filter_map(|slip| slip.game_id))).await?;
    Ok(page.map(|slip| view(tx, &slip, games.iter().find(|game| Some(game.id) == slip.game_id))))
}

pub async fn get(tx: &mut Tx, id: SlipId) -> Result<SlipView> {
    let (slip, game) = find(tx, id, Permission::ReadSlips).await?;
    Ok(view(tx, &slip, game.as_ref()))
}

/// With its game, for the desk or one of its players.
pub(super) async fn find(tx: &mut Tx, id: SlipId, permission: Permission) -> Result<(Slip, Option<Game>)> {
    tx.require_for("id", permission, Thing::Unknown)?;
    let missing = || Error::new(Code::SlipNotFound, text!("There is no slip {id}.", "報告 {id} はありません。"));
    let slip: Slip = tx.db.get(id).await?.ok_or_else(missing)?;
    let player = tx.caller.actor.member().filter(|own| slip.pair().contains(own));
    tx.require_for("id", permission, player.map_or(Thing::OfTheClub, Thing::Member))?;
    let game: Option<Game> = tx.db.get_if_any(slip.game_id).await?;
    Ok((slip, game))
}

/// The slip that a game stands on, unless the desk has rejected it.
pub async fn of_game(tx: &mut Tx, game: GameId) -> Result<Option<SlipView>> {
    for id in tx.db.slips_of_games(&[game]).await? {
        let slip = get(tx, id).await?;
        if !matches!(slip.status, SlipStatus::Rejected | SlipStatus::Voided) {
            return Ok(Some(slip));
        }
    }
    Ok(None)
}

pub(super) async fn open_ones_of(tx: &mut Tx, member: MemberId) -> Result<Vec<Slip>> {
    Ok(tx.db.every_slip(&SlipFilter { is_open: Some(true), ..SlipFilter::of(member) }).await?)
}

/// The slip that will finish a board once it counts.
pub(super) async fn waiting_on(tx: &mut Tx, board: &BoardRow) -> Result<Option<Slip>> {
    let open = open_ones_of(tx, board.black_id).await?;
    Ok(open.into_iter().find(|slip| slip.board_id == Some(board.id) && slip.game_id.is_none()))
}

/// `was` is `None` for a new one.
pub(super) async fn save(tx: &mut WriteTx, was: Option<&Slip>, slip: &Slip) -> Result<SlipView> {
    let game: Option<Game> = tx.db.get_if_any(slip.game_id).await?;
    let became = view(tx, slip, game.as_ref());
    if was != Some(slip) {
        tx.db.save_one(slip).await?;
        check_ins::touch(tx, slip.pair());
        let before = was.map(|was| view(tx, was, None));
        tx.audit(if was.is_some() { Action::Update } else { Action::Create }, slip.id, before, &became);
    }
    Ok(became)
}

/// A dispute is over once the desk has corrected the result to what a player said, or away from what one denied.
pub(super) async fn follow_correction(tx: &mut WriteTx, was: &Game, game: &Game) -> Result<()> {
    if (was.outcome, was.winner_id) == (game.outcome, game.winner_id) {
        return Ok(());
    }
    for id in tx.db.slips_of_games(&[game.id]).await? {
        let Some(slip) = tx.db.get::<Slip>(id).await? else { continue };
        let is_what_one_said = OwnResult::of(slip.member_id, game) == Some(slip.result)
            || slip.opponent_result.is_some_and(|said| OwnResult::of(slip.opponent_id, game) == Some(said));
        if status(&slip, Some(game)) == SlipStatus::Disputed && (is_what_one_said || slip.rejected_by.is_some()) {
            save(tx, Some(&slip), &Slip { desk_has_reported: true, status: SlipStatus::Confirmed, ..slip.clone() })
                .await?;
        }
    }
    Ok(())
}

pub(super) fn status(slip: &Slip, game: Option<&Game>) -> SlipStatus {
    let is_gone = |game: &Game| game.voided || unordered(game.players()) != unordered(slip.pair());
    if game.is_some_and(is_gone) { SlipStatus::Voided } else { slip.status }
}

fn view(context: &Context, slip: &Slip, game: Option<&Game>) -> SlipView {
    SlipView {
        id: slip.id,
        member: member_name(context, slip.member_id),
        opponent: member_name(context, slip.opponent_id),
        result: slip.result,
        opponent_result: slip.opponent_result,
        desk_has_reported: slip.desk_has_reported,
        rejected_by: slip.rejected_by,
        status: status(slip, game),
        game: slip.game_id,
        reported_at: context.club.calendar.show(slip.reported_at),
        date: slip.day,
        stones: slip.terms.stones,
        komi: slip.terms.komi,
        even: slip.terms.even,
        tournament: slip.terms.tournament,
    }
}

/// A game that someone has told the club of.
#[derive(Debug, Clone)]
pub enum KnownGame {
    /// By the desk or an import, and by neither player yet.
    Recorded(Game),
    /// It does not count yet.
    Reported(Slip),
    Both(Slip, Game),
}

impl KnownGame {
    pub fn slip(&self) -> Option<&Slip> {
        match self {
            Self::Reported(slip) | Self::Both(slip, _) => Some(slip),
            Self::Recorded(_) => None,
        }
    }

    pub fn game(&self) -> Option<&Game> {
        match self {
            Self::Recorded(game) | Self::Both(_, game) => Some(game),
            Self::Reported(_) => None,
        }
    }

    pub fn at(&self) -> Timestamp {
        match self {
            Self::Recorded(game) | Self::Both(_, game) => game.at,
            Self::Reported(slip) => slip.reported_at,
        }
    }

    pub fn tournament(&self) -> Option<TournamentId> {
        match self {
            Self::Recorded(game) | Self::Both(_, game) => game.tournament_id,
            Self::Reported(slip) => slip.terms.tournament,
        }
    }

    /// As it is recorded, or else as it was first reported. `None` for a game with no result.
    pub fn result_for(&self, player: MemberId) -> Option<OwnResult> {
        match self {
            Self::Recorded(game) | Self::Both(_, game) => OwnResult::of(player, game),
            Self::Reported(slip) if slip.member_id == player => Some(slip.result),
            Self::Reported(slip) => Some(slip.result.for_the_opponent()),
        }
    }

    pub fn has_been_reported_by(&self, player: MemberId) -> bool {
        self.slip().is_some_and(|slip| slip.has_been_reported_by(player))
    }
}

/// A pair's games of one club day, the earliest first, without those that were voided or rejected.
pub(super) async fn known_games(tx: &mut Tx, pair: [MemberId; 2], day: Date) -> Result<Vec<KnownGame>> {
    let mut slips = tx.db.every_slip(&SlipFilter { day: Some(day), ..SlipFilter::of(pair[0]) }).await?;
    slips.retain(|slip| unordered(slip.pair()) == unordered(pair));
    let mut known = Vec::new();
    for game in tx.db.games(&GameFilter { period: Period::days(day, day), ..GameFilter::between(pair) }).await? {
        known.push(match slips.iter().find(|slip| slip.game_id == Some(game.id)) {
            Some(slip) => KnownGame::Both(slip.clone(), game),
            None => KnownGame::Recorded(game),
        });
    }
    let uncounted = slips.into_iter().rev().filter(|slip| slip.game_id.is_none() && slip.status.is_open());
    known.extend(uncounted.map(KnownGame::Reported));
    known.sort_by_key(KnownGame::at);
    Ok(known)
}

/// Which of its pair's games of its day a slip is, from 1. `None` if they have had no other.
pub async fn place_in_its_day(tx: &mut Tx, slip: &SlipView) -> Result<Option<usize>> {
    let known = known_games(tx, [slip.member.id, slip.opponent.id], slip.date).await?;
    let is_it = |known: &KnownGame| known.slip().is_some_and(|own| own.id == slip.id);
    Ok(known.iter().position(is_it).filter(|_| known.len() > 1).map(|index| index + 1))
}

/// The one that a report joins: the earliest, though one of the tournament that it names comes first.
pub(super) fn first_to_join(unreported: Vec<KnownGame>, tournament: Option<TournamentId>) -> Option<KnownGame> {
    unreported.into_iter().min_by_key(|known| tournament.is_some() && known.tournament() != tournament)
}
