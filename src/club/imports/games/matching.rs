//! Which rows the source has had before, which of those have changed, and which new ones may be corrections.

use std::cmp::Ordering;
use std::sync::Arc;

use jiff::civil::Date;

use super::{Fate, Plan};
use crate::club::imports::params::Mode;
use crate::club::imports::report::Remark;
use crate::club::{Result, Session};
use crate::points::result::Outcome;
use crate::store::bindings::{Binding, BindingState};
use crate::store::games::sorted;
use crate::text::{Text, text};

/// What a row says, in terms of members, so that another spelling of a name says the same.
#[derive(Clone, Copy)]
struct Said {
    day: Option<Date>,
    round: Option<i32>,
    pair: [i64; 2],
    result: (&'static str, Option<i64>),
    moves_hash: Option<i64>,
}

/// How the moves of two rows may stand if they are one game: a record with no moves is like any.
#[derive(Clone, Copy)]
enum Moves {
    Equal,
    OnlyInRow,
    OnlyInEarlier,
}

impl Moves {
    const ALL: [Self; 3] = [Self::Equal, Self::OnlyInRow, Self::OnlyInEarlier];

    /// A key that is equal for a row and an earlier row whose moves stand this way.
    fn key(self, said: Said, is_earlier: bool) -> Option<Option<i64>> {
        match self {
            Self::Equal => Some(said.moves_hash),
            Self::OnlyInRow => (said.moves_hash.is_some() != is_earlier).then_some(None),
            Self::OnlyInEarlier => (said.moves_hash.is_some() == is_earlier).then_some(None),
        }
    }
}

/// Pairs indexes that have equal keys, one for one and in order.
pub fn pair_off<K: Ord>(
    these: impl Iterator<Item = (K, usize)>,
    those: impl Iterator<Item = (K, usize)>,
) -> Vec<(usize, usize)> {
    let mut those: Vec<_> = those.collect();
    let mut these: Vec<_> = if those.is_empty() { Vec::new() } else { these.collect() };
    these.sort_unstable();
    those.sort_unstable();
    let (mut pairs, mut this, mut that) = (Vec::new(), 0, 0);
    while let (Some(one), Some(other)) = (these.get(this), those.get(that)) {
        let order = one.0.cmp(&other.0);
        pairs.extend((order == Ordering::Equal).then_some((one.1, other.1)));
        this += usize::from(order != Ordering::Greater);
        that += usize::from(order != Ordering::Less);
    }
    pairs
}

impl Plan {
    fn said_by_row(&self, index: usize) -> Option<Said> {
        let (row, contest) = (&self.rows[index], self.contest(index)?);
        let result = (contest.result.outcome().into(), contest.result.winner());
        Some(Said {
            day: self.items[index].day,
            round: row.round.map(i32::from),
            pair: sorted(contest.players),
            result,
            moves_hash: row.rare().moves_hash,
        })
    }

    fn said_before(&self, binding: &Binding) -> Option<Said> {
        let current = |id| self.directory.current(id);
        let pair = sorted([binding.first_id?, binding.second_id?].map(current));
        let result = (binding.outcome.unwrap_or(Outcome::NoResult).into(), binding.winner_id.map(current));
        Some(Said { day: binding.day, round: binding.round, pair, result, moves_hash: binding.moves_hash })
    }

    /// Binds unmatched rows to unmatched earlier rows with the same key.
    fn bind_by<K: Ord>(
        &mut self,
        of_row: impl Fn(&Self, usize) -> Option<K>,
        of_binding: impl Fn(&Self, &Binding) -> Option<K>,
    ) {
        // Rows with different ids are different games, however alike.
        for (row_has_id, earlier_has_id) in [(false, false), (false, true), (true, false)] {
            let is_free = |&index: &usize| {
                let item = &self.items[index];
                item.binding.is_none()
                    && matches!(item.fate, Fate::Open)
                    && item.identity.key_hash.is_some() == row_has_id
            };
            let rows = (0..self.items.len()).filter(is_free).filter_map(|index| Some((of_row(self, index)?, index)));
            let earlier = self.absent().filter(|(_, binding)| binding.key_hash.is_some() == earlier_has_id);
            let pairs =
                pair_off(rows, earlier.filter_map(|(index, binding)| Some((of_binding(self, binding)?, index))));
            self.bind(pairs);
        }
    }

