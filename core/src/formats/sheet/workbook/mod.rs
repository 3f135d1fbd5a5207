//! Workbooks: which of their sheets are read.

mod biff;
mod number_format;
mod ods;
mod ods_styles;
mod package;
mod shown;
mod values;
mod xls;
mod xlsx;

use calamine::{SheetType, SheetVisible};

use super::grid::{Grid, Room};
use super::outline::Outline;
use super::page::Page;
use crate::formats::draft::Drafts;
use crate::formats::{Read, ReadOptions};
use crate::names;
use crate::report::{Format, ImportKind, Notice};
use crate::text::{Text, excerpt, text};

/// In place of a sheet's name.
pub const ALL_SHEETS: &str = "all";
const MOST_SHEETS: usize = 5000;
/// With the next: of an xls or ods file, which is unpacked whole.
const MOST_CELLS_IN_HAND: usize = 2_000_000;
const MOST_TEXT_IN_HAND: usize = 64 << 20;

#[derive(Clone)]
struct SheetEntry {
    name: String,
    is_visible: bool,
}

trait Workbook {
    fn sheets(&self) -> Vec<SheetEntry>;
    fn grid(&mut self, name: &str, room: &mut Room) -> Read<Grid>;
}

fn worksheets(sheets: &[calamine::Sheet]) -> Vec<SheetEntry> {
    let sheets = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    sheets
        .map(|sheet| SheetEntry { name: sheet.name.clone(), is_visible: sheet.visible == SheetVisible::Visible })
        .collect()
}

fn open(bytes: &[u8], format: Format) -> Read<Box<dyn Workbook + '_>> {
    Ok(match format {
        Format::Xls => Box::new(xls::Xls::open(bytes)?),
        Format::Ods => Box::new(ods::Ods::open(bytes)?),
        _ => Box::new(xlsx::Xlsx::open(bytes)?),
    })
}

/// Each sheet that is not hidden, with its name.
pub fn grids(bytes: &[u8], format: Format) -> Read<Vec<(String, Grid)>> {
    let (mut workbook, mut room) = (open(bytes, format)?, Room::default());
    let names =
        workbook.sheets().into_iter().filter(|sheet| sheet.is_visible).take(MOST_SHEETS).map(|sheet| sheet.name);
    names.map(|name| workbook.grid(&name, &mut room).map(|grid| (name, grid))).collect()
}

pub fn read(bytes: &[u8], format: Format, options: &ReadOptions, outline: &mut Outline) -> Read<Drafts> {
    let mut workbook = open(bytes, format)?;
    let sheets = workbook.sheets();
    if sheets.len() > MOST_SHEETS {
        return Err(text!(
            "The workbook has more than {MOST_SHEETS} sheets. Split it.",
            "シートが{MOST_SHEETS}枚を超えています。分割してください。"
        ));
    }
    outline.sheets = sheets.iter().filter(|sheet| sheet.is_visible).map(|sheet| sheet.name.clone()).collect();
    let named = options.sheet.as_deref().map(|wanted| sheet_named(wanted, &sheets)).transpose()?.flatten();
    let (reads_all, is_named) = (options.sheet.is_some() && named.is_none(), named.is_some());

    let (names, mut room) = (named.map_or_else(|| outline.sheets.clone(), |name| vec![name]), Room::default());
    let grids = names.iter().map(|name| workbook.grid(name, &mut room)).collect::<Read<Vec<Grid>>>()?;
    drop(workbook);
    let pages =
        names.iter().zip(&grids).map(|(name, grid)| Page::new(name, grid, options)).collect::<Read<Vec<Page<'_>>>>()?;
    let has_both_kinds =
        [ImportKind::Roster, ImportKind::Games].iter().all(|&kind| pages.iter().any(|page| page.kind() == Some(kind)));
    let (wanted, others) = choose(pages, reads_all).ok_or_else(super::no_header)?;

    let mut drafts = Drafts::default();
    for (position, page) in wanted.into_iter().enumerate() {
        let (name, mut later_outline) = (excerpt(page.name), Outline::default());
        let outline = if position == 0 { &mut *outline } else { &mut later_outline };
        outline.sheet = Some(page.name.to_owned());
        let read = page.read(reads_all.then(|| name.as_str().into()), options, outline, &mut drafts);
        read.map_err(|cause| if reads_all { cause.about(&name) } else { cause })?;
    }
    drafts.warnings.extend(other_sheets(&others, reads_all, has_both_kinds, outline));
    drafts.warnings.extend(hidden_sheets(&sheets).filter(|_| !is_named));
    Ok(drafts)
}

