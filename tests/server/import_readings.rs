//! Files that could be misread without a word. Each case in `tests/fixtures/readings` says what it must give.

use crate::support::*;

fn assert_readings(cases: &str) {
    assert_cases(&TestClub::new(), "date=2026-03-01", cases);
}

#[test]
fn the_date_is_the_games_own_or_the_row_stays_out() {
    assert_readings(include_str!("../fixtures/readings/dates.txt"));
}

#[test]
fn a_columns_cells_and_its_whole_heading_say_who_won() {
    assert_readings(include_str!("../fixtures/readings/results.txt"));
}

#[test]
fn terms_are_read_the_right_way_round_or_not_at_all() {
    assert_readings(include_str!("../fixtures/readings/terms.txt"));
}

#[test]
fn a_roster_gives_people_with_their_current_points() {
    assert_readings(include_str!("../fixtures/readings/rosters.txt"));
}

#[test]
fn the_layout_is_found_before_the_cells_are_read() {
    assert_readings(include_str!("../fixtures/readings/layouts.txt"));
}

#[test]
fn records_and_tournament_tables_lose_no_game_and_merge_no_players() {
    assert_readings(include_str!("../fixtures/readings/records.txt"));
}

#[test]
fn a_half_point_score_is_no_game_and_a_damaged_title_harms_no_name() {
    let club = TestClub::new();
    let table = "; DT[2026-02-01,2026-02-01]\n1 Lee Ann 1d FR Par 1= 2=/b0 3+/w0\n2 Ito Ben 1d FR Par 0= 1=/w0 0-\n\
                 3 Roy Cy 1d FR Par 0 0- 1-/b0\n";
    assert_eq!(
        what_it_gives(&club, "", table),
        "02-01 Ito Ben=Lee Ann; 02-01 Lee Ann>Roy Cy W; ! points_from_rank; ! jigo"
    );
    let record = [b"(;AP[foxwq]GN[\xe6\x9c]", "DT[2026-02-01]PB[林间清风]PW[wren]RE[B+R];B[dd])".as_bytes()].concat();
    assert_eq!(what_it_gives(&club, "", record), "02-01 林间清风>wren B+R");
}

#[test]
fn the_report_accounts_for_every_column() {
    let report = TestClub::new().import("", "氏名,電話,持ち点,空\n東 一,0120,150,\n");
    let columns = json!([
        {"heading": "氏名", "field": "name"},
        {"heading": "電話", "field": null},
        {"heading": "持ち点", "field": "points"},
        {"heading": "空", "field": null},
    ]);
    assert_has(
        &report,
        json!({"columns": columns, "warnings": [{"message": "These columns were not read: \"電話\"."}]}),
    );
}

#[test]
fn a_formulas_empty_zero_is_neither_a_member_nor_jigo() {
    let club = TestClub::new();
    let games = "日付,黒,白,結果\n2026/2/1,東,西,B+R\n2026/2/2,東,西,=0\n2026/2/3,=0,=0,=0";
    assert_eq!(what_it_gives(&club, "", xlsx(&[("対局", games)])), "02-01 東>西 B+R");
    let roster = "氏名,持ち点\n東,120.99999999999999\n=0,=0";
    assert_eq!(what_it_gives(&club, "", xlsx(&[("名簿", roster)])), "東 121");
}

#[test]
fn a_sheet_a_month_is_read_whole_when_asked() {
    let club = TestClub::new();
    let workbook = xlsx(&[
        ("名簿", "氏名,持ち点\n東,100"),
        ("1月", "日付,勝者,敗者\n2026/1/3,東,西"),
        ("2月", "敗者,勝者,日付\n東,西,2026/2/7"),
    ]);
    assert_eq!(what_it_gives(&club, "sheet=all", &workbook), "01-03 東>西; 02-07 西>東; ! other_sheets");
    assert_eq!(what_it_gives(&club, "sheet=2月", &workbook), "02-07 西>東");
}

#[test]
fn a_roster_games_and_a_cross_table_are_the_same_however_they_are_saved() {
    let club = TestClub::new();
    let sheets = [
        ("氏名,持ち点,段級位\n東 一,171,3級\n西 二,-5,", "東 一 171 3k; 西 二 -5"),
        ("日付,黒番,白番,コミ,結果\n2026/2/1,東 一,西 二,6.5,白勝ち", "02-01 西 二>東 一 W K6.5"),
        ("氏名,東山,西川,南田\n東山,＼,○,\n西川,●,＼,●\n南田,,○,＼", "03-01 南田>西川; 03-01 東山>西川"),
    ];
    for (sheet, expected) in sheets {
        let unicode = format!("\u{feff}{}", sheet.replace(',', "\t"));
        let files = [
            sheet.into(),
            encoding_rs::SHIFT_JIS.encode(&sheet.replace('\n', "\r\n")).0.into(),
            unicode.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            sheet.replace(',', ";").into(),
            xlsx(&[("Sheet1", sheet)]),
            ods(sheet),
        ];
        for (way, file) in files.into_iter().enumerate() {
            assert_eq!(what_it_gives(&club, "date=2026-03-01", file), expected, "way {way}");
        }
    }
    let old_excel = include_bytes!("../fixtures/games.xls");
    assert_eq!(what_it_gives(&club, "", old_excel), sheets[1].1);
}

#[test]
fn a_small_workbook_that_stands_for_a_vast_one_is_refused_or_its_rows_are() {
    let club = TestClub::new();
    let repeated = "<table:table-row table:number-rows-repeated=\"900000\">\
        <table:table-cell table:number-columns-repeated=\"900\" office:value-type=\"float\" office:value=\"1\"/></table:table-row>";
    assert!(what_it_gives(&club, "", ods_of(repeated)).contains("too large for its format"));
    let long = "碁".repeat(32_767);
    let workbook = xlsx(&[("a", &format!("name,points,remark\n{long},1,\nAnn,1,{long}"))]);
    assert_eq!(what_it_gives(&club, "", workbook), "Ann 1; 2 invalid bad_value; ! unread_column");
}
