//! The members and games as the ratings want them, and what has been worked out from those so far.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use jiff::civil::Date;

use crate::club::chart::Chart;
use crate::club::views::MemberName;
use crate::error::Result;
use crate::handicap::Terms;
use crate::handicap::{Board, Color, Komi, Name, Rank, Stones};
use crate::ledger::{Context, Snapshot, Tx};
use crate::model::{Member, MemberId, MemberWithCard, Revision};
use crate::points::calendar::TICK;
use crate::points::ranks::Ranks;
use crate::points::rules::Rules;
use crate::rating::adviser::{Advice, Entrant, Estimate};
use crate::rating::glicko::Glicko;
use crate::rating::{PlayedGame, Worth, adviser, egf, ogs};
use crate::store::period::{Bound, Period};
use crate::store::rated_games::RatedGame;

pub struct Listed {
    pub member: MemberName,
    /// Settled.
    pub points: i64,
    /// With what is pending.
    pub total: i64,
    pub starting_rank: Rank,
    pub entrant: Entrant,
}

pub struct Scoresheet {
    /// With `day`: for which this holds.
    results: Revision,
    day: Date,
    /// By id.
    pub members: Vec<Listed>,
    pub played_games: Vec<PlayedGame>,
    last_game_at: Option<Timestamp>,
    pub worth: Worth,
    /// The adviser's points are [`Ranks::evened`] by these.
    pub scale: Ranks,
    egf: OnceLock<Vec<f64>>,
    ogs: OnceLock<Vec<Glicko>>,
    advice: OnceLock<Arc<Advice>>,
    /// Of today, from before the latest games.
    earlier_advice: Option<Arc<Advice>>,
}

impl Scoresheet {
    /// During a day's play it takes the games of an `earlier` sheet over, and reads only the new ones.
    pub(super) async fn read(tx: &mut Tx, to: Option<Bound>, earlier: Option<&Self>) -> Result<Self> {
        // Points from before they were put on another scale do not compare with today's.
        let rescaled_at = tx.db.last_rescaled().await?;
        let adjusted =
            tx.db.adjusted(None, Period { from: rescaled_at.map(|at| Bound::At(at + TICK)), to: None }).await?;
        let mut rescaled_to = HashMap::new();
        if let Some(at) = rescaled_at {
            rescaled_to.extend(
                tx.db.last_lines(None, Bound::At(at)).await?.iter().map(|line| (line.member_id, line.points_after)),
            );
        }
        let (club, day, ranks) = (tx.club.clone(), tx.today(), tx.ranks());
        let scale = if tx.rules().plays_by_its_own_ranks() { ranks.clone() } else { Ranks::default() };
        let listed = |entry @ MemberWithCard { member, card }: &MemberWithCard| {
            let evened = |points: i64| scale.evened(points as f64);
            let (points, adjusted) =
                (evened(card.balance.total), adjusted.get(&member.id).copied().unwrap_or_default());
            let started_at = rescaled_to.get(&member.id).copied().unwrap_or(member.opening_points);
            Listed {
                member: member.into(),
                points: card.balance.points(day),
                total: card.balance.total,
                starting_rank: starting_rank(&club, member, &ranks),
                entrant: Entrant {
                    placed_at: evened(started_at + adjusted.otherwise),
                    advised: points - evened(card.balance.total - adjusted.by_advice),
                    points,
                    is_active: member.is_active(),
                    is_guessed: entry.is_finding_their_level(),
                },
            }
        };
        let mut sheet = Self {
            results: club.results_revision,
            day,
            members: club.listed().map(|entry| listed(entry)).collect(),
            played_games: Vec::new(),
            last_game_at: None,
            worth: Worth::under(tx.rules()),
            scale: scale.clone(),
            egf: OnceLock::new(),
            ogs: OnceLock::new(),
            advice: OnceLock::new(),
            earlier_advice: None,
        };
        if let Some(earlier @ Self { results, played_games, last_game_at: Some(at), .. }) = earlier
            && tx.db.has_only_had_play_since(*results, *at).await?
        {
            sheet.played_games.clone_from(played_games);
            sheet.last_game_at = Some(*at);
            let advice = earlier.advice.get().or(earlier.earlier_advice.as_ref());
            sheet.earlier_advice = advice.filter(|_| earlier.day == day).cloned();
        }
        let period = Period { from: sheet.last_game_at.map(|at| Bound::At(at + TICK)), to };
        let add = |game: RatedGame| {
            sheet.last_game_at = Some(game.at);
            let played_game = played_game(&game, &sheet, &club);
            sheet.played_games.extend(played_game);
        };
        tx.db.each_rated_game(period, add).await?;
        Ok(sheet)
    }

