//! A year of Saturdays in a club of 70, beside a tally that shares no code with teai.

use std::collections::{BTreeMap, BTreeSet};

use jiff::ToSpan;
use jiff::civil::{Date, date};

use super::*;

const CHILDREN: std::ops::RangeInclusive<i64> = 56..=70;
const TEACHER: i64 = 1;
const GUEST: i64 = 2;
const MIN_GAMES: usize = 12;

#[derive(Default)]
struct Tally {
    visits: BTreeSet<(Date, i64)>,
    /// Each member's results in order: 2 for a win, 1 for jigo and 0 for a loss.
    results: BTreeMap<i64, Vec<i64>>,
    gains: BTreeMap<i64, i64>,
    promoted: Vec<i64>,
}

fn enrol(club: &TestClub) {
    let mut roster = "会員番号,氏名,段級位,区分,電話\n".to_owned();
    for id in 1..=70 {
        let (rank, group) = if CHILDREN.contains(&id) { (id - 40, "子ども") } else { (1 + id % 9, "") };
        roster += &format!("{id},Member {id:02},{rank}級,{group},090-0000-00{id:02}\n");
    }
    assert_eq!(counts(&club.import("columns=group:区分,detail:電話", roster)), "added 70");
    club.patch(&format!("/members/{TEACHER}"), json!({"teacher": true})).ok();
    club.patch(&format!("/members/{GUEST}"), json!({"guest": true})).ok();
    club.put("/groups/子ども", json!({"paired_within": true, "shown_by_rank": true})).ok();
}

fn play(club: &TestClub, day: Date, pair: [i64; 2], random: &mut fastrand::Rng, tally: &mut Tally) {
    let (is_jigo, is_rated) = (random.u8(..12) == 0, random.u8(..8) > 0);
    let mut game = if is_jigo {
        json!({"players": pair, "outcome": "jigo"})
    } else {
        json!({"winner": pair[0], "loser": pair[1]})
    };
    game["rated"] = is_rated.into();
    let id = club.play(game)["id"].clone();
    if random.u8(..20) == 0 {
        club.delete(&format!("/games/{id}")).ok();
        return;
    }
    for (member, result) in pair.into_iter().zip(if is_jigo { [1, 1] } else { [2, 0] }) {
        tally.visits.insert((day, member));
        if !pair.contains(&TEACHER) {
            tally.results.entry(member).or_default().push(result);
            *tally.gains.entry(member).or_default() += if is_rated { result - 1 } else { 0 };
        }
    }
}

fn meet(club: &TestClub, day: Date, random: &mut fastrand::Rng, tally: &mut Tally) {
    club.set_time(&format!("{day}T13:00+09:00"));
    let mut present: Vec<i64> = (1..=70).filter(|&id| id <= GUEST || random.u8(..10) < 3).collect();
    random.shuffle(&mut present);
    // Some are only checked in, and some only play.
    for &member in &present {
        if random.u8(..3) == 0 {
            check_in(club, member);
            tally.visits.insert((day, member));
        }
    }
    let (children, adults): (Vec<i64>, Vec<i64>) = present.iter().partition(|id| CHILDREN.contains(id));
    for pair in children.chunks_exact(2).chain(adults.chunks_exact(2)) {
        play(club, day, [pair[0], pair[1]], random, tally);
    }
    if random.u8(..4) == 0 {
        club.delete(&format!("/members/{}/visits/{day}", present[0])).ok();
        tally.visits.remove(&(day, present[0]));
    }
    let rising = present[1];
    if random.u8(..6) == 0 && rising > GUEST && !tally.promoted.contains(&rising) {
        club.patch(&format!("/members/{rising}"), json!({"rank": "1d"})).ok();
        tally.promoted.push(rising);
    }
}

fn figures<'a>(visits: impl Iterator<Item = &'a (Date, i64)>) -> Value {
    let visits: Vec<_> = visits.collect();
    let (days, people): (BTreeSet<Date>, BTreeSet<i64>) = visits.iter().copied().copied().unzip();
    json!({"meetings": days.len(), "visits": visits.len(), "people": people.len()})
}

