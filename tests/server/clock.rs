//! A computer's clock that is wrong, and one that has been.

use teai::internal::{Options, Source};

use crate::support::*;

const DEAD_BATTERY: &str = "2009-01-01T09:00+09:00";
const A_YEAR_AHEAD: &str = "2027-06-11T13:00+09:00";
const THE_NEXT_DAY: &str = "2026-06-11T13:00+09:00";

fn notices(desk: &Client) -> String {
    let page = desk.get("~/").text();
    let troubles = page.split_once("id=\"troubles\"").unwrap().1.split_once("</div>").unwrap().0;
    troubles.split("<strong>").skip(1).map(|notice| notice.split('<').next().unwrap()).collect()
}

fn move_games(desk: &Client, to: &str) {
    let form = desk.form("/games/clock", "/games/clock");
    assert_eq!(form.send(desk, &[("played_at", to)]).status, 409);
    form.send(desk, &[("played_at", to), ("sure", "1")]).leads_to();
}

#[test]
fn results_under_a_dead_battery_are_kept_told_of_and_then_moved_to_their_day() {
    let club = TestClub::with_members();
    club.patch("/members/1", json!({"points_as_of": "2026-06-01"})).ok();
    let desk = club.device("desk");
    club.win(3, 4);
    assert_eq!(notices(&desk), "");

    club.set_time(DEAD_BATTERY);
    assert_eq!(notices(&desk), "The computer&#39;s clock is wrong: it says 1 Jan 2009.");
    assert!(Form::all_in(&desk.get("~/games/clock").text()).iter().all(|form| form.action == "/sign-out"));
    club.win(1, 2);
    club.post("/room/boards", json!({"a": 1, "b": 3})).ok();

    club.set_time(THE_NEXT_DAY);
    assert_eq!(club.post("/room/boards/1/finish", json!({"winner": 1})).ok()["date"], "2026-06-11");
    assert_eq!(notices(&desk), "Some games were dated 1 Jan 2009 by a clock that was behind.");
    assert_eq!(club.points()[0], 172);
    move_games(&desk, "2026-06-11");
    assert_eq!(club.points(), [173, 149, 205, 119]);
    assert_eq!(notices(&desk), "");
}

#[test]
fn a_clock_that_is_only_months_behind_is_told_by_the_games_and_dates_can_be_vouched_for() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    club.post("/room/boards/1/finish", json!({"winner": 1})).ok();
    club.set_time("2026-02-01T09:00+09:00");
    assert_eq!(notices(&desk), "There are games of 10 Jun 2026, but the computer&#39;s clock says 1 Feb 2026.");
    club.win(3, 4);
    club.post("/room/boards", json!({"a": 1, "b": 3})).ok();

    club.set_time(THE_NEXT_DAY);
    assert_eq!(club.post("/room/boards/2/finish", json!({"winner": 1})).ok()["date"], "2026-06-11");
    assert_says(&desk.words("/games/clock"), "Sun 1 Feb 2026 1 game 江藤 望 – 上田 実");
    desk.form("/games/clock", "/games/clock/accept").send(&desk, &[("sure", "1")]).leads_to();
    assert_eq!(notices(&desk), "");
    assert_eq!(club.get("/games/2").ok()["date"], "2026-02-01");
}

#[test]
fn late_entries_old_imports_and_games_of_tomorrow_raise_no_doubt() {
    let club = TestClub::with_members();
    club.win_at(1, 2, "2026-06-11");
    club.win(1, 3);
    club.win_at(1, 4, "2009-01-01");
    club.import("", "date,winner,loser\n2015-05-01,101,102\n");
    assert_eq!(notices(&club.device("desk")), "");
}

#[test]
fn after_a_year_ahead_a_board_can_be_finished_and_the_games_of_then_moved() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    club.win(3, 4);
    club.set_time(A_YEAR_AHEAD);
    assert_eq!(notices(&desk), "The computer&#39;s clock says 11 Jun 2027, and the last game was on 10 Jun 2026.");
    club.win(1, 2);
    club.post("/room/boards", json!({"a": 1, "b": 3})).ok();
    let link = club.post("/sign-in-links", json!({"role": "admin"})).ok();

    club.set_time(THE_NEXT_DAY);
    assert_eq!(club.post("/room/boards/1/finish", json!({"winner": 1})).ok()["date"], "2026-06-11");
    assert_eq!(club.anonymous().submit(link["path"].as_str().unwrap(), &[]).status, 404);
    assert_says(&notices(&desk), "There are games of 11 Jun 2027");
    move_games(&desk, "2026-06-11");
    assert_eq!(column(&club.list("/games"), "date"), json!(["2026-06-11", "2026-06-11", "2026-06-10"]));
    assert_eq!(notices(&desk), "");
}

#[test]
fn a_game_of_next_year_does_not_settle_this_months() {
    let club = TestClub::with_members();
    club.put("/rules", json!({"system": "ryokuseikai", "settlement": "month"})).ok();
    club.win(1, 2);
    club.set_time(A_YEAR_AHEAD);
    club.win(1, 3);
    club.win(1, 3);
    club.set_time(THE_NEXT_DAY);
    assert_has(&club.get("/members/1").ok(), json!({"points": 171, "pending": 3}));
    club.win(1, 4);
    assert_has(&club.get("/members/1").ok(), json!({"points": 171, "pending": 4}));
    club.set_time("2026-07-01T09:00+09:00");
    assert_has(&club.get("/members/1").ok(), json!({"points": 173, "pending": 2}));
}

#[test]
fn a_schedule_does_not_sleep_for_the_year_and_its_error_is_at_the_desk() {
    let settings = "name = 'league'\npath = 'league.csv'\nschedule = '0 * * * *'";
    let club = TestClub::with(Options::default(), |folder| {
        vec![Source::from_toml(settings.parse().unwrap(), folder).unwrap()]
    });
    club.add_four_members();
    club.set_time(A_YEAR_AHEAD);
    club.run_schedules();
    let desk = club.device("desk");
    assert_eq!(notices(&desk), "");

    club.set_time(THE_NEXT_DAY);
    club.run_schedules();
    assert_eq!(club.list("/sources")[0]["next_run_at"], "2026-06-11T14:00:00+09:00");
    assert_says(&notices(&desk), "The automatic import &#34;league&#34; has failed.");
}
