//! The club's settings.

use axum::extract::State;

use super::description::IfMatch;
use super::extract::Body;
use super::reply::Tagged;
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::settings::{self, ClubPatch, ClubView};
use crate::error::Result;
use crate::input::Input;
use crate::ledger::{Context, Ledger};

pub fn add_to(routes: &mut Routes) {
    routes.add(Permission::ReadPrivate, described!(get_club)).add(Permission::SetUpClub, described!(change_club));
}

/// Read the club's settings
#[utoipa::path(get, path = "/api/v1/club", tag = "club", responses((status = 200, body = ClubView)))]
async fn get_club(context: Context) -> Result<Tagged<ClubView>> {
    settings::get(&context).map(Tagged)
}

/// Change the club's settings
#[utoipa::path(
    patch, path = "/api/v1/club", tag = "club",
    params(IfMatch),
    request_body = ClubPatch,
    responses((status = 200, body = ClubView)),
)]
async fn change_club(
    State(ledger): State<Ledger>,
    caller: Caller,
    Body(input): Body<Input>,
) -> Result<Tagged<ClubView>> {
    let patch = ClubPatch::read(input)?;
    ledger.write(&caller, async |tx| settings::change(tx, patch).await).await.map(Tagged)
}
