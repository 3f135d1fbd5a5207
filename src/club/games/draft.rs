//! A game as a caller writes it, and the checks that it passes on the way in.

use serde::Deserialize;
use utoipa::ToSchema;

use super::statement::Statement;
use crate::club::limits::{self, nullable, or_none};
use crate::club::members::MemberRef;
use crate::club::{Faults, Result, Session, given};
use crate::handicap::{Komi, Stones};
use crate::points::calendar::When;
use crate::points::result::Outcome;
use crate::store::games::Game;
use crate::store::members::Holder;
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
    #[serde(default, deserialize_with = "given")]
    pub stones: Option<Option<i64>>,
    /// Added to White's score: positive when Black gives it.
    #[serde(default, deserialize_with = "given")]
    pub komi: Option<Option<f64>>,
    /// 19 by default.
    pub board: Option<i64>,
    /// A time, a local time or a bare date. By default, now.
    #[serde(default, deserialize_with = "given")]
    pub played_at: Option<Option<String>>,
    /// False for a friendly game, which moves no points.
    pub rated: Option<bool>,
    #[serde(default, deserialize_with = "given")]
    pub event: Option<Option<String>>,
    #[serde(default, deserialize_with = "given")]
    pub series: Option<Option<i64>>,
    #[serde(default, deserialize_with = "given")]
    pub note: Option<Option<String>>,
    /// Answer 409 `possible_repeat` if the same pair and result were entered within ten minutes.
    #[serde(default)]
    pub ask_if_repeated: bool,
}

impl GameDraft {
    /// Of the members whom it names by id.
    pub(super) fn ids(&self) -> impl Iterator<Item = i64> {
        let named = [&self.winner, &self.loser, &self.black, &self.white].into_iter().flatten();
        let named = named.chain(self.players.iter().flatten().take(2));
        named.filter_map(|member| if let MemberRef::Id(id) = member { Some(*id) } else { None })
    }
}

/// A draft whose values are all sound and whose players are all members.
pub struct Checked {
    pub statement: Statement,
    /// Everyone whom the draft names.
    pub holders: Vec<Holder>,
    pub details: Details,
    pub ask_if_repeated: bool,
}

/// For each: `None` if the draft left it out.
pub struct Details {
    pub when: Option<Option<When>>,
    stones: Option<Option<Stones>>,
    komi: Option<Option<Komi>>,
    board: Option<i64>,
    rated: Option<bool>,
    event: Option<Option<String>>,
    series: Option<Option<i64>>,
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
        set(&mut game.note, self.note);
    }
}

impl Session {
    pub(super) async fn check_draft(&mut self, draft: GameDraft) -> Result<Checked> {
        let mut faults = Faults::default();
        let when = |input: String| input.parse().and_then(|when| self.place(when, self.now).map(|_| when));
        let details = Details {
            when: faults.check("played_at", draft.played_at, nullable(when)),
            stones: faults.check("stones", draft.stones, nullable(limits::stones)),
            komi: faults.check("komi", draft.komi, nullable(limits::komi)),
            board: faults.check("board", draft.board, limits::board),
            rated: draft.rated,
            event: faults.check("event", draft.event, or_none(limits::title)),
            series: draft.series,
            note: faults.check("note", draft.note, or_none(limits::note)),
        };
        let result = faults.check("result", draft.result, |result| result.parse());
        let two = |players| {
            <[MemberRef; 2]>::try_from(players).map_err(|_| text!("A game has two players.", "対局者は2人です。"))
        };
        let players = faults.check("players", draft.players, two);
        faults.finish()?;

        let [first, second] = players.map_or([None, None], |players| players.map(Some));
        let named = [
            ("winner", draft.winner),
            ("loser", draft.loser),
            ("black", draft.black),
            ("white", draft.white),
            ("players", first),
            ("players", second),
        ];
        let (mut holders, mut ids) = (Vec::new(), [None; 6]);
        for ((field, reference), id) in named.into_iter().zip(&mut ids) {
            if let Some(reference) = reference {
                let holder = self.find(field, &reference).await?;
                *id = Some(holder.member.id);
                holders.push(holder);
            }
        }
        let [winner, loser, black, white, first, second] = ids;
        let players = first.zip(second).map(Into::into);
        Ok(Checked {
            statement: Statement { winner, loser, black, white, players, result, outcome: draft.outcome },
            holders,
            details,
            ask_if_repeated: draft.ask_if_repeated,
        })
    }
}
