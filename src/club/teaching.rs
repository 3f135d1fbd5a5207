//! What it means to a game that one of its players taught on its day. It is settled when the game is recorded, so making
//! someone a teacher changes nobody's past.

use crate::handicap::Stones;
use crate::ledger::Context;
use crate::model::MemberStatus;
use crate::model::{Game, MemberId, unordered};
use jiff::civil::Date;

pub const MOST_STONES: Stones = Stones::new(9);

/// One of the pair may be a member whom an import has yet to add.
pub fn has_a_teacher(context: &Context, pair: [MemberId; 2], day: Date) -> bool {
    pair.into_iter()
        .any(|id| context.club.get(id).is_some_and(|entry| entry.member.statuses.had(&MemberStatus::Teacher, day)))
}

pub(super) fn mark(context: &Context, game: &mut Game) {
    mark_unless_told(context, game, None);
}

/// A file may say which its teaching games are, whoever taught then.
pub(super) fn mark_unless_told(context: &Context, game: &mut Game, is_teaching: Option<bool>) {
    game.teaching = is_teaching.unwrap_or_else(|| has_a_teacher(context, game.players(), game.day));
    game.rated &= !game.teaching;
}

/// The matter is settled again if the game has other players, or is to be rated after all.
pub(super) fn follow_change(context: &Context, was: &Game, game: &mut Game) {
    if unordered(game.players()) != unordered(was.players()) {
        game.rated |= was.teaching && !was.also_friendly;
        game.also_friendly = !game.rated;
        mark(context, game);
    } else if game.teaching && game.rated {
        mark(context, game);
    }
}
