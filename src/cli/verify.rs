//! `teai verify`.

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use super::config::Config;
use super::say;
use crate::club::verify;
use crate::club::verify::Verification;
use crate::text::text;

#[derive(Args)]
pub struct VerifyArgs {
    /// First write every card anew from the games and adjustments
    #[arg(long)]
    repair: bool,
}

pub async fn run(config: &Config, args: VerifyArgs) -> Result<ExitCode> {
    let ledger = config.open().await?;
    if args.repair {
        ledger.write_unkeyed(&config.caller(), async |tx| verify::repair(tx).await).await?;
    }
    let mut tx = ledger.read(&config.caller()).await?;
    let Verification { cards, lines, differences, is_damaged } = verify::check(&mut tx).await?;
    let (language, count) = (tx.language(), differences.len());
    let verdict = match count {
        0 => text!(
            "All {cards} cards, with {lines} lines, are right.",
            "{cards}人分のカード（{lines}行）はすべて記録と一致しています。"
        ),
        _ if is_damaged => text!(
            "Restore a backup, under Settings in the pages or with `teai restore`.",
            "画面の「設定」か teai restore で、バックアップから復元してください。"
        ),
        _ => text!(
            "{count} difference(s). `teai verify --repair` writes the cards anew.",
            "{count}件の不一致があります。teai verify --repair でカードを作り直せます。"
        ),
    };
    for line in differences.iter().chain([&verdict]) {
        say!("{}", line.get(language))?;
    }
    Ok(if count == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
