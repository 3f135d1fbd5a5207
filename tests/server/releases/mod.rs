//! The two promises. Each folder of `tests/releases` is what one release wrote and offered, and is never changed.
//!
//! An answer that a later release corrects is listed in `exchange`, with its reason.

mod exchange;
mod interface;
mod story;
mod undated;

use std::io::Read;
use std::path::{Path, PathBuf};

use sqlx::migrate::Migrator;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use teai::internal::Source;

use self::exchange::Exchange;
use crate::support::*;

const DATABASE: &str = "teai.db";
const BACKUP: &str = "club.teai-backup";
const SETTINGS: &str = "teai.toml";
const EXCHANGES: &str = "exchanges.jsonl";
const INTERFACE: &str = "interface.txt";

/// What a release had and its manual did not show. The changelog says what to use in its place.
const DROPPED: [&str; 1] = ["teai table: --system"];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")
}

fn releases() -> Vec<PathBuf> {
    let folders: Vec<PathBuf> = root().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(folders.contains(&root().join("0.1.0")));
    folders
}

fn read(release: &Path, name: &str) -> String {
    std::fs::read_to_string(release.join(name)).unwrap()
}

fn sources(settings: &str, folder: &Path) -> Vec<Source> {
    let settings: toml::Table = settings.parse().unwrap();
    let tables = settings["source"].as_array().unwrap().iter().map(|source| source.as_table().unwrap().clone());
    tables.map(|table| Source::from_toml(table, folder).unwrap()).collect()
}

/// Asks all that was asked of the release itself, and so also settles, undoes and imports again what it left.
fn assert_goes_on(release: &Path, database: TestDatabase) {
    let sources = sources(&read(release, SETTINGS), database.folder());
    let club = TestClub::reopen(database, sources);
    for line in read(release, EXCHANGES).lines() {
        let is_of_an_early_release = ["0.1.0", "0.2.0"].iter().any(|version| release == root().join(version));
        Exchange { is_of_an_early_release, ..serde_json::from_str(line).unwrap() }.assert_holds(&club);
    }
}

fn its_database(release: &Path) -> TestDatabase {
    let database = TestDatabase::new();
    if database.is_postgres() {
        block_on(load_postgres_as_it_was(release, &database.url())).unwrap();
    } else {
        std::fs::copy(release.join(DATABASE), database.folder().join("teai.db")).unwrap();
    }
    database
}

/// Puts the backup's rows into that release's own schema, with no help from today's code.
async fn load_postgres_as_it_was(release: &Path, url: &str) -> sqlx::Result<()> {
    let mut text = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(release.join(BACKUP))?).read_to_string(&mut text)?;
    let mut lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let (mut connection, mut heading) = (PgConnection::connect(url).await?, lines.next().unwrap());
    let migrations = Migrator::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("migrations/postgres")).await?;
    migrations.run_to(heading["schema"].as_i64().unwrap(), &mut connection).await?;
    let mut transaction = connection.begin().await?;
    for line in lines {
        let Value::Array(cells) = line else {
            heading = line;
            continue;
        };
        let (table, columns) = (heading["table"].as_str().unwrap(), heading["columns"].as_array().unwrap());
        let row: Value = columns.iter().map(|column| column.as_str().unwrap()).zip(cells).collect();
        let sql = format!("INSERT INTO {table} SELECT * FROM json_populate_record(NULL::{table}, $1::json)");
        sqlx::query(AssertSqlSafe(sql)).bind(row.to_string()).execute(&mut *transaction).await?;
    }
    transaction.commit().await
}

fn restored_from_its_backup(release: &Path) -> TestDatabase {
    let database = TestDatabase::new();
    Program::on(&database).ok(&["restore", release.join(BACKUP).to_str().unwrap()]);
    database
}

#[test]
fn every_released_database_opens_whole() {
    releases().iter().for_each(|release| assert_goes_on(release, its_database(release)));
}

#[test]
fn every_released_backup_restores_whole() {
    releases().iter().for_each(|release| assert_goes_on(release, restored_from_its_backup(release)));
}

#[test]
fn a_link_from_the_first_release_is_listed_unless_its_maker_was_revoked() {
    let database = its_database(&root().join("0.1.0"));
    let expiry = "2099-01-02T00:00Z".parse::<jiff::Timestamp>().unwrap().as_microsecond();
    for (id, name, revoked_at) in [(901, "waiting", "NULL"), (902, "orphaned", "1")] {
        let (expires_at, made_at) = (expiry + id, expiry + id - 86_400_000_000);
        database.execute(&format!("INSERT INTO tokens VALUES ({id}, 'maker', 'admin', '[]', '{id}', 0, {revoked_at})"));
        database.execute(&format!("INSERT INTO sign_in_links VALUES ('{id}', '{name}', 'desk', {expires_at})"));
        database.execute(&format!(
            "INSERT INTO audit VALUES ({id}, {made_at}, 'maker', {id}, 'sign_in_link', 0, 'create', NULL, NULL)"
        ));
    }
    let club = TestClub::reopen(database, Vec::new());
    club.set_time("2099-01-01T12:00Z");
    assert_has(&club.get("/sign-in-links").ok()["items"], json!([{"name": "waiting", "made_by": 901}]));
}

