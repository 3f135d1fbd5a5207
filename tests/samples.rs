//! Real files that are not ours to publish: `TEAI_SAMPLES=FOLDER cargo test --test samples`.

#[allow(dead_code, unused_imports, reason = "the server tests use the rest")]
#[path = "server/support/mod.rs"]
mod support;

use support::*;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/{name}", std::env::var("TEAI_SAMPLES").expect("TEAI_SAMPLES names the folder"))).unwrap()
}

#[test]
fn real_tournament_games_give_every_member_the_expected_card() {
    let club = TestClub::new();
    assert_eq!(counts(&club.import("", sample("aga/members.csv"))), "added 1512");
    assert_eq!(counts(&club.import("", sample("aga/games.csv"))), "added 9062");
    assert_eq!(counts(&club.import("", sample("aga/games.csv"))), "unchanged 9062");
    let card = |member: &Value| {
        format!("{},{},{},{}", member["name"].as_str().unwrap(), member["wins"], member["losses"], member["points"])
    };
    let cards: Vec<String> = club.list("/members?limit=1000").as_array().unwrap().iter().map(card).collect();
    assert_eq!(cards, String::from_utf8(sample("aga/expected.csv")).unwrap().lines().skip(1).collect::<Vec<_>>());
}

#[test]
fn japanese_club_sheets_give_their_points() {
    let club = TestClub::new();
    let steps = [
        ("meibo-cp932.csv", "added 4", [227, 205, 171, 150]),
        ("taikyoku-cp932.csv", "added 5, skipped 1, held 1, invalid 1", [226, 207, 168, 152]),
        ("february.xlsx", "added 4", [224, 208, 168, 153]),
        ("cards.csv", "added 3", [224, 210, 166, 153]),
    ];
    for (file, expected, points) in steps {
        assert_eq!(
            (counts(&club.import("", sample(&format!("sheets/{file}")))).as_str(), club.points()),
            (expected, points.into()),
            "{file}"
        );
    }
    assert_eq!(
        rows(&club.get("/imports/2").ok())[1..],
        ["7 skipped no_result", "8 held member_not_found", "9 invalid bad_date"]
    );
}

/// The games, without what depends on the order in which they came.
fn games_of(club: &TestClub) -> Vec<String> {
    let show = |game: &Value| {
        format!(
            "{} {}",
            column(&game["players"], "name"),
            json!(["date", "result", "stones", "komi"].map(|field| &game[field]))
        )
    };
    let mut games: Vec<String> = club.list("/games").as_array().unwrap().iter().map(show).collect();
    games.sort();
    games
}

#[test]
fn one_tournament_in_two_formats_is_the_same_games() {
    let games = [["autumn.xml", "autumn.h9"], ["autumn.h9", "autumn.xml"]].map(|[first, second]| {
        let club = TestClub::new();
        assert_has(
            &club.import("create_members", sample(&format!("tournament/{first}"))),
            json!({"counts": {"added": 36}, "members_created": 19}),
        );
        assert_has(
            &club.import("create_members", sample(&format!("tournament/{second}"))),
            json!({"counts": {"added": 0, "held": 36}, "members_created": 0}),
        );
        games_of(&club)
    });
    assert_eq!(games[0], games[1]);
}

#[test]
fn nineteen_saves_of_a_league_end_like_the_last_alone() {
    let (synced, direct) = (TestClub::new(), TestClub::new());
    for save in 1..=19 {
        assert_eq!(
            synced
                .import("create_members&source=league&mode=sync", sample(&format!("tournament/league/{save:02}.xml")))
                ["applied"],
            true
        );
    }
    direct.import("create_members", sample("tournament/league/19.xml"));
    assert_eq!(games_of(&synced), games_of(&direct));
    let outcomes = column(&synced.list("/games"), "outcome").to_string();
    assert_eq!(["win", "jigo", "forfeit"].map(|outcome| outcomes.matches(outcome).count()), [57, 1, 2]);
}

#[test]
fn game_records_of_many_servers_are_read() {
    let club = TestClub::new();
    let import =
        |file: &str, query: &str| club.import(&format!("create_members&{query}"), sample(&format!("sgf/{file}.sgf")));
    let games = [
        (
            "nihon-kiin-sjis",
            json!({"date": "2025-06-12", "result": "B+R", "komi": 6.5, "players": [{"name": "申眞ソ"}, {"name": "党毅飛"}]}),
        ),
        ("fox-ha1", json!({"date": "2020-07-20", "result": "W+R", "stones": 0, "komi": 0})),
        ("fox-9x9-km375", json!({"result": "W", "board": 9, "komi": 7.5, "players": [{"not_counted": "board"}, {}]})),
        ("ogs-9x9", json!({"result": "B+2.5", "board": 9, "komi": 6.5})),
        (
            "igs-pandanet",
            json!({"date": "2020-04-10", "result": "W+34.5", "stones": 2, "komi": 0.5, "players": [{}, {"name": "player1"}]}),
        ),
    ];
    for (id, (file, expected)) in (1..).zip(games) {
        assert_eq!(counts(&import(file, "")), "added 1", "{file}");
        assert_has(&club.get(&format!("/games/{id}")).ok(), expected);
    }
    assert_eq!(club.get("/members/player1").ok()["rank"], "11k");
    assert_eq!(import("collection-ff4-spec", "")["counts"]["held"], 4);
    import("collection-ff4-spec", "date=2026-01-10");
    assert_has(&club.get("/members/B. Lack").ok(), json!({"wins": 2, "losses": 2}));
    for file in ["ogs-in-progress", "ff1-long-names", "sjis-ca-after-name", "utf8-bom", "utf16le"] {
        assert_eq!(column(&import(file, "")["rows"], "code"), json!(["no_result"]), "{file}");
    }
    assert_eq!(rows(&import("gb-problem-no-ca", "")), ["1 skipped no_players"]);
}
