use proptest::prelude::*;

use crate::support::*;

#[test]
fn the_weaker_member_takes_black_and_a_win_moves_the_komi_by_two() {
    let club = TestClub::with_members();
    let expected = json!({
        "system": "ryokuseikai", "black": {"id": 2, "name": "井上 花", "points": 150}, "white": {"id": 1, "points": 171},
        "difference": 21, "stones": 3, "komi": 1, "nigiri": false, "board": 19, "placement": ["Q16", "D4", "Q4"],
        "name": "三子", "name_from_stronger": "向三子", "text": "井上 花 takes Black with 3 stones and gives 1 point of komi.",
    });
    assert_has(&club.get("/handicap?a=青木一郎&b=井上花").ok(), expected);
    club.win(2, 1);
    assert_has(&club.get("/handicap?a=2&b=1").ok(), json!({"difference": 19, "stones": 3, "komi": 3}));
}

#[test]
fn plain_text_is_one_line_in_the_language_asked_for() {
    let club = TestClub::with_members();
    let plain = club.with_header("accept", "text/plain");
    let japanese = "井上 花さんの黒番、三子、黒コミ1目です。\n";
    for accepted in ["text/plain", "text/plain; charset=utf-8", "text/plain;charset=UTF-8, */*;q=0.1"] {
        assert_eq!(
            club.with_header("accept", accepted).get("/handicap?a=1&b=2&lang=ja").text(),
            japanese,
            "{accepted}"
        );
    }
    for accepted in ["*/*", "application/json, text/plain, */*", "application/json; charset=utf-8, text/plain;q=0.5"] {
        assert!(club.with_header("accept", accepted).get("/handicap?a=1&b=2").ok().is_object(), "{accepted}");
    }
    assert_eq!(
        plain.with_header("accept-language", "fr, en;q=0.5, ja-JP;q=0.8").get("/handicap?a=1&b=2").text(),
        japanese
    );
    club.patch("/club", json!({"language": "ja"})).ok();
    assert_eq!(plain.get("/handicap?a=1&b=2").text(), japanese);
    assert!(
        plain.with_header("accept-language", "ja").get("/handicap?a=1&b=2&lang=en").text().starts_with("井上 花 takes")
    );
}

#[test]
fn between_equals_whoever_had_white_last_is_proposed_for_black() {
    let club = TestClub::with_members();
    let equal = club.add(json!({"name": "小川 均", "points": 171}));
    assert_has(&club.get("/handicap?a=5&b=1").ok(), json!({"nigiri": true, "name": "互先", "black": {"id": 5}}));
    club.play(json!({"black": equal, "white": 1, "result": "jigo"}));
    assert_has(&club.get("/handicap?a=5&b=1").ok(), json!({"nigiri": true, "black": {"id": 1}}));
}

#[test]
fn the_terms_of_an_earlier_day_use_that_days_points_and_rules() {
    let club = TestClub::with_members();
    club.win_at(2, 1, "2026-05-01T10:00");
    club.win_at(2, 1, "2026-05-02");
    club.put("/rules", json!({"system": "points-12"})).ok();
    let at = |at: &str| club.get(&format!("/handicap?a=1&b=2&at={at}")).ok();
    assert_has(&at("2026-05-01T09:59"), json!({"system": "ryokuseikai", "difference": 21}));
    assert_has(&at("2026-05-01"), json!({"difference": 19}));
    assert_has(&at(""), json!({"system": "points-12", "difference": 17}));
}

#[test]
fn small_boards_divide_the_difference() {
    let club = TestClub::with_members();
    assert_has(
        &club.get("/handicap?a=1&b=2&board=13").ok(),
        json!({"stones": 2, "komi": 4, "placement": ["K10", "D4"]}),
    );
    assert_has(&club.get("/handicap?a=1&b=2&board=9").ok(), json!({"stones": 0, "komi": -4}));
    club.get("/handicap?a=1&b=2&board=15").invalid(&["board"]);
}

