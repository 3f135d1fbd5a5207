//! A row of a roster.

use super::headings::Field;
use super::row::Row;
use super::survey::Survey;
use crate::formats::cells::{self, compact, is_among};
use crate::formats::{MemberRow, Rejected};
use crate::report::Status;
use crate::text::text;

pub fn read(row: &Row<'_>, survey: &Survey) -> Result<MemberRow, Rejected> {
    let owned = |field| row.get(field).map(str::to_owned);
    let parts: Vec<&str> = [Field::Surname, Field::GivenName].into_iter().filter_map(|field| row.get(field)).collect();
    let Some(name) =
        row.text(Field::Name).map(str::to_owned).or_else(|| Some(parts.join(" ")).filter(|name| !name.is_empty()))
    else {
        let has_details =
            [Field::Points, Field::Rank, Field::Reading].into_iter().any(|field| row.get(field).is_some());
        let reject = if has_details { Rejected::invalid } else { Rejected::skipped };
        return Err(reject("no_name", text!("The row has no name.", "氏名がありません。")));
    };
    let is_unranked =
        row.get(Field::Rank).is_some_and(|rank| is_among(&compact(rank), "なし 無 無級 未定 不明 ? none unranked"));
    let as_of = survey.date(row, Field::PointsAsOf)?.transpose().map_err(|doubt| Rejected(Status::Invalid, doubt))?;
    Ok(MemberRow {
        place: row.line.into(),
        name,
        number: row
            .get(if row.columns.has(Field::Number) { Field::Number } else { Field::Id })
            .map(|number| cells::label(number).to_owned()),
        reading: owned(Field::Reading),
        aliases: row.get(Field::Aliases).map(cells::list).unwrap_or_default(),
        rank: if is_unranked { None } else { row.value(Field::Rank, |rank| rank.parse().ok())? },
        points: row.value(Field::Points, cells::whole_number)?,
        points_as_of: as_of,
        note: row.text(Field::Note).map(str::to_owned),
        active: row.value(Field::Active, cells::flag)?,
        guest: row.value(Field::Guest, cells::flag)?,
        newcomer: row.value(Field::Newcomer, cells::flag)?,
    })
}
