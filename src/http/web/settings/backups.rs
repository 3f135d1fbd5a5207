//! The list of backups, the download of one, and the second folder for them.

use std::path::PathBuf;

use askama::Template;
use serde::Deserialize;

use crate::club::backup::{BEFORE_RESTORE, BEFORE_UPGRADE, LATEST, RESCUED, SavedBackup, Summary};
use crate::desktop::{Drive, other_drives};
use crate::error::{Error, Result, in_words};
use crate::http::backup_download;
use crate::http::web::posted::required;
use crate::http::web::prelude::*;
use crate::http::web::request::{PageRequest, go_to, show};
use crate::http::web::troubles::{self, Trouble};
use crate::http::web::{Pages, Reply};
use crate::input::{Folder, field};
use crate::ledger::Context;
use crate::text::{Language, text};

in_the_requests_language!(Backups);

/// Made in the place that is chosen, so that nothing else there is ever touched.
const COPIES: &str = "teai-backups";

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::KeepData, path::BACKUPS, page);
    pages.get_heavy(Permission::KeepData, path::DOWNLOAD_BACKUP, download);
    if pages.app.desktop.is_some() {
        pages.post(Permission::KeepData, path::BACK_UP_NOW, back_up_now);
        pages.post(Permission::KeepData, path::SECOND_FOLDER, choose_second_folder);
    }
}

#[derive(Template)]
#[template(path = "backups/list.html")]
struct Backups {
    request: PageRequest,
    troubles: Vec<Trouble>,
    saved: Vec<SavedBackup>,
    copies: Vec<SavedBackup>,
    second_folder: Option<PathBuf>,
    drives: Vec<Drive>,
}

/// No two in a folder have the same, but for those from before two upgrades.
pub fn name_of_backup(language: Language, backup: &SavedBackup) -> String {
    let (name, number) = backup.name_and_number();
    let day_after = |prefix| name.strip_prefix(prefix)?.parse().ok().map(|day| words::short_date(language, &day));
    let name = if let Some(day) = backup.day() {
        words::date(language, &day)
    } else if let Some(day) = day_after(BEFORE_RESTORE) {
        text!("Just before a restore, {day}", "復元の直前 {day}").say(language)
    } else if let Some(day) = day_after(RESCUED) {
        text!("Rescued from a damaged file, {day}", "壊れたファイルから救出 {day}").say(language)
    } else if backup.path.ends_with(LATEST) {
        text!("The latest copy", "最新の控え").say(language)
    } else if name.starts_with(BEFORE_UPGRADE) {
        text!("Just before an upgrade", "バージョンアップの直前").say(language)
    } else {
        return backup.name.clone();
    };
    if number == 1 { name } else { text!("{name} ({number})", "{name}（{number}つ目）").say(language) }
}

pub fn contents_of_backup(context: &Context, summary: &Summary) -> String {
    let language = context.language();
    let members = text!("{} member|{} members", "会員{}人", summary.members).say(language);
    let games = text!("{} game|{} games", "対局{}局", summary.games).say(language);
    let at = words::moment(language, &context.club.calendar.show(summary.revision.at));
    text!("{members} · {games} · as of {at}", "{members} · {games} · {at} 時点").say(language)
}

async fn page(request: PageRequest) -> Reply {
    let (backups, desktop) = (&request.app.backups, request.app.desktop.as_ref());
    let with_members =
        |saved: Vec<SavedBackup>| saved.into_iter().filter(|backup| !backup.is_of_an_empty_club()).collect();
    show(&Backups {
        troubles: troubles::of_the_data(&request),
        saved: with_members(backups.saved()),
        copies: with_members(backups.saved_in_the_second_folder()),
        second_folder: desktop.and_then(|desktop| desktop.choices().second_folder),
        drives: desktop
            .map(|desktop| tokio::task::block_in_place(|| other_drives(&desktop.data_dir)))
            .unwrap_or_default(),
        request,
    })
}

async fn download(request: PageRequest) -> Reply {
    backup_download(request.read().await?).await
}

async fn back_up_now(request: PageRequest) -> Reply {
    request.app.backups.take_if_due(&request.app.ledger).await;
    if troubles::of_the_data(&request).is_empty() { go_to(path::BACKUPS.saved()) } else { go_to(path::BACKUPS) }
}

#[derive(Deserialize)]
struct SecondFolder {
    stop: bool,
    folder: Option<Folder>,
}

async fn choose_second_folder(request: PageRequest) -> Reply {
    let SecondFolder { stop, folder } = request.form()?;
    let folder = if stop { None } else { Some(make_folder_for_copies(&request, folder)?) };
    request.desktop()?.choose(|choices| choices.second_folder = folder.clone())?;
    request.app.backups.use_second_folder(folder);
    back_up_now(request).await
}

fn make_folder_for_copies(request: &PageRequest, folder: Option<Folder>) -> Result<PathBuf> {
    let Folder(folder) = required(field!(SecondFolder.folder), folder)?;
    let unusable = |cause| {
        Error::invalid(
            field!(SecondFolder.folder),
            text!("Nothing can be saved there.", "その場所には保存できません。").then(&in_words(&cause)),
        )
    };
    tempfile::tempfile_in(&folder).map_err(unusable)?;
    if folder.canonicalize()?.starts_with(request.desktop()?.data_dir.canonicalize()?) {
        let message = text!(
            "The club's records are there themselves. Choose another place.",
            "そこは記録そのものがある場所です。別の場所を選んでください。"
        );
        return Err(Error::invalid(field!(SecondFolder.folder), message));
    }
    let copies = if folder.ends_with(COPIES) { folder } else { folder.join(COPIES) };
    std::fs::create_dir_all(&copies).map_err(unusable)?;
    Ok(copies)
}
