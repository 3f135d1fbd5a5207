//! What an erasure reaches, and what the logs keep. `model/past` tries the same at random.

use std::io::Read;
use std::path::Path;

use crate::support::*;

const HERS: [&str; 7] = ["Zelda", "Quill", "ぜるだ", "Z-77", "hush-note", "71930011", "090-7777"];

/// Zelda is member 5.
fn club_with_zelda() -> TestClub {
    let club = TestClub::with_members();
    club.add(json!({
        "name": "Zelda Quill", "reading": "ぜるだ", "number": "Z-77", "note": "hush-note", "egd_pin": "71930011",
        "details": {"Phone": "090-7777"}, "points": 100,
    }));
    club
}

fn erase(club: &Client, member: i64) {
    club.post(&format!("/members/{member}/erase"), json!({})).ok();
}

#[track_caller]
fn assert_nothing_of_hers(club: &TestClub) {
    let kept = club.all_that_is_kept();
    HERS.iter().for_each(|word| assert_lacks(&kept, word));
}

fn merge_into_the_first(club: &Client, member: i64) -> Value {
    let merge = json!({"into": 1, "keep": ["number", "reading", "note", "federation", "details"]});
    club.with_header("idempotency-key", "merge").post(&format!("/members/{member}/merge"), merge).ok()
}

#[test]
fn what_a_merge_lent_to_another_member_goes_too() {
    let club = club_with_zelda();
    merge_into_the_first(&club, 5);
    club.patch("/members/1", json!({"aliases": ["Ichi"], "reading": "あおき"})).ok();
    club.import("", "name,rank\n青木 一郎,2k\n");
    club.post("/members/5/unmerge", json!({})).ok();
    club.patch("/members/1", json!({"number": "201"})).ok();
    erase(&club, 5);
    assert_nothing_of_hers(&club);
    assert_has(&merge_into_the_first(&club, 5), json!({"id": 1, "name": "青木 一郎", "details": {}}));
    assert_has(&club.list("/audit?subject=member&subject_id=1")[0], json!({"before": {"number": "101"}}));
}

#[test]
fn merges_that_exchanged_details_are_undone_latest_first() {
    let club = club_with_zelda();
    merge_into_the_first(&club, 5);
    merge_into_the_first(&club, 4);
    assert_says(&club.post("/members/5/unmerge", json!({})).refused(409, "not_merged").to_string(), "江藤 望");
    for member in [4, 5] {
        club.post(&format!("/members/{member}/unmerge"), json!({})).ok();
    }
    assert_eq!(column(&club.list("/members"), "number"), json!(["101", "102", "103", "104", "Z-77"]));
}

#[test]
fn a_device_that_was_named_after_her_loses_the_name_in_the_log_too() {
    let club = club_with_zelda();
    for name in ["Zelda Quill's phone", "Quill's tablet"] {
        let token = club.post("/tokens", json!({"role": "admin", "name": name})).ok();
        Client::new(&club.address, token["token"].as_str()).import(&format!("source={name}"), "name,rank\nAnn,1k\n");
    }
    club.post("/sign-in-links", json!({"role": "desk", "name": "Zelda Quill"})).ok();
    erase(&club, 5);
    assert_eq!(column(&club.list("/tokens"), "name"), json!(["[…]'s phone", "[…]'s tablet"]));
    assert_nothing_of_hers(&club);
}

#[test]
fn a_note_that_is_cleaned_as_the_page_asks_is_not_left_in_the_log() {
    let club = club_with_zelda();
    let admin = club.device("admin");
    admin.form("/members/2/edit", "/members/2").send(&admin, &[("note", "Came with Ms Quill")]).leads_to();
    club.play(json!({"winner": 1, "loser": 2, "note": "Quill watched", "event": "Quill Cup"}));
    club.post("/members/3/adjustments", json!({"delta": 1, "reason": "As Quill advised"})).ok();
    assert_says(&admin.submit("/members/5/erase", &[("sure", "1")]).words(), "井上 花");
    club.patch("/members/2", json!({"newcomer": false})).ok();
    club.patch("/members/2", json!({"note": "Came with a friend"})).ok();
    club.patch("/games/1", json!({"note": null, "event": "Spring Cup"})).ok();
    assert_lacks(&club.database.all_text(), "Quill");
    assert_says(&admin.words("/games/changes"), "Came with a friend");
}

