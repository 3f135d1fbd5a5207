use super::*;

#[test]
fn a_teacher_plays_several_boards_at_nine_stones_at_most_and_moves_no_points() {
    let club = TestClub::with_members();
    club.patch("/club", every_part()).ok();
    let teacher = club.add(json!({"name": "Sensei", "points": 400, "teacher": true}));
    for pupil in [1, 2] {
        let board = club.post("/room/boards", json!({"a": teacher, "b": pupil})).ok();
        assert_has(&board, json!({"stones": 9, "teaching": true, "rated": false, "white": {"id": teacher}}));
    }
    club.post("/room/boards", json!({"a": teacher, "b": 1})).refused(409, "already_playing");
    assert_says(&club.device("desk").words("/"), "2 boards");

    let before = club.points();
    club.post("/room/boards/1/finish", json!({"winner": 1})).ok();
    club.play(json!({"winner": teacher, "loser": 3, "rated": true}));
    let sheet = "date,winner,loser\n2026-06-01,104,Sensei\n";
    assert_eq!(
        [
            counts(&club.import("source=lessons&mode=sync", sheet)),
            counts(&club.import("source=lessons&mode=sync&force", sheet))
        ],
        ["added 1", "unchanged 1"]
    );
    assert_eq!(club.points(), before);
    assert_eq!(column(&club.list("/games"), "teaching"), json!([true, true, true]));
    assert_eq!(column(&club.list("/standings"), "games"), json!([0, 0, 0, 0]));
    assert_eq!(club.get("/attendance").ok()["people"], 5);
}

#[test]
fn making_someone_a_teacher_changes_nobodys_past() {
    let club = TestClub::with_members();
    club.win(1, 3);
    club.patch("/members/3", json!({"teacher": true})).ok();
    club.patch("/games/1", json!({"note": "a correction"})).ok();
    let lesson = club.win(2, 3);
    assert_eq!(club.points(), [172, 150, 204, 120]);

    // It was someone else, so it was no lesson.
    club.patch(&format!("/games/{}", lesson["id"]), json!({"winner": 2, "loser": 4})).ok();
    assert_eq!(club.points(), [172, 151, 204, 119]);
}

#[test]
fn exported_games_stay_what_they_were_whoever_teaches_today() {
    let club = TestClub::with_members();
    club.win(1, 3);
    club.patch("/members/4", json!({"teacher": true})).ok();
    club.win(2, 4);
    club.patch("/members/4", json!({"teacher": false})).ok();
    club.patch("/members/3", json!({"teacher": true})).ok();
    for format in ["csv?lang=ja", "xlsx?lang=en"] {
        let other = TestClub::new();
        for sheet in ["members", "games"] {
            other.import("", club.get(&format!("/exports/{sheet}.{format}")).bytes);
        }
        assert_has(&other.list("/games"), json!([{"teaching": true}, {"teaching": false, "rated": true}]));
        assert_eq!(other.points(), club.points());
    }
}

#[test]
fn a_card_labels_a_lesson_and_counts_it_against_nobody_until_it_is_rated_after_all() {
    let club = TestClub::with_members();
    club.patch("/members/3", json!({"teacher": true})).ok();
    club.win(3, 1);
    assert_says(&club.device("desk").words("/members/1"), "Teaching");
    assert_eq!(club.list("/members/1/opponents"), json!([]));

    club.patch("/members/3", json!({"teacher": false})).ok();
    assert_eq!(club.patch("/games/1", json!({"rated": true})).ok()["teaching"], false);
    assert_has(&club.list("/members/1/opponents"), json!([{"losses": 1}]));
}

#[test]
fn a_teacher_who_is_merged_is_still_a_teacher() {
    let club = TestClub::with_members();
    club.patch("/members/3", json!({"teacher": true})).ok();
    club.post("/members/3/merge", json!({"into": 4})).ok();
    assert_eq!(club.get("/members/4").ok()["teacher"], true);
    club.post("/members/3/unmerge", json!({})).ok();
    assert_eq!(column(&club.list("/members"), "teacher"), json!([false, false, true, false]));
}
