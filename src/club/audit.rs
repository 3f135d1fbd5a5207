//! Reading the audit log.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use super::{Caller, Club, Error, Page, Paging, Result};
use crate::store::audit::AuditFilter;
pub use crate::store::audit::{Action, Subject};
use crate::text::text;

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AuditQuery {
    /// Only changes to this kind of thing.
    #[param(inline)]
    pub subject: Option<Subject>,
    /// With `subject`: only changes to the one with this id.
    pub subject_id: Option<i64>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct AuditEntry {
    pub id: i64,
    #[schema(format = DateTime)]
    pub at: String,
    /// The name of the token, or the command or schedule.
    pub actor: String,
    pub token_id: Option<i64>,
    pub action: Action,
    pub subject: Subject,
    pub subject_id: i64,
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub before: Option<Value>,
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub after: Option<Value>,
}

impl Club {
    /// Newest first.
    pub async fn audit(&self, caller: &Caller, query: AuditQuery, paging: Paging) -> Result<Page<AuditEntry>> {
        if query.subject_id.is_some() && query.subject.is_none() {
            return Err(Error::invalid(
                "subject",
                text!("subject_id needs a subject.", "subject_id には subject も指定してください。"),
            ));
        }
        let mut session = self.read(caller).await?;
        let filter = AuditFilter { subject: query.subject, subject_id: query.subject_id, before: paging.cursor()? };
        let rows = session.db.audit(&filter, paging.rows()?).await?;
        Ok(paging.page(rows, |row| row.id)?.map(|row| AuditEntry {
            id: row.id,
            at: session.club.calendar.show(row.at),
            actor: row.actor,
            token_id: row.token_id,
            action: row.action,
            subject: row.subject,
            subject_id: row.subject_id,
            before: row.was,
            after: row.became,
        }))
    }
}
