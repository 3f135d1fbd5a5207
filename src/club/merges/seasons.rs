//! A season counts every game between its entrants, so moving a member's games can change one that is finished.

use std::collections::BTreeSet;

use crate::error::{Code, Error, Result};
use crate::ledger::Tx;
use crate::model::{GameId, MemberId};
use crate::text::text;
use crate::tournament::Tournament;

/// Each finished season, with those of two members' games that it counts.
pub struct FinishedSeasons {
    members: [MemberId; 2],
    counted: Vec<(Tournament, BTreeSet<GameId>)>,
}

impl FinishedSeasons {
    pub async fn read(tx: &mut Tx, members: [MemberId; 2]) -> Result<Self> {
        let mut counted = Vec::new();
        for season in tx.db.finished_seasons().await? {
            let entrants = tx.db.entrants(season.id).await?;
            let is_entered = |player: &MemberId| entrants.iter().any(|entrant| entrant.member_id == *player);
            let mut ids = BTreeSet::new();
            for member in members.into_iter().filter(is_entered) {
                let mut games = tx.db.every_game_of(member).await?;
                games.retain(|game| season.season_takes(game) && game.players().iter().all(is_entered));
                ids.extend(games.iter().map(|game| game.id));
            }
            counted.push((season, ids));
        }
        Ok(Self { members, counted })
    }

    pub async fn refuse_if_changed(self, tx: &mut Tx) -> Result<()> {
        let now = Self::read(tx, self.members).await?;
        let Some((Tournament { name, .. }, _)) = self.counted.iter().find(|was| !now.counted.contains(was)) else {
            return Ok(());
        };
        let detail = text!(
            "This would change the standings of {name}, which is finished. Reopen it first.",
            "終了した「{name}」の成績が変わります。先にその大会を再開してください。"
        );
        Err(Error::new(Code::TournamentFinished, detail))
    }
}
