//! Files that are revised, and games that several sources have: each game must stand exactly once.

use crate::support::*;

const SYNC: &str = "source=league&mode=sync";
const OTHER_GAME: &str = "2026-05-01,103,104";
const MOVES: &str = ";B[pd];W[dp];B[pq];W[dd];B[fq];W[cn];B[jp];W[qn];B[po];W[pj];B[nc];W[qf]\
    ;B[qe];W[pf];B[nd];W[jj];B[cf];W[fc];B[bd];W[cc];B[ci];W[ck];B[ei];W[ek];B[gi];W[gk];B[ic];W[ge];B[ie];W[gg]";

fn sheet(rows: &[&str]) -> String {
    format!("date,winner,loser\n{}\n", rows.join("\n"))
}

fn record(black: &str, date: &str, result: &str, moves: &str) -> String {
    format!("(;GM[1]SZ[19]PB[{black}]PW[青木 一郎]DT[{date}]RE[{result}]{moves})")
}

fn standing(club: &Client) -> usize {
    club.list("/games").as_array().unwrap().len()
}

#[test]
fn a_record_with_a_corrected_date_or_result_is_the_same_game() {
    let club = TestClub::with_members();
    club.import(SYNC, record("井上 花", "2026-06-01", "B+R", MOVES));
    assert_eq!(counts(&club.import(SYNC, record("井上 花", "2026-06-02", "B+R", MOVES))), "updated 1");
    let turned = record("井上 花", "2026-06-02", "W+R", MOVES);
    assert_eq!(rows(&club.import("source=league", &turned)), ["1 held possible_correction"]);
    assert_eq!(counts(&club.import(SYNC, &turned)), "updated 1");
    assert_has(&club.list("/games"), json!([{"id": 1, "date": "2026-06-02", "winner": 1}]));
}

#[test]
fn a_record_that_gains_its_moves_is_the_same_game() {
    for (query, expected) in [("source=s", "unchanged 1"), (SYNC, "updated 1")] {
        let club = TestClub::with_members();
        club.import(query, record("井上 花", "2026-06-01", "B+R", ""));
        assert_eq!(counts(&club.import(query, record("井上 花", "2026-06-01", "B+R", MOVES))), expected);
    }
}

#[test]
fn a_game_that_one_source_gives_up_comes_in_from_another_that_has_it() {
    let club = TestClub::with_members();
    let (both, one) = (sheet(&[OTHER_GAME, "2026-06-01,101,102"]), sheet(&["2026-06-01,101,102"]));
    club.import(SYNC, &both);
    club.settle(&club.import("source=s", &one), 2, json!({"action": "same"})).ok();
    club.import(SYNC, sheet(&[OTHER_GAME]));
    assert_eq!(counts(&club.import("source=s", &one)), "added 1");

    let returned = club.import(SYNC, &both);
    assert_eq!(rows(&returned), ["3 held possible_duplicate"]);
    club.settle(&returned, 3, json!({"action": "add"})).ok();
    assert_eq!((counts(&club.import(SYNC, &both)).as_str(), standing(&club)), ("unchanged 2", 3));
}

#[test]
fn a_shared_game_that_the_desk_voided_stays_voided() {
    let club = TestClub::with_members();
    let game = record("井上 花", "2026-06-01", "B+R", MOVES);
    club.import("source=one", &game);
    club.import("source=two", &game);
    club.delete("/games/1").ok();
    assert_eq!((counts(&club.import("source=two", &game)).as_str(), standing(&club)), ("unchanged 1", 0));
}

#[test]
fn a_misspelt_row_that_proves_to_be_in_already_asks_before_it_doubles() {
    let (right, wrong) = (sheet(&["2026-06-01,青木 一郎,102"]), sheet(&["2026-06-01,青木 一朗,102"]));
    let cards = "date,name,opponent,result\n2026-06-01,青木 一朗,102,○\n2026-06-01,102,101,●\n".to_owned();
    for (before, held, after) in [(None, &wrong, Some(&right)), (Some(&right), &wrong, None), (None, &cards, None)] {
        let club = TestClub::with_members();
        before.map(|file| club.import(SYNC, file));
        let report = club.import(SYNC, held);
        after.map(|file| club.import(SYNC, file));
        assert_eq!(club.settle(&report, 2, json!({"action": "add", "member": 1})).ok()["code"], "possible_duplicate");
        club.settle(&report, 2, json!({"action": "same"})).ok();
        assert_eq!((counts(&club.import(SYNC, held)).as_str(), standing(&club)), ("unchanged 1", 1));
    }
}

#[test]
fn a_misspelt_rematch_in_the_same_file_goes_straight_in() {
    let club = TestClub::with_members();
    let report = club.import("source=s", sheet(&["2026-06-01,101,102", "2026-06-01,青木 一朗,102"]));
    assert_eq!(club.settle(&report, 3, json!({"action": "add", "member": 1})).ok()["status"], "added");
}

#[test]
fn a_settled_record_with_the_moves_of_a_known_game_is_that_game() {
    let club = TestClub::with_members();
    club.import("", record("井上 花", "2026-06-01", "B+R", MOVES));
    let report = club.import("", record("hana", "2026-06-01", "B+R", MOVES));
    assert_has(
        &club.settle(&report, 1, json!({"action": "add", "member": 2})).ok(),
        json!({"status": "unchanged", "game": 1}),
    );
}

#[test]
fn a_column_that_only_spells_out_the_default_undoes_no_correction() {
    let club = TestClub::with_members();
    club.import(SYNC, sheet(&["2026-06-01,101,102"]));
    club.patch("/games/1", json!({"winner": 2})).ok();
    assert_eq!(counts(&club.import(SYNC, "date,winner,loser,board\n2026-06-01,101,102,19\n")), "unchanged 1");
}

#[test]
fn undoing_two_imports_in_either_order_leaves_none_of_their_games() {
    for order in [[1, 2], [2, 1]] {
        let club = TestClub::with_members();
        club.import(SYNC, sheet(&[OTHER_GAME, "2026-06-01,101,102"]));
        club.import(SYNC, sheet(&[OTHER_GAME]));
        for import in order {
            club.post(&format!("/imports/{import}/undo"), json!({})).ok();
        }
        assert_eq!(standing(&club), 0);
    }
}

#[test]
fn an_undo_forgets_the_rulings_too() {
    let club = TestClub::with_members();
    club.win(1, 2);
    let file = sheet(&["2026-06-10,101,102", "2026-06-10,誰か,102"]);
    let report = club.import("source=s", &file);
    club.settle(&report, 2, json!({"action": "same"})).ok();
    club.settle(&report, 3, json!({"action": "ignore"})).ok();
    club.post("/imports/1/undo", json!({})).ok();
    assert_eq!(counts(&club.import("source=s", &file)), "held 2");
}
