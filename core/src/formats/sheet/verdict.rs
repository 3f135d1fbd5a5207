//! Who won a row's game. A sheet may say so in several columns, and they must agree.

use super::body::Body;
use super::field::Field;
use super::grid::FORMULA_ZERO;
use super::row::Row;
use super::survey::Signs;
use crate::formats::cells::result::{self, ResultCell};
use crate::formats::{Player, Rejected, cells};
use crate::handicap::Color;
use crate::names;
use crate::points::result::GameResult;
use crate::text::{Text, excerpt, text};

/// A result in which the winner is the first player or the second, if that is known.
type Seated = GameResult<Option<u8>>;

pub struct Verdict {
    pub result: Seated,
    /// Which player had Black.
    pub black: Option<u8>,
    /// A winner who is not spelled like either player.
    pub winner_name: Option<String>,
}

/// What the sheet's columns as a whole make of a letter or a number.
#[derive(Clone, Copy)]
pub struct Reading {
    results: Signs,
    winners: Signs,
    /// Whether any player is given by a number.
    has_card_numbers: bool,
}

impl Reading {
    pub fn of(body: &Body<'_>) -> Self {
        let signs = |is_wanted: fn(Field) -> bool| {
            body.survey
                .signs_of(body.read_columns.iter().filter(|(_, field)| is_wanted(*field)).map(|(index, _)| *index))
        };
        Self {
            results: signs(|field| field.is_a_result() && field != Field::Game),
            winners: signs(|field| matches!(field, Field::Winner | Field::Loser)),
            has_card_numbers: signs(|field| field.names_a_person() && !field.tells_who_won()).has_numbers(),
        }
    }

    /// A formula's 0 is a loss only among 1s. Elsewhere it is an empty cell.
    fn loss_by_formula(self, row: &Row<'_>, field: Field) -> Option<&'static str> {
        (field.is_a_result() && self.results.are_scores() && row.typed(field) == Some(FORMULA_ZERO)).then_some("0")
    }

    pub fn has_a_loss_by_formula(self, row: &Row<'_>) -> bool {
        self.loss_by_formula(row, Field::Result).is_some()
    }
}

/// `own_result` is the text of the column `result`, or that part of a cell.
pub fn read(
    row: &Row<'_>,
    own_result: Option<&str>,
    pair: [Field; 2],
    players: &[Player; 2],
    reading: Reading,
) -> Result<Verdict, Rejected> {
    let black = match pair[0] {
        Field::Black => Some(0),
        Field::Winner => [(Field::Black, 0), (Field::White, 1)]
            .into_iter()
            .find_map(|(field, other)| Some(seat_named(row.get(field)?, players)? ^ other)),
        _ => row.value(Field::Color, result::color)?.map(|color| u8::from(color == Color::White)),
    };
    let mut reader = Reader { row, pair, players, reading, black, winner_name: None };
    let mut statements = Vec::new();
    let fields =
        [Field::Result, Field::OpponentResult, Field::BlackResult, Field::WhiteResult, Field::Winner, Field::Loser];
    for field in fields.into_iter().filter(|field| !pair.contains(field)) {
        let cell = if field == Field::Result { own_result } else { row.get(field) };
        if let Some(cell) = cell.or(reading.loss_by_formula(row, field)) {
            statements.push(reader.statement(field, cells::label(cell))?);
        }
    }
    statements.extend(row.value(Field::Manner, result::manner)?.map(|manner| manner.map(|()| None)));
    statements.extend(row.value(Field::Draw, cells::tick)?.filter(|&is_drawn| is_drawn).map(|_| GameResult::Jigo));
    statements
        .extend(row.value(Field::Forfeit, cells::tick)?.filter(|&is_so| is_so).map(|_| GameResult::Forfeit(None)));
    let is_a_forfeit =
        |note: &&str| matches!(*note, "不戦勝" | "不戦敗" | "不戦" | "不戦勝ち" | "forfeit" | "walkover");
    let has_a_winner = pair[0] == Field::Winner || !statements.is_empty();
    statements.extend(
        row.typed(Field::Note).filter(is_a_forfeit).filter(|_| has_a_winner).map(|_| GameResult::Forfeit(None)),
    );
    // With the players under winner and loser, a result can add to that or say that neither won.
    if pair[0] == Field::Winner && statements.iter().all(|result| result.winner().is_some()) {
        statements.push(GameResult::Win(Some(0), None));
    }

    let (&first, others) = statements.split_first().ok_or_else(Rejected::no_result)?;
    let result = others.iter().try_fold(first, |earlier, &next| agreed(earlier, next)).ok_or_else(|| {
        bad_result(text!("The row's columns disagree about who won.", "この行の列どうしで勝敗が食い違っています。"))
    })?;
    if result.winner() == Some(None) && reader.winner_name.is_none() {
        return Err(bad_result(text!("The row does not say who won.", "どちらが勝ったのか分かりません。")));
    }
    Ok(Verdict { result, black: reader.black, winner_name: reader.winner_name })
}

struct Reader<'a> {
    row: &'a Row<'a>,
    pair: [Field; 2],
    players: &'a [Player; 2],
    reading: Reading,
    black: Option<u8>,
    winner_name: Option<String>,
}

