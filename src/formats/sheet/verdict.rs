//! Who won a row's game. A sheet may say so in several columns, and they must agree.

use super::headings::Field;
use super::row::Row;
use super::survey::{Survey, score};
use crate::formats::cells::result::{self, ResultCell};
use crate::formats::{Player, Rejected, cells};
use crate::handicap::Color;
use crate::names;
use crate::points::result::GameResult;
use crate::text::{excerpt, text};

/// A result in which the winner is the first player or the second, if that is known.
type Seated = GameResult<Option<u8>>;

pub struct Verdict<'a> {
    pub result: Seated,
    /// Which player had Black.
    pub black: Option<u8>,
    /// A winner who is not spelled like either player.
    pub winner_name: Option<&'a str>,
}

pub fn read<'a>(
    row: &Row<'a>,
    layout: [Field; 2],
    players: &[Player; 2],
    survey: &Survey,
) -> Result<Verdict<'a>, Rejected> {
    let black = match layout[0] {
        Field::Black => Some(0),
        Field::Winner => [(Field::Black, 0), (Field::White, 1)]
            .into_iter()
            .find_map(|(field, other)| Some(seat_named(row.get(field)?, players)? ^ other)),
        _ => row.value(Field::Color, result::color)?.map(|color| u8::from(color == Color::White)),
    };
    let mut reader = Reader { row, layout, players, survey, black, winner_name: None };

    let mut result = None;
    for field in [Field::Result, Field::BlackResult, Field::WhiteResult, Field::Winner, Field::Loser] {
        let Some(cell) = row.get(field).filter(|_| !layout.contains(&field)).map(cells::label) else { continue };
        let said = reader.statement(field, cell)?;
        result = Some(result.map_or(Some(said), |earlier| agreed(earlier, said)).ok_or_else(contradiction)?);
    }
    // With the players under winner and loser, a result can add to that or say that neither won.
    if layout[0] == Field::Winner && result.is_none_or(|result| result.winner().is_some()) {
        let first_won = GameResult::Win(Some(0), None);
        result = Some(agreed(result.unwrap_or(first_won), first_won).ok_or_else(contradiction)?);
    }

    let result = result.ok_or_else(Rejected::no_result)?;
    if result.winner() == Some(None) && reader.winner_name.is_none() {
        return Err(Rejected::invalid(
            "bad_result",
            text!("The row does not say who won.", "どちらが勝ったのか分かりません。"),
        ));
    }
    Ok(Verdict { result, black: reader.black, winner_name: reader.winner_name })
}

struct Reader<'r, 'a> {
    row: &'r Row<'a>,
    layout: [Field; 2],
    players: &'r [Player; 2],
    survey: &'r Survey,
    black: Option<u8>,
    winner_name: Option<&'a str>,
}

