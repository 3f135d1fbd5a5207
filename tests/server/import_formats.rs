//! The formats, and the many ways in which one sheet gets saved.

use encoding_rs::{EUC_JP, SHIFT_JIS};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::support::*;

const SHEET: &str = "日付,黒番,白番,手合,コミ,結果\n2026/1/10,井上 花,青木 一郎,三子,0.5,黒中押し勝ち\n2026/1/17,江藤 望,上田 実,9,-3,白3目勝ち\n";
const EGD: &str = include_str!("../fixtures/spring.h1");
const GOTHA: &str = include_str!("../fixtures/spring.xml");
const RECORDS: &str = include_str!("../fixtures/records.sgf");

fn games(club: &Client) -> Vec<String> {
    let show = |game: &Value| {
        let words = [
            &game["date"],
            &game["players"][0]["name"],
            &game["players"][1]["name"],
            &game["result"],
            &game["stones"],
            &game["komi"],
        ];
        words.map(|word| word.to_string().replace('"', "")).join(" ")
    };
    club.list("/games").as_array().unwrap().iter().rev().map(show).collect()
}

/// A cover, then the sheet below a title with real dates and numbers, then another table.
fn workbook() -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "表紙").unwrap();
    let sheet =
        workbook.add_worksheet().write(0, 0, "一月の対局").unwrap().write(1_000_000, 16_000, "far away").unwrap();
    for (row, line) in (2..).zip(SHEET.lines()) {
        for (column, cell) in (1..).zip(line.split(',')) {
            match (cell.strip_prefix("2026/1/"), cell.parse::<f64>()) {
                (Some(day), _) => sheet.write_with_format(
                    row,
                    column,
                    ExcelDateTime::from_ymd(2026, 1, day.parse().unwrap()).unwrap(),
                    &Format::new().set_num_format("m/d"),
                ),
                (_, Ok(number)) => sheet.write(row, column, number),
                _ => sheet.write(row, column, cell),
            }
            .unwrap();
        }
    }
    workbook
        .add_worksheet()
        .set_name("名簿")
        .unwrap()
        .write_row(0, 0, ["氏名", "持ち点"])
        .unwrap()
        .write_row(1, 0, ["新田 始", "90"])
        .unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn one_sheet_saved_in_many_ways_gives_the_same_games() {
    let utf16 = |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let tabs = SHEET.replace(',', "\t");
    let records = [
        r#"{"played_at": "2026-01-10", "black": "井上 花", "white": 101, "stones": 3, "komi": 0.5, "result": "B+R"}"#,
        r#"{"date": null, "played_at": "2026-01-17", "winner": "上田 実", "loser": "江藤 望", "result": "W+3", "stones": 9, "komi": -3}"#,
    ];
    let files: Vec<Vec<u8>> = vec![
        SHEET.into(),
        format!("\u{feff}{}", SHEET.replace('\n', "\r\n")).into(),
        SHEET.replace('\n', "\r").into(),
        SHIFT_JIS.encode(SHEET).0.into(),
        EUC_JP.encode(SHEET).0.into(),
        utf16(format!("\u{feff}{tabs}"), u16::to_le_bytes),
        utf16(format!("\u{feff}{tabs}"), u16::to_be_bytes),
        format!("sep=;\n{}", SHEET.replace(',', ";").replace("0.5", "0,5")).into(),
        format!("\"{}", SHEET.replace(',', "\",\"").replace('\n', "\"\n\"").trim_end_matches('"')).into(),
        format!("[一月] 対局記録,,\n氏名,\n\n{}\n,,,\n{}", SHEET.replace(',', " ,　"), SHEET.lines().next().unwrap()).into(),
        SHEET.replace("2026/1/10", "令和８年１月１０日（土）").replace("2026/1/17", "17 Jan 2026").replace("-3", "逆コミ３目").into(),
        "RESULT|White|Black|No.|Komi|Handi Cap|Game_Date\nb+resign|青木一郎|井上花|1|半目|3|20260110\nW+3|上田実|江藤望|2|−3|９|46039".into(),
        "date,player1,player2,color,winner,result,stones,komi\n2026-01-10,101,102,white,井上 花,中押し,3,.5\n2026-01-17,104,103,B,white,3目,9,-3".into(),
        records.join("\n").into(),
        format!("{{\"club\": \"x\", \"games\": [\n{}]}}", records.join(",\n")).into(),
        workbook(),
    ];
    let club = TestClub::with_members();
    for (number, file) in files.iter().enumerate() {
        let report = club.import("", file);
        assert_eq!(counts(&report), "added 2", "file {number}: {report}");
        assert_eq!(
            games(&club),
            ["2026-01-10 井上 花 青木 一郎 B+R 3 0.5", "2026-01-17 江藤 望 上田 実 W+3 9 -3"],
            "file {number}"
        );
        club.post(&format!("/imports/{}/undo", report["id"]), json!({})).ok();
    }
}

