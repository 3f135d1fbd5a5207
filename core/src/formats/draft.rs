//! What every reader gives: rows as the file says them, with their lines.

use crate::formats::cells;
use crate::model::Federation;
use crate::points::ranks::ClubRank;
use std::collections::HashSet;
use std::sync::Arc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::cells::person::{self, Nobody};
use super::{MOST_ROWS, Read};
use crate::handicap::Komi;
use crate::model::Details;
use crate::points::calendar::When;
use crate::points::result::GameResult;
use crate::report::{Hold, ImportKind, Notice, Status};
use crate::text::{Text, excerpt, text};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The file within a zip.
    pub file: Option<Arc<str>>,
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

/// Why a row gives no draft.
#[derive(Debug, Clone, PartialEq)]
pub struct Rejected(pub Status, pub Notice);

impl Rejected {
    pub fn skipped(code: &'static str, message: Text) -> Self {
        Self(Status::Skipped, Notice::new(code, message))
    }

    pub fn invalid(code: &'static str, message: Text) -> Self {
        Self(Status::Invalid, Notice::new(code, message))
    }

    pub fn into_invalid(self) -> Self {
        Self(Status::Invalid, self.1)
    }

    /// What has been crossed out need not be readable.
    pub fn unless_crossed_out(self, crossing: Option<Crossing>) -> Self {
        let sure = crossing.filter(|&crossing| crossing > Crossing::Conditional && self.0 == Status::Invalid);
        sure.map_or(self, |crossing| Self::skipped(Hold::CrossedOut.into(), crossing.in_words()))
    }

    pub fn total() -> Self {
        Self::skipped("totals_row", text!("This is a row of totals.", "合計の行です。"))
    }

    pub fn error_for_a_name(cell: &str) -> Self {
        let cell = excerpt(cell);
        Self::invalid(
            "bad_name",
            text!("\"{cell}\" is a formula's error, not a name.", "「{cell}」は数式のエラーで、氏名ではありません。"),
        )
    }

    pub fn no_result() -> Self {
        Self::skipped("no_result", text!("The game has no result yet.", "まだ結果がない対局です。"))
    }

    pub fn no_players() -> Self {
        Self::skipped("no_players", text!("No players are named.", "対局者がありません。"))
    }

    pub fn bye() -> Self {
        Self::skipped("bye", text!("A bye is not a game.", "相手のいない不戦（抜け番）は対局に数えません。"))
    }

    pub fn not_played() -> Self {
        Self::skipped(
            "not_played",
            text!(
                "Both players won, or both lost, so no game was played.",
                "両者勝ちまたは両者負けのため、対局に数えません。"
            ),
        )
    }

    pub fn pair_go() -> Self {
        Self::skipped("pair_go", text!("Pair go is not a game between two players.", "ペア碁は取り込みません。"))
    }

    pub fn cut_short() -> Self {
        Self::invalid("cut_short", text!("The record is cut short.", "棋譜が途中で切れています。"))
    }

