//! The log of what each commit changed.

use jiff::Timestamp;

use super::column::args;
use super::record::record;
use super::{Connection, Result};
use crate::model::{Action, Revision, Subject, Target};
use crate::store::conditions::Conditions;

pub(super) const LAST_CHANGE: &str = "SELECT seq, at FROM changes ORDER BY seq DESC LIMIT 1";

record! {
    ChangeRow in "changes" {
        seq: i64,
        at: Timestamp,
        subject: Subject,
        subject_id: i64,
        action: Action,
    }
}

impl Connection {
    pub async fn revision(&mut self) -> Result<Revision> {
        let (seq, at) = self.optional(LAST_CHANGE, Vec::new()).await?.unwrap_or_default();
        Ok(Revision { seq, at })
    }

    /// False of one from before a restore.
    pub async fn has_had(&mut self, revision: Revision) -> Result<bool> {
        Ok(self.get::<ChangeRow>(revision.seq).await?.is_some_and(|change| change.at == revision.at))
    }

    /// Whether all that has happened since a revision is play: the room's business, and new games later than `at`.
    pub async fn has_only_had_play_since(&mut self, revision: Revision, at: Timestamp) -> Result<bool> {
        let sql = "SELECT changes.seq FROM changes
                   WHERE changes.seq > $1 AND subject NOT IN ('card', 'attendance', 'board', 'visit', 'fee', 'slip')
                   AND NOT (subject = 'game' AND action = 'create' AND (SELECT games.at FROM games WHERE id = subject_id) > $2)
                   LIMIT 1";
        Ok(self.has_had(revision).await? && self.optional::<i64>(sql, args![revision.seq, at]).await?.is_none())
    }

    /// Whether one thing, or with no id any of its kind, has changed since this place in the log.
    pub async fn has_changed_since(&mut self, seq: i64, subject: Subject, id: Option<i64>) -> Result<bool> {
        let mut conditions = Conditions::default();
        conditions.when("seq > ?", &Some(seq));
        conditions.when("subject = ?", &Some(subject));
        conditions.when("subject_id = ?", &id);
        let (clause, arguments) = conditions.finish("LIMIT 1");
        Ok(self.optional::<i64>(&format!("SELECT seq FROM changes {clause}"), arguments).await?.is_some())
    }

    /// Whether any of these has changed since this place in the log.
    pub async fn has_any_changed_since(&mut self, seq: i64, targets: &[Target]) -> Result<bool> {
        let mut conditions = Conditions::default();
        conditions.when("seq > ?", &Some(seq));
        let mut is_it = |target: &Target| {
            format!("(subject = {} AND subject_id = {})", conditions.bind(&target.subject), conditions.bind(&target.id))
        };
        let is_any = targets.iter().map(&mut is_it).collect::<Vec<_>>().join(" OR ");
        conditions.add(format!("({is_any})"));
        let (clause, arguments) = conditions.finish("LIMIT 1");
        Ok(self.optional::<i64>(&format!("SELECT seq FROM changes {clause}"), arguments).await?.is_some())
    }

    /// Oldest first.
    pub async fn changes_after(&mut self, seq: i64, left_out: &[Subject], limit: i64) -> Result<Vec<ChangeRow>> {
        let mut conditions = Conditions::default();
        conditions.when("seq > ?", &Some(seq));
        for &subject in left_out {
            conditions.when("subject <> ?", &Some(subject));
        }
        let limit = conditions.bind(&limit);
        let (clause, arguments) = conditions.finish(&format!("ORDER BY seq LIMIT {limit}"));
        self.select(&clause, arguments).await
    }

    /// Each thing but a game that has changed since a revision. `None` if this database never had that revision.
    pub async fn changed_since(&mut self, revision: Revision) -> Result<Option<Vec<Target>>> {
        if !self.has_had(revision).await? {
            return Ok(None);
        }
        let sql = "SELECT DISTINCT subject, subject_id FROM changes WHERE seq > $1 AND subject <> $2";
        let changed: Vec<(Subject, i64)> = self.all(sql, args![revision.seq, Subject::Game]).await?;
        Ok(Some(changed.into_iter().map(|(subject, id)| Target { subject, id }).collect()))
    }
}
