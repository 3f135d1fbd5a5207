//! A request, with the answer that a release gave to it.

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::support::*;

/// Sentences may be reworded, and a source's location is a temporary folder.
const FREE_TO_CHANGE: [&str; 6] = ["text", "title", "summary", "detail", "description", "location"];

#[derive(Default, Serialize, Deserialize)]
pub struct Exchange {
    pub at: String,
    pub token: String,
    pub method: String,
    pub path: String,
    pub key: Option<String>,
    pub body: String,
    pub status: u16,
    pub answer: Value,
    /// Of 0.1.0 or 0.2.0.
    #[serde(skip)]
    pub is_of_an_early_release: bool,
}

impl Exchange {
    pub fn send(&self, club: &TestClub) -> (u16, Value) {
        club.set_time(&self.at);
        let client = Client::new(&club.address, Some(&self.token));
        let client = self.key.iter().fold(client, |client, key| client.with_header("idempotency-key", key));
        let reply = client.send(&self.method, &self.path, self.body.clone());
        // The test's clock ticks whenever it is read.
        let to_the_second =
            Regex::new(r"(T\d\d:\d\d:\d\d)\.\d+").unwrap().replace_all(&reply.text(), "$1").into_owned();
        let mut answer = serde_json::from_str(&to_the_second).unwrap_or_default();
        // A message that is read was stored. One that answers a change, or refuses, is today's wording.
        keep_what_is_promised(&mut answer, self.method == "GET" && reply.status == 200);
        (reply.status, answer)
    }

    /// Up to 0.2.0 a standing's `change`, and so the award for it, left out games from before the member's
    /// `points_as_of`. It may differ by no more than a point for each of their games.
    fn allow_for_games_before_an_opening(&mut self, answer: &Value) {
        let rows = self.answer.get_mut("items").and_then(Value::as_array_mut);
        for (index, then) in rows.into_iter().flatten().enumerate() {
            let (now, figure) =
                (&answer["items"][index], |row: &Value, name: &str| row[name].as_i64().unwrap_or_default());
            if then["award"] == "most_improved" {
                *then = json!({"award": "most_improved"});
            } else if self.path.starts_with("/standings")
                && (figure(now, "change") - figure(then, "change")).abs() <= figure(then, "games")
            {
                then["change"] = now["change"].clone();
            }
        }
    }

    /// An answer may gain fields.
    pub fn assert_holds(mut self, club: &TestClub) {
        println!("{} {}", self.method, self.path);
        let (status, answer) = self.send(club);
        if self.is_of_an_early_release {
            self.allow_for_games_before_an_opening(&answer);
        }
        assert_has(&json!([status, answer]), json!([self.status, self.answer]));
    }
}

fn keep_what_is_promised(value: &mut Value, keeps_messages: bool) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| keep_what_is_promised(item, keeps_messages)),
        Value::Object(fields) => {
            fields.retain(|name, _| !FREE_TO_CHANGE.contains(&&**name) && (name != "message" || keeps_messages));
            fields.values_mut().for_each(|value| keep_what_is_promised(value, keeps_messages));
        }
        _ => {}
    }
}
