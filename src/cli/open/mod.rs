//! `teai open`, which is what a double click runs.

mod failure;
mod port;

use std::fs::File;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use jiff::Timestamp;
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::access::Routine;

pub use self::failure::show_in_the_browser;
use super::config::{Config, cannot_open, create_private_folder};
use super::running::{Notice, Server};
use super::signal::stop_signal;
use super::{Cause, running, say, serve};
use crate::access::Caller;
use crate::club::{sign_in, startup};
use crate::desktop::Desktop;
use crate::http::App;
use crate::jobs::Backups;
use crate::ledger::{Ledger, Location};
use crate::text::text;

/// For a server to finish its last requests and its last backup.
const PATIENCE: Duration = Duration::from_secs(90);
/// The desk is then opened without one.
const PATIENCE_FOR_A_LINK: Duration = Duration::from_secs(15);
const LARGEST_LOG: u64 = 5 << 20;

#[derive(Args)]
pub struct OpenArgs {
    /// Print the link, and open no browser
    #[arg(long)]
    no_browser: bool,
    /// Quit the teai that this command started earlier, as an installer must
    #[arg(long)]
    quit: bool,
}

impl OpenArgs {
    pub fn has_a_browser(&self) -> bool {
        !self.no_browser && !self.quit
    }
}

/// It stays the same wherever teai is started from, and through an upgrade or an uninstallation.
pub fn own_data_dir() -> Option<PathBuf> {
    dirs::data_local_dir().map(|folder| folder.join("teai"))
}

/// There may be no console to log to.
pub fn log_file(config: &Config) -> Option<File> {
    create_private_folder(&config.data_dir).ok()?;
    let path = config.data_dir.join("teai.log");
    if path.metadata().is_ok_and(|log| log.len() > LARGEST_LOG) {
        let _ = std::fs::rename(&path, path.with_extension("old.log"));
    }
    File::options().create(true).append(true).open(path).ok()
}

pub async fn open(config: &Config, args: &OpenArgs) -> Result<()> {
    create_private_folder(&config.data_dir)?;
    // Of two double clicks, the second waits here and then finds the first one's server.
    let turn = File::options().create(true).write(true).truncate(false).open(config.data_dir.join("open.lock"))?;
    tokio::task::block_in_place(|| turn.lock())?;
    match server_to_use(config, args.quit).await? {
        Some(server) => {
            let location = config.location()?;
            let link = timeout(PATIENCE_FOR_A_LINK, link_beside_a_server(config, &location)).await;
            let link = link.unwrap_or_else(|_| Err(crate::error::Error::busy()));
            drop(turn);
            show_the_desk(config, args, server.address, link)?;
            if args.has_a_browser() {
                tokio::task::block_in_place(wait_for_the_browser);
            }
            Ok(())
        }
        None if args.quit => Ok(()),
        None => start(config, args, turn).await,
    }
}

/// Windows opens a link in the background of the program that asked, and not at all if that has ended.
fn wait_for_the_browser() {
    if cfg!(windows) {
        std::thread::sleep(Duration::from_secs(5));
    }
}