#[test]
fn a_rank_system_uses_the_declared_rank_or_else_that_of_the_points() {
    let club = TestClub::with_members();
    club.add(json!({"name": "小川 均", "rank": "2d", "points": 100}));
    assert_has(
        &club.get("/handicap?a=1&b=5&system=amateur").ok(),
        json!({"black": {"id": 1, "rank": "3k"}, "stones": 4, "komi": 0}),
    );
    assert_has(&club.get("/handicap?a=1&b=5&system=even").ok(), json!({"nigiri": true, "stones": 0, "komi": 6.5}));
}

#[test]
fn a_pair_goes_round_its_cycle_and_starts_again_when_the_gap_changes() {
    let club = TestClub::new();
    club.put("/rules", json!({"system": "oteai"})).ok();
    club.add(json!({"name": "Senior", "rank": "3d"}));
    club.add(json!({"name": "Junior", "rank": "2d"}));
    let blacks: Vec<Value> = (0..4).map(|_| club.win(1, 2)["players"][0]["id"].clone()).collect();
    assert_eq!(blacks, [2, 1, 2, 2]);
    let next = |query: &str| club.get(&format!("/handicap?a=1&b=2{query}")).ok();
    assert_has(&next(""), json!({"name": "先相先", "reading": "sen-ai-sen", "game": 2, "black": {"id": 1}}));
    assert_has(&next("&order=BBW"), json!({"game": 2, "black": {"id": 2}}));
    assert_has(&next("&game=7"), json!({"game": 1, "black": {"id": 2}}));

    // Both rise, so the gap is as it was, but it has changed in between.
    club.patch("/members/1", json!({"rank": "4d"})).ok();
    club.patch("/members/2", json!({"rank": "3d"})).ok();
    assert_has(&next(""), json!({"name": "先相先", "game": 1}));
}

#[test]
fn a_gap_read_from_points_restarts_the_cycle_too() {
    let club = TestClub::new();
    club.add(json!({"name": "Senior", "points": 231}));
    club.add(json!({"name": "Junior", "points": 205}));
    let next = || club.get("/handicap?a=1&b=2&system=edo").ok();
    club.win(1, 2);
    club.win(1, 2);
    assert_has(&next(), json!({"name": "先二", "game": 1, "stones": 0}));
    club.win(1, 2);
    assert_has(&next(), json!({"name": "先二", "game": 2, "stones": 2}));
}

#[test]
fn systems_answer_with_no_members_and_no_token() {
    let club = TestClub::new();
    let anyone = club.anonymous();
    assert_eq!(anyone.list("/systems").as_array().unwrap().len(), 12);
    let terms = anyone.get("/systems/oteai/handicap?difference=1&game=2").ok();
    assert_has(&terms, json!({"weaker_plays": "white", "stones": 0, "name_from_stronger": "向先相先"}));
    assert_has(
        &anyone.get("/systems/ryokuseikai/handicap?difference=0").ok(),
        json!({"nigiri": true, "weaker_plays": "black"}),
    );
    let table = anyone.get("/systems/ryokuseikai/table?max_difference=7").ok();
    assert_eq!(column(&table, "komi"), json!([0, -1, -2, -3, -4, -5, 5, 4]));
    anyone.get("/systems/ryokuseikai/handicap?difference=-1").invalid(&["difference"]);
    anyone.get("/systems/elo/table").refused(404, "system_not_found");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn swapping_the_two_members_changes_only_the_colours_proposed_for_an_even_game(points in [150..230_i64, 150..230], winners in prop::collection::vec(1..=2_i64, 0..4)) {
        let club = TestClub::new();
        club.add(json!({"name": "A", "points": points[0]}));
        club.add(json!({"name": "B", "points": points[1]}));
        for winner in winners {
            club.win(winner, 3 - winner);
        }
        for system in column(&club.list("/systems"), "name").as_array().unwrap().iter().map(|name| name.as_str().unwrap()) {
            for variation in ["", "board=9", "board=13&game=2", "order=BBW&game=3"] {
                let answers = ["a=1&b=2", "a=2&b=1"].map(|pair| {
                    let mut answer = club.get(&format!("/handicap?{pair}&system={system}&{variation}")).ok();
                    let is_proposal = answer["name"] == "互先";
                    answer.as_object_mut().unwrap().retain(|field, _| !(is_proposal && ["black", "white", "text"].contains(&field.as_str())));
                    answer
                });
                prop_assert_eq!(&answers[0], &answers[1]);
            }
        }
    }
}
