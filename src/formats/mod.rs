//! Files to drafts, and tables to files. Nothing here does I/O or knows the club's members.

mod archive;
pub mod cells;
mod draft;
mod egd;
mod encoding;
pub mod export;
mod gotha;
mod lines;
mod sgf;
mod sheet;

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};
use strum::EnumString;
use utoipa::ToSchema;

pub use self::cells::date::DateOrder;
pub use self::draft::{Drafts, GameRow, MemberRow, Place, Player, Rejected};
pub use self::encoding::encoding_for;
use self::lines::Lines;
pub use self::sheet::{ColumnChoices, reads_as_name};
use crate::report::Format;
use crate::text::{Text, excerpt, text};

pub const LARGEST_FILE: usize = 128 << 20;
pub const MOST_ROWS: usize = 2_000_000;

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
    /// From a `Content-Type`. Unlike `encoding`, it yields to a byte-order mark and to valid UTF-8.
    pub declared_encoding: Option<&'static Encoding>,
    pub date_order: Option<DateOrder>,
    pub komi_sign: Option<KomiSign>,
    pub sheet: Option<String>,
    pub columns: ColumnChoices,
    pub file_name: Option<String>,
}

#[derive(Debug)]
pub struct Contents {
    pub format: Format,
    pub encoding: &'static Encoding,
    pub drafts: Drafts,
}

pub fn read(bytes: &[u8], options: &ReadOptions) -> Read<Contents> {
    if bytes.len() > LARGEST_FILE {
        return Err(too_large());
    }
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(text!(
            "This is an old or password-protected Excel file. Save it as xlsx or CSV, with no password.",
            "古い形式かパスワード付きの Excel ファイルです。パスワードなしの xlsx か CSV で保存し直してください。"
        ));
    }
    if matches!(options.format, Some(Format::Xlsx | Format::Zip))
        || (options.format.is_none() && bytes.starts_with(b"PK\x03\x04"))
    {
        return archive::read(bytes, options);
    }

    let (text, encoding) = encoding::decode(bytes, options);
    if text.trim().is_empty() {
        return Err(text!("The file is empty.", "ファイルが空です。"));
    }
    let (format, drafts) = match options.format {
        Some(format) => read_text(format, &text, options)?,
        None => read_any_text(&text, options)?,
    };
    Ok(Contents { format, encoding, drafts })
}

fn read_any_text(text: &str, options: &ReadOptions) -> Read<(Format, Drafts)> {
    let start = text.trim_start();
    if start.starts_with('<') && text.contains("<Tournament") {
        return read_text(Format::Opengotha, text, options);
    }
    if start.starts_with('<') && text.contains("</") {
        let page = text!(
            "This is a web page or XML of another kind, perhaps a sign-in page.",
            "Web ページ（ログイン画面など）か、別の種類の XML のようです。"
        );
        return Err(page.then(&formats_read()));
    }
    if sheet::json::is_likely(start) {
        return read_text(Format::Json, text, options);
    }
    if sgf::first_record(start) == Some(0) {
        return read_text(Format::Sgf, text, options);
    }
    // A note in a sheet may quote a game record, so a header comes before any other sign.
    match sheet::delimited::read(text, options) {
        Err(sheet::Unread::NoHeader(_)) if sgf::first_record(text).is_some() => read_text(Format::Sgf, text, options),
        Err(sheet::Unread::NoHeader(_)) if egd::is_likely(text) => read_text(Format::Egd, text, options),
        sheet => Ok(sheet?),
    }
}

fn read_text(format: Format, text: &str, options: &ReadOptions) -> Read<(Format, Drafts)> {
    match format {
        Format::Sgf => Ok((format, sgf::read(text)?)),
        Format::Egd => Ok((format, egd::read(text, options.file_name.as_deref())?)),
        Format::Opengotha => Ok((format, gotha::read(text)?)),
        Format::Json | Format::Jsonl => sheet::json::read(text, options),
        Format::Csv | Format::Tsv | Format::Xlsx | Format::Zip => Ok(sheet::delimited::read(text, options)?),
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
        "teai reads CSV, TSV, xlsx, JSON, JSON Lines, SGF, a zip of SGF files, EGD tables and OpenGotha XML.",
        "読み込める形式は CSV、TSV、xlsx、JSON、JSON Lines、SGF、SGF の zip、EGD の表、OpenGotha の XML です。"
    )
}

fn damaged(cause: impl std::fmt::Display) -> Text {
    let cause = excerpt(&cause.to_string());
    text!("The file is damaged or cut short ({cause}).", "ファイルが壊れているか、途中で切れています（{cause}）。")
}
