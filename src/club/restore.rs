//! Bringing a backup back. It is one transaction, or one renaming of a file, so a kill leaves one whole club.

use std::path::Path;
use std::sync::Arc;

use super::{backup, startup};
use crate::access::{Caller, Permission};
use crate::error::{Error, Kind, Result};
use crate::ledger::{Ledger, Location, Tx, WriteTx};
use crate::model::{Action, Counter, Target, TokenId};
use crate::store;
pub use crate::store::backup::Backup;
use crate::store::tokens::{SignInLink, Token};
use crate::text::text;

/// Checks that a file is whole, and brings it up to date.
pub async fn read(bytes: Vec<u8>) -> Result<Backup> {
    Backup::new(bytes).await.map_err(refusal_of)
}

/// The bytes of a backup of another SQLite file, of any release.
pub async fn copy_of(database: &Path) -> Result<Vec<u8>> {
    store::backup::of_database_file(database).await.map_err(refusal_of)
}

/// Only into a club with no members. Its settings and tokens give way to the backup's.
pub async fn into_an_empty_club(ledger: &Ledger, caller: &Caller, backup: &Backup) -> Result<()> {
    let restore = async |tx: &mut WriteTx| {
        tx.require(Permission::KeepData)?;
        if tx.club.has_members() {
            let detail = text!(
                "This database has members, so nothing was changed. Restore into a new folder, with --data-dir.",
                "このデータベースにはすでに会員がいるため、何も変更していません。--data-dir で新しいフォルダーを指定してください。"
            );
            return Err(Error::conflict("not_empty", detail));
        }
        replace_the_club(tx, backup, Vec::new()).await
    };
    ledger.write_unkeyed(caller, restore).await
}

/// Over whatever is there, which is first backed up into `folder`. Every device stays signed in or out, as it is now.
pub async fn over_the_club(ledger: &Ledger, caller: &Caller, backup: &Backup, folder: &Path) -> Result<()> {
    ledger.context(caller).await?.require(Permission::KeepData)?;
    if ledger.look_for_damage().await? {
        return over_a_damaged_file(ledger, caller, backup, folder).await;
    }
    let restore = async |tx: &mut WriteTx| {
        keep_what_is_replaced(tx, folder).await.map_err(|error| {
            let detail = text!(
                "The club as it is now could not be backed up first, so nothing was changed.",
                "いまの記録を先にバックアップできなかったため、何も変更していません。"
            );
            Error::conflict("backup_failed", detail.then(&error.in_words()))
        })?;
        let devices = tx.db.every().await?;
        replace_the_club(tx, backup, devices).await
    };
    ledger.write_alone(caller, restore).await
}

/// Such a file cannot even be emptied, so the club is restored beside it.
async fn over_a_damaged_file(ledger: &Ledger, caller: &Caller, backup: &Backup, folder: &Path) -> Result<()> {
    let mut damaged = ledger.read(caller).await?;
    // The file itself is kept too.
    let _ = keep_what_is_replaced(&mut damaged, folder).await;
    let (devices, seen, now) = (damaged.db.every().await?, damaged.club.revision.seq, damaged.now);
    drop(damaged);

    let beside = ledger.file().expect("only a file is ever found damaged").with_file_name("restoring");
    let _ = std::fs::remove_dir_all(&beside);
    std::fs::create_dir(&beside)?;
    let file = beside.join("teai.db");
    let sound = startup::open(&Location::Sqlite(file.clone()), None, Arc::new(move || now)).await?;
    let restore = async |tx: &mut WriteTx| {
        tx.ids.raise(Counter::Revision, seen);
        replace_the_club(tx, backup, devices).await
    };
    let restored = sound.write_unkeyed(&Caller::operator(&caller.actor.name), restore).await;
    sound.close().await;
    restored?;
    ledger.take_file(&file).await?;
    let _ = std::fs::remove_dir_all(&beside);
    Ok(())
}

async fn keep_what_is_replaced(tx: &mut Tx, folder: &Path) -> Result<()> {
    if !tx.club.has_members() {
        return Ok(());
    }
    let name = format!("before-restore-{}", tx.today());
    let path = backup::paths_named(folder, &name).find(|path| !path.exists()).expect("the names never end");
    backup::save(tx, &path).await
}

async fn replace_the_club(tx: &mut WriteTx, backup: &Backup, devices: Vec<Token>) -> Result<()> {
    tx.restore(backup).await?;
    keep_devices(tx, devices).await?;
    // They may have been used or withdrawn since.
    let links: Vec<_> = tx.db.every::<SignInLink>().await?.into_iter().map(|link| link.id).collect();
    tx.db.delete::<SignInLink>(&links).await?;
    tx.audit(Action::Restore, Target::CLUB, (), ());
    startup::finish_upgrade(tx).await
}

/// A token that has been revoked since the backup must not come back to life, nor a newer one be lost.
async fn keep_devices(tx: &mut WriteTx, devices: Vec<Token>) -> Result<()> {
    let restored: Vec<Token> = tx.db.every().await?;
    let callers = tx.caller.actor.token_id;
    for device in devices {
        let id: TokenId = match restored.iter().find(|token| token.hash == device.hash) {
            Some(token) => token.id,
            None => tx.ids.next_id(),
        };
        if callers == Some(device.id) {
            tx.renumber_caller(id);
        }
        tx.save_token(&Token { id, ..device }).await?;
    }
    Ok(())
}

/// Whoever restores a backup may be a club's secretary, and must be told in their own language.
fn refusal_of(error: store::Error) -> Error {
    let detail = match &error {
        store::Error::DamagedBackup(_) => {
            text!("{error}", "ファイルが壊れているか、teai のバックアップではありません。何も変更していません。")
        }
        store::Error::Newer(_) | store::Error::File(_) => Error::from(error).in_words(),
        _ if error.is_damage() => Error::from(error).in_words(),
        _ => return error.into(),
    };
    Error::new(Kind::Invalid, "unreadable_file", detail)
}
