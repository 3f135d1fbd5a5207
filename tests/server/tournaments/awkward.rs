//! Days that do not go to plan: someone stays away, a setting was forgotten, the desk and the organiser cross.

use super::formats::semifinals;
use super::*;

#[test]
fn someone_who_never_came_has_no_place_and_keeps_no_prize_from_another() {
    let club = club_with(3, json!({"format": "season", "prizes": [10, 5]}));
    club.win(1, 2);
    finish(&club).ok();
    assert_eq!((places(&club).as_str(), club.points()), ("1:1 2:2 null:3", vec![211, 194, 180, 170]));
}

#[test]
fn a_finished_season_takes_in_no_later_game_by_a_merge_or_a_reopening() {
    let club = club_with(2, json!({"format": "season"}));
    club.win(1, 2);
    club.win(3, 1);
    finish(&club).ok();
    assert_says(&club.post("/members/3/merge", json!({"into": 2})).text(), "can reopen it");
    club.set_time("2026-06-20T12:00+09:00");
    club.win(2, 1);
    club.post("/tournaments/1/reopen", json!({})).ok();
    assert_eq!(places(&club), "1:1 2:2");
}

#[test]
fn a_finished_season_loses_no_game_by_an_unmerge() {
    let club = club_with(2, json!({"format": "season"}));
    club.win(3, 1);
    club.post("/members/3/merge", json!({"into": 2})).ok();
    finish(&club).ok();
    club.post("/members/3/unmerge", json!({})).refused(409, "tournament_finished");
    assert_eq!(places(&club), "1:2 2:1");
}

#[test]
fn whoever_gives_up_a_league_is_marked_and_can_forfeit_the_rest() {
    let club = club_with(3, json!({"format": "league"}));
    let desk = club.device("desk");
    club.play(json!({"winner": 1, "loser": 3, "tournament": 1}));
    club.put("/tournaments/1/entrants/3", json!({"withdrawn": true})).ok();
    assert_says(&desk.words("/tournaments/1"), "Withdrawn");
    desk.form("/tournaments/1?a=2&b=3", "/tournaments/1/games").send(&desk, &[("forfeit", "2")]).leads_to();
    assert_eq!(column(&standings(&club), "wins"), json!([1, 1, 0]));
}

#[test]
fn a_game_on_a_board_keeps_its_place_until_its_result_is_in() {
    let club = club_with(2, json!({"format": "swiss"}));
    pair(&club).ok();
    club.post("/room/boards", json!({"a": 1, "b": 2, "tournament": 1})).ok();
    let cancelled = json!({"pairings": [{"black": 2, "white": 1, "cancelled": true}]});
    for reply in [finish(&club), club.delete("/tournaments/1/rounds/1"), club.put("/tournaments/1/rounds/1", cancelled)]
    {
        reply.refused(409, "already_playing");
    }
    assert_has(&club.post("/room/boards/1/finish", json!({"winner": 2})).ok(), json!({"tournament": 1, "round": 1}));
    finish(&club).ok();
}

#[test]
fn a_game_that_joins_an_unrated_tournament_moves_no_points() {
    let club = club_with(2, json!({"format": "league", "rated": false}));
    club.win(1, 2);
    club.patch("/games/1", json!({"tournament": 1})).ok();
    assert_eq!(club.points(), [200, 190, 180]);
}

#[test]
fn a_league_game_that_is_cancelled_and_then_played_counts_once() {
    let club = club_with(2, json!({"format": "league", "games_per_pair": 2}));
    club.post("/tournaments/1/rounds", json!({"pairings": [{"black": 2, "white": 1, "cancelled": true}]})).ok();
    result(&club, 1, 2).ok();
    assert_eq!(tables(&pair(&club).ok()), [[1, 2]]);
}

#[test]
fn finishing_early_says_so_first() {
    let club = club_with(3, json!({"format": "league"}));
    let admin = club.device("admin");
    let warns = || {
        admin
            .form("/tournaments/1", "/tournaments/1/finish")
            .send(&admin, &[])
            .text()
            .contains("not been played to its end")
    };
    for [winner, loser] in [[1, 2], [1, 3], [2, 3]] {
        assert!(warns());
        result(&club, winner, loser).ok();
    }
    assert!(!warns());
}

