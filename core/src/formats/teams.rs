//! A list of teams, from a workbook or from text.

pub use super::sheet::team_list::{ListedPlayer, RESERVE, TeamList, no_team, on_line};
use super::sheet::{delimited, team_list, workbook};
use super::{Read, ReadOptions, START_OF_A_ZIP, START_OF_AN_XLS, archive, decode};
use crate::report::Format;
use crate::text::{excerpt, text};

/// In bytes. The largest field's list is far smaller.
pub const LARGEST_LIST: usize = 2 << 20;

/// Of a workbook, the sheets that have headings are read, or else the first. Where they are several, each is a class.
pub fn read(bytes: &[u8], options: &ReadOptions) -> Read<TeamList> {
    if bytes.len() > LARGEST_LIST {
        return Err(text!("A list of teams may have 2 MiB at most.", "チームの一覧は 2 MiB までです。"));
    }
    let mut sheets = if bytes.starts_with(START_OF_AN_XLS) {
        workbook::grids(bytes, Format::Xls)?
    } else if bytes.starts_with(START_OF_A_ZIP) {
        workbook::grids(bytes, archive::open(bytes)?.1)?
    } else {
        vec![(String::new(), delimited::grid_of_a_list(&decode(bytes, options).0)?)]
    };
    sheets.retain(|(_, grid)| grid.row_count() > 0);
    sheets.sort_by_cached_key(|(_, grid)| !team_list::has_headings(grid));
    let (mut list, count) =
        (TeamList::default(), sheets.partition_point(|(_, grid)| team_list::has_headings(grid)).max(1));
    for (index, (name, grid)) in sheets.iter().enumerate() {
        match index < count {
            true => team_list::read(grid, Some(name.as_str()).filter(|_| count > 1), &options.ranks, &mut list)?,
            false => list.passed_over.push(name.clone()),
        }
    }
    if list.players.is_empty() {
        let passed_over = excerpt(&list.passed_over.join(", "));
        let cause = text!(
            "No player was found. Write each team on a line, its name first and then its players, with commas between.",
            "選手が見つかりません。1行に1チームずつ、チーム名、主将、副将…の順に「、」で区切って書いてください。"
        );
        let rest = text!(
            "Passed over, as struck through, hidden or no player: {passed_over}",
            "取り消し線・非表示などで読まなかった部分：{passed_over}"
        );
        return Err(if passed_over.is_empty() { cause } else { cause.then(&rest) });
    }
    Ok(list)
}
