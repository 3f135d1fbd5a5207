//! The pages on which a file is looked at, and its held rows are settled.

use crate::support::*;

const ROSTER: &str = "番,氏名,持ち点\n7,新田 始,90\n";
const GAMES: &str = "日付,勝者,敗者\n2026-06-01,101,102\n";

#[test]
fn a_row_is_left_out_only_after_a_question_that_names_it() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    club.import("source=s", "date,winner,loser\n6/1,101,102\n");
    let question = admin.submit("/imports/1/rows/1", &[("action", "ignore")]);
    assert_says(&question.words(), "Leave out line 2");
    assert_says(&question.words(), "青木 一郎");
    assert_eq!(counts(&club.get("/imports/1").ok()), "held 1");
    question.form("/imports/1/rows/1").send(&admin, &[("sure", "1")]).leads_to();
    assert_eq!(counts(&club.get("/imports/1").ok()), "skipped 1");
}

#[test]
fn neighbouring_rows_with_one_incomplete_date_are_one_question() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    let file = "date,winner,loser\n1日,101,102\n1日,101,102\n1日,103,104\n2日,101,103\n1日,104,101\n";
    club.import("source=s", file);
    assert_says(&admin.words("/imports/1"), "and 2 more with this question");
    admin.form("/imports/1", "/imports/1/rows/1").send(&admin, &[("date", "2025-06-01")]).leads_to();
    assert_eq!(column(&club.list("/games"), "date"), json!(["2025-06-01", "2025-06-01", "2025-06-01"]));
    assert_eq!(club.points(), [173, 148, 206, 119]);
    assert_eq!(counts(&club.import("source=s", file)), "unchanged 3, held 2");
}

#[test]
fn a_rosters_columns_are_not_asked_of_the_sheets_with_games() {
    let club = TestClub::with_members();
    let (admin, file) = (club.device("admin"), xlsx(&[("名簿", ROSTER), ("対局", GAMES)]));
    let first_look = admin.submit_file("/imports", &[], &file);
    assert_says(&first_look.words(), "the roster first");
    let mut fields = first_look.form("/imports").sent;
    for (name, value) in &mut fields {
        match name.as_str() {
            "columns[1].field" => *value = "number".to_owned(),
            "sheet" => *value = "all".to_owned(),
            _ => {}
        }
    }
    let all_sheets = admin.submit_file("/imports", &fields, &file).words();
    assert_says(&all_sheets, "Nothing is written yet.");
    assert_says(&all_sheets, "青木 一郎 171 → 172");
}
