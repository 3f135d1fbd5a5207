//! What the server does by itself: the inbox, the sources of `teai.toml`, and the daily backup.

mod backups;
mod erasures;
mod fetch;
mod folder;
mod ogs;
mod run;
mod source;

use crate::club::imports::Answers;
use crate::report::Question;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use utoipa::ToSchema;

use crate::error::Code;

pub use self::backups::{BackupPolicy, Backups};
pub use self::ogs::Pace;
use self::run::{KnownFiles, Run};
use self::source::{CronLine, Origin};
pub use self::source::{INBOX, Source};
use crate::access::{Caller, Permission, Thing};
use crate::club::imports::{self, ImportReport, Importer, Warning};
use crate::club::schedules;
use crate::club::schedules::{Claim, RunOutcome, Timetable};
use crate::error::{Error, Result};
use crate::ledger::{Ledger, Tx};
use crate::model::ImportId;
use crate::planner::Mode;
use crate::points::club_time::ClubTime;
use crate::text::{Language, Text, excerpt, text};

/// How often the inbox is looked at, and the longest that a schedule sleeps, in case the clock or the zone changes.
const ROUND: Duration = Duration::from_secs(10);

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Source)]
pub struct SourceView {
    pub name: String,
    /// `url`, `path` or `ogs`.
    pub kind: &'static str,
    /// The path, or the host of the URL.
    pub location: String,
    /// A cron line. Null for the inbox, which is looked at every 10 seconds.
    pub schedule: Option<String>,
    pub mode: Mode,
    pub last_run_at: Option<ClubTime>,
    /// What went wrong in the last run.
    pub error: Option<String>,
    pub last_import: Option<ImportId>,
    /// Of the imports of the last run that made any, since nobody previews them.
    pub warnings: Vec<Warning>,
    pub next_run_at: Option<ClubTime>,
    /// The parameters that a file is waiting for: `past_games` or `new_event`. A run takes them.
    #[schema(value_type = Vec<String>)]
    pub questions: Vec<Question>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = SourceRunReport)]
pub struct RunReport {
    #[serde(flatten)]
    pub source: SourceView,
    /// One for each file that was new, had changed, or had held rows that could now go in.
    pub imports: Vec<ImportReport>,
}

pub struct Sources(Vec<Arc<Job>>);

struct Job {
    source: Source,
    ledger: Ledger,
    importer: Importer,
    /// Held through a run, so that two never overlap.
    memory: Mutex<(KnownFiles, Option<RunOutcome>)>,
    /// For the inbox, whose idle rounds are not worth a write.
    last_look: std::sync::Mutex<Option<Timestamp>>,
}

impl Sources {
    pub fn new(ledger: Ledger, importer: Importer, sources: Vec<Source>) -> Self {
        let job = |source| Job {
            source,
            ledger: ledger.clone(),
            importer: importer.clone(),
            memory: Mutex::default(),
            last_look: std::sync::Mutex::default(),
        };
        Self(sources.into_iter().map(job).map(Arc::new).collect())
    }

    /// Keeps every schedule until the set is dropped.
    pub fn start(&self) -> JoinSet<()> {
        self.0.iter().map(|job| job.clone().keep_running()).collect()
    }

    /// Gives each source the run that it is due, if any.
    pub async fn run_due(&self) -> Result<()> {
        for job in &self.0 {
            job.run_if_due().await?;
        }
        Ok(())
    }

    /// Those that the caller may see.
    pub async fn views(&self, caller: &Caller) -> Result<Vec<SourceView>> {
        let mut views = Vec::new();
        for job in &self.0 {
            if caller.actor.may(Permission::ReadImports, Thing::Source(&job.source.name)) {
                views.push(job.view(caller).await?);
            }
        }
        Ok(views)
    }

    /// The name and the error of each source whose last run failed.
    pub async fn failures(&self, tx: &mut Tx) -> Result<Vec<(&str, Text)>> {
        tx.require(Permission::ReadImports)?;
        let mut failures = Vec::new();
        for name in self.0.iter().map(|job| job.source.name.as_str()) {
            failures.extend(schedules::get(tx, name).await?.last_error.map(|error| (name, error)));
        }
        Ok(failures)
    }

    /// `None` unless `teai.toml` names it.
    pub fn ogs(&self) -> Option<&ogs::Client> {
        self.0.iter().find_map(|job| Some(&job.source.ogs()?.client))
    }

