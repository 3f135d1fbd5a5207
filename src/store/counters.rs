//! The counters that hand out ids.

use strum::{EnumString, IntoStaticStr};

use super::column::{args, code_columns};
use super::record::record;
use super::{Connection, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Counter {
    /// Rises with every commit, so whatever was derived from an older one is known to be stale.
    Revision,
    /// Rises with each commit that may change a rating.
    Ledger,
    Member,
    Game,
    Adjustment,
    /// The order of entry on cards.
    Entry,
    Shift,
    Series,
    Rules,
    Audit,
    Token,
    Import,
    ImportRow,
    ImportChange,
    Binding,
    Board,
    KeptApart,
}
code_columns!(Counter);

record! {
    Count in "counters" {
        name: Counter,
        last: i64,
    }
}

/// The counters as one writer holds them, from the start of its transaction to the commit.
#[derive(Debug, Default)]
pub struct Counters(Vec<Count>);

impl Counters {
    pub fn last(&self, counter: Counter) -> i64 {
        self.0.iter().find(|count| count.name == counter).map_or(0, |count| count.last)
    }

    /// Takes a counter past a value, if it is not there yet.
    pub fn raise(&mut self, counter: Counter, least: i64) {
        self.next(counter);
        self.0.iter_mut().filter(|count| count.name == counter).for_each(|count| count.last = count.last.max(least));
    }

    pub fn next(&mut self, counter: Counter) -> i64 {
        let last = self.last(counter) + 1;
        match self.0.iter_mut().find(|count| count.name == counter) {
            Some(count) => count.last = last,
            None => self.0.push(Count { name: counter, last }),
        }
        last
    }
}

impl Connection {
    pub async fn counters(&mut self) -> Result<Counters> {
        self.select("", Vec::new()).await.map(Counters)
    }

    pub async fn count(&mut self, counter: Counter) -> Result<i64> {
        Ok(self.optional("SELECT last FROM counters WHERE name = $1", args![counter]).await?.unwrap_or(0))
    }

    pub async fn save_counters(&mut self, counters: &Counters) -> Result<()> {
        self.save(&counters.0).await
    }
}
