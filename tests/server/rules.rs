use crate::support::*;

fn club_with(rules: Value) -> TestClub {
    let club = TestClub::with_members();
    club.put("/rules", rules).ok();
    club
}

#[test]
fn a_version_stores_its_resolved_values_and_can_be_sent_back() {
    let club = club_with(json!({"system": "points-12", "max_stones": 7, "shodan_points": 220}));
    let rules = club.get("/rules").ok();
    assert_has(
        &rules,
        json!({"effective_at": null, "points_per_stone": 12, "komi_at_zero": 6, "points_per_rank": 12, "step": 1, "rated_boards": [19]}),
    );
    assert_eq!(club.put("/rules", rules.clone()).ok()["max_stones"], 7);
    assert_has(&club.anonymous().get("/systems/club/handicap?difference=112").ok(), json!({"stones": 7, "komi": -34}));
    assert_eq!(club.post("/members", json!({"name": "Ann", "rank": "3k"})).ok()["points"], 190);
}

#[test]
fn a_club_may_give_its_own_rows() {
    let rows = json!([{"from": 0, "stones": 0, "komi": 6.5, "nigiri": true}, {"from": 10, "stones": 1, "komi": 0}, {"from": 20, "stones": 2, "komi": 0}]);
    let club = club_with(json!({"system": "table", "rows": rows}));
    let names = [9, 10, 19, 20, 500]
        .map(|difference| club.get(&format!("/systems/club/handicap?difference={difference}")).ok()["name"].clone());
    assert_eq!(names, ["互先", "先", "先", "二子", "二子"]);
    assert_has(&club.win(1, 2), json!({"stones": 2, "komi": 0}));
}

#[test]
fn bad_rules_are_named_and_the_old_ones_stay() {
    let club = club_with(json!({"system": "points-13"}));
    let row = |from| json!({"from": from, "stones": 0, "komi": 0});
    let cases = [
        (json!({"system": "elo"}), "system"),
        (json!({"system": "egf"}), "system"),
        (json!({"step": 2}), "system"),
        (json!({"system": "table"}), "rows"),
        (json!({"system": "table", "rows": [row(1)]}), "rows"),
        (json!({"system": "table", "rows": [row(0), row(20), row(10)]}), "rows"),
        (json!({"system": "table", "rows": [{"from": 0, "stones": 0, "komi": 0.3}]}), "rows[0].komi"),
        (json!({"system": "edo", "rows": [row(0)]}), "rows"),
        (json!({"system": "edo", "max_stones": 0}), "max_stones"),
        (json!({"system": "edo", "step": -1}), "step"),
        (json!({"system": "edo", "run": {"games": 1, "step": 1}}), "run.games"),
        (json!({"system": "edo", "no_komi_from_stones": 1}), "no_komi_from_stones"),
        (
            json!({"system": "edo", "promotion_period": {"min_games": 9, "up_at": 50, "down_at": 50}}),
            "promotion_period.down_at",
        ),
        (json!({"system": "edo", "provisional": {"games": 10, "step": 0}}), "provisional.step"),
        (json!({"system": "edo", "step_below": {"points": 10}}), "step_below.step"),
        (json!({"system": "edo", "settlement": "week"}), "settlement"),
        (json!({"system": "edo", "promotion_window": [{"from": "30k", "games": 5, "up_1": 6}]}), "promotion_window"),
    ];
    for (rules, field) in cases {
        club.put("/rules", rules).invalid(&[field]);
    }
    assert_eq!(column(&club.list("/rules/history"), "system"), json!(["points-13"]));
}

#[test]
fn a_change_of_rules_leaves_earlier_games_alone_and_a_mistaken_one_can_be_deleted() {
    let club = TestClub::with_members();
    club.win(1, 2);
    club.put("/rules", json!({"system": "ryokuseikai", "step": 2})).ok();
    club.put("/rules", json!({"system": "ryokuseikai", "step": 10, "effective_at": "2026-07-01"})).ok();
    club.win(1, 2);
    club.win_at(1, 2, "2026-01-01");
    assert_eq!((club.points()[0], &club.get("/rules").ok()["step"]), (175, &json!(2)));
    club.set_time("2026-07-01T00:00+09:00");
    club.win(1, 2);
    assert_eq!(club.points()[0], 185);
    club.delete("/rules/history/2").ok();
    assert_eq!(club.points()[0], 177);
}

#[test]
fn under_monthly_settlement_the_net_joins_the_points_when_the_month_ends() {
    let club = club_with(json!({"system": "points-12", "settlement": "month"}));
    let member = club.add(json!({"name": "Ann", "points": 190}));
    for game in 0..22 {
        if game < 15 {
            club.win(member, 1)
        } else {
            club.win(1, member)
        };
    }
    club.set_time("2026-06-30T23:59+09:00");
    assert_has(&club.get("/members/5").ok(), json!({"points": 190, "pending": 8}));
    assert_eq!(club.get("/handicap?a=5&b=1").ok()["difference"], 19);
    // A game dated tomorrow does not end the month early.
    assert_has(&club.win_at(member, 2, "2026-07-01")["players"][0], json!({"points_before": 198, "points_after": 199}));
    assert_has(&club.get("/members/5").ok(), json!({"points": 190, "pending": 9}));
    club.set_time("2026-07-01T00:00+09:00");
    assert_has(&club.get("/members/5").ok(), json!({"points": 198, "pending": 1}));
}

#[test]
fn the_provisional_step_wins_over_the_step_below() {
    let club = club_with(
        json!({"system": "ryokuseikai", "step_below": {"points": 160, "step": 2}, "provisional": {"games": 2, "step": 3}}),
    );
    club.patch("/members/1", json!({"newcomer": false})).ok();
    let after: Vec<Value> = (0..6).map(|_| club.win(2, 1)["players"][0]["points_after"].clone()).collect();
    assert_eq!((json!(after), club.points()[0]), (json!([153, 156, 158, 160, 161, 162]), 165));
}

#[test]
fn jigo_may_go_to_white_and_a_pair_may_have_a_daily_limit() {
    let club = club_with(json!({"system": "ryokuseikai", "jigo": "white_wins", "max_games_per_pair_per_day": 2}));
    club.play(json!({"black": 2, "white": 1, "result": "jigo"}));
    club.play(json!({"players": [3, 4], "outcome": "jigo", "stones": 9}));
    club.win(1, 2);
    assert_eq!(club.win(1, 2)["players"][0]["not_counted"], "pair_limit");
    assert_eq!(club.points(), [173, 148, 205, 120]);
    club.delete("/games/1").ok();
    assert_eq!(club.get("/games/4").ok()["players"][0]["not_counted"], json!(null));
}

#[test]
fn a_shift_moves_everyone_in_one_audited_step() {
    let club = TestClub::with_members();
    club.patch("/members/4", json!({"active": false})).ok();
    assert_has(
        &club.post("/shifts", json!({"delta": -20, "reason": "drift"})).ok(),
        json!({"id": 1, "members_shifted": 4}),
    );
    assert_eq!(club.points(), [151, 130, 185, 100]);
    assert_has(&club.list("/audit?subject=shift"), json!([{"after": {"delta": -20}}]));
    club.delete("/shifts/1").ok();
    assert_eq!(club.points(), [171, 150, 205, 120]);
}
