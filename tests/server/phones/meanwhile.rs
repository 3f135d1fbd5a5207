//! What the desk may do while a slip waits.

use super::*;

fn report_in(phone: &Client, tournament: i64) {
    phone.post("/slips", json!({"opponent": 2, "result": "won", "tournament": tournament})).ok();
}

#[test]
fn a_game_that_an_import_brings_in_counts_once_and_finishes_the_board_and_the_pairing() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    club.post("/room/boards", json!({"a": 1, "b": 2, "tournament": hold(&club, "league")})).ok();
    first.report(2, "won").ok();
    club.import("", "date,winner,loser\n2026-06-10,101,102\n");
    assert_has(&confirm(&second, 1).ok(), json!({"game": 1, "status": "confirmed"}));
    assert_has(&club.list("/games"), json!([{"tournament": 1}]));
    assert_eq!(club.get("/room").ok()["boards"], json!([]));
}

#[test]
fn a_tournaments_game_that_is_entered_on_a_later_day_counts_once() {
    for (winner, status) in [(1, "confirmed"), (2, "disputed")] {
        let (club, [first, second, _]) = club_with_phones("confirmed");
        report_in(&first, hold(&club, "league"));
        club.set_time("2026-06-11T12:00+09:00");
        club.play(json!({"winner": winner, "loser": 3 - winner, "tournament": 1}));
        assert_has(&confirm(&second, 1).ok(), json!({"game": 1, "status": status}));
        assert_eq!(winners(&club), [winner]);
    }
}

#[test]
fn a_boards_result_that_is_restored_counts_once() {
    let (club, [first, ..]) = club_with_phones("confirmed");
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    club.post("/room/boards/1/finish", json!({"winner": 1})).ok();
    club.post("/room/games/1/undo", json!({})).ok();
    first.report(2, "won").ok();
    club.post("/games/1/restore", json!({})).ok();
    assert_has(&confirm(&club, 1).ok(), json!({"game": 1}));
    assert_eq!(winners(&club), [1]);
}

#[test]
fn a_board_from_before_the_turn_of_the_day_is_finished_by_its_slip() {
    let (club, [first, second, _]) = club_with_phones("trusted");
    club.set_time("2026-06-10T23:30+09:00");
    club.post("/room/boards", json!({"a": 1, "b": 2, "rated": false})).ok();
    club.set_time("2026-06-11T00:30+09:00");
    first.report(2, "won").ok();
    second.report(1, "lost").ok();
    assert_has(&club.list("/games"), json!([{"rated": false}]));
    assert_eq!(club.get("/room").ok()["boards"], json!([]));
}

#[test]
fn finishing_a_board_keeps_the_league_that_its_slip_named() {
    let (club, [first, ..]) = club_with_phones("confirmed");
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    report_in(&first, hold(&club, "league"));
    assert_eq!(club.post("/room/boards/1/finish", json!({"winner": 1})).ok()["tournament"], 1);
}

#[test]
fn a_game_that_is_corrected_to_other_players_is_no_longer_the_slips_to_void() {
    let (club, [first, second, _]) = club_with_phones("trusted");
    first.report(2, "won").ok();
    reject(&second, 1).ok();
    club.patch("/games/1", json!({"winner": 1, "loser": 3})).ok();
    assert_eq!(club.list("/slips?open"), json!([]));
    assert_eq!(reject(&club, 1).ok()["status"], "voided");
    assert_eq!(club.points(), [172, 150, 204, 120]);
}

#[test]
fn terms_that_a_slip_assumed_give_way_to_those_of_what_the_desk_names() {
    for setting in ["confirmed", "trusted"] {
        let (club, [first, ..]) = club_with_phones(setting);
        let series = club.post("/series", json!({"a": 1, "b": 2, "step": 0})).ok();
        for _game in 0..2 {
            assert_eq!(first.report(2, "won").ok()["stones"], 3);
        }
        let in_the_series = club.play(json!({"winner": 1, "loser": 2, "series": 1}));
        assert_has(&in_the_series, json!({"id": 1, "stones": 0, "komi": series["next"]["komi"]}));
        assert_eq!(in_the_series["players"][0]["id"], series["next"]["black"]["id"]);
        let turned_round = club.play(json!({"black": 1, "white": 2, "result": "B"}));
        assert_has(&turned_round, json!({"id": 2, "result": "B", "stones": null, "komi": null}));
    }
}

#[test]
fn a_tournament_or_a_season_is_not_finished_while_a_slip_of_its_own_waits() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    let (league, season) = (hold(&club, "league"), hold(&club, "season"));
    let finish = |id: i64| club.post(&format!("/tournaments/{id}/finish"), json!({}));
    report_in(&first, league);
    for id in [league, season] {
        finish(id).refused(409, "slip_waiting");
    }
    confirm(&second, 1).ok();
    for id in [league, season] {
        finish(id).ok();
    }
}