    pub(super) fn holds_for(&self, context: &Context) -> bool {
        self.results == context.club.results_revision && self.day == context.today()
    }

    /// Indexes into `members`.
    pub(super) fn active(&self) -> impl Iterator<Item = usize> {
        (0..self.members.len()).filter(|&index| self.members[index].entrant.is_active)
    }

    pub fn index_of(&self, id: MemberId) -> Option<usize> {
        self.members.binary_search_by_key(&id, |listed| listed.member.id).ok()
    }

    pub fn egf(&self) -> &[f64] {
        self.egf.get_or_init(|| self.replay(egf::starting_rating, egf::replay))
    }

    pub fn ogs(&self) -> &[Glicko] {
        self.ogs.get_or_init(|| self.replay(ogs::starting_rating, ogs::replay))
    }

    fn replay<R>(&self, start: fn(Rank) -> R, replay: fn(&mut [R], &[PlayedGame])) -> Vec<R> {
        let mut ratings: Vec<R> = self.members.iter().map(|listed| start(listed.starting_rank)).collect();
        replay(&mut ratings, &self.played_games);
        ratings
    }

    pub fn estimates(&self) -> &[Estimate] {
        let advice = self.advice.get_or_init(|| {
            let entrants: Vec<Entrant> = self.members.iter().map(|listed| listed.entrant).collect();
            let (earlier, today) = (self.earlier_advice.as_deref(), day_number(self.day));
            adviser::advise_after(earlier, &entrants, &self.played_games, &self.worth, today).into()
        });
        &advice.estimates
    }
}

/// Opening points are on the scale of their own day, if the club has changed its table since.
fn starting_rank(club: &Snapshot, member: &Member, today: &Ranks) -> Rank {
    let then = club.rules.at(member.created_at).ranks();
    let ranks = if then.table() == today.table() { today } else { &then };
    let rank = ranks.usual(ranks.of_points(member.opening_points));
    Rank::from_level(rank.level().into())
}

/// How far the first player was ahead, in what the club's terms went by.
fn lead(points: [i64; 2], rules: &Rules, chart: &Chart) -> i64 {
    if rules.rank_table.is_some() || !chart.handicaps.uses_ranks() {
        return chart.handicaps.lead(points.map(|points| chart.handicaps.ranks.strength(None, points)));
    }
    let (lead, unit) = (points[0] - points[1], i64::from(rules.points_per_rank.get()));
    lead.signum() * ((lead.abs() + unit / 2) / unit)
}

/// What is not on record is taken from the table of the time. Odd sizes of board are left out.
fn played_game(game: &RatedGame, sheet: &Scoresheet, club: &Snapshot) -> Option<PlayedGame> {
    let board = Board::try_from(game.board).ok()?;
    let (mut players, mut terms) = (game.players, game.stones.zip(game.komi));
    if let Some(points) = game.points {
        let rules = club.rules.at(game.at);
        let chart = Chart::own(rules, board);
        let gap = lead(points, rules, &chart).unsigned_abs();
        let (cycle, lead) = (chart.cycle(u32::try_from(gap).ok()?), points[0] - points[1]);
        let weaker_has_black = !game.colors_known || lead <= 0;
        let due = cycle.iter().find(|terms| (terms.weaker_plays == Color::Black) == weaker_has_black);
        let stones = game.stones.or(due.map(|due| due.stones)).unwrap_or_default();
        let is_even = stones == Stones::NONE && game.even != Some(false);
        let usual_komi = if is_even { Komi::EVEN } else { Komi::ZERO };
        let is_as_played =
            |due: &&Terms| due.stones == stones && game.even.is_none_or(|even| even == (due.name == Name::EVEN));
        let komi = game.komi.or(due.filter(is_as_played).map(|due| due.komi)).unwrap_or(usual_komi);
        let is_drawn = is_even && (game.even.is_some() || due.is_none_or(|due| due.name == Name::EVEN));
        terms = (game.colors_known || !is_drawn).then_some((stones, komi));
        if !game.colors_known && lead > 0 {
            players.reverse();
        }
    }
    Some(PlayedGame {
        day: day_number(game.day),
        players: [sheet.index_of(players[0])?, sheet.index_of(players[1])?],
        score: game.winner.map_or(0.5, |winner| f64::from(winner == players[0])),
        terms,
        is_on_record: game.points.is_none(),
        board,
    })
}

fn day_number(day: Date) -> i32 {
    (day.duration_since(Date::default()).as_hours() / 24) as i32
}