impl<'a> Reader<'_, 'a> {
    fn statement(&mut self, field: Field, cell: &'a str) -> Result<Seated, Rejected> {
        let names_someone = matches!(field, Field::Winner | Field::Loser);
        let flip = u8::from(field == Field::Loser);
        // In a winner's column a name comes first, for a member may be called 勝 or White.
        let by_name = || seat_named(cell, self.players).map(|seat| GameResult::Win(Some(seat ^ flip), None));
        if let Some(result) = by_name().filter(|_| names_someone) {
            return Ok(result);
        }
        let is_letter_w = cell.len() <= 3 && cells::plain(cell) == "w";
        let is_own_column = field != Field::Result || self.layout[0] != Field::Black;
        let is_among_colors =
            field == Field::Result && (self.survey.has_b || [Field::Black, Field::Winner].contains(&self.layout[0]));
        let read = match result::read(cell) {
            _ if !names_someone && let Some(halves @ (0 | 2)) = score(cell) => match self.survey {
                Survey { has_other_number: false, has_one: true, .. } => {
                    Some(ResultCell::Own(GameResult::Win(halves == 2, None)))
                }
                Survey { has_other_number: false, .. } if is_among_colors => {
                    Some(ResultCell::ByColor(GameResult::Jigo))
                }
                _ => {
                    let cell = excerpt(cell);
                    let message = text!(
                        "\"{cell}\" does not say who won. Write win, loss or jigo.",
                        "「{cell}」では勝敗が分かりません。「勝」「負」「持碁」のいずれかで書いてください。"
                    );
                    return Err(Rejected::invalid("ambiguous_result", message));
                }
            },
            _ if is_letter_w
                && is_own_column
                && !names_someone
                && (field != Field::Result || (self.survey.has_l && !self.survey.has_b)) =>
            {
                Some(ResultCell::Own(GameResult::Win(true, None)))
            }
            _ if is_letter_w
                && is_own_column
                && !names_someone
                && self.layout[0] != Field::Winner
                && self.survey.has_l == self.survey.has_b =>
            {
                return Err(Rejected::invalid(
                    "ambiguous_result",
                    text!(
                        "\"W\" may be a win or White. Write win or white.",
                        "「W」が勝ちなのか白なのか分かりません。「勝」または「白勝ち」と書いてください。"
                    ),
                ));
            }
            read => read,
        };
        match read {
            Some(ResultCell::Unfinished) => Err(Rejected::no_result()),
            Some(ResultCell::Bye) => Err(Rejected::bye()),
            Some(ResultCell::ByColor(result)) => {
                self.by_color(result.map(|color| if flip == 1 { color.opposite() } else { color }))
            }
            Some(ResultCell::Manner(manner)) if !names_someone => Ok(manner.map(|()| None)),
            Some(ResultCell::Own(result)) if !names_someone => self.own(field, cell, result),
            _ if field == Field::Winner => {
                self.winner_name = Some(cell);
                Ok(GameResult::Win(None, None))
            }
            _ => by_name().filter(|_| field == Field::Result).ok_or_else(|| self.row.unreadable(field)),
        }
    }

    fn by_color(&mut self, result: GameResult<Color>) -> Result<Seated, Rejected> {
        let Some(color) = result.winner() else { return Ok(result.map(|_| None)) };
        let is_white = u8::from(color == Color::White);
        if self.layout[0] == Field::Winner {
            self.black.get_or_insert(is_white);
        }
        let black = self.black.ok_or_else(|| {
            let message = text!(
                "The result names a colour, but the row does not say who had Black.",
                "結果が色で書かれていますが、どちらが黒番か分かりません。"
            );
            Rejected::invalid("ambiguous_result", message)
        })?;
        Ok(result.map(|_| Some(black ^ is_white)))
    }

    /// ○ and ● are the first player's, unless the players are under black and white and the heading does not say whose.
    fn own(&mut self, field: Field, cell: &str, result: GameResult<bool>) -> Result<Seated, Rejected> {
        let whose = |color: Color| result.map(|won| if won { color } else { color.opposite() });
        match (field, self.layout[0], result) {
            (Field::BlackResult, ..) => self.by_color(whose(Color::Black)),
            (Field::WhiteResult, ..) => self.by_color(whose(Color::White)),
            // Beside a winner's column, 中押し勝ち or 不戦勝 only says how.
            (_, Field::Black, GameResult::Win(true, _) | GameResult::Forfeit(true))
                if self.row.get(Field::Winner).is_some() =>
            {
                Ok(result.map(|_| None))
            }
            (_, Field::Black, _) => {
                let (cell, heading) = (excerpt(cell), self.row.heading(field));
                Err(Rejected::invalid(
                    "ambiguous_result",
                    text!(
                        "Beside black and white columns, \"{cell}\" does not say who won. Write B or W, or import with columns=black_result:{heading} if it is Black's result.",
                        "黒番・白番の列がある表では「{cell}」がどちらの勝ちか分かりません。「黒勝ち」「白勝ち」と書くか、黒番の勝敗であれば見出しを「黒の勝敗」にしてください。"
                    ),
                ))
            }
            _ => Ok(result.map(|won| Some(u8::from(!won)))),
        }
    }
}

/// The one player who is spelled this way.
fn seat_named(cell: &str, players: &[Player; 2]) -> Option<u8> {
    let only = |matches: [bool; 2]| (matches[0] != matches[1]).then_some(u8::from(matches[1]));
    let by = |key: fn(&str) -> String| only(players.each_ref().map(|player| key(&player.name) == key(cell)));
    only(players.each_ref().map(|player| *player.name == *cell)).or_else(|| by(names::number_key))
}

/// All that two statements say, unless they contradict each other.
fn agreed(one: Seated, other: Seated) -> Option<Seated> {
    let (Some(mine), Some(theirs)) = (one.winner(), other.winner()) else { return (one == other).then_some(one) };
    if mine.zip(theirs).is_some_and(|(mine, theirs)| mine != theirs) {
        return None;
    }
    let fuller = if matches!(one, GameResult::Win(_, None)) { other } else { one };
    Some(fuller.map(|_| mine.or(theirs)))
}

fn contradiction() -> Rejected {
    Rejected::invalid(
        "bad_result",
        text!("The row's columns disagree about who won.", "この行の列どうしで勝敗が食い違っています。"),
    )
}
