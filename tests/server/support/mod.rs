//! A server for each test, with its own database and a clock that the test sets.

mod client;
mod copy;
mod database;
mod everything;
mod form;
mod process;
mod saved;
mod sheets;

use std::ops::Deref;
use std::path::Path;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, LazyLock};

pub use client::{Client, Reply};
pub use copy::GamesCopy;
pub use database::{TestDatabase, block_on};
pub use everything::{assert_lacks, files_of, sheets_of};
pub use form::{Form, RESTORE, RESTORED, assert_says};
use jiff::Timestamp;
pub use process::{Program, Served};
use proptest::test_runner::{Config, RngSeed};
use saved::SavedDatabase;
pub use serde_json::{Value, json};
pub use sheets::*;
use teai::internal::{
    App, BackupPolicy, Backups, Caller, Options, Route, Source, hash_of, routes, serve, startup, verify,
};
use tokio::sync::oneshot;

pub const ADMIN_TOKEN: &str = "an-admin-token-for-tests";

/// Derefs to an administrator's client. When it is dropped, every card must pass `verify`.
pub struct TestClub {
    admin: Client,
    app: App,
    microseconds: Arc<AtomicI64>,
    _stop: oneshot::Sender<()>,
    pub database: Arc<TestDatabase>,
}

impl TestClub {
    /// An empty club in Tokyo that speaks English, at noon on Wednesday 2026-06-10.
    pub fn new() -> Self {
        Self::with(Options::default(), |_| Vec::new())
    }

    /// `sources` gets the data folder.
    pub fn with(options: Options, sources: impl FnOnce(&Path) -> Vec<Source>) -> Self {
        static EMPTY: LazyLock<SavedClub> = LazyLock::new(|| TestClub::in_database(TestDatabase::new()).save());
        EMPTY.open_with(options, sources)
    }

    pub fn save(&self) -> SavedClub {
        SavedClub {
            database: SavedDatabase::of(&self.database),
            microseconds: self.microseconds.load(Ordering::SeqCst),
        }
    }

    pub fn in_database(database: TestDatabase) -> Self {
        Self::on(database.into(), Arc::default(), Options::default(), Vec::new()).in_tokyo()
    }

    /// Takes the club as the database has it.
    pub fn reopen(database: TestDatabase, sources: Vec<Source>) -> Self {
        Self::on(database.into(), Arc::default(), Options::default(), sources)
    }

    fn in_tokyo(self) -> Self {
        self.set_time("2026-06-10T12:00+09:00");
        self.patch("/club", json!({"time_zone": "Asia/Tokyo", "language": "en"})).ok();
        self
    }

    /// Another server on the same database, or the same one started again.
    pub fn second_server(&self, sources: Vec<Source>) -> Self {
        Self::on(self.database.clone(), self.microseconds.clone(), Options::default(), sources)
    }

    fn on(database: Arc<TestDatabase>, microseconds: Arc<AtomicI64>, options: Options, sources: Vec<Source>) -> Self {
        let ticks = microseconds.clone();
        // Like a real clock, it never gives the same time twice.
        let clock = Arc::new(move || Timestamp::from_microsecond(ticks.fetch_add(10, Ordering::SeqCst)).unwrap());
        let (stop, stopped) = oneshot::channel();
        let (app, address) = block_on(async {
            let ledger = startup::open(&database.url().parse().unwrap(), None, clock).await.unwrap();
            let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
            let address = listener.local_addr().unwrap();
            let options = Options { admin_token_hash: Some(hash_of(ADMIN_TOKEN)), ..options };
            let policy = BackupPolicy { days: 2, keeps_months: true, follows_changes: false };
            let app = App::new(ledger, options, sources, Backups::new(database.folder().join("backups"), policy), None);
            tokio::spawn(serve(app.clone(), listener, async { drop(stopped.await) }));
            (app, address)
        });
        Self {
            admin: Client::new(&format!("http://{address}"), Some(ADMIN_TOKEN)),
            app,
            microseconds,
            _stop: stop,
            database,
        }
    }

    pub fn set_time(&self, time: &str) {
        self.microseconds.store(time.parse::<Timestamp>().unwrap().as_microsecond(), Ordering::SeqCst);
    }

    /// Writes a file in the data folder that was finished a while ago.
    pub fn put_file(&self, name: &str, text: &str) {
        let path = self.database.folder().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        let a_while_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(60);
        std::fs::File::options().write(true).open(path).unwrap().set_modified(a_while_ago).unwrap();
    }

    /// What the server's own loop does whenever it wakes.
    pub fn run_schedules(&self) {
        block_on(self.app.sources.run_due()).unwrap();
    }

    /// It keeps two days' backups, and each month's.
    pub fn take_daily_backup(&self) {
        self.take_backup_with(&self.app.backups);
    }

    pub fn use_second_folder(&self, folder: &Path) {
        self.app.backups.use_second_folder(Some(folder.to_owned()));
    }

