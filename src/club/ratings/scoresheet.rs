//! The members and games as the ratings want them, and what has been worked out from those so far.

use std::sync::{Arc, OnceLock};

use jiff::civil::Date;

use crate::club::chart::Chart;
use crate::club::members::MemberName;
use crate::club::{Caller, Club, Context, Result, Session};
use crate::handicap::{Board, Color, Komi, Name, Rank, Stones};
use crate::rating::adviser::{self, Entrant, Estimate};
use crate::rating::glicko::Glicko;
use crate::rating::{Bout, Worth, egf, ogs};
use crate::store::counters::Counter;
use crate::store::members::Holder;
use crate::store::period::{Bound, Period};
use crate::store::rated_games::RatedGame;

pub struct Listed {
    pub member: MemberName,
    /// Settled.
    pub points: i64,
    pub starting_rank: Rank,
    pub entrant: Entrant,
}

pub struct Scoresheet {
    /// The ledger's number and the day, for which this holds.
    stamp: (i64, Date),
    /// By id.
    pub members: Vec<Listed>,
    pub bouts: Vec<Bout>,
    pub worth: Worth,
    egf: OnceLock<Vec<f64>>,
    ogs: OnceLock<Vec<Glicko>>,
    estimates: OnceLock<Vec<Estimate>>,
}

impl Scoresheet {
    pub fn index_of(&self, id: i64) -> Option<usize> {
        self.members.binary_search_by_key(&id, |listed| listed.member.id).ok()
    }

    pub fn egf(&self) -> &[f64] {
        self.egf.get_or_init(|| self.replay(egf::starting_rating, egf::replay))
    }

    pub fn ogs(&self) -> &[Glicko] {
        self.ogs.get_or_init(|| self.replay(ogs::starting_rating, ogs::replay))
    }

    fn replay<R>(&self, start: fn(Rank) -> R, replay: fn(&mut [R], &[Bout])) -> Vec<R> {
        let mut ratings: Vec<R> = self.members.iter().map(|listed| start(listed.starting_rank)).collect();
        replay(&mut ratings, &self.bouts);
        ratings
    }

    pub fn estimates(&self) -> &[Estimate] {
        self.estimates.get_or_init(|| {
            let entrants: Vec<Entrant> = self.members.iter().map(|listed| listed.entrant).collect();
            adviser::advise(&entrants, &self.bouts, &self.worth, day_number(self.stamp.1))
        })
    }
}

impl Club {
    /// Reads from a sheet that has every committed game, on a thread that serves no requests.
    /// One that stops at a bound is not kept.
    pub async fn with_scoresheet<T: Send + 'static>(
        &self,
        to: Option<Bound>,
        read: impl FnOnce(&Scoresheet) -> T + Send + 'static,
    ) -> Result<T> {
        let mut kept = self.0.sheet.clone().lock_owned().await;
        let (club, runtime) = (self.clone(), tokio::runtime::Handle::current());
        let work = tokio::task::spawn_blocking(move || {
            let sheet = runtime.block_on(async {
                let mut session = club.read(&Caller::default()).await?;
                let stamp = (session.db.count(Counter::Ledger).await?, session.today());
                match kept.as_ref().filter(|sheet| sheet.stamp == stamp && to.is_none()) {
                    Some(sheet) => Ok(sheet.clone()),
                    None => session.sheet(stamp, to).await.map(Arc::new),
                }
            })?;
            if to.is_none() {
                *kept = Some(sheet.clone());
            }
            drop(kept);
            Ok(read(&sheet))
        });
        work.await.expect("working out ratings does not panic")
    }
}

impl Session {
    async fn sheet(&mut self, stamp: (i64, Date), to: Option<Bound>) -> Result<Scoresheet> {
        let adjusted = self.db.adjusted(Period::default()).await?;
        let bands = self.rules().bands();
        let listed = |Holder { member, card }: Holder| Listed {
            member: (&member).into(),
            points: card.balance.points(stamp.1),
            starting_rank: bands.rank(member.opening_points),
            entrant: Entrant {
                placed_at: (member.opening_points + adjusted.get(&member.id).unwrap_or(&0)) as f64,
                points: card.balance.total as f64,
                is_active: member.active,
            },
        };
        let members = self.db.every_listed_holder().await?.into_iter().map(listed).collect();
        let (egf, ogs, estimates) = Default::default();
        let mut sheet =
            Scoresheet { stamp, members, bouts: Vec::new(), worth: Worth::under(self.rules()), egf, ogs, estimates };
        let club = self.club.clone();
        self.db
            .each_rated_game(to, |game| {
                let bout = bout(&game, &sheet, &club);
                sheet.bouts.extend(bout);
            })
            .await?;
        Ok(sheet)
    }
}

/// What is not on record is taken from the table of the time. Odd sizes of board are left out.
fn bout(game: &RatedGame, sheet: &Scoresheet, club: &Context) -> Option<Bout> {
    let board = Board::try_from(game.board).ok()?;
    let (mut players, mut terms) = (game.players, game.stones.zip(game.komi));
    if let Some(lead) = game.lead {
        let rules = club.rules.at(game.at);
        let chart = Chart::own(rules, board);
        let unit = if chart.system.uses_ranks() { rules.points_per_rank.get() } else { 1 };
        let cycle = chart.cycle(u32::try_from(lead.unsigned_abs()).ok()?.saturating_add(unit / 2) / unit);
        let weaker_has_black = !game.colors_known || lead <= 0;
        let due = cycle.iter().find(|terms| (terms.weaker_plays == Color::Black) == weaker_has_black);
        let stones = game.stones.or(due.map(|due| due.stones)).unwrap_or_default();
        let usual_komi = if stones == Stones::NONE { Komi::EVEN } else { Komi::ZERO };
        let komi = game.komi.or(due.filter(|due| due.stones == stones).map(|due| due.komi)).unwrap_or(usual_komi);
        let is_drawn = stones == Stones::NONE && due.is_none_or(|due| due.name == Name::EVEN);
        terms = (game.colors_known || !is_drawn).then_some((stones, komi));
        if !game.colors_known && lead > 0 {
            players.reverse();
        }
    }
    Some(Bout {
        day: day_number(game.day),
        players: [sheet.index_of(players[0])?, sheet.index_of(players[1])?],
        score: game.winner.map_or(0.5, |winner| f64::from(winner == players[0])),
        terms,
        is_on_record: game.lead.is_none(),
        board,
    })
}

fn day_number(day: Date) -> i32 {
    (day.duration_since(Date::default()).as_hours() / 24) as i32
}
