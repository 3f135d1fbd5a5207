//! The command line.

mod backup;
mod config;
mod demo;
mod export;
mod flags;
mod handicap;
mod import;
mod open;
mod running;
mod serve;
mod signal;
mod table;
mod token;
mod verify;

use std::fs::File;
use std::io;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::fmt::writer::{BoxMakeWriter, MakeWriterExt};

use self::config::Config;
use self::flags::Flags;
use crate::error::Error;
use crate::text::{Language, Text};

/// A rating server for Go clubs. With no command, it serves.
#[derive(Parser)]
#[command(name = "teai", version)]
struct Cli {
    #[command(flatten)]
    flags: Flags,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the club, and run its schedules
    Serve,
    /// Serve the club in your own data folder, unless that is done already, and open its desk in a browser
    Open(open::OpenArgs),
    /// Serve an invented club from a throwaway database
    Demo,
    /// Print the terms for two members, two totals of points or two ranks
    Handicap(handicap::HandicapArgs),
    /// Print a system's table
    Table(table::TableArgs),
    /// Import rosters and games; the exit status is 1 if a row is held or invalid
    Import(Box<import::ImportArgs>),
    /// Export the roster or the games
    Export(export::ExportArgs),
    /// Write everything to one file, which restores into either database
    Backup { file: PathBuf },
    /// Bring a backup into a database that has no members
    Restore { file: PathBuf },
    /// Create, list or revoke tokens
    #[command(subcommand)]
    Token(token::Command),
    /// Replay every card against what is stored; the exit status is 1 on any difference
    Verify(verify::VerifyArgs),
}

/// Runs the program, and gives its exit status.
pub fn main() -> ExitCode {
    let Cli { flags, command } = Cli::parse();
    let language = flags.language().unwrap_or_default();
    let has_a_browser = matches!(&command, Some(Command::Open(args)) if args.has_a_browser());
    let work = run(flags, command.unwrap_or(Command::Serve));
    let outcome = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| runtime.block_on(work));
    outcome.unwrap_or_else(|error| {
        // Whoever was reading the output has seen enough.
        if error.downcast_ref::<io::Error>().is_none_or(|cause| cause.kind() != io::ErrorKind::BrokenPipe) {
            let cause = explain(&error, language);
            eprintln!("teai: {cause}");
            if has_a_browser {
                tracing::error!(cause, "teai could not start");
                let _ = open::show_in_the_browser(&cause, language);
            }
        }
        ExitCode::FAILURE
    })
}

/// Why a command failed, where that may be known before its language is. It is an error and never a `context`, which
/// could not be told from the other links of a chain.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.en)]
struct Cause(Text, #[source] Option<io::Error>);

impl Cause {
    fn new(words: Text) -> Self {
        Self(words, None)
    }
}

fn explain(error: &anyhow::Error, language: Language) -> String {
    if let Some(Error::Refused(refusal)) = error.downcast_ref() {
        return refusal.detail.get(language).to_owned();
    }
    error.chain().map(|link| in_words(link, language)).collect::<Vec<_>>().join(": ")
}

fn in_words(link: &(dyn std::error::Error + 'static), language: Language) -> String {
    if let Some(Cause(words, _)) = link.downcast_ref() {
        return words.get(language).to_owned();
    }
    match (link.downcast_ref::<io::Error>(), language) {
        (Some(cause), Language::Japanese) => crate::error::in_words(cause).ja.into_owned(),
        _ => link.to_string(),
    }
}

async fn run(mut flags: Flags, command: Command) -> Result<ExitCode> {
    let is_open = matches!(command, Command::Open(_));
    if is_open {
        // The pages show this path.
        flags.data_dir = flags.data_dir.or_else(open::own_data_dir).map(std::path::absolute).transpose()?;
    }
    let config = if matches!(command, Command::Demo) { Config::without_file(flags)? } else { Config::load(flags)? };
    start_logging(config.log_json, if is_open { open::log_file(&config) } else { None });
    match command {
        Command::Serve => serve::serve(&config).await?,
        Command::Open(args) => open::open(&config, &args).await?,
        Command::Demo => demo::serve(&config).await?,
        Command::Handicap(args) => handicap::run(&config, args).await?,
        Command::Table(args) => table::table(&config, args).await?,
        Command::Import(args) => return import::import(&config, *args).await,
        Command::Export(args) => export::export(&config, args).await?,
        Command::Backup { file } => backup::save(&config, &file).await?,
        Command::Restore { file } => backup::restore(&config, &file).await?,
        Command::Token(command) => token::run(&config, command).await?,
        Command::Verify(args) => return verify::run(&config, args).await,
    }
    Ok(ExitCode::SUCCESS)
}

fn start_logging(as_json: bool, file: Option<File>) {
    let has_colors = file.is_none() && io::stderr().is_terminal();
    let writer = match file {
        Some(file) => BoxMakeWriter::new(file.and(io::stderr)),
        None => BoxMakeWriter::new(io::stderr),
    };
    let filter = EnvFilter::try_from_env("TEAI_LOG").unwrap_or_else(|_| EnvFilter::new("warn,teai=info"));
    // Its traces hold whole addresses, and that of a sign-in link is a secret.
    let filter = filter.add_directive("tower_http::csrf=off".parse().expect("a valid directive"));
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(writer)
        .with_target(false)
        // Once its terminal is closed the log cannot be written, and saying so would panic.
        .log_internal_errors(false);
    if as_json { logs.json().init() } else { logs.with_ansi(has_colors).init() }
}

/// `println!` that gives an error, where that would panic, when the reader has gone.
macro_rules! say {
    ($($words:tt)*) => {
        std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", format_args!($($words)*)))
    };
}
use say;
