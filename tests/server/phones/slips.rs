//! What becomes of a slip.

use super::*;

#[test]
fn a_slip_waits_for_the_opponent_and_keeps_the_time_and_terms_of_its_report() {
    let (club, [first, second, third]) = club_with_phones("confirmed");
    let due = club.get("/handicap?a=1&b=2").ok();
    assert_has(&first.report(2, "lost").ok(), json!({"id": 1, "status": "waiting", "game": null}));
    confirm(&first, 1).refused(403, "forbidden");
    confirm(&third, 1).refused(403, "forbidden");
    second.post("/slips/1/confirm", json!({"result": "won"})).refused(403, "forbidden");
    assert_eq!(club.points(), [171, 150, 205, 120]);

    club.set_time("2026-06-11T10:00+09:00");
    club.post("/members/1/adjustments", json!({"delta": 50, "reason": "review"})).ok();
    for _tap in 0..2 {
        assert_has(&confirm(&second, 1).ok(), json!({"status": "confirmed", "game": 1, "opponent_result": "won"}));
    }
    let game = club.get("/games/1").ok();
    assert_has(
        &game,
        json!({"winner": 2, "result": "B", "date": "2026-06-10", "stones": due["stones"], "komi": due["komi"]}),
    );
    assert!(game["played_at"].as_str().unwrap().starts_with("2026-06-10T12:00"));
    assert_eq!(club.points(), [220, 151, 205, 120]);
}

#[test]
fn a_slip_that_is_taken_back_or_that_the_desk_rejects_never_counts_and_is_not_joined() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    for (id, rejecter, by) in [(1, &first, "member"), (2, &club, "desk")] {
        first.report(2, "won").ok();
        for _tap in 0..2 {
            assert_has(&reject(rejecter, id).ok(), json!({"status": "rejected", "rejected_by": by}));
        }
        confirm(&club, id).refused(409, "slip_settled");
    }
    assert_has(&second.report(1, "lost").ok(), json!({"id": 3, "status": "waiting"}));
    assert!(winners(&club).is_empty());
}

#[test]
fn reports_that_differ_wait_for_the_desk_or_for_one_player_to_give_way() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    for id in [1, 2] {
        first.report(2, "won").ok();
        assert_has(&second.report(1, "won").ok(), json!({"id": id, "status": "disputed", "game": null}));
    }
    assert_eq!(reject(&first, 1).ok()["status"], "disputed");
    assert_eq!(column(&club.list("/slips?open"), "id"), json!([2, 1]));
    assert_has(&confirm(&first, 1).ok(), json!({"status": "confirmed", "result": "lost"}));
    assert_eq!(column(&club.list("/slips?open=false"), "id"), json!([1]));
    club.post("/slips/2/confirm", json!({"result": "jigo"})).ok();
    assert_eq!(winners(&club), [json!(2), Value::Null]);
    assert_eq!(club.list("/slips?open"), json!([]));
    club.post("/slips/2/confirm", json!({"result": "won"})).refused(409, "slip_settled");
}

#[test]
fn a_trusted_slip_counts_at_once_and_only_the_desk_takes_it_away() {
    let (club, [first, second, _]) = club_with_phones("trusted");
    assert_has(&first.report(2, "won").ok(), json!({"status": "confirmed", "game": 1}));
    assert_has(&reject(&second, 1).ok(), json!({"status": "disputed"}));
    assert_eq!(club.points(), [172, 149, 205, 120]);
    assert_has(&reject(&club, 1).ok(), json!({"status": "voided"}));
    assert_eq!(club.points(), [171, 150, 205, 120]);

    first.report(2, "won").ok();
    assert_has(&second.report(1, "won").ok(), json!({"id": 2, "status": "disputed", "game": 2}));
    club.post("/slips/2/confirm", json!({"result": "lost"})).ok();
    reject(&first, 2).refused(409, "slip_settled");
    assert_eq!(club.points(), [170, 151, 205, 120]);
}

#[test]
fn a_player_cannot_change_what_the_desk_has_recorded() {
    let (club, [first, second, _]) = club_with_phones("trusted");
    club.win(1, 2);
    assert_has(&second.report(1, "won").ok(), json!({"status": "disputed", "game": 1, "desk_has_reported": true}));
    assert_has(&reject(&club, 1).ok(), json!({"status": "rejected"}));
    assert_has(&first.report(2, "won").ok(), json!({"id": 1, "game": 1}));
    assert_eq!(winners(&club), [1]);
    assert_has(&second.report(1, "won").ok(), json!({"id": 2, "game": 2}));
}

#[test]
fn the_desk_joins_only_what_a_slip_began_and_its_result_holds() {
    for setting in ["confirmed", "trusted"] {
        let (club, [first, ..]) = club_with_phones(setting);
        let due = club.get("/handicap?a=1&b=2").ok();
        first.report(2, "won").ok();
        club.set_time("2026-06-10T15:00+09:00");
        club.post("/games", json!({"winner": 2, "loser": 1, "ask_if_repeated": true})).refused(409, "reported_already");
        let game = club.play(json!({"black": 2, "white": 1, "result": "B+R", "note": "close"}));
        assert_has(&game, json!({"id": 1, "result": "B+R", "note": "close", "komi": due["komi"]}));
        assert!(game["played_at"].as_str().unwrap().starts_with("2026-06-10T12:00"));
        assert_has(&club.list("/slips"), json!([{"status": "disputed", "game": 1}]));
        assert_has(&confirm(&club, 1).ok(), json!({"status": "confirmed"}));
        assert_eq!([&club.win(2, 1)["id"], &club.win(2, 1)["id"]], [2, 3]);
        assert_eq!(winners(&club), [2, 2, 2]);
    }
}