#[test]
fn a_name_that_she_no_longer_has_is_searched_for_too() {
    let club = club_with_zelda();
    club.patch("/members/2", json!({"note": "Sister of Zelda Quill"})).ok();
    club.patch("/members/5", json!({"name": "Zee Marsh", "reading": null})).ok();
    erase(&club, 5);
    assert_nothing_of_hers(&club);
}

#[test]
fn a_namesake_keeps_the_name_in_what_is_their_own() {
    let club = club_with_zelda();
    let own = json!({"note": "Zelda Quill the younger, not ぜるだ", "details": {"Account": "ZELDA QUILL"}});
    assert_eq!(club.add(json!({"name": "Zelda Quill", "points": 90, "allow_same_name": true})), 6);
    club.patch("/members/6", own).ok();
    club.post("/tokens", json!({"role": "member", "member": 6, "name": "Zelda Quill's phone"})).ok();
    club.play(json!({"winner": 6, "loser": 1, "note": "Well played by Zelda Quill"}));
    club.play(json!({"winner": 2, "loser": 1, "note": "Watched by Zelda Quill"}));
    erase(&club, 5);
    let own = json!({"note": "Zelda Quill the younger, not […]", "details": {"Account": "ZELDA QUILL"}});
    assert_has(&club.get("/members/6").ok(), own);
    assert_eq!(column(&club.list("/tokens"), "name"), json!(["Zelda Quill's phone"]));
    assert_eq!(column(&club.list("/games"), "note"), json!(["Watched by […]", "Well played by Zelda Quill"]));
    assert_says(&club.get("/audit?subject=token").text(), "Zelda Quill's phone");
}

#[test]
fn a_rosters_question_about_her_number_goes_too() {
    let club = club_with_zelda();
    club.import("source=a", "name,number,rank\nA Stranger,Z-77,1k\n");
    let roster = "name,number,rank\nZelda Quill,Z-770,1k\n";
    club.with_header("idempotency-key", "b").import("source=b", roster);
    club.patch("/members/5", json!({"number": "105"})).ok();
    erase(&club, 5);
    assert_nothing_of_hers(&club);
}

#[test]
fn a_member_who_is_called_like_one_of_teais_own_words_spoils_no_saved_answer() {
    let club = TestClub::with_members();
    club.add(json!({"name": "Black", "aliases": ["win", "B"], "points": 100}));
    let play = || club.with_header("idempotency-key", "a").play(json!({"black": 1, "white": 2, "result": "B"}));
    let first = play();
    erase(&club, 5);
    assert_eq!(play(), first);
}

#[test]
fn an_erasure_holds_through_any_restore_and_takes_nobody_who_has_her_id() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    let restore = |backup: &[u8]| admin.submit_file(RESTORE, &admin.preview_upload(backup), backup).leads_to().len();
    let before_she_came = club.get("/backup").bytes;
    club.add(json!({"name": "Zelda Quill", "points": 100, "note": "hush-note"}));
    let with_her = club.get("/backup").bytes;
    erase(&club, 5);

    restore(&before_she_came);
    assert_eq!(club.add(json!({"name": "Newcomer", "points": 90})), 5);
    let with_the_newcomer = club.get("/backup").bytes;
    restore(&with_her);
    assert_eq!(club.get("/members/5").ok()["erased"], true);
    assert_nothing_of_hers(&club);
    restore(&with_the_newcomer);
    assert_eq!(club.get("/members/5").ok()["name"], "Newcomer");
}

fn unpacked(backup: &Path) -> String {
    let mut text = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(backup).unwrap()).read_to_string(&mut text).unwrap();
    text
}

fn restored_elsewhere(backup: &Path) -> TestClub {
    let database = TestDatabase::new();
    Program::on(&database).ok(&["restore", backup.to_str().unwrap()]);
    TestClub::reopen(database, Vec::new())
}

