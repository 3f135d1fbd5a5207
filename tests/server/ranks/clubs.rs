//! Rules that real clubs have published, each with the figures that it must give.

use super::*;

#[test]
fn a_ladder_has_more_rungs_to_a_grade_the_higher_it_goes() {
    let club = club_with(ladder(), &["17k", "12k"]);
    assert_eq!(terms(&club, "1", "2"), (5, 5, 0.0));
    let after_each = [0; 3].map(|_| {
        club.win(1, 2);
        rank_of(&club, 1)
    });
    assert_eq!(after_each, ["16k", "16k", "15k"]);
    assert_eq!((rank_of(&club, 2), terms(&club, "1", "2")), (json!("13k"), (2, 2, 0.0)));
}

#[test]
fn a_ladder_from_35k_has_a_floor_and_terms_by_whole_ranks() {
    let table = table_of(&[(kyu(35, 22), 1), (kyu(21, 15), 2), (kyu(14, 8), 3), (kyu(7, 1), 4), (dan(6), 5)]);
    let rules = json!({"system": "amateur", "rank_table": table, "rank_follows_points": true, "lowest_points": 0});
    let club = club_with(rules, &["35k", "34k"]);
    let top_rung_of_6k = 14 + 14 + 21 + 7;
    for name in ["Third", "Fourth"] {
        club.add(json!({"name": name, "points": top_rung_of_6k}));
    }
    assert_eq!(terms(&club, "3", "points:53"), (0, 0, 6.5));
    club.win(3, 4);
    club.win(2, 1);
    assert_eq!([1, 2, 3, 4].map(|member| rank_of(&club, member)), ["35k", "33k", "5k", "6k"]);
    assert_eq!(club.points()[0], 0);
}

#[test]
fn ranks_that_count_down_move_by_three_in_a_row() {
    let mut table = table_of(&[((1..=100).rev().map(|number| number.to_string()).collect(), 1)]);
    table[84]["counts_as"] = json!("1d");
    let run = json!({"games": 3, "step": 1});
    let rules = json!({"system": "amateur", "rank_table": table, "rank_follows_points": true, "step": 0, "run": run});
    let club = club_with(rules, &["100", "97"]);
    let after_each = "WWLWWW".chars().map(|result| {
        if result == 'W' {
            club.win(1, 2)
        } else {
            club.win(2, 1)
        };
        rank_of(&club, 1)
    });
    assert_eq!(Vec::from_iter(after_each), ["100", "100", "100", "100", "100", "99"]);
    assert_eq!((rank_of(&club, 2), terms(&club, "rank:1d", "rank:19").0), (json!("98"), 3));
}

#[test]
fn ranks_with_the_clubs_own_names_are_set_by_hand() {
    let club = club_with(ranks_by_hand(), &["特2", "2"]);
    club.win(1, 2);
    assert_eq!(terms(&club, "1", "2"), (3, 3, 0.0));
    club.patch("/members/2", json!({"rank": "特３"})).ok();
    assert_eq!(terms(&club, "1", "2"), (1, 0, 0.0));
    let standings = club.list("/standings");
    assert_eq!((column(&standings, "shown_rank"), column(&standings, "place")), (json!(["特3", "特2"]), json!([1, 2])));
}

#[test]
fn four_stones_are_the_most_and_have_no_komi() {
    let names = [kyu(5, 1), dan(8)].concat();
    let row = |(name, from): (&String, i64)| json!({"name": name, "from": from, "start": from});
    let table: Vec<Value> = names.iter().zip((140..).step_by(12)).map(row).collect();
    let rules = json!({"system": "points-12", "first_stone_at": 13, "max_stones": 4, "no_komi_from_stones": 4, "rank_table": table});
    let club = club_with(rules, &["1d"]);
    assert_eq!(club.points(), [200]);
    let at = |gap: i64| terms(&club, "1", &format!("points:{}", 200 + gap));
    let expected = [
        (0, 0, 6.0),
        (12, 0, -6.0),
        (13, 2, 5.0),
        (24, 2, -6.0),
        (36, 3, -6.0),
        (37, 4, 0.0),
        (40, 4, 0.0),
        (90, 4, 0.0),
    ];
    assert_eq!(expected.map(|(gap, ..)| at(gap)), expected);
}

#[test]
fn from_six_stones_there_is_no_komi_and_nothing_moves() {
    let rules =
        json!({"system": "points-12", "jigo": "white_wins", "no_komi_from_stones": 6, "unrated_from_stones": 6});
    let club = club_with(rules, &["1d", "4k", "6k"]);
    assert_eq!([terms(&club, "1", "2"), terms(&club, "1", "3")], [(48, 5, 6.0), (72, 7, 0.0)]);
    let game = club.win(3, 1);
    assert_eq!(column(&game["players"], "not_counted"), json!(["stones", "stones"]));
    club.play(json!({"black": 2, "white": 1, "result": "jigo"}));
    assert_eq!(club.points(), [207, 157, 134]);
    club.patch("/games/1", json!({"stones": 5})).ok();
    assert_eq!(club.points(), [206, 157, 135]);
}

#[test]
fn a_stone_a_rank_stops_at_nine() {
    let club = club_with(json!({"system": "amateur", "max_stones": 9}), &["5d", "10k"]);
    assert_eq!(terms(&club, "1", "2"), (14, 9, 0.0));
}

#[test]
fn a_years_percentage_moves_a_rank_once() {
    let period = json!({"min_games": 20, "up_at": 70, "down_at": 30});
    let club =
        club_with(json!({"system": "amateur", "step": 0, "promotion_period": period}), &["2d", "2d", "3k", "3k"]);
    let rows = [
        ("A,Member B,B", 28),
        ("A,Member B,W", 12),
        ("C,Member D,B", 37),
        ("C,Member D,W", 27),
        ("C,Member D,jigo", 2),
    ];
    let rows: String = rows.iter().map(|(row, count)| format!("2025-10-01,Member {row}\n").repeat(*count)).collect();
    club.import("duplicates=add", format!("date,black,white,result\n{rows}"));
    let year = "method=period&from=2025-04-01&to=2026-03-31";

    let judged = club.list(&format!("/promotions?{year}"));
    assert_eq!(column(&judged, "to_rank"), json!(["3d", "1d", null, null]));
    assert_eq!(column(&column(&judged, "period"), "percent"), json!([70.0, 30.0, 57.8, 42.2]));
    assert_eq!(column(&club.list("/promotions"), "change"), json!([0, 0, 0, 0]));

    assert_eq!(club.post(&format!("/members/1/promotion?{year}"), json!({})).ok()["rank"], "3d");
    for again in [year, "from=2025-09-01&to=2025-12-31"] {
        club.post(&format!("/members/1/promotion?{again}"), json!({})).refused(409, "not_eligible");
    }
    assert_eq!(club.get("/members/1/promotion").ok()["wins_needed"], 20);
    club.get("/promotions?method=window&from=2025-04-01").invalid(&["method"]);
}

#[test]
fn a_clubs_own_table_can_go_by_ranks() {
    let rows = json!([{"from": 0, "stones": 0, "komi": 6.5}, {"from": 1, "stones": 0, "komi": 0}, {"from": 3, "stones": 2, "komi": 0}]);
    let club = club_with(json!({"system": "table", "rows": rows, "gap_in": "ranks"}), &["1d", "2k", "3k"]);
    assert_eq!([terms(&club, "1", "2"), terms(&club, "1", "3")], [(2, 0, 0.0), (3, 2, 0.0)]);
    club.put("/rules", json!({"system": "ryokuseikai", "gap_in": "ranks"})).invalid(&["gap_in"]);
}
