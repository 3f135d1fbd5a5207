//! Restoring from a file, from the list of backups, or from an earlier folder. Each is read again to be applied, and
//! must then be just what the preview showed.

use std::path::PathBuf;

use askama::Template;

use crate::access::Permission;
use crate::club::backup::{SavedBackup, Summary};
use crate::club::restore::Backup;
use crate::club::{backup, restore};
use crate::desktop::earlier;
use crate::digest::digest;
use crate::error::{Error, Result, in_words};
use crate::http::web::fields::required;
use crate::http::web::visit::{Visit, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::KeepData, "/settings/backup/restore", other_ways);
    pages.upload(Permission::KeepData, "/settings/backup/restore", preview_or_restore);
    pages.get(Permission::KeepData, "/settings/backup/restored", restored);
}

/// What may hold the records of a club that is empty here.
pub struct WaysBack {
    pub latest: Option<SavedBackup>,
    /// Whether it is empty because its file was damaged.
    pub began_afresh: bool,
    pub earlier_folders: Vec<PathBuf>,
}

impl WaysBack {
    pub fn has_a_backup(visit: &Visit) -> bool {
        !visit.app.backups.saved().iter().all(SavedBackup::is_of_an_empty_club)
    }

    pub fn find(visit: &Visit) -> Self {
        let desktop = visit.app.desktop.as_ref();
        let earlier_folders = desktop.map(|desktop| {
            tokio::task::block_in_place(|| earlier::find(&desktop.data_dir, !visit.is_under("/welcome")))
        });
        Self {
            latest: visit.app.backups.saved().into_iter().find(|backup| !backup.is_of_an_empty_club()),
            began_afresh: desktop.is_some_and(|desktop| desktop.began_afresh),
            earlier_folders: earlier_folders.unwrap_or_default(),
        }
    }
}

#[derive(Template)]
#[template(path = "backups/other_ways.html")]
struct OtherWays {
    visit: Visit,
    ways_back: WaysBack,
}

#[derive(Template)]
#[template(path = "backups/preview.html")]
struct Preview {
    visit: Visit,
    digest: String,
    restored: Summary,
    /// `None` if the club is empty, or too damaged to tell.
    replaced: Option<Summary>,
    is_of_a_file: bool,
    brings_settings: bool,
}

impl Preview {
    /// The columns of its table.
    fn sides(&self) -> Vec<&Summary> {
        self.replaced.iter().chain([&self.restored]).collect()
    }
}

#[derive(Template)]
#[template(path = "backups/restored.html")]
struct Restored {
    visit: Visit,
    club: Summary,
}

async fn other_ways(visit: Visit) -> Reply {
    show(&OtherWays { ways_back: WaysBack::find(&visit), visit })
}

async fn preview_or_restore(visit: Visit) -> Reply {
    let earlier_folder = visit.fields.has("folder").then(|| earlier_folder(&visit)).transpose()?;
    let bytes = match &earlier_folder {
        Some(folder) => restore::copy_of(&earlier::database_in(folder)).await?,
        None => chosen_backup(&visit)?,
    };
    let digest = tokio::task::block_in_place(|| digest(&[&bytes]));
    let backup = restore::read(bytes).await?;
    if visit.fields.has("apply") && visit.fields.is("shown_file", &digest) {
        apply(&visit, &backup, earlier_folder).await
    } else {
        preview(visit, backup.summary, digest, earlier_folder).await
    }
}

async fn preview(visit: Visit, restored: Summary, digest: String, earlier_folder: Option<PathBuf>) -> Reply {
    let replaced = backup::summary(&mut visit.read().await?).await.ok().filter(|club| club.members > 0);
    let brings_settings = match earlier_folder {
        Some(folder) => earlier::has_settings_to_bring(&folder, &visit.desktop()?.data_dir),
        None => false,
    };
    show(&Preview { digest, restored, replaced, is_of_a_file: visit.upload.is_some(), brings_settings, visit })
}

async fn apply(visit: &Visit, backup: &Backup, earlier_folder: Option<PathBuf>) -> Reply {
    let (ledger, backups) = (&visit.app.ledger, &visit.app.backups);
    backups.restore(ledger, &visit.caller, backup).await?;
    if let Some(folder) = earlier_folder
        && let Err(error) = earlier::bring_the_rest(&folder, &visit.desktop()?.data_dir, &backups.folder)
    {
        tracing::warn!(%error, "the earlier folder's backups and settings were not all copied");
    }
    backups.take_if_due(ledger).await;
    go_to("/settings/backup/restored")
}

async fn restored(visit: Visit) -> Reply {
    let club = backup::summary(&mut visit.read().await?).await?;
    show(&Restored { visit, club })
}

fn earlier_folder(visit: &Visit) -> Result<PathBuf> {
    let data_dir = &visit.desktop()?.data_dir;
    earlier::folder_at(&visit.fields.path("folder")?, data_dir).ok_or_else(|| {
        Error::invalid(
            "folder",
            text!("No other club's records are there.", "その場所には、引き継げる記録がありません。"),
        )
    })
}

/// A name only ever picks from a list, so it cannot lead to another file.
fn chosen_backup(visit: &Visit) -> Result<Vec<u8>> {
    let (field, list) = match (visit.fields.has("backup"), visit.fields.has("copy")) {
        (true, _) => ("backup", visit.app.backups.saved()),
        (_, true) => ("copy", visit.app.backups.saved_in_the_second_folder()),
        _ => return Ok(required("file", visit.upload.as_ref())?.bytes.to_vec()),
    };
    let gone =
        || Error::invalid(field, text!("This backup is no longer there.", "このバックアップは、もうありません。"));
    let chosen = list.into_iter().find(|backup| visit.fields.is(field, &backup.name)).ok_or_else(gone)?;
    std::fs::read(chosen.path).map_err(|cause| Error::invalid(field, in_words(&cause)))
}
