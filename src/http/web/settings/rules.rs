//! The page of the rules, with the table that they would give.

use askama::Template;
use axum::routing::{get, post};

use super::rules_form::{draft, form_of, kind_of};
use crate::club::Paging;
use crate::club::chart::TableQuery;
use crate::club::rules::RulesView;
use crate::club::shifts::NewShift;
use crate::club::systems::describe;
use crate::handicap::System;
use crate::http::Access;
use crate::http::web::fields::{Fields, required};
use crate::http::web::table::Table;
use crate::http::web::visit::{Ids, go_to, show};
use crate::http::web::{Pages, Reply, Visit};
use crate::points::rules::OWN_TABLE;
use crate::text::Text;

const BLANK_ROWS: usize = 5;

pub fn add_to(pages: &mut Pages) {
    pages
        .add(Access::Admin, "/settings/rules", get(rules).post(save))
        .add(Access::Admin, "/welcome/rules", get(rules).post(save))
        .add(Access::Admin, "/settings/rules/{id}/delete", post(delete))
        .add(Access::Admin, "/settings/shift", post(shift));
}

#[derive(Template)]
#[template(path = "settings/rules.html")]
struct RulesPage {
    v: Visit,
    form: Fields,
    table: Table,
    history: Vec<RulesView>,
}

impl RulesPage {
    /// Each with the group of settings that goes with it.
    fn systems(&self) -> Vec<(&'static str, &'static str, Text)> {
        let names = System::presets().map(|(name, _)| name).chain([OWN_TABLE]);
        names.map(|name| (name, kind_of(name), describe(name))).collect()
    }

    fn row_names(&self) -> Vec<String> {
        let names = (0..).map(|index| format!("rows[{index}]"));
        let filled = names.clone().take_while(|row| self.form.has(&format!("{row}.from"))).count();
        names.take(filled + BLANK_ROWS).collect()
    }
}

async fn rules(v: Visit) -> Reply {
    let form = form_of(v.rules());
    page(v, form).await
}

async fn page(v: Visit, form: Fields) -> Reply {
    let games = v.club.preview_rules(&v.caller, draft(&form, v.rules())?, &TableQuery::default()).await?;
    let history = v.club.rules_history(&v.caller, Paging::first(1000)).await?.items;
    let uses_ranks = System::preset(form.get("system")).is_some_and(|system| system.uses_ranks());
    show(&RulesPage { table: Table::new(&v, &games, uses_ranks), form, history, v })
}

async fn save(v: Visit) -> Reply {
    if !v.fields.has("save") {
        let form = v.fields.clone();
        return page(v, form).await;
    }
    v.club.set_rules(&v.caller, draft(&v.fields, v.rules())?).await?;
    go_to(if v.is_under("/welcome") { "/welcome/roster" } else { "/settings/rules?saved=1" })
}

async fn delete(v: Visit, Ids(id): Ids) -> Reply {
    v.club.delete_rules(&v.caller, id).await.and_then(|()| go_to("/settings/rules?saved=1"))
}

async fn shift(v: Visit) -> Reply {
    let new =
        NewShift { delta: required("delta", v.fields.whole("delta")?)?, reason: v.fields.get("reason").to_owned() };
    v.club.shift(&v.caller, new).await.and_then(|_| go_to("/settings/rules?saved=1"))
}
