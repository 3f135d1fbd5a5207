//! The desk's forms, as plain HTTP. What a finger does to them is tested in `tests/browser`.

use crate::support::*;

#[test]
fn a_page_left_open_does_not_erase_or_retire_the_member_who_was_to_stay() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    let forms = ["/members/4/erase", "/members/4/active"].map(|action| admin.form("/members/4/edit", action));
    club.post("/members/4/merge", json!({"into": 3})).ok();
    for form in forms {
        assert_eq!(form.send(&admin, &[("sure", "1")]).status, 412);
    }
    assert_has(&club.get("/members/3").ok(), json!({"name": "上田 実", "active": true}));
}

#[test]
fn an_open_sheet_starts_no_game_on_terms_that_are_no_longer_due() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    let sheet = desk.form("/?a=1&b=2", "/desk/boards");
    club.win(1, 3);
    assert_eq!(sheet.send(&desk, &[]).status, 412);

    club.put("/rules", json!({"system": "ryokuseikai", "settlement": "day"})).ok();
    club.win(1, 3);
    let overnight = desk.form("/?a=1&b=2", "/desk/boards");
    club.set_time("2026-06-11T12:00+09:00");
    assert_eq!(overnight.send(&desk, &[]).status, 412);
}

#[test]
fn a_result_whose_answer_was_lost_is_sent_again_and_gives_its_totals() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    let board = desk.form("/", "/desk/boards/1/finish");
    for _ in 0..2 {
        assert_eq!(board.send(&desk, &[("winner", "2")]).leads_to(), "/?game=1");
    }
    assert_says(&desk.words("/?game=1"), "井上 花 150 → 151");
    assert_eq!(board.send(&desk, &[("winner", "1")]).status, 412);
}

#[test]
fn the_desk_says_who_was_checked_in_and_which_board_was_started() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    assert_says(&desk.words(desk.submit("/desk/check-in", &[("q", "１０２")]).leads_to()), "井上 花 is checked in.");
    let started = desk.form("/?a=1&b=2", "/desk/boards").send(&desk, &[]);
    assert_says(&desk.words(started.leads_to()), "Started on board 1. 3 stones, Black gives 1 井上 花 青木 一郎");
}

#[test]
fn undo_keeps_the_friendly_tick_and_the_colours_that_were_drawn() {
    let club = TestClub::new();
    club.put("/rules", json!({"system": "even"})).ok();
    club.add_four_members();
    club.post("/room/boards", json!({"a": 1, "b": 2, "black": 1})).ok();
    club.post("/room/boards/1/finish", json!({"winner": 1, "black": 2, "rated": false})).ok();
    club.post("/room/games/1/undo", json!({})).ok();

    let desk = club.device("desk");
    desk.form("/", "/desk/boards/1/finish").send(&desk, &[("winner", "2")]).leads_to();
    assert_has(&club.get("/games/2").ok(), json!({"rated": false, "result": "B", "winner": 2}));
    assert_eq!(club.points(), [171, 150, 205, 120]);
}

#[test]
fn undo_puts_nobody_on_two_boards() {
    let club = TestClub::with_members();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    club.post("/room/boards/1/finish", json!({"winner": 1})).ok();
    club.post("/room/boards", json!({"a": 1, "b": 3})).ok();
    club.post("/room/games/1/undo", json!({})).refused(409, "already_playing");
    assert_eq!(club.points(), [172, 149, 205, 120]);
}

#[test]
fn what_cannot_be_undone_asks_first() {
    let club = TestClub::with_members();
    club.put("/rules", json!({"system": "points-12"})).ok();
    club.patch("/members/1", json!({"rank": "2k"})).ok();
    club.post("/members/1/adjustments", json!({"delta": 1, "reason": "review"})).ok();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    club.post("/series", json!({"a": 1, "b": 2})).ok();
    club.import("", "name,points\nZed,100\n");
    club.token("read");
    club.post("/sign-in-links", json!({"role": "read"})).ok();
    let admin = club.device("admin");

    let actions = "/desk/boards/1/cancel /settings/devices/1/revoke /settings/links/1/withdraw /members/1/adjustments/1/void \
        /settings/rules/1/delete /settings/shift /members/1/ranks/1/delete /members/1/opening /members/4/delete \
        /members/3/erase /series/1/delete /imports/1/undo";
    let fields = [("delta", "5"), ("reason", "drift"), ("opening_points", "99")];
    let latest_change = || club.get("/audit?limit=1").ok();
    let mut unasked = Vec::new();
    for action in actions.split_whitespace() {
        let before = latest_change();
        let question =
            Form::all_in(&admin.submit(action, &fields).text()).into_iter().find(|form| form.action == action);
        match question.filter(|_| latest_change() == before) {
            Some(question) => {
                assert!(question.send(&admin, &[("sure", "1")]).status < 400 && latest_change() != before)
            }
            None => unasked.push(action),
        }
    }
    assert_eq!(unasked, [""; 0]);
}

#[test]
fn voiding_a_shift_on_one_card_voids_it_for_everyone() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    club.post("/shifts", json!({"delta": 5, "reason": "drift"})).ok();
    let void = Form::all_in(&admin.get("~/members/2").text()).into_iter().find(|form| form.action.ends_with("/void"));
    void.unwrap().send(&admin, &[("sure", "1")]).leads_to();
    assert_eq!(club.points(), [171, 150, 205, 120]);
}

#[test]
fn a_viewing_link_asks_before_it_takes_an_administrators_rights() {
    let club = TestClub::new();
    let admin = club.device("admin");
    let link = club.post("/sign-in-links", json!({"role": "read"})).ok()["path"].as_str().unwrap().to_owned();
    let question = admin.submit(&link, &[]);
    assert_eq!(question.status, 409);
    assert_says(&question.words(), "It would lose that");
    admin.submit(&link, &[("sure", "1")]).leads_to();
}

