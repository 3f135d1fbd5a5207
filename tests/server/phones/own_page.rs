//! What a member's own page shows of others.

use super::*;

#[test]
fn the_list_of_who_has_come_follows_the_room_under_the_members_own_card_and_without_the_retired() {
    let (club, [phone, ..]) = club_with_phones("view_only");
    let after = |work: &dyn Fn()| {
        let since = club.device("read").get("~/revision").text();
        work();
        phone.get(&format!("~/me/revision?since={since}")).text()
    };
    for member in [2, 3] {
        assert!(after(&|| _ = club.put(&format!("/room/present/{member}"), json!({})).ok()).ends_with(" room"));
    }
    assert!(after(&|| _ = club.patch("/members/3", json!({"active": false})).ok()).ends_with(" room"));
    assert_has(&phone.get("/me").ok()["present"], json!([{"member": {"id": 2}}]));
    let words = phone.words("/me");
    assert!(words.find("The whole card").unwrap() < words.find("井上 花").unwrap(), "{words}");
}

#[test]
fn namesakes_are_told_apart() {
    let (club, [phone, ..]) = club_with_phones("confirmed");
    club.add(json!({"name": "井上 花", "number": "205", "points": 150, "allow_same_name": true}));
    for member in [2, 3, 5] {
        club.put(&format!("/room/present/{member}"), json!({})).ok();
    }
    club.phone(5).report(1, "won").ok();
    for expected in ["井上 花 (102)", "井上 花 (205)", "With 井上 花 (205)"] {
        assert_says(&phone.words("/me"), expected);
    }
    assert!(!phone.words("/me").contains("(103)"));
}

#[test]
fn members_see_the_ratings_that_the_club_has_turned_on() {
    let (club, [phone, ..]) = club_with_phones("view_only");
    let statuses = || ["/ratings/egf", "~/standings/ratings/ogs", "/advice"].map(|path| phone.get(path).status);
    assert_eq!(statuses(), [403; 3]);
    club.patch("/club", json!({"uses_ratings": true})).ok();
    assert_eq!(statuses(), [200, 200, 403]);
    assert_says(&phone.words("/standings"), "EGF");
}
