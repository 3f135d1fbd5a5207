//! Work that a migration has left for the next start, and what that work reads.

use super::column::args;
use super::record::{Record, record};
use super::{Connection, Result};
use crate::model::{Action, Game};

record! {
    Upgrade in "upgrades" {
        name: String,
    }
}

impl Connection {
    /// Each with its first state in the audit log, and the last thing that the log says was done to it.
    pub async fn imported_games_in_the_log(&mut self) -> Result<Vec<(Game, (Option<String>, Action))>> {
        let entries = "FROM audit WHERE subject = 'game' AND subject_id = games.id";
        let sql = format!(
            "SELECT {}, (SELECT was {entries} ORDER BY audit.id LIMIT 1), (SELECT action {entries} ORDER BY audit.id DESC LIMIT 1)
             FROM games WHERE import_id IS NOT NULL AND EXISTS (SELECT 1 {entries})",
            Game::ALL
        );
        self.all(&sql, args![]).await
    }
}
