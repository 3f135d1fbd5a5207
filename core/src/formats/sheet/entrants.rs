//! The players of a table in which each has one row, and by which other rows name them.

use crate::formats::Read;
use crate::formats::cells::result;
use crate::formats::draft::Crossing;
use crate::text::text;
use std::borrow::Cow;
use std::collections::HashMap;

use super::field::Field;
use super::row::Row;
use crate::formats::cells;
use crate::names;
use crate::points::ranks::ClubRank;

/// A longer sheet is a list of games.
const MOST_ENTRANTS: usize = 5000;
const LONGEST_NAME: usize = 400;

pub struct Entrant {
    pub line: u32,
    pub name: String,
    /// As it is written. It may be none of the club's.
    pub rank: Option<ClubRank>,
    pub points: Option<i32>,
    pub crossing: Option<Crossing>,
    /// In the columns `entry` and `number`.
    numbers: [Option<u32>; 2],
    /// For each of the row's games, where the opponent is given by a number.
    opponents: Vec<Option<u32>>,
}

#[derive(Default)]
pub struct Entrants {
    all: Vec<Entrant>,
    /// `None` under a name that two have.
    by_name: HashMap<String, Option<usize>>,
    /// Empty unless the opponents are given by entry number.
    by_number: HashMap<u32, usize>,
    has_overflowed: bool,
}

fn number_in(cell: &str) -> Option<u32> {
    cells::entry_number(cell)?.try_into().ok()
}

