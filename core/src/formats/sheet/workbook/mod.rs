//! Workbooks: which of their sheets are read.

mod cells;
mod sizes;

use self::cells::Workbook;
use super::body::Sheet;
use super::header::Header;
use super::{Outline, check_choices, unread_columns};
use crate::formats::{Drafts, Place, Read, ReadOptions};
use crate::names;
use crate::report::{Format, ImportKind, Notice};
use crate::text::{Text, excerpt, text};

/// In place of a sheet's name.
pub const ALL_SHEETS: &str = "all";

pub fn read(bytes: &[u8], format: Format, options: &ReadOptions, outline: &mut Outline) -> Read<Drafts> {
    let mut workbook = Workbook::open(bytes, format)?;
    let sheets = workbook.sheets();
    outline.sheets = sheets.iter().filter(|(_, is_visible)| *is_visible).map(|(name, _)| name.clone()).collect();
    let named = options.sheet.as_deref().map(|wanted| sheet_named(wanted, &sheets)).transpose()?.flatten();
    let reads_all = options.sheet.is_some() && named.is_none();

    let mut headers = Vec::new();
    for name in named.map_or_else(|| outline.sheets.clone(), |name| vec![name]) {
        let header = Header::find(&mut workbook.sheet(&name, None)?, &options.columns)?;
        headers.push((name, header));
    }
    let has_both_kinds = [ImportKind::Roster, ImportKind::Games]
        .into_iter()
        .all(|kind| headers.iter().any(|(_, header)| header.kind() == Some(kind)));
    let (wanted, others) = choose(headers, reads_all);
    let mut drafts = Drafts::default();
    for (position, (name, header)) in wanted.into_iter().enumerate() {
        let mut grid = workbook.sheet(&name, Some(header.lines.end))?;
        let mut later_outline = Outline::default();
        let outline = if position == 0 { &mut *outline } else { &mut later_outline };
        outline.sheet = Some(name.clone());
        let about_the_sheet = |cause: Text| if reads_all { cause.about(&excerpt(&name)) } else { cause };
        let sheet = Sheet::survey(&mut grid, header, outline).map_err(about_the_sheet)?;
        if position == 0 {
            check_choices(&sheet.header, options)?;
        }
        let unread = unread_columns(&outline.columns).filter(|warning| !drafts.warnings.contains(warning));
        drafts.warnings.extend(unread);
        let place = Place { file: reads_all.then(|| excerpt(&name).into()), line: 0 };
        sheet.read(&mut grid, &place, options, &mut drafts)?;
    }
    drafts.warnings.extend(other_sheets(&others, reads_all, has_both_kinds, outline));
    Ok(drafts)
}

/// `None` for all of them.
fn sheet_named(wanted: &str, sheets: &[(String, bool)]) -> Read<Option<String>> {
    let by_position = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    match sheets.iter().find(|(name, _)| names::key(name) == names::key(wanted)).or_else(by_position) {
        Some((name, _)) => Ok(Some(name.clone())),
        None if wanted == ALL_SHEETS => Ok(None),
        None => {
            let (wanted, known) = (excerpt(wanted), listed(sheets.iter().map(|(name, _)| name)));
            Err(text!(
                "The workbook has no sheet \"{wanted}\". It has: {known}.",
                "シート「{wanted}」はありません。あるのは {known} です。"
            ))
        }
    }
}

/// The sheets to read, and the names of the others that hold anything like a table. With no whole header on any, the
/// nearest is read so that its refusal can say what it lacks.
fn choose(mut headers: Vec<(String, Header)>, reads_all: bool) -> (Vec<(String, Header)>, Vec<String>) {
    let kinds: Vec<Option<ImportKind>> = headers.iter().map(|(_, header)| header.kind()).collect();
    let first = kinds.iter().position(Option::is_some).or_else(|| {
        (0..headers.len()).rev().max_by_key(|&index| (headers[index].1.merit(), headers[index].1.headings.len()))
    });
    let Some(first) = first else { return (vec![(String::new(), Header::default())], Vec::new()) };
    let kind = if kinds.contains(&Some(ImportKind::Games)) { Some(ImportKind::Games) } else { kinds[first] };
    let mut positions = 0..;
    let is_wanted = |_: &mut (String, Header)| {
        let index = positions.next().unwrap_or_default();
        if reads_all && kind.is_some() { kinds[index] == kind } else { index == first }
    };
    let wanted = headers.extract_if(.., is_wanted).collect();
    let is_a_table = |header: &Header| {
        header.kind().is_some() || header.headings.iter().filter(|heading| !heading.is_empty()).count() > 1
    };
    (wanted, headers.into_iter().filter(|(_, header)| is_a_table(header)).map(|(name, _)| name).collect())
}

fn other_sheets(others: &[String], reads_all: bool, has_both_kinds: bool, outline: &Outline) -> Option<Notice> {
    let (first, others) =
        (excerpt(outline.sheet.as_deref()?), Some(listed(others.iter())).filter(|list| !list.is_empty())?);
    let message = if reads_all {
        text!(
            "These sheets are of another kind, and were not read: {others}.",
            "シート「{others}」は、種類が違うため読み込んでいません。"
        )
    } else {
        text!(
            "Only the sheet \"{first}\" was read, and not: {others}. Choose another sheet, or all.",
            "シート「{first}」だけを読み込みました。「{others}」は、シートを選び直すか「すべてのシート」を選ぶと取り込めます。"
        )
    };
    let order = text!(
        "A roster and games go in separately: the roster first, and then the same file again for the games.",
        "名簿と対局は別々に取り込みます。先に名簿のシートを取り込み、もう一度同じファイルを選んで対局を取り込んでください。"
    );
    Some(Notice::new("other_sheets", if has_both_kinds { message.then(&order) } else { message }))
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    names.take(100).map(|name| excerpt(name)).collect::<Vec<_>>().join(", ")
}
