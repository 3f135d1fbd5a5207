//! The state of a series, folded from its games each time it is read.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::winning_side;
use crate::club::members::{MemberName, MemberRef};
use crate::club::standings::Tally;
use crate::club::{Result, Session};
use crate::handicap::{Komi, Order, Rank, Series, Side, Stones};
use crate::points::result::Outcome;
use crate::store::games::{Game, GameFilter};
use crate::store::members::Member;
use crate::store::period::{Bound, Period};
use crate::store::series::SeriesRow;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Series)]
pub struct SeriesView {
    pub id: i64,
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
    pub name: String,
    pub name_from_stronger: String,
    pub reading: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = SeriesGame)]
pub struct SeriesGameView {
    pub game: i64,
    pub date: Date,
    pub black: Option<i64>,
    pub outcome: Outcome,
    pub winner: Option<i64>,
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
    pub rank: Rank,
    #[schema(value_type = String)]
    pub to_rank: Rank,
    /// The game that moved the step.
    pub game: i64,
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

impl Session {
    pub(super) async fn series_view(&mut self, row: &SeriesRow) -> Result<SeriesView> {
        let [a, b] =
            self.find_pair(&MemberRef::Id(row.a_id), &MemberRef::Id(row.b_id)).await?.map(|holder| holder.member);
        let player = |side| if side == Side::A { &a } else { &b };
        let (mut series, mut games, mut last_change) = (Series::new(row.rules()?), Vec::new(), None);
        for game in self.series_games(row.id).await? {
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
            last_change = moved_for.map(|side| (side, game)).or(last_change);
        }
        let promotion_claim = match last_change {
            Some((side, game)) => self.promotion_claim(player(side), player(side.other()), &game).await?,
            None => None,
        };

        let next = series.next_game();
        Ok(SeriesView {
            id: row.id,
            a: (&a).into(),
            b: (&b).into(),
            system: row.system.clone(),
            order: row.color_order,
            margin: row.margin.get(),
            length: row.length.map(Into::into),
            stop_on_change: row.stop_on_change,
            first_step: row.first_step,
            step: series.step(),
            lead: series.lead(),
            kadoban: next.is_some_and(|next| next.kadoban),
            finished: next.is_none(),
            games_played: series.games_played(),
            next: next.map(|next| NextGame {
                black: player(next.black).into(),
                white: player(next.black.other()).into(),
                stones: next.terms.stones,
                komi: next.terms.komi,
                name: next.terms.name.to_string(),
                name_from_stronger: next.terms.name.as_stronger_says(),
                reading: next.terms.name.reading(),
            }),
            games,
            promotion_claim,
        })
    }

    async fn promotion_claim(
        &mut self,
        winner: &Member,
        loser: &Member,
        game: &Game,
    ) -> Result<Option<PromotionClaim>> {
        let (rank, theirs) =
            (self.rank_timeline(winner).await?.at(game.at), self.rank_timeline(loser).await?.at(game.at));
        let already_promoted = winner.rank().is_some_and(|now| now > rank);
        if rank.steps_above(theirs) >= 0 || already_promoted {
            return Ok(None);
        }
        let period = Period { from: winner.rank_changed_at().map(Bound::At), to: None };
        let mut against_others = Tally::default();
        for other in self.db.games(&GameFilter { period, ..GameFilter::of(winner.id) }).await? {
            if other.opponent_of(winner.id) != loser.id {
                against_others.add(other.outcome, other.winner_id == Some(winner.id), 1);
            }
        }
        Ok(Some(PromotionClaim { member: winner.into(), rank, to_rank: rank.moved(1), game: game.id, against_others }))
    }
}
