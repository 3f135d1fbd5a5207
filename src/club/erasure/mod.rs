//! Erasing a person: the games stay, and whatever says who played them goes.

mod answers;
mod audit_log;
mod eraser;
mod held_rows;
mod mentions;
mod remnants;
mod scrub;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use self::eraser::Eraser;
use self::mentions::Mentions;
use self::scrub::Scrub;
use super::views::{MemberView, member_view};
use super::{members, references};
use crate::access::{Caller, Permission};
use crate::error::Result;
use crate::ledger::{Ledger, Tx, WriteTx};
use crate::model::{Action, Member, MemberId, MemberRef};
use crate::store::adjustments::Adjustment;
use crate::store::settings::Settings;
use crate::text::text;
use crate::tournament::{Entrant, Tournament};

const ROWS_IN_HAND: i64 = 1000;

#[derive(Debug, Serialize, Deserialize)]
pub struct ErasureReport {
    #[serde(flatten)]
    pub member: MemberView,
    /// Where part of the name, such as the surname, still stands. It may be someone else's.
    #[serde(default)]
    pub notes_to_check: remnants::NotesToCheck,
}

pub async fn erase(ledger: &Ledger, caller: &Caller, member: &MemberRef) -> Result<ErasureReport> {
    let erased = ledger.write_alone(caller, async |tx| erase_everywhere(tx, member).await).await?;
    // Until then, the old pages are still on the disk.
    ledger.wipe_log().await?;
    Ok(erased)
}

async fn erase_everywhere(tx: &mut WriteTx, member: &MemberRef) -> Result<ErasureReport> {
    tx.require(Permission::MergeAndErase)?;
    let id = match member {
        // A removed member is still in the audit log, so their id must work here.
        MemberRef::Id(id) if tx.club.get(*id).is_some_and(|entry| entry.member.removed) => *id,
        _ => members::to_change(tx, member)?.id,
    };
    let selves = tx.club.everyone().filter(|other| tx.club.current(other.id) == id);
    let mut selves: Vec<Member> = selves.cloned().collect();
    let spellings = spellings_of(tx, &selves).await?;
    let eraser = eraser_for(tx, id, &selves, &spellings);

    for member in &mut selves {
        member.scrub(&eraser);
        member.erased = true;
        member.active = false;
        references::erase(tx, member.id).await?;
    }
    tx.save_members(&selves).await?;
    redact_free_text(tx, &eraser).await?;
    audit_log::scrub(tx, &eraser).await?;
    answers::scrub(tx, &eraser).await?;
    held_rows::scrub(tx, &eraser).await?;
    tx.audit(Action::Erase, id, (), ());
    Ok(ErasureReport { notes_to_check: remnants::find(tx, &spellings).await?, member: member_view(tx, id) })
}

/// Gathers every name that the person has gone by, the audit log's too.
async fn spellings_of(tx: &mut Tx, selves: &[Member]) -> Result<BTreeSet<String>> {
    let mut spellings = BTreeSet::new();
    for member in selves.iter().filter(|member| !member.erased) {
        spellings.extend(member.spellings().chain(&member.federation.latin_name).cloned());
        spellings.extend(audit_log::former_names(tx, member.id).await?);
    }
    Ok(spellings)
}

fn eraser_for(tx: &Tx, id: MemberId, selves: &[Member], spellings: &BTreeSet<String>) -> Eraser {
    let stand_in = text!("Erased member {id}", "消去済み会員 {id}").say(tx.club.settings.language);
    let others = tx.club.everyone().filter(|other| selves.iter().all(|member| member.id != other.id));
    Eraser::new(selves, stand_in, Mentions::of(spellings, others.flat_map(Member::spellings)))
}

/// Other people's notes may speak of the person too.
async fn redact_free_text(tx: &mut WriteTx, eraser: &Eraser) -> Result<()> {
    let members = eraser.changed_of(tx.club.everyone().cloned());
    tx.save_members(&members).await?;
    let games = eraser.changed_of(tx.db.games_with_text().await?);
    tx.save_games(&games).await?;
    let mut settings = Settings::clone(&tx.club.settings);
    settings.member_groups.scrub(eraser);
    if settings != *tx.club.settings {
        tx.save_settings(&settings).await?;
    }
    // A cup may be named after someone, and a team after its captain.
    for tournament in eraser.changed_of(tx.db.every::<Tournament>().await?) {
        tx.db.save_one(&tournament).await?;
        tx.log_change(Action::Update, tournament.id);
    }
    for entrant in eraser.changed_of(tx.db.every::<Entrant>().await?) {
        tx.db.save_one(&entrant).await?;
        tx.log_change(Action::Update, entrant.id);
    }
    for mut adjustment in tx.db.every::<Adjustment>().await? {
        if eraser.redact(&mut adjustment.reason) {
            tx.db.save_one(&adjustment).await?;
            tx.log_change(Action::Update, adjustment.id);
        }
    }
    Ok(())
}
