//! The QR codes that sign phones in, and what ends them.

use super::*;

const PRINT: &str = "/members/phones";

fn print_codes(device: &Client) -> String {
    device.submit(PRINT, &[]).words()
}

fn roles_of_links(club: &Client) -> Value {
    column(&club.list("/sign-in-links"), "role")
}

#[test]
fn signing_out_the_device_that_printed_codes_asks_and_can_keep_only_the_members() {
    for (is_own, answer, left) in
        [(true, "keep_codes", json!(["member"])), (false, "keep_codes", json!(["member"])), (true, "sure", json!([]))]
    {
        let (club, _) = club_with_phones("confirmed");
        let (printer, other) = (club.device("admin"), club.device("admin"));
        print_codes(&printer);
        printer.submit("/settings/devices", &[("name", "Tablet"), ("role", "desk")]).text_of("code").unwrap();
        let (device, action) = if is_own { (&printer, "/sign-out") } else { (&other, "/settings/devices/4/revoke") };
        let question = device.form("/settings/devices", action).send(device, &[]);
        assert_says(&question.words(), "1 QR code that it made for a member");
        question.form(action).send(device, &[(answer, "1")]).leads_to();
        assert_eq!((printer.get("~/settings").status, roles_of_links(&club)), (401, left));
    }
}

#[test]
fn a_restore_says_that_it_ends_the_codes_and_then_offers_to_print_them() {
    let (club, _) = club_with_phones("confirmed");
    let admin = club.device("admin");
    club.take_daily_backup();
    print_codes(&admin);
    assert_says(&admin.submit(RESTORE, &[("backup", "2026-06-10")]).words(), "1 QR code for a member");
    admin.restore("backup", "2026-06-10");
    let printed = admin.form(RESTORED, PRINT).send(&admin, &[]).words();
    assert!(printed.contains("江藤 望") && !printed.contains("青木 一郎"), "{printed}");
}

#[test]
fn after_a_move_to_another_computer_a_phone_counts_only_once_it_has_been_heard_from() {
    let (old, [first, ..]) = club_with_phones("confirmed");
    let new = TestClub::new();
    let (admin, backup) = (new.device("admin"), old.get("/backup").bytes);
    admin.submit_file(RESTORE, &admin.preview_upload(&backup), &backup).leads_to();
    assert_says(&print_codes(&admin), "青木 一郎");
    first.at(&new.address).words("/me");
    let printed = print_codes(&admin);
    assert!(printed.contains("井上 花") && !printed.contains("青木 一郎"), "{printed}");
}

#[test]
fn a_new_code_asks_about_the_old_phone_and_the_list_shows_how_many_there_are() {
    for (answer, status) in [("replace", 401), ("sure", 200)] {
        let (club, [old_phone, ..]) = club_with_phones("confirmed");
        let desk = club.device("desk");
        let question = desk.form(PRINT, "/members/1/phone").send(&desk, &[]);
        let link = question.form("/members/1/phone").send(&desk, &[(answer, "1")]).text_of("sign-in-link").unwrap();
        assert!(link.ends_with("?openExternalBrowser=1"), "{link}");
        club.anonymous().signed_in_by(link.trim_start_matches(&club.address)).words("/me");
        assert_eq!(old_phone.get("~/me").status, status);
        assert_eq!(desk.words(PRINT).contains("2 phones"), status == 200);
    }
}

#[test]
fn a_members_code_asks_before_it_takes_a_desks_tablet() {
    let (club, _) = club_with_phones("confirmed");
    let desk = club.device("desk");
    let code = desk.form(PRINT, "/members/4/phone").send(&desk, &[]).text_of("code").unwrap();
    let question = desk.submit("/join", &[("code", &code)]);
    assert_says(&question.words(), "It would lose that");
    question.form("/join").send(&desk, &[("sure", "1")]).cookie();
}

#[test]
fn the_printed_codes_of_namesakes_are_told_apart() {
    let (club, _) = club_with_phones("confirmed");
    club.add(json!({"name": "江藤 望", "number": "205", "points": 150, "allow_same_name": true}));
    let printed = print_codes(&club.device("desk"));
    assert!(printed.contains("江藤 望 (104)") && printed.contains("江藤 望 (205)"), "{printed}");
}
