//! A club's table of ranks to the lines of its form, and back. A line is a stretch, such as "30k to 17k, one point each".

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::handicap::Rank;
use crate::http::web::posted::required;
use crate::input::{Fields, field};
use crate::limits::{MOST_POINTS, within};
use crate::points::ranks::{BadTable, ClubRank, MOST_RANKS, RankRow, RankTable, RowField, Stretch};
use crate::text::{Language, Text, text};

#[derive(Serialize, Deserialize)]
struct OwnRanks {
    own_ranks: bool,
    /// The points at which the weakest starts.
    ranks_from: Option<i64>,
    ranks: Vec<Line>,
}

#[derive(Deserialize)]
struct Choice {
    own_ranks: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Line {
    first: Option<String>,
    last: Option<String>,
    width: Option<i64>,
    start: Option<i64>,
    counts_as: Option<String>,
}

pub fn form_of(table: Option<&RankTable>, language: Language) -> Fields {
    let line = |Stretch { first, last, width, start, counts_as }| Line {
        first: Some(first.label(language)),
        last: (last != first).then(|| last.label(language)),
        width: Some(width),
        start,
        counts_as: counts_as.map(|rank| rank.label(language)),
    };
    Fields::showing(&OwnRanks {
        own_ranks: table.is_some(),
        ranks_from: Some(table.map_or(0, |table| table.rows()[0].from)),
        ranks: table.iter().flat_map(|table| table.stretches()).map(line).collect(),
    })
}

/// `None` for the usual ranks.
pub fn rows(fields: &Fields, language: Language) -> Result<Option<Vec<RankRow>>> {
    if !fields.read::<Choice>()?.own_ranks {
        return Ok(None);
    }
    let OwnRanks { ranks_from, ranks: lines, .. } = fields.read()?;
    let from = within(-MOST_POINTS..=MOST_POINTS)(ranks_from.unwrap_or(0));
    let mut from = from.map_err(|message| Error::invalid(field!(OwnRanks.ranks_from), message))?;
    let (mut rows, mut line_of_each, mut last) = (Vec::new(), Vec::new(), None);
    for (index, line) in lines.into_iter().enumerate().filter(|(_, line)| *line != Line::default()) {
        let stretch = line.read(index)?;
        let own = stretch.rows(from).map_err(|message| fault(index, field!(Line.last), message))?;
        from += own.len() as i64 * stretch.width;
        rows.extend(own);
        line_of_each.resize(rows.len(), index);
        last = Some(stretch);
        if rows.len() > MOST_RANKS {
            break;
        }
    }
    let table = RankTable::try_from(rows.clone()).map_err(|BadTable { place, message }| {
        let Some((row, field)) = place else { return fault(0, field!(Line.first), message) };
        let field = match field {
            RowField::Name => field!(Line.first),
            RowField::From => field!(Line.width),
            RowField::Start => field!(Line.start),
            RowField::CountsAs => field!(Line.counts_as),
        };
        let name = rows[row].name.label(language);
        fault(line_of_each[row], field, message.then(&text!("({name})", "（{name}）")))
    })?;
    // The table has no end, so all that it can keep of its last rank's width is the middle.
    let top = rows.len() - 1;
    if let Some(Stretch { width, start: None, .. }) = last.filter(|last| last.width != table.width(top)) {
        rows[top].start = Some(rows[top].from + width / 2);
    }
    Ok(Some(rows))
}

impl Line {
    fn read(self, index: usize) -> Result<Stretch> {
        let name = |field, typed: String| {
            typed.nfkc().collect::<String>().parse::<ClubRank>().map_err(|message| fault(index, field, message))
        };
        let first = required(&box_name(index, field!(Line.first)), self.first)?;
        let first = name(field!(Line.first), first)?;
        let width = within(1..=MOST_POINTS)(self.width.unwrap_or(1));
        let start = self.start.map(within(0..=MOST_POINTS)).transpose();
        let counts_as = self.counts_as.map(|rank| rank.parse::<Rank>()).transpose();
        Ok(Stretch {
            first,
            last: self.last.map_or(Ok(first), |last| name(field!(Line.last), last))?,
            width: width.map_err(|message| fault(index, field!(Line.width), message))?,
            start: start.map_err(|message| fault(index, field!(Line.start), message))?,
            counts_as: counts_as.map_err(|message| fault(index, field!(Line.counts_as), message))?,
        })
    }
}

fn box_name(line: usize, field: &str) -> String {
    format!("{}[{line}].{field}", field!(OwnRanks.ranks))
}

fn fault(line: usize, field: &str, message: impl Into<Text>) -> Error {
    let which = text!("Line {}.", "{}行目：", line + 1);
    Error::invalid(&box_name(line, field), which.then(&message.into()))
}
