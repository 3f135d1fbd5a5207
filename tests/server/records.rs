//! "Saved" means that it took effect, the past stays as it was, and the same games count once.

use crate::support::*;

fn save_rules(admin: &Client, page: &str, changes: &[(&str, &str)]) {
    admin.form(page, "/settings/rules").send(admin, &[changes, &[("save", "1"), ("sure", "1")]].concat()).leads_to();
}

#[test]
fn rules_dated_today_take_the_place_of_those_saved_earlier_today() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    club.win(1, 2);
    save_rules(&admin, "/settings/rules", &[("step", "2")]);
    let today = [("step", "3"), ("effective_at", "2026-06-10"), ("save", "1")];
    let question = admin.form("/settings/rules", "/settings/rules").send(&admin, &today);
    assert_says(&question.words(), "Games already played");

    save_rules(&admin, "/settings/rules", &today);
    club.win(3, 4);
    assert_eq!(club.points(), [174, 147, 208, 117]);
}

#[test]
fn coming_rules_can_be_seen_and_edited_and_undo_no_later_edit() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    club.win(1, 2);
    save_rules(&admin, "/settings/rules", &[("step", "2"), ("effective_at", "2026-07-01")]);
    save_rules(&admin, "/settings/rules", &[("jigo", "white_wins")]);
    assert_says(&admin.words("/settings/rules"), "Other rules begin on 1 Jul 2026");
    save_rules(&admin, "/settings/rules?version=1", &[("shodan_points", "210")]);
    assert_has(&club.get("/rules").ok(), json!({"step": 1, "jigo": "white_wins", "shodan_points": 200}));

    club.set_time("2026-07-01T12:00+09:00");
    assert_has(&club.get("/rules").ok(), json!({"step": 2, "jigo": "white_wins", "shodan_points": 210}));
}

#[test]
fn rules_for_a_later_date_leave_other_coming_rules_their_edits() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    club.win(1, 2);
    save_rules(&admin, "/settings/rules", &[("step", "2"), ("effective_at", "2026-07-01")]);
    save_rules(&admin, "/settings/rules", &[("shodan_points", "210"), ("effective_at", "2026-09-01")]);
    save_rules(&admin, "/settings/rules", &[("jigo", "white_wins"), ("effective_at", "2026-08-01")]);
    save_rules(&admin, "/settings/rules", &[("settlement", "day"), ("effective_at", "2026-09-01")]);
    let coming = json!([
        {"step": 2, "jigo": "no_change", "shodan_points": 200},
        {"step": 2, "jigo": "white_wins", "shodan_points": 200},
        {"step": 2, "jigo": "white_wins", "shodan_points": 210, "settlement": "day"},
    ]);
    assert_has(&club.get("/rules/history").ok()["items"], coming);
}

#[test]
fn a_rank_dated_today_corrects_todays_promotion_and_an_earlier_one_is_asked_about() {
    let club = TestClub::with_members();
    club.patch("/members/1", json!({"rank": "1k"})).ok();
    assert_eq!(club.patch("/members/1", json!({"rank": "2k", "rank_since": "2026-06-10"})).ok()["rank"], "2k");

    let desk = club.device("desk");
    let earlier =
        desk.form("/members/1/edit", "/members/1").send(&desk, &[("rank", "4k"), ("rank_since", "2026-01-01")]);
    assert_says(&earlier.words(), "goes only into the history");
}

#[test]
fn raising_by_a_negative_amount_is_refused() {
    let club = TestClub::with_members();
    let form = [("how", "raise"), ("amount", "−5"), ("reason", "review")];
    assert_eq!(club.device("admin").submit("/members/1/adjustments", &form).status, 422);
    assert_eq!(club.points()[0], 171);
}

#[test]
fn a_merge_shows_what_the_duplicate_has_and_keeps_it() {
    let club = TestClub::new();
    let admin = club.device("admin");
    club.add(json!({"name": "Ann Lee", "points": 100}));
    club.patch("/members/1", json!({"active": false})).ok();
    club.add(json!({"name": "Ann Li", "points": 100, "rank": "9k", "number": "77"}));
    club.post("/members/2/adjustments", json!({"delta": 20, "reason": "review"})).ok();
    let before = club.list("/members");

    let preview = admin.form("/members/2/edit", "/members/2/merge").send(&admin, &[("into", "Ann Lee")]);
    assert_says(&preview.words(), "Their adjustments of points The rank 9k The card number 77 Being active");
    let merge = Form::all_in(&preview.text()).remove(0);
    assert_says(&merge.unticking("keep", "adjustments").send(&admin, &[]).words(), "Afterwards Points 100 pts");
    merge.send(&admin, &[("confirmed", "1")]).leads_to();
    assert_has(&club.list("/members"), json!([{"points": 120, "rank": "9k", "number": "77", "active": true}]));

    club.post("/members/2/unmerge", json!({})).ok();
    assert_eq!(club.list("/members"), before);
}

#[test]
fn a_previewed_merge_is_refused_once_the_member_who_stays_has_changed() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    let merge = Form::all_in(&admin.submit("/members/4/merge", &[("into", "103")]).text()).remove(0);
    club.post("/members/3/merge", json!({"into": 1})).ok();
    assert_eq!(merge.send(&admin, &[("confirmed", "1")]).status, 412);
}

#[test]
fn turning_a_result_round_drops_the_margin_and_swapping_the_names_keeps_the_winner() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    let correct = |changes: &[(&str, &str)]| desk.form("/games/1", "/games/1").send(&desk, changes);
    club.play(json!({"black": 1, "white": 2, "result": "B+3.5"}));

    correct(&[("black", "井上 花"), ("white", "青木 一郎")]).leads_to();
    assert_has(&club.get("/games/1").ok(), json!({"winner": 1, "result": "W+3.5"}));
    correct(&[("result", "B")]).leads_to();
    assert_has(&club.get("/games/1").ok(), json!({"winner": 2, "margin": null}));
    assert_says(&correct(&[("black", "103")]).words(), "no longer one of the two players");
}

