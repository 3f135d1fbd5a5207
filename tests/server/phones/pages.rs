//! A member's page, and the desk's pages for phones and slips.

use super::*;

const AGAINST_2: &str = "/me/opponents/2";

fn press(phone: &Client, page: &str, result: &str) -> Reply {
    phone.form(page, page).send(phone, &[("result", result)])
}

#[test]
fn the_own_page_has_the_terms_against_everyone_present() {
    let (club, [phone, ..]) = club_with_phones("view_only");
    club.win(1, 3);
    for member in [3, 1, 2] {
        club.put(&format!("/room/present/{member}"), json!({"resting": member == 3})).ok();
    }
    let me = phone.get("/me").ok();
    assert_has(&me, json!({"id": 1, "points": 172, "state": "waiting", "card": [{"kind": "opening"}, {"won": true}]}));
    let terms = |opponent| club.get(&format!("/handicap?a=1&b={opponent}")).ok();
    assert_has(&me["present"], json!([{"handicap": terms(2)}, {"state": "resting", "handicap": terms(3)}]));
    assert_says(&phone.words("/me"), &format!("井上 花 You have White: {}", terms(2)["summary"].as_str().unwrap()));
    club.get("/me").refused(403, "forbidden");
}

#[test]
fn the_page_asks_which_game_is_meant_unless_that_is_plain() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    let form = first.form(AGAINST_2, AGAINST_2);
    for _tap in 0..2 {
        assert_eq!(form.send(&first, &[("result", "won")]).leads_to(), "/me?slip=1");
    }
    assert_eq!(press(&second, "/me/opponents/1", "lost").leads_to(), "/me?slip=1");

    let question = press(&first, AGAINST_2, "won").leads_to().to_owned();
    assert_says(&first.words(&question), "You have reported that one.");
    club.set_time("2026-06-10T13:00+09:00");
    club.play(json!({"winner": 2, "loser": 1, "again": true}));
    first.form(&question, AGAINST_2).send(&first, &[("none_of", "2")]).leads_to();

    // The earliest game that the opponent has not reported is the desk's, and they mean the other.
    let question = press(&second, "/me/opponents/1", "lost").leads_to().to_owned();
    assert_says(
        &second.words(&question),
        "(you: Won, recorded) That one Game 3 of the day 13:00 (you: Lost, waiting) That one",
    );
    let [form, in_another_tab] = [(); 2].map(|()| second.form(&question, "/me/opponents/1"));
    assert_eq!(form.send(&second, &[("slip", "2")]).leads_to(), "/me?slip=2");
    assert_eq!(in_another_tab.send(&second, &[("slip", "2")]).status, 412);
    assert_eq!(winners(&club), [1, 2, 1]);
}

#[test]
fn a_result_that_would_count_at_once_is_asked_about_first() {
    let (club, [phone, ..]) = club_with_phones("trusted");
    let question = press(&phone, AGAINST_2, "lost");
    assert_says(&question.words(), "Record your game with 井上 花 as &#34;Lost&#34;?");
    assert!(winners(&club).is_empty());
    question.form(AGAINST_2).send(&phone, &[("sure", "1")]).leads_to();
    assert_eq!(winners(&club), [2]);
}

#[test]
fn the_desk_is_asked_whether_its_game_is_the_one_that_was_reported() {
    let (club, [phone, ..]) = club_with_phones("trusted");
    let desk = club.device("desk");
    phone.report(2, "won").ok();
    let reported = club.get("/games/1").ok();
    let ask = || desk.form("/?a=1&b=2", "/desk/games").send(&desk, &[("winner", "1")]);
    assert_says(&ask().words(), "At 12:00, 青木 一郎 reported a win against 井上 花.");

    let [question, on_another_device] = [ask(), ask()].map(|question| question.form("/desk/games"));
    assert_eq!(question.send(&desk, &[("same", "1")]).leads_to(), "/?game=1");
    assert_eq!(on_another_device.send(&desk, &[("same", "1")]).status, 412);
    assert_eq!(club.list("/games"), json!([reported]));

    phone.report(2, "won").ok();
    assert_eq!(ask().form("/desk/games").send(&desk, &[("confirmed", "1")]).leads_to(), "/?game=3");
}

