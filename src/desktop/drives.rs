//! The drives that are worth offering as a second place for backups, since a browser cannot choose a folder.

use std::path::{Path, PathBuf};

use sysinfo::{DiskRefreshKind, Disks};

pub struct Drive {
    pub path: PathBuf,
    pub label: String,
}

/// Where Linux and a Mac put a disk that is plugged in. On Windows, each disk has a letter.
const PLUGGED_IN: [&str; 3] = ["/media", "/run/media", "/Volumes"];

/// Many USB disks call themselves fixed, so any that is not the club's own or the system's is offered.
pub fn other_drives(data_dir: &Path) -> Vec<Drive> {
    let system = std::env::var_os("SystemRoot").map(PathBuf::from).unwrap_or_default();
    let is_another = |root: &Path| {
        let is_plugged_in = cfg!(windows) || PLUGGED_IN.iter().any(|place| root.starts_with(place));
        is_plugged_in && !data_dir.starts_with(root) && !system.starts_with(root)
    };
    let Ok(disks) = Disks::new_with_refreshed_list_specifics(DiskRefreshKind::nothing()) else { return Vec::new() };
    let usable =
        disks.iter().filter(|disk| (disk.is_removable() || is_another(disk.mount_point())) && !disk.is_read_only());
    usable.map(|disk| Drive { path: disk.mount_point().to_owned(), label: disk.name().display().to_string() }).collect()
}
