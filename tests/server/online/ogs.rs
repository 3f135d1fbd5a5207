//! OGS as a source, against a stand-in.

use std::time::Duration;

use teai::internal::{Options, Pace, Source};

use super::stand_in::{Answer, QUICK, StandIn, UNKNOWN_PLAYER, game};
use super::*;

const FROM_JUNE: &str = "date_from = 2026-06-01";

/// One id begins with the other, as a surname does a name.
const ADA: u64 = 90;
const BEN: u64 = 901;
const STRANGER: u64 = 5;

fn club_with(source: Source) -> TestClub {
    let club = TestClub::with(Options::default(), |_| vec![source]);
    for (name, id) in [("Ada", ADA), ("Ben", BEN)] {
        club.add(json!({"name": name, "points": 100, "newcomer": false, "aliases": [format!("ogs:{id}")]}));
    }
    club
}

fn three_games() -> (StandIn, TestClub) {
    let ogs = StandIn::with((1..=3).map(|id| game(id, [ADA, BEN], &format!("06-0{id}T08:00"))).collect());
    let club = club_with(ogs.source(FROM_JUNE).at_the_pace(QUICK));
    (ogs, club)
}

/// The counts of its import, or else its error.
fn run(club: &Client) -> String {
    let report = club.post("/sources/ogs/run", json!({})).ok();
    let imported = report["imports"].as_array().unwrap().iter().map(counts);
    imported.chain(report["error"].as_str().map(str::to_owned)).collect()
}

#[test]
fn only_finished_games_between_members_come_in_and_each_once() {
    let ogs = StandIn::with((1..=9).map(|id| game(id, [ADA, BEN], &format!("06-0{id}T12:00"))).collect());
    ogs.state().games.push(game(10, [ADA, BEN], "05-20T12:00"));
    let changes = json!({
        "2": {"white": STRANGER}, "3": {"rengo": true}, "4": {"annulled": true}, "5": {"outcome": "Cancellation"},
        "6": {"outcome": "4.5 points", "black_lost": true, "white_lost": false, "handicap": 3, "komi": "-0.50"},
        "7": {"outcome": "0 points", "handicap": 1, "komi": "0.00"}, "8": {"outcome": "", "black_lost": true},
        "9": {"outcome": "Timeout", "width": 9, "height": 9},
    });
    for (id, fields) in changes.as_object().unwrap() {
        for (field, value) in fields.as_object().unwrap() {
            ogs.change(id.parse().unwrap(), field, value.clone());
        }
    }
    let club = club_with(ogs.source(FROM_JUNE).at_the_pace(QUICK));
    assert_eq!([run(&club), run(&club)], ["added 4, skipped 4", ""]);
    assert_eq!(
        games(&club),
        [
            "2026-06-02 Ada>Ben B+R 0 6.5 19",
            "2026-06-07 Ada>Ben W+4.5 3 -0.5 19",
            "2026-06-08 Ada>Ben jigo 0 0 19",
            "2026-06-10 Ada>Ben B+T 0 6.5 9"
        ]
    );
    assert_eq!(club.get("/members/1/visits").ok()["days"], json!([]));
    assert_says(&club.device("desk").get("~/games/1").text(), "href=\"https://online-go.com/game/1\"");
}

#[test]
fn a_later_annulment_withdraws_a_game_unless_the_desk_has_corrected_it() {
    let (ogs, club) = three_games();
    run(&club);
    club.patch("/games/2", json!({"stones": 2})).ok();
    club.patch("/games/1", json!({"note": "a good game"})).ok();
    club.set_time("2026-06-30T12:00+09:00");
    assert_eq!(run(&club), "");
    club.set_time("2026-09-01T12:00+09:00");
    (1..=2).for_each(|id| ogs.change(id, "annulled", json!(true)));
    assert_eq!(run(&club), "unchanged 1, withdrawn 1, skipped 1");
    assert_eq!(club.points(), [102, 98]);

    // The games have now left the days that are asked for, and they stand.
    assert_eq!((run(&club), club.points()), (String::new(), vec![102, 98]));
    assert_says(&ogs.state().requests.last().unwrap().1, "ended__gt=2026-08-01");
}

#[test]
fn a_game_follows_ogs_until_a_person_brings_it_back() {
    let (ogs, club) = three_games();
    run(&club);
    (1..=2).for_each(|id| ogs.change(id, "annulled", json!(true)));
    run(&club);
    club.post("/games/1/restore", json!({})).ok();
    ogs.change(2, "annulled", json!(false));
    assert_eq!((run(&club), club.points()), ("added 1, unchanged 1, skipped 1".into(), vec![103, 97]));
}

