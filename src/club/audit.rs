//! Reading the audit log.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use super::page::{Page, Paging};
use crate::access::Permission;
use crate::error::{Error, Result};
use crate::ledger::Tx;
use crate::model::{Action, Subject, TokenId};
use crate::points::club_time::ClubTime;
use crate::store::audit::AuditFilter;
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
    pub at: ClubTime,
    /// The name of the token, or the command or schedule.
    pub actor: String,
    pub token_id: Option<TokenId>,
    pub action: Action,
    pub subject: Subject,
    pub subject_id: i64,
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub before: Option<Value>,
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub after: Option<Value>,
}

/// Newest first.
pub async fn list(tx: &mut Tx, query: AuditQuery, paging: Paging) -> Result<Page<AuditEntry>> {
    tx.require(Permission::ReadAudit)?;
    if query.subject_id.is_some() && query.subject.is_none() {
        let message = text!("subject_id needs a subject.", "subject_id には subject も指定してください。");
        return Err(Error::invalid("subject", message));
    }
    let filter = AuditFilter { subject: query.subject, subject_id: query.subject_id, before: paging.cursor()? };
    let rows = tx.db.audit(&filter, paging.rows()?).await?;
    Ok(paging.page(rows, |row| row.id)?.map(|row| AuditEntry {
        id: row.id,
        at: tx.club.calendar.show(row.at),
        actor: row.actor,
        token_id: row.token_id,
        action: row.action,
        subject: row.subject,
        subject_id: row.subject_id,
        before: row.was.and_then(|json| serde_json::from_str(&json).ok()),
        after: row.became.and_then(|json| serde_json::from_str(&json).ok()),
    }))
}
