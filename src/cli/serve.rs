//! `teai serve`.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result};
use tokio::net::TcpListener;

use super::config::{Config, create_private_folder};
use super::say;
use super::token::sign_in_url;
use crate::app::App;
use crate::club::sign_in::NewSignInLink;
use crate::club::tokens::Role;
use crate::jobs::{INBOX, Sources};
use crate::server;

#[cfg(target_os = "linux")]
const SIGXFSZ: i32 = 25;

pub async fn serve(config: &Config) -> Result<()> {
    let sources = Sources::new(config.sources()?);
    // Before the token is made: it is printed just once, so nothing may fail in between.
    let (listener, address) = listen(config).await?;
    let club = config.open_or_found().await?;
    if let Err(error) = create_private_folder(&config.data_dir.join(INBOX)) {
        tracing::warn!("there is no inbox: {error:#}");
    }
    let stop = stop_signal()?;

    say!("teai is serving at {address}")?;
    say!("  API reference  {address}/api/docs")?;
    say!("  Database       {}", config.location()?)?;
    say!("  Time zone      {}", club.settings().await?.time_zone)?;
    if config.options.admin_token_hash.is_none()
        && let Some(token) = club.first_admin_token().await?
    {
        let link = sign_in_url(config, &club, Some(&address), NewSignInLink { name: None, role: Role::Admin }).await?;
        say!("\nOpen this link to sign in to the desk. It works once, within a day:\n\n  {link}")?;
        say!("{}", first_steps(&address, &token))?;
    }
    let mut schedules = sources.start(&club);
    schedules.extend(config.backups().map(|backups| backups.keep_up(club.clone())));
    server::serve(App::new(club.clone(), config.options.clone(), sources), listener, stop).await;
    drop(schedules);
    club.close().await;
    Ok(())
}

/// With the address to print.
pub async fn listen(config: &Config) -> Result<(TcpListener, String)> {
    let listener = TcpListener::bind(&config.listen)
        .await
        .with_context(|| format!("cannot listen on {}; choose another address with --listen", config.listen))?;
    let bound = listener.local_addr()?;
    let reachable =
        if bound.ip().is_unspecified() { SocketAddr::new(Ipv4Addr::LOCALHOST.into(), bound.port()) } else { bound };
    Ok((listener, format!("http://{reachable}")))
}

fn first_steps(address: &str, token: &str) -> String {
    let curl = format!("curl -s -H 'Authorization: Bearer {token}'");
    format!(
        r#"
Admin token: {token}
It is for programs, and is shown only now. `teai token create` makes another token and another link.

To try it, paste these into another terminal. They add two members and ask for their handicap:

{curl} {address}/api/v1/members -d '{{"name": "見本 一郎", "points": 171}}'
{curl} {address}/api/v1/members -d '{{"name": "見本 二郎", "rank": "5k"}}'
{curl} -H 'Accept: text/plain' '{address}/api/v1/handicap?a=見本一郎&b=見本二郎'
"#
    )
}

/// Listens from now on for Ctrl-C, and on Unix for SIGTERM.
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    // Once it is listened for, a file at its size limit gives an error, as a full disk does, and does not kill.
    #[cfg(target_os = "linux")]
    drop(tokio::signal::unix::signal(tokio::signal::unix::SignalKind::from_raw(SIGXFSZ))?);
    #[cfg(windows)]
    let (mut interrupt, mut terminate) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
