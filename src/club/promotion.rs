//! Who qualifies for a change of rank, and how near the others are. An administrator confirms.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::members::{MemberName, MemberRef, MemberView};
use super::rank_timeline::RankTimeline;
use super::schemas::ColorSchema;
use super::{Caller, Club, Error, Page, Paging, Result, Session};
use crate::handicap::{Color, Komi, Rank};
use crate::points::card::NotCounted;
use crate::points::promotion::oteai::{self, Target};
use crate::points::promotion::window::{self, WindowBand};
use crate::points::result::Outcome;
use crate::store::games::{Game, GameFilter};
use crate::store::members::{Holder, Member, MemberFilter};
use crate::store::period::{Bound, Period};
use crate::text::text;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = PromotionMethod)]
pub enum Method {
    Oteai,
    Window,
}

#[derive(Debug, Default, Clone, Copy, Deserialize, IntoParams, ToSchema)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct MethodChoice {
    /// By default `oteai` in a club that plays that system, else `window`.
    #[param(inline)]
    pub method: Option<Method>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Promotion)]
pub struct PromotionView {
    pub member: MemberName,
    pub method: Method,
    /// The member's own rank, or else that of the points.
    #[schema(value_type = String)]
    pub rank: Rank,
    /// The last change of rank. Only later games count.
    #[schema(format = DateTime)]
    pub since: Option<String>,
    /// Whether the member qualifies for a higher rank.
    pub eligible: bool,
    /// The rank that the games call for, higher or lower. Null if it stays.
    #[schema(value_type = Option<String>)]
    pub to_rank: Option<Rank>,
    /// Ranks up, or if negative down.
    pub change: i32,
    /// The straight wins that would bring a promotion; under `oteai`, against equals. Null if none can.
    pub wins_needed: Option<usize>,
    /// Under `window`: the thresholds for this rank.
    pub window: Option<WindowBand>,
    /// Under `oteai`: the three ways to qualify.
    pub targets: Vec<Target>,
    pub wins: usize,
    /// The games that count, oldest first.
    pub games: Vec<CountedGame>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct CountedGame {
    pub game: i64,
    pub date: Date,
    pub opponent: MemberName,
    #[schema(value_type = Option<ColorSchema>)]
    pub color: Option<Color>,
    /// Null for jigo.
    pub won: Option<bool>,
    /// Under `oteai`.
    pub score: Option<i64>,
}

/// Members' rank timelines, each read once.
#[derive(Default)]
struct Timelines(HashMap<i64, RankTimeline>);

impl Club {
    pub async fn promotion(&self, caller: &Caller, member: &MemberRef, choice: MethodChoice) -> Result<PromotionView> {
        let mut session = self.read(caller).await?;
        let holder = session.find("member", member).await?;
        session.promotion(&holder, choice, &mut Timelines::default()).await
    }

    /// Every active member, by id.
    pub async fn promotions(
        &self,
        caller: &Caller,
        choice: MethodChoice,
        paging: Paging,
    ) -> Result<Page<PromotionView>> {
        let mut session = self.read(caller).await?;
        let filter = MemberFilter { active: Some(true), after: paging.cursor()?, ..MemberFilter::default() };
        let page = paging.page(session.db.listed_holders(&filter, paging.rows()?).await?, |holder| holder.member.id)?;
        let (mut items, mut timelines) = (Vec::new(), Timelines::default());
        for holder in &page.items {
            items.push(session.promotion(holder, choice, &mut timelines).await?);
        }
        Ok(Page { items, next: page.next })
    }

