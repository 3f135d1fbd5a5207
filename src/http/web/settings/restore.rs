//! Restoring from a file, from the list of backups, or from an earlier folder. Each is read again to be applied, and
//! must then be just what the preview showed.

use std::path::PathBuf;

use askama::Template;
use serde::{Deserialize, Serialize};

use crate::club::backup::{self, BEFORE_RESTORE, SavedBackup, Summary};
use crate::club::phones;
use crate::club::restore::{self, Backup};
use crate::desktop::earlier;
use crate::digest::digest;
use crate::error::{Error, Result, in_words};
use crate::http::web::posted::{FILE, required};
use crate::http::web::prelude::*;
use crate::http::web::request::{PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::input::{Folder, field};
use crate::text::text;

in_the_requests_language!(OtherWays, Preview, Restored);

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::KeepData, path::RESTORE, other_ways);
    pages.upload(Permission::KeepData, path::RESTORE, preview_or_restore);
    pages.get(Permission::KeepData, path::RESTORED, restored);
}

/// What may hold the records of a club that is empty here.
pub struct WaysBack {
    pub latest: Option<SavedBackup>,
    /// Whether it is empty because its file was damaged.
    pub began_afresh: bool,
    pub earlier_folders: Vec<PathBuf>,
}

impl WaysBack {
    pub fn has_a_backup(request: &PageRequest) -> bool {
        !request.app.backups.saved().iter().all(SavedBackup::is_of_an_empty_club)
    }

    pub fn find(request: &PageRequest) -> Self {
        let desktop = request.app.desktop.as_ref();
        let earlier_folders = desktop.map(|desktop| {
            tokio::task::block_in_place(|| earlier::find(&desktop.data_dir, !request.is_under(path::WELCOME)))
        });
        Self {
            latest: request.app.backups.saved().into_iter().find(|backup| !backup.is_of_an_empty_club()),
            began_afresh: desktop.is_some_and(|desktop| desktop.began_afresh),
            earlier_folders: earlier_folders.unwrap_or_default(),
        }
    }
}

#[derive(Template)]
#[template(path = "backups/other_ways.html")]
struct OtherWays {
    request: PageRequest,
    ways_back: WaysBack,
}

#[derive(Template)]
#[template(path = "backups/preview.html")]
struct Preview {
    request: PageRequest,
    digest: String,
    restored: Summary,
    /// `None` if the club is empty, or too damaged to tell.
    replaced: Option<Summary>,
    is_of_a_file: bool,
    brings_settings: bool,
    /// How many members have a QR code that the restore will end.
    unused_codes: usize,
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
    request: PageRequest,
    club: Summary,
    /// What the backup of the club that was replaced is called, if one was made.
    way_back: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Replaced {
    /// The name of its backup.
    kept_as: Option<String>,
}

async fn other_ways(request: PageRequest) -> Reply {
    show(&OtherWays { ways_back: WaysBack::find(&request), request })
}

/// With none of `folder`, `backup` and `copy`, it is the form's file.
#[derive(Deserialize)]
struct RestoreForm {
    folder: Option<Folder>,
    /// The name of one of the automatic backups.
    backup: Option<String>,
    /// The name of one in the second folder.
    copy: Option<String>,
    apply: bool,
    /// The digest of what the preview showed.
    shown_file: String,
}

async fn preview_or_restore(request: PageRequest) -> Reply {
    let form: RestoreForm = request.form()?;
    let earlier_folder = form.folder.as_ref().map(|folder| earlier_folder(&request, folder)).transpose()?;
    let bytes = match &earlier_folder {
        Some(folder) => restore::copy_of(&earlier::database_in(folder)).await?,
        None => chosen_backup(&request, &form)?,
    };
    let digest = tokio::task::block_in_place(|| digest(&[&bytes]));
    let backup = restore::read(bytes).await?;
    if form.apply && form.shown_file == digest {
        apply(&request, &backup, earlier_folder).await
    } else {
        preview(request, backup.summary, digest, earlier_folder).await
    }
}

async fn preview(request: PageRequest, restored: Summary, digest: String, earlier_folder: Option<PathBuf>) -> Reply {
    let replaced = backup::summary(&mut request.read().await?).await.ok().filter(|club| club.members > 0);
    let brings_settings = match earlier_folder {
        Some(folder) => earlier::has_settings_to_bring(&folder, &request.desktop()?.data_dir),
        None => false,
    };
    let unused_codes = phones::list(&mut request.read().await?).await.map_or(0, |phones| phones.invited.len());
    let is_of_a_file = request.upload.is_some();
    show(&Preview { digest, restored, replaced, is_of_a_file, brings_settings, unused_codes, request })
}

async fn apply(request: &PageRequest, backup: &Backup, earlier_folder: Option<PathBuf>) -> Reply {
    let (ledger, backups) = (&request.app.ledger, &request.app.backups);
    let names = || backups.saved().into_iter().map(|saved| saved.name).filter(|name| name.starts_with(BEFORE_RESTORE));
    let earlier: Vec<String> = names().collect();
    backups.restore(ledger, request.caller(), backup).await?;
    let kept_as = names().find(|name| !earlier.contains(name));
    if let Some(folder) = earlier_folder
        && let Err(error) = earlier::bring_the_rest(&folder, &request.desktop()?.data_dir, &backups.folder)
    {
        tracing::warn!(%error, "the earlier folder's backups and settings were not all copied");
    }
    backups.take_if_due(ledger).await;
    go_to(path::RESTORED.showing(&Replaced { kept_as }))
}

async fn restored(request: PageRequest) -> Reply {
    let club = backup::summary(&mut request.read().await?).await?;
    let Replaced { kept_as } = request.form()?;
    let kept = request.app.backups.saved().into_iter().find(|saved| Some(&saved.name) == kept_as.as_ref());
    show(&Restored { way_back: kept.map(|kept| super::name_of_backup(request.language, &kept)), request, club })
}

fn earlier_folder(request: &PageRequest, Folder(folder): &Folder) -> Result<PathBuf> {
    let data_dir = &request.desktop()?.data_dir;
    earlier::folder_at(folder, data_dir).ok_or_else(|| {
        Error::invalid(
            field!(RestoreForm.folder),
            text!("No other club's records are there.", "その場所には、引き継げる記録がありません。"),
        )
    })
}

/// A name only ever picks from a list, so it cannot lead to another file.
fn chosen_backup(request: &PageRequest, form: &RestoreForm) -> Result<Vec<u8>> {
    let (field, name, list) = match (&form.backup, &form.copy) {
        (Some(name), _) => (field!(RestoreForm.backup), name, request.app.backups.saved()),
        (_, Some(name)) => (field!(RestoreForm.copy), name, request.app.backups.saved_in_the_second_folder()),
        _ => return Ok(required(FILE, request.upload.as_ref())?.bytes.to_vec()),
    };
    let gone =
        || Error::invalid(field, text!("This backup is no longer there.", "このバックアップは、もうありません。"));
    let chosen = list.into_iter().find(|backup| backup.name == *name).ok_or_else(gone)?;
    std::fs::read(chosen.path).map_err(|cause| Error::invalid(field, in_words(&cause)))
}
