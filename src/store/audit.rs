//! The log of who changed what.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::column::code_columns;
use super::conditions::Conditions;
use super::record::record;
use super::{Connection, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = AuditSubject)]
pub enum Subject {
    Member,
    Game,
    Adjustment,
    Shift,
    Series,
    Rules,
    Club,
    Token,
    Import,
    Board,
    KeptApart,
    SignInLink,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = AuditAction)]
pub enum Action {
    Create,
    Update,
    Delete,
    Void,
    Restore,
    Merge,
    Unmerge,
    Erase,
    Revoke,
    Undo,
    Settle,
}
code_columns!(Subject, Action);

record! {
    AuditRow in "audit" {
        id: i64,
        at: Timestamp,
        actor: String,
        token_id: Option<i64>,
        subject: Subject,
        subject_id: i64,
        action: Action,
        was: Option<Value>,
        became: Option<Value>,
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
