use crate::support::*;

#[test]
fn six_wins_in_eight_among_equals_promote_under_oteai() {
    let club = TestClub::new();
    for (name, rank) in [("A", "1d"), ("B", "1d"), ("C", "1k")] {
        club.add(json!({"name": name, "rank": rank}));
    }
    let play = |black, white, result, komi| {
        club.play(json!({"black": black, "white": white, "result": result, "stones": 0, "komi": komi}))
    };
    let promotion = || club.get("/members/1/promotion?method=oteai").ok();
    play(1, 2, "W", 6.5);
    play(3, 1, "B", 0.0);
    for result in ["B", "B", "B", "W"] {
        play(1, 2, result, 0.0);
    }
    for result in ["W", "W", "B"] {
        play(2, 1, result, 0.0);
    }
    assert_has(
        &promotion(),
        json!({"eligible": false, "to_rank": null, "targets": [{"games": 8, "games_short": 1, "points_short": 105.0}, {}, {}]}),
    );
    play(2, 1, "W", 0.0);
    // The games are scored by the ranks of their own day.
    club.patch("/members/2", json!({"rank": "5d"})).ok();
    assert_has(&promotion(), json!({"eligible": true, "to_rank": "2d", "wins_needed": 0}));
    assert_eq!(column(&promotion()["games"], "score"), json!([75, 75, 75, 15, 105, 105, 45, 105]));

    assert_has(&club.post("/members/1/promotion?method=oteai", json!({})).ok(), json!({"rank": "2d", "points": 207}));
    assert_has(&promotion(), json!({"eligible": false, "games": []}));
    club.post("/members/1/promotion?method=oteai", json!({})).refused(409, "not_eligible");
}

#[test]
fn the_window_counts_the_latest_rated_games_once_there_are_enough() {
    let club = TestClub::new();
    club.add(json!({"name": "A", "rank": "12k"}));
    club.add(json!({"name": "B", "rank": "12k"}));
    for game in 0..9 {
        if game < 2 {
            club.win(2, 1)
        } else {
            club.win(1, 2)
        };
    }
    club.play(json!({"winner": 1, "loser": 2, "rated": false}));
    assert_has(
        &club.get("/members/1/promotion").ok(),
        json!({"method": "window", "eligible": false, "wins": 7, "wins_needed": 1}),
    );
    club.win(1, 2);
    let expected =
        json!([{"eligible": true, "to_rank": "10k", "change": 2}, {"eligible": false, "to_rank": "13k", "change": -1}]);
    assert_has(&club.list("/promotions"), expected);

    club.put("/rules", json!({"system": "ryokuseikai", "promotion_window": [{"from": "30k", "games": 3, "up_1": 3}]}))
        .ok();
    assert_has(&club.list("/promotions"), json!([{"to_rank": "11k"}, {"to_rank": null, "wins_needed": 3}]));
}

#[test]
fn the_list_of_promotions_comes_in_pages() {
    let club = TestClub::with_members();
    assert_eq!(column(&column(&club.get("/promotions?limit=3").ok(), "member"), "id"), json!([1, 2, 3]));
    assert_eq!(column(&column(&club.list("/promotions?limit=3"), "member"), "id"), json!([1, 2, 3, 4]));
}
