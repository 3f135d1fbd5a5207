//! A row of a roster.

use super::dates::Habits;
use super::headings::is_of_opening_points;
use crate::formats::cells::pattern;
use crate::model::Federation;
use crate::points::ranks::{ClubRank, Ranks};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

use super::dates::{self};
use super::field::Field;
use super::headings::marked_label;
use super::row::Row;
use super::survey::Survey;
use crate::formats::cells::person::{self, Nobody};
use crate::formats::cells::{self, compact, is_among, partial_date};
use crate::formats::{DateOrder, DuesPaid, MemberRow, Place, Rejected, YearRow};
use crate::model::Amount;
use crate::model::Details;
use crate::report::Status;
use crate::text::excerpt;
use crate::text::text;
use jiff::civil::Date;

pub fn read(
    row: &Row<'_>,
    place: &Place,
    survey: &Survey,
    habits: Habits<'_>,
    ranks: &Ranks,
) -> Result<MemberRow, Rejected> {
    let name = cells::one_line(&name(row)?).into_owned();

    let detail = |field| row.get(field).filter(|cell| !cells::is_error(cell));

    let as_of = dates::read(row, Field::PointsAsOf, habits)?.transpose();
    let number = detail(if row.columns.has(Field::Number) { Field::Number } else { Field::Id });
    let (groups, crossed_groups) = groups(row, survey)?;
    let (rank, diploma) = rank_and_diploma(row, ranks)?.unzip();
    let [latin_name, country, egd_pin, aga_id] = [Field::LatinName, Field::Country, Field::EgdPin, Field::AgaId]
        .map(|field| detail(field).map(|cell| cells::label(cell).to_owned()));
    let [joined_on, left_on] = [Field::JoinedOn, Field::LeftOn].map(|field| day(row, field, habits));
    Ok(MemberRow {
        place: place.clone(),
        name,
        number: number.map(|number| cells::label(number).nfkc().collect()),
        reading: detail(Field::Reading).map(|reading| cells::one_line(reading).into_owned()),
        aliases: detail(Field::Aliases).map(cells::list).unwrap_or_default(),
        rank,
        diploma: diploma == Some(true),
        points_are_opening: is_of_opening_points(&row.heading(Field::Points)),
        federation: Federation { latin_name, country, egd_pin, aga_id },
        crossed_out: row.crossing(),
        points: row.value(Field::Points, cells::whole_number)?,
        points_as_of: as_of.map_err(|doubt| Rejected(Status::Invalid, doubt.notice))?,
        pending: row.value(Field::Pending, cells::whole_number)?,
        rated_games: row.value(Field::RatedGames, |games| cells::whole_number(games).filter(|&games| games >= 0))?,
        run: row.value(Field::Run, cells::whole_number)?,
        guessed: row.value(Field::Guessed, cells::flag)?,
        not_on_site: row.value(Field::NotOnSite, cells::tick)? == Some(true),
        year: year(row, habits)?,
        note: row.words(Field::Note).map(str::to_owned),
        active: row.value(Field::Active, cells::flag)?,
        guest: row.value(Field::Guest, cells::flag)?,
        newcomer: row.value(Field::Newcomer, cells::flag)?,
        groups,
        crossed_groups,
        details: details(row)?,
        teacher: row.value(Field::Teacher, cells::flag)?,
        joined_on: joined_on.unwrap_or_default(),
        left_on: left_on.unwrap_or_default(),
        day_not_taken: left_on.err().or(joined_on.err()).map(excerpt),
    })
}

fn year(row: &Row<'_>, habits: Habits<'_>) -> Result<YearRow, Rejected> {
    let count = |field| {
        row.value(field, |cell| {
            cells::whole_number(cell.trim_end_matches(['勝', '敗'])).filter(|count| (0..=100_000).contains(count))
        })
    };
    let points = |cell: &str| cells::whole_number(cell).filter(|&points| crate::limits::points(points.into()).is_ok());
    let dues = |cell: &str| match (compact(cell).as_str(), cell.parse::<Amount>()) {
        (word, _) if is_among(word, "0 0円 x × ✕ 未 未納 なし no false unpaid") => Some(None),
        (word, _) if is_among(word, "免除 無料 exempt waived") => {
            Some(Some(DuesPaid { amount: Some(Amount::ZERO), ..DuesPaid::default() }))
        }
        (word, _) if is_among(word, "1 ○ 〇 ◯ ● ✓ ✔ レ 済 済み 納入済 納入済み 納 yes true paid") => {
            Some(Some(DuesPaid::default()))
        }
        // A day or a year in digits alone.
        (word, Ok(_)) if pattern!(r"^(?:20[0-9]{6}|[45][0-9]{3}[1-9]|20[1-4][1-9])$").is_match(word) => None,
        // 10 April, as well as an amount with decimals.
        (word, Ok(_)) if pattern!(r"^(?:[1-9]|1[0-2])\.(?:[12]?[1-9]|[1-3]0|31)$").is_match(word) => None,
        (_, Ok(amount)) => Some(Some(DuesPaid { amount: Some(amount), ..DuesPaid::default() })),
        _ if partial_date::month_without_a_year(cell).is_some() => {
            // Only a Japanese sheet is sure to have the month first.
            let order = (!row.heading(Field::YearDues).is_ascii()).then_some(DateOrder::Ymd);
            Some(Some(DuesPaid {
                month_and_day: Some(partial_date::month_and_day(cell, order)?),
                ..DuesPaid::default()
            }))
        }
        _ => day(row, Field::YearDues, habits).ok().map(|paid_on| Some(DuesPaid { paid_on, ..DuesPaid::default() })),
    };
    Ok(YearRow {
        wins: count(Field::YearWins)?,
        losses: count(Field::YearLosses)?,
        opening_points: row.value(Field::YearOpeningPoints, points)?,
        dues: row.value(Field::YearDues, dues)?.flatten(),
    })
}

