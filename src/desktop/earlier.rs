//! The `teai-data` folder of a club that has been started from a terminal until now. It is copied, and left as it is.

use std::io;
use std::path::{Path, PathBuf};

use toml::{Table, Value};
use walkdir::WalkDir;

use crate::club::backup;

const FOLDER: &str = "teai-data";
const DATABASE: &str = "teai.db";
const SETTINGS: &str = "teai.toml";
/// In each place, so that a large folder of photographs does not hold the page up.
const MOST_ENTRIES: usize = 20_000;

/// Looks where teai was started, and where a download is usually unpacked. macOS asks for leave to read those folders,
/// so there that waits until the person `has_asked` for the search.
pub fn find(own_data_dir: &Path, has_asked: bool) -> Vec<PathBuf> {
    let deepest = if cfg!(target_os = "macos") && !has_asked { 0 } else { 3 };
    let beside_the_program = std::env::current_exe().ok().map(|program| program.with_file_name(""));
    let places_and_depths = [
        (std::env::current_dir().ok(), 1),
        (beside_the_program, 1),
        (dirs::desktop_dir(), deepest),
        (dirs::download_dir(), deepest),
        (dirs::document_dir(), deepest),
        (dirs::home_dir(), deepest.clamp(1, 2)),
    ];
    let mut found = Vec::new();
    for (place, depth) in places_and_depths {
        let Some(place) = place.filter(|_| depth > 0) else { continue };
        for entry in WalkDir::new(place).max_depth(depth).into_iter().flatten().take(MOST_ENTRIES) {
            let folder = entry.into_path();
            if folder.ends_with(FOLDER) && is_another_club(&folder, own_data_dir) && !found.contains(&folder) {
                found.push(folder);
            }
        }
    }
    found
}

/// From the path of the folder itself, of the one that it is in, or of its database.
pub fn folder_at(path: &Path, own_data_dir: &Path) -> Option<PathBuf> {
    let around_the_database = path.ends_with(DATABASE).then(|| path.with_file_name(""));
    let mut meant = [path.to_owned(), path.join(FOLDER)].into_iter().chain(around_the_database);
    meant.find(|folder| is_another_club(folder, own_data_dir))
}

fn is_another_club(folder: &Path, own_data_dir: &Path) -> bool {
    database_in(folder).is_file() && folder.canonicalize().ok() != own_data_dir.canonicalize().ok()
}

pub fn database_in(folder: &Path) -> PathBuf {
    folder.join(DATABASE)
}

/// Whether [`bring_the_rest`] will bring settings, which hold from the next start.
pub fn has_settings_to_bring(folder: &Path, own_data_dir: &Path) -> bool {
    settings_in(folder).is_some() && !own_data_dir.join(SETTINGS).exists()
}

/// Copies the backups and the settings. Nothing that is there already is replaced.
pub fn bring_the_rest(folder: &Path, own_data_dir: &Path, own_backups: &Path) -> io::Result<()> {
    if let Some(settings) = settings_in(folder).filter(|_| has_settings_to_bring(folder, own_data_dir)) {
        std::fs::write(own_data_dir.join(SETTINGS), settings.to_string())?;
    }
    std::fs::create_dir_all(own_backups)?;
    for saved in backup::saved_in(&folder.join("backups")) {
        let copy = own_backups.join(saved.path.file_name().unwrap_or_default());
        if !copy.exists() {
            std::fs::copy(&saved.path, copy)?;
        }
    }
    Ok(())
}

/// Its sources stay where they are. What the pages now choose is left behind, since no page could undo it.
fn settings_in(folder: &Path) -> Option<Table> {
    let mut settings: Table = std::fs::read_to_string(folder.join(SETTINGS)).ok()?.parse().ok()?;
    settings.retain(|key, _| !["database_url", "listen", "public_url", "keep_backups"].contains(&key));
    for source in settings.get_mut("source").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(Value::String(path)) = source.get_mut("path") {
            *path = folder.join(&*path).display().to_string();
        }
    }
    Some(settings).filter(|settings| !settings.is_empty())
}
