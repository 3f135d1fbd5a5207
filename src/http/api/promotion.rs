//! Promotion.

use axum::Json;
use axum::extract::State;
use utoipa_axum::routes;

use super::description::IfMatch;
use super::extract::{Member, Params};
use super::reply::Tagged;
use super::routes::Routes;
use crate::club::members::MemberView;
use crate::club::promotion::{MethodChoice, PromotionView};
use crate::club::{Caller, Club, Page, Paging, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Access::Read, routes!(get_promotion))
        .add(Access::Admin, routes!(confirm_promotion))
        .add(Access::Read, routes!(list_promotions));
}

/// See whether a member qualifies, with the games that count
#[utoipa::path(
    get, path = "/api/v1/members/{member}/promotion", tag = "promotion",
    params(Member, MethodChoice),
    responses((status = 200, body = PromotionView)),
)]
async fn get_promotion(
    State(club): State<Club>,
    caller: Caller,
    Member(member): Member,
    Params(choice): Params<MethodChoice>,
) -> Result<Json<PromotionView>> {
    club.promotion(&caller, &member, choice).await.map(Json)
}

/// Give a member the rank that their games call for
#[utoipa::path(
    post, path = "/api/v1/members/{member}/promotion", tag = "promotion",
    params(Member, MethodChoice, IfMatch),
    responses((status = 200, body = MemberView)),
)]
async fn confirm_promotion(
    State(club): State<Club>,
    caller: Caller,
    Member(member): Member,
    Params(choice): Params<MethodChoice>,
) -> Result<Tagged<MemberView>> {
    club.confirm_promotion(&caller, &member, choice).await.map(Tagged)
}

/// See how near each active member is
#[utoipa::path(
    get, path = "/api/v1/promotions", tag = "promotion",
    params(MethodChoice, Paging),
    responses((status = 200, body = Page<PromotionView>)),
)]
async fn list_promotions(
    State(club): State<Club>,
    caller: Caller,
    Params(choice): Params<MethodChoice>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<PromotionView>>> {
    club.promotions(&caller, choice, paging).await.map(Json)
}
