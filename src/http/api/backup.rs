//! A backup to download.

use axum::response::Response;

use super::routes::{Routes, described};
use crate::access::Permission;
use crate::error::Result;
use crate::http::backup_download;
use crate::ledger::Tx;

pub fn add_to(routes: &mut Routes) {
    routes.add_heavy(Permission::KeepData, described!(download_backup));
}

/// Download a backup
///
/// One file with everything, for `teai restore`.
#[utoipa::path(get, path = "/api/v1/backup", tag = "club", responses((status = 200, content_type = "application/octet-stream")))]
async fn download_backup(tx: Tx) -> Result<Response> {
    backup_download(tx).await
}
