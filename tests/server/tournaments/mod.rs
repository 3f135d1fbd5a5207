//! Tournaments through the API. What makes a pairing the best is tested in `tests/pairing`.

mod any_day;
mod awkward;
mod faults;
mod files;
mod formats;
mod real_events;
mod refusals;
mod soundness;
mod team_lists;
mod teams;

use crate::support::*;

/// Members 1 to `entrants`, the strongest first and ten points apart, are in tournament 1. One more is not.
fn club_with(entrants: i64, mut settings: Value) -> TestClub {
    let club = TestClub::new();
    for id in 1..=entrants + 1 {
        club.add(json!({"name": format!("Player {id}"), "points": 210 - 10 * id}));
    }
    settings["name"] = json!("Cup");
    club.post("/tournaments", settings).ok();
    for id in 1..=entrants {
        club.put(&format!("/tournaments/1/entrants/{id}"), json!({})).ok();
    }
    club
}

fn pair(club: &Client) -> Reply {
    club.post("/tournaments/1/rounds", json!({}))
}

fn by_hand(tables: &[[i64; 2]]) -> Value {
    json!({"pairings": tables.iter().map(|[black, white]| json!({"black": black, "white": white})).collect::<Vec<_>>()})
}

fn result(club: &Client, winner: i64, loser: i64) -> Reply {
    club.post("/games", json!({"winner": winner, "loser": loser, "tournament": 1}))
}

/// Each with the lower id first.
fn tables(round: &Value) -> Vec<[i64; 2]> {
    let table = |pairing: &Value| {
        let [black, white] = ["black", "white"].map(|color| pairing[color]["id"].as_i64().unwrap());
        [black.min(white), black.max(white)]
    };
    round["pairings"].as_array().unwrap().iter().map(table).collect()
}

/// The stronger wins at every table.
fn play_a_round(club: &Client) -> Value {
    let round = pair(club).ok();
    for [stronger, weaker] in tables(&round) {
        result(club, stronger, weaker).ok();
    }
    round
}

fn finish(club: &Client) -> Reply {
    club.post("/tournaments/1/finish", json!({}))
}

fn enter(club: &Client, member: i64, entry: Value) {
    club.put(&format!("/tournaments/1/entrants/{member}"), entry).ok();
}

fn withdraw(club: &Client, member: i64) {
    enter(club, member, json!({"withdrawn": true}));
}

/// Teams A, B, … of so many players each, whose ids run on from team to team.
fn club_of_teams(teams: i64, players: i64, mut settings: Value) -> TestClub {
    let club = TestClub::new();
    let roster: String = (1..=teams * players).map(|id| format!("Player {id},100\n")).collect();
    club.import("", format!("name,points\n{roster}"));
    settings["name"] = json!("Cup");
    club.post("/tournaments", settings).ok();
    for index in 0..teams * players {
        let team = char::from(b'A' + (index / players) as u8).to_string();
        enter(&club, index + 1, json!({"team": team, "seed": index % players + 1}));
    }
    club
}

/// Each team's name, after its place.
fn places_of_teams(club: &Client) -> String {
    let rows = club.list("/tournaments/1/team-standings");
    let places =
        rows.as_array().unwrap().iter().map(|row| format!("{}:{}", row["place"], row["team"].as_str().unwrap()));
    places.collect::<Vec<_>>().join(" ")
}

fn standings(club: &Client) -> Value {
    club.list("/tournaments/1/standings")
}

/// Each member's id, after their place.
fn places(club: &Client) -> String {
    let rows = standings(club);
    let places = rows.as_array().unwrap().iter().map(|row| format!("{}:{}", row["place"], row["member"]["id"]));
    places.collect::<Vec<_>>().join(" ")
}
