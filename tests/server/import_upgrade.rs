//! Sources that release 0.1.0 imported, rightly or wrongly. That release wrote the fixture's backup, having imported
//! each file beside it under the file's name, with `create_members`, `default_points=150` and `date=2026-03-01`.

use std::path::Path;

use crate::support::*;

#[test]
fn importing_them_again_adds_no_game_and_asks_about_what_now_reads_differently() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/read-by-0.1.0");
    let database = TestDatabase::new();
    Program::on(&database).ok(&["restore", folder.join("club.teai-backup").to_str().unwrap()]);
    let club = TestClub::reopen(database, Vec::new());
    club.set_time("2099-01-01T12:00Z");
    let before = (games_in_brief(&club), club.points());
    let sources = [
        ("clean.csv", "unchanged 2"),
        ("timestamp.csv", "held 2"),
        ("reverse-komi.csv", "held 1"),
        ("other-side.csv", "held 1"),
        ("draw.csv", "held 1"),
        ("second-game.csv", "unchanged 1, held 1"),
        ("words.csv", "unchanged 1, held 1"),
        ("cross-table.csv", "held 3"),
        ("same-move.sgf", "unchanged 1, held 1"),
    ];
    for _ in 0..2 {
        for (source, expected) in sources {
            let query = format!("source={source}&create_members&default_points=150&date=2026-03-01");
            let report = club.import(&query, std::fs::read(folder.join(source)).unwrap());
            assert_eq!(counts(&report), expected, "{source}");
            assert!(rows(&report).iter().all(|row| row.ends_with("held possible_correction")), "{report}");
        }
        assert_eq!((games_in_brief(&club), club.points()), before);
    }

    let file = std::fs::read(folder.join("other-side.csv")).unwrap();
    let report = club.import("source=other-side.csv", &file);
    club.settle(&report, 2, json!({"action": "replace"})).ok();
    assert!(games_in_brief(&club).contains(&"02-05 Flo>Ed".to_owned()));
    assert_eq!(counts(&club.import("source=other-side.csv", &file)), "unchanged 1");
}

/// Release 0.2.0 wrote this backup in the same way.
#[test]
fn what_the_second_release_misread_is_held_once_and_the_rest_is_unchanged() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/read-by-0.2.0");
    let database = TestDatabase::new();
    Program::on(&database).ok(&["restore", folder.join("club.teai-backup").to_str().unwrap()]);
    let club = TestClub::reopen(database, Vec::new());
    club.set_time("2099-01-01T12:00Z");
    let before = (games_in_brief(&club), club.points());
    let import = |source: &str| {
        let query = format!("source={source}&create_members&default_points=150&date=2026-03-08&new_event=false");
        club.import(&query, std::fs::read(folder.join(source)).unwrap())
    };
    let sources = [
        ("cross-table.csv", "unchanged 2"),
        ("terms.csv", "unchanged 2"),
        ("cancelled.csv", "unchanged 1, held 1"),
        ("half-converted.csv", "held 2"),
        ("year-in-the-title.csv", "held 1"),
        ("two-groups.csv", "unchanged 1, held 1"),
        ("diploma.csv", "unchanged 1, held 1"),
        ("handicap-of-one.h9", "held 1"),
    ];
    for (source, expected) in sources {
        assert_eq!(counts(&import(source)), expected, "{source}");
    }
    assert_eq!((games_in_brief(&club), club.points()), before);
    for (source, line) in [("year-in-the-title.csv", 3), ("diploma.csv", 3)] {
        club.settle(&import(source), line, json!({"action": "add"})).ok();
        assert_eq!(import(source)["counts"]["held"], 0);
    }
}
