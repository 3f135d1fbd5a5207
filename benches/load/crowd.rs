//! The desk alone, and then while 24 others keep asking for one heavy page.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use crate::support::*;
use crate::{Bench, median_time};

const READERS: usize = 24;

pub fn run() {
    for (members, games) in [(200, 20_000), (2_000, 200_000)] {
        let bench = Bench::new(members, games);
        let (admin, desk, phone) = (&bench.admin, bench.signed_in(), reader(&bench));
        admin.post("/tournaments", json!({"name": "Season", "format": "season", "starts_on": "2016-01-01"})).ok();
        median_time("entering one of a season's four", 4, |turn| {
            admin.put(&format!("/tournaments/1/entrants/{}", turn + 1), json!({})).ok();
        });
        for member in 1..=40 {
            admin.put(&format!("/room/present/{member}"), json!({})).ok();
        }
        let time_the_desk = || {
            median_time("  recording a game", 41, |_| drop(admin.win(5, 6)));
            median_time("  the desk's page", 41, |_| assert_eq!(desk.status("GET", "~/"), 200));
        };
        println!("  alone");
        time_the_desk();
        let crowds =
            [(&phone, "~/print/cards"), (&phone, "~/tournaments/1/standings"), (admin, "/awards"), (admin, "/backup")];
        for (client, path) in crowds {
            println!("  among {READERS} readers of {path}");
            among_readers(client, path, time_the_desk);
        }
    }
}

fn reader(bench: &Bench) -> Client {
    bench.admin.patch("/club", json!({"member_results": "confirmed"})).ok();
    bench.admin.phone(7)
}

fn among_readers(client: &Client, path: &str, work: impl Fn()) {
    let (is_over, answered, turned_away) = (AtomicBool::new(false), AtomicUsize::new(0), AtomicUsize::new(0));
    std::thread::scope(|scope| {
        for _ in 0..READERS {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    match client.status("GET", path) {
                        200 => answered.fetch_add(1, Ordering::Relaxed),
                        503 => turned_away.fetch_add(1, Ordering::Relaxed),
                        status => panic!("{path}: {status}"),
                    };
                }
            });
        }
        std::thread::sleep(Duration::from_millis(500));
        work();
        is_over.store(true, Ordering::Relaxed);
    });
    println!("    {answered:?} of them were answered, and {turned_away:?} turned away");
}
