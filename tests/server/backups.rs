//! Backups, and restoring them into either database.

use std::io::{Read, Write};

use sqlx::Connection;

use crate::support::*;

const READS: &str = "/club /rules/history /members /members/1/history /games /games?voided=true /series /imports /imports/1 /tokens /room /room/apart";

fn club_with_everything(club: &TestClub) {
    club.add_four_members();
    club.put("/rules", json!({"system": "points-12", "settlement": "month"})).ok();
    club.add(json!({"name": "\"Ann\"\\", "rank": "2d", "note": "one\ntwo"}));
    club.post("/series", json!({"a": 1, "b": 3})).ok();
    club.play(json!({"winner": 1, "loser": 3, "series": 1}));
    club.import("source=league", "date,winner,loser\n2026-05-01,101,102\n2026-05-02,誰か,102\n");
    club.win(4, 1);
    club.delete("/games/3").ok();
    club.post("/members/1/adjustments", json!({"delta": 3, "reason": "review"})).ok();
    club.post("/members/2/merge", json!({"into": 5})).ok();
    club.post("/room/boards", json!({"a": 1, "b": 4})).ok();
    club.post("/room/apart", json!({"a": 3, "b": 4})).ok();
}

fn answers(club: &Client) -> Vec<Value> {
    READS.split(' ').map(|path| club.get(path).ok()).collect()
}

fn restore(database: &TestDatabase, backup: &[u8]) -> (i32, String) {
    std::fs::write(database.folder().join("given"), backup).unwrap();
    Program::on(database).run(&["restore", "given"])
}

/// Under Postgres, the middle one of the three is there.
#[test]
fn a_backup_goes_from_sqlite_to_the_other_database_and_back() {
    let first = TestClub::in_database(TestDatabase::sqlite());
    club_with_everything(&first);
    let desk_token = first.post("/tokens", json!({"role": "desk"})).ok()["token"].clone();
    let (expected, mut backup) = (answers(&first), first.get("/backup").bytes);

    for (database, is_last) in [(TestDatabase::new(), false), (TestDatabase::sqlite(), true)] {
        // Into a server that is running, and has answered already.
        let club = TestClub::in_database(database);
        assert!(club.points().is_empty());
        assert_eq!(restore(&club.database, &backup).0, 0);
        assert_eq!(answers(&club), expected);
        Program::on(&club.database).ok(&["backup", "taken"]);
        backup = std::fs::read(club.database.folder().join("taken")).unwrap();

        let desk = Client::new(&club.address, desk_token.as_str());
        assert_eq!((desk.add(json!({"name": "Ben", "points": 1})), &desk.win(6, 1)["id"]), (6, &json!(4)));
        if is_last {
            assert_eq!(counts(&club.import("source=league", "date,winner,loser\n2026-05-01,101,102\n")), "unchanged 1");
        }
    }
}

fn edited(backup: &[u8], from: &str, to: &str) -> Vec<u8> {
    let mut text = String::new();
    flate2::read::GzDecoder::new(backup).read_to_string(&mut text).unwrap();
    let mut out = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    out.write_all(text.replacen(from, to, 1).as_bytes()).unwrap();
    out.finish().unwrap()
}

#[test]
fn a_damaged_or_newer_backup_and_a_database_with_members_are_refused_with_nothing_changed() {
    let (club, empty) = (TestClub::with_members(), TestClub::new());
    let (backup, before) = (club.get("/backup").bytes, empty.database.all_text());
    let mut flipped = backup.clone();
    flipped[backup.len() / 2] ^= 1;
    let faulty = [
        (backup[..backup.len() - 1].to_vec(), "not a whole teai backup"),
        (flipped, "not a whole teai backup"),
        (b"name,points".to_vec(), "not a whole teai backup"),
        (Vec::new(), "not a whole teai backup"),
        (edited(&backup, ",171,", ",172,"), "checksum"),
        (edited(&backup, "\"version\":1", "\"version\":2"), "newer release"),
        (edited(&backup, "\"schema\":", "\"schema\":99"), "newer release"),
    ];
    for (file, cause) in faulty {
        let (status, output) = restore(&empty.database, &file);
        assert!(status == 1 && output.contains(cause), "{cause}: {output}");
    }
    assert_eq!(empty.database.all_text(), before);
    assert!(restore(&club.database, &backup).1.contains("has members"));
    std::fs::write(club.database.folder().join("notes"), "mine").unwrap();
    assert!(Program::on(&club.database).run(&["backup", "notes"]).1.contains("not a backup"));
}

#[test]
fn an_older_database_is_backed_up_before_it_is_migrated_and_that_backup_restores() {
    let old = TestDatabase::sqlite();
    block_on(async {
        let mut connection = sqlx::SqliteConnection::connect(&format!("{}?mode=rwc", old.url())).await.unwrap();
        let migrations = sqlx::migrate::Migrator::new(std::path::Path::new("migrations/sqlite")).await.unwrap();
        migrations.run_to(1, &mut connection).await.unwrap();
    });
    old.execute("INSERT INTO club VALUES (1, 'Old club', 'Asia/Tokyo', 'ja', '04:00:00')");
    std::fs::write(old.folder().join("backups"), "in the folder's way").unwrap();
    let (status, output) = Program::on(&old).run(&["verify"]);
    assert!(status == 1 && output.contains("--keep-backups 0"), "{output}");
    std::fs::remove_file(old.folder().join("backups")).unwrap();
    Program::on(&old).ok(&["verify"]);

    let new = TestClub::new();
    let (status, output) =
        restore(&new.database, &std::fs::read(old.folder().join("backups/before-schema-2.teai-backup")).unwrap());
    assert_eq!(status, 0, "{output}");
    assert_has(&new.get("/club").ok(), json!({"name": "Old club", "day_starts_at": "04:00"}));
}
