//! The list of backups, the download of one, and the second folder for them.

use std::path::PathBuf;

use askama::Template;

use crate::access::Permission;
use crate::club::backup::{BEFORE_RESTORE, BEFORE_UPGRADE, RESCUED, SavedBackup, Summary};
use crate::desktop::{Drive, removable_drives};
use crate::error::{Error, Result, in_words};
use crate::http::backup_download;
use crate::http::web::troubles::Trouble;
use crate::http::web::visit::{Visit, go_to, show};
use crate::http::web::{Pages, Reply, troubles};
use crate::text::text;

/// Made in the place that is chosen, so that nothing else there is ever touched.
const COPIES: &str = "teai-backups";

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::KeepData, "/settings/backup", page);
    pages.get(Permission::KeepData, "/settings/backup/download", download);
    if pages.app.desktop.is_some() {
        pages.post(Permission::KeepData, "/settings/backup/now", back_up_now);
        pages.post(Permission::KeepData, "/settings/backup/folder", choose_second_folder);
    }
}

#[derive(Template)]
#[template(path = "backups/list.html")]
struct Backups {
    visit: Visit,
    troubles: Vec<Trouble>,
    saved: Vec<SavedBackup>,
    copies: Vec<SavedBackup>,
    second_folder: Option<PathBuf>,
    drives: Vec<Drive>,
}

impl Visit {
    pub fn name_of_backup(&self, backup: &SavedBackup) -> String {
        match backup.day() {
            Some(day) => self.date(&day),
            None if backup.name.starts_with(BEFORE_RESTORE) => self.t("Just before a restore", "復元の直前").into(),
            None if backup.name.starts_with(BEFORE_UPGRADE) => {
                self.t("Just before an upgrade", "バージョンアップの直前").into()
            }
            None if backup.name.starts_with(RESCUED) => {
                self.t("Rescued from a damaged file", "壊れたファイルから救出").into()
            }
            None => backup.name.clone(),
        }
    }

    pub fn contents_of_backup(&self, summary: &Summary) -> String {
        let members = self.fill("{} member|{} members", "会員{}人", summary.members);
        let games = self.fill("{} game|{} games", "対局{}局", summary.games);
        let last_change = self.moment(&self.club().calendar.show(summary.revision.at));
        format!("{members} · {games} · {}", self.fill("as of {}", "{} 時点", last_change))
    }
}

async fn page(visit: Visit) -> Reply {
    let (backups, desktop) = (&visit.app.backups, visit.app.desktop.as_ref());
    let with_members =
        |saved: Vec<SavedBackup>| saved.into_iter().filter(|backup| !backup.is_of_an_empty_club()).collect();
    show(&Backups {
        troubles: troubles::of_the_data(&visit),
        saved: with_members(backups.saved()),
        copies: with_members(backups.saved_in_the_second_folder()),
        second_folder: desktop.and_then(|desktop| desktop.choices().second_folder),
        drives: desktop.map(|_| tokio::task::block_in_place(removable_drives)).unwrap_or_default(),
        visit,
    })
}

async fn download(visit: Visit) -> Reply {
    backup_download(visit.read().await?).await
}

async fn back_up_now(visit: Visit) -> Reply {
    visit.app.backups.take_if_due(&visit.app.ledger).await;
    go_to(if troubles::of_the_data(&visit).is_empty() { "/settings/backup?saved=1" } else { "/settings/backup" })
}

async fn choose_second_folder(visit: Visit) -> Reply {
    let folder = if visit.fields.has("stop") { None } else { Some(make_folder_for_copies(&visit)?) };
    visit.desktop()?.choose(|choices| choices.second_folder = folder.clone())?;
    visit.app.backups.use_second_folder(folder);
    back_up_now(visit).await
}

fn make_folder_for_copies(visit: &Visit) -> Result<PathBuf> {
    let folder = visit.fields.path("folder")?;
    let unusable = |cause| {
        Error::invalid(
            "folder",
            text!("Nothing can be saved there.", "その場所には保存できません。").then(&in_words(&cause)),
        )
    };
    tempfile::tempfile_in(&folder).map_err(unusable)?;
    if folder.canonicalize()?.starts_with(visit.desktop()?.data_dir.canonicalize()?) {
        let message = text!(
            "The club's records are there themselves. Choose another place.",
            "そこは記録そのものがある場所です。別の場所を選んでください。"
        );
        return Err(Error::invalid("folder", message));
    }
    let copies = if folder.ends_with(COPIES) { folder } else { folder.join(COPIES) };
    std::fs::create_dir_all(&copies).map_err(unusable)?;
    Ok(copies)
}
