//! A secretary's file, and what happens to it between two imports.

use fastrand::Rng;

pub const PLAYERS: [&str; 7] = ["東 一", "西 二", "南 三", "北 四", "春田 花", "夏川 進", "秋山 実"];
/// The last player is in no table until a name is mended.
const ENTRANTS: usize = 6;
const ROUNDS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    List,
    CrossTable,
    RoundTable,
}

#[derive(Debug, Clone)]
struct Row {
    /// In a table, these are places among its entrants.
    winner: usize,
    loser: usize,
    /// The meeting at which it was played, or in a round table its round.
    meeting: usize,
    is_cancelled: bool,
    /// Since the club last had the file.
    is_mended: bool,
}

pub struct File {
    pub rng: Rng,
    pub layout: Layout,
    pub meeting: usize,
    rows: Vec<Row>,
    /// Each entrant's name.
    names: Vec<usize>,
    /// The entrants, from the top row down.
    order: Vec<usize>,
    /// Whether a row has been taken out since the club last had the file.
    pub has_lost_a_row: bool,
    /// The games of events that are over.
    earlier_events: Vec<String>,
    pub is_a_new_event: bool,
    has_changed: bool,
    year: u64,
}

impl File {
    pub fn new(seed: u64, year: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let layout = rng.choice([Layout::List, Layout::List, Layout::CrossTable, Layout::RoundTable]).unwrap();
        let (names, order) = ((0..PLAYERS.len()).collect(), (0..ENTRANTS).collect());
        let (rows, earlier_events) = (Vec::new(), Vec::new());
        Self {
            rng,
            layout,
            meeting: 0,
            rows,
            names,
            order,
            has_lost_a_row: false,
            earlier_events,
            is_a_new_event: false,
            has_changed: true,
            year,
        }
    }

    pub fn date_of(&self, meeting: usize) -> String {
        format!("{}-{:02}-{:02}", self.year, 1 + meeting / 28, 1 + meeting % 28)
    }

    pub fn change(&mut self) {
        match self.rng.u8(..10) {
            0 | 1 => self.mend(|row| std::mem::swap(&mut row.winner, &mut row.loser)),
            2 | 3 => self.mend_a_name(),
            4 if self.layout == Layout::List => self.mend(|row| row.is_cancelled ^= true),
            4 | 5 if self.layout != Layout::List && self.rows.len() > 3 && !self.has_changed => {
                self.begin_a_new_event()
            }
            6 if self.rows.len() > 2 => {
                self.rows.remove(self.rng.usize(..self.rows.len()));
                self.has_lost_a_row = true;
            }
            7 => {
                self.rng.shuffle(&mut self.rows);
                self.rng.shuffle(&mut self.order);
            }
            _ => self.grow(),
        }
        self.has_changed = true;
    }

    pub fn grow(&mut self) {
        self.meeting += self.rng.usize(..2);
        let rows = self.rows.len() + self.rng.usize(1..=3);
        for _ in 0..20 {
            let (winner, loser) = (self.rng.usize(..ENTRANTS), self.rng.usize(..ENTRANTS));
            let meeting = if self.layout == Layout::RoundTable { self.rng.usize(..ROUNDS) } else { self.meeting };
            let row = Row { winner, loser, meeting, is_cancelled: false, is_mended: false };
            if winner != loser && self.rows.len() < rows && self.has_room_for(&row) {
                self.rows.push(row);
            }
        }
    }

    fn has_room_for(&self, new: &Row) -> bool {
        let shared = |row: &Row| {
            [row.winner, row.loser].iter().filter(|&&player| player == new.winner || player == new.loser).count()
        };
        match self.layout {
            // Nobody could tell a new game from a mended one if both were like the row that has gone.
            Layout::List => {
                self.rows.iter().all(|row| !(row.is_mended && row.meeting == new.meeting && shared(row) > 0))
            }
            Layout::CrossTable => self.rows.iter().filter(|row| shared(row) == 2).count() < 2,
            Layout::RoundTable => self.rows.iter().all(|row| row.meeting != new.meeting || shared(row) == 0),
        }
    }

