//! Someone who left and comes back, and the years in which they played before.

use super::report::report;
use super::*;

#[test]
fn merging_a_leaver_into_a_new_entry_leaves_the_year_in_which_they_left() {
    let club = TestClub::new();
    club.add(json!({"name": "Ada", "points": 100, "joined_on": "2025-03-01", "left_on": "2025-06-01"}));
    club.add(json!({"name": "Ada Lovell", "points": 100, "joined_on": "2026-06-10"}));
    let before = report(&club, 2025).remove("In brief");
    club.post("/members/1/merge", json!({"into": 2})).ok();
    assert_eq!(report(&club, 2025).remove("In brief"), before);
}

#[test]
fn merging_an_old_entry_into_a_new_one_leaves_the_points_and_ranks_of_its_years() {
    for as_of in [None, Some("2028-05-01")] {
        let club = TestClub::new();
        club.set_time("2026-05-01T12:00+09:00");
        club.patch("/club", json!({"uses_awards": true, "year_starts_in": 1})).ok();
        club.add(json!({"name": "Ben", "points": 120, "newcomer": false}));
        club.add(json!({"name": "Ada", "points": 100, "rank": "3k", "newcomer": false}));
        for year in [2026, 2027] {
            club.set_time(&format!("{year}-06-01T12:00+09:00"));
            club.win(2, 1);
            club.post("/members/2/adjustments", json!({"delta": 5, "reason": "A guess"})).ok();
        }
        club.patch("/members/2", json!({"rank": "1k"})).ok();
        club.set_time("2028-05-01T12:00+09:00");
        club.add(json!({"name": "Ada", "number": "9", "points": 150, "rank": "2d", "points_as_of": as_of, "allow_same_name": true}));
        let years = || [2026, 2027].map(|year| report(&club, year));
        let before = years();

        club.post("/members/2/merge", json!({"into": 3})).ok();
        club.patch("/members/3", json!({"number": null})).ok();
        assert_eq!(years(), before);
    }
}

#[test]
fn points_that_someone_comes_back_with_have_their_earlier_games_in_them() {
    // With the opening points of the old entry, it is the same card begun again.
    for (typed, expected) in [(173, 172), (180, 179), (171, 172)] {
        let club = TestClub::with_members();
        club.win(1, 2);
        club.win(1, 3);
        club.set_time("2026-11-01T12:00+09:00");
        let again = club.add(json!({"name": "Back Again", "points": typed, "newcomer": false}));
        club.win(2, again);
        let before = club.list("/members");

        assert_eq!(club.post("/members/1/merge", json!({"into": again})).ok()["points"], expected);
        club.post("/members/1/unmerge", json!({})).ok();
        let after = club.list("/members");
        assert_eq!(
            ["points", "points_as_of"].map(|field| column(&after, field)),
            ["points", "points_as_of"].map(|field| column(&before, field))
        );
    }
}

#[test]
fn erasing_someone_on_the_day_they_come_back_leaves_the_earlier_years() {
    for way in ["active again", "merged into the new", "merged into the old"] {
        let club = TestClub::with_members();
        club.patch("/club", every_part()).ok();
        club.set_time("2026-08-01T12:00+09:00");
        let zed = club.add(json!({"name": "Zed", "points": 100}));
        (0..3).for_each(|_| _ = club.win(zed, 1));
        club.set_time("2026-11-01T12:00+09:00");
        club.patch("/members/5", json!({"active": false})).ok();
        club.set_time("2027-05-01T12:00+09:00");
        let before = report(&club, 2026);
        if way == "active again" {
            club.patch("/members/5", json!({"active": true})).ok();
        } else {
            club.add(json!({"name": "Zed again", "points": 103}));
            let (leaving, into) = if way == "merged into the new" { (5, 6) } else { (6, 5) };
            club.post(&format!("/members/{leaving}/merge"), json!({"into": into, "keep": ["active"]})).ok();
        }
        let erased = club.post("/members/5/erase", json!({})).ok();
        let name = erased["name"].as_str().unwrap();
        assert_eq!(format!("{:?}", report(&club, 2026)), format!("{before:?}").replace("Zed", name), "{way}");
    }
}