#[test]
fn whatever_goes_wrong_is_the_sources_error_and_changes_nothing() {
    let (ogs, club) = three_games();
    run(&club);
    ogs.change(3, "annulled", json!(true));
    let elsewhere = StandIn::with(Vec::new());
    let body = |body: &str| vec![Answer::Body(body.to_owned())];
    let troubles = [
        (vec![Answer::Status(500)], "answered 500"),
        (vec![Answer::Status(302)], "answered 302"),
        (vec![Answer::Status(520); 4], "answered 520."),
        (vec![Answer::RetryAfter("3600")], "answered 429"),
        (vec![Answer::Usual, Answer::Status(404)], "broke off"),
        (vec![Answer::Next(Value::Null)], "broke off"),
        (vec![Answer::Next(json!("?ended__gt=2026-01-01T00:00:00Z")); 2], "broke off"),
        (vec![Answer::Next(json!(format!("{}/api/v1/players/90/games/", elsewhere.address)))], "another host"),
        (body("<html>Sign in</html>"), "not a list"),
        (body(r#"{"count": 1, "next": null, "results": [{"id": 3}]}"#), "not a list"),
        (body(r#"{"count": 5000, "next": null, "results": []}"#), "later date_from"),
    ];
    for (answers, error) in troubles {
        ogs.state().answers = answers.into();
        assert_says(&run(&club), error);
        assert_eq!((club.points(), ogs.state().answers.len()), (vec![103, 97], 0), "{error}");
    }
    let impatient = ogs.source(FROM_JUNE).at_the_pace(Pace { patience: Duration::from_millis(200), ..QUICK });
    ogs.state().answers.push_back(Answer::Hang);
    assert_says(&run(&club.second_server(vec![impatient])), "timed out");

    ogs.state().answers = [Answer::Status(429), Answer::RetryAfter("5"), Answer::Status(502)].into();
    assert_eq!((run(&club), elsewhere.state().requests.len()), ("unchanged 2, withdrawn 1".into(), 0));
}

#[test]
fn requests_are_a_second_apart_and_further_when_ogs_asks() {
    let ogs = StandIn::with(Vec::new());
    ogs.state().answers.push_back(Answer::RetryAfter("2"));
    assert_eq!(run(&club_with(ogs.source(""))), "");
    let times = Vec::from_iter(ogs.state().requests.iter().map(|(time, _)| *time));
    let [throttled, first, second] = times[..] else { panic!("{times:?}") };
    assert!(first - throttled >= Duration::from_secs(2) && second - first >= Duration::from_secs(1));
}

#[test]
fn two_servers_on_one_database_take_each_game_once() {
    let (ogs, club) = three_games();
    let other = club.second_server(vec![ogs.source(FROM_JUNE).at_the_pace(QUICK)]);
    std::thread::scope(|scope| {
        for server in [&club, &other] {
            scope.spawn(|| run(server));
        }
    });
    assert_eq!(club.points(), [103, 97]);

    club.run_schedules();
    ogs.state().games.push(game(4, [BEN, ADA], "06-10T08:00"));
    ogs.state().requests.clear();
    club.set_time("2026-06-11T03:00:05+09:00");
    std::thread::scope(|scope| {
        for server in [&club, &other] {
            scope.spawn(|| server.run_schedules());
        }
    });
    assert_eq!((club.points(), ogs.state().requests.len()), (vec![102, 98], 4));
}

#[test]
fn it_begins_on_the_day_of_its_first_run_and_someone_who_joins_in_later_gets_their_games_since() {
    let ogs = StandIn::with(vec![game(1, [ADA, 77], "06-08T08:00"), game(2, [ADA, 77], "06-10T08:00")]);
    let club = club_with(ogs.source("").at_the_pace(QUICK));
    ogs.state().answers.push_back(Answer::Status(500));
    run(&club);
    club.set_time("2026-09-01T12:00+09:00");
    run(&club);

    club.add(json!({"name": "Cora", "points": 100}));
    club.add(json!({"name": "Dan", "points": 100, "aliases": [format!("ogs:{UNKNOWN_PLAYER}")]}));
    let desk = club.device("desk");
    let find = |member: i64, name| desk.submit(&format!("/members/{member}/ogs"), &[("username", name)]);
    assert_says(&find(3, "New Pine").text(), "Nobody at OGS is called New Pine");
    find(3, "Old Pine").leads_to();
    assert_says(&find(1, "Old Pine").text(), "Cora has that account");
    assert_says(&run(&club), "OGS has no player for the alias ogs:404");
    assert_eq!(games(&club), ["2026-06-10 Ada>Cora B+R 0 6.5 19"]);
}

#[test]
fn a_game_and_its_own_record_are_one_game_whichever_comes_first() {
    let (_ogs, club) = three_games();
    let record = |id: u64| {
        format!("(;PB[Ada]PW[Ben]RE[B+R]DT[2026-05-0{id}]PC[OGS: https://online-go.com/game/{id}];B[a{id}];W[bb])")
    };
    club.import("", record(1));
    assert_eq!([run(&club), counts(&club.import("", record(2)))], ["added 2, unchanged 1", "unchanged 1"]);
    assert_eq!(club.points(), [103, 97]);
}

#[test]
fn the_games_of_an_account_follow_it_to_its_right_member() {
    let (_ogs, club) = three_games();
    run(&club);
    club.patch("/members/1", json!({"aliases": ["ogs:ada"]})).ok();
    club.add(json!({"name": "Cora", "points": 100, "newcomer": false, "aliases": [format!("ogs:{ADA}")]}));
    assert_says(&run(&club), "updated 3OGS has no player for the alias ogs:ada");
    assert_eq!(club.points(), [100, 97, 103]);
}

#[test]
fn a_held_game_that_is_annulled_waits_no_longer() {
    let (ogs, club) = three_games();
    club.win_at(1, 2, "2026-06-01");
    assert_eq!(run(&club), "added 2, held 1");
    ogs.change(1, "annulled", json!(true));
    run(&club);
    assert_eq!(club.get("/imports/1").ok()["counts"]["held"], 0);
}
