//! Notes that still have the person's surname. It may be someone else's, so only a person can judge.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::mentions::Mentions;
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{GameId, Member, MemberId};
use crate::store::adjustments::Adjustment;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct NotesToCheck {
    /// Whose note, or the reason for one of whose adjustments, has it.
    pub members: Vec<MemberId>,
    /// Whose note or event has it.
    pub games: Vec<GameId>,
}

/// Each word of a name, since either may come first. A name in kanji with no space has its surname in front.
fn parts_of(name: &str) -> Vec<String> {
    match name.split_whitespace().collect::<Vec<_>>()[..] {
        [whole] if !whole.is_ascii() && whole.chars().count() > 2 => vec![whole.chars().take(2).collect()],
        ref words => words.iter().map(|&word| word.to_owned()).collect(),
    }
}

/// After the whole names have been taken out.
pub async fn find(tx: &mut Tx, names: &BTreeSet<String>) -> Result<NotesToCheck> {
    let club = tx.club.clone();
    let parts = names.iter().flat_map(|name| parts_of(name)).collect();
    let mentions = Mentions::of(&parts, club.everyone().flat_map(Member::spellings));
    let has_it = |text: Option<&String>| text.is_some_and(|text| !mentions.within(text).is_empty());

    let listed = club.listed_members();
    let mut members: BTreeSet<MemberId> = listed
        .filter(|member| member.note.iter().chain(member.details.values()).any(|text| has_it(Some(text))))
        .map(|member| member.id)
        .collect();
    let adjustments: Vec<Adjustment> = tx.db.every().await?;
    members.extend(
        adjustments
            .iter()
            .filter(|made| !made.voided && has_it(Some(&made.reason)))
            .map(|made| club.current(made.member_id)),
    );
    members.retain(|&id| club.member(id).is_listed());
    let mut games = tx.db.games_with_text().await?;
    games.retain(|game| has_it(game.note.as_ref()) || has_it(game.event.as_ref()));
    Ok(NotesToCheck { members: members.into_iter().collect(), games: games.iter().map(|game| game.id).collect() })
}