/// Waits for one that is stopping. One of an earlier release is quit, so that an upgrade takes effect.
async fn server_to_use(config: &Config, must_quit: bool) -> Result<Option<Server>> {
    let deadline = Instant::now() + PATIENCE;
    while let Some(server) = running::find(&config.data_dir) {
        if must_quit || server.is_of_an_earlier_release() {
            let not_ours = text!(
                "another teai is serving this club, and must be stopped where it was started",
                "別の teai がこのクラブの記録を使っています。それを起動した画面で終了してください。"
            );
            ensure!(server.may_be_quit, Cause::new(not_ours));
            server.ask_to_quit()?;
        } else if TcpStream::connect(server.address).await.is_ok() {
            return Ok(Some(server));
        }
        if Instant::now() > deadline {
            bail!(Cause::new(text!(
                "the teai that is running does not answer",
                "すでに動いている teai から応答がありません。"
            )));
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    Ok(None)
}

async fn start(config: &Config, args: &OpenArgs, turn: File) -> Result<()> {
    let sources = config.sources()?;
    let (listener, address) = port::listen(config).await?;
    let mut backups = config.backups();
    // The day's last games are then on the USB stick when it is taken home.
    backups.policy.follows_changes = true;
    let Opened { ledger, link, began_afresh } = open_the_club(config, &backups).await?;

    let desktop = Desktop::new(config.data_dir.clone(), listener.local_addr()?, config.listen.is_none(), began_afresh);
    backups.use_second_folder(desktop.choices().second_folder);
    if config.listen.is_none()
        && let Err(error) = desktop.choose(|choices| choices.port = Some(address.port()))
    {
        tracing::warn!(%error, "the port will not be remembered");
    }
    let signal = stop_signal()?;
    let notice =
        Notice::put_up(&config.data_dir, address, true).with_context(|| config.data_dir.display().to_string())?;
    drop(turn);
    let running = text!("teai is serving at http://{address}", "teai を起動しました: http://{address}");
    say!("{}", config.words(running))?;
    show_the_desk(config, args, address, link)?;

    let app = App::new(ledger, config.options.clone(), sources, backups, Some(desktop));
    let stop = async {
        tokio::select! {
            () = signal => {}
            () = notice.until_asked_to_quit() => {}
            () = app.desktop.as_ref().expect("it has just been given").until_quit() => {}
        }
    };
    serve::run(config, &app, listener, stop).await;
    Ok(())
}

struct Opened {
    ledger: Ledger,
    link: crate::error::Result<String>,
    began_afresh: bool,
}

/// A file that is too damaged to sign in with is set aside, and the welcome page then offers the latest backup.
async fn open_the_club(config: &Config, backups: &Backups) -> Result<Opened> {
    let location = config.location()?;
    let damage = match config.connect(&location).await {
        Err(error) => error,
        Ok(ledger) => match new_link(&ledger).await {
            Err(error) if error.is_damage() => {
                let _ = Backups::rescue(&ledger, &backups.folder).await;
                ledger.close().await;
                error
            }
            link => return Ok(Opened { ledger, link, began_afresh: false }),
        },
    };
    match &location {
        Location::Sqlite(path) if damage.is_damage() => {
            tracing::error!(%damage, "the database is set aside");
            startup::set_aside(path, Timestamp::now()).with_context(|| path.display().to_string())?;
        }
        _ => return Err(cannot_open(&location, &damage)),
    }
    let ledger = config.open_or_found_quietly().await?;
    Ok(Opened { link: new_link(&ledger).await, ledger, began_afresh: true })
}

async fn link_beside_a_server(config: &Config, location: &Location) -> crate::error::Result<String> {
    let ledger = config.connect(location).await?;
    let link = new_link(&ledger).await;
    ledger.close().await;
    link
}

async fn new_link(ledger: &Ledger) -> crate::error::Result<String> {
    let link =
        ledger.write(&Caller::operator(Routine::DoubleClick.name()), sign_in::create_link_for_this_computer).await?;
    Ok(link.path.unwrap_or_default())
}

/// With no link, as on a full disk, a browser that is signed in can still read.
fn show_the_desk(
    config: &Config,
    args: &OpenArgs,
    address: SocketAddr,
    link: crate::error::Result<String>,
) -> Result<()> {
    let path = link.inspect_err(|error| tracing::error!(%error, "no sign-in link could be made")).unwrap_or_default();
    let url = format!("http://{address}{path}");
    if !args.no_browser {
        match open::that_detached(&url) {
            Ok(()) => return Ok(()),
            Err(error) => tracing::error!(kind = %error.kind(), "no browser could be opened"),
        }
    }
    eprintln!("{}", config.words(text!("Open this link to sign in:", "次のリンクを開いてサインインしてください。")));
    Ok(say!("{url}")?)
}
