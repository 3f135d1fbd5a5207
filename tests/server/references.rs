//! What refers to a member follows a merge, and prevents a removal.

use std::collections::BTreeSet;

use teai::internal::references;

use crate::support::*;

#[test]
fn the_list_of_references_has_every_foreign_key_to_a_member_or_a_game() {
    let club = TestClub::new();
    let listed: BTreeSet<String> =
        references::columns().iter().map(|(column, table)| format!("{column} -> {table}")).collect();
    let mut keys = club.database.foreign_keys();
    keys.retain(|key| key.ends_with(" members") || key.ends_with(" games"));
    assert!(keys.len() > 10);
    assert_eq!(keys.iter().find(|key| !listed.contains(*key)), None);

    // Some columns hold such an id with no foreign key, and their names give them away.
    let listed: BTreeSet<&str> = references::columns().into_iter().map(|(column, _)| column).collect();
    let columns = club.database.columns();
    let columns: BTreeSet<&str> = columns.iter().filter_map(|column| column.split(' ').next()).collect();
    let holds_an_id = regex::Regex::new(r"(member|game|winner|first|second|black|white)_ids?$").unwrap();
    let holds_an_entrant = |column: &str| ["pairings.black_id", "pairings.white_id"].contains(&column);
    let is_known = |column: &str| listed.contains(column) || holds_an_entrant(column);
    assert_eq!(columns.iter().find(|column| holds_an_id.is_match(column) && !is_known(column)), None);
    assert!(listed.is_subset(&columns));
}

#[test]
fn a_member_into_whom_another_was_merged_is_not_removed() {
    let club = TestClub::with_members();
    club.post("/members/4/merge", json!({"into": 3})).ok();
    club.delete("/members/3").refused(409, "member_has_merges");
    assert_eq!(counts(&club.import("", "date,winner,loser\n2026-06-01,104,101\n")), "added 1");
    assert_eq!(club.points(), [170, 150, 206]);
}

#[test]
fn a_member_on_a_board_is_not_removed_even_by_undoing_their_import() {
    let club = TestClub::with_members();
    club.import("", "name,points\nAnn,100\n");
    club.post("/room/boards", json!({"a": 1, "b": 5})).ok();
    club.delete("/members/5").refused(409, "already_playing");
    assert_eq!(club.post("/imports/1/undo", json!({})).ok()["members_kept"], json!([5]));
    assert_eq!(club.post("/room/boards/1/finish", json!({"winner": 5})).ok()["winner"], 5);
}

#[test]
fn a_board_follows_a_merge_and_goes_back_with_its_result() {
    let club = TestClub::with_members();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    club.post("/members/2/merge", json!({"into": 4})).ok();
    club.post("/room/boards", json!({"a": 4, "b": 3})).refused(409, "already_playing");
    club.post("/games", json!({"winner": 4, "loser": 1, "ask_if_repeated": true})).refused(409, "possible_repeat");
    assert_eq!(column(&column(&club.get("/room").ok()["present"], "member"), "id"), json!([1, 4]));

    assert_eq!(club.post("/room/boards/1/finish", json!({"winner": 4})).ok()["result"], "B");
    club.post("/members/2/unmerge", json!({})).ok();
    assert_eq!(club.points(), [170, 151, 205, 120]);
}

#[test]
fn a_merge_never_leaves_someone_on_two_boards_or_on_both_sides_of_one() {
    let club = TestClub::with_members();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    club.post("/room/boards", json!({"a": 3, "b": 4})).ok();
    club.post("/members/2/merge", json!({"into": 1})).refused(409, "played_each_other");
    club.post("/members/2/merge", json!({"into": 4})).refused(409, "already_playing");
}

#[test]
fn a_pair_kept_apart_follows_a_merge_and_goes_with_a_removal() {
    let club = TestClub::with_members();
    let pairs = || club.get("/room/apart").ok()["items"].clone();
    club.post("/room/apart", json!({"a": 1, "b": 2})).ok();
    club.post("/members/2/merge", json!({"into": 4})).ok();
    assert_has(&pairs(), json!([{"a": {"id": 1}, "b": {"id": 4}}]));
    club.post("/members/2/unmerge", json!({})).ok();
    assert_has(&pairs(), json!([{"a": {"id": 1}, "b": {"id": 2}}]));
    club.delete("/members/2").ok();
    assert_eq!(club.database.texts("SELECT 'a pair' FROM kept_apart"), [""; 0]);
}

