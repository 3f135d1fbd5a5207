//! What release 0.2.0 kept only in its log, or got wrong. That release wrote the fixture.
//!
//! On 10 June, Aki (1) beat Ben (2) and Cleo (3), who was in the group Children. Ben won a league before Dan (4) and
//! Cleo, in which Dan had two jigo as White. On 15 July:
//!
//! - Aki became a teacher, with a note that names Ben, who was then renamed. Dan retired.
//! - The group was renamed Juniors, and Cleo left it. Import 2 made her a guest, and gave her a rank.
//! - Zelda (5) was merged into Ben with all her details, unmerged and erased. Evie (7) was merged into Eve (6), with her rank.
//! - White was given every jigo since January.
//! - Import 1 brought games 6 and 7, and the first was corrected.

use std::path::Path;

use crate::support::*;

const JUNE: &str = "from=2026-06-01&to=2026-06-30";

fn upgraded() -> TestClub {
    let backup = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/undated-0.2.0.teai-backup");
    let database = TestDatabase::new();
    Program::on(&database).ok(&["restore", backup.to_str().unwrap()]);
    let club = TestClub::reopen(database, Vec::new());
    club.set_time("2026-07-20T12:00+09:00");
    club
}

fn listed(club: &Client, path: &str) -> Value {
    column(&column(&club.list(path), "member"), "id")
}

#[test]
fn its_statuses_get_their_days() {
    let club = upgraded();
    assert_eq!(listed(&club, &format!("/standings?{JUNE}")), json!([3, 1, 2, 4, 6, 5]));
    assert_eq!(listed(&club, &format!("/standings?{JUNE}&group=Juniors")), json!([3]));
    assert_eq!(listed(&club, "/standings?from=2026-07-16"), json!([2, 6]));
    assert_eq!(column(&club.list("/members"), "left_on"), json!([null, null, null, "2026-07-15", "2026-07-15", null]));
}

#[test]
fn its_finished_league_has_its_winner_back_and_its_merge_promoted_nobody() {
    let club = upgraded();
    assert_eq!(listed(&club, "/tournaments/1/standings"), json!([2, 4, 3]));
    assert_has(&club.get("/members/6").ok()["rank_history"], json!([{"correction": false}, {"correction": true}]));
}

#[test]
fn its_erasure_is_completed_and_a_former_name_is_known() {
    let club = upgraded();
    club.post("/members/2/erase", json!({})).ok();
    assert_eq!(club.get("/members/1").ok()["note"], "Cousin of […]");
    let kept = upgraded().all_that_is_kept();
    ["Zelda", "ぜるだ", "Z-77", "hush-note", "71930011", "090-7777"].iter().for_each(|word| assert_lacks(&kept, word));
}

#[test]
fn its_imports_can_be_undone() {
    let club = upgraded();
    assert_has(&club.post("/imports/2/undo", json!({})).ok(), json!({"members_put_back": 1}));
    assert_has(
        &club.get("/members/3").ok(),
        json!({"guest": false, "rank": null, "status_changes": [{"status": "group"}]}),
    );
    assert_has(&club.post("/imports/1/undo", json!({})).ok(), json!({"games_voided": 1, "games_kept": [6]}));
}