#[test]
fn suggestions_pass_over_the_retired_and_keep_to_the_max_suggested_difference() {
    let club = TestClub::with_members();
    let suggested = || column(&club.get("/room").ok()["suggestions"], "difference");
    for member in [3, 4] {
        club.put(&format!("/room/present/{member}"), json!({})).ok();
    }
    club.patch("/members/4", json!({"active": false})).ok();
    assert_eq!(suggested(), json!([]));
    assert!(!club.device("desk").words("/members/suggestions").contains("104"));

    club.patch("/members/4", json!({"active": true})).ok();
    assert_eq!(suggested(), json!([85]));
    club.patch("/club", json!({"max_suggested_difference": 84})).ok();
    assert_eq!(suggested(), json!([]));
}

#[test]
fn a_returning_guest_is_checked_in_as_themselves() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    let question = desk.submit("/desk/newcomer", &[("name", "江藤望"), ("rank", "8k"), ("guest", "on")]);
    let same = Form::all_in(&question.text()).into_iter().find(|form| form.action == "/desk/present/4");
    same.unwrap().send(&desk, &[]).leads_to();
    assert_has(&club.get("/room").ok()["present"], json!([{"member": {"id": 4}}]));
}

#[test]
fn a_newcomers_points_that_fit_no_rank_or_not_theirs_are_asked_about() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    for (rank, points) in [("1d", "1500"), ("", "1500"), ("1d", "20")] {
        let question = desk.submit("/desk/newcomer", &[("name", "Zed"), ("rank", rank), ("points", points)]);
        assert_says(&question.words(), &format!("Is {points} right?"));
    }
    desk.submit("/desk/newcomer", &[("name", "Zed"), ("rank", "1d"), ("points", "190")]).leads_to();
    desk.submit("/members", &[("name", "Yan"), ("points", "1500"), ("sure", "1")]).leads_to();
}

#[test]
fn the_guide_takes_one_member_after_another() {
    let club = TestClub::new();
    let admin = club.device("admin");
    for name in ["Ann", "Bob"] {
        let form = admin.form("/welcome/roster", "/welcome/roster");
        assert_eq!(form.send(&admin, &[("name", name), ("rank", "5k")]).leads_to(), "/welcome/roster");
    }
    assert_says(&admin.words("/"), "Suggested pairs Ann and Bob");
}

#[test]
fn a_small_board_is_proposed_past_nine_stones() {
    let club = TestClub::with_members();
    club.add(json!({"name": "Child", "points": 60}));
    club.add(json!({"name": "Infant", "points": -125}));
    let desk = club.device("desk");
    assert!(!desk.words("/?a=3&b=4").contains("over nine stones"));
    assert_says(&desk.words("/?a=3&b=5"), "Use 13×13");
    assert_says(&desk.words("/?a=3&b=6"), "Use 9×9");
}

#[test]
fn the_list_for_checking_in_goes_by_the_reading_and_begins_with_the_regulars() {
    let club = TestClub::new();
    let others: String = (0..45).map(|number| format!("Visitor {number},,100\n")).collect();
    club.import(
        "",
        format!("name,reading,points\n後藤 一,ゴトウ ハジメ,100\n加藤 二,かとう じ,100\n渡 三,,100\n{others}"),
    );
    club.set_time("2027-01-10T12:00+09:00");
    club.win(1, 3);
    let desk = club.device("desk");
    assert_says(&desk.words("/?list=regulars"), "Regulars か U 他 Close list 後藤 一 Check in 渡 三 Check in Playing");
    assert_says(&desk.words("/?list=か"), "他 Close list 加藤 二 Check in 後藤 一 Check in Playing");
}

#[test]
fn a_day_of_paper_cards_asks_about_a_game_that_came_from_the_other_card() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    let line = [("date", "2026-06-03"), ("winner", "１０１"), ("loser", "102")];
    let day = desk.submit("/games/day", &line);
    assert_says(&desk.words(day.leads_to()), "○ 101 青木 一郎 171 → 172 ● 102 井上 花 150 → 149");

    club.set_time("2026-06-10T15:00+09:00");
    assert_says(&desk.submit("/games/day", &line).words(), "perhaps from the other");
    desk.submit("/games/day", &[&line[..], &[("jigo", "on")]].concat()).leads_to();
    assert_has(&club.list("/games"), json!([{"outcome": "jigo", "date": "2026-06-03"}, {"winner": 1}]));
}

#[test]
fn the_wall_opens_on_every_board_and_goes_through_all_members() {
    let club = TestClub::new();
    let roster: String = (1..=40).map(|number| format!("Member {number:02},{},secret\n", 200 - number)).collect();
    club.import("", format!("name,points,note\n{roster}"));
    for board in 0..20 {
        club.post("/room/boards", json!({"a": 2 * board + 1, "b": 2 * board + 2})).ok();
    }
    let wall = club.device("wall");
    assert_eq!(wall.get("~/").leads_to(), "/wall");
    assert_eq!(wall.words("/wall").matches("White gives").count(), 20);
    let turns: String = (0..3).map(|turn| wall.words(&format!("/wall?turn={turn}"))).collect();
    for number in 1..=40 {
        assert_says(&turns, &format!("{number} Member {number:02} {}", 200 - number));
    }
    assert!(!wall.words("/members/1").contains("secret"));
    assert!(wall.get("~/wall").header("set-cookie").contains("Max-Age"));
}
