//! One row of a file of games, as the plan comes to know it.

use super::earlier::Earlier;
use crate::planner::Directory;
use crate::points::calendar::When;
use std::sync::Arc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::identity::Identity;
use crate::formats::{GameRow, ogs};
use crate::handicap::Stones;
use crate::model::{Contest, Game, GameId, KnownRowId, KnownRowState, MemberId, unordered};
use crate::planner::{Person, Reason, Setting};
use crate::points::calendar::Moment;
use crate::points::result::Outcome;
use crate::report::Status;

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    /// Unless a later step finds a reason not to.
    Add,
    /// The second mention of a game, which is in no count.
    Mirror,
    Unchanged,
    /// Nothing changes but what is remembered of the row.
    Remember(KnownRowState, Option<GameId>),
    /// The row rewrites this game, which the source owns or else shares.
    Rewrite(KnownRowState, GameId),
    /// The row is back, and so is the game that was withdrawn with it.
    BringBack(GameId),
    /// The row has been crossed out, and a person said that its game goes with it.
    Withdraw(GameId),
    LeaveOut(Arc<Reason>),
}

impl From<Reason> for Decision {
    fn from(reason: Reason) -> Self {
        Self::LeaveOut(reason.into())
    }
}

pub struct Row {
    pub read: Box<GameRow>,
    pub identity: Identity,
    /// Once both are known.
    pub players: Option<[Person; 2]>,
    pub(super) day: Option<Date>,
    /// Why the row cannot go in as it is. That matters only if it is not in already.
    pub(super) problem: Option<Arc<Reason>>,
    /// The index of the source's earlier row that this one is, or may correct.
    pub(super) earlier: Option<usize>,
    /// It is not known to be that row.
    pub(super) is_only_like: bool,
    pub decision: Decision,
}

/// What a row says in terms of people, so that another spelling of a name says the same.
#[derive(Clone, Copy)]
pub(super) struct GameFacts {
    pub day: Option<Date>,
    pub round: Option<i32>,
    /// In order, whoever had Black.
    pub pair: [Person; 2],
    pub result: (Outcome, Option<Person>),
    pub moves_hash: Option<i64>,
}

/// All that is needed to settle a held row without its file. It is stored as JSON.
#[derive(Serialize, Deserialize)]
pub struct HeldGame {
    pub row: GameRow,
    pub identity: Identity,
    /// The members that a person picked for the two names.
    pub chosen: [Option<MemberId>; 2],
    #[serde(rename = "binding")]
    pub known_row: Option<KnownRowId>,
    /// Whether the row's mirror, from the opponent's card, may have gone in without it.
    pub from_cards: bool,
    /// What the known row said, if this one is only like it: see [`crate::model::KnownRow::hash_of_its_facts`].
    #[serde(default)]
    pub like: Option<i64>,
}

impl Row {
    pub(super) fn new(read: Box<GameRow>) -> Self {
        Self {
            read,
            identity: Identity::default(),
            players: None,
            day: None,
            problem: None,
            earlier: None,
            is_only_like: false,
            decision: Decision::Add,
        }
    }

    /// `None` for a mirror.
    pub fn status(&self) -> Option<Status> {
        Some(match &self.decision {
            Decision::Mirror => return None,
            Decision::Add | Decision::BringBack(_) => Status::Added,
            Decision::Rewrite(..) => Status::Updated,
            Decision::Withdraw(_) => Status::Withdrawn,
            Decision::Remember(KnownRowState::Ignored | KnownRowState::Withdrawn, _) => Status::Skipped,
            Decision::Unchanged | Decision::Remember(..) => Status::Unchanged,
            Decision::LeaveOut(reason) => reason.status(),
        })
    }

    /// The stored game that the row is.
    pub fn game(&self) -> Option<GameId> {
        match self.decision {
            Decision::Remember(_, game) => game,
            Decision::Rewrite(_, game) | Decision::BringBack(game) | Decision::Withdraw(game) => Some(game),
            _ => None,
        }
    }

    /// Whether nothing has been decided, and it is none of the source's earlier rows.
    pub(super) fn is_unmatched(&self) -> bool {
        self.decision == Decision::Add && self.earlier.is_none()
    }

    /// Whether it would put a game on the cards, but for any problem.
    pub(super) fn is_incoming(&self) -> bool {
        matches!(self.decision, Decision::Add | Decision::BringBack(_))
    }

    /// A row of OGS names accounts, and an account may have been moved to its right member since.
    pub(super) fn has_changed_since(&self, earlier: &Earlier) -> bool {
        let is_listed_by_ogs = self.read.rare().ogs_game.is_some() && self.identity.key_hash.is_some();
        let has_other_players = || self.facts().zip(earlier.facts).is_some_and(|(now, then)| now.pair != then.pair);
        earlier.known_row.content_hash != self.identity.content_hash || (is_listed_by_ogs && has_other_players())
    }

    pub(super) fn has_a_stranger(&self) -> bool {
        matches!(self.problem.as_deref(), Some(Reason::Stranger(_)))
    }

    /// A row that is crossed out, or that repeats another sheet's, corrects nothing.
    pub(super) fn may_correct(&self) -> bool {
        !matches!(self.problem.as_deref(), Some(Reason::CrossedOut(..) | Reason::OnAnotherSheet(_)))
    }

    /// Also where the other one is not known.
    pub(super) fn player(&self, seat: usize, directory: &Directory) -> Option<Person> {
        let written = &self.read.players[seat];
        self.players.map(|players| players[seat]).or_else(|| directory.find(&written.name, written.pin).ok()?)
    }

