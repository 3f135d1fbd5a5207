//! Carrying the club's erasures into a backup: it is restored in a scratch folder, erased in, and saved in its place.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use tokio::task::block_in_place;

use crate::access::{Caller, Permission};
use crate::club::{erasure, startup};
use crate::error::Result;
use crate::ledger::{Ledger, Location, WriteTx};
use crate::store;
use crate::store::backup::{Backup, unerased_members_in};
use crate::store::members::Erasure;

pub struct Erasures(Vec<Erasure>);

impl Erasures {
    pub async fn of(ledger: &Ledger, caller: &Caller) -> Result<Self> {
        let mut tx = ledger.read(caller).await?;
        tx.require(Permission::KeepData)?;
        Ok(Self(erasure::made_so_far(&mut tx).await?))
    }

    /// It never falls, not even in a restore.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// A file that has none of these people stays as it is. So does one that this release cannot restore.
    pub async fn carry_into(&self, path: &Path, ledger: &Ledger, caller: &Caller) -> Result<()> {
        let backup = match self.read_if_it_has_any(path).await {
            Ok(Some(backup)) => backup,
            Ok(None) => return Ok(()),
            Err(error @ (store::Error::DamagedBackup(_) | store::Error::Newer(_))) => {
                tracing::warn!(%error, path = %path.display(), "this backup may still have someone who was erased");
                return Ok(());
            }
            Err(error) => return Err(error.into()),
        };
        let (folder, now) = (tempfile::tempdir()?, ledger.now());
        let location = Location::Sqlite(folder.path().join("teai.db"));
        let scratch = startup::open(&location, None, Arc::new(move || now)).await?;
        let saved = self.erase_and_save(&scratch, caller, &backup, path).await;
        scratch.close().await;
        saved
    }

    async fn read_if_it_has_any(&self, path: &Path) -> store::Result<Option<Backup>> {
        let members = block_in_place(|| unerased_members_in(path))?;
        let members: HashSet<_> = members.iter().map(|member| (member.id, member.created_at)).collect();
        if !self.0.iter().any(|erasure| members.contains(&(erasure.member, erasure.created_at))) {
            return Ok(None);
        }
        Ok(Some(Backup::new(tokio::fs::read(path).await?).await?))
    }

    async fn erase_and_save(&self, scratch: &Ledger, caller: &Caller, backup: &Backup, path: &Path) -> Result<()> {
        let erase = async |tx: &mut WriteTx| {
            tx.restore(backup).await?;
            startup::finish_upgrade(tx).await?;
            erasure::make_again(tx, self.0.clone()).await
        };
        scratch.write_unkeyed(caller, erase).await?;
        // By its revision it keeps its place among the others, and is deleted in its turn.
        Ok(scratch.read(caller).await?.db.save_backup(path, Some(backup.summary.revision)).await?)
    }
}
