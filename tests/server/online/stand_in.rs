//! What teai asks of OGS, on loopback.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use teai::internal::{Pace, Source};

use crate::support::*;

const PAGE_SIZE: usize = 2;
pub const QUICK: Pace = Pace { second: Duration::from_millis(2), patience: Duration::from_secs(100) };
pub const UNKNOWN_PLAYER: u64 = 404;

/// How one request is answered.
#[derive(Clone)]
pub enum Answer {
    Usual,
    Status(u16),
    RetryAfter(&'static str),
    Body(String),
    Hang,
    /// The usual page, with another link to the next.
    Next(Value),
}

#[derive(Default)]
pub struct State {
    pub games: Vec<Value>,
    pub answers: VecDeque<Answer>,
    pub requests: Vec<(Instant, String)>,
}

pub struct StandIn {
    pub address: String,
    state: Arc<Mutex<State>>,
}

/// Black wins by resignation.
pub fn game(id: u64, [black, white]: [u64; 2], ended: &str) -> Value {
    json!({"id": id, "black": black, "white": white, "width": 19, "height": 19, "handicap": 0, "komi": "6.50",
           "outcome": "Resignation", "black_lost": false, "white_lost": true, "annulled": false, "rengo": false,
           "source": "play", "ended": format!("2026-{ended}:00.123456-04:00")})
}

impl StandIn {
    pub fn with(games: Vec<Value>) -> Self {
        let state = Arc::new(Mutex::new(State { games, ..State::default() }));
        let listener = block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let (shared, base) = (state.clone(), address.clone());
        let handler = async move |request: Request| {
            let answer = answer(&mut shared.lock().unwrap(), format!("{base}{}", request.uri()).parse().unwrap());
            match answer {
                Some(response) => response,
                None => std::future::pending().await,
            }
        };
        block_on(async {
            drop(tokio::spawn(axum::serve(listener, axum::Router::new().fallback(handler)).into_future()))
        });
        Self { address, state }
    }

    /// A source that asks it, with these further lines of `teai.toml`.
    pub fn source(&self, settings: &str) -> Source {
        let toml = format!("name = 'ogs'\nogs = true\nschedule = '0 3 * * *'\nurl = '{}'\n{settings}", self.address);
        Source::from_toml(toml.parse().unwrap(), Path::new("")).unwrap()
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn change(&self, id: u64, field: &str, value: Value) {
        self.state().games.iter_mut().find(|game| game["id"] == id).unwrap()[field] = value;
    }
}

fn answer(state: &mut State, url: reqwest::Url) -> Option<Response> {
    state.requests.push((Instant::now(), url.to_string()));
    let next = match state.answers.pop_front().unwrap_or(Answer::Usual) {
        Answer::Status(status) => return Some(StatusCode::from_u16(status).unwrap().into_response()),
        Answer::RetryAfter(pause) => {
            return Some((StatusCode::TOO_MANY_REQUESTS, [("retry-after", pause)]).into_response());
        }
        Answer::Body(body) => return Some(body.into_response()),
        Answer::Hang => return None,
        Answer::Next(link) => Some(link),
        Answer::Usual => None,
    };
    let Some(mut page) = page(&state.games, url) else { return Some(StatusCode::NOT_FOUND.into_response()) };
    page["next"] = next.unwrap_or(page["next"].take());
    Some(page.to_string().into_response())
}

fn page(games: &[Value], mut url: reqwest::Url) -> Option<Value> {
    let mut query: HashMap<String, String> = url.query_pairs().into_owned().collect();
    if url.path() == "/api/v1/players/" {
        let found =
            Vec::from_iter((query["username"] == "Old Pine").then(|| json!({"id": 77, "username": "Old Pine"})));
        return Some(json!({"count": found.len(), "next": null, "results": found}));
    }
    let player = url.path().strip_prefix("/api/v1/players/")?.strip_suffix("/games/")?;
    let player = player.parse().ok().filter(|&player: &u64| player != UNKNOWN_PLAYER)?;
    let ended = |game: &Value| game["ended"].as_str().unwrap().parse::<Timestamp>().unwrap();
    let after: Timestamp = query["ended__gt"].parse().unwrap();
    let mut own = Vec::from_iter(games.iter().filter(|game| game["black"] == player || game["white"] == player));
    own.retain(|game| ended(game) > after);
    own.sort_by_key(|game| std::cmp::Reverse(ended(game)));
    let number: usize = query.get("page").map_or(1, |number| number.parse().unwrap());
    query.insert("page".to_owned(), (number + 1).to_string());
    url.query_pairs_mut().clear().extend_pairs(query);
    let results = own.chunks(PAGE_SIZE).nth(number - 1).unwrap_or_default();
    Some(
        json!({"count": own.len(), "next": (number * PAGE_SIZE < own.len()).then(|| url.to_string()), "results": results}),
    )
}