#[test]
fn the_desk_sees_what_waits_and_a_club_without_phones_sees_nothing_of_them() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    let desk = club.device("desk");
    first.report(2, "won").ok();
    second.report(1, "won").ok();
    assert_says(&desk.words("/"), "1 reported result to confirm");
    assert_says(&desk.words("/games/slips"), "青木 一郎 says 青木 一郎 won 井上 花 says 井上 花 won");
    desk.form("/games/slips", "/games/slips/1/confirm").send(&desk, &[("result", "lost")]).leads_to();
    assert_eq!(winners(&club), [2]);

    let pages = || {
        ["/", "/games", "/members", "/settings/devices"]
            .map(|page| club.device("admin").get(&format!("~{page}")).text())
    };
    let links = |page: &String| page.contains("/games/slips") || page.contains("/members/phones");
    assert_eq!(pages().each_ref().map(links), [false, true, true, true]);
    club.patch("/club", json!({"member_results": "off"})).ok();
    assert_eq!(pages().each_ref().map(links), [false; 4]);
}

#[test]
fn the_desk_hands_out_qr_codes_and_signs_a_lost_phone_out() {
    let (club, [first, ..]) = club_with_phones("confirmed");
    let desk = club.device("desk");
    let printed = desk.submit("/members/phones", &[]).words();
    assert!(printed.contains("江藤 望") && !printed.contains("青木 一郎"), "{printed}");

    let link =
        desk.form("/members/phones", "/members/1/phone").send(&desk, &[("sure", "1")]).text_of("sign-in-link").unwrap();
    let second_phone = club.anonymous().signed_in_by(link.trim_start_matches(&club.address));
    assert_says(&second_phone.words("/me"), "青木 一郎");
    desk.form("/members/phones", "/members/1/phone/sign-out").send(&desk, &[("sure", "1")]).leads_to();
    assert_eq!([first, second_phone].map(|phone| phone.get("~/me").status), [401; 2]);
}

#[test]
fn a_commit_touches_only_the_pages_of_those_whom_it_concerns() {
    let (club, phones) = club_with_phones("confirmed");
    let touched_by = |work: &dyn Fn()| {
        let since = club.device("read").get("~/revision").text();
        work();
        phones.each_ref().map(|phone| phone.get(&format!("~/me/revision?since={since}")).text().ends_with("touched"))
    };
    let post = |path: &str, body: Value| _ = club.post(path, body).ok();
    assert_eq!(touched_by(&|| _ = club.win(1, 4)), [true, false, false]);
    for member in [2, 3] {
        club.put(&format!("/room/present/{member}"), json!({})).ok();
    }
    assert_eq!(touched_by(&|| post("/room/boards", json!({"a": 2, "b": 3}))), [false, true, true]);
    assert_eq!(touched_by(&|| _ = club.delete("/room/boards/1").ok()), [false, true, true]);
    assert_eq!(touched_by(&|| _ = phones[0].report(3, "won").ok()), [true, false, true]);
    post("/tournaments", json!({"name": "Cup", "format": "swiss"}));
    for member in [2, 4] {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({})).ok();
    }
    assert_eq!(touched_by(&|| post("/tournaments/1/rounds", json!({}))), [false, true, false]);
    assert_eq!(touched_by(&|| _ = club.delete("/tournaments/1/rounds/1").ok()), [false, true, false]);
    assert_eq!(touched_by(&|| _ = club.put("/rules", json!({"system": "points-12"})).ok()), [true; 3]);
}

#[test]
fn a_rematch_counts_once_when_both_say_at_once_that_it_is_a_new_game() {
    for setting in ["confirmed", "trusted"] {
        let (club, [first, second, _]) = club_with_phones(setting);
        first.report(2, "won").ok();
        second.report(1, "lost").ok();
        let say_that_it_is_new = |phone: &Client, page: &str, result: &str| {
            phone.submit(page, &[("result", result), ("none_of", "1"), ("sure", "1")]).leads_to().to_owned()
        };
        assert_eq!(say_that_it_is_new(&first, AGAINST_2, "won"), "/me?slip=2");
        assert_eq!(say_that_it_is_new(&second, "/me/opponents/1", "lost"), "/me?slip=2");
        assert_eq!(winners(&club), [1, 1]);
    }
}

