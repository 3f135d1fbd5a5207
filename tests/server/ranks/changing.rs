//! A table that is bad, changed or given up.

use super::*;

#[test]
fn a_bad_table_is_refused_with_its_row() {
    let club = TestClub::new();
    let first = json!({"name": "3k", "from": 0});
    for (second, field) in [
        (json!({"name": "３級", "from": 5}), "name"),
        (json!({"name": "4k", "from": 5}), "name"),
        (json!({"name": "甲", "from": 0}), "from"),
        (json!({"name": "甲", "from": 99_999}), "from"),
        (json!({"name": "甲", "from": 5, "start": 4}), "start"),
        (json!({"name": "甲", "from": 5, "counts_as": "9k"}), "counts_as"),
        (json!({"name": "2k", "from": 5, "counts_as": "1k"}), "counts_as"),
        (json!({"name": "甲", "from": 5, "counts_as": "乙"}), "counts_as"),
        (json!({"name": " ", "from": 5}), "name"),
        (json!({"name": "長".repeat(21), "from": 5}), "name"),
    ] {
        let reply = club.put("/rules", json!({"system": "amateur", "rank_table": [first, second]}));
        reply.invalid(&[&format!("rank_table[1].{field}")]);
    }
    for rows in [0, 201] {
        let table = table_of(&[((0..rows).map(|number| format!("r{number}")).collect(), 1)]);
        club.put("/rules", json!({"system": "amateur", "rank_table": table})).invalid(&["rank_table"]);
    }
}

#[test]
fn only_the_clubs_ranks_are_taken() {
    let club = club_with(ranks_by_hand(), &[]);
    for rank in ["特7", "3k"] {
        club.post("/members", json!({"name": "Ann", "rank": rank})).invalid(&["rank"]);
    }
    let club = club_with(json!({"system": "amateur"}), &["40k", "30k"]);
    assert_eq!((rank_of(&club, 1), terms(&club, "1", "2").0), (json!("30k"), 10));
    club.post("/members", json!({"name": "Ann", "rank": "特1"})).invalid(&["rank"]);
}

#[test]
fn a_rank_outlasts_its_table() {
    let club = club_with(ranks_by_hand(), &["特2", "2"]);
    let game = club.win(1, 2);
    let respelt =
        json!({"system": "amateur", "step": 0, "rank_table": table_of(&[(words("7 6 5 4 3 2 1 特1 特二 特3"), 1)])});
    for (minute, rules) in (10..).zip([respelt, json!({"system": "amateur", "keep_ranks": false}), ranks_by_hand()]) {
        club.set_time(&format!("2026-06-10T12:{minute}+09:00"));
        club.put("/rules", rules).ok();
        let member = club.patch("/members/1", json!({"rank": "特2", "note": "x"})).ok();
        assert_eq!((&member["rank"], member["rank_history"].as_array().unwrap().len()), (&json!("特2"), 1));
        assert_eq!(terms(&club, "1", "2"), (3, 3, 0.0));
        assert_eq!(counts(&club.import("", club.get("/exports/members.csv").bytes)), "unchanged 2");
    }
    assert_eq!(club.get("/games/1").ok()["stones"], game["stones"]);
}

#[test]
fn everyones_rank_is_kept_on_to_a_ladder_and_off_it() {
    let club = club_with(json!({"system": "ryokuseikai"}), &["2d", "17k", "4k"]);
    club.add(json!({"name": "By points", "points": 171}));
    club.win(1, 3);
    let ranks = || ["1", "2", "3", "4"].map(|member| terms(&club, member, "rank:30k").0);
    let mut rules = ladder();
    rules["keep_ranks"] = json!(true);
    club.set_time("2026-06-10T13:00+09:00");
    let version = club.put("/rules", rules.clone()).ok()["id"].clone();
    assert_eq!(ranks(), [31, 13, 26, 27]);

    club.delete(&format!("/rules/history/{version}")).ok();
    assert_eq!(club.points(), [217, 18, 160, 171]);
    club.put("/rules", rules).ok();
    club.win(2, 1);
    assert_eq!(ranks(), [31, 14, 26, 27]);

    club.set_time("2026-06-10T14:00+09:00");
    club.put("/rules", json!({"system": "amateur", "keep_ranks": true})).ok();
    assert_eq!(ranks(), [31, 14, 26, 27]);
    assert_eq!([1, 2, 3, 4].map(|member| rank_of(&club, member)), ["2d", "16k", "4k", "3k"]);
    club.put("/rules", json!({"system": "amateur", "keep_ranks": true, "effective_at": "2026-07-01"}))
        .invalid(&["effective_at"]);
}