/// `None` for all of them.
fn sheet_named(wanted: &str, sheets: &[SheetEntry]) -> Read<Option<String>> {
    let by_position = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    match sheets.iter().find(|sheet| names::key(&sheet.name) == names::key(wanted)).or_else(by_position) {
        Some(sheet) => Ok(Some(sheet.name.clone())),
        None if wanted == ALL_SHEETS => Ok(None),
        None => {
            let (wanted, known) = (excerpt(wanted), listed(sheets.iter().map(|sheet| &*sheet.name)));
            Err(text!(
                "The workbook has no sheet \"{wanted}\". It has: {known}.",
                "シート「{wanted}」はありません。あるのは {known} です。"
            ))
        }
    }
}

/// The sheets to read, and the names of the others that hold anything like a table. With no whole header on any, the
/// nearest is read so that its refusal can say what it lacks.
fn choose(pages: Vec<Page<'_>>, reads_all: bool) -> Option<(Vec<Page<'_>>, Vec<&str>)> {
    let kinds: Vec<Option<ImportKind>> = pages.iter().map(Page::kind).collect();
    let nearest = || {
        (0..pages.len())
            .rev()
            .max_by_key(|&index| (pages[index].header().merit(), pages[index].header().headings.len()))
    };
    let first = kinds.iter().position(Option::is_some).or_else(nearest)?;
    let kind = if kinds.contains(&Some(ImportKind::Games)) { Some(ImportKind::Games) } else { kinds[first] };
    let (mut wanted, mut others) = (Vec::new(), Vec::new());
    for (index, page) in pages.into_iter().enumerate() {
        let is_wanted = if reads_all && kind.is_some() { kinds[index] == kind } else { index == first };
        if is_wanted {
            wanted.push(page);
        } else if kinds[index].is_some()
            || page.header().headings.iter().filter(|heading| !heading.is_empty()).count() > 1
        {
            others.push(page.name);
        }
    }
    Some((wanted, others))
}

fn other_sheets(others: &[&str], reads_all: bool, has_both_kinds: bool, outline: &Outline) -> Option<Notice> {
    let first = excerpt(outline.sheet.as_deref()?);
    let others = Some(listed(others.iter().copied())).filter(|list| !list.is_empty())?;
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

fn hidden_sheets(sheets: &[SheetEntry]) -> Option<Notice> {
    let hidden = listed(sheets.iter().filter(|sheet| !sheet.is_visible).map(|sheet| &*sheet.name));
    let message = text!(
        "These sheets are hidden, and were not read: {hidden}. Unhide any that should go in.",
        "非表示のシート「{hidden}」は読み込んでいません。取り込むときは、Excel で再表示してから保存してください。"
    );
    (!hidden.is_empty()).then(|| Notice::new("hidden_sheets", message))
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.take(100).map(excerpt).collect::<Vec<_>>().join(", ")
}

fn locked() -> Text {
    text!(
        "The workbook has a password. Open it, and save it as xlsx with no password.",
        "パスワード付きのファイルです。Excel で開き、パスワードなしの xlsx で保存し直してください。"
    )
}

fn too_large_for_its_format() -> Text {
    text!(
        "The workbook is too large for its format. Save it as xlsx or CSV.",
        "この形式では大きすぎて読み込めません。xlsx か CSV で保存し直してください。"
    )
}
