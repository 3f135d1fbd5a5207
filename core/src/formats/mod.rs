//! Files to drafts, and tables to files. Nothing here does I/O or knows the club's members.

mod archive;
pub mod cells;
mod draft;
mod egd;
mod encoding;
pub mod export;
pub mod federations;
mod gotha;
mod lines;
mod moves;
pub mod ogs;
mod servers;
mod sgf;
mod sheet;
pub mod teams;

use crate::points::ranks::Ranks;
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};
use strum::EnumString;
use utoipa::ToSchema;

use crate::text::Language;

pub use self::cells::date::DateOrder;
pub use self::draft::{Crossing, Drafts, DuesPaid, GameRow, MemberRow, Place, Player, Rejected, YearRow};
use self::encoding::Declaration;
pub use self::encoding::encoding_for;
use self::lines::Lines;
use self::sheet::delimited::Delimited;
pub use self::sheet::workbook::ALL_SHEETS;
pub use self::sheet::{ColumnChoices, ColumnOutline, Field, Outline, heading_of_a_detail};
use crate::report::Format;
use crate::text::{Text, excerpt, text};
use std::borrow::Cow;

pub const LARGEST_FILE: usize = 128 << 20;
pub const MOST_ROWS: usize = 2_000_000;
const START_OF_AN_XLS: &[u8] = b"\xd0\xcf\x11\xe0";
const START_OF_A_ZIP: &[u8] = b"PK\x03\x04";

/// Why a file cannot be read at all.
type Read<T> = Result<T, Text>;

/// Who gives a komi that is written as a bare positive number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum KomiSign {
    BlackGives,
    WhiteGives,
}

/// What the caller knows better than the content tells.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    pub format: Option<Format>,
    pub encoding: Option<&'static Encoding>,

    pub date_order: Option<DateOrder>,
    pub komi_sign: Option<KomiSign>,
    pub sheet: Option<String>,
    pub columns: ColumnChoices,
    /// From an earlier file of the source, so a heading that this one lacks is no mistake.
    pub columns_are_remembered: bool,
    pub file_name: Option<String>,
    /// With `ranks`: the club's.
    pub language: Language,
    pub ranks: Ranks,
    /// The month in which the club's year begins, for a title such as 2025年度. With `None`, April.
    pub year_starts_in: Option<i8>,
}

#[derive(Debug)]
pub struct Contents {
    pub format: Format,
    pub encoding: &'static Encoding,
    pub drafts: Drafts,
}

/// Fills in the outline of a sheet, even of one that cannot be read.
pub fn read(bytes: &[u8], options: &ReadOptions, outline: &mut Outline) -> Read<Contents> {
    let mut contents = read_any_format(bytes, options, outline)?;
    contents.drafts.mark_undated_games();
    Ok(contents)
}

fn read_any_format(bytes: &[u8], options: &ReadOptions, outline: &mut Outline) -> Read<Contents> {
    if bytes.len() > LARGEST_FILE {
        return Err(too_large());
    }
    servers::refuse_by_name(options.file_name.as_deref().unwrap_or_default())?;
    if bytes.starts_with(START_OF_AN_XLS) || options.format == Some(Format::Xls) {
        return read_workbook(bytes, Format::Xls, options, outline);
    }
    if matches!(options.format, Some(Format::Xlsx | Format::Ods | Format::Zip))
        || (options.format.is_none() && bytes.starts_with(START_OF_A_ZIP))
    {
        return archive::read(bytes, options, outline);
    }
    let (text, encoding) = decode(bytes, options);
    if text.trim().is_empty() {
        return Err(text!("The file is empty.", "ファイルが空です。"));
    }
    if text.bytes().take(100).filter(|&byte| byte == 0).count() > 4 {
        let message = text!(
            "This is not text, or it is UTF-16 with no byte-order mark. Save it as UTF-8, or give its encoding.",
            "文字のファイルではないか、BOM のない UTF-16 です。UTF-8 で保存し直すか、文字コードを指定してください。"
        );
        return Err(message.then(&formats_read()));
    }
    let read = match options.format {
        Some(format) => read_text(format, &text, options, outline),
        None => read_any_text(&text, options, outline),
    };
    let (format, mut drafts) = read.map_err(|cause| with_encoding(cause, encoding))?;
    servers::refuse_an_odd_guess(format, encoding, options)?;
    if matches!(format, Format::Sgf | Format::Gib | Format::Ngf | Format::Ugf) {
        drafts.note_a_records_encoding(0, encoding);
    }
    Ok(Contents { format, encoding, drafts })
}

