//! What all of a column's cells together say of its meaning.

use super::field::Field;
use super::grid::{FORMULA_ZERO, trimmed};
use super::header::{Header, shortened};
use super::headings::heading_key;
use crate::formats::cells::date::{self, DateCell, DateOrder};
use crate::formats::cells::{self, compact, is_among, result};
use crate::points::ranks::{RankTable, Ranks};

const SAMPLES: usize = 3;

const CELLS_THAT_SHOW_RESULTS: usize = 20;
/// No longer cell says anything of its column.
const LONGEST_TELLING: usize = 100;
/// Club points this low are rare, and a tournament's scores are never much higher.
const HIGHEST_SCORE: i32 = 40;

#[derive(Debug, Default, Clone)]
pub struct Column {
    /// Its first cells with data.
    pub samples: Vec<String>,
    filled: usize,
    /// Those that suit its heading, where that is in question.
    fitting: usize,
    pub signs: Signs,
    /// Of an unknown column's first cells: how many were looked at, and how many are the result of a game.
    looked_at: usize,
    games: usize,
}

/// What has been seen in a column of results, or of names.
#[derive(Debug, Default, Clone, Copy)]
pub struct Signs {
    /// `L`, or a word or mark for someone's own result.
    pub own_win: bool,
    pub own_loss: bool,
    pub letter_l: bool,
    pub letter_w: bool,
    /// `B`, `B+R` or `W+3.5`.
    pub sgf: bool,
    /// Those, or a colour in words.
    pub color: bool,
    pub zero: bool,
    pub one: bool,
    pub two: bool,
    pub other_number: bool,
    pub words: bool,
}

#[derive(Debug, Default)]
pub struct Survey {
    pub columns: Vec<Column>,
    day_first: bool,
    month_first: bool,
    /// Dates with the year first, in which day and month could be exchanged.
    has_exchangeable_dates: bool,
    /// A date that would not be there if Excel had converted just those that it could.
    rules_out_half_converting: bool,
    /// Those in a roster's columns `No.`, each with its column.
    numbers: Vec<(usize, i32)>,
    /// Rows whose points could not be a score for their wins.
    points_beyond_a_score: usize,
}

impl Survey {
    /// `watches_for_results` looks at the unknown columns too.
    pub fn take(&mut self, header: &Header, cells: &[&str], watches_for_results: bool) {
        self.columns.resize(self.columns.len().max(cells.len()), Column::default());
        let (mut points, mut wins) = (None, None);
        for (index, column) in self.columns.iter_mut().enumerate().take(cells.len()) {
            let field = header.field_at(index);
            if field.is_none() && !watches_for_results && column.samples.len() == SAMPLES {
                continue;
            }
            let Some(cell) = trimmed(cells[index]).filter(|cell| *cell != FORMULA_ZERO) else { continue };
            if column.samples.len() < SAMPLES {
                column.samples.push(shortened(cell));
            }
            if cell.len() > LONGEST_TELLING {
                continue;
            }
            match field {
                Some(
                    Field::Date
                    | Field::PlayedAt
                    | Field::PointsAsOf
                    | Field::Timestamp
                    | Field::JoinedOn
                    | Field::LeftOn,
                ) => {
                    let date = date::read(cell);
                    let evidence = date.and_then(DateCell::evidence);
                    match date.filter(|_| matches!(field, Some(Field::Date | Field::PlayedAt))) {
                        Some(DateCell::Known(when)) => {
                            let day = when.date();
                            self.has_exchangeable_dates |= day.day() != day.month();
                            self.rules_out_half_converting |= day.day() > 12 || cell.contains(char::is_alphabetic);
                        }
                        Some(DateCell::Unordered(..)) => self.rules_out_half_converting |= evidence.is_none(),
                        _ => {}
                    }
                    self.day_first |= evidence == Some(DateOrder::Dmy);
                    self.month_first |= evidence == Some(DateOrder::Mdy);
                }
                Some(Field::Points) if watches_for_results => points = cells::decimal(cell),
                Some(Field::Wins) => wins = cells::decimal(cell),
                Some(Field::Entry) if watches_for_results => {
                    self.numbers.extend(cells::whole_number(cell).map(|number| (index, number)))
                }
                Some(field) => column.take(field, cell),
                None if watches_for_results => column.take_unknown(cell),
                None => {}
            }
        }
        let is_a_score = |points: f64| wins.is_some_and(|wins| points <= (3.0 * wins + 3.0).min(HIGHEST_SCORE.into()));
        self.points_beyond_a_score += usize::from(points.is_some_and(|points| !is_a_score(points)));
    }