    fn mend(&mut self, mend: impl FnOnce(&mut Row)) {
        let place = self.rng.usize(..self.rows.len());
        // Two mendings of one day may come to what taking a row out and adding another does.
        self.has_lost_a_row |= self.rows.iter().any(|row| row.is_mended);
        self.rows[place].is_mended = true;
        mend(&mut self.rows[place]);
    }

    fn mend_a_name(&mut self) {
        if self.layout == Layout::List {
            let other = self.rng.usize(..PLAYERS.len());
            return self.mend(|row| row.loser = if row.winner == other { row.loser } else { other });
        }
        self.has_lost_a_row |= self.rows.iter().any(|row| row.is_mended);
        self.rows.iter_mut().for_each(|row| row.is_mended = true);
        self.names.swap(self.rng.usize(..ENTRANTS), ENTRANTS);
    }

    /// It begins with fewer games than the last one had, and goes in before it changes again.
    fn begin_a_new_event(&mut self) {
        self.earlier_events = self.games();
        self.rows.clear();
        self.meeting += 1;
        self.grow();
        self.is_a_new_event = true;
    }

    pub fn has_gone_in(&mut self) {
        self.rows.iter_mut().for_each(|row| row.is_mended = false);
        (self.has_lost_a_row, self.is_a_new_event, self.has_changed) = (false, false, false);
    }

    /// A table's games have whatever day they first came in on.
    pub fn in_brief(&self, date: &str, winner: &str, loser: &str) -> String {
        format!("{} {winner}>{loser}", if self.layout == Layout::List { date } else { "" })
    }

    /// All that the club should have, sorted.
    pub fn games(&self) -> Vec<String> {
        let brief = |row: &Row| self.in_brief(&self.date_of(row.meeting), self.name(row.winner), self.name(row.loser));
        let mut games: Vec<String> =
            self.rows.iter().filter(|row| !row.is_cancelled).map(brief).chain(self.earlier_events.clone()).collect();
        games.sort();
        games
    }

    fn name(&self, entrant: usize) -> &'static str {
        PLAYERS[self.names[entrant]]
    }

    pub fn text(&self) -> String {
        let mark = |row: &Row, own: usize| if row.winner == own { "○" } else { "●" };
        let games_of = |own: usize| self.rows.iter().filter(move |row| row.winner == own || row.loser == own);
        let line = |first: String, cells: &mut dyn Iterator<Item = String>| {
            format!("{first},{}\n", cells.collect::<Vec<_>>().join(","))
        };
        match self.layout {
            Layout::List => {
                let row = |row: &Row| {
                    let note = if row.is_cancelled { "取消" } else { "" };
                    format!("{},{},{},{note}\n", self.date_of(row.meeting), self.name(row.winner), self.name(row.loser))
                };
                "日付,勝者,敗者,備考\n".to_owned() + &self.rows.iter().map(row).collect::<String>()
            }
            Layout::CrossTable => {
                let cell = |own: usize, other: usize| match own == other {
                    true => "＼".to_owned(),
                    false => games_of(own)
                        .filter(|row| row.winner + row.loser == own + other)
                        .map(|row| mark(row, own))
                        .collect(),
                };
                let row =
                    |&own: &usize| line(self.name(own).to_owned(), &mut (0..ENTRANTS).map(|other| cell(own, other)));
                line("氏名".to_owned(), &mut (0..ENTRANTS).map(|own| self.name(own).to_owned()))
                    + &self.order.iter().map(row).collect::<String>()
            }
            Layout::RoundTable => {
                let cell = |own: usize, round: usize| {
                    let game = games_of(own).find(|row| row.meeting == round);
                    game.map(|row| format!("{}{}", 1 + row.winner + row.loser - own, mark(row, own)))
                        .unwrap_or_default()
                };
                let row = |&own: &usize| {
                    line(format!("{},{}", own + 1, self.name(own)), &mut (0..ROUNDS).map(|round| cell(own, round)))
                };
                line("No,氏名".to_owned(), &mut (1..=ROUNDS).map(|round| format!("{round}回戦")))
                    + &self.order.iter().map(row).collect::<String>()
            }
        }
    }
}
