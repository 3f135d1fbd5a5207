//! The year's report, against a naive count of a year that has everything in it.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use jiff::civil::{Date, date};

use super::*;

pub type Tables = BTreeMap<String, Vec<Vec<String>>>;

/// What the secretary would note on paper in one year.
#[derive(Default)]
struct Notes {
    members_at_the_start: usize,
    points_at_the_start: BTreeMap<i64, i64>,
    changes: Vec<(Date, &'static str, i64)>,
    games: Vec<[i64; 2]>,
    visits: BTreeSet<(Date, i64)>,
    payments: Vec<(Date, &'static str, i64)>,
    dues_paid: BTreeSet<i64>,
}

struct Play {
    club: TestClub,
    rng: Rng,
    members: BTreeSet<i64>,
    points: BTreeMap<i64, i64>,
    fee: i64,
    notes: Notes,
}

fn is_a_child(member: i64) -> bool {
    member % 4 == 0
}

fn prices(fee: i64) -> Value {
    json!([
        {"name": "Dues", "amount": 6000, "per": "year"},
        {"name": "Fee", "amount": fee, "per": "visit"},
        {"name": "Child", "amount": 100, "per": "visit", "group": "Children"},
    ])
}

impl Play {
    fn new(seed: u64) -> Self {
        let club = TestClub::new();
        club.set_time("2026-12-20T12:00+09:00");
        club.patch(
            "/club",
            json!({"prices": prices(300), "year_starts_in": 1, "uses_groups": true, "uses_attendance": true, "uses_awards": true}),
        )
        .ok();
        let mut play = Self {
            club,
            rng: Rng::with_seed(seed),
            members: BTreeSet::new(),
            points: BTreeMap::new(),
            fee: 300,
            notes: Notes::default(),
        };
        (0..9).for_each(|_| _ = play.add_a_member());
        play
    }

    fn add_a_member(&mut self) -> i64 {
        let (id, points) = (self.points.len() as i64 + 1, self.rng.i64(100..200));
        let groups = Vec::from_iter(is_a_child(id).then_some("Children"));
        let member = json!({"name": format!("=Player <{id}>"), "number": id.to_string(), "points": points, "newcomer": false, "groups": groups});
        assert_eq!(self.club.add(member), id);
        self.members.insert(id);
        self.points.insert(id, points);
        self.notes.points_at_the_start.insert(id, points);
        id
    }

    fn someone(&mut self) -> i64 {
        *self.rng.choice(&self.members).unwrap()
    }

    fn meet(&mut self, day: Date) {
        for _ in 0..4 {
            let pair @ [winner, loser] = [self.someone(), self.someone()];
            if winner == loser {
                continue;
            }
            self.club.win(winner, loser);
            self.notes.games.push(pair);
            for (member, step) in [(winner, 1), (loser, -1)] {
                *self.points.get_mut(&member).unwrap() += step;
                if self.notes.visits.insert((day, member)) {
                    self.club.put(&format!("/members/{member}/fees/{day}"), json!({})).ok();
                    self.notes.payments.push(if is_a_child(member) {
                        (day, "Child", 100)
                    } else {
                        (day, "Fee", self.fee)
                    });
                }
                if self.rng.bool() && self.notes.dues_paid.insert(member) {
                    self.club.post("/payments", json!({"member": member, "price": "Dues"})).ok();
                    self.notes.payments.push((day, "Dues", 6000));
                }
            }
        }
    }

    /// Someone is entered a second time, pays under that name, and is merged.
    fn mend_a_duplicate(&mut self, day: Date) {
        let (member, duplicate) = (self.someone(), self.add_a_member());
        self.club.post("/payments", json!({"member": duplicate, "price": "Dues", "amount": 10})).ok();
        self.club.post(&format!("/members/{duplicate}/merge"), json!({"into": member})).ok();
        if is_a_child(duplicate) && !is_a_child(member) {
            self.club.patch(&format!("/members/{member}"), json!({"groups": []})).ok();
        }
        self.members.remove(&duplicate);
        self.notes.payments.push((day, "Dues", 10));
        self.notes.dues_paid.insert(member);
    }

    fn play_a_year(&mut self, year: i16) {
        self.notes = Notes {
            members_at_the_start: self.members.len(),
            points_at_the_start: self.points.clone(),
            ..Notes::default()
        };
        for month in 1..=12 {
            let day = date(year, month, self.rng.i8(2..=27));
            self.club.set_time(&format!("{day}T13:00+09:00"));
            match month {
                2 | 9 => {
                    let member = self.add_a_member();
                    self.notes.changes.push((day, "joined", member));
                }
                4 | 11 => {
                    let member = self.someone();
                    self.club.patch(&format!("/members/{member}"), json!({"active": false})).ok();
                    self.members.remove(&member);
                    self.notes.changes.push((day, "left", member));
                }
                6 => self.mend_a_duplicate(day),
                7 => {
                    self.fee += 50;
                    self.club.patch("/club", json!({"prices": prices(self.fee)})).ok();
                }
                _ => {}
            }
            self.meet(day);
        }
        self.club.set_time(&format!("{}-01-01T13:00+09:00", year + 1));
    }

    fn name(&self, member: i64) -> String {
        self.club.get(&format!("/members/{member}")).ok()["name"].as_str().unwrap().to_owned()
    }

    fn check(&self, year: i16) {
        let (report, notes) = (report(&self.club, year), &self.notes);
        let column =
            |table: &str, index: usize| Vec::from_iter(report[table].iter().map(|row| row[index].replace(',', "")));
        let count = |change| notes.changes.iter().filter(|own| own.1 == change).count();
        let taken = |is_meant: &dyn Fn(&(Date, &str, i64)) -> bool| {
            notes.payments.iter().filter(|own| is_meant(own)).map(|own| own.2).sum::<i64>().to_string()
        };
        let days: BTreeSet<Date> = notes.visits.iter().map(|visit| visit.0).collect();
        let figures = [
            notes.members_at_the_start,
            count("joined"),
            count("left"),
            self.members.len(),
            notes.games.len(),
            days.len(),
            notes.visits.len(),
        ];
        assert_eq!(
            column("In brief", 1),
            [&figures.map(|figure| figure.to_string())[..], &[taken(&|_| true)]].concat()
        );

        let changes = notes.changes.iter().map(|&(day, change, member)| {
            vec![day.strftime("%-d %b %Y").to_string(), change.into(), self.name(member)]
        });
        assert_eq!(report["Who joined and left"], Vec::from_iter(changes));
        assert_eq!(column("Roster", 1), Vec::from_iter(self.members.iter().map(|&member| self.name(member))));
        let by_price = ["Dues", "Fee", "Child"].map(|price| taken(&|own| own.1 == price));
        assert_eq!(column("Takings by price", 2)[..3], by_price);
        assert_eq!(
            column("Takings by month", 2),
            Vec::from_iter((1..=12).map(|month| taken(&|own| own.0.month() == month)))
        );
        let visits = |month| notes.visits.iter().filter(|visit| visit.0.month() == month).count().to_string();
        assert_eq!(column("Attendance", 2)[..12], Vec::from_iter((1..=12).map(visits)));

        let players: BTreeSet<i64> = notes.games.iter().flatten().chain(&self.members).copied().collect();
        let record = |member: i64| [0, 1].map(|side| notes.games.iter().filter(|game| game[side] == member).count());
        assert_eq!(report["Records"].len(), players.len());
        for &member in &players {
            let ([won, lost], start, end) = (record(member), notes.points_at_the_start[&member], self.points[&member]);
            let rate = if won + lost == 0 {
                String::new()
            } else {
                let thousandths = (2000 * won + won + lost) / (2 * (won + lost));
                format!("{}.{}%", thousandths / 10, thousandths % 10)
            };
            let days = notes.visits.iter().filter(|visit| visit.1 == member).count();
            let row = report["Records"].iter().find(|row| row[1] == self.name(member)).unwrap();
            let change = row[9].replace('−', "-").replace(['+', '±'], "");
            assert_eq!(
                format!("{} {change} {}", row[3..9].join(" "), row[10]),
                format!("{} {won} {lost} {rate} {start} {end} {} {days}", won + lost, end - start)
            );
        }
        let most_wins = report["Awards"].iter().find(|row| row[0] == "Most wins").unwrap();
        assert_eq!(most_wins[2], format!("{} wins", players.iter().map(|&member| record(member)[0]).max().unwrap()));
    }
}

pub fn report(club: &Client, year: i16) -> Tables {
    let page = club.get(&format!("/year.html?from={year}-01-01&to={year}-12-31")).text();
    let inside = |part: &str| {
        part.split_once('>').unwrap().1.split('<').next().unwrap().replace("&#60;", "<").replace("&#62;", ">")
    };
    let table = |section: &str| {
        let rows = section.split("<tr>").skip(2).map(|row| row.split("<td").skip(1).map(inside).collect());
        (inside(section), rows.collect())
    };
    page.split("<h2").skip(1).map(table).collect()
}

#[test]
fn every_figure_is_that_of_a_naive_count_and_last_years_report_stays() {
    for seed in seeds(0..3) {
        let mut play = Play::new(seed);
        play.play_a_year(2027);
        play.check(2027);
        let last_year = report(&play.club, 2027);
        play.play_a_year(2028);
        play.check(2028);
        assert_eq!(report(&play.club, 2027), last_year, "seed {seed}");

        // An erasure takes a name out of every year, and no figure.
        let member = play.someone();
        let name = play.name(member);
        play.club.post(&format!("/members/{member}/erase"), json!({})).ok();
        assert_only_the_name_is_gone(&name, &last_year, &report(&play.club, 2027));
    }
}

fn assert_only_the_name_is_gone(name: &str, before: &Tables, after: &Tables) {
    assert_lacks(&format!("{after:?}"), name);
    for (heading, rows) in before {
        assert_eq!(after[heading].len(), rows.len(), "{heading}");
        for row in rows.iter().filter(|row| !row.concat().contains(name)) {
            assert!(after[heading].contains(row), "{heading}: {row:?}");
        }
    }
}

#[test]
fn the_report_has_only_what_the_club_uses_and_is_for_those_who_may_see_dues() {
    let club = TestClub::with_members();
    club.win(1, 2);
    assert_eq!(Vec::from_iter(report(&club, 2026).into_keys()), ["In brief", "Records", "Roster"]);
    assert_eq!(sheets_of(club.get("/year.xlsx").bytes).len(), 3);
    assert_eq!(club.as_role("read").status("GET", "/year.html"), 403);

    club.post("/tournaments", json!({"name": "Cup", "format": "league", "promotions": [{"wins": 1, "up": 1}]})).ok();
    for member in [3, 4] {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({})).ok();
    }
    club.play(json!({"winner": 4, "loser": 3, "tournament": 1}));
    club.post("/tournaments/1/finish", json!({})).ok();
    let (report, name) = (report(&club, 2026), club.get("/members/4").ok()["name"].clone());
    assert_eq!(json!([report["Winners"], report["Promoted"][0][0]]), json!([[["10 Jun 2026", "Cup", name]], name]));
}

#[test]
fn standings_are_sorted_by_any_figure() {
    let club = TestClub::with_members();
    for [winner, loser] in [[4, 1], [3, 1], [3, 2], [3, 2], [2, 3]] {
        club.win(winner, loser);
    }
    let order = |sort: &str| {
        Value::from_iter(
            club.list(&format!("/standings?sort={sort}"))
                .as_array()
                .unwrap()
                .iter()
                .map(|row| row["member"]["id"].clone()),
        )
    };
    assert_eq!(
        ["win_rate", "wins", "games", "change"].map(order),
        [[4, 3, 2, 1], [3, 2, 4, 1], [3, 2, 1, 4], [3, 4, 2, 1]].map(|ids| json!(ids))
    );
    assert_eq!(column(&club.list("/standings?sort=win_rate"), "place"), json!([1, 2, 3, 4]));
    assert_eq!(club.status("GET", "/standings?sort=age"), 422);
}

#[test]
fn the_report_says_how_many_payments_have_no_amount() {
    let club = TestClub::new();
    club.import("year=2026&columns=year_dues:Paid", "name,points,Paid\nAda Lovell,150,yes\nBen Marsh,120,5000\n");
    let tables = report(&club, 2026);
    assert_eq!(tables["Takings by price"][0], ["Yearly dues (1 with no amount)", "2", "5,000"]);
    assert_eq!(tables["Takings by month"][0][0], "Day not known (1 with no amount)");
}

#[test]
fn a_price_that_takes_anothers_place_leaves_the_past_its_amount() {
    let club = TestClub::with_members();
    for (name, amount) in [("Dues", 6000), ("Membership", 7000)] {
        club.patch("/club", json!({"prices": [{"name": name, "amount": amount, "per": "year"}]})).ok();
    }
    for year in [2025, 2026] {
        club.put(&format!("/members/1/dues/{year}"), json!({})).ok();
    }
    assert_eq!(column(&club.list("/payments"), "amount"), json!([7000, 6000]));
}

#[test]
fn one_win_is_no_streak() {
    let club = TestClub::with_members();
    let streak = || club.list("/awards").as_array().unwrap()[4]["value"].clone();
    club.win(1, 2);
    assert_eq!(streak(), json!(null));
    club.win(1, 3);
    assert_eq!(streak(), 2);
}

#[test]
fn a_year_before_anyone_is_known_has_no_members() {
    let club = TestClub::with_members();
    assert_eq!(report(&club, 2020)["In brief"][0], ["Members at the start", "0"]);
}

#[test]
fn a_teacher_is_among_those_promoted() {
    let club = TestClub::new();
    club.add(json!({"name": "Ada Lovell", "rank": "5d", "teacher": true}));
    club.set_time("2026-07-01T12:00+09:00");
    club.patch("/members/1", json!({"rank": "6d"})).ok();
    assert_eq!(report(&club, 2026)["Promoted"][0][0], "Ada Lovell");
}
