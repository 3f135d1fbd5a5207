//! Promotion.

use axum::Json;
use axum::extract::State;

use super::description::IfMatch;
use super::extract::{Member, Params};
use super::reply::Tagged;
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::page::{Page, Paging};
use crate::club::promotion;
use crate::club::promotion::{MethodChoice, PromotionView};
use crate::club::views::MemberView;
use crate::error::Result;
use crate::ledger::{Ledger, Tx};

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::ReadPrivate, described!(get_promotion))
        .add(Permission::ChangePoints, described!(confirm_promotion))
        .add_heavy(Permission::ReadPrivate, described!(list_promotions));
}

/// See whether a member qualifies, with the games that count
#[utoipa::path(
    get, path = "/api/v1/members/{member}/promotion", tag = "promotion",
    params(Member, MethodChoice),
    responses((status = 200, body = PromotionView)),
)]
async fn get_promotion(
    mut tx: Tx,
    Member(member): Member,
    Params(choice): Params<MethodChoice>,
) -> Result<Json<PromotionView>> {
    promotion::get(&mut tx, &member, choice).await.map(Json)
}

/// Give a member the rank that their games call for
#[utoipa::path(
    post, path = "/api/v1/members/{member}/promotion", tag = "promotion",
    params(Member, MethodChoice, IfMatch),
    responses((status = 200, body = MemberView)),
)]
async fn confirm_promotion(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Params(choice): Params<MethodChoice>,
) -> Result<Tagged<MemberView>> {
    ledger.write(&caller, async |tx| promotion::confirm(tx, &member, choice).await).await.map(Tagged)
}

/// See how near each active member is
#[utoipa::path(
    get, path = "/api/v1/promotions", tag = "promotion",
    params(MethodChoice, Paging),
    responses((status = 200, body = Page<PromotionView>)),
)]
async fn list_promotions(
    mut tx: Tx,
    Params(choice): Params<MethodChoice>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<PromotionView>>> {
    promotion::list(&mut tx, choice, paging).await.map(Json)
}
