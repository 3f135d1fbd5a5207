use crate::support::*;

#[test]
fn a_game_played_just_now_takes_the_tables_terms_and_moves_a_point() {
    let club = TestClub::with_members();
    let reply = club.post("/games", json!({"winner": "井上 花", "loser": 1}));
    assert_eq!((reply.status, reply.header("location")), (201, "/api/v1/games/1"));
    let expected = json!({
        "id": 1, "date": "2026-06-10", "outcome": "win", "winner": 2, "margin": null,
        "players": [
            {"id": 2, "name": "井上 花", "color": "black", "points_before": 150, "points_after": 151, "not_counted": null},
            {"id": 1, "name": "青木 一郎", "color": "white", "points_before": 171, "points_after": 170, "not_counted": null},
        ],
        "stones": 3, "komi": 1, "terms_assumed": true, "board": 19, "rated": true, "voided": false,
    });
    assert_has(&reply.ok(), expected);
    assert!(reply.ok()["played_at"].as_str().unwrap().starts_with("2026-06-10T12:00:00"));
}

#[test]
fn nothing_is_invented_for_any_other_game() {
    let club = TestClub::with_members();
    club.add(json!({"name": "小川 均", "points": 205}));
    let unknown = |game: Value, color: Value| {
        assert_has(&game, json!({"stones": null, "terms_assumed": false, "players": [{"color": color}, {}]}))
    };
    unknown(club.win_at(1, 2, "2026-06-01"), json!(null));
    unknown(club.play(json!({"winner": 1, "loser": 2, "komi": 0.5})), json!(null));
    unknown(club.play(json!({"black": 1, "white": 2, "result": "B"})), json!("black"));
    assert_has(
        &club.win(3, 5),
        json!({"stones": 0, "komi": 0, "terms_assumed": true, "players": [{"color": null}, {"color": null}]}),
    );
}

#[test]
fn a_game_that_moves_nothing_says_why() {
    let club = TestClub::with_members();
    let games = [
        (json!({"players": [1, 2], "outcome": "jigo"}), "jigo"),
        (json!({"black": 2, "white": 1, "result": "W+F"}), "forfeit"),
        (json!({"black": 2, "white": 1, "result": "no_result"}), "no_result"),
        (json!({"winner": 1, "loser": 2, "rated": false}), "unrated"),
        (json!({"winner": 1, "loser": 2, "board": 13}), "board"),
    ];
    for (game, reason) in games {
        assert_eq!(column(&club.play(game)["players"], "not_counted"), json!([reason, reason]));
    }
    assert_has(&club.get("/members/1").ok(), json!({"points": 171, "wins": 2, "losses": 0, "jigo": 1}));
}

#[test]
fn a_late_game_takes_its_place_on_the_card_and_the_terms_played_stay() {
    let club = TestClub::with_members();
    club.win(2, 1);
    let late = club.play(json!({"black": 2, "white": 1, "result": "B+3.5", "stones": 1, "played_at": "2026-01-10"}));
    assert_has(&late, json!({"played_at": null, "date": "2026-01-10", "margin": 3.5, "stones": 0}));
    assert_has(
        &club.get("/games/1").ok(),
        json!({"komi": 1, "players": [{"points_before": 151, "points_after": 152}, {}]}),
    );
    let card = club.list("/members/2/history?limit=1");
    assert_eq!(
        (column(&card, "kind"), column(&card, "points_after")),
        (json!(["opening", "game", "game"]), json!([150, 151, 152]))
    );
}

#[test]
fn a_date_only_game_stands_where_it_was_entered_on_its_own_day_and_else_last() {
    let club = TestClub::with_members();
    club.win_at(1, 2, "2026-06-10");
    club.win_at(1, 3, "2026-06-10T15:00");
    club.set_time("2026-06-11T09:00+09:00");
    club.win_at(1, 4, "2026-06-10");
    club.win_at(2, 1, "2026-06-10T23:00");
    assert_eq!(column(&club.list("/games?limit=3"), "id"), json!([3, 4, 2, 1]));
}

#[test]
fn a_correction_changes_only_what_it_names() {
    let club = TestClub::with_members();
    club.play(json!({"black": 2, "white": 1, "result": "W+3.5", "stones": 3, "note": "close"}));
    let correct = |patch: Value| club.patch("/games/1", patch).ok();
    assert_has(&correct(json!({"winner": 2})), json!({"result": "B", "margin": null, "stones": 3, "note": "close"}));
    assert_eq!(club.points(), [170, 151, 205, 120]);
    assert_has(&correct(json!({"white": 3})), json!({"winner": 2, "players": [{"id": 2}, {"id": 3}]}));
    assert_eq!(club.points(), [171, 151, 204, 120]);
    assert_has(&correct(json!({"black": 3, "white": 2})), json!({"winner": 2, "result": "W"}));
    assert_has(&correct(json!({"winner": 4, "loser": 3, "note": null})), json!({"result": "W", "note": null}));
    assert_has(&correct(json!({"outcome": "forfeit"})), json!({"result": "W+F"}));
    assert_has(
        &correct(json!({"result": "jigo", "played_at": "2026-03-01"})),
        json!({"winner": null, "date": "2026-03-01"}),
    );
    assert_eq!(club.points(), [171, 150, 205, 120]);
    club.patch("/games/1", json!({"winner": 1})).invalid(&["winner"]);
    club.patch("/games/1", json!({"white": 3})).refused(422, "same_member");
}

