//! The desk at work, alone and then among 200 phones that follow their own pages as the pages' script does.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::Bench;
use crate::support::*;

const PHONES: u32 = 200;
const GAMES: i64 = 80;
const BETWEEN_GAMES: Duration = Duration::from_millis(500);
/// With the next two, as in `live.js`.
const BETWEEN_QUESTIONS: Duration = Duration::from_secs(2);
const QUESTIONS_TO_A_TICK_OF_THE_CLOCK: u32 = 15;
const QUESTIONS_TO_A_NEW_LIST: u32 = PHONES / 20;

pub fn run() {
    let bench = Bench::new(2_000, 20_000);
    bench.admin.patch("/club", json!({"member_results": "confirmed"})).ok();
    let phones: Vec<Client> = (1..=PHONES).map(|member| bench.admin.phone(member.into())).collect();
    for member in 1..=PHONES {
        bench.admin.put(&format!("/room/present/{member}"), json!({})).ok();
    }
    crate::median_time("a member's own page, 200 present", 21, |turn| _ = phones[turn].get("~/me").ok());
    crate::median_time("the terms of every pair, 200 present", 3, |_| {
        assert_eq!(bench.admin.get("/room/handicaps").status, 200);
    });
    work_at_the_desk(&bench, "alone");

    let (is_over, redrawn) = (&AtomicBool::new(false), &AtomicUsize::new(0));
    let revision = &bench.signed_in().get("~/revision").text();
    std::thread::scope(|scope| {
        for (phone, number) in phones.iter().zip(0..) {
            scope.spawn(move || follow(phone, number, revision.clone(), is_over, redrawn));
        }
        work_at_the_desk(&bench, "among 200 phones");
        sleep(2 * BETWEEN_QUESTIONS);
        is_over.store(true, Ordering::Relaxed);
    });
    work_at_the_desk(&bench, "alone again, later in the day");
    println!("  pages drawn again for each game: {:.1}", redrawn.load(Ordering::Relaxed) as f64 / GAMES as f64);
}

/// `redrawn` counts the pages that a commit touched, and not those that the clock or the list of who has come renews.
fn follow(phone: &Client, number: u32, mut since: String, is_over: &AtomicBool, redrawn: &AtomicUsize) {
    sleep(BETWEEN_QUESTIONS * number / PHONES);
    for question in (number..).take_while(|_| !is_over.load(Ordering::Relaxed)) {
        let answer = phone.get(&format!("~/me/revision?since={since}")).text();
        let is_touched = answer.ends_with("touched");
        since = answer.split(' ').next().unwrap().to_owned();
        let is_list_due = answer.ends_with("room") && question % QUESTIONS_TO_A_NEW_LIST == 0;
        redrawn.fetch_add(is_touched.into(), Ordering::Relaxed);
        if is_touched || is_list_due || question % QUESTIONS_TO_A_TICK_OF_THE_CLOCK == 0 {
            phone.get("~/me").ok();
        }
        sleep(BETWEEN_QUESTIONS);
    }
}

/// Times a tap on a winner, with the page that follows it.
fn work_at_the_desk(bench: &Bench, how: &str) {
    let (desk, mut times) = (bench.signed_in(), Vec::new());
    for game in 0..GAMES {
        let first = 1 + 2 * game % i64::from(PHONES);
        let board = bench.admin.post("/room/boards", json!({"a": first, "b": first + 1})).ok();
        let started = Instant::now();
        let finished = desk.submit(
            &format!("/desk/boards/{}/finish", board["id"]),
            &[("winner", &first.to_string()), ("confirmed", "1")],
        );
        desk.get(&format!("~{}", finished.leads_to())).ok();
        times.push(started.elapsed());
        sleep(BETWEEN_GAMES);
    }
    times.sort();
    println!(
        "  a result at the desk, {how}: median {:.1?}, 95% within {:.1?}",
        times[times.len() / 2],
        times[times.len() * 95 / 100]
    );
}
