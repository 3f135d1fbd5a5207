//! Who qualifies for a change of rank, and how near the others are. An administrator confirms.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::lookup;
use super::members::{self, MemberQuery};
use super::page::{Page, Paging};
use super::rank_timeline::{self, RankTimeline};
use super::schemas::ColorSchema;
use super::views::{MemberName, MemberView, member_name, member_view};
use crate::access::Permission;
use crate::club::adjustments;
use crate::club::period;
use crate::error::{Code, Error, Result};
use crate::handicap::{Color, Komi};
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::BEGINNING;
use crate::model::RankChange;
use crate::model::{Game, GameId, MemberId, MemberRef};
use crate::points::card::NotCounted;
use crate::points::club_time::ClubTime;
use crate::points::promotion::Method;
use crate::points::promotion::oteai::{self, Target};
use crate::points::promotion::period::PeriodRule;
use crate::points::promotion::window::{self, WindowBand};
use crate::points::ranks::ClubRank;
use crate::points::result::Outcome;
use crate::store::games::GameFilter;
use crate::store::period::{Bound, Period};
use crate::text::text;

#[derive(Debug, Default, Clone, Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
pub struct MethodChoice {
    /// By default the club's rule. With none, `period` if the rules have one, `oteai` in a club that plays that system,
    /// and else `window`.
    #[param(inline)]
    pub method: Option<Method>,
    /// With `to`, under `period`: a date, inclusive. With neither, the period is the club's year.
    pub from: Option<String>,
    pub to: Option<String>,
}

/// A choice that is sound.
#[derive(Clone, Copy)]
struct Judging {
    method: Method,
    /// The first and the last, under [`Method::Period`].
    days: (Date, Date),
}

impl MethodChoice {
    fn read(self, context: &Context) -> Result<Judging> {
        let rules = context.rules();
        let by_rules = match rules.promotion_period {
            Some(_) => Method::Period,
            None if rules.system == "oteai" => Method::Oteai,
            None => Method::Window,
        };
        let method = self.method.or(context.club.settings.promotion).unwrap_or(by_rules);
        if self.method == Some(Method::Period) && rules.promotion_period.is_none() {
            let message = text!("The rules have no promotion_period.", "規定に promotion_period がありません。");
            return Err(Error::invalid("method", message));
        }
        if self.from.is_none() && self.to.is_none() {
            return Ok(Judging { method, days: context.this_year().days() });
        }
        if method != Method::Period {
            let message = text!("from and to go with the method period.", "from と to は method=period で使います。");
            return Err(Error::invalid("method", message));
        }
        let calendar = &context.club.calendar;
        let days = period::days(calendar, period::read(calendar, self.from, self.to)?);
        Ok(Judging { method, days: (days.first.unwrap_or(BEGINNING), days.last.unwrap_or(context.today())) })
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Promotion)]
pub struct PromotionView {
    pub member: MemberName,
    pub method: Method,
    /// The member's own rank, or else that of the points.
    #[schema(value_type = String)]
    pub rank: ClubRank,
    /// The last change of that rank. Only later games count, except under `period`.
    pub since: Option<ClubTime>,
    /// Whether the member qualifies for a higher rank.
    pub eligible: bool,
    /// The rank that the games call for, higher or lower. Null if it stays.
    #[schema(value_type = Option<String>)]
    pub to_rank: Option<ClubRank>,
    /// Ranks up, or if negative down.
    pub change: i32,
    /// The straight wins that would bring a promotion; under `oteai`, against equals. Null if none can.
    pub wins_needed: Option<usize>,
    /// Under `window`: the thresholds for this rank.
    pub window: Option<WindowBand>,
    /// Under `oteai`: the three ways to qualify.
    pub targets: Vec<Target>,
    pub period: Option<PeriodView>,
    pub wins: usize,
    /// The games that count, oldest first.
    pub games: Vec<CountedGame>,
}

