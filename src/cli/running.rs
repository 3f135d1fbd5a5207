//! The servers that are running on a data folder. Each keeps a file there that says where it is, and holds a lock on
//! it, which the system lets go however the process ends.

use std::fs::{File, TryLockError};
use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

const FOLDER: &str = "running";
const NOTICE: &str = "json";
const REQUEST_TO_QUIT: &str = "quit";
const LOOK_FOR_A_REQUEST: Duration = Duration::from_millis(500);

#[derive(Serialize, Deserialize)]
pub struct Server {
    pub address: SocketAddr,
    version: String,
    /// Whether `teai open` started it. Any other is its operator's to stop.
    pub may_be_quit: bool,
    #[serde(skip)]
    notice: PathBuf,
}

/// This process's own, until it is dropped.
pub struct Notice {
    path: PathBuf,
    _lock: File,
}

impl Notice {
    pub fn put_up(data_dir: &Path, address: SocketAddr, may_be_quit: bool) -> io::Result<Self> {
        let folder = data_dir.join(FOLDER);
        std::fs::create_dir_all(&folder)?;
        let path = folder.join(format!("{:016x}.{NOTICE}", fastrand::u64(..)));
        let server =
            Server { address, version: env!("CARGO_PKG_VERSION").to_owned(), may_be_quit, notice: path.clone() };
        let file = tempfile::NamedTempFile::new_in(folder)?;
        serde_json::to_writer(&file, &server)?;
        // Shared, because on Windows no other lock lets the file be read.
        file.as_file().lock_shared()?;
        Ok(Self { _lock: file.persist(&path)?, path })
    }

    /// Only someone who may write to the data folder can ask.
    pub async fn until_asked_to_quit(&self) {
        while !self.path.with_extension(REQUEST_TO_QUIT).exists() {
            tokio::time::sleep(LOOK_FOR_A_REQUEST).await;
        }
    }
}

impl Drop for Notice {
    fn drop(&mut self) {
        take_down(&self.path);
    }
}

impl Server {
    pub fn is_of_an_earlier_release(&self) -> bool {
        let numbers = |version: &str| version.split('.').map(|number| number.parse::<u32>().ok()).collect::<Vec<_>>();
        numbers(&self.version) < numbers(env!("CARGO_PKG_VERSION"))
    }

    pub fn ask_to_quit(&self) -> io::Result<()> {
        std::fs::write(self.notice.with_extension(REQUEST_TO_QUIT), "")
    }
}

/// Any one of them. It also clears away the files of those that were killed.
pub fn find(data_dir: &Path) -> Option<Server> {
    let mut found = None;
    for path in std::fs::read_dir(data_dir.join(FOLDER)).ok()?.flatten().map(|entry| entry.path()) {
        if path.extension().is_none_or(|extension| extension != NOTICE) {
            continue;
        }
        let Ok(file) = File::open(&path) else { continue };
        if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            take_down(&path);
        } else if let Ok(server) = serde_json::from_reader::<_, Server>(&file) {
            found = Some(Server { notice: path, ..server });
        }
    }
    found
}

fn take_down(notice: &Path) {
    let _ = std::fs::remove_file(notice.with_extension(REQUEST_TO_QUIT));
    let _ = std::fs::remove_file(notice);
}
