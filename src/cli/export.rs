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
use crate::http::site::{self, SiteQuery};
use crate::text::text;

#[derive(Args)]
pub struct ExportArgs {
    /// members or games, perhaps with a format, as in games.xlsx; or site, for the club's site as a zip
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
    #[command(flatten)]
    site: SiteQuery,
}

pub async fn export(config: &Config, args: ExportArgs) -> Result<()> {
    let is_the_site = matches!(&*args.what, "site" | "site.zip");
    let bytes = if is_the_site { the_site(config, &args).await? } else { a_sheet(config, &args).await? };
    match args.output {
        Some(path) => std::fs::write(&path, bytes).with_context(|| path.display().to_string()),
        None => Ok(std::io::stdout().write_all(&bytes)?),
    }
}

async fn the_site(config: &Config, args: &ExportArgs) -> Result<Vec<u8>> {
    ensure!(
        args.format.is_none() && args.from.is_none() && args.to.is_none(),
        Cause::new(text!("the site takes no format or period", "site には、形式や期間を指定できません。"))
    );
    keep_off_the_terminal(args)?;
    Ok(site::as_a_zip(config.read().await?, args.site).await?)
}

fn keep_off_the_terminal(args: &ExportArgs) -> Result<()> {
    ensure!(
        args.output.is_some() || !std::io::stdout().is_terminal(),
        Cause::new(text!("name the file with --output", "保存先を --output で指定してください。"))
    );
    Ok(())
}

async fn a_sheet(config: &Config, args: &ExportArgs) -> Result<Vec<u8>> {
    ensure!(
        !args.site.whole_names && !args.site.guests,
        Cause::new(text!(
            "--whole-names and --guests are for the site",
            "--whole-names と --guests は、site のときだけ指定できます。"
        ))
    );
    let what = Path::new(&args.what);
    let sheet: Sheet = what.with_extension("").to_str().and_then(|name| name.parse().ok()).ok_or(Cause::new(text!(
        "export members, games or site",
        "members、games、site のどれかを指定してください。"
    )))?;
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
    if format != SheetFormat::Csv {
        keep_off_the_terminal(args)?;
    }
    let period = PeriodQuery { from: args.from.clone(), to: args.to.clone() };
    Ok(exports::export(config.read().await?, sheet, format, period).await?)
}
