//! Speed and memory of the real binary: `cargo bench`. Name a part, `club`, `rates`, `federation`, `crowd`,
//! `pairing`, `phones`, `site` or `costly`, to run just that. `TEAI_TEST_DATABASE_URL` moves it to Postgres.

mod costly;
mod crowd;
mod pairing;
mod phones;
#[path = "../../tests/server/support/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
mod support;
mod traffic;

use std::fmt::Write;
use std::time::Instant;

use fastrand::Rng;
use support::*;

fn main() {
    let parts: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|named| named == part);
    if is_wanted("club") {
        Bench::new(200, 20_000).correction();
        let mut bench = Bench::new(2_000, 200_000);
        bench.restart();
        bench.correction();
        bench.reads();
        bench.desk();
    }
    if is_wanted("rates") {
        Bench::new(2_000, 200_000).rates();
    }
    if is_wanted("crowd") {
        crowd::run();
    }
    if is_wanted("federation") {
        let mut bench = Bench::new(20_000, 1_000_000);
        bench.restart();
        bench.correction();
        bench.reads();
        bench.desk();
    }
    if is_wanted("pairing") {
        pairing::run();
    }
    if is_wanted("phones") {
        phones::run();
    }
    if is_wanted("site") {
        Bench::new(200, 20_000).site();
        Bench::new(2_000, 200_000).site();
    }
    if is_wanted("costly") {
        costly::run();
    }
}

struct Bench {
    members: i64,
    admin: Client,
    served: Option<Served>,
    database: TestDatabase,
}

impl Bench {
    /// Imports a roster, and ten years of games between members who are near in points.
    fn new(members: i64, games: i64) -> Self {
        println!("\n{members} members, {games} games");
        let mut bench = Self { members, admin: Client::new("", None), served: None, database: TestDatabase::new() };
        bench.start();
        let (mut roster, mut results, mut rng) =
            ("number,name,points\n".to_owned(), "date,black,white,stones,komi,result\n".to_owned(), Rng::with_seed(1));
        for id in 1..=members {
            writeln!(roster, "{id},会員 {id}番,{}", 50 + 250 * id / members).unwrap();
        }
        for game in 0..games {
            let day = jiff::civil::date(2016, 1, 1)
                .checked_add(jiff::SignedDuration::from_hours(24 * (3650 * game / games)))
                .unwrap();
            let (black, distance) = (rng.i64(0..members), rng.i64(1..members / 8));
            let (white, result) = ((black + distance) % members, if rng.bool() { "B+R" } else { "W+R" });
            writeln!(results, "{day},会員 {}番,会員 {}番,{},0,{result}", black + 1, white + 1, 24 * distance / members)
                .unwrap();
        }
        bench.admin.import("source=roster", roster);
        let started = Instant::now();
        assert_eq!(bench.admin.import("source=games&past_games=count", results)["counts"]["added"], games);
        let seconds = started.elapsed().as_secs_f64();
        println!(
            "  import: {seconds:.2} s, {:.0} games/s, peak memory {}",
            games as f64 / seconds,
            bench.memory("VmHWM")
        );
        bench
    }

