//! Asking OGS: one request a second, patient when it is busy, and never at another host.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use reqwest::redirect::Policy;
use reqwest::{Response, StatusCode, Url, header};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::sync::{Mutex, OnceCell};
use tokio::time::{Instant, sleep, sleep_until};

use crate::formats::ogs::{ListedGame, of_another_shape};
use crate::jobs::fetch;
use crate::text::{Text, text};

/// In seconds, after each refusal that names no time.
const PAUSES: [u32; 3] = [3, 6, 12];
const LONGEST_PAUSE: u32 = 120;
/// A page gives its form up after 15 seconds.
const PATIENCE_OF_A_PERSON: Duration = Duration::from_secs(10);
const STATUSES_THAT_PASS: [u16; 6] = [429, 502, 503, 504, 520, 525];
const LARGEST_PAGE: usize = 8 << 20;
/// OGS counts no further, so a list of this length may not be whole.
const LONGEST_LIST: usize = 5_000;

/// A test shortens these.
#[derive(Clone, Copy)]
pub struct Pace {
    pub second: Duration,
    /// For one answer.
    pub patience: Duration,
}

pub struct Client {
    pub base: Url,
    pub pace: Pace,
    /// When the next request may go. It is held through a request and its pauses.
    turn: Mutex<Instant>,
    /// Made at the first request, and kept for its open connection.
    http: OnceCell<reqwest::Client>,
}

#[derive(Deserialize)]
struct Page<T> {
    count: usize,
    next: Option<String>,
    results: Vec<T>,
}

#[derive(Deserialize)]
struct Player {
    id: u64,
    username: String,
}

impl Client {
    pub fn new(base: Url) -> Self {
        let pace = Pace { second: Duration::from_secs(1), patience: Duration::from_secs(30) };
        Self { base, pace, turn: Mutex::new(Instant::now()), http: OnceCell::new() }
    }

    pub async fn player_called(&self, username: &str) -> Result<Option<u64>, Text> {
        let asking = self.page::<Player>(self.address("players/", &[("username", username)]));
        let no_answer = |_| {
            text!(
                "OGS is not answering. Try again later.",
                "OGS から応答がありません。時間をおいて、もう一度お試しください。"
            )
        };
        let page = tokio::time::timeout(PATIENCE_OF_A_PERSON, asking).await.map_err(no_answer)??;
        let players = page.ok_or_else(|| fetch::answered(StatusCode::NOT_FOUND))?.results;
        let is_called = |player: &&Player| player.username.to_lowercase() == username.to_lowercase();
        Ok(players.iter().find(is_called).map(|player| player.id))
    }

    /// The whole list by id, or `None` if there is no such player.
    pub async fn games_of(&self, player: u64, after: Timestamp) -> Result<Option<BTreeMap<u64, ListedGame>>, Text> {
        let after = after.strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
        let query = [
            ("page_size", "100"),
            ("ordering", "-ended"),
            ("ended__isnull", "false"),
            ("ended__gt", &after),
            ("source", "play"),
        ];
        let Some(mut page) = self.page(self.address(&format!("players/{player}/games/"), &query)).await? else {
            return Ok(None);
        };
        let (mut games, announced) = (BTreeMap::new(), page.count);
        loop {
            let Page { next, results, .. } = page;
            let known = games.len();
            games.extend(results.into_iter().map(|game: ListedGame| (game.id, game)));
            if announced.max(games.len()) >= LONGEST_LIST {
                return Err(text!(
                    "OGS lists no more than {LONGEST_LIST} games of a player. Give a later date_from.",
                    "OGS から1人あたり{LONGEST_LIST}局以上は読み込めません。date_from を新しい日付にしてください。"
                ));
            }
            match next {
                None if games.len() >= announced => return Ok(Some(games)),
                // A page with nothing new could lead round in a circle.
                Some(next) if games.len() > known => page = self.page(self.own(&next)?).await?.ok_or_else(half_read)?,
                _ => return Err(half_read()),
            }
        }
    }

    fn address(&self, path: &str, query: &[(&str, &str)]) -> Url {
        let mut address = self.base.clone();
        address.set_path(&format!("{}/api/v1/{path}", self.base.path().trim_end_matches('/')));
        address.query_pairs_mut().extend_pairs(query);
        address
    }

    /// A link's path and query at the base address. Behind a proxy, a server may write `http` for itself.
    fn own(&self, link: &str) -> Result<Url, Text> {
        let is_own = |link: &Url| (link.host(), link.port()) == (self.base.host(), self.base.port());
        let link = self.base.join(link).ok().filter(is_own).ok_or_else(|| {
            text!(
                "The list goes on at another host, which is not followed.",
                "一覧の続きが別のホストを指しているため、読み込みませんでした。"
            )
        })?;
        let mut address = self.base.clone();
        address.set_path(link.path());
        address.set_query(link.query());
        Ok(address)
    }

    /// `None` for 404.
    async fn page<T: DeserializeOwned>(&self, address: Url) -> Result<Option<Page<T>>, Text> {
        let mut turn = self.turn.lock().await;
        sleep_until(*turn).await;
        // Also if the request is given up on the way.
        *turn = Instant::now() + self.pace.second;
        let body = self.body(address).await;
        *turn = Instant::now() + self.pace.second;
        body?.map(|body| serde_json::from_slice(&body).map_err(of_another_shape)).transpose()
    }

    async fn body(&self, address: Url) -> Result<Option<Vec<u8>>, Text> {
        let client = self.http.get_or_try_init(async || fetch::client(self.pace.patience, Policy::none())).await?;
        let mut pauses = PAUSES.into_iter();
        loop {
            let request = client.get(address.clone()).header(header::ACCEPT, "application/json");
            let response = request.send().await.map_err(fetch::failed)?;
            let status = match response.status() {
                StatusCode::OK => return fetch::body(response, LARGEST_PAGE).await.map(Some),
                StatusCode::NOT_FOUND => return Ok(None),
                status => status,
            };
            let usual = pauses.next().filter(|_| STATUSES_THAT_PASS.contains(&status.as_u16()));
            match usual.map(|usual| pause_asked_by(&response).unwrap_or(usual)) {
                Some(seconds @ ..=LONGEST_PAUSE) => sleep(self.pace.second * seconds.max(1)).await,
                _ => return Err(fetch::answered(status)),
            }
        }
    }
}

/// `Retry-After` is a number of seconds, or a time.
fn pause_asked_by(response: &Response) -> Option<u32> {
    let asked = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?;
    asked.parse().ok().or_else(|| {
        let time = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(asked).ok()?;
        (time.duration_since(Timestamp::now()).as_secs() + 1).try_into().ok()
    })
}

fn half_read() -> Text {
    text!("A list of games broke off before its end.", "対局の一覧が途中で切れていました。")
}
