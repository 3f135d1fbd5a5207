//! A backup is gzipped JSON lines: a header, each table's heading and rows, and the SHA-256 of all those lines.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use super::column::Value;
use super::damage::beside;
use super::driver::ROWS_PER_INSERT;
use super::migrations::LATEST_SCHEMA;
use super::summary::Summary;
use super::tables::{Table, tables_of};
use super::{Connection, Database, Error, Location, Pace, Result};
use crate::digest::to_json;
use crate::model::{MemberId, Revision};

pub const EXTENSION: &str = "teai-backup";
/// With the next two: how the name begins of a backup that is not a day's.
pub const BEFORE_RESTORE: &str = "before-restore-";
pub const BEFORE_UPGRADE: &str = "before-schema-";
pub const RESCUED: &str = "rescued-";
const FORMAT: &str = "teai-backup";
const VERSION: u32 = 1;
const LONGEST_HEADER: u64 = 1 << 16;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    /// The last migration that the tables had.
    schema: i64,
    /// Release 0.1.0 wrote none, and nor does a backup from just before an upgrade.
    summary: Option<Summary>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Mark {
    Table { table: String, columns: Vec<String> },
    End { sha256: String },
}

/// The columns of `members` that every schema has.
#[derive(Deserialize)]
pub struct StoredMember {
    pub id: MemberId,
    #[serde(with = "jiff::fmt::serde::timestamp::microsecond::required")]
    pub created_at: Timestamp,
    pub name: String,
    pub opening_points: i64,
    pub merged_into: Option<MemberId>,
    pub removed: bool,
    erased: bool,
}

/// A file that has proved whole, and that has today's schema.
pub struct Backup {
    bytes: Vec<u8>,
    pub summary: Summary,
}

impl Backup {
    pub async fn new(bytes: Vec<u8>) -> Result<Self> {
        let Header { schema, summary, .. } = verify(&bytes)?;
        if let Some(summary) = summary.filter(|_| schema == LATEST_SCHEMA) {
            return Ok(Self { bytes, summary });
        }
        // An older one goes through the same migrations as an older database.
        let folder = tempfile::tempdir()?;
        let staging = Database::connect(&Location::Sqlite(folder.path().join("staging.db"))).await?;
        let migrated = Self::migrated_in(&staging, &bytes, schema).await;
        staging.close().await;
        migrated
    }

    async fn migrated_in(staging: &Database, bytes: &[u8], schema: i64) -> Result<Self> {
        staging.migrate(schema).await?;
        let mut db = staging.write(Pace::Lengthy).await?;
        db.fill_from(bytes, schema).await?;
        db.commit().await?;
        staging.migrate(LATEST_SCHEMA).await?;
        let mut db = staging.read().await?;
        Ok(Self { bytes: db.backup(Vec::new(), None).await?, summary: db.summary().await? })
    }
}

/// What a file's header says. The rest of the file is not looked at.
pub fn summary_in(path: &Path) -> Option<Summary> {
    header(File::open(path).ok()?).ok()?.summary
}

/// Each member whom a file has not erased. It is read only as far as their table.
pub fn unerased_members_in(path: &Path) -> Result<Vec<StoredMember>> {
    let mut lines = lines(File::open(path)?);
    let columns = loop {
        let line = lines.next().ok_or_else(|| damaged("it lacks the table members"))??;
        if line.starts_with('{')
            && let Ok(Mark::Table { table, columns }) = serde_json::from_str(&line)
            && table == "members"
        {
            break columns;
        }
    };
    let mut members = Vec::new();
    for line in lines {
        let Ok(cells) = serde_json::from_str::<Vec<Json>>(&line?) else { break };
        let row = Json::from_iter(columns.iter().cloned().zip(cells));
        let member: StoredMember = serde_json::from_value(row).map_err(damaged)?;
        if !member.erased {
            members.push(member);
        }
    }
    Ok(members)
}

/// A backup of another SQLite file, at the schema that it has. Only a copy is opened, since opening may write.
pub async fn of_database_file(path: &Path) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join("copy.db");
    // A teai whose window was closed has its last games in the log.
    for suffix in ["", "-wal"].into_iter().filter(|suffix| beside(path, suffix).exists()) {
        std::io::copy(&mut File::open(beside(path, suffix))?, &mut File::create(beside(&copy, suffix))?)?;
    }
    let database = Database::connect(&Location::Sqlite(copy)).await?;
    let backup = async {
        let mut db = database.read().await?;
        match db.schema_version().await? {
            None => Err(damaged("it is empty")),
            Some(schema) if schema > LATEST_SCHEMA => Err(Error::Newer(schema)),
            Some(_) => db.backup(Vec::new(), None).await,
        }
    };
    let backup = backup.await;
    database.close().await;
    backup
}

fn damaged(cause: impl ToString) -> Error {
    Error::DamagedBackup(cause.to_string())
}

fn lines(file: impl Read) -> impl Iterator<Item = Result<String>> {
    BufReader::new(GzDecoder::new(file)).lines().map(|line| line.map_err(damaged))
}

