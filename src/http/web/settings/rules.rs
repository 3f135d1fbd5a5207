//! The page of the rules, with the table that they would give.

use askama::Template;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

use super::rules_examples::Example;
use super::rules_form::{Kind, as_rows, defaults, draft, form_of};
use super::rules_trial;
use crate::club::chart::Chart;
use crate::club::rules::keeping;
use crate::club::rules::{self, RulesView};
use crate::club::shifts::{self, NewShift};
use crate::club::systems::describe;
use crate::error::Result;
use crate::handicap::Board;
use crate::handicap::Komi;
use crate::handicap::System;
use crate::http::display::handicap_table::Folded;
use crate::http::display::rules as said;
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_first;
use crate::http::web::problem::ask_which;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::input::Day;
use crate::input::field;
use crate::model::RulesId;
use crate::points::rules::{OWN_TABLE, Rules, RulesVersion};
use crate::text::{Text, text};
use strum::VariantArray;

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
    /// As the form has them.
    rules: Rules,
    defaults: Fields,
    table: Folded,
    trial: Vec<String>,
    history: Vec<RulesView>,
}

impl RulesPage {
    fn offers_old_systems(&self) -> bool {
        let is_chosen =
            self.systems().into_iter().any(|(name, kind, _)| kind == Kind::Cycles && name == self.rules.system);
        is_chosen || self.request.form::<Editing>().is_ok_and(|editing| editing.old_systems)
    }

    /// From 1, where the club has had several tables of its own.
    fn number_of_its_table(&self, version: &RulesView) -> Option<usize> {
        let mut tables = Vec::new();
        for table in self.request.club().rules.versions().iter().filter_map(|version| version.rules.rows.as_ref()) {
            tables.extend((!tables.contains(&table)).then_some(table));
        }
        let index = tables.iter().position(|&table| Some(table) == version.rules.rows.as_ref())?;
        (tables.len() > 1).then_some(index + 1)
    }

    /// Each with the group of settings that goes with it.
    fn systems(&self) -> Vec<(&'static str, Kind, Text)> {
        let names = System::presets().map(|(name, _)| name).chain([OWN_TABLE]);
        names.map(|name| (name, Kind::of(name), describe(name))).collect()
    }

    /// The boxes' names up to their last part, with some blank rows at the end.
    fn row_names(&self, list: &str, first_box: &str) -> Vec<String> {
        let name = |index: usize| format!("{list}[{index}]");
        let sent: HashSet<&str> = self.form.pairs.iter().map(|(name, _)| name.as_str()).collect();
        let rows = (0..).take_while(|&index| sent.contains(format!("{}.{first_box}", name(index)).as_str())).count();
        let filled = (0..rows).rfind(|&index| self.form.has(&format!("{}.{first_box}", name(index))));
        (0..rows.max(filled.map_or(0, |last| last + 1) + BLANK_ROWS)).map(name).collect()
    }

    fn examples(&self) -> &'static [Example] {
        Example::VARIANTS
    }

    fn is_coming(&self, version: &RulesView) -> bool {
        coming(&self.request).any(|coming| version.id == Some(RulesId(coming.id)))
    }
}

/// What the page's form has beside the rules.
#[derive(Default, Serialize, Deserialize)]
struct Editing {
    /// It fills the form, and is not saved by that.
    example: Option<Example>,
    /// The system is to be written out in rows.
    as_rows: bool,
    /// With `keep_points`: the answer to the question about the members' ranks.
    keep_ranks: bool,
    keep_points: bool,
    /// A coming version. With none, the form is of the rules in force.
    version: Option<RulesId>,
    effective_at: Option<Day>,
    old_systems: bool,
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
    let rules = match request.form::<Editing>()?.example {
        Some(example) => example.rules(),
        None => edited_rules(&request)?.clone(),
    };
    let mut form = form_of(&rules, request.language);
    if let Some(version) = edited_version(&request)? {
        let effective_at = version.effective_at.map(|at| Day(request.club().calendar.day_of(at)));
        form = form.and(Fields::showing(&Editing {
            version: Some(RulesId(version.id)),
            effective_at,
            ..Editing::default()
        }));
    }
    page(request, form)
}

fn rules_in(request: &PageRequest, form: &Fields) -> Result<Rules> {
    let draft = draft(form, edited_rules(request)?, request.language)?;
    Ok(draft.check(request.context().rules())?.0)
}

fn page(request: PageRequest, form: Fields) -> Reply {
    let rules = rules_in(&request, &form)?;
    let table = Folded::new(request.context(), &Chart::own(&rules, Board::default()), None)?;
    let (history, trial) = (rules::history(request.context())?, rules_trial::sentences(&request, &form, &rules));
    show(&RulesPage { defaults: defaults(&rules), rules, table, trial, form, history, request })
}