#[test]
fn an_erasure_reaches_the_backups_that_teai_keeps_and_nothing_else_in_them() {
    let club = club_with_zelda();
    let (own, second) = (club.database.folder().join("backups"), tempfile::tempdir().unwrap());
    club.use_second_folder(second.path());
    club.win(5, 1);
    for day in ["06-28", "07-01"] {
        club.set_time(&format!("2026-{day}T09:00+09:00"));
        club.take_daily_backup();
        club.win(1, 2);
    }
    std::fs::write(own.join("notes.teai-backup"), "no backup").unwrap();
    erase(&club, 5);
    club.take_daily_backup();

    for folder in [&own, second.path()] {
        for name in names_in(folder).iter().filter(|name| *name != "notes") {
            let kept = unpacked(&folder.join(format!("{name}.teai-backup")));
            HERS.iter().for_each(|word| assert_lacks(&kept, word));
        }
    }
    assert_eq!(std::fs::read(own.join("notes.teai-backup")).unwrap(), b"no backup");
    let in_june = restored_elsewhere(&own.join("2026-06-28.teai-backup"));
    assert_eq!(in_june.get("/members/5").ok()["erased"], true);
    assert_eq!(in_june.points()[..2], [170, 150]);

    // They still give way to newer ones.
    for day in ["07-02", "07-03"] {
        club.set_time(&format!("2026-{day}T09:00+09:00"));
        club.take_daily_backup();
    }
    assert_eq!(names_in(&own), ["2026-06-28", "2026-07-02", "2026-07-03", "notes"]);
}

#[test]
fn a_running_server_erases_in_the_backups_of_earlier_releases_and_leaves_another_clubs() {
    for release in ["0.1.0", "0.2.0"] {
        let database = TestDatabase::new();
        let folder = database.folder().join("backups");
        let (earlier, anothers) = (folder.join("earlier.teai-backup"), folder.join("other.teai-backup"));
        std::fs::create_dir(&folder).unwrap();
        std::fs::copy(format!("tests/releases/{release}/club.teai-backup"), &earlier).unwrap();
        let twin = TestClub::new();
        twin.set_time("2026-01-05T09:00+09:00");
        twin.add_four_members();
        let as_it_was = twin.get("/backup").bytes;
        std::fs::write(&anothers, &as_it_was).unwrap();

        Program::on(&database).ok(&["restore", earlier.to_str().unwrap()]);
        let points = restored_elsewhere(&earlier).points();
        let server = Program::on(&database).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN).serve(&[]);
        wait_until("the day's backup is taken", || names_in(&folder).iter().any(|name| name.starts_with("20")));
        erase(&server.client(Some(ADMIN_TOKEN)), 3);
        wait_until("the name has gone", || !unpacked(&earlier).contains("上田 実"));
        assert_eq!(restored_elsewhere(&earlier).points(), points, "{release}");
        assert_eq!(std::fs::read(&anothers).unwrap(), as_it_was);
    }
}

#[test]
fn an_entry_of_hers_that_was_deleted_or_undone_goes_too_and_a_namesakes_does_not() {
    let roster = "name,number,points,note\nZelda Quill,Z-77,100,hush-note\n";
    for has_a_namesake in [false, true] {
        let club = TestClub::with_members();
        let roster = format!("{roster}{}", if has_a_namesake { "Zelda Quill,9,140,the other\n" } else { "" });
        club.import("", &roster);
        let backup = club.get("/backup").bytes;
        club.post("/imports/1/undo", json!({})).ok();
        club.import("", &roster);
        club.post("/members/number:Z-77/erase", json!({})).ok();
        assert_lacks(&club.all_that_is_kept(), if has_a_namesake { "hush-note" } else { "Zelda" });

        let admin = club.device("admin");
        admin.submit_file(RESTORE, &admin.preview_upload(&backup), &backup).leads_to();
        assert_eq!(club.get("/members/5").ok()["erased"], true);
        if has_a_namesake {
            assert_has(&club.get("/members/6").ok(), json!({"name": "Zelda Quill", "note": "the other"}));
        }
    }
}

#[test]
fn an_entry_of_hers_that_a_restore_dropped_is_erased_in_the_backups() {
    let club = TestClub::with_members();
    let (admin, without_her) = (club.device("admin"), club.get("/backup").bytes);
    club.add(json!({"name": "Zelda Quill", "note": "hush-note", "points": 100}));
    club.add(json!({"name": "Yves Roux", "points": 100}));
    club.take_daily_backup();
    admin.submit_file(RESTORE, &admin.preview_upload(&without_her), &without_her).leads_to();
    club.set_time("2026-07-01T09:00+09:00");
    let again = club.add(json!({"name": "Zelda Quill", "points": 101}));
    erase(&club, again);
    club.take_daily_backup();

    let folder = club.database.folder().join("backups");
    let kept: String =
        names_in(&folder).iter().map(|name| unpacked(&folder.join(format!("{name}.teai-backup")))).collect();
    HERS.iter().for_each(|word| assert_lacks(&kept, word));
    assert_says(&kept, "Yves Roux");
}

