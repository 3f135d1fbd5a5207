use std::fmt;
use std::str::FromStr;

use super::name::Shape;
use super::{Color, Komi, Name, Stones, Terms};
use crate::text::{InvalidValue, serde_as_string};

/// A way of turning a gap in ranks into terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tradition {
    /// Today's professional practice: every game is even.
    Even,
    /// 1段級差1子: a stone for each rank, with 先 as the first.
    Amateur,
    /// 大手合: a stone for three ranks, in cycles of three games.
    Oteai,
    /// The houses of Edo: a stone for two ranks.
    Edo,
}

/// The order of the weaker player's colours under 先相先. Both were played into the 1950s.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// `BWB`, the order of the Oteai.
    BlackWhiteBlack,
    /// `BBW`, the older order.
    BlackBlackWhite,
}

impl FromStr for Order {
    type Err = InvalidValue;

    fn from_str(input: &str) -> Result<Self, InvalidValue> {
        match input.to_ascii_uppercase().as_str() {
            "BWB" => Ok(Self::BlackWhiteBlack),
            "BBW" => Ok(Self::BlackBlackWhite),
            _ => Err(InvalidValue::not_one_of(input, &["BWB", "BBW"])),
        }
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::BlackWhiteBlack { "BWB" } else { "BBW" })
    }
}

serde_as_string!(Order);

/// A [`Tradition`] with its settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankSystem {
    /// Which table is read.
    pub tradition: Tradition,
    /// The order of 先相先, in the traditions that have it.
    pub order: Order,
    /// The komi of an even game under [`Tradition::Even`] and [`Tradition::Amateur`]. The others never had one.
    pub even_komi: Komi,
}

impl RankSystem {
    /// The tradition with its own order, and komi 6.5.
    pub const fn new(tradition: Tradition) -> Self {
        let order = if matches!(tradition, Tradition::Edo) { Order::BlackBlackWhite } else { Order::BlackWhiteBlack };
        Self { tradition, order, even_komi: Komi::EVEN }
    }

    /// The games that two players this many ranks apart play in turn: one, two or three.
    pub fn cycle(&self, gap: u32) -> Vec<Terms> {
        match (self.tradition, gap) {
            (Tradition::Even, _) | (Tradition::Amateur, 0) => even_cycle(self.even_komi),
            (Tradition::Amateur, _) => steady(Stones::new(gap)),
            (_, 0) => even_cycle(Komi::ZERO),
            (_, 1) => sen_ai_sen(self.order),
            (tradition, _) => {
                let ranks_per_stone = if tradition == Tradition::Oteai { 3 } else { 2 };
                let handicap = 1 + (gap - 2) / ranks_per_stone;
                let (fewer, more) = (Stones::new(handicap), Stones::new(handicap + 1));
                match (tradition, (gap - 2) % ranks_per_stone) {
                    (_, 0) => steady(fewer),
                    (Tradition::Oteai, 1) => mixed([fewer, more, fewer], Shape::Three),
                    (Tradition::Oteai, _) => mixed([more, fewer, more], Shape::Three),
                    _ => mixed([fewer, more], Shape::Two),
                }
            }
        }
    }
}

fn without_komi(weaker_plays: Color, stones: Stones, shape: Shape) -> Terms {
    Terms { weaker_plays, name: Name(shape), ..Terms::taking(stones, Komi::ZERO) }
}

/// With no komi one game is not fair, so the players take Black in turn.
fn even_cycle(komi: Komi) -> Vec<Terms> {
    let second = (komi == Komi::ZERO).then(|| without_komi(Color::White, Stones::NONE, Shape::Even));
    [Terms::even(komi)].into_iter().chain(second).collect()
}

fn sen_ai_sen(order: Order) -> Vec<Terms> {
    let colors = match order {
        Order::BlackWhiteBlack => [Color::Black, Color::White, Color::Black],
        Order::BlackBlackWhite => [Color::Black, Color::Black, Color::White],
    };
    colors.map(|color| without_komi(color, Stones::NONE, Shape::SenAiSen)).into()
}

fn steady(stones: Stones) -> Vec<Terms> {
    vec![without_komi(Color::Black, stones, if stones == Stones::NONE { Shape::Josen } else { Shape::One(stones) })]
}

fn mixed<const N: usize>(games: [Stones; N], shape: fn([Stones; N]) -> Shape) -> Vec<Terms> {
    games.map(|stones| without_komi(Color::Black, stones, shape(games))).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(tradition: Tradition) -> String {
        let game = |terms: &Terms| match (terms.stones, terms.weaker_plays) {
            (Stones::NONE, Color::Black) => "B".to_owned(),
            (Stones::NONE, Color::White) => "W".to_owned(),
            (stones, _) => stones.to_string(),
        };
        let line = |cycle: Vec<Terms>| format!("{}:{}", cycle[0].name, cycle.iter().map(game).collect::<String>());
        (0..=9).map(|gap| line(RankSystem::new(tradition).cycle(gap))).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_tradition_gives_its_table() {
        assert_eq!(table(Tradition::Amateur), "互先:B 先:B 二子:2 三子:3 四子:4 五子:5 六子:6 七子:7 八子:8 九子:9");
        assert_eq!(
            table(Tradition::Oteai),
            "互先:BW 先相先:BWB 先:B 先二先:B2B 二先二:2B2 二子:2 二三二:232 三二三:323 三子:3 三四三:343"
        );
        assert_eq!(
            table(Tradition::Edo),
            "互先:BW 先相先:BBW 先:B 先二:B2 二子:2 二三:23 三子:3 三四:34 四子:4 四五:45"
        );
        assert_eq!(table(Tradition::Even), ["互先:B"; 10].join(" "));
    }

    #[test]
    fn only_the_modern_even_game_has_komi() {
        let komi = |tradition, gap| RankSystem::new(tradition).cycle(gap)[0].komi.points();
        assert_eq!([komi(Tradition::Even, 5), komi(Tradition::Amateur, 0)], [6.5, 6.5]);
        assert_eq!([komi(Tradition::Amateur, 1), komi(Tradition::Oteai, 0), komi(Tradition::Edo, 0)], [0.0; 3]);
    }

    #[test]
    fn with_no_even_komi_the_players_take_black_in_turn() {
        let cycle = RankSystem { even_komi: Komi::ZERO, ..RankSystem::new(Tradition::Amateur) }.cycle(0);
        assert!(cycle.iter().map(|terms| terms.weaker_plays).eq([Color::Black, Color::White]));
    }

    #[test]
    fn names_have_a_form_for_the_stronger_player_and_a_reading() {
        let name = |gap| RankSystem::new(Tradition::Oteai).cycle(gap)[0].name;
        assert_eq!([0, 1, 2, 5].map(|gap| name(gap).as_stronger_says()), ["互先", "向先相先", "向先", "向二子"]);
        let readings = [0, 1, 2, 3, 5, 23, 29].map(|gap| name(gap).reading());
        assert_eq!(readings, ["tagaisen", "sen-ai-sen", "jōsen", "sen-ni-sen", "nishi", "hasshi", "jusshi"]);
        assert_eq!(name(27).to_string(), "九・十・九");
    }
}
