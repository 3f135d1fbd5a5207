use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{HeaderMap, StatusCode};
use teai::internal::{Options, Source};

use crate::support::*;

const ONE_GAME: &str = "date,winner,loser\n2026-06-01,101,102\n";
const TWO_GAMES: &str = "date,winner,loser\n2026-06-01,101,102\n2026-06-02,101,103\n";

fn source(settings: &str, folder: &Path) -> Vec<Source> {
    vec![
        Source::from_toml(format!("name = 'league'\nschedule = '0 * * * *'\n{settings}").parse().unwrap(), folder)
            .unwrap(),
    ]
}

fn club_with(sources: impl FnOnce(&Path) -> Vec<Source>) -> TestClub {
    let club = TestClub::with(Options::default(), sources);
    club.add_four_members();
    club
}

fn imports(club: &TestClub) -> Vec<String> {
    club.list("/imports")
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .map(|import| format!("{}: {}", import["source"].as_str().unwrap(), counts(import)))
        .collect()
}

#[test]
fn the_inbox_takes_each_file_once_and_tries_held_rows_again_when_they_can_go_in() {
    let club = club_with(|folder| vec![Source::inbox(folder)]);
    club.put_file("inbox/june.csv", &format!("{ONE_GAME}2026-06-03,新田 始,102\n"));
    club.put_file("inbox/photo.jpg", "\u{1}\u{2}");
    club.put_file("inbox/~$june.xlsx", "lock");
    club.run_schedules();
    club.win(3, 4);
    club.run_schedules();
    assert_eq!(imports(&club), ["june.csv: added 1, held 1"]);
    let inbox = &club.list("/sources")[0];
    assert!(
        inbox["error"].as_str().unwrap().starts_with("photo.jpg: The format is not known") && inbox["last_import"] == 1,
        "{inbox}"
    );

    club.add(json!({"name": "新田 始", "points": 90}));
    club.run_schedules();
    club.second_server(vec![Source::inbox(club.database.folder())]).run_schedules();
    assert_eq!(imports(&club)[1..], ["june.csv: added 1, unchanged 1"]);
    assert_eq!(std::fs::read_dir(club.database.folder().join("inbox")).unwrap().count(), 3);
}

#[test]
fn runs_missed_while_off_happen_once_and_on_one_server() {
    let club = club_with(|folder| source("path = 'drop'", folder));
    club.put_file("drop/a.csv", ONE_GAME);
    club.run_schedules();
    assert_has(&club.list("/sources")[0], json!({"last_run_at": null, "next_run_at": "2026-06-10T13:00:00+09:00"}));

    club.set_time("2026-06-12T08:30+09:00");
    let restarted = club.second_server(source("path = 'drop'", club.database.folder()));
    restarted.run_schedules();
    club.put_file("drop/b.csv", "date,winner,loser\n2026-06-05,103,104\n");
    club.run_schedules();
    restarted.run_schedules();
    assert_eq!(imports(&club), ["league/a.csv: added 1"]);
    assert_has(&club.list("/sources")[0], json!({"error": null, "next_run_at": "2026-06-12T09:00:00+09:00"}));
}

#[test]
fn a_schedule_does_not_bring_back_what_was_undone() {
    let club = club_with(|folder| source("path = 'league.csv'\nmode = 'sync'", folder));
    club.put_file("league.csv", ONE_GAME);
    let league = club.as_role("import");
    league.post("/sources/league/run", json!({})).ok();
    club.post("/imports/1/undo", json!({})).ok();
    club.put_file("league.csv", TWO_GAMES);
    assert_eq!(counts(&league.post("/sources/league/run", json!({})).ok()["imports"][0]), "added 1, unchanged 1");
    assert_eq!(club.points(), [172, 150, 204, 120]);
}

