//! What a member was on a past day, and what a report on a closed period therefore says.

use crate::support::*;
use crate::year::every_part;

const JUNE: &str = "from=2026-06-01&to=2026-06-30";
const JULY: &str = "from=2026-07-01&to=2026-07-31";

/// Member 1 won both games of June, and it is now the middle of July.
fn club_in_july() -> TestClub {
    let club = TestClub::with_members();
    club.patch("/club", every_part()).ok();
    club.win(1, 2);
    club.win(1, 3);
    club.set_time("2026-07-15T12:00+09:00");
    club
}

fn listed(club: &Client, query: &str) -> Value {
    column(&column(&club.list(&format!("/standings?{query}")), "member"), "id")
}

fn award(club: &Client, name: &str, period: &str) -> Value {
    let awards = club.list(&format!("/awards?{period}"));
    awards.as_array().unwrap().iter().find(|award| award["award"] == name).unwrap().clone()
}

fn change(club: &Client, member: i64, patch: Value) -> Value {
    club.patch(&format!("/members/{member}"), patch).ok()
}

#[test]
fn last_months_winner_keeps_the_title_as_a_teacher_or_a_guest() {
    for status in ["teacher", "guest"] {
        let club = club_in_july();
        let june = || ["standings", "awards"].map(|report| club.list(&format!("/{report}?{JUNE}")));
        let before = june();
        change(&club, 1, json!({status: true}));
        assert_eq!(june(), before);
        assert_eq!(listed(&club, JULY), json!([3, 2, 4]));
    }
}

#[test]
fn an_erased_winner_keeps_the_title_and_the_dues_with_no_name() {
    let club = club_in_july();
    club.put("/members/1/dues/2026", json!({})).ok();
    club.post("/members/1/erase", json!({})).ok();
    assert_has(&award(&club, "most_wins", JUNE), json!({"members": [{"id": 1, "name": "Erased member 1"}]}));
    assert_says(&club.get(&format!("/results.txt?{JUNE}")).text(), "2. Erased member 1");
    assert_says(&club.device("desk").words("/members/dues"), "Paid 1 Not yet 3");
}

#[test]
fn a_merge_brings_back_someone_who_has_returned_and_not_someone_whose_old_games_came_in() {
    for (played_on, keep, is_active) in
        [("2026-08-01", None, true), ("2026-06-20", None, false), ("2026-08-01", Some(json!([])), false)]
    {
        let club = club_in_july();
        change(&club, 1, json!({"active": false}));
        club.set_time("2026-08-01T12:00+09:00");
        club.import("create_members&default_points=100", format!("date,winner,loser\n{played_on},Aoki,102\n"));
        let request = keep.map_or(json!({"into": 1}), |keep| json!({"into": 1, "keep": keep}));
        assert_eq!(club.post("/members/5/merge", request).ok()["active"], is_active, "{played_on}");
    }
}

#[test]
fn a_years_dues_are_asked_of_that_years_members() {
    let club = club_in_july();
    club.set_time("2027-04-10T12:00+09:00");
    club.add(json!({"name": "Newcomer", "points": 100}));
    change(&club, 4, json!({"active": false}));
    let desk = club.device("desk");
    let last_year = desk.words("/members/dues?period=2026");
    assert!(last_year.contains("江藤") && !last_year.contains("Newcomer"), "{last_year}");
    assert_says(&desk.words("/members/dues?period=2027"), "Newcomer");
}

#[test]
fn a_duplicate_that_was_entered_later_gives_the_earlier_days_nothing_whichever_stays() {
    for (leaving, staying) in [(5, 1), (1, 5)] {
        let club = club_in_july();
        club.put("/groups/Children", json!({})).ok();
        club.set_time("2027-04-10T12:00+09:00");
        let twin = json!({"name": "青木", "points": 100, "teacher": true, "guest": true, "groups": ["Children"], "joined_on": "2027-04-10"});
        club.add(twin);
        let members = club.list("/members");
        club.post(&format!("/members/{leaving}/merge"), json!({"into": staying})).ok();
        assert_has(&award(&club, "most_wins", JUNE), json!({"members": [{"id": staying}]}));
        assert_eq!(listed(&club, &format!("{JUNE}&group=Children")), json!([]));
        assert_says(&club.device("desk").words("/members/dues?period=2026"), "Not yet 4");
        assert_has(&club.get("/members/5").ok(), json!({"teacher": true, "groups": ["Children"]}));
        club.post(&format!("/members/{leaving}/unmerge"), json!({})).ok();
        assert_eq!(club.list("/members"), members);
    }
}

