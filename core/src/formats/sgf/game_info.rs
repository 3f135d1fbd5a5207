//! A record's game information, in the dialects of the servers and the Nihon Ki-in.

use crate::handicap::Rank;
use jiff::civil::Date;

use crate::formats::cells::date::{self, DateCell};
use crate::formats::cells::result::{self, ResultCell};
use crate::formats::cells::{self, pattern, person, terms};
use crate::formats::moves::Moves;
use crate::formats::{Drafts, GameRow, Place, Player, Rejected, ogs};
use crate::handicap::{Color, Komi};
use crate::points::calendar::When;
use crate::report::Hold;
use crate::text::{excerpt, text};

/// The first three tell one game from another.
const PROPERTIES: [&str; 18] =
    ["PB", "PW", "RE", "BR", "WR", "DT", "RD", "EV", "TE", "RO", "KM", "KO", "HA", "SZ", "GM", "AP", "AW", "PC"];
const LONGEST_VALUE: usize = 1000;

#[derive(Clone, Default)]
pub struct GameInfo<'a> {
    /// Each value, with the offset of the branch that set it.
    values: [Option<(&'a str, usize)>; PROPERTIES.len()],
    black_setup_stones: i32,
    is_from_fox: bool,
    contradicted: Option<&'static str>,
}

impl<'a> GameInfo<'a> {
    /// Stones that are placed once play has begun only mend the board.
    pub fn wants(name: &str, has_begun: bool) -> bool {
        if let "AB" | "AW" = name { !has_begun } else { PROPERTIES.contains(&name) }
    }

    /// Says whether this makes another game of the branch.
    pub fn set(&mut self, name: &str, value: &'a str, branch: usize) -> bool {
        let value = &value[..value.floor_char_boundary(LONGEST_VALUE)];
        self.is_from_fox |= name == "AP" && value.contains("foxwq");
        let Some(index) = PROPERTIES.iter().position(|known| *known == name) else {
            self.black_setup_stones = self.black_setup_stones.saturating_add(1);
            return false;
        };
        match self.values[index] {
            Some((earlier, _)) if earlier == value => false,
            Some((_, set_in)) if set_in == branch => {
                self.contradicted = self.contradicted.or((index < 3).then_some(PROPERTIES[index]));
                false
            }
            _ => {
                self.values[index] = Some((value, branch));
                index < 3
            }
        }
    }

    /// The first of these properties that is set, unescaped and on one line.
    fn get(&self, names: &[&str]) -> Option<String> {
        let (value, _) =
            names.iter().find_map(|name| self.values[PROPERTIES.iter().position(|known| known == name)?])?;
        let unescaped = pattern!(r"\\(?:\r\n|[\r\n]|(.))").replace_all(value, "$1");
        Some(unescaped.split_ascii_whitespace().collect::<Vec<_>>().join(" "))
    }

    fn read<T>(
        &self,
        name: &str,
        code: &'static str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, Rejected> {
        self.get(&[name]).map(|value| read(&value).ok_or_else(|| unreadable(name, code, &value))).transpose()
    }

    pub fn draft(&self, place: Place, moves: Moves, drafts: &mut Drafts) -> Result<GameRow, Rejected> {
        if self.get(&["GM"]).is_some_and(|game| game != "1") {
            return Err(Rejected::skipped(
                "not_go",
                text!("The record is of another game than Go.", "囲碁以外のゲームの棋譜です。"),
            ));
        }
        let mut player = |name, rank| {
            let rank = self.get(&[rank]).and_then(|rank| rank.split(',').next()?.parse::<Rank>().ok());
            let name = self.get(&[name]).filter(|name| !person::is_placeholder(name))?;
            Some(Player { name: drafts.share(&name), ..Player::default() }.with_rank(rank))
        };
        let players = (player("PB", "BR"), player("PW", "WR"));
        let result = match (&players, self.read("RE", "bad_result", result::read)) {
            ((None, None), _) => return Err(Rejected::no_players()),
            (_, Ok(Some(ResultCell::ByColor(result)))) => result.map(|color| Some(u8::from(color == Color::White))),
            (_, Ok(None | Some(ResultCell::Unfinished))) => return Err(Rejected::no_result()),
            _ => return Err(unreadable("RE", "bad_result", &self.get(&["RE"]).unwrap_or_default())),
        };
        // In the wrong encoding a name's last byte takes the bracket with it, and the name runs on into the next.
        let has_run_on = |player: &Player| pattern!(r"P[BW]\[").is_match(&player.name);
        if players.0.iter().chain(&players.1).any(has_run_on) {
            let message = text!(
                "The players' names run into each other. The encoding may be wrong: give it.",
                "対局者の名前がつながって読まれました。文字コードが違うかもしれません。文字コードを指定してください。"
            );
            return Err(Rejected::invalid("missing_player", message));
        }
        let (Some(black), Some(white)) = players else { return Err(Rejected::one_player()) };
        if let Some(name) = self.contradicted {
            return Err(Rejected::invalid(
                "bad_value",
                text!("The record has two different values of {name}.", "棋譜に {name} が2つあり、内容が異なります。"),
            ));
        }

        let mut game = GameRow::new(place, [black, white], true, result).unless_pair_go()?;
        moves.mark(&mut game);
        game.rare_mut().ogs_game = self.get(&["PC"]).and_then(|place| ogs::game_in(&place));
        game.event = ["EV", "TE"]
            .into_iter()
            .find_map(|name| self.get(&[name]).filter(|event| event != "0"))
            .map(|event| drafts.share(&event));
        game.board = self.read("SZ", "bad_board", terms::board)?;
        self.read_stones(&mut game, moves)?;
        self.read_komi(&mut game)?;
        self.read_date(&mut game)?;
        Ok(game)
    }

    fn read_stones(&self, game: &mut GameRow, moves: Moves) -> Result<(), Rejected> {
        let by_moves = Some(moves.opening_run).filter(|&run| run > 1 && moves.white_has_moved);
        let placed = self.black_setup_stones.saturating_add(by_moves.unwrap_or(0));
        let placed = (moves.count > 0 && self.get(&["AW"]).is_none()).then_some(placed);
        let said = self.read("HA", "bad_stones", terms::handicap)?.map(|(stones, _)| stones);
        game.stones = said.or(placed);
        if let (Some(0 | 1), Some(placed @ 2..), true) = (said, placed, moves.white_began || by_moves.is_some()) {
            game.stones = Some(placed);
            game.warn(
                "stones_placed",
                text!(
                    "The record says there was no handicap, but has {placed} stones on the board, so those were taken.",
                    "棋譜では置石なしとなっていますが、盤上に{placed}子置かれているため、{placed}子局としました。"
                ),
            );
        }
        Ok(())
    }

    fn read_komi(&self, game: &mut GameRow) -> Result<(), Rejected> {
        let is_scaled = |komi: &String| self.is_from_fox || is_no_real_komi(komi);
        let scaled = self.get(&["KM"]).filter(is_scaled).and_then(|komi| fox_komi(&komi));
        game.komi = match scaled {
            Some(komi) => Some(komi),
            // In a move's node KO marks a ko, and then it has no value.
            None => self
                .read("KM", "bad_komi", terms::komi)?
                .or(self.get(&["KO"]).and_then(|komi| terms::komi(&komi)))
                .map(|cell| cell.komi),
        };
        if self.is_from_fox && game.komi == Some(Komi::ZERO) && game.stones == Some(0) {
            game.warn(
                "komi_unknown",
                text!(
                    "Fox often writes komi 0 for an even game whose komi it does not know.",
                    "野狐の棋譜では、コミが不明な互先もコミ0と記録されることがあります。"
                ),
            );
        }
        Ok(())
    }

    fn read_date(&self, game: &mut GameRow) -> Result<(), Rejected> {
        let Some(dates) = self.get(&["DT", "RD"]) else { return Ok(()) };
        match last_day(&dates).ok_or_else(|| unreadable("DT", "bad_date", &dates))? {
            Some(day) => game.when = Some(When::Day(day)),
            None => {
                let dates = excerpt(&dates);
                game.doubt(
                    Hold::NoDate,
                    text!("\"{dates}\" does not settle the day of the game.", "「{dates}」では対局日が決まりません。"),
                );
            }
        }
        Ok(())
    }
}

/// White may give any number of points, but Black never gives hundreds, and no komi has quarters.
fn is_no_real_komi(value: &str) -> bool {
    value.parse::<f64>().is_ok_and(|komi| !(-361.0..200.0).contains(&komi) || Komi::try_from(komi).is_err())
}

/// Fox writes hundredths: of a point (650), or under Chinese rules of a stone, which is two points (375).
fn fox_komi(value: &str) -> Option<Komi> {
    let hundredths = match value {
        "2.75" | "3.25" | "3.75" => value.replace('.', "").parse().ok()?,
        _ => value.parse::<i64>().ok().filter(|number| (50..=5000).contains(&number.saturating_abs()))?,
    };
    match hundredths % 50 {
        0 => Some(Komi::from_halves(hundredths / 50)),
        25 | -25 => Some(Komi::from_halves(hundredths / 25)),
        _ => None,
    }
}

/// The last day of `2014-06-26,27` and its like, `Some(None)` for a year or month alone, `None` if it is no date.
fn last_day(value: &str) -> Option<Option<Date>> {
    let day_of = |text: &str| match date::read(text)?.readings().as_slice() {
        [When::Day(day)] => Some(Some(*day)),
        [When::Local(local)] => Some(Some(local.date())),
        [When::Instant(_)] => Some(text.get(..10)?.parse().ok()),
        _ => Some(None),
    };
    let value = cells::plain(value);
    if date::read(&value).is_some_and(|cell| cell != DateCell::Partial) {
        return day_of(&value);
    }
    let mut last: Option<Option<Date>> = None;
    let parts = pattern!(r",|、|~|〜|\.\.| - | to ").split(&value).map(str::trim);
    // Some servers put a comma between a date and its time.
    for part in parts.filter(|part| !pattern!("^[0-9]{1,2}:[0-9:]+$").is_match(part)) {
        let numbers: Option<Vec<i8>> =
            part.trim_end_matches('日').split(['-', '/', '.', '月']).map(|number| number.parse().ok()).collect();
        last = Some(match (last, numbers.as_deref()) {
            (Some(Some(before)), Some(&[day])) => {
                Some(before.with().day(day).build().ok()?).filter(|&day| day >= before)
            }
            (Some(Some(before)), Some(&[month, day])) => {
                Some(Date::new(before.year() + i16::from(month < before.month()), month, day).ok()?)
            }
            (Some(None), Some(_)) => None,
            _ => day_of(part).or_else(|| {
                pattern!("[0-9]{4}")
                    .is_match(part)
                    .then_some(None)
                    .filter(|_| !pattern!("^[0-9./-]+$").is_match(part) || part.ends_with("00"))
            })?,
        });
    }
    last
}

fn unreadable(name: &str, code: &'static str, value: &str) -> Rejected {
    let value = excerpt(value);
    Rejected::invalid(code, text!("{name}[{value}] cannot be read.", "{name}[{value}] を読み取れません。"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fox_scales_its_komi() {
        let read = ["650", "750", "50", "375", "325", "3.75"].map(|value| fox_komi(value).map(Komi::points));
        assert_eq!(read, [6.5, 7.5, 0.5, 7.5, 6.5, 7.5].map(Some));
        assert_eq!(["6.5", "0", "25", "-99.50", "50.0", "99"].map(fox_komi), [None; 6]);
    }

    #[test]
    fn a_range_of_days_gives_its_last() {
        let day = |value| last_day(value).unwrap().map(|day| day.to_string()).unwrap_or_default();
        assert_eq!(
            ["2000-9-4", "2017.06.21 19:43", "2014-06-26,27"].map(day),
            ["2000-09-04", "2017-06-21", "2014-06-27"]
        );
        assert_eq!(
            ["1996-12-27,28,1997-01-03,04", "1938-12-26,01-04", "2014-06-26..28"].map(day),
            ["1997-01-04", "1939-01-04", "2014-06-28"]
        );
        assert_eq!(["1996", "1996-05", "1996-05,06", "1996-00-00", "Spring 1846"].map(day), [""; 5]);
        assert_eq!(["2026-02-30", "yesterday"].map(last_day), [None; 2]);
    }
}