    fn bind_by_said<K: Ord>(&mut self, key: impl Fn(Said) -> Option<K>) {
        for moves in Moves::ALL {
            self.bind_by(
                |plan, index| plan.said_by_row(index).and_then(|said| key(said).zip(moves.key(said, false))),
                |plan, binding| plan.said_before(binding).and_then(|said| key(said).zip(moves.key(said, true))),
            );
        }
    }

    fn bind(&mut self, pairs: Vec<(usize, usize)>) {
        for (row, binding) in pairs {
            (self.items[row].binding, self.is_present[binding]) = (Some(binding as u32), true);
        }
    }

    /// The source's earlier rows that no row of the file has matched.
    pub(super) fn absent(&self) -> impl Iterator<Item = (usize, &Binding)> {
        self.bindings.iter().enumerate().filter(|(index, _)| !self.is_present[*index])
    }

    /// From the surest sign to the least, so that a weak likeness never takes a row that has a strong one.
    pub(super) fn match_earlier_rows(&mut self) {
        let open = self.items.iter().enumerate().filter(|(_, item)| matches!(item.fate, Fate::Open));
        let rows = open.filter_map(|(index, item)| Some((item.identity.key_hash?, index)));
        let by_id = pair_off(rows, self.absent().filter_map(|(index, binding)| Some((binding.key_hash?, index))));
        self.bind(by_id);

        let is_sync = self.policy.mode == Mode::Sync;
        let round = move |round: Option<i32>| round.filter(|_| is_sync);
        let row_round = |plan: &Self, index: usize| round(plan.rows[index].round.map(i32::from));
        self.bind_by(
            |plan, index| {
                Some((plan.items[index].identity.content_hash, row_round(plan, index), plan.items[index].identity.turn))
            },
            |_, binding| Some((binding.content_hash, round(binding.round), binding.turn)),
        );
        self.bind_by(
            |plan, index| Some((plan.items[index].identity.content_hash, row_round(plan, index))),
            |_, binding| Some((binding.content_hash, round(binding.round))),
        );
        self.bind_by(
            |plan, index| Some((plan.items[index].identity.row_hash, row_round(plan, index))),
            |_, binding| Some((binding.row_hash, round(binding.round))),
        );
        self.bind_by_said(|said| said.moves_hash.map(|_| said.pair));
        self.bind_by_said(|said| Some((said.day, said.pair, said.result, round(said.round))));
        if is_sync {
            self.bind_by_said(|said| Some((said.day, said.round, said.pair)));
            self.bind_by_said(|said| Some((said.day.filter(|_| said.round.is_none()), said.round, said.pair)));
        }
    }

    /// Decides each matched row: it is unchanged, it rewrites its game, a person must look, or it is new after all.
    pub(super) async fn judge_earlier_rows(&mut self, session: &mut Session) -> Result<()> {
        let mut in_question = Vec::new();
        for index in 0..self.items.len() {
            match self.binding_of(index) {
                Some(binding)
                    if binding.state == BindingState::Bound
                        && binding.content_hash == self.items[index].identity.content_hash =>
                {
                    self.items[index].fate = Fate::Unchanged;
                }
                Some(binding) => in_question.push((index, binding.game_id)),
                None => {}
            }
        }
        self.load_games(session, in_question.iter().filter_map(|(_, game)| *game).collect()).await?;
        let lapsed = self.lapsed(session, self.games.values()).await?;
        for (index, game) in in_question {
            let is_shared = self.binding_of(index).is_some_and(|binding| binding.state == BindingState::Shared);
            // The source that had the game has given it up, so this one adds it.
            if !(is_shared && game.is_some_and(|game| lapsed.contains(&game))) {
                self.items[index].fate = self.judge(session, index);
            }
        }
        Ok(())
    }

