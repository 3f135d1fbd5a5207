//! A backup to download.

use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;

use super::routes::Routes;
use crate::club::{Club, Result};
use crate::http::{Access, backup_download};

pub fn add_to(routes: &mut Routes) {
    routes.add(Access::Admin, routes!(download_backup));
}

/// Download a backup
///
/// One file with everything, for `teai restore`.
#[utoipa::path(get, path = "/api/v1/backup", tag = "club", responses((status = 200, content_type = "application/octet-stream")))]
async fn download_backup(State(club): State<Club>) -> Result<Response> {
    backup_download(&club).await
}
