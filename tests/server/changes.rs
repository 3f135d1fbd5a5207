//! The log of what each commit changed.

use crate::support::*;

/// What some work adds to the log, sorted.
fn logged(club: &TestClub, work: impl FnOnce()) -> Vec<String> {
    let log = || club.database.texts("SELECT subject || ' ' || subject_id || ' ' || action FROM changes ORDER BY seq");
    let before = log().len();
    work();
    let mut added = log().split_off(before);
    added.sort();
    added
}

#[test]
fn a_result_at_the_desk_logs_its_game_its_board_and_both_players() {
    let club = TestClub::with_members();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    assert_eq!(
        logged(&club, || _ = club.post("/room/boards/1/finish", json!({"winner": 2})).ok()),
        [
            "attendance 1 update",
            "attendance 2 update",
            "board 1 update",
            "card 1 update",
            "card 2 update",
            "game 1 create"
        ]
    );
}

#[test]
fn an_import_and_its_undoing_log_each_game() {
    let club = TestClub::with_members();
    assert_eq!(
        logged(&club, || _ = club.import("", "date,winner,loser\n2026-06-01,101,102\n2026-06-02,101,102\n")),
        ["card 1 update", "card 2 update", "game 1 create", "game 2 create", "import 1 create"]
    );
    assert_eq!(
        logged(&club, || _ = club.post("/imports/1/undo", json!({})).ok()),
        ["card 1 update", "card 2 update", "game 1 void", "game 2 void", "import 1 undo"]
    );
}

#[test]
fn a_merge_logs_the_games_that_it_moved() {
    let club = TestClub::with_members();
    club.win(4, 1);
    assert_eq!(
        logged(&club, || _ = club.post("/members/4/merge", json!({"into": 2})).ok()),
        ["card 1 update", "card 2 update", "card 4 update", "game 1 update", "member 2 update", "member 4 merge"]
    );
}

#[test]
fn a_refusal_a_preview_and_a_repeat_log_nothing() {
    let club = TestClub::with_members();
    let keyed = club.with_header("idempotency-key", "k");
    keyed.win(1, 2);
    let added = logged(&club, || {
        keyed.win(1, 2);
        club.post("/members/1/merge", json!({"into": 2})).refused(409, "played_each_other");
        club.post("/members/1/merge", json!({"into": 3, "dry_run": true})).ok();
        club.import("dry_run", "date,winner,loser\n2026-06-01,101,102\n");
    });
    assert_eq!(added, [""; 0]);
}
