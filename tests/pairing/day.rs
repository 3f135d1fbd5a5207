//! A tournament of even games, played with random results.

use std::collections::BTreeMap;

use fastrand::Rng;
use jiff::Timestamp;
use jiff::civil::Date;
use teai::handicap::{Rank, System};
use teai::internal::Rules;
use teai::internal::tournament::*;

pub struct Day {
    pub event: Event,
    /// Kept here as the results are drawn, so that the checks do not lean on the code that they check.
    pub history: History,
}

#[derive(Default)]
pub struct History {
    pub half_points: BTreeMap<EntrantId, i64>,
    /// Each player with an opponent, or with none for a bye.
    pub met: Vec<(EntrantId, Option<EntrantId>)>,
    /// Each player with the sign of their lead over an opponent.
    pub drawn: Vec<(EntrantId, i64)>,
    pub whites_less_blacks: BTreeMap<EntrantId, i64>,
}

impl Day {
    pub fn new(format: Format, entrants: usize, seed: u64) -> Self {
        let tournament = Tournament {
            id: TournamentId(1),
            name: "Cup".to_owned(),
            format,
            settings: Settings::default(),
            seed: seed as i64,
            created_at: Timestamp::UNIX_EPOCH,
            finished_at: None,
            prizes_given: Vec::new(),
            clubs_jigo: None,
            last_game: None,
            prizes_at: None,
        };
        let event = Event {
            tournament,
            players: BTreeMap::new(),
            pairings: Vec::new(),
            games: Vec::new(),
            handicaps: Handicaps::other(&Rules::default(), System::preset("even").unwrap()),
            jigo: Jigo::Half,
            kept_apart: std::collections::HashSet::new(),
            board_wins: None,
        };
        let mut day = Self { event, history: History::default() };
        for _ in 0..entrants {
            day.enter();
        }
        day
    }

    pub fn enter(&mut self) {
        let number = self.event.players.len() as i64 + 1;
        let strength = Strength { points: 100, rank: Rank::from_level(0).into() };
        let entrant = Entrant::new(EntrantId(number), self.event.tournament.id, MemberId(number), strength);
        self.history.half_points.insert(entrant.id, 0);
        self.history.whites_less_blacks.insert(entrant.id, 0);
        self.event.players.insert(entrant.id, Player { entrant, class: None, on_entry: strength, strength });
    }

    pub fn play(&mut self, seats: &[Seat], rng: &mut Rng, allows_jigo: bool) {
        let round = self.event.rounds_paired() + 1;
        for seat in seats {
            let (id, table_number) = (PairingId(self.event.pairings.len() as i64 + 1), seat.slot + 1);
            let mut pairing =
                Pairing { id, table_number, ..Pairing::new(self.event.tournament.id, round, *seat, Date::ZERO) };
            match seat.who {
                Seated::Game(meeting) => {
                    let is_jigo = allows_jigo && rng.u8(..6) == 0;
                    let winner = rng.choice(meeting.players.black_first()).filter(|_| !is_jigo);
                    pairing.game_id = Some(self.record(meeting.players, winner));
                }
                Seated::Bye(bye) => {
                    self.history.met.push((bye, None));
                    *self.history.half_points.entry(bye).or_default() += 2;
                }
            }
            self.event.pairings.push(pairing);
        }
    }

    fn record(&mut self, players: ByColor<EntrantId>, winner: Option<EntrantId>) -> GameId {
        let (history, ByColor { black, white }) = (&mut self.history, players);
        let lead = (history.half_points[&black] - history.half_points[&white]).signum();
        for (player, opponent, lead, color) in [(black, white, lead, -1), (white, black, -lead, 1)] {
            history.met.push((player, Some(opponent)));
            history.drawn.push((player, lead));
            *history.whites_less_blacks.entry(player).or_default() += color;
            *history.half_points.entry(player).or_default() +=
                winner.map_or(1, |winner| 2 * i64::from(winner == player));
        }
        let id = GameId(self.event.games.len() as i64 + 1);
        let outcome = if winner.is_some() { Outcome::Win } else { Outcome::Jigo };
        self.event.games.push(Played {
            even: None,
            id,
            day: Date::ZERO,
            players,
            colors_known: true,
            outcome,
            winner,
            margin: None,
            stones: None,
            komi: None,
        });
        id
    }
}
