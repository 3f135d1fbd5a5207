//! The NGF of WBaduk and Cyberoro: twelve lines in a fixed order, and then the moves.

use super::{
    Record, board_in, day_in, handicap_in, komi_in, lines, number, several_games, unreadable_move, unreadable_result,
};
use crate::formats::Rejected;
use crate::formats::cells::result::{self, ResultCell};
use crate::formats::cells::{self, pattern};
use crate::formats::moves::Moves;
use crate::handicap::{Color, Komi};
use crate::points::result::GameResult;
use crate::text::text;

const HEADER_LINES: usize = 12;

/// The second line is the board. Then comes a player with a rank, or the ninth line is a date.
pub fn is_likely(text: &str) -> bool {
    let has = |index: usize, pattern: &regex::Regex| lines(text).nth(index).is_some_and(|line| pattern.is_match(line));
    has(1, pattern!(r"^[0-9]{1,2}\s*$"))
        && (has(2, pattern!(r"^[^,\t]+ [0-9]{1,2}[^\s0-9,]{1,3}\s*$")) || has(8, pattern!(r"^[0-9]{8}(?: |$)")))
}

pub fn read(text: &str) -> Result<Record<'_>, Rejected> {
    let header = Vec::from_iter(lines(text).take(HEADER_LINES));
    let [_, board, white, black, _, handicap, _, komi, date, _, result, count] = header[..] else {
        return Err(Rejected::cut_short());
    };
    let (board, handicap, komi) = (board_in(board)?, handicap_in(handicap)?, komi_in(komi, 1.0)?);
    let komi = match (handicap, komi.halves()) {
        // The file drops the half point of an even game. Which way it rounds a reverse komi is not known.
        (0, ..0) => None,
        (0, halves) => Some(Komi::from_halves(halves | 1)),
        _ => Some(komi),
    };
    Ok(Record {
        players: [black, white].map(player),
        result: read_result(result)?,
        day: Some(day_in(date)?),
        handicap: Some(handicap),
        komi,
        board,
        moves: moves(text, number(|| text!("number of moves", "手数"), count)?, board)?,
        open_ended_from: None,
    })
}

fn player(line: &str) -> (&str, &str) {
    let line = line.trim();
    let with_a_rank = pattern!(r"^(.*)\s([0-9]{1,2}[^\s0-9]{1,3})$").captures(line);
    with_a_rank.map_or((line, ""), |found| found.extract::<2>().1.into())
}

/// The server adds the count after `>>`, and writes a margin as `34win`.
fn read_result(line: &str) -> Result<Option<GameResult<Color>>, Rejected> {
    let plain = cells::plain(line.split(">>").next().unwrap_or_default());
    let words =
        pattern!(r"(?i)^(black|white) (?:wins? by )?([0-9.]+) ?win$").replace(plain.trim_matches(['!', ' ']), "$1+$2");
    match result::read(&words) {
        _ if words.eq_ignore_ascii_case("progressing") => Ok(None),
        Some(ResultCell::Unfinished) => Ok(None),
        // A bare 0 is jigo in a sheet, and here a line that has slipped.
        Some(ResultCell::ByColor(result)) if result::score(&words).is_none() => Ok(Some(result)),
        _ => Err(unreadable_result(line)),
    }
}

fn moves(text: &str, announced: usize, board: i32) -> Result<Moves, Rejected> {
    let (mut moves, mut found) = (Moves::default(), 0);
    for line in lines(text).skip(HEADER_LINES).map(str::trim).filter(|line| line.starts_with("PM")) {
        let &[_, _, high, low, color @ (b'B' | b'W'), column, row, _, _] = line.as_bytes() else {
            return Err(unreadable_move(line));
        };
        if found > 0 && [high, low] == *b"AB" {
            return Err(several_games());
        }
        let color = if color == b'B' { Color::Black } else { Color::White };
        moves.add_at(color, [column, row].map(|letter| i32::from(letter) - i32::from(b'B')), board);
        found += 1;
    }
    if found < announced { Err(Rejected::cut_short()) } else { Ok(moves) }
}
