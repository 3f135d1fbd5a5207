//! A knockout's bracket, as columns of lines that the style sheet joins up.

use super::Overview;
use crate::model::EntrantId;
use crate::tournament::knockout::{BracketMatch, matches};

/// The largest field needs eleven. More can only have been given by hand, and are not drawn.
const MOST_ROUNDS: i64 = 12;

pub struct Bracket {
    pub class: String,
    /// Each has half as many lines as the one before, and the last is the winner's.
    pub columns: Vec<Vec<Line>>,
    /// The two who play for it.
    pub third_place: Vec<Line>,
}

#[derive(Clone, Copy, Default)]
pub struct Line {
    pub player: Option<EntrantId>,
    pub has_won: bool,
    /// The round before, as it now stands, would have put someone else here.
    pub is_in_conflict: bool,
}

impl Overview {
    /// None until the first round has been drawn.
    pub fn brackets(&self) -> Vec<Bracket> {
        let conflicts = self.event.conflicts();
        let lines_of = |bracket_match: &BracketMatch<'_>| -> Vec<Line> {
            let line = |player| Line {
                player: Some(player),
                has_won: bracket_match.winner == Some(player) && bracket_match.loser().is_some(),
                is_in_conflict: conflicts.contains(&(bracket_match.first().id, player)),
            };
            bracket_match.first().seated().map(line).collect()
        };
        let mut brackets = Vec::new();
        for (_, class) in self.event.classes() {
            let (for_third_place, mut main): (Vec<_>, Vec<_>) =
                matches(&self.event, &class).into_iter().partition(|bracket_match| bracket_match.first().third_place);
            main.retain(|bracket_match| bracket_match.first().round <= MOST_ROUNDS);
            let lines_needed = |bracket_match: &BracketMatch<'_>| {
                (bracket_match.first().slot as usize + 1) << bracket_match.first().round
            };
            let Some(lines) = main.iter().map(lines_needed).max().map(usize::next_power_of_two) else {
                continue;
            };
            let mut columns: Vec<_> = (0..=lines.ilog2()).map(|round| vec![Line::default(); lines >> round]).collect();
            let at = |round: i64, slot: i64| {
                main.iter()
                    .find(|bracket_match| (bracket_match.first().round, bracket_match.first().slot) == (round, slot))
            };
            for bracket_match in &main {
                let (round, slot) = (bracket_match.first().round, bracket_match.first().slot);
                let mut seated = lines_of(bracket_match);
                seated.resize(2, Line::default());
                // Each stays on the side that they came from.
                let came_from = |side: i64, line: Line| {
                    at(round - 1, 2 * slot + side)
                        .zip(line.player)
                        .is_some_and(|(earlier, player)| earlier.first().has(player))
                };
                if came_from(1, seated[0]) || came_from(0, seated[1]) {
                    seated.reverse();
                }
                columns[round as usize - 1][2 * slot as usize..][..2].copy_from_slice(&seated);
                columns[round as usize][slot as usize].player = bracket_match.winner;
            }
            let third_place = for_third_place.iter().flat_map(lines_of).collect();
            brackets.push(Bracket { class: self.class_name(&class[0]), columns, third_place });
        }
        brackets
    }
}