fn header(file: impl Read) -> Result<Header> {
    let mut line = String::new();
    BufReader::new(GzDecoder::new(file).take(LONGEST_HEADER)).read_line(&mut line).map_err(damaged)?;
    let header = serde_json::from_str::<Header>(&line).ok().filter(|header| header.format == FORMAT);
    header.ok_or_else(|| damaged("it has no header"))
}

fn verify(bytes: &[u8]) -> Result<Header> {
    let header = header(bytes)?;
    if header.version > VERSION || header.schema > LATEST_SCHEMA {
        return Err(Error::Newer(header.schema));
    }
    let mut lines = lines(bytes);
    let mut last = lines.next().ok_or_else(|| damaged("it is empty"))??;
    let mut hash = Sha256::new();
    for line in lines {
        hash.update(std::mem::replace(&mut last, line?));
        hash.update("\n");
    }
    match serde_json::from_str(&last) {
        Ok(Mark::End { sha256 }) if sha256 == hex::encode(hash.finalize()) => Ok(header),
        _ => Err(damaged("its checksum does not match")),
    }
}

struct Writer<W: Write> {
    out: BufWriter<GzEncoder<W>>,
    hash: Sha256,
}

impl<W: Write> Writer<W> {
    fn line(&mut self, json: &str) -> Result<()> {
        for part in [json, "\n"] {
            self.hash.update(part);
            self.out.write_all(part.as_bytes())?;
        }
        Ok(())
    }
}

impl Connection {
    /// Writes this transaction's snapshot. The header names the revision `as_of`, if one is given.
    pub async fn backup<W: Write + Send>(&mut self, out: W, as_of: Option<Revision>) -> Result<W> {
        let mut writer = Writer { out: BufWriter::new(GzEncoder::new(out, Compression::new(2))), hash: Sha256::new() };
        let schema = self.schema_version().await?.unwrap_or(0);
        let summary = if schema == LATEST_SCHEMA { Some(self.summary().await?) } else { None };
        let summary = summary.map(|own| Summary { revision: as_of.unwrap_or(own.revision), ..own });
        writer.line(&to_json(&Header { format: FORMAT.to_owned(), version: VERSION, schema, summary }))?;
        for table in tables_of(schema).await? {
            writer.line(&to_json(&Mark::Table { table: table.name.clone(), columns: table.columns.clone() }))?;
            self.each_row_of(&table, |row| writer.line(row)).await?;
        }
        writer.line(&to_json(&Mark::End { sha256: hex::encode(writer.hash.clone().finalize()) }))?;
        Ok(writer.out.into_inner().map_err(|error| error.into_error())?.finish()?)
    }

    /// Replaces all that the database holds.
    pub async fn restore(&mut self, backup: &Backup) -> Result<()> {
        self.fill_from(&backup.bytes, LATEST_SCHEMA).await
    }

    async fn fill_from(&mut self, bytes: &[u8], schema: i64) -> Result<()> {
        let mut unfilled = tables_of(schema).await?;
        for table in unfilled.iter().rev() {
            self.empty(table).await?;
        }
        let mut lines = lines(bytes).skip(1).peekable();
        while let Some(line) = lines.next() {
            let Mark::Table { table: name, columns } = serde_json::from_str(&line?).map_err(damaged)? else { break };
            // Only names that the catalogue gave reach the SQL.
            let known = unfilled.iter().position(|table| table.name == name && table.columns == columns);
            let table = unfilled.remove(known.ok_or_else(|| damaged(format!("its table {name} is not known")))?);
            let mut values = Vec::new();
            while let Some(line) = lines.next_if(|line| line.as_ref().is_ok_and(|line| line.starts_with('['))) {
                values.extend(row(&line?, &table)?);
                if values.len() >= ROWS_PER_INSERT * table.columns.len() {
                    self.insert_into(&table, std::mem::take(&mut values)).await?;
                }
            }
            self.insert_into(&table, values).await?;
        }
        match unfilled.first() {
            Some(table) => Err(damaged(format!("it lacks the table {}", table.name))),
            None => Ok(()),
        }
    }
}

fn row(line: &str, table: &Table) -> Result<Vec<Value>> {
    let cells: Vec<Json> = serde_json::from_str(line).map_err(damaged)?;
    let value = |(cell, null): (Json, &Value)| match (cell, null) {
        (Json::Null, _) => Some(null.clone()),
        (Json::Number(number), Value::Int(_)) => Some(Value::Int(Some(number.as_i64()?))),
        (Json::Bool(flag), Value::Bool(_)) => Some(Value::Bool(Some(flag))),
        (Json::String(text), Value::Text(_)) => Some(Value::Text(Some(text))),
        _ => None,
    };
    let values = (cells.len() == table.nulls.len()).then(|| cells.into_iter().zip(&table.nulls).map(value).collect());
    values.flatten().ok_or_else(|| damaged(format!("a row does not fit the table {}", table.name)))
}
