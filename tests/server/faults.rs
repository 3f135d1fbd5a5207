//! The real binary, killed, stopped, short of room and cut off from its database.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use crate::support::*;

fn start(database: &TestDatabase) -> (Served, Client) {
    let served = Program::on(database).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN).serve(&["serve"]);
    let client = served.client(Some(ADMIN_TOKEN));
    (served, client)
}

/// Its number is both its idempotency key and its note.
fn post_game(client: &Client, number: usize) -> Option<u16> {
    let game = json!({"winner": number % 4 + 1, "loser": (number + 1) % 4 + 1, "note": number.to_string()});
    let reply = client.with_header("idempotency-key", &number.to_string()).try_send("POST", "/games", game.to_string());
    reply.ok().map(|reply| reply.status)
}

/// Sorted, with any repeats.
fn stored_games(client: &Client) -> Vec<usize> {
    let notes: Vec<String> = serde_json::from_value(column(&client.list("/games?limit=1000"), "note")).unwrap();
    let mut numbers: Vec<usize> = notes.iter().map(|note| note.parse().unwrap()).collect();
    numbers.sort_unstable();
    numbers
}

/// Eight desks post until the server has gone, which `end` brings about after `games` more answers.
fn write_until(client: &Client, next: &AtomicUsize, games: usize, end: impl FnOnce()) -> BTreeSet<usize> {
    let acknowledged = Mutex::new(BTreeSet::new());
    thread::scope(|scope| {
        let desk = || {
            loop {
                let number = next.fetch_add(1, Ordering::SeqCst);
                let Some(status) = post_game(client, number) else { break };
                assert_eq!(status, 201);
                acknowledged.lock().unwrap().insert(number);
            }
        };
        let desks = [(); 8].map(|()| scope.spawn(desk));
        while acknowledged.lock().unwrap().len() < games && !desks[0].is_finished() {
            thread::sleep(Duration::from_micros(300));
        }
        end();
    });
    acknowledged.into_inner().unwrap()
}

#[test]
fn killed_again_and_again_it_loses_no_acknowledged_game_and_doubles_no_retry() {
    let (database, next, mut rng) = (TestDatabase::new(), AtomicUsize::new(0), fastrand::Rng::with_seed(9));
    let (mut served, mut client) = start(&database);
    client.add_four_members();
    for _ in 0..8 {
        let first = next.load(Ordering::SeqCst);
        let acknowledged = write_until(&client, &next, rng.usize(5..40), || drop(served));
        (served, client) = start(&database);
        assert!(acknowledged.is_subset(&stored_games(&client).into_iter().collect()));
        let sent = next.load(Ordering::SeqCst);
        (first..sent).for_each(|number| assert_eq!(post_game(&client, number), Some(201)));
        assert_eq!(stored_games(&client), Vec::from_iter(0..sent));
    }
    Program::on(&database).ok(&["verify"]);
}

#[test]
fn killed_in_an_import_it_leaves_all_of_the_file_or_none() {
    let database = TestDatabase::new();
    let file = format!("date,winner,loser\n{}", "2020-01-01,101,102\n".repeat(5000));
    for pause in [0, 100, 300] {
        let (served, client) = start(&database);
        if pause == 0 {
            client.add_four_members();
        }
        thread::scope(|scope| {
            scope.spawn(|| client.try_send("POST", "/imports?source=big", file.clone()).is_ok());
            thread::sleep(Duration::from_millis(pause));
            drop(served);
        });
        let (_served, client) = start(&database);
        assert!([171, 5171].contains(&client.points()[0]));
    }
    Program::on(&database).ok(&["verify"]);
}

