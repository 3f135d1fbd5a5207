//! What is shown before a file goes in, what a source remembers, and what can be done afterwards.

use crate::support::*;

const GAME: &str = "date,winner,loser\n2026-06-01,101,102\n";

fn undo(club: &TestClub, report: &Value) -> Value {
    club.post(&format!("/imports/{}/undo", report["id"]), json!({})).ok()
}

#[test]
fn a_preview_says_the_first_rows_in_words_and_whose_points_will_change() {
    let club = TestClub::with_members();
    let file = "日付,黒,白,手合,結果\n2026/1/10,102,101,三子,黒勝ち\n2026/1/11,102,新田 始,,黒勝ち\n";
    let report = club.import("dry_run&create_members&default_points=90&lang=ja", file);
    let first = "2026年1月10日 井上 花さん（黒）が青木 一郎さん（白）に勝ち、三子";
    assert_has(
        &report["preview"],
        json!({
            "first_rows": [{"line": 2, "text": first}, {"line": 3}],
            "point_changes": [
                {"member": 2, "points_before": 150, "points_after": 152},
                {"member": 1, "points_before": 171, "points_after": 170},
                {"member": null, "name": "新田 始", "points_before": 90, "points_after": 89},
            ],
        }),
    );
    assert_eq!(club.points(), [171, 150, 205, 120]);
    club.import("create_members&default_points=90", file);
    assert_eq!(club.points(), [170, 152, 205, 120, 89]);
}

#[test]
fn a_preview_needs_no_turn_with_the_writer() {
    let club = TestClub::with_members();
    let report = club.database.while_locked(|| club.import("dry_run", GAME));
    assert_eq!(counts(&report), "added 1");
}

#[test]
fn a_source_remembers_its_columns_while_its_headings_stay() {
    let club = TestClub::with_members();
    let file = "いつ,○,●\n2026-06-01,101,102\n";
    club.import("source=s&columns=date:いつ,winner:%232,loser:%233", file);
    assert_eq!(counts(&club.import("source=s", format!("{file}2026-06-02,101,102\n"))), "added 1, unchanged 1");
    club.send("POST", "/imports?source=s", "いつ,●,○\n2026-06-03,101,102\n").refused(422, "unreadable_file");
}

#[test]
fn undoing_an_import_brings_back_the_columns_of_the_one_before() {
    let club = TestClub::with_members();
    let file = "いつ,○,●\n2026-06-01,101,102\n";
    let first = club.import("source=s&columns=date:いつ,winner:%232,loser:%233", file);
    let longer = format!("{file}2026-06-02,101,102\n");
    undo(&club, &club.import("source=s&columns=date:いつ,winner:%232,loser:%233", &longer));
    assert_eq!(counts(&club.import("source=s&dry_run", &longer)), "added 1, unchanged 1");
    undo(&club, &first);
    club.send("POST", "/imports?source=s", longer).refused(422, "unreadable_file");
}

#[test]
fn a_rosters_other_points_are_listed_and_taken_in_one_step_that_can_be_undone() {
    let club = TestClub::with_members();
    let roster = club.import("points_as_of=2026-06-10", "name,points\n青木 一郎,180\n井上 花,150\n");
    let listed = json!([{"member": {"name": "青木 一郎"}, "points": 171, "file_points": 180}]);
    assert_has(&roster, json!({"points_not_taken": listed, "warnings": [{"code": "points_not_taken"}]}));
    let taken = club.post("/imports/1/points", json!({})).ok();
    club.post("/imports/1/points", json!({})).refused(409, "no_points_to_take");
    assert_has(&club.get("/imports/1").ok(), json!({"points_not_taken": [], "warnings": []}));

    // Those are today's points, so last year's games are in them already.
    club.import("", "date,winner,loser\n2025-06-01,101,103\n");
    assert_eq!(club.points()[0], 180);
    undo(&club, &taken);
    assert_eq!(club.points()[0], 172);
    assert_eq!(club.get("/imports/1").ok()["points_not_taken"][0]["points"], 172);
}

#[test]
fn a_dated_roster_is_compared_with_the_points_of_its_day() {
    let club = TestClub::with_members();
    club.import("", "date,winner,loser\n2026-06-01,101,102\n");
    let roster = club.import("points_as_of=2026-04-01", "name,points\n青木 一郎,175\n井上 花,150\n");
    assert_has(&roster, json!({"points_not_taken": [{"member": {"name": "青木 一郎"}}]}));
    assert_eq!(roster["points_not_taken"].as_array().unwrap().len(), 1);
}

#[test]
fn a_member_whose_points_agree_with_a_dated_roster_is_not_moved_again_by_older_games() {
    let club = TestClub::with_members();
    club.import("points_as_of=2026-06-10", "name,points\n青木 一郎,180\n井上 花,150\n");
    club.post("/imports/1/points", json!({})).ok();
    club.import("", "date,winner,loser\n2025-06-01,101,102\n");
    assert_eq!(club.points()[..2], [180, 150]);
}

