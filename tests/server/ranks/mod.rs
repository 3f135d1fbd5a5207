//! A club's own ranks, ladder and promotion.

mod changing;
mod clubs;
mod elsewhere;
mod newcomers;
mod pages;

use crate::support::*;

/// Each part has its names, weakest first, and their width.
fn table_of(parts: &[(Vec<String>, i64)]) -> Value {
    let (mut rows, mut from) = (Vec::new(), 0);
    for (names, width) in parts {
        for name in names {
            rows.push(json!({"name": name, "from": from}));
            from += width;
        }
    }
    rows.into()
}

fn kyu(weakest: i64, strongest: i64) -> Vec<String> {
    (strongest..=weakest).rev().map(|number| format!("{number}k")).collect()
}

fn dan(highest: i64) -> Vec<String> {
    (1..=highest).map(|number| format!("{number}d")).collect()
}

fn words(names: &str) -> Vec<String> {
    names.split(' ').map(str::to_owned).collect()
}

fn ladder() -> Value {
    let table = table_of(&[(kyu(30, 17), 1), (kyu(16, 7), 2), (kyu(6, 1), 5), (dan(7), 10)]);
    json!({"system": "amateur", "rank_table": table, "rank_follows_points": true})
}

fn ranks_by_hand() -> Value {
    json!({"system": "amateur", "step": 0, "rank_table": table_of(&[(words("5 4 3 2 1 特1 特2 特3 特4 特5 特6"), 1)])})
}

/// Member 1 has the first rank, and so on.
fn club_with(rules: Value, ranks: &[&str]) -> TestClub {
    let club = TestClub::new();
    club.put("/rules", rules).ok();
    for (letter, rank) in ('A'..).zip(ranks) {
        club.add(json!({"name": format!("Member {letter}"), "rank": rank}));
    }
    club
}

fn rank_of(club: &Client, member: i64) -> Value {
    club.get(&format!("/members/{member}")).ok()["points_rank"].clone()
}

/// The difference, the stones and the komi.
fn terms(club: &Client, a: &str, b: &str) -> (i64, i64, f64) {
    let due = club.get(&format!("/handicap?a={a}&b={b}")).ok();
    (due["difference"].as_i64().unwrap(), due["stones"].as_i64().unwrap(), due["komi"].as_f64().unwrap())
}
