//! Games from before the day on which a roster's undated points came in.

use teai::internal::Source;

use crate::support::*;

const ROSTER: &str = "氏名,持ち点\n東 一,171\n西 二,150\n南 三,120\n";
const LAST_YEAR: &str = "日付,勝者,敗者\n2025-01-11,西 二,東 一\n2025-01-18,西 二,東 一\n";

fn with_roster(query: &str, roster: &str) -> TestClub {
    let club = TestClub::new();
    club.import(query, roster);
    club
}

#[test]
fn nothing_is_written_until_someone_says_whether_the_points_include_them() {
    for (answer, points) in [("history", [171, 150, 120]), ("count", [169, 152, 120])] {
        let club = with_roster("", ROSTER);
        club.send("POST", "/imports", LAST_YEAR).refused(409, "points_may_include_games");
        assert_eq!(club.import("dry_run", LAST_YEAR)["warnings"][0]["code"], "points_may_include_games");
        assert_eq!(club.list("/games"), json!([]));
        let foreseen = club.import(&format!("dry_run&past_games={answer}"), LAST_YEAR);
        assert_eq!(foreseen["preview"]["point_changes"].as_array().unwrap().is_empty(), answer == "history");
        club.import(&format!("past_games={answer}"), LAST_YEAR);
        assert_eq!(club.points(), points);
        // The answer holds for the whole roster, and so for a member who had no game in that file.
        club.import("", "日付,勝者,敗者\n2025-02-01,南 三,東 一\n2026-06-10,南 三,西 二\n");
        assert_eq!(club.points()[2], if answer == "history" { 121 } else { 122 });
    }
}

#[test]
fn points_that_have_a_date_or_an_opening_heading_or_come_from_a_rank_need_no_question() {
    let rosters = [
        ("points_as_of=2025-01-01", ROSTER),
        ("past_games=count", ROSTER),
        ("", "氏名,期首持ち点\n東 一,171\n西 二,150\n"),
        ("", "氏名,持ち点（開始時）\n東 一,171\n西 二,150\n"),
        ("", "name,opening_points\n東 一,171\n西 二,150\n"),
        ("", "氏名,段級位\n東 一,3級\n西 二,5級\n"),
    ];
    for (query, roster) in rosters {
        let club = with_roster(query, roster);
        club.import("", LAST_YEAR);
        assert_eq!(club.points()[1], 152, "{roster}");
    }
}

#[test]
fn history_never_takes_back_a_game_that_has_counted() {
    let club = with_roster("", ROSTER);
    club.win_at(1, 2, "2025-01-15");
    club.import("past_games=history", LAST_YEAR);
    assert_eq!(club.points(), [172, 149, 120]);
}

#[test]
fn an_undo_asks_again_unless_other_games_depend_on_the_answer() {
    let club = with_roster("", ROSTER);
    club.import("past_games=history", LAST_YEAR);
    club.post("/imports/2/undo", json!({})).ok();
    club.send("POST", "/imports", LAST_YEAR).refused(409, "points_may_include_games");
    club.import("past_games=history", LAST_YEAR);
    club.import("", "日付,勝者,敗者\n2025-02-01,南 三,東 一\n");
    club.post("/imports/3/undo", json!({})).ok();
    assert_eq!(club.points(), [171, 150, 120]);
}

#[test]
fn a_held_row_and_a_rosters_other_points_ask_too() {
    let club = with_roster("", ROSTER);
    let report = club.import("", "日付,勝者,敗者\n2025-01-11,西 ニ郎,東 一\n");
    club.settle(&report, 2, json!({"action": "add", "member": 2})).refused(409, "points_may_include_games");
    club.settle(&report, 2, json!({"action": "add", "member": 2, "past_games": "count"})).ok();
    assert_eq!(club.points(), [170, 151, 120]);

    club.import("", "氏名,持ち点\n東 一,180\n");
    club.post("/imports/3/points", json!({})).refused(409, "points_may_include_games");
    club.post("/imports/3/points?past_games=history", json!({})).ok();
    assert_eq!(club.points()[0], 180);
}

#[test]
fn the_inbox_waits_and_says_so_until_a_run_is_given_the_answer() {
    let club = TestClub::with(Default::default(), |folder| vec![Source::inbox(folder)]);
    club.import("", ROSTER);
    club.put_file("inbox/2025.csv", LAST_YEAR);
    let waiting = club.post("/sources/inbox/run", json!({})).ok();
    assert_has(&waiting, json!({"questions": ["past_games"], "imports": []}));
    assert_says(waiting["error"].as_str().unwrap(), "2 game(s) are from before 2026-06-10");

    let admin = club.device("admin");
    admin.form("/imports", "/imports/run").send(&admin, &[("name", "inbox"), ("past_games", "history")]).leads_to();
    assert_has(&club.list("/sources"), json!([{"error": null, "questions": []}]));
    assert_eq!((club.points(), games_in_brief(&club).len()), (vec![171, 150, 120], 2));
}

#[test]
fn only_the_page_asks_about_members_who_were_typed_in() {
    let club = TestClub::new();
    let admin = club.device("admin");
    for (name, points) in [("東 一", "171"), ("西 二", "150")] {
        admin.form("/members", "/members").send(&admin, &[("name", name), ("points", points)]).leads_to();
    }
    assert_says(
        &admin.submit_file("/imports", &[], LAST_YEAR.as_bytes()).words(),
        "Keep them as a record, and move no points",
    );
    assert_eq!(counts(&club.import("", LAST_YEAR)), "added 2");
}