#[test]
fn the_report_tells_a_return_from_a_first_joining() {
    let club = TestClub::new();
    club.add(json!({"name": "Ada", "points": 100, "joined_on": "2025-03-01", "left_on": "2025-06-01"}));
    club.patch("/members/1", json!({"active": true, "since": "2026-05-10"})).ok();
    let changes = |year| report(&club, year).remove("Who joined and left").unwrap_or_default();
    let all = [2024, 2025, 2026].map(changes).concat();
    assert_eq!(Vec::from_iter(all.iter().map(|row| &row[1])), ["joined", "left", "came back"]);
}

#[test]
fn merging_the_new_entry_of_someone_who_came_back_leaves_the_years_since() {
    for since_then in ["nothing", "left again", "the old entry is made active", "came as a guest first"] {
        let club = TestClub::with_members();
        club.patch("/club", json!({"year_starts_in": 1})).ok();
        club.patch("/members/4", json!({"active": false})).ok();
        club.set_time("2028-06-01T12:00+09:00");
        club.add(json!({"name": "Back Again", "points": 100, "guest": since_then == "came as a guest first"}));
        club.set_time("2029-03-01T12:00+09:00");
        match since_then {
            "left again" => _ = club.patch("/members/5", json!({"active": false})).ok(),
            "came as a guest first" => _ = club.patch("/members/5", json!({"guest": false})).ok(),
            _ => {}
        }
        club.set_time("2030-05-01T12:00+09:00");
        let figures =
            |years: std::ops::RangeInclusive<_>| years.map(|year| report(&club, year).remove("In brief")).collect();
        let before: Vec<_> = figures(2026..=2030);
        if since_then == "the old entry is made active" {
            club.patch("/members/4", json!({"active": true})).ok();
        }
        let unmerged = (club.get("/members/4").ok(), figures(2026..=2030));

        club.post("/members/5/merge", json!({"into": 4})).ok();
        assert_eq!(figures(2026..=2030), before, "{since_then}");
        club.post("/members/5/unmerge", json!({})).ok();
        assert_eq!((club.get("/members/4").ok(), figures(2026..=2030)), unmerged, "{since_then}");
    }
}

/// Members 5 and 6 are one person, entered in 2027 and in 2028.
fn entered_twice(as_guests: [bool; 2], left_between: bool) -> TestClub {
    let club = TestClub::with_members();
    club.patch("/club", json!({"year_starts_in": 1})).ok();
    for (year, guest) in [2027, 2028].into_iter().zip(as_guests) {
        club.set_time(&format!("{year}-06-01T12:00+09:00"));
        let joined_on = (!guest).then(|| format!("{year}-06-01"));
        let id = club.add(
            json!({"name": format!("Ada of {year}"), "points": year - 1900, "guest": guest, "joined_on": joined_on}),
        );
        club.win(id, 1);
        if left_between && year == 2027 {
            club.set_time("2027-12-01T12:00+09:00");
            club.patch("/members/5", json!({"active": false})).ok();
        }
    }
    club.set_time("2029-05-01T12:00+09:00");
    club
}

#[test]
fn a_guests_entry_neither_begins_nor_ends_a_membership() {
    for (as_guests, left_between) in [([true, false], false), ([false, true], false), ([false, true], true)] {
        let club = entered_twice(as_guests, left_between);
        let figures = || [2027, 2028, 2029].map(|year| report(&club, year).remove("In brief"));
        let (before, joined_on) = (figures(), if as_guests[0] { "2028-06-01" } else { "2027-06-01" });
        for (leaving, into) in [(5, 6), (6, 5)] {
            let merged = club.post(&format!("/members/{leaving}/merge"), json!({"into": into})).ok();
            assert_has(&merged, json!({"active": true, "guest": left_between, "joined_on": joined_on}));
            assert_eq!(figures(), before, "{as_guests:?}, {leaving} into {into}");
            club.post(&format!("/members/{leaving}/unmerge"), json!({})).ok();
            assert_eq!(figures(), before);
        }
    }
}

#[test]
fn merges_that_joined_pasts_are_undone_latest_first() {
    let club = entered_twice([false, false], true);
    club.add(json!({"name": "Ada of 2029", "points": 129}));
    let before = club.list("/members");
    for leaving in [5, 6] {
        club.post(&format!("/members/{leaving}/merge"), json!({"into": 7})).ok();
    }
    club.post("/members/5/unmerge", json!({})).refused(409, "not_merged");
    for leaving in [6, 5] {
        club.post(&format!("/members/{leaving}/unmerge"), json!({})).ok();
    }
    assert_eq!(club.list("/members"), before);
}
