//! Two members and the desk report a day's games on the pages, tap by tap and in any order. The club ends with just the
//! games that were played, or with a report that the desk is shown.

use std::collections::{HashMap, VecDeque};

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};

use super::*;

const DESK: usize = 2;

struct Reporter {
    device: Client,
    /// The games that they will report, from 0.
    to_report: VecDeque<usize>,
    /// Takes "a new game" to mean one that they have not reported themselves.
    is_hasty: bool,
    screen: Screen,
}

#[derive(Default)]
enum Screen {
    #[default]
    Away,
    /// A form, and the button that they are about to press.
    Before(Form, (String, String)),
    WhichGame(String),
}

struct Day<'a> {
    club: &'a TestClub,
    rng: Rng,
    now: Timestamp,
    reporters: [Reporter; 3],
    /// Each game's winner. Null is a jigo.
    games: Vec<Value>,
    played: usize,
    /// For each game that the club has been told of, who was first.
    told_by: Vec<usize>,
    slips: HashMap<usize, String>,
    boards: HashMap<usize, i64>,
    story: String,
}

impl Day<'_> {
    fn let_time_pass(&mut self, minutes: i64) {
        self.now += SignedDuration::from_mins(minutes) + SignedDuration::from_secs(1);
        self.club.set_time(&self.now.to_string());
    }

    fn play_the_next(&mut self) {
        let is_free = self.told_by.len() == self.played && self.club.get("/room").ok()["boards"] == json!([]);
        if is_free && self.rng.u8(..3) == 0 {
            let board = self.club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
            self.boards.insert(self.played, board["id"].as_i64().unwrap());
        }
        self.story += &format!("game {} is played, on board {:?}\n", self.played, self.boards.get(&self.played));
        self.let_time_pass(30);
        self.played += 1;
    }

    /// Nobody passes a game over that the club has not been told of.
    fn can_go_on(&self, reporter: usize) -> bool {
        self.reporters[reporter].to_report.front().is_some_and(|&game| game < self.played && game <= self.told_by.len())
    }

    fn step(&mut self, reporter: usize) {
        let game = self.reporters[reporter].to_report[0];
        let device = self.reporters[reporter].device.clone();
        self.reporters[reporter].screen = match std::mem::take(&mut self.reporters[reporter].screen) {
            Screen::Away if reporter == DESK => self.open_the_desk(&device, game),
            Screen::Away => self.open_a_phone(&device, reporter, game),
            Screen::WhichGame(address) => self.read_the_question(&device, reporter, game, &address),
            Screen::Before(form, (name, value)) => {
                let reply = form.send(&device, &[(&name, &value)]);
                self.story += &format!("{} {reporter} on game {game}: {name}={value}, {}\n", self.now, reply.status);
                self.read_the_answer(&device, reporter, game, &form, &reply)
            }
        };
    }

    fn open_the_desk(&mut self, desk: &Client, game: usize) -> Screen {
        let button = self.games[game].as_i64().map_or(pair("outcome", "jigo"), |winner| pair("winner", winner));
        let Some(board) = self.boards.get(&game) else {
            return Screen::Before(desk.form("/?a=1&b=2", "/desk/games"), button);
        };
        let mut forms = Form::all_in(&desk.get("~/").text()).into_iter();
        match forms.find(|form| form.action == format!("/desk/boards/{board}/finish")) {
            Some(form) => Screen::Before(form, button),
            None => self.be_done(DESK, game),
        }
    }

    fn open_a_phone(&mut self, phone: &Client, member: usize, game: usize) -> Screen {
        let own_page = phone.get("~/me");
        if let Some(slip) = self.slips.get(&game).filter(|_| self.rng.bool())
            && card_of(&own_page, slip).contains("Is it right?")
            && place_on(&card_of(&own_page, slip)) == game
        {
            return Screen::Before(own_page.form(&format!("/me/slips/{slip}/confirm")), pair("", ""));
        }
        let result = match self.games[game].as_u64() {
            Some(winner) if winner as usize == member + 1 => "won",
            Some(_) => "lost",
            None => "jigo",
        };
        Screen::Before(phone.form(&against(member), &against(member)), pair("result", result))
    }

    fn read_the_question(&mut self, phone: &Client, member: usize, game: usize, address: &str) -> Screen {
        let page = phone.get(&format!("~{address}"));
        let text = page.text();
        let choices: Vec<&str> =
            text.split("choice\"").skip(1).filter(|choice| choice.contains("of the day")).collect();
        let has_come_from_the_opponent = self.told_by.get(game) == Some(&(1 - member));
        let own = choices[game.min(choices.len() - 1)];
        if !own.starts_with(" name=") {
            return self.be_done(member, game);
        }
        let choice = if self.reporters[member].is_hasty && has_come_from_the_opponent {
            choices[choices.len() - 1]
        } else {
            own
        };
        let attributes: Vec<&str> = choice.split('"').collect();
        Screen::Before(page.form(&against(member)), pair(attributes[1], attributes[3]))
    }

    fn read_the_answer(&mut self, device: &Client, reporter: usize, game: usize, sent: &Form, reply: &Reply) -> Screen {
        if reply.status == 412 {
            return Screen::Away;
        }
        if reply.status == 409 {
            let answers = reply.text();
            let is_that_game = answers.contains("name=\"same\"") && game < self.told_by.len();
            let answer = match reporter {
                DESK if is_that_game => "same",
                DESK => "confirmed",
                _ => "sure",
            };
            return Screen::Before(reply.form(&sent.action), pair(answer, 1));
        }
        let address = reply.leads_to();
        if address.starts_with("/me/opponents") {
            return Screen::WhichGame(address.to_owned());
        }
        if let Some(slip) = address.strip_prefix("/me?slip=") {
            // It has confirmed an earlier game, and the page says so.
            if place_on(&card_of(&device.get(&format!("~{address}")), slip)) < game {
                return Screen::Away;
            }
            self.slips.entry(game).or_insert(slip.to_owned());
        }
        self.be_done(reporter, game)
    }

    fn be_done(&mut self, reporter: usize, game: usize) -> Screen {
        self.reporters[reporter].to_report.pop_front();
        self.told_by.extend((game == self.told_by.len()).then_some(reporter));
        Screen::Away
    }

    fn run(&mut self) {
        while self.reporters.iter().any(|reporter| !reporter.to_report.is_empty()) {
            match self.rng.usize(..4) {
                3 if self.played < self.games.len() => self.play_the_next(),
                reporter @ ..3 if self.can_go_on(reporter) => {
                    let minutes = self.rng.choice([0, 0, 0, 0, 1, 15]).unwrap();
                    self.let_time_pass(minutes);
                    self.step(reporter);
                }
                _ => {}
            }
        }
    }

    /// Says whether the desk was left with something to decide.
    fn check(&self) -> bool {
        let (club, story) = (self.club, &self.story);
        let open = club.list("/slips?open").as_array().unwrap().clone();
        let is_in_doubt = !open.is_empty() && self.reporters.iter().any(|reporter| reporter.is_hasty);
        if !open.is_empty() {
            assert_says(&self.reporters[DESK].device.words("/"), &format!("{} reported result", open.len()));
        }
        for slip in &open {
            assert!(is_in_doubt || slip["status"] == "waiting", "{slip}\n{story}");
            confirm(club, slip["id"].as_i64().unwrap()).ok();
        }
        let day = club.get("/room").ok()["date"].as_str().unwrap().to_owned();
        let recorded = column(&club.list(&format!("/games?from={day}")), "winner");
        let sorted = |winners: &[Value]| {
            let mut winners: Vec<_> = winners.iter().map(Value::as_i64).collect();
            winners.sort();
            winners
        };
        assert!(is_in_doubt || sorted(recorded.as_array().unwrap()) == sorted(&self.games), "{recorded}\n{story}");
        is_in_doubt
    }
}

