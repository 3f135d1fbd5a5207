//! Rows that a person must decide, and the answers that settle many at once.

use crate::support::*;

fn noted(notes: [&str; 3]) -> String {
    format!(
        "日付,勝者,敗者,備考\n2026-06-01,101,102,{}\n2026-06-02,101,103,{}\n2026-06-03,101,104,{}\n",
        notes[0], notes[1], notes[2]
    )
}

#[test]
fn one_answer_settles_every_row_that_is_crossed_out_and_is_remembered() {
    for (action, again, points) in [("ignore", "unchanged 1, skipped 2", 172), ("add", "unchanged 3", 174)] {
        let (club, file) = (TestClub::with_members(), noted(["", "取消", "cancelled"]));
        let report = club.import("source=s", &file);
        assert_eq!(rows(&report), ["3 held crossed_out", "4 held crossed_out"]);
        club.settle(&report, 3, json!({"action": action, "all": true})).ok();
        assert_eq!((counts(&club.import("source=s", &file)).as_str(), club.points()[0]), (again, points));
    }
}

#[test]
fn a_row_that_is_crossed_out_after_it_went_in_takes_its_game_with_it_if_asked() {
    let club = TestClub::with_members();
    club.import("source=s", noted([""; 3]));
    let report = club.import("source=s", noted(["", "取消", ""]));
    assert_has(&club.settle(&report, 3, json!({"action": "ignore"})).ok(), json!({"status": "withdrawn", "game": 2}));
    assert_eq!(
        (counts(&club.import("source=s", noted(["", "取消", ""]))).as_str(), club.points()[0]),
        ("unchanged 2, skipped 1", 173)
    );
    assert_eq!(
        (counts(&club.import("source=s", noted([""; 3]))).as_str(), club.points()[0]),
        ("added 1, unchanged 2", 174)
    );
}

#[test]
fn a_misspelt_name_in_place_of_another_is_asked_about_before_it_doubles_a_game() {
    let club = TestClub::with_members();
    club.import("source=s", "日付,勝者,敗者\n2026-06-01,101,102\n");
    let report = club.import("source=s", "日付,勝者,敗者\n2026-06-01,101,上田 稔\n");
    assert_has(
        &club.settle(&report, 2, json!({"action": "add", "member": 3})).ok(),
        json!({"code": "possible_correction", "game": 1}),
    );
    club.settle(&report, 2, json!({"action": "replace"})).ok();
    assert_eq!(games_in_brief(&club), ["06-01 青木 一郎>上田 実"]);
}

#[test]
fn the_year_is_asked_once_and_for_each_month_where_the_dates_pass_new_year() {
    let club = TestClub::with_members();
    let file = "日付,勝者,敗者\n1月10日,101,102\n2/7,101,102\n";
    let report = club.import("source=s", file);
    club.settle(&report, 2, json!({"action": "add", "year": 2031, "all": true})).invalid(&["year"]);
    club.settle(&report, 2, json!({"action": "add", "year": 2025, "all": true})).ok();
    assert_eq!(counts(&club.import("source=s", format!("{file}3/7,101,102\n"))), "unchanged 2, held 1");

    let report = club.import("", "2024年 冬季\n日付,勝者,敗者\n12/7,103,104\n12/14,103,104\n1/11,103,104\n");
    club.settle(&report, 3, json!({"action": "add", "year": 2023, "all": true})).ok();
    assert_eq!(column(&club.list("/games"), "date"), json!(["2025-02-07", "2025-01-10", "2023-12-14", "2023-12-07"]));
}

#[test]
fn dates_that_excel_has_half_converted_are_held_until_their_order_is_given() {
    let club = TestClub::with_members();
    let report = club.import("", "date,winner,loser\n2026-03-01,101,102\n17/01/2026,101,102\n2026-04-02,101,102\n");
    assert_eq!(counts(&report), "held 3");
    club.settle(&report, 2, json!({"action": "add", "date_order": "dmy", "all": true})).ok();
    assert_eq!(column(&club.list("/games"), "date"), json!(["2026-02-04", "2026-01-17", "2026-01-03"]));
}

#[test]
fn a_misspelt_winner_is_asked_about() {
    let (club, file) = (TestClub::with_members(), "日付,黒,白,勝者\n2026-06-01,青木 一郎,井上 花,井上 華\n");
    let admin = club.device("admin");
    assert_eq!(rows(&club.import("source=s", file)), ["2 held unknown_winner"]);
    admin.submit("/imports/1/rows/1", &[("winner", "井上 花")]).leads_to();
    assert_eq!((counts(&club.import("source=s", file)).as_str(), club.points()[1]), ("unchanged 1", 151));
}

