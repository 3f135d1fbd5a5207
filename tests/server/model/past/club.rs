//! A club that takes random steps, and the little that the test remembers of it.

use std::collections::{BTreeMap, BTreeSet};

use jiff::ToSpan;
use jiff::civil::{Date, date};

use crate::support::*;
use crate::year::every_part;

const FOUNDERS: usize = 9;

/// What a step may have changed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    /// That day and those after it.
    Since(Date),
    /// A merge corrects every period, and an entrant may then be another member.
    OnWhoIsWho,
}

pub struct RandomClub {
    pub server: TestClub,
    pub dice: fastrand::Rng,
    pub today: Date,
    pub closed_periods: Vec<(Date, Date)>,
    /// By id, each with the member whom they were merged into.
    pub members: BTreeMap<i64, Option<i64>>,
    pub erased: BTreeSet<i64>,
    /// Those that are finished now, each with that day.
    pub finished: BTreeMap<i64, Date>,
    /// Each event's format, and the day on which it was first finished.
    pub events: Vec<(&'static str, Option<Date>)>,
    pub formats_finished: BTreeSet<&'static str>,
    /// The day, the winner and the loser of each row of the file that is synced.
    pub sheet: Vec<(Date, [i64; 2])>,
    /// The path and body of each request that was taken. Its index is its idempotency key.
    keyed: Vec<(String, Value)>,
}

impl RandomClub {
    pub fn new(seed: u64) -> Self {
        let mut club = Self {
            server: TestClub::new(),
            dice: fastrand::Rng::with_seed(seed),
            today: date(2026, 6, 10),
            closed_periods: Vec::new(),
            members: BTreeMap::new(),
            erased: BTreeSet::new(),
            finished: BTreeMap::new(),
            events: Vec::new(),
            formats_finished: BTreeSet::new(),
            sheet: Vec::new(),
            keyed: Vec::new(),
        };
        club.server.patch("/club", every_part()).ok();
        club.server.patch("/club", json!({"member_results": "trusted"})).ok();
        club.server.put("/groups/A", json!({"shown_by_rank": true})).ok();
        for _ in 0..FOUNDERS {
            club.add_member();
        }
        club
    }

    pub fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.dice.usize(..among.len())].clone()
    }

    pub fn pick_if_any(&mut self, list: &str) -> Option<Value> {
        let items = self.server.list(list);
        self.dice.choice(items.as_array().unwrap()).cloned()
    }

    /// Those who are neither merged into another nor erased, in a random order.
    pub fn some_members(&mut self) -> Vec<i64> {
        let listed = self.members.iter().filter(|(id, into)| into.is_none() && !self.erased.contains(id));
        let mut members: Vec<i64> = listed.map(|(id, _)| *id).collect();
        self.dice.shuffle(&mut members);
        members
    }

    pub fn member(&mut self) -> Option<i64> {
        self.some_members().pop()
    }

    pub fn pair(&mut self) -> Option<[i64; 2]> {
        self.some_members().first_chunk().copied()
    }

    /// Mostly today.
    pub fn day(&mut self) -> Date {
        self.today - self.pick(&[0, 0, 0, 0, 1, 3, 6]).days()
    }

    /// `None` if the club refuses it, which it may.
    pub fn send(&self, method: &str, path: &str, body: Value) -> Option<Value> {
        answer_of(&self.server.send(method, path, body.to_string()))
    }

    /// With an idempotency key, so that its answer is saved.
    pub fn post(&mut self, path: &str, body: Value) -> Option<Value> {
        let answer = answer_of(&self.post_with_key(self.keyed.len(), path, &body))?;
        self.keyed.push((path.to_owned(), body));
        Some(answer)
    }

    fn post_with_key(&self, key: usize, path: &str, body: &Value) -> Reply {
        self.server.with_header("idempotency-key", &key.to_string()).post(path, body.clone())
    }

    /// What a repeat of each keyed request gets now. One whose key has run out is left out.
    pub fn saved_answers(&self) -> String {
        let still_saved = self.server.database.texts("SELECT scope FROM receipts").len();
        self.server.set_time("2026-06-10T12:00+09:00");
        let requests = self.keyed.iter().enumerate().rev().take(still_saved);
        requests.map(|(key, (path, body))| self.post_with_key(key, path, body).ok().to_string()).collect()
    }

    /// Closes a period.
    pub fn wait(&mut self) -> Option<Effect> {
        let first = self.closed_periods.last().map_or(date(2026, 6, 1), |(_, last)| *last + 1.day());
        self.closed_periods.push((first, self.today));
        self.today += self.dice.i64(1..3).days();
        self.server.set_time(&format!("{}T12:00+09:00", self.today));
        Some(Effect::Since(self.today))
    }

    pub fn since_today(&self) -> Option<Effect> {
        Some(Effect::Since(self.today))
    }
}

pub fn answer_of(reply: &Reply) -> Option<Value> {
    assert!(matches!(reply.status, 200..300 | 404 | 409 | 422), "{}: {}", reply.status, reply.text());
    (reply.status < 300).then(|| reply.ok())
}

pub fn day_in(value: &Value) -> Date {
    value.as_str().unwrap()[..10].parse().unwrap()
}