    pub fn one_player() -> Self {
        Self::invalid("missing_player", text!("Only one player is named.", "対局者が1人しかありません。"))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Player {
    /// A name or a card number.
    pub name: Arc<str>,
    /// The European Go Database's number for the player.
    pub pin: Option<u32>,
    pub rank: Option<ClubRank>,
    pub points: Option<i32>,
    /// Which row of a tournament's table this is. Two rows are two people, whatever their names.
    #[serde(default)]
    pub entry: Option<u16>,
    /// Whether another row of that table would be taken for the same person.
    #[serde(default)]
    pub has_a_double: bool,
}

impl Player {
    pub(super) fn with_rank(self, rank: Option<impl Into<ClubRank>>) -> Self {
        Self { rank: rank.map(Into::into), ..self }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GameRow {
    pub place: Place,
    /// Black first, where the colours are known. A long file's rows share them.
    pub players: [Arc<Player>; 2],
    pub colors_known: bool,
    /// Whether the player whom the row names first has moved to second place, for having White.
    pub owner_is_second: bool,
    /// The winner's index in `players`, or `None` where only `winner_name` says who.
    pub result: GameResult<Option<u8>>,
    pub when: Option<When>,
    /// A game in a table or a list that has no dates. It keeps the day on which it first came in.
    #[serde(default)]
    pub is_undated: bool,
    pub round: Option<u16>,
    pub stones: Option<i32>,
    pub komi: Option<Komi>,
    /// Whether the terms are called an even game, or 先.
    #[serde(default)]
    pub even: Option<bool>,
    pub board: Option<i32>,
    pub rated: bool,
    /// With `None`, it is a teaching game if one of its players is a teacher.
    #[serde(default)]
    pub teaching: Option<bool>,
    pub event: Option<Arc<str>>,
    pub event_ends: Option<Date>,
    /// Boxed because most rows of a large file have none of it.
    rare: Option<Box<Rare>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rare {
    /// The row's own id in its source.
    pub id: Option<String>,
    pub note: Option<String>,
    /// A winner who is not spelled like either player.
    pub winner_name: Option<Arc<str>>,
    pub moves_hash: Option<i64>,
    /// Two games may well begin alike, so these moves tell a game only together with its date and result.
    #[serde(default)]
    pub has_few_moves: bool,
    /// Why a person must look at the row before it goes in.
    pub doubt: Option<Box<Notice>>,
    /// A date that lacks its year or its order, until a person has supplied that.
    #[serde(default)]
    pub written_date: Option<String>,
    #[serde(default)]
    pub crossed_out: Option<Crossing>,
    /// The server on which it was played has struck it out.
    #[serde(default)]
    pub is_annulled: bool,
    /// Its id at OGS, by which a record and the server's list are known to be of one game.
    #[serde(default)]
    pub ogs_game: Option<u64>,
    pub warnings: Vec<Notice>,
}

impl GameRow {
    pub fn new(place: Place, players: [Player; 2], colors_known: bool, result: GameResult<Option<u8>>) -> Self {
        Self {
            place,
            players: players.map(Arc::new),
            colors_known,
            owner_is_second: false,
            result,
            when: None,
            is_undated: false,
            even: None,
            round: None,
            stones: None,
            komi: None,
            board: None,
            rated: true,
            teaching: None,
            event: None,
            event_ends: None,
            rare: None,
        }
    }

    pub fn rare(&self) -> &Rare {
        static NONE: Rare = Rare {
            id: None,
            note: None,
            winner_name: None,
            moves_hash: None,
            has_few_moves: false,
            doubt: None,
            written_date: None,
            crossed_out: None,
            is_annulled: false,
            ogs_game: None,
            warnings: Vec::new(),
        };
        self.rare.as_deref().unwrap_or(&NONE)
    }

    pub fn rare_mut(&mut self) -> &mut Rare {
        self.rare.get_or_insert_default()
    }

    pub fn doubt(&mut self, hold: Hold, message: Text) {
        self.rare_mut().doubt = Some(Box::new(hold.because(message)));
    }

    /// Whether it has a date that may not be the one that was typed.
    pub fn may_be_misdated(&self) -> bool {
        self.when.is_some() && self.rare().written_date.is_some()
    }

    pub fn cross_out(&mut self, crossing: Option<Crossing>) {
        if crossing > self.rare().crossed_out {
            self.rare_mut().crossed_out = crossing;
        }
    }

    /// Takes a tournament's handicap, in which 1 means that Black moves first and gives half a point.
    pub(super) fn take_handicap(&mut self, handicap: Option<i32>, even_komi: Option<Komi>) {
        (self.stones, self.komi) = match handicap {
            Some(0) => (handicap, even_komi),
            Some(1) => (Some(0), Some(Komi::from_halves(1))),
            _ => (handicap, None),
        };
    }

    /// On a server, a handicap of 1 is 先, and the komi is given apart.
    pub(super) fn take_a_servers_handicap(&mut self, handicap: Option<i32>) {
        (self.stones, self.even) = if handicap == Some(1) { (Some(0), Some(false)) } else { (handicap, None) };
    }

    pub fn warn(&mut self, code: &'static str, message: Text) {
        self.rare_mut().warnings.push(Notice::new(code, message));
    }

    /// Says that the player at this index had Black.
    pub fn give_black_to(&mut self, index: u8) {
        if index == 1 {
            self.players.reverse();
            self.owner_is_second = !self.owner_is_second;
            self.result = self.result.map(|winner| winner.map(|winner| 1 - winner));
        }
        self.colors_known = true;
    }

    /// Pair go names two people on each side.
    pub fn unless_pair_go(self) -> Result<Self, Rejected> {
        let is_pair = |player: &Arc<Player>| {
            ["&", "＆", "、", " / ", "／", " and ", " + "].iter().any(|mark| player.name.contains(mark))
        };
        if self.players.iter().all(is_pair) {
            return Err(Rejected::pair_go());
        }
        Ok(self)
    }
}

/// A blank cell is `None`, and leaves an existing member's detail as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MemberRow {
    pub place: Place,
    pub name: String,
    pub number: Option<String>,
    pub reading: Option<String>,
    pub aliases: Vec<String>,
    pub rank: Option<ClubRank>,
    pub points: Option<i32>,
    pub points_as_of: Option<When>,
    /// With `rated_games` and `run`: what an exported card had besides its points.
    #[serde(default)]
    pub pending: Option<i32>,
    #[serde(default)]
    pub rated_games: Option<i32>,
    #[serde(default)]
    pub run: Option<i32>,
    #[serde(default)]
    pub guessed: Option<bool>,
    #[serde(default)]
    pub not_on_site: bool,
    #[serde(default, skip_serializing_if = "YearRow::is_blank")]
    pub year: YearRow,
    pub note: Option<String>,
    pub active: Option<bool>,
    pub guest: Option<bool>,
    pub newcomer: Option<bool>,
    #[serde(default)]
    pub groups: Vec<String>,
    /// Those that the row says the member is not in.
    #[serde(default)]
    pub crossed_groups: Vec<String>,
    #[serde(default)]
    pub details: Details,
    #[serde(default)]
    pub teacher: Option<bool>,
    pub joined_on: Option<Date>,
    pub left_on: Option<Date>,
    /// A day of joining or leaving that is not taken, as it was written.
    pub day_not_taken: Option<String>,
    #[serde(default)]
    pub diploma: bool,
    /// The heading says that the points are from before all games.
    #[serde(default)]
    pub points_are_opening: bool,
    #[serde(default)]
    pub federation: Federation,
    #[serde(default)]
    pub crossed_out: Option<Crossing>,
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
    shared_texts: HashSet<Arc<str>>,
    shared_players: HashSet<Arc<Player>>,
    /// The cells that have been seen to name someone.
    people: HashSet<Arc<str>>,
}

impl Drafts {
    /// One copy of a name or event serves all its rows.
    pub(super) fn share(&mut self, text: &str) -> Arc<str> {
        let text = &*cells::one_line(text);
        self.shared_texts.get(text).cloned().unwrap_or_else(|| {
            let shared = Arc::<str>::from(text);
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

/// What a roster says of a member's year.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct YearRow {
    pub wins: Option<i32>,
    pub losses: Option<i32>,
    pub opening_points: Option<i32>,
    pub dues: Option<DuesPaid>,
}

/// A cell may have the amount, the day, or only a tick.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct DuesPaid {
    pub amount: Option<crate::model::Amount>,
    pub paid_on: Option<Date>,
    /// Of a day with no year, which is then in the year that is paid for.
    pub month_and_day: Option<(i8, i8)>,
}

impl YearRow {
    pub fn is_blank(&self) -> bool {
        *self == Self::default()
    }
}