impl Reader<'_> {
    fn statement(&mut self, field: Field, cell: &str) -> Result<Seated, Rejected> {
        if matches!(field, Field::Winner | Field::Loser) {
            return self.naming(field, cell);
        }
        match self.result_in(field, cell)? {
            Some(ResultCell::Unfinished) => Err(Rejected::no_result()),
            Some(ResultCell::Bye) => Err(Rejected::bye()),
            Some(ResultCell::ByColor(result)) => self.by_color(result),
            Some(ResultCell::Manner(manner)) => Ok(manner.map(|()| None)),
            Some(ResultCell::Own(result)) => self.own(field, cell, result),
            None => self.with_a_name(cell).ok_or_else(|| self.row.unreadable(field)),
        }
    }

    /// A cell of the column `winner` or `loser`.
    fn naming(&mut self, field: Field, cell: &str) -> Result<Seated, Rejected> {
        let Reading { winners, has_card_numbers, .. } = self.reading;
        let is_loser = field == Field::Loser;
        // 0, 1 and 2 alone may be seats, colours or scores.
        if winners.has_numbers() && !winners.other_number && !has_card_numbers && result::score(cell).is_some() {
            return if cell == "0" && winners.make_zero_jigo() {
                Ok(GameResult::Jigo)
            } else {
                Err(does_not_say(cell))
            };
        }
        // A name comes first, for a member may be called 勝 or White.
        if let Some(seat) = seat_named(cell, self.players) {
            return Ok(GameResult::Win(Some(seat ^ u8::from(is_loser)), None));
        }
        match result::read(cell) {
            _ if result::score(cell) == Some(0) && !winners.make_zero_jigo() => Err(does_not_say(cell)),
            _ if winners.letter_l && cells::is_among(&cells::compact(cell), "b w l") => Err(does_not_say(cell)),
            Some(ResultCell::Unfinished) => Err(Rejected::no_result()),
            Some(ResultCell::Bye) => Err(Rejected::bye()),
            Some(ResultCell::ByColor(result)) => {
                self.by_color(result.map(|color| if is_loser { color.opposite() } else { color }))
            }
            _ if is_loser || cells::is_error(cell) => Err(self.row.unreadable(field)),
            _ => {
                self.winner_name = Some(cell.to_owned());
                Ok(GameResult::Win(None, None))
            }
        }
    }

    /// A cell of a column of results, where a letter or a number means what the other cells make of it.
    fn result_in(&self, field: Field, cell: &str) -> Result<Option<ResultCell>, Rejected> {
        let signs = self.reading.results;
        let own = |won| Ok(Some(ResultCell::Own(GameResult::Win(won, None))));
        if let Some(halves @ (0 | 2)) = result::score(cell) {
            return match halves {
                _ if signs.are_scores() => own(halves == 2),
                0 if signs.make_zero_jigo() => Ok(Some(ResultCell::ByColor(GameResult::Jigo))),
                _ => Err(does_not_say(cell)),
            };
        }
        let letter = if cell.len() <= 3 { cells::plain(cell) } else { "".into() };
        let has_colors = [Field::Black, Field::Winner].contains(&self.pair[0]);
        match &*letter {
            "b" | "w" | "l" if signs.letter_l && signs.color => Err(does_not_say(cell)),
            "w" if field != Field::Result || (!signs.color && (signs.own_loss || signs.own_win)) => own(true),
            "w" if !signs.color && !has_colors => Err(ambiguous(text!(
                "\"W\" may be a win or White. Write win or white.",
                "「W」が勝ちなのか白なのか分かりません。「勝」または「白勝ち」と書いてください。"
            ))),
            _ => Ok(result::read(cell)),
        }
    }

    /// `青木さんの中押し勝ち`, or a name alone.
    fn with_a_name(&mut self, cell: &str) -> Option<Seated> {
        if let Some(seat) = seat_named(cell, self.players) {
            return Some(GameResult::Win(Some(seat), None));
        }
        let (name, result) = result::with_a_name(cell)?;
        let may_mean = self.players.each_ref().map(|player| names::may_mean(&name, &player.name));
        match (seat_named(&name, self.players).or(only(may_mean)), result.winner()) {
            (Some(seat), _) => Some(result.map(|won| Some(seat ^ u8::from(!won)))),
            // The players may be given by card number.
            (None, Some(true)) => {
                self.winner_name = Some(name);
                Some(result.map(|_| None))
            }
            (None, _) => None,
        }
    }

    fn by_color(&mut self, result: GameResult<Color>) -> Result<Seated, Rejected> {
        let Some(color) = result.winner() else { return Ok(result.map(|_| None)) };
        let is_white = u8::from(color == Color::White);
        if self.pair[0] == Field::Winner {
            self.black.get_or_insert(is_white);
        }
        let black = self.black.ok_or_else(|| {
            ambiguous(text!(
                "The result names a colour, but the row does not say who had Black.",
                "結果が色で書かれていますが、どちらが黒番か分かりません。"
            ))
        })?;
        Ok(result.map(|_| Some(black ^ is_white)))
    }

    /// ○ and ● are the first player's, unless the heading says whose, or the players are under black and white.
    fn own(&mut self, field: Field, cell: &str, result: GameResult<bool>) -> Result<Seated, Rejected> {
        let whose = |color: Color| result.map(|won| if won { color } else { color.opposite() });
        match (field, self.pair[0]) {
            (Field::BlackResult, _) => self.by_color(whose(Color::Black)),
            (Field::WhiteResult, _) => self.by_color(whose(Color::White)),
            // Beside a winner's column, 中押し勝ち or 不戦勝 only says how.
            (Field::Result, Field::Black) if result.winner() == Some(true) && self.row.get(Field::Winner).is_some() => {
                Ok(result.map(|_| None))
            }
            (_, Field::Black) => {
                let cell = excerpt(cell);
                Err(ambiguous(text!(
                    "Beside black and white columns, \"{cell}\" does not say who won. Write B or W, or say that the column is Black's result (black_result).",
                    "黒番・白番の列がある表では「{cell}」がどちらの勝ちか分かりません。「黒勝ち」「白勝ち」と書くか、その列を「黒の勝敗」に指定してください。"
                )))
            }
            _ => Ok(result.map(|won| Some(u8::from(won == (field == Field::OpponentResult))))),
        }
    }
}

