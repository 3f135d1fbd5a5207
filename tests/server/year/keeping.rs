//! Merges, erasure and backups, with all that the year keeps.

use super::*;

/// Members 1 and 2 both came and paid on 3 June, and each has something that the other lacks.
fn club_with_a_double() -> TestClub {
    let club = TestClub::with_members();
    club.patch("/club", every_part()).ok();
    club.patch("/members/1", json!({"groups": ["A"], "details": {"Phone": "secret-1"}})).ok();
    club.patch("/members/2", json!({"groups": ["A", "B"], "details": {"Phone": "secret-2", "Mail": "secret-3"}})).ok();
    club.win_at(1, 3, "2026-06-03");
    for path in [
        "1/visits/2026-05-01",
        "2/visits/2026-06-03",
        "2/visits/2026-06-04",
        "1/fees/2026-06-03",
        "2/fees/2026-06-03",
        "1/dues/2026",
        "2/dues/2025",
        "2/dues/2026",
    ] {
        club.put(&format!("/members/{path}"), json!({})).ok();
    }
    club
}

fn all_that_is_kept(club: &Client) -> Vec<Value> {
    let members = ["groups", "details", "dues_paid", "teacher"].map(|field| column(&club.list("/members"), field));
    let others =
        ["/attendance", "/attendance/members", "/fees/2026-06-03", "/groups", "/club"].map(|path| club.get(path).ok());
    [members.as_slice(), &others].concat()
}

#[test]
fn a_merge_joins_it_without_counting_a_day_twice_and_an_unmerge_parts_it() {
    for (keep, phone) in [(json!([]), "secret-1"), (json!(["details"]), "secret-2")] {
        let club = club_with_a_double();
        let before = all_that_is_kept(&club);
        let merged = club.post("/members/2/merge", json!({"into": 1, "keep": keep})).ok();
        assert_has(
            &merged,
            json!({"groups": ["A", "B"], "details": {"Phone": phone, "Mail": "secret-3"}, "dues_paid": [2025, 2026]}),
        );
        assert_eq!(days_of(&club, 1), json!(["2026-05-01", "2026-06-03", "2026-06-04"]));
        assert_has(&club.get("/attendance").ok(), json!({"meetings": 3, "visits": 4, "people": 2}));
        assert_eq!(club.get("/fees/2026-06-03").ok()["total"], 300);

        club.post("/members/2/unmerge", json!({})).ok();
        assert_eq!(all_that_is_kept(&club), before);
    }
}

#[test]
fn erasure_clears_details_everywhere_and_keeps_the_dues_and_the_figures() {
    let club = club_with_a_double();
    let roster = "number,name,Phone\n101,青木 一郎,secret-4\n";
    club.import("columns=detail:Phone", roster);
    club.with_header("idempotency-key", "k").post("/members/2/merge", json!({"into": 1})).ok();
    let figures = club.get("/attendance").ok();

    let erased = club.post("/members/1/erase", json!({})).ok();
    assert_eq!((&erased["details"], &erased["dues_paid"]), (&json!({}), &json!([2025, 2026])));
    assert!(!club.database.all_text().contains("secret"), "{}", club.database.all_text());
    assert_eq!(club.get("/attendance").ok(), figures);
    club.patch("/members/1", json!({"details": {"Phone": "1"}})).refused(409, "member_erased");
}

#[test]
fn a_backup_has_all_of_it() {
    let club = club_with_a_double();
    club.patch("/members/4", json!({"teacher": true})).ok();
    club.delete("/members/3/visits/2026-06-03").ok();
    let database = TestDatabase::new();
    std::fs::write(database.folder().join("given"), club.get("/backup").bytes).unwrap();
    Program::on(&database).ok(&["restore", "given"]);
    let restored = TestClub::reopen(database, Vec::new());
    restored.set_time("2026-06-10T13:00+09:00");
    assert_eq!(all_that_is_kept(&restored), all_that_is_kept(&club));
}
