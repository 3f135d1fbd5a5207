//! One part of the report.

use jiff::civil::Date;

use crate::formats::export::Cell;
use crate::http::display::words;
use crate::ledger::Context;
use crate::model::Amount;
use crate::text::{Language, Text};

pub struct Table {
    pub heading: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

/// A page shows it in words, and a sheet keeps it as a number or a date.
pub enum Value {
    Blank,
    Text(String),
    Count(i64),
    Change(i64),
    Rate(f64),
    Money(Amount),
    Day(Date),
}

impl Table {
    /// A bar parts the columns.
    pub fn new(context: &Context, heading: Text, columns: Text) -> Self {
        let columns = columns.get(context.language()).split('|').map(str::to_owned).collect();
        Self { heading: heading.say(context.language()), columns, rows: Vec::new() }
    }

    /// So that nothing stands in it that the club does not use.
    pub fn without_blank_columns(mut self) -> Self {
        for index in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| matches!(row[index], Value::Blank)) {
                self.columns.remove(index);
                self.rows.iter_mut().for_each(|row| _ = row.remove(index));
            }
        }
        self
    }

    pub fn has_figures_in(&self, column: &usize) -> bool {
        self.rows.iter().any(|row| row[*column].is_a_figure())
    }

    pub fn as_a_sheet(&self) -> Vec<Vec<Cell>> {
        let headings = self.columns.iter().map(|heading| heading.as_str().into()).collect();
        [headings].into_iter().chain(self.rows.iter().map(|row| row.iter().map(Value::as_a_cell).collect())).collect()
    }
}

impl Value {
    pub fn is_a_figure(&self) -> bool {
        !matches!(self, Self::Blank | Self::Text(_) | Self::Day(_))
    }

    pub fn in_words(&self, language: &Language) -> String {
        match self {
            Self::Blank => String::new(),
            Self::Text(text) => text.clone(),
            Self::Count(count) => count.to_string(),
            Self::Change(change) => words::signed(change),
            Self::Rate(rate) => words::percent(rate),
            Self::Money(amount) => words::money(*language, amount),
            Self::Day(day) => words::short_date(*language, day),
        }
    }

    fn as_a_cell(&self) -> Cell {
        match *self {
            Self::Blank => Cell::Blank,
            Self::Text(ref text) => text.as_str().into(),
            Self::Count(number) | Self::Change(number) => number.into(),
            Self::Rate(rate) => Cell::Rate(rate),
            Self::Money(amount) => Cell::Number(amount.as_a_number()),
            Self::Day(day) => Cell::Date(day),
        }
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        if text.is_empty() { Self::Blank } else { Self::Text(text) }
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Count(count as i64)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Blank, Into::into)
    }
}
