//! A SQLite file with a page of zeroes in it.

use crate::support::*;

const DAMAGED: &str = "The file that holds the club&#39;s records is damaged.";

/// Its backup has one game of its two. Gives an administrator's cookie too.
fn club_with_a_backup() -> (TestDatabase, String) {
    let database = TestDatabase::sqlite();
    let served = start(&database, &["--keep-backups=0"]);
    let club = served.client(Some(ADMIN_TOKEN));
    club.add_four_members();
    club.win_at(1, 2, "2026-01-10");
    Program::on(&database).ok(&["backup", "backups/2026-01-10.teai-backup"]);
    club.win_at(1, 3, "2026-01-11");
    let link = club.post("/sign-in-links", json!({"role": "admin"})).ok();
    let cookie = served.client(None).submit(link["path"].as_str().unwrap(), &[]).cookie().to_owned();
    (database, cookie)
}

fn start(database: &TestDatabase, args: &[&str]) -> Served {
    Program::on(database).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN).serve(args)
}

fn files_set_aside(database: &TestDatabase) -> Vec<String> {
    let folders = names_in(database.folder()).into_iter().filter(|name| name.starts_with("damaged-"));
    folders.flat_map(|name| names_in(&database.folder().join(name))).filter(|name| name == "teai.db").collect()
}

#[test]
fn verify_readyz_and_the_desk_tell_of_it_and_a_restore_on_the_page_mends_it() {
    let (database, cookie) = club_with_a_backup();
    database.damage("audit");
    let (status, output) = Program::on(&database).run(&["verify"]);
    assert!(status == 1 && output.contains("The database is damaged"), "{output}");

    let served = start(&database, &[]);
    let (club, admin) = (served.client(Some(ADMIN_TOKEN)), served.client(None).with_header("cookie", &cookie));
    wait_until("it is not ready", || club.status("GET", "~/readyz") == 503);
    club.get("~/readyz").refused(503, "database_damaged");
    club.post("/games", json!({"winner": 1, "loser": 2})).refused(500, "database_damaged");
    assert_says(&admin.words("/"), &format!("{DAMAGED} Restore the latest backup"));

    admin.restore("backup", "2026-01-10");
    assert_eq!(club.points(), [172, 149, 205, 120]);
    club.win(1, 2);
    club.get("~/readyz").ok();
    assert!(!admin.words("/").contains("damaged"));
    assert_eq!(files_set_aside(&database), ["teai.db"]);
    drop(served);
    Program::on(&database).ok(&["verify"]);
}

#[test]
fn where_only_an_index_is_damaged_every_game_is_rescued() {
    let (database, cookie) = club_with_a_backup();
    database.damage("games_by_series");
    let served = start(&database, &[]);
    let admin = served.client(None).with_header("cookie", &cookie);
    wait_until("a rescue is listed", || {
        let words = admin.words("/settings/backup");
        words.split_once("Rescued from a damaged file, ").is_some_and(|(_, rest)| rest.contains("4 members · 2 games"))
    });

    let names = names_in(&database.folder().join("backups"));
    assert_eq!(names.len(), 2, "a damaged club takes no daily backup: {names:?}");
    admin.restore("backup", &names[1]);
    assert_eq!(served.client(Some(ADMIN_TOKEN)).points(), [173, 149, 204, 120]);
}

#[test]
fn a_double_click_sets_aside_a_file_that_cannot_be_signed_in_to_and_offers_the_backup() {
    for table in ["members", "changes", "audit", "the header"] {
        let (database, _) = club_with_a_backup();
        if table == "the header" {
            database.damage("club");
            std::fs::write(database.folder().join("teai.db"), [7; 4096]).unwrap();
            assert_says(&Program::on(&database).run(&["serve"]).1, "The file is damaged");
        } else {
            database.damage(table);
        }
        let mut served = start(&database, &["open", "--no-browser"]);
        let admin = served.administrator();
        assert_says(&admin.words("/welcome"), "was damaged, and has been set aside Sat 10 Jan 2026");
        assert_eq!(files_set_aside(&database), ["teai.db"], "{table}");
        admin.restore("backup", "2026-01-10");
        assert_eq!(served.client(Some(ADMIN_TOKEN)).points(), [172, 149, 205, 120]);
    }
}

#[test]
fn an_index_that_disagrees_with_its_table_is_restored_over_too() {
    let (database, cookie) = club_with_a_backup();
    database.execute(
        "PRAGMA writable_schema = ON;
        UPDATE sqlite_schema SET sql = 'CREATE INDEX games_by_time ON games (seq, at)' WHERE name = 'games_by_time'",
    );
    assert_says(&Program::on(&database).run(&["verify"]).1, "The database is damaged");
    let served = start(&database, &[]);
    served.client(None).with_header("cookie", &cookie).restore("backup", "2026-01-10");
    Program::on(&database).ok(&["verify"]);
}
