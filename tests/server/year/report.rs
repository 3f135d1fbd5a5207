//! The year's report, against a naive count of a year that has everything in it.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use jiff::civil::{Date, date};

use super::*;

type Tables = BTreeMap<String, Vec<Vec<String>>>;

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

fn report(club: &Client, year: i16) -> Tables {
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
fn a_club_that_starts_in_mid_year_keeps_its_year() {
    const ROSTER: &str = "name,points,W,L,April,Paid\nAda Lovell,150,12,5,143,6000\nBen Marsh,120,5,12,127,\n";
    const COLUMNS: &str =
        r#"columns=[["year_wins","W"],["year_losses","L"],["year_opening_points","April"],["year_dues","Paid"]]"#;
    let club = TestClub::new();
    assert_says(&club.import(&format!("{COLUMNS}&dry_run=true"), ROSTER).to_string(), "year_not_named");
    club.import(&format!("{COLUMNS}&year=2026&points_as_of=2026-06-10"), ROSTER);
    let year = || {
        let standings = club.list("/standings?from=2026-01-01&to=2026-12-31");
        json!(["wins", "losses", "points_at_start", "points", "change"].map(|field| column(&standings, field)))
    };
    assert_eq!(year(), json!([[12, 5], [5, 12], [143, 127], [150, 120], [7, -7]]));
    assert_eq!(column(&club.list("/members"), "dues_paid"), json!([[2026], []]));
    assert_eq!(report(&club, 2026)["In brief"].last().unwrap()[1], "6,000");

    // Games of that span are among the sheet's own, and later ones add to them.
    club.import("", "date,winner,loser\n2026-05-01,Ada Lovell,Ben Marsh\n");
    club.set_time("2026-06-11T12:00+09:00");
    club.win(2, 1);
    assert_eq!(year(), json!([[12, 6], [6, 12], [143, 127], [149, 121], [6, -6]]));
}

#[test]
fn games_from_before_the_opening_points_count_in_the_change() {
    let club = TestClub::new();
    club.import("points_as_of=2026-06-10", "name,points\nAda Lovell,150\nBen Marsh,120\n");
    club.import("", "date,winner,loser\n2026-05-01,Ben Marsh,Ada Lovell\n2026-05-08,Ben Marsh,Ada Lovell\n");
    let standings = club.list("/standings?from=2026-01-01");
    assert_eq!((column(&standings, "points"), column(&standings, "change")), (json!([150, 120]), json!([-2, 2])));
}

#[test]
fn a_cell_of_dues_is_a_tick_an_amount_or_a_day_and_an_undo_takes_it_back() {
    let club = TestClub::new();
    club.patch("/club", json!({"prices": [{"name": "Dues", "amount": 6000, "per": "year"}]})).ok();
    let cells = ["○", "３，０００円", "2026/4/15", "4/12", "R8.5.1", "x", "20260415", "46127", "3.000", "4.10"];
    let rows: String =
        (b'A'..).zip(cells).map(|(letter, cell)| format!("Player {},100,{cell}\n", letter as char)).collect();
    let report = club.import("year=2026&columns=year_dues:会費", format!("name,points,会費\n{rows}"));
    assert_eq!(club.points().len(), 6, "{report}");
    let payments = club.list("/payments");
    assert_eq!(column(&payments, "paid_on"), json!(["2026-05-01", "2026-04-15", "2026-04-12", null, null]));
    assert_eq!(column(&payments, "amount"), json!([6000, 6000, 6000, 3000, 6000]));
    club.delete("/members/1").refused(409, "member_has_visits");
    for pair in [[1, 2], [3, 4], [5, 6]] {
        club.win(pair[0], pair[1]);
    }
    club.post("/imports/1/undo", json!({})).ok();
    assert_eq!(club.list("/payments"), json!([]));
}

#[test]
fn merging_a_leaver_into_a_new_entry_leaves_the_year_in_which_they_left() {
    let club = TestClub::new();
    club.add(json!({"name": "Ada", "points": 100, "joined_on": "2025-03-01", "left_on": "2025-06-01"}));
    club.add(json!({"name": "Ada Lovell", "points": 100, "joined_on": "2026-06-10"}));
    let before = report(&club, 2025).remove("In brief");
    club.post("/members/1/merge", json!({"into": 2})).ok();
    assert_eq!(report(&club, 2025).remove("In brief"), before);
}

#[test]
fn merging_an_old_entry_into_a_new_one_leaves_the_points_and_ranks_of_its_years() {
    for as_of in [None, Some("2028-05-01")] {
        let club = TestClub::new();
        club.set_time("2026-05-01T12:00+09:00");
        club.patch("/club", json!({"uses_awards": true, "year_starts_in": 1})).ok();
        club.add(json!({"name": "Ben", "points": 120, "newcomer": false}));
        club.add(json!({"name": "Ada", "points": 100, "rank": "3k", "newcomer": false}));
        for year in [2026, 2027] {
            club.set_time(&format!("{year}-06-01T12:00+09:00"));
            club.win(2, 1);
            club.post("/members/2/adjustments", json!({"delta": 5, "reason": "A guess"})).ok();
        }
        club.patch("/members/2", json!({"rank": "1k"})).ok();
        club.set_time("2028-05-01T12:00+09:00");
        club.add(json!({"name": "Ada", "number": "9", "points": 150, "rank": "2d", "points_as_of": as_of, "allow_same_name": true}));
        let years = || [2026, 2027].map(|year| report(&club, year));
        let before = years();

        club.post("/members/2/merge", json!({"into": 3})).ok();
        club.patch("/members/3", json!({"number": null})).ok();
        assert_eq!(years(), before);
    }
}

#[test]
fn a_roster_that_brings_only_a_years_figures_or_dues_counts_as_updated() {
    let club = TestClub::new();
    let import = |options: &str, ada: &str| {
        let query = format!(r#"year=2026&columns=[["year_wins","W"],["year_dues","Paid"]]&{options}"#);
        let report = club.import(&query, format!("name,points,W,Paid\nAda Lovell,150,{ada}\nBen Marsh,120,3,\n"));
        json!([report["counts"]["updated"], report["counts"]["unchanged"]])
    };
    import("", "12,");
    for ada in ["13,", "13,6000"] {
        assert_eq!([import("dry_run=true", ada), import("", ada)], [json!([1, 1]), json!([1, 1])], "{ada}");
        assert_eq!(import("", ada), json!([0, 2]));
    }
}

#[test]
fn points_that_someone_comes_back_with_have_their_earlier_games_in_them() {
    // With the opening points of the old entry, it is the same card begun again.
    for (typed, expected) in [(173, 172), (180, 179), (171, 172)] {
        let club = TestClub::with_members();
        club.win(1, 2);
        club.win(1, 3);
        club.set_time("2026-11-01T12:00+09:00");
        let again = club.add(json!({"name": "Back Again", "points": typed, "newcomer": false}));
        club.win(2, again);
        let before = club.list("/members");

        assert_eq!(club.post("/members/1/merge", json!({"into": again})).ok()["points"], expected);
        club.post("/members/1/unmerge", json!({})).ok();
        let after = club.list("/members");
        assert_eq!(
            ["points", "points_as_of"].map(|field| column(&after, field)),
            ["points", "points_as_of"].map(|field| column(&before, field))
        );
    }
}

#[test]
fn someone_whose_figures_are_in_an_earlier_year_cannot_be_deleted() {
    let club = TestClub::new();
    let query = r#"year=2026&columns=[["year_wins","W"],["year_losses","L"]]"#;
    club.import(query, "name,points,W,L\nAda Lovell,150,10,5\nBen Marsh,120,4,9\n");
    club.delete("/members/2").ok();
    club.set_time("2027-04-10T12:00+09:00");
    club.delete("/members/1").refused(409, "member_has_visits");
}

#[test]
fn erasing_someone_on_the_day_they_come_back_leaves_the_earlier_years() {
    for way in ["active again", "merged into the new", "merged into the old"] {
        let club = TestClub::with_members();
        club.patch("/club", every_part()).ok();
        club.set_time("2026-08-01T12:00+09:00");
        let zed = club.add(json!({"name": "Zed", "points": 100}));
        (0..3).for_each(|_| _ = club.win(zed, 1));
        club.set_time("2026-11-01T12:00+09:00");
        club.patch("/members/5", json!({"active": false})).ok();
        club.set_time("2027-05-01T12:00+09:00");
        let before = report(&club, 2026);
        if way == "active again" {
            club.patch("/members/5", json!({"active": true})).ok();
        } else {
            club.add(json!({"name": "Zed again", "points": 103}));
            let (leaving, into) = if way == "merged into the new" { (5, 6) } else { (6, 5) };
            club.post(&format!("/members/{leaving}/merge"), json!({"into": into, "keep": ["active"]})).ok();
        }
        let erased = club.post("/members/5/erase", json!({})).ok();
        let name = erased["name"].as_str().unwrap();
        assert_eq!(format!("{:?}", report(&club, 2026)), format!("{before:?}").replace("Zed", name), "{way}");
    }
}

#[test]
fn a_corrected_figure_of_a_roster_leaves_the_games_since() {
    let club = TestClub::new();
    let import = |date: &str, ada: &str| {
        let query = format!(r#"year=2026&columns=[["year_wins","W"],["year_losses","L"]]&{date}"#);
        club.import(&query, format!("name,points,W,L\nAda Lovell,150,{ada}\nBen Marsh,120,4,9\n"));
        let standings = club.list("/standings?from=2026-04-01");
        json!([column(&standings, "wins"), column(&standings, "losses")])
    };
    import("points_as_of=2026-06-01", "10,5");
    (0..3).for_each(|_| _ = club.win(1, 2));
    club.set_time("2026-07-01T12:00+09:00");
    assert_eq!(import("", "11,5"), json!([[14, 4], [5, 12]]));
    assert_eq!(import("points_as_of=2026-07-01", "11,5"), json!([[14, 4], [5, 12]]));
    // These can have the three in them.
    assert_eq!(import("", "15,6"), json!([[15, 4], [6, 12]]));
}

#[test]
fn the_date_of_someones_points_is_not_the_day_on_which_they_joined() {
    let club = TestClub::new();
    club.import("", "name,points,points_as_of\nAda Lovell,150,2026-06-01\nBen Marsh,120,2026-04-10\n");
    let brief = &report(&club, 2026)["In brief"];
    assert_eq!([&brief[0][1], &brief[1][1]], ["2", "0"]);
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

fn points_over(club: &Client, period: &str) -> Value {
    let standing = &club.list(&format!("/standings?{period}"))[0];
    json!([standing["points_at_start"], standing["points"], standing["wins"]])
}

#[test]
fn a_period_before_the_opening_points_ends_where_the_next_begins() {
    let club = TestClub::new();
    club.import("points_as_of=2026-06-10", "name,points,joined\nAda Lovell,150,2020-01-01\nBen Marsh,120,2020-01-01\n");
    let wins = ["2025-05-01", "2026-02-01", "2026-03-01"].map(|day| format!("{day},Ada Lovell,Ben Marsh\n"));
    club.import("", format!("date,winner,loser\n{}", wins.concat()));

    assert_eq!(points_over(&club, "from=2025-01-01&to=2025-12-31"), json!([147, 148, 1]));
    assert_eq!(points_over(&club, "from=2026-01-01&to=2026-02-28"), json!([148, 149, 1]));
    assert_eq!(points_over(&club, "from=2026-03-01"), json!([149, 150, 1]));
}

#[test]
fn two_carried_years_each_keep_their_own_points_and_both_count_in_all_time() {
    let club = TestClub::new();
    let columns = r#"points_as_of=2026-06-10&columns=[["year_wins","W"],["year_opening_points","April"]]"#;
    for (year, figures) in [(2025, "20,130"), (2026, "12,143")] {
        club.import(&format!("{columns}&year={year}"), format!("name,points,W,April\nAda Lovell,150,{figures}\n"));
    }

    assert_eq!(points_over(&club, "from=2025-04-01&to=2026-03-31"), json!([130, 143, 20]));
    assert_eq!(points_over(&club, "from=2026-04-01&to=2027-03-31"), json!([143, 150, 12]));
    assert_eq!(points_over(&club, ""), json!([130, 150, 32]));
}

#[test]
fn last_year_alone_ends_where_its_wins_and_losses_lead_and_has_its_members() {
    let club = TestClub::new();
    let columns = "points_as_of=2026-06-10&year=2025&columns=year_wins:W,year_losses:L,year_opening_points:Then";
    club.import(columns, "氏名,持ち点,今期首,W,L,Then\nAda Lovell,210,200,13,3,190\n");

    assert_eq!(club.points(), [210]);
    assert_eq!(points_over(&club, "from=2025-04-01&to=2026-03-31"), json!([190, 200, 13]));
    let report = report(&club, 2025);
    assert_eq!(report["In brief"][3], ["Members at the end", "1"]);
    assert_says(&club.get("/year.html?from=2025-04-01&to=2026-03-31").text(), "81.3%");
}

#[test]
fn a_year_before_anyone_is_known_has_no_members() {
    let club = TestClub::with_members();
    assert_eq!(report(&club, 2020)["In brief"][0], ["Members at the start", "0"]);
}

#[test]
fn dues_paid_on_a_day_to_come_are_refused_by_name() {
    let club = TestClub::new();
    let roster = "name,points,会費\nAda Lovell,150,2026/12/15\n";
    let answer = club.send("POST", "/imports?year=2026&columns=year_dues:会費", roster);
    assert_says(&answer.text(), "Ada Lovell are marked as paid on 2026-12-15");
    assert_eq!(club.list("/members"), json!([]));
}

#[test]
fn a_teacher_is_among_those_promoted() {
    let club = TestClub::new();
    club.add(json!({"name": "Ada Lovell", "rank": "5d", "teacher": true}));
    club.set_time("2026-07-01T12:00+09:00");
    club.patch("/members/1", json!({"rank": "6d"})).ok();
    assert_eq!(report(&club, 2026)["Promoted"][0][0], "Ada Lovell");
}
