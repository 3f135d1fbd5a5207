//! The log of what each commit changed.

use jiff::Timestamp;

use super::column::args;
use super::record::record;
use super::{Connection, Result};
use crate::model::{Action, Revision, Subject, Target};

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

    /// Each thing but a game that has changed since a revision. `None` if this database never had that revision.
    pub async fn changed_since(&mut self, revision: Revision) -> Result<Option<Vec<Target>>> {
        if self.get::<ChangeRow>(revision.seq).await?.is_none_or(|change| change.at != revision.at) {
            return Ok(None);
        }
        let sql = "SELECT DISTINCT subject, subject_id FROM changes WHERE seq > $1 AND subject <> $2";
        let changed: Vec<(Subject, i64)> = self.all(sql, args![revision.seq, Subject::Game]).await?;
        Ok(Some(changed.into_iter().map(|(subject, id)| Target { subject, id }).collect()))
    }
}
