//! A handicap table, folded for reading.

use super::visit::Visit;
use crate::club::chart::TermsAtDifference;

pub struct Table {
    pub uses_ranks: bool,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// A difference, or a range of them.
    pub label: String,
    pub terms: String,
    /// Whether the number of stones differs from the row above.
    pub is_new_stone: bool,
}

impl Table {
    pub fn new(visit: &Visit, games: &[TermsAtDifference], uses_ranks: bool) -> Self {
        let cycles = games.chunk_by(|one, other| one.difference == other.difference);
        let cycles: Vec<_> = cycles.map(|cycle| (&cycle[0], describe(visit, cycle))).collect();
        let mut stones_above = None;
        let row = |run: &[(&TermsAtDifference, String)]| {
            let ((first, terms), (last, _)) = (&run[0], &run[run.len() - 1]);
            let label = match (first.difference, last.difference) {
                (from, to) if from == to => from.to_string(),
                (from, to) => format!("{from}{}{to}", visit.t("–", "〜")),
            };
            let is_new_stone = stones_above.replace(first.terms.stones) != Some(first.terms.stones);
            Row { label, terms: terms.clone(), is_new_stone }
        };
        Self { uses_ranks, rows: cycles.chunk_by(|one, other| one.1 == other.1).map(row).collect() }
    }
}

/// A cycle lists the weaker player's games.
fn describe(visit: &Visit, cycle: &[TermsAtDifference]) -> String {
    let game = |game: &TermsAtDifference| match (game.terms.stones.count(), game.weaker_plays) {
        (0, color) => visit.color(&color).to_owned(),
        (stones, _) => visit.fill("{} stones", "{}子", stones),
    };
    let terms = &cycle[0].terms;
    if cycle.len() == 1 {
        return terms.summary.clone();
    }
    let games = cycle.iter().map(game).collect::<Vec<_>>().join(visit.t(", ", "・"));
    visit.language.pick(format!("{}: {games}", terms.reading), format!("{}（{games}）", terms.name))
}