#[test]
fn a_voided_game_comes_back_as_it_was_and_the_log_says_who_did_what() {
    let club = TestClub::with_members();
    let desk = club.as_role("desk");
    let game = desk.win(1, 2);
    assert_has(
        &desk.delete("/games/1").ok(),
        json!({"voided": true, "players": [{"points_after": null, "not_counted": "voided"}, {}]}),
    );
    assert_eq!(
        (club.points(), club.list("/games"), column(&club.list("/games?voided=true"), "id")),
        (vec![171, 150, 205, 120], json!([]), json!([1]))
    );
    assert_eq!(club.post("/games/1/restore", json!({})).ok(), game);
    let log = json!([
        {"action": "restore", "actor": "TEAI_ADMIN_TOKEN"},
        {"action": "void", "actor": "the desk", "before": {"voided": false}, "after": {"voided": true}},
        {"action": "create", "actor": "the desk", "before": null, "after": {"winner": 1}},
    ]);
    assert_has(&club.list("/audit?subject=game&subject_id=1"), log);
}

#[test]
fn games_are_filtered_by_player_period_and_event() {
    let club = TestClub::with_members();
    club.win_at(1, 2, "2026-01-31T23:59");
    club.play(json!({"winner": 3, "loser": 1, "played_at": "2026-02-01", "event": "冬の大会"}));
    club.win_at(2, 3, "2026-02-28T10:00");
    let ids = |query: &str| column(&club.list(&format!("/games?{query}")), "id");
    assert_eq!(
        [ids("member=1"), ids("member=1&opponent=上田実"), ids("event=冬の大会")],
        [json!([2, 1]), json!([2]), json!([2])]
    );
    assert_eq!(
        [ids("from=2026-02-01&to=2026-02-28"), ids("to=2026-01-31T23:59:00+09:00")],
        [json!([3, 2]), json!([1])]
    );
}

#[test]
fn a_change_of_zone_moves_no_stored_day() {
    let club = TestClub::with_members();
    club.win_at(1, 2, "2026-06-01T01:00");
    club.win_at(1, 2, "2026-06-01");
    club.patch("/club", json!({"time_zone": "America/Los_Angeles", "day_starts_at": "04:00"})).ok();
    club.patch("/games/1", json!({"played_at": "2026-05-31T09:00:00-07:00"})).ok();
    assert_eq!(column(&club.list("/games?from=2026-06-01&to=2026-06-01"), "date"), json!(["2026-06-01", "2026-06-01"]));
    assert_eq!(club.win_at(1, 2, "2026-06-03T03:00")["date"], "2026-06-02");
}

#[test]
fn a_set_value_stands_whatever_is_corrected_before_it() {
    let club = TestClub::with_members();
    club.win_at(1, 2, "2026-05-01");
    let set =
        club.post("/members/1/adjustments", json!({"points": 190, "reason": "much stronger", "at": "2026-05-02"})).ok();
    assert_has(&set, json!({"points_before": 172, "points_after": 190}));
    club.post("/members/2/adjustments", json!({"delta": -4, "reason": "long away"})).ok();
    club.patch("/games/1", json!({"winner": 2})).ok();
    assert_eq!(club.points()[..2], [190, 147]);
    club.delete("/adjustments/1").ok();
    assert_eq!(club.points()[..2], [170, 147]);
}

#[test]
fn standings_give_the_places_records_and_changes_of_a_period() {
    let club = TestClub::new();
    club.set_time("2026-04-01T12:00+09:00");
    club.add_four_members();
    club.add(json!({"name": "小川 均", "points": 152}));
    club.patch("/members/4", json!({"active": false})).ok();
    club.set_time("2026-06-10T12:00+09:00");
    for day in ["2026-04-30", "2026-05-01", "2026-06-01"] {
        club.win_at(2, 1, day);
    }
    club.post("/members/1/adjustments", json!({"delta": 5, "reason": "review", "at": "2026-05-31"})).ok();
    let may = json!([
        {"place": 1, "member": {"id": 3}, "games": 0, "change": 0},
        {"place": 2, "member": {"id": 1}, "points": 174, "wins": 0, "losses": 1, "change": 4, "adjusted": 5},
        {"place": 3, "member": {"id": 2}, "points": 152, "wins": 1, "change": 1},
        {"place": 3, "member": {"id": 5}, "points": 152},
    ]);
    assert_has(&club.list("/standings?from=2026-05-01&to=2026-05-31&limit=3"), may);
    assert_has(&club.list("/standings")[2], json!({"member": {"id": 2}, "points": 153, "wins": 3, "change": 3}));
}

#[test]
fn a_game_says_how_it_was_won_even_if_the_colours_are_unknown() {
    let club = TestClub::with_members();
    let results = ["中押し", "時間切れ", "3目半", ""].map(|result| format!("2026-05-01,101,102,{result}\n"));
    club.import("", format!("date,winner,loser,result\n{}", results.concat()));
    let games = club.list("/games");
    assert_eq!(column(&games, "decided_by"), json!([null, "points", "time", "resignation"]));
    assert_eq!(column(&games, "result"), json!([null, null, null, null]));
    assert!(club.device("read").get("~/games/1").text().contains("青木 一郎 won by resignation"));
}
