//! The pages as plain HTTP. How they look and behave in a browser is tested in `tests/browser`.

use teai::internal::Options;

use crate::support::*;

const PUBLIC: &str =
    "/members /members/1 /games /games/1 /standings /wall /series /series/1 /print/table /print/cards /print/report";
const MARKUP: &str = "<i>\"x\"</i>";

/// Markup stands wherever a person can type.
fn busy_club(options: Options) -> TestClub {
    let club = TestClub::with(options, |_| Vec::new());
    club.add(json!({"name": MARKUP, "reading": MARKUP, "number": MARKUP, "points": 100, "note": "secret", "aliases": ["secret"]}));
    club.add(json!({"name": "Ann", "points": 120}));
    club.patch("/club", json!({"name": MARKUP})).ok();
    club.post("/series", json!({"a": 1, "b": 2})).ok();
    club.play(json!({"winner": 1, "loser": 2, "series": 1, "event": MARKUP, "note": "secret"}));
    club.post("/members/1/adjustments", json!({"delta": 1, "reason": "secret"})).ok();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    club.import("source=%3Ci%3E", "date,winner,loser\n2026-06-01,<i>y,Ann\n");
    club
}

fn status(client: &Client, path: &str) -> u16 {
    client.status("GET", &format!("~{path}"))
}

#[test]
fn the_public_reads_the_cards_but_no_note_reason_or_alias() {
    let club = busy_club(Options { public_read: true, ..Options::default() });
    let public = club.anonymous();
    assert_eq!(public.get("~/").leads_to(), "/standings");
    for path in PUBLIC.split_whitespace() {
        let page = public.get(&format!("~{path}"));
        assert!(page.status == 200 && !page.text().contains("secret"), "{path}");
    }
    assert!(!public.get("~/members/suggestions?q=secret").text().contains("option"));
    assert_eq!(status(&public, "/imports"), 401);
}

#[test]
fn what_people_typed_is_text_and_nothing_inline_runs() {
    let club = busy_club(Options::default());
    let admin = club.device("admin");
    let others = "/ /?a=1 /?a=1&b=2 /?game=1 /?q=%3Ci%3E /?list=regulars /?playing=1 /?arrived=1 /games/day /members/1/edit /members/suggestions /imports /imports/1 /games/changes /games?member=%3Ci%3Ez";
    for path in [PUBLIC, others].join(" ").split_whitespace() {
        let page = admin.get(&format!("~{path}"));
        assert!(page.text().contains("&#60;i&#62;") && !page.text().contains("<i>"), "{path}");
        assert!(page.header("content-security-policy").starts_with("default-src 'self';"), "{path}");
    }
}

#[test]
fn no_parameter_gives_a_500() {
    let club = busy_club(Options::default());
    let admin = club.device("admin");
    let names = "a b q game board month from to cursor member max_difference sort turn list playing left date version";
    for value in ["", "\0", "1", "-2147483648", "9999-12", "9999-12-31", "0000-01", "'%\\", "x [99999999999999999999]"]
    {
        for name in names.split(' ') {
            let fields = [("a", "1"), ("b", "2"), (name, value)];
            for path in
                "/ /games /games/day /standings /wall /members /print/table /print/cards /settings/rules".split(' ')
            {
                assert!(
                    status(&admin, &format!("{path}?{}", serde_urlencoded::to_string(fields).unwrap())) < 500,
                    "{path} {name}={value}"
                );
            }
        }
    }
}

#[test]
fn a_link_works_once_within_a_day_and_its_cookie_is_secure_only_behind_https() {
    let club = TestClub::new();
    let link = || format!("~{}", club.post("/sign-in-links", json!({"role": "desk"})).ok()["path"].as_str().unwrap());
    let (first, second, late, stranger) = (link(), link(), link(), club.anonymous());
    assert_eq!([stranger.get(&first).status, stranger.get(&first).status], [200, 200]);
    let cookie = stranger.send("POST", &first, "").header("set-cookie").to_owned();
    assert!(cookie.contains("; HttpOnly; SameSite=Lax") && !cookie.contains("Secure"), "{cookie}");
    assert_eq!(stranger.send("POST", &first, "").status, 404);
    assert!(
        stranger
            .with_header("x-forwarded-proto", "https")
            .send("POST", &second, "")
            .header("set-cookie")
            .contains("; Secure")
    );
    assert!(!club.database.all_text().contains(late.rsplit('/').next().unwrap()));
    club.set_time("2026-06-11T12:01+09:00");
    assert_eq!(stranger.send("POST", &late, "").status, 404);

    let device = club.device("desk");
    device.submit("/sign-out", &[]).leads_to();
    assert_eq!(status(&device, "/"), 401);
}

