//! Seeing to it that no backup in teai's folders has someone who was erased.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::access::Caller;
use crate::club::backup;
use crate::club::restore::erasing::Erasures;
use crate::error::Result;
use crate::ledger::Ledger;

/// For each file that has been seen to: when it was written, and how many erasures there had been.
#[derive(Default)]
pub struct ErasedFiles(HashMap<PathBuf, (SystemTime, usize)>);

impl ErasedFiles {
    /// One file's failure does not hold up the rest.
    pub async fn catch_up(&mut self, ledger: &Ledger, caller: &Caller, folder: &Path) -> Result<()> {
        let (erasures, mut outcome) = (Erasures::of(ledger, caller).await?, Ok(()));
        if erasures.count() == 0 {
            return outcome;
        }
        for saved in backup::saved_in(folder) {
            outcome = outcome.and(self.see_to(saved.path, &erasures, ledger, caller).await);
        }
        outcome
    }

    async fn see_to(&mut self, path: PathBuf, erasures: &Erasures, ledger: &Ledger, caller: &Caller) -> Result<()> {
        let state = || path.metadata()?.modified().map(|written| (written, erasures.count()));
        if self.0.get(&path) != Some(&state()?) {
            erasures.carry_into(&path, ledger, caller).await?;
            let state = state()?;
            self.0.insert(path, state);
        }
        Ok(())
    }
}
