//! Bringing a backup back. It is one transaction, or one renaming of a file, so a kill leaves one whole club.

pub mod erasing;
mod privacy;

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use self::privacy::Privacy;
use super::{backup, erasure, startup};
use crate::access::{Caller, Permission};
use crate::error::{Code, Error, Result};
use crate::ledger::{Depth, Ledger, Location, Tx, WriteTx};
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
            return Err(Error::new(Code::NotEmpty, detail));
        }
        let privacy = Privacy::of(tx).await?;
        replace_the_club(tx, backup, None, privacy).await
    };
    ledger.write_unkeyed(caller, restore).await?;
    erasure::wipe_the_disk(ledger).await
}

/// Over whatever is there, which is first backed up into `folder`. The club's devices stay signed in or out as now,
/// and whoever has been erased or taken off the site stays so.
pub async fn over_the_club(ledger: &Ledger, caller: &Caller, backup: &Backup, folder: &Path) -> Result<()> {
    ledger.context(caller).await?.require(Permission::KeepData)?;
    ledger.look_for_damage(Depth::Indexes).await?;
    if ledger.is_damaged() {
        return over_a_damaged_file(ledger, caller, backup, folder).await;
    }
    let restore = async |tx: &mut WriteTx| {
        keep_what_is_replaced(tx, folder).await.map_err(|error| {
            let detail = text!(
                "The club as it is now could not be backed up first, so nothing was changed.",
                "いまの記録を先にバックアップできなかったため、何も変更していません。"
            );
            Error::new(Code::BackupFailed, detail.then(&error.in_words()))
        })?;
        let (devices, privacy) = (devices_to_keep(tx, backup).await?, Privacy::of(tx).await?);
        replace_the_club(tx, backup, Some(devices), privacy).await
    };
    ledger.write_alone(caller, restore).await?;
    erasure::wipe_the_disk(ledger).await
}

/// Such a file cannot even be emptied, so the club is restored beside it.
async fn over_a_damaged_file(ledger: &Ledger, caller: &Caller, backup: &Backup, folder: &Path) -> Result<()> {
    let _no_writes = ledger.pause_writes().await;
    let mut damaged = ledger.read(caller).await?;
    // The file itself is kept too.
    let _ = keep_what_is_replaced(&mut damaged, folder).await;
    let devices = devices_to_keep(&mut damaged, backup).await?;
    let privacy = Privacy::of(&mut damaged).await?;
    let (seen, now) = (damaged.club.revision.seq, damaged.now);
    drop(damaged);

    let beside = ledger.file().expect("only a file is ever found damaged").with_file_name("restoring");
    let _ = std::fs::remove_dir_all(&beside);
    std::fs::create_dir(&beside)?;
    let file = beside.join("teai.db");
    let sound = startup::open(&Location::Sqlite(file.clone()), None, Arc::new(move || now)).await?;
    let restore = async |tx: &mut WriteTx| {
        tx.ids.raise(Counter::Revision, seen);
        replace_the_club(tx, backup, Some(devices), privacy).await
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
    let name = format!("{}{}", backup::BEFORE_RESTORE, tx.today());
    let path = backup::paths_named(folder, &name).find(|path| !path.exists()).expect("the names never end");
    backup::save(tx, &path).await
}

/// With no `devices`, the backup's tokens and links are all there are.
async fn replace_the_club(
    tx: &mut WriteTx,
    backup: &Backup,
    devices: Option<Vec<Device>>,
    privacy: Privacy,
) -> Result<()> {
    tx.restore(backup).await?;
    if let Some(devices) = devices {
        keep_devices(tx, devices).await?;
    }
    tx.audit(Action::Restore, Target::CLUB, (), ());
    startup::finish_upgrade(tx).await?;
    privacy.keep(tx).await
}

/// A token as it is just before a restore.
struct Device {
    token: Token,
    is_the_callers: bool,
    /// If it is older, and the backup lacks it, then it is another club's, as after a wrong file was restored.
    is_newer_than_the_backup: bool,
    /// Of a phone's member. In the backup their id may be nobody's, or someone else's.
    member_created_at: Option<Timestamp>,
}

async fn devices_to_keep(tx: &mut Tx, backup: &Backup) -> Result<Vec<Device>> {
    let tokens: Vec<Token> = match tx.db.every().await {
        Err(error) if error.is_damage() => tx.club.live_tokens().cloned().collect(),
        stored => stored?,
    };
    let device = |token: Token| Device {
        is_the_callers: tx.caller.actor.token_id == Some(token.id),
        is_newer_than_the_backup: token.created_at >= backup.summary.revision.at,
        member_created_at: token.member_id.map(|id| tx.club.member(id).created_at),
        token,
    };
    Ok(tokens.into_iter().map(device).collect())
}

/// A token that has been revoked since the backup must not come back to life, nor a newer one be lost.
async fn keep_devices(tx: &mut WriteTx, devices: Vec<Device>) -> Result<()> {
    let restored: Vec<Token> = tx.db.every().await?;
    // A phone that this computer has never known was signed in at another.
    for phone in restored.iter().filter(|token| token.member_id.is_some() && token.revoked_at.is_none()) {
        if !devices.iter().any(|device| device.token.hash == phone.hash) {
            tx.save_token(&Token { is_stranded: true, ..phone.clone() }).await?;
        }
    }
    for Device { token, is_the_callers, is_newer_than_the_backup, member_created_at } in devices {
        if token.member_id.and_then(|id| tx.club.get(id)).map(|entry| entry.member.created_at) != member_created_at {
            continue;
        }
        let id: TokenId = match restored.iter().find(|own| own.hash == token.hash) {
            Some(own) => own.id,
            None if is_the_callers || is_newer_than_the_backup => tx.ids.next_id(),
            None => continue,
        };
        if is_the_callers {
            tx.renumber_caller(id);
        }
        tx.save_token(&Token { id, link_id: None, ..token }).await?;
    }
    // They may have been used or withdrawn since.
    let links: Vec<_> = tx.db.every::<SignInLink>().await?.into_iter().map(|link| link.id).collect();
    Ok(tx.db.delete::<SignInLink>(&links).await?)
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
    Error::new(Code::UnreadableFile, detail)
}
