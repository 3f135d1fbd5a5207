//! A table or a list with no dates that comes again: is it the same event, grown or mended, or the next one?

use crate::model::GameId;
use crate::planner::{Duplicates, Reason};
use std::collections::HashSet;

use super::Matched;
use super::corrections::games_in_the_file;
use super::earlier::{Earlier, bind, pair_off};
use super::identity::hash_of_the_words;
use super::row::{GameFacts, Row};
use crate::formats::Drafts;
use crate::model::{ImportId, KnownRow};
use crate::planner::Mode;
use crate::text::{Text, text};

/// Whether a table has nearly all the games of another source, as it has if it was saved under a new name.
pub fn continues(drafts: &Drafts, known_rows: &[KnownRow]) -> bool {
    let in_the_file: HashSet<i64> =
        drafts.games.iter().filter(|game| game.is_undated).map(|game| hash_of_the_words(game)).collect();
    let standing = || known_rows.iter().filter(|row| row.stands() && row.missed_by.is_none());
    let kept = standing().filter(|row| in_the_file.contains(&row.row_hash)).count();
    kept > 0 && 4 * kept >= 3 * standing().count()
}

/// An undated game is known by its pair and its round. In a table, so is one whose result has changed.
pub(super) fn match_earlier_rows(rows: &mut [Row], earlier: &mut [Earlier], mode: Mode) {
    let facts = |row: &Row| row.facts().filter(|_| row.read.is_undated && row.identity.key_hash.is_none());
    let with_result = |facts: GameFacts| (facts.round, facts.pair, facts.result);
    let same = pair_off(rows, earlier, |row| facts(row).map(with_result), |earlier| earlier.facts.map(with_result));
    bind(rows, earlier, &same);

    let is_known_by_its_place = |row: &Row| mode == Mode::Sync || row.read.players[0].entry.is_some();
    let of_row = |row: &Row| facts(row).filter(|_| is_known_by_its_place(row)).map(|facts| (facts.round, facts.pair));
    let of_earlier =
        |earlier: &Earlier| earlier.facts.filter(|_| earlier.is_newly_missed()).map(|facts| (facts.round, facts.pair));
    let changed = pair_off(rows, earlier, of_row, of_earlier);
    bind(rows, earlier, &changed);
}

/// A sheet is a source of its own when it is chosen by name, so its games may be in already under another day. Where most
/// of the pairs that both sources have agree in their results, it is taken to be one table, and its games are asked about.
pub(super) fn hold_games_of_the_same_workbook(matched: &mut Matched) {
    let Matched { rows, earlier, setting, directory, of_the_same_workbook, .. } = matched;
    if of_the_same_workbook.is_empty() || setting.policy.duplicates == Duplicates::Add {
        return;
    }
    let own: HashSet<GameId> = earlier.iter().filter_map(|earlier| earlier.known_row.game_id).collect();
    let is_open = |row: &KnownRow| row.stands() && row.game_id.is_some_and(|game| !own.contains(&game));
    let facts = |row: &Row| row.facts().filter(|_| row.read.is_undated);
    let place = |facts: GameFacts| (facts.round, facts.pair);
    let with_result = |facts: GameFacts| (place(facts), facts.result);
    for known_rows in std::mem::take(of_the_same_workbook) {
        let mut theirs: Vec<Earlier> =
            known_rows.into_iter().filter(is_open).map(|row| Earlier::new(row, directory)).collect();
        let in_both = pair_off(rows, &theirs, |row| facts(row).map(place), |other| other.facts.map(place)).len();
        let same = pair_off(rows, &theirs, |row| facts(row).map(with_result), |other| other.facts.map(with_result));
        if 4 * same.len() < 3 * in_both {
            continue;
        }
        hold_as_theirs(rows, &mut theirs, &same);
        let changed = pair_off(rows, &theirs, |row| facts(row).map(place), |other| other.facts.map(place));
        hold_as_theirs(rows, &mut theirs, &changed);
    }
}

fn hold_as_theirs(rows: &mut [Row], theirs: &mut [Earlier], pairs: &[(usize, usize)]) {
    for &(row, index) in pairs {
        let KnownRow { game_id, day, .. } = theirs[index].known_row;
        theirs[index].is_present = true;
        let question = Reason::LikeAnotherGame { game: game_id.unwrap_or_default(), day: day.unwrap_or_default() };
        rows[row].decision = rows[row].unless_it_has_a_problem_but_its_date(question);
    }
}

/// How the file stands to the source's last one.
struct Comparison {
    kept: usize,
    changed: usize,
    gone: usize,
    new: usize,
    /// A date was supplied, and no game of the source has it.
    has_another_date: bool,
    /// The title names a day after all the source's games.
    has_a_later_title: bool,
}

