//! A game as a caller writes it, and the checks that it passes on the way in.

use serde::Deserialize;
use serde_with::rust::double_option;
use utoipa::ToSchema;

use super::statement::Statement;
use crate::club::lookup;
use crate::error::{Faults, Result};
use crate::handicap::{Komi, Stones};
use crate::ledger::Context;
use crate::limits;
use crate::limits::{nullable, or_none};
use crate::model::{ByColor, Game, MemberRef, SeriesId, TournamentId};
use crate::points::calendar::When;
use crate::points::result::Outcome;
use crate::text::text;

/// Give `winner` and `loser`; or `black`, `white` and `result`; or `players` and `outcome`.
///
/// In a correction, what is left out stays as it is, and null clears a field.
#[derive(Debug, Default, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"winner": "佐藤 花子", "loser": "山田 太郎"}))]
pub struct GameDraft {
    pub winner: Option<MemberRef>,
    pub loser: Option<MemberRef>,
    pub black: Option<MemberRef>,
    pub white: Option<MemberRef>,
    /// The two players, when the colours are unknown.
    #[schema(min_items = 2, max_items = 2)]
    pub players: Option<Vec<MemberRef>>,
    /// `B`, `W`, `B+R`, `W+3.5`, `B+T`, `W+F` (forfeit), `jigo` or `no_result`.
    pub result: Option<String>,
    pub outcome: Option<Outcome>,
    /// A handicap of 1 is no stones.
    #[serde(default, with = "double_option")]
    pub stones: Option<Option<i64>>,
    /// Added to White's score: positive when Black gives it.
    #[serde(default, with = "double_option")]
    pub komi: Option<Option<f64>>,
    /// By default 19, or the usual board of the pair's group.
    pub board: Option<i64>,
    /// A time, a local time or a bare date. By default, now.
    #[serde(default, with = "double_option")]
    pub played_at: Option<Option<String>>,
    /// False for a friendly game, which moves no points.
    pub rated: Option<bool>,
    #[serde(default, with = "double_option")]
    pub event: Option<Option<String>>,
    #[serde(default, with = "double_option")]
    pub series: Option<Option<SeriesId>>,
    /// The game fills the pair's open pairing there, or is their next league game, and takes from it what it lacks.
    #[serde(default, with = "double_option")]
    pub tournament: Option<Option<TournamentId>>,
    #[serde(default, with = "double_option")]
    pub note: Option<Option<String>>,
    /// Answer 409 `possible_repeat` if the same pair and result were entered within ten minutes, and
    /// `reported_already` if it would join a player's slip.
    #[serde(default)]
    pub ask_if_repeated: bool,
    /// It is another game than any that the players have reported that day, and joins no slip.
    #[serde(default)]
    pub again: bool,
    /// A person has said that it is a game that a player has reported, so it must not become a new one.
    #[serde(skip)]
    pub is_reported: bool,
}

/// A draft whose values are all sound and whose players are all members.
pub struct Checked {
    pub statement: Statement,
    pub details: Details,
}

/// For each: `None` if the draft left it out.
pub struct Details {
    pub when: Option<Option<When>>,
    stones: Option<Option<Stones>>,
    komi: Option<Option<Komi>>,
    board: Option<i64>,
    rated: Option<bool>,
    event: Option<Option<String>>,
    series: Option<Option<SeriesId>>,
    tournament: Option<Option<TournamentId>>,
    note: Option<Option<String>>,
}

impl Details {
    /// Sets all but the time.
    pub fn apply(self, game: &mut Game) {
        fn set<T>(place: &mut T, given: Option<T>) {
            if let Some(value) = given {
                *place = value;
            }
        }
        game.terms_assumed &= self.stones.is_none() && self.komi.is_none();
        set(&mut game.stones, self.stones);
        set(&mut game.komi, self.komi);
        set(&mut game.board, self.board);
        set(&mut game.rated, self.rated);
        set(&mut game.event, self.event);
        set(&mut game.series_id, self.series);
        set(&mut game.tournament_id, self.tournament);
        set(&mut game.note, self.note);
    }
}

impl GameDraft {
    pub(super) fn check(self, context: &Context) -> Result<Checked> {
        let mut faults = Faults::default();
        let when = |input: String| input.parse().and_then(|when| context.place(when).map(|_| when));
        let details = Details {
            when: faults.check("played_at", self.played_at, nullable(when)),
            stones: faults.check("stones", self.stones, nullable(limits::stones)),
            komi: faults.check("komi", self.komi, nullable(limits::komi)),
            board: faults.check("board", self.board, limits::board),
            rated: self.rated,
            event: faults.check("event", self.event, or_none(limits::title)),
            series: self.series,
            tournament: self.tournament,
            note: faults.check("note", self.note, or_none(limits::note)),
        };
        let result = faults.check("result", self.result, |result| result.parse());
        let two = |players| {
            <[MemberRef; 2]>::try_from(players).map_err(|_| text!("A game has two players.", "対局者は2人です。"))
        };
        let players = faults.check("players", self.players, two);
        faults.finish()?;

        let find = |field, reference: Option<MemberRef>| lookup::optional_id(context, field, reference.as_ref());
        let statement = Statement {
            winner: find("winner", self.winner)?,
            loser: find("loser", self.loser)?,
            seats: ByColor { black: find("black", self.black)?, white: find("white", self.white)? },
            players: match players {
                Some([one, other]) => find("players", Some(one))?.zip(find("players", Some(other))?).map(Into::into),
                None => None,
            },
            result,
            outcome: self.outcome,
        };
        Ok(Checked { statement, details })
    }
}
