//! A report that is denied, or that two tell differently, waits for the desk.

use super::*;

#[test]
fn a_denied_report_is_a_dispute_until_the_desk_settles_it_on_any_later_day() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    let desk = club.device("desk");
    first.report(2, "won").ok();
    second.form("/me", "/me/slips/1/reject").send(&second, &[("sure", "1")]).leads_to();
    first.report(2, "won").ok();
    assert_has(&reject(&second, 2).ok(), json!({"status": "disputed", "rejected_by": "opponent", "game": null}));

    club.set_time("2026-08-01T12:00+09:00");
    assert_says(&desk.words("/"), "2 reported results to confirm");
    assert_says(&desk.words("/games/slips"), "井上 花 says That is wrong");
    for phone in [&first, &second] {
        assert_says(&phone.words("/me"), "The desk will look at it.");
    }
    desk.form("/games/slips", "/games/slips/1/confirm").send(&desk, &[("result", "won")]).leads_to();
    assert_eq!(reject(&club, 2).ok()["status"], "rejected");
    assert_has(&club.list("/games"), json!([{"winner": 1, "date": "2026-06-10"}]));
}

#[test]
fn a_denial_is_taken_back_by_whoever_made_it_and_not_passed_over_by_the_desks_own_entry() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    for slip in [1, 2] {
        first.report(2, "won").ok();
        reject(&second, slip).ok();
    }
    confirm(&first, 1).refused(403, "forbidden");
    second.form("/me", "/me/slips/2/confirm").send(&second, &[]).leads_to();
    club.win(1, 2);
    assert_has(&club.list("/slips"), json!([{"status": "confirmed"}, {"status": "disputed", "game": 2}]));
}

#[test]
fn an_old_dispute_does_not_keep_the_pair_from_reporting_todays_board() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    first.report(2, "won").ok();
    second.report(1, "won").ok();
    club.set_time("2026-06-17T12:00+09:00");
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    assert_says(&first.words("/me"), "Playing 井上 花");
}

#[test]
fn a_report_leaves_the_board_of_an_earlier_day_alone() {
    let (club, [first, ..]) = club_with_phones("trusted");
    club.post("/room/boards", json!({"a": 1, "b": 2, "stones": 9, "rated": false})).ok();
    club.set_time("2026-06-17T12:00+09:00");
    let due = club.get("/handicap?a=1&b=2").ok();
    first.report(2, "won").ok();
    assert_has(&club.list("/games"), json!([{"rated": true, "stones": due["stones"], "date": "2026-06-17"}]));
    assert_has(&club.get("/room").ok()["boards"], json!([{"date": "2026-06-10"}]));
}

#[test]
fn a_tournament_is_not_finished_while_two_claim_a_game_that_has_counted() {
    for format in ["league", "season"] {
        let (club, [first, second, _]) = club_with_phones("trusted");
        let id = hold(&club, format);
        first
            .post("/slips", json!({"opponent": 2, "result": "won", "tournament": (format == "league").then_some(id)}))
            .ok();
        second.report(1, "won").ok();
        club.post("/tournaments/1/finish", json!({})).refused(409, "slip_waiting");
        confirm(&club, 1).ok();
        club.post("/tournaments/1/finish", json!({})).ok();
    }
}

#[test]
fn a_rounds_page_shows_that_a_report_waits() {
    let (club, [first, ..]) = club_with_phones("confirmed");
    hold(&club, "swiss");
    club.post("/tournaments/1/rounds", json!({"pairings": [{"black": 1, "white": 2}, {"black": 3, "white": 4}]})).ok();
    first.report(2, "won").ok();
    first.report(3, "won").ok();
    assert_says(&club.device("desk").words("/tournaments/1"), "1 reported result to confirm");
    assert!(!first.words("/tournaments/1").contains("to confirm"));
}