/// Under `period`: the rule, and how the member has done.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = PromotionInAPeriod)]
pub struct PeriodView {
    pub from: Date,
    pub to: Date,
    #[serde(flatten)]
    pub rule: PeriodRule,
    pub losses: usize,
    /// Won, with jigo left out. Null with no games.
    pub percent: Option<f64>,
    /// Whether some of these days have changed the rank already.
    pub is_used: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct CountedGame {
    pub game: GameId,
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
type Timelines = HashMap<MemberId, RankTimeline>;

pub async fn get(tx: &mut Tx, member: &MemberRef, choice: MethodChoice) -> Result<PromotionView> {
    tx.require(Permission::ReadPrivate)?;
    let member = lookup::id(tx, "member", member)?;
    view(tx, member, choice.read(tx)?, &mut Timelines::new()).await
}

/// Every active member, by id.
pub async fn list(tx: &mut Tx, choice: MethodChoice, paging: Paging) -> Result<Page<PromotionView>> {
    tx.require(Permission::ReadPrivate)?;
    let judging = choice.read(tx)?;
    let page = members::page_of_ids(tx, &MemberQuery::of_the_active(), &paging)?;
    let (mut items, mut timelines) = (Vec::new(), Timelines::new());
    for member in page.items {
        items.push(view(tx, member, judging, &mut timelines).await?);
    }
    Ok(Page { items, next: page.next })
}

/// The active members whose games call for another rank, by id.
pub async fn due(tx: &mut Tx, choice: MethodChoice) -> Result<Vec<PromotionView>> {
    tx.require(Permission::ReadPrivate)?;
    let judging = choice.read(tx)?;
    let (club, mut timelines, mut due) = (tx.club.clone(), Timelines::new(), Vec::new());
    for entry in club.listed().filter(|entry| entry.member.is_active() && entry.card.last_entry_at.is_some()) {
        let view = view(tx, entry.member.id, judging, &mut timelines).await?;
        if view.to_rank.is_some() {
            due.push(view);
        }
    }
    Ok(due)
}

/// Gives the member the rank that the games call for, from now. The points move only where ranks follow them.
pub async fn confirm(tx: &mut WriteTx, member: &MemberRef, choice: MethodChoice) -> Result<MemberView> {
    tx.require(Permission::ChangePoints)?;
    let was = members::to_change(tx, member)?;
    let judging = choice.read(tx)?;
    let PromotionView { rank, to_rank: Some(to_rank), period, .. } =
        view(tx, was.id, judging, &mut Timelines::new()).await?
    else {
        let detail = text!(
            "The member's games call for no change of rank.",
            "この会員は昇段・昇級、降段・降級の条件を満たしていません。"
        );
        return Err(Error::new(Code::NotEligible, detail));
    };
    let mut member = was.clone();
    let points_rank = was.rank().is_none().then_some(rank);
    member.add_rank(RankChange {
        rank: Some(to_rank),
        since: Some(tx.this_moment()),
        points_rank,
        earned_in: period.map(|period| (period.from, period.to)),
        ..RankChange::default()
    });
    adjustments::move_to_the_new_rank(tx, &mut member).await?;
    members::update(tx, &was, &member).await?;
    Ok(member_view(tx, member.id))
}

async fn view(
    tx: &mut Tx,
    member: MemberId,
    Judging { method, days }: Judging,
    timelines: &mut Timelines,
) -> Result<PromotionView> {
    let (rank, ranks) = (tx.strength_of(member).rank, tx.ranks());
    // A rank that follows the points has had the games that moved it.
    let since = match ranks.own_that_holds(tx.club.member(member).rank()) {
        Some(_) => tx.club.member(member).rank_changed_at(),
        None => rank_timeline::of(tx, member).await?.last_change(),
    };
    let since_the_change = Period { from: since.map(Bound::At), to: None };
    let counted_in = if method == Method::Period { Period::days(days.0, days.1) } else { since_the_change };
    let played = rated_games(tx, member, counted_in).await?;
    let (mut games, mut window, mut targets, mut period) = (Vec::new(), None, Vec::new(), None);
    let (change, wins_needed) = match (method, ranks.usual(rank).dan_number()) {
        (Method::Period, _) => {
            games.extend(played.iter().map(|game| counted(tx, member, game, None)));
            period = period_view(tx, member, days, &games);
            let wins = games.iter().filter(|game| game.won == Some(true)).count() as i64;
            period.as_ref().filter(|period| !period.is_used).map_or(
                (0, None),
                |PeriodView { rule, losses, to, .. }| {
                    (
                        rule.change(wins, *losses as i64),
                        rule.wins_needed(wins, *losses as i64).filter(|_| *to >= tx.today()),
                    )
                },
            )
        }
        (Method::Window, _) => {
            let band = *window.insert(window::band_of(&tx.rules().promotion_window, rank, &ranks));
            let latest = &played[played.len().saturating_sub(band.games)..];
            games.extend(latest.iter().map(|game| counted(tx, member, game, None)));
            let won: Vec<bool> = games.iter().map(|game| game.won == Some(true)).collect();
            (band.change(&won), Some(band.wins_needed(&won)))
        }
        (Method::Oteai, Some(dan)) => {
            for game in &played {
                if let Some(score) = oteai_score(tx, member, game, timelines).await? {
                    games.push(counted(tx, member, game, Some(score)));
                }
            }
            let scores: Vec<i64> = games.iter().filter_map(|game| game.score).collect();
            targets.extend(oteai::targets(dan, &scores));
            (i32::from(targets.iter().any(|target| target.met)), Some(oteai::wins_needed(dan, &scores)))
        }
        (Method::Oteai, None) => (0, None),
    };

    let to_rank = Some(ranks.moved(rank, change)).filter(|&to_rank| to_rank != rank);
    Ok(PromotionView {
        member: member_name(tx, member),
        method,
        rank,
        since: since.map(|at| tx.club.calendar.show(at)),
        eligible: to_rank.is_some() && change > 0,
        to_rank,
        change: to_rank.map_or(0, |to_rank| ranks.steps_above(to_rank, rank)),
        wins_needed: wins_needed.filter(|_| ranks.moved(rank, 1) != rank),
        window,
        targets,
        period,
        wins: games.iter().filter(|game| game.won == Some(true)).count(),
        games,
    })
}

/// `None` if the rules have no such promotion.
fn period_view(
    context: &Context,
    member: MemberId,
    (from, to): (Date, Date),
    games: &[CountedGame],
) -> Option<PeriodView> {
    let [wins, losses] = [true, false].map(|won| games.iter().filter(|game| game.won == Some(won)).count());
    let mut used = context.club.member(member).ranks.iter().filter_map(|step| step.earned_in);
    Some(PeriodView {
        from,
        to,
        rule: context.rules().promotion_period?,
        losses,
        percent: (wins + losses > 0).then(|| (1000.0 * wins as f64 / (wins + losses) as f64).round() / 10.0),
        is_used: used.any(|(first, last)| first <= to && from <= last),
    })
}

/// Those that were played out under the club's rules for a rated game.
async fn rated_games(tx: &mut Tx, member: MemberId, period: Period) -> Result<Vec<Game>> {
    let mut games = tx.db.games(&GameFilter { period, ..GameFilter::of(member) }).await?;
    let lines = tx.db.lines_of(member, games.first().map(|first| (first.at, 0)), i64::MAX).await?;
    let reasons: HashMap<_, _> = lines.into_iter().map(|line| (line.seq, line.not_counted)).collect();
    games.retain(|game| {
        matches!(reasons.get(&game.seq), Some(None | Some(NotCounted::Jigo | NotCounted::BeforeOpening)))
    });
    Ok(games)
}

async fn oteai_score(tx: &mut Tx, member: MemberId, game: &Game, timelines: &mut Timelines) -> Result<Option<i64>> {
    let (Some(color), Some(stones), Some(Komi::ZERO)) = (game.color_of(member), game.stones, game.komi) else {
        return Ok(None);
    };
    for id in game.players() {
        if let Entry::Vacant(vacant) = timelines.entry(id) {
            vacant.insert(rank_timeline::of(tx, id).await?);
        }
    }
    let ranks = tx.club.rules.at(game.at).ranks();
    let [mine, theirs] = [member, game.opponent_of(member)].map(|id| timelines[&id].at(game.at));
    let swing = match game.outcome {
        Outcome::Jigo => 0,
        _ if game.winner_id == Some(member) => oteai::SWING,
        _ => -oteai::SWING,
    };
    let both_dan = [mine, theirs].into_iter().all(|rank| ranks.usual(rank).dan_number().is_some());
    Ok(oteai::value(ranks.steps_above(theirs, mine), color, stones).filter(|_| both_dan).map(|value| value + swing))
}

fn counted(context: &Context, member: MemberId, game: &Game, score: Option<i64>) -> CountedGame {
    CountedGame {
        game: game.id,
        date: game.day,
        opponent: member_name(context, game.opponent_of(member)),
        color: game.color_of(member),
        won: game.winner_id.map(|winner| winner == member),
        score,
    }
}
