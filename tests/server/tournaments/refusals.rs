//! Bad input is refused for its cause, and changes nothing.

use super::*;

#[test]
fn what_a_tournament_cannot_take_changes_nothing() {
    let club = club_with(4, json!({"format": "swiss"}));
    let state = || (club.get("/audit?limit=1").ok(), standings(&club), club.points());
    let before = state();
    club.post("/tournaments/1/rounds", by_hand(&[[1, 2], [3, 1]])).refused(422, "paired_twice");
    club.post("/tournaments/1/rounds", by_hand(&[[1, 5]])).refused(422, "not_entered");
    club.patch("/tournaments/1", json!({"rounds": 0, "system": "nonesuch"})).invalid(&["rounds", "system"]);
    result(&club, 1, 2).refused(422, "no_open_pairing");
    assert_eq!(state(), before);

    club.post("/tournaments/1/rounds", by_hand(&[[2, 1], [4, 3]])).ok();
    result(&club, 1, 2).ok();
    let before = state();
    result(&club, 2, 1).refused(422, "no_open_pairing");
    result(&club, 3, 5).refused(422, "not_entered");
    pair(&club).refused(409, "results_missing");
    club.patch("/tournaments/1", json!({"format": "league"})).refused(409, "tournament_begun");
    club.delete("/tournaments/1/rounds/1").refused(409, "round_has_results");
    club.put("/tournaments/1/rounds/1", by_hand(&[[3, 1], [4, 2]])).refused(409, "round_has_results");
    club.delete("/tournaments/1/entrants/3").refused(409, "entrant_has_played");
    assert_eq!(state(), before);

    club.post("/tournaments/1/finish", json!({})).ok();
    let before = state();
    for reply in
        [result(&club, 3, 4), club.delete("/games/1"), club.patch("/games/1", json!({"winner": 2})), pair(&club)]
    {
        reply.refused(409, "tournament_finished");
    }
    assert_eq!(state(), before);
}

#[test]
fn four_players_have_no_fourth_round() {
    let club = club_with(4, json!({"format": "swiss", "rounds": 5}));
    for _ in 0..3 {
        play_a_round(&club);
    }
    pair(&club).refused(409, "no_more_rounds");
}

#[test]
fn the_desk_runs_a_tournament_but_gives_no_prizes() {
    let club = club_with(2, json!({"format": "swiss"}));
    let desk = club.as_role("desk");
    desk.patch("/tournaments/1", json!({"prizes": [100]})).refused(403, "forbidden");
    desk.patch("/tournaments/1", json!({"rounds": 1})).ok();
    play_a_round(&desk);
    desk.post("/tournaments/1/finish", json!({})).refused(403, "forbidden");
}

#[test]
fn desks_that_pair_at_once_get_one_round() {
    let club = club_with(20, json!({"format": "swiss"}));
    let other_server = club.second_server(Vec::new());
    let desks: [&Client; 4] = [&club, &other_server, &club, &other_server];
    let mut statuses = std::thread::scope(|scope| {
        desks.map(|desk| scope.spawn(|| pair(desk).status)).map(|desk| desk.join().unwrap())
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [201, 409, 409, 409]);
    assert_has(&club.get("/tournaments/1").ok(), json!({"rounds_paired": 1}));
    assert_eq!(tables(&club.get("/tournaments/1/rounds/1").ok()).len(), 10);
}

#[test]
fn a_round_that_is_taken_back_comes_out_the_same_again() {
    let club = club_with(9, json!({"format": "swiss"}));
    let first = tables(&pair(&club).ok());
    club.delete("/tournaments/1/rounds/1").ok();
    club.get("/tournaments/1/rounds/1").refused(404, "round_not_found");
    assert_eq!(tables(&pair(&club).ok()), first);
}