fn decode<'a>(bytes: &'a [u8], options: &ReadOptions) -> (Cow<'a, str>, &'static Encoding) {
    encoding::decode(bytes, options.encoding, || {
        let ascii = String::from_utf8_lossy(bytes);
        let of_a_record = servers::declaration(bytes, &ascii).or_else(|| sgf::declaration(&ascii, options.language));
        let own = of_a_record.unwrap_or_else(|| gotha::declaration(&ascii));
        // It was just read as ASCII, so it is no UTF-16.
        Declaration { encoding: own.encoding.filter(|encoding| encoding.is_ascii_compatible()), ..own }
    })
}

/// A short file's encoding may be guessed wrongly, and then no heading is known.
fn with_encoding(cause: Text, encoding: &'static Encoding) -> Text {
    if encoding == encoding_rs::UTF_8 {
        return cause;
    }
    let name = encoding.name();
    cause.then(&text!(
        "It was read as {name}. If that is wrong, give its encoding.",
        "文字コードは {name} として読みました。違う場合は指定してください。"
    ))
}

fn read_workbook(bytes: &[u8], format: Format, options: &ReadOptions, outline: &mut Outline) -> Read<Contents> {
    Ok(Contents {
        format,
        encoding: encoding_rs::UTF_8,
        drafts: sheet::workbook::read(bytes, format, options, outline)?,
    })
}

fn read_any_text(text: &str, options: &ReadOptions, outline: &mut Outline) -> Read<(Format, Drafts)> {
    let start = text.trim_start();
    let format = if let Some(format) = servers::format_of(text) {
        format
    } else if start.starts_with('<') && text.contains("<Tournament") {
        Format::Opengotha
    } else if start.starts_with('<') && text.contains("</") {
        let page = text!(
            "This is a web page or XML of another kind, perhaps a sign-in page.",
            "Web ページ（ログイン画面など）か、別の種類の XML のようです。"
        );
        return Err(page.then(&formats_read()));
    } else if sheet::json::is_likely(start) {
        Format::Json
    } else if sgf::first_record(start) == Some(0) {
        Format::Sgf
    } else {
        // A note in a sheet may quote a game record, so a header comes before any other sign.
        match Delimited::new(text, options)? {
            sheet if !sheet.has_a_header() && sgf::first_record(text).is_some() => Format::Sgf,
            sheet if !sheet.has_a_header() && egd::is_likely(text) => Format::Egd,
            sheet => return sheet.read(options, outline),
        }
    };
    read_text(format, text, options, outline)
}

fn read_text(format: Format, text: &str, options: &ReadOptions, outline: &mut Outline) -> Read<(Format, Drafts)> {
    match format {
        Format::Sgf => Ok((format, sgf::read(text)?)),
        Format::Gib | Format::Ngf | Format::Ugf => Ok((format, servers::read(format, text)?)),
        Format::Ogs => Ok((format, ogs::read(text)?)),
        Format::Egd => Ok((format, egd::read(text, options.file_name.as_deref())?)),
        Format::Opengotha => Ok((format, gotha::read(text)?)),
        Format::Json | Format::Jsonl => sheet::json::read(text, options, outline),
        _ => Delimited::new(text, options)?.read(options, outline),
    }
}

pub fn too_large() -> Text {
    let mebibytes = LARGEST_FILE >> 20;
    text!(
        "The file is larger than {mebibytes} MiB. Split it.",
        "ファイルが上限の {mebibytes} MiB を超えています。分割してください。"
    )
}

fn formats_read() -> Text {
    text!(
        "teai reads CSV, TSV, xlsx, xls, ods, JSON, JSON Lines, game records (SGF, GIB, NGF or UGF, also in a zip), EGD tables and OpenGotha XML.",
        "読み込める形式は CSV、TSV、xlsx、xls、ods、JSON、JSON Lines、棋譜（SGF、GIB、NGF、UGF と、その zip）、EGD の表、OpenGotha の XML です。"
    )
}

fn damaged(cause: impl std::fmt::Display) -> Text {
    let cause = excerpt(&cause.to_string());
    text!("The file is damaged or cut short ({cause}).", "ファイルが壊れているか、途中で切れています。")
}
