//! Attendance, boards and suggested pairs.

use crate::support::*;

fn full_room() -> TestClub {
    let club = TestClub::with_members();
    for member in 1..=4 {
        club.put(&format!("/room/present/{member}"), json!({})).ok();
    }
    club
}

fn suggested(club: &Client) -> Vec<[i64; 2]> {
    let pair = |pair: &Value| ["a", "b"].map(|side| pair[side]["id"].as_i64().unwrap());
    club.get("/room").ok()["suggestions"].as_array().unwrap().iter().map(pair).collect()
}

#[test]
fn a_board_keeps_the_terms_that_it_started_with_and_takes_one_result() {
    let club = full_room();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    club.post("/room/boards", json!({"a": 1, "b": 3})).refused(409, "already_playing");
    club.delete("/room/present/1").refused(409, "already_playing");
    club.post("/members/1/adjustments", json!({"delta": 30, "reason": "review"})).ok();
    club.post("/room/boards/1/finish", json!({"winner": 3})).invalid(&["winner"]);
    assert_has(
        &club.post("/room/boards/1/finish", json!({"winner": 2})).ok(),
        json!({"stones": 3, "komi": 1, "result": "B"}),
    );
    club.post("/room/boards/1/finish", json!({"winner": 2})).refused(409, "board_finished");
    assert_eq!(column(&column(&club.get("/room").ok()["present"], "member"), "id"), json!([3, 4, 1, 2]));

    club.post("/room/games/1/undo", json!({})).ok();
    assert_has(&club.get("/room").ok(), json!({"boards": [{"id": 1, "number": 1, "stones": 3}]}));
    assert_eq!(club.points(), [201, 150, 205, 120]);
}

#[test]
fn suggestions_avoid_todays_opponents_the_resting_and_pairs_kept_apart() {
    let club = full_room();
    assert_eq!(suggested(&club), [[1, 2], [3, 4]]);
    club.win(1, 2);
    assert_eq!(suggested(&club), [[1, 3], [2, 4]]);
    club.post("/room/apart", json!({"a": 3, "b": 1})).ok();
    assert_eq!(suggested(&club), [[1, 4], [2, 3]]);
    for member in [2, 4] {
        club.put(&format!("/room/present/{member}"), json!({"resting": true})).ok();
    }
    assert!(suggested(&club).is_empty());
}

#[test]
fn at_the_days_turn_everyone_is_checked_out_and_an_unfinished_game_stays() {
    let club = full_room();
    club.patch("/club", json!({"day_starts_at": "04:00"})).ok();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    club.set_time("2026-06-11T03:59+09:00");
    assert_eq!(
        column(&club.get("/room").ok()["present"], "state"),
        json!(["playing", "playing", "waiting", "waiting"])
    );
    club.set_time("2026-06-11T04:00+09:00");
    assert_has(&club.get("/room").ok(), json!({"present": [], "boards": [{"date": "2026-06-10"}]}));
    assert_eq!(club.post("/room/boards/1/finish", json!({"outcome": "jigo"})).ok()["date"], "2026-06-10");
}

#[test]
fn the_same_result_within_ten_minutes_asks_first_if_the_caller_wants() {
    let club = TestClub::with_members();
    let game =
        |winner: i64| club.post("/games", json!({"winner": winner, "loser": 3 - winner, "ask_if_repeated": true}));
    game(1).ok();
    game(1).refused(409, "possible_repeat");
    game(2).ok();
    club.set_time("2026-06-10T12:11+09:00");
    game(1).ok();
}

#[test]
fn a_game_on_a_board_is_not_recorded_twice_by_another_way() {
    let club = full_room();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    club.post("/games", json!({"winner": 1, "loser": 2, "ask_if_repeated": true})).refused(409, "possible_repeat");
    club.post("/room/boards/1/finish", json!({"winner": 1, "ask_if_repeated": true})).ok();
    club.post("/room/games/1/undo", json!({})).ok();
    club.post("/games/1/restore", json!({})).ok();
    club.post("/room/boards/1/finish", json!({"winner": 2})).refused(409, "board_finished");
}

#[test]
fn erasing_a_member_reaches_the_rooms_records_too() {
    let club = full_room();
    let keyed = club.with_header("idempotency-key", "k");
    keyed.put("/room/present/1", json!({"resting": true})).ok();
    keyed.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    keyed.post("/room/apart", json!({"a": 1, "b": 3})).ok();
    club.post("/members/1/erase", json!({})).ok();
    assert!(!club.database.all_text().contains("青木"));
}

#[test]
fn a_board_can_be_a_game_of_a_series_and_keeps_its_result_if_the_series_has_ended() {
    let club = TestClub::with_members();
    club.post("/series", json!({"a": 1, "b": 2, "step": -5, "length": 2})).ok();
    club.post("/room/boards", json!({"a": 1, "b": 3, "series": 1})).refused(422, "series_of_others");
    club.patch("/club", json!({"uses_series": true})).ok();
    let desk = club.device("desk");
    assert!(desk.get("~/?a=1&b=2").text().contains("Game 1 of their series"));
    let form = [("a", "2"), ("b", "1"), ("stones", "3"), ("komi", "1"), ("board", "13"), ("series", "1")];
    desk.submit("/desk/boards", &form).leads_to();
    assert_has(&club.get("/room").ok()["boards"], json!([{"black": {"id": 1}, "stones": 2, "komi": 0, "series": 1}]));
    assert_has(
        &club.post("/room/boards/1/finish", json!({"winner": 1})).ok(),
        json!({"series": 1, "stones": 2, "board": 13}),
    );

    club.post("/room/boards", json!({"a": 1, "b": 2, "series": 1})).ok();
    club.play(json!({"winner": 1, "loser": 2, "series": 1}));
    assert_has(&club.post("/room/boards/2/finish", json!({"winner": 2})).ok(), json!({"series": null, "winner": 2}));
    club.post("/room/boards", json!({"a": 1, "b": 2, "series": 1})).refused(422, "series_finished");
}

#[test]
fn a_board_leaves_a_series_that_is_deleted() {
    let club = TestClub::with_members();
    club.post("/series", json!({"a": 1, "b": 2})).ok();
    club.post("/room/boards", json!({"a": 1, "b": 2, "series": 1})).ok();
    club.delete("/series/1").ok();
    assert_has(&club.get("/room").ok()["boards"], json!([{"series": null}]));
    assert_has(&club.post("/room/boards/1/finish", json!({"winner": 2})).ok(), json!({"series": null, "winner": 2}));
}