#[test]
fn rules_can_be_sent_back_as_they_were_read() {
    let club = club_with(ladder(), &[]);
    let mut rules = club.get("/rules").ok();
    assert_eq!(rules["rank_table"], ladder()["rank_table"]);
    let mut again = club.put("/rules", rules.clone()).ok();
    (rules["id"], again["id"]) = (json!(0), json!(0));
    assert_eq!(again, rules);
}

#[test]
fn a_kept_rank_takes_its_name_in_the_new_table() {
    let club = club_with(json!({"system": "amateur", "step": 0}), &["3d", "2k", "9d"]);
    let mut rules = ranks_by_hand();
    rules["rank_table"][5]["counts_as"] = json!("1d");
    rules["keep_ranks"] = json!(true);
    club.put("/rules", rules).ok();
    assert_eq!(column(&club.list("/members"), "rank"), json!(["特3", "2", "9d"]));
    assert_eq!([terms(&club, "1", "2").0, terms(&club, "1", "3").0], [4, 6]);
}

fn keeping_ranks(mut rules: Value) -> Value {
    rules["keep_ranks"] = json!(true);
    rules
}

#[test]
fn rules_that_would_change_a_rank_must_say_what_is_meant() {
    let club = club_with(ladder(), &["17k", "2d"]);
    club.win(1, 2);
    let mut by_own_ranks = ladder();
    by_own_ranks["rank_follows_points"] = json!(false);
    assert_says(&club.put("/rules", by_own_ranks.clone()).text(), "Member A from 16k to 17k");
    club.put("/rules", json!({"system": "amateur"})).invalid(&["keep_ranks"]);
    by_own_ranks["keep_ranks"] = json!(false);
    club.put("/rules", by_own_ranks).ok();
    assert_eq!(terms(&club, "1", "rank:30k").0, 13);
}

#[test]
fn the_weakest_and_the_strongest_come_onto_the_ladder_too() {
    let club = club_with(json!({"system": "ryokuseikai"}), &["30k", "7d"]);
    club.put("/rules", keeping_ranks(ladder())).ok();
    assert_eq!(club.points(), [0, 129]);
}

#[test]
fn pending_points_settle_on_the_old_scale_and_a_new_scale_is_no_gain() {
    let club = club_with(json!({"system": "ryokuseikai", "settlement": "month"}), &["20k", "21k"]);
    (0..3).for_each(|_| _ = club.win(1, 2));
    club.set_time("2026-06-10T13:00+09:00");
    club.put("/rules", keeping_ranks(ladder())).ok();
    let standings = club.list("/standings");
    assert_eq!([column(&standings, "change"), column(&standings, "adjusted")], [json!([3, -3]), json!([0, 0])]);
    club.set_time("2026-07-02T13:00+09:00");
    assert_eq!([rank_of(&club, 1), rank_of(&club, 2)], ["20k", "21k"]);
}

#[test]
fn deleting_rules_brings_back_whoever_was_placed_on_their_scale() {
    for founders in [&["2d"][..], &[]] {
        let club = club_with(json!({"system": "ryokuseikai"}), founders);
        let version = club.put("/rules", keeping_ranks(ladder())).ok()["id"].clone();
        club.set_time("2026-06-10T13:00+09:00");
        club.add(json!({"name": "Joined since", "rank": "4k"}));
        if !founders.is_empty() {
            club.patch("/members/1", json!({"rank": "3d"})).ok();
        }
        club.delete(&format!("/rules/history/{version}")).ok();
        let ranks = if founders.is_empty() { json!(["4k"]) } else { json!(["3d", "4k"]) };
        assert_eq!(column(&club.list("/members"), "points_rank"), ranks);
    }
}

#[test]
fn the_adviser_does_not_count_an_earlier_scales_points_as_rungs() {
    let club = club_with(json!({"system": "ryokuseikai"}), &["22k", "22k"]);
    (0..5).for_each(|_| _ = club.win(1, 2));
    club.set_time("2026-06-10T13:00+09:00");
    club.put("/rules", keeping_ranks(ladder())).ok();
    let [winner, loser] = [0, 1].map(|index| club.list("/advice")[index]["estimate"].as_f64().unwrap());
    assert!(club.points() == [8, 8] && loser < 8.0 && 8.0 < winner, "{loser} and {winner}");
}

fn a_rank_a_point() -> Value {
    let table = table_of(&[(kyu(30, 1), 1), (dan(7), 1)]);
    json!({"system": "amateur", "rank_table": table, "rank_follows_points": true})
}

