//! New rows that may be games which came in another way.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;

use super::Matched;
use super::row::{Decision, GameFacts, Row};
use super::stored::{Rival, StoredGames, member_pair};
use crate::model::{Game, GameId, KnownRowState, MemberId, unordered};
use crate::planner::{Duplicates, Person, Reason};
use crate::points::result::Outcome;
use crate::report::{Hold, Notice};
use crate::text::text;

/// A record's moves and players, and for one of few moves its day and result too.
type Record = (i64, [Person; 2], Option<(Option<Date>, (Outcome, Option<Person>))>);

fn record_of(row: &Row) -> Option<Record> {
    let facts = row.facts()?;
    Some((facts.moves_hash?, facts.pair, row.read.rare().has_few_moves.then_some((facts.day, facts.result))))
}

/// As a long record and as a short one, since a stored game does not say which it was.
fn records_of(game: &Game) -> Option<[Record; 2]> {
    let (moves, pair) = (game.moves_hash?, unordered(game.players()).map(Person::Member));
    Some([
        (moves, pair, None),
        (moves, pair, Some((Some(game.day), (game.outcome, game.winner_id.map(Person::Member))))),
    ])
}

/// A record with the players and moves of a known game is that game, wherever it came from.
pub(super) fn find_known_records(Matched { rows, setting, .. }: &mut Matched, stored: &StoredGames) {
    let mut games: Vec<&Game> =
        stored.games.values().filter(|game| !stored.has_lapsed(game.id, &setting.policy)).collect();
    // The last of a key is the one that is kept.
    games.sort_by_key(|game| (!game.voided, game.id));
    let records = games.iter().flat_map(|game| records_of(game).into_iter().flatten().map(|record| (record, *game)));
    let (known, mut in_the_file): (HashMap<Record, &Game>, _) = (records.collect(), HashMap::new());
    let of_ogs: HashMap<u64, GameId> =
        stored.rivals.iter().filter_map(|rival| Some((rival.ogs_game?, rival.id))).collect();
    let mut starts = HashSet::new();
    for row in rows.iter_mut().filter(|row| row.is_incoming()) {
        if let Some(&game) = row.read.rare().ogs_game.and_then(|id| of_ogs.get(&id)) {
            row.decision = Decision::Remember(KnownRowState::Shared, Some(game));
            continue;
        }
        let Some((record, GameFacts { result: (_, winner), .. })) = record_of(row).zip(row.facts()) else { continue };
        match (known.get(&record), in_the_file.get(&record)) {
            (Some(game), _) if game.voided || game.winner_id.map(Person::Member) == winner => {
                row.decision = Decision::Remember(KnownRowState::Shared, Some(game.id));
            }
            (Some(game), _) => row.decision = Reason::LikeAnotherGame { game: game.id, day: game.day }.into(),
            (None, Some(&above)) if above == winner => row.decision = Decision::Unchanged,
            (None, Some(_)) => row.decision = Reason::Doubt(another_winner()).into(),
            (None, None) if row.problem.is_some() => {}
            (None, None) => {
                let start = row.read.rare().open_ended_from.clone();
                if start.is_none_or(|start| starts.insert((record.1, start))) {
                    in_the_file.insert(record, winner);
                } else {
                    row.decision = Reason::Doubt(the_same_start()).into();
                }
            }
        }
    }
}

fn the_same_start() -> Notice {
    Hold::PossibleDuplicate.because(text!(
        "An earlier record of this file has the same players and began at the same time. One may be a copy that was cut short.",
        "対局者も開始時刻も同じ棋譜が、このファイルの中にあります。どちらかが、途中で切れた写しかもしれません。"
    ))
}

fn another_winner() -> Notice {
    Hold::Contradiction.because(text!(
        "An earlier record of this file has the same players and moves, but another winner.",
        "対局者も手順も同じで、勝者だけが違う棋譜が、このファイルの中にあります。"
    ))
}

/// Holds one row for each game of the same pair and date that is not this source's, or is and is in doubt.
pub(super) fn hold_duplicates(Matched { rows, earlier, setting, in_doubt, .. }: &mut Matched, stored: &StoredGames) {
    if stored.rivals.is_empty() {
        return;
    }
    let shared = rows.iter().filter(|row| matches!(row.decision, Decision::Remember(..))).filter_map(Row::game);
    let own: HashSet<GameId> = earlier
        .iter()
        .filter(|earlier| earlier.is_present || earlier.known_row.closed_by.is_none())
        .filter_map(|earlier| earlier.known_row.game_id)
        .chain(shared)
        .collect();
    let is_rival = |id| in_doubt.contains(&id) || (setting.policy.duplicates == Duplicates::Hold && !own.contains(&id));
    let mut rivals: HashMap<[MemberId; 2], Vec<Rival>> = HashMap::new();
    for rival in stored.rivals.iter().filter(|rival| is_rival(rival.id)) {
        rivals.entry(rival.pair).or_default().push(*rival);
    }

    // Like results pair off first, so that each held row points to the likeliest game.
    for needs_same_winner in [true, false] {
        for row in rows.iter_mut().filter(|row| row.is_incoming() && row.problem.is_none()) {
            let Some(games) = member_pair(row).and_then(|pair| rivals.get_mut(&pair)) else { continue };
            let Some((contest, (first, last))) = row.contest().zip(row.days()) else { continue };
            let rare = row.read.rare();
            let is_like = |game: &Rival| {
                let has_the_same_winner = game.winner == contest.result.winner();
                let may_be_a_cut_copy = rare.open_ended_from.is_some() && has_the_same_winner;
                game.days.0 <= last
                    && first <= game.days.1
                    && (rare.moves_hash.is_none() || !game.has_moves || may_be_a_cut_copy)
                    && !(rare.ogs_game.is_some() && game.ogs_game.is_some())
                    && (!needs_same_winner || has_the_same_winner)
            };
            if let Some(rival) = games.iter().position(is_like).map(|position| games.remove(position)) {
                row.decision = Reason::LikeAnotherGame { game: rival.id, day: rival.days.0 }.into();
            }
        }
    }
}
