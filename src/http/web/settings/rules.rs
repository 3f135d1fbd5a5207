//! The page of the rules, with the table that they would give.

use askama::Template;
use jiff::civil::Date;

use super::rules_form::{draft, form_of, kind_of, row_names};
use crate::access::Permission;
use crate::club::chart::TableQuery;
use crate::club::rules::RulesView;
use crate::club::shifts::NewShift;
use crate::club::systems::describe;
use crate::club::{rules, shifts};
use crate::error::Result;
use crate::handicap::System;
use crate::http::web::fields::{Fields, required};
use crate::http::web::problem::ask_first;
use crate::http::web::table::Table;
use crate::http::web::visit::{Ids, Visit, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::model::RulesId;
use crate::points::rules::{OWN_TABLE, Rules, RulesVersion};
use crate::text::{Text, or_blank, text};

const BLANK_ROWS: usize = 3;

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
        let filled = row_names(&self.form).filter(|row| self.form.has(&format!("{row}.from"))).count();
        (0..row_names(&self.form).count().max(filled + BLANK_ROWS)).map(|index| format!("rows[{index}]")).collect()
    }

    fn is_coming(&self, version: &RulesView) -> bool {
        coming(&self.visit).any(|coming| version.id == Some(RulesId(coming.id)))
    }
}

fn coming(visit: &Visit) -> impl Iterator<Item = &RulesVersion> {
    let now = visit.app.ledger.now();
    visit.club().rules.versions().iter().filter(move |version| version.effective_at > Some(now))
}

/// The coming version that the field `version` names. Without one, the form is of the rules in force.
fn edited_version(visit: &Visit) -> Result<Option<&RulesVersion>> {
    let id: Option<RulesId> = visit.fields.id("version")?;
    Ok(coming(visit).find(|version| id == Some(RulesId(version.id))))
}

fn edited_rules(visit: &Visit) -> Result<&Rules> {
    Ok(edited_version(visit)?.map_or(visit.rules(), |version| &version.rules))
}

async fn current(visit: Visit) -> Reply {
    let mut form = form_of(edited_rules(&visit)?);
    if let Some(version) = edited_version(&visit)? {
        let day = version.effective_at.map(|at| visit.club().calendar.day_of(at));
        form.pairs.push(("effective_at".to_owned(), or_blank(day)));
        form.pairs.push(("version".to_owned(), version.id.to_string()));
    }
    page(visit, form).await
}

async fn page(visit: Visit, form: Fields) -> Reply {
    let games = rules::preview(&visit.context(), draft(&form, edited_rules(&visit)?)?, &TableQuery::default())?;
    let history = rules::history(&visit.context())?;
    let uses_ranks = System::preset(form.get("system")).is_some_and(|system| system.uses_ranks());
    show(&RulesPage { table: Table::new(&visit, &games, uses_ranks), form, history, visit })
}

async fn save(visit: Visit) -> Reply {
    if !visit.fields.has("save") {
        let form = visit.fields.clone();
        return page(visit, form).await;
    }
    let draft = draft(&visit.fields, edited_rules(&visit)?)?;
    if let Some(day) = visit.fields.date("effective_at")?.filter(|&day| day <= visit.today())
        && !visit.is_sure()
    {
        return ask_about_earlier_games(&visit, day);
    }
    let replaces = edited_version(&visit)?.map(|version| RulesId(version.id));
    visit.write(async |tx| rules::revise(tx, draft, replaces).await).await?;
    go_to(if visit.is_under("/welcome") { "/welcome/roster" } else { "/settings/rules?saved=1" })
}

fn ask_about_earlier_games(visit: &Visit, day: Date) -> Reply {
    let (date, calendar) = (visit.short_date(&day), &visit.club().calendar);
    let mut question = text!(
        "Games already played from the start of {date} are worked out again under these rules, which replace any that began that day. To change only games from now on, leave the date blank.",
        "{date}の初めからの対局を、この規定で計算し直します。その日に保存した規定があれば、置き換えます。これからの対局だけに適用するには、日付を空欄にしてください。"
    );
    let in_force = visit.club().rules.version_at(visit.app.ledger.now());
    if let Some(since) = in_force.and_then(|version| version.effective_at).filter(|&at| at > calendar.end_of(day)) {
        let since = visit.short_date(&calendar.day_of(since));
        question = question.then(&text!(
            "The rules that began on {since} stay in force.",
            "{since}からの現在の規定は、そのまま変わりません。"
        ));
    }
    ask_first(visit, question, text!("Apply them from {date}", "{date}から適用する"))
}

async fn delete(visit: Visit, Ids(id): Ids<RulesId>) -> Reply {
    if !visit.is_sure() {
        let question = text!(
            "Delete these rules? The games that fell under them are worked out again under the rules before.",
            "この規定を削除しますか？この規定で数えた対局は、その前の規定で計算し直します。"
        );
        return ask_first(&visit, question, text!("Delete the rules", "規定を削除する"));
    }
    visit.write(async |tx| rules::delete(tx, id).await).await?;
    go_to("/settings/rules?saved=1")
}

async fn shift(visit: Visit) -> Reply {
    let new = NewShift {
        delta: required("delta", visit.fields.whole("delta")?)?,
        reason: visit.fields.get("reason").to_owned(),
    };
    if !visit.is_sure() {
        let delta = visit.signed(&new.delta);
        let question = text!("Move every member's points by {delta}?", "全員の持ち点を {delta}点 ずらしますか？");
        return ask_first(&visit, question, text!("Shift everyone", "全員の持ち点をずらす"));
    }
    visit.write(async |tx| shifts::add(tx, new).await).await?;
    go_to("/settings/rules?saved=1")
}
