//! A cell's value and style, as the text that it shows.

use std::borrow::Cow;

use calamine::{DataRef, ExcelDateTime};

use super::number_format::{NumberFormat, in_full};
use super::shown::{Position, Shown};
use crate::formats::draft::Crossing;
use crate::formats::sheet::grid::{FORMULA_ZERO, LONGEST_CELL};

/// Stands for a formula that a program wrote and no spreadsheet has worked out. No column reads it, or takes it for a name.
const UNCALCULATED: &str =
    "=? (a formula with no value: save the file in Excel / 未計算の数式です。Excel で保存し直してください)";

/// What matters of a cell's style.
#[derive(Debug, Clone, Default)]
pub struct Style {
    pub format: Option<NumberFormat>,
    pub crossing: Option<Crossing>,
}

/// The styles of an Excel sheet's cells, which calamine does not give with their values.
#[derive(Default)]
pub struct CellStyles {
    /// Only those whose style matters: each with its index, and whether some of its letters are struck through.
    cells: Vec<(Position, u32, bool)>,
    /// The first and last cell of a range round all that a conditional format may strike through.
    conditional: Option<(Position, Position)>,
}

impl CellStyles {
    /// Says whether it had to be kept.
    pub fn note(&mut self, position: Position, style: u32, has_struck_letters: bool, styles: &[Style]) -> bool {
        let matters = |style: &Style| style.format.is_some() || style.crossing.is_some();
        let is_kept = has_struck_letters || styles.get(style as usize).is_some_and(matters);
        self.cells.extend(is_kept.then_some((position, style, has_struck_letters)));
        is_kept
    }

    pub fn may_strike(&mut self, first: Position, last: Position) {
        let ((top, left), (bottom, right)) = self.conditional.unwrap_or((first, last));
        self.conditional = Some(((top.min(first.0), left.min(first.1)), (bottom.max(last.0), right.max(last.1))));
    }

    pub fn sorted(mut self) -> Self {
        self.cells.sort_unstable();
        self
    }

    pub fn show<'a>(&self, position: Position, value: DataRef<'a>, is_formula: bool, styles: &[Style]) -> Shown<'a> {
        let noted = self.cells.binary_search_by_key(&position, |cell| cell.0).ok().map(|index| self.cells[index]);
        let style = noted.and_then(|(_, style, _)| styles.get(style as usize));
        let is_within = |(first, last): &(Position, Position)| {
            (first.0..=last.0).contains(&position.0) && (first.1..=last.1).contains(&position.1)
        };
        let crossings = [
            style.and_then(|style| style.crossing),
            noted.filter(|&(.., has_struck_letters)| has_struck_letters).map(|_| Crossing::Struck),
            self.conditional.filter(is_within).map(|_| Crossing::Conditional),
        ];
        let text = text_of(value, is_formula, style.and_then(|style| style.format.as_ref()));
        Shown { text, crossing: crossings.into_iter().flatten().max() }
    }
}

/// A shared string may be used by any number of cells, so it is not copied.
pub fn text_of<'a>(value: DataRef<'a>, is_formula: bool, format: Option<&NumberFormat>) -> Cow<'a, str> {
    let number = |number: f64| match format.map_or_else(|| in_full(number), |format| format.show_number(number)) {
        shown if is_formula && number == 0.0 && shown.contains('0') => FORMULA_ZERO.into(),
        shown => shown.into(),
    };
    let words = |text: Cow<'a, str>| {
        let format = format.filter(|_| (1..LONGEST_CELL).contains(&text.len()));
        format.and_then(|format| format.show_text(&text)).map_or(text, Cow::Owned)
    };
    match value {
        DataRef::Empty if is_formula => UNCALCULATED.into(),
        DataRef::Empty => "".into(),
        DataRef::Int(whole) => number(whole as f64),
        DataRef::Float(value) => number(value),
        DataRef::Bool(flag) => flag.to_string().into(),
        DataRef::SharedString(text) => words(text.into()),
        DataRef::String(text) => words(text.into()),
        DataRef::DateTimeIso(text) => text.into(),
        DataRef::DurationIso(text) => {
            text.parse().map_or(text, |time: jiff::SignedDuration| clock(time.as_secs())).into()
        }
        DataRef::DateTime(moment) => date_or_time(&moment).into(),
        DataRef::Error(error) => error.to_string().into(),
    }
}

fn clock(seconds: i64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn date_or_time(moment: &ExcelDateTime) -> String {
    let seconds = (moment.as_f64() * 86_400.0).round() as i64;
    match moment.as_f64() {
        0.0..2.0 => clock(seconds),
        2.0..400_000.0 => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            if seconds % 86_400 == 0 && hour == 0 { date } else { format!("{date} {hour}:{minute:02}:{second:02}") }
        }
        serial => serial.to_string(),
    }
}
