//! The stored games that a plan depends on: which are wanted, and what is then known of them.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;

use super::Matched;
use super::earlier::Earlier;
use super::row::Row;
use crate::formats::ogs;
use crate::model::{Game, GameId, KnownRow, KnownRowState, MemberId, unordered};
use crate::planner::{Duplicates, Mode, Person, Policy};
use crate::points::calendar::days_after;

const LONGEST_GAME_DAYS: i64 = 730;

#[derive(Default)]
pub struct Wanted {
    pub games: Vec<GameId>,
    /// Any game with one of these hashes of its moves.
    pub moves: Vec<i64>,
    /// Sorted. With `days`: the standing games of these pairs that may have been played then.
    pub pairs: Vec<[MemberId; 2]>,
    pub days: Option<(Date, Date)>,
}

#[derive(Default)]
pub struct StoredGames {
    /// Those wanted by id or by their moves.
    pub games: HashMap<GameId, Game>,
    /// Which of them their source has withdrawn, or has had undone.
    pub given_up: HashMap<GameId, KnownRowState>,
    /// Which of them were voided with their whole import.
    pub undone: HashSet<GameId>,
    pub(super) rivals: Vec<Rival>,
}

/// A game that a new row may be. There may be very many, so it has only what tells.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    pub id: GameId,
    pub pair: [MemberId; 2],
    pub days: (Date, Date),
    pub winner: Option<MemberId>,
    pub has_moves: bool,
    pub ogs_game: Option<u64>,
}

impl StoredGames {
    /// Keeps a standing game if a new row may be it.
    pub fn consider(&mut self, game: &Game, wanted: &Wanted) {
        let (pair, days) = (unordered(game.players()), (game.day, game.event_ends.unwrap_or(game.day).max(game.day)));
        if wanted.days.is_some_and(|(first, last)| days.1 >= first && days.0 <= last)
            && wanted.pairs.binary_search(&pair).is_ok()
        {
            self.rivals.push(Rival {
                id: game.id,
                pair,
                days,
                winner: game.winner_id,
                has_moves: game.moves_hash.is_some(),
                ogs_game: game.note.as_deref().and_then(ogs::game_in),
            });
        }
    }

    /// One that was not asked for is taken to stand.
    pub(super) fn is_voided(&self, game: GameId) -> bool {
        self.games.get(&game).is_some_and(|game| game.voided)
    }

    /// Whether the row had gone from the file, and its game has been voided.
    pub(super) fn has_gone_with_its_row(&self, known_row: &KnownRow) -> bool {
        known_row.stands()
            && known_row.missed_by.is_some()
            && known_row.game_id.is_some_and(|game| self.is_voided(game))
    }

    /// Whether no source answers for the game: it was withdrawn, or undone and this import is by hand.
    pub(super) fn has_lapsed(&self, game: GameId, policy: &Policy) -> bool {
        let state = self.given_up.get(&game).filter(|_| self.games[&game].voided);
        state == Some(&KnownRowState::Withdrawn)
            || (!policy.scheduled && (state.is_some() || self.undone.contains(&game)))
    }
}

/// Most rows of a file that is imported again are, and need no look at their games.
pub(super) fn is_plainly_unchanged(row: &Row, earlier: &[Earlier]) -> bool {
    row.earlier.map(|index| &earlier[index]).is_some_and(|earlier @ Earlier { known_row, .. }| {
        known_row.state == KnownRowState::Owned
            && !row.has_changed_since(earlier)
            && known_row.missed_by.is_none()
            && !row.read.rare().is_annulled
    })
}

pub(super) fn member_pair(row: &Row) -> Option<[MemberId; 2]> {
    let [one, other] = row.players?.map(Person::id);
    Some(unordered([one?, other?]))
}

impl Wanted {
    pub fn by(matched: &Matched) -> Self {
        let (policy, mut wanted) = (&matched.setting.policy, Self::default());
        let looks_for_duplicates = policy.duplicates == Duplicates::Hold || !matched.in_doubt.is_empty();
        for row in &matched.rows {
            // A row that a person rules on is never taken as unchanged.
            if matched.ruled_import.is_none() && is_plainly_unchanged(row, &matched.earlier) {
                continue;
            }
            wanted.games.extend(row.earlier.and_then(|index| matched.earlier[index].known_row.game_id));
            wanted.moves.extend(row.read.rare().moves_hash);
            // A record of OGS has the day on which its game began, and the server's list that of its end.
            let slack = if row.read.rare().ogs_game.is_some() { LONGEST_GAME_DAYS } else { 0 };
            let days = row.days().map(|(first, last)| (days_after(first, -slack), days_after(last, slack)));
            if let Some((pair, (first, last))) =
                member_pair(row).zip(days).filter(|_| looks_for_duplicates || slack > 0)
            {
                wanted.pairs.push(pair);
                wanted.days = Some(wanted.days.map_or((first, last), |days| (days.0.min(first), days.1.max(last))));
            }
        }
        if policy.mode == Mode::Sync && matched.ruled_import.is_none() {
            let absent = matched
                .earlier
                .iter()
                .filter(|earlier| !earlier.is_present && super::withdrawals::owns(&earlier.known_row, policy));
            wanted.games.extend(absent.filter_map(|earlier| earlier.known_row.game_id));
        }
        if policy.mode == Mode::Append && matched.ruled_import.is_none() {
            let is_of_these_days = |day| wanted.days.is_some_and(|(first, last)| (first..=last).contains(&day));
            let may_matter = |earlier: &&Earlier| {
                earlier.is_newly_missed()
                    || (earlier.is_missed() && earlier.known_row.day.is_some_and(is_of_these_days))
            };
            let games: Vec<GameId> =
                matched.earlier.iter().filter(may_matter).filter_map(|earlier| earlier.known_row.game_id).collect();
            wanted.games.extend(games);
        }
        wanted.pairs.sort_unstable();
        wanted.pairs.dedup();
        wanted
    }
}
