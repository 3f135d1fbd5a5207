use crate::support::*;

#[test]
fn a_newcomer_who_gives_a_rank_starts_in_the_middle_of_its_band() {
    let club = TestClub::new();
    let member = club
        .post("/members", json!({"name": " 髙木 守 ", "rank": "三級", "number": "A-07", "reading": "たかぎ まもる"}))
        .ok();
    let expected = json!({
        "id": 1, "number": "A-07", "name": "髙木 守", "aliases": [], "points": 172, "pending": 0, "rank": "3k", "points_rank": "3k",
        "wins": 0, "losses": 0, "jigo": 0, "guest": false, "active": true, "newcomer": true,
    });
    assert_has(&member, expected);
}

#[test]
fn a_member_is_found_by_id_number_name_reading_or_alias() {
    let club = TestClub::with_members();
    club.add(
        json!({"name": "髙木 守", "points": 1, "number": "007", "reading": "たかぎ まもる", "aliases": ["Mamoru T"]}),
    );
    for reference in ["5", "５", "number:7", "髙木守", "高木　守", "ﾀｶｷﾞﾏﾓﾙ", "mamoru t"] {
        assert_eq!(club.get(&format!("/members/{reference}")).ok()["id"], 5, "{reference}");
    }
    let found = |query: &str| column(&club.list(&format!("/members?q={query}")), "id");
    assert_eq!(
        [found("木"), found("タカ"), found("MAMO"), found("102"), found("%25")],
        [json!([1, 5]), json!([5]), json!([5]), json!([2]), json!([])]
    );
}

#[test]
fn the_server_never_picks_among_namesakes() {
    let club = TestClub::with_members();
    assert_has(
        &club.get("/members/青木一朗").refused(404, "member_not_found"),
        json!({"suggestions": [{"id": 1, "name": "青木 一郎"}]}),
    );
    club.post("/members", json!({"name": "青木一郎", "points": 1})).refused(409, "name_taken");
    club.post("/members", json!({"name": "別人", "points": 1, "number": "0101"})).refused(409, "number_taken");
    club.add(json!({"name": "青木一郎", "points": 1, "allow_same_name": true}));
    assert_has(
        &club.get("/members/青木一郎").refused(409, "member_ambiguous"),
        json!({"candidates": [{"id": 1}, {"id": 5}]}),
    );

    club.add(json!({"name": "渡邊 清", "points": 1}));
    club.add(json!({"name": "渡邉 清", "points": 1}));
    assert_eq!(club.get("/members/渡邉清").ok()["id"], 7);
    club.get("/members/渡辺清").refused(409, "member_ambiguous");
}

#[test]
fn games_before_the_opening_points_are_history() {
    let club = TestClub::with_members();
    for played_at in ["2026-04-30T23:00", "2026-05-01T09:00", "2026-05-01", "2026-05-01T18:00"] {
        club.win_at(1, 2, played_at);
    }
    let points_from = |as_of: Value| {
        club.patch("/members/1", json!({"opening_points": 100, "points_as_of": as_of})).ok()["points"].clone()
    };
    assert_eq!([json!("2026-05-01"), json!("2026-05-01T12:00"), json!(null)].map(points_from), [103, 101, 104]);
    club.patch("/members/1", json!({"points_as_of": "2026-06-01"})).ok();
    assert_eq!(column(&club.get("/games/1").ok()["players"], "not_counted"), json!(["before_opening", null]));
    assert_has(&club.get("/members/1").ok(), json!({"points": 100, "wins": 4}));
}

#[test]
fn only_a_member_with_no_games_can_be_removed_and_the_id_is_never_reused() {
    let club = TestClub::with_members();
    club.win(1, 2);
    club.delete("/members/1").refused(409, "member_has_games");
    assert_eq!(club.delete("/members/4").status, 204);
    club.get("/members/4").refused(404, "member_not_found");
    assert_eq!(club.add(json!({"name": "江藤 望", "points": 1, "number": "104"})), 5);
    club.patch("/members/1", json!({"active": false})).ok();
    assert_eq!(column(&club.list("/members?active=true"), "id"), json!([2, 3, 5]));
}

#[test]
fn ranks_keep_a_history_that_points_never_change() {
    let club = TestClub::new();
    club.add(json!({"name": "青木 一郎", "rank": "1k"}));
    club.patch("/members/1", json!({"rank": "二段", "rank_since": "2026-04-01"})).ok();
    let member = club.patch("/members/1", json!({"rank": "1d", "rank_since": "2020-01-15", "diploma": true})).ok();
    let history = json!([{"rank": "1k", "since": null}, {"rank": "1d", "since": "2020-01-15", "diploma": true}, {"rank": "2d", "id": 2}]);
    assert_has(&member, json!({"rank": "2d", "points": 194, "points_rank": "1k", "rank_history": history}));
    assert_eq!(club.delete("/members/1/ranks/2").ok()["rank"], "1d");
}

