use crate::support::*;

fn awkward_club() -> TestClub {
    let club = TestClub::with_members();
    club.put("/rules", json!({"system": "ryokuseikai", "settlement": "month"})).ok();
    club.add(json!({"name": "=SUM(A1)", "points": -5, "rank": "3p", "note": "'+1,\n\"two\"", "aliases": ["@one", "two"], "guest": true}));
    club.add(json!({"name": "青木 一郎", "points": 60, "allow_same_name": true}));
    club.add(json!({"name": "102", "points": 70}));
    club.add(json!({"name": "小川 均", "points": 80}));
    club.add(json!({"name": "小川 均", "points": 90, "allow_same_name": true}));
    club.play(
        json!({"black": 5, "white": 1, "result": "W+0.5", "stones": 9, "komi": -3.5, "event": "-cup", "note": "+1"}),
    );
    club.play(json!({"players": [2, 6], "outcome": "forfeit", "winner": 6, "played_at": "1668-11-24"}));
    club.play(json!({"players": [7, 3], "outcome": "jigo", "board": 9, "rated": false, "played_at": "2026-06-10"}));
    club.play(json!({"black": 9, "white": 8, "result": "no_result"}));
    club.win_at(8, 7, "2026-06-11");
    club.win(1, 2);
    club.delete("/games/6").ok();
    club.post("/members/3/adjustments", json!({"delta": 7, "reason": "review"})).ok();
    club.patch("/members/4", json!({"active": false})).ok();
    club
}

/// What the two exports promise to carry over.
fn carried(club: &Client) -> Vec<Value> {
    let pick = |item: &Value, fields: &str| fields.split(' ').map(|field| item[field].clone()).collect::<Value>();
    let total = |member: &Value| member["points"].as_i64().unwrap() + member["pending"].as_i64().unwrap();
    let member =
        |member: &Value| json!([total(member), pick(member, "id number name rank wins losses jigo guest active note")]);
    let game = |game: &Value| {
        json!([
            column(&game["players"], "id"),
            pick(game, "played_at date outcome winner result stones komi board rated event note")
        ])
    };
    let mut games: Vec<Value> = club.list("/games").as_array().unwrap().iter().map(game).collect();
    games.sort_by_key(Value::to_string);
    club.list("/members").as_array().unwrap().iter().map(member).chain(games).collect()
}

#[test]
fn the_two_exports_give_a_new_club_the_same_points_and_games() {
    let club = awkward_club();
    for ending in ["csv", "csv?lang=ja", "xlsx", "xlsx?lang=ja"] {
        let new_club = TestClub::new();
        new_club.set_time("2026-06-10T13:00+09:00");
        for (sheet, expected) in [("members", "added 9"), ("games", "added 5")] {
            let report = new_club.import("", club.get(&format!("/exports/{sheet}.{ending}")).bytes);
            assert_eq!(counts(&report), expected, "{ending}: {report}");
        }
        assert_eq!(carried(&new_club), carried(&club), "{ending}");
    }
}

#[test]
fn text_never_becomes_a_formula_and_numbers_stay_plain() {
    let club = awkward_club();
    let (members, games) = (club.get("/exports/members.csv").text(), club.get("/exports/games.csv").text());
    assert!(
        members.starts_with("\u{feff}number,name,") && members.contains(",'=SUM(A1),,'@one; two,3p,-5,"),
        "{members}"
    );
    assert!(games.contains(",W+0.5,9,-3.5,19,yes,'-cup,'+1\r\n"), "{games}");

    let mut workbook = zip::ZipArchive::new(std::io::Cursor::new(club.get("/exports/members.xlsx").bytes)).unwrap();
    let sheet = std::io::read_to_string(workbook.by_name("xl/worksheets/sheet1.xml").unwrap()).unwrap();
    assert!(sheet.contains("<t>=SUM(A1)</t>") && !sheet.contains("<f>"), "{sheet}");
}

#[test]
fn a_name_that_a_sheet_would_take_for_a_mark_comes_through() {
    let (club, new_club) = (TestClub::with_members(), TestClub::new());
    for name in ["Bye", "不戦", "Total", "合計", "-", "同上", "12.0"] {
        club.win(club.add(json!({"name": name, "points": 1})), 1);
    }
    club.patch("/members/1", json!({"aliases": ["a;b", "c、", ";d"]})).ok();
    new_club.set_time("2026-06-10T13:00+09:00");
    for sheet in ["members", "games"] {
        new_club.import("", club.get(&format!("/exports/{sheet}.csv")).bytes);
    }
    assert_eq!(carried(&new_club), carried(&club));
    assert_eq!(new_club.get("/members/1").ok()["aliases"], json!(["a;b", "c、", ";d"]));
}