#[test]
fn a_late_game_or_a_void_counts_on_the_scale_of_its_own_day() {
    let club = club_with(json!({"system": "ryokuseikai"}), &["3k", "30k"]);
    club.win(1, 2);
    club.set_time("2026-06-10T13:00+09:00");
    club.put("/rules", keeping_ranks(a_rank_a_point())).ok();
    club.delete("/games/1").ok();
    assert_eq!(club.points(), [27, 0]);
    for late_games in 1..=6 {
        club.play(json!({"winner": 1, "loser": 2, "played_at": format!("2026-06-0{late_games}")}));
        assert_eq!(club.points(), [if late_games < 6 { 27 } else { 28 }, 0]);
    }
    club.delete("/adjustments/1").invalid(&["id"]);
}

#[test]
fn ranks_last_through_any_changes_of_rules_and_their_deletion_in_any_order() {
    let by_points = json!({"system": "amateur", "rank_follows_points": true});
    let kinds = [ladder(), a_rank_a_point(), json!({"system": "amateur", "step": 0}), by_points.clone()];
    for seed in 0..12 {
        let (mut rng, club) = (fastrand::Rng::with_seed(seed), club_with(by_points.clone(), &["2d", "12k", "30k"]));
        club.win(1, 2);
        let (mut expected, mut versions) = (vec![31, 18, 0], Vec::new());
        let check = |expected: &[i64]| {
            let gaps: Vec<i64> =
                (1..=expected.len()).map(|member| terms(&club, &member.to_string(), "rank:30k").0).collect();
            assert_eq!(gaps, expected, "seed {seed}");
        };
        for hour in 13..17 {
            club.set_time(&format!("2026-06-10T{hour}:00+09:00"));
            versions.push(club.put("/rules", keeping_ranks(kinds[rng.usize(..4)].clone())).ok()["id"].clone());
            let kyu = rng.i64(1..=29);
            club.add(json!({"name": format!("Joined at {hour}"), "rank": format!("{kyu}k")}));
            expected.push(30 - kyu);
            check(&expected);
        }
        rng.shuffle(&mut versions);
        for version in versions {
            club.delete(&format!("/rules/history/{version}")).ok();
            check(&expected);
        }
    }
}

#[test]
fn a_club_that_takes_up_points_is_asked_about_the_ranks_that_it_gave() {
    let club = club_with(json!({"system": "amateur", "step": 0}), &["3k"]);
    club.patch("/members/1", json!({"rank": "2d"})).ok();
    club.put("/rules", json!({"system": "ryokuseikai"})).invalid(&["keep_ranks"]);
    club.put("/rules", keeping_ranks(json!({"system": "ryokuseikai"}))).ok();
    assert_eq!(club.points(), [216]);
}

#[test]
fn a_ladder_that_is_deleted_from_the_past_takes_no_points_with_it() {
    let club = club_with(json!({"system": "ryokuseikai"}), &["30k"]);
    club.add(json!({"name": "Above the ladder", "points": 303}));
    club.win(2, 1);
    let before = club.points();
    club.set_time("2026-06-10T13:00+09:00");
    let version = club.put("/rules", keeping_ranks(ladder())).ok()["id"].clone();
    club.set_time("2026-06-10T14:00+09:00");
    club.put("/rules", keeping_ranks(json!({"system": "ryokuseikai"}))).ok();
    assert_ne!(club.points(), before);
    club.delete(&format!("/rules/history/{version}")).ok();
    assert_eq!(club.points(), before);
}

#[test]
fn a_rosters_points_are_on_the_scale_of_the_day_that_it_came_in() {
    let club = club_with(json!({"system": "ryokuseikai"}), &["3k", "30k"]);
    club.win(1, 2);
    let take = |report: Value| club.post(&format!("/imports/{}/points", report["id"]), json!({}));
    let earlier = club.import("", "name,points,points_as_of\nMember A,216,2026-06-01\n");
    club.set_time("2026-06-11T13:00+09:00");
    club.put("/rules", keeping_ranks(a_rank_a_point())).ok();
    take(earlier).ok();
    assert_eq!(rank_of(&club, 1), "2d");

    take(club.import("", "name,points,points_as_of\nMember A,20,2026-06-02\n")).invalid(&["points_as_of"]);
    take(club.import("", "name,points,points_as_of\nMember A,20,2026-06-11\n")).ok();
    assert_eq!(rank_of(&club, 1), "10k");
}

#[test]
fn advice_stops_at_the_end_of_the_table() {
    let mut rules = a_rank_a_point();
    rules["step"] = json!(0);
    let club = club_with(rules, &["7d", "7d"]);
    (0..25).for_each(|_| _ = club.win(1, 2));
    let advice = club.list("/advice");
    let [winner, loser] = [0, 1].map(|index| advice[index]["suggested_change"].as_i64().unwrap());
    assert!(winner == 0 && loser < 0, "{advice:?}");
}

