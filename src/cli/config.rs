//! The settings of a process: a flag, else a variable, else `teai.toml`, else the default.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use axum::http::HeaderValue;
use jiff::Timestamp;
use serde::Deserialize;

use super::flags::Flags;
use crate::access::{Caller, Routine, hash_of};
use crate::cli::Cause;
use crate::club::settings::machine_language;
use crate::club::startup;
use crate::error::Error;
use crate::http::Options;
use crate::jobs::{BackupPolicy, Backups, INBOX, Source};
use crate::ledger::{Ledger, Location, Tx};
use crate::text::{Language, Text, text};

const SHORTEST_ADMIN_TOKEN: usize = 20;
const DAILY_BACKUPS: usize = 30;
const USUAL_DATA_DIR: &str = "teai-data";
pub const USUAL_PORT: u16 = 8080;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields, rename_all = "snake_case")]
struct File {
    listen: Option<String>,
    database_url: Option<String>,
    public_url: Option<String>,
    public_read: Option<bool>,
    cors_origins: Vec<String>,
    admin_token: Option<String>,
    keep_backups: Option<usize>,
    log_json: bool,
    lang: Option<Language>,
    source: Vec<toml::Table>,
}

pub struct Config {
    /// `None` unless the operator has set it.
    pub listen: Option<String>,
    pub data_dir: PathBuf,
    database_url: Option<String>,
    keep_backups: Option<usize>,
    pub options: Options,
    pub log_json: bool,
    pub language: Option<Language>,
    sources: Vec<toml::Table>,
}

impl Config {
    pub fn load(flags: Flags) -> Result<Self> {
        let path = data_dir(&flags).join("teai.toml");
        let file = read_file(&path).with_context(|| path.display().to_string())?;
        Self::new(flags, file)
    }

    pub fn without_file(flags: Flags) -> Result<Self> {
        Self::new(flags, File::default())
    }

    fn new(flags: Flags, file: File) -> Result<Self> {
        // Compose passes a variable that is not set as an empty one.
        let either = |first: Option<String>, second| first.filter(|value| !value.is_empty()).or(second);
        let admin_token =
            either(std::env::var("TEAI_ADMIN_TOKEN").ok(), file.admin_token).map(|token| token.trim().to_owned());
        if let Some(token) = &admin_token {
            ensure!(
                token.len() >= SHORTEST_ADMIN_TOKEN && token.is_ascii(),
                Cause::new(text!(
                    "TEAI_ADMIN_TOKEN must have {SHORTEST_ADMIN_TOKEN} ASCII characters or more",
                    "TEAI_ADMIN_TOKEN は半角{SHORTEST_ADMIN_TOKEN}文字以上にしてください。"
                ))
            );
        }
        let data_dir = data_dir(&flags);
        let origins =
            if flags.cors_origins.iter().all(String::is_empty) { &file.cors_origins } else { &flags.cors_origins };
        let options = Options {
            public_read: flags.public_read.or(file.public_read) == Some(true),
            cors_origins: origins.iter().map(|given| origin(given.trim())).collect::<Result<_>>()?,
            admin_token_hash: admin_token.as_deref().map(hash_of),
            open_desk: false,
            public_url: either(flags.public_url, file.public_url)
                .map(|url| web_origin(&url, "--public-url"))
                .transpose()?,
        };
        Ok(Self {
            listen: either(flags.listen, file.listen),
            database_url: either(flags.database_url, file.database_url),
            options,
            keep_backups: flags.keep_backups.or(file.keep_backups),
            log_json: flags.log_json || file.log_json,
            language: flags.lang.or(file.lang).or_else(machine_language),
            data_dir,
            sources: file.source,
        })
    }

    pub fn address_to_listen_on(&self) -> String {
        self.listen.clone().unwrap_or_else(|| format!("127.0.0.1:{USUAL_PORT}"))
    }

    pub fn location(&self) -> Result<Location> {
        let url = self.database_url.as_deref();
        url.map_or(Ok(Location::Sqlite(self.data_dir.join("teai.db"))), str::parse).map_err(|cause| {
            anyhow!(Cause::new(text!("--database-url: {cause}", "--database-url を読み取れません（{cause}）。")))
        })
    }

    pub fn backups(&self) -> Backups {
        let policy = BackupPolicy {
            days: self.keep_backups.unwrap_or(DAILY_BACKUPS),
            keeps_months: self.keep_backups.is_none(),
            follows_changes: false,
        };
        Backups::new(self.data_dir.join("backups"), policy)
    }

