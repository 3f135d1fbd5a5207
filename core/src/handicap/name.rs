use std::fmt;

use super::{Stones, numerals};

/// The traditional name of some terms: 互先, 先相先, 先, 二子, 二三二 and so on.
///
/// It prints in Japanese, as the weaker player says it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Name(pub(super) Shape);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Even,
    SenAiSen,
    /// 先 as a standing relation between two ranks.
    Josen,
    One(Stones),
    Two([Stones; 2]),
    Three([Stones; 3]),
}

impl Name {
    /// 互先, the even game.
    pub const EVEN: Self = Self(Shape::Even);

    /// The name of a single game in which the weaker player takes Black with these stones.
    pub const fn of(stones: Stones) -> Self {
        Self(Shape::One(stones))
    }

    /// The name as the stronger player says it: 向先, 向二子. 互先 is the same for both.
    pub fn as_stronger_says(self) -> String {
        if self == Self::EVEN { self.to_string() } else { format!("向{self}") }
    }

    /// The name in Latin letters: `sen-ai-sen`, `nishi`. 先 between ranks is also called 定先, so it reads `jōsen`.
    /// In the room, 二子 is also read *nimoku*, and so on for each number of stones.
    pub fn reading(self) -> String {
        let mixed = |games: &[Stones]| spell(games, "sen", numerals::spoken).join("-");
        match self.0 {
            Shape::Even => "tagaisen".to_owned(),
            Shape::SenAiSen => "sen-ai-sen".to_owned(),
            Shape::Josen => "jōsen".to_owned(),
            Shape::One(Stones::NONE) => "sen".to_owned(),
            Shape::One(stones) => format!("{}shi", numerals::spoken(stones.count()))
                .replace("ichishi", "isshi")
                .replace("hachishi", "hasshi")
                .replace("jūshi", "jusshi"),
            Shape::Two(games) => mixed(&games),
            Shape::Three(games) => mixed(&games),
        }
    }
}

fn spell(games: &[Stones], sen: &str, number: fn(u32) -> String) -> Vec<String> {
    games.iter().map(|&stones| if stones == Stones::NONE { sen.to_owned() } else { number(stones.count()) }).collect()
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mixed = |games: &[Stones]| {
            // 十十一十 could not be read without the dots.
            let separator = if games.iter().any(|stones| stones.count() > 9) { "・" } else { "" };
            spell(games, "先", numerals::kanji).join(separator)
        };
        match self.0 {
            Shape::Even => f.write_str("互先"),
            Shape::SenAiSen => f.write_str("先相先"),
            Shape::Josen | Shape::One(Stones::NONE) => f.write_str("先"),
            Shape::One(stones) => write!(f, "{}子", numerals::kanji(stones.count())),
            Shape::Two(games) => f.write_str(&mixed(&games)),
            Shape::Three(games) => f.write_str(&mixed(&games)),
        }
    }
}
