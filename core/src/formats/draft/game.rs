//! A game as a file says it.

use std::sync::Arc;

use arcstr::ArcStr;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Crossing, Place, Rejected};
use crate::formats::encoding;
use crate::handicap::Komi;
use crate::points::calendar::When;
use crate::points::ranks::ClubRank;
use crate::points::result::GameResult;
use crate::report::{Hold, Notice};
use crate::text::Text;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Player {
    /// A name or a card number.
    pub name: ArcStr,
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
    /// The encoding of a game record that is not in Unicode. Its two names are little to guess that from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_as: Option<ArcStr>,
}

impl Player {
    /// What the name may be, if its record was read in the wrong encoding. `None` if that cannot be told.
    pub fn other_readings(&self) -> Option<Vec<String>> {
        let read_as = self.read_as.as_deref().and_then(encoding::encoding_for);
        read_as.map_or(Some(Vec::new()), |read_as| encoding::readings_of(&self.name, read_as))
    }

    pub(in crate::formats) fn with_rank(self, rank: Option<impl Into<ClubRank>>) -> Self {
        Self { rank: rank.map(Into::into), ..self }
    }
}

/// A file may have a million, so its texts are thin pointers, and it fits the allocator's blocks of 128 bytes.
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
    pub event: Option<ArcStr>,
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
    pub winner_name: Option<ArcStr>,
    pub moves_hash: Option<i64>,
    /// Two games may well begin alike, so these moves tell a game only together with its date and result.
    #[serde(default)]
    pub has_few_moves: bool,
    /// A record that does not say where its moves end may have been cut, so other moves do not prove it another game.
    /// This is when such a record says that the game began.
    #[serde(default)]
    pub open_ended_from: Option<String>,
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

const _: () = assert!(size_of::<GameRow>() <= 128);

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
            open_ended_from: None,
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
    pub(in crate::formats) fn take_handicap(&mut self, handicap: Option<i32>, even_komi: Option<Komi>) {
        (self.stones, self.komi) = match handicap {
            Some(0) => (handicap, even_komi),
            Some(1) => (Some(0), Some(Komi::from_halves(1))),
            _ => (handicap, None),
        };
    }

    /// On a server, a handicap of 1 is 先, and the komi is given apart.
    pub(in crate::formats) fn take_a_servers_handicap(&mut self, handicap: Option<i32>) {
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
