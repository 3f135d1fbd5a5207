//! A `[[source]]` of `teai.toml`.

use std::path::{Path, PathBuf};

use croner::Cron;
use croner::parser::{CronParser, Seconds, Year};
use jiff::{Timestamp, ZonedDateTime};
use reqwest::Url;
use toml::{Table, Value};

use super::ogs::{self, Ogs};
use crate::club::imports::ImportParams;
use crate::club::schedules::Timetable;
use crate::error::Result;
use crate::formats::ogs::SITE;
use crate::planner::Mode;
use crate::points::calendar::parse_day;
use crate::report::Format;

pub const INBOX: &str = "inbox";

pub enum Origin {
    /// A file, or a folder of them.
    Path(PathBuf),
    Url(Url),
    Ogs(Ogs),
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
        for (_, value) in table.iter_mut() {
            if let Value::Datetime(date) = value {
                *value = date.to_string().into();
            }
        }
        let is_ogs = table.remove("ogs").map_or(Some(false), |value| value.as_bool()).ok_or("ogs is true or false")?;
        let origin = match (take_string(&mut table, "url")?, take_string(&mut table, "path")?) {
            (url, None) if is_ogs => Origin::Ogs(ogs_at(url, &mut table)?),
            (Some(url), None) => Origin::Url(web_address(url)?),
            (None, Some(path)) if !is_ogs => Origin::Path(data_dir.join(path)),
            _ => return Err("give either url or path, or ogs = true".to_owned()),
        };
        let schedule = take_string(&mut table, "schedule")?.ok_or("give a schedule, such as \"*/15 * * * *\"")?;
        let mut params = params(table, name)?;
        if is_ogs {
            if params.mode.is_some() || params.format.is_some() {
                return Err("a source of OGS takes no mode or format".to_owned());
            }
            (params.mode, params.format) = (Some(Mode::Sync), Some(Format::Ogs));
        }
        Ok(Self { name: name.to_owned(), origin, schedule: Some(cron_line(schedule)?), params })
    }

    pub fn ogs(&self) -> Option<&Ogs> {
        if let Origin::Ogs(ogs) = &self.origin { Some(ogs) } else { None }
    }

    /// For a test with a stand-in for OGS.
    pub fn at_the_pace(mut self, pace: ogs::Pace) -> Self {
        if let Origin::Ogs(ogs) = &mut self.origin {
            ogs.client.pace = pace;
        }
        self
    }

    /// Where it reads from. Of a URL only the host is shown, as the rest may be a secret.
    pub fn location(&self) -> String {
        match &self.origin {
            Origin::Path(path) => path.display().to_string(),
            Origin::Url(url) => format!("{}/…", url.origin().ascii_serialization()),
            Origin::Ogs(ogs) => ogs.client.base.origin().ascii_serialization(),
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

fn ogs_at(url: Option<String>, table: &mut Table) -> Result<Ogs, String> {
    let date_from = take_string(table, "date_from")?.map(|day| parse_day(&day)).transpose();
    Ok(Ogs {
        client: ogs::Client::new(web_address(url.unwrap_or(SITE.to_owned()))?),
        date_from: date_from.map_err(|cause| format!("date_from: {}", cause.en))?,
    })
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

fn params(table: Table, name: &str) -> Result<ImportParams, String> {
    let params: ImportParams =
        table.try_into().map_err(|cause: toml::de::Error| cause.to_string().replace('\n', " "))?;
    if params.source.is_some() {
        return Err("its name is its source, so it takes no source".to_owned());
    }
    ImportParams { source: Some(name.to_owned()), ..params.clone() }.check().map_err(|cause| cause.to_string())?;
    Ok(params)
}