    pub fn take_backup_with(&self, backups: &Backups) {
        block_on(backups.take_if_due(&self.app.ledger));
    }

    /// Every route and form, from the routers' own tables.
    pub fn routes(&self) -> Vec<Route> {
        routes(&self.app)
    }

    /// A device that has signed in to the pages.
    pub fn device(&self, role: &str) -> Client {
        let link = self.post("/sign-in-links", json!({"role": role})).ok();
        self.anonymous().signed_in_by(link["path"].as_str().unwrap())
    }

    pub fn anonymous(&self) -> Client {
        Client::new(&self.admin.address, None)
    }

    /// A new token's secret. An `import` token is for the source `league`, and a `member` token for member 1.
    pub fn token(&self, role: &str) -> String {
        let mut new = json!({"name": format!("the {role}"), "role": role});
        match role {
            "import" => new["sources"] = json!(["league"]),
            "member" => new["member"] = json!(1),
            _ => {}
        }
        self.post("/tokens", new).ok()["token"].as_str().unwrap().to_owned()
    }

    pub fn as_role(&self, role: &str) -> Client {
        Client::new(&self.admin.address, Some(&self.token(role)))
    }

    /// 1 青木 一郎 with 171 points, 2 井上 花 with 150, 3 上田 実 with 205 and 4 江藤 望 with 120.
    pub fn with_members() -> Self {
        let club = Self::new();
        club.add_four_members();
        club
    }
}

/// A club as it stood at one moment. Each opening is a copy with a server of its own.
pub struct SavedClub {
    database: SavedDatabase,
    microseconds: i64,
}

impl SavedClub {
    pub fn open(&self) -> TestClub {
        self.open_with(Options::default(), |_| Vec::new())
    }

    /// `sources` gets the data folder.
    pub fn open_with(&self, options: Options, sources: impl FnOnce(&Path) -> Vec<Source>) -> TestClub {
        let database = Arc::new(self.database.copy());
        let sources = sources(database.folder());
        TestClub::on(database, Arc::new(self.microseconds.into()), options, sources)
    }
}

impl Deref for TestClub {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.admin
    }
}

impl Drop for TestClub {
    fn drop(&mut self) {
        let ledger = &self.app.ledger;
        let verification = block_on(async { verify::check(&mut ledger.read(&Caller::operator("test")).await?).await });
        block_on(ledger.close());
        if !std::thread::panicking() {
            assert_eq!(verification.unwrap().differences, []);
        }
    }
}

/// Asserts that `actual` has all that `expected` has. Arrays must be of one length.
#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    fn has(actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            (Value::Object(actual), Value::Object(expected)) => {
                expected.iter().all(|(key, value)| actual.get(key).is_some_and(|own| has(own, value)))
            }
            (Value::Array(actual), Value::Array(expected)) => {
                actual.len() == expected.len() && actual.iter().zip(expected).all(|(own, value)| has(own, value))
            }
            _ => actual == expected,
        }
    }
    assert!(has(actual, &expected), "expected\n{expected}\nwithin\n{actual:#}");
}

/// Sorted, and without the extension of a backup.
pub fn names_in(folder: &Path) -> Vec<String> {
    let names = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.map(|name| name.replace(".teai-backup", "")).collect();
    names.sort();
    names
}

/// Waits for something that another process or task does.
#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(120);
    while !is_so() {
        assert!(std::time::Instant::now() < deadline, "it never came to be that {what}");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}

/// One field of each item of a list.
pub fn column(items: &Value, field: &str) -> Value {
    items.get("items").unwrap_or(items).as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// The counts of a report that are not zero, as in `added 2, held 1`.
pub fn counts(report: &Value) -> String {
    let counts = report["counts"].as_object().unwrap().iter().filter(|(_, count)| **count != 0);
    counts.map(|(status, count)| format!("{status} {count}")).collect::<Vec<_>>().join(", ")
}

/// The rows of a report, as in `3 held member_not_found`.
pub fn rows(report: &Value) -> Vec<String> {
    let text = |row: &Value, field: &str| row[field].as_str().unwrap().to_owned();
    report["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| format!("{} {} {}", row["line"], text(row, "status"), text(row, "code")))
        .collect()
}

/// A route's pattern with `id` for each of its parameters but a date or a year.
pub fn with_ids(pattern: &str, id: &str) -> String {
    let pattern = pattern.replace("{date}", "2026-06-10").replace("{year}", "2026");
    pattern.split('/').map(|part| if part.starts_with('{') { id } else { part }).collect::<Vec<_>>().join("/")
}

/// Few cases, and always the same ones.
pub fn seeded() -> Config {
    Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(361),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

/// The usual ones, unless `TEAI_SEEDS=100..200` names others.
pub fn seeds(usual: impl IntoIterator<Item = u64>) -> Vec<u64> {
    let Ok(given) = std::env::var("TEAI_SEEDS") else { return Vec::from_iter(usual) };
    let (first, end) = given.split_once("..").unwrap();
    Vec::from_iter(first.parse().unwrap()..end.parse().unwrap())
}
