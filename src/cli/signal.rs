//! The signals that stop a server. It then closes its database, which leaves the one file whole.

use std::io::Result;

/// Listens from now on for Ctrl-C, SIGTERM, and the closing of its terminal.
#[cfg(unix)]
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    // Once it is listened for, a file at its size limit gives an error, as a full disk does, and does not kill.
    #[cfg(target_os = "linux")]
    {
        const SIGXFSZ: i32 = 25;
        drop(signal(SignalKind::from_raw(SIGXFSZ))?);
    }
    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    if !ignores_hangups() {
        kinds.push(SignalKind::hangup());
    }
    let mut signals = kinds.into_iter().map(signal).collect::<Result<Vec<_>>>()?;
    Ok(async move {
        futures_util::future::select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    })
}

/// Whether teai was started by `nohup`, which listening would undo. Only unsafe code can ask the system, but a child
/// inherits the setting.
#[cfg(unix)]
fn ignores_hangups() -> bool {
    std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).status().is_ok_and(|status| status.success())
}

/// Listens from now on for Ctrl-C and Ctrl-Break, the closing of its window, and the computer's shutting down.
#[cfg(windows)]
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::windows;

    let mut interrupt = windows::ctrl_c()?;
    let mut ctrl_break = windows::ctrl_break()?;
    let mut close = windows::ctrl_close()?;
    let mut shutdown = windows::ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = ctrl_break.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}
