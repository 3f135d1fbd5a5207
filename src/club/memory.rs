//! What has been read at one revision of the database, so that a busy server need not read it again.
//!
//! No read is stale: every request first asks the database for its revision, though those that arrive together ask once.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, OnceLock, RwLock, Weak};

use tokio::sync::{mpsc, oneshot};

use super::members::MemberRef;
use super::{Actor, Caller, Club, Context, Error, Result, Session, Shared};
use crate::store::counters::{Counter, Counters};
use crate::store::members::Holder;
use crate::store::{self, Connection};

const MOST_ENTRIES: usize = 50_000;
const WAITING_READS: usize = 4096;

#[derive(Debug, Default)]
pub struct Memory {
    pub revision: i64,
    context: OnceLock<Arc<Context>>,
    /// By the hash of the token.
    pub(super) actors: Shelf<String, Actor>,
    pub(super) members: Shelf<MemberRef, Holder>,
}

#[derive(Debug)]
pub struct Shelf<K, V>(RwLock<HashMap<K, V>>);

impl<K, V> Default for Shelf<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Hash + Eq, V: Clone> Shelf<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.read().ok()?.get(key).cloned()
    }

    pub fn put(&self, key: K, value: &V) {
        if let Some(mut entries) = self.0.write().ok().filter(|entries| entries.len() < MOST_ENTRIES) {
            entries.insert(key, value.clone());
        }
    }
}

type Reply = oneshot::Sender<Result<Arc<Memory>>>;

pub struct Asker(mpsc::Sender<Reply>);

impl Asker {
    /// The task ends with the last handle on the club.
    pub(super) fn start(club: Weak<Shared>) -> Self {
        let (sender, mut receiver) = mpsc::channel::<Reply>(WAITING_READS);
        tokio::spawn(async move {
            let (mut waiting, mut memory) = (Vec::new(), Arc::new(Memory::default()));
            // Whoever comes while the query runs waits for the next one, which sees all that was committed before.
            while receiver.recv_many(&mut waiting, WAITING_READS).await > 0
                && let Some(club) = club.upgrade()
            {
                let revision = club.database.revision().await.map_err(Error::from);
                // Those who came during a failure would only wait as long again for their own.
                if revision.is_err() {
                    waiting.extend(std::iter::from_fn(|| receiver.try_recv().ok()));
                }
                // After an outage the database may be another one, such as a standby that lacks the last commits.
                if revision.as_ref().ok() != Some(&memory.revision) {
                    memory = Arc::new(Memory { revision: *revision.as_ref().unwrap_or(&-1), ..Memory::default() });
                }
                waiting.drain(..).for_each(|reply| drop(reply.send(revision.clone().map(|_| memory.clone()))));
            }
        });
        Self(sender)
    }
}

impl Club {
    /// The memory of the revision that stands now, by whichever process it was made.
    pub async fn memory(&self) -> Result<Arc<Memory>> {
        let (reply, answer) = oneshot::channel();
        self.0.asker.0.try_send(reply).map_err(|_| Error::busy())?;
        answer.await.map_err(|_| Error::busy())?
    }

    /// Tries the work with no database at hand. If it needs one it is done again, and what it reads is remembered.
    pub(super) async fn read_from_memory<T>(
        &self,
        caller: &Caller,
        work: impl AsyncFnOnce(&mut Session) -> Result<T> + Clone,
    ) -> Result<T> {
        let Some(memory) = &caller.memory else { return work(&mut self.read(caller).await?).await };
        if let Some(context) = memory.context.get() {
            let mut session =
                Session::new(Connection::absent(), self.now(), context.clone(), caller.clone(), Counters::default());
            session.memory = Some(memory.clone());
            match work.clone()(&mut session).await {
                Err(Error::Store(error)) if matches!(*error, store::Error::Absent) => {}
                answer => return answer,
            }
        }
        let mut session = self.read(caller).await?;
        if session.db.count(Counter::Revision).await? == memory.revision {
            memory.context.get_or_init(|| session.club.clone());
            session.memory = Some(memory.clone());
        }
        work(&mut session).await
    }
}

impl Session {
    /// Reads members in one query, ahead of their use. It holds until something is written.
    pub(super) async fn read_ahead(&mut self, ids: &[i64]) -> Result<()> {
        let memory = self.memory.insert(Arc::default()).clone();
        for holder in self.db.holders(ids).await?.iter().filter(|holder| holder.member.is_listed()) {
            memory.members.put(MemberRef::Id(holder.member.id), holder);
        }
        Ok(())
    }

    /// From memory, if it has them all.
    pub(super) async fn holders(&mut self, ids: &[i64]) -> Result<Vec<Holder>> {
        let known = |memory: &Arc<Memory>| ids.iter().map(|&id| memory.members.get(&MemberRef::Id(id))).collect();
        match self.memory.as_ref().and_then(known) {
            Some(holders) => Ok(holders),
            None => Ok(self.db.holders(ids).await?),
        }
    }
}
