//! Files that name a member by a surname, in a club where another has it too.

use crate::support::*;

/// 青木 二郎 is member 5, and the aliases are 青木 一郎's.
fn club_with_namesakes(aliases: &[&str]) -> TestClub {
    let club = TestClub::with_members();
    club.patch("/members/1", json!({"aliases": aliases})).ok();
    club.add(json!({"name": "青木 二郎", "points": 100}));
    club
}

#[test]
fn a_surname_that_two_members_share_is_settled_for_one_row_only() {
    let club = club_with_namesakes(&[]);
    let sheet = "date,winner,loser\n2026-05-01,青木,102\n2026-05-02,青木,103\n";
    let report = club.import("source=cards", sheet);
    let question = json!({
        "message": "No member is called 青木. Did you mean 青木 一郎 or 青木 二郎?",
        "summary": "1 May 2026: 青木 beat 井上 花",
    });
    assert_has(&report["rows"][0], question);

    club.settle(&report, 2, json!({"action": "add", "member": 1})).ok();
    assert_eq!(counts(&club.import("source=cards", sheet)), "unchanged 1, held 1");
    assert_eq!(club.points(), [172, 149, 205, 120, 100]);
    club.get("/members/青木").refused(404, "member_not_found");
}

#[test]
fn a_surname_is_an_alias_only_until_a_namesake_joins() {
    let club = TestClub::with_members();
    club.add(json!({"name": "小青木 三郎", "points": 100}));
    let sheet = "date,winner,loser\n2026-05-01,青木さん,102\n2026-05-02,青木さん,103\n";
    club.settle(&club.import("source=cards", sheet), 2, json!({"action": "add", "member": 1})).ok();
    assert_eq!(club.points()[0], 173);

    club.add(json!({"name": "青木 二郎", "points": 100}));
    let report = club.import("source=cards", format!("{sheet}2026-05-03,青木さん,104\n"));
    assert_eq!(
        (counts(&report), rows(&report)),
        ("unchanged 2, held 1".into(), vec!["4 held member_ambiguous".into()])
    );
    assert_eq!(column(&report["rows"][0]["candidates"], "id"), json!([1, 6]));
    club.settle(&report, 4, json!({"action": "add", "member": 6})).ok();
    assert_eq!(club.points(), [173, 149, 204, 119, 100, 101]);
}

#[test]
fn like_rows_that_were_settled_for_different_members_are_not_mixed_up_when_one_is_spelled_out() {
    for mode in ["append", "sync"] {
        let club = club_with_namesakes(&[]);
        let import = |first: &str, second: &str| {
            let sheet = format!("date,winner,loser\n2026-05-01,{first},102\n2026-05-01,{second},102\n");
            club.import(&format!("source=cards&mode={mode}"), sheet)
        };
        let report = import("青木", "青木");
        club.settle(&report, 2, json!({"action": "add", "member": 1})).ok();
        club.settle(&report, 3, json!({"action": "add", "member": 5})).ok();
        assert_eq!(counts(&import("青木", "青木")), "unchanged 2");
        assert_eq!(counts(&import("青木 一郎", "青木")), "unchanged 2");
        assert_eq!(club.points(), [172, 148, 205, 120, 101]);
    }
}

#[test]
fn a_row_that_is_spelled_out_keeps_its_game_and_its_twin_stays_held() {
    let club = club_with_namesakes(&[]);
    let sheet = |first: &str| format!("date,winner,loser\n2026-05-01,{first},102\n2026-05-01,青木,102\n");
    club.settle(&club.import("source=s", sheet("青木")), 2, json!({"action": "add", "member": 1})).ok();
    let report = club.import("source=s", sheet("青木 一郎"));
    assert_eq!((counts(&report), &report["rows"][0]["line"]), ("unchanged 1, held 1".into(), &json!(3)));
    assert_eq!(club.points(), [172, 149, 205, 120, 100]);
}

#[test]
fn when_one_of_two_like_rows_goes_the_other_is_asked_about_once() {
    let club = club_with_namesakes(&[]);
    let import = |rows| {
        club.import("source=s&mode=sync", format!("date,winner,loser\n{}", "2026-05-01,青木,102\n".repeat(rows)))
    };
    let report = import(2);
    club.settle(&report, 2, json!({"action": "add", "member": 1})).ok();
    club.settle(&report, 3, json!({"action": "add", "member": 5})).ok();

    let report = import(1);
    assert_has(
        &club.settle(&report, 2, json!({"action": "add", "member": 5})).ok(),
        json!({"code": "possible_duplicate", "game": 2}),
    );
    club.settle(&report, 2, json!({"action": "same"})).ok();
    assert_eq!([counts(&import(1)), counts(&import(1))], ["unchanged 1, withdrawn 1", "unchanged 1"]);
    assert_eq!(club.points(), [171, 149, 205, 120, 101]);
}

#[test]
fn a_game_on_two_cards_stays_one_game_when_a_name_on_one_is_no_longer_understood() {
    for mode in ["append", "sync"] {
        let club = TestClub::with_members();
        club.patch("/members/1", json!({"aliases": ["青木"]})).ok();
        let cards = "date,round,name,opponent,result\n2026-05-01,1,102,青木,●\n2026-05-01,,青木 一郎,102,○\n";
        let import = || counts(&club.import(&format!("source=s&mode={mode}"), cards));
        assert_eq!(import(), "added 1");
        club.add(json!({"name": "青木 二郎", "points": 100}));
        assert_eq!([import(), import()], ["unchanged 1, held 1"; 2]);
        assert_eq!(club.points(), [172, 149, 205, 120, 100]);
    }
}

#[test]
fn an_alias_is_in_doubt_beside_a_namesake_whom_the_same_file_creates() {
    let club = TestClub::with_members();
    club.patch("/members/1", json!({"aliases": ["旧姓"]})).ok();
    let sheet = "date,winner,loser\n2026-05-01,旧姓,102\n2026-05-02,旧姓 次郎,102\n";
    let report = club.import("create_members=true&default_points=100", sheet);
    assert_eq!((counts(&report), &report["rows"][0]["code"]), ("added 1, held 1".into(), &json!("member_ambiguous")));
}

#[test]
fn a_winners_surname_needs_only_to_tell_the_two_players_apart() {
    let club = club_with_namesakes(&["青木"]);
    let sheet = "date,black,white,winner\n2026-05-01,102,101,青木\n2026-05-02,青木 二郎,101,青木\n";
    assert_eq!(rows(&club.import("", sheet)), ["3 held unknown_winner"]);
    assert_eq!(club.points(), [172, 149, 205, 120, 100]);
}
