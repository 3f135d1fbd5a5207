//! A tournament as a file.

use super::*;

fn played() -> TestClub {
    let club = club_with(3, json!({"format": "mcmahon", "country": "FR", "city": "Lyon", "thinking_minutes": 45}));
    club.post("/tournaments/1/rounds", json!({"pairings": [{"black": 2, "white": 1, "stones": 3}], "byes": [3]})).ok();
    result(&club, 2, 1).ok();
    club
}

#[test]
fn the_federations_files_wait_for_latin_names_and_say_whose() {
    let club = played();
    club.patch("/members/1", json!({"name": "青木 一郎"})).ok();
    for (member, name) in [(2, "Le Saule, Anne Zoé"), (3, "Orme, Paul")] {
        club.patch(&format!("/members/{member}"), json!({"latin_name": name, "country": "FR"})).ok();
    }
    let problem = club.get("/tournaments/1/export.h9").refused(422, "latin_name_missing");
    assert_says(problem["detail"].as_str().unwrap(), "青木 一郎");

    club.patch("/members/1", json!({"latin_name": "Aoki, Ichiro", "egd_pin": "12345678", "aga_id": "4321"})).ok();
    let [egd, aga] = ["h9", "aga"].map(|kind| club.get(&format!("/tournaments/1/export.{kind}")).text());
    insta::assert_snapshot!("federations", format!("{egd}\n{aga}"));
    let other_club = TestClub::new();
    assert_eq!(counts(&other_club.import("create_members", egd)), "added 1, skipped 1");
    assert_has(&other_club.get("/games/1").ok(), json!({"stones": 3, "result": "B"}));
}

#[test]
fn the_page_stands_alone_and_a_name_stays_text() {
    let club = played();
    club.patch("/members/1", json!({"name": "<script>alert(1)</script>", "note": "private"})).ok();
    let page = club.get("/tournaments/1/export.html").text();
    assert_says(&page, "alert(1)");
    assert_eq!(["<script", "<link", "href=\"/", "private"].map(|unwanted| page.contains(unwanted)), [false; 4]);
}

#[test]
fn the_workbook_has_the_standings_with_names_as_text() {
    use calamine::{Data, Reader, Xlsx};

    let club = played();
    club.patch("/members/1", json!({"name": "=1+1"})).ok();
    let mut workbook = Xlsx::new(std::io::Cursor::new(club.get("/tournaments/1/export.xlsx").bytes)).unwrap();
    let (_, sheet) = workbook.worksheets().remove(0);
    assert_eq!(sheet.height(), 4);
    assert!(sheet.used_cells().any(|(.., cell)| *cell == Data::String("=1+1".to_owned())));
}

#[test]
fn a_clubs_own_egd_file_comes_back_as_its_own_members() {
    let club = TestClub::new();
    let players = [("青木 一郎", "Aoki Ichiro", "1234567"), ("井上 花", "Inoue Hana", "17654321")];
    club.post("/tournaments", json!({"name": "Cup", "format": "swiss"})).ok();
    for (name, latin_name, egd_pin) in players {
        let id = club.add(json!({"name": name, "rank": "3k", "latin_name": latin_name, "egd_pin": egd_pin}));
        club.put(&format!("/tournaments/1/entrants/{id}"), json!({})).ok();
    }
    club.post("/tournaments/1/rounds", json!({})).ok();
    club.play(json!({"winner": 1, "loser": 2, "tournament": 1}));
    let file = club.get("/tournaments/1/export.h9").text();

    let report = club.import("create_members", file.as_str());
    assert_has(&report, json!({"members_created": 0, "rows": [{"code": "possible_duplicate", "game": 1}]}));
}

#[test]
fn the_last_place_with_a_certificate_is_typed_as_people_say_it() {
    let club = played();
    let admin = club.device("admin");
    let certificates = |places| admin.get(&format!("~/tournaments/1/print?sheet=certificates&places={places}"));
    let [one, with_its_unit, three] =
        ["1", "１位", "3"].map(|places| certificates(places).text().matches("<article").count());
    assert!(one > 0 && one == with_its_unit && one < three, "{one} {with_its_unit} {three}");
    assert_says(&certificates("x").words(), "Type a place such as 3.");
}