    pub async fn run_now(&self, caller: &Caller, name: &str, answers: Answers) -> Result<RunReport> {
        caller.actor.check(Permission::Import, Thing::Source(name)).map_err(|refusal| refusal.at("source"))?;
        let Some(job) = self.0.iter().find(|job| job.source.name == name) else {
            let name = excerpt(name);
            let detail = text!("No source is called \"{name}\".", "「{name}」という取り込み元はありません。");
            return Err(Error::new(Code::SourceNotFound, detail));
        };
        // The operator's settings decide what a run may do, whoever asks for it.
        let mut runner = Caller { language: caller.language, ..Caller::operator(&caller.actor.name) };
        runner.actor.token_id = caller.actor.token_id;
        let imports = job.run(&runner, answers).await?;
        Ok(RunReport { source: job.view(caller).await?, imports })
    }
}

impl Job {
    async fn keep_running(self: Arc<Self>) {
        loop {
            let pause = self.run_if_due().await.unwrap_or_else(|error| {
                tracing::warn!(source = self.source.name, %error, "a schedule must wait");
                ROUND
            });
            tokio::time::sleep(pause).await;
        }
    }

    /// Says how long to pause before asking again.
    async fn run_if_due(&self) -> Result<Duration> {
        if let Some(cron) = &self.source.schedule
            && let Claim::NotDue(next) = schedules::claim_run(&self.ledger, &self.source.name, cron).await?
        {
            let until = |next: Timestamp| next.duration_since(self.ledger.now()).try_into().unwrap_or(Duration::ZERO);
            return Ok(next.map_or(ROUND, until).min(ROUND));
        }
        self.run(&Caller::operator(&format!("schedule {}", self.source.name)), Answers::default()).await?;
        Ok(if self.source.schedule.is_some() { Duration::ZERO } else { ROUND })
    }

    async fn run(&self, caller: &Caller, answers: Answers) -> Result<Vec<ImportReport>> {
        let (known_files, last_outcome) = &mut *self.memory.lock().await;
        let run = Run::of(&self.source, &self.ledger, &self.importer, caller, known_files, answers).await?;
        let (name, outcome) = (&self.source.name, run.outcome());
        let is_news = last_outcome.as_ref().map(|last| &last.error) != Some(&outcome.error);
        if let Some(error) = outcome.error.as_ref().filter(|_| is_news) {
            tracing::warn!(source = name, error = &*error.en, "a source failed");
        }
        for summary in run.reports.iter().map(|report| &report.summary).filter(|summary| summary.applied) {
            let counts = summary.counts.in_words(Language::English);
            tracing::info!(source = name, import = summary.id.map(i64::from), counts, "imported");
            for warning in &summary.warnings {
                tracing::warn!(
                    source = name,
                    import = summary.id.map(i64::from),
                    code = warning.code,
                    "an import has a warning"
                );
            }
        }
        let timetable = self.source.schedule.as_ref().map(|cron| cron as &dyn Timetable);
        if timetable.is_some() || is_news || !outcome.imports.is_empty() {
            schedules::finish_run(&self.ledger, name, timetable, outcome.clone()).await?;
        }
        *last_outcome = Some(outcome);
        *self.last_look.lock().expect("nothing panics under this lock") = Some(self.ledger.now());
        Ok(run.reports)
    }

    async fn view(&self, caller: &Caller) -> Result<SourceView> {
        let Source { name, origin, schedule: cron, params } = &self.source;
        let mut tx = self.ledger.read(caller).await?;
        let schedule = schedules::get(&mut tx, name).await?;
        let warnings = imports::warnings_of(&mut tx, &schedule.last_imports).await?;
        let calendar = &tx.club.calendar;
        let last_look = *self.last_look.lock().expect("nothing panics under this lock");
        let (last_run_at, next_run_at) = match cron {
            Some(cron) => (
                schedule.last_run_at,
                schedule.next_run_at.or_else(|| cron.next_after(&tx.now.to_zoned_datetime(calendar.zone.clone()))),
            ),
            None => (last_look.or(schedule.last_run_at), Some(last_look.unwrap_or(tx.now) + ROUND)),
        };
        Ok(SourceView {
            name: name.clone(),
            kind: match origin {
                Origin::Path(_) => "path",
                Origin::Url(_) => "url",
                Origin::Ogs(_) => "ogs",
            },
            location: self.source.location(),
            schedule: cron.as_ref().map(CronLine::describe),
            mode: params.mode.unwrap_or_default(),
            last_run_at: last_run_at.map(|at| calendar.show(at)),
            error: schedule.last_error.map(|error| error.get(tx.language()).to_owned()),
            last_import: schedule.last_import,
            questions: schedule.questions,
            warnings,
            next_run_at: next_run_at.map(|at| calendar.show(at)),
        })
    }
}
