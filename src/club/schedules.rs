//! Where each schedule stands. It is kept in the database, so that it outlives a restart and several servers share it.

use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::{Caller, Club, Result};
use crate::points::calendar::Calendar;
pub use crate::store::schedules::{Schedule, SeenFile};
use crate::text::Text;

/// If the server that took a run dies, the run is due again after this long.
const LEASE: SignedDuration = SignedDuration::from_mins(10);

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
    pub last_import: Option<i64>,
    /// Sooner than the timetable says, for a file that was still being written.
    pub again_at: Option<Timestamp>,
}

impl Club {
    pub async fn schedule(&self, name: &str) -> Result<(Schedule, Calendar)> {
        let mut session = self.read(&Caller::default()).await?;
        Ok((session.db.schedule(name).await?, session.club.calendar.clone()))
    }

    pub async fn seen_file(&self, source: &str) -> Result<Option<SeenFile>> {
        Ok(self.0.database.read().await?.seen_file(source).await?)
    }

    /// Takes the run that is due, however many were missed, or else says when the next one is.
    pub async fn claim_run(
        &self,
        name: &str,
        timetable: &dyn Timetable,
    ) -> Result<std::result::Result<(), Option<Timestamp>>> {
        let (schedule, calendar) = self.schedule(name).await?;
        let cron = format!("{} {}", timetable.describe(), calendar.zone.iana_name().unwrap_or_default());
        if schedule.cron == cron && schedule.next_run_at.is_none_or(|next| next > self.now()) {
            return Ok(Err(schedule.next_run_at));
        }
        self.change_schedule(name, |schedule, now| {
            let is_due = schedule.next_run_at.is_some_and(|next| next <= now.timestamp());
            if is_due {
                schedule.next_run_at =
                    Some(timetable.next_after(now).unwrap_or(Timestamp::MAX).min(now.timestamp() + LEASE));
            } else if schedule.cron != cron {
                schedule.next_run_at = timetable.next_after(now);
            }
            schedule.cron = cron;
            if is_due { Ok(()) } else { Err(schedule.next_run_at) }
        })
        .await
    }

    pub async fn finish_run(&self, name: &str, timetable: Option<&dyn Timetable>, outcome: RunOutcome) -> Result<()> {
        self.change_schedule(name, |schedule, now| {
            schedule.next_run_at =
                timetable.and_then(|timetable| timetable.next_after(now)).into_iter().chain(outcome.again_at).min();
            (schedule.last_run_at, schedule.last_error) = (Some(now.timestamp()), outcome.error);
            schedule.last_import = outcome.last_import.or(schedule.last_import);
        })
        .await
    }

    /// This is no change to the club, so it leaves the revision alone.
    async fn change_schedule<T>(
        &self,
        name: &str,
        change: impl FnOnce(&mut Schedule, &ZonedDateTime) -> T,
    ) -> Result<T> {
        let mut session = self.begin(&Caller::default()).await?;
        let mut schedule = session.db.schedule(name).await?;
        let answer = change(&mut schedule, &session.now.to_zoned_datetime(session.club.calendar.zone.clone()));
        session.db.save_one(&schedule).await?;
        session.db.commit().await?;
        Ok(answer)
    }
}
