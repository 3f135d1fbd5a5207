//! Advice, fairness, and the EGF and OGS ratings, through the API.

use crate::support::*;

fn rating(club: &Client, system: &str, member: i64) -> f64 {
    let ratings = club.list(&format!("/ratings/{system}"));
    ratings.as_array().unwrap().iter().find(|rating| rating["member"]["id"] == member).unwrap()["rating"]
        .as_f64()
        .unwrap()
}

#[test]
fn ratings_start_from_the_opening_rank_and_follow_every_change_of_the_ledger() {
    let club = TestClub::with_members();
    assert_has(
        &club.list("/ratings/egf"),
        json!([{"rating": 2100.0, "rank": "1d"}, {"rating": 1800.0}, {"rank": "5k"}, {"rank": "8k"}]),
    );
    assert_eq!(column(&club.list("/ratings/ogs"), "rank"), json!(["1d", "3k", "5k", "8k"]));
    for system in ["egf", "ogs"] {
        let start = rating(&club, system, 2);
        let game = format!("/games/{}", club.win(2, 1)["id"]);
        assert!(rating(&club, system, 2) > start);
        club.patch(&game, json!({"winner": 1})).ok();
        assert!(rating(&club, system, 2) < start);
        club.patch(&game, json!({"rated": false})).ok();
        assert_eq!(rating(&club, system, 2), start);
    }
    club.get("/ratings/elo").refused(404, "not_found");
}

#[test]
fn a_handicap_can_go_by_either_rating_but_a_club_cannot() {
    let club = TestClub::with_members();
    let terms = |query: &str| club.get(&format!("/handicap?a=3&b=1&system={query}")).ok();
    assert_has(
        &terms("egf"),
        json!({"system": "egf", "black": {"id": 1, "rating": 1800.0}, "difference": 3, "stones": 3, "komi": 0}),
    );
    assert_has(&terms("ogs"), json!({"black": {"id": 1}, "stones": 3, "komi": 0.5}));
    for _ in 0..3 {
        club.play(json!({"black": 1, "white": 3, "result": "B", "stones": 0, "komi": 6.5}));
    }
    assert_eq!([&terms("egf")["stones"], &terms("egf&at=2026-06-09")["stones"]], [2, 3]);
    club.put("/rules", json!({"system": "egf"})).invalid(&["system"]);
}

#[test]
fn a_member_who_keeps_winning_gets_advice_that_an_adjustment_satisfies() {
    let club = TestClub::with_members();
    assert_has(
        &club.list("/advice")[3],
        json!({"points": 120, "estimate": 120.0, "suggested_change": 0, "reason": null}),
    );
    // No terms and no colours are on record, so the table's are assumed.
    for day in 1..=8 {
        for (winner, loser) in [(4, 1), (4, 2), (4, 3), (1, 2), (2, 3), (3, 1)] {
            club.win_at(winner, loser, &format!("2026-05-0{day}"));
        }
    }
    let advice = club.list("/advice");
    let change = advice[3]["suggested_change"].as_i64().unwrap();
    assert!(change > 10 && advice[3]["reason"].as_str().unwrap().contains("too low"), "{advice}");
    assert_eq!(club.points()[3], 144);

    let admin = club.device("admin");
    assert!(admin.get("~/standings/advice").text().contains(&format!("Adjust by +{change}")));
    admin.submit("/standings/advice/4", &[("delta", &change.to_string())]).leads_to();
    assert_has(&club.list("/advice")[3], json!({"points": 144 + change, "suggested_change": 0}));

    let estimates = || serde_json::from_value::<Vec<f64>>(column(&club.list("/advice"), "estimate")).unwrap();
    let before = estimates();
    club.post("/shifts", json!({"delta": 50, "reason": "drift"})).ok();
    assert!(before.iter().zip(estimates()).all(|(before, after)| (after - before - 50.0).abs() < 0.2));
}

#[test]
fn fairness_counts_only_games_whose_terms_are_on_record() {
    let club = TestClub::with_members();
    assert_has(
        &club.get("/fairness").ok(),
        json!({"games": 0, "low": 0.0, "high": 1.0, "lean": "cannot_tell", "handicaps": []}),
    );
    club.win_at(1, 2, "2026-05-01");
    for (stones, result) in [(2, "B"), (2, "jigo"), (2, "W+F"), (9, "W"), (20, "B")] {
        club.play(json!({"black": 2, "white": 1, "result": result, "stones": stones, "komi": 0}));
    }
    let handicaps = json!([{"stones": 2, "games": 2, "black_wins": 1.5}, {"stones": 9, "games": 2, "black_wins": 1.0}]);
    assert_has(&club.get("/fairness").ok(), json!({"games": 4, "lean": "cannot_tell", "handicaps": handicaps}));
}

#[test]
fn a_server_that_has_followed_the_play_rates_as_one_that_has_just_started() {
    let club = TestClub::with_members();
    let changes: [&dyn Fn() -> Value; 7] = [
        &|| club.win(1, 2),
        &|| club.win(3, 1),
        &|| club.win_at(2, 3, "2026-06-01"),
        &|| club.win(4, 2),
        &|| club.patch("/games/1", json!({"winner": 2})).ok(),
        &|| club.post("/members/4/adjustments", json!({"delta": 30, "reason": "r", "at": "2026-05-01"})).ok(),
        &|| club.play(json!({"winner": 4, "loser": 3, "stones": 2})),
    ];
    for change in changes {
        change();
        let fresh = club.second_server(Vec::new());
        for path in ["/ratings/egf", "/ratings/ogs", "/advice"] {
            assert_eq!(club.list(path), fresh.list(path), "{path}");
        }
    }
}
