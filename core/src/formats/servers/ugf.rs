//! Pandanet's UGF and UGI: sections such as `[Header]`, with lines of `Key=value`, and `[Data]`, with the moves.

use encoding_rs::{Encoding, SHIFT_JIS};

use super::{Record, board_in, day_in, handicap_in, komi_in, lines, several_games, unreadable_move, unreadable_result};
use crate::formats::Rejected;
use crate::formats::cells::pattern;
use crate::formats::moves::Moves;
use crate::handicap::Color;
use crate::points::result::{GameResult, Margin};
use crate::text::text;

pub fn is_likely(text: &str) -> bool {
    pattern!(r"(?i)^(?:#[^\r\n]*[\r\n]\s*)*\[Header\]").is_match(text)
}

pub fn encoding(ascii: &str) -> Option<&'static Encoding> {
    (fields(ascii, "Lang") == ["SJIS"]).then_some(SHIFT_JIS)
}

pub fn read(text: &str) -> Result<Record<'_>, Rejected> {
    if fields(text, "Crypt").first().is_some_and(|&method| method != "0") {
        let message = text!(
            "An encrypted UGF record cannot be read. Open it, and save it as SGF.",
            "暗号化された UGF の棋譜は読み込めません。開いて、SGF で保存し直してください。"
        );
        return Err(Rejected::invalid("bad_value", message));
    }
    if lines(text).filter(|line| is_the_heading(line, "[Header]")).count() > 1 {
        return Err(several_games());
    }
    if !lines(text).any(|line| is_the_heading(line, "[Data]")) {
        return Err(Rejected::cut_short());
    }
    let field = |key, index: usize| fields(text, key).get(index).copied().filter(|field| !field.is_empty());
    let board = field("Size", 0).map_or(Ok(19), board_in)?;
    let announced = field("Moves", 0).and_then(|count| count.parse().ok()).unwrap_or(0);
    Ok(Record {
        // The fields after the rank have the player's mail address.
        players: ["PlayerB", "PlayerW"]
            .map(|key| (field(key, 0).unwrap_or_default(), field(key, 1).unwrap_or_default())),
        result: result(field("Winner", 0).unwrap_or_default(), field("Winner", 1).unwrap_or_default())?,
        day: field("Date", 2).or(field("Date", 0)).map(day_in).transpose()?,
        handicap: field("Hdcp", 0).map(handicap_in).transpose()?,
        komi: field("Hdcp", 1).map(|komi| komi_in(komi, 1.0)).transpose()?,
        board,
        moves: moves(text, announced, board, field("CoordinateType", 0) == Some("IGS"))?,
        open_ended_from: (announced == 0)
            .then(|| [0, 1].map(|index| field("Date", index).unwrap_or_default()).join(" ")),
    })
}

fn is_the_heading(line: &str, heading: &str) -> bool {
    line.trim().eq_ignore_ascii_case(heading)
}

fn section<'a>(text: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    let rest = lines(text).skip_while(|line| !is_the_heading(line, heading)).skip(1).map(str::trim);
    rest.take_while(|line| !line.starts_with('[')).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn fields<'a>(text: &'a str, key: &str) -> Vec<&'a str> {
    let mut settings = section(text, "[Header]").filter_map(|line| line.split_once('='));
    let found = settings.find(|(name, _)| name.eq_ignore_ascii_case(key));
    found.map(|(_, value)| value.splitn(5, ',').map(str::trim).collect()).unwrap_or_default()
}

fn result(winner: &str, manner: &str) -> Result<Option<GameResult<Color>>, Rejected> {
    let color = match winner {
        "B" => Color::Black,
        "W" => Color::White,
        "D" => return Ok(Some(GameResult::Jigo)),
        "N" | "A" | "P" | "O" | "E" => return Ok(None),
        _ => return Err(unreadable_result(winner)),
    };
    Ok(Some(match manner {
        "C" => GameResult::Win(color, Some(Margin::Resignation)),
        "F" => GameResult::Forfeit(color),
        _ if !manner.chars().all(|letter| letter.is_ascii_graphic()) => return Err(unreadable_result(manner)),
        _ => GameResult::Win(color, manner.parse().ok().and_then(Margin::score)),
    }))
}

fn moves(text: &str, announced: usize, board: i32, counts_rows_from_below: bool) -> Result<Moves, Rejected> {
    let (mut moves, mut found) = (Moves::default(), 0);
    for line in section(text, "[Data]") {
        let parts = pattern!(r"^([A-Z])([A-Z]),([A-Z])[A-Z0-9]*,([0-9]+),.").captures(line);
        let (_, [column, row, color, turn]) = parts.ok_or_else(|| unreadable_move(line))?.extract();
        let [column, row] = [column, row].map(|letter| i32::from(letter.as_bytes()[0] - b'A'));
        let point = [column, if counts_rows_from_below { board - 1 - row } else { row }];
        found += 1;
        match (color, turn) {
            // A handicap stone.
            (_, "0") => {}
            ("B", _) => moves.add_at(Color::Black, point, board),
            ("W", _) => moves.add_at(Color::White, point, board),
            _ => {}
        }
    }
    if found < announced { Err(Rejected::cut_short()) } else { Ok(moves) }
}
