//! The state of a series, folded from its games each time it is read.

use crate::handicap::Name;
use crate::points::ranks::ClubRank;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{counted_games, winning_side};
use crate::club::rank_timeline;
use crate::club::views::{MemberName, member_name};
use crate::error::Result;
use crate::handicap::{Komi, Order, Series, Side, Stones, System};
use crate::ledger::Tx;
use crate::model::{Game, GameId, MemberId, SeriesId, Tally};
use crate::points::result::Outcome;
use crate::store::games::GameFilter;
use crate::store::period::{Bound, Period};
use crate::store::series::SeriesRow;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Series)]
pub struct SeriesView {
    pub id: SeriesId,
    pub a: MemberName,
    pub b: MemberName,
    pub system: String,
    #[schema(value_type = String)]
    pub order: Order,
    pub margin: u32,
    pub length: Option<u32>,
    pub stop_on_change: bool,
    pub first_step: i32,
    /// Positive when `a` gives the handicap.
    pub step: i32,
    /// With `reading`: the name of the terms at that step, such as 先相先.
    #[serde(default)]
    #[schema(required = true)]
    pub name: String,
    #[serde(default)]
    #[schema(required = true)]
    pub reading: String,
    /// Wins less losses at this step, positive for `a`.
    pub lead: i32,
    /// Whether one result of the next game would move the step (カド番).
    pub kadoban: bool,
    pub finished: bool,
    pub games_played: u32,
    /// Null once the series is finished.
    pub next: Option<NextGame>,
    /// In the order played.
    pub games: Vec<SeriesGameView>,
    /// Set while the latest change of step was won by the lower-ranked player.
    pub promotion_claim: Option<PromotionClaim>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct NextGame {
    pub black: MemberName,
    pub white: MemberName,
    #[schema(value_type = u32)]
    pub stones: Stones,
    #[schema(value_type = f64)]
    pub komi: Komi,
    /// As in a game.
    pub even: Option<bool>,
    pub name: String,
    pub name_from_stronger: String,
    pub reading: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = SeriesGame)]
pub struct SeriesGameView {
    pub game: GameId,
    pub date: Date,
    pub black: Option<MemberId>,
    pub outcome: Outcome,
    pub winner: Option<MemberId>,
    /// The name of the terms that were due.
    pub name: Option<String>,
    pub kadoban: bool,
    /// False for a game that a correction has left past the end.
    pub counted: bool,
    /// With `lead`: where the series stood after this game.
    pub step: i32,
    pub lead: i32,
    pub step_changed: bool,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct PromotionClaim {
    pub member: MemberName,
    #[schema(value_type = String)]
    pub rank: ClubRank,
    #[schema(value_type = String)]
    pub to_rank: ClubRank,
    /// The game that moved the step.
    pub game: GameId,
    /// The member's games against everyone else, since their last change of rank.
    pub against_others: Tally,
}

/// What was agreed, for the audit log.
pub fn logged(row: &SeriesRow) -> Value {
    json!({
        "players": row.players(), "system": row.system, "order": row.color_order, "step": row.first_step,
        "margin": row.margin, "length": row.length, "stop_on_change": row.stop_on_change,
    })
}

pub async fn series_view(tx: &mut Tx, row: &SeriesRow) -> Result<SeriesView> {
    let rules = row.rules()?;
    let mut series = Series::new(rules);
    let mut games = Vec::new();
    let mut last_change = None;
    for game in counted_games(tx, row.id).await? {
        let due = series.next_game();
        let moved_for = series.play(winning_side(row, &game));
        games.push(SeriesGameView {
            game: game.id,
            date: game.day,
            black: game.contest().black(),
            outcome: game.outcome,
            winner: game.winner_id,
            name: due.map(|due| due.terms.name.to_string()),
            kadoban: due.is_some_and(|due| due.kadoban),
            counted: due.is_some(),
            step: series.step(),
            lead: series.lead(),
            step_changed: moved_for.is_some(),
        });
        if let Some(side) = moved_for {
            last_change = Some((side, game));
        }
    }
    let promotion_claim = match last_change {
        Some((side, game)) => promotion_claim(tx, row.player(side), row.player(side.other()), &game).await?,
        None => None,
    };

    let player = |side| member_name(tx, row.player(side));
    let next = series.next_game();
    let name = System::Ranks(rules.system).terms(series.step().unsigned_abs(), 0).name;
    Ok(SeriesView {
        id: row.id,
        a: player(Side::A),
        b: player(Side::B),
        system: row.system.clone(),
        order: row.color_order,
        margin: row.margin.get(),
        length: row.length.map(Into::into),
        stop_on_change: row.stop_on_change,
        first_step: row.first_step,
        step: series.step(),
        name: name.to_string(),
        reading: name.reading(),
        lead: series.lead(),
        kadoban: next.is_some_and(|next| next.kadoban),
        finished: next.is_none(),
        games_played: series.games_played(),
        next: next.map(|next| NextGame {
            black: player(next.black),
            white: player(next.black.other()),
            stones: next.terms.stones,
            komi: next.terms.komi,
            even: Some(next.terms.name == Name::EVEN),
            name: next.terms.name.to_string(),
            name_from_stronger: next.terms.name.as_stronger_says(),
            reading: next.terms.name.reading(),
        }),
        games,
        promotion_claim,
    })
}

async fn promotion_claim(
    tx: &mut Tx,
    winner: MemberId,
    loser: MemberId,
    game: &Game,
) -> Result<Option<PromotionClaim>> {
    let rank = rank_timeline::of(tx, winner).await?.at(game.at);
    let losers_rank = rank_timeline::of(tx, loser).await?.at(game.at);
    let ranks = tx.ranks();
    let already_promoted =
        ranks.own_that_holds(tx.club.member(winner).rank()).is_some_and(|now| ranks.is_above(now, rank));
    if ranks.steps_above(rank, losers_rank) >= 0 || already_promoted {
        return Ok(None);
    }
    let period = Period { from: tx.club.member(winner).rank_changed_at().map(Bound::At), to: None };
    let mut against_others = Tally::default();
    for other in tx.db.games(&GameFilter { period, ..GameFilter::of(winner) }).await? {
        if other.opponent_of(winner) != loser {
            against_others.add(other.outcome, other.winner_id == Some(winner), 1);
        }
    }
    let member = member_name(tx, winner);
    Ok(Some(PromotionClaim { member, rank, to_rank: ranks.moved(rank, 1), game: game.id, against_others }))
}
