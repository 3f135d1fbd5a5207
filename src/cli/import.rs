//! `teai import`.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::config::Config;
use super::{explain, say};
use crate::access::Caller;
use crate::cli::Cause;
use crate::club::imports::{ImportParams, ImportReport, Importer, Upload};
use crate::formats::LARGEST_FILE;
use crate::planner::Mode;
use crate::report::ImportKind;
use crate::text::{Language, text};

#[derive(Args)]
pub struct ImportArgs {
    /// Rosters and games, in the order to import them; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    params: ImportParams,
    /// Print each report as the API gives it, on one line
    #[arg(long)]
    json: bool,
}

pub async fn import(config: &Config, args: ImportArgs) -> Result<ExitCode> {
    // Each would withdraw the games of the one before.
    ensure!(
        args.files.len() == 1 || args.params.mode != Some(Mode::Sync),
        Cause::new(text!(
            "sync takes one file, which is the whole of its source",
            "sync で指定できるファイルは1つだけです。"
        ))
    );
    let ledger = config.open_or_found().await?;
    let importer = Importer::new(ledger.clone());
    let language = ledger.context(&config.caller()).await?.language();
    let mut all_is_well = true;
    for path in &args.files {
        match import_file(&importer, &config.caller(), path, &args.params, language).await {
            Ok(report) => {
                all_is_well &= !report.needs_attention();
                if args.json {
                    say!("{}", serde_json::to_string(&report)?)
                } else {
                    print_report(path, &report, language)
                }?;
            }
            Err(error) => {
                all_is_well = false;
                eprintln!("{}: {}", path.display(), explain(&error, language));
            }
        }
    }
    ledger.close().await;
    Ok(if all_is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn import_file(
    importer: &Importer,
    caller: &Caller,
    path: &Path,
    params: &ImportParams,
    language: Language,
) -> Result<ImportReport> {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {prefix}: {msg}")?;
    let progress = ProgressBar::new_spinner()
        .with_style(style)
        .with_prefix(path.display().to_string())
        .with_finish(indicatif::ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(200));
    progress.set_message(text!("reading", "読み込み中").say(language));

    let (input, file_name): (Box<dyn Read>, _) = match path.to_str() {
        Some("-") => (Box::new(std::io::stdin()), None),
        _ => (Box::new(std::fs::File::open(path)?), Some(path.to_string_lossy().into_owned())),
    };
    let mut bytes = Vec::new();
    input.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    let prepared = importer.prepare(caller, Upload { bytes: bytes.into(), file_name }, params).await?;
    let rows = prepared.rows();
    progress.set_message(text!("matching and writing {rows} rows", "{rows}行を照合・書き込み中").say(language));
    Ok(importer.import_prepared(caller, prepared).await?)
}

fn print_report(
    path: &Path,
    ImportReport { summary, rows, rows_omitted, preview, .. }: &ImportReport,
    language: Language,
) -> std::io::Result<()> {
    let kind = if summary.kind == ImportKind::Roster {
        text!("roster", "名簿").say(language)
    } else {
        text!("games", "対局").say(language)
    };
    say!("{}: {kind}, {}, {}", path.display(), summary.format, summary.encoding)?;
    say!("  {}", summary.counts.in_words(language))?;
    for warning in &summary.warnings {
        say!("  {}", warning.message)?;
    }
    for row in preview.iter().flat_map(|preview| &preview.first_rows) {
        say!("  > {}", row.text)?;
    }
    for row in rows {
        let line = text!("line {} ", "{}行目 ", row.line).say(language);
        let file = row.file.as_ref().map(|file| format!("{file}, ")).unwrap_or_default();
        say!(
            "  {file}{}[{}] {}",
            if row.line > 0 { &line } else { "" },
            row.status.label().say(language),
            row.message
        )?;
    }
    let created = summary.members_created;
    let closing = [
        (*rows_omitted > 0, text!("{rows_omitted} more rows are not listed here.", "ほかに{rows_omitted}行あります。")),
        (
            created > 0 && summary.kind == ImportKind::Games,
            text!("{created} new member(s).", "新しい会員は{created}人です。"),
        ),
        (
            summary.dry_run,
            text!("This was a dry run: nothing was written.", "お試しの実行のため、何も書き込んでいません。"),
        ),
        (
            summary.applied && summary.counts.need_a_person(),
            text!(
                "The held and invalid rows are not in. Mend them and import the file again: the others will not be added twice.",
                "保留・無効の行は取り込まれていません。直してからもう一度取り込んでください。取り込み済みの行が二重になることはありません。"
            ),
        ),
    ];
    for (_, words) in closing.iter().filter(|(applies, _)| *applies) {
        say!("  {}", words.get(language))?;
    }
    Ok(())
}
