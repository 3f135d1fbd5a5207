//! A port for a club that was never asked about ports.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;
use tokio::net::TcpListener;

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
        if let Ok(listener) = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
            return serve::with_address(listener);
        }
    }
    serve::with_address(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?)
}
