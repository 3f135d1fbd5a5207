//! GIB, NGF and UGF.

use fastrand::Rng;

use super::*;

const FORMATS: [&str; 3] = ["gib", "ngf", "ugf"];
const THE_GAME: &str = "2026-03-04 yamabuki>Old Pine W+R 2 0 19";

/// White first. Each is a column and a row, from 0 at the upper left.
fn moves() -> impl Iterator<Item = (u8, char, [u8; 2])> {
    (1..=40).map(|turn| (turn, if turn % 2 == 1 { 'W' } else { 'B' }, [turn % 19, turn / 3]))
}

/// One game, as each server saves it.
fn record(format: &str) -> String {
    let letter = |first: char, step: u8| char::from(first as u8 + step);
    let write = |(turn, color, [column, row]): (u8, char, [u8; 2])| match format {
        "gib" => format!("STO 0 {} {} {column} {row} \n", turn + 1, if color == 'B' { 1 } else { 2 }),
        "ngf" => {
            let [high, low, column, row] = [turn / 26, turn % 26, column + 1, row + 1].map(|step| letter('A', step));
            format!("PM{high}{low}{color}{column}{row}{row}{column}\n")
        }
        "ugf" => format!("{}{},{color}1,{turn},0\n", letter('A', column), letter('A', 18 - row)),
        _ => format!(";{color}[{}{}]", letter('a', column), letter('a', row)),
    };
    let moves: String = moves().map(write).collect();
    match format {
        "gib" => format!(
            "\\HS\n\\[GAMERESULT=白の中押し勝ちです\\]\n\\[GAMEWHITENAME=Old Pine (1段)\\]\n\\[GAMEBLACKNAME=yamabuki (2K)\\]\n\
             \\[GAMEINFOMAIN=GRLT:4,ZIPSU:0,DUM:0,GONGJE:0\\]\n\\[GAMEINFOSUB=GNAME:x,GDATE:2026- 3- 4- 9- 5- 2\\]\n\
             \\[BUSERINFO=BID:garbage\\]\n\\HE\n\\GS\nINI 0 1 2 &4\n{moves}\\GE\n"
        ),
        "ngf" => format!(
            "Rated\n19\nOld Pine  1D*\nyamabuki  2K*\nsite\n2\n0\n0\n20260304 [09:05]\n20\nWhite Win by Resign!\n40\n{moves}"
        ),
        "ugf" => format!(
            "[Header]\nLang=SJIS\nCrypt=0,PLAIN\nDate=2026/03/03,23:40:00,2026/03/04,00:52:10\nSize=19\nHdcp=2,0.00\n\
             Winner=W,C\nMoves=0\nCoordinateType=IGS\nPlayerB=yamabuki,2k,,me@example.invalid\nPlayerW=Old Pine,1d?,,\n\
             [Data]\nPP,B1,0,0\nDD,B1,0,0\n{moves}"
        ),
        _ => format!("(;PB[yamabuki]PW[Old Pine]RE[W+R]DT[2026-03-04]HA[2]KM[0]AB[pd][dp]{moves})"),
    }
}

#[test]
fn each_format_is_found_from_its_content_and_is_no_visit() {
    for format in FORMATS {
        let club = TestClub::new();
        let report =
            club.import("create_members", encoding_rs::SHIFT_JIS.encode(&record(format).replace('\n', "\r\n")).0);
        assert_eq!((&report["format"], games(&club)), (&json!(format), vec![THE_GAME.to_owned()]));
        assert_eq!(column(&club.list("/members"), "rank"), json!(["2k", "1d"]), "{format}");
        assert_eq!(club.get("/members/1/visits").ok()["days"], json!([]));
        assert_lacks(&club.get("/members").text(), "example.invalid");
    }
}

#[test]
fn a_record_is_the_same_game_whatever_ends_its_lines() {
    for format in FORMATS {
        let club = club_of(&["yamabuki", "Old Pine"]);
        let each = ["\r", "\n", "\r\n"].map(|end| counts(&club.import("", record(format).replace('\n', end))));
        assert_eq!(each, ["added 1", "unchanged 1", "unchanged 1"], "{format}");
        assert_eq!(games(&club), [THE_GAME]);
    }
}