    pub fn has_data(&self, index: usize) -> bool {
        self.columns.get(index).is_some_and(|column| column.samples.iter().any(|cell| !cells::is_blank(cell)))
    }

    /// In a column of groups, 1 and 0 are ticks if it has only marks. Beside a 2, they are names.
    pub fn ticks_by_number(&self, index: usize) -> bool {
        self.columns.get(index).is_some_and(|column| column.fitting == column.filled)
    }

    /// The order of day and month, if the dates show just one.
    pub fn date_order(&self) -> Option<DateOrder> {
        match (self.day_first, self.month_first) {
            (true, false) => Some(DateOrder::Dmy),
            (false, true) => Some(DateOrder::Mdy),
            _ => None,
        }
    }

    pub fn dates_are_half_converted(&self) -> bool {
        self.has_exchangeable_dates && !self.rules_out_half_converting && self.date_order().is_some()
    }

    /// Whether an unknown column is plainly of results, which no roster has.
    pub fn has_unread_results(&self, header: &Header) -> bool {
        let unknown = || (0..self.columns.len()).filter(|&index| header.field_at(index).is_none());
        let signs = self.signs_of(unknown());
        (signs.own_win && signs.own_loss)
            || unknown().any(|index| 2 * self.columns[index].games > self.columns[index].looked_at)
    }

    /// A roster's `No.` has the card numbers, unless it just counts the rows, perhaps on from an earlier table's.
    pub fn find_card_numbers(&self, header: &mut Header, rows_before: usize) {
        let mut columns = self.numbers.clone();
        columns.sort_by_key(|&(column, _)| column);
        let counts_rows = |numbers: &[(usize, i32)]| {
            let starts = |number: i32| number == 1 || usize::try_from(number) == Ok(rows_before + 1);
            numbers.first().is_none_or(|first| starts(first.1))
                && numbers.windows(2).all(|pair| pair[1].1 == 1 || Some(pair[1].1) == pair[0].1.checked_add(1))
        };
        let has_numbers = header.known().any(|(_, meaning)| matches!(meaning.field, Field::Number | Field::Id));
        if has_numbers || counts_rows(&self.numbers) || counts_rows(&columns) {
            return;
        }
        for (heading, meaning) in header.headings.iter().zip(&mut header.meanings) {
            if let Some(meaning) =
                meaning.as_mut().filter(|meaning| meaning.field == Field::Entry && heading_key(heading) == "no")
            {
                meaning.field = Field::Number;
            }
        }
    }

    /// Of several columns that have one meaning, such as each round's results.
    pub fn signs_of(&self, columns: impl IntoIterator<Item = usize>) -> Signs {
        let columns = columns.into_iter().filter_map(|index| self.columns.get(index));
        columns.fold(Signs::default(), |all, column| all.with(column.signs))
    }

    /// Takes its meaning from each column whose cells belie its heading, unless a person chose it.
    pub fn overrule(&self, header: &mut Header, is_a_table: bool, ranks: &Ranks) {
        let mut rank_names = ranks.table().into_iter().flat_map(RankTable::rows).map(|row| row.name.to_string());
        let a_rank_may_be_a_number = rank_names.any(|name| !name.chars().any(char::is_alphabetic));
        let has = |header: &Header, field| header.known().any(|(_, meaning)| meaning.field == field);
        let is_of_standings =
            has(header, Field::Wins) && !has(header, Field::PointsAsOf) && self.points_beyond_a_score == 0;
        for (index, column) in self.columns.iter().enumerate().take(header.meanings.len()) {
            let is_mostly_unfit = 2 * column.fitting < column.filled;
            let is_belied = match header.field_at(index) {
                // Tables are numbered from 1.
                Some(Field::Board) => column.signs.one || is_mostly_unfit,
                // Only in English is a place called a rank.
                Some(Field::Rank) if a_rank_may_be_a_number && !is_a_table => false,
                Some(Field::Rank) => column.filled > 0 && column.fitting == 0 && header.headings[index].is_ascii(),
                Some(Field::Manner | Field::Draw | Field::Forfeit | Field::Unrated | Field::Teaching) => {
                    is_mostly_unfit
                }
                // In a school's roster it holds the teacher's name.
                Some(Field::Teacher) => column.fitting < column.filled,
                // Another sheet's country may be a name, which is no reason to keep its member out.
                Some(Field::Country) => column.fitting < column.filled,
                Some(Field::Points) if is_a_table => !heading_key(&header.headings[index]).contains('持'),
                Some(Field::Points) => {
                    is_of_standings && self.has_data(index) && has(header, Field::Name) && !has(header, Field::Opponent)
                }
                _ => false,
            };
            if is_belied && !header.is_chosen(index) {
                header.meanings[index] = None;
            }
        }
    }
}

