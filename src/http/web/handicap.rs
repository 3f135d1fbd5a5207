//! The terms of any two members, for those who have no desk.

use askama::Template;
use serde::Deserialize;

use super::request::{PageRequest, show};
use super::{Pages, Reply};
use crate::club::chart::Variation;
use crate::club::handicap::{self, HandicapQuery, HandicapView};
use crate::http::web::prelude::*;
use crate::input::TypedMember;

in_the_requests_language!(Page);

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, path::HANDICAP, page);
}

#[derive(Template)]
#[template(path = "handicap.html")]
struct Page {
    request: PageRequest,
    due: Option<HandicapView>,
}

#[derive(Deserialize)]
struct Query {
    a: Option<TypedMember>,
    b: Option<TypedMember>,
    board: Option<i64>,
}

async fn page(request: PageRequest) -> Reply {
    let Query { a: Some(TypedMember(a)), b: Some(TypedMember(b)), board } = request.form()? else {
        return show(&Page { request, due: None });
    };
    let variation = Variation { board, order: None };
    let (app, query) = (&request.app, HandicapQuery::between(a, b));
    let due = handicap::get(&app.ledger, &app.ratings, request.context(), &query, variation).await?;
    show(&Page { request, due: Some(due) })
}
