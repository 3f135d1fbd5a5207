//! What a club's bot needs: the changes, words to pass on, and terms for anyone.

use crate::support::*;

fn changes_after(client: &Client, after: &Value) -> Vec<String> {
    let page = client.get(&format!("/changes?after={after}")).ok();
    let word = |change: &Value, field: &str| change[field].as_str().unwrap().to_owned();
    let changes = page["items"].as_array().unwrap().iter();
    changes.map(|change| format!("{} {} {}", word(change, "subject"), change["id"], word(change, "action"))).collect()
}

fn latest(client: &Client) -> Value {
    client.get("/changes?limit=1").ok()["latest"].clone()
}

#[test]
fn changes_come_in_the_order_committed_and_say_nothing_of_tokens_or_payments() {
    let club = TestClub::with_members();
    club.patch("/club", json!({"table_fee": 300})).ok();
    let after = latest(&club);
    let bot = club.as_role("read");
    club.put("/members/1/fees/2026-06-10", json!({})).ok();
    club.post("/sign-in-links", json!({"role": "desk"})).ok();
    club.play(json!({"winner": 1, "loser": 2, "note": "secret"}));
    club.patch("/games/1", json!({"winner": 2})).ok();
    club.import("", "date,winner,loser\n2026-06-01,103,104\n2026-06-02,103,104\n");
    club.delete("/games/1").ok();

    let mut changes = changes_after(&bot, &after);
    changes.retain(|change| !change.starts_with("card"));
    assert_eq!(
        changes,
        ["game 1 create", "game 1 update", "game 2 create", "game 3 create", "import 1 create", "game 1 void"]
    );
    let first = bot.get("/changes").ok()["items"][0].clone();
    assert_eq!(Vec::from_iter(first.as_object().unwrap().keys()), ["seq", "at", "subject", "id", "action"]);
}

#[test]
fn a_copy_follows_imports_tournaments_and_an_erasure() {
    let (club, mut copy) = (TestClub::with_members(), GamesCopy::default());
    club.post("/tournaments", json!({"name": "上田 実 Cup", "format": "league"})).ok();
    club.post("/series", json!({"a": 1, "b": 2})).ok();
    let steps: [&dyn Fn() -> Value; 11] = [
        &|| {
            club.import(
                "source=s&mode=sync",
                "id,date,winner,loser\na,2026-06-01,101,102\nb,2026-06-02,103,104\nc,2026-06-03,101,104\n",
            )
        },
        &|| club.import("source=s&mode=sync", "id,date,winner,loser\na,2026-06-01,102,101\nb,2026-06-02,103,104\n"),
        &|| club.post("/imports/2/undo", json!({})).ok(),
        &|| club.put("/tournaments/1/entrants/1", json!({})).ok(),
        &|| club.put("/tournaments/1/entrants/2", json!({})).ok(),
        &|| club.play(json!({"winner": 1, "loser": 2, "tournament": 1})),
        &|| club.play(json!({"winner": 1, "loser": 2, "series": 1, "note": "上田 実 watched"})),
        &|| club.patch("/tournaments/1", json!({"name": "上田 実 Plate"})).ok(),
        &|| club.post("/members/3/erase", json!({})).ok(),
        &|| club.delete("/series/1").ok(),
        &|| club.delete("/tournaments/1").ok(),
    ];
    for step in steps {
        step();
        copy.catch_up(&club);
        copy.assert_equals_those_of(&club);
    }
}

#[test]
fn a_follower_waits_for_another_servers_commit() {
    let club = TestClub::with_members();
    let (other, after) = (club.second_server(Vec::new()), latest(&club));
    assert_has(&club.get(&format!("/changes?after={after}&wait=1")).ok(), json!({"items": [], "next_after": after}));
    std::thread::scope(|scope| {
        let follower = scope.spawn(|| club.get(&format!("/changes?after={after}&wait=60")).ok());
        std::thread::sleep(std::time::Duration::from_millis(300));
        // This commit has nothing for it, and it goes on waiting.
        other.token("read");
        std::thread::sleep(std::time::Duration::from_millis(300));
        other.win(1, 2);
        assert_has(&follower.join().unwrap()["items"][0], json!({"subject": "game", "id": 1}));
    });
}

