use std::collections::HashMap;
use std::sync::Barrier;
use std::thread;

use crate::support::*;

/// Runs the job for each number in a thread of its own, all at once.
fn at_once<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, job) = (&Barrier::new(count), &job);
    thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|number| scope.spawn(move || (start.wait(), job(number)).1)).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn two_hundred_results_at_once_each_count_once() {
    let club = TestClub::with_members();
    let (one, other) = (Client::clone(&club), club.second_server(Vec::new()));
    let servers = [one, Client::clone(&other)];
    let pairs = [(1, 2), (3, 4), (2, 3)];
    let answers = at_once(200, |number| {
        let (key, (winner, loser)) = (number % 150, pairs[number % 3]);
        (key, servers[number / 7 % 2].with_header("idempotency-key", &key.to_string()).win(winner, loser))
    });

    let mut first_answers = HashMap::new();
    for (key, answer) in &answers {
        assert_eq!(*first_answers.entry(key).or_insert(answer), answer);
        // Each game's assumed terms are those of the points just before it.
        let [black, white] = [0, 1].map(|seat| answer["players"][seat]["points_before"].as_i64().unwrap());
        assert_eq!(
            answer["stones"],
            teai::handicap::Formula::RYOKUSEIKAI.terms((white - black).try_into().unwrap()).stones.count()
        );
    }
    assert_eq!(club.list("/games").as_array().unwrap().len(), 150);
    assert_eq!(club.points(), [221, 150, 205, 70]);
}

#[test]
fn a_refusal_does_not_spoil_the_results_that_share_its_commit() {
    let club = TestClub::with_members();
    let client = Client::clone(&club);
    let statuses = at_once(40, |number| {
        client.post("/games", json!({"winner": 1, "loser": if number % 2 == 0 { 2 } else { 99 }})).status
    });
    assert_eq!(statuses, [201, 404].repeat(20));
    assert_eq!(club.points()[..2], [191, 130]);
}

#[test]
fn work_that_is_undone_half_way_leaves_nothing_in_the_commit_that_it_shares() {
    let club = TestClub::with_members();
    club.add(json!({"name": "Ann", "points": 1}));
    club.post("/room/boards", json!({"a": 3, "b": 4})).ok();
    let client = Client::clone(&club);
    let statuses = at_once(60, |number| match number % 3 {
        0 => client.post("/games", json!({"winner": 1, "loser": 2})).status,
        // Ann is checked in before her opponent is found to be playing.
        1 => client.post("/room/boards", json!({"a": 5, "b": 3})).status,
        _ => client.post("/members/1/merge", json!({"into": 5, "dry_run": true})).status,
    });
    assert_eq!(statuses, [201, 409, 200].repeat(20));
    assert_eq!(club.points(), [191, 130, 205, 120, 1]);
    assert_eq!(club.get("/room").ok()["present"].as_array().unwrap().len(), 2);
    assert_eq!(column(&club.list("/games"), "id"), json!(Vec::from_iter((1..=20).rev())));
}

#[test]
fn one_board_finished_at_many_desks_at_once_is_one_game() {
    let club = TestClub::with_members();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    let other = club.second_server(Vec::new());
    let servers = [Client::clone(&club), Client::clone(&other)];
    let statuses = at_once(20, |number| servers[number % 2].post("/room/boards/1/finish", json!({"winner": 1})).status);
    assert_eq!(statuses.iter().filter(|&&status| status == 409).count(), 19);
    assert_eq!(club.points()[..2], [172, 149]);
}

#[test]
fn a_second_server_never_gives_a_stale_handicap() {
    let club = TestClub::with_members();
    let other = club.second_server(Vec::new());
    for game in 1..=20 {
        let (writer, reader) = if game % 2 == 0 { (&club, &other) } else { (&other, &club) };
        writer.win(1, 2);
        assert_eq!(reader.get("/handicap?a=1&b=2").ok()["difference"], 21 + 2 * game);
    }
}

#[test]
fn several_servers_can_start_together_on_an_empty_database() {
    let database = TestDatabase::new();
    let servers = at_once(3, |_| Program::on(&database).serve(&[]));
    for server in &servers {
        server.client(None).get("~/readyz").ok();
    }
    assert_eq!(servers.into_iter().map(Served::kill).filter(|printed| printed.contains("Admin token")).count(), 1);
}
