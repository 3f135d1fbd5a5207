//! What the pages and the printer make of a club's ranks.

use super::*;

const RULES: &str = "/settings/rules";

#[test]
fn four_lines_make_a_ladder_and_stand_as_four_lines_again() {
    let club = TestClub::new();
    let admin = club.device("admin");
    let lines = [("30級", "17級", "1"), ("16k", "7k", "２"), ("6級", "1級", "5"), ("初段", "七段", "10")];
    let boxes: Vec<(String, &str)> = (0..)
        .zip(lines)
        .flat_map(|(line, (first, last, width))| {
            [("first", first), ("last", last), ("width", width)]
                .map(|(name, value)| (format!("ranks[{line}].{name}"), value))
        })
        .collect();
    let mut typed: Vec<(&str, &str)> = boxes.iter().map(|(name, value)| (name.as_str(), *value)).collect();
    typed.push(("save", "1"));
    admin.form(&format!("{RULES}?example=ladder"), RULES).send(&admin, &typed).leads_to();
    assert_eq!(club.get("/rules").ok()["rank_table"], ladder()["rank_table"]);
    assert_says(&admin.words(RULES), "1 for 30k to 17k, 2 for 16k to 7k, 5 for 6k to 1k, 10 for 1d to 7d");

    let twice = admin.form(RULES, RULES).send(&admin, &[("ranks[1].first", "17k"), ("save", "1")]);
    assert_says(&twice.text(), "data-field=\"ranks[1].first\"");
    assert_says(&twice.words(), "Line 2. The table has this name twice. (17k)");
}

#[test]
fn the_form_saves_any_rules_as_they_are() {
    let mut own = ranks_by_hand();
    own["rank_table"][5]["counts_as"] = json!("1d");
    own["rank_table"][10]["start"] = json!(14);
    let rows = json!([{"from": 0, "stones": 0, "komi": 6.5}, {"from": 2, "stones": 2, "komi": 0}]);
    let everything = json!({
        "system": "table", "rows": rows, "gap_in": "ranks", "max_stones": 5, "lowest_points": -3, "run": {"games": 4, "step": 2},
        "no_komi_from_stones": 3, "unrated_from_stones": 6, "promotion_period": {"min_games": 9, "up_at": 60},
    });
    for rules in [ladder(), own, everything] {
        let club = club_with(rules, &[]);
        let (admin, mut before) = (club.device("admin"), club.get("/rules").ok());
        admin.form(RULES, RULES).send(&admin, &[("save", "1")]).leads_to();
        before["id"] = json!(2);
        assert_eq!(club.get("/rules").ok(), before);
    }
}

#[test]
fn each_example_keeps_the_members_ranks_and_can_be_tried_first() {
    for example in ["ryokuseikai", "table", "ranks", "ladder", "run"] {
        let club = club_with(json!({"system": "ryokuseikai"}), &["2d", "3k"]);
        let admin = club.device("admin");
        let form = admin.form(&format!("{RULES}?example={example}"), RULES);
        let tried = form.send(&admin, &[("try_a", "Member A"), ("try_b", "Member B"), ("try_result", "b")]);
        assert_says(&tried.words(), "Member B takes Black with");
        assert_eq!(club.points(), [216, 172]);

        if ["ladder", "run"].contains(&example) {
            assert_says(
                &form.send(&admin, &[("save", "1")]).words(),
                "2 member(s) get another rank: Member B goes from 3k to 9d",
            );
            form.send(&admin, &[("save", "1"), ("keep_ranks", "1")]).leads_to();
        } else {
            form.send(&admin, &[("save", "1")]).leads_to();
        }
        assert_eq!(club.get("/handicap?a=1&b=2&system=amateur").ok()["difference"], 4, "{example}");
        assert_says(&admin.words("/print/rules"), "Say that B wins.");
    }
}

