//! A blocking HTTP client with the few things that tests do again and again.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use super::{block_on, column};

/// A server that hangs must fail its test, not hang it too.
const PATIENCE: Duration = Duration::from_secs(180);

#[derive(Clone)]
pub struct Client {
    pub address: String,
    headers: Vec<(String, String)>,
    http: reqwest::Client,
}

#[must_use = "look at the status"]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
}

impl Client {
    pub fn new(address: &str, token: Option<&str>) -> Self {
        #[allow(deprecated, reason = "it is the provider that the server uses")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let http = reqwest::Client::builder()
            .tls_certs_only([])
            .no_proxy()
            .timeout(PATIENCE)
            .redirect(reqwest::redirect::Policy::none())
            .build()
            .unwrap();
        let headers = token.iter().map(|token| ("authorization".to_owned(), format!("Bearer {token}"))).collect();
        Self { address: address.to_owned(), headers, http }
    }

    /// The same caller, at another server.
    pub fn at(&self, address: &str) -> Self {
        Self { address: address.to_owned(), ..self.clone() }
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((name.to_owned(), value.to_owned()));
        client
    }

    /// A path is under `/api/v1`, unless it starts with `~`.
    fn request(&self, method: &str, path: &str) -> reqwest::RequestBuilder {
        let path = path.strip_prefix('~').map_or_else(|| format!("/api/v1{path}"), str::to_owned);
        let request = self.http.request(method.parse().unwrap(), format!("{}{path}", self.address));
        self.headers.iter().fold(request, |request, (name, value)| request.header(name, value))
    }

    /// Does not wait for the body, which may be a stream.
    pub fn status(&self, method: &str, path: &str) -> u16 {
        block_on(async { self.request(method, path).send().await }).unwrap().status().as_u16()
    }

    /// Asks for the stream of events. Gives the status, and the connection with the rest unread.
    pub fn follow_events(&self) -> (u16, TcpStream) {
        let mut stream = TcpStream::connect(self.address.trim_start_matches("http://")).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let request = format!("GET /api/v1/events HTTP/1.1\r\nHost: teai\r\nConnection: close\r\n{headers}\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        let mut status_line = [0; "HTTP/1.1 200".len()];
        stream.read_exact(&mut status_line).unwrap();
        (str::from_utf8(&status_line[9..]).unwrap().parse().unwrap(), stream)
    }

    pub fn try_send(&self, method: &str, path: &str, body: impl Into<Vec<u8>>) -> reqwest::Result<Reply> {
        let request = self.request(method, path).body(body.into());
        block_on(async {
            let response = request.send().await?;
            Ok(Reply {
                status: response.status().as_u16(),
                headers: response.headers().clone(),
                bytes: response.bytes().await?.into(),
            })
        })
    }

    pub fn send(&self, method: &str, path: &str, body: impl Into<Vec<u8>>) -> Reply {
        self.try_send(method, path, body).unwrap()
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, "")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, body.to_string())
    }

    pub fn patch(&self, path: &str, body: Value) -> Reply {
        self.send("PATCH", path, body.to_string())
    }

    pub fn put(&self, path: &str, body: Value) -> Reply {
        self.send("PUT", path, body.to_string())
    }

    /// Sends a page's form.
    pub fn submit(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        self.send("POST", &format!("~{path}"), serde_urlencoded::to_string(fields).unwrap())
    }

    /// Every item of a list, through all its pages.
    #[track_caller]
    pub fn list(&self, path: &str) -> Value {
        let (mut items, mut cursor) = (Vec::new(), String::new());
        loop {
            let page = self.get(&format!("{path}{}cursor={cursor}", if path.contains('?') { '&' } else { '?' })).ok();
            items.extend(page["items"].as_array().unwrap().iter().cloned());
            let Some(next) = page["next"].as_str() else { return items.into() };
            cursor = next.to_owned();
        }
    }

    #[track_caller]
    pub fn add(&self, member: Value) -> i64 {
        self.post("/members", member).ok()["id"].as_i64().unwrap()
    }

    /// A member's own phone, signed in to the API and the pages with one token.
    #[track_caller]
    pub fn phone(&self, member: i64) -> Self {
        let issued = self.post("/tokens", json!({"role": "member", "member": member})).ok();
        let secret = issued["token"].as_str().unwrap();
        Self::new(&self.address, Some(secret)).with_header("cookie", &format!("teai_token_1={secret}"))
    }

    pub fn report(&self, opponent: i64, result: &str) -> Reply {
        self.post("/slips", json!({"opponent": opponent, "result": result}))
    }

    pub fn add_four_members(&self) {
        for (number, (name, points)) in
            (101..).zip([("青木 一郎", 171), ("井上 花", 150), ("上田 実", 205), ("江藤 望", 120)])
        {
            self.add(json!({"name": name, "points": points, "number": number.to_string()}));
        }
    }

    #[track_caller]
    pub fn play(&self, game: Value) -> Value {
        self.post("/games", game).ok()
    }

    #[track_caller]
    pub fn win(&self, winner: i64, loser: i64) -> Value {
        self.play(json!({"winner": winner, "loser": loser}))
    }

    #[track_caller]
    pub fn win_at(&self, winner: i64, loser: i64, played_at: &str) -> Value {
        self.play(json!({"winner": winner, "loser": loser, "played_at": played_at}))
    }

    /// Everyone's points, by id.
    #[track_caller]
    pub fn points(&self) -> Vec<i64> {
        serde_json::from_value(column(&self.list("/members?limit=1000"), "points")).unwrap()
    }

    #[track_caller]
    pub fn import(&self, query: &str, file: impl AsRef<[u8]>) -> Value {
        self.send("POST", &format!("/imports?{query}"), file.as_ref()).ok()
    }

    /// Settles the row on this line of a report.
    pub fn settle(&self, report: &Value, line: i64, ruling: Value) -> Reply {
        let row = report["rows"].as_array().unwrap().iter().find(|row| row["line"] == line).unwrap();
        self.post(&format!("/imports/{}/rows/{}/settle", report["id"], row["id"]), ruling)
    }
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.text());
        serde_json::from_slice(&self.bytes).unwrap_or_default()
    }

    /// Where a form that has done its work leads.
    #[track_caller]
    pub fn leads_to(&self) -> &str {
        assert_eq!(self.status, 303, "{}", self.text());
        self.header("location")
    }

    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) -> Value {
        assert_eq!((self.status, self.header("content-type")), (status, "application/problem+json"), "{}", self.text());
        let problem: Value = serde_json::from_slice(&self.bytes).unwrap();
        assert_eq!((&problem["code"], &problem["status"]), (&json!(code), &json!(status)), "{problem}");
        assert!(problem["detail"].as_str().is_some_and(|detail| !detail.is_empty()));
        problem
    }

    /// A 422 that names exactly these fields.
    #[track_caller]
    pub fn invalid(&self, fields: &[&str]) {
        assert_eq!(self.status, 422, "{}", self.text());
        let problem: Value = serde_json::from_slice(&self.bytes).unwrap();
        assert_eq!(column(&problem["errors"], "field"), json!(fields), "{problem}");
    }
}
