//! Accepting connections, with the limits that `axum::serve` lacks.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::http::App;

/// For a request's headers to arrive, and so for an idle connection.
const HEADER_PATIENCE: Duration = Duration::from_secs(20);
/// For requests under way to finish at a stop.
const GRACE: Duration = Duration::from_secs(25);

/// Serves until `stop`, then lets the requests under way finish.
pub async fn serve(app: App, listener: TcpListener, stop: impl Future<Output = ()>) {
    let service = TowerToHyperService::new(super::router::router(&app));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_PATIENCE);
    let (graceful, places) = (GracefulShutdown::new(), Arc::new(Semaphore::new(app.capacity.connections)));

    let mut stop = pin!(stop);
    loop {
        // Past the cap, new connections wait in the listener's backlog.
        let accept = async { (places.clone().acquire_owned().await, listener.accept().await) };
        let (place, accepted) = tokio::select! {
            accepted = accept => accepted,
            () = &mut stop => break,
        };
        match accepted {
            Ok((stream, _)) => {
                let _ = stream.set_nodelay(true);
                let connection = graceful.watch(http.serve_connection(TokioIo::new(stream), service.clone()));
                tokio::spawn(async move { drop((connection.await, place)) });
            }
            Err(error) => {
                tracing::warn!(%error, "a connection could not be accepted");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
    drop(listener);
    app.is_stopping.store(true, std::sync::atomic::Ordering::Relaxed);
    if tokio::time::timeout(GRACE, graceful.shutdown()).await.is_err() {
        tracing::warn!("stopping with requests unanswered");
    }
}