impl Comparison {
    fn of(Matched { rows, earlier, setting, file, .. }: &Matched) -> Self {
        let in_the_file = games_in_the_file(rows, earlier);
        let has_gone = |earlier: &&Earlier| {
            earlier.is_newly_missed() && !earlier.known_row.game_id.is_some_and(|game| in_the_file.contains(&game))
        };
        let is_its_day =
            |date| earlier.iter().any(|earlier| earlier.known_row.stands() && earlier.known_row.day == Some(date));
        let mut comparison = Self {
            kept: 0,
            changed: 0,
            gone: earlier.iter().filter(has_gone).count(),
            new: 0,
            has_another_date: setting.policy.date.is_some_and(|date| !is_its_day(date)),
            has_a_later_title: file.day_in_the_title
                > earlier
                    .iter()
                    .filter(|earlier| earlier.known_row.stands())
                    .filter_map(|earlier| earlier.known_row.day)
                    .max(),
        };
        for row in rows.iter().filter(|row| row.read.is_undated && row.status().is_some()) {
            match row.earlier.map(|index| &earlier[index]) {
                None => comparison.new += usize::from(row.read.rare().crossed_out.is_none()),
                Some(other) if !other.known_row.stands() => {}
                Some(other) if row.has_the_result_of(other) => comparison.kept += 1,
                Some(_) => comparison.changed += 1,
            }
        }
        comparison
    }

    fn doubt_about_a_table(&self, has_open_games: bool, has_a_date: bool) -> Option<Text> {
        let Self { kept, changed, gone, new, has_another_date, has_a_later_title } = *self;
        let was_complete = !has_open_games && new == 0 && kept + changed > 0;
        if gone > 0 {
            Some(text!(
                "{gone} game(s) of the earlier table are not in this one.",
                "前回の表にあった対局のうち{gone}局が、この表にはありません。"
            ))
        } else if changed > 0 && ((was_complete && !has_a_date) || (changed > 1 && 4 * changed > kept + changed)) {
            Some(text!(
                "{changed} result(s) differ from the earlier table's.",
                "前回の表と勝敗の違う対局が{changed}局あります。"
            ))
        } else if has_a_later_title && has_another_date {
            Some(text!(
                "The table's title has a later date than the earlier table's games.",
                "表の題の日付が、前回の表の対局日より後になっています。"
            ))
        } else {
            (was_complete && has_another_date).then(|| {
                text!(
                    "The earlier table was complete, and this one comes with another date.",
                    "前回の表はすべての対局が済んでいますが、別の日付が指定されています。"
                )
            })
        }
    }
}

/// Whether the file comes with the date of an event that is over, as an old one does that is imported again.
pub(super) fn is_of_an_earlier_event(Matched { earlier, setting, .. }: &Matched) -> bool {
    let of_that_day = || {
        earlier
            .iter()
            .map(|earlier| &earlier.known_row)
            .filter(|row| row.day.is_some() && row.day == setting.policy.date)
    };
    setting.policy.new_event.is_none()
        && of_that_day().any(|row| row.closed_by.is_some())
        && !of_that_day().any(KnownRow::stands)
}

/// Closes the earlier event if this is a new one. Gives the reason to ask which it is, if there is one.
pub(super) fn settle_the_event(matched: &mut Matched) -> Option<Text> {
    let comparison @ Comparison { kept, changed, gone, new, has_another_date, .. } = Comparison::of(matched);
    let policy = &matched.setting.policy;
    if kept + changed + gone == 0 {
        return None;
    }
    let is_a_table = matched.rows.iter().any(|row| row.read.is_undated && row.read.players[0].entry.is_some());
    let is_of_the_same_day = policy.date.map_or(changed + gone + new == 0, |_| !has_another_date);
    let (doubt, is_plainly_new) = if is_a_table {
        (comparison.doubt_about_a_table(matched.file.has_open_games, policy.date.is_some()), false)
    } else if policy.mode == Mode::Sync || is_of_the_same_day {
        (None, false)
    } else if kept < changed + gone {
        // A list that is replaced each week.
        (None, true)
    } else {
        let doubt = text!(
            "The list has no dates, and {kept} of its games were in the earlier one too.",
            "日付のない一覧で、{kept}局が前回の一覧と同じ顔合わせ・勝敗です。"
        );
        (Some(doubt), false)
    };
    // An answer that is sent twice must not begin two events.
    let may_be_new = doubt.is_some() || has_another_date;
    if policy.new_event.map_or(is_plainly_new, |is_new| is_new && (may_be_new || is_plainly_new)) {
        close(&mut matched.rows, &mut matched.earlier);
    }
    doubt
}

/// Rows that have dates of their own go on as they were.
fn close(rows: &mut [Row], earlier: &mut [Earlier]) {
    for row in rows.iter_mut().filter(|row| row.read.is_undated) {
        row.earlier.take().into_iter().for_each(|index| earlier[index].is_present = false);
    }
    for one in earlier.iter_mut().filter(|earlier| !earlier.is_present && earlier.known_row.closed_by.is_none()) {
        one.known_row.closed_by = Some(ImportId::default());
        one.is_changed = true;
    }
}
