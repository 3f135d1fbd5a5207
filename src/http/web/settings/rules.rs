//! The page of the rules, with the table that they would give.

use askama::Template;

use super::rules_form::{draft, form_of, kind_of};
use crate::access::Permission;
use crate::club::chart::TableQuery;
use crate::club::rules::RulesView;
use crate::club::shifts::NewShift;
use crate::club::systems::describe;
use crate::club::{rules, shifts};
use crate::handicap::System;
use crate::http::web::fields::{Fields, required};
use crate::http::web::table::Table;
use crate::http::web::visit::{Ids, Visit, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::model::RulesId;
use crate::points::rules::OWN_TABLE;
use crate::text::Text;

const BLANK_ROWS: usize = 5;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::SetUpClub, "/settings/rules", current)
        .post(Permission::SetUpClub, "/settings/rules", save)
        .get(Permission::SetUpClub, "/welcome/rules", current)
        .post(Permission::SetUpClub, "/welcome/rules", save)
        .post(Permission::SetUpClub, "/settings/rules/{id}/delete", delete)
        .post(Permission::ChangePoints, "/settings/shift", shift);
}

#[derive(Template)]
#[template(path = "settings/rules.html")]
struct RulesPage {
    visit: Visit,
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

async fn current(visit: Visit) -> Reply {
    let form = form_of(visit.rules());
    page(visit, form).await
}

async fn page(visit: Visit, form: Fields) -> Reply {
    let games = rules::preview(&visit.context(), draft(&form, visit.rules())?, &TableQuery::default())?;
    let history = rules::history(&visit.context())?;
    let uses_ranks = System::preset(form.get("system")).is_some_and(|system| system.uses_ranks());
    show(&RulesPage { table: Table::new(&visit, &games, uses_ranks), form, history, visit })
}

async fn save(visit: Visit) -> Reply {
    if !visit.fields.has("save") {
        let form = visit.fields.clone();
        return page(visit, form).await;
    }
    let draft = draft(&visit.fields, visit.rules())?;
    visit.write(async |tx| rules::set(tx, draft).await).await?;
    go_to(if visit.is_under("/welcome") { "/welcome/roster" } else { "/settings/rules?saved=1" })
}

async fn delete(visit: Visit, Ids(id): Ids<RulesId>) -> Reply {
    visit.write(async |tx| rules::delete(tx, id).await).await?;
    go_to("/settings/rules?saved=1")
}

async fn shift(visit: Visit) -> Reply {
    let new = NewShift {
        delta: required("delta", visit.fields.whole("delta")?)?,
        reason: visit.fields.get("reason").to_owned(),
    };
    visit.write(async |tx| shifts::add(tx, new).await).await?;
    go_to("/settings/rules?saved=1")
}