fn only(matches: [bool; 2]) -> Option<u8> {
    (matches[0] != matches[1]).then_some(u8::from(matches[1]))
}

/// The one player who is spelled this way.
fn seat_named(cell: &str, players: &[Player; 2]) -> Option<u8> {
    let by_key = || only(players.each_ref().map(|player| names::number_key(&player.name) == names::number_key(cell)));
    only(players.each_ref().map(|player| *player.name == *cell)).or_else(by_key)
}

/// All that two statements say, unless they contradict each other.
fn agreed(one: Seated, other: Seated) -> Option<Seated> {
    let (Some(mine), Some(theirs)) = (one.winner(), other.winner()) else { return (one == other).then_some(one) };
    if mine.zip(theirs).is_some_and(|(mine, theirs)| mine != theirs) {
        return None;
    }
    let fuller =
        if matches!(one, GameResult::Win(_, None)) || matches!(other, GameResult::Forfeit(_)) { other } else { one };
    Some(fuller.map(|_| mine.or(theirs)))
}

fn bad_result(message: Text) -> Rejected {
    Rejected::invalid("bad_result", message)
}

fn ambiguous(message: Text) -> Rejected {
    Rejected::invalid("ambiguous_result", message)
}

fn does_not_say(cell: &str) -> Rejected {
    let cell = excerpt(cell);
    ambiguous(text!(
        "In this column \"{cell}\" does not say who won. Write win, loss or jigo, or the winner's colour or name.",
        "この列の「{cell}」では勝敗が分かりません。「勝」「負」「持碁」か、勝った方の色か氏名を書いてください。"
    ))
}