/// Each award's winners and value.
fn awards(tally: &Tally, candidates: &[i64]) -> Vec<(Vec<i64>, f64)> {
    let results = |id: i64| tally.results.get(&id).map_or(&[][..], Vec::as_slice);
    let best = |figure: &dyn Fn(i64) -> f64| {
        let highest = candidates.iter().map(|&id| figure(id)).fold(0.0, f64::max);
        (candidates.iter().copied().filter(|&id| figure(id) == highest).collect(), highest)
    };
    let rate =
        |own: &[i64]| if own.len() < MIN_GAMES { 0.0 } else { own.iter().sum::<i64>() as f64 / 2.0 / own.len() as f64 };
    let promoted: Vec<i64> = candidates.iter().copied().filter(|id| tally.promoted.contains(id)).collect();
    vec![
        best(&|id| rate(results(id))),
        best(&|id| results(id).iter().filter(|&&result| result == 2).count() as f64),
        best(&|id| results(id).len() as f64),
        best(&|id| tally.gains.get(&id).copied().unwrap_or(0) as f64),
        best(&|id| results(id).split(|&result| result != 2).map(<[i64]>::len).max().unwrap_or(0) as f64),
        best(&|id| tally.visits.iter().filter(|visit| visit.1 == id).count() as f64),
        (promoted.clone(), promoted.len() as f64),
    ]
}

#[test]
fn the_attendance_table_and_the_awards_equal_an_independent_tally() {
    let (club, mut random) = (TestClub::new(), fastrand::Rng::with_seed(361));
    club.set_time("2025-03-01T10:00+09:00");
    club.patch("/club", every_part()).ok();
    club.patch("/club", json!({"year_starts_in": 4})).ok();
    enrol(&club);
    let mut tally = Tally::default();
    // The club rests in August. The first meeting and the last belong to other years.
    for day in date(2025, 3, 29).series(1.week()).take(54).filter(|day| day.month() != 8) {
        let is_of_the_year = (date(2025, 4, 1)..date(2026, 4, 1)).contains(&day);
        let mut of_another_year = Tally { promoted: (1..=70).collect(), ..Tally::default() };
        meet(&club, day, &mut random, if is_of_the_year { &mut tally } else { &mut of_another_year });
    }
    club.post("/members/30/adjustments", json!({"delta": 50, "reason": "no achievement", "at": "2026-01-10"})).ok();

    let year = "from=2025-04-01&to=2026-03-31";
    for (group, members) in [("", Vec::from_iter(1..=70)), ("子ども", Vec::from_iter(CHILDREN))] {
        let visits = || tally.visits.iter().filter(|visit| members.contains(&visit.1));
        let by_month = (4..=12).chain(1..=3).map(|month| figures(visits().filter(|visit| visit.0.month() == month)));
        let mut expected = figures(visits());
        expected["months"] = by_month.collect();
        assert_has(&club.get(&format!("/attendance?{year}&group={group}")).ok(), expected.clone());

        let total = ["meetings", "visits", "people"].map(|field| expected[field].to_string());
        let workbook = sheets_of(club.get(&format!("/attendance.xlsx?{year}&group={group}")).bytes);
        assert_says(&workbook[0], &format!("Total|{}", total.join("|")));
        assert_eq!(workbook[3].lines().count(), 1 + visits().count());
        let page = club.device("desk").words(&format!("/members/attendance?{year}&group={group}"));
        assert_says(&page, &format!("Total {}", total.join(" ")));

        let given = club.list(&format!("/awards?{year}&group={group}&min_games={MIN_GAMES}"));
        let in_brief = |award: &Value| {
            (serde_json::from_value(column(&award["members"], "id")).unwrap(), award["value"].as_f64().unwrap_or(0.0))
        };
        let candidates: Vec<i64> = members.iter().copied().filter(|&id| id > GUEST).collect();
        let given: Vec<(Vec<i64>, f64)> = given.as_array().unwrap().iter().map(in_brief).collect();
        assert_eq!(given, awards(&tally, &candidates), "{group}");
    }
}
