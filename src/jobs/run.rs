//! One run of one source.

use crate::club::imports::{Answers, asked_by};
use crate::report::Question;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use reqwest::Url;

use super::fetch::fetch;
use super::folder;
use super::folder::{File, Stamp};
use super::ogs::{Latest, Ogs};
use super::source::{Origin, Source};
use crate::access::Caller;
use crate::club::imports::{ImportParams, ImportReport, Importer, Upload};
use crate::club::schedules;
use crate::club::schedules::{RunOutcome, SeenFile};
use crate::digest::{digest, to_json};
use crate::error::{Error, Result};
use crate::ledger::Ledger;
use crate::model::Revision;
use crate::text::{Text, text};

/// What this process knows of a file that it has dealt with, so that it need not read it again.
#[derive(Clone)]
pub struct KnownFile {
    stamp: Stamp,
    /// The revision at which some rows could not go in. Any later change may let them.
    stuck_at: Option<Revision>,
    error: Option<Text>,
    questions: Vec<Question>,
}

pub type KnownFiles = HashMap<PathBuf, KnownFile>;

pub struct Run<'a> {
    ledger: &'a Ledger,
    importer: &'a Importer,
    caller: &'a Caller,
    source: &'a Source,
    pub reports: Vec<ImportReport>,
    errors: Vec<Text>,
    questions: Vec<Question>,
    /// For the first file that asks.
    answers: Option<Answers>,
    has_waiting_files: bool,
}

/// What came of one file.
#[derive(Default)]
struct FileOutcome {
    is_stuck: bool,
    error: Option<Text>,
    questions: Vec<Question>,
}

impl<'a> Run<'a> {
    /// Only a failure of the database is an `Err`. Whatever is wrong with the source is part of the outcome.
    pub async fn of(
        source: &'a Source,
        ledger: &'a Ledger,
        importer: &'a Importer,
        caller: &'a Caller,
        known_files: &mut KnownFiles,
        answers: Answers,
    ) -> Result<Self> {
        let answers = Some(answers).filter(|answers| *answers != Answers::default());
        known_files.retain(|_, known| answers.is_none() || known.questions.is_empty());
        let mut run = Self {
            ledger,
            importer,
            caller,
            source,
            reports: Vec::new(),
            errors: Vec::new(),
            questions: Vec::new(),
            answers,
            has_waiting_files: false,
        };
        match &source.origin {
            Origin::Path(path) => run.read_path(path, known_files).await?,
            Origin::Url(url) => run.read_url(url).await?,
            Origin::Ogs(ogs) => run.read_ogs(ogs).await?,
        }
        Ok(run)
    }

    pub fn outcome(&self) -> RunOutcome {
        RunOutcome {
            error: self.errors.iter().take(10).cloned().reduce(|earlier, next| earlier.then(&next)),
            imports: self.reports.iter().filter_map(|report| report.summary.id).collect(),
            questions: self.questions.clone(),
            again_at: self.has_waiting_files.then(|| self.ledger.now() + folder::QUIET),
        }
    }

    async fn read_url(&mut self, url: &Url) -> Result<()> {
        let name = &self.source.name;
        // The file must come whole if it has held rows to try again, or is now to be read another way.
        let seen = schedules::seen_file(self.ledger, name)
            .await?
            .filter(|seen| !seen.has_held_rows && seen.digest.starts_with(&self.settings_digest()));
        let error = match fetch(url, seen.as_ref()).await {
            Ok(Some(fetched)) => {
                let seen = SeenFile {
                    source: name.clone(),
                    etag: fetched.etag,
                    last_modified: fetched.last_modified,
                    ..SeenFile::default()
                };
                let outcome = self.import(fetched.upload, seen).await?;
                self.questions = outcome.questions;
                outcome.error
            }
            Ok(None) => None,
            Err(error) => Some(error),
        };
        self.errors.extend(error);
        Ok(())
    }

    async fn read_ogs(&mut self, ogs: &Ogs) -> Result<()> {
        let (name, now, club) = (&self.source.name, self.ledger.now(), self.ledger.snapshot().await?);
        // The first day is kept even if this run fails, so that the next one does not begin a day later.
        let goes_on = |stored| ogs.goes_on_from(stored, club.calendar.day_of(now));
        let earlier = schedules::change_progress(self.ledger, name, goes_on).await?;
        let Latest { games, progress, errors } = match ogs.latest(&club, &earlier, now).await {
            Ok(latest) => latest,
            Err(error) => {
                self.errors.push(error);
                return Ok(());
            }
        };
        let upload = Upload { bytes: to_json(&games).into(), file_name: None };
        let outcome = self.import(upload, SeenFile { source: name.clone(), ..SeenFile::default() }).await?;
        if outcome.error.is_none() {
            schedules::change_progress(self.ledger, name, |_| progress).await?;
        }
        self.questions = outcome.questions;
        self.errors.extend(outcome.error.into_iter().chain(errors));
        Ok(())
    }

