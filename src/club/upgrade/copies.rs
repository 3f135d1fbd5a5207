//! The copies of members that saved answers and imports hold, which must say whose values they may have.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::members::EverMerged;
use crate::club::imports::Change;
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{Member, MemberId, RankChange, Statuses};
use crate::store::imports::ImportChange;
use crate::store::receipts::Receipt;

pub async fn bring_up_to_date(tx: &mut WriteTx, ever_merged: &EverMerged) -> Result<()> {
    for receipt in tx.db.every::<Receipt>().await? {
        let mut answer: Value = serde_json::from_str(&receipt.answer).unwrap_or_default();
        let member = answer["id"].as_i64().filter(|_| answer.get("aliases").is_some());
        if let Some(merged) = member.and_then(|id| ever_merged.get(&MemberId(id))) {
            answer["merged_members"] = json!(merged);
            tx.db.save_one(&Receipt { answer: answer.to_string(), ..receipt }).await?;
        }
    }

    // An undo takes only a member who is as the import left them, so the copies get what the member has just got.
    let mut statuses_then: HashMap<MemberId, Statuses> = HashMap::new();
    for row in tx.db.every::<ImportChange>().await?.into_iter().rev() {
        let Change::Member { mut was, mut became, known_row } = Change::of(&row)? else { continue };
        let member = tx.club.member(was.id);
        let statuses = statuses_then.entry(member.id).or_insert_with(|| member.statuses.clone());
        if statuses.differences_from(&became.statuses).is_empty() {
            became.statuses = statuses.clone();
            for status in statuses.differences_from(&was.statuses) {
                statuses.take_back_the_last(&status);
            }
            was.statuses = statuses.clone();
        }
        for copy in [&mut was, &mut became] {
            mark_like(copy, member, ever_merged);
        }
        tx.db.save_one(&ImportChange { change: json!(Change::Member { was, became, known_row }), ..row }).await?;
    }
    Ok(())
}

fn mark_like(copy: &mut Member, member: &Member, ever_merged: &EverMerged) {
    for step in &mut copy.ranks {
        step.correction = member.ranks.contains(&RankChange { correction: true, ..*step });
    }
    let since_unmerged =
        ever_merged.get(&member.id).into_iter().flatten().filter(|id| !member.merged_members.contains(id));
    copy.merged_members = member.merged_members.iter().chain(since_unmerged).copied().collect();
}
