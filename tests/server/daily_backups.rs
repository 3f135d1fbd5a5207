//! Which backups are taken, and which are kept.

use std::path::PathBuf;

use teai::internal::{BackupPolicy, Backups};

use crate::support::*;

fn folder(club: &TestClub) -> PathBuf {
    club.database.folder().join("backups")
}

fn open_on(club: &TestClub, days: &str, backups: &Backups) {
    for day in days.split(' ') {
        club.set_time(&format!("2026-{day}T09:00+09:00"));
        club.take_backup_with(backups);
    }
}

fn keeping(club: &TestClub, days: usize, keeps_months: bool) -> Backups {
    Backups::new(folder(club), BackupPolicy { days, keeps_months, follows_changes: false })
}

#[test]
fn one_is_taken_as_each_day_begins_and_only_old_daily_ones_are_deleted() {
    let club = TestClub::with_members();
    let backups = keeping(&club, 2, false);
    open_on(&club, "06-10", &backups);
    std::fs::write(folder(&club).join("2020-01-01-kept.teai-backup"), "").unwrap();
    for day in ["07-11", "07-11", "07-14"] {
        open_on(&club, day, &backups);
        club.win(1, 2);
    }
    assert_eq!(names_in(&folder(&club)), ["2020-01-01-kept", "2026-07-11", "2026-07-14"]);
    club.device("admin").restore("backup", "2026-07-11");
    assert_eq!(club.points()[0], 171);
}

#[test]
fn the_last_of_each_month_is_kept_for_good() {
    let club = TestClub::with_members();
    open_on(&club, "06-10 06-28 07-01 07-15 08-02 08-03 08-04", &keeping(&club, 2, true));
    assert_eq!(names_in(&folder(&club)), ["2026-06-28", "2026-07-15", "2026-08-03", "2026-08-04"]);
}

#[test]
fn months_are_kept_unless_the_operator_has_given_a_count() {
    for (args, expected) in [(&[][..], 1 + 29 + 1), (&["--keep-backups=30"], 1 + 29)] {
        let database = TestDatabase::new();
        std::fs::write(database.folder().join("roster.csv"), "name,points\nAnn,100\n").unwrap();
        Program::on(&database).ok(&["import", "roster.csv"]);
        let backups = database.folder().join("backups");
        for (month, days) in [(1, 3), (3, 31)] {
            for day in 1..=days {
                std::fs::create_dir_all(&backups).unwrap();
                std::fs::write(backups.join(format!("2020-{month:02}-{day:02}.teai-backup")), "").unwrap();
            }
        }
        let _server = Program::on(&database).serve(args);
        wait_until("old backups have gone", || !backups.join("2020-01-01.teai-backup").exists());
        assert_eq!(names_in(&backups).len(), expected, "{args:?}");
    }
}

#[test]
fn a_club_whose_database_was_lost_pushes_no_good_backup_out_and_is_offered_the_latest() {
    let lost = TestClub::with_members();
    let emptied = TestClub::new();
    open_on(&lost, "06-10", &keeping(&emptied, 2, false));
    lost.win(1, 2);
    open_on(&lost, "06-11", &keeping(&emptied, 2, false));

    let backups = keeping(&emptied, 2, false);
    open_on(&emptied, "06-11 06-12 06-13 06-14", &backups);
    assert_eq!(names_in(&folder(&emptied)), ["2026-06-10", "2026-06-11"]);
    let admin = emptied.device("admin");
    assert_eq!(admin.get("~/").leads_to(), "/welcome");
    assert_says(&admin.words("/welcome"), "The club is empty, but there is a backup Thu 11 Jun 2026");

    assert_says(&admin.form("/welcome", "/welcome").send(&admin, &[]).words(), "Begin a new, empty club all the same?");

    // Nor once someone has begun to type the club in again.
    emptied.add(json!({"name": "Ann", "points": 100}));
    open_on(&emptied, "06-11 06-15 06-16 06-17", &backups);
    assert_eq!(names_in(&folder(&emptied)), ["2026-06-10", "2026-06-11", "2026-06-16", "2026-06-17"]);
    admin.restore("backup", "2026-06-11");
    assert_eq!(emptied.points(), [172, 149, 205, 120]);
}

#[test]
fn a_new_clubs_first_backup_is_taken_again_once_it_has_members() {
    let club = TestClub::new();
    club.take_daily_backup();
    assert!(!club.device("admin").words("/welcome").contains("there is a backup"));
    club.add_four_members();
    club.take_daily_backup();
    assert_says(&club.device("admin").words("/settings/backup"), "Wed 10 Jun 2026 4 members · 0 games");
}

#[test]
fn what_a_killed_backup_left_is_deleted_but_not_one_under_way() {
    let club = TestClub::with_members();
    club.take_daily_backup();
    std::fs::write(folder(&club).join(".unfinished-killed"), "half").unwrap();
    let under_way = std::fs::File::create(folder(&club).join(".unfinished-busy")).unwrap();
    under_way.lock().unwrap();
    club.take_daily_backup();
    assert_eq!(names_in(&folder(&club)), [".unfinished-busy", "2026-06-10"]);
}

#[test]
fn the_desk_is_told_of_a_failed_backup_until_one_succeeds() {
    let club = TestClub::with_members();
    let (desk, admin) = (club.device("desk"), club.device("admin"));
    std::fs::write(folder(&club), "a file in the folder's place").unwrap();
    club.take_daily_backup();
    assert_says(&desk.words("/"), "The backup has failed.");
    assert_says(&desk.words("/"), "save a backup to a USB stick. Tell an administrator.");
    assert_says(&admin.words("/?lang=ja"), "バックアップに失敗しました。");

    std::fs::remove_file(folder(&club)).unwrap();
    club.take_daily_backup();
    assert!(!desk.words("/").contains("backup"));
}