impl Entrants {
    /// Takes one row, seen through each of its sets of columns.
    pub fn take<'a>(&mut self, games: impl Iterator<Item = Row<'a>> + Clone) {
        let opponents = games.clone().map(|game| number_in(game.opponent_and_result().0?));
        let Some(row) = games.clone().next().filter(|row| !row.look(Field::Name).is_inherited) else { return };
        // A leaver whose name was blanked keeps their place, by which other rows may name them.
        let has_games =
            || row.cells.iter().any(|cell| result::has_a_mark(cell) || result::has_an_opponent(cell) || *cell == "＼");
        let Some(name) = row.name().or_else(|| has_games().then(Cow::default)) else { return };
        self.has_overflowed |= self.all.len() == MOST_ENTRANTS;
        if self.has_overflowed || name.len() > LONGEST_NAME {
            return;
        }
        let place = self.all.len();
        self.by_name.entry(names::loose_key(&name)).and_modify(|shared| *shared = None).or_insert(Some(place));
        self.all.push(Entrant {
            line: row.line,
            name: name.into_owned(),
            rank: row.get(Field::Rank).and_then(|rank| rank.parse().ok()),
            points: row.get(Field::Points).and_then(cells::whole_number),
            crossing: row.look(Field::Name).crossing.filter(|&crossing| crossing != Crossing::HiddenColumn),
            numbers: [Field::Entry, Field::Number].map(|field| number_in(row.get(field)?)),
            opponents: opponents.collect(),
        });
    }

    pub fn all(&self) -> &[Entrant] {
        if self.has_overflowed { &[] } else { &self.all }
    }

    /// Numbers in the opponents' cells are entry numbers if most are then answered by the row that they name.
    /// Gives the field that has those numbers, unless they just count the rows.
    pub fn settle_numbering(&mut self, is_by_rounds: bool) -> Option<Field> {
        let numbered = |number: &dyn Fn(usize, &Entrant) -> Option<u32>| {
            let entrants = self.all().iter().enumerate();
            let numbers: Vec<(u32, usize)> =
                entrants.filter_map(|(place, entrant)| Some((number(place, entrant)?, place))).collect();
            let by_number = HashMap::from_iter(numbers.iter().copied());
            (by_number.len() == numbers.len() && !numbers.is_empty()).then_some(by_number)
        };
        let by_entry = numbered(&|_, entrant| entrant.numbers[0]);
        let mut ways = vec![(Some(Field::Entry), by_entry.clone())];
        if is_by_rounds {
            ways.push((Some(Field::Number), numbered(&|_, entrant| entrant.numbers[1])));
            ways.push((None, numbered(&|place, _| Some(place as u32 + 1))));
        }
        let answered =
            ways.into_iter().find(|(_, numbers)| numbers.as_ref().is_some_and(|numbers| self.are_answered(numbers)));
        // Beside entry numbers, even rounds that do not agree are not card numbers.
        let is_numbered = self.all().iter().any(|entrant| entrant.opponents.iter().any(Option::is_some));
        let (field, numbers) = answered.or((is_by_rounds && is_numbered).then_some((Some(Field::Entry), by_entry)))?;
        self.by_number = numbers?;
        field
    }

    /// Two groups with no header between them have each number twice, and nobody can tell whom a cell means.
    pub fn check_numbers(&self) -> Read<()> {
        let mut holders = HashMap::new();
        let names_by_number = self.all().iter().any(|entrant| entrant.opponents.iter().any(Option::is_some));
        for entrant in self.all().iter().filter(|_| names_by_number) {
            let Some(number) = entrant.numbers[0] else { continue };
            if let Some(first) = holders.insert(number, entrant.line) {
                let line = entrant.line;
                return Err(text!(
                    "Lines {first} and {line} both have the number {number}. Give a second group a header of its own.",
                    "{first}行目と{line}行目が、どちらも{number}番です。別の組であれば、その上にも見出しの行を入れてください。"
                ));
            }
        }
        Ok(())
    }

    fn are_answered(&self, by_number: &HashMap<u32, usize>) -> bool {
        let (mut named, mut answered) = (0, 0);
        for (place, entrant) in self.all.iter().enumerate() {
            for (game, number) in entrant.opponents.iter().enumerate().filter(|(_, number)| **number > Some(0)) {
                let other = number.and_then(|number| by_number.get(&number)).filter(|&&other| other != place);
                let answer = other.and_then(|&other| by_number.get(&self.all[other].opponents[game]?));
                named += 1;
                answered += usize::from(answer == Some(&place));
            }
        }
        2 * answered > named
    }

    /// For a column that has proved to be the tournament's score.
    pub fn forget_points(&mut self) {
        for entrant in &mut self.all {
            entrant.points = None;
        }
    }

    pub fn is_numbered(&self) -> bool {
        !self.by_number.is_empty()
    }

    pub fn on_line(&self, line: u32) -> Option<usize> {
        self.all().binary_search_by_key(&line, |entrant| entrant.line).ok()
    }

    /// The lower line of a merged name is the upper one's.
    pub fn of(&self, row: &Row<'_>) -> Option<usize> {
        if row.look(Field::Name).is_inherited {
            return self.all().partition_point(|entrant| entrant.line <= row.line).checked_sub(1);
        }
        self.on_line(row.line)
    }

    pub fn with_number(&self, cell: &str) -> Option<usize> {
        self.by_number.get(&number_in(cell)?).copied()
    }

    /// The one who has this name, or else the one whose surname or given name it is.
    pub fn called(&self, name: &str) -> Option<usize> {
        if let Some(place) = self.by_name.get(&names::loose_key(name)).filter(|_| !self.has_overflowed) {
            return *place;
        }
        // Only a small table is written by hand, with half names.
        let entrants = self.all().iter().enumerate().filter(|_| self.all.len() <= 200);
        let mut meant = entrants.filter(|(_, entrant)| names::may_mean(name, &entrant.name));
        meant.next().filter(|_| meant.next().is_none()).map(|(place, _)| place)
    }

    /// Whether the other's row has someone else, by number, as the opponent in this game.
    pub fn names_another(&self, other: usize, game: usize, than: usize) -> bool {
        let answer = self.all[other].opponents.get(game).copied().flatten();
        self.is_numbered() && answer.is_some_and(|number| self.by_number.get(&number) != Some(&than))
    }
}
