//! Accepting connections, with the limits that `axum::serve` lacks.

use std::net::IpAddr;
use std::pin::pin;
use std::sync::atomic::Ordering;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::{App, network};

/// For a request's headers to arrive, and so for an idle connection.
const HEADER_PATIENCE: Duration = Duration::from_secs(20);

pub struct Listener {
    pub socket: TcpListener,
    /// Anyone else is hung up on.
    pub takes_peer: fn(IpAddr) -> bool,
    /// For requests under way to finish at a stop.
    pub grace: Duration,
}

/// Serves until `stop`, then lets the requests under way finish.
pub async fn serve(app: App, socket: TcpListener, stop: impl Future<Output = ()>) {
    let stop = async {
        tokio::select! {
            () = stop => {}
            () = network::keep_following_the_switch(&app), if app.desktop.is_some() => {}
        }
        app.is_stopping.store(true, Ordering::Relaxed);
        network::follow_the_switch(&app);
    };
    Listener { socket, takes_peer: |_| true, grace: Duration::from_secs(25) }.serve(&app, stop).await;
}

impl Listener {
    pub async fn serve(self, app: &App, stop: impl Future<Output = ()>) {
        let service = TowerToHyperService::new(super::router::router(app));
        // Describing the API took megabytes, which the allocator would keep for as long as the server is idle.
        mimalloc::collect(true);
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEADER_PATIENCE);
        // Dropping the set ends whatever outlasts the grace.
        let (graceful, mut connections) = (GracefulShutdown::new(), JoinSet::new());
        let mut stop = pin!(stop);
        loop {
            // Past the cap, new connections wait in the listener's backlog.
            let accept = async { (app.places_to_connect.clone().acquire_owned().await, self.socket.accept().await) };
            let (place, accepted) = tokio::select! {
                accepted = accept => accepted,
                () = &mut stop => break,
            };
            while connections.try_join_next().is_some() {}
            match accepted {
                Ok((stream, peer)) if (self.takes_peer)(peer.ip()) => {
                    let _ = stream.set_nodelay(true);
                    let connection = graceful.watch(http.serve_connection(TokioIo::new(stream), service.clone()));
                    connections.spawn(async move { drop((connection.await, place)) });
                }
                Ok(_) => {}
                Err(error) => {
                    tracing::warn!(%error, "a connection could not be accepted");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
        drop(self.socket);
        if tokio::time::timeout(self.grace, graceful.shutdown()).await.is_err() {
            tracing::warn!("stopping with requests unanswered");
        }
    }
}