/// `五段`, or `五段(免状)`. A club's own word comes first, though it be 無級.
fn rank_and_diploma(row: &Row<'_>, ranks: &Ranks) -> Result<Option<(ClubRank, bool)>, Rejected> {
    if let Some(rank) = row.text(Field::Rank).and_then(|cell| ranks.recall(cell).ok()) {
        return Ok(Some((rank, false)));
    }
    let is_unranked = |cell: &&str| is_among(&compact(cell), "なし 無 無級 未定 不明 ? none unranked");
    let Some(cell) = row.get(Field::Rank).filter(|cell| !is_unranked(cell)) else { return Ok(None) };
    let remark = pattern!(r"\s*[(（](免状?|認定|自己申告|申告)[)）]$").captures(cell);
    match ranks.recall(&cell[..remark.as_ref().map_or(cell.len(), |found| found.get_match().start())]) {
        Ok(rank) => Ok(Some((rank, remark.is_some_and(|found| found[1].starts_with('免'))))),
        Err(cause) if ranks.table().is_some() => Err(Rejected::invalid("bad_rank", cause)),
        Err(_) => Err(row.unreadable(Field::Rank)),
    }
}

/// An old roster often has only the year, which is no reason to keep its member out. The error is the cell.
fn day<'a>(row: &Row<'a>, field: Field, habits: Habits<'_>) -> Result<Option<Date>, &'a str> {
    match dates::read(row, field, habits) {
        Ok(None) => Ok(None),
        Ok(Some(Ok(when))) => Ok(Some(when.date())),
        Ok(Some(Err(_))) | Err(_) => Err(row.text(field).unwrap_or_default()),
    }
}

/// Those that the member is in, and is not in. A cell names groups, or ticks or crosses the one in its heading.
fn groups(row: &Row<'_>, survey: &Survey) -> Result<(Vec<String>, Vec<String>), Rejected> {
    let (mut groups, mut crossed) = (Vec::new(), Vec::new());
    for (index, cell) in row.every(Field::Group)? {
        match compact(cell).as_str() {
            "1" if survey.ticks_by_number(index) => groups.push(heading(row, index)),
            "0" if survey.ticks_by_number(index) => crossed.push(heading(row, index)),
            mark if is_among(mark, "○ 〇 ◯ ● ✓ ✔ ☑ レ はい あり yes true") => {
                groups.push(heading(row, index))
            }
            mark if is_among(mark, "× ✕ ☐ いいえ なし no none false") => crossed.push(heading(row, index)),
            _ => groups.extend(cells::list(cell)),
        }
    }
    Ok((groups, crossed))
}

/// Of two columns with one heading, the second is labelled `電話 2`.
fn details(row: &Row<'_>) -> Result<Details, Rejected> {
    let mut details = Details::new();
    for (index, cell) in row.every(Field::Detail)? {
        let label = heading(row, index);
        let before = row.columns.every(Field::Detail).filter(|&other| other < index && heading(row, other) == label);
        let label = match before.count() {
            0 => label,
            earlier => format!("{label} {}", earlier + 1),
        };
        details.insert(label, cell.to_owned());
    }
    Ok(details)
}

/// On one line. A column that has none is called by its position.
fn heading(row: &Row<'_>, index: usize) -> String {
    let written = row.header.headings[index].as_str();
    if written.is_empty() || row.header.lines.is_empty() {
        return format!("#{}", index + 1);
    }
    marked_label(written).unwrap_or(written).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn name(row: &Row<'_>) -> Result<String, Rejected> {
    // Two members in a row never share a name, so no mark here is a ditto.
    let name = row
        .typed(Field::Name)
        .filter(|_| row.is_ditto(Field::Name))
        .map(Cow::Borrowed)
        .or(row.name())
        .unwrap_or_default();
    // An exported member has a date for their points, and may be called anything.
    let is_exported = !name.is_empty() && row.get(Field::PointsAsOf).is_some() && !cells::is_error(&name);
    let halves = [Field::Surname, Field::GivenName].into_iter().filter_map(|field| row.text(field));
    if let Some(error) = halves.chain([&*name]).find(|half| cells::is_error(half)) {
        return Err(Rejected::error_for_a_name(error));
    }
    let nobody = if row.is_ditto(Field::Name) { Some(Nobody::Blank) } else { person::nobody(&name) };
    match nobody.filter(|_| !is_exported) {
        None if person::is_no_new_name(&name) && !is_exported => {
            let name = excerpt(&name);
            let reject = if row.get(Field::Points).or(row.get(Field::Rank)).is_some() {
                Rejected::invalid
            } else {
                Rejected::skipped
            };
            Err(reject("bad_name", text!("\"{name}\" is not a name.", "「{name}」は氏名ではないようです。")))
        }
        None => Ok(name.into_owned()),
        Some(Nobody::Total) => Err(Rejected::total()),
        Some(nobody) => {
            let has_details = [Field::Points, Field::Rank, Field::Reading]
                .into_iter()
                .any(|field| row.get(field).is_some_and(|cell| cell != "0"));
            let reject = if has_details && nobody == Nobody::Blank { Rejected::invalid } else { Rejected::skipped };
            Err(reject("no_name", text!("The row has no name.", "氏名がありません。")))
        }
    }
}
