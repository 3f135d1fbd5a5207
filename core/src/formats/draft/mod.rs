//! What every reader gives: rows as the file says them, with their lines.

mod game;
mod member;
mod rejected;

use std::collections::HashSet;
use std::sync::Arc;

use arcstr::ArcStr;

use encoding_rs::{Encoding, UTF_8};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use self::game::{GameRow, Player};
pub use self::member::{DuesPaid, MemberRow, YearRow};
pub use self::rejected::Rejected;
use super::cells::person::{self, Nobody};
use super::{MOST_ROWS, Read, cells};
use crate::report::{ImportKind, Notice};
use crate::text::{Text, text};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The file within a zip.
    pub file: Option<ArcStr>,
    pub line: u32,
    /// Which of its sheet's tables, from 0.
    #[serde(default)]
    pub table: u16,
}

impl Place {
    /// Entry numbers mean the people of one table.
    pub fn of_the_table(&self) -> Self {
        Self { line: 0, ..self.clone() }
    }
}

/// How a person crossed a row out, from the weakest sign to the surest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Crossing {
    HiddenColumn,
    /// A conditional format may strike it through, which only a spreadsheet can work out.
    Conditional,
    HiddenRow,
    Struck,
    Cancelled,
}

impl Crossing {
    pub fn in_words(self) -> Text {
        match self {
            Self::HiddenColumn => text!("The mark is in a hidden column.", "非表示の列にある印です。"),
            Self::Conditional => text!(
                "A conditional format may strike this row through.",
                "条件付き書式で、この行に取り消し線が引かれているかもしれません。"
            ),
            Self::HiddenRow => text!("The row is hidden.", "非表示になっている行です。"),
            Self::Struck => text!("The row is struck through.", "取り消し線が引かれている行です。"),
            Self::Cancelled => {
                text!("A note calls the row off.", "備考などに「取消」「無効」といった言葉がある行です。")
            }
        }
    }
}

impl From<u32> for Place {
    fn from(line: u32) -> Self {
        Self { line, ..Self::default() }
    }
}

#[derive(Debug, Default)]
pub struct Drafts {
    pub kind: ImportKind,
    /// Boxed, so that a plan takes them over with no second copy of them all.
    pub games: Vec<Box<GameRow>>,
    pub members: Vec<MemberRow>,
    pub rejected: Vec<(Place, Rejected)>,
    /// About the file as a whole.
    pub warnings: Vec<Notice>,
    /// Typed up from members' cards, so a game may stand twice: once from each side.
    pub from_cards: bool,
    /// Whether some komi is a bare number, which does not say who gives it.
    pub has_bare_komi: bool,
    /// A sheet that a person keeps, and not a program's output.
    pub is_typed: bool,
    /// Whether a table of entrants has games still to be played.
    pub has_open_games: bool,
    /// Only the latest of its source's games, so a row that it lacks has not gone.
    pub is_only_the_latest: bool,
    pub(super) day_titles: super::sheet::DayTitles,
    shared_texts: HashSet<ArcStr>,
    shared_players: HashSet<Arc<Player>>,
    /// The cells that have been seen to name someone.
    people: HashSet<ArcStr>,
}

impl Drafts {
    /// One copy of a name or event serves all its rows.
    pub(super) fn share(&mut self, text: &str) -> ArcStr {
        let text = &*cells::one_line(text);
        self.shared_texts.get(text).cloned().unwrap_or_else(|| {
            let shared = ArcStr::from(text);
            self.shared_texts.insert(shared.clone());
            shared
        })
    }

    /// Like [`person::nobody`], which is too slow to ask of every row's players.
    pub(super) fn nobody(&mut self, cell: &str) -> Option<Nobody> {
        if self.people.contains(cell) {
            return None;
        }
        let nobody = person::nobody(cell);
        if nobody.is_none() {
            self.people.insert(cell.into());
        }
        nobody
    }

    pub(super) fn add_game(&mut self, place: Place, row: Result<GameRow, Rejected>) -> Read<()> {
        match row {
            Ok(mut row) => {
                for player in &mut row.players {
                    match self.shared_players.get(player) {
                        Some(shared) => *player = shared.clone(),
                        None => _ = self.shared_players.insert(player.clone()),
                    }
                }
                self.games.push(Box::new(row));
            }
            Err(rejected) => self.rejected.push((place, rejected)),
        }
        self.check_size()
    }

    pub(super) fn add_member(&mut self, place: Place, row: Result<MemberRow, Rejected>) -> Read<()> {
        match row {
            Ok(row) => self.members.push(row),
            Err(rejected) => self.rejected.push((place, rejected)),
        }
        self.check_size()
    }

    pub(super) fn reject(&mut self, place: Place, rejected: Rejected) -> Read<()> {
        self.add_game(place, Err(rejected))
    }

    /// For the games from `first` on, which are those of one record.
    pub(super) fn note_a_records_encoding(&mut self, first: usize, encoding: &'static Encoding) {
        if encoding.output_encoding() == UTF_8 {
            return;
        }
        let label = self.share(encoding.name());
        let players = self.games[first..].iter_mut().flat_map(|game| &mut game.players);
        for player in players.filter(|player| !player.name.is_ascii()) {
            Arc::make_mut(player).read_as = Some(label.clone());
        }
    }

    /// A game in a table of entrants that has no date of its own, or any game of a list that has none at all.
    pub(super) fn mark_undated_games(&mut self) {
        self.day_titles.date(&mut self.games);
        let lacks_a_date = |game: &GameRow| game.when.is_none() && game.rare().written_date.is_none();
        let is_an_undated_list = self.is_typed && self.games.iter().all(|game| lacks_a_date(game));
        for game in &mut self.games {
            game.is_undated = lacks_a_date(game) && (is_an_undated_list || game.players[0].entry.is_some());
        }
    }

    /// The day that a table with no dates has in its title.
    pub fn day_in_the_title(&self) -> Option<Date> {
        self.day_titles.last_day()
    }

    pub fn rows(&self) -> usize {
        self.games.len() + self.members.len() + self.rejected.len()
    }

    fn check_size(&self) -> Read<()> {
        check_row_count(self.rows())
    }
}

pub(super) fn check_row_count(rows: usize) -> Read<()> {
    if rows > MOST_ROWS {
        return Err(text!(
            "The file has more than {MOST_ROWS} rows. Split it.",
            "ファイルの行数が上限の{MOST_ROWS}行を超えています。分割してください。"
        ));
    }
    Ok(())
}
