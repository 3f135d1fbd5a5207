//! Each format, played to its end.

use super::*;

#[test]
fn a_result_takes_its_pairings_terms_which_stay_as_they_were_when_play_began() {
    let club = club_with(4, json!({"format": "league"}));
    let due = club.get("/handicap?a=1&b=4").ok();
    result(&club, 1, 2).ok();
    club.post("/members/4/adjustments", json!({"delta": 25, "reason": "review"})).ok();
    let game = result(&club, 4, 1).ok();
    assert_has(&game, json!({"tournament": 1, "round": null, "stones": due["stones"], "komi": due["komi"]}));
    assert_eq!((&game["players"][0]["id"], club.points()), (&json!(4), vec![200, 189, 180, 196, 160]));

    club.patch("/tournaments/1", json!({"points": "live", "rated": false})).ok();
    let due = club.get("/handicap?a=3&b=4").ok();
    assert_has(
        &result(&club, 3, 4).ok(),
        json!({"rated": false, "result": "B", "stones": due["stones"], "komi": due["komi"]}),
    );
}

#[test]
fn a_league_is_decided_by_the_game_between_those_who_are_level() {
    let club = club_with(4, json!({"format": "league", "prizes": [10, 5]}));
    for [winner, loser] in [[2, 1], [1, 3], [1, 4], [2, 3], [4, 2], [3, 4]] {
        result(&club, winner, loser).ok();
    }
    assert_eq!(places(&club), "1:2 2:1 3:3 4:4");
    for _ in 0..2 {
        club.post("/tournaments/1/finish", json!({})).ok();
        assert_eq!(club.points(), [206, 201, 179, 169, 160]);
    }
    club.post("/tournaments/1/reopen", json!({})).ok();
    assert_eq!(club.points(), [201, 191, 179, 169, 160]);
}

#[test]
fn a_swiss_gives_a_point_for_a_bye_and_none_for_a_round_missed() {
    let club = club_with(5, json!({"format": "swiss", "rounds": 2}));
    let bye = play_a_round(&club)["byes"][0]["id"].clone();
    club.put("/tournaments/1/entrants/6", json!({})).ok();
    let table = standings(&club);
    let row = |id: &Value| table.as_array().unwrap().iter().find(|row| row["member"]["id"] == *id).unwrap();
    assert_has(row(&bye), json!({"score": 1, "wins": 0, "sos": 0}));
    assert_has(row(&json!(6)), json!({"score": 0, "losses": 0}));
    assert_eq!(tables(&play_a_round(&club)).len(), 3);
    pair(&club).refused(409, "all_rounds_paired");
}

#[test]
fn each_class_is_paired_and_placed_by_itself() {
    let bands = json!([{"name": "A", "from_points": 185}, {"name": "B"}]);
    let club = club_with(4, json!({"format": "swiss", "classes": bands}));
    assert_eq!(tables(&play_a_round(&club)), [[1, 2], [3, 4]]);
    assert_eq!(
        (places(&club).as_str(), column(&standings(&club), "class")),
        ("1:1 2:2 1:3 2:4", json!(["A", "A", "B", "B"]))
    );
}

#[test]
fn a_season_counts_the_ordinary_games_of_its_days() {
    let club =
        club_with(3, json!({"format": "season", "starts_on": "2026-05-01", "ends_on": "2026-05-31", "min_games": 2}));
    for (winner, loser, day) in
        [(1, 2, "04-30"), (2, 1, "05-01"), (3, 1, "05-10"), (2, 4, "05-11"), (2, 1, "05-31"), (1, 2, "06-01")]
    {
        club.win_at(winner, loser, &format!("2026-{day}"));
    }
    assert_eq!(places(&club), "1:2 2:1 null:3");
    pair(&club).refused(409, "no_rounds");
}

#[test]
fn a_match_shifts_a_board_each_round_and_its_top_board_breaks_a_tie() {
    let club = club_with(4, json!({"format": "match"}));
    pair(&club).refused(409, "not_two_teams");
    for (member, team) in [(1, "East"), (2, "West"), (3, "East"), (4, "West")] {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({"team": team})).ok();
    }
    assert_eq!(tables(&pair(&club).ok()), [[1, 2], [3, 4]]);
    result(&club, 2, 1).ok();
    result(&club, 3, 4).ok();
    assert_eq!(places(&club), "1:2 1:4 2:1 2:3");
    assert_eq!(tables(&pair(&club).ok()), [[1, 4], [2, 3]]);
}

pub fn semifinals() -> TestClub {
    let club = club_with(4, json!({"format": "knockout", "third_place": true, "jigo": "half"}));
    club.post("/tournaments/1/rounds", by_hand(&[[4, 1], [3, 2]])).ok();
    club
}

#[test]
fn a_knockout_plays_an_undecided_game_again_and_has_a_game_for_third_place() {
    let club = semifinals();
    club.play(json!({"players": [1, 4], "outcome": "jigo", "tournament": 1}));
    result(&club, 2, 3).ok();
    pair(&club).refused(409, "results_missing");
    assert_has(&result(&club, 1, 4).ok(), json!({"round": 1}));
    assert_eq!(tables(&play_a_round(&club)), [[1, 2], [3, 4]]);
    assert_eq!(places(&club), "1:1 2:2 3:3 4:4");
    pair(&club).refused(409, "no_more_rounds");
}

#[test]
fn a_correction_in_a_knockout_reseats_a_game_only_until_it_is_played() {
    let club = semifinals();
    result(&club, 1, 4).ok();
    result(&club, 2, 3).ok();
    pair(&club).ok();
    let last_round = || club.get("/tournaments/1/rounds/2").ok();
    club.patch("/games/1", json!({"winner": 4})).ok();
    assert_eq!(tables(&last_round()), [[2, 4], [1, 3]]);

    result(&club, 4, 2).ok();
    club.patch("/games/1", json!({"winner": 1})).ok();
    assert_eq!((tables(&last_round()), &last_round()["pairings"][0]["conflict"]), (vec![[2, 4], [1, 3]], &json!(true)));
}
