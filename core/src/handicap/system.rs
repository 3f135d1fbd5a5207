use super::{Formula, RankSystem, Table, Terms, Tradition};

/// Any handicap system.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// Points, by formula.
    Formula(Formula),
    /// Points, by a club's own rows.
    Table(Table),
    /// Ranks.
    Ranks(RankSystem),
}

static PRESETS: [(&str, System); 9] = [
    ("ryokuseikai", System::Formula(Formula::RYOKUSEIKAI)),
    ("points-12", System::Formula(Formula::POINTS_12)),
    ("points-12-half", System::Formula(Formula::POINTS_12_HALF)),
    ("points-13", System::Formula(Formula::POINTS_13)),
    ("points-15", System::Formula(Formula::POINTS_15)),
    ("even", System::Ranks(RankSystem::new(Tradition::Even))),
    ("amateur", System::Ranks(RankSystem::new(Tradition::Amateur))),
    ("oteai", System::Ranks(RankSystem::new(Tradition::Oteai))),
    ("edo", System::Ranks(RankSystem::new(Tradition::Edo))),
];

impl System {
    /// The built-in systems, with their names.
    pub fn presets() -> impl Iterator<Item = (&'static str, &'static System)> {
        PRESETS.iter().map(|(name, system)| (*name, system))
    }

    /// The built-in system of this name, such as `ryokuseikai` or `oteai`.
    pub fn preset(name: &str) -> Option<Self> {
        Self::presets().find(|(known, _)| *known == name).map(|(_, system)| system.clone())
    }

    /// Whether a difference is counted in ranks, and not in points.
    pub fn uses_ranks(&self) -> bool {
        matches!(self, Self::Ranks(_))
    }

    /// The games played in turn at this difference. A point system has just one.
    pub fn cycle(&self, difference: u32) -> Vec<Terms> {
        match self {
            Self::Formula(formula) => vec![formula.terms(difference)],
            Self::Table(table) => vec![table.terms(difference)],
            Self::Ranks(system) => system.cycle(difference),
        }
    }

    /// The terms at this difference for a pair who have already played `games_played` games at it.
    pub fn terms(&self, difference: u32, games_played: u32) -> Terms {
        let cycle = self.cycle(difference);
        cycle[games_played as usize % cycle.len()]
    }
}
