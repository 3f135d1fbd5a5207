//! A finished tournament stays as it was, and a correction keeps its day.

use crate::support::*;

/// Members 1 to 3 are entered in tournament 1, and 4 is not.
fn club_with(mut tournament: Value) -> TestClub {
    let club = TestClub::with_members();
    tournament["name"] = json!("Cup");
    club.post("/tournaments", tournament).ok();
    for (member, team) in [(1, "East"), (2, "West"), (3, "East")] {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({"team": team})).ok();
    }
    club
}

fn finish(club: &Client) -> Value {
    club.post("/tournaments/1/finish", json!({})).ok();
    standings(club)
}

fn standings(club: &Client) -> Value {
    club.list("/tournaments/1/standings")
}

fn prizes_of(club: &Client, member: i64) -> Vec<Value> {
    let mut card = club.list(&format!("/members/{member}/history")).as_array().unwrap().clone();
    card.retain(|line| line["kind"] == "adjustment");
    card
}

#[test]
fn a_rule_for_jigo_that_is_dated_back_changes_no_finished_league_and_no_bracket() {
    let rules = json!({"system": "ryokuseikai", "jigo": "white_wins", "effective_at": "2026-01-01"});
    let league = club_with(json!({"format": "league"}));
    for black in [1, 2] {
        league.play(json!({"black": black, "white": 3, "result": "jigo", "tournament": 1}));
    }
    let before = finish(&league);
    league.put("/rules", rules.clone()).ok();
    assert_eq!(standings(&league), before);
    league.post("/tournaments/1/reopen", json!({})).ok();
    assert_eq!(finish(&league), before);

    let knockout = club_with(json!({"format": "knockout"}));
    knockout.post("/tournaments/1/rounds", json!({})).ok();
    knockout.put("/rules", rules).ok();
    assert_eq!(knockout.get("/tournaments/1").ok()["jigo"], "half");
}

#[test]
fn an_event_that_was_finished_with_no_games_keeps_its_order_and_its_entrants() {
    for format in ["mcmahon", "match"] {
        let club = club_with(json!({"format": format}));
        let before = finish(&club);
        club.post("/members/1/adjustments", json!({"points": 260, "reason": "review"})).ok();
        assert_eq!(standings(&club), before, "{format}");
        club.delete("/members/2").refused(409, "member_in_tournament");
    }
}

#[test]
fn undoing_an_import_keeps_and_lists_the_games_of_a_finished_season() {
    let club = club_with(json!({"format": "season"}));
    let sheet = "date,winner,loser\n2026-06-01,102,101\n2026-06-01,104,101\n";
    club.import("source=a", sheet);
    let before = finish(&club);
    assert_has(&club.post("/imports/1/undo", json!({})).ok(), json!({"games_voided": 1, "games_kept": [1]}));
    assert_eq!(standings(&club), before);
    assert_eq!(counts(&club.import("source=a", sheet)), "added 1, unchanged 1");
}

#[test]
fn a_sync_leaves_the_games_of_a_finished_season_and_takes_the_rest() {
    let club = club_with(json!({"format": "season"}));
    let sync = |query: &str, rows: &str| {
        club.import(&format!("source=a&mode=sync{query}"), format!("id,date,winner,loser\n{rows}"))
    };
    sync("", "a,2026-06-01,102,101\n");
    let before = finish(&club);
    for query in ["&dry_run", ""] {
        let report = sync(query, "a,2026-06-01,101,102\nb,2026-06-02,104,101\n");
        assert_eq!(
            (counts(&report), rows(&report)),
            ("added 1, invalid 1".into(), vec!["2 invalid tournament_finished".into()])
        );
    }
    let report = sync("", "b,2026-06-02,104,101\n");
    assert_eq!(
        (counts(&report), column(&report["warnings"], "code")),
        ("unchanged 1".into(), json!(["withdrawals_refused"]))
    );
    assert_eq!(standings(&club), before);
}

#[test]
fn a_reopened_tournaments_result_keeps_its_day_however_late_it_is_entered_again() {
    let club = club_with(json!({"format": "league"}));
    club.play(json!({"winner": 1, "loser": 2, "tournament": 1}));
    finish(&club);
    club.set_time("2026-06-17T12:00+09:00");
    club.post("/tournaments/1/reopen", json!({})).ok();
    club.delete("/games/1").ok();
    club.set_time("2026-06-20T12:00+09:00");
    assert_eq!(club.play(json!({"winner": 2, "loser": 1, "tournament": 1}))["date"], "2026-06-10");
}

#[test]
fn a_game_that_is_entered_by_a_slow_clock_joins_no_finished_season() {
    let club = club_with(json!({"format": "season"}));
    club.win(1, 2);
    let before = finish(&club);
    club.set_time("2026-06-10T11:00+09:00");
    club.win(2, 3);
    assert_eq!(standings(&club), before);
}

