//! The terms of any two members, for those who have no desk.

use askama::Template;

use super::visit::{Visit, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::chart::Variation;
use crate::club::handicap;
use crate::club::handicap::{HandicapQuery, HandicapView};

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, "/handicap", page);
}

#[derive(Template)]
#[template(path = "handicap.html")]
struct Page {
    visit: Visit,
    due: Option<HandicapView>,
}

async fn page(visit: Visit) -> Reply {
    let Some((a, b)) = visit.fields.member("a").zip(visit.fields.member("b")) else {
        return show(&Page { visit, due: None });
    };
    let variation = Variation { board: visit.fields.whole("board")?, order: None };
    let (app, query) = (&visit.app, HandicapQuery::between(a, b));
    let due = handicap::get(&app.ledger, &app.ratings, &visit.context(), &query, variation).await?;
    show(&Page { visit, due: Some(due) })
}