#[test]
fn a_file_that_is_still_being_written_waits() {
    let club = club_with(|folder| source("path = 'league.csv'", folder));
    let path = club.database.folder().join("league.csv");
    std::fs::write(&path, ONE_GAME).unwrap();
    let client = Client::clone(&club);
    std::thread::scope(|scope| {
        let run = scope.spawn(|| client.post("/sources/league/run", json!({})).ok());
        let mut file = std::fs::File::options().append(true).open(&path).unwrap();
        while !run.is_finished() {
            std::io::Write::write_all(&mut file, b"\n").unwrap();
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(run.join().unwrap()["imports"], json!([]));
    });
    club.put_file("league.csv", TWO_GAMES);
    club.set_time("2026-06-10T12:00:10+09:00");
    club.run_schedules();
    assert_eq!(imports(&club), ["league: added 2"]);
}

#[test]
fn a_scheduled_run_and_a_manual_import_at_once_count_each_game_once() {
    for manual_source in ["league", "by-hand"] {
        let club = club_with(|folder| source("path = 'league.csv'", folder));
        club.put_file("league.csv", TWO_GAMES);
        let other = club.second_server(Vec::new());
        let (one, other_client) = (Client::clone(&club), Client::clone(&other));
        std::thread::scope(|scope| {
            scope.spawn(|| one.post("/sources/league/run", json!({})).ok());
            scope.spawn(|| other_client.import(&format!("source={manual_source}"), TWO_GAMES));
        });
        assert_eq!(club.points(), [173, 149, 204, 120]);
    }
}

#[test]
fn an_outage_an_empty_reply_or_a_sign_in_page_withdraws_nothing_and_shows_no_secret() {
    let (reply, conditional) = (Arc::new(Mutex::new((200, TWO_GAMES))), Arc::new(Mutex::new(0)));
    let (served, counted) = (reply.clone(), conditional.clone());
    let sheet = async move |headers: HeaderMap| {
        let (status, body) = *served.lock().unwrap();
        let tag = format!("\"{status}-{}\"", body.len());
        let is_fresh = headers.get("if-none-match").is_some_and(|known| *known == tag);
        *counted.lock().unwrap() += usize::from(is_fresh);
        (
            StatusCode::from_u16(if is_fresh { 304 } else { status }).unwrap(),
            [("etag", tag), ("location", "/sheet?key=hush".to_owned())],
            body,
        )
    };
    let address = block_on(async {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(sheet)).into_future());
        address
    });
    let club =
        club_with(|folder| source(&format!("url = 'http://me:hush@{address}/hush?key=hush'\nmode = 'sync'"), folder));
    let run = || club.post("/sources/league/run", json!({})).ok();
    run();
    assert_eq!((run()["imports"].clone(), *conditional.lock().unwrap()), (json!([]), 1));

    let failures = [
        (503, "", "503"),
        (302, "", "too many redirects"),
        (200, "", "empty"),
        (200, "<html><form>Sign in</form></html>", "sign-in"),
        (200, "date,winner,loser\n", "Nothing was written"),
    ];
    for (status, body, cause) in failures {
        *reply.lock().unwrap() = (status, body);
        let answer = run();
        assert!(answer["error"].as_str().unwrap().contains(cause) && !answer.to_string().contains("hush"), "{answer}");
    }
    assert!(!club.database.all_text().contains("hush"));
    assert_eq!(imports(&club), ["league: added 2"]);
    *reply.lock().unwrap() = (200, ONE_GAME);
    assert_has(&run(), json!({"error": null, "imports": [{"counts": {"withdrawn": 1}}]}));
}

#[test]
fn an_address_gives_its_file_a_name_and_may_answer_gzipped() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    let table = "; DT[2026-06-01,2026-06-01]\n1 Abe Ann 1d JP Tky 2+\n2 Bay Ben 5k JP Tky 1-\n";
    std::io::Write::write_all(&mut gzip, table.as_bytes()).unwrap();
    let body = gzip.finish().unwrap();
    let address = block_on(async {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let file = axum::Router::new().fallback(async move || ([("content-encoding", "gzip")], body.clone()));
        tokio::spawn(axum::serve(listener, file).into_future());
        address
    });
    let club = club_with(|folder| source(&format!("url = 'http://{address}/t.h1?v=2'\ncreate_members = true"), folder));
    club.post("/sources/league/run", json!({})).ok();
    assert_eq!(club.get("/games/1").ok()["stones"], 4);
}

#[test]
fn the_last_runs_warnings_are_shown_since_nobody_saw_a_preview() {
    let club = club_with(|folder| vec![Source::inbox(folder)]);
    club.put_file("inbox/june.csv", "date,winner,loser,margin of error\n2026-06-01,101,102,3\n2026-06-02,101,Zed,\n");
    club.run_schedules();
    assert_eq!(column(&club.list("/sources")[0]["warnings"], "code"), json!(["rows_not_in", "unread_column"]));
    assert!(club.device("admin").get("~/imports").text().contains("margin of error"));
}

#[test]
fn a_file_that_keeps_ending_the_process_is_passed_over_until_it_changes() {
    let club = club_with(|folder| vec![Source::inbox(folder)]);
    club.put_file("inbox/june.csv", ONE_GAME);
    club.run_schedules();
    // As three starts that each died while reading it would have left the database.
    club.database.execute("INSERT INTO attempts SELECT source, digest, 3 FROM seen_files");
    club.database.execute("DELETE FROM seen_files");
    let restarted = club.second_server(vec![Source::inbox(club.database.folder())]);
    restarted.run_schedules();
    assert!(restarted.list("/sources")[0]["error"].as_str().unwrap().contains("stopped several times"));
    club.put_file("inbox/june.csv", TWO_GAMES);
    restarted.run_schedules();
    assert_eq!(imports(&club), ["june.csv: added 1", "june.csv: added 1, unchanged 1"]);
}
