//! What may stand between a server and Postgres: a link that breaks or goes silent, and pgbouncer.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use sqlx::postgres::PgConnectOptions;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream, UnixStream};
use tokio::task::{JoinHandle, JoinSet};

use crate::support::*;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Link {
    Sound,
    /// It goes silent in place of passing on the next commit.
    SwallowsCommit,
    /// It passes on the next commit, and goes silent before the answer.
    SwallowsAnswerToCommit,
    /// A connection that has met this stays open and silent for good.
    Silent,
}

/// Passes a port on loopback on to the test's Postgres.
struct Relay {
    port: u16,
    link: Arc<Mutex<Link>>,
    /// Aborting it breaks every connection.
    task: JoinHandle<()>,
}

impl Relay {
    fn start(port: u16, database: &TestDatabase) -> Self {
        let postgres: PgConnectOptions = database.url().parse().unwrap();
        let link = Arc::new(Mutex::new(Link::Sound));
        block_on(async {
            let listener = TcpListener::bind(("127.0.0.1", port)).await.unwrap();
            let port = listener.local_addr().unwrap().port();
            Self { port, link: link.clone(), task: tokio::spawn(accept(listener, postgres, link)) }
        })
    }

    fn set(&self, link: Link) {
        *self.link.lock().unwrap() = link;
    }

    fn url(&self, database: &TestDatabase) -> String {
        let mut url = reqwest::Url::parse(&database.url()).unwrap();
        let others: Vec<(String, String)> = url.query_pairs().into_owned().filter(|(name, _)| name != "host").collect();
        url.query_pairs_mut().clear().extend_pairs(others).append_pair("sslmode", "disable");
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(self.port)).unwrap();
        url.into()
    }
}

async fn accept(listener: TcpListener, postgres: PgConnectOptions, link: Arc<Mutex<Link>>) {
    let mut connections = JoinSet::new();
    while let Ok((client, _)) = listener.accept().await {
        let (postgres, link) = (postgres.clone(), link.clone());
        connections.spawn(async move {
            let port = postgres.get_port();
            match postgres.get_socket() {
                Some(folder) => {
                    pass_on(client, UnixStream::connect(folder.join(format!(".s.PGSQL.{port}"))).await?, link).await
                }
                None => pass_on(client, TcpStream::connect((postgres.get_host(), port)).await?, link).await,
            }
        });
    }
}

async fn pass_on(
    mut client: TcpStream,
    mut server: impl AsyncRead + AsyncWrite + Unpin,
    link: Arc<Mutex<Link>>,
) -> std::io::Result<()> {
    client.set_nodelay(true)?;
    loop {
        let (mut request, mut answer) = (Vec::with_capacity(1 << 16), Vec::with_capacity(1 << 16));
        let length = tokio::select! {
            length = client.read_buf(&mut request) => length?,
            length = server.read_buf(&mut answer) => length?,
        };
        let state = *link.lock().unwrap();
        let is_commit = request.windows(6).any(|word| word == b"COMMIT");
        if state == Link::Silent || (is_commit && state != Link::Sound) {
            *link.lock().unwrap() = Link::Silent;
            if state == Link::SwallowsAnswerToCommit {
                server.write_all(&request).await?;
            }
            return std::future::pending().await;
        }
        if length == 0 {
            return Ok(());
        }
        server.write_all(&request).await?;
        client.write_all(&answer).await?;
    }
}

fn serve_through(url: &str, database: &TestDatabase) -> (Served, Client) {
    let served = Program::on(database).with("TEAI_DATABASE_URL", url).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN).serve(&[]);
    let client = served.client(Some(ADMIN_TOKEN));
    (served, client)
}

#[test]
#[ignore = "needs TEAI_TEST_DATABASE_URL"]
fn while_postgres_is_away_requests_get_503_and_then_it_recovers_by_itself() {
    let database = TestDatabase::new();
    let relay = Relay::start(0, &database);
    let (_served, client) = serve_through(&relay.url(&database), &database);
    client.add_four_members();
    client.get("/handicap?a=1&b=2").ok();

    relay.task.abort();
    block_on(relay.task).unwrap_err();
    client.get("/handicap?a=1&b=2").refused(503, "unavailable");
    client.post("/games", json!({"winner": 1, "loser": 2})).refused(503, "unavailable");
    client.get("~/readyz").refused(503, "unavailable");
    client.get("~/healthz").ok();

    let _relay = Relay::start(relay.port, &database);
    client.get("~/readyz").ok();
    client.win(1, 2);
    assert_eq!(client.points()[0], 172);
}

