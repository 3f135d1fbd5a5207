//! `teai backup` and `teai restore`.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::config::Config;
use super::say;
use crate::club::{backup, restore};
use crate::text::text;

const GZIP: [u8; 2] = [0x1f, 0x8b];

pub async fn save(config: &Config, file: &Path) -> Result<()> {
    let name = file.display();
    // A slip of the hand must not put a backup in the place of the database.
    let mut start = [0; 2];
    let is_other_file =
        std::fs::File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start != GZIP;
    ensure!(
        !is_other_file,
        config.words(text!(
            "{name} is there already, and is not a backup",
            "{name} はすでにあり、バックアップではないため上書きしません。"
        ))
    );
    backup::save(&mut config.read().await?, file).await.with_context(|| name.to_string())?;
    Ok(say!("{}", config.words(text!("Backed up to {name}.", "{name} にバックアップを保存しました。")))?)
}

pub async fn restore(config: &Config, file: &Path) -> Result<()> {
    let bytes = std::fs::read(file).with_context(|| file.display().to_string())?;
    let backup = restore::read(bytes).await?;
    let ledger = config.open_or_found_quietly().await?;
    let restored = restore::into_an_empty_club(&ledger, &config.caller(), &backup).await;
    let name = ledger.snapshot().await?.settings.name.clone();
    ledger.close().await;
    restored?;
    let place = config.location()?;
    Ok(say!("{}", config.words(text!(
            "Restored {name} into {place}.\nTo sign in from a new browser, run `teai token create` and open its link.",
            "「{name}」を復元しました（{place}）。\n新しいブラウザーでサインインするには、teai token create で表示されるリンクを開いてください。"
        )))?)
}
