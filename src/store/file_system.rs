//! What the store must know of the file system that a folder is on.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// SQLite's log is kept right by shared memory, which a folder on another computer does not share.
#[cfg(target_os = "linux")]
pub fn is_on_the_network(folder: &Path) -> bool {
    // As `statfs(2)` lists them: NFS, SMB, CIFS, SMB2 and AFS.
    const KINDS: [u32; 5] = [0x6969, 0x517b, 0xff53_4d42, 0xfe53_4d42, 0x5346_414f];
    rustix::fs::statfs(folder).is_ok_and(|found| KINDS.contains(&(found.f_type as u32)))
}

#[cfg(target_os = "macos")]
pub fn is_on_the_network(folder: &Path) -> bool {
    const MNT_LOCAL: u32 = 0x1000;
    rustix::fs::statfs(folder).is_ok_and(|found| found.f_flags & MNT_LOCAL == 0)
}

/// On Windows, the real path behind a drive letter that is mapped to a share begins `\\server\share` too.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn is_on_the_network(folder: &Path) -> bool {
    use std::path::{Component, Prefix};
    let names_a_share = |path: &Path| match path.components().next() {
        Some(Component::Prefix(start)) => matches!(start.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..)),
        _ => false,
    };
    names_a_share(folder) || folder.canonicalize().is_ok_and(|real| names_a_share(&real))
}

/// A Mac's full sync fails on a share, where the plain one is all that there is.
#[cfg(unix)]
pub fn sync_file(file: &File, folder: &Path) -> io::Result<()> {
    if is_on_the_network(folder) { Ok(rustix::fs::fsync(file)?) } else { file.sync_all() }
}

#[cfg(not(unix))]
pub fn sync_file(file: &File, _: &Path) -> io::Result<()> {
    file.sync_all()
}

/// A new name is durable only when its folder is. Windows and some shares cannot sync a folder.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    match sync_file(&File::open(folder)?, folder) {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        synced => synced,
    }
}

/// The folder that a file is in, or would be made in.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
