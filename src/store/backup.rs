//! A backup is gzipped JSON lines: a header, each table's heading and rows, and the SHA-256 of all those lines.

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use super::column::Value;
use super::driver::ROWS_PER_INSERT;
use super::migrations::LATEST_SCHEMA;
use super::tables::{Table, tables_of};
use super::{Connection, Database, Error, Location, Pace, Result};

pub const EXTENSION: &str = "teai-backup";
const FORMAT: &str = "teai-backup";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    /// The last migration that the tables had.
    schema: i64,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Mark {
    Table { table: String, columns: Vec<String> },
    End { sha256: String },
}

/// A file that has proved whole, and that has today's schema.
pub struct Backup {
    bytes: Vec<u8>,
    schema: i64,
}

impl Backup {
    pub async fn new(bytes: Vec<u8>) -> Result<Self> {
        let schema = verify(&bytes)?;
        if schema == LATEST_SCHEMA {
            return Ok(Self { bytes, schema });
        }
        // An older one goes through the same migrations as an older database.
        let folder = tempfile::tempdir()?;
        let staging = Database::connect(&Location::Sqlite(folder.path().join("staging.db"))).await?;
        staging.migrate(schema).await?;
        let mut db = staging.write(Pace::Lengthy).await?;
        db.restore(&Self { bytes, schema }).await?;
        db.commit().await?;
        staging.migrate(LATEST_SCHEMA).await?;
        let migrated = staging.read().await?.backup(Vec::new()).await;
        staging.close().await;
        Ok(Self { bytes: migrated?, schema: LATEST_SCHEMA })
    }
}

fn damaged(cause: impl ToString) -> Error {
    Error::DamagedBackup(cause.to_string())
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = Result<String>> {
    BufReader::new(GzDecoder::new(bytes)).lines().map(|line| line.map_err(damaged))
}

/// Gives the schema's version.
fn verify(bytes: &[u8]) -> Result<i64> {
    let mut lines = lines(bytes);
    let mut last = lines.next().ok_or_else(|| damaged("it is empty"))??;
    let header = serde_json::from_str::<Header>(&last).ok().filter(|header| header.format == FORMAT);
    let Header { version, schema, .. } = header.ok_or_else(|| damaged("it has no header"))?;
    if version > VERSION || schema > LATEST_SCHEMA {
        return Err(Error::Newer(schema));
    }
    let mut hash = Sha256::new();
    for line in lines {
        hash.update(std::mem::replace(&mut last, line?));
        hash.update("\n");
    }
    match serde_json::from_str(&last) {
        Ok(Mark::End { sha256 }) if sha256 == hex::encode(hash.finalize()) => Ok(schema),
        _ => Err(damaged("its checksum does not match")),
    }
}

struct Writer<W: Write> {
    out: BufWriter<GzEncoder<W>>,
    hash: Sha256,
}

impl<W: Write> Writer<W> {
    fn line(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        let mut line = serde_json::to_vec(value).expect("plain data serializes");
        line.push(b'\n');
        self.hash.update(&line);
        Ok(self.out.write_all(&line)?)
    }
}

impl Connection {
    /// Writes this transaction's snapshot.
    pub async fn backup<W: Write + Send>(&mut self, out: W) -> Result<W> {
        let mut writer = Writer { out: BufWriter::new(GzEncoder::new(out, Compression::new(2))), hash: Sha256::new() };
        let schema = self.schema_version().await?.unwrap_or(0);
        writer.line(&Header { format: FORMAT.to_owned(), version: VERSION, schema })?;
        for table in tables_of(schema).await? {
            writer.line(&Mark::Table { table: table.name.clone(), columns: table.columns.clone() })?;
            self.each_row_of(&table, |row| writer.line(row)).await?;
        }
        writer.line(&Mark::End { sha256: hex::encode(writer.hash.clone().finalize()) })?;
        Ok(writer.out.into_inner().map_err(|error| error.into_error())?.finish()?)
    }

    /// The file appears under its name only once it is whole and on the disk.
    pub async fn save_backup(&mut self, path: &Path) -> Result<()> {
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let file = self.backup(tempfile::Builder::new().prefix(".unfinished-").tempfile_in(folder)?).await?;
        file.as_file().sync_all()?;
        file.persist(path).map_err(|failure| failure.error)?;
        // The new name is durable only when its folder is.
        #[cfg(unix)]
        std::fs::File::open(folder)?.sync_all()?;
        Ok(())
    }

    /// Replaces all that the database holds.
    pub async fn restore(&mut self, backup: &Backup) -> Result<()> {
        let mut unfilled = tables_of(backup.schema).await?;
        for table in unfilled.iter().rev() {
            self.empty(table).await?;
        }
        let mut lines = lines(&backup.bytes).skip(1).peekable();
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
