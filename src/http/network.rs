//! The listeners that the switch in Settings opens: one on each of this computer's private addresses.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::oneshot;

use super::App;
use super::listener::Listener;
use crate::desktop::is_private;

/// A computer may join its Wi-Fi after teai has started, or be given another address.
const ROUND: Duration = Duration::from_secs(3);
/// Enough to answer the very request that turned the switch off.
const GRACE: Duration = Duration::from_secs(2);

/// Dropping a sender stops its listener.
#[derive(Default)]
pub struct NetworkListeners(Mutex<HashMap<SocketAddr, oneshot::Sender<()>>>);

impl NetworkListeners {
    pub fn is_listening_on(&self, address: SocketAddr) -> bool {
        self.open().contains_key(&address)
    }

    fn open(&self) -> MutexGuard<'_, HashMap<SocketAddr, oneshot::Sender<()>>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

pub async fn keep_following_the_switch(app: &App) {
    loop {
        follow_the_switch(app);
        tokio::time::sleep(ROUND).await;
    }
}

/// Listens on just the addresses that the switch calls for now.
pub fn follow_the_switch(app: &App) {
    let mut open = app.network.open();
    let desktop = app.desktop.as_ref().filter(|desktop| desktop.is_switched_on());
    let wanted = match desktop {
        Some(desktop) if !app.is_stopping.load(Ordering::Relaxed) => desktop.addresses_for_tablets(),
        _ => Vec::new(),
    };
    open.retain(|address, _| wanted.contains(address));
    for address in wanted {
        if open.contains_key(&address) {
            continue;
        }
        match listen(app.clone(), address) {
            Ok(stop) => drop(open.insert(address, stop)),
            Err(error) => tracing::debug!(%error, %address, "this address cannot be listened on"),
        }
    }
}

fn listen(app: App, address: SocketAddr) -> io::Result<oneshot::Sender<()>> {
    let socket = std::net::TcpListener::bind(address)?;
    socket.set_nonblocking(true)?;
    // A router may forward a port to this address from the internet.
    let listener = Listener { socket: TcpListener::from_std(socket)?, takes_peer: is_private, grace: GRACE };
    let (stop, stopped) = oneshot::channel();
    tokio::spawn(async move { listener.serve(&app, async { drop(stopped.await) }).await });
    Ok(stop)
}