#[test]
fn a_system_that_is_written_out_in_rows_gives_the_same_terms() {
    for system in [json!({"system": "amateur", "max_stones": 9}), json!({"system": "points-12", "max_stones": 7})] {
        let club = club_with(system, &[]);
        let table = || column(&club.list("/systems/club/table"), "summary");
        let (admin, before) = (club.device("admin"), table());
        let in_rows = admin.form(RULES, RULES).send(&admin, &[("as_rows", "1")]);
        in_rows.form(RULES).send(&admin, &[("save", "1")]).leads_to();
        assert_eq!((club.get("/rules").ok()["system"].as_str(), table()), (Some("table"), before));
    }
}

/// Where members' strengths are shown.
const PAGES: [&str; 17] = [
    "/",
    "/?a=1",
    "/?a=1&b=2",
    "/?game=1",
    "/?q=Member",
    "/?newcomer=1",
    "/members",
    "/members/1",
    "/members/1/edit",
    "/standings",
    "/games",
    "/games/1",
    "/wall",
    "/print/cards",
    "/print/report",
    "/print/table",
    "/handicap?a=Member+A&b=Member+B",
];

#[test]
fn a_club_that_goes_by_rank_sees_no_points() {
    let mut rules = ranks_by_hand();
    rules["rank_table"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .zip(7700..)
        .for_each(|(row, from)| row["from"] = json!(from));
    let club = club_with(rules, &["特2", "2"]);
    club.win(1, 2);
    let admin = club.device("admin");
    for page in PAGES.into_iter().chain(["/print/rules"]) {
        let words = admin.words(page);
        for of_points in ["770", "Points", " pts", "the points", "no points"] {
            assert!(!words.contains(of_points), "{page} has {of_points}: {words}");
        }
    }
    assert_says(&admin.words("/standings"), "特2");
}

#[test]
fn points_below_zero_have_their_rank_beside_them() {
    let club = club_with(json!({"system": "ryokuseikai"}), &["25k", "24k"]);
    club.win(1, 2);
    let admin = club.device("admin");
    for page in PAGES {
        let words = admin.words(page);
        for (at, _) in words.match_indices("-69") {
            let near = &words[words.floor_char_boundary(at.saturating_sub(8))..words.floor_char_boundary(at + 18)];
            assert!(near.contains("25k"), "{page}: {near}");
        }
    }
    assert_says(&admin.words("/?game=1"), "-70 → -69 (25k)");
}

#[test]
fn on_a_ladder_the_card_marks_a_new_rank_and_the_form_gives_one() {
    let club = club_with(ladder(), &["17k", "12k"]);
    club.win(1, 2);
    let admin = club.device("admin");
    assert_says(&admin.words("/members/1"), "Promoted to 16k");
    admin.form("/members/1/edit", "/members/1").send(&admin, &[("note", "x")]).leads_to();
    assert_has(&club.get("/members/1").ok(), json!({"rank": "17k", "points": 14}));
    admin.form("/members/1/edit", "/members/1").send(&admin, &[("rank", "5k"), ("earned", "1")]).leads_to();
    assert_eq!(rank_of(&club, 1), "5k");
}

#[test]
fn last_years_results_promote_from_the_pages() {
    let club = club_with(json!({"system": "amateur", "step": 0}), &["2d", "2d"]);
    club.patch("/club", json!({"promotion": "period"})).ok();
    let admin = club.device("admin");
    admin
        .form("/settings/promotion", "/settings/promotion")
        .send(&admin, &[("promotion_period.min_games", "1")])
        .leads_to();
    club.win_at(1, 2, "2025-11-01");
    assert_says(&admin.words("/standings/promotion"), "No one does just now.");
    let page = "/standings/promotion?last_year=1";
    assert_says(&admin.words(page), "2d → 3d");
    admin.form(page, "/members/1/promotion").send(&admin, &[]).leads_to();
    assert_lacks(&admin.words(page), "2d → 3d");
    assert_eq!(club.get("/members/1").ok()["rank"], "3d");
}

#[test]
fn the_printed_rules_give_promotion_by_the_clubs_own_ranks() {
    let club = club_with(ranks_by_hand(), &[]);
    club.patch("/club", json!({"promotion": "window"})).ok();
    let words = club.device("admin").words("/print/rules");
    assert_says(&words, "From 5: 10 wins in the latest 15 games");
    assert!(!words.contains("30k"), "{words}");
}