    /// The inbox, and the sources of the file.
    pub fn sources(&self) -> Result<Vec<Source>> {
        let (mut sources, mut names) = (vec![Source::inbox(&self.data_dir)], HashSet::from([INBOX.to_owned()]));
        for table in &self.sources {
            let source = Source::from_toml(table.clone(), &self.data_dir).map_err(|cause| {
                anyhow!(Cause::new(text!(
                    "teai.toml: {cause}",
                    "teai.toml の取り込み元の設定に誤りがあります（{cause}）。"
                )))
            })?;
            let name = &source.name;
            let repeated = text!(
                "teai.toml: there is already a source called \"{name}\"",
                "teai.toml: 取り込み元「{name}」が重複しています。"
            );
            ensure!(names.insert(name.clone()), Cause::new(repeated));
            let is_a_second_ogs = source.ogs().is_some() && sources.iter().any(|earlier| earlier.ogs().is_some());
            let only_one = text!(
                "teai.toml: only one source can have ogs = true",
                "teai.toml: ogs = true の取り込み元は、1つだけにしてください。"
            );
            ensure!(!is_a_second_ogs, Cause::new(only_one));
            sources.push(source);
        }
        Ok(sources)
    }

    /// Opens the club. If there is none it founds one, and says so, because the folder may be the wrong one.
    pub async fn open_or_found(&self) -> Result<Ledger> {
        if let Location::Sqlite(path) = self.location()?
            && !path.metadata().is_ok_and(|file| file.len() > 0)
        {
            let path = std::path::absolute(path)?;
            let path = path.display();
            let notice = text!(
                "teai: there was no club at {path}, so a new, empty one begins there. If you meant another, name its folder with --data-dir.",
                "teai: {path} に記録がないため、空の新しいクラブを作ります。別のクラブのつもりなら、そのフォルダーを --data-dir で指定してください。"
            );
            if self.log_json { tracing::warn!("{}", notice.en) } else { eprintln!("{}", self.words(notice)) }
        }
        self.open_or_found_quietly().await
    }

    pub async fn open_or_found_quietly(&self) -> Result<Ledger> {
        let location = self.location()?;
        if self.database_url.is_none() {
            create_private_folder(&self.data_dir)?;
        }
        self.connect(&location).await.map_err(|cause| cannot_open(&location, &cause))
    }

    pub async fn connect(&self, location: &Location) -> crate::error::Result<Ledger> {
        let Backups { folder, policy, .. } = self.backups();
        startup::open(location, (policy.days > 0).then_some(&folder), Arc::new(Timestamp::now)).await
    }

    /// For a command that only reads, which in the wrong folder should say so and not answer for an empty club.
    pub async fn open(&self) -> Result<Ledger> {
        match self.location()? {
            Location::Sqlite(path) if !path.exists() => {
                let path = path.display();
                bail!(self.words(text!(
                    "there is no database at {path}; name its folder with --data-dir",
                    "{path} にデータベースがありません。記録のあるフォルダーを --data-dir で指定してください。"
                )))
            }
            _ => self.open_or_found().await,
        }
    }

    pub async fn read(&self) -> Result<Tx> {
        Ok(self.open().await?.read(&self.caller()).await?)
    }

    pub fn words(&self, text: Text) -> String {
        text.get(self.language.unwrap_or_default()).to_owned()
    }

    pub fn caller(&self) -> Caller {
        Caller { language: self.language, ..Caller::operator(Routine::CommandLine.name()) }
    }
}

fn data_dir(flags: &Flags) -> PathBuf {
    flags.data_dir.clone().unwrap_or_else(|| USUAL_DATA_DIR.into())
}

pub fn cannot_open(location: &Location, cause: &Error) -> anyhow::Error {
    let failure = text!("the database ({location}) cannot be opened:", "データベース（{location}）を開けません。");
    let mut words = failure.then(&cause.in_words());
    if cause.is_damage() {
        words = words.then(&text!(
            "`teai restore FILE --data-dir NEW` brings a backup into a new folder.",
            "teai restore ファイル名 --data-dir 新しいフォルダー で、バックアップから復元できます。"
        ));
    }
    anyhow!(Cause::new(words))
}

/// The error gives a line and never quotes it, as it may hold a secret.
fn read_file(path: &Path) -> Result<File> {
    let text = match std::fs::read_to_string(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(File::default()),
        text => text?,
    };
    toml::from_str(&text).map_err(|cause| {
        let line =
            1 + text.bytes().take(cause.span().map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count();
        let cause = cause.message();
        anyhow!(Cause::new(text!("line {line}: {cause}", "{line}行目を読み取れません（{cause}）。")))
    })
}

fn origin(given: &str) -> Result<HeaderValue> {
    Ok(if given == "*" { given.parse()? } else { web_origin(given, "--cors-origin")?.parse()? })
}

/// In the form that a browser sends it.
fn web_origin(given: &str, flag: &str) -> Result<String> {
    let url =
        reqwest::Url::parse(given).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
    let url = url.ok_or(Cause::new(text!(
        "{flag}: \"{given}\" is not like https://desk.example.org, with no path",
        "{flag}: 「{given}」は使えません。https://desk.example.org のように、パスを付けずに指定してください。"
    )))?;
    Ok(url.origin().ascii_serialization())
}

/// Members' details are for this account alone.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut folder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    let name = path.display();
    folder.recursive(true).create(path).map_err(|cause| {
        Cause(text!("the folder {name} cannot be made", "フォルダー {name} を作れません"), Some(cause)).into()
    })
}
