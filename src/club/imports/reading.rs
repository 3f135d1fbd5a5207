//! Reading a file, before it is compared with the club.

use bytes::Bytes;

use super::params::ImportParams;
use crate::access::{Caller, Permission, Thing};
use crate::digest::digest;
use crate::error::{Code, Error, Refusal, Result};
use crate::formats::{self, ALL_SHEETS, ColumnChoices, Contents, Outline, ReadOptions};
use crate::ledger::Ledger;
use crate::limits;
use crate::planner::Mode;
use crate::planner::Policy;
use crate::report::Column;
use crate::store::imports::Reading;
use crate::text::{Text, excerpt, text};

/// A file, with what its sender said of it.
#[derive(Debug, Clone, Default)]
pub struct Upload {
    pub bytes: Bytes,
    pub file_name: Option<String>,
}

impl Upload {
    /// Without its folder.
    pub fn name(&self) -> Option<String> {
        self.file_name.as_deref()?.rsplit(['/', '\\']).next().map(excerpt)
    }
}

/// A file that has been read.
pub struct Prepared {
    pub(super) source: String,
    pub(super) policy: Policy,
    pub(super) dry_run: bool,
    pub(super) contents: Contents,
    pub(super) reading: Reading,
}

impl Prepared {
    pub fn rows(&self) -> usize {
        self.contents.drafts.rows()
    }
}

/// The inner error says why the file cannot be read. It is read on a thread of its own, so the desk goes on meanwhile.
pub(super) async fn read(
    ledger: &Ledger,
    caller: &Caller,
    upload: Upload,
    params: &ImportParams,
) -> Result<(Outline, Result<Prepared, Text>)> {
    let (policy, mut options) = params.check()?;
    if policy.force {
        caller.actor.check(Permission::OverruleImports, Thing::OfTheClub).map_err(|refusal| refusal.at("force"))?;
    }
    let of_sheet = |name: String| match params.sheet.as_deref() {
        Some(sheet) if sheet != ALL_SHEETS => format!("{name}#{sheet}"),
        _ => name,
    };
    let named = params.source.clone().or(upload.name().map(of_sheet)).and_then(|name| limits::title(name).ok());
    if policy.mode == Mode::Sync && named.is_none() {
        return Err(Error::invalid(
            "source",
            text!("sync needs a named source.", "sync には取り込み元の名前（source）が必要です。"),
        ));
    }
    let thing = named.as_deref().map_or(Thing::OfTheClub, Thing::Source);
    caller.actor.check(Permission::Import, thing).map_err(|refusal| refusal.at("source"))?;
    let source = named.unwrap_or_else(|| {
        of_sheet(format!("sha256:{}", &tokio::task::block_in_place(|| digest(&[&upload.bytes]))[..16]))
    });

    options.file_name = upload.name();
    let club = ledger.snapshot().await?;
    let settings = club.settings.clone();
    options.ranks = club.rules.at(ledger.now()).ranks();
    drop(club);
    (options.language, options.year_starts_in) =
        (settings.language, settings.year_starts_in.and_then(|month| month.try_into().ok()));
    let remembered = if params.columns.is_none() { last_reading(ledger, caller, &source).await? } else { None };

    let reading = tokio::task::spawn_blocking(move || {
        let read = read_as_before(&upload.bytes, options, remembered);
        // The file and its cells would otherwise still be held as the plan takes its own memory.
        drop(upload);
        mimalloc::collect(true);
        read
    });
    let damaged = |_| {
        (Outline::default(), ColumnChoices::default(), Err(text!("The file is damaged.", "ファイルが壊れています。")))
    };
    let (outline, choices, contents) = reading.await.unwrap_or_else(damaged);
    let reading = Reading {
        columns: columns_of(&outline),
        choices: choices.0.into_iter().map(|(field, name)| (field.to_string(), name)).collect(),
        sheet: params.sheet.clone().filter(|_| !outline.sheets.is_empty()),
        ..Reading::default()
    };
    Ok((outline, contents.map(|contents| Prepared { source, policy, dry_run: params.dry_run, contents, reading })))
}

async fn last_reading(ledger: &Ledger, caller: &Caller, source: &str) -> Result<Option<Reading>> {
    // An import may have been undone just because of how it was read.
    let last = ledger.read(caller).await?.db.last_standing_import(source).await?;
    Ok(last.and_then(|import| import.reading))
}

/// A choice by position holds only while the headings are as they were.
fn read_as_before(
    bytes: &[u8],
    mut options: ReadOptions,
    remembered: Option<Reading>,
) -> (Outline, ColumnChoices, Result<Contents, Text>) {
    let headings = |columns: Vec<Column>| columns.into_iter().map(|column| column.heading).collect::<Vec<_>>();
    if let Some(Reading { choices, .. }) = &remembered {
        options.columns.0 =
            choices.iter().filter_map(|(field, name)| Some((field.parse().ok()?, name.clone()))).collect();
        options.columns_are_remembered = true;
    }
    let mut outline = Outline::default();
    let contents = formats::read(bytes, &options, &mut outline);
    let has_moved = remembered.is_some_and(|earlier| headings(earlier.columns) != headings(columns_of(&outline)));
    if has_moved && options.columns.forget_positions() {
        drop(contents);
        return read_as_before(bytes, options, None);
    }
    (outline, options.columns, contents)
}

fn columns_of(outline: &Outline) -> Vec<Column> {
    let column = |column: &formats::ColumnOutline| Column {
        heading: column.heading.clone(),
        field: column.field.map(|field| field.to_string()),
    };
    outline.columns.iter().map(column).collect()
}

/// For a program or a command, which has no list to choose a column's meaning from.
pub(super) fn with_advice(cause: Text, outline: &Outline) -> Text {
    if outline.columns.len() < 2 {
        return cause;
    }
    cause.then(&text!(
        "Rename the headings, or name them with columns, such as columns=result:Score.",
        "見出しを書き換えるか、columns=result:成績 のように指定してください。"
    ))
}

pub(super) fn unreadable(cause: Text) -> Error {
    Refusal::new(Code::UnreadableFile, cause).at("file").into()
}
