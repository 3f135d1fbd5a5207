use super::*;

#[test]
fn a_visit_is_a_check_in_or_a_game_in_the_club_and_outlasts_the_check_out() {
    let club = TestClub::with_members();
    check_in(&club, 1);
    club.delete("/room/present/1").ok();
    check_in(&club, 1);
    club.win(1, 2);
    club.win_at(2, 3, "2026-04-04");
    club.import("", "date,winner,loser\n2026-04-11,101,103\n");
    club.import("source=online", "(;GM[1]SZ[19]PB[江藤 望]PW[上田 実]DT[2026-05-02]RE[W+R];B[pd])");
    club.play(json!({"black": 4, "white": 3, "result": "W+F", "played_at": "2026-04-11"}));
    club.delete(&format!("/games/{}", club.win_at(4, 1, "2026-03-01")["id"])).ok();

    let months = json!([
        {"month": "2026-04", "meetings": 2, "visits": 4, "people": 3},
        {"month": "2026-05", "meetings": 0, "visits": 0, "people": 0},
        {"month": "2026-06", "meetings": 1, "visits": 2, "people": 2},
    ]);
    assert_has(&club.get("/attendance").ok(), json!({"meetings": 3, "visits": 6, "people": 3, "months": months}));
    assert_has(&club.get("/attendance?from=2026-04-05&to=2026-06-09").ok(), json!({"meetings": 1, "visits": 2}));
    assert_eq!(days_of(&club, 4), json!([]));
}

#[test]
fn a_wrong_visit_is_removed_and_a_past_one_added() {
    let club = TestClub::with_members();
    club.win_at(1, 2, "2026-06-03");
    for _ in 0..2 {
        club.delete("/members/1/visits/2026-06-03").ok();
        club.put("/members/1/visits/2026-05-27", json!({})).ok();
    }
    assert_eq!([days_of(&club, 1), days_of(&club, 2)], [json!(["2026-05-27"]), json!(["2026-06-03"])]);
    assert_eq!(club.points()[0], 172);

    club.win_at(1, 3, "2026-06-03");
    assert_eq!(days_of(&club, 1), json!(["2026-05-27", "2026-06-03"]));
    for day in ["2026-06-11", "2026-02-30", "yesterday"] {
        club.put(&format!("/members/1/visits/{day}"), json!({})).invalid(&["date"]);
    }
}

#[test]
fn a_check_in_that_is_undone_was_no_visit_unless_the_member_had_come_earlier() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    check_in(&club, 2);
    club.delete("/room/present/2").ok();
    for member in [1, 2] {
        check_in(&club, member);
        let undo = desk.form(&format!("/?arrived={member}"), &format!("/desk/present/{member}"));
        undo.send(&desk, &[("state", "never_came")]).leads_to();
    }
    assert_eq!([days_of(&club, 1), days_of(&club, 2)], [json!([]), json!(["2026-06-10"])]);
}

#[test]
fn a_day_is_corrected_on_its_page() {
    let club = TestClub::with_members();
    club.patch("/club", every_part()).ok();
    club.win_at(1, 2, "2026-06-03");
    let (desk, page) = (club.device("desk"), "/members/day?date=2026-06-03");
    assert_eq!(desk.form(page, "/members/day").send(&desk, &[("member", "１０３")]).leads_to(), page);
    let remove = desk.form(page, "/members/1/visit/delete");
    assert_says(&remove.send(&desk, &[]).words(), "Take 青木 一郎 off");
    remove.send(&desk, &[("sure", "1")]).leads_to();
    assert_eq!(column(&column(&club.list("/attendance/members"), "member"), "id"), json!([2, 3]));
}

#[test]
fn deleting_a_member_cannot_change_an_earlier_days_figures() {
    let club = TestClub::with_members();
    for path in ["/members/1/visits/2026-06-03", "/members/1/fees/2026-06-03"] {
        club.put(path, json!({})).ok();
        club.delete("/members/1").refused(409, "member_has_visits");
        club.delete(path).ok();
    }
    check_in(&club, 1);
    club.delete("/members/1").ok();
}