#[test]
fn a_merge_moves_the_games_and_can_be_undone() {
    let club = TestClub::with_members();
    club.win(4, 2);
    club.post("/series", json!({"a": 4, "b": 3})).ok();
    club.post("/members/4/adjustments", json!({"delta": 9, "reason": "stays behind"})).ok();
    let before = club.list("/members");
    assert_has(
        &club.post("/members/4/merge", json!({"into": 1, "dry_run": true})).ok(),
        json!({"points": 172, "games_moved": 1}),
    );
    assert_eq!(club.list("/members"), before);

    club.post("/members/4/merge", json!({"into": 1})).ok();
    for reference in ["4", "number:104", "江藤望"] {
        assert_has(
            &club.get(&format!("/members/{reference}")).ok(),
            json!({"id": 1, "points": 172, "wins": 1, "aliases": ["江藤 望"]}),
        );
    }
    assert_eq!(club.get("/series/1").ok()["a"]["id"], 1);
    club.post("/members/4/unmerge", json!({})).ok();
    assert_eq!((club.list("/members"), &club.get("/series/1").ok()["a"]["id"]), (before, &json!(4)));
    club.post("/members/4/unmerge", json!({})).refused(409, "not_merged");
}

#[test]
fn two_who_played_each_other_are_not_merged_until_that_game_is_void() {
    let club = TestClub::with_members();
    club.win(1, 2);
    club.post("/members/2/merge", json!({"into": 1})).refused(409, "played_each_other");
    club.delete("/games/1").ok();
    club.post("/members/2/merge", json!({"into": 1})).ok();
    club.post("/games/1/restore", json!({})).refused(409, "player_gone");
}

#[test]
fn an_erased_person_is_nowhere_in_the_database_and_no_source_brings_them_back() {
    let club = TestClub::with_members();
    let roster = "number,name,reading,points,note\nZ-99,髙柳 秘子,たかやなぎ ひめこ,180,lives by the station\n";
    let games = "date,winner,loser,note\n2026-06-01,髙柳 秘子,青木 一郎,had a cough\n2026-06-02,高柳秘子,Zed,\n2026-06-02,高柳秘了,井上 花,\n";
    club.import("source=roster", roster);
    club.import("source=games&past_games=count", games);
    club.patch("/members/5", json!({"name": "旧姓 秘子", "aliases": ["Himeko"]})).ok();
    club.post("/members/5/adjustments", json!({"delta": 3, "reason": "eyesight"})).ok();
    club.patch("/members/1", json!({"note": "drives 旧姓秘子 home"})).ok();
    let keyed = club.with_header("idempotency-key", "k");
    keyed.win(5, 2);
    let points = club.points();

    assert_has(
        &club.post("/members/5/erase", json!({})).ok(),
        json!({"name": "Erased member 5", "active": false, "wins": 2}),
    );
    let stored = club.database.all_text();
    for detail in ["秘子", "ひめこ", "Himeko", "Z-99", "z-99", "station", "cough", "eyesight"] {
        assert!(!stored.contains(detail), "{detail} is in {:?}", stored.lines().find(|line| line.contains(detail)));
    }
    assert_eq!(club.get("/members/1").ok()["note"], "drives […] home");
    assert_eq!(keyed.win(5, 2)["id"], 2);
    assert_eq!(counts(&club.import("source=roster", roster)), "unchanged 1");
    assert_eq!(counts(&club.import("source=games", games)), "unchanged 1, held 2");
    assert_eq!(club.points(), points);
}

#[test]
fn an_erased_person_goes_in_any_kana_or_width_and_from_rows_that_are_still_held() {
    let club = TestClub::with_members();
    club.add(json!({"name": "Ann Vex", "reading": "ばんどう あん", "number": "Z-99", "points": 100}));
    club.patch("/members/1", json!({"note": "ﾊﾞﾝﾄﾞｳｱﾝ, バンドウ　アン, ＡＮＮ ＶＥＸ, Joann Vex"})).ok();
    let games = "date,winner,loser\n,ﾊﾞﾝﾄﾞｳ ｱﾝ,101\n,Z-99,102\n,Quillon,103\n";
    let report = club.with_header("idempotency-key", "k").send("POST", "/imports", games).ok();
    assert_eq!(club.settle(&report, 4, json!({"action": "add", "member": 5})).ok()["code"], "no_date");

    club.post("/members/5/erase", json!({})).ok();
    assert_eq!(club.get("/members/1").ok()["note"], "[…], […], […], Joann Vex");
    let stored = club.database.all_text();
    for detail in ["ﾊﾞﾝﾄﾞｳ", "Z-99", "Quillon"] {
        assert!(!stored.contains(detail), "{detail} is in {:?}", stored.lines().find(|line| line.contains(detail)));
    }
}

#[test]
fn an_erased_name_is_in_none_of_sqlites_files() {
    let club = TestClub::in_database(TestDatabase::sqlite());
    let id = club.add(json!({"name": "Quillon Vex", "points": 1}));
    club.post(&format!("/members/{id}/erase"), json!({})).ok();
    for file in std::fs::read_dir(club.database.folder()).unwrap() {
        let path = file.unwrap().path();
        assert!(!String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains("Quillon"), "{}", path.display());
    }
}