#[test]
fn a_workbook_names_the_sheets_that_it_did_not_read() {
    let club = TestClub::with_members();
    assert_has(&club.import("", workbook()), json!({"format": "xlsx", "warnings": [{"code": "other_sheets"}]}));
    assert_has(&club.import("sheet=名簿", workbook()), json!({"kind": "roster", "members_created": 1}));
}

#[test]
fn the_encoding_is_guessed_and_shown() {
    let club = TestClub::new();
    let rosters = [
        ("Shift_JIS", "十文字 望"),
        ("EUC-JP", "表 ひろみ"),
        ("GBK", "欧阳 晓东"),
        ("EUC-KR", "남궁 민준"),
        ("windows-1252", "Noëlle Müller"),
    ];
    for (encoding, name) in rosters {
        let file = encoding_rs::Encoding::for_label(encoding.as_bytes())
            .unwrap()
            .encode(&format!("name,points\n{name},100\n"))
            .0
            .into_owned();
        assert_eq!(club.import("", file)["encoding"], encoding);
        club.get(&format!("/members/{name}")).ok();
    }
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_its_cause() {
    let club = TestClub::with_members();
    let mut bomb = zip(&[("a.sgf", b"(;PB[a])")]);
    let directory = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[directory + 24..directory + 28].copy_from_slice(&2_000_000_000_u32.to_le_bytes());
    let cases: [(&[u8], &str); 12] = [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x01\xfe", "OpenGotha XML"),
        (b"<html><body>Sign in</body></html>", "sign-in page"),
        (b"\xd0\xcf\x11\xe0\xa1", "damaged or cut short"),
        (b"n\0a\0m\0e\0,\0r\0a\0n\0k\0", "UTF-16 with no byte-order mark"),
        (b"date,black,white,score\n2026-01-10,101,102,B\n", "columns=result:Score"),
        (b"date,black,white,result,Result\n", "Two columns"),
        (b"date,winner,loser,note\n2026-01-10,101,102,\"oops\n2026-01-11,101,102,\n", "line 2 is never closed"),
        (b"[{\"name\": \"Ann\", \"points\": 1},", "JSON"),
        (&GOTHA.as_bytes()[..GOTHA.len() - 20], "cut short"),
        (&workbook()[..2000], "cut short"),
        (&bomb, "unpacks to more than"),
    ];
    for (file, cause) in cases {
        let problem = club.send("POST", "/imports", file).refused(422, "unreadable_file");
        assert!(problem["detail"].as_str().unwrap().contains(cause), "{problem}");
    }
    assert_eq!(
        counts(&club.import("columns=black_result:score", "date,black,white,score\n2026-01-10,101,102,1-0\n")),
        "added 1"
    );
}

#[test]
fn a_second_table_is_not_read_under_the_first_ones_headings() {
    let club = TestClub::with_members();
    club.import("", "date,black,white,result\n2026-01-10,101,102,B\ndate,white,black,result\n2026-01-11,101,102,B\n");
    assert_eq!(games_in_brief(&club), ["01-10 青木 一郎>井上 花 B", "01-11 井上 花>青木 一郎 B"]);
    let report = club
        .import("", "date,black,white,result\n2026-01-12,101,102,B\ndate,second,first,result\n2026-01-13,101,102,B\n");
    assert_eq!(rows(&report), ["4 invalid second_table"]);
}

#[test]
fn game_records_are_read_in_every_dialect_and_known_by_their_moves() {
    let club = TestClub::new();
    let report = club.import("create_members&default_points=100", SHIFT_JIS.encode(RECORDS).0);
    let expected = [
        "2026-01-10 十河 能 江表 望 B+R 0 6.5",
        "2026-01-12 十河 能 江表 望 W 0 7.5",
        "2026-01-13 Old [Ann] Old Ben W+T 2 null",
        "2026-01-14 十河 能 Branch One B 0 null",
        "2026-01-14 十河 能 Branch Two jigo 0 null",
    ];
    assert_eq!(games(&club), expected);
    let left_out: Vec<String> = rows(&report).into_iter().filter(|row| !row.contains("added")).collect();
    assert_eq!(
        left_out,
        [
            "9 skipped no_players",
            "10 skipped no_result",
            "11 skipped pair_go",
            "12 held no_date",
            "13 invalid cut_short"
        ]
    );

    // The first record again, as another program would save it, and a rematch of that day.
    let again = "(;PW[江表望]PB[十河能]RE[B+]DT[2026-01-10](;B[pd](;W[dp](;B[])))(;B[aa]))";
    let rematch = "(;PW[江表望]PB[十河能]RE[B+R]DT[2026-01-10];B[dd])";
    let bundle = zip(&[
        ("a/again.sgf", again.as_bytes()),
        ("rematch.SGF", rematch.as_bytes()),
        ("notes.txt", b"hello"),
        ("__MACOSX/._x", b""),
    ]);
    assert_eq!(counts(&club.import("", bundle)), "added 1, unchanged 1, skipped 1");
    assert_eq!(rows(&club.import("", "(;PW[江表望]PB[十河能]RE[W+R]DT[2026-01-12])")), ["1 held possible_duplicate"]);
}

#[test]
fn a_record_that_nests_every_move_does_not_overflow_the_stack() {
    let record = format!("(;PB[101]PW[102]RE[B+R]DT[2026-01-10]{}{})", "(;B[aa]".repeat(50_000), ")".repeat(50_000));
    assert_eq!(counts(&TestClub::with_members().import("", record)), "added 1");
}

#[test]
fn a_tournament_is_the_same_games_as_a_table_and_as_xml() {
    let expected = [
        "2026-03-07 Yildiz Pinar Lindqvist Åsa W 0 6.5",
        "2026-03-07 Okafor Chidi Van Dam Wim B 3 null",
        "2026-03-07 Van Dam Wim Lindqvist Åsa jigo 4 null",
        "2026-03-07 Okafor Chidi Yildiz Pinar W+F 7 null",
    ];
    for (first, second) in [(EGD, GOTHA), (GOTHA, EGD)] {
        let club = TestClub::new();
        assert_has(
            &club.import("create_members", first),
            json!({"counts": {"added": 4, "held": 0, "invalid": 0}, "members_created": 4}),
        );
        assert_eq!(games(&club), expected);
        let member = club.get("/members/Lindqvist Åsa").ok();
        assert!(member["egd_pin"].is_string() && member["aliases"] == json!([]), "{member}");
        // The PIN finds her, whatever she is called now.
        club.patch("/members/Lindqvist Åsa", json!({"name": "Berg Åsa"})).ok();
        assert_has(
            &club.import("create_members", second),
            json!({"counts": {"added": 0, "held": 4}, "members_created": 0}),
        );
        assert_eq!(
            rows(&club.import("", "date,winner,loser\n2026-03-08,Berg Åsa,Yildiz Pinar\n")),
            ["2 held possible_duplicate"]
        );
    }
}

#[test]
fn the_cells_of_a_table_that_disagree_are_reported() {
    let club = TestClub::new();
    let report = club.import("create_members", EGD.replace("1-/b0", "1+/b0").replace("4-/w3", "4-/x3"));
    let faults: Vec<String> =
        rows(&report).into_iter().filter(|row| row.contains("held") || row.contains("invalid")).collect();
    assert_eq!(faults, ["6 held contradiction", "8 invalid bad_value", "9 held contradiction"]);
}

#[test]
fn a_merged_cell_holds_for_all_its_rows_and_a_formula_with_no_value_is_not_a_blank() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["date", "winner", "loser", "komi"]).unwrap();
    sheet.write_column(1, 0, ["2026-06-01"; 3]).unwrap().write_column(1, 2, ["102", "103", "104"]).unwrap();
    sheet.merge_range(1, 1, 3, 1, "101", &Format::new()).unwrap();
    sheet.write_formula(2, 3, "=6+0.5").unwrap();
    sheet.write_formula(3, 3, rust_xlsxwriter::Formula::new("=A9").set_result("blank")).unwrap();

    // As a script leaves the first formula, and as Excel saves one that gives an empty text.
    let mut written = zip::ZipArchive::new(std::io::Cursor::new(workbook.save_to_buffer().unwrap())).unwrap();
    let mut edited = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for index in 0..written.len() {
        let part = written.by_index(index).unwrap();
        edited.start_file(part.name().unwrap(), zip::write::SimpleFileOptions::default()).unwrap();
        let xml = std::io::read_to_string(part)
            .unwrap()
            .replace("</f><v>0</v>", "</f><v></v>")
            .replace("<v>blank</v>", "<v></v>");
        std::io::Write::write_all(&mut edited, xml.as_bytes()).unwrap();
    }
    let club = TestClub::with_members();
    assert_eq!(rows(&club.import("", edited.finish().unwrap().into_inner())), ["3 invalid bad_komi"]);
    assert_eq!(club.points(), [173, 149, 205, 119]);
}

#[test]
fn a_range_of_dates_that_runs_backwards_is_held_and_an_odd_extension_is_no_reduction() {
    let club = TestClub::with_members();
    assert_eq!(rows(&club.import("", "(;PB[101]PW[102]RE[B+R]DT[2026-01-31,01];B[pd])")), ["1 held no_date"]);
    let named = club.with_header("content-disposition", "attachment; filename=a.h-2147483648");
    let table = "1 Abe Ann 1d JP Tky 2+\n2 Bay Ben 5k JP Tky 1-\n";
    assert_eq!(counts(&named.import("format=egd&create_members&date=2026-01-01", table)), "added 1");
}
