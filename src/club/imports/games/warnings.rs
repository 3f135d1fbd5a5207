//! What a person should know of the rows that went in.

use std::collections::{BTreeMap, HashMap};

use super::apply::Applied;
use super::{Fate, Plan};
use crate::club::imports::report::{Remark, Report};
use crate::formats::Rejected;
use crate::handicap::Komi;
use crate::ledger::Context;
use crate::report::Status;
use crate::text::text;

/// The points drift away from the stored ones further down a file, so only its first games are weighed.
const GAMES_WEIGHED: usize = 200;

impl Plan {
    pub(super) fn warn_of_rows(&self, Applied { added, not_counted }: Applied, report: &mut Report) {
        let not_counted: HashMap<_, _> = not_counted.into_iter().collect();
        let mut totals = BTreeMap::new();
        for (index, id) in added {
            let row = &self.rows[index];
            for notice in &row.rare().warnings {
                report.mention(&row.place, Remark::from(Rejected(Status::Added, notice.clone())).about_game(id));
            }
            if let Some(&reason) = not_counted.get(&id) {
                report.mention(&row.place, Remark::new(Status::Added, reason.into(), reason.reason()).about_game(id));
                totals.entry(<&str>::from(reason)).or_insert((reason, 0)).1 += 1;
            }
        }
        for (code, (reason, games)) in totals {
            report.warn(
                code,
                text!("{games} game(s) went in without moving points.", "{games}局は持ち点を動かさずに記録しました。")
                    .then(&reason.reason()),
            );
        }
        for (index, (row, item)) in self.rows.iter().zip(&self.items).enumerate() {
            if let (Fate::Update(_, id), Some(status)) = (&item.fate, self.status(index)) {
                let message = text!("Game {id} now follows this row.", "対局 {id} をこの行の内容に合わせました。");
                report.mention(&row.place, Remark::new(status, "game_rewritten", message).about_game(*id));
            }
        }
    }

    /// Some clubs count as positive the komi that White gives. The club's own table shows which way a file is written.
    pub(super) fn warn_of_komi_sign(&self, tx: &Context, report: &mut Report) {
        let with_komi = self.open().filter(|&index| self.rows[index].komi.is_some_and(|komi| komi != Komi::ZERO));
        let games: Vec<_> = with_komi
            .filter_map(|index| Some((&self.rows[index], self.items[index].players?)))
            .take(GAMES_WEIGHED)
            .collect();
        let points =
            |id| tx.club.get(id).map_or(self.directory.member(id).opening_points, |entry| entry.card.balance.total);

        let system = tx.rules().own_system();
        let (mut as_written, mut other_way) = (0, 0);
        for (row, [one, other]) in games.into_iter().filter(|_| !system.uses_ranks()) {
            let due = system.terms(points(one).abs_diff(points(other)).try_into().unwrap_or(u32::MAX), 0);
            let same_stones = row.stones.is_none_or(|stones| due.stones.count().max(1) == stones.unsigned_abs().max(1));
            let is_near =
                |komi: Komi| same_stones && due.komi != Komi::ZERO && komi.halves().abs_diff(due.komi.halves()) <= 4;
            let komi = row.komi.unwrap_or_default();
            as_written += usize::from(is_near(komi) && (komi > Komi::ZERO) == (due.komi > Komi::ZERO));
            other_way += usize::from(is_near(-komi) && (komi > Komi::ZERO) != (due.komi > Komi::ZERO));
        }
        if other_way >= 2 && other_way > 2 * as_written {
            report.warn("komi_sign", text!(
                "The komi would fit the club's table better with the other sign. If this file counts what White gives as positive, import it with komi_sign=white_gives.",
                "コミの正負を逆に読むと、クラブの手合割によく合います。白が出すコミを正の数で書いたファイルであれば、komi_sign=white_gives を指定して取り込んでください。"
            ));
        }
    }
}
