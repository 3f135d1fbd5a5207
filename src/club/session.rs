//! One transaction, with the time, settings and rules that hold throughout it.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;

use super::caller::Caller;
use super::error::Result;
use super::{Context, Memory};
use crate::points::calendar::{Moment, When};
use crate::points::rules::Rules;
use crate::store::Connection;
use crate::store::audit::{Action, AuditRow, Subject};
use crate::store::counters::{Counter, Counters};
use crate::store::receipts::Receipt;
use crate::text::{Language, Text};

pub struct Session {
    pub db: Connection,
    pub now: Timestamp,
    pub club: Arc<Context>,
    pub caller: Caller,
    /// Loaded only for writing.
    pub ids: Counters,
    /// Members who are known to be just as this transaction would read them.
    pub memory: Option<Arc<Memory>>,
    log: Vec<AuditRow>,
    pub(super) receipts: Vec<Receipt>,
}

impl Session {
    pub(super) fn new(db: Connection, now: Timestamp, club: Arc<Context>, caller: Caller, ids: Counters) -> Self {
        Self { db, now, club, caller, ids, memory: None, log: Vec::new(), receipts: Vec::new() }
    }

    pub fn today(&self) -> Date {
        self.club.calendar.day_of(self.now)
    }

    pub fn this_moment(&self) -> Moment {
        self.club.calendar.moment(self.now)
    }

    /// The rules in force now.
    pub fn rules(&self) -> &Rules {
        self.club.rules.at(self.now)
    }

    pub fn language(&self) -> Language {
        self.caller.language.unwrap_or(self.club.settings.language)
    }

    /// Where a game or adjustment that was first entered at `entered_at` stands.
    pub fn place(&self, when: When, entered_at: Timestamp) -> std::result::Result<Moment, Text> {
        self.club.calendar.check_not_ahead(self.club.calendar.place(when, entered_at), self.now)
    }

    /// The moment from which opening points or a rank hold.
    pub fn since(&self, when: When) -> std::result::Result<Moment, Text> {
        self.club.calendar.check_not_ahead(self.club.calendar.beginning(when), self.now)
    }

    /// Notes a change in the audit log, to be written with the commit. Pass `()` for "nothing".
    pub fn audit(
        &mut self,
        action: Action,
        (subject, subject_id): (Subject, i64),
        was: impl Serialize,
        became: impl Serialize,
    ) {
        let state = |state: serde_json::Result<serde_json::Value>| {
            Some(state.expect("plain data serializes")).filter(|state| !state.is_null())
        };
        self.log.push(AuditRow {
            id: self.ids.next(Counter::Audit),
            at: self.now,
            actor: self.caller.actor.name.clone(),
            token_id: self.caller.actor.token_id,
            subject,
            subject_id,
            action,
            was: state(serde_json::to_value(was)),
            became: state(serde_json::to_value(became)),
        });
    }

    pub(super) async fn commit(mut self) -> Result<()> {
        self.ids.next(Counter::Revision);
        let is_elsewhere =
            |subject| matches!(subject, Subject::Token | Subject::SignInLink | Subject::Board | Subject::KeptApart);
        if !self.log.iter().all(|change| is_elsewhere(change.subject)) {
            self.ids.next(Counter::Ledger);
        }
        self.db.insert(&self.log).await?;
        self.write_receipts().await?;
        self.db.save_counters(&self.ids).await?;
        Ok(self.db.commit().await?)
    }
}
