//! What is stored of a tournament.

use super::Jigo;
use crate::points::ranks::ClubRank;
use jiff::Timestamp;
use jiff::civil::Date;

use super::{Format, Meeting, Score, Seat, Seated, Settings, Strength};
use crate::handicap::{Komi, Stones};
use crate::model::{AdjustmentId, ByColor, EntrantId, Game, GameId, MemberId, PairingId, TournamentId, unordered};
use crate::points::result::Outcome;

#[derive(Debug, Clone, PartialEq)]
pub struct Tournament {
    pub id: TournamentId,
    pub name: String,
    pub format: Format,
    pub settings: Settings,
    /// Every lot is drawn from it, so a round that is taken back and paired again comes out the same.
    pub seed: i64,
    pub created_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    pub prizes_given: Vec<AdjustmentId>,
    /// The club's rule as it was at the first finish, or when a knockout began. Until then it is today's.
    pub clubs_jigo: Option<Jigo>,
    /// While it is finished: the last game that the club had then.
    pub last_game: Option<GameId>,
    /// It outlasts a reopening, so that a correction leaves the prizes on their day.
    pub prizes_at: Option<Timestamp>,
}

impl Tournament {
    /// If the game is between two of its entrants. Once a season is finished, no game that is entered later joins it.
    pub fn season_takes(&self, game: &Game) -> bool {
        let (settings, counts) = (&self.settings, game.rated && !game.voided && game.outcome != Outcome::NoResult);
        let is_in_its_days =
            settings.starts_on <= Some(game.day) && settings.ends_on.is_none_or(|last| game.day <= last);
        counts && is_in_its_days && self.last_game.is_none_or(|last| game.id <= last)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entrant {
    pub id: EntrantId,
    pub tournament_id: TournamentId,
    pub member_id: MemberId,
    /// Only one that was given by hand.
    pub class: Option<String>,
    pub team: Option<String>,
    pub club: Option<String>,
    /// In a team, their place in its order.
    pub seed: Option<i64>,
    /// Their team's own seed.
    pub team_seed: Option<i64>,
    /// It parts those whom every tie-break leaves level, the lowest first.
    pub lot: Option<i64>,
    pub start_score: Option<Score>,
    /// The rounds that they sit out.
    pub absent: Vec<i64>,
    pub withdrawn: bool,
    /// Their games count for their opponents, and they get no place.
    pub unplaced: bool,
    /// The rank that they entered with, where that was given by hand.
    pub given_rank: Option<ClubRank>,
    /// With `rank`: as they were when play began, or at an entry after that.
    pub points: i64,
    pub rank: ClubRank,
}

impl Entrant {
    /// With nothing noted of them.
    pub fn new(id: EntrantId, tournament_id: TournamentId, member_id: MemberId, strength: Strength) -> Self {
        Self {
            id,
            tournament_id,
            member_id,
            class: None,
            team: None,
            club: None,
            seed: None,
            team_seed: None,
            lot: None,
            start_score: None,
            absent: Vec::new(),
            withdrawn: false,
            unplaced: false,
            given_rank: None,
            points: strength.points,
            rank: strength.rank,
        }
    }

    pub fn frozen_strength(&self) -> Strength {
        Strength { points: self.points, rank: self.rank }
    }

    pub fn is_there_for(&self, round: i64) -> bool {
        !self.withdrawn && !self.absent.contains(&round)
    }
}

/// Two entrants at a table, or one with a bye.
#[derive(Debug, Clone, PartialEq)]
pub struct Pairing {
    pub id: PairingId,
    pub tournament_id: TournamentId,
    pub round: i64,
    /// 0 for a bye.
    pub table_number: i64,
    /// From 0 within its class: the place in a bracket's column. The boards of two teams share one.
    pub slot: i64,
    pub third_place: bool,
    pub black_id: EntrantId,
    pub white_id: Option<EntrantId>,
    pub even: bool,
    pub stones: Stones,
    pub komi: Komi,
    pub cancelled: bool,
    /// It is never a voided one.
    pub game_id: Option<GameId>,
    pub paired_on: Date,
}

impl Pairing {
    /// With no table yet, and no id.
    pub fn new(tournament_id: TournamentId, round: i64, seat: Seat, paired_on: Date) -> Self {
        let mut pairing = Self {
            id: PairingId::default(),
            tournament_id,
            round,
            table_number: 0,
            slot: seat.slot,
            third_place: seat.third_place,
            black_id: EntrantId::default(),
            white_id: None,
            even: false,
            stones: Stones::NONE,
            komi: Komi::ZERO,
            cancelled: false,
            game_id: None,
            paired_on,
        };
        match seat.who {
            Seated::Game(meeting) => pairing.set_meeting(meeting),
            Seated::Bye(bye) => pairing.black_id = bye,
        }
        pairing
    }

    pub fn seat(&self) -> Seat {
        let who = self.meeting().map_or(Seated::Bye(self.black_id), Seated::Game);
        Seat { slot: self.slot, third_place: self.third_place, who }
    }

    /// The lower id first. `None` for a bye.
    pub fn pair(&self) -> Option<[EntrantId; 2]> {
        Some(unordered(self.players()?.black_first()))
    }

    /// `None` for a bye.
    pub fn players(&self) -> Option<ByColor<EntrantId>> {
        self.white_id.map(|white| ByColor { black: self.black_id, white })
    }

    pub fn meeting(&self) -> Option<Meeting> {
        Some(Meeting { players: self.players()?, even: self.even, stones: self.stones, komi: self.komi })
    }

    pub fn set_meeting(&mut self, Meeting { players, even, stones, komi }: Meeting) {
        self.black_id = players.black;
        self.white_id = Some(players.white);
        self.even = even;
        self.stones = stones;
        self.komi = komi;
    }

    pub fn seated(&self) -> impl Iterator<Item = EntrantId> + use<> {
        std::iter::once(self.black_id).chain(self.white_id)
    }

    pub fn has(&self, entrant: EntrantId) -> bool {
        self.black_id == entrant || self.white_id == Some(entrant)
    }

    /// Whether it waits for a result.
    pub fn is_open(&self) -> bool {
        self.white_id.is_some() && self.game_id.is_none() && !self.cancelled
    }
}