#[test]
fn a_form_from_another_site_is_refused_and_one_sent_twice_counts_once() {
    let club = TestClub::with_members();
    let (desk, form) = (club.device("desk"), [("key", "7"), ("a", "1"), ("b", "2"), ("winner", "1")]);
    for (header, value) in
        [("sec-fetch-site", "cross-site"), ("sec-fetch-site", "same-site"), ("origin", "http://example.org")]
    {
        assert_eq!(desk.with_header(header, value).submit("/desk/games", &form).status, 403);
    }
    for _ in 0..2 {
        assert_eq!(desk.with_header("origin", &club.address).submit("/desk/games", &form).leads_to(), "/?game=1");
    }
    assert_eq!(club.points()[..2], [172, 149]);
}

fn save_untouched(device: &Client, path: &str, changes: &[(&str, &str)]) {
    device.form(path, path).send(device, changes).leads_to();
}

#[test]
fn a_correction_changes_only_what_was_changed() {
    let club = TestClub::with_members();
    club.add(json!({"name": "青木 一郎", "points": 60, "allow_same_name": true}));
    club.set_time("2026-06-10T12:00:42+09:00");
    let games = [
        club.win(1, 2),
        club.play(
            json!({"black": 5, "white": 1, "result": "W+0.5", "komi": -3.5, "rated": false, "played_at": "2026-01-02"}),
        ),
        club.play(json!({"players": [3, 4], "outcome": "forfeit", "winner": 4, "board": 9})),
    ];
    let desk = club.device("desk");
    for mut game in games {
        let path = format!("/games/{}", game["id"]);
        save_untouched(&desk, &path, &[("event", "Cup")]);
        game["event"] = json!("Cup");
        assert_eq!(club.get(&path).ok(), game);
    }
    save_untouched(&desk, "/games/2", &[("result", "B"), ("margin", "３目半")]);
    assert_has(&club.get("/games/2").ok(), json!({"winner": 5, "result": "B+3.5", "komi": -3.5}));
}

#[test]
fn the_form_of_the_rules_gives_back_the_rules_that_it_shows() {
    let club = TestClub::new();
    let admin = club.device("admin");
    let all_rules = [
        json!({"system": "points-12", "points_per_stone": 10, "max_stones": 7, "step_below": {"points": 200, "step": 2}, "rated_boards": [19, 13]}),
        json!({"system": "edo", "order": "BWB", "even_komi": 0, "settlement": "month", "provisional": {"games": 5, "step": 3}}),
        json!({"system": "table", "points_per_rank": 10, "rows": [{"from": 0, "stones": 0, "komi": 6.5, "nigiri": true}, {"from": 10, "stones": 2, "komi": -3}]}),
    ];
    for rules in all_rules {
        let mut set = club.put("/rules", rules).ok();
        save_untouched(&admin, "/settings/rules", &[("save", "1")]);
        set["id"] = json!(set["id"].as_i64().unwrap() + 1);
        assert_eq!(club.get("/rules").ok(), set);
    }
}

#[test]
fn a_merge_is_previewed_and_a_namesake_is_asked_about() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    assert_eq!(admin.submit("/members", &[("name", "井上花"), ("rank", "1k")]).status, 409);
    admin.submit("/members", &[("name", "井上花"), ("rank", "1k"), ("confirmed", "1")]).leads_to();
    club.win(5, 1);
    assert!(admin.submit("/members/5/merge", &[("into", "102")]).text().contains("151 pts"));
    assert_eq!(club.points().len(), 5);
    assert_eq!(
        admin.submit("/members/5/merge", &[("into", "井上 花 [2]"), ("confirmed", "1")]).leads_to(),
        "/members/2?saved=1"
    );
    assert_eq!(club.points(), [170, 151, 205, 120]);
}

#[test]
fn a_members_form_does_not_overwrite_another_edit_but_a_game_meanwhile_is_no_conflict() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    let form = desk.form("/members/1/edit", "/members/1");
    club.win(1, 2);
    form.send(&desk, &[]).leads_to();
    club.patch("/members/1", json!({"reading": "あおき"})).ok();
    assert_eq!(form.send(&desk, &[("note", "mine")]).status, 412);
}

#[test]
fn an_emptied_box_of_terms_means_none_and_a_game_can_join_its_series_afterwards() {
    let club = TestClub::with_members();
    let desk = club.device("desk");
    club.patch("/club", json!({"uses_series": true})).ok();
    club.post("/series", json!({"a": 1, "b": 2})).ok();
    desk.submit("/desk/boards", &[("a", "1"), ("b", "2"), ("stones", "２"), ("komi", "")]).leads_to();
    desk.submit("/desk/boards/1/finish", &[("winner", "2")]).leads_to();
    save_untouched(&desk, "/games/1", &[("series", "1")]);
    save_untouched(&desk, "/games/1", &[]);
    assert_has(&club.get("/games/1").ok(), json!({"stones": 2, "komi": 0, "series": 1}));
}
