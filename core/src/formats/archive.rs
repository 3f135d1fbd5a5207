//! Zip files: a workbook, or a bundle of game records. What they unpack to is bounded.

use std::io::{self, Cursor, Read as _};

use zip::ZipArchive;

use super::cells::pattern;
use super::encoding::Declaration;
use super::{
    Contents, Drafts, LARGEST_FILE, Place, Read, ReadOptions, Rejected, damaged, encoding, formats_read, servers, sgf,
};
use crate::report::{Format, Status};
use crate::text::{excerpt, text};

const LARGEST_UNPACKED: u64 = 1 << 30;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], options: &ReadOptions, outline: &mut super::Outline) -> Read<Contents> {
    let (mut archive, by_content) = open(bytes)?;
    match options.format.unwrap_or(by_content) {
        Format::Zip => read_records(&mut archive, options),
        workbook => super::read_workbook(bytes, workbook, options, outline),
    }
}

/// With the format that its content shows.
pub fn open(bytes: &[u8]) -> Read<(Archive<'_>, Format)> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_unpacked_size(&mut archive)?;
    let has = |name| archive.index_for_name(name).is_some();
    if has("xl/workbook.bin") {
        return Err(text!(
            "This is an Excel binary workbook (xlsb). Open it, and save it as xlsx.",
            "Excel バイナリブック（xlsb）は読み込めません。Excel で開き、xlsx で保存し直してください。"
        ));
    }
    let by_content = match (has("[Content_Types].xml"), has("mimetype") && has("META-INF/manifest.xml")) {
        (true, _) => Format::Xlsx,
        (_, true) => Format::Ods,
        _ => Format::Zip,
    };
    Ok((archive, by_content))
}

/// The sizes that a zip declares are checked first, which is quick, and then the real ones.
fn check_unpacked_size(archive: &mut Archive<'_>) -> Read<()> {
    let too_large = || {
        text!(
            "The file unpacks to more than 1 GiB. Split it.",
            "展開後の大きさが上限の 1 GiB を超えています。分割してください。"
        )
    };
    if archive.decompressed_size().is_some_and(|size| size > LARGEST_UNPACKED.into()) {
        return Err(too_large());
    }
    let mut room = LARGEST_UNPACKED;
    for index in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(index).map_err(damaged)?.take(room + 1), &mut io::sink())
            .map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

fn read_records(archive: &mut Archive<'_>, options: &ReadOptions) -> Read<Contents> {
    let (mut drafts, mut first_encoding) = (Drafts::default(), None);
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        let name = excerpt(&encoding::decode(entry.name_raw(), None, Declaration::default).0);
        // Folders, and what a Mac adds to a zip.
        if entry.is_dir() || name.split('/').any(|part| (part.starts_with('.') && part.len() > 2) || part == "__MACOSX")
        {
            continue;
        }
        let mut bytes = Vec::new();
        entry.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() > LARGEST_FILE {
            return Err(super::too_large().about(&name));
        }
        let (text, encoding) = super::decode(&bytes, options);
        let named_a_record = pattern!(r"(?i)\.(?:sgf|gib|ngf|ug[fiz])$").is_match(&name);
        let place = Place { file: Some(name.as_str().into()), line: 1, table: 0 };
        let games_before = drafts.games.len();
        if let Some(format) = servers::format_of(&text) {
            first_encoding.get_or_insert(encoding);
            let game = servers::refuse_an_odd_guess(format, encoding, options)
                .map_err(|cause| Rejected::invalid("bad_value", cause))
                .and_then(|()| servers::draft(format, &text, place.clone(), &mut drafts));
            drafts.add_game(place, game)?;
        } else if sgf::first_record(&text).is_some_and(|start| named_a_record || text[..start].trim().is_empty()) {
            first_encoding.get_or_insert(encoding);
            sgf::read_into(&text, place.file, &mut drafts)?;
        } else {
            let reject = if named_a_record { Rejected::invalid } else { Rejected::skipped };
            let no_record = text!("This file holds no game record.", "棋譜ではないファイルです。");
            drafts.reject(place, reject("not_sgf", servers::refuse_by_name(&name).err().unwrap_or(no_record)))?;
        }
        drafts.note_a_records_encoding(games_before, encoding);
    }
    let no_records = || {
        let first = drafts.rejected.iter().find(|(_, rejected)| rejected.0 == Status::Invalid);
        let none = text!("The zip holds no game record.", "zip の中に棋譜がありません。");
        none.then(&first.map_or_else(formats_read, |(_, rejected)| rejected.1.message.clone()))
    };
    Ok(Contents { format: Format::Zip, encoding: first_encoding.ok_or_else(no_records)?, drafts })
}
