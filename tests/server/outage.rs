//! Postgres going away and coming back.

use sqlx::postgres::PgConnectOptions;
use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream, UnixStream};
use tokio::task::{JoinHandle, JoinSet};

use crate::support::*;

/// Passes a port on to the test's Postgres. Aborting it breaks every connection.
fn relay(port: u16, url: &str) -> (u16, JoinHandle<()>) {
    let options: PgConnectOptions = url.parse().unwrap();
    block_on(async {
        let listener = TcpListener::bind(("127.0.0.1", port)).await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let accept = async move {
            let mut connections = JoinSet::new();
            while let Ok((mut client, _)) = listener.accept().await {
                let options = options.clone();
                connections.spawn(async move {
                    match options.get_socket().map(|folder| folder.join(format!(".s.PGSQL.{}", options.get_port()))) {
                        Some(path) => copy_bidirectional(&mut client, &mut UnixStream::connect(path).await?).await,
                        None => {
                            copy_bidirectional(
                                &mut client,
                                &mut TcpStream::connect((options.get_host(), options.get_port())).await?,
                            )
                            .await
                        }
                    }
                });
            }
        };
        (port, tokio::spawn(accept))
    })
}

#[test]
#[ignore = "needs TEAI_TEST_DATABASE_URL"]
fn while_postgres_is_away_requests_get_503_and_then_it_recovers_by_itself() {
    let database = TestDatabase::new();
    let (port, running) = relay(0, &database.url());
    let mut url = reqwest::Url::parse(&database.url()).unwrap();
    let others: Vec<(String, String)> = url.query_pairs().into_owned().filter(|(name, _)| name != "host").collect();
    url.query_pairs_mut().clear().extend_pairs(others);
    url.set_host(Some("127.0.0.1")).unwrap();
    url.set_port(Some(port)).unwrap();
    let served =
        Program::on(&database).with("TEAI_DATABASE_URL", url.as_str()).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN).serve(&[]);
    let client = served.client(Some(ADMIN_TOKEN));
    client.add_four_members();
    client.get("/handicap?a=1&b=2").ok();

    running.abort();
    block_on(running).unwrap_err();
    client.get("/handicap?a=1&b=2").refused(503, "unavailable");
    client.post("/games", json!({"winner": 1, "loser": 2})).refused(503, "unavailable");
    client.get("~/readyz").refused(503, "unavailable");
    client.get("~/healthz").ok();

    let _running = relay(port, &database.url());
    client.get("~/readyz").ok();
    client.win(1, 2);
    assert_eq!(client.points()[0], 172);
}
