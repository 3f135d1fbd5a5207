//! The year that a sheet's titles give to dates such as 1月10日.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use jiff::civil::Date;

use super::grid::Area;
use crate::formats::ReadOptions;
use crate::formats::cells::{self, marks, partial_date, pattern, person};

const MOST_CELLS_OF_A_TITLE: usize = 3;
const LONGEST_TITLE: usize = 300;

/// Few sheets need their titles, so those are looked for when first asked about.
pub struct Years<'a> {
    sheet_name: &'a str,
    sheet: &'a Area<'a>,
    has_tables_side_by_side: bool,
    year_starts_in: i8,
    titles: OnceCell<Titles>,
}

/// A sheet, cut at each title that has a year or a month.
struct Titles {
    sections: Vec<Section>,
    /// One for each year's title, and one for what comes before the first.
    months: Vec<Months>,
}

#[derive(Clone, Copy, Default)]
struct Section {
    first_line: u32,
    title: Title,
    /// An index into `Titles::months`.
    run: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Title {
    year: Option<i16>,
    /// 2025年度 runs into 2026.
    is_a_club_year: bool,
    month: Option<i8>,
}

/// Those of the dates under one year's title.
#[derive(Default)]
struct Months {
    last: Option<i8>,
    has_jumped: bool,
    has_early: bool,
    has_late: bool,
}

/// What is known of the year of one date.
pub struct Year {
    pub year: Option<i16>,
    /// Of the title, for a cell that has only a day.
    pub month: Option<i8>,
    /// The dates here may be of two years, so that one answer holds only for one month.
    pub may_pass_new_year: bool,
    /// Tells this part of the sheet from the others.
    pub part: usize,
}

impl<'a> Years<'a> {
    pub fn of(sheet_name: &'a str, sheet: &'a Area<'a>, has_tables_side_by_side: bool, options: &ReadOptions) -> Self {
        let year_starts_in = options.year_starts_in.unwrap_or(4);
        Self { sheet_name, sheet, has_tables_side_by_side, year_starts_in, titles: OnceCell::new() }
    }

    /// `month` is the date's own, if it has one.
    pub fn on_line(&self, line: u32, month: Option<i8>) -> Year {
        let Titles { sections, months } = self.titles.get_or_init(|| Titles::find(self));
        let Section { title, run, .. } = sections[sections.partition_point(|section| section.first_line <= line) - 1];
        let Months { has_jumped, has_early, has_late, .. } = months[run];
        let is_in_its_second_year =
            title.is_a_club_year && month.or(title.month).is_some_and(|month| month < self.year_starts_in);
        Year {
            year: title.year.map(|year| year + i16::from(is_in_its_second_year)),
            month: title.month,
            may_pass_new_year: has_jumped && has_early && has_late && !title.is_a_club_year,
            part: run,
        }
    }
}

impl Titles {
    fn find(&Years { sheet_name, sheet, has_tables_side_by_side, .. }: &Years<'_>) -> Self {
        let mut titles = Self { sections: vec![Section::default()], months: vec![Months::default()] };
        titles.begin(0, &[sheet_name]);
        for index in 0..sheet.row_count() {
            let cells: Vec<&str> =
                sheet.filled(index).map(|(_, cell)| cell).filter(|cell| cell.len() <= LONGEST_TITLE).collect();
            let months: Vec<i8> = cells
                .iter()
                .flat_map(|cell| marks::dates_in(cell))
                .filter_map(partial_date::month_without_a_year)
                .collect();
            if months.is_empty() && cells.len() <= MOST_CELLS_OF_A_TITLE {
                titles.begin(sheet.line_number(index), &cells);
            }
            months.into_iter().for_each(|month| titles.take(month));
        }
        // A title on the left then says nothing of the table on the right.
        if has_tables_side_by_side {
            let with_years = titles
                .sections
                .iter()
                .map(|section| Title { month: None, ..section.title })
                .filter(|title| title.year.is_some());
            let is_one_year = BTreeSet::from_iter(with_years).len() == 1;
            for section in &mut titles.sections {
                section.title =
                    Title { year: section.title.year.filter(|_| is_one_year), month: None, ..section.title };
            }
        }
        titles
    }

    fn begin(&mut self, first_line: u32, cells: &[&str]) {
        let Some(mut title) = title_in(cells) else { return };
        let above = *self.sections.last().expect("there is a first section");
        if title.year.is_some() {
            self.months.push(Months::default());
        } else {
            title = Title { month: title.month, ..above.title };
        }
        self.sections.push(Section { first_line, title, run: self.months.len() - 1 });
        title.month.into_iter().for_each(|month| self.take(month));
    }

    fn take(&mut self, month: i8) {
        let months = self.months.last_mut().expect("there is a first run");
        months.has_jumped |= months.last.replace(month).is_some_and(|last| !(-2..9).contains(&(month - last)));
        months.has_early |= month <= 4;
        months.has_late |= month >= 7;
    }
}

impl Year {
    /// `in_year` makes the date. A day of the week that is written with it must agree, and can decide between two years.
    pub fn settle<T>(
        &self,
        weekday: Option<jiff::civil::Weekday>,
        in_year: impl Fn(i16) -> Option<(Date, T)>,
    ) -> Option<T> {
        let year = self.year?;
        let years = match (self.may_pass_new_year, weekday) {
            (false, _) => year..=year,
            (true, Some(_)) => year - 1..=year + 1,
            (true, None) => return None,
        };
        years
            .filter_map(in_year)
            .find(|(day, _)| weekday.is_none_or(|weekday| day.weekday() == weekday))
            .map(|(_, dated)| dated)
    }
}

/// A whole date, as of the day on which the sheet was printed, is no title. Nor is the year of the club's founding.
/// Two years, or two months, are none.
fn title_in(cells: &[&str]) -> Option<Title> {
    let cells = cells
        .iter()
        .filter(|cell| !person::is_total(cell))
        .filter(|cell| !pattern!("(?i)創立|創設|設立|発足|結成|開設|since|founded|est\\.").is_match(cell))
        .map(|cell| cells::plain(cell));
    let text = cells
        .filter(|cell| !pattern!(r"[0-9][月/.-] ?[0-9]{1,2}(?:日|[/.-][0-9])").is_match(cell))
        .collect::<Vec<_>>()
        .join(" | ");
    let years = pattern!(
        r"(?:^|[^0-9a-z])((?:令和|平成|昭和|[rh]) ?(?:[0-9]{1,2}|元|[一二三四五六七八九十]{1,3}) ?年|(?:19|20)[0-9]{2} ?年?)(度)?"
    );
    let is_not_a_longer_number = |found: &regex::Captures<'_>| {
        !text[found.get_match().end()..]
            .starts_with(|c: char| c.is_ascii_digit() && !found[1].ends_with('年') && found.get(2).is_none())
    };
    let years = years
        .captures_iter(&text)
        .filter(is_not_a_longer_number)
        .filter_map(|found| Some((partial_date::year_named(&found[1])?, found.get(2).is_some())));
    let months = pattern!(r"(?:^|[^0-9])(1[0-2]|0?[1-9]) ?月")
        .captures_iter(&text)
        .filter_map(|found| found[1].parse::<i8>().ok());
    let (years, months) = (BTreeSet::from_iter(years), BTreeSet::from_iter(months));
    let (year, is_a_club_year) = years.first().copied().filter(|_| years.len() == 1).unzip();
    let title = Title {
        year,
        is_a_club_year: is_a_club_year == Some(true),
        month: months.first().copied().filter(|_| months.len() == 1),
    };
    (title != Title::default()).then_some(title)
}
