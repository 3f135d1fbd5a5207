//! The club's year: attendance, groups, teachers, dues, awards and results to publish.

mod attendance;
mod groups;
mod keeping;
mod mid_year;
mod money;
mod privacy;
mod publishing;
mod report;
mod returning;
mod simulated;
mod teachers;

use crate::support::*;

pub fn every_part() -> Value {
    json!({
        "uses_years": true, "uses_attendance": true, "uses_groups": true, "uses_details": true, "uses_teachers": true,
        "uses_dues": true, "uses_awards": true, "uses_sharing": true, "table_fee": 300,
    })
}

fn days_of(club: &Client, member: i64) -> Value {
    club.get(&format!("/members/{member}/visits")).ok()["days"].clone()
}

fn check_in(club: &Client, member: i64) {
    club.put(&format!("/room/present/{member}"), json!({})).ok();
}

#[test]
fn a_club_that_turns_nothing_on_sees_the_same_pages_whatever_its_programs_store() {
    let club = TestClub::with_members();
    for member in [1, 2] {
        check_in(&club, member);
    }
    club.win(3, 4);
    // An administrator is offered what is off, folded away.
    let (admin, desk) = (club.device("admin"), club.device("desk"));
    let pages = "/ /?a=1 /?arrived=1 /?a=1&b=2 /?newcomer=1 /members /members/1 /members/1/edit /games /standings /exports /print/cards";
    let seen = || pages.split(' ').map(|page| desk.words(page)).collect::<Vec<_>>();
    let before = seen();
    for word in ["dues", "fee", "group", "teacher", "award", "attendance", "share", "this year", "private"] {
        assert!(!before.concat().to_lowercase().contains(word), "{word}");
    }

    club.put("/groups/Children", json!({"shown_by_rank": true})).ok();
    club.patch("/members/1", json!({"groups": ["Children"], "details": {"Phone": "555"}})).ok();
    club.patch("/members/3", json!({"groups": ["Children"]})).ok();
    club.put("/members/1/dues/2026", json!({})).ok();
    club.put("/members/1/fees/2026-06-10", json!({})).ok();
    assert_eq!(seen(), before);

    // Nor does a form that lacks their boxes clear them.
    admin.form("/members/1/edit", "/members/1").send(&admin, &[("note", "n")]).leads_to();
    assert_has(&club.get("/members/1").ok(), json!({"note": "n", "groups": ["Children"], "details": {"Phone": "555"}}));
}

#[test]
fn the_year_begins_in_the_clubs_month_and_is_one_tap_away() {
    let club = TestClub::with_members();
    let (desk, admin) = (club.device("desk"), club.device("admin"));
    admin.form("/settings", "/settings").send(&admin, &[("year_starts_in", "9")]).leads_to();
    admin.form("/standings", "/settings/features/on").send(&admin, &[("feature", "years")]).leads_to();
    for page in ["/standings", "/print/report", "/games", "/exports", "/members/attendance", "/standings/awards"] {
        let html = desk.get(&format!("~{page}")).text();
        assert_says(&html, "from=2025-09-01&#38;to=2026-08-31");
        assert_says(&html, "from=2024-09-01&#38;to=2025-08-31");
    }
    assert_says(&desk.words("/standings?from=2025-09-01&to=2026-08-31&lang=ja"), "2025年度");
    club.patch("/club", json!({"year_starts_in": 13})).invalid(&["year_starts_in"]);

    let japanese = TestClub::new();
    assert_eq!(japanese.patch("/club", json!({"language": "ja"})).ok()["year_starts_in"], 4);
}

#[test]
fn the_desk_takes_dues_and_the_fee_at_check_in_and_a_second_tap_takes_nothing_more() {
    let club = TestClub::with_members();
    club.patch("/club", every_part()).ok();
    check_in(&club, 1);
    let desk = club.device("desk");
    assert_says(&desk.words("/?arrived=1"), "Owes dues");
    assert_says(&desk.words("/"), "owes");
    for count in 1..=2 {
        let form = desk.form("/?arrived=1", "/members/1/pay");
        for _ in 0..2 {
            assert_eq!(form.send(&desk, &[]).leads_to(), "/?arrived=1");
        }
        assert_eq!(club.list("/payments").as_array().unwrap().len(), count);
    }
    assert_says(&desk.words("/?arrived=1"), "✓ Yearly dues ✓ Table fee");
    assert_lacks(&desk.words("/"), "owes");
    club.patch("/club", json!({"table_fee": 500})).ok();
    for member in [1, 2] {
        club.put(&format!("/members/{member}/fees/2026-06-10"), json!({})).ok();
    }
    assert_says(&desk.words("/"), "Taken today: 800");
    assert_says(&desk.words("/members/day"), "井上 花 Did not come");
    assert_eq!(club.delete("/members/2/fees/2026-06-10").ok()["total"], 300);
    assert_says(&desk.words("/members/dues"), "Paid 1 Not yet 3");

    club.set_time("2027-04-05T12:00+09:00");
    check_in(&club, 1);
    assert_says(&desk.words("/?arrived=1"), "Owes dues: take Table fee take 500");
    club.put("/members/1/dues/26", json!({})).invalid(&["year"]);
    club.put("/members/1/fees/2027-04-06", json!({})).invalid(&["date"]);
}