/// Whether or not the commit got through, the same request sent again leaves one game.
fn assert_survives(fault: Link, games_after_the_fault: usize) {
    let database = TestDatabase::new();
    let relay = Relay::start(0, &database);
    let (_served, client) = serve_through(&relay.url(&database), &database);
    let (_other_served, other) = serve_through(&database.url(), &database);
    client.add_four_members();

    relay.set(fault);
    let keyed = client.with_header("idempotency-key", "k");
    keyed.post("/games", json!({"winner": 1, "loser": 2})).refused(503, "unavailable");
    client.get("~/readyz").refused(503, "unavailable");
    other.win(3, 4);
    assert_eq!(other.list("/games?member=1").as_array().unwrap().len(), games_after_the_fault);

    relay.set(Link::Sound);
    assert!((0..5).any(|_| client.status("GET", "~/readyz") == 200));
    keyed.win(1, 2);
    assert_eq!([client.points(), other.points()], [[172, 149, 206, 119]; 2]);
    relay.task.abort();
}

#[test]
#[ignore = "needs TEAI_TEST_DATABASE_URL"]
fn a_link_that_swallows_a_commit_gives_503_frees_the_lock_and_recovers() {
    assert_survives(Link::SwallowsCommit, 0);
}

#[test]
#[ignore = "needs TEAI_TEST_DATABASE_URL"]
fn so_does_a_link_that_swallows_the_answer_to_a_commit() {
    assert_survives(Link::SwallowsAnswerToCommit, 1);
}

#[test]
#[ignore = "needs TEAI_TEST_DATABASE_URL and pgbouncer"]
fn it_works_through_pgbouncer_with_session_pooling() {
    let database = TestDatabase::new();
    let postgres: PgConnectOptions = database.url().parse().unwrap();
    // pgbouncer passes on no search path, so a schema will not do.
    let name = format!("pooled_{:x}", fastrand::u64(..));
    database.execute(&format!("CREATE DATABASE {name}"));
    let folder = database.folder().display();
    let host = postgres.get_socket().map_or(postgres.get_host().to_owned(), |socket| socket.display().to_string());
    let (port, user) = (postgres.get_port(), postgres.get_username());
    let settings = format!(
        "[databases]\nclub = host={host} port={port} user={user} dbname={name}\n\
         [pgbouncer]\npool_mode = session\nauth_type = any\nunix_socket_dir = {folder}\nlisten_port = 6432\n"
    );
    let settings_file = database.folder().join("pgbouncer.ini");
    std::fs::write(&settings_file, settings).unwrap();
    std::fs::set_permissions(database.folder(), PermissionsExt::from_mode(0o777)).unwrap();
    let is_root = settings_file.metadata().unwrap().uid() == 0;
    let mut command = Command::new("pgbouncer");
    command.args(is_root.then_some("--user=postgres")).arg(settings_file);
    let mut pgbouncer = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !database.folder().join(".s.PGSQL.6432").exists() {
        assert_eq!(pgbouncer.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }

    // The second start takes over the connections of the first.
    let url = format!("postgres://{user}@localhost:6432/club?host={folder}");
    drop(serve_through(&url, &database));
    let (served, client) = serve_through(&url, &database);
    client.add_four_members();
    client.win(1, 2);
    assert_eq!(client.list("/games").as_array().unwrap().len(), 1);
    drop(served);
    pgbouncer.kill().unwrap();
    pgbouncer.wait().unwrap();
    database.execute(&format!("DROP DATABASE {name} WITH (FORCE)"));
}

#[test]
#[ignore = "needs TEAI_TEST_DATABASE_URL"]
fn a_commit_waits_for_the_disk_where_postgres_would_not() {
    let database = TestDatabase::new();
    let (_served, client) = serve_through(&format!("{}&options[synchronous_commit]=off", database.url()), &database);
    client.add_four_members();
    database.execute("CREATE TABLE seen (setting TEXT)");
    database.execute(
        "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
         'BEGIN INSERT INTO seen VALUES (current_setting(''synchronous_commit'')); RETURN NULL; END'",
    );
    database.execute("CREATE TRIGGER note AFTER INSERT ON games FOR EACH ROW EXECUTE FUNCTION note()");
    client.win(1, 2);
    assert_eq!(database.texts("SELECT setting FROM seen"), ["on"]);
}
