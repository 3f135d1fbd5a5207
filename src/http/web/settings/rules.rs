//! The page of the rules, with the table that they would give.

use askama::Template;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::rules_form::{Kind, draft, form_of};
use crate::club::chart::TableQuery;
use crate::club::rules::{self, RulesView};
use crate::club::shifts::{self, NewShift};
use crate::club::systems::describe;
use crate::error::Result;
use crate::handicap::System;
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::table::Table;
use crate::http::web::{Pages, Reply};
use crate::input::Day;
use crate::model::RulesId;
use crate::points::rules::{OWN_TABLE, Rules, RulesVersion};
use crate::text::{Text, text};

in_the_requests_language!(RulesPage);

const BLANK_ROWS: usize = 3;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::SetUpClub, path::RULES, current)
        .post(Permission::SetUpClub, path::RULES, save)
        .get(Permission::SetUpClub, path::WELCOME_RULES, current)
        .post(Permission::SetUpClub, path::WELCOME_RULES, save)
        .post(Permission::SetUpClub, path::DELETE_RULES, delete)
        .post(Permission::ChangePoints, path::SHIFT, shift);
}

#[derive(Template)]
#[template(path = "settings/rules.html")]
struct RulesPage {
    request: PageRequest,
    form: Fields,
    table: Table,
    history: Vec<RulesView>,
}

impl RulesPage {
    /// Each with the group of settings that goes with it.
    fn systems(&self) -> Vec<(&'static str, Kind, Text)> {
        let names = System::presets().map(|(name, _)| name).chain([OWN_TABLE]);
        names.map(|name| (name, Kind::of(name), describe(name))).collect()
    }

    fn row_names(&self) -> Vec<String> {
        let rows = self.form.read::<ShownRows>().map(|shown| shown.rows).unwrap_or_default();
        let filled = rows.iter().filter(|row| row.from).count();
        (0..rows.len().max(filled + BLANK_ROWS)).map(|index| format!("rows[{index}]")).collect()
    }

    fn is_coming(&self, version: &RulesView) -> bool {
        coming(&self.request).any(|coming| version.id == Some(RulesId(coming.id)))
    }
}

#[derive(Deserialize)]
struct ShownRows {
    rows: Vec<ShownRow>,
}

#[derive(Deserialize)]
struct ShownRow {
    /// Whether it is filled in.
    from: bool,
}

/// What the page's form has beside the rules.
#[derive(Serialize, Deserialize)]
struct Editing {
    /// A coming version. With none, the form is of the rules in force.
    version: Option<RulesId>,
    effective_at: Option<Day>,
    /// Otherwise the table is only shown.
    save: bool,
}

fn coming(request: &PageRequest) -> impl Iterator<Item = &RulesVersion> {
    let now = request.app.ledger.now();
    request.club().rules.versions().iter().filter(move |version| version.effective_at > Some(now))
}

fn edited_version(request: &PageRequest) -> Result<Option<&RulesVersion>> {
    let id = request.form::<Editing>()?.version;
    Ok(coming(request).find(|version| id == Some(RulesId(version.id))))
}

fn edited_rules(request: &PageRequest) -> Result<&Rules> {
    Ok(edited_version(request)?.map_or(request.context().rules(), |version| &version.rules))
}

async fn current(request: PageRequest) -> Reply {
    let mut form = form_of(edited_rules(&request)?);
    if let Some(version) = edited_version(&request)? {
        let effective_at = version.effective_at.map(|at| Day(request.club().calendar.day_of(at)));
        form = form.and(Fields::showing(&Editing { version: Some(RulesId(version.id)), effective_at, save: false }));
    }
    page(request, form).await
}

async fn page(request: PageRequest, form: Fields) -> Reply {
    let draft = draft(&form, edited_rules(&request)?)?;
    let uses_ranks = System::preset(&draft.system).is_some_and(|system| system.uses_ranks());
    let games = rules::preview(request.context(), draft, &TableQuery::default())?;
    let history = rules::history(request.context())?;

    show(&RulesPage { table: Table::new(&request, &games, uses_ranks), form, history, request })
}

async fn save(request: PageRequest) -> Reply {
    let editing: Editing = request.form()?;
    if !editing.save {
        let form = request.fields.clone();
        return page(request, form).await;
    }
    let draft = draft(&request.fields, edited_rules(&request)?)?;
    if let Some(Day(day)) = editing.effective_at
        && day <= request.context().today()
        && !request.answers().sure
    {
        return ask_about_earlier_games(&request, day);
    }
    let replaces = edited_version(&request)?.map(|version| RulesId(version.id));
    request.write(async |tx| rules::revise(tx, draft, replaces).await).await?;
    if request.is_under(path::WELCOME) { go_to(path::WELCOME_ROSTER) } else { go_to(path::RULES.saved()) }
}

fn ask_about_earlier_games(request: &PageRequest, day: Date) -> Reply {
    let (date, calendar) = (words::short_date(request.language, &day), &request.club().calendar);
    let mut question = text!(
        "Games already played from the start of {date} are worked out again under these rules, which replace any that began that day. To change only games from now on, leave the date blank.",
        "{date}の初めからの対局を、この規定で計算し直します。その日に保存した規定があれば、置き換えます。これからの対局だけに適用するには、日付を空欄にしてください。"
    );
    let in_force = request.club().rules.version_at(request.app.ledger.now());
    if let Some(since) = in_force.and_then(|version| version.effective_at).filter(|&at| at > calendar.end_of(day)) {
        let since = words::short_date(request.language, &calendar.day_of(since));
        question = question.then(&text!(
            "The rules that began on {since} stay in force.",
            "{since}からの現在の規定は、そのまま変わりません。"
        ));
    }
    ask_first(request, question, text!("Apply them from {date}", "{date}から適用する"))
}

async fn delete(request: PageRequest, Ids(id): Ids<RulesId>) -> Reply {
    if !request.answers().sure {
        let question = text!(
            "Delete these rules? The games that fell under them are worked out again under the rules before.",
            "この規定を削除しますか？この規定で数えた対局は、その前の規定で計算し直します。"
        );
        return ask_first(&request, question, text!("Delete the rules", "規定を削除する"));
    }
    request.write(async |tx| rules::delete(tx, id).await).await?;
    go_to(path::RULES.saved())
}

async fn shift(request: PageRequest) -> Reply {
    let new: NewShift = request.form()?;
    if !request.answers().sure {
        let delta = words::signed(&new.delta);
        let question = text!("Move every member's points by {delta}?", "全員の持ち点を {delta}点 ずらしますか？");
        return ask_first(&request, question, text!("Shift everyone", "全員の持ち点をずらす"));
    }
    request.write(async |tx| shifts::add(tx, new).await).await?;
    go_to(path::RULES.saved())
}
