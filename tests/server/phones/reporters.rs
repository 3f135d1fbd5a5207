//! Both players and the desk report the same games, in every order, at once, and with retries.

use fastrand::Rng;

use super::*;

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// Members 1 and 2 and the desk, each at two servers of one club.
struct Reporters {
    club: TestClub,
    _second_server: TestClub,
    clients: [[Client; 2]; 3],
    days: usize,
}

impl Reporters {
    fn new(setting: &str) -> Self {
        let (club, [first, second, _]) = club_with_phones(setting);
        let second_server = club.second_server(Vec::new());
        let clients = [first, second, club.as_role("desk")].map(|client| {
            let mut at_the_other = client.clone();
            at_the_other.address.clone_from(&second_server.address);
            [client, at_the_other]
        });
        Self { club, _second_server: second_server, clients, days: 0 }
    }

    fn begin_a_day(&mut self) {
        self.days += 1;
        let day = jiff::civil::date(2026, 7, 1).saturating_add(jiff::Span::new().days(self.days as i64));
        self.club.set_time(&format!("{day}T12:00+09:00"));
    }

    /// `winner` is null for a jigo.
    fn send(&self, reporter: usize, server: usize, game: usize, winner: &Value) {
        let client = self.clients[reporter][server].with_header("idempotency-key", &format!("{}-{game}", self.days));
        let own = reporter as i64 + 1;
        match (reporter, winner.as_i64()) {
            (2, Some(winner)) => client.post("/games", json!({"winner": winner, "loser": 3 - winner})),
            (2, None) => client.post("/games", json!({"players": [1, 2], "outcome": "jigo"})),
            (_, Some(winner)) => client.report(3 - own, if winner == own { "won" } else { "lost" }),
            (_, None) => client.report(3 - own, "jigo"),
        }
        .ok();
    }

    #[track_caller]
    fn assert_each_counts_once(&self, played: &[Value]) {
        assert_eq!(winners(&self.club), played);
        assert_eq!(column(&self.club.list("/slips"), "status"), json!(vec!["confirmed"; played.len()]));
        let wins = |member: i64| played.iter().filter(|winner| **winner == member).count() as i64;
        assert_eq!(self.club.points()[..2], [171 + wins(1) - wins(2), 150 + wins(2) - wins(1)]);
    }
}

fn some_games(rng: &mut Rng, count: usize) -> Vec<Value> {
    (0..count).map(|_| [json!(1), json!(2), Value::Null][rng.usize(..3)].clone()).collect()
}

#[test]
fn one_game_counts_once_in_each_order_of_its_three_reporters() {
    for setting in ["confirmed", "trusted"] {
        let (mut reporters, mut played) = (Reporters::new(setting), Vec::new());
        for order in ORDERS {
            for winner in [json!(1), json!(2), Value::Null] {
                reporters.begin_a_day();
                for reporter in order {
                    reporters.send(reporter, 0, 0, &winner);
                }
                played.push(winner);
            }
        }
        reporters.assert_each_counts_once(&played);
    }
}

#[test]
fn a_days_games_count_once_however_the_reports_and_their_retries_are_interleaved() {
    let mut rng = Rng::with_seed(18);
    for setting in ["confirmed", "trusted"] {
        let (mut reporters, mut played) = (Reporters::new(setting), Vec::new());
        for _day in 0..12 {
            reporters.begin_a_day();
            let games = some_games(&mut rng, 3);
            let (mut turns, mut reported) = ([0, 1, 2].repeat(games.len()), [0; 3]);
            rng.shuffle(&mut turns);
            for reporter in turns {
                let (game, retried) = (reported[reporter], rng.usize(..=reported[reporter]));
                reporters.send(reporter, rng.usize(..2), game, &games[game]);
                reporters.send(reporter, rng.usize(..2), retried, &games[retried]);
                reported[reporter] += 1;
            }
            played.extend(games);
        }
        reporters.assert_each_counts_once(&played);
    }
}

#[test]
fn they_count_once_when_all_three_report_at_once_to_two_servers() {
    let mut rng = Rng::with_seed(19);
    for setting in ["confirmed", "trusted"] {
        let (mut reporters, mut played) = (Reporters::new(setting), Vec::new());
        for _day in 0..6 {
            reporters.begin_a_day();
            let games = some_games(&mut rng, 4);
            std::thread::scope(|scope| {
                // Each report is sent to both servers, as an impatient client's retry might be.
                for (reporter, server) in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1)] {
                    let (reporters, games) = (&reporters, &games);
                    scope.spawn(move || {
                        for (game, winner) in games.iter().enumerate() {
                            reporters.send(reporter, server, game, winner);
                        }
                    });
                }
            });
            played.extend(games);
        }
        reporters.assert_each_counts_once(&played);
    }
}
