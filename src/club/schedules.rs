//! Where each schedule stands. It is kept in the database, so that it outlives a restart and several servers share it.
//!
//! No request reaches these but through the jobs, which ask what the caller may do.

use crate::report::Question;
use crate::store::schedules::key_of;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use crate::access::Caller;
use crate::error::Result;
use crate::ledger::{Ledger, Tx, WriteTx};
use crate::model::ImportId;
use crate::store::schedules::Attempt;
pub use crate::store::schedules::{Progress, Schedule, SeenFile};
use crate::text::Text;

/// If the server that took a run dies, the run is due again after this long.
const LEASE: SignedDuration = SignedDuration::from_mins(10);

/// Someone may also have switched the computer off, or another server may be reading the same file.
const MOST_ATTEMPTS: i64 = 3;

/// When a schedule runs.
pub trait Timetable: Sync {
    /// Changes whenever the times do.
    fn describe(&self) -> String;
    fn next_after(&self, now: &ZonedDateTime) -> Option<Timestamp>;
}

/// How a run went.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct RunOutcome {
    pub error: Option<Text>,
    pub imports: Vec<ImportId>,
    /// What the first file that waits for a person asks.
    pub questions: Vec<Question>,
    /// Sooner than the timetable says, for a file that was still being written.
    pub again_at: Option<Timestamp>,
}

pub enum Claim {
    /// The run is this server's to make.
    Won,
    /// With the time of the next run, if there is one.
    NotDue(Option<Timestamp>),
}

pub async fn get(tx: &mut Tx, name: &str) -> Result<Schedule> {
    Ok(tx.db.schedule(name).await?)
}

pub async fn seen_file(ledger: &Ledger, source: &str) -> Result<Option<SeenFile>> {
    Ok(ledger.read(&Caller::default()).await?.db.seen_file(source).await?)
}

/// Takes the run that is due, however many were missed.
pub async fn claim_run(ledger: &Ledger, name: &str, timetable: &dyn Timetable) -> Result<Claim> {
    let mut tx = ledger.read(&Caller::default()).await?;
    let schedule = get(&mut tx, name).await?;
    let cron = format!("{} {}", timetable.describe(), tx.club.calendar.zone.iana_name().unwrap_or_default());
    let now = tx.now.to_zoned_datetime(tx.club.calendar.zone.clone());
    if schedule.cron == cron && !is_due(&schedule, &cron, timetable, &now) {
        return Ok(Claim::NotDue(schedule.next_run_at));
    }
    drop(tx);
    change(ledger, name, |schedule, now| {
        let is_due = is_due(schedule, &cron, timetable, now);
        if is_due {
            let next = timetable.next_after(now).unwrap_or(Timestamp::MAX);
            schedule.next_run_at = Some(next.min(now.timestamp() + LEASE));
        } else if schedule.cron != cron {
            schedule.next_run_at = timetable.next_after(now);
        }
        schedule.cron = cron;
        if is_due { Claim::Won } else { Claim::NotDue(schedule.next_run_at) }
    })
    .await
}

/// A run that is further off than its timetable allows was planned by a clock that was ahead.
fn is_due(schedule: &Schedule, cron: &str, timetable: &dyn Timetable, now: &ZonedDateTime) -> bool {
    let Some(next) = schedule.next_run_at else { return false };
    // Another server's clock may be a little ahead of this one's.
    let latest = timetable.next_after(&now.saturating_add(LEASE)).unwrap_or(Timestamp::MAX);
    next <= now.timestamp() || (schedule.cron == cron && next > latest)
}

pub async fn finish_run(
    ledger: &Ledger,
    name: &str,
    timetable: Option<&dyn Timetable>,
    outcome: RunOutcome,
) -> Result<()> {
    change(ledger, name, |schedule, now| {
        let by_timetable = timetable.and_then(|timetable| timetable.next_after(now));
        schedule.next_run_at = by_timetable.into_iter().chain(outcome.again_at).min();
        schedule.last_run_at = Some(now.timestamp());
        schedule.last_error = outcome.error;
        schedule.questions = outcome.questions;
        if let Some(&last) = outcome.imports.last() {
            schedule.last_import = Some(last);
            schedule.last_imports = outcome.imports;
        }
    })
    .await
}

/// Gives the progress as it then is.
pub async fn change_progress(
    ledger: &Ledger,
    name: &str,
    to: impl FnOnce(Option<Progress>) -> Progress,
) -> Result<Progress> {
    change(ledger, name, |schedule, _| {
        let progress = to(schedule.progress.take());
        schedule.progress.insert(progress).clone()
    })
    .await
}

/// Notes that a file is about to be read. False if reading it has ended the process several times, as for want of memory.
pub async fn begin_attempt(ledger: &Ledger, SeenFile { source, digest, .. }: &SeenFile) -> Result<bool> {
    let begin = async |tx: &mut WriteTx| {
        let earlier = tx.db.get::<Attempt>(key_of(source)).await?.filter(|attempt| attempt.digest == *digest);
        let count = earlier.map_or(0, |attempt| attempt.count) + 1;
        tx.db.save_one(&Attempt { source: key_of(source), digest: digest.clone(), count }).await?;
        Ok(count <= MOST_ATTEMPTS)
    };
    ledger.write_unkeyed(&Caller::default(), begin).await
}

pub async fn end_attempt(ledger: &Ledger, source: &str) -> Result<()> {
    ledger.write_unkeyed(&Caller::default(), async |tx| Ok(tx.db.delete::<Attempt>(&[key_of(source)]).await?)).await
}

/// This is no change to the club, so it is in no log.
async fn change<T>(ledger: &Ledger, name: &str, change: impl FnOnce(&mut Schedule, &ZonedDateTime) -> T) -> Result<T> {
    let work = async |tx: &mut WriteTx| {
        let mut schedule = get(tx, name).await?;
        let answer = change(&mut schedule, &tx.now.to_zoned_datetime(tx.club.calendar.zone.clone()));
        tx.db.save_one(&schedule).await?;
        Ok(answer)
    };
    ledger.write_unkeyed(&Caller::default(), work).await
}
