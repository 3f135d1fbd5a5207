//! A `[[source]]` of `teai.toml`.

use std::path::{Path, PathBuf};

use croner::Cron;
use croner::parser::{CronParser, Seconds, Year};
use jiff::{Timestamp, ZonedDateTime};
use reqwest::Url;
use toml::{Table, Value};

use crate::club::imports::ImportParams;
use crate::club::schedules::Timetable;
use crate::error::Result;

pub const INBOX: &str = "inbox";

pub enum Origin {
    /// A file, or a folder of them.
    Path(PathBuf),
    Url(Url),
}

pub struct Source {
    pub name: String,
    pub origin: Origin,
    /// `None` for the inbox, which is this server's own and is looked at every few seconds.
    pub schedule: Option<CronLine>,
    pub params: ImportParams,
}

pub struct CronLine {
    text: String,
    cron: Cron,
}

impl Timetable for CronLine {
    fn describe(&self) -> String {
        self.text.clone()
    }

    fn next_after(&self, now: &ZonedDateTime) -> Option<Timestamp> {
        let whole_second = now.with().subsec_nanosecond(0).build().ok()?;
        self.cron.find_next_occurrence(&whole_second, false).ok().map(|next| next.timestamp())
    }
}

impl Source {
    pub fn inbox(data_dir: &Path) -> Self {
        Self {
            name: INBOX.to_owned(),
            origin: Origin::Path(data_dir.join(INBOX)),
            schedule: None,
            params: ImportParams::default(),
        }
    }

    /// A relative path starts at the data folder. No error repeats a URL, which may hold a secret.
    pub fn from_toml(mut table: Table, data_dir: &Path) -> Result<Self, String> {
        let name = take_string(&mut table, "name")?.ok_or("a [[source]] needs a name")?;
        Self::named(&name, table, data_dir).map_err(|cause| format!("source \"{name}\": {cause}"))
    }

    fn named(name: &str, mut table: Table, data_dir: &Path) -> Result<Self, String> {
        let origin = match (take_string(&mut table, "url")?, take_string(&mut table, "path")?) {
            (Some(url), None) => Origin::Url(web_address(url)?),
            (None, Some(path)) => Origin::Path(data_dir.join(path)),
            _ => return Err("give either url or path".to_owned()),
        };
        let schedule = take_string(&mut table, "schedule")?.ok_or("give a schedule, such as \"*/15 * * * *\"")?;
        Ok(Self { name: name.to_owned(), origin, schedule: Some(cron_line(schedule)?), params: params(table, name)? })
    }

    /// Where it reads from. Of a URL only the host is shown, as the rest may be a secret.
    pub fn location(&self) -> String {
        match &self.origin {
            Origin::Path(path) => path.display().to_string(),
            Origin::Url(url) => format!("{}/…", url.origin().ascii_serialization()),
        }
    }
}

fn take_string(table: &mut Table, key: &str) -> Result<Option<String>, String> {
    match table.remove(key) {
        Some(Value::String(text)) => Ok(Some(text)),
        Some(_) => Err(format!("{key} must be a string")),
        None => Ok(None),
    }
}

fn web_address(url: String) -> Result<Url, String> {
    let url = Url::parse(&url).map_err(|cause| format!("url is not valid: {cause}"))?;
    if matches!(url.scheme(), "http" | "https") {
        Ok(url)
    } else {
        Err("url must start with http:// or https://".to_owned())
    }
}

fn cron_line(text: String) -> Result<CronLine, String> {
    let parser = CronParser::builder().seconds(Seconds::Optional).year(Year::Disallowed).build();
    let cron = parser.parse(&text).map_err(|cause| format!("schedule \"{text}\" is not a cron line: {cause}"))?;
    Ok(CronLine { text, cron })
}

fn params(mut table: Table, name: &str) -> Result<ImportParams, String> {
    for (_, value) in table.iter_mut() {
        if let Value::Datetime(date) = value {
            *value = date.to_string().into();
        }
    }
    let params: ImportParams =
        table.try_into().map_err(|cause: toml::de::Error| cause.to_string().replace('\n', " "))?;
    if params.source.is_some() {
        return Err("its name is its source, so it takes no source".to_owned());
    }
    ImportParams { source: Some(name.to_owned()), ..params.clone() }.check().map_err(|cause| cause.to_string())?;
    Ok(params)
}
