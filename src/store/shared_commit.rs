//! Several callers' changes in one transaction. Each change can be undone without the others.
//!
//! New games, with their lines and cards, wait here until the next statement or the commit. Results that arrive
//! together thus go in with three statements in all, and need no savepoint.

use std::collections::BTreeMap;

use super::cards::{CardLine, CardRow};
use super::driver::{Driver, SameKey};
use super::{Connection, Result};
use crate::model::{Game, MemberId};

/// With more rows than this waiting they are written at once, so a large import needs little memory.
const ROWS_IN_HAND: usize = 4096;

#[derive(Default)]
pub struct SharedCommit {
    /// Of the changes that are kept.
    earlier: Waiting,
    current: Waiting,
    savepoint: Savepoint,
}

#[derive(Default, PartialEq)]
enum Savepoint {
    #[default]
    NotNeeded,
    /// It is set just before the current change first writes.
    Due,
    Set,
}

#[derive(Default)]
struct Waiting {
    games: Vec<Game>,
    lines: Vec<CardLine>,
    cards: BTreeMap<MemberId, CardRow>,
}

impl Waiting {
    fn rows(&self) -> usize {
        self.games.len() + self.lines.len() + self.cards.len()
    }

    async fn write(&mut self, driver: &mut Driver) -> Result<()> {
        let Self { games, lines, cards } = std::mem::take(self);
        driver.write(&games.as_slice(), SameKey::Fails).await?;
        driver.write(&lines.as_slice(), SameKey::Fails).await?;
        driver.write(&Vec::from_iter(cards.into_values()).as_slice(), SameKey::IsReplaced).await
    }
}

impl Connection {
    /// Work that does not begin a change can be undone only with the whole transaction.
    pub fn begin_change(&mut self) {
        self.shared_commit.savepoint = Savepoint::Due;
    }

    pub async fn keep_change(&mut self) -> Result<()> {
        let Waiting { games, lines, cards } = std::mem::take(&mut self.shared_commit.current);
        self.shared_commit.earlier.games.extend(games);
        self.shared_commit.earlier.lines.extend(lines);
        self.shared_commit.earlier.cards.extend(cards);
        self.end_change().await
    }

    pub async fn undo_change(&mut self) -> Result<()> {
        self.shared_commit.current = Waiting::default();
        if self.shared_commit.savepoint == Savepoint::Set {
            self.driver.execute("ROLLBACK TO SAVEPOINT one_change", Vec::new()).await?;
        }
        self.end_change().await
    }

    async fn end_change(&mut self) -> Result<()> {
        if std::mem::take(&mut self.shared_commit.savepoint) == Savepoint::Set {
            self.driver.execute("RELEASE SAVEPOINT one_change", Vec::new()).await?;
        }
        Ok(())
    }

    pub async fn add_games(&mut self, games: &[Game]) -> Result<()> {
        if games.len() > ROWS_IN_HAND {
            return self.insert(games).await;
        }
        self.shared_commit.current.games.extend_from_slice(games);
        Ok(())
    }

    /// Stores a card with the lines that it has gained.
    pub async fn extend_card(&mut self, card: CardRow, lines: &[CardLine]) -> Result<()> {
        self.shared_commit.current.cards.insert(card.member_id, card);
        self.shared_commit.current.lines.extend_from_slice(lines);
        if self.shared_commit.current.rows() > ROWS_IN_HAND {
            self.prepare_to_write().await?;
        }
        Ok(())
    }

    /// Writes whatever waits, so that a query sees it.
    pub(super) async fn prepare_to_read(&mut self) -> Result<()> {
        if self.shared_commit.current.rows() > 0 {
            return self.prepare_to_write().await;
        }
        self.write_earlier_changes().await
    }

    pub(super) async fn prepare_to_write(&mut self) -> Result<()> {
        self.write_earlier_changes().await?;
        if self.shared_commit.savepoint == Savepoint::Due {
            self.driver.execute("SAVEPOINT one_change", Vec::new()).await?;
            self.shared_commit.savepoint = Savepoint::Set;
        }
        if self.shared_commit.current.rows() > 0 {
            self.shared_commit.current.write(&mut self.driver).await?;
        }
        Ok(())
    }

    async fn write_earlier_changes(&mut self) -> Result<()> {
        if self.shared_commit.earlier.rows() > 0 {
            self.shared_commit.earlier.write(&mut self.driver).await?;
        }
        Ok(())
    }
}