#[test]
fn a_result_that_rests_on_one_word_can_be_questioned_at_the_next_meeting() {
    let (club, [first, second, _]) = club_with_phones("trusted");
    for _game in 0..2 {
        first.report(2, "won").ok();
    }
    club.set_time("2026-06-24T12:00+09:00");
    second.form("/me", "/me/slips/1/reject").send(&second, &[("sure", "1")]).leads_to();
    second.form("/me", "/me/slips/2/confirm").send(&second, &[]).leads_to();
    assert_has(&second.get("/me").ok()["slips"], json!([{"id": 1, "status": "disputed"}]));
}

#[test]
fn a_game_that_is_corrected_to_agree_is_disputed_no_longer() {
    let (club, [first, second, _]) = club_with_phones("trusted");
    club.win(1, 2);
    second.report(1, "won").ok();
    first.post("/slips", json!({"opponent": 2, "result": "won", "again": true})).ok();
    reject(&second, 2).ok();
    club.patch("/games/1", json!({"note": "nothing that they differ on"})).ok();
    assert_eq!(column(&club.list("/slips?open"), "id"), json!([2, 1]));
    for game in [1, 2] {
        club.patch(&format!("/games/{game}"), json!({"winner": 2, "loser": 1})).ok();
    }
    assert_eq!(column(&club.list("/slips"), "status"), json!(["confirmed", "confirmed"]));
}

#[test]
fn the_desks_undo_asks_and_can_leave_the_members_reports_as_they_were() {
    let (waits, denied) = (json!({"status": "waiting", "game": null}), json!({"status": "disputed", "game": null}));
    let counts = json!({"status": "confirmed", "game": 1, "desk_has_reported": false});
    for (setting, answer, slip, left) in [
        ("confirmed", "", &waits, vec![]),
        ("confirmed", "reject", &denied, vec![]),
        ("confirmed", "confirm", &counts, vec![1]),
        ("trusted", "", &counts, vec![1]),
    ] {
        let (club, [first, second, _]) = club_with_phones(setting);
        let desk = club.device("desk");
        first.report(2, "won").ok();
        if !answer.is_empty() {
            second.post(&format!("/slips/1/{answer}"), json!({})).ok();
        }
        let question = desk.form("/?a=1&b=2", "/desk/games").send(&desk, &[("winner", "2")]);
        assert_says(&question.words(), "Your result differs");
        question.form("/desk/games").send(&desk, &[("same", "1")]).leads_to();
        let question = desk.form("/?game=1", "/desk/games/1/undo").send(&desk, &[]);
        assert_says(&question.words(), "青木 一郎 has reported this game from a phone: 青木 一郎 won.");
        question.form("/desk/games/1/undo").send(&desk, &[("keep_report", "1")]).leads_to();
        assert_has(&club.get("/slips/1").ok(), slip.clone());
        assert_eq!(winners(&club), left);
    }
}

#[test]
fn the_desk_is_asked_about_a_report_that_still_waits_from_an_earlier_day() {
    let (club, [first, ..]) = club_with_phones("confirmed");
    let desk = club.device("desk");
    first.report(2, "won").ok();
    club.set_time("2026-06-17T12:00+09:00");
    let question = desk.form("/?a=1&b=2", "/desk/games").send(&desk, &[("winner", "1")]);
    assert_says(&question.words(), "At 2026-06-10 12:00");
    question.form("/desk/games").send(&desk, &[("same", "1")]).leads_to();
    assert_has(&club.list("/games"), json!([{"date": "2026-06-10"}]));
    assert_eq!(club.list("/slips?open"), json!([]));
}

#[test]
fn a_board_shows_whose_win_has_been_reported() {
    let (club, [first, ..]) = club_with_phones("confirmed");
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    first.report(2, "lost").ok();
    let words = club.device("desk").words("/");
    assert_eq!((words.matches("reported 井上 花").count(), words.matches("reported 青木").count()), (1, 0));
}
