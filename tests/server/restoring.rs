//! Restoring on a page.

use std::thread;
use std::time::Duration;

use crate::support::*;

#[test]
fn a_new_computer_takes_an_uploaded_backup_after_a_preview_and_its_browser_stays_signed_in() {
    let old = TestClub::with_members();
    old.patch("/club", json!({"name": "Willow <b>"})).ok();
    old.win(1, 2);
    let bot = old.token("read");
    let backup = old.get("/backup").bytes;

    let new = TestClub::new();
    let admin = new.device("admin");
    admin.form("/welcome", RESTORE);
    let preview = admin.submit_file(RESTORE, &[], &backup);
    assert_says(&preview.words(), "Club Willow &#60;b&#62; Members 4 Games 1 Last game 10 Jun 2026");
    assert!(new.points().is_empty());

    assert!(admin.submit_file(RESTORE, &admin.preview_upload(&backup), &backup).leads_to().starts_with(RESTORED));
    assert_says(&admin.words(RESTORED), "4 members · 1 game");
    assert_eq!(new.points(), [172, 149, 205, 120]);
    Client::new(&new.address, Some(&bot)).get("/members").ok();
    assert_has(&new.list("/tokens"), json!([{"name": "the read"}, {"id": 2, "role": "admin"}]));
    assert_has(&new.get("/audit?limit=1").ok()["items"], json!([{"action": "restore", "token_id": 2}]));
}

#[test]
fn what_a_restore_replaces_is_backed_up_and_can_be_gone_back_to() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    club.take_daily_backup();
    club.win(1, 2);
    club.win(1, 3);
    assert_says(&admin.submit(RESTORE, &[("backup", "2026-06-10")]).words(), "There will be 2 fewer games.");

    let form = admin.preview_restore("backup", "2026-06-10");
    for _tap in 0..2 {
        assert!(form.send(&admin, &[("apply", "1")]).leads_to().starts_with(RESTORED));
    }
    assert_eq!(club.points(), [171, 150, 205, 120]);
    assert_eq!(names_in(&club.database.folder().join("backups")), ["2026-06-10", "before-restore-2026-06-10"]);
    assert_says(&admin.words("/settings/backup"), "Just before a restore, 10 Jun 2026 4 members · 2 games");

    admin.restore("backup", "before-restore-2026-06-10");
    assert_eq!(club.points(), [173, 149, 204, 120]);
}

#[test]
fn whoever_has_been_taken_off_the_site_stays_off_it() {
    let club = TestClub::with_members();
    club.patch("/members/2", json!({"groups": ["Children"]})).ok();
    let admin = club.device("admin");
    club.take_daily_backup();
    club.patch("/members/1", json!({"not_on_site": true})).ok();
    club.put("/groups/Children", json!({"name": "Children", "not_on_site": true})).ok();

    admin.restore("backup", "2026-06-10");
    assert_eq!(column(&club.list("/members"), "not_on_site"), json!([true, false, false, false]));
    assert_eq!(column(&club.list("/groups"), "not_on_site"), json!([true]));
}

#[test]
fn devices_stay_as_they_are_and_a_used_link_does_not_come_back() {
    let club = TestClub::with_members();
    let stolen = club.device("desk");
    let link = club.post("/sign-in-links", json!({"role": "admin"})).ok()["path"].as_str().unwrap().to_owned();
    club.take_daily_backup();
    club.delete("/tokens/1").ok();
    let (admin, tablet) = (club.anonymous().signed_in_by(&link), club.device("desk"));

    admin.restore("backup", "2026-06-10");
    assert_eq!([&admin, &tablet, &stolen].map(|device| device.status("GET", "~/")), [200, 200, 401]);
    assert_eq!(club.anonymous().submit(&link, &[]).status, 404);
}

