//! What happens to members and games elsewhere leaves a tournament sound.

use super::*;

fn three_rounds(first_game: [i64; 2]) -> TestClub {
    let club = club_with(6, json!({"format": "swiss"}));
    for games in [[first_game, [2, 5], [4, 3]], [[1, 2], [4, 6], [5, 3]], [[4, 1], [3, 2], [6, 5]]] {
        let seated = games.map(|[one, other]| [one.max(other), one.min(other)]);
        club.post("/tournaments/1/rounds", by_hand(&seated)).ok();
        for [winner, loser] in games {
            result(&club, winner, loser).ok();
        }
    }
    club
}

#[test]
fn a_corrected_first_round_is_as_if_it_had_been_right_from_the_start() {
    let state = |club: &TestClub| (standings(club), club.points(), games_in_brief(club));
    let (right, corrected, entered_again) = (three_rounds([1, 6]), three_rounds([6, 1]), three_rounds([6, 1]));
    assert_ne!(state(&corrected), state(&right));
    corrected.patch("/games/1", json!({"winner": 1})).ok();
    assert_eq!(state(&corrected), state(&right));

    entered_again.delete("/games/1").ok();
    assert_has(&result(&entered_again, 1, 6).ok(), json!({"round": 1}));
    assert_eq!((standings(&entered_again), entered_again.points()), (standings(&right), right.points()));
    entered_again.post("/games/1/restore", json!({})).refused(422, "no_open_pairing");
}

#[test]
fn a_voided_game_opens_its_pairing_and_fills_it_again_when_restored() {
    let club = three_rounds([1, 6]);
    let (before, first_table) = (standings(&club), || club.get("/tournaments/1/rounds/1").ok()["pairings"][0].clone());
    club.delete("/games/1").ok();
    assert_eq!(first_table()["game"], Value::Null);
    pair(&club).refused(409, "results_missing");
    club.post("/games/1/restore", json!({})).ok();
    assert_eq!((&first_table()["game"], standings(&club)), (&json!(1), before));
}

#[test]
fn an_entry_follows_a_merge_and_goes_back() {
    let club = three_rounds([1, 6]);
    let (before, scores) = (standings(&club), || column(&standings(&club), "sos"));
    club.post("/members/4/merge", json!({"into": 7})).ok();
    assert_eq!((&standings(&club)[0]["member"]["id"], scores()), (&json!(7), column(&before, "sos")));
    club.post("/members/4/unmerge", json!({})).ok();
    assert_eq!(standings(&club), before);
    assert_says(&club.post("/members/1/merge", json!({"into": 3})).text(), "Cup");
    assert_eq!(standings(&club), before);
}

#[test]
fn a_removed_member_leaves_unless_they_have_been_paired() {
    let club = club_with(3, json!({"format": "swiss"}));
    club.delete("/members/3").ok();
    assert_eq!(tables(&pair(&club).ok()), [[1, 2]]);
    assert_eq!(club.delete("/members/2").status, 409);
    result(&club, 1, 2).ok();
    assert_eq!(places(&club), "1:1 2:2");
}

#[test]
fn an_erased_member_keeps_their_results_and_is_paired_no_more() {
    let club = club_with(4, json!({"format": "swiss"}));
    club.patch("/members/1", json!({"latin_name": "Vex, Quillon", "egd_pin": "12345678"})).ok();
    play_a_round(&club);
    let before = column(&standings(&club), "score");
    club.post("/members/1/erase", json!({})).ok();
    assert_eq!(column(&standings(&club), "score"), before);
    assert!(!tables(&pair(&club).ok()).concat().contains(&1));
    let stored = club.database.all_text();
    assert_eq!(["Player 1", "Quillon", "12345678"].map(|trace| stored.contains(trace)), [false; 3]);
}

#[test]
fn an_export_that_is_imported_again_leaves_the_tournament_as_it_is() {
    let club = three_rounds([1, 6]);
    let before = (standings(&club), club.points());
    club.import("", club.get("/exports/games.csv").bytes);
    assert_eq!((standings(&club), club.points()), before);
}

#[test]
fn an_imported_game_joins_by_hand_and_then_outlasts_the_undoing_of_its_import() {
    let club = club_with(2, json!({"format": "swiss"}));
    pair(&club).ok();
    club.import("", "date,winner,loser\n2026-06-01,Player 2,Player 1\n");
    assert_eq!(places(&club), "1:1 1:2");
    club.patch("/games/1", json!({"tournament": 1})).ok();
    assert_eq!(places(&club), "1:2 2:1");
    club.post("/imports/1/undo", json!({})).ok();
    assert_has(&club.get("/tournaments/1/rounds/1").ok(), json!({"pairings": [{"game": 1}]}));
    assert_eq!((places(&club).as_str(), club.points()), ("1:2 2:1", vec![199, 191, 180]));
}

#[test]
fn deleting_a_tournament_keeps_its_games() {
    let club = three_rounds([1, 6]);
    let before = (club.points(), games_in_brief(&club));
    club.delete("/tournaments/1").ok();
    assert_eq!((club.points(), games_in_brief(&club)), before);
    assert_has(&club.get("/games/1").ok(), json!({"tournament": null, "round": null}));
}

#[test]
fn a_backup_restores_a_tournament_under_way() {
    let club = three_rounds([1, 6]);
    let (before, admin) = (standings(&club), club.device("admin"));
    let backup = club.get("/backup").bytes;
    club.delete("/tournaments/1").ok();
    let fields = admin.preview_upload(&backup);
    admin.submit_file("/settings/backup/restore", &fields, &backup).leads_to();
    assert_eq!(standings(&club), before);
}
