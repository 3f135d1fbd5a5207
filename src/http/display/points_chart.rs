//! The geometry of a member's chart. A template turns it into SVG.

use jiff::civil::Date;

use crate::club::history::HistoryLine;
use crate::points::card::NotCounted;
use crate::points::ranks::{ClubRank, Ranks};

/// Points over time on bands of rank, in a box of 720 by 280.
pub struct PointsChart {
    /// In steps, because points stay as they are between games.
    pub line: String,
    pub end: (i64, i64),
    pub bands: Vec<Band>,
    pub first_day: Date,
    pub last_day: Date,
}

pub struct Band {
    pub rank: ClubRank,
    pub lowest_points: i64,
    pub top: i64,
    pub bottom: i64,
}

impl PointsChart {
    const LEFT: i64 = 52;
    const RIGHT: i64 = 650;
    const TOP: i64 = 10;
    const BOTTOM: i64 = 250;

    /// `None` until the card has an entry.
    pub fn new(card: &[HistoryLine], ranks: &Ranks) -> Option<Self> {
        let since_the_opening = card.iter().filter(|line| line.not_counted != Some(NotCounted::BeforeOpening));
        let entries = since_the_opening.filter_map(|line| Some((line.date?, line.points_before?, line.points_after)));
        let entries: Vec<_> = entries.collect();
        let (&(first_day, opening, _), &(last_day, ..)) = entries.first().zip(entries.last())?;
        let days = entries.chunk_by(|one, other| one.0 == other.0).filter_map(<[_]>::last);
        let values: Vec<(Date, i64)> =
            [(first_day, opening)].into_iter().chain(days.map(|&(day, _, after)| (day, after))).collect();

        let (least, most) =
            values.iter().fold((opening, opening), |(least, most), &(_, points)| (least.min(points), most.max(points)));
        let [lowest, highest] = [least - 1, most + 1].map(|points| ranks.of_points(points));
        let end_of = |rank: ClubRank| ranks.lowest_points(rank) + ranks.width(rank);
        let (low, high) = (ranks.lowest_points(lowest).min(least - 1), end_of(highest).max(most + 2));
        let y =
            |points: i64| Self::BOTTOM - (points.clamp(low, high) - low) * (Self::BOTTOM - Self::TOP) / (high - low);
        // The opening stands a day before the first entry, so that even one day's games make a line.
        let day_number = |day: Date| day.duration_since(first_day).as_hours() / 24 + 1;
        let x = |number: i64| Self::LEFT + number * (Self::RIGHT - Self::LEFT) / day_number(last_day).max(1);
        let points: Vec<(i64, i64)> = values
            .iter()
            .enumerate()
            .map(|(index, &(day, points))| (x(if index == 0 { 0 } else { day_number(day) }), y(points)))
            .collect();

        let band = |steps: i32| {
            let rank = ranks.moved(lowest, steps);
            let lowest_points = ranks.lowest_points(rank);
            Band { rank, lowest_points, top: y(end_of(rank)), bottom: y(lowest_points) }
        };
        Some(Self {
            line: format!("M{},{}", points[0].0, points[0].1)
                + &points.iter().map(|(x, y)| format!("H{x}V{y}")).collect::<String>(),
            end: *points.last()?,
            bands: (0..=ranks.steps_above(highest, lowest)).map(band).collect(),
            first_day,
            last_day,
        })
    }
}
