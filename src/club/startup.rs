//! Opening a club.

use super::erasure;
use crate::club::upgrade;
use std::path::Path;

use super::{cards, references, settings};
use crate::access::{Caller, Routine};
use crate::error::Result;
use crate::ledger::{Clock, Ledger, WriteTx};
use crate::model::{Action, Revision, Target};
use crate::points::rules::Settlement;
use crate::store::Location;
pub use crate::store::damage::set_aside;

/// Migrates its database, or founds it if that is empty.
pub async fn open(location: &Location, backups: Option<&Path>, clock: Clock) -> Result<Ledger> {
    let ledger = Ledger::open(location, backups, clock, settings::for_this_machine).await?;
    if let Err(error) = finish_opening(&ledger).await {
        ledger.close().await;
        return Err(error);
    }
    Ok(ledger)
}

/// A club with no change in its log is new, or comes from release 0.1.0.
async fn finish_opening(ledger: &Ledger) -> Result<()> {
    let caller = Caller::operator(Routine::Upgrade.name());
    let has_no_log = ledger.snapshot().await?.revision == Revision::default();
    let is_upgraded = upgrade::is_due(&mut ledger.read(&caller).await?).await?;
    if has_no_log {
        let start = async |tx: &mut WriteTx| {
            tx.log_change(Action::Create, Target::CLUB);
            finish_upgrade(tx).await
        };
        ledger.write_unkeyed(&caller, start).await?;
    } else if is_upgraded {
        ledger.write_unkeyed(&caller, async |tx| upgrade::run_if_due(tx).await).await?;
    }
    if is_upgraded { erasure::wipe_the_disk(ledger).await } else { Ok(()) }
}

/// Does for what an earlier release stored all that a migration's SQL cannot.
pub(super) async fn finish_upgrade(tx: &mut WriteTx) -> Result<()> {
    if tx.db.revision().await? == Revision::default() {
        log_what_is_there(tx).await?;
    }
    upgrade::run_if_due(tx).await?;
    references::mend(tx).await?;
    // Its cards remembered fewer of the periods in which points settle.
    if tx.club.rules.versions().iter().any(|version| version.rules.settlement != Settlement::Game) {
        let everyone = tx.club.everyone().map(|member| member.id).collect();
        cards::replay(tx, everyone).await?;
    }
    Ok(())
}

/// So that whoever follows the log from its beginning comes to know every member and game.
async fn log_what_is_there(tx: &mut WriteTx) -> Result<()> {
    let club = tx.club.clone();
    for entry in club.listed() {
        tx.log_change(Action::Create, entry.member.id);
    }
    for game in tx.db.game_ids().await? {
        tx.log_change(Action::Create, game);
    }
    Ok(())
}
