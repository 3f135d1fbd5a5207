//! Opening a club.

use std::path::Path;

use super::{references, settings};
use crate::access::Caller;
use crate::error::Result;
use crate::ledger::{Clock, Ledger, WriteTx};
use crate::model::{Action, Revision, Target};
use crate::store::Location;

/// Migrates its database, or founds it if that is empty.
pub async fn open(location: &Location, backups: Option<&Path>, clock: Clock) -> Result<Ledger> {
    let ledger = Ledger::open(location, backups, clock, settings::for_this_machine).await?;
    // A club with no change in its log is new, or comes from release 0.1.0.
    if ledger.snapshot().await?.revision == Revision::default() {
        let start_the_log = async |tx: &mut WriteTx| {
            tx.log_change(Action::Create, Target::CLUB);
            references::mend(tx).await
        };
        ledger.write_unkeyed(&Caller::operator("upgrade"), start_the_log).await?;
    }
    Ok(ledger)
}
