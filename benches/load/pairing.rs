//! A large Swiss of teams is paired, and a Swiss or McMahon of players while the desk goes on recording games.

use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::Bench;
use crate::support::*;

pub fn run() {
    let bench = Bench::new(2_000, 2_000);
    teams(&bench);
    for (format, entrants, rounds) in [("swiss", 600, 4), ("mcmahon", 600, 4), ("swiss", 2_000, 1)] {
        let (admin, mut rng) = (&bench.admin, Rng::with_seed(1));
        let id = admin.post("/tournaments", json!({"name": format, "format": format})).ok()["id"].clone();
        for entrant in 1..=entrants {
            admin.put(&format!("/tournaments/{id}/entrants/{}", entrant * bench.members / entrants), json!({})).ok();
        }
        let newcomers =
            [1, 2].map(|number| admin.add(json!({"name": format!("Newcomer {id}-{number}"), "points": 100})));
        for round in 1..=rounds {
            let (paired, took, waits) = pair_beside_the_desk(admin, &id, newcomers);
            let longest = waits.iter().max().copied().unwrap_or_default();
            println!(
                "  {format} of {entrants}, round {round}: {took:.2?}; the slowest of {} games meanwhile: {longest:.0?}",
                waits.len()
            );
            for pairing in paired["pairings"].as_array().unwrap().iter().filter(|_| round < rounds) {
                let mut players = [&pairing["black"]["id"], &pairing["white"]["id"]];
                rng.shuffle(&mut players);
                admin.play(json!({"winner": players[0], "loser": players[1], "tournament": id}));
            }
        }
        if rounds == 1 {
            three_at_once(admin, &id);
        }
    }
    println!("  peak memory {}", bench.memory("VmHWM"));
}

fn three_at_once(admin: &Client, tournament: &Value) {
    let rounds = format!("/tournaments/{tournament}/rounds");
    assert_eq!(admin.status("DELETE", &format!("{rounds}/1")), 204);
    let started = Instant::now();
    let statuses = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(|| admin.post(&rounds, json!({})).status)).map(|asked| asked.join().unwrap())
    });
    println!("  the same, asked for by three at once: {:.2?}, {statuses:?}", started.elapsed());
}

fn teams(bench: &Bench) {
    let (admin, mut rng) = (&bench.admin, Rng::with_seed(1));
    let id = admin.post("/tournaments", json!({"name": "Teams", "format": "swiss", "team_size": 5})).ok()["id"].clone();
    let line = |team| {
        format!(
            "Team {team},{}\n",
            Vec::from_iter((1..=5).map(|board| format!("Guest {team}-{board} {board}k"))).join(",")
        )
    };
    let started = Instant::now();
    admin.send("POST", &format!("/tournaments/{id}/teams"), String::from_iter((1..=200).map(line))).ok();
    println!("  200 teams of 5, entered from a list: {:.2?}", started.elapsed());
    for round in 1..=4 {
        let started = Instant::now();
        let paired = admin.post(&format!("/tournaments/{id}/rounds"), json!({})).ok();
        println!("  200 teams of 5, round {round}: {:.2?}", started.elapsed());
        for pairing in paired["pairings"].as_array().unwrap().iter().filter(|_| round < 4) {
            let mut players = [&pairing["black"]["id"], &pairing["white"]["id"]];
            rng.shuffle(&mut players);
            admin.play(json!({"winner": players[0], "loser": players[1], "tournament": id}));
        }
    }
}

/// Gives the round, the time that it took, and the time of each game that was recorded meanwhile.
fn pair_beside_the_desk(
    admin: &Client,
    tournament: &Value,
    [winner, loser]: [i64; 2],
) -> (Value, Duration, Vec<Duration>) {
    std::thread::scope(|scope| {
        let pairing = scope.spawn(|| {
            let started = Instant::now();
            (admin.post(&format!("/tournaments/{tournament}/rounds"), json!({})).ok(), started.elapsed())
        });
        let mut waits = Vec::new();
        while !pairing.is_finished() {
            let started = Instant::now();
            admin.win(winner, loser);
            waits.push(started.elapsed());
            std::thread::sleep(Duration::from_millis(10));
        }
        let (round, took) = pairing.join().unwrap();
        (round, took, waits)
    })
}