    pub(super) fn has_the_result_of(&self, earlier: &Earlier) -> bool {
        let key = |facts: GameFacts| (facts.day.filter(|_| !self.read.is_undated), facts.pair, facts.result);
        // After an undo, the hash is still that of the row that was undone.
        (earlier.known_row.row_hash == self.identity.row_hash && earlier.known_row.state != KnownRowState::UpdateUndone)
            || (self.facts().is_some() && self.facts().map(key) == earlier.facts.map(key))
    }

    /// An undated row that is, or corrects, a stored game has that game's day and needs no other.
    pub(super) fn take_the_day(&mut self, day: Date) {
        if self.read.is_undated {
            (self.read.when, self.day) = (Some(When::Day(day)), Some(day));
            self.problem.take_if(|problem| **problem == Reason::NoDate);
        }
    }

    pub(super) fn or_its_problem(&self, decision: impl Into<Decision>) -> Decision {
        self.problem.clone().map_or_else(|| decision.into(), Decision::LeaveOut)
    }

    /// For a question about an earlier game. An undated row needs a date only if it proves to be another game.
    pub(super) fn unless_it_has_a_problem_but_its_date(&self, question: Reason) -> Decision {
        let lacks_only_a_date = self.read.is_undated && self.problem.as_deref() == Some(&Reason::NoDate);
        if lacks_only_a_date { question.into() } else { self.or_its_problem(question) }
    }

    pub(super) fn facts(&self) -> Option<GameFacts> {
        let players = self.players?;
        let winner = match self.read.result.winner() {
            Some(seat) => Some(players[usize::from(seat?)]),
            None => None,
        };
        Some(GameFacts {
            day: self.day,
            round: self.read.round.map(i32::from),
            pair: unordered(players),
            result: (self.read.result.outcome(), winner),
            moves_hash: self.read.rare().moves_hash,
        })
    }

    /// The first and last day on which it may have been played.
    pub(super) fn days(&self) -> Option<(Date, Date)> {
        let first = self.day?;
        Some((first, self.read.event_ends.unwrap_or(first).max(first)))
    }

    /// `None` unless both players are members, and the winner is known.
    pub(super) fn contest(&self) -> Option<Contest> {
        self.facts()?;
        let [first, second] = self.players?.map(Person::id);
        let players = [first?, second?];
        let result = self.read.result.map(|seat| players[usize::from(seat.unwrap_or(0))]);
        Some(Contest { players, colors_known: self.read.colors_known, result })
    }

    pub(super) fn moment(&self, setting: &Setting) -> Option<Moment> {
        Some(setting.calendar.place(self.read.when?, setting.now))
    }

    pub(super) fn as_a_new_game(&self, setting: &Setting) -> Option<Game> {
        let read = &self.read;
        Some(Game {
            stones: read.stones.map(|stones| Stones::new(stones.unsigned_abs())),
            komi: read.komi,
            even: read.even,
            board: read.board.map_or(19, i64::from),
            rated: read.rated,
            event: read.event.as_deref().map(str::to_owned),
            note: read.rare().note.clone().or(read.rare().ogs_game.map(ogs::link_to)),
            event_ends: read.event_ends,
            moves_hash: read.rare().moves_hash,
            ..Game::new(self.contest()?, self.moment(setting)?, setting.now)
        })
    }

    /// A stored game as the row would have it. One that the source only shares keeps what the row does not say.
    pub(super) fn rewriting(&self, was: &Game, state: KnownRowState, setting: &Setting) -> Option<Game> {
        let new = self.as_a_new_game(setting)?;
        let is_same_pair = new.players().iter().all(|player| was.players().contains(player));
        let mut contest = new.contest();
        let teaching = self.read.teaching.unwrap_or(was.teaching);
        let mut game = Game {
            stones: new.stones,
            komi: new.komi,
            even: new.even.or(was.even.filter(|_| (new.stones, new.komi) == (was.stones, was.komi))),
            board: new.board,
            rated: new.rated && !teaching,
            teaching,
            event: new.event,
            note: new.note.or(was.note.clone()),
            terms_assumed: was.terms_assumed && new.stones.is_none() && new.komi.is_none(),
            series_id: was.series_id.filter(|_| is_same_pair),
            moves_hash: new.moves_hash.or(was.moves_hash),
            ..was.clone()
        };
        if state == KnownRowState::Shared && is_same_pair {
            if let Some(black) = was.contest().black().filter(|_| !contest.colors_known) {
                contest.give_black_to(black);
            }
            game.stones = game.stones.or(was.stones);
            game.komi = game.komi.or(was.komi);
            game.board = self.read.board.map_or(was.board, i64::from);
            game.event = game.event.or(was.event.clone());
            game.rated &= was.rated;
        }
        game.set_contest(contest);
        if !self.read.is_undated && (state != KnownRowState::Shared || new.timed || new.day != was.day) {
            game.move_to(self.read.when?, &setting.calendar);
        }
        // A league's last day moves as it runs on, and that alone is no change to its games.
        if game != *was {
            game.event_ends = new.event_ends;
        }
        Some(game)
    }
}

/// A row that is still to be added, and has a problem, stays out.
pub(super) fn leave_out_problems(rows: &mut [Row]) {
    for row in rows.iter_mut().filter(|row| row.decision == Decision::Add) {
        row.decision = row.or_its_problem(Decision::Add);
    }
}
