//! Members' own phones, and the results that they report.

mod codes;
mod disputes;
mod meanwhile;
mod own_page;
mod pages;
mod reporters;
mod side_by_side;
mod slips;
mod tokens;

use crate::support::*;

/// The four members, with the phones of the first three.
fn club_with_phones(member_results: &str) -> (TestClub, [Client; 3]) {
    let club = TestClub::with_members();
    club.patch("/club", json!({"member_results": member_results})).ok();
    let phones = [1, 2, 3].map(|member| club.phone(member));
    (club, phones)
}

fn confirm(client: &Client, slip: i64) -> Reply {
    client.post(&format!("/slips/{slip}/confirm"), json!({}))
}

fn reject(client: &Client, slip: i64) -> Reply {
    client.post(&format!("/slips/{slip}/reject"), json!({}))
}

/// Of the games that stand, oldest first.
fn winners(club: &Client) -> Vec<Value> {
    column(&club.list("/games"), "winner").as_array().unwrap().iter().rev().cloned().collect()
}

/// With all four members entered.
fn hold(club: &Client, format: &str) -> i64 {
    let id = club.post("/tournaments", json!({"name": format, "format": format})).ok()["id"].as_i64().unwrap();
    for member in 1..=4 {
        club.put(&format!("/tournaments/{id}/entrants/{member}"), json!({})).ok();
    }
    id
}
