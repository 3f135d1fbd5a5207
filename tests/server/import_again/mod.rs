//! A file that is grown, mended, reordered, undone and imported again, by someone who answers each question truthfully.
//! The club then has the last file's games, once each.

mod file;

use std::collections::BTreeMap;

use self::file::{File, PLAYERS};
use crate::support::*;

const STEPS: usize = 5;
/// Each has a year of its own.
const CASES_IN_A_CLUB: usize = 25;

struct Secretary<'a> {
    club: &'a TestClub,
    file: File,
    query: String,
    year: u64,
    /// What has happened, for when it goes wrong.
    story: String,
}

/// What one import of the file asked, and what it made.
#[derive(Default)]
struct Session {
    questions: Vec<String>,
    imports: Vec<i64>,
    has_voided_by_hand: bool,
}

impl Secretary<'_> {
    /// By id: each in brief, and its date.
    fn standing(&self) -> BTreeMap<i64, (String, String)> {
        let games = self.club.list(&format!("/games?from={0}-01-01&to={0}-12-31&limit=1000", self.year));
        let entry = |game: &Value| {
            let (date, mut players) = (game["date"].as_str().unwrap(), [&game["players"][0], &game["players"][1]]);
            players.sort_by_key(|player| player["id"] != game["winner"]);
            let [winner, loser] = players.map(|player| player["name"].as_str().unwrap());
            (game["id"].as_i64().unwrap(), (self.file.in_brief(date, winner, loser), date.to_owned()))
        };
        games.as_array().unwrap().iter().map(entry).collect()
    }

    /// Whether the club has this game more often than the file does.
    fn is_outdated(&self, game: &Value) -> bool {
        let standing = self.standing();
        let Some((brief, _)) = game.as_i64().and_then(|id| standing.get(&id)) else { return false };
        standing.values().filter(|(other, _)| other == brief).count()
            > self.file.games().iter().filter(|own| *own == brief).count()
    }

    fn send(&self, more: &str) -> Reply {
        let date = self.file.date_of(self.file.meeting);
        self.club.send("POST", &format!("/imports?{}&date={date}&{more}", self.query), self.file.text())
    }

    fn import(&mut self, session: &mut Session) {
        let mut reply = self.send("");
        if reply.status == 409 {
            let question = reply.refused(409, "may_be_a_new_event")["code"].to_string();
            // The first table may by chance have the games of another case's.
            let is_the_first = self.standing().is_empty();
            session.questions.extend((!is_the_first).then_some(question));
            let is_new = session.imports.is_empty() && (self.file.is_a_new_event || is_the_first);
            reply = self.send(&format!("new_event={is_new}"));
        }
        let report = reply.ok();
        self.story += &format!("{}{} {:?} {:?}\n", self.file.text(), counts(&report), session.questions, rows(&report));
        session.imports.push(report["id"].as_i64().unwrap());
        let rows = report["rows"].as_array().unwrap();
        for row in rows.iter().filter(|row| row["status"] == "held") {
            session.questions.push(format!("{} {}", row["line"], row["code"]));
            let action = match row["code"].as_str().unwrap() {
                "crossed_out" => "ignore",
                "possible_correction" if self.is_outdated(&row["game"]) => "replace",
                "possible_correction" => "add",
                _ => panic!("{row}\n{}", self.story),
            };
            let settle = |action| {
                self.club
                    .post(&format!("/imports/{}/rows/{}/settle", report["id"], row["id"]), json!({"action": action}))
            };
            let reply = settle(action);
            // Another row has corrected that game, and left one like it.
            let settled = if reply.status == 422 { settle("add") } else { reply }.ok();
            self.story += &format!("{action} on line {}: {} {}\n", row["line"], settled["status"], settled["game"]);
        }
        // Only a row that was taken out is just listed. A mended one must be asked about.
        for row in rows.iter().filter(|row| row["game"].is_number() && self.file.has_lost_a_row) {
            if self.is_outdated(&row["game"]) && (row["code"] == "row_gone" || row["status"] == "held") {
                self.club.delete(&format!("/games/{}", row["game"])).ok();
                session.has_voided_by_hand = true;
            }
        }
        if report["warnings"].to_string().contains("withdrawals_waiting") && session.imports.len() == 1 {
            self.import(session);
        }
    }

    fn bring_it_in(&mut self) -> Session {
        let (before, mut session) = (self.standing(), Session::default());
        self.import(&mut session);
        let after = self.standing();
        let mut games: Vec<String> = after.values().map(|(brief, _)| brief.clone()).collect();
        games.sort();
        assert_eq!(games, self.file.games(), "{}", self.story);
        for (id, (brief, date)) in &after {
            let had_another_day = before.get(id).is_some_and(|(was, day)| was == brief && day != date);
            assert!(!had_another_day, "game {id} has moved\n{}", self.story);
        }
        let again = self.send("dry_run").ok();
        let is_at_rest =
            ["added", "updated", "withdrawn", "held", "invalid"].iter().all(|count| again["counts"][count] == 0);
        assert!(is_at_rest && !again["warnings"].to_string().contains("new_event"), "{again}\n{}", self.story);
        session
    }

    fn step(&mut self) {
        let (before, first) = (self.standing(), self.bring_it_in());
        if self.file.rng.u8(..3) == 0 && !first.has_voided_by_hand {
            for import in first.imports.iter().rev() {
                self.club.post(&format!("/imports/{import}/undo"), json!({})).ok();
            }
            self.story += "undone\n";
            assert_eq!(self.standing(), before, "{}", self.story);
            if self.file.rng.bool() && !self.file.is_a_new_event {
                return;
            }
            assert_eq!(self.bring_it_in().questions, first.questions, "{}", self.story);
        }
        self.file.has_gone_in();
    }
}

#[test]
fn a_file_that_comes_again_leaves_the_club_with_its_games_once_each() {
    for seeds in seeds(0..25).chunks(CASES_IN_A_CLUB) {
        let club = TestClub::new();
        for name in PLAYERS {
            club.add(json!({"name": name, "points": 150}));
        }
        for (year, &seed) in (2000..).zip(seeds) {
            let query = format!("source={seed}&mode={}", if seed % 2 == 0 { "append" } else { "sync" });
            let mut secretary =
                Secretary { club: &club, file: File::new(seed, year), story: format!("{query}\n"), query, year };
            secretary.file.grow();
            secretary.file.grow();
            for _ in 0..STEPS {
                secretary.step();
                for _ in 0..secretary.file.rng.u8(1..=2) {
                    if !secretary.file.is_a_new_event {
                        secretary.file.change();
                    }
                }
            }
        }
    }
}