#[test]
fn someone_who_paid_in_an_earlier_year_is_not_deleted() {
    let club = club_in_july();
    club.put("/members/4/dues/2026", json!({})).ok();
    club.set_time("2027-04-10T12:00+09:00");
    club.delete("/members/4").refused(409, "member_has_visits");
}

#[test]
fn a_day_of_joining_that_has_not_come_or_follows_the_leaving_is_told_of() {
    let club = club_in_july();
    club.patch("/members/1", json!({"joined_on": "2062-04-01"})).invalid(&["joined_on"]);
    for row in ["Ann,150,2024/4/1,2023/4/1", "Bob,150,2062/4/1,"] {
        let report = club.import("", format!("氏名,持ち点,入会日,退会日\n{row}\n"));
        assert_eq!(column(&report["warnings"], "code"), json!(["days_not_taken"]), "{row}");
    }
    assert_eq!(club.get("/members/Bob").ok()["joined_on"], Value::Null);
}

#[test]
fn a_guest_is_listed_only_where_they_played_and_is_marked() {
    let club = club_in_july();
    let guest = club.add(json!({"name": "Visitor", "rank": "6d", "guest": true}));
    club.win_at(guest, 3, "2026-06-20");
    assert_says(&club.get(&format!("/results.txt?{JUNE}")).text(), "1. Visitor (Guest)");
    assert!(!club.get(&format!("/results.txt?{JULY}")).text().contains("Visitor"));
}

#[test]
fn a_group_keeps_its_past_and_a_new_one_can_be_given_one() {
    let club = club_in_july();
    change(&club, 1, json!({"groups": ["Children"], "since": "2026-04-01"}));
    change(&club, 2, json!({"groups": ["Children"]}));
    change(&club, 1, json!({"groups": []}));
    club.put("/groups/Children", json!({"name": "Juniors"})).ok();
    assert_eq!(listed(&club, &format!("{JUNE}&group=Juniors")), json!([1]));
    assert_eq!(listed(&club, &format!("{JULY}&group=Juniors")), json!([2]));

    let admin = club.device("admin");
    let form = admin.form("/settings/groups/1", "/settings/groups/1");
    form.send(&admin, &[("member", "2"), ("member", "3"), ("always", "1")]).leads_to();
    assert_eq!(listed(&club, &format!("{JUNE}&group=Juniors")), json!([3, 1]));
}

#[test]
fn rules_from_the_day_after_a_period_give_it_no_other_ranks() {
    let club = club_in_july();
    let before = club.list(&format!("/standings?{JUNE}"));
    club.put("/rules", json!({"system": "ryokuseikai", "shodan_points": 150, "effective_at": "2026-07-01"})).ok();
    assert_eq!(club.list(&format!("/standings?{JUNE}")), before);
}