impl Column {
    fn take_unknown(&mut self, cell: &str) {
        self.signs.take(cell);
        if self.looked_at < CELLS_THAT_SHOW_RESULTS && !cells::is_blank(cell) {
            self.looked_at += 1;
            self.games += usize::from(result::is_of_a_game(cell));
        }
    }
    fn take(&mut self, field: Field, cell: &str) {
        let fits = match field {
            Field::Board if cell.chars().all(char::is_numeric) => {
                self.signs.take(cell);
                cells::whole_number(cell).is_some_and(|size| size % 2 == 1 && (5..=19).contains(&size))
            }
            Field::Board => true,
            // A place may be written `3.` or `3=`.
            Field::Rank => {
                cell.chars().any(char::is_alphabetic) && !cells::pattern!("^(?i)[0-9]+(?:st|nd|rd|th)$").is_match(cell)
            }
            Field::Manner => result::manner(cell).is_some(),
            Field::Country => cell.len() == 2,
            Field::Teacher | Field::Group => cells::flag(cell).is_some(),
            Field::Draw | Field::Forfeit | Field::Unrated | Field::Teaching => cells::tick(cell).is_some(),
            _ if field.tells_who_won() || field.names_a_person() => return self.signs.take(cell),
            _ => return,
        };
        if !cells::is_blank(cell) {
            self.filled += 1;
            self.fitting += usize::from(fits);
        }
    }
}

impl Signs {
    fn take(&mut self, cell: &str) {
        self.color |= cell.starts_with(['黒', '白', '黑', '흑', '백']);
        // This runs on every name too, and most are soon seen to be none of these.
        if cell.len() > 9 && !cell.contains('+') {
            self.words = true;
            return;
        }
        let cell = compact(cell);
        match result::score(&cell) {
            Some(0) => self.zero = true,
            Some(1) => {}
            Some(2) => self.one = true,
            Some(4) => self.two = true,
            Some(_) => self.other_number = true,
            None => self.words = true,
        }
        if cell.starts_with(|c: char| c.is_ascii_digit()) {
            return;
        }
        self.letter_l |= cell == "l";
        self.letter_w |= cell == "w";
        self.own_win |= is_among(&cell, "○ 〇 ◯ 勝 勝ち win won 胜 승");
        self.own_loss |= is_among(&cell, "● 負 負け 敗 l loss lost 负 패");
        self.sgf |= cell == "b" || cell.starts_with("b+") || cell.starts_with("w+");
        self.color |= self.sgf || cell == "black" || cell == "white";
    }

    fn with(self, other: Self) -> Self {
        Self {
            own_win: self.own_win || other.own_win,
            own_loss: self.own_loss || other.own_loss,
            letter_l: self.letter_l || other.letter_l,
            letter_w: self.letter_w || other.letter_w,
            sgf: self.sgf || other.sgf,
            color: self.color || other.color,
            zero: self.zero || other.zero,
            one: self.one || other.one,
            two: self.two || other.two,
            other_number: self.other_number || other.other_number,
            words: self.words || other.words,
        }
    }

    pub fn has_numbers(self) -> bool {
        self.zero || self.one || self.two || self.other_number
    }

    /// Whether 1 is a win and 0 a loss.
    pub fn are_scores(self) -> bool {
        self.one && !self.two && !self.other_number
    }

    /// SGF writes 0 for jigo.
    pub fn make_zero_jigo(self) -> bool {
        (self.sgf || (self.letter_w && !self.own_loss)) && !self.one && !self.two && !self.other_number
    }
}