#[test]
fn again_or_another_day_makes_a_new_game() {
    let (club, [first, second, _]) = club_with_phones("trusted");
    first.report(2, "won").ok();
    second.post("/slips", json!({"opponent": 1, "result": "lost", "again": true})).ok();
    club.play(json!({"winner": 1, "loser": 2, "again": true}));
    club.win_at(1, 2, "2026-06-09");
    club.set_time("2026-06-11T00:01+09:00");
    second.report(1, "lost").ok();
    assert_eq!(winners(&club), [1; 5]);
}

#[test]
fn a_slip_finishes_the_pairs_board_on_its_terms() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    let start = || {
        club.post("/room/boards", json!({"a": 1, "b": 2, "black": 1, "stones": 5, "board": 13, "rated": false})).ok()
    };
    let on_its_terms = json!({"stones": 5, "board": 13, "rated": false, "result": "B"});
    start();
    first.report(2, "won").ok();
    assert_has(&first.get("/me").ok(), json!({"state": "playing", "boards": [{"id": 1}]}));
    second.report(1, "lost").ok();
    assert_has(&club.get("/games/1").ok(), on_its_terms.clone());
    assert_has(&first.get("/me").ok(), json!({"state": "waiting", "boards": []}));

    start();
    first.report(2, "won").ok();
    assert_has(&club.post("/room/boards/2/finish", json!({"winner": 1})).ok(), on_its_terms);
    assert_has(&second.report(1, "lost").ok(), json!({"id": 2, "status": "confirmed", "game": 2}));

    // The result is taken back, and reported anew.
    club.post("/room/games/2/undo", json!({})).ok();
    assert_has(&second.report(1, "won").ok(), json!({"id": 3, "status": "waiting", "stones": 5}));
    club.delete("/room/boards/2").ok();
    confirm(&first, 3).ok();
    assert_eq!(winners(&club), [1, 2]);
}

#[test]
fn a_slip_fills_the_pairs_pairing_but_is_a_league_game_only_if_it_says_so() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    let (swiss, league) = (hold(&club, "swiss"), hold(&club, "league"));
    let pairings = json!([{"black": 1, "white": 2, "stones": 0, "komi": 2.5}, {"black": 3, "white": 4}]);
    club.post("/tournaments/1/rounds", json!({"pairings": pairings})).ok();
    assert_has(
        &second.get("/me").ok()["tables"],
        json!([{"round": 1, "table": 1, "opponent": {"id": 1}, "black": {"id": 1}}]),
    );

    assert_has(&first.report(2, "won").ok(), json!({"tournament": swiss, "komi": 2.5}));
    assert_has(&first.report(2, "won").ok(), json!({"tournament": null}));
    first.post("/slips", json!({"opponent": 2, "result": "won", "tournament": league})).ok();
    for _slip in 0..3 {
        second.report(1, "lost").ok();
    }
    let games =
        json!([{"tournament": league, "event": "league"}, {"tournament": null}, {"tournament": swiss, "round": 1}]);
    assert_has(&club.list("/games"), games);
    assert_eq!(second.get("/me").ok()["tables"], json!([]));
    first.post("/slips", json!({"opponent": 2, "result": "won", "tournament": league})).refused(422, "no_open_pairing");
}

#[test]
fn a_slip_outlasts_its_tournament_as_an_ordinary_game() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    let league = hold(&club, "league");
    first.post("/slips", json!({"opponent": 2, "result": "won", "tournament": league})).ok();
    club.delete("/tournaments/1").ok();
    confirm(&second, 1).ok();
    assert_has(&club.list("/games"), json!([{"winner": 1, "tournament": null}]));
}

#[test]
fn a_slip_follows_a_merge_and_keeps_its_players_on_the_list() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    first.report(2, "won").ok();
    club.delete("/members/2").refused(409, "member_has_slips");
    club.post("/members/2/merge", json!({"into": 1})).refused(409, "played_each_other");
    club.post("/members/2/merge", json!({"into": 4})).ok();
    assert_has(&second.report(1, "lost").ok(), json!({"id": 1, "opponent": {"id": 4}, "game": 1}));
    club.post("/members/2/unmerge", json!({})).ok();
    assert_has(&club.get("/slips/1").ok(), json!({"opponent": {"id": 2}}));
    assert_eq!(club.points(), [172, 149, 205, 120]);
}

#[test]
fn a_member_has_ten_slips_waiting_at_most_and_sends_twenty_in_five_minutes() {
    let (club, [first, _, third]) = club_with_phones("confirmed");
    for _slip in 0..10 {
        first.report(2, "won").ok();
    }
    first.report(4, "won").refused(429, "too_many_slips");
    third.report(1, "won").ok();
    assert_eq!(first.report(3, "lost").ok()["status"], "confirmed");

    club.patch("/club", json!({"member_results": "trusted"})).ok();
    for _slip in 0..10 {
        first.report(4, "won").ok();
    }
    let refusal = first.report(4, "won");
    refusal.refused(429, "too_fast");
    assert_eq!(refusal.header("retry-after"), "300");
    club.set_time("2026-06-10T12:05:01+09:00");
    first.report(4, "won").ok();
}
