//! The club's ranks in files, events, promotion and commands.

use super::*;

fn three_in_a_row() -> Value {
    let table = table_of(&[(words("丙 乙 甲 無級 10 9 8"), 1)]);
    json!({"system": "amateur", "rank_table": table, "rank_follows_points": true, "step": 0, "run": {"games": 3, "step": 1}})
}

#[test]
fn a_roster_and_games_are_read_with_the_clubs_ranks() {
    let club = club_with(three_in_a_row(), &[]);
    let report = club.import("", "name,rank\nAnn,10\nBen,９\nCai,7\n");
    assert_eq!((counts(&report), rows(&report)), ("added 2, invalid 1".into(), vec!["4 invalid bad_rank".into()]));
    club.import("", "氏名,段級位\n大川,無級\n小川,乙(免状)\n");
    club.import("create_members=true", "date,black,black_rank,white,white_rank,result\n2026-06-01,Dee,甲,Eve,丙,B\n");
    assert_eq!(column(&club.list("/members"), "rank"), json!(["10", "9", "無級", "乙", "甲", "丙"]));
    assert_eq!(club.points(), [4, 5, 3, 1, 2, 0]);

    let report = club.import("", "name,rank\nAnn,8\nBen,9\n");
    assert_eq!(column(&report["points_not_taken"], "file_points"), json!([6]));
}

#[test]
fn an_exported_roster_carries_a_run_and_a_guess() {
    let club = club_with(three_in_a_row(), &["乙", "甲"]);
    club.patch("/members/1", json!({"guessed": true})).ok();
    (0..5).for_each(|_| _ = club.win(1, 2));
    for ending in ["csv", "xlsx"] {
        let new_club = club_with(three_in_a_row(), &[]);
        new_club.import("", club.get(&format!("/exports/members.{ending}")).bytes);
        assert_has(&new_club.get("/members/1").ok(), json!({"rank": "甲", "run": 2, "guessed": true}));
        new_club.set_time("2026-06-10T13:00+09:00");
        new_club.win(1, 2);
        assert_eq!([rank_of(&new_club, 1), rank_of(&new_club, 2)], ["無級", "丙"]);
    }
}

#[test]
fn an_event_takes_words_for_its_classes_and_a_federation_their_usual_ranks() {
    let club = club_with(ranks_by_hand(), &["特4", "特1", "2", "5"]);
    let classes = |from| json!([{"name": "A", "from_rank": from}, {"name": "B"}]);
    club.post("/tournaments", json!({"name": "Cup", "format": "league", "classes": classes("特9")}))
        .invalid(&["classes"]);
    club.post("/tournaments", json!({"name": "Cup", "format": "league", "classes": classes("特1")})).ok();
    (1..=4).for_each(|member| _ = club.put(&format!("/tournaments/1/entrants/{member}"), json!({})).ok());
    assert_eq!(column(&club.list("/tournaments/1/entrants"), "class"), json!(["A", "A", "B", "B"]));
    assert_eq!(club.play(json!({"winner": 2, "loser": 1, "tournament": 1}))["stones"], 3);
    club.get("/tournaments/1/export.h9").refused(422, "usual_rank_missing");

    let mut rules = ranks_by_hand();
    rules["rank_table"][5]["counts_as"] = json!("2d");
    rules["rank_table"][8]["counts_as"] = json!("4d");
    club.put("/rules", rules).ok();
    let file = club.get("/tournaments/1/export.h9").text();
    assert!(file.contains(" 2d ") && file.contains(" 4d "), "{file}");
}

#[test]
fn a_promotion_on_a_ladder_moves_the_points_to_the_new_rank() {
    let mut rules = ladder();
    rules["promotion_period"] = json!({"min_games": 2, "up_at": 100});
    let club = club_with(rules, &["2d", "2d"]);
    (0..2).for_each(|_| _ = club.win(1, 2));
    assert_has(&club.post("/members/1/promotion", json!({})).ok(), json!({"points_rank": "3d", "points": 89}));
    club.post("/members/2/promotion", json!({})).refused(409, "not_eligible");
}

#[test]
fn the_commands_know_the_clubs_ranks() {
    let club = club_with(ranks_by_hand(), &[]);
    let teai = Program::on(&club.database);
    assert_says(&teai.ok(&["handicap", "--system", "club", "--ranks", "特2", "2"]), "The 2 takes Black with 3 stones");
    assert_says(&teai.ok(&["table", "club"]), "特6");
    assert_says(&teai.run(&["handicap", "--system", "club", "--ranks", "特7", "2"]).1, "which run from 5 to 特6");
}

#[test]
fn on_a_ladder_a_new_rank_and_its_points_come_and_go_together() {
    for by_its_step in [true, false] {
        let club = club_with(ladder(), &["20k", "2d"]);
        (0..2).for_each(|_| _ = club.win(1, 2));
        assert_eq!(club.patch("/members/1", json!({"rank": "20k"})).ok()["points_rank"], "18k");
        let promoted = club.patch("/members/1", json!({"rank": "15k"})).ok();
        assert_eq!(promoted["points_rank"], "15k");
        assert_eq!(club.list("/awards")[6]["promotions"], json!([{"from": "18k", "to": "15k"}]));
        club.delete(if by_its_step { "/members/1/ranks/2" } else { "/adjustments/1" }).ok();
        let member = club.get("/members/1").ok();
        assert_eq!((&member["points_rank"], member["rank_history"].as_array().unwrap().len()), (&json!("18k"), 1));
    }
}

#[test]
fn where_only_ranks_are_seen_nothing_is_owed_past_the_ends_and_no_prize_is_given() {
    let club = club_with(three_in_a_row(), &["8", "丙"]);
    (0..6).for_each(|_| _ = club.win(1, 2));
    (0..3).for_each(|_| _ = club.win(2, 1));
    assert_eq!([rank_of(&club, 1), rank_of(&club, 2)], ["9", "乙"]);
    club.post("/tournaments", json!({"name": "Cup", "format": "league", "prizes": [3]})).invalid(&["prizes"]);
}

#[test]
fn a_ladders_own_export_changes_nothing() {
    let club = club_with(ladder(), &["20k", "2d"]);
    club.win(1, 2);
    assert_eq!(counts(&club.import("", club.get("/exports/members.csv").bytes)), "unchanged 2");
    assert_eq!(counts(&club.import("source=other", "name,rank\nMember A,19k\n")), "unchanged 1");
}