#[test]
fn a_game_of_someone_who_left_a_season_is_theirs_after_an_unmerge() {
    let club = club_with(json!({"format": "season"}));
    club.play(json!({"winner": 2, "loser": 3, "tournament": 1}));
    club.delete("/tournaments/1/entrants/2").ok();
    let before = club.list("/games");
    club.post("/members/1/merge", json!({"into": 2})).ok();
    club.post("/members/1/unmerge", json!({})).ok();
    assert_eq!(club.list("/games"), before);
}

#[test]
fn a_prize_goes_where_its_place_goes_and_only_reopening_takes_it_back() {
    let club = club_with(json!({"format": "league", "prizes": [5]}));
    let holders = || (standings(&club)[0]["member"]["id"].clone(), prizes_of(&club, 1).len());
    club.post("/members/1/merge", json!({"into": 4})).ok();
    club.play(json!({"winner": 4, "loser": 2, "tournament": 1}));
    finish(&club);
    club.post("/members/1/unmerge", json!({})).ok();
    assert_eq!((holders(), prizes_of(&club, 4).len()), ((json!(1), 1), 0));
    assert_eq!(club.post("/members/1/merge", json!({"into": 4})).ok()["left_behind"], json!(["number"]));
    assert_eq!(holders(), (json!(4), 1));
    club.delete("/adjustments/1").refused(409, "tournament_finished");
}

#[test]
fn a_finished_games_note_can_be_mended_and_nothing_else() {
    let club = club_with(json!({"format": "league"}));
    club.play(json!({"winner": 1, "loser": 2, "tournament": 1, "note": "wrong"}));
    finish(&club);
    assert_eq!(club.patch("/games/1", json!({"note": "right"})).ok()["note"], "right");
    for patch in
        [json!({"winner": 2}), json!({"rated": false}), json!({"played_at": "2026-06-01"}), json!({"tournament": null})]
    {
        club.patch("/games/1", patch).refused(409, "tournament_finished");
    }
}

#[test]
fn a_result_that_is_undone_and_tapped_again_a_week_later_keeps_its_day_and_so_does_the_prize() {
    let club = club_with(json!({"format": "league", "games_per_pair": 2, "prizes": [5]}));
    club.play(json!({"winner": 1, "loser": 2, "tournament": 1}));
    finish(&club);
    club.set_time("2026-06-17T12:00+09:00");
    club.post("/tournaments/1/reopen", json!({})).ok();
    let desk = club.device("desk");
    desk.submit("/tournaments/1/games/1/undo", &[]).leads_to();
    desk.submit("/tournaments/1/games", &[("a", "1"), ("b", "2"), ("winner", "2")]).leads_to();
    assert_has(&club.list("/games"), json!([{"winner": 2, "date": "2026-06-10"}]));
    finish(&club);
    assert_eq!(prizes_of(&club, 2)[0]["date"], "2026-06-10");
    assert_says(&desk.words("/tournaments/1/print?sheet=certificates"), "10 June 2026");

    club.post("/tournaments/1/reopen", json!({})).ok();
    assert_eq!(club.play(json!({"winner": 2, "loser": 1, "tournament": 1}))["date"], "2026-06-17");
    finish(&club);
    assert_eq!(prizes_of(&club, 2)[0]["date"], "2026-06-17");
}

#[test]
fn a_result_that_was_tapped_too_soon_does_not_date_the_real_game() {
    let club = club_with(json!({"format": "league"}));
    club.play(json!({"winner": 1, "loser": 2, "tournament": 1}));
    club.post("/room/games/1/undo", json!({})).ok();
    club.set_time("2026-06-17T12:00+09:00");
    assert_eq!(club.play(json!({"winner": 1, "loser": 2, "tournament": 1}))["date"], "2026-06-17");
}

#[test]
fn an_even_game_with_a_small_komi_has_one_name() {
    let club = club_with(json!({"format": "league", "system": "even", "komi": 5.5}));
    club.play(json!({"winner": 1, "loser": 2, "tournament": 1}));
    assert_says(&club.post("/room/boards", json!({"a": 1, "b": 3, "tournament": 1})).text(), "Even");
    club.post("/room/boards/1/finish", json!({"winner": 1})).ok();
    let name = |game: i64| club.get(&format!("/games/{game}?format=text&lang=ja")).text();
    assert!(name(1).contains("互先") && name(2).contains("互先"), "{}", name(1));
    assert_says(&club.device("desk").words("/members/1?lang=ja"), "互先");
    club.patch("/games/1", json!({"komi": 0.5})).ok();
    assert!(!name(1).contains("互先"));
}