    async fn read_path(&mut self, path: &Path, known_files: &mut KnownFiles) -> Result<()> {
        let files = folder::files(path).await.unwrap_or_else(|error| {
            self.errors.push(error);
            Vec::new()
        });
        let earlier = std::mem::take(known_files);
        let visit_of = |file: &File| earlier.get(&file.path).filter(|known| known.stamp == file.stamp);
        let unsettled = files.iter().filter(|file| visit_of(file).is_none()).map(|file| file.stamp.time_to_settle());
        tokio::time::sleep(unsettled.max().unwrap_or_default()).await;

        for file in files {
            let known = match visit_of(&file) {
                Some(known)
                    if known.stuck_at.is_none() || known.stuck_at == Some(self.ledger.snapshot().await?.revision) =>
                {
                    Some(known.clone())
                }
                _ => self.known(&file).await?,
            };
            let Some(known) = known else { continue };
            if self.questions.is_empty() {
                self.questions.clone_from(&known.questions);
            }
            self.errors.extend(
                known.error.iter().map(|error| file.name.as_ref().map_or(error.clone(), |name| error.about(name))),
            );
            known_files.insert(file.path, known);
        }
        Ok(())
    }

    /// `None` if the file must be looked at again, whether or not it changes.
    async fn known(&mut self, file: &File) -> Result<Option<KnownFile>> {
        let bytes = match file.read().await {
            Ok(Some(bytes)) => bytes.into(),
            Ok(None) => {
                self.has_waiting_files = true;
                return Ok(None);
            }
            Err(error) => {
                self.errors.push(error.about(&file.path.display().to_string()));
                return Ok(None);
            }
        };
        let source = match (&file.name, &self.source.schedule) {
            (None, _) => self.source.name.clone(),
            // A file in the inbox is the same source as that file imported by hand.
            (Some(name), None) => name.clone(),
            (Some(name), Some(_)) => format!("{}/{name}", self.source.name),
        };
        let revision = self.ledger.snapshot().await?.revision;
        let upload = Upload { bytes, file_name: Some(file.path.to_string_lossy().into_owned()) };
        let FileOutcome { is_stuck, error, questions } =
            self.import(upload, SeenFile { source, ..SeenFile::default() }).await?;
        Ok(Some(KnownFile { stamp: file.stamp, stuck_at: is_stuck.then_some(revision), error, questions }))
    }

    async fn import(&mut self, upload: Upload, mut seen: SeenFile) -> Result<FileOutcome> {
        seen.digest = self.settings_digest() + &digest(&[&upload.bytes]);
        let earlier = schedules::seen_file(self.ledger, &seen.source).await?;
        // The same list from OGS means other members once an alias has been moved.
        if self.source.ogs().is_none()
            && earlier.is_some_and(|earlier| earlier.digest == seen.digest && !earlier.has_held_rows)
        {
            return Ok(FileOutcome::default());
        }
        let params = ImportParams { source: Some(seen.source.clone()), ..self.source.params.clone() };
        if !schedules::begin_attempt(self.ledger, &seen).await? {
            let error = text!(
                "teai has stopped several times while reading this file, so it is passed over until it changes. Split it, or save it as CSV.",
                "このファイルの読み込み中に teai が何度も止まったため、内容が変わるまで読み込みません。分割するか、CSV で保存し直してください。"
            );
            return Ok(FileOutcome { error: Some(error), ..FileOutcome::default() });
        }
        let source = seen.source.clone();
        let mut imported = self.importer.import_scheduled(self.caller, upload.clone(), &params, seen.clone()).await;
        let asks = imported.as_ref().is_err_and(|error| !asked_by(error).is_empty());
        if let Some(Answers { past_games, new_event }) = self.answers.take_if(|_| asks) {
            let answered = ImportParams {
                past_games: past_games.or(params.past_games),
                new_event: new_event.or(params.new_event),
                ..params
            };
            imported = self.importer.import_scheduled(self.caller, upload, &answered, seen).await;
        }
        schedules::end_attempt(self.ledger, &source).await?;
        match imported {
            Ok(None) => Ok(FileOutcome { is_stuck: true, ..FileOutcome::default() }),
            Ok(Some(mut report)) => {
                let refusal = report.refusal.take();
                let is_stuck = refusal.is_some() || report.summary.counts.held > 0;
                self.reports.push(report);
                Ok(FileOutcome { is_stuck, error: refusal, questions: Vec::new() })
            }
            Err(ref error @ Error::Refused(ref refusal)) => Ok(waiting_or_failed(asked_by(error), &refusal.detail)),
            Err(failure) => Err(failure),
        }
    }

    fn settings_digest(&self) -> String {
        let url = if let Origin::Url(url) = &self.source.origin { url.as_str() } else { "" };
        digest(&[url.as_bytes(), &serde_json::to_vec(&self.source.params).expect("plain data serializes")])
    }
}

/// A question may also be answered by importing the file on the page, so any change to the club is a reason to try again.
fn waiting_or_failed(asked: Vec<(Question, Text)>, detail: &Text) -> FileOutcome {
    if asked.is_empty() {
        return FileOutcome { error: Some(detail.clone()), ..FileOutcome::default() };
    }
    let (questions, causes): (Vec<Question>, Vec<Text>) = asked.into_iter().unzip();
    let parameters = questions.iter().map(<&str>::from).collect::<Vec<_>>().join(", ");
    let waiting = text!(
        "The file waits for an answer ({parameters}). Give it on the page of imports, or when you run the source.",
        "このファイルは、答えがあるまで取り込みません。「取り込み」の画面で答えてください。"
    );
    FileOutcome {
        is_stuck: true,
        error: Some(causes.iter().rev().fold(waiting, |rest, cause| cause.then(&rest))),
        questions,
    }
}