#[test]
fn one_game_in_any_two_files_is_one_game() {
    let club = club_of(&["yamabuki", "Old Pine"]);
    let each = ["gib", "ngf", "ugf", "sgf"].map(|format| counts(&club.import("", record(format))));
    assert_eq!(each, ["added 1", "unchanged 1", "unchanged 1", "unchanged 1"]);

    let club = club_of(&["yamabuki", "Old Pine"]);
    let (cut, next_day) = (&record("gib")[..200], record("gib").replace("3- 4", "3- 5"));
    let files = [("a", record("ugf")), ("b.txt", next_day), ("c.ngf", record("ngf")), ("d.gib", cut.to_owned())];
    let mut files = Vec::from_iter(files.iter().map(|(name, text)| (*name, text.as_bytes())));
    files.push(("e.ugz", b"\x01\x02"));
    let report = club.import("", zip(&files));
    assert_eq!((counts(&report), games(&club)), ("added 1, unchanged 2, invalid 2".into(), vec![THE_GAME.to_owned()]));
    assert_says(&report["rows"].to_string(), "(ugz) cannot be read");
}

#[test]
fn a_record_that_is_cut_at_the_end_of_a_line_is_no_second_game() {
    let whole = record("ugf");
    let cut: String = whole.split_inclusive('\n').take(30).collect();
    for [first, second] in [[&whole, &cut], [&cut, &whole]] {
        let club = club_of(&["yamabuki", "Old Pine"]);
        assert_eq!([first, second].map(|file| counts(&club.import("", file.clone()))), ["added 1", "held 1"]);

        let club = club_of(&["yamabuki", "Old Pine"]);
        let another = whole.replace("23:40:00", "22:15:00").replace("BS,W1", "CC,W1");
        let files = [("a", first.as_bytes()), ("b", second.as_bytes()), ("c", another.as_bytes())];
        assert_eq!(counts(&club.import("", zip(&files))), "added 2, held 1");
    }
}

#[test]
fn names_are_read_in_the_encoding_of_each_servers_country() {
    use encoding_rs::{EUC_KR, GBK, SHIFT_JIS};
    for (encoding, name, result) in [
        (SHIFT_JIS, "山田", "White Win by Resign!"),
        (EUC_KR, "바둑왕", "White Win by Resign!"),
        (EUC_KR, "돌이", "250수 백7집승"),
        (GBK, "张三丰", "White Win by Resign!"),
    ] {
        let club = club_of(&["yamabuki", name]);
        let file = record("ngf").replace("Old Pine", name).replace("White Win by Resign!", result);
        assert_eq!(counts(&club.import("", encoding.encode(&file).0)), "added 1", "{name}");
    }
}

#[test]
fn a_name_that_is_too_short_to_tell_its_encoding_is_not_taken_for_a_strangers() {
    let club = club_of(&["yamabuki", "刘洋"]);
    let file = encoding_rs::GBK.encode(&record("ngf").replace("Old Pine", "刘洋")).0.into_owned();
    let refusal = club.send("POST", "/imports?members_only", file.clone()).refused(422, "unreadable_file");
    assert_says(refusal["detail"].as_str().unwrap(), "encoding");
    let files = [("a.ngf", &file[..]), ("b.gib", &record("gib").into_bytes())];
    assert_eq!(counts(&club.import("members_only", zip(&files))), "skipped 1, invalid 1");
    assert_eq!(counts(&club.import("members_only&encoding=gbk", file)), "added 1");
}

#[test]
fn whatever_encoding_is_guessed_no_members_game_is_skipped_and_nobody_is_made_twice() {
    use encoding_rs::{BIG5, EUC_JP, EUC_KR, GBK, SHIFT_JIS};
    let names = [
        (GBK, "风 云 王 李明 小龙 老虎 清风 棋迷"),
        (EUC_KR, "돌 김 별 바람 하늘 고수"),
        (SHIFT_JIS, "森 林 凛 碁楽 ｺﾞﾝ"),
        (EUC_JP, "森 山田 ごん"),
        (BIG5, "陳 阿明"),
    ];
    let sgf = "(;GM[1]DT[2026-06-01]PB[yamabuki]PW[Old Pine]WR[3k]RE[W+R];B[aa])".to_owned();
    for (encoding, names) in names {
        let club = club_of(&Vec::from_iter(names.split(' ').chain(["yamabuki"])));
        for (name, file) in names.split(' ').flat_map(|name| [record("ngf"), sgf.clone()].map(|file| (name, file))) {
            let file = encoding.encode(&file.replace("Old Pine", name)).0.into_owned();
            for option in ["members_only", "create_members"] {
                let path = format!("/imports?dry_run&source=s&{option}");
                let report = club.send("POST", &path, zip(&[("game.sgf", &file)])).ok();
                assert_has(&report, json!({"counts": {"skipped": 0}, "members_created": 0}));
            }
        }
    }
}