fn final_paired() -> TestClub {
    let club = semifinals();
    result(&club, 1, 4).ok();
    result(&club, 2, 3).ok();
    club.post("/tournaments/1/rounds", by_hand(&[[2, 1]])).ok();
    club
}

#[test]
fn two_losers_who_are_swapped_in_play_for_third_place() {
    let club = final_paired();
    let admin = club.device("admin");
    admin
        .form("/tournaments/1?swap=1&first=3", "/tournaments/1/rounds/2/swap")
        .send(&admin, &[("second", "4")])
        .leads_to();
    result(&club, 2, 1).ok();
    result(&club, 4, 3).ok();
    assert_eq!(places(&club), "1:2 2:1 3:4 4:3");
}

#[test]
fn a_final_that_is_voided_takes_the_winner_of_a_corrected_semifinal() {
    let club = final_paired();
    result(&club, 1, 2).ok();
    club.patch("/games/1", json!({"winner": 4})).ok();
    club.delete("/games/3").ok();
    assert_eq!(tables(&club.get("/tournaments/1/rounds/2").ok()), [[2, 4]]);
}

#[test]
fn a_finalist_who_goes_home_is_still_second() {
    let club = semifinals();
    result(&club, 1, 4).ok();
    result(&club, 2, 3).ok();
    withdraw(&club, 2);
    play_a_round(&club);
    assert_eq!(places(&club), "1:1 2:2 3:3 4:4");
}

#[test]
fn a_knockout_refuses_what_would_change_who_went_on() {
    let club = semifinals();
    let round =
        |cancelled| json!({"pairings": [{"black": 4, "white": 1}, {"black": 3, "white": 2, "cancelled": cancelled}]});
    club.put("/tournaments/1/rounds/1", round(true)).ok();
    club.patch("/tournaments/1", json!({"jigo": "white_wins"})).ok();
    club.play(json!({"players": [1, 4], "outcome": "jigo", "tournament": 1}));
    club.patch("/tournaments/1", json!({"jigo": "half"})).refused(409, "tournament_begun");
    pair(&club).ok();
    club.put("/tournaments/1/rounds/1", round(false)).refused(409, "round_not_last");
}

#[test]
fn a_bracket_of_too_many_rounds_is_still_a_page() {
    let club = club_with(2, json!({"format": "knockout"}));
    for _ in 0..13 {
        club.post("/tournaments/1/rounds", json!({"byes": [1, 2]})).ok();
    }
    assert_says(&club.get("/tournaments/1/export.html").text(), "Player 2");
}

/// The odd members are of the first team.
fn match_between(names: [&str; 2], entrants: i64) -> TestClub {
    let club = club_with(entrants, json!({"format": "match"}));
    for member in 1..=entrants {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({"team": names[1 - member as usize % 2]})).ok();
    }
    club
}

#[test]
fn a_drawn_match_does_not_go_by_the_teams_names() {
    for names in [["A", "B"], ["B", "A"]] {
        let club = match_between(names, 4);
        for games in [[[1, 2], [4, 3]], [[4, 1], [3, 2]]] {
            pair(&club).ok();
            for [winner, loser] in games {
                result(&club, winner, loser).ok();
            }
        }
        assert_eq!(places(&club), "1:1 1:3 2:2 2:4");
    }
}

#[test]
fn nobody_in_a_match_meets_twice_because_another_went_home() {
    let club = match_between(["A", "B"], 6);
    let mut met = tables(&play_a_round(&club));
    withdraw(&club, 2);
    for _ in 0..2 {
        met.extend(tables(&play_a_round(&club)));
    }
    met.sort_unstable();
    assert_eq!(met, [[1, 2], [1, 4], [1, 6], [3, 4], [3, 6], [4, 5], [5, 6]]);
}
