//! In `sync`, the file is the truth for its source, unless it looks cut short or like another file.

use std::collections::HashSet;

use super::{Fate, Plan};
use crate::club::imports::params::Mode;
use crate::club::imports::report::{Remark, Report};
use crate::error::Result;
use crate::formats::Place;
use crate::ledger::WriteTx;
use crate::model::{GameId, unordered};
use crate::report::Status;
use crate::store::bindings::BindingState;
use crate::text::text;

/// Changes up to this many, or up to a fifth of the source, need no `force`.
const CHANGES_ALWAYS_ALLOWED: usize = 10;

impl Plan {
    pub(super) async fn plan_withdrawals(&mut self, tx: &mut WriteTx, report: &mut Report) -> Result<()> {
        if self.policy.mode != Mode::Sync {
            return Ok(());
        }
        let is_owned = |state| match state {
            BindingState::Bound | BindingState::UpdateUndone => true,
            BindingState::WithdrawalUndone => !self.policy.scheduled,
            _ => false,
        };
        let in_source = self.bindings.iter().filter(|binding| is_owned(binding.state)).count();
        let mut gone: Vec<(usize, GameId)> = self
            .absent()
            .filter(|(_, binding)| is_owned(binding.state))
            .filter_map(|(index, binding)| Some((index, binding.game_id?)))
            .collect();
        self.load_games(tx, gone.iter().map(|(_, game)| *game).collect()).await?;
        // A game stands while any row of the file is that game.
        let shared =
            (0..self.items.len()).filter_map(|index| match (&self.items[index].fate, self.binding_of(index)) {
                (Fate::Bind(BindingState::Shared, game), _) => *game,
                (_, Some(binding)) if binding.state == BindingState::Shared => binding.game_id,
                _ => None,
            });
        let shared: HashSet<GameId> = shared.collect();
        gone.retain(|(_, game)| !self.games[game].voided && !shared.contains(game));

        // A row that cannot be read or placed may be the very row that seems to have gone.
        if report.import.counts.need_a_person() && !gone.is_empty() {
            let games = std::mem::take(&mut gone).len();
            report.warn("withdrawals_waiting", text!(
                "{games} game(s) whose rows have gone were not withdrawn, because a row is held or invalid. Settle or mend it, and import again.",
                "保留または無効の行があるため、ファイルからなくなった{games}局はまだ取り下げていません。その行を処理してから、もう一度取り込んでください。"
            ));
        }
        for &(_, id) in &gone {
            let [one, other] = self.games[&id].players().map(|player| &self.directory.member(player).name);
            let day = self.games[&id].day;
            let message = text!(
                "The row of game {id} ({one} and {other}, {day}) has gone from the file.",
                "対局 {id}（{day}、{one}さん対{other}さん）の行がファイルからなくなりました。"
            );
            report.leave_out(
                Place::default(),
                Remark::new(Status::Withdrawn, "withdrawn", message).about_game(id).into(),
                None,
            );
        }
        self.withdrawals = gone.into_iter().map(|(index, _)| index).collect();

        let changes = self.withdrawals.len()
            + (0..self.items.len()).filter(|&index| self.changes_players_or_result(index)).count();
        let is_empty_reply = self.policy.scheduled && self.rows.is_empty() && changes > 0;
        if (is_empty_reply || (changes > CHANGES_ALWAYS_ALLOWED && 5 * changes > in_source)) && !self.policy.force {
            report.refuse("too_many_changes", text!(
                "Nothing was written: this would withdraw or change {changes} of the source's {in_source} games, so the file may be cut short or another one. \
                 If it is right, import it with force.",
                "この取り込み元の{in_source}局のうち{changes}局が取り下げ・変更になるため、何も書き込んでいません。ファイルが途中で切れているか、別のファイルかもしれません。\
                 間違いなければ force を指定して取り込んでください。"
            ));
        }
        Ok(())
    }

    fn changes_players_or_result(&self, index: usize) -> bool {
        let (Fate::Update(_, game), Some(now)) = (&self.items[index].fate, self.contest(index)) else { return false };
        let game = &self.games[game];
        (unordered(game.players()), game.outcome, game.winner_id)
            != (unordered(now.players), now.result.outcome(), now.result.winner())
    }
}