#[test]
fn a_name_that_is_a_members_in_another_encoding_is_held_with_that_member() {
    let club = club_of(&["yamabuki", "风"]);
    let from_korea = |encoding: &'static encoding_rs::Encoding, name| {
        let file = record("gib").replacen("\\[", "\\[GIBOKIND=Korea\\]\n\\[", 1).replace("Old Pine", name);
        club.import("members_only", encoding.encode(&file).0)
    };
    assert_eq!(rows(&from_korea(encoding_rs::EUC_KR, "바둑왕")), ["1 skipped not_a_member"]);
    let report = from_korea(encoding_rs::GBK, "风");
    assert_eq!(rows(&report), ["1 held similar_name"]);
    assert_says(report["rows"][0]["message"].as_str().unwrap(), "may be 风");
}

#[test]
fn each_way_of_writing_a_result_or_a_komi_is_read() {
    let (gib, ngf, ugf) = ("GRLT:4,ZIPSU:0,DUM:0,GONGJE:0", "White Win by Resign!", "Winner=W,C");
    let cases = [
        ("gib", gib, "GRLT:0,ZIPSU:125,DUM:5,GONGJE:0", "B+12.5 2 -5 19"),
        ("gib", gib, "GRLT:7,DUM:0,GONGJE:65", "B+T 2 6.5 19"),
        ("gib", gib, "GRLT:5,LINE:13", "B+F 2 null 13"),
        ("gib", gib, "GRLT:2,DUM:0,GONGJE:0", "jigo 2 0 19"),
        ("gib", gib, "GRLT:255", ""),
        ("ngf", ngf, "Black wins by 34win >> White(1):Black(35)", "B+34 2 0 19"),
        ("ngf", ngf, "White 19Win  >> White(83):Black(64)", "W+19 2 0 19"),
        ("ngf", ngf, "White loses on time ", "B+T 2 0 19"),
        ("ngf", ngf, "250수 흑7집승", "B+7 2 0 19"),
        ("ngf", ngf, "白時間切れ勝ち！", "W+T 2 0 19"),
        ("ngf", ngf, "Progressing!", ""),
        ("ngf", "2\n0\n0\n", "0\n0\n6\n", "W+R 0 6.5 19"),
        ("ngf", "2\n0\n0\n", "1\n0\n0\n", "W+R 0 0 19"),
        ("ugf", ugf, "Winner=B,7.50", "B+7.5 2 0 19"),
        ("ugf", ugf, "Winner=B,F", "B+F 2 0 19"),
        ("ugf", ugf, "Winner=D,0", "jigo 2 0 19"),
        ("ugf", ugf, "Winner=P,0", ""),
        ("ugf", "Hdcp=2,0.00", "Hdcp=0,-5.50", "W+R 0 -5.5 19"),
    ];
    for (format, usual, written, expected) in cases {
        let club = club_of(&["yamabuki", "Old Pine"]);
        club.import("", record(format).replace(usual, written));
        assert_eq!(games(&club).concat().replace("2026-03-04 yamabuki>Old Pine ", ""), expected, "{written}");
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let club = club_of(&["yamabuki", "Old Pine"]);
    let mut cases = vec![
        (record("ugf").replace("Crypt=0", "Crypt=1"), "encrypted"),
        (record("gib").replace("GRLT:4", "GRLT:9"), "The result \"9\""),
        (record("ngf").replace("20260304", "20261304"), "The date"),
        (record("ugf").replace("Moves=0", "Moves=90"), "cut short"),
    ];
    cases.extend(FORMATS.map(|format| (record(format).repeat(2), "more than one game")));
    for (file, cause) in cases {
        let refusal = club.send("POST", "/imports", file).refused(422, "unreadable_file");
        assert_says(refusal["detail"].as_str().unwrap(), cause);
    }
}

#[test]
fn a_cut_or_damaged_file_is_refused_or_gives_the_game_that_was_played() {
    let club = club_of(&["yamabuki", "Old Pine"]);
    let read = |file: &[u8]| club.send("POST", "/imports?dry_run=true", file);
    let game_in = |report: Value| report["preview"]["first_rows"][0]["text"].as_str().unwrap().to_owned();
    for (seed, format) in seeds(0..1).into_iter().flat_map(|seed| FORMATS.map(|format| (seed, format))) {
        let (mut rng, whole) = (Rng::with_seed(seed), record(format).into_bytes());
        let (the_game, mut refused) = (game_in(read(&whole).ok()), 0);
        assert_says(&the_game, "Old Pine (White) beat yamabuki (Black) by resignation, 2 stones");
        for case in 0..150 {
            let (mut file, at) = (whole.clone(), rng.usize(..whole.len().min(if case % 3 == 0 { 999 } else { 260 })));
            if rng.bool() {
                file.truncate(at);
            } else {
                file.splice(at..(at + rng.usize(1..12)).min(file.len()), [0xff, rng.u8(..), 0xfe]);
            }
            let (reply, shown) = (read(&file), String::from_utf8_lossy(&file));
            if reply.status != 200 {
                reply.refused(422, "unreadable_file");
                refused += 1;
            } else if reply.ok()["counts"]["added"] == 1 {
                // The terms, which come last, may have become unknown.
                let game = game_in(reply.ok());
                assert!(the_game.starts_with(&game), "{game}\n{shown}");
            } else {
                assert!(["held 1", "invalid 1"].contains(&&*counts(&reply.ok())), "{shown}");
            }
        }
        assert!(refused > 50, "{format}: {refused}");
    }
}

#[test]
fn a_surname_alone_is_enough_to_read_a_japanese_file() {
    for name in ["山田", "鈴木 一郎", "髙橋", "林", "ﾀﾛｳ"] {
        let (club, file) = (club_of(&[name, "Old Pine"]), record("ngf").replace("yamabuki", name));
        assert_eq!(counts(&club.import("members_only", encoding_rs::SHIFT_JIS.encode(&file).0)), "added 1", "{name}");
    }
}

#[test]
fn a_record_with_known_moves_and_another_winner_is_held() {
    let (club, other) = (club_of(&["yamabuki", "Old Pine"]), record("sgf").replace("W+R", "B+R"));
    let both = zip(&[("a.gib", record("gib").as_bytes()), ("b.sgf", other.as_bytes())]);
    assert_eq!(rows(&club.import("", both)), ["1 held contradiction"]);
    assert_eq!(rows(&club.import("", other)), ["1 held possible_duplicate"]);
}

#[test]
fn a_member_is_no_stranger_for_a_rank_after_the_name_or_a_slip_in_another_encoding() {
    let club = club_of(&["佐藤花子", "김철수", "똠방", "Old Pine"]);
    let with = |name: &str| record("sgf").replace("yamabuki", name);
    let in_korean = |text: String| encoding_rs::EUC_KR.encode(&text).0.into_owned();
    let files = [
        with("佐藤花子(5級)").into_bytes(),
        with("佐藤花子（初段格）").into_bytes(),
        with("佐藤花子 12級").into_bytes(),
        in_korean(with("김철주")),
        in_korean(with("똠방").replacen(';', ";CA[Big5]", 1)),
        encoding_rs::ISO_2022_JP.encode(&with("佐藤花子")).0.into_owned(),
        [with("佐藤花子").into_bytes(), in_korean("(;CA[euc-kr]C[바둑])".to_owned())].concat(),
    ];
    for file in files {
        let report = club.with_header("accept-language", "ja").import("members_only&dry_run=true", &file);
        assert_eq!(report["counts"]["held"], 1, "{}", String::from_utf8_lossy(&file));
    }
    assert_eq!(counts(&club.import("members_only", with("Somebody Else (5k)"))), "skipped 1");
}

#[test]
fn a_gib_file_may_give_its_date_on_a_line_of_its_own() {
    let club = club_of(&["yamabuki", "Old Pine"]);
    let file =
        record("gib").replace("GAMEINFOSUB", "OTHER").replace("\\HE", "\\[GAMEDATE=2026- 2- 1-12- 0- 0\\]\n\\HE");
    assert_eq!(counts(&club.import("", file)), "added 1");
    assert_says(&club.list("/games")[0].to_string(), "2026-02-01");
}
