//! What becomes of a row that the source has had before, or that may correct one.

use std::sync::Arc;

use super::matching::{Moves, Said, pair_off};
use super::{Fate, Plan};
use crate::club::imports::params::Mode;
use crate::club::imports::report::Remark;
use crate::error::Result;
use crate::ledger::{Context, WriteTx};
use crate::model::GameId;
use crate::store::bindings::{Binding, BindingState};
use crate::text::{Text, text};

fn correction(game: GameId, cause: &Text) -> Arc<Remark> {
    let advice = text!(
        "If this row corrects it, replace the game. If it is another game, add it.",
        "この行がその訂正であれば置き換え、別の対局であれば追加してください。"
    );
    Arc::new(Remark::held("possible_correction", cause.then(&advice)).about_game(game))
}

impl Plan {
    /// Decides each matched row: it is unchanged, it rewrites its game, a person must look, or it is new after all.
    pub(super) async fn judge_earlier_rows(&mut self, tx: &mut WriteTx) -> Result<()> {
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
        self.load_games(tx, in_question.iter().filter_map(|(_, game)| *game).collect()).await?;
        let lapsed = self.lapsed(tx, self.games.values()).await?;
        for (index, game) in in_question {
            let is_shared = self.binding_of(index).is_some_and(|binding| binding.state == BindingState::Shared);
            // The source that had the game has given it up, so this one adds it.
            if !(is_shared && game.is_some_and(|game| lapsed.contains(&game))) {
                self.items[index].fate = self.judge(tx, index);
            }
        }
        Ok(())
    }

    fn judge(&self, tx: &Context, index: usize) -> Fate {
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
        let state = if binding.state == BindingState::Shared { BindingState::Shared } else { BindingState::Bound };
        let says_nothing_new = || item.problem.is_none() && self.rewritten(tx, index, game, state) == *game;
        match binding.state {
            BindingState::AddUndone if game.voided => return if by_hand { Fate::Open } else { Fate::Unchanged },
            BindingState::Withdrawn if game.voided => return rewrite(),
            BindingState::UpdateUndone if by_hand && may_rewrite && !says_nothing_new() => return rewrite(),
            BindingState::UpdateUndone | BindingState::Shared if !has_changed => return Fate::Unchanged,
            _ => {}
        }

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
        for moves in Moves::ALL {
            self.hold_corrections_by(moves, |said| (said.day, said.pair));
        }
        // A file that is replaced each week has lost all its rows, and corrected none.
        if has_most_earlier_rows {
            for moves in Moves::ALL {
                self.hold_corrections_by(moves, |said| (said.pair, said.result));
            }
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
