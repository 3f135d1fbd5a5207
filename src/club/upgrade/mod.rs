//! Releases 0.1.0 and 0.2.0 kept some facts only in the audit log, and dues as ticks. This brings those up to date, once.

mod copies;
mod dues;
mod games;
mod members;

use serde_json::Value;

use crate::club::erasure;
use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::Subject;
use crate::store::audit::{AuditFilter, AuditRow};
use crate::store::schedules::SeenFile;
use crate::store::upgrades::Upgrade;

/// With the next: as the migrations name them.
const DATED_FACTS: &str = "dated_facts";
const DUES_AS_PAYMENTS: &str = "dues_as_payments";

pub async fn is_due(tx: &mut Tx) -> Result<bool> {
    Ok(!tx.db.every::<Upgrade>().await?.is_empty())
}

pub async fn run_if_due(tx: &mut WriteTx) -> Result<()> {
    if tx.db.get::<Upgrade>(DATED_FACTS.to_owned()).await?.is_some() {
        date_the_facts(tx).await?;
    }
    if tx.db.get::<Upgrade>(DUES_AS_PAYMENTS.to_owned()).await?.is_some() {
        dues::make_payments_of_the_ticks(tx).await?;
    }
    Ok(tx.db.delete::<Upgrade>(&[DATED_FACTS, DUES_AS_PAYMENTS].map(str::to_owned)).await?)
}

async fn date_the_facts(tx: &mut WriteTx) -> Result<()> {
    let ever_merged = members::date_their_facts(tx).await?;
    copies::bring_up_to_date(tx, &ever_merged).await?;
    if ever_merged.values().flatten().any(|&member| tx.club.member(member).erased) {
        erasure::complete_earlier_ones(tx).await?;
    }
    games::note_how_they_were_imported(tx).await?;
    games::fix_the_rules_for_jigo(tx).await?;
    for seen in tx.db.every::<SeenFile>().await? {
        tx.db.delete::<SeenFile>(std::slice::from_ref(&seen.source)).await?;
        tx.db.save_seen_file(seen).await?;
    }
    Ok(())
}

/// Newest first.
async fn entries_about(tx: &mut Tx, subject: Subject) -> Result<Vec<AuditRow>> {
    Ok(tx.db.audit(&AuditFilter { subject: Some(subject), ..AuditFilter::default() }, i64::MAX).await?)
}

/// Null where an entry has none.
fn state(json: &Option<String>) -> Value {
    json.as_deref().and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}