#[test]
fn a_slip_from_before_midnight_is_offered_to_whoever_reports_after_it() {
    for setting in ["confirmed", "trusted"] {
        let (club, [first, second, _]) = club_with_phones(setting);
        club.set_time("2026-06-10T23:59+09:00");
        first.report(2, "won").ok();
        club.set_time("2026-06-11T00:20+09:00");
        let question = press(&second, "/me/opponents/1", "lost").leads_to().to_owned();
        assert_says(&second.words(&question), "10 Jun 2026 23:59 (you: Lost");
        second.form(&question, "/me/opponents/1").send(&second, &[("slip", "1")]).leads_to();
        assert_has(&club.list("/games"), json!([{"date": "2026-06-10"}]));
    }
}

#[test]
fn the_desk_is_asked_about_the_reported_game_that_has_its_result() {
    let (club, [phone, ..]) = club_with_phones("trusted");
    let desk = club.device("desk");
    phone.report(2, "won").ok();
    club.set_time("2026-06-10T15:00+09:00");
    phone.report(2, "lost").ok();
    let question = desk.form("/?a=1&b=2", "/desk/games").send(&desk, &[("winner", "2")]);
    assert_says(&question.words(), "At 15:00");
    question.form("/desk/games").send(&desk, &[("same", "1")]).leads_to();
    assert_eq!(winners(&club), [1, 2]);
}

#[test]
fn the_desk_is_asked_when_it_starts_and_finishes_a_board_for_a_game_that_was_reported() {
    for setting in ["confirmed", "trusted"] {
        let (club, [phone, ..]) = club_with_phones(setting);
        let desk = club.device("desk");
        let stones = phone.report(2, "won").ok()["stones"].clone();
        club.set_time("2026-06-10T12:30+09:00");
        club.post("/room/boards", json!({"a": 1, "b": 2, "stones": 9})).ok();
        let question = desk.form("/", "/desk/boards/1/finish").send(&desk, &[("winner", "1")]);
        assert_says(&question.words(), "Is this that game, or another?");
        question.form("/desk/boards/1/finish").send(&desk, &[("same", "1")]).leads_to();
        assert_has(&club.list("/games"), json!([{"winner": 1, "stones": stones}]));
        assert_eq!([club.list("/slips?open"), club.get("/room").ok()["boards"].clone()], [json!([]), json!([])]);
    }
}

#[test]
fn the_desk_is_not_asked_about_a_rematch_that_was_played_on_a_board() {
    let (club, [phone, ..]) = club_with_phones("trusted");
    let desk = club.device("desk");
    phone.report(2, "won").ok();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    club.set_time("2026-06-10T12:40+09:00");
    desk.form("/", "/desk/boards/1/finish").send(&desk, &[("winner", "1")]).leads_to();
    assert_eq!(winners(&club), [1, 1]);
}

#[test]
fn the_way_back_does_not_put_a_question_again_that_was_answered() {
    let (_club, [phone, ..]) = club_with_phones("confirmed");
    phone.report(2, "won").ok();
    let question = press(&phone, AGAINST_2, "lost").leads_to().to_owned();
    assert_says(&phone.words(&question), "To change it, take it back on your page");
    phone.form(&question, AGAINST_2).send(&phone, &[("none_of", "1")]).leads_to();
    assert!(!phone.words(&question).contains("Which game"));
}

#[test]
fn the_pages_show_the_terms_that_the_game_will_have() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    let board = club.post("/room/boards", json!({"a": 1, "b": 2, "stones": 7})).ok();
    let terms = board["summary"].as_str().unwrap();
    assert_says(&first.words(AGAINST_2), &format!("You two are playing 井上 花 {terms}"));
    first.report(2, "won").ok();
    assert_says(&second.words("/me"), &format!("You: Lost {terms}"));
}

#[test]
fn a_member_is_told_when_the_first_report_did_not_name_their_league() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    let league = hold(&club, "league").to_string();
    first.report(2, "won").ok();
    let answer = second.submit("/me/opponents/1", &[("result", "lost"), ("tournament", &league)]);
    assert_says(&second.words(answer.leads_to()), "If it was one, please tell the desk.");
}

#[test]
fn a_phone_asks_before_it_becomes_another_members_and_its_own_used_code_leads_home() {
    let (club, _) = club_with_phones("confirmed");
    let link_for = |member: i64| {
        let link = club.post("/sign-in-links", json!({"role": "member", "member": member})).ok();
        link["path"].as_str().unwrap().to_owned()
    };
    let own = link_for(1);
    let phone = club.anonymous().signed_in_by(&own);
    assert_eq!(phone.get(&format!("~{own}")).leads_to(), "/");
    assert_says(&phone.submit(&link_for(2), &[]).words(), "signed in as 青木 一郎");
}