#[test]
fn nothing_is_restored_but_what_the_preview_showed_over_what_it_showed() {
    let (club, other) = (TestClub::with_members(), TestClub::new());
    let (admin, backup) = (club.device("admin"), club.get("/backup").bytes);
    club.win(1, 2);

    let previewed = admin.preview_upload(&backup);
    let another_file = admin.submit_file(RESTORE, &previewed, &other.get("/backup").bytes);
    assert_says(&another_file.words(), "It has changed since you looked");
    club.win(3, 4);
    assert_eq!(admin.submit_file(RESTORE, &previewed, &backup).status, 412);

    for (file, cause) in [(&backup[..backup.len() - 1], "not a whole teai backup"), (b"name,points", "not a whole")] {
        let refusal = admin.submit_file(RESTORE, &[], file);
        assert_eq!(refusal.status, 422);
        assert_says(&refusal.words(), cause);
    }
    std::fs::write(club.database.folder().join("outside.teai-backup"), &backup).unwrap();
    assert_says(&admin.submit(RESTORE, &[("backup", "../outside")]).words(), "no longer there");
    // Only on the club's own computer may a page name a folder.
    assert_eq!(admin.submit(RESTORE, &[("folder", other.database.folder().to_str().unwrap())]).status, 404);
    assert_eq!(club.points(), [172, 149, 206, 119]);
}

#[test]
fn a_club_that_cannot_be_backed_up_first_is_not_replaced() {
    let club = TestClub::with_members();
    let (admin, backup) = (club.device("admin"), club.get("/backup").bytes);
    club.win(1, 2);
    std::fs::write(club.database.folder().join("backups"), "a file in the folder's place").unwrap();
    let refusal = admin.submit_file(RESTORE, &admin.preview_upload(&backup), &backup);
    assert_says(&refusal.words(), "could not be backed up first, so nothing was changed");
    assert_eq!(club.points()[0], 172);
}

/// Each kill comes twice as long after the restore has begun to write, until one comes too late.
#[test]
fn killed_in_a_restore_it_leaves_the_old_club_or_the_new_one_whole() {
    let other = TestClub::in_database(TestDatabase::sqlite());
    other.add_four_members();
    other.import("", format!("date,winner,loser\n{}", "2020-01-01,101,102\n".repeat(2000)));
    let backup = other.get("/backup").bytes;

    let database = TestDatabase::new();
    let teai = Program::on(&database).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN);
    let mut served = teai.serve(&[]);
    served.client(Some(ADMIN_TOKEN)).add(json!({"name": "Ann", "points": 100}));
    let link = served.client(Some(ADMIN_TOKEN)).post("/sign-in-links", json!({"role": "admin"})).ok();
    let cookie = served.client(None).submit(link["path"].as_str().unwrap(), &[]).cookie().to_owned();
    let mut kills_inside = 0;
    loop {
        let admin = served.client(None).with_header("cookie", &cookie);
        let previewed = admin.preview_upload(&backup);
        thread::scope(|scope| {
            let restore = scope.spawn(|| admin.try_submit_file(RESTORE, &previewed, &backup).is_ok());
            wait_until("the restore writes", || database.is_being_written() || restore.is_finished());
            thread::sleep(Duration::from_millis((20 << kills_inside) - 20));
            drop(served);
        });
        served = teai.serve(&[]);
        teai.ok(&["verify"]);
        let club = served.client(Some(ADMIN_TOKEN));
        if club.points() != [100] {
            assert_eq!(club.points(), other.points());
            assert_eq!(club.list("/games?limit=1000").as_array().unwrap().len(), 2000);
            break;
        }
        kills_inside += 1;
    }
    assert!(kills_inside > 0);
    served.client(None).with_header("cookie", &cookie).words("/settings");
}

#[test]
fn going_back_from_another_clubs_backup_takes_its_tokens_away_again() {
    let (club, other) = (TestClub::with_members(), TestClub::with_members());
    let (stranger, own) = (other.token("admin"), club.token("read"));
    club.set_time("2026-06-10T13:00+09:00");
    let (admin, wrong_file) = (club.device("admin"), other.get("/backup").bytes);
    admin.submit_file(RESTORE, &admin.preview_upload(&wrong_file), &wrong_file).leads_to();
    Client::new(&club.address, Some(&stranger)).get("/members").ok();

    admin.restore("backup", "before-restore-2026-06-10");
    Client::new(&club.address, Some(&stranger)).get("/members").refused(401, "unauthorized");
    Client::new(&club.address, Some(&own)).get("/members").ok();
}
