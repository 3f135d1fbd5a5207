//! A secretary who lays tables out on sheets, with habits that a seed decides.

use fastrand::Rng;
use jiff::civil::{Date, date};

use crate::club::{self, PLAYERS};
use crate::drawing::{Book, Drawing, Value};

#[derive(Clone, Copy)]
pub struct Game {
    pub winner: &'static str,
    pub loser: &'static str,
}

impl Game {
    pub fn opponent_of(self, player: &str) -> &'static str {
        if self.winner == player { self.loser } else { self.winner }
    }
}

pub struct Secretary {
    pub rng: Rng,
    games: Vec<String>,
    marks: [&'static str; 2],
    /// Of the sheet in hand.
    month: i8,
    lists: i8,
    has_the_year_in_a_title: bool,
    /// A row can be hidden only where no other table shares it.
    pub may_hide_rows: bool,
    pub may_filter: bool,
}

impl Secretary {
    pub fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    pub fn any(&mut self, spellings: &'static str) -> &'static str {
        self.rng.choice(spellings.split('|').collect::<Vec<_>>()).unwrap()
    }

    pub fn mark(&self, game: Game, player: &str) -> &'static str {
        self.marks[usize::from(game.winner != player)]
    }

    pub fn players(&mut self) -> Vec<&'static str> {
        let mut players = PLAYERS.to_vec();
        self.rng.shuffle(&mut players);
        players.truncate(self.rng.usize(3..=6));
        players
    }

    pub fn game(&mut self, one: &'static str, other: &'static str) -> Game {
        if self.rng.bool() { Game { winner: one, loser: other } } else { Game { winner: other, loser: one } }
    }

    pub fn day(&mut self) -> Date {
        date(2026, self.month, self.rng.i8(1..=28))
    }

    /// No two lists share a day, on which members' cards would have one game twice.
    pub fn day_of_a_list(&mut self) -> Date {
        self.lists += 1;
        date(2026, self.month, self.lists)
    }

    pub fn day_in_words(&mut self, day: Date) -> String {
        let forms =
            if self.has_the_year_in_a_title { "%-m/%-d|%-m月%-d日|%Y/%-m/%-d" } else { "%Y/%-m/%-d|%Y-%m-%d" };
        day.strftime(self.any(forms)).to_string()
    }

    pub fn expect(&mut self, game: Game, day: Date, komi: Option<f64>, is_crossed_out: bool) {
        let code = if is_crossed_out { "crossed_out " } else { "" };
        self.games.push(code.to_owned() + &club::in_brief(day, game.winner, game.loser, komi));
    }

    fn table(&mut self) -> Drawing {
        let table = match self.rng.u8(..4) {
            0 | 1 => self.list(),
            2 => self.cross_table(),
            _ => self.round_table(),
        };
        let mut titled = Drawing::default();
        if self.rng.bool() {
            titled.put(0, 0, Value::text(self.any("A組|午後の部|League B|【月例会】")));
            titled.merges.extend(self.rng.bool().then_some(((0, 0), (0, 2))));
        }
        titled.paste(table, (titled.end().0, 0));
        titled
    }

    fn sheet(&mut self, is_crowded: bool) -> Drawing {
        let mut sheet = Drawing::default();
        self.has_the_year_in_a_title = self.rng.bool();
        if self.has_the_year_in_a_title {
            let title =
                self.any("令和8年#月 対局記録|2026年 囲碁同好会|2026年#月").replace('#', &self.month.to_string());
            sheet.put(0, 0, Value::text(title));
        }
        let (left, is_side_by_side) = (self.rng.u16(..3), self.one_in(3));
        (self.may_hide_rows, self.may_filter) = (!is_side_by_side, !is_side_by_side);
        for _ in 0..self.rng.u8(1..=if is_side_by_side { 2 } else { 3 }) {
            let mut band = self.table();
            if is_side_by_side {
                let corner = (self.rng.u32(..3), band.end().1 + self.rng.u16(1..3));
                band.paste(self.table(), corner);
            }
            // Four tables with no line between them may be refused.
            let gap = self.rng.u32(u32::from(is_side_by_side && !is_crowded)..3);
            sheet.paste(band, (sheet.end().0 + gap, left));
        }
        if self.one_in(4) {
            let (row, legend) =
                (sheet.end().0 + self.rng.u32(..2), self.any("凡例,○,勝ち,●,負け|○勝ち,●負け|※ ○＝勝 ●＝負"));
            (left..).zip(legend.split(',')).for_each(|(column, cell)| sheet.put(row, column, Value::text(cell)));
        }
        sheet
    }
}

pub fn book(seed: u64, is_crowded: bool) -> Book {
    let mut rng = Rng::with_seed(seed);
    let (marks, months) = (rng.choice([["○", "●"], ["〇", "×"], ["○中", "●中"]]).unwrap(), rng.i8(1..=3));
    let mut secretary = Secretary {
        rng,
        games: Vec::new(),
        marks,
        month: 1,
        lists: 0,
        has_the_year_in_a_title: false,
        may_hide_rows: false,
        may_filter: false,
    };
    let mut sheets = Vec::new();
    for month in 1..=months {
        secretary.month = month;
        sheets.push(secretary.sheet(is_crowded));
    }
    Book { sheets, games: secretary.games }
}
