//! `teai export`.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::config::Config;
use crate::cli::Cause;
use crate::club::exports;
use crate::club::exports::{Sheet, SheetFormat};
use crate::club::period::PeriodQuery;
use crate::text::text;

#[derive(Args)]
pub struct ExportArgs {
    /// members or games; or with its format, as in games.xlsx
    what: String,
    /// csv or xlsx [default: by the name, else csv]
    #[arg(long)]
    format: Option<SheetFormat>,
    /// The first day of the games
    #[arg(long)]
    from: Option<String>,
    /// The last day of the games
    #[arg(long)]
    to: Option<String>,
    /// The file to write [default: standard output]
    #[arg(long, short)]
    output: Option<PathBuf>,
}

pub async fn export(config: &Config, args: ExportArgs) -> Result<()> {
    let what = Path::new(&args.what);
    let sheet: Sheet = what
        .with_extension("")
        .to_str()
        .and_then(|name| name.parse().ok())
        .ok_or(Cause::new(text!("export members or games", "members か games を指定してください。")))?;
    let extension =
        what.extension().or(args.output.as_deref().and_then(Path::extension)).and_then(|extension| extension.to_str());
    let format = match (args.format, extension) {
        (Some(format), _) => format,
        (None, Some(extension)) => extension.to_ascii_lowercase().parse().ok().ok_or(Cause::new(text!(
            "the format is csv or xlsx; name it with --format",
            "形式は csv か xlsx です。--format で指定してください。"
        )))?,
        (None, None) => SheetFormat::Csv,
    };
    ensure!(
        format == SheetFormat::Csv || args.output.is_some() || !std::io::stdout().is_terminal(),
        Cause::new(text!("name the workbook with --output", "保存先を --output で指定してください。"))
    );

    let bytes =
        exports::export(config.read().await?, sheet, format, PeriodQuery { from: args.from, to: args.to }).await?;
    match args.output {
        Some(path) => std::fs::write(&path, bytes).with_context(|| path.display().to_string()),
        None => Ok(std::io::stdout().write_all(&bytes)?),
    }
}