#[test]
fn joining_and_leaving_have_days_that_can_be_given_and_mended() {
    let club = club_in_july();
    let desk = club.device("desk");
    desk.submit("/desk/newcomer", &[("name", "Walk-in"), ("rank", "5k")]).leads_to();
    club.add(json!({"name": "Founder", "points": 10, "joined_on": "1998-04-01"}));
    assert_eq!(
        column(&club.list("/members"), "joined_on"),
        json!([null, null, null, null, "2026-07-15", "1998-04-01"])
    );
    assert_eq!(listed(&club, JUNE), json!([3, 1, 2, 4, 6]));

    assert_has(&change(&club, 4, json!({"active": false})), json!({"left_on": "2026-07-15"}));
    assert_has(&change(&club, 4, json!({"left_on": "2026-06-30"})), json!({"active": false, "left_on": "2026-06-30"}));
    assert_eq!(listed(&club, JUNE), json!([3, 1, 2, 4, 6]));
    desk.form("/members/4/edit", "/members/4/active").send(&desk, &[("left_on", "2026-06-29")]).leads_to();
    assert_eq!(listed(&club, JUNE), json!([3, 1, 2, 6]));
    assert_has(&change(&club, 4, json!({"left_on": null})), json!({"active": true, "status_changes": []}));

    club.patch("/members/6", json!({"left_on": "1997-01-01"})).invalid(&["left_on"]);
    club.patch("/members/6", json!({"left_on": "2026-07-16"})).invalid(&["left_on"]);
    club.patch("/members/6", json!({"left_on": "2026-07-01", "active": true})).invalid(&["left_on"]);
    club.patch("/members/6", json!({"since": "2026-07-01"})).invalid(&["since"]);
}

#[test]
fn someone_who_comes_back_is_not_a_member_of_the_time_between() {
    let club = club_in_july();
    change(&club, 4, json!({"active": false}));
    club.set_time("2026-08-10T12:00+09:00");
    assert_has(&change(&club, 4, json!({"active": true})), json!({"left_on": null}));
    assert_eq!(
        [JUNE, JULY, "from=2026-08-01"].map(|period| listed(&club, period).as_array().unwrap().len()),
        [4, 3, 4]
    );
}

#[test]
fn a_teachers_tick_that_is_taken_back_leaves_no_trace() {
    let club = club_in_july();
    let desk = club.device("desk");
    change(&club, 3, json!({"teacher": true}));
    club.win(4, 3);
    club.set_time("2026-08-10T12:00+09:00");
    assert_eq!(club.points(), [173, 149, 204, 120]);
    desk.form("/members/3/edit", "/members/3/status-changes/1/delete").send(&desk, &[("sure", "1")]).leads_to();
    assert_has(&club.get("/members/3").ok(), json!({"teacher": false, "status_changes": []}));
    assert_eq!(club.points(), [173, 149, 203, 121]);
    assert_eq!(listed(&club, JULY), json!([3, 1, 2, 4]));
    club.delete("/members/3/status-changes/1").refused(404, "status_change_not_found");
}

#[test]
fn a_friendly_game_is_still_one_when_a_teachers_tick_is_taken_back() {
    let club = club_in_july();
    let friendly = json!({"winner": 4, "loser": 3, "rated": false});
    club.play(friendly.clone());
    change(&club, 3, json!({"teacher": true, "since": "2026-06-01"}));
    club.play(friendly);
    club.post("/room/boards", json!({"a": 2, "b": 3, "rated": false})).ok();
    club.post("/room/boards/1/finish", json!({"winner": 2})).ok();
    club.import("", "date,winner,loser,rated\n2026-07-01,101,103,no\n");
    club.delete("/members/3/status-changes/1").ok();
    assert_eq!(column(&club.list("/games"), "rated"), json!([false, false, false, false, true, true]));
    assert_eq!(club.points(), [173, 149, 204, 120]);
}

#[test]
fn so_is_one_that_a_phone_reported() {
    let club = club_in_july();
    club.patch("/club", json!({"member_results": "trusted"})).ok();
    change(&club, 3, json!({"teacher": true}));
    club.post("/room/boards", json!({"a": 2, "b": 3, "rated": false})).ok();
    club.phone(2).report(3, "won").ok();
    club.delete("/members/3/status-changes/1").ok();
    assert_has(&club.get("/games/3").ok(), json!({"teaching": false, "rated": false}));
}

#[test]
fn a_game_is_a_lesson_if_its_player_taught_on_its_day() {
    let club = club_in_july();
    change(&club, 3, json!({"teacher": true}));
    assert_eq!(club.win_at(3, 4, "2026-06-20")["teaching"], false);
    change(&club, 3, json!({"teacher": true, "since": "2026-06-15"}));
    assert_eq!(column(&club.list("/games"), "teaching"), json!([true, false, false]));
    assert_eq!(club.points(), [173, 149, 204, 120]);
}

