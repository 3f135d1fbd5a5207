//! New rows that may be games which came in another way.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jiff::civil::Date;

use super::{Fate, Plan};
use crate::club::imports::params::Duplicates;
use crate::club::imports::report::Remark;
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{Game, GameId, MemberId, unordered};
use crate::points::calendar::days_after;
use crate::store::bindings::BindingState;
use crate::store::games::GameFilter;
use crate::store::period::Period;
use crate::text::text;

/// A league's games carry its first day, and it is taken to last no longer than this.
const LONGEST_EVENT_DAYS: i64 = 400;
/// Up to this many pairs are looked up one by one. For more, reading the period is quicker.
const FEW_PAIRS: usize = 50;

struct Rival {
    id: GameId,
    days: (Date, Date),
    winner: Option<MemberId>,
    has_moves: bool,
}

impl Plan {
    /// A record with the players and moves of a known game is that game, wherever it came from.
    pub(super) async fn find_known_records(&mut self, tx: &mut WriteTx) -> Result<()> {
        let key = |plan: &Self, index: usize| {
            Some((plan.rows[index].rare().moves_hash?, unordered(plan.items[index].players?)))
        };
        let records: Vec<_> = self.incoming().filter_map(|index| Some((index, key(self, index)?))).collect();
        if records.is_empty() {
            return Ok(());
        }
        let undone = if self.policy.scheduled { Vec::new() } else { tx.db.undone_imports().await? };
        let mut games =
            tx.db.games_with_moves(&records.iter().map(|(_, (moves, _))| *moves).collect::<Vec<_>>()).await?;
        let lapsed = self.lapsed(tx, games.iter()).await?;
        // A row that was undone and imported again is bound to its new game, so no binding speaks for the old one.
        let is_undone = |game: &Game| game.voided && game.import_id.is_some_and(|import| undone.contains(&import));
        games.retain(|game| !is_undone(game) && !lapsed.contains(&game.id));
        // The last of a key is the one that is kept.
        games.sort_by_key(|game| (!game.voided, game.id));
        let mut known: HashMap<_, _> = games
            .iter()
            .filter_map(|game| Some(((game.moves_hash?, unordered(game.players())), Some(game.id))))
            .collect();
        for (index, key) in records {
            match known.get(&key) {
                Some(&Some(game)) => self.items[index].fate = Fate::Bind(BindingState::Shared, Some(game)),
                Some(None) => self.items[index].fate = Fate::Unchanged,
                None if self.items[index].problem.is_none() => drop(known.insert(key, None)),
                None => {}
            }
        }
        Ok(())
    }

    /// Holds one row for each game of the same pair and date that is not this source's, or is and is `in_doubt`.
    pub(super) async fn hold_duplicates(&mut self, tx: &mut WriteTx, in_doubt: &HashSet<GameId>) -> Result<()> {
        if self.policy.duplicates == Duplicates::Add && in_doubt.is_empty() {
            return Ok(());
        }
        let mut rivals = self.rivals(tx, in_doubt).await?;
        // Like results pair off first, so that each held row points to the likeliest game.
        for needs_same_winner in [true, false] {
            for index in self.arrivals().filter(|_| !rivals.is_empty()).collect::<Vec<_>>() {
                let (Some(contest), Some((first, last))) = (self.contest(index), self.days(index)) else { continue };
                let Some(games) = rivals.get_mut(&unordered(contest.players)) else { continue };
                let has_moves = self.rows[index].rare().moves_hash.is_some();
                let is_like = |game: &Rival| {
                    game.days.0 <= last
                        && first <= game.days.1
                        && !(has_moves && game.has_moves)
                        && (!needs_same_winner || game.winner == contest.result.winner())
                };
                if let Some(Rival { id, days: (day, _), .. }) =
                    games.iter().position(is_like).map(|position| games.remove(position))
                {
                    let message = text!(
                        "This pair already has game {id} on {day}. Say whether this row is the same game.",
                        "同じ2人の {day} の対局（{id}）がすでに登録されています。同じ対局かどうかを指定してください。"
                    );
                    self.items[index].fate =
                        Fate::Out(Arc::new(Remark::held("possible_duplicate", message).about_game(id)));
                }
            }
        }
        Ok(())
    }

    fn days(&self, index: usize) -> Option<(Date, Date)> {
        let first = self.items[index].day?;
        Some((first, self.rows[index].event_ends.unwrap_or(first).max(first)))
    }

    /// By pair, the games that any open row might be.
    async fn rivals(&self, tx: &mut WriteTx, in_doubt: &HashSet<GameId>) -> Result<HashMap<[MemberId; 2], Vec<Rival>>> {
        let mut rivals: HashMap<[MemberId; 2], Vec<Rival>> = HashMap::new();
        let span = self
            .arrivals()
            .filter_map(|index| self.days(index))
            .reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)));
        let Some((first, last)) = span else { return Ok(rivals) };
        let period = Period::days(days_after(first, -LONGEST_EVENT_DAYS), last);
        let mut pairs = Vec::with_capacity(self.items.len());
        pairs.extend(self.arrivals().filter_map(|index| self.items[index].players.map(unordered)));
        pairs.sort_unstable();
        pairs.dedup();
        let shared = self.items.iter().filter_map(|item| if let Fate::Bind(_, game) = item.fate { game } else { None });
        let own: HashSet<GameId> = self.bindings.iter().filter_map(|binding| binding.game_id).chain(shared).collect();

        let is_rival =
            |id| in_doubt.contains(&id) || (self.policy.duplicates == Duplicates::Hold && !own.contains(&id));

        let filters = if pairs.len() <= FEW_PAIRS {
            pairs.iter().copied().map(GameFilter::between).collect()
        } else {
            vec![GameFilter::default()]
        };
        for filter in filters {
            let keep = |game: Game| {
                let (pair, days) =
                    (unordered(game.players()), (game.day, game.event_ends.unwrap_or(game.day).max(game.day)));
                if days.1 >= first && is_rival(game.id) && pairs.binary_search(&pair).is_ok() {
                    rivals.entry(pair).or_default().push(Rival {
                        id: game.id,
                        days,
                        winner: game.winner_id,
                        has_moves: game.moves_hash.is_some(),
                    });
                }
            };
            tx.db.each_game(&GameFilter { period, ..filter }, keep).await?;
        }
        Ok(rivals)
    }
}
