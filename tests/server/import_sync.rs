//! `sync` mode, in which the file is the truth for its source.

use crate::support::*;

const SYNC: &str = "source=league&mode=sync";

fn league(rows: &[&str]) -> String {
    format!("round,date,black,white,result\n{}\n", rows.join("\n"))
}

#[test]
fn a_sync_updates_and_withdraws_and_its_undo_puts_both_back() {
    let club = TestClub::with_members();
    let (first, second) = (
        league(&["1,2026-06-01,102,101,B", "1,2026-06-01,104,103,B"]),
        league(&["1,2026-06-02,102,101,W", "2,2026-06-08,104,101,B"]),
    );
    club.send("POST", "/imports?mode=sync", first.clone()).invalid(&["source"]);
    club.import(SYNC, &first);
    assert_eq!(counts(&club.import(SYNC, &second)), "added 1, updated 1, withdrawn 1");
    assert_eq!((club.points(), &club.get("/games/1").ok()["date"]), (vec![171, 149, 205, 121], &json!("2026-06-02")));

    assert_has(&club.post("/imports/2/undo", json!({})).ok(), json!({"games_voided": 1, "games_put_back": 2}));
    assert_eq!(club.points(), [170, 151, 204, 121]);
    assert_eq!(counts(&club.import(SYNC, &second)), "added 1, updated 1, withdrawn 1");
    // A row that returns brings back its own game.
    assert_eq!(counts(&club.import(SYNC, &first)), "added 1, updated 1, withdrawn 1");
    assert_eq!(column(&club.list("/games"), "id"), json!([2, 1]));
}

#[test]
fn a_correction_at_the_desk_stands_until_the_row_itself_changes() {
    let club = TestClub::with_members();
    club.import(SYNC, league(&["1,2026-06-01,102,101,B", "1,2026-06-01,104,103,B"]));
    club.patch("/games/1", json!({"winner": 1})).ok();
    club.delete("/games/2").ok();
    assert_eq!(
        counts(&club.import(SYNC, league(&["1,2026-06-01,104,103,B", "1,2026-06-01,102,101,B"]))),
        "unchanged 2"
    );
    assert_eq!(club.points(), [172, 149, 205, 120]);
    club.import(SYNC, league(&["1,2026-06-01,104,103,B", "1,2026-06-01,102,101,jigo"]));
    assert_eq!(club.points(), [171, 150, 205, 120]);
}

#[test]
fn removing_the_first_of_two_rematches_withdraws_that_one() {
    let club = TestClub::with_members();
    club.import(SYNC, "date,winner,loser\n2026-06-01,101,102\n2026-06-01,102,101\n");
    assert_eq!(counts(&club.import(SYNC, "date,winner,loser\n2026-06-01,102,101\n")), "unchanged 1, withdrawn 1");
    assert_eq!(column(&club.list("/games"), "id"), json!([2]));
}

#[test]
fn nothing_is_withdrawn_while_a_row_is_invalid_or_held() {
    let club = TestClub::with_members();
    club.import(SYNC, league(&["1,2026-06-01,102,101,B"]));
    for spoiled in ["1,2026-06-01,102,101,Q", "1,2026-06-01,102,青木 一朗,B"] {
        assert_has(
            &club.import(SYNC, league(&[spoiled])),
            json!({"counts": {"withdrawn": 0}, "warnings": [{"code": "withdrawals_waiting"}]}),
        );
    }
    assert_eq!(club.points()[..2], [170, 151]);
}

#[test]
fn a_file_that_looks_cut_short_changes_nothing_without_force() {
    let club = TestClub::with_members();
    let rows: Vec<String> = (1..=30).map(|round| format!("{round},2026-06-01,102,101,B")).collect();
    let first = |count: usize| league(&rows[..count].iter().map(String::as_str).collect::<Vec<_>>());
    club.import(SYNC, first(30));
    assert_has(&club.import(SYNC, first(19)), json!({"applied": false, "warnings": [{"code": "too_many_changes"}]}));
    assert_eq!(club.import(SYNC, first(30).replace(",B", ",W"))["applied"], false);
    assert_eq!(club.points()[1], 180);
    assert_eq!(club.import(SYNC, first(20))["counts"]["withdrawn"], 10);
    assert_eq!(club.import(&format!("{SYNC}&force"), first(1))["counts"]["withdrawn"], 19);
}

#[test]
fn a_game_that_the_desk_voided_stays_void_when_its_row_changes() {
    let club = TestClub::with_members();
    club.import(SYNC, league(&["1,2026-06-01,102,101,B"]));
    club.delete("/games/1").ok();
    let report = club.import(SYNC, league(&["1,2026-06-01,102,101,W"]));
    assert_eq!((counts(&report), rows(&report)), ("updated 1".into(), vec!["2 updated game_rewritten".into()]));
    assert_eq!(club.points(), [171, 150, 205, 120]);
}

#[test]
fn undoing_a_sync_leaves_a_game_that_was_corrected_since_and_says_so() {
    let club = TestClub::with_members();
    let file = |winner: i64, loser: i64| {
        format!("id,date,winner,loser\n1,2026-06-01,{winner},{loser}\n2,2026-06-02,{winner},{loser}\n")
    };
    club.import("source=league&mode=sync", file(101, 102));
    assert_eq!(counts(&club.import("source=league&mode=sync", file(102, 101))), "updated 2");
    club.patch("/games/2", json!({"note": "checked with both"})).ok();
    assert_has(&club.post("/imports/2/undo", json!({})).ok(), json!({"games_put_back": 1, "games_kept": [2]}));
    assert_eq!(column(&club.list("/games"), "winner"), json!([2, 1]));
}