    fn start(&mut self) {
        self.served = None;
        let served = Program::on(&self.database).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN).serve(&["--keep-backups=0"]);
        self.admin = served.client(Some(ADMIN_TOKEN));
        self.served = Some(served);
    }

    fn restart(&mut self) {
        self.start();
        self.admin.get("/handicap?a=1&b=2").ok();
        println!("  idle memory: {}", self.memory("VmRSS"));
    }

    fn memory(&self, measure: &str) -> String {
        memory_of(self.served.as_ref().unwrap(), measure)
    }

    fn correction(&self) {
        median_time("correcting the oldest game", 21, |turn| {
            self.admin.patch("/games/1", json!({"result": if turn % 2 == 0 { "B+1" } else { "W+1" }})).ok();
        });
    }

    fn site(&mut self) {
        self.restart();
        let megabytes = self.admin.get("/site.zip").bytes.len() as f64 / 1e6;
        println!("  the club's site: {megabytes:.1} MB, peak memory {}", self.memory("VmHWM"));
        median_time("making it", 3, |_| assert_eq!(self.admin.status("GET", "/site.zip"), 200));
    }

    fn signed_in(&self) -> Client {
        let link = self.admin.post("/sign-in-links", json!({"role": "desk"})).ok();
        let signed_in = self.admin.send("POST", &format!("~{}", link["path"].as_str().unwrap()), "");
        self.admin.with_header("cookie", signed_in.header("set-cookie").split(';').next().unwrap())
    }

    /// The form that a tap on the winner sends, one board after another and then at 32 desks at once.
    fn desk(&self) {
        let desk = self.signed_in();
        let start = |board: i64| self.admin.post("/room/boards", json!({"a": 2 * board, "b": 2 * board + 1})).ok();
        let finish = |board: &Value| {
            let (path, winner) = (format!("/desk/boards/{}/finish", board["id"]), board["black"]["id"].to_string());
            desk.submit(&path, &[("key", "1"), ("winner", &winner)]).leads_to();
        };
        let boards: Vec<Value> = (10..31).map(start).collect();
        median_time("finishing a board", boards.len(), |turn| finish(&boards[turn]));

        let boards: Vec<Value> = (40..40 + 32 * 25).map(start).collect();
        let started = Instant::now();
        std::thread::scope(|scope| {
            for boards in boards.chunks(25) {
                scope.spawn(move || {
                    for board in boards {
                        finish(board);
                    }
                });
            }
        });
        println!("  finishing boards at 32 desks: {:.0}/s", boards.len() as f64 / started.elapsed().as_secs_f64());
    }

    fn reads(&self) {
        for member in 1..=100 {
            self.admin.put(&format!("/room/present/{}", member * self.members / 100), json!({})).ok();
        }
        let client = self.signed_in();
        let reads = [
            ("the desk, 100 present", "~/"),
            ("the desk, searching", "~/?q=会員12"),
            ("search", "/members?q=123番"),
            ("a member's history", "/members/7/history"),
            ("a member's page", "~/members/7"),
            ("a pair's games", "/games?member=7&opponent=8"),
            ("standings, all time", "/standings"),
            ("standings, one month", "/standings?from=2025-06-01&to=2025-06-30"),
        ];
        for (what, path) in reads {
            median_time(what, 11, |_| drop(client.get(path).ok()));
        }
        for (what, path) in [
            ("standings, one month, after a new game", "/standings?from=2025-06-01&to=2025-06-30"),
            ("advice, after a new game", "/advice"),
            ("OGS ratings, after a new game", "/ratings/ogs"),
            ("a member's page, after a new game", "~/members/7"),
        ] {
            median_time(what, 3, |_| drop((self.admin.win(1, 2), client.get(path).ok())));
        }
        median_time("awards", 1, |_| drop(self.admin.get("/awards").ok()));
        median_time("games.xlsx", 1, |_| assert_eq!(self.admin.status("GET", "/exports/games.xlsx"), 200));
        median_time("backup", 1, |_| assert_eq!(self.admin.get("/backup").status, 200));
    }

    /// Each rate is set against the baseline of the same round.
    fn rates(&self) {
        let token = self.admin.post("/tokens", json!({"role": "desk"})).ok();
        let (headers, members) =
            (format!("Host: teai\r\nAuthorization: Bearer {}", token["token"].as_str().unwrap()), self.members);
        let pair = |rng: &mut Rng| {
            let first = rng.i64(0..members);
            (first + 1, (first + rng.i64(1..members)) % members + 1)
        };
        let health = |_: &mut Rng| format!("GET /healthz HTTP/1.1\r\n{headers}\r\n\r\n");
        let handicap = |rng: &mut Rng| {
            let (a, b) = pair(rng);
            format!("GET /api/v1/handicap?a={a}&b={b} HTTP/1.1\r\n{headers}\r\n\r\n")
        };
        let game = |rng: &mut Rng| {
            let (winner, loser) = pair(rng);
            let body = format!(r#"{{"winner":{winner},"loser":{loser}}}"#);
            format!("POST /api/v1/games HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
        };
        let mixed = |rng: &mut Rng| if rng.u8(..10) == 0 { game(rng) } else { handicap(rng) };
        for _ in 0..3 {
            let [health, handicap, game, mixed] = [&health as &dyn Fn(&mut Rng) -> String, &handicap, &game, &mixed]
                .map(|request| traffic::rate(&self.admin.address, request));
            let [of_handicap, of_game, of_mixed] = [handicap, game, mixed].map(|rate| rate / health);
            println!(
                "  /healthz {health:.0}/s; GET /handicap {handicap:.0}/s ({of_handicap:.2}); POST /games {game:.0}/s ({of_game:.3}); \
                 nine reads to a write {mixed:.0}/s ({of_mixed:.2})"
            );
        }
    }
}

fn memory_of(served: &Served, measure: &str) -> String {
    let status = std::fs::read_to_string(format!("/proc/{}/status", served.child.id())).ok();
    let kilobytes =
        status.and_then(|status| status.split(measure).nth(1)?.split_whitespace().nth(1)?.parse::<u64>().ok());
    kilobytes.map_or("known only on Linux".to_owned(), |kilobytes| format!("{} MB", kilobytes * 1024 / 1_000_000))
}

fn median_time(what: &str, turns: usize, work: impl Fn(usize)) {
    let time = |turn| {
        let started = Instant::now();
        work(turn);
        started.elapsed()
    };
    let mut times: Vec<_> = (0..turns).map(time).collect();
    times.sort();
    println!("  {what}: {:.1} ms", 1000.0 * times[turns / 2].as_secs_f64());
}
