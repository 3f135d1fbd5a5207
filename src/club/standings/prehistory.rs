//! How a member's points stood before their card opened, as far as earlier games and the club's sheets tell.

use std::ops::Range;

use jiff::Timestamp;

use crate::ledger::Snapshot;
use crate::model::{CarriedYear, Member};
use crate::points::calendar::TICK;

/// What a game that is already in the opening points was worth, and when.
pub type Gain = (Timestamp, i64);

pub struct Prehistory<'a> {
    /// The points that are known, by time: those with which carried years began, and last the card's own opening.
    known: Vec<(Timestamp, i64)>,
    gains: &'a [Gain],
    /// What each carried year's wins and losses were worth, beyond its games that are in.
    carried_gains: Vec<(Range<Timestamp>, i64)>,
}

impl<'a> Prehistory<'a> {
    pub fn of(club: &Snapshot, member: &Member, years: &[CarriedYear], gains: &'a [Gain]) -> Self {
        // A card that was open as the year began knows better than a sheet.
        let is_earlier = |year: &&CarriedYear| member.points_as_of.is_none_or(|as_of| as_of.day > year.first_day);
        let opening_of = |year: &CarriedYear| Some((club.calendar.start_of(year.first_day), year.opening_points?));
        let mut known: Vec<_> = years.iter().filter(is_earlier).filter_map(opening_of).collect();
        let dated = match member.points_as_of {
            Some(as_of) => as_of.at,
            None => years.iter().map(|year| year.until).fold(member.created_at, Timestamp::max),
        };
        let opened_at = gains.iter().map(|&(at, _)| at + TICK).fold(dated, Timestamp::max);
        known.push((opened_at, member.opening().balance().total));
        let mut prehistory = Self { known, gains, carried_gains: Vec::new() };
        // Where the points have no date and the year no opening, its games move the card themselves.
        let is_in_the_points = |year: &&CarriedYear| member.points_as_of.is_some() || year.opening_points.is_some();
        let gain_of = |year: &CarriedYear| {
            let span = club.calendar.start_of(year.first_day)..year.until;
            let gain = (year.wins? - year.losses?) * club.rules.at(span.start).step - prehistory.gained(span.clone());
            Some((span, gain))
        };
        prehistory.carried_gains =
            years.iter().filter(is_earlier).filter(is_in_the_points).filter_map(gain_of).collect();
        prehistory
    }

    /// Worked back from the next points that are known. `None` once the card is open.
    pub fn points_at(&self, time: Timestamp) -> Option<i64> {
        let &(at, points) = self.known.iter().find(|&&(at, _)| at >= time)?;
        Some(points - self.gained(time..at))
    }

    /// What no game explains between two known points counts only in a period that has both.
    pub fn points_at_the_end_of(&self, period: Range<Timestamp>) -> Option<i64> {
        let worked_back = self.points_at(period.end)?;
        let within = self.known.iter().rfind(|(at, _)| (period.start..=period.end).contains(at));
        Some(within.map_or(worked_back, |&(at, points)| points + self.gained(at..period.end)))
    }

    fn gained(&self, span: Range<Timestamp>) -> i64 {
        let of_games = self.gains.iter().filter(|(at, _)| span.contains(at)).map(|(_, gain)| gain);
        let whole_years =
            self.carried_gains.iter().filter(|(year, _)| span.start <= year.start && year.end <= span.end);
        of_games.chain(whole_years.map(|(_, gain)| gain)).sum()
    }
}
