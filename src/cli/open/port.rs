//! A port for a club that was never asked about ports.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;
use tokio::net::{TcpListener, TcpSocket};

use crate::cli::config::{Config, USUAL_PORT};
use crate::cli::serve;
use crate::desktop::Choices;

/// Where the operator says. Or else on the port of last time, which bookmarks and tablets know, or failing that any.
pub async fn listen(config: &Config) -> Result<(TcpListener, SocketAddr)> {
    if config.listen.is_some() {
        return serve::listen(config).await;
    }
    let last_time = Choices::load(&config.data_dir).port;
    for port in last_time.into_iter().chain(USUAL_PORT..USUAL_PORT + 20) {
        if is_free_on_every_address(port).is_ok()
            && let Ok(listener) = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await
        {
            return serve::with_address(listener);
        }
    }
    serve::with_address(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?)
}

/// Windows and macOS would let teai take 127.0.0.1 from under a program that listens on all addresses. This socket never
/// listens, so no firewall asks about it.
fn is_free_on_every_address(port: u16) -> std::io::Result<()> {
    let socket = TcpSocket::new_v4()?;
    // There it only passes over the closed connections of the last run. On Windows it would pass over a listener.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind((Ipv4Addr::UNSPECIFIED, port).into())
}
