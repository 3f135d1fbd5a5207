//! The key to a table's marks, such as `凡例 ○ 勝ち ● 負け`. It is neither a header nor a game.

use super::grid::Area;
use crate::formats::Read;
use crate::formats::cells::{compact, pattern};
use crate::text::text;

const MOST_CELLS: usize = 16;

/// Refuses a sheet whose marks do not mean what they usually do.
pub fn leave_out<'g>(sheet: Area<'g>) -> Read<Area<'g>> {
    let mut rows = Vec::new();
    for index in 0..sheet.row_count() {
        match legend_on(&sheet, index) {
            None => rows.push(index),
            Some(legend) if is_reversed(&legend) => {
                let line = sheet.line_number(index);
                return Err(text!(
                    "Line {line} says that ● is a win or ○ a loss. Write ○ for a win and ● for a loss.",
                    "{line}行目では、●が勝ち、○が負けの印になっています。勝ちを○、負けを●に書き換えてください。"
                ));
            }
            Some(_) => {}
        }
    }
    Ok(sheet.with_rows(rows))
}

/// Its marks and words, and nothing between them.
fn legend_on(sheet: &Area<'_>, index: usize) -> Option<String> {
    let cells = || sheet.filled(index).map(|(_, cell)| cell);
    if !cells().next()?.starts_with(|c| "凡※注(（【○〇◯●×△勝負".contains(c)) || cells().nth(MOST_CELLS).is_some()
    {
        return None;
    }
    let text = compact(&cells().collect::<String>()).replace(|c| "凡例※注印は()【】:=.・、。,/-→".contains(c), "");
    let legend = pattern!(
        "^(?:(?:[○〇◯●×△□■](?:不戦[勝敗負]|[勝負敗]|持碁|ジゴ|引き?分|未対局)[ちけ利]?)+|(?:(?:不戦[勝敗負]|[勝負敗]|持碁|ジゴ|引き?分|未対局)[ちけ利]?[○〇◯●×△□■])+)$"
    );
    legend.is_match(&text).then_some(text)
}

fn is_reversed(legend: &str) -> bool {
    let has_the_mark_first = !legend.starts_with(char::is_alphabetic) || legend.starts_with('〇');
    let reversed = if has_the_mark_first {
        pattern!("[●×]勝|[○〇◯][負敗]")
    } else {
        pattern!("勝[ち利]?[●×]|[負敗]け?[○〇◯]")
    };
    reversed.is_match(legend)
}
