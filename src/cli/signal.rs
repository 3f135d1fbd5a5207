//! The signals that stop a server.

use std::io::Result;

#[cfg(target_os = "linux")]
const SIGXFSZ: i32 = 25;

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
