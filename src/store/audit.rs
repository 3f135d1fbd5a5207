//! The log of who changed what.

use jiff::Timestamp;

use super::conditions::Conditions;
use super::record::record;
use super::{Connection, Result};
use crate::model::{Action, Subject, TokenId};

record! {
    AuditRow in "audit" {
        id: i64,
        at: Timestamp,
        actor: String,
        token_id: Option<TokenId>,
        subject: Subject,
        subject_id: i64,
        action: Action,
        /// With `became`: JSON.
        was: Option<String>,
        became: Option<String>,
    }
}

#[derive(Debug, Default)]
pub struct AuditFilter {
    pub subject: Option<Subject>,
    pub subject_id: Option<i64>,
    pub before: Option<i64>,
}

impl Connection {
    /// Newest first.
    pub async fn audit(&mut self, filter: &AuditFilter, limit: i64) -> Result<Vec<AuditRow>> {
        let mut conditions = Conditions::default();
        conditions.when("subject = ?", &filter.subject);
        conditions.when("subject_id = ?", &filter.subject_id);
        conditions.when("id < ?", &filter.before);
        self.newest(conditions, limit).await
    }
}
