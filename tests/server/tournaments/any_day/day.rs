//! A day's play, and the organiser's own notes of it.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::support::*;

pub const PRIZES: [i64; 3] = [6, 4, 2];
const MEMBERS: i64 = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// By so many points.
    Won(i64),
    Forfeited,
    Jigo,
}

#[derive(Clone, Debug)]
pub struct Note {
    pub game: i64,
    pub round: i64,
    /// The winner first.
    pub players: [i64; 2],
    pub end: End,
}

pub struct Day {
    pub club: TestClub,
    rng: Rng,
    pub format: &'static str,
    pub team_size: Option<i64>,
    /// Each entrant's team, or else their own number.
    pub sides: BTreeMap<i64, String>,
    pub notes: Vec<Note>,
    pub withdrawn: BTreeSet<i64>,
    no_shows: BTreeSet<i64>,
    absences: BTreeSet<(i64, i64)>,
    pub rounds: i64,
}

pub fn players_of(pairing: &Value) -> [i64; 2] {
    ["black", "white"].map(|color| pairing[color]["id"].as_i64().unwrap())
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

impl Day {
    pub fn begin(seed: u64, format: &'static str, team_size: Option<i64>) -> Self {
        let (club, mut rng) = (TestClub::new(), Rng::with_seed(seed));
        let roster: String = (1..=MEMBERS).map(|id| format!("Player {id},100,5k\n")).collect();
        club.import("", format!("name,points,rank\n{roster}"));
        let mut settings = json!({
            "name": "Cup", "format": format, "team_size": team_size, "system": "even", "rated": false, "jigo": "half",
            "prizes": PRIZES, "promotions": [{"wins": 3, "up": 2}, {"place": 2, "up": 1}], "third_place": rng.bool(),
        });
        if team_size.is_none() && format != "match" && format != "knockout" {
            settings["tiebreaks"] = json!(["score", "sos", "margin"]);
        }
        club.post("/tournaments", settings).ok();
        let (sides, notes, rounds) = (BTreeMap::new(), Vec::new(), 0);
        let (withdrawn, no_shows, absences) = Default::default();
        let mut day = Self { club, rng, format, team_size, sides, notes, withdrawn, no_shows, absences, rounds };
        let entrants = day.rng.i64(4..=7) * team_size.unwrap_or(1) - day.rng.i64(0..=1);
        for _ in 0..entrants {
            day.enter(entrants);
        }
        day
    }

    pub fn has_teams(&self) -> bool {
        self.team_size.is_some() || self.format == "match"
    }

    fn enter(&mut self, field: i64) {
        let member = self.sides.len() as i64 + 1;
        let teams = self.team_size.map_or(2, |size| (field + 1) / size);
        let team = self.has_teams().then(|| format!("Team {}", member % teams));
        let absent: Vec<i64> = (1..=4).filter(|_| self.format != "knockout" && self.rng.u8(..12) == 0).collect();
        let entry = json!({"team": team, "seed": member, "absent": absent});
        self.club.put(&format!("/tournaments/1/entrants/{member}"), entry).ok();
        self.sides.insert(member, team.unwrap_or(member.to_string()));
        self.absences.extend(absent.into_iter().map(|round| (member, round)));
        if self.rng.u8(..7) == 0 {
            self.no_shows.insert(member);
        }
    }

    pub fn is_there(&self, member: i64, round: i64) -> bool {
        !self.withdrawn.contains(&member) && !self.absences.contains(&(member, round))
    }

    pub fn round(&self, round: i64) -> Value {
        self.club.get(&format!("/tournaments/1/rounds/{round}")).ok()
    }

    /// False once the day is over.
    pub fn play_a_round(&mut self) -> bool {
        if self.format == "season" {
            return self.play_an_ordinary_game();
        }
        if !self.pair() {
            return false;
        }
        if self.rng.u8(..3) == 0 && !self.has_teams() {
            self.swap();
        }
        let stops_short = self.rng.u8(..8) == 0;
        while let Some(open) = self.open_tables().first().copied() {
            if stops_short && self.rng.bool() {
                return false;
            }
            self.settle(open);
        }
        self.come_and_go();
        if self.rng.u8(..4) == 0 && self.format != "knockout" {
            self.correct_a_result();
        }
        self.rounds < 8
    }

    fn play_an_ordinary_game(&mut self) -> bool {
        let mut there: Vec<i64> = self.sides.keys().copied().filter(|id| !self.no_shows.contains(id)).collect();
        self.rng.shuffle(&mut there);
        let [winner, loser, ..] = there[..] else { return false };
        let end = End::Won(self.rng.i64(1..9));
        self.record([winner, loser], end);
        self.notes.len() < 9
    }

    fn pair(&mut self) -> bool {
        let mut reply = self.club.post("/tournaments/1/rounds", json!({}));
        if reply.status == 201 {
            self.check_the_pairing(&reply.ok());
        } else if reply.text().contains("no_more_rounds") && matches!(self.format, "swiss" | "mcmahon") {
            self.check_that_a_repeat_is_needed();
            reply = self.club.post("/tournaments/1/rounds", json!({"allow_repeats": true}));
        }
        assert!([201, 409].contains(&reply.status), "{}", reply.text());
        self.rounds += i64::from(reply.status == 201);
        reply.status == 201
    }

    fn open_tables(&self) -> Vec<[i64; 2]> {
        let round = self.round(self.rounds);
        let is_open = |pairing: &&Value| pairing["game"].is_null() && pairing["cancelled"] == false;
        items(&round["pairings"]).iter().filter(is_open).map(players_of).collect()
    }

    /// Gives the round again, with each member replaced as `seat` says, and one table cancelled.
    fn give_again(&self, seat: impl Fn(i64) -> i64, cancelled: Option<[i64; 2]>) -> Reply {
        let (round, mut pairings) = (self.round(self.rounds), Vec::<Value>::new());
        for pairing in items(&round["pairings"]) {
            let [black, white] = players_of(pairing).map(&seat);
            // A replay is given with its first game.
            pairings.retain(|given| given["black"] != black);
            let cancelled = pairing["cancelled"] == true || cancelled == Some([black, white]);
            pairings.push(json!({"black": black, "white": white, "cancelled": cancelled}));
        }
        let byes: Vec<i64> = items(&round["byes"]).iter().map(|bye| seat(bye["id"].as_i64().unwrap())).collect();
        self.club.put(&format!("/tournaments/1/rounds/{}", self.rounds), json!({"pairings": pairings, "byes": byes}))
    }

    fn swap(&mut self) {
        if self.format == "knockout" && self.rounds > 1 {
            return;
        }
        let [one, other] = [(); 2].map(|()| self.rng.i64(1..=self.sides.len() as i64));
        let swapped = |member| {
            if member == one {
                other
            } else if member == other {
                one
            } else {
                member
            }
        };
        let reply = self.give_again(swapped, None);
        assert!([200, 422].contains(&reply.status), "{}", reply.text());
    }

    fn settle(&mut self, table: [i64; 2]) {
        let mut players = table;
        self.rng.shuffle(&mut players);
        players.sort_by_key(|member| self.no_shows.contains(member));
        let missing = players.iter().filter(|member| self.no_shows.contains(member)).count();
        let end = match (missing, self.rng.u8(..10)) {
            (2, _) | (1, 0..=4) | (0, 0) => return drop(self.give_again(|member| member, Some(table)).ok()),
            (1, _) => End::Forfeited,
            (_, 1) => End::Jigo,
            _ => End::Won(self.rng.i64(1..9)),
        };
        self.record(players, end);
    }

    fn record(&mut self, players: [i64; 2], end: End) {
        let mut game = match end {
            End::Won(by) => json!({"black": players[0], "white": players[1], "result": format!("B+{by}")}),
            End::Forfeited => json!({"winner": players[0], "loser": players[1], "outcome": "forfeit"}),
            End::Jigo => json!({"players": players, "outcome": "jigo"}),
        };
        game["tournament"] = json!((self.format != "season").then_some(1));
        game["again"] = json!(true);
        let game = self.club.play(game)["id"].as_i64().unwrap();
        self.notes.push(Note { game, round: self.rounds, players, end });
    }

    fn come_and_go(&mut self) {
        let leaver = self.rng.i64(1..=self.sides.len() as i64);
        if self.no_shows.contains(&leaver) || self.rng.u8(..3) == 0 {
            self.club.put(&format!("/tournaments/1/entrants/{leaver}"), json!({"withdrawn": true})).ok();
            self.withdrawn.insert(leaver);
        }
        if self.rng.u8(..4) == 0 && self.format != "knockout" && (self.sides.len() as i64) < MEMBERS {
            self.enter(3 * self.team_size.unwrap_or(1));
        }
    }

    pub fn correct_a_result(&mut self) {
        let won = self.notes.iter_mut().filter(|note| matches!(note.end, End::Won(_)));
        // A season's games move the cards, which are compared.
        let Some(note) = self.rng.choice(Vec::from_iter(won)).filter(|_| self.format != "season") else { return };
        note.players.reverse();
        note.end = End::Won(5);
        let game = json!({"black": note.players[0], "white": note.players[1], "result": "B+5"});
        self.club.patch(&format!("/games/{}", note.game), game).ok();
    }

    /// Each member's points and rank.
    pub fn cards(&self) -> Vec<(i64, String)> {
        let card = |member: &Value| (member["points"].as_i64().unwrap(), member["rank"].as_str().unwrap().to_owned());
        items(&self.club.list("/members")).iter().map(card).collect()
    }
}
