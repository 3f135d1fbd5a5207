//! The plan for a file of games.
//!
//! [`match_rows`] finds who the players are, and which rows the source has had before. That shows which stored games
//! matter, and with those `plan` decides each row. Each step decides some rows and leaves the rest to be added.

mod duplicates;
mod earlier;
mod first_release;
mod identity;
mod judge;
mod matching;
mod mirror;
mod people;
mod plan;
mod row;
mod ruling;
mod stored;
#[cfg(test)]
mod tests;
mod warnings;
mod withdrawals;

use std::collections::{HashMap, HashSet};

use self::earlier::Earlier;
pub use self::first_release::{FirstRelease, LastReport};
pub use self::mirror::are_opposite_sides;
pub use self::plan::{GameChange, GamesPlan};
pub use self::row::{Decision, HeldGame, Row};
pub use self::ruling::{GameRuling, follow_ruling, match_held_rows};
pub use self::stored::{StoredGames, Wanted};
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
    first_release: FirstRelease,
    file: File,
    /// Whether these are held rows that a person is settling, and not a whole file.
    is_ruled_on: bool,
}

/// What the reader said of the file as a whole.
#[derive(Default, Clone, Copy)]
struct File {
    from_cards: bool,
    has_bare_komi: bool,
    has_invalid_rows: bool,
}

/// It takes the drafts' games, and leaves the rest of them.
pub fn match_rows(known: Known, first_release: FirstRelease, drafts: &mut Drafts) -> Matched {
    let has_invalid_rows = drafts.rejected.iter().any(|(_, rejected)| rejected.0 == Status::Invalid);
    let file = File { from_cards: drafts.from_cards, has_bare_komi: drafts.has_bare_komi, has_invalid_rows };
    let rows = std::mem::take(&mut drafts.games).into_iter().map(Row::new).collect();
    let mut matched = Matched { first_release, file, ..with_people(known, rows, &[]) };
    let Matched { setting, directory, rows, earlier, .. } = &mut matched;
    if file.from_cards {
        mirror::pair_mirrored_rows(rows, directory);
    }
    identity::identify(rows);
    matching::match_earlier_rows(rows, earlier, setting.policy.mode);
    if file.from_cards {
        matched.in_doubt = mirror::games_parted_from_mirrors(rows, earlier);
    }
    matched
}

fn with_people(
    Known { setting, mut directory, known_rows }: Known,
    mut rows: Vec<Row>,
    chosen: &[people::Chosen],
) -> Matched {
    let people::Found { new_pins, started_by_rank } = people::find_players(&mut rows, chosen, &mut directory, &setting);
    Matched {
        earlier: known_rows.into_iter().map(|known_row| Earlier::new(known_row, &directory)).collect(),
        setting,
        directory,
        rows,
        new_pins,
        started_by_rank,
        in_doubt: HashSet::new(),
        first_release: FirstRelease::default(),
        file: File::default(),
        is_ruled_on: false,
    }
}

pub fn plan(mut matched: Matched, stored: StoredGames) -> GamesPlan {
    judge::judge_earlier_rows(&mut matched, &stored);
    duplicates::find_known_records(&mut matched, &stored);
    judge::hold_corrections(&mut matched);
    first_release::hold_rows_read_differently(&mut matched);
    duplicates::hold_duplicates(&mut matched, &stored);
    row::leave_out_problems(&mut matched.rows);
    let withdrawals = withdrawals::plan(&matched, &stored);
    let mut warnings = Vec::from_iter(warnings::of_komi_sign(&matched));
    warnings.extend(warnings::of_repeated_rows(&matched.rows));
    GamesPlan::new(matched, stored, withdrawals, warnings)
}
