//! One transaction, with the time, settings and rules that hold throughout it.

use std::sync::Arc;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Memory;
use super::caller::Caller;
use super::error::{Kind, Refusal, Result};
use crate::handicap::Language;
use crate::points::calendar::{Calendar, Moment, When};
use crate::points::rules::{Rules, RulesHistory};
use crate::store::audit::{Action, AuditRow, Subject};
use crate::store::counters::{Counter, Counters};
use crate::store::games::{Bound, Period};
use crate::store::receipts::Receipt;
use crate::store::settings::{Settings, THE_CLUB};
use crate::store::{self, Connection};
use crate::text::{Text, text};

pub const KEY_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);

/// What every use case needs to know of the club.
#[derive(Debug, Clone)]
pub struct Context {
    pub settings: Settings,
    pub calendar: Calendar,
    pub rules: RulesHistory,
}

impl Context {
    pub(super) async fn load(db: &mut Connection) -> store::Result<Arc<Self>> {
        let corrupt = |what: &str| store::Error::Corrupt(what.to_owned());
        let settings: Settings = db.get(THE_CLUB).await?.ok_or_else(|| corrupt("the club's settings are missing"))?;
        let zone = TimeZone::get(&settings.time_zone).map_err(|error| corrupt(&error.to_string()))?;
        let calendar = Calendar { zone, day_starts_at: settings.day_starts_at };
        Ok(Arc::new(Self { settings, calendar, rules: db.rules_history().await? }))
    }

    /// Reads an inclusive period, as `from` and `to` give it.
    pub(super) fn period(&self, from: Option<String>, to: Option<String>) -> Result<Period> {
        let mut faults = super::Faults::default();
        let period = Period {
            from: faults.check("from", from, |from| self.bound(&from)),
            to: faults.check("to", to, |to| self.bound(&to)),
        };
        if let (Some(from), Some(to)) = (period.from, period.to)
            && self.first_instant(from) > self.last_instant(to)
        {
            faults.add("to", text!("The period ends before it starts.", "期間の終わりが始まりより前になっています。"));
        }
        faults.finish().map(|()| period)
    }

    pub(super) fn bound(&self, input: &str) -> std::result::Result<Bound, Text> {
        Ok(match input.parse()? {
            When::Day(day) => Bound::Day(day),
            timed => Bound::At(self.calendar.beginning(timed).at),
        })
    }

    pub(super) fn first_instant(&self, bound: Bound) -> Timestamp {
        match bound {
            Bound::Day(day) => self.calendar.start_of(day),
            Bound::At(at) => at,
        }
    }

    pub(super) fn last_instant(&self, bound: Bound) -> Timestamp {
        match bound {
            Bound::Day(day) => self.calendar.end_of(day),
            Bound::At(at) => at,
        }
    }
}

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
    receipts: Vec<Receipt>,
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

    /// The answer that the caller's idempotency key already got.
    pub(super) async fn earlier_answer<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let Some(key) = &self.caller.key else { return Ok(None) };
        let receipt = match self.receipts.iter().find(|receipt| receipt.scope == key.scope) {
            Some(receipt) => Some(receipt.clone()),
            None => self.db.receipt(&key.scope, self.now - KEY_LIFETIME).await?,
        };
        let Some(receipt) = receipt else { return Ok(None) };
        if receipt.request_hash != key.request_hash {
            let detail = text!(
                "This idempotency key was used for another request. Use a new key for each new request.",
                "この冪等キーは別の内容のリクエストで使用済みです。新しいリクエストには新しいキーを使ってください。"
            );
            return Err(Refusal::new(Kind::Invalid, "idempotency_key_reused", detail).at("Idempotency-Key").into());
        }
        Ok(serde_json::from_str(&receipt.answer)
            .map_err(|error| store::Error::Corrupt(format!("a saved answer: {error}")))?)
    }

    /// Keeps an answer under the caller's idempotency key, to be written with the commit.
    pub(super) fn save_answer(&mut self, answer: &impl Serialize) {
        if let Some(key) = self.caller.key.take() {
            let answer = super::to_json(answer);
            self.receipts.push(Receipt {
                scope: key.scope,
                request_hash: key.request_hash,
                answer,
                created_at: self.now,
            });
        }
    }

    pub(super) async fn commit(mut self) -> Result<()> {
        self.ids.next(Counter::Revision);
        let is_elsewhere =
            |subject| matches!(subject, Subject::Token | Subject::SignInLink | Subject::Board | Subject::KeptApart);
        if !self.log.iter().all(|change| is_elsewhere(change.subject)) {
            self.ids.next(Counter::Ledger);
        }
        self.db.insert(&self.log).await?;
        if !self.receipts.is_empty() {
            self.db.delete_receipts_before(self.now - KEY_LIFETIME).await?;
            self.db.insert(&self.receipts).await?;
        }
        self.db.save_counters(&self.ids).await?;
        Ok(self.db.commit().await?)
    }
}
