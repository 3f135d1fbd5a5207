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
fn short_names_leave_no_whole_name_and_cut_none_by_guess() {
    let club = club_in_japanese();
    let names = ["青木　二郎", "青木 二葉", "林健", "林健一", "長谷川清", "山田 蓮", "山田 凛", "Ann Lee", "bobby"];
    for (name, number) in names.into_iter().zip(5..) {
        let number = (name != "bobby").then(|| number.to_string());
        club.win(club.add(json!({"name": name, "points": 100, "number": number})), 4);
    }
    let short_names = || {
        let text = club.get("/results.txt?short_names").text();
        text.lines().filter_map(|line| line.split_once(". ")?.1.split('　').next()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        short_names(),
        "上田 青木(一) 井上 江藤 青木(No.5) 青木(No.6) No.7 No.8 No.9 山田(No.10) 山田(No.11) Ann #13"
    );
    let page = club.get("/results.html?short_names").text();
    assert!(["一郎", "健", "長谷", "蓮", "Lee", " 花"].iter().all(|rest| !page.contains(rest)), "{page}");

    let desk = club.device("desk");
    let form = desk.form("/standings/share?short_names=1", "/members/9/surname");
    assert_eq!(form.send(&desk, &[("surname", "長谷川清")]).status, 422);
    assert_says(form.send(&desk, &[("surname", "長谷川")]).leads_to(), "short_names=1");
    assert_says(&short_names(), "No.8 長谷川 山田");
    assert_eq!(club.get("/members/長谷川清").ok()["name"], "長谷川 清");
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
