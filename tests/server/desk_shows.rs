//! What the desk shows, as plain HTTP. Its sizes and what a finger does to it are tested in `tests/browser`.

use crate::support::*;

fn start(club: &Client, a: i64, b: i64) -> Value {
    club.post("/room/boards", json!({"a": a, "b": b})).ok()
}

#[test]
fn a_finished_board_stays_for_a_while_with_its_result() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    start(&club, 1, 2);
    club.post("/room/boards/1/finish", json!({"winner": 2})).ok();
    assert_says(&desk.words("/"), "Board 1 is over: 井上 花 won");
    club.set_time("2026-06-10T12:06+09:00");
    assert!(!desk.get("~/").text().contains("is over"));
}

#[test]
fn an_old_board_and_todays_first_have_different_numbers() {
    let club = TestClub::with_members();
    start(&club, 1, 2);
    club.set_time("2026-06-17T12:00+09:00");
    assert_eq!(start(&club, 3, 4)["number"], 2);
}

#[test]
fn namesakes_are_told_apart_wherever_the_desk_names_them() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    club.add(json!({"name": "井上 花", "points": 150, "allow_same_name": true}));
    for member in [2, 5] {
        club.put(&format!("/room/present/{member}"), json!({})).ok();
    }
    let count = |page: &str| ["井上 花 (102)", "井上 花 (#5)"].map(|name| desk.words(page).matches(name).count());
    assert_eq!(count("/"), [2, 2]);
    assert_eq!(count("/?a=2&b=5"), [5, 5]);
    start(&club, 2, 5);
    assert_eq!(count("/?started=1"), [2, 2]);
    club.post("/room/boards/1/finish", json!({"winner": 2})).ok();
    assert_eq!(count("/games"), [2, 1]);
    club.post("/tournaments", json!({"name": "League", "format": "league"})).ok();
    for member in [2, 5] {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({})).ok();
    }
    assert!(count("/tournaments/1").iter().all(|&times| times >= 2));
}

#[test]
fn the_question_about_a_second_of_one_name_shows_the_first() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    club.patch("/members/2", json!({"reading": "いのうえ はな"})).ok();
    club.win_at(2, 1, "2026-05-20");
    let question =
        desk.form("/?newcomer=1", "/desk/newcomer").send(&desk, &[("name", "井上 花"), ("points", "150")]).words();
    assert_says(&question, "井上 花 いのうえ はな · No. 102 · 151 pts · last entry 20 May 2026");
}

#[test]
fn the_large_terms_are_those_of_the_game_that_the_main_button_starts() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    club.post("/tournaments", json!({"name": "League", "format": "league", "system": "even"})).ok();
    for member in [1, 2] {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({})).ok();
    }
    club.patch("/club", json!({"uses_series": true})).ok();
    club.post("/series", json!({"a": 1, "b": 2, "step": 1})).ok();
    let mut summaries = Vec::new();
    for (query, tournament, series) in
        [("", json!(1), Value::Null), ("&ordinary=1", Value::Null, Value::Null), ("&series=1", Value::Null, json!(1))]
    {
        let sheet = desk.get(&format!("~/?a=1&b=2{query}"));
        sheet.form("/desk/boards").send(&desk, &[]).leads_to();
        let board = club.get("/room").ok()["boards"][0].clone();
        assert_has(&board, json!({"summary": sheet.text_of("terms"), "tournament": tournament, "series": series}));
        assert_eq!(json!(sheet.text().matches("class=\"placed\"").count()), board["stones"]);
        club.delete(&format!("/room/boards/{}", board["id"])).ok();
        summaries.push(board["summary"].clone());
    }
    assert!(summaries[0] != summaries[1] && summaries[1] != summaries[2], "{summaries:?}");

    desk.form("/?a=1&b=2", "/desk/games").send(&desk, &[("winner", "1")]).leads_to();
    assert_has(&club.list("/games"), json!([{"tournament": 1, "stones": 0}]));
}

#[test]
fn an_address_that_names_what_is_gone_leads_back() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    club.post("/tournaments", json!({"name": "Cup", "format": "swiss"})).ok();
    for (address, home) in [("/?game=46", "/"), ("/?a=1&b=9", "/"), ("/tournaments/1?game=46", "/tournaments/1")] {
        assert_eq!(desk.get(&format!("~{address}")).leads_to(), home);
    }
}

#[test]
fn the_page_with_a_qr_code_can_tell_that_its_device_has_joined() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    let made = admin.submit("/settings/devices", &[("name", "Tablet"), ("role", "desk")]);
    let text = made.text();
    let address = text.split("data-address=\"").nth(1).unwrap().split('"').next().unwrap();
    assert!(!admin.get(&format!("~{address}")).text().contains("id=\"invitation\""));
    club.anonymous().signed_in_by(made.text_of("sign-in-link").unwrap().trim_start_matches(&club.address));
    assert_says(&admin.words(address), "Tablet is signed in now.");
}

#[test]
fn a_restore_names_the_backup_that_it_made_and_no_two_have_one_name() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    club.take_daily_backup();
    for name in ["Just before a restore, 10 Jun 2026", "Just before a restore, 10 Jun 2026 (2)"] {
        let restored = admin.preview_restore("backup", "2026-06-10").send(&admin, &[("apply", "1")]);
        assert_says(&admin.words(restored.leads_to()), &format!("“{name}”"));
        assert_says(&admin.words("/settings/backup"), &format!("{name} 4 members"));
    }

    let (empty, backup) = (TestClub::new(), club.get("/backup").bytes);
    let admin = empty.device("admin");
    let restored = admin.submit_file(RESTORE, &admin.preview_upload(&backup), &backup);
    assert!(!admin.words(restored.leads_to()).contains("Just before"));
}
