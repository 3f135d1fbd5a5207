//! The club's site.

use std::collections::BTreeMap;

use regex::Regex;

use super::*;

/// It stands in all that is private.
const MARK: &str = "zq";

fn site(club: &Client, query: &str) -> BTreeMap<String, String> {
    files_of(club.get(&format!("/site.zip?{query}")).bytes)
}

fn words_of(page: &str) -> String {
    let text = Regex::new("<[^>]*>").unwrap().replace_all(page, " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Members 1 to 3 may be on the site. Then come one who is marked, a child, a guest, a leaver, one who is erased and
/// one who is merged into the first. All of them play in each kind of event.
fn club_with_secrets() -> TestClub {
    let club = TestClub::new();
    club.patch("/club", json!({"name": "<b>Club", "prices": [{"name": "zq dues", "amount": 777, "per": "year"}]})).ok();
    let names = ["Aoki Azq", "Aoki Bzq", "Cho Czq", "zq A", "zq B", "zq C", "zq D", "zq E", "zq F"];
    for (name, id) in names.into_iter().zip(1..) {
        club.add(json!({
            "name": name, "points": 100 + id, "reading": "zq", "number": format!("zq{id}"), "note": "zq", "guest": id == 6,
            "aliases": [format!("zq alias {id}")], "details": {"zq": "zq"}, "latin_name": "Zq Zq", "not_on_site": id == 4,
            "groups": Vec::from_iter((id == 5).then_some("zq children")),
        }));
        club.post(&format!("/members/{id}/adjustments"), json!({"delta": 1, "reason": "zq"})).ok();
        club.post("/payments", json!({"member": id, "price": "zq dues"})).ok();
    }
    club.put("/groups/zq children", json!({"not_on_site": true})).ok();
    for (format, event) in ["league", "swiss", "knockout", "teams"].into_iter().zip(1..) {
        let mut draft = json!({"name": "<u>Cup", "format": format});
        if format == "teams" {
            draft = json!({"name": "<u>Cup", "format": "league", "team_size": 2});
        }
        club.post("/tournaments", draft).ok();
        for member in 1..=8 {
            let entry = if format == "teams" { json!({"team": format!("T{}", member % 4)}) } else { json!({}) };
            club.put(&format!("/tournaments/{event}/entrants/{member}"), entry).ok();
        }
        let round = club.post(&format!("/tournaments/{event}/rounds"), json!({})).ok();
        for pairing in round["pairings"].as_array().unwrap() {
            let [winner, loser] = ["black", "white"].map(|color| &pairing[color]["id"]);
            club.play(json!({"winner": winner, "loser": loser, "tournament": event, "note": "zq"}));
        }
    }
    for opponent in 2..=9 {
        club.play(json!({"winner": if opponent == 9 { 2 } else { 1 }, "loser": opponent, "note": "zq", "event": "zq"}));
    }
    club.patch("/members/7", json!({"active": false})).ok();
    club.post("/members/8/erase", json!({})).ok();
    club.post("/members/9/merge", json!({"into": 1})).ok();
    club
}

#[test]
fn nothing_private_is_on_the_site_and_nothing_is_fetched() {
    let club = club_with_secrets();
    let (fetches, links) = (r"<script|<form|<[biu]>|src=|url\(|@import|https?:", r##"href="([^"#]+)"##);
    let [fetches, links] = [fetches, links].map(|pattern| Regex::new(pattern).unwrap());
    for query in ["lang=en", "lang=ja"] {
        let site = site(&club, query);
        assert_eq!(
            Vec::from_iter(site.keys().map(|name| name.trim_end_matches(".html"))).join(" "),
            "event-1 event-2 event-3 event-4 index member-1 member-2 member-3 rules site.css table"
        );
        for (name, text) in &site {
            assert_lacks(&text.to_lowercase(), MARK);
            assert_eq!(fetches.find(text), None, "{name}");
            assert!(links.captures_iter(text).all(|link| site.contains_key(&link[1])), "{name}");
        }
    }
    // The site's names stay its own.
    assert_says(&club.get("/standings?from=2026-04-01&to=2027-03-31").text(), "Aoki Azq");
}

#[test]
fn a_card_has_the_clubs_own_figures_and_no_name_of_those_left_out() {
    let club = club_of(&["Aoki Taro", "Aoki Jiro", "Ueda Hana"]);
    club.patch("/members/3", json!({"not_on_site": true})).ok();
    for loser in [2, 3] {
        club.win(1, loser);
    }
    let site = site(&club, "");
    assert_says(&words_of(&site["index.html"]), "1 Aoki(T) 102 2–0 +2 2 Aoki(J) 99 0–1 −1 As of");
    let card = words_of(&site["member-1.html"]);
    assert!(Regex::new(r"Unnamed .* 102 .* Aoki\(J\) .* 101 .* 100").unwrap().is_match(&card), "{card}");
    assert_says(&site["member-1.html"], "<svg class=\"chart\"");
}

#[test]
fn whole_names_and_guests_are_asked_for_and_bring_nobody_who_is_marked() {
    let club = club_with_secrets();
    let site = site(&club, "whole_names&guests");
    let all = Vec::from_iter(site.values().map(String::as_str)).concat();
    assert_eq!(
        ["Aoki Azq", "zq A", "zq B", "zq C", "zq D", "zq E", "zq F"].map(|name| all.contains(name)),
        [true, false, false, true, false, false, false]
    );
}

#[test]
fn the_mark_goes_with_a_merge_and_with_an_exported_roster() {
    let club = club_of(&["Aoki Taro", "Aoki T"]);
    club.device("desk").submit("/members/2/site", &[("not_on_site", "1")]).leads_to();
    let marks = |club: &Client| column(&club.list("/members"), "not_on_site");
    club.post("/members/2/merge", json!({"into": 1})).ok();
    assert_eq!(marks(&club), json!([true]));
    club.post("/members/2/unmerge", json!({})).ok();
    assert_eq!(marks(&club), json!([false, true]));

    for language in ["en", "ja"] {
        let other = TestClub::new();
        other.import("", club.get(&format!("/exports/members.csv?lang={language}")).bytes);
        assert_eq!(marks(&other), json!([false, true]));
    }
}