#[test]
fn a_held_row_does_not_give_an_erased_member_a_name_again() {
    let club = TestClub::with_members();
    let report = club.import("", "name,reading\nQuillon Vex,くいろん\n");
    club.post("/members/1/erase", json!({})).ok();
    for action in ["replace", "same"] {
        club.settle(&report, 2, json!({"action": action, "member": 1})).refused(409, "member_erased");
    }
    assert_has(&club.get("/members/1").ok(), json!({"name": "Erased member 1", "reading": null, "aliases": []}));
}

#[test]
fn a_held_game_asks_again_for_a_member_who_has_been_removed() {
    let club = TestClub::with_members();
    let report = club.import("", "date,winner,loser\n,Quillon,101\n");
    assert_eq!(club.settle(&report, 2, json!({"action": "add", "member": 4})).ok()["code"], "no_date");
    club.delete("/members/4").ok();
    let row = club.settle(&report, 2, json!({"action": "add", "date": "2026-06-01"})).ok();
    assert_has(&row, json!({"status": "held", "code": "member_not_found"}));
}

/// As release 0.1.0 could leave it: 3 is removed and has a game, and 2 is merged into 4 and still on a board.
fn club_with_loose_ends() -> TestDatabase {
    let database = TestDatabase::new();
    let served = Program::on(&database).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN).serve(&[]);
    let client = served.client(Some(ADMIN_TOKEN));
    client.add_four_members();
    client.win(3, 1);
    client.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    drop(served);
    database.execute("UPDATE members SET removed = TRUE WHERE id = 3");
    database.execute("UPDATE members SET merged_into = 4 WHERE id = 2");
    database.execute("INSERT INTO merges (member_id, games, series, aliases) VALUES (2, '[]', '[]', '[]')");
    database
}

fn assert_is_mended(database: TestDatabase) {
    let club = TestClub::reopen(database, Vec::new());
    assert_eq!(club.points(), [170, 206, 120]);
    assert_has(&club.get("/room").ok()["boards"], json!([{"black": {"id": 4}, "white": {"id": 1}}]));
}

#[test]
fn repair_mends_what_points_at_a_member_who_is_gone() {
    let database = club_with_loose_ends();
    let (status, output) = Program::on(&database).run(&["verify"]);
    assert!(status == 1 && output.contains("still has games") && output.contains("on a board"), "{output}");
    Program::on(&database).ok(&["verify", "--repair"]);
    assert_is_mended(database);
}

#[test]
fn so_does_the_first_start_after_an_upgrade() {
    let database = club_with_loose_ends();
    database.execute("DELETE FROM changes");
    assert_is_mended(database);
}

#[test]
fn a_running_server_sees_a_repair_in_its_advice_and_standings() {
    let club = TestClub::with_members();
    club.database.execute("UPDATE cards SET total = 999 WHERE member_id = 3");
    let running = club.second_server(Vec::new());
    let shown = || [running.list("/advice")[2]["points"].clone(), running.list("/standings")[0]["points"].clone()];
    assert_eq!(shown(), [999, 999]);
    Program::on(&club.database).ok(&["verify", "--repair"]);
    assert_eq!(shown(), [205, 205]);
}

#[test]
fn a_game_that_has_lost_its_lines_is_found_and_put_back_on_both_cards() {
    let club = TestClub::with_members();
    club.win(1, 2);
    club.database.execute("DELETE FROM card_lines");
    club.database.execute("DELETE FROM cards");
    let (status, output) = Program::on(&club.database).run(&["verify"]);
    assert!(status == 1 && output.contains("Game 1 is missing from a card"), "{output}");
    Program::on(&club.database).ok(&["verify", "--repair"]);
    assert_eq!(club.points(), [172, 149, 205, 120]);
}
