//! What a person needs to know to tell one state of a club from another.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Connection, Result};
use crate::model::Revision;

/// It stands in a backup's header, so a new field must be an `Option`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub club: String,
    pub members: i64,
    pub games: i64,
    pub last_game: Option<Date>,
    pub revision: Revision,
}

impl Connection {
    pub async fn summary(&mut self) -> Result<Summary> {
        let members = "SELECT COUNT(*) FROM members WHERE merged_into IS NULL AND NOT removed";
        let games = "SELECT COUNT(*), MAX(day) FROM games WHERE NOT voided";
        let (games, last_game) = self.optional(games, Vec::new()).await?.unwrap_or_default();
        Ok(Summary {
            club: self.optional("SELECT name FROM club", Vec::new()).await?.unwrap_or_default(),
            members: self.optional(members, Vec::new()).await?.unwrap_or_default(),
            games,
            last_game,
            revision: self.revision().await?,
        })
    }
}