fn pair(name: &str, value: impl ToString) -> (String, String) {
    (name.to_owned(), value.to_string())
}

fn against(member: usize) -> String {
    format!("/me/opponents/{}", 2 - member)
}

fn card_of(page: &Reply, slip: &str) -> String {
    let text = page.text();
    text.split(&format!("id=\"slip-{slip}\"")).nth(1).unwrap_or_default().split("</form>").next().unwrap().to_owned()
}

/// Which of the day's games a slip's card says that it is, from 0.
fn place_on(card: &str) -> usize {
    (0..9).find(|place| card.contains(&format!("Game {} of the day", place + 1))).unwrap_or(0)
}

#[test]
fn the_club_ends_with_the_games_that_were_played_or_the_desk_is_shown_a_report() {
    let (seeds, mut days_in_doubt) = (seeds(0..80), 0);
    for (setting, seeds) in ["confirmed", "trusted"].into_iter().cycle().zip(seeds.chunks(40)) {
        let (club, [first, second, _]) = club_with_phones(setting);
        let devices = [first, second, club.device("desk")];
        for (days, &seed) in (1..).zip(seeds) {
            let mut rng = Rng::with_seed(seed);
            let games: Vec<Value> = (0..rng.usize(1..=3))
                .map(|_| rng.choice([json!(1), json!(1), json!(1), json!(2), Value::Null]).unwrap())
                .collect();
            let who_reports: Vec<u8> = games.iter().map(|_| rng.u8(1..8)).collect();
            let reporters = [0, 1, DESK].map(|index| Reporter {
                device: devices[index].clone(),
                to_report: (0..games.len()).filter(|&game| who_reports[game] & (1 << index) != 0).collect(),
                is_hasty: index != DESK && rng.u8(..3) == 0,
                screen: Screen::Away,
            });
            let mut day = Day {
                club: &club,
                now: "2026-06-10T09:00+09:00".parse::<Timestamp>().unwrap() + SignedDuration::from_hours(24 * days),
                story: format!("seed {seed}, {setting}: {games:?}, reported by {who_reports:?}\n"),
                rng,
                reporters,
                games,
                played: 0,
                told_by: Vec::new(),
                slips: HashMap::new(),
                boards: HashMap::new(),
            };
            day.let_time_pass(0);
            day.run();
            days_in_doubt += usize::from(day.check());
        }
    }
    assert!(4 * days_in_doubt < seeds.len(), "{days_in_doubt} days were left to the desk");
}

#[test]
fn a_rematch_counts_once_when_both_call_it_a_new_game_and_the_second_has_seen_the_first() {
    for setting in ["confirmed", "trusted"] {
        let (club, [first, second, _]) = club_with_phones(setting);
        first.report(2, "won").ok();
        second.report(1, "lost").ok();
        first.submit(&against(0), &[("result", "won"), ("none_of", "1"), ("sure", "1")]).leads_to();
        second.submit(&against(1), &[("result", "lost"), ("none_of", "2"), ("sure", "1")]).leads_to();
        assert_eq!((winners(&club), club.list("/slips?open")), (vec![json!(1); 2], json!([])));
    }
}
