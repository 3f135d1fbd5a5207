//! Who was in the club at a period's end.

use std::collections::HashMap;

use jiff::Timestamp;
use serde_json::Value;

use super::figures::Figures;
use crate::club::period;
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::MemberId;
use crate::store::period::Period;

#[derive(Default)]
pub struct Roll {
    /// `None` for now.
    at: Option<Timestamp>,
    /// Of those who have left or come back since.
    was_active: HashMap<MemberId, bool>,
}

impl Roll {
    pub async fn at_the_end_of(tx: &mut Tx, period: Period) -> Result<Self> {
        let end = period.to.map(|to| period::last_instant(&tx.club.calendar, to));
        let Some(end) = end.filter(|&end| end < tx.now) else { return Ok(Self::default()) };
        let (mut by_then, mut was_active) = (HashMap::new(), HashMap::new());
        for entry in tx.db.audit_of_leavers().await? {
            let member = MemberId(entry.subject_id);
            if entry.at <= end {
                by_then.insert(member, is_active(&entry.became).unwrap_or(false));
            } else {
                // An erasure logs no state, and someone who came in retired has none from before.
                let before = is_active(&entry.was).or(by_then.get(&member).copied()).or(is_active(&entry.became));
                was_active.entry(member).or_insert(before.unwrap_or(true));
            }
        }
        Ok(Self { at: Some(end), was_active })
    }

    pub fn has(&self, figures: &Figures) -> bool {
        let member = &figures.of.member;
        // Someone who came with an imported roster was a member by its date, or by their first game.
        let joined_at = member.points_as_of.map_or(member.created_at, |as_of| as_of.at.min(member.created_at));
        let had_joined = figures.has_begun || self.at.is_none_or(|at| joined_at <= at);
        had_joined && self.was_active.get(&member.id).copied().unwrap_or(member.active)
    }
}

fn is_active(logged: &Option<String>) -> Option<bool> {
    serde_json::from_str::<Value>(logged.as_ref()?).ok()?["active"].as_bool()
}