#[test]
fn a_club_from_the_first_release_keeps_on_its_screen_what_it_has_used() {
    let club = TestClub::reopen(its_database(&root().join("0.1.0")), Vec::new());
    let settings = club.get("/club").ok();
    assert_has(&settings, json!({"uses_series": true, "uses_ratings": true}));
    assert!(settings["promotion"].is_string());
}

#[test]
fn a_club_from_the_first_release_has_its_attendance_and_can_use_the_rest_of_the_year() {
    let club = TestClub::reopen(its_database(&root().join("0.1.0")), Vec::new());
    club.set_time("2026-06-11T12:00+09:00");
    assert_has(&club.get("/club").ok(), json!({"year_starts_in": 4, "uses_attendance": false, "table_fee": null}));
    // Member 5 was checked in on the last day, and in April has only a game from a record.
    assert_eq!(club.get("/members/5/visits").ok()["days"], json!(["2026-06-10"]));
    assert_has(&club.get("/attendance?from=2026-04-01&to=2026-04-30").ok(), json!({"meetings": 1, "visits": 3}));

    let own = json!({"groups": ["子ども"], "details": {"電話": "1"}, "teacher": true});
    assert_has(&club.patch("/members/4", own.clone()).ok(), own.clone());
    club.put("/members/4/dues/2026", json!({})).ok();
    club.post("/members/7/unmerge", json!({})).ok();
    assert_has(&club.get("/members/4").ok(), own);
    assert_eq!(club.list("/awards").as_array().unwrap().len(), 7);
}

#[test]
fn the_ticks_and_fees_of_the_second_release_are_payments() {
    let club = TestClub::reopen(its_database(&root().join("0.2.0")), Vec::new());
    club.set_time("2026-12-31T12:00+09:00");
    let (payments, members) = (club.list("/payments"), club.list("/members"));
    let of_a_kind =
        |per: &str| Vec::from_iter(payments.as_array().unwrap().iter().filter(|payment| payment["per"] == per));
    let years_paid: usize =
        members.as_array().unwrap().iter().map(|member| member["dues_paid"].as_array().unwrap().len()).sum();
    assert_eq!((of_a_kind("year").len(), years_paid > 0), (years_paid, true));
    assert!(of_a_kind("year").iter().all(|tick| tick["amount"].is_null()));
    let day = of_a_kind("visit")[0]["paid_on"].as_str().unwrap();
    assert_eq!(
        club.get(&format!("/takings?from={day}&to={day}")).ok()["total"],
        club.get(&format!("/fees/{day}")).ok()["total"]
    );
}

#[test]
fn the_changes_from_their_beginning_have_every_game_that_a_release_stored() {
    for release in releases() {
        for database in [its_database(&release), restored_from_its_backup(&release)] {
            let (club, mut copy) = (TestClub::reopen(database, Vec::new()), GamesCopy::default());
            copy.catch_up(&club);
            copy.assert_equals_those_of(&club);
        }
    }
}

#[test]
fn every_released_route_field_flag_and_migration_stands() {
    let now = interface::of_this_build();
    for release in releases() {
        let mut breaks = interface::breaks(&read(&release, INTERFACE), &now);
        breaks.retain(|fact| !DROPPED.contains(&fact.as_str()));
        assert_eq!(breaks, [""; 0], "{release:?}");
    }
}

#[test]
fn every_released_settings_file_still_starts_a_server() {
    for release in releases() {
        let database = TestDatabase::sqlite();
        std::fs::copy(release.join(SETTINGS), database.folder().join("teai.toml")).unwrap();
        let server = Program::on(&database).serve(&[]);
        let settings: toml::Table = read(&release, SETTINGS).parse().unwrap();
        let named = settings["source"].as_array().unwrap().iter().map(|source| source["name"].as_str().unwrap());
        let expected = Vec::from_iter(["inbox"].into_iter().chain(named));
        assert_eq!(column(&server.client(Some(ADMIN_TOKEN)).list("/sources"), "name"), json!(expected));
        let members = server.client(None).with_header("origin", "https://desk.example.org").get("/members");
        assert_eq!((members.status, members.header("access-control-allow-origin")), (200, "https://desk.example.org"));
    }
}

/// With `TEAI_FREEZE=1` the folder is kept, under this version's number.
#[test]
fn what_this_build_would_release_passes_too() {
    let scratch = tempfile::tempdir().unwrap();
    let is_frozen = std::env::var_os("TEAI_FREEZE").is_some();
    let release = if is_frozen { root() } else { scratch.path().to_owned() }.join(env!("CARGO_PKG_VERSION"));
    std::fs::create_dir(&release).expect("a release is frozen only once");
    story::write_to(&release);
    std::fs::write(release.join(INTERFACE), interface::of_this_build()).unwrap();
    assert_goes_on(&release, its_database(&release));
}
