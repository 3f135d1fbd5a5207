//! Terms in words. Clubs disagree on the sign of komi, so the words always say who gives it.

use std::cmp::Ordering;

use super::{Komi, Language, Name, Stones, Terms};
use crate::text::text;

impl Terms {
    /// The terms as a sentence about the player who takes Black.
    pub fn sentence(&self, black: &str, language: Language) -> String {
        self.sentence_about(text!("{black}", "{black}さん").get(language), language)
    }

    /// With a subject that is not a name, and takes no honorific.
    #[doc(hidden)]
    pub fn sentence_about(&self, black: &str, language: Language) -> String {
        match language {
            Language::English => self.in_english(black),
            Language::Japanese => self.in_japanese(black),
        }
    }

    /// The terms as a sentence about the weaker and the stronger player.
    pub fn sentence_without_names(&self, language: Language) -> String {
        let weaker_is_black = self.weaker_plays == super::Color::Black;
        match (language, self.name == Name::EVEN, weaker_is_black) {
            (Language::English, true, true) => self.in_english("One player"),
            (Language::English, true, false) => self.in_english("The other player"),
            (Language::English, false, true) => self.in_english("The weaker player"),
            (Language::English, false, false) => self.in_english("The stronger player"),
            (Language::Japanese, true, true) => self.in_japanese("一方"),
            (Language::Japanese, true, false) => self.in_japanese("もう一方"),
            (Language::Japanese, false, true) => self.in_japanese("下手"),
            (Language::Japanese, false, false) => self.in_japanese("上手"),
        }
    }

    /// The terms as a club calls them out: `三子・黒コミ1目`, or `3 stones, Black gives 1`.
    pub fn summary(&self, language: Language) -> String {
        let amount = self.komi.abs();
        match language {
            Language::Japanese if self.is_the_stronger_players_turn() => {
                format!("{}の上手先番・{}", self.name, self.komi_in_japanese())
            }
            Language::Japanese => format!("{}・{}", self.this_game(), self.komi_in_japanese()),
            Language::English => {
                let stones = match self.stones {
                    _ if self.name == Name::EVEN => "Even".to_owned(),
                    Stones::NONE => "No stones".to_owned(),
                    stones => format!("{stones} stones"),
                };
                match self.komi.cmp(&Komi::ZERO) {
                    Ordering::Greater => format!("{stones}, Black gives {amount}"),
                    Ordering::Less => format!("{stones}, White gives {amount}"),
                    Ordering::Equal => format!("{stones}, no komi"),
                }
            }
        }
    }

    /// 先 is what the weaker player takes, so it is not said of this game of 先相先.
    #[doc(hidden)]
    pub fn is_the_stronger_players_turn(&self) -> bool {
        self.weaker_plays == super::Color::White && self.name != Name::EVEN
    }

    /// These stones and komi, as that game.
    #[doc(hidden)]
    pub fn as_the_stronger_players_turn(self) -> Self {
        Self { name: Name(super::name::Shape::SenAiSen), weaker_plays: super::Color::White, ..self }
    }

    /// `先相先の第2局（全3局）`. `None` where every game has the same terms.
    #[doc(hidden)]
    pub fn place_in_cycle(&self, game: u32, length: u32, language: Language) -> Option<String> {
        let name = self.name;
        (length > 1).then(|| {
            let reading = name.reading();
            text!("Game {game} of {length} under {reading}", "{name}の第{game}局（全{length}局）").say(language)
        })
    }

    /// The name of this one game, where `name` may be that of a whole cycle.
    fn this_game(&self) -> Name {
        if self.name == Name::EVEN { self.name } else { Name::of(self.stones) }
    }

    fn in_english(&self, black: &str) -> String {
        let opening = if self.nigiri { "An even game, by nigiri or in turn. " } else { "" };
        let stones = match (self.stones.count(), self.stones.free()) {
            (0, _) => String::new(),
            (count, 0) => format!(" with {count} stones"),
            (count, free) => format!(" with {count} stones ({free} placed freely)"),
        };
        let amount = self.komi.abs();
        let points = if amount.halves() == 2 { "point" } else { "points" };
        let komi = match self.komi.cmp(&Komi::ZERO) {
            Ordering::Greater => format!(" and gives {amount} {points} of komi"),
            Ordering::Less => format!(", and White gives {amount} {points} of komi"),
            Ordering::Equal if stones.is_empty() => " with no komi".to_owned(),
            Ordering::Equal => " and no komi".to_owned(),
        };
        format!("{opening}{black} takes Black{stones}{komi}.")
    }

    fn in_japanese(&self, black: &str) -> String {
        let komi = self.komi_in_japanese();
        if self.nigiri {
            return format!("互先、{komi}です。ニギリをしない場合は{black}の黒番です。");
        }
        if self.is_the_stronger_players_turn() {
            return format!("{black}の黒番、{komi}です。");
        }
        let free = match self.stones.free() {
            0 => String::new(),
            free => format!("（うち{free}子は自由置き）"),
        };
        format!("{black}の黒番、{}{free}、{komi}です。", self.this_game())
    }

    fn komi_in_japanese(&self) -> String {
        match self.komi.cmp(&Komi::ZERO) {
            Ordering::Greater => format!("黒コミ{}", self.komi.in_japanese()),
            Ordering::Less => format!("白から逆コミ{}", self.komi.in_japanese()),
            Ordering::Equal => "コミなし".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::handicap::Formula;

    #[test]
    fn the_sentence_says_who_gives_the_komi() {
        let said = |difference, language| Formula::RYOKUSEIKAI.terms(difference).sentence("青木", language);
        assert_eq!(said(3, Language::English), "青木 takes Black, and White gives 3 points of komi.");
        assert_eq!(said(3, Language::Japanese), "青木さんの黒番、先、白から逆コミ3目です。");
        assert_eq!(said(11, Language::English), "青木 takes Black with 2 stones and no komi.");
        assert_eq!(said(94, Language::Japanese), "青木さんの黒番、十子（うち1子は自由置き）、黒コミ5目です。");
        assert_eq!(said(0, Language::Japanese), "互先、コミなしです。ニギリをしない場合は青木さんの黒番です。");
    }

    #[test]
    fn half_points_are_said_as_a_club_says_them() {
        let summary = |difference| Formula::POINTS_12_HALF.terms(difference).summary(Language::Japanese);
        assert_eq!([0, 6, 7].map(summary), ["互先・黒コミ6目半", "先・黒コミ半目", "先・白から逆コミ半目"]);
    }
}