async fn save(request: PageRequest) -> Reply {
    let editing: Editing = request.form()?;
    let rules = rules_in(&request, &request.fields)?;
    if editing.as_rows {
        let kept = Editing { version: editing.version, effective_at: editing.effective_at, ..Editing::default() };
        let form = form_of(&as_rows(&rules), request.language).and(Fields::showing(&kept));
        return page(request, form);
    }
    if !editing.save {
        let form = request.fields.clone();
        return page(request, form);
    }
    let draft = draft(&request.fields, edited_rules(&request)?, request.language)?;
    if let Some(question) = ask_about_the_ranks(&request, &editing, &rules) {
        return question;
    }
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

/// Points that were earned on one scale mean other ranks on another.
fn ask_about_the_ranks(request: &PageRequest, editing: &Editing, rules: &Rules) -> Option<Reply> {
    let (context, was) = (request.context(), request.context().rules());
    if editing.keep_ranks || editing.keep_points || !keeping::is_offered(was, rules) {
        return None;
    }
    let moves = keeping::of_everyone(context, was, rules);

    let as_they_are = (
        field!(Editing.keep_points),
        text!("Leave the points, and let the ranks change", "持ち点はそのままにする（段級位が変わります）"),
    );
    if let Some(member) = keeping::with_no_counterpart(context, was, rules) {
        let (name, held) = (&member.name, words::rank_of(context, &member.id));
        let question = text!(
            "The table with the club's own names gives no usual rank, so nothing says what {name}'s {held} becomes. Give one of its lines a usual rank, or else give each member a rank after saving.",
            "独自の段級位の表に「一般の段級」がないため、{name}さんの{held}などを、新しい段級位に読み替えられません。どれか1行に「一般の段級」を入力するか、保存した後で、会員ごとに段級位を選び直してください。"
        );
        return Some(ask_which(
            request,
            question,
            vec![(as_they_are.0, text!("Save, and give the ranks later", "保存して、後で選び直す"))],
        ));
    }
    let first = keeping::worst_off(context, &moves, rules)?;
    let changing =
        moves.iter().filter(|moved| moved.held != moved.otherwise && context.club.member(moved.member).is_listed());
    let (count, name) = (changing.count(), words::told_apart(context, &first.member));
    let [held, otherwise] = [first.held, first.otherwise].map(|rank| rank.label(request.language));
    let mut question = match first.new_rank.filter(|_| first.held == first.otherwise) {
        Some(rank) => {
            let rank = rank.label(request.language);
            text!(
                "The new table lacks some members' ranks. If they are kept, {name}'s {held} becomes {rank}.",
                "新しい表にない段級位の方がいます。引き継ぐと、{name}さんの {held} は {rank} になります。"
            )
        }
        None if count == 0 && rules.ranks().stand_for_the_points() && !rules.games_move_points() => return None,
        None if count == 0 => text!(
            "The points of some members, such as {name}, are not on the scale of the new ranks.",
            "{name}さんなど、持ち点が新しい段級位の幅に合わない方がいます。"
        ),
        None => text!(
            "With their points as they are, {count} member(s) get another rank: {name} goes from {held} to {otherwise}.",
            "持ち点をそのままにすると、{count}人の段級位が変わります（例：{name}さんは {held} から {otherwise} へ）。"
        ),
    };
    if let cut_off @ [(member, rank), ..] = &keeping::cut_off(context, rules)[..] {
        let (count, name) = (cut_off.len(), words::told_apart(context, member));
        let (held, rank) = (words::rank_of(context, member), rank.label(request.language));
        question = question.then(&text!(
            "{count} member(s) have a rank past an end of the new table, and get that end's: {name} goes from {held} to {rank} either way.",
            "なお、新しい表の範囲の外の方が{count}人います。引き継いでも、表の端の段級位になります（例：{name}さんは {held} から {rank} へ）。"
        ));
    }
    let mut answers = vec![as_they_are];
    if editing.effective_at.is_some() || editing.version.is_some() {
        question = question.then(&text!(
            "To keep everyone's rank, save the rules on the day that they begin, with the date left blank.",
            "全員の段級位を引き継ぐには、規定を始める日に、日付を空欄にして保存してください。"
        ));
    } else {
        answers.insert(
            0,
            (
                field!(Editing.keep_ranks),
                text!("Keep everyone's rank, and move the points", "全員の段級位を引き継ぐ（持ち点を置き換える）"),
            ),
        );
    }
    Some(ask_which(request, question, answers))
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
