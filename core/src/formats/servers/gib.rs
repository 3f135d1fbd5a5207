//! Tygem's GIB: a header of lines such as `\[KEY=value\]`, and then the moves.

use super::{Record, board_in, day_in, handicap_in, komi_in, lines, several_games, unreadable_move, unreadable_result};
use crate::formats::Rejected;
use crate::formats::cells::pattern;
use crate::formats::moves::Moves;
use crate::handicap::{Color, Komi};
use crate::points::result::{GameResult, Margin};

pub const START: &str = "\\HS";

struct Header<'a>(&'a str);

pub fn read(text: &str) -> Result<Record<'_>, Rejected> {
    let (header, rest) = text.split_once("\\HE").ok_or_else(Rejected::cut_short)?;
    let (play, after) = rest.split_once("\\GE").ok_or_else(Rejected::cut_short)?;
    if after.contains(START) {
        return Err(several_games());
    }
    let header = Header(header);
    let board = header.item("GAMEINFOMAIN", "LINE").map_or(Ok(19), board_in)?;
    let setup = lines(play).find_map(|line| line.strip_prefix("INI ")).unwrap_or_default();
    Ok(Record {
        players: [
            header.player("GAMEBLACKNAME", "BUSERINFO", "BID"),
            header.player("GAMEWHITENAME", "WUSERINFO", "WID"),
        ],
        result: header.result()?,
        day: header
            .item("GAMEINFOSUB", "GDATE")
            .map(day_in)
            .transpose()?
            .or_else(|| day_in(header.value("GAMEDATE")?).ok()),
        handicap: Some(handicap_in(setup.split_whitespace().nth(2).unwrap_or_default())?),
        komi: header.komi()?,
        open_ended_from: None,
        board,
        moves: moves(play, board)?,
    })
}

impl<'a> Header<'a> {
    fn value(&self, key: &str) -> Option<&'a str> {
        let start = format!("\\[{key}=");
        let (value, _) = self.0.split_once(&start)?.1.split_once("\\]")?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    /// Some values are lists, as `GRLT:0,ZIPSU:120` is.
    fn item(&self, key: &str, name: &str) -> Option<&'a str> {
        self.value(key)?.split(',').find_map(|item| item.trim_start().strip_prefix(name)?.strip_prefix(':'))
    }

    /// Older files have garbage in the list, and newer ones have nothing else.
    fn player(&self, key: &str, list: &str, item: &str) -> (&'a str, &'a str) {
        let Some(written) = self.value(key) else { return (self.item(list, item).unwrap_or_default(), "") };
        written.strip_suffix(')').and_then(|named| named.rsplit_once('(')).unwrap_or((written, ""))
    }

    fn result(&self) -> Result<Option<GameResult<Color>>, Rejected> {
        let tenths = self.item("GAMEINFOMAIN", "ZIPSU").and_then(|tenths| tenths.parse::<f64>().ok());
        let score = tenths.and_then(|tenths| Margin::score(tenths / 10.0));
        Ok(Some(match self.item("GAMEINFOMAIN", "GRLT").unwrap_or_default() {
            "0" => GameResult::Win(Color::Black, score),
            "1" => GameResult::Win(Color::White, score),
            "2" => GameResult::Jigo,
            "3" => GameResult::Win(Color::Black, Some(Margin::Resignation)),
            "4" => GameResult::Win(Color::White, Some(Margin::Resignation)),
            "5" => GameResult::Forfeit(Color::Black),
            "6" => GameResult::Forfeit(Color::White),
            "7" => GameResult::Win(Color::Black, Some(Margin::Time)),
            "8" => GameResult::Win(Color::White, Some(Margin::Time)),
            "255" => return Ok(None),
            code => return Err(unreadable_result(code)),
        }))
    }

    /// What Black gives is in tenths, and what White gives in whole points.
    fn komi(&self) -> Result<Option<Komi>, Rejected> {
        let [Some(by_black), Some(by_white)] = ["GONGJE", "DUM"].map(|name| self.item("GAMEINFOMAIN", name)) else {
            return Ok(None);
        };
        Ok(Some(Komi::from_halves(komi_in(by_black, 10.0)?.halves() - komi_in(by_white, 1.0)?.halves())))
    }
}

fn moves(play: &str, board: i32) -> Result<Moves, Rejected> {
    let mut moves = Moves::default();
    for line in lines(play).filter(|line| line.starts_with("STO")) {
        let parts = pattern!(r"^STO +[0-9]+ +[0-9]+ +([12]) +(-?[0-9]{1,3}) +(-?[0-9]{1,3})\s*$").captures(line);
        let (_, [color, column, row]) = parts.ok_or_else(|| unreadable_move(line))?.extract();
        let color = if color == "1" { Color::Black } else { Color::White };
        moves.add_at(color, [column, row].map(|line| line.parse().expect("it has three digits at most")), board);
    }
    Ok(moves)
}
