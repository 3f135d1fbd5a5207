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
