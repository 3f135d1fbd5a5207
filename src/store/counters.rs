//! The counters that hand out ids.

use strum::EnumCount;

use super::record::record;
use super::{Connection, Result};
use crate::model::{Counter, Id};

record! {
    Count in "counters" {
        name: Counter,
        last: i64,
    }
}

/// The counters as one writer holds them, from the start of its transaction to the commit.
#[derive(Debug, Clone, Default)]
pub struct Counters {
    last: [i64; Counter::COUNT],
    moved: Vec<Counter>,
}

impl Counters {
    pub fn last(&self, counter: Counter) -> i64 {
        self.last[counter as usize]
    }

    /// Takes a counter up to a value, if it is not there yet.
    pub fn raise(&mut self, counter: Counter, least: i64) {
        self.last[counter as usize] = self.last(counter).max(least);
        if !self.moved.contains(&counter) {
            self.moved.push(counter);
        }
    }

    pub fn next_number(&mut self, counter: Counter) -> i64 {
        self.raise(counter, self.last(counter) + 1);
        self.last(counter)
    }

    pub fn next_id<I: Id>(&mut self) -> I {
        self.next_number(I::COUNTER).into()
    }
}

impl Connection {
    pub async fn counters(&mut self) -> Result<Counters> {
        let mut counters = Counters::default();
        for Count { name, last } in self.every().await? {
            counters.last[name as usize] = last;
        }
        Ok(counters)
    }

    pub async fn save_counters(&mut self, counters: &Counters) -> Result<()> {
        let moved: Vec<Count> = counters.moved.iter().map(|&name| Count { name, last: counters.last(name) }).collect();
        self.save(&moved).await
    }
}
