//! The settings that every command takes.

use std::path::PathBuf;

use clap::Args;
use clap::builder::BoolishValueParser;

use crate::club::settings::machine_language;
use crate::text::Language;

#[derive(Args)]
#[command(next_help_heading = "Settings")]
pub struct Flags {
    /// The address to serve on [default: 127.0.0.1:8080]
    #[arg(long, global = true, env = "TEAI_LISTEN", value_name = "HOST:PORT")]
    pub listen: Option<String>,
    /// The folder for the database, inbox/, backups/ and teai.toml [default: teai-data; for `open`, the user's own]
    #[arg(long, global = true, env = "TEAI_DATA_DIR", value_name = "FOLDER")]
    pub data_dir: Option<PathBuf>,
    /// postgres://… [default: SQLite in the data folder]
    #[arg(long, global = true, env = "TEAI_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    pub database_url: Option<String>,
    /// The address that other devices use
    #[arg(long, global = true, env = "TEAI_PUBLIC_URL", value_name = "URL")]
    pub public_url: Option<String>,
    /// Let anyone read handicaps, members, games, standings and series
    #[arg(long, global = true, env = "TEAI_PUBLIC_READ", num_args = 0..=1, require_equals = true, value_name = "BOOL")]
    #[arg(default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub public_read: Option<bool>,
    /// An origin whose pages may call the API; repeat it, or put commas between
    #[arg(
        long = "cors-origin",
        global = true,
        env = "TEAI_CORS_ORIGINS",
        value_delimiter = ',',
        value_name = "ORIGIN"
    )]
    pub cors_origins: Vec<String>,
    /// How many daily backups to keep in backups/; 0 takes none [default: 30, and one of each month]
    #[arg(long, global = true, env = "TEAI_KEEP_BACKUPS", value_name = "COUNT")]
    pub keep_backups: Option<usize>,
    /// Write the log as JSON lines
    #[arg(long, global = true, env = "TEAI_LOG_JSON", value_parser = BoolishValueParser::new())]
    pub log_json: bool,
    /// The language of a command's output: ja or en [default: the machine's]
    #[arg(long, global = true, env = "TEAI_LANG")]
    pub lang: Option<Language>,
}

impl Flags {
    pub fn language(&self) -> Option<Language> {
        self.lang.or_else(machine_language)
    }
}