#[test]
fn a_rosters_days_of_joining_and_leaving_are_read_and_exported() {
    let club = club_in_july();
    let roster = "氏名,持ち点,入会日,退会日\n青木 一郎,,平成10年4月1日,\n井上 花,,2020/4/1,2026/6/30\n小川 澄,90,2019年,2027/3/31\n";
    let report = club.import("source=a", roster);
    assert_eq!(column(&report["warnings"], "code"), json!(["days_not_taken"]));
    let days = |club: &Client| ["joined_on", "left_on", "active"].map(|field| column(&club.list("/members"), field));
    let expected = [
        json!(["1998-04-01", "2020-04-01", null, null, null]),
        json!([null, "2026-06-30", null, null, null]),
        json!([true, false, true, true, true]),
    ];
    assert_eq!(days(&club), expected);
    for file in ["members.csv?lang=ja", "members.xlsx?lang=en"] {
        let other = TestClub::new();
        other.set_time("2026-07-16T12:00+09:00");
        other.import("", club.get(&format!("/exports/{file}")).bytes);
        assert_eq!(days(&other), expected, "{file}");
    }

    club.set_time("2027-04-01T12:00+09:00");
    assert_eq!(counts(&club.import("source=a", roster)), "updated 1, unchanged 2");
    assert_eq!(club.get("/members/5").ok()["left_on"], "2027-03-31");
    club.post("/imports/1/undo", json!({})).ok();
    assert_has(&club.get("/members/2").ok(), json!({"active": true, "joined_on": null, "status_changes": []}));
}

#[test]
fn a_member_who_was_entered_by_points_is_promoted_from_their_rank() {
    let club = club_in_july();
    assert_eq!(club.get("/members/2").ok()["points_rank"], "5k");
    change(&club, 2, json!({"rank": "4k"}));
    assert_has(&award(&club, "promoted", JULY), json!({"promotions": [{"from": "5k", "to": "4k"}]}));
    assert_says(&club.device("desk").words("/members/2?lang=ja"), "4級に昇級");
}

#[test]
fn a_merge_an_import_and_a_correction_promote_nobody() {
    let club = club_in_july();
    for name in ["Ann", "Ben", "Cleo", "Dan"] {
        club.add(json!({"name": name, "rank": "8k"}));
    }
    let twin = club.add(json!({"name": "Anne", "rank": "2k"}));
    club.post(&format!("/members/{twin}/merge"), json!({"into": 5, "keep": ["rank"]})).ok();
    club.import("", "name,rank\nBen,3k\n");
    assert_eq!(award(&club, "promoted", JULY)["members"], json!([]));

    change(&club, 7, json!({"rank": "3k", "correction": true}));
    change(&club, 8, json!({"rank": "7d"}));
    change(&club, 8, json!({"rank": "7k", "correction": true}));
    assert_has(
        &award(&club, "promoted", JULY),
        json!({"members": [{"id": 8}], "promotions": [{"from": "8k", "to": "7k"}]}),
    );
    let card = club.device("desk").words("/members/8");
    assert!(card.contains("Promoted to 7k") && !card.contains("Promoted to 7d"), "{card}");
}

#[test]
fn the_form_asks_what_a_change_of_rank_is() {
    let club = club_in_july();
    let desk = club.device("desk");
    for (member, answer) in [(1, "earned"), (2, "correction")] {
        let (page, action) = (format!("/members/{member}/edit"), format!("/members/{member}"));
        let question = desk.form(&page, &action).send(&desk, &[("rank", "1d")]);
        assert_says(&question.words(), "a promotion, or a correction");
        question.form(&action).send(&desk, &[(answer, "1")]).leads_to();
    }
    assert_has(&award(&club, "promoted", JULY), json!({"members": [{"id": 1}]}));
}
