use std::num::NonZeroU32;

use super::{Color, Name, RankSystem, System, Terms};

/// One of the two players of a series.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The player for whom step and lead are positive.
    A,
    /// The other.
    B,
}

impl Side {
    /// The other player.
    pub const fn other(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }

    const fn of(signed: i32) -> Self {
        if signed > 0 { Self::A } else { Self::B }
    }
}

/// What two players agree before a series (打込み, 番碁).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeriesRules {
    /// The table along which the terms move.
    pub system: RankSystem,
    /// Where they start: 0 is 互先, and `n` has [`Side::A`] give the terms of a gap of `n` ranks.
    pub step: i32,
    /// The lead that moves the step.
    pub margin: NonZeroU32,
    /// Who takes Black first when they start at 互先.
    pub first_black: Side,
    /// The number of games, if it is set.
    pub length: Option<NonZeroU32>,
    /// Whether the first change of step ends the series.
    pub stop_on_change: bool,
}

impl SeriesRules {
    /// An open-ended series at the customary margin of four.
    pub const fn new(system: RankSystem, step: i32) -> Self {
        let margin = NonZeroU32::new(4).unwrap();
        Self { system, step, margin, first_black: Side::A, length: None, stop_on_change: false }
    }
}

/// The game that a series calls for next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeriesGame {
    /// Who takes Black.
    pub black: Side,
    /// The stones and komi.
    pub terms: Terms,
    /// Whether one result of it would move the step (カド番).
    pub kadoban: bool,
}

/// The state of a series: a fold over its results.
///
/// ```
/// # use teai_core as teai;
/// use teai::handicap::{RankSystem, Series, SeriesRules, Side, Tradition};
///
/// let mut series = Series::new(SeriesRules::new(RankSystem::new(Tradition::Oteai), 0));
/// for _ in 0..4 {
///     series.play(Some(Side::A));
/// }
/// let next = series.next_game().unwrap();
/// assert_eq!((series.step(), next.black, next.terms.name.to_string().as_str()), (1, Side::B, "先相先"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Series {
    rules: SeriesRules,
    step: i32,
    lead: i32,
    games_played: u32,
    games_at_step: u32,
    first_black: Side,
    has_changed: bool,
}

impl Series {
    /// A series before its first game.
    pub const fn new(rules: SeriesRules) -> Self {
        let SeriesRules { step, first_black, .. } = rules;
        Self { rules, step, lead: 0, games_played: 0, games_at_step: 0, first_black, has_changed: false }
    }

    /// The present step: positive when [`Side::A`] gives the handicap.
    pub const fn step(&self) -> i32 {
        self.step
    }

    /// [`Side::A`]'s wins less losses at the present step.
    pub const fn lead(&self) -> i32 {
        self.lead
    }

    /// The games counted so far.
    pub const fn games_played(&self) -> u32 {
        self.games_played
    }

    /// The next game, unless the series is finished.
    pub fn next_game(&self) -> Option<SeriesGame> {
        let played_out = self.rules.length.is_some_and(|length| self.games_played >= length.get());
        if played_out || (self.rules.stop_on_change && self.has_changed) {
            return None;
        }
        let mut terms = System::Ranks(self.rules.system).terms(self.step.unsigned_abs(), self.games_at_step);
        let (opener, keeps_black) = if terms.name == Name::EVEN {
            // In a match the colours alternate, with komi or without.
            terms.nigiri = false;
            (self.first_black, self.games_at_step.is_multiple_of(2))
        } else {
            (Side::of(self.step).other(), terms.weaker_plays == Color::Black)
        };
        let black = if keeps_black { opener } else { opener.other() };
        Some(SeriesGame { black, terms, kadoban: self.lead.unsigned_abs() + 1 == self.rules.margin.get() })
    }

    /// Counts a win, or with `None` a jigo. Returns the player in whose favour the step moved, if it did.
    ///
    /// A game played after the end changes nothing.
    pub fn play(&mut self, winner: Option<Side>) -> Option<Side> {
        self.next_game()?;
        self.games_played += 1;
        self.games_at_step += 1;
        let leader = winner?;
        let towards = if leader == Side::A { 1 } else { -1 };
        self.lead += towards;
        if self.lead.unsigned_abs() < self.rules.margin.get() {
            return None;
        }
        self.step = self.step.saturating_add(towards);
        self.lead = 0;
        self.games_at_step = 0;
        self.has_changed = true;
        // On reaching 互先, the player who was giving the handicap has just lost, and takes Black first.
        self.first_black = leader.other();
        Some(leader)
    }
}
