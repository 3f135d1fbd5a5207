//! The use cases, one transaction each. No door reaches the store but through these.

pub mod adjustments;
pub mod audit;
pub mod backup;
mod caller;
pub mod chart;
mod context;
mod error;
pub mod exports;
pub mod games;
pub mod handicap;
pub mod history;
mod idempotency;
pub mod imports;
mod ledger;
pub mod limits;
pub mod members;
mod memory;
pub mod opponents;
mod page;
pub mod promotion;
mod rank_timeline;
pub mod ratings;
pub mod room;
pub mod rules;
pub mod schedules;
mod schemas;
pub mod series;
mod session;
pub mod settings;
pub mod shifts;
pub mod sign_in;
pub mod standings;
pub mod systems;
pub mod tokens;
pub mod verify;

use std::path::Path;
use std::sync::Arc;

pub use caller::{Actor, Caller, IdempotencyKey, digest, entity_tag};
pub use context::Context;
pub use error::{Candidate, Error, Faults, Kind, Refusal, Result};
use jiff::Timestamp;
pub use memory::Memory;
pub use page::{Page, Paging};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use session::Session;

use crate::store::Database;
pub use crate::store::Location;
use crate::store::counters::Counters;
use crate::text::Language;

/// Where the time comes from, so that a test can turn the month without waiting for it.
pub type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

/// A handle on one club's data. Clones share it.
#[derive(Clone)]
pub struct Club(Arc<Shared>);

struct Shared {
    database: Database,
    clock: Clock,
    results: games::Queue,
    asker: memory::Asker,
    sheet: Arc<tokio::sync::Mutex<Option<Arc<ratings::Scoresheet>>>>,
    turn_to_import: tokio::sync::Mutex<()>,
}

impl Club {
    /// Opens the database, migrating it, and gives a new club its settings.
    pub async fn open(location: &Location, backups: Option<&Path>, clock: Clock) -> Result<Self> {
        let database = Database::open(location, backups).await?;
        settings::found_if_new(&database).await?;
        Ok(Self(Arc::new_cyclic(|club| Shared {
            database,
            clock,
            results: games::Queue::start(club.clone()),
            asker: memory::Asker::start(club.clone()),
            sheet: Arc::default(),
            turn_to_import: Default::default(),
        })))
    }

    /// Brings SQLite's main file up to date, for whoever copies it by hand.
    pub async fn tidy(&self) -> Result<()> {
        Ok(self.0.database.fold_log(false).await?)
    }

    pub async fn close(&self) {
        self.0.database.close().await;
    }

    /// The time, as finely as it is stored.
    pub fn now(&self) -> Timestamp {
        let now = (self.0.clock)();
        Timestamp::from_microsecond(now.as_microsecond()).unwrap_or(now)
    }

    /// Fails while the database cannot be read, or since a write failed still cannot be written.
    pub async fn check_ready(&self) -> Result<()> {
        if self.0.database.has_failed_to_write() {
            return self.begin(&Caller::default()).await?.commit().await;
        }
        self.memory().await.map(drop)
    }

    /// The settings, calendar and rules.
    pub async fn context(&self) -> Result<Arc<Context>> {
        Ok(self.read(&Caller::default()).await?.club)
    }

    /// The caller's own, or else the club's.
    pub async fn language(&self, caller: &Caller) -> Result<Language> {
        match caller.language {
            Some(language) => Ok(language),
            None => Ok(self.context().await?.settings.language),
        }
    }

    async fn read(&self, caller: &Caller) -> Result<Session> {
        let mut db = self.0.database.read().await?;
        let context = Context::load(&mut db).await?;
        Ok(Session::new(db, self.now(), context, caller.clone(), Counters::default()))
    }

    /// The time is read once this is the only writer, so the order of commits is the order of their times.
    async fn begin(&self, caller: &Caller) -> Result<Session> {
        let mut db = self.0.database.write().await?;
        let (context, ids) = (Context::load(&mut db).await?, db.counters().await?);
        Ok(Session::new(db, self.now(), context, caller.clone(), ids))
    }

    /// Does the work and commits it, unless the caller's idempotency key shows that it is done already.
    async fn write<T: Serialize + DeserializeOwned>(
        &self,
        caller: &Caller,
        work: impl AsyncFnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        let mut session = self.begin(caller).await?;
        if let Some(answer) = session.earlier_answer().await? {
            return Ok(answer);
        }
        let answer = work(&mut session).await?;
        session.save_answer(&answer);
        session.commit().await?;
        Ok(answer)
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data serializes")
}

/// Tells a field that is null, `Some(None)`, from one that is left out, `None`.
fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(field: D) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}
