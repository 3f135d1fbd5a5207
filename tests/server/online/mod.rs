//! Games that were played online, and the site on which members read their cards.

mod members_only;
mod ogs;
mod records;
mod site;
pub mod stand_in;

use crate::support::*;

/// Oldest first, as in `2026-03-07 Ada>Ben B+R 0 6.5 19`.
fn games(club: &Client) -> Vec<String> {
    let in_a_line = |game: &Value| {
        let [black, white] = [0, 1].map(|seat| &game["players"][seat]["name"]);
        let [date, result, stones, komi, board] = ["date", "result", "stones", "komi", "board"].map(|name| &game[name]);
        format!("{date} {black}>{white} {result} {stones} {komi} {board}").replace('"', "")
    };
    club.list("/games").as_array().unwrap().iter().rev().map(in_a_line).collect()
}

fn club_of(names: &[&str]) -> TestClub {
    let club = TestClub::new();
    for name in names {
        club.add(json!({"name": name, "points": 100, "newcomer": false}));
    }
    club
}