#[test]
fn a_namesake_whom_a_restore_dropped_is_not_erased() {
    let club = club_with_zelda();
    let (admin, earlier) = (club.device("admin"), club.get("/backup").bytes);
    club.add(json!({"name": "Zelda Quill", "number": "9", "note": "the other", "points": 90, "allow_same_name": true}));
    let with_both = club.get("/backup").bytes;
    admin.submit_file(RESTORE, &admin.preview_upload(&earlier), &earlier).leads_to();
    erase(&club, 5);
    admin.submit_file(RESTORE, &admin.preview_upload(&with_both), &with_both).leads_to();
    assert_eq!(club.get("/members/5").ok()["erased"], true);
    assert_has(&club.get("/members/6").ok(), json!({"name": "Zelda Quill", "note": "the other"}));
}

#[test]
fn a_restore_to_when_she_was_merged_erases_her_alone() {
    let club = club_with_zelda();
    let admin = club.device("admin");
    merge_into_the_first(&club, 5);
    let backup = club.get("/backup").bytes;
    club.post("/members/5/unmerge", json!({})).ok();
    erase(&club, 5);
    admin.submit_file(RESTORE, &admin.preview_upload(&backup), &backup).leads_to();
    assert_has(&club.get("/members/1").ok(), json!({"name": "青木 一郎", "number": "101", "erased": false}));
    assert_nothing_of_hers(&club);
}

#[test]
fn two_groups_that_are_named_after_her_stay_two() {
    let club = club_with_zelda();
    club.patch("/members/1", json!({"groups": ["Zelda Quill組"]})).ok();
    club.patch("/members/2", json!({"groups": ["ぜるだ組"]})).ok();
    erase(&club, 5);
    assert_has(
        &club.list("/groups"),
        json!([{"name": "[…]組", "active_members": 1}, {"name": "[…]組 2", "active_members": 1}]),
    );
    assert_nothing_of_hers(&club);
}

#[test]
fn an_erased_member_does_not_come_back_on_the_roster() {
    let club = club_with_zelda();
    erase(&club, 5);
    club.patch("/members/5", json!({"active": true})).refused(409, "member_erased");
    club.delete("/members/5/status-changes/1").refused(409, "member_erased");
    assert!(!club.device("admin").words("/members/5/edit").contains("Make active again"));
}

#[test]
fn the_log_says_what_changed() {
    let club = club_with_zelda();
    club.patch("/members/5", json!({"egd_pin": "71930012", "details": {"Phone": "1"}, "joined_on": "2020-04-01"})).ok();
    club.post("/tournaments", json!({"name": "Cup", "format": "swiss"})).ok();
    club.patch("/tournaments/1", json!({"komi": 5.5, "prizes": [3, 1]})).ok();
    let log = club.device("admin").words("/games/changes");
    for change in [
        "EGD PIN: 71930011 → 71930012",
        "Changed details: Phone",
        "Joined on: 2020-04-01",
        "Komi: 6.5 → 5.5",
        "Prizes: 3, 1",
    ] {
        assert_says(&log, change);
    }
}

#[test]
fn the_changes_list_each_visit_slip_and_round_that_is_touched() {
    let club = club_with_zelda();
    club.patch("/club", json!({"member_results": "trusted"})).ok();
    let changes_by = |work: &dyn Fn()| {
        let latest = club.get("/changes").ok()["latest"].clone();
        work();
        let changes = club.get(&format!("/changes?after={latest}")).ok()["items"].clone();
        changes
            .as_array()
            .unwrap()
            .iter()
            .map(|change| format!("{} {};", change["subject"].as_str().unwrap(), change["id"]))
            .collect::<String>()
    };
    assert_says(&changes_by(&|| drop(club.put("/room/present/5", json!({})).ok())), "visit 5;");
    club.phone(2).report(3, "won").ok();
    assert_says(&changes_by(&|| drop(club.delete("/games/1").ok())), "slip 1;");
    club.post("/tournaments", json!({"name": "Cup", "format": "swiss"})).ok();
    for member in [4, 5] {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({})).ok();
    }
    club.post("/tournaments/1/rounds", json!({})).ok();
    for (action, body) in [("merge", json!({"into": 1})), ("unmerge", json!({}))] {
        let changes = changes_by(&|| drop(club.post(&format!("/members/5/{action}"), body.clone()).ok()));
        ["visit 1;", "visit 5;", "round 1;"].iter().for_each(|change| assert_says(&changes, change));
    }
}
