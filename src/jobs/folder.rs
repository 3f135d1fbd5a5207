//! Reading a source's files, which are never changed or deleted.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tokio::fs;

use crate::error::Result;
use crate::formats;
use crate::formats::LARGEST_FILE;
use crate::text::{Text, text};

/// A file counts as written once it has been left alone for this long.
pub const QUIET: Duration = Duration::from_secs(3);

/// Changes whenever a file is written to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stamp {
    size: u64,
    modified: SystemTime,
}

impl Stamp {
    async fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path).await?;
        Ok(Self { size: metadata.len(), modified: metadata.modified()? })
    }

    /// How much longer the file must stay as it is.
    pub fn time_to_settle(self) -> Duration {
        QUIET.saturating_sub(self.modified.elapsed().unwrap_or_default())
    }
}

pub struct File {
    pub path: PathBuf,
    /// Its place under the source's folder. `None` where the source is this one file.
    pub name: Option<String>,
    pub stamp: Stamp,
}

/// The file at a path, or those in and below a folder, by name.
pub async fn files(root: &Path) -> Result<Vec<File>, Text> {
    let list = async {
        if !fs::metadata(root).await?.is_dir() {
            return Ok(vec![File { path: root.to_owned(), name: None, stamp: Stamp::of(root).await? }]);
        }
        let (mut files, mut folders) = (Vec::new(), vec![(root.to_owned(), String::new())]);
        while let Some((folder, prefix)) = folders.pop() {
            let mut entries = fs::read_dir(folder).await?;
            while let Some(entry) = entries.next_entry().await? {
                let (path, own_name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
                match fs::metadata(&path).await {
                    _ if is_scratch(&own_name) => {}
                    // A link to a folder is not followed, as it may lead in a circle.
                    Ok(_) if entry.file_type().await?.is_dir() => folders.push((path, format!("{prefix}{own_name}/"))),
                    Ok(metadata) if metadata.is_file() => {
                        let stamp = Stamp { size: metadata.len(), modified: metadata.modified()? };
                        files.push(File { path, name: Some(prefix.clone() + &own_name), stamp });
                    }
                    _ => {}
                }
            }
        }
        files.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(files)
    };
    list.await.map_err(|cause| unreadable(&cause).about(&root.display().to_string()))
}

/// What editors, browsers and file managers leave about.
fn is_scratch(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.starts_with(['.', '~'])
        || ["~", ".tmp", ".part", ".crdownload", "thumbs.db", "desktop.ini"].iter().any(|end| name.ends_with(end))
}

impl File {
    /// `None` if it has been written to since it was listed.
    pub async fn read(&self) -> Result<Option<Vec<u8>>, Text> {
        if self.stamp.size > LARGEST_FILE as u64 {
            return Err(formats::too_large());
        }
        let read = async { Ok((fs::read(&self.path).await?, Stamp::of(&self.path).await?)) };
        let (bytes, stamp) = read.await.map_err(|cause| unreadable(&cause))?;
        Ok((stamp == self.stamp).then_some(bytes))
    }
}

fn unreadable(cause: &io::Error) -> Text {
    text!("It cannot be read: {cause}.", "読み込めません（{cause}）。")
}
