//! Saying it as the tradition does.

use crate::support::*;

fn club_playing(rules: Value, ranks: [&str; 2]) -> TestClub {
    let club = TestClub::new();
    club.put("/rules", rules).ok();
    club.patch("/club", json!({"language": "ja"})).ok();
    for (name, rank) in ["甲", "乙"].into_iter().zip(ranks) {
        club.add(json!({"name": name, "rank": rank}));
    }
    club
}

#[test]
fn even_games_with_no_komi_draw_the_colours_only_once() {
    let club = club_playing(json!({"system": "oteai", "even_komi": 0}), ["3d", "3d"]);
    assert_eq!(club.get("/handicap?a=1&b=2").ok()["nigiri"], true);
    club.play(json!({"black": 1, "white": 2, "result": "B"}));
    let second = club.get("/handicap?a=1&b=2").ok();
    assert_has(&second, json!({"nigiri": false, "black": {"id": 2}}));
    assert!(!second["text"].as_str().unwrap().contains("ニギリ"));
}

#[test]
fn the_sentence_and_the_sheet_name_the_cycle() {
    let club = club_playing(json!({"system": "oteai", "order": "BWB"}), ["3d", "4d"]);
    club.play(json!({"black": 1, "white": 2, "result": "B"}));
    let second = club.get("/handicap?a=1&b=2").ok();
    assert_eq!(second["text"], "先相先の第2局（全3局）です。乙さんの黒番、コミなしです。");
    let admin = club.device("admin");
    assert_says(&admin.words("/?a=1&b=2"), "先相先の上手先番・コミなし 先相先の第2局（全3局）");
    assert_eq!(club.post("/room/boards", json!({"a": 1, "b": 2})).ok()["summary"], "先相先の上手先番・コミなし");
    assert_says(&admin.words("/settings/rules"), "黒・黒・白（先先先）");
}

#[test]
fn a_finished_series_shows_its_score_and_the_new_terms() {
    let club = club_playing(json!({"system": "oteai"}), ["3d", "3d"]);
    club.post("/series", json!({"a": 1, "b": 2, "margin": 3, "stop_on_change": true})).ok();
    for _ in 0..3 {
        club.play(json!({"winner": 1, "loser": 2, "series": 1}));
    }
    let page = club.device("desk").words("/series/1");
    assert_says(&page, "成績 甲さんの3勝0敗 新しい手合 乙さんの先相先");
    assert!(!page.contains("五分"));
}

#[test]
fn ogs_lowers_white_when_it_rates_black() {
    let club = TestClub::new();
    club.add(json!({"name": "Black", "rank": "10k"}));
    club.add(json!({"name": "White", "rank": "1k"}));
    club.play(json!({"black": 1, "white": 2, "result": "B", "stones": 9, "komi": 0.5}));
    let black = club.list("/ratings/ogs")[1]["rating"].as_f64().unwrap();
    assert!((black - 1417.2).abs() < 0.05, "{black}");
}
