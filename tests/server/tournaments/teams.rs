//! Events of teams: empty seats, drawn matches, rounds by hand, brackets, and the next season.

use super::*;

fn team_rows(club: &Client, field: &str) -> Value {
    column(&club.list("/tournaments/1/team-standings"), field)
}

#[test]
fn an_empty_seat_is_a_forfeit_and_a_drawn_match_may_go_by_the_top_board() {
    let club = club_of_teams(2, 4, json!({"format": "league", "team_size": 4}));
    withdraw(&club, 5);
    let round = pair(&club).ok();
    assert_eq!((tables(&round), &round["byes"][0]["id"]), (vec![[1, 6], [2, 7], [3, 8]], &json!(4)));
    for [winner, loser] in [[6, 1], [2, 7], [8, 3]] {
        result(&club, winner, loser).ok();
    }
    assert_eq!(
        (team_rows(&club, "score"), team_rows(&club, "board_wins")),
        (json!([0.5, 0.5]), json!([[1, 0, 1, 0], [0, 1, 0, 1]]))
    );
    club.patch("/tournaments/1", json!({"drawn_match": "top_board"})).ok();
    assert_eq!((places_of_teams(&club).as_str(), team_rows(&club, "score")), ("1:B 2:A", json!([1, 0])));
}

#[test]
fn a_round_by_hand_has_each_match_in_its_order() {
    let club = club_of_teams(4, 3, json!({"format": "swiss", "team_size": 2}));
    let give = |tables: &[[i64; 2]]| club.post("/tournaments/1/rounds", by_hand(tables));
    for misfit in [&[[1, 2]][..], &[[1, 4], [2, 7]], &[[1, 4], [2, 5], [3, 6]]] {
        give(misfit).invalid(&["pairings"]);
    }
    let round = give(&[[3, 5], [7, 10], [4, 1], [11, 8]]).ok();
    assert_eq!(column(&round["pairings"], "position"), json!([1, 1, 2, 2]));
    assert_has(&round["matches"][0], json!({"teams": ["A", "B"], "tables": [1, 3]}));
    result(&club, 3, 5).ok();
    assert_eq!(team_rows(&club, "board_wins")[0], json!([1, 0]));
}

#[test]
fn a_swap_brings_in_a_reserve_or_changes_whole_teams() {
    let club = club_of_teams(4, 3, json!({"format": "swiss", "team_size": 2, "system": "even"}));
    club.post("/tournaments/1/rounds", by_hand(&[[1, 4], [5, 2], [7, 10], [11, 8]])).ok();
    let desk = club.device("desk");
    let swap = |first: i64, second: &str| {
        desk.form(&format!("/tournaments/1?swap=1&first={first}"), "/tournaments/1/rounds/1/swap")
            .send(&desk, &[("second", second)])
            .leads_to();
        club.get("/tournaments/1/rounds/1").ok()
    };
    assert_has(&swap(2, "3")["pairings"][1], json!({"black": {"id": 5}, "white": {"id": 3}}));
    assert_eq!(tables(&swap(4, "7")), [[1, 7], [3, 8], [4, 10], [5, 11]]);
}

#[test]
fn a_bracket_of_teams_is_reseated_after_a_correction() {
    let club = club_of_teams(4, 2, json!({"format": "knockout", "team_size": 2, "third_place": true}));
    club.post("/tournaments/1/rounds", by_hand(&[[1, 3], [4, 2], [5, 7], [8, 6]])).ok();
    for [winner, loser] in [[1, 3], [4, 2], [5, 7], [6, 8]] {
        result(&club, winner, loser).ok();
    }
    assert_eq!(tables(&pair(&club).ok()), [[1, 5], [2, 6], [3, 7], [4, 8]]);
    club.patch("/games/1", json!({"winner": 3})).ok();
    let last = tables(&club.get("/tournaments/1/rounds/2").ok());
    assert_eq!(last, [[3, 5], [4, 6], [1, 7], [2, 8]]);
    last.into_iter().for_each(|[winner, loser]| drop(result(&club, winner, loser).ok()));
    assert_eq!(places_of_teams(&club), "1:B 2:C 3:A 4:D");
}

#[test]
fn a_match_in_a_bracket_with_no_board_won_is_played_on_at_the_top() {
    let club = club_of_teams(2, 2, json!({"format": "knockout", "team_size": 2, "jigo": "half"}));
    for players in tables(&pair(&club).ok()) {
        club.play(json!({"players": players, "outcome": "jigo", "tournament": 1}));
    }
    result(&club, 3, 1).ok();
    assert_eq!(places_of_teams(&club), "1:B 2:A");
}

#[test]
fn teams_go_up_and_down_whole_and_keep_their_order() {
    let club = club_of_teams(4, 2, json!({"format": "league", "team_size": 2}));
    for (member, class) in [(1, "1部"), (3, "1部"), (5, "2部"), (7, "2部")] {
        enter(&club, member, json!({"class": class}));
    }
    play_a_round(&club);
    club.post("/tournaments/1/next", json!({"name": "Autumn", "up": 1})).ok();
    let teams = club.list("/tournaments/2/team-standings");
    assert_eq!(
        (column(&teams, "team"), column(&teams, "class")),
        (json!(["A", "C", "B", "D"]), json!(["1部", "1部", "2部", "2部"]))
    );
    assert_eq!(column(&teams[1]["members"], "id"), json!([5, 6]));
}

#[test]
fn everything_that_shows_a_match_names_its_teams_and_their_score() {
    let club = club_of_teams(2, 3, json!({"format": "match"}));
    play_a_round(&club);
    let admin = club.device("admin");
    for page in ["/tournaments/1", "/tournaments/1/print?sheet=tables"] {
        assert!(["A 3 – 0 B", "B 0 – 3 A"].iter().any(|heading| admin.words(page).contains(heading)), "{page}");
    }
    assert_says(&admin.words("/wall"), "1 A 3 2 B 0");
    assert_says(&sheets_of(club.get("/tournaments/1/export.xlsx").bytes)[2], "boards");
    admin.form("/tournaments/1", "/tournaments/1/finish").send(&admin, &[("sure", "1")]).leads_to();
    assert_eq!(column(&standings(&club), "team_score"), json!([3, 3, 3, 0, 0, 0]));
}

#[test]
fn settings_that_do_not_suit_teams_are_refused() {
    let club = club_with(2, json!({"format": "swiss"}));
    let change = |settings: Value| club.patch("/tournaments/1", settings);
    change(json!({"tiebreaks": ["boards"]})).invalid(&["tiebreaks"]);
    change(json!({"team_size": 3, "format": "mcmahon"})).invalid(&["team_size"]);
    change(json!({"scores": {"win": 1, "loss": 1}})).invalid(&["scores"]);
    change(json!({"scores": {"win": 0.3}})).invalid(&["scores.win"]);
    change(json!({"team_size": 3})).ok();
    pair(&club).refused(409, "no_team");
}

#[test]
fn one_forfeit_does_not_cost_a_team_its_empty_seats() {
    let club = club_of_teams(2, 3, json!({"format": "league", "team_size": 3}));
    withdraw(&club, 2);
    withdraw(&club, 3);
    assert_eq!(tables(&pair(&club).ok()), [[1, 4]]);
    club.post("/games", json!({"black": 1, "white": 4, "result": "B+F", "tournament": 1})).ok();
    finish(&club).ok();
    assert_eq!((places_of_teams(&club).as_str(), team_rows(&club, "boards")), ("1:B 2:A", json!([2, 1])));
}
