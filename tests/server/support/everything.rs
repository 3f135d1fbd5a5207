//! All that a club gives out or keeps, as text to search.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use calamine::Reader;

use super::{Client, TestClub, with_ids};

/// Each sheet as lines of cells with `|` between. No cell may be a formula.
pub fn sheets_of(workbook: Vec<u8>) -> Vec<String> {
    let mut workbook = calamine::Xlsx::new(Cursor::new(workbook)).unwrap();
    let mut sheets = Vec::new();
    for (name, cells) in workbook.worksheets() {
        assert!(workbook.worksheet_formula(&name).unwrap().is_empty());
        let line = |row: &[calamine::Data]| row.iter().map(ToString::to_string).collect::<Vec<_>>().join("|");
        sheets.push(cells.rows().map(line).collect::<Vec<_>>().join("\n"));
    }
    sheets
}

/// The texts in a zip, by name.
pub fn files_of(zip: Vec<u8>) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    let file = |index| {
        let file = zip.by_index(index).ok()?;
        Some((String::from_utf8(file.name_raw().to_vec()).unwrap(), std::io::read_to_string(file).unwrap()))
    };
    (0..).map_while(file).collect()
}

impl TestClub {
    /// All that every route and page gives these two for one id, with each workbook's cells.
    pub fn all_that_is_read_by(&self, program: &Client, browser: &Client, id: &str) -> String {
        let more =
            "/api/v1/exports/members.csv /api/v1/exports/members.xlsx /exports/members.csv /?arrived={id} /?a={id}";
        let mut paths: Vec<String> = more.split(' ').map(|path| path.replace("{id}", id)).collect();
        let reads = self.routes().into_iter().filter(|route| route.method == "GET" && route.path != "/api/v1/events");
        paths.extend(reads.map(|route| with_ids(&route.path, id)));
        let mut all = String::new();
        for path in paths {
            let reply = if path.starts_with("/api/") { program } else { browser }.get(&format!("~{path}"));
            all += &match reply.bytes.starts_with(b"PK") {
                true if path.ends_with(".zip") => files_of(reply.bytes).into_values().collect(),
                true => sheets_of(reply.bytes).concat(),
                false => reply.text(),
            };
        }
        all
    }

    /// A new backup, and on SQLite the bytes of the database's files.
    pub fn all_that_is_kept(&self) -> String {
        let mut all = String::new();
        flate2::read::GzDecoder::new(&self.get("/backup").bytes[..]).read_to_string(&mut all).unwrap();
        // Closing a file that this process also has open in SQLite would drop its locks.
        for name in ["teai.db", "teai.db-wal"].map(|name| self.database.folder().join(name)) {
            if name.exists() {
                let file = Box::leak(Box::new(std::fs::File::open(name).unwrap()));
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes).unwrap();
                all += &String::from_utf8_lossy(&bytes);
            }
        }
        all
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, word: &str) {
    if let Some(at) = text.find(word) {
        let around = text.floor_char_boundary(at.saturating_sub(400))..text.floor_char_boundary(at + 200);
        panic!("{word:?} is still in\n{}", &text[around]);
    }
}
