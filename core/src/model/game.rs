//! A game that was played.

use crate::digest::{hash, to_json};
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::contest::Contest;
use super::ids::{GameId, ImportId, MemberId, SeriesId, TournamentId};
use crate::handicap::{Color, Komi, Stones};
use crate::points::calendar::{Calendar, Moment, When};
use crate::points::card::{Entry, EntryKind, Played};
use crate::points::result::{GameResult, Margin, Outcome};

/// An import's record of what it changed holds these as JSON, so no field may be renamed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Game {
    pub id: GameId,
    /// The order of entry, shared with adjustments.
    pub seq: i64,
    pub at: Timestamp,
    pub day: Date,
    pub timed: bool,
    /// Black, where the colours are known.
    pub first_id: MemberId,
    pub second_id: MemberId,
    pub colors_known: bool,
    pub outcome: Outcome,
    pub winner_id: Option<MemberId>,
    pub margin: Option<Margin>,
    pub stones: Option<Stones>,
    pub komi: Option<Komi>,
    pub terms_assumed: bool,
    pub board: i64,
    pub rated: bool,
    pub event: Option<String>,
    pub note: Option<String>,
    pub series_id: Option<SeriesId>,
    pub voided: bool,
    pub entered_at: Timestamp,
    pub import_id: Option<ImportId>,
    /// With `moves_hash`: lets an import know a game that came in another way.
    pub event_ends: Option<Date>,
    pub moves_hash: Option<i64>,
    pub tournament_id: Option<TournamentId>,
    /// Of its tournament. A league's game may be in none.
    pub round: Option<i64>,
    /// A 指導碁, which is never rated and is in nobody's record.
    #[serde(default)]
    pub teaching: bool,
    /// For a teaching game: whether it was called a friendly game too, and so stays unrated if the mark comes off.
    #[serde(default)]
    pub also_friendly: bool,
    /// Whether its terms were called an even game, if that is known. A small komi does not show it.
    #[serde(default)]
    pub even: Option<bool>,
    #[serde(default)]
    pub voided_at: Option<Timestamp>,
    /// The [`Self::fingerprint`] with which an import added it, for as long as it differs from that.
    #[serde(default)]
    pub as_imported: Option<i64>,
}

impl Game {
    /// A rated 19x19 game with nothing else known, and as yet no id.
    pub fn new(contest: Contest, when: Moment, entered_at: Timestamp) -> Self {
        Self {
            id: GameId::default(),
            seq: 0,
            at: when.at,
            day: when.day,
            timed: when.timed,
            first_id: contest.players[0],
            second_id: contest.players[1],
            colors_known: contest.colors_known,
            outcome: contest.result.outcome(),
            winner_id: contest.result.winner(),
            margin: contest.result.margin(),
            stones: None,
            komi: None,
            terms_assumed: false,
            board: 19,
            rated: true,
            event: None,
            note: None,
            series_id: None,
            voided: false,
            entered_at,
            import_id: None,
            event_ends: None,
            moves_hash: None,
            tournament_id: None,
            round: None,
            teaching: false,
            also_friendly: false,
            even: None,
            voided_at: None,
            as_imported: None,
        }
    }

    pub fn when(&self) -> Moment {
        Moment { at: self.at, day: self.day, timed: self.timed }
    }

    pub fn set_when(&mut self, when: Moment) {
        self.at = when.at;
        self.day = when.day;
        self.timed = when.timed;
    }

    /// Giving the time that a game already has leaves it where it is, even if the club's calendar has changed since.
    pub fn move_to(&mut self, when: When, calendar: &Calendar) {
        let moment = calendar.place(when, self.entered_at);
        let stays =
            moment.timed == self.timed && if moment.timed { moment.at == self.at } else { moment.day == self.day };
        if !stays {
            self.set_when(moment);
        }
    }

    /// Of all that a person can change. It is stored, so what goes into it must stay as it is.
    pub fn fingerprint(&self) -> i64 {
        let contest = (self.players(), self.colors_known, self.outcome, self.winner_id, self.margin);
        let terms = (self.stones, self.komi, self.terms_assumed, self.board, self.rated, self.teaching);
        let setting = (&self.event, &self.note, self.series_id, self.tournament_id, self.round);
        hash(&to_json(&(self.timed.then_some(self.at), self.day, self.voided, contest, terms, setting)))
    }

    /// Keeps up what a game knows of its own past, once it has been changed from `was`.
    pub fn follow_change(&mut self, was: &Self, now: Timestamp) {
        let as_imported = was.import_id.map(|_| was.as_imported.unwrap_or_else(|| was.fingerprint()));
        self.as_imported = as_imported.filter(|&first| first != self.fingerprint());
        self.voided_at = self.voided.then(|| was.voided_at.unwrap_or(now));
        if (self.stones, self.komi) != (was.stones, was.komi) && self.even == was.even {
            self.even = None;
        }
    }

    pub fn players(&self) -> [MemberId; 2] {
        [self.first_id, self.second_id]
    }

    pub fn contest(&self) -> Contest {
        let result = GameResult::from_parts(self.outcome, self.winner_id, self.margin);
        let result = result.expect("the schema checks that outcome and winner agree");
        Contest { players: self.players(), colors_known: self.colors_known, result }
    }

    pub fn set_contest(&mut self, Contest { players, colors_known, result }: Contest) {
        [self.first_id, self.second_id] = players;
        self.colors_known = colors_known;
        self.outcome = result.outcome();
        self.winner_id = result.winner();
        self.margin = result.margin();
    }

    /// Means something only where the colours are known or no one won.
    pub fn result_by_color(&self) -> GameResult<Color> {
        self.contest().result.map(|winner| if winner == self.first_id { Color::Black } else { Color::White })
    }

    pub fn opponent_of(&self, member: MemberId) -> MemberId {
        super::other_than(member, self.players())
    }

    pub fn color_of(&self, member: MemberId) -> Option<Color> {
        self.colors_known.then_some(if member == self.first_id { Color::Black } else { Color::White })
    }

    /// The game as it stands on one player's card.
    pub fn entry_for(&self, member: MemberId) -> Entry {
        let played = Played {
            opponent: self.opponent_of(member).into(),
            color: self.color_of(member),
            outcome: self.outcome,
            won: self.winner_id == Some(member),
            board: self.board,
            stones: self.stones,
            rated: self.rated,
            teaching: self.teaching,
        };
        Entry { when: self.when(), seq: self.seq, kind: EntryKind::Game(played) }
    }
}