/// It has changed to a rank a point at one o'clock on 11 June, and it is now two.
fn rescaled_club(ranks: &[&str], before_the_change: impl FnOnce(&TestClub)) -> TestClub {
    let club = club_with(json!({"system": "ryokuseikai"}), ranks);
    club.win(1, 2);
    club.set_time("2026-06-11T12:00+09:00");
    before_the_change(&club);
    club.set_time("2026-06-11T13:00+09:00");
    club.put("/rules", keeping_ranks(a_rank_a_point())).ok();
    club.set_time("2026-06-11T14:00+09:00");
    club
}

#[test]
fn a_table_that_says_nothing_of_the_members_ranks_is_refused_both_ways() {
    let club = club_with(json!({"system": "ryokuseikai"}), &["3k", "15k"]);
    club.win(1, 2);
    let rows = json!([{"name": "丙", "from": 0}, {"name": "乙", "from": 3}, {"name": "甲", "from": 8}]);
    let mut own_names = json!({"system": "amateur", "rank_follows_points": true, "rank_table": rows});
    club.put("/rules", own_names.clone()).invalid(&["keep_ranks"]);
    club.put("/rules", keeping_ranks(own_names.clone())).invalid(&["keep_ranks"]);
    own_names["keep_ranks"] = json!(false);
    club.put("/rules", own_names).ok();
    club.put("/rules", keeping_ranks(json!({"system": "ryokuseikai", "rank_follows_points": true})))
        .invalid(&["keep_ranks"]);
}

#[test]
fn a_rank_past_the_end_of_a_table_comes_back() {
    let club = club_with(json!({"system": "ryokuseikai"}), &["15k", "5d"]);
    club.play(json!({"winner": 1, "loser": 2, "rated": false}));
    let rows = json!([{"name": "10k", "from": 0}, {"name": "9k", "from": 3}, {"name": "8k", "from": 6}]);
    club.put("/rules", keeping_ranks(json!({"system": "amateur", "rank_follows_points": true, "rank_table": rows})))
        .ok();
    club.set_time("2026-06-11T13:00+09:00");
    club.put("/rules", keeping_ranks(json!({"system": "ryokuseikai"}))).ok();
    let members = club.list("/members");
    assert_eq!(
        (column(&members, "rank"), column(&members, "points_rank")),
        (json!(["15k", "5d"]), json!(["15k", "5d"]))
    );
}

#[test]
fn a_roster_that_was_saved_an_hour_before_the_ranks_changed_is_not_taken() {
    let mut saved = Vec::new();
    let club = rescaled_club(&["3k", "30k"], |club| saved = club.get("/exports/members.csv").bytes);
    club.post(&format!("/imports/{}/points", club.import("", saved)["id"]), json!({})).invalid(&["points_as_of"]);
}

#[test]
fn whoever_joins_after_the_ranks_changed_has_nothing_from_the_old_scale() {
    let club = rescaled_club(&["3k", "30k"], |_| {});
    assert_eq!(counts(&club.import("points_as_of=2026-06-01", "name,points\nZed,172\n")), "invalid 1");
    club.post("/members", json!({"name": "Zed", "points": 172, "points_as_of": "2026-06-01"}))
        .invalid(&["points_as_of"]);
    let by_hand = club.add(json!({"name": "Ann", "rank": "3k"}));
    club.import("", "name,rank\nBen,3k\n");
    club.import(
        "create_members",
        "date,black,black_rank,white,result\n2026-06-02,Cy,3k,Member B,B\n2026-06-02,Ben,,Member B,B\n",
    );
    club.win_at(by_hand, 2, "2026-06-03");
    club.post("/members/3/adjustments", json!({"points": 172, "at": "2026-06-04", "reason": "review"})).ok();
    assert_eq!([3, 4, 5].map(|member| rank_of(&club, member)), ["3k", "3k", "3k"]);
    for (member, date) in [(1, json!("2026-06-11T13:30+09:00")), (3, json!("2026-06-01")), (3, Value::Null)] {
        club.patch(&format!("/members/{member}"), json!({"points_as_of": date})).invalid(&["points_as_of"]);
    }
}

#[test]
fn points_that_were_won_before_a_club_went_by_rank_are_no_ranks_gained() {
    let club = rescaled_club(&["3k", "15k"], |_| {});
    assert_eq!(column(&club.list("/standings?from=2026-06-01"), "change"), json!([0, 0]));
}
