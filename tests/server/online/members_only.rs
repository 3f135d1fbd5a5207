//! Imports that pass over games with strangers.

use super::*;

const MEMBERS: [&str; 3] = ["Ada Lovell", "Ben Marsh", "Cora Marsh"];

fn file(rows: &[&str]) -> String {
    rows.iter().fold("date,winner,loser\n".to_owned(), |file, row| format!("{file}2026-06-0{row}\n"))
}

#[test]
fn a_stranger_is_skipped_and_a_name_that_may_be_a_members_is_held() {
    let club = club_of(&MEMBERS);
    let file = file(&[
        "1,Ada Lovell,Ben Marsh",
        "2,Ada Lovell,tengen77",
        "3,Lovell Ada,Ben Marsh",
        "4,Ada Lovel,Ben Marsh",
        "5,Ada Lovell,Marsh",
        "6,Lovell Ada,tengen77",
    ]);
    assert_eq!(
        rows(&club.import("members_only", &file)),
        [
            "3 skipped not_a_member",
            "4 held similar_name",
            "5 held member_not_found",
            "6 held member_not_found",
            "7 skipped not_a_member"
        ]
    );
    assert_eq!(club.points(), [101, 99, 100]);
    club.send("POST", "/imports?members_only&create_members", file).invalid(&["members_only"]);
}

#[test]
fn a_skipped_row_withdraws_nothing_and_keeps_no_other_game_from_going() {
    let club = club_of(&MEMBERS);
    let sync = |rows: &[&str]| club.import("members_only&mode=sync&source=online", file(rows));
    sync(&["1,Ada Lovell,Ben Marsh", "2,Ada Lovell,Cora Marsh"]);
    let report = sync(&["1,Ada Lovell,tengen77"]);
    assert_eq!(counts(&report), "withdrawn 1, skipped 1");
    assert_eq!(column(&report["warnings"], "code"), json!(["withdrawals_waiting"]));
    assert_eq!(club.points(), [101, 99, 100]);
}

#[test]
fn a_skipped_game_comes_in_once_its_player_is_known() {
    let (club, file) = (club_of(&MEMBERS), file(&["1,Ada Lovell,tengen77"]));
    club.import("members_only&source=online", &file);
    club.patch("/members/2", json!({"aliases": ["tengen77"]})).ok();
    assert_eq!(counts(&club.import("members_only&source=online", &file)), "added 1");
}

#[test]
fn a_name_that_is_near_an_alias_is_held_too() {
    let club = club_of(&MEMBERS);
    club.patch("/members/2", json!({"aliases": ["mizunara88", "Paper Crane"]})).ok();
    let file = file(&["1,Ada Lovell,mizunora88", "2,Ada Lovell,Crane Paper"]);
    assert_eq!(rows(&club.import("members_only", file)), ["2 held member_not_found", "3 held similar_name"]);
}
