//! What teai has only on a club's own computer, where a double click started it and its administrator sits at it.

mod choices;
mod drives;
pub mod earlier;
mod network;

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use tokio::sync::Notify;

pub use self::choices::Choices;
pub use self::drives::{Drive, other_drives};
pub use self::network::is_private;
use crate::error::Result;

pub struct Desktop {
    pub data_dir: PathBuf,
    /// Where the server listens whatever the switch says.
    pub listening_on: SocketAddr,
    /// False where the operator's `listen` has settled who can reach teai.
    pub has_network_switch: bool,
    /// Whether this start found the database past reading, and began with an empty one.
    pub began_afresh: bool,
    choices: Mutex<Choices>,
    quit: Notify,
}

impl Desktop {
    pub fn new(data_dir: PathBuf, listening_on: SocketAddr, has_network_switch: bool, began_afresh: bool) -> Self {
        let choices = Mutex::new(Choices::load(&data_dir));
        Self { data_dir, listening_on, has_network_switch, began_afresh, choices, quit: Notify::new() }
    }

    pub fn choices(&self) -> Choices {
        self.held_choices().clone()
    }

    /// A choice that cannot be stored is not made.
    pub fn choose(&self, change: impl FnOnce(&mut Choices)) -> Result<()> {
        let mut held = self.held_choices();
        let mut changed = held.clone();
        change(&mut changed);
        if changed != *held {
            changed.store(&self.data_dir)?;
            *held = changed;
        }
        Ok(())
    }

    pub fn quit(&self) {
        self.quit.notify_one();
    }

    pub async fn until_quit(&self) {
        self.quit.notified().await;
    }

    pub fn is_switched_on(&self) -> bool {
        self.has_network_switch && self.held_choices().is_on_the_network
    }

    /// Where another device can find teai, the likeliest first.
    pub fn addresses_for_tablets(&self) -> Vec<SocketAddr> {
        let own = self.listening_on.ip();
        if self.is_switched_on() || own.is_unspecified() {
            let with_port = |address| SocketAddr::new(IpAddr::V4(address), self.listening_on.port());
            return network::private_addresses().into_iter().map(with_port).collect();
        }
        Vec::from_iter((!own.is_loopback()).then_some(self.listening_on))
    }

    /// Whether the tablets were sent to an address that this computer no longer has, though it has another.
    pub fn has_moved(&self) -> bool {
        let Some(given) = self.choices().address_given_to_tablets else { return false };
        let addresses = self.addresses_for_tablets();
        !addresses.is_empty() && !addresses.contains(&given)
    }

    fn held_choices(&self) -> MutexGuard<'_, Choices> {
        self.choices.lock().expect("nothing panics under this lock")
    }
}