#[test]
fn a_years_sheet_that_repeats_the_months_is_held_and_names_the_sheet() {
    let club = TestClub::with_members();
    let (january, february) = ("2026/1/3,101,102\n2026/1/3,101,102\n", "2026/2/7,103,104\n");
    let sheet = |rows: &str| format!("日付,勝者,敗者\n{rows}");
    let file =
        xlsx(&[("1月", &sheet(january)), ("2月", &sheet(february)), ("年間", &sheet(&[january, february].concat()))]);
    let report = club.import("source=s&sheet=all", &file);
    assert_eq!(counts(&report), "added 3, held 3");
    let held = report["rows"].as_array().unwrap().iter().find(|row| row["status"] == "held").unwrap();
    assert_says(held["message"].as_str().unwrap(), "The sheet \"1月\" has this game too");
    club.post(&format!("/imports/1/rows/{}/settle", held["id"]), json!({"action": "ignore", "all": true})).ok();
    assert_eq!(counts(&club.import("source=s&sheet=all", &file)), "unchanged 3, skipped 3");
}

#[test]
fn a_repeated_row_can_be_left_out_from_the_report() {
    let (club, file) = (TestClub::with_members(), "日付,勝者,敗者\n2026/1/3,101,102\n2026/1/3,101,102\n");
    let admin = club.device("admin");
    club.import("source=s", file);
    admin.form("/imports/1", "/imports/1/games/2/void").send(&admin, &[]).leads_to();
    assert_eq!((counts(&club.import("source=s", file)).as_str(), club.points()[0]), ("unchanged 2", 172));
}

#[test]
fn a_roster_that_removes_nobody_is_not_undone_and_can_be_later() {
    let club = TestClub::new();
    club.import("", "氏名,段級位\n東 一,3級\n西 二,5級\n");
    club.import("", "日付,勝者,敗者\n2026/1/3,東 一,西 二\n");
    assert_has(&club.post("/imports/1/undo", json!({})).ok(), json!({"undone_at": null, "members_kept": [1, 2]}));
    club.post("/imports/2/undo", json!({})).ok();
    assert_eq!(club.post("/imports/1/undo", json!({})).ok()["members_removed"], 2);
}

#[test]
fn a_renamed_group_does_not_come_back_and_sync_takes_the_files_name() {
    let club = TestClub::new();
    club.import("source=r", "氏名,段級位,所属グループ\n東 一,3級,子供\n");
    club.put("/groups/子供", json!({"name": "ジュニア"})).ok();
    let named = club.with_header("content-disposition", "attachment; filename=r");
    named.import("mode=sync", "氏名,段級位,所属グループ\n東 一,3級,子供\n西 二,5級,子供\n");
    assert_has(&club.list("/groups"), json!([{"name": "ジュニア", "active_members": 2}]));
}

#[test]
fn an_export_carries_the_federations_fields_and_the_name_of_the_terms_and_warns_of_nothing() {
    let (old, new) = (TestClub::with_members(), TestClub::new());
    let federation = json!({"latin_name": "Aoki, Ichiro", "country": "JP", "egd_pin": "01234567", "aga_id": "777"});
    old.patch("/members/1", federation.clone()).ok();
    old.import("", "日付,黒,白,結果,手合\n2026-06-01,101,102,B,互先\n2026-06-02,101,102,B,先\n");
    let roster = old.get("/exports/members.csv");
    assert_says(&roster.text(), ",2026-06-10T12:00:01+09:00,");
    assert_eq!(new.import("", roster.bytes)["warnings"], json!([]));
    assert_has(&new.get("/members/1").ok(), federation);
    new.import("", old.get("/exports/games.csv").bytes);
    assert_eq!(column(&new.list("/games"), "even"), json!([false, true]));
    let table = "; DT[2026-06-03,2026-06-03]\n1 Aoki Ichiro 3k JP Tky 2+\n2 Lee Ann 3k FR Par 1-\n";
    assert_eq!(new.import("create_members", table)["members_created"], 1);
}

#[test]
fn pending_points_that_a_club_cannot_keep_are_mentioned() {
    let report = TestClub::new().import("", "氏名,持ち点,未精算\n東 一,171,2\n");
    assert_eq!(column(&report["warnings"], "code"), json!(["pending_settled"]));
}

#[test]
fn the_page_proposes_private_details_and_offers_a_roster_only_what_suits_it() {
    let club = TestClub::new();
    let preview =
        club.device("admin").submit_file("/imports", &[], "氏名,段級位,電話,住所\n東 一,3級,03-1234,本町\n".as_bytes());
    let chosen = preview.form("/imports").sent.into_iter().filter(|(_, value)| value == "detail").count();
    assert_eq!((chosen, preview.words().contains("Komi")), (2, false));
}
