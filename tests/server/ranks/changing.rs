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
    for (minute, rules) in (10..).zip([respelt, json!({"system": "amateur"}), ranks_by_hand()]) {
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