    /// Gives the member the rank that the games call for, from now. The points stay as they are.
    pub async fn confirm_promotion(
        &self,
        caller: &Caller,
        member: &MemberRef,
        choice: MethodChoice,
    ) -> Result<MemberView> {
        self.write(caller, async |session| {
            let holder = session.member_to_change(member).await?;
            let to_rank =
                session.promotion(&holder, choice, &mut Timelines::default()).await?.to_rank.ok_or_else(|| {
                    let detail = text!(
                        "The member's games call for no change of rank.",
                        "この会員は昇段・昇級、降段・降級の条件を満たしていません。"
                    );
                    Error::conflict("not_eligible", detail)
                })?;
            let mut member = holder.member.clone();
            member.set_rank(Some(to_rank), Some(session.this_moment()), false);
            session.update_member(&holder.member, &member).await?;
            session.fresh_member_view(member.id).await
        })
        .await
    }
}

impl Session {
    async fn promotion(
        &mut self,
        holder: &Holder,
        choice: MethodChoice,
        timelines: &mut Timelines,
    ) -> Result<PromotionView> {
        let (member, rank) = (&holder.member, self.rank_of(holder));
        let method =
            choice.method.unwrap_or(if self.rules().system == "oteai" { Method::Oteai } else { Method::Window });
        let mut games = self.rated_games_at_rank(member).await?;
        let (mut scores, mut window, mut targets) = (Vec::new(), None, Vec::new());

        let (change, wins_needed) = match (method, rank.dan_number()) {
            (Method::Window, _) => {
                let band = *window.insert(window::band_of(&self.rules().promotion_window, rank));
                games.drain(..games.len().saturating_sub(band.games));
                let won: Vec<bool> = games.iter().map(|game| game.winner_id == Some(member.id)).collect();
                (band.change(&won), Some(band.wins_needed(&won)))
            }
            (Method::Oteai, Some(dan)) => {
                for game in std::mem::take(&mut games) {
                    if let Some(score) = self.oteai_score(member.id, &game, timelines).await? {
                        scores.push(score);
                        games.push(game);
                    }
                }
                targets.extend(oteai::targets(dan, &scores));
                (i32::from(targets.iter().any(|target| target.met)), Some(oteai::wins_needed(dan, &scores)))
            }
            (Method::Oteai, None) => {
                games.clear();
                (0, None)
            }
        };

        let to_rank = Some(rank.moved(change)).filter(|&to_rank| to_rank != rank);
        let games = self.counted_games(member.id, &games, &scores).await?;
        Ok(PromotionView {
            member: member.into(),
            method,
            rank,
            since: member.rank_changed_at().map(|at| self.club.calendar.show(at)),
            eligible: to_rank > Some(rank),
            to_rank,
            change: to_rank.map_or(0, |to_rank| to_rank.steps_above(rank)),
            wins_needed: wins_needed.filter(|_| rank.moved(1) != rank),
            window,
            targets,
            wins: games.iter().filter(|game| game.won == Some(true)).count(),
            games,
        })
    }

    /// The games since the last change of rank that were played out under the club's rules for a rated game.
    async fn rated_games_at_rank(&mut self, member: &Member) -> Result<Vec<Game>> {
        let period = Period { from: member.rank_changed_at().map(Bound::At), to: None };
        let mut games = self.db.games(&GameFilter { period, ..GameFilter::of(member.id) }).await?;
        let lines = self.db.lines_of(member.id, games.first().map(|first| (first.at, 0)), i64::MAX).await?;
        let reasons: HashMap<_, _> = lines.into_iter().map(|line| (line.seq, line.not_counted)).collect();
        games.retain(|game| {
            matches!(reasons.get(&game.seq), Some(None | Some(NotCounted::Jigo | NotCounted::BeforeOpening)))
        });
        Ok(games)
    }

    async fn oteai_score(&mut self, member: i64, game: &Game, timelines: &mut Timelines) -> Result<Option<i64>> {
        let (Some(color), Some(stones), Some(Komi::ZERO)) = (game.color_of(member), game.stones, game.komi) else {
            return Ok(None);
        };
        for id in game.players() {
            if let Entry::Vacant(vacant) = timelines.0.entry(id) {
                let player = self.find("member", &MemberRef::Id(id)).await?.member;
                vacant.insert(self.rank_timeline(&player).await?);
            }
        }
        let [mine, theirs] = [member, game.opponent_of(member)].map(|id| timelines.0[&id].at(game.at));
        let swing = match game.outcome {
            Outcome::Jigo => 0,
            _ if game.winner_id == Some(member) => oteai::SWING,
            _ => -oteai::SWING,
        };
        let both_dan = mine.dan_number().is_some() && theirs.dan_number().is_some();
        Ok(oteai::value(theirs.steps_above(mine), color, stones).filter(|_| both_dan).map(|value| value + swing))
    }

    async fn counted_games(&mut self, member: i64, games: &[Game], scores: &[i64]) -> Result<Vec<CountedGame>> {
        let opponents: Vec<i64> = games.iter().map(|game| game.opponent_of(member)).collect();
        let names = self.db.names(&opponents).await?;
        let counted = |(index, (game, id)): (usize, (&Game, i64))| CountedGame {
            game: game.id,
            date: game.day,
            opponent: MemberName { id, name: names[&id].clone() },
            color: game.color_of(member),
            won: game.winner_id.map(|winner| winner == member),
            score: scores.get(index).copied(),
        };
        Ok(games.iter().zip(opponents).enumerate().map(counted).collect())
    }
}