#[test]
fn every_number_from_before_a_restore_is_gone_on_this_computer_and_on_another() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    club.win(1, 2);
    club.take_daily_backup();
    let (mut given, backup) = (vec![json!(1), latest(&club)], club.get("/backup").bytes);
    for _restore in 0..2 {
        club.win(3, 4);
        given.push(latest(&club));
        admin.restore("backup", "2026-06-10");
    }
    let another = TestClub::new();
    another.set_time("2026-06-10T13:00+09:00");
    let its_admin = another.device("admin");
    its_admin.submit_file(RESTORE, &its_admin.preview_upload(&backup), &backup).leads_to();

    for server in [&club, &another] {
        for _game in 0..20 {
            server.win(1, 3);
        }
        for after in &given {
            server.get(&format!("/changes?after={after}")).refused(410, "restored");
        }
        let mut copy = GamesCopy::default();
        copy.catch_up(server);
        copy.assert_equals_those_of(server);
    }
}

#[test]
fn a_player_may_be_named_by_points_or_rank_where_no_member_is_called_that() {
    let club = TestClub::with_members();
    let terms = |query: &str| club.get(&format!("/handicap?{query}"));
    let of_members = terms("a=1&b=2").ok();
    let stand_in = json!({"id": 0, "name": "points:150", "points": 150});
    let expected = json!({"black": stand_in, "stones": of_members["stones"], "komi": of_members["komi"]});
    assert_has(&terms("a=1&b=points:150").ok(), expected.clone());
    assert_has(&terms("a=points:171&b=points:150").ok(), expected);
    assert_has(&terms("a=rank:1d&b=rank:３級&system=amateur").ok(), json!({"black": {"rank": "3k"}, "stones": 3}));
    assert_has(
        &terms("a=rank:3k&b=rank:3級&system=amateur").ok(),
        json!({"black": {"name": "rank:3k"}, "nigiri": true}),
    );

    terms("a=1&b=points:many").invalid(&["b"]);
    terms("a=rank:99k&b=1").invalid(&["a"]);
    terms("a=1&b=rank:3k&system=egf").invalid(&["system"]);
    club.add(json!({"name": "points:150", "points": 100}));
    assert_has(&terms("a=1&b=points:150").ok(), json!({"black": {"id": 5, "points": 100}}));
}

#[test]
fn the_rooms_handicaps_are_those_of_each_pair_present() {
    let club = TestClub::with_members();
    club.put("/rules", json!({"system": "oteai"})).ok();
    club.win(1, 2);
    for member in [3, 1, 2] {
        club.put(&format!("/room/present/{member}"), json!({})).ok();
    }
    let each = [(1, 2), (1, 3), (2, 3)].map(|(a, b)| club.get(&format!("/handicap?a={a}&b={b}")).ok());
    assert_eq!(club.as_role("read").get("/room/handicaps").ok()["items"], json!(each));

    let crowd: String = (0..198).map(|number| format!("{},Guest {number},100\n", 200 + number)).collect();
    club.import("", format!("number,name,points\n{crowd}"));
    for member in 5..=202 {
        club.put(&format!("/room/present/{member}"), json!({})).ok();
    }
    club.get("/room/handicaps").refused(409, "too_many_present");
}

#[test]
fn the_public_has_a_page_for_the_terms_of_any_two() {
    let club = TestClub::with(teai::internal::Options { public_read: true, ..Default::default() }, |_| Vec::new());
    club.add_four_members();
    assert!(club.anonymous().get("~/standings").text().contains(r#"href="/handicap""#));
    let sentence = club.get("/handicap?a=1&b=2&format=text").text();
    assert_says(&club.anonymous().words("/handicap?a=青木一郎&b=102"), sentence.trim());
}

#[test]
fn a_game_and_the_standings_come_as_text() {
    let club = TestClub::with_members();
    let recorded =
        club.post("/games?format=text", json!({"black": 2, "white": 1, "result": "W+R", "stones": 2, "komi": 0}));
    assert_eq!((recorded.status, recorded.header("location")), (201, "/api/v1/games/1"));
    club.play(json!({"players": [3, 4], "outcome": "jigo", "played_at": "2026-06-01"}));
    club.patch("/members/4", json!({"groups": ["Children"]})).ok();
    club.put("/groups/Children", json!({"shown_by_rank": true})).ok();
    club.patch("/club", json!({"uses_groups": true})).ok();
    club.win(4, 3);
    club.delete(&format!("/games/{}", club.win(1, 3)["id"])).ok();

    let mut texts = recorded.text();
    for language in ["en", "ja"] {
        for path in ["/games/1", "/games/2", "/games/3", "/games/4", "/standings"] {
            texts += &club.get(&format!("{path}?format=text&lang={language}")).text();
        }
    }
    insta::assert_snapshot!("text", texts);
}