#[test]
fn a_former_members_number_under_another_name_is_held_unless_it_is_a_respelling() {
    let club = TestClub::with_members();
    club.add(json!({"name": "Müller Jan", "number": "105", "points": 100}));
    club.patch("/members/1", json!({"active": false})).ok();
    let report = club.import("", "number,name,points\n101,青木 次郎,90\n105,Jan Muller,100\n");
    assert_eq!(rows(&report), ["2 held number_conflict", "3 updated renamed"]);
    assert_eq!(club.get("/members/1").ok()["name"], "青木 一郎");
}

#[test]
fn rows_that_wait_for_one_name_go_in_together_after_an_undo_too() {
    let club = TestClub::with_members();
    let file = "date,winner,loser\n2026-06-01,青木 一朗,102\n2026-06-02,青木 一朗,103\n";
    for _ in 0..2 {
        let report = club.import("source=s", file);
        club.settle(&report, 2, json!({"action": "add", "member": 1})).ok();
        assert_eq!(counts(&club.get(&format!("/imports/{}", report["id"])).ok()), "added 2");
        assert_eq!(club.points(), [173, 149, 204, 120]);
        undo(&club, &report);
    }
}

#[test]
fn a_game_that_was_voided_at_the_desk_stays_void_through_an_undo() {
    let club = TestClub::with_members();
    let report = club.import("source=s", GAME);
    club.delete("/games/1").ok();
    undo(&club, &report);
    assert_eq!(counts(&club.import("source=s", GAME)), "unchanged 1");
    assert_eq!(club.points(), [171, 150, 205, 120]);
}

#[test]
fn a_game_that_was_corrected_at_the_desk_is_kept_and_listed_by_an_undo() {
    let club = TestClub::with_members();
    let report = club.import("source=s", GAME);
    club.patch("/games/1", json!({"winner": 2, "loser": 1})).ok();
    assert_has(&undo(&club, &report), json!({"games_voided": 0, "games_kept": [1]}));
    club.import("source=s", GAME);
    assert_eq!(club.points(), [170, 151, 205, 120]);
}

#[test]
fn an_export_carries_pending_points_and_newcomers_to_a_new_club() {
    let rules = json!({"system": "ryokuseikai", "settlement": "month", "provisional": {"games": 3, "step": 2}});
    let (old, new) = (TestClub::with_members(), TestClub::new());
    for club in [&old, &new] {
        club.put("/rules", rules.clone()).ok();
    }
    old.add(json!({"name": "新田 始", "points": 90, "newcomer": true}));
    old.win(5, 1);
    old.win(5, 2);
    new.set_time("2026-06-10T13:00+09:00");
    for sheet in ["members", "games"] {
        new.import("", old.get(&format!("/exports/{sheet}.csv")).bytes);
    }
    let state = |club: &TestClub| {
        let members = club.list("/members");
        let cards = ["points", "pending", "newcomer"].map(|field| column(&members, field));
        (cards, club.get("/handicap?a=5&b=1").ok()["summary"].clone())
    };
    assert_eq!(state(&old).0[1], json!([-2, -2, 0, 0, 4]));
    assert_eq!(state(&new), state(&old));
    for club in [&old, &new] {
        club.set_time("2026-06-11T12:00+09:00");
        club.win(5, 3);
        club.win(5, 3);
        club.set_time("2026-07-01T12:00+09:00");
    }
    assert_eq!(state(&new), state(&old));
}

#[test]
fn an_unknown_name_can_be_settled_as_a_guest_with_a_rank() {
    let club = TestClub::with_members();
    let report = club.import("", "date,winner,loser\n2026-06-01,101,旅の 人\n");
    club.settle(&report, 2, json!({"action": "add", "create": true, "rank": "1d", "guest": true})).ok();
    assert_has(&club.get("/members/5").ok(), json!({"guest": true, "rank": "1d", "points": 204}));
}

#[test]
fn counts_follow_a_held_row_that_a_later_import_lets_in() {
    let club = TestClub::with_members();
    let file = "date,winner,loser\n2026-06-01,101,新田 始\n";
    club.import("source=s", file);
    club.add(json!({"name": "新田 始", "points": 90}));
    club.import("source=s", file);
    assert_eq!(counts(&club.get("/imports/1").ok()), "unchanged 1");
}

#[test]
fn the_command_prints_the_warnings_and_still_succeeds() {
    let database = TestDatabase::new();
    std::fs::write(database.folder().join("roster.csv"), "name,rank,phone\nAnn,3k,0120\n").unwrap();
    let output = Program::on(&database).ok(&["import", "--strict", "roster.csv"]);
    assert!(output.contains("not read: \"phone\"") && output.contains("start from their ranks"), "{output}");
}
