//! `teai import` and `teai export`.

use std::io::{IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::config::Config;
use super::say;
use crate::club::exports::{Sheet, SheetFormat};
use crate::club::imports::{ImportParams, ImportReport, Mode, Prepared, Upload};
use crate::club::{self, Caller, Club};
use crate::formats::{Kind, LARGEST_FILE, Status};
use crate::handicap::Language;
use crate::text::text;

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

#[derive(Args)]
pub struct ExportArgs {
    /// members or games; or with its format, as in games.xlsx
    what: String,
    /// csv or xlsx [default: by the name, else csv]
    #[arg(long)]
    format: Option<SheetFormat>,
    /// The file to write [default: standard output]
    #[arg(long, short)]
    output: Option<PathBuf>,
}

pub async fn import(config: &Config, args: ImportArgs) -> Result<ExitCode> {
    // Each would withdraw the games of the one before.
    ensure!(
        args.files.len() == 1 || args.params.mode != Some(Mode::Sync),
        "sync takes one file, which is the whole of its source"
    );
    let club = config.open_or_found().await?;
    let language = config.language.unwrap_or(club.settings().await?.language);
    let mut all_is_well = true;
    for path in &args.files {
        match import_file(&club, &config.caller(), path, &args.params, language).await {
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
                match error.downcast_ref() {
                    Some(club::Error::Refused(refusal)) => {
                        eprintln!("{}: {}", path.display(), refusal.detail.get(language))
                    }
                    _ => eprintln!("{}: {error:#}", path.display()),
                }
            }
        }
    }
    club.close().await;
    Ok(if all_is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn import_file(
    club: &Club,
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
    progress.set_message(language.pick("reading", "読み込み中"));

    let (input, file_name): (Box<dyn Read>, _) = match path.to_str() {
        Some("-") => (Box::new(std::io::stdin()), None),
        _ => (Box::new(std::fs::File::open(path)?), Some(path.to_string_lossy().into_owned())),
    };
    let mut bytes = Vec::new();
    input.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    let prepared = Prepared::new(caller, Upload { bytes: bytes.into(), file_name, content_type: None }, params).await?;
    let rows = prepared.rows();
    progress
        .set_message(language.pick(format!("matching and writing {rows} rows"), format!("{rows}行を照合・書き込み中")));
    Ok(club.import_prepared(caller, prepared).await?)
}

fn print_report(
    path: &Path,
    ImportReport { summary, rows, rows_omitted }: &ImportReport,
    language: Language,
) -> std::io::Result<()> {
    let kind =
        if summary.kind == Kind::Roster { language.pick("roster", "名簿") } else { language.pick("games", "対局") };
    say!("{}: {kind}, {}, {}", path.display(), summary.format, summary.encoding)?;
    let mut counts = summary.counts;
    let all = [
        Status::Added,
        Status::Updated,
        Status::Unchanged,
        Status::Withdrawn,
        Status::Skipped,
        Status::Held,
        Status::Invalid,
    ];
    let counted = all
        .map(|status| (*counts.of(status), status))
        .into_iter()
        .filter(|&(count, status)| count > 0 || status == Status::Added);
    let counted = counted.map(|(count, status)| {
        language.pick(format!("{count} {}", status.label(language)), format!("{} {count}件", status.label(language)))
    });
    say!("  {}", counted.collect::<Vec<_>>().join(language.pick(", ", "、")))?;

    for row in rows {
        let line = language.pick(format!("line {} ", row.line), format!("{}行目 ", row.line));
        let file = row.file.as_ref().map(|file| format!("{file}, ")).unwrap_or_default();
        say!("  {file}{}[{}] {}", if row.line > 0 { &line } else { "" }, row.status.label(language), row.message)?;
    }
    let created = summary.members_created;
    let closing = [
        (*rows_omitted > 0, text!("{rows_omitted} more rows are not listed here.", "ほかに{rows_omitted}行あります。")),
        (
            created > 0 && summary.kind == Kind::Games,
            text!("{created} new member(s).", "新しい会員は{created}人です。"),
        ),
        (
            summary.dry_run,
            text!("This was a dry run: nothing was written.", "お試しの実行のため、何も書き込んでいません。"),
        ),
        (
            summary.applied && counts.need_a_person(),
            text!(
                "The held and invalid rows are not in. Mend them and import the file again: the others will not be added twice.",
                "保留・無効の行は取り込まれていません。直してからもう一度取り込んでください。取り込み済みの行が二重になることはありません。"
            ),
        ),
    ];
    let closing = closing.iter().filter(|(applies, _)| *applies).map(|(_, words)| words.get(language));
    summary
        .warnings
        .iter()
        .map(|warning| warning.message.as_str())
        .chain(closing)
        .try_for_each(|words| say!("  {words}"))
}

pub async fn export(config: &Config, args: ExportArgs) -> Result<()> {
    let what = Path::new(&args.what);
    let sheet: Sheet =
        what.with_extension("").to_str().and_then(|name| name.parse().ok()).context("export members or games")?;
    let extension =
        what.extension().or(args.output.as_deref().and_then(Path::extension)).and_then(|extension| extension.to_str());
    let by_name = extension.map(|extension| {
        extension.to_ascii_lowercase().parse().ok().context("the format is csv or xlsx; name it with --format")
    });
    let format = args.format.map(Ok).or(by_name).unwrap_or(Ok(SheetFormat::Csv))?;
    ensure!(
        format == SheetFormat::Csv || args.output.is_some() || !std::io::stdout().is_terminal(),
        "name the workbook with --output"
    );

    let bytes = config.open().await?.export(&config.caller(), sheet, format).await?;
    match args.output {
        Some(path) => std::fs::write(&path, bytes).with_context(|| path.display().to_string()),
        None => Ok(std::io::stdout().write_all(&bytes)?),
    }
}
