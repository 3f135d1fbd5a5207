//! Two servers on one database, against a naive model.

mod cards;
mod naive;
mod past;
mod steps;
mod strategy;

use std::collections::BTreeSet;
use std::sync::Mutex;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use self::naive::{HOUR, MEMBERS, Model, instant};
use self::strategy::any_step;
use crate::support::*;

/// The seeded steps must bring each of these about, or the test says little of it.
const EVENTS: [&str; 12] = [
    "a board is finished",
    "a board is finished on a later day",
    "a board is opened again",
    "a board is refused",
    "a board is started",
    "a board moves in a merge",
    "a member is removed",
    "a merge is refused",
    "a merge is undone",
    "a removal is refused",
    "a restored game closes its board",
    "an undo is refused",
];

#[test]
fn after_any_mix_of_changes_both_servers_agree_with_a_naive_replay() {
    let events = Mutex::new(BTreeSet::new());
    let steps = prop::collection::vec((any_step(), 0..2_usize), 40..90);
    let outcome = TestRunner::new(seeded()).run(&steps, |steps| {
        let first = TestClub::new();
        let servers = [&first, &first.second_server(Vec::new())];
        let openings = (0..MEMBERS as i64).map(|points| (points, None)).collect();
        let mut model = Model { now: 10 * HOUR, openings, ..Model::default() };
        for member in 0..MEMBERS {
            first.add(json!({"name": format!("Member {member}"), "points": member, "newcomer": member % 2 == 0}));
        }
        let mut copy = GamesCopy::default();
        for (step, writer) in steps {
            model.now += 1;
            first.set_time(&instant(model.now));
            model.take(servers[writer], step);
            first.set_time(&instant(model.now));
            for server in [servers[1 - writer], servers[writer]] {
                assert_cards(server, &model);
            }
            assert_standings_and_boards(servers[1 - writer], &model);
            copy.catch_up(servers[1 - writer]);
        }
        copy.assert_equals_those_of(&first);
        events.lock().unwrap().extend(model.events);
        Ok(())
    });
    outcome.unwrap();
    assert_eq!(Vec::from_iter(events.into_inner().unwrap()), EVENTS);
}

fn figures(member: &Value) -> [i64; 5] {
    ["points", "pending", "wins", "losses", "jigo"].map(|field| member[field].as_i64().unwrap())
}

fn assert_cards(server: &Client, model: &Model) {
    let stored: Vec<_> = server.list("/members").as_array().unwrap().iter().map(figures).collect();
    assert_eq!(stored, model.listed().map(|member| model.card(member)).collect::<Vec<_>>());
}

fn assert_standings_and_boards(server: &Client, model: &Model) {
    let mut ranked: Vec<_> = model.listed().map(|member| model.card(member)).collect();
    ranked.sort_by_key(|[points, ..]| -points);
    let standings = server.list("/standings?from=2026-01-01");
    assert_eq!(standings.as_array().unwrap().iter().map(figures).collect::<Vec<_>>(), ranked);

    let board = |board: &Value| {
        [&board["id"], &board["black"]["id"], &board["white"]["id"]].map(|id| id.as_u64().unwrap() as usize - 1)
    };
    let mut under_way: Vec<_> = server.get("/room").ok()["boards"].as_array().unwrap().iter().map(board).collect();
    under_way.sort_unstable();
    let expected = model.open_boards().map(|(index, board)| [index, board.pair[0], board.pair[1]]);
    assert_eq!(under_way, expected.collect::<Vec<_>>());
}
