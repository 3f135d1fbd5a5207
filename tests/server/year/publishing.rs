use super::*;

fn club_in_japanese() -> TestClub {
    let club = TestClub::with_members();
    club.patch("/club", json!({"name": "ことり囲碁クラブ", "language": "ja"})).ok();
    club.win_at(3, 4, "2026-06-03");
    club.win(2, 1);
    club.play(json!({"players": [2, 3], "outcome": "jigo", "board": 13, "stones": 2, "komi": 0}));
    club
}

#[test]
fn a_days_text_has_those_who_played_and_their_games() {
    let club = club_in_japanese();
    insta::assert_snapshot!("day", club.get("/results.txt?from=2026-06-10&to=2026-06-10").text());
}

#[test]
fn a_periods_text_has_the_standings_and_its_page_the_games_too() {
    let club = club_in_japanese();
    insta::assert_snapshot!("month", club.get("/results.txt?from=2026-06-01&to=2026-06-30").text());
    let page = club.get("/results.html?from=2026-06-01&to=2026-06-30");
    assert_says(&page.words(), "2026年6月3日（水） ○上田 実 – ●江藤 望");
    assert!(["href", "src=", "url(", "@import", "<script"].iter().all(|outside| !page.text().contains(outside)));
    assert_says(&club.get("/results.txt?from=2026-01-01&to=2026-01-01").text(), "対局はありません");
    club.get("/results.html?from=2026-06-02&to=2026-06-01").invalid(&["to"]);
}

#[test]
fn the_text_says_what_is_not_settled_and_ranks_nobody_who_was_erased() {
    let club = TestClub::with_members();
    club.put("/rules", json!({"system": "ryokuseikai", "settlement": "month"})).ok();
    club.win(1, 2);
    club.post("/members/2/erase", json!({})).ok();
    let text = club.get("/results.txt?from=2026-06-01&to=2026-06-30").text();
    assert_says(&text, "171 pts (+1), +1 not settled");
    assert!(!text.contains("150 pts"), "{text}");
}

#[test]
fn short_names_leave_no_whole_name() {
    let club = club_in_japanese();
    for name in ["青木　二郎", "青木 二葉", "佐々木三郎", "田中四郎", "Ann Lee", "bobby"] {
        let added = club.add(json!({"name": name, "points": 100}));
        club.win(added, 4);
    }
    let text = club.get("/results.txt?short_names").text();
    let names: Vec<&str> = text.lines().filter_map(|line| line.split_once(". ")?.1.split('　').next()).collect();
    assert_eq!(names, ["上田", "青木(一)", "井上", "江藤", "青木(二1)", "青木(二2)", "佐々木", "田中", "Ann", "bobby"]);
    let page = club.get("/results.html?short_names").text();
    assert!(["一郎", "三郎", "Lee", " 花"].iter().all(|rest| !page.contains(rest)), "{page}");
}

#[test]
fn a_tournament_is_published_by_class_and_round() {
    let club = club_in_japanese();
    club.post("/tournaments", json!({"name": "夏の大会", "format": "swiss"})).ok();
    for (member, class) in [(1, "A"), (3, "A"), (2, "B"), (4, "B")] {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({"class": class})).ok();
    }
    club.post("/tournaments/1/rounds", json!({})).ok();
    for (winner, loser) in [(1, 3), (4, 2)] {
        club.play(json!({"winner": winner, "loser": loser, "tournament": 1}));
    }
    club.post("/tournaments/1/finish", json!({})).ok();
    insta::assert_snapshot!("tournament", club.get("/results.txt?tournament=1&short_names").text());
    assert_says(&club.get("/results.html?tournament=1").words(), "○青木 一郎 – ●上田 実");
    club.get("/results.txt?tournament=1&from=2026-06-01").invalid(&["tournament"]);
    club.get("/results.txt?tournament=2").refused(404, "tournament_not_found");
}
