//! The drives that are worth offering as a second place for backups, since a browser cannot choose a folder.

use std::path::PathBuf;

use sysinfo::{DiskRefreshKind, Disks};

pub struct Drive {
    pub path: PathBuf,
    pub label: String,
}

pub fn removable_drives() -> Vec<Drive> {
    let Ok(disks) = Disks::new_with_refreshed_list_specifics(DiskRefreshKind::nothing()) else { return Vec::new() };
    let usable = disks.iter().filter(|disk| disk.is_removable() && !disk.is_read_only());
    usable.map(|disk| Drive { path: disk.mount_point().to_owned(), label: disk.name().display().to_string() }).collect()
}
