//! In `sync`, the file is the truth for its source, unless it looks cut short or like another file.

use std::collections::HashSet;

use jiff::civil::Date;

use super::Matched;
use super::earlier::Earlier;
use super::row::{Decision, GameFacts, Row};
use super::stored::StoredGames;
use crate::model::{GameId, KnownRow, KnownRowState, unordered};
use crate::planner::{Directory, Mode, Person, Policy};
use crate::report::{Notice, Status, TOO_MANY_CHANGES};
use crate::text::text;

/// Changes up to this many, or up to a fifth of the source, need no `force`.
const CHANGES_ALWAYS_ALLOWED: usize = 10;

#[derive(Default)]
pub(super) struct Withdrawals {
    /// The index of each earlier row, with its game.
    pub gone: Vec<(usize, GameId)>,
    /// In `append`: the games whose rows have gone, and that stand all the same.
    pub listed: Vec<GameId>,
    pub warnings: Vec<Notice>,
    /// Why nothing of the file may be written.
    pub refusal: Option<Notice>,
}

/// Whether the source may withdraw the game.
pub(super) fn owns(known_row: &KnownRow, policy: &Policy) -> bool {
    match known_row.state {
        _ if known_row.closed_by.is_some() => false,
        KnownRowState::Owned | KnownRowState::UpdateUndone => true,
        KnownRowState::WithdrawalUndone => !policy.scheduled,
        _ => false,
    }
}

pub(super) fn plan(
    Matched { rows, earlier, setting, file, directory, .. }: &Matched,
    stored: &StoredGames,
) -> Withdrawals {
    let (policy, mut plan) = (&setting.policy, Withdrawals::default());
    if policy.mode != Mode::Sync {
        return plan;
    }
    // A game stands while any row of the file is that game.
    let shared = |row: &Row| match (&row.decision, row.earlier.map(|index| &earlier[index].known_row)) {
        (Decision::Remember(KnownRowState::Shared, game), _) => *game,
        (_, Some(known_row)) if known_row.state == KnownRowState::Shared => known_row.game_id,
        _ => None,
    };
    let shared: HashSet<GameId> = rows.iter().filter_map(shared).collect();
    let absent =
        earlier.iter().enumerate().filter(|(_, earlier)| !earlier.is_present && owns(&earlier.known_row, policy));
    plan.gone = absent.filter_map(|(index, earlier)| Some((index, earlier.known_row.game_id?))).collect();
    plan.gone.retain(|(_, game)| !stored.games[game].voided && !shared.contains(game));

    plan.warnings.extend(keep_what_strangers_may_be(&mut plan.gone, rows, earlier, directory));
    // A row that cannot be read or placed may be the very row that seems to have gone.
    let needs_a_person =
        file.has_invalid_rows || rows.iter().any(|row| matches!(row.status(), Some(Status::Held | Status::Invalid)));
    if needs_a_person && !plan.gone.is_empty() {
        let games = std::mem::take(&mut plan.gone).len();
        plan.warnings.push(Notice::new(
            "withdrawals_waiting",
            text!(
                "{games} game(s) whose rows have gone were not withdrawn, because a row is held or invalid. Settle or mend it, and import again.",
                "保留または無効の行があるため、ファイルからなくなった{games}局はまだ取り下げていません。その行を処理してから、もう一度取り込んでください。"
            ),
        ));
    }

    let in_source = earlier.iter().filter(|earlier| owns(&earlier.known_row, policy)).count();
    let changes = plan.gone.len() + rows.iter().filter(|row| changes_players_or_result(row, stored)).count();
    let is_empty_reply = policy.scheduled && rows.is_empty() && changes > 0;
    if (is_empty_reply || (changes > CHANGES_ALWAYS_ALLOWED && 5 * changes > in_source)) && !policy.force {
        plan.refusal = Some(Notice::new(
            TOO_MANY_CHANGES,
            text!(
                "Nothing was written: this would withdraw or change {changes} of the source's {in_source} games, so the file may be cut short or another one. \
             If it is right, import it with force.",
                "この取り込み元の{in_source}局のうち{changes}局が取り下げ・変更になるため、何も書き込んでいません。ファイルが途中で切れているか、別のファイルかもしれません。\
             間違いなければ「大幅な変更になっても取り込む」（force）を指定してください。"
            ),
        ));
    }
    plan
}

/// A member's name that has been mistyped makes a stranger of them, and that is no reason to withdraw their game.
fn keep_what_strangers_may_be(
    gone: &mut Vec<(usize, GameId)>,
    rows: &[Row],
    earlier: &[Earlier],
    directory: &Directory,
) -> Option<Notice> {
    let skipped = rows.iter().filter(|row| row.has_a_stranger() && row.earlier.is_none() && !gone.is_empty());
    let day_and_member = |row: &Row| {
        (row.day.filter(|_| !row.read.is_undated), row.player(0, directory).or_else(|| row.player(1, directory)))
    };
    let skipped: HashSet<(Option<Date>, Option<Person>)> = skipped.map(day_and_member).collect();
    let may_be_skipped = |facts: GameFacts| {
        [facts.day, None].iter().any(|&day| facts.pair.iter().any(|&player| skipped.contains(&(day, Some(player)))))
    };
    let kept = Vec::from_iter(gone.extract_if(.., |(index, _)| earlier[*index].facts.is_some_and(may_be_skipped)));
    let (first, count) = (kept.first()?.1, kept.len());
    let message = text!(
        "{count} game(s) whose rows have gone, such as game {first}, stay in. A skipped row has the same day and one of \
         their players, so a name may be mistyped. Mend the name, or void the game.",
        "ファイルから行がなくなった{count}局（対局 {first} など）は、取り下げていません。同じ日の同じ方の対局が対象外になっていて、\
         名前の書き間違いかもしれないためです。名前を直すか、対局を取り消してください。"
    );
    Some(Notice::new("withdrawals_waiting", message))
}

fn changes_players_or_result(row: &Row, stored: &StoredGames) -> bool {
    let (Decision::Rewrite(_, game) | Decision::BringBack(game), Some(facts)) = (&row.decision, row.facts()) else {
        return false;
    };
    let game = &stored.games[game];
    (unordered(game.players()).map(Person::Member), (game.outcome, game.winner_id.map(Person::Member)))
        != (facts.pair, facts.result)
}
