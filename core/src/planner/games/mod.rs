//! The plan for a file of games.
//!
//! [`match_rows`] finds who the players are, and which rows the source has had before. That shows which stored games
//! matter, and with those `plan` decides each row. Each step decides some rows and leaves the rest to be added.

mod corrections;
mod duplicates;
mod earlier;

mod identity;
mod judge;
mod matching;
mod mirror;
mod misread;
mod people;
mod plan;
mod row;
mod ruling;
mod stored;
#[cfg(test)]
mod tests;
mod undated;
mod warnings;
mod withdrawals;

use self::earlier::look_only_at;
use self::withdrawals::Withdrawals;
use crate::model::{ImportId, KnownRow, KnownRowState};
use crate::planner::EarlierRelease;
use crate::text::Text;
use std::collections::{HashMap, HashSet};

use self::earlier::Earlier;

pub use self::mirror::are_opposite_sides;
pub use self::plan::{GameChange, GamesPlan};
pub use self::row::{Decision, HeldGame, Row};
pub use self::ruling::{GameRuling, follow_rulings, match_held_rows};
pub use self::stored::{StoredGames, Wanted};
pub use self::undated::continues;
use super::{Directory, Known, Person, Setting};
use crate::formats::Drafts;
use crate::model::GameId;
use crate::report::Status;

/// A file's rows, with their players and their earlier selves.
pub struct Matched {
    setting: Setting,
    directory: Directory,
    rows: Vec<Row>,
    earlier: Vec<Earlier>,
    /// Members who are first seen with a PIN.
    new_pins: HashMap<Person, u32>,
    /// New people whose points come from their ranks.
    started_by_rank: HashSet<Person>,
    /// The source's own games that a new row may be, all the same.
    in_doubt: HashSet<GameId>,
    is_mostly_of_strangers: bool,
    earlier_release: EarlierRelease,
    of_the_same_workbook: Vec<Vec<KnownRow>>,
    file: File,
    /// The rows of a dispute, each with one of the other side.
    disputed: Vec<(usize, usize)>,
    /// Why the file may be of a new event.
    doubt_about_the_event: Option<Text>,
    /// The import whose held rows these are, if a person is settling them.
    ruled_import: Option<ImportId>,
}

/// What the reader said of the file as a whole.
#[derive(Default, Clone, Copy)]
struct File {
    from_cards: bool,
    has_bare_komi: bool,
    has_invalid_rows: bool,
    has_open_games: bool,
    day_in_the_title: Option<jiff::civil::Date>,
}

/// It takes the drafts' games, and leaves the rest of them.
pub fn match_rows(known: Known, drafts: &mut Drafts) -> Matched {
    let file = File {
        from_cards: drafts.from_cards,
        has_bare_komi: drafts.has_bare_komi,
        has_invalid_rows: drafts.rejected.iter().any(|(_, rejected)| rejected.0 == Status::Invalid),
        has_open_games: drafts.has_open_games,
        day_in_the_title: drafts.day_in_the_title(),
    };

    let rows = std::mem::take(&mut drafts.games).into_iter().map(Row::new).collect();
    let mut matched = Matched { file, ..with_people(known, rows, &[]) };
    if file.from_cards {
        matched.disputed = mirror::pair_mirrored_rows(&mut matched.rows, &matched.directory);
    }
    identity::identify(&mut matched.rows, drafts.is_typed);
    identity::translate_earlier_hashes(&matched.rows, &mut matched.earlier, &matched.earlier_release);
    find_earlier_selves(&mut matched);
    if drafts.is_only_the_latest {
        matched.earlier.iter_mut().for_each(|earlier| earlier.is_present = true);
    }
    if file.from_cards {
        matched.in_doubt = mirror::games_parted_from_mirrors(&matched.rows, &matched.earlier);
    }
    matched
}

/// Among the rows that stand first, then among those that have lapsed, and last among those of earlier events.
fn find_earlier_selves(matched: &mut Matched) {
    let (mode, date) = (matched.setting.policy.mode, matched.setting.policy.date);
    let match_among = |matched: &mut Matched, is_wanted: &dyn Fn(&KnownRow) -> bool| {
        if look_only_at(&mut matched.earlier, is_wanted) {
            matching::match_earlier_rows(&mut matched.rows, &mut matched.earlier, mode);
        }
    };
    let has_undated_rows = matched.rows.iter().any(|row| row.read.is_undated);
    // With no date to tell them apart, a changed mark corrects the game that stands, and not one that was withdrawn.
    let has_lapsed = |row: &KnownRow| {
        row.state == KnownRowState::AddUndone || (has_undated_rows && row.state == KnownRowState::Withdrawn)
    };
    if has_undated_rows && undated::is_of_an_earlier_event(matched) {
        match_among(matched, &|row| row.closed_by.is_some() && row.day == date);
        // The file says nothing of the event that the source is now at.
        matched.earlier.iter_mut().for_each(|earlier| earlier.is_present |= earlier.known_row.closed_by.is_none());
        return;
    }
    match_among(matched, &|row| row.closed_by.is_none() && !has_lapsed(row));
    if has_undated_rows {
        matched.doubt_about_the_event = undated::settle_the_event(matched);
    }
    match_among(matched, &|row| row.closed_by.is_none() && has_lapsed(row));
    match_among(matched, &|row| row.closed_by.is_some() && !has_undated_rows);
    look_only_at(&mut matched.earlier, |row| row.closed_by.is_none());
}

fn with_people(
    Known { setting, mut directory, known_rows, earlier_release, of_the_same_workbook }: Known,
    mut rows: Vec<Row>,
    chosen: &[people::Chosen],
) -> Matched {
    let people::Found { new_pins, started_by_rank, is_mostly_of_strangers } =
        people::find_players(&mut rows, chosen, &mut directory, &setting);
    Matched {
        earlier: known_rows.into_iter().map(|known_row| Earlier::new(known_row, &directory)).collect(),
        setting,
        directory,
        rows,
        new_pins,
        started_by_rank,
        in_doubt: HashSet::new(),
        is_mostly_of_strangers,
        earlier_release,
        of_the_same_workbook,
        disputed: Vec::new(),
        doubt_about_the_event: None,
        file: File::default(),
        ruled_import: None,
    }
}

pub fn plan(mut matched: Matched, stored: StoredGames) -> GamesPlan {
    judge::judge_earlier_rows(&mut matched, &stored);
    duplicates::find_known_records(&mut matched, &stored);
    mirror::point_disputes_to_their_games(&mut matched.rows, &matched.earlier, &matched.disputed);
    corrections::hold_corrections(&mut matched, &stored);
    corrections::hold_rows_that_are_back(&mut matched, &stored);
    misread::hold_rows_read_differently(&mut matched);
    duplicates::hold_duplicates(&mut matched, &stored);
    undated::hold_games_of_the_same_workbook(&mut matched);
    row::leave_out_problems(&mut matched.rows);
    let withdrawals = withdrawals::plan(&matched, &stored);
    let mut warnings = Vec::from_iter(warnings::of_komi_sign(&matched));
    warnings.extend(warnings::of_repeated_rows(&mut matched.rows));
    let gone = corrections::note_rows_that_have_gone(&mut matched, &stored);
    GamesPlan::new(matched, stored, Withdrawals { listed: gone, ..withdrawals }, warnings)
}
