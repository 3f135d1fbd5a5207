//! Lists and tables with no dates of their own, each under a title such as 1月10日 例会.

use jiff::civil::Date;
use std::collections::{BTreeMap, HashMap, HashSet};

use arcstr::ArcStr;

use super::dates::{self, Dated, Habits};
use super::grid::{Area, Line};

use crate::formats::cells::{marks, pattern, result};
use crate::formats::{GameRow, Place};

const MOST_CELLS: usize = 3;
const LONGEST: usize = 300;
const MOST_FOOTERS: usize = 3;

/// A sheet, a table and a line.
type Position = (Option<ArcStr>, u16, u32);

/// `None` for a title that names several days.
#[derive(Debug, Default)]
pub struct DayTitles(BTreeMap<Position, Option<Dated>>);

impl DayTitles {
    /// Says whether the row is such a title.
    pub(super) fn take(&mut self, cells: &[&str], place: &Place, habits: Habits<'_>) -> bool {
        let filled = || cells.iter().copied().filter(|cell| !cell.is_empty());
        let is_of_another_day = |cell: &str| {
            cell.len() > LONGEST || pattern!("現在|時点|更新|作成|改訂|印刷|開始|から|より|まで|[〜～~]").is_match(cell)
        };
        if filled().nth(MOST_CELLS).is_some() || filled().any(is_of_another_day) {
            return false;
        }
        let date = match filled().flat_map(marks::dates_in).collect::<Vec<_>>()[..] {
            [] => return false,
            [typed] => dates::read_text(typed, Some((place.line, true)), habits),
            _ => None,
        };
        self.0.insert((place.file.clone(), place.table, place.line), date);
        true
    }

    pub fn last_day(&self) -> Option<Date> {
        self.0.values().flatten().filter_map(|date| Some(date.as_ref().ok()?.date())).max()
    }

    /// A file's only such date may be the day on which it was saved, so the games take theirs only if there are several.
    pub fn date(&self, games: &mut [Box<GameRow>]) {
        let day = |date: &Dated| date.as_ref().map(|when| when.date()).map_err(|doubt| doubt.written.clone());
        if self.0.values().map(|date| date.as_ref().map(day)).collect::<HashSet<_>>().len() < 2 {
            return;
        }
        let mut spans = HashMap::new();
        for Place { file, table, line } in games.iter().map(|game| game.place.clone()) {
            spans.entry((file, table)).or_insert((line, line)).1 = line;
        }
        for game in games.iter_mut().filter(|game| game.when.is_none() && game.rare().written_date.is_none()) {
            let Place { file, table, line } = game.place.clone();
            let (first, last) = spans[&(file.clone(), table)];
            let between = |from, to| self.0.range((file.clone(), table, from)..=(file.clone(), table, to));
            // Each day may be written under its games.
            let are_below = between(0, first).next().is_none() && between(last, u32::MAX).next().is_some();
            let title = if are_below { between(line, u32::MAX).next() } else { between(0, line).next_back() };
            if let Some((_, Some(date))) = title {
                dates::give(game, date.clone());
            }
        }
    }
}

/// The last lines of a table of entrants that have only a day. One with a name may have the date of that entrant's game.
pub(super) fn under<'g>(area: &Area<'g>) -> impl Iterator<Item = Line<'g>> {
    let is_about_a_day = |cell: &&str| {
        let is_a_label = pattern!("^(?:(?:実施|開催|対局|例会)日|日付|(?i:date))[:：]?$").is_match(cell);
        cell.is_empty() || is_a_label || (marks::dates_in(cell).next().is_some() && !result::has_a_mark(cell))
    };
    area.lines_from(area.row_count().saturating_sub(MOST_FOOTERS))
        .filter(move |line| line.cells.iter().all(is_about_a_day))
}
