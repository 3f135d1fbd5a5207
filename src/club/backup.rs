//! Backing the club up, and bringing it back.

use std::path::Path;

use super::{Caller, Club, Error, Kind, Result};
use crate::store;
use crate::store::audit::{Action, Subject};
use crate::store::backup::Backup;
pub use crate::store::backup::EXTENSION;
use crate::store::counters::Counter;
use crate::store::members::MemberFilter;
use crate::store::settings::THE_CLUB;
use crate::text::text;

impl Club {
    /// What a backup that is taken now is called.
    pub async fn backup_name(&self) -> Result<String> {
        Ok(format!("{}.{EXTENSION}", self.read(&Caller::default()).await?.today()))
    }

    pub async fn backup(&self) -> Result<Vec<u8>> {
        Ok(self.0.database.read().await?.backup(Vec::new()).await?)
    }

    pub async fn save_backup(&self, path: &Path) -> Result<()> {
        Ok(self.0.database.read().await?.save_backup(path).await?)
    }

    /// Only into a club with no members. Its settings and tokens give way to the backup's.
    pub async fn restore(&self, caller: &Caller, bytes: Vec<u8>) -> Result<()> {
        let backup = Backup::new(bytes).await.map_err(refusal_of)?;
        let mut session = self.begin(caller).await?;
        if !session.db.listed_holders(&MemberFilter::default(), 1).await?.is_empty() {
            let detail = text!(
                "This database has members, so nothing was changed. Restore into a new folder, with --data-dir.",
                "このデータベースにはすでに会員がいるため、何も変更していません。--data-dir で新しいフォルダーを指定してください。"
            );
            return Err(Error::conflict("not_empty", detail));
        }
        session.db.restore(&backup).await?;
        // A running server must see numbers that it has never seen.
        let seen = [Counter::Revision, Counter::Ledger].map(|counter| (counter, session.ids.last(counter)));
        session.ids = session.db.counters().await?;
        seen.into_iter().for_each(|(counter, last)| session.ids.raise(counter, last));
        session.audit(Action::Restore, (Subject::Club, THE_CLUB), (), ());
        session.commit().await
    }
}

/// Whoever restores a backup may be a club's secretary, and must be told in their own language.
fn refusal_of(error: store::Error) -> Error {
    let detail = match &error {
        store::Error::DamagedBackup(cause) => text!(
            "{error}",
            "ファイルが壊れているか、teai のバックアップではありません（{cause}）。何も変更していません。"
        ),
        store::Error::Newer(_) => text!(
            "{error}",
            "新しい版の teai で作られたバックアップです。teai を更新してから復元してください。何も変更していません。"
        ),
        _ => return error.into(),
    };
    Error::new(Kind::Invalid, "unreadable_file", detail)
}
