//! The key to a table's marks, such as `凡例 ○ 勝ち ● 負け`. It is neither a header nor a game.

use super::grid::Area;
use crate::formats::Read;
use crate::formats::cells::{compact, pattern, result};
use crate::text::{Text, text};

const MOST_CELLS: usize = 16;
const LONGEST_CELL: usize = 300;
const MARKS: [char; 8] = ['○', '〇', '◯', '●', '×', '△', '□', '■'];

/// Refuses a sheet whose marks do not mean what they usually do.
pub fn leave_out<'g>(sheet: Area<'g>) -> Read<Area<'g>> {
    let (mut rows, mut unusual) = (Vec::new(), Vec::new());
    for index in 0..sheet.row_count() {
        let (remark, line) = (remark_on(&sheet, index).unwrap_or_default(), sheet.line_number(index));
        if !remark.is_empty() && pattern!("上の.{0,6}から見|縦に見").is_match(&remark) {
            return Err(is_turned_round(line));
        }
        match meanings_in(&remark) {
            None => rows.push(index),
            Some(meanings) => unusual.extend(meanings.into_iter().filter(is_unusual).map(|meaning| (line, meaning))),
        }
    }
    let rest = sheet.with_rows(rows);
    let has =
        |mark: char| (0..rest.row_count()).flat_map(|index| rest.filled(index)).any(|(_, cell)| cell.contains(mark));
    let Some(mark) = MARKS.into_iter().find(|&mark| unusual.iter().any(|(_, (own, _))| *own == mark) && has(mark))
    else {
        return Ok(rest);
    };
    let (line, (_, word)) = unusual.iter().find(|(_, (own, _))| *own == mark).expect("it was just found");
    Err(text!(
        "Line {line} says that {mark} means \"{word}\". Write ○ for a win, ● for a loss and △ for jigo, and anything else in words.",
        "{line}行目では、{mark} が「{word}」の印になっています。勝ちは○、負けは●、持碁は△とし、それ以外は言葉で書いてください。"
    ))
}

fn is_turned_round(line: u32) -> Text {
    text!(
        "Line {line} says that the marks are those of the player at the top. Write each for the player at the left.",
        "{line}行目では、上の欄の方から見た勝敗になっています。左の欄の方から見た勝敗に書き換えてください。"
    )
}

/// The text of a row that may explain the table, without its punctuation.
fn remark_on(sheet: &Area<'_>, index: usize) -> Option<String> {
    let cells = || sheet.filled(index).map(|(_, cell)| cell);
    let may_be_one = cells().next()?.starts_with(|c| MARKS.contains(&c) || "凡※注(（【勝負".contains(c))
        && cells().nth(MOST_CELLS).is_none()
        && cells().all(|cell| cell.len() <= LONGEST_CELL);
    may_be_one
        .then(|| compact(&cells().collect::<String>()).replace(|c| "凡例※注印は()【】:=.・、。,/-→".contains(c), ""))
}

/// Each mark with its word, if the remark has nothing else.
fn meanings_in(remark: &str) -> Option<Vec<(char, String)>> {
    let marks: Vec<char> = remark.chars().filter(|c| MARKS.contains(c)).collect();
    let words: Vec<&str> = remark.split(MARKS).filter(|word| !word.is_empty()).collect();
    let is_a_word = |word: &&str| word.chars().count() <= 8 && word.chars().all(char::is_alphabetic);
    let is_of_a_legend =
        |word: &&str| pattern!("^(?:不戦[勝敗負]|[勝負敗]|持碁|ジゴ|引き?分)[ちけ利]?$").is_match(word);
    (marks.len() == words.len() && words.iter().all(is_a_word) && words.iter().any(is_of_a_legend))
        .then(|| marks.into_iter().zip(words.into_iter().map(str::to_owned)).collect())
}

fn is_unusual((mark, word): &(char, String)) -> bool {
    result::read(&mark.to_string()) != result::read(word)
}