#[cfg(unix)]
#[test]
fn on_sigterm_it_answers_what_it_has_taken_and_ends_event_streams() {
    use std::io::{Read, Write};

    let database = TestDatabase::new();
    let (mut served, client) = start(&database);
    client.add_four_members();
    let mut stream = std::net::TcpStream::connect(served.address.trim_start_matches("http://")).unwrap();
    write!(stream, "GET /api/v1/events HTTP/1.1\r\nHost: teai\r\nAuthorization: Bearer {ADMIN_TOKEN}\r\n\r\n").unwrap();
    stream.read_exact(&mut [0; 12]).unwrap();

    let terminate = format!("kill -TERM {}", served.child.id());
    let end = || assert!(std::process::Command::new("sh").args(["-c", &terminate]).status().unwrap().success());
    let acknowledged = write_until(&client, &AtomicUsize::new(0), 20, end);
    assert!(served.child.wait().unwrap().success());
    assert!(std::io::read_to_string(stream).unwrap().ends_with("0\r\n\r\n"));
    let (_served, client) = start(&database);
    assert_eq!(stored_games(&client), Vec::from_iter(acknowledged));
}

/// A limit on the size of files stands in for the disk.
#[cfg(target_os = "linux")]
#[test]
fn with_no_room_it_refuses_writes_says_so_and_recovers() {
    let database = TestDatabase::sqlite();
    let (served, client) = start(&database);
    let limit_files = |size: &str| {
        let limit = [format!("--pid={}", served.child.id()), format!("--fsize={size}:")];
        assert!(std::process::Command::new("prlimit").args(limit).status().unwrap().success());
    };
    client.add_four_members();
    limit_files("4096");
    assert_eq!(post_game(&client, 0), Some(503));
    assert_eq!(client.post("/members", json!({"name": "Ann", "points": 1})).header("retry-after"), "2");
    client.get("~/readyz").refused(503, "unavailable");
    assert_eq!(client.get("/handicap?a=1&b=2").ok()["stones"], 3);

    limit_files("unlimited");
    client.get("~/readyz").ok();
    assert_eq!((post_game(&client, 0), stored_games(&client)), (Some(201), vec![0]));
    Program::on(&database).ok(&["verify"]);
}

#[test]
fn servers_that_start_together_share_the_writes_and_neither_is_ever_stale() {
    let database = TestDatabase::new();
    let servers =
        thread::scope(|scope| [(); 3].map(|()| scope.spawn(|| start(&database))).map(|start| start.join().unwrap()));
    let [one, other, _] = servers.each_ref().map(|(_, client)| client);
    one.add_four_members();
    thread::scope(|scope| {
        for (writer, reader, [winner, loser]) in [(one, other, [1, 2]), (other, one, [3, 4])] {
            scope.spawn(move || {
                for _ in 0..40 {
                    let after = writer.win(winner, loser)["players"][1]["points_after"].clone();
                    // The second answer comes from memory.
                    for _ in 0..2 {
                        assert_eq!(
                            reader.get(&format!("/handicap?a={winner}&b={loser}")).ok()["white"]["points"],
                            after
                        );
                    }
                }
            });
        }
    });
    assert_eq!(other.points(), [211, 110, 245, 80]);

    let token = one.post("/tokens", json!({"role": "read"})).ok();
    let reader = Client::new(&other.address, token["token"].as_str());
    reader.get("/handicap?a=1&b=2").ok();
    one.delete(&format!("/tokens/{}", token["id"])).ok();
    reader.get("/handicap?a=1&b=2").refused(401, "unauthorized");
}

#[test]
fn no_secret_reaches_the_log() {
    let database = TestDatabase::new();
    let log = database.folder().join("log");
    let mut command = Program::on(&database).with("TEAI_LOG", "trace").command(&["serve", "--log-json"]);
    let mut served = Served::spawn(command.stderr(std::fs::File::create(&log).unwrap()));
    let (link, token) = (served.last_word_of("/sign-in/"), served.last_word_of("Admin token"));
    served.client(Some(&token)).with_header("x-request-id", "traced").get("/members").ok();
    let signed_in = served.client(None).send("POST", &link.replace(&served.address, "~"), "");
    served.client(None).with_header("cookie", signed_in.header("set-cookie")).get("~/members").ok();
    served.client(Some("teai_wrong")).get("/members?token=teai_wrong").refused(401, "unauthorized");

    let log = std::fs::read_to_string(log).unwrap();
    assert!(log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()));
    assert!(log.contains("traced") && log.contains("/sign-in/{secret}") && !log.contains("teai_"), "{log}");
}