#[test]
fn a_past_months_standings_have_the_members_of_that_month() {
    let club = TestClub::with_members();
    club.set_time("2026-08-01T12:00+09:00");
    club.add(json!({"name": "Late", "points": 300}));
    club.patch("/members/4", json!({"active": false})).ok();
    let listed = |period| column(&column(&club.list(&format!("/standings?{period}")), "member"), "id");
    assert_eq!(listed("from=2026-06-01&to=2026-06-30"), json!([3, 1, 2, 4]));
    assert_eq!(listed("from=2026-08-01&to=2026-08-31"), json!([5, 3, 1, 2]));

    club.set_time("2026-10-01T12:00+09:00");
    for (method, path, body) in
        [("PATCH", "/members/4", r#"{"active": true}"#), ("PATCH", "/members/2", r#"{"active": false}"#)]
    {
        club.send(method, path, body).ok();
    }
    club.set_time("2026-12-01T12:00+09:00");
    for member in [1, 2] {
        club.post(&format!("/members/{member}/erase"), json!({})).ok();
    }
    assert_eq!(listed("from=2026-08-01&to=2026-08-31"), json!([5, 3, 1, 2]));
    assert_eq!(listed("from=2026-11-01&to=2026-11-30"), json!([5, 3, 1, 4]));
}

/// Member 1 has no rank of their own, and goes 27–5 against equals and betters.
fn club_with_a_rising_member() -> TestClub {
    let club = TestClub::new();
    club.add(json!({"name": "Rising", "points": 160}));
    for opponent in 0..32 {
        let id = club.add(json!({"name": format!("Opponent {opponent}"), "points": 170}));
        let (winner, loser) = if opponent % 7 == 0 { (id, 1) } else { (1, id) };
        club.win(winner, loser);
    }
    club
}

#[test]
fn games_that_have_moved_a_rank_by_points_do_not_promote_again() {
    let club = club_with_a_rising_member();
    club.post("/members/1/adjustments", json!({"delta": 20, "reason": "advice"})).ok();
    assert_has(&club.get("/members/1/promotion").ok(), json!({"rank": "1d", "to_rank": null, "games": []}));
}

#[test]
fn advice_that_was_taken_is_not_given_again() {
    let club = club_with_a_rising_member();
    let admin = club.device("admin");
    let advice = || club.list("/advice")[0].clone();
    let before = advice();
    let delta = before["suggested_change"].to_string();
    admin.form("/standings/advice", "/standings/advice/1").send(&admin, &[("delta", &delta)]).leads_to();
    let moved = advice()["estimate"].as_f64().unwrap() - before["estimate"].as_f64().unwrap();
    assert!(moved.abs() < 1.0 && advice()["suggested_change"] == 0, "{before} became {}", advice());
}

#[test]
fn an_erased_name_leaves_file_names_and_the_notes_that_keep_a_surname_are_listed() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    let record = "(;PB[青木 一郎]PW[井上 花]RE[B+R]DT[2026-06-01])";
    club.import("source=青木一郎-井上花.sgf", record);
    club.patch("/members/3", json!({"note": "青木さんの紹介"})).ok();

    let erased = admin.submit("/members/1/erase", &[("sure", "1")]);
    for page in ["/imports", "/imports/1", "/games/changes"] {
        assert!(!admin.words(page).contains("一郎"), "{page}");
    }
    assert_says(&erased.words(), "The note or the details of 上田 実");
    assert_eq!(club.import("source=青木一郎-井上花.sgf", record)["counts"]["added"], 0);
}

#[test]
fn the_log_on_the_pages_has_more_than_games() {
    let club = TestClub::with_members();
    club.patch("/members/1", json!({"rank": "2k"})).ok();
    club.post("/members/2/adjustments", json!({"delta": 4, "reason": "review"})).ok();
    club.put("/rules", json!({"system": "ryokuseikai", "settlement": "month"})).ok();
    club.post("/members/4/merge", json!({"into": 3})).ok();
    let log = club.device("admin").words("/games/changes");
    for expected in ["Rank: 2k", "By: 4 Reason: review", "at once → from the next month", "merged 江藤 望 / 上田 実"]
    {
        assert_says(&log, expected);
    }
}

#[test]
fn a_row_of_the_clubs_own_table_takes_the_words_of_the_game_and_may_be_blank() {
    let club = TestClub::new();
    let rows = [
        ("system", "table"),
        ("rows[0].stones", "互先"),
        ("rows[2].from", "１０"),
        ("rows[2].stones", "二子"),
        ("rows[2].komi", "逆3"),
    ];
    save_rules(&club.device("admin"), "/settings/rules", &rows);
    assert_has(&club.get("/rules").ok()["rows"], json!([{"nigiri": true}, {"from": 10, "stones": 2, "komi": -3}]));
}

#[test]
fn japanese_messages_have_no_english_from_the_json_reader() {
    let club = TestClub::new();
    for body in [r#"{"name": "Ann", "points": "many"}"#, r#"{"name": "Ann", "pints": 1}"#, r#"{"name": "#] {
        let problem = club.send("POST", "/members?lang=ja", body).text();
        assert!(!["expected", "invalid type", "EOF"].iter().any(|english| problem.contains(english)), "{problem}");
    }
    let (status, message) = Program::on(&club.database).with("LC_ALL", "ja_JP.UTF-8").run(&["import", "missing.csv"]);
    assert!(status != 0 && !message.is_ascii() && !message.contains("No such file"), "{message}");
}
