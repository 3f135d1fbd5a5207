//! Notes that still have the person's surname. It may be someone else's, so only a person can judge.

use super::eraser::Eraser;
use super::mentions::parts_of;

use serde::{Deserialize, Serialize};

use super::mentions::Mentions;
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{GameId, Member, MemberId};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct NotesToCheck {
    /// Whose note or details have it.
    pub members: Vec<MemberId>,
    /// Whose note or event has it.
    pub games: Vec<GameId>,
}

/// After the whole names have been taken out.
pub async fn find(tx: &mut Tx, eraser: &Eraser) -> Result<NotesToCheck> {
    let club = tx.club.clone();
    let parts = eraser.names.iter().flat_map(|name| parts_of(name)).collect();
    let mentions = Mentions::of(&parts, club.everyone().flat_map(Member::spellings));
    let has_it = |text: Option<&String>| text.is_some_and(|text| !mentions.within(text).is_empty());

    let listed = club.listed_members();
    let members = listed
        .filter(|member| member.note.iter().chain(member.details.values()).any(|text| has_it(Some(text))))
        .map(|member| member.id)
        .collect();

    let mut games = tx.db.games_with_text().await?;
    games.retain(|game| has_it(game.note.as_ref()) || has_it(game.event.as_ref()));
    Ok(NotesToCheck { members, games: games.iter().map(|game| game.id).collect() })
}
