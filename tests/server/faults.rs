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

/// Each kill comes twice as long after the import has begun to write, until one comes too late.
#[test]
fn killed_in_an_import_it_leaves_all_of_the_file_or_none() {
    let database = TestDatabase::new();
    let file = format!("date,winner,loser\n{}", "2020-01-01,101,102\n".repeat(5000));
    let (mut served, mut client) = start(&database);
    client.add_four_members();
    let mut kills_inside = 0;
    while client.points()[0] == 171 {
        thread::scope(|scope| {
            let import = scope.spawn(|| client.try_send("POST", "/imports?source=big", file.clone()).is_ok());
            while !database.is_being_written() && !import.is_finished() {
                thread::sleep(Duration::from_millis(1));
            }
            thread::sleep(Duration::from_millis((10 << kills_inside) - 10));
            drop(served);
        });
        (served, client) = start(&database);
        let games = client.list("/games?limit=1000").as_array().unwrap().len();
        assert!([(0, 171), (5000, 5171)].contains(&(games, client.points()[0])));
        kills_inside += u32::from(games == 0);
    }
    assert!(kills_inside > 0);
    Program::on(&database).ok(&["verify"]);
}

/// How many games a copy of the database's one file has, as someone would take it by hand.
fn games_in_a_copy(database: &TestDatabase) -> usize {
    let copy = TestDatabase::sqlite();
    std::fs::copy(database.folder().join("teai.db"), copy.folder().join("teai.db")).unwrap();
    copy.texts("SELECT 'a game' FROM games").len()
}

#[cfg(unix)]
#[test]
fn when_its_terminal_is_closed_it_leaves_the_one_file_whole() {
    let database = TestDatabase::sqlite();
    let mut served = Program::on(&database).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN).serve(&["--keep-backups=0"]);
    let client = served.client(Some(ADMIN_TOKEN));
    client.add_four_members();
    for _ in 0..20 {
        client.win(1, 2);
    }
    // Where the tests themselves run under nohup, so does the server.
    let is_under_nohup = std::process::Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success();
    served.signal(if is_under_nohup { "INT" } else { "HUP" });
    assert!(served.child.wait().unwrap().success());
    assert_eq!(games_in_a_copy(&database), 20);
}

#[cfg(unix)]
#[test]
fn under_nohup_it_serves_on_and_once_it_is_quiet_the_one_file_is_whole() {
    let database = TestDatabase::sqlite();
    let program = Program::on(&database).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN);
    let served = program.serve_after("trap '' HUP", &["--keep-backups=0"]);
    served.signal("HUP");
    let client = served.client(Some(ADMIN_TOKEN));
    client.add_four_members();
    client.play(json!({"winner": 1, "loser": 2, "note": "the last game"}));
    wait_until("the file itself has the game", || {
        String::from_utf8_lossy(&std::fs::read(database.folder().join("teai.db")).unwrap()).contains("the last game")
    });
    client.win(1, 2);
}

#[cfg(unix)]
#[test]
fn with_few_open_files_allowed_event_streams_do_not_crowd_out_results() {
    let database = TestDatabase::new();
    let program = Program::on(&database).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN);
    // A Mac's terminal sets only the limit that a program may raise.
    for (limit, takes_them_all) in [("ulimit -S -n 256", true), ("ulimit -n 256", false)] {
        let served = program.serve_after(limit, &[]);
        let client = served.client(Some(ADMIN_TOKEN));
        let mut streams: Vec<_> = (0..260).map(|_| client.follow_events()).collect();
        streams.retain(|(status, _)| *status != 503);
        assert!(streams.len() > 50 && streams.iter().all(|(status, _)| *status == 200));
        assert_eq!(streams.len() == 260, takes_them_all);
        client.add(json!({"name": limit, "points": 1}));
    }
}

#[cfg(unix)]
#[test]
fn on_sigterm_it_answers_what_it_has_taken_and_ends_event_streams() {
    let database = TestDatabase::new();
    let (mut served, client) = start(&database);
    client.add_four_members();
    let (_, stream) = client.follow_events();
    let acknowledged = write_until(&client, &AtomicUsize::new(0), 20, || served.signal("TERM"));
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
