//! What has been chosen for this computer. It is kept beside the database and not in it, so that no backup opens another
//! computer to its network, or sends its files anywhere.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const FILE: &str = "this-computer.json";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub port: Option<u16>,
    pub is_on_the_network: bool,
    pub address_given_to_tablets: Option<SocketAddr>,
    pub second_folder: Option<PathBuf>,
}

impl Choices {
    /// A file that cannot be read must not keep the club from its desk, and the defaults are the safe ones.
    pub fn load(data_dir: &Path) -> Self {
        let Ok(json) = std::fs::read(data_dir.join(FILE)) else { return Self::default() };
        serde_json::from_slice(&json)
            .inspect_err(|error| tracing::warn!(%error, "{FILE} is ignored"))
            .unwrap_or_default()
    }

    pub(super) fn store(&self, data_dir: &Path) -> io::Result<()> {
        let file = tempfile::NamedTempFile::new_in(data_dir)?;
        serde_json::to_writer_pretty(&file, self)?;
        file.as_file().sync_all()?;
        file.persist(data_dir.join(FILE))?;
        Ok(())
    }
}
