//! What only a workbook can show or hide. `core/tests/untidy` draws many more.

use rust_xlsxwriter::{ConditionalFormatFormula, Format, Workbook, Worksheet};

use crate::support::*;

fn drawn(rows: &str, draw: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, line) in (0..).zip(rows.lines()) {
        sheet.write_row(row, 0, line.split(',')).unwrap();
    }
    draw(sheet);
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_roster_has_what_its_formats_show_and_not_whom_it_strikes_out() {
    let file = drawn("会員番号,氏名,段級位\n,東 一\n,西\u{a0}二\n,,初段", |sheet| {
        for (row, column, number, code) in [(1, 0, 12, "0000"), (1, 2, 3, "0\"段\""), (2, 2, -2, "0\"段\";0\"級\"")]
        {
            sheet.write_with_format(row, column, number, &Format::new().set_num_format(code)).unwrap();
        }
        sheet.write_with_format(3, 1, "南 三", &Format::new().set_font_strikethrough()).unwrap();
    });
    let club = TestClub::new();
    let report = club.import("source=s", &file);
    assert_has(&club.list("/members"), json!([{"number": "0012", "rank": "3d"}, {"name": "西 二", "rank": "2k"}]));
    assert_eq!(rows(&report), ["4 held crossed_out"]);
    club.settle(&report, 4, json!({"action": "ignore", "all": true})).ok();
    assert_eq!(counts(&club.import("source=s", &file)), "unchanged 2, skipped 1");
}

#[test]
fn a_row_that_a_conditional_format_may_strike_and_a_leavers_hidden_column_are_held() {
    let club = TestClub::new();
    let file = drawn("日付,勝者,敗者,済\n2026/2/1,東,西,TRUE", |sheet| {
        let strike =
            ConditionalFormatFormula::new().set_rule("=$D2").set_format(Format::new().set_font_strikethrough());
        sheet.add_conditional_format(1, 0, 99, 2, &strike).unwrap();
    });
    assert_eq!(what_it_gives(&club, "", file), "2 held crossed_out; ! unread_column");
    let file = drawn("氏名,東,西,南\n東,＼,○,○\n西,,＼,\n南,,,＼", |sheet| {
        _ = sheet.set_column_hidden(3).unwrap()
    });
    assert_eq!(what_it_gives(&club, "date=2026-03-01", file), "03-01 東>西; 2 held crossed_out");
}

#[test]
fn a_hidden_sheet_is_named() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_row(0, 0, ["氏名", "持ち点"]).unwrap();
    workbook.add_worksheet().set_name("去年").unwrap().set_hidden(true);
    let report = TestClub::new().import("", workbook.save_to_buffer().unwrap());
    assert_says(report["warnings"][0]["message"].as_str().unwrap(), "hidden, and were not read: 去年");
}

#[test]
fn an_ods_file_has_no_ruby_in_its_names_and_counts_days_from_its_own_first() {
    let cell = |text: &str| {
        format!("<table:table-cell office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>")
    };
    let ruby = "<text:ruby><text:ruby-base>東</text:ruby-base><text:ruby-text>ひがし</text:ruby-text></text:ruby>";
    let row = |cells: [&str; 3]| format!("<table:table-row>{}</table:table-row>", cells.map(cell).concat());
    let settings = "</table:table><table:null-date table:date-value=\"1904-01-01\"/><table:table table:name=\"two\">";
    let rows = format!("{settings}{}{}", row(["日付", "勝者", "敗者"]), row(["44570", ruby, "西"]));
    let club = TestClub::new();
    club.import("create_members&default_points=1", ods_of(&rows));
    assert_has(&club.list("/games"), json!([{"date": "2026-01-10", "players": [{"name": "東"}, {"name": "西"}]}]));
}

#[test]
fn a_binary_or_locked_workbook_is_told_how_to_be_saved() {
    let club = TestClub::new();
    let binary = zip(&[("[Content_Types].xml", b""), ("xl/workbook.bin", b"")]);
    assert_says(&what_it_gives(&club, "", binary), "binary workbook (xlsb)");
    let locked = zip(&[("mimetype", b""), ("META-INF/manifest.xml", b"<manifest:encryption-data/>")]);
    assert_says(&what_it_gives(&club, "", locked), "has a password");
}

#[test]
fn an_xls_formula_that_a_script_left_with_no_value_is_not_a_blank() {
    let club = TestClub::new();
    let report = club.import("create_members&default_points=1", include_bytes!("../fixtures/uncalculated.xls"));
    assert_says(report["rows"][0]["message"].as_str().unwrap(), "a formula with no value");
}