    fn judge(&self, session: &Session, index: usize) -> Fate {
        let (item, by_hand) = (&self.items[index], !self.policy.scheduled);
        let binding = self.binding_of(index).expect("only matched rows are judged");
        let same_result = binding.row_hash == item.identity.row_hash
            || self
                .said_by_row(index)
                .zip(self.said_before(binding))
                .is_some_and(|(now, then)| (now.day, now.pair, now.result) == (then.day, then.pair, then.result));
        let Some(game) = binding.game_id.map(|id| &self.games[&id]) else {
            return if same_result { Fate::Out(Arc::new(Remark::ignored())) } else { Fate::Open };
        };
        let has_changed = binding.content_hash != item.identity.content_hash;
        let may_rewrite = self.policy.mode == Mode::Sync && binding.state != BindingState::Shared;
        let rewrite = || item.problem.clone().map_or(Fate::Update(BindingState::Bound, game.id), Fate::Out);
        match binding.state {
            BindingState::AddUndone if game.voided => return if by_hand { Fate::Open } else { Fate::Unchanged },
            BindingState::Withdrawn if game.voided => return rewrite(),
            BindingState::UpdateUndone if by_hand && may_rewrite => return rewrite(),
            BindingState::UpdateUndone | BindingState::Shared if !has_changed => return Fate::Unchanged,
            _ => {}
        }

        let state = if binding.state == BindingState::Shared { BindingState::Shared } else { BindingState::Bound };
        let says_nothing_new = || item.problem.is_none() && self.rewritten(session, index, game, state) == *game;
        if !has_changed || says_nothing_new() {
            return Fate::Bind(state, Some(game.id));
        }
        if may_rewrite {
            return rewrite();
        }
        if same_result && (item.identity.key_hash.zip(binding.key_hash).is_none() || state == BindingState::Shared) {
            return Fate::Unchanged;
        }
        let id = game.id;
        let changed = text!(
            "This row has changed since it went in as game {id}.",
            "この行は、対局 {id} として取り込んだ後に変更されています。"
        );
        Fate::Out(item.problem.clone().unwrap_or_else(|| correction(id, &changed)))
    }

    /// In `append`, a new row that is much like one that has gone may be that row, corrected.
    pub(super) fn hold_corrections(&mut self) {
        if self.policy.mode == Mode::Sync {
            return;
        }
        let has_most_earlier_rows =
            2 * self.is_present.iter().filter(|&&is_present| is_present).count() > self.bindings.len();
        Moves::ALL.into_iter().for_each(|moves| self.hold_corrections_by(moves, |said| (said.day, said.pair)));
        // A file that is replaced each week has lost all its rows, and corrected none.
        if has_most_earlier_rows {
            Moves::ALL.into_iter().for_each(|moves| self.hold_corrections_by(moves, |said| (said.pair, said.result)));
        }
    }

    fn hold_corrections_by<K: Ord>(&mut self, moves: Moves, key: impl Fn(Said) -> K) {
        let key = |said, is_earlier| Some((key(said), moves.key(said, is_earlier)?));
        let new = self
            .open()
            .filter(|&index| self.items[index].binding.is_none())
            .filter_map(|index| Some((key(self.said_by_row(index)?, false)?, index)));
        let stands = |binding: &Binding| {
            matches!(binding.state, BindingState::Bound | BindingState::Shared | BindingState::UpdateUndone)
        };
        let gone = self
            .absent()
            .filter(|(_, binding)| stands(binding))
            .filter_map(|(index, binding)| Some((key(self.said_before(binding)?, true)?, index)));
        let pairs = pair_off(new, gone);
        for &(row, binding) in &pairs {
            let (id, day) =
                (self.bindings[binding].game_id.unwrap_or_default(), self.bindings[binding].day.unwrap_or_default());
            let gone = text!(
                "The row of game {id}, between this pair on {day}, has gone from the file.",
                "同じ2人の {day} の対局（{id}）の行がファイルからなくなっています。"
            );
            self.items[row].fate = Fate::Out(correction(id, &gone));
        }
        self.bind(pairs);
    }
}

fn correction(game: i64, cause: &Text) -> Arc<Remark> {
    let advice = text!(
        "If this row corrects it, replace the game. If it is another game, add it.",
        "この行がその訂正であれば置き換え、別の対局であれば追加してください。"
    );
    Arc::new(Remark::held("possible_correction", cause.then(&advice)).about_game(game))
}
