//! What the server does by itself: the inbox, the sources of `teai.toml`, and the daily backup.

mod backups;
mod fetch;
mod folder;
mod run;
mod source;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use utoipa::ToSchema;

pub use self::backups::Backups;
use self::run::{Run, Visits};
use self::source::{CronLine, Origin};
pub use self::source::{INBOX, Source};
use crate::club::imports::{ImportReport, Mode};
use crate::club::schedules::{RunOutcome, Timetable};
use crate::club::{Caller, Club, Error, Result};
use crate::text::{excerpt, text};

/// How often the inbox is looked at, and the longest that a schedule sleeps, in case the clock or the zone changes.
const ROUND: Duration = Duration::from_secs(10);

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Source)]
pub struct SourceView {
    pub name: String,
    /// `url` or `path`.
    pub kind: &'static str,
    /// The path, or the host of the URL.
    pub location: String,
    /// A cron line. Null for the inbox, which is looked at every 10 seconds.
    pub schedule: Option<String>,
    pub mode: Mode,
    #[schema(format = DateTime)]
    pub last_run_at: Option<String>,
    /// What went wrong in the last run.
    pub error: Option<String>,
    pub last_import: Option<i64>,
    #[schema(format = DateTime)]
    pub next_run_at: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = SourceRunReport)]
pub struct RunReport {
    #[serde(flatten)]
    pub source: SourceView,
    /// One for each file that was new, had changed, or had held rows that could now go in.
    pub imports: Vec<ImportReport>,
}

#[derive(Clone, Default)]
pub struct Sources(Vec<Arc<Job>>);

struct Job {
    source: Source,
    /// Held through a run, so that two never overlap.
    memory: Mutex<(Visits, Option<RunOutcome>)>,
    /// For the inbox, whose idle rounds are not worth a write.
    last_look: std::sync::Mutex<Option<Timestamp>>,
}

impl Sources {
    pub fn new(sources: Vec<Source>) -> Self {
        Self(
            sources
                .into_iter()
                .map(|source| Arc::new(Job { source, memory: Mutex::default(), last_look: Default::default() }))
                .collect(),
        )
    }

    /// Keeps every schedule until the set is dropped.
    pub fn start(&self, club: &Club) -> JoinSet<()> {
        let keep = |job: Arc<Job>, club: Club| async move {
            loop {
                let pause = job
                    .run_if_due(&club)
                    .await
                    .inspect_err(|error| tracing::warn!(source = job.source.name, %error, "a schedule must wait"));
                tokio::time::sleep(pause.unwrap_or(ROUND)).await;
            }
        };
        self.0.iter().map(|job| keep(job.clone(), club.clone())).collect()
    }

    /// Gives each source the run that it is due, if any.
    pub async fn run_due(&self, club: &Club) -> Result<()> {
        for job in &self.0 {
            job.run_if_due(club).await?;
        }
        Ok(())
    }

    pub async fn views(&self, club: &Club, caller: &Caller) -> Result<Vec<SourceView>> {
        let mut views = Vec::new();
        for job in self.0.iter().filter(|job| caller.may_import_as(Some(&job.source.name)).is_ok()) {
            views.push(job.view(club, caller).await?);
        }
        Ok(views)
    }

    pub async fn run_now(&self, club: &Club, caller: &Caller, name: &str) -> Result<RunReport> {
        caller.may_import_as(Some(name))?;
        let job = self.0.iter().find(|job| job.source.name == name).ok_or_else(|| {
            let name = excerpt(name);
            Error::not_found(
                "source_not_found",
                text!("teai.toml has no source \"{name}\".", "teai.toml に「{name}」という取り込み元はありません。"),
            )
        })?;
        // The operator's settings decide what a run may do, whoever asks for it.
        let mut runner = Caller { language: caller.language, ..Caller::local(&caller.actor.name) };
        runner.actor.token_id = caller.actor.token_id;
        let imports = job.run(club, &runner).await?;
        Ok(RunReport { source: job.view(club, caller).await?, imports })
    }
}

impl Job {
    /// Says how long to pause before asking again.
    async fn run_if_due(&self, club: &Club) -> Result<Duration> {
        if let Some(cron) = &self.source.schedule
            && let Err(next) = club.claim_run(&self.source.name, cron).await?
        {
            return Ok(next.map_or(ROUND, |next| {
                next.duration_since(club.now()).try_into().unwrap_or(Duration::ZERO).min(ROUND)
            }));
        }
        self.run(club, &Caller::local(&format!("schedule {}", self.source.name))).await?;
        Ok(if self.source.schedule.is_some() { Duration::ZERO } else { ROUND })
    }

    async fn run(&self, club: &Club, caller: &Caller) -> Result<Vec<ImportReport>> {
        let (visits, last_outcome) = &mut *self.memory.lock().await;
        let run = Run::of(&self.source, club, caller, visits).await?;
        let (name, outcome) = (&self.source.name, run.outcome());
        let is_news = last_outcome.as_ref().map(|last| &last.error) != Some(&outcome.error);
        if let Some(error) = outcome.error.as_ref().filter(|_| is_news) {
            tracing::warn!(source = name, error = &*error.en, "a source failed");
        }
        for summary in run.reports.iter().map(|report| &report.summary).filter(|summary| summary.applied) {
            tracing::info!(source = name, import = summary.id, counts = ?summary.counts, "imported");
        }
        let timetable = self.source.schedule.as_ref().map(|cron| cron as &dyn Timetable);
        if timetable.is_some() || is_news || outcome.last_import.is_some() {
            club.finish_run(name, timetable, outcome.clone()).await?;
        }
        *last_outcome = Some(outcome);
        *self.last_look.lock().expect("nothing panics under this lock") = Some(club.now());
        Ok(run.reports)
    }

    async fn view(&self, club: &Club, caller: &Caller) -> Result<SourceView> {
        let Source { name, origin, schedule: cron, params } = &self.source;
        let (schedule, calendar) = club.schedule(name).await?;
        let language = club.language(caller).await?;
        let last_look = *self.last_look.lock().expect("nothing panics under this lock");
        let (last_run_at, next_run_at) = match cron {
            Some(cron) => (
                schedule.last_run_at,
                schedule.next_run_at.or_else(|| cron.next_after(&club.now().to_zoned_datetime(calendar.zone.clone()))),
            ),
            None => (last_look.or(schedule.last_run_at), Some(last_look.unwrap_or(club.now()) + ROUND)),
        };
        Ok(SourceView {
            name: name.clone(),
            kind: if matches!(origin, Origin::Url(_)) { "url" } else { "path" },
            location: self.source.location(),
            schedule: cron.as_ref().map(CronLine::describe),
            mode: params.mode.unwrap_or_default(),
            last_run_at: last_run_at.map(|at| calendar.show(at)),
            error: schedule.last_error.map(|error| error.get(language).to_owned()),
            last_import: schedule.last_import,
            next_run_at: next_run_at.map(|at| calendar.show(at)),
        })
    }
}
