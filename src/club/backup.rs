//! Backing the club up, and bringing it back.

use std::path::Path;

use super::references;
use crate::access::{Caller, Permission};
use crate::error::{Error, Kind, Result};
use crate::ledger::{Context, Ledger, Tx, WriteTx};
use crate::model::{Action, Target};
use crate::store;
use crate::store::backup::Backup;
pub use crate::store::backup::EXTENSION;
use crate::text::text;

/// What a backup that is taken now is called.
pub fn file_name(context: &Context) -> String {
    format!("{}.{EXTENSION}", context.today())
}

pub async fn take(tx: &mut Tx) -> Result<Vec<u8>> {
    tx.require(Permission::KeepData)?;
    Ok(tx.db.backup(Vec::new()).await?)
}

pub async fn save(tx: &mut Tx, path: &Path) -> Result<()> {
    tx.require(Permission::KeepData)?;
    Ok(tx.db.save_backup(path).await?)
}

/// Only into a club with no members. Its settings and tokens give way to the backup's.
pub async fn restore(ledger: &Ledger, caller: &Caller, bytes: Vec<u8>) -> Result<()> {
    let backup = Backup::new(bytes).await.map_err(refusal_of)?;
    ledger.write_unkeyed(caller, async |tx| replace_the_club(tx, &backup).await).await
}

async fn replace_the_club(tx: &mut WriteTx, backup: &Backup) -> Result<()> {
    tx.require(Permission::KeepData)?;
    if tx.club.listed().next().is_some() {
        let detail = text!(
            "This database has members, so nothing was changed. Restore into a new folder, with --data-dir.",
            "このデータベースにはすでに会員がいるため、何も変更していません。--data-dir で新しいフォルダーを指定してください。"
        );
        return Err(Error::conflict("not_empty", detail));
    }
    tx.restore(backup).await?;
    tx.audit(Action::Restore, Target::CLUB, (), ());
    references::mend(tx).await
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
