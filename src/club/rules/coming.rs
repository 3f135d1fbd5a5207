//! Editing the rules as a person means it: a change stays in force when rules that were made for a later date come.

use super::draft::check_period;
use super::keeping;
use crate::error::Faults;
use crate::points::promotion::period::PeriodRule;
use jiff::Timestamp;
use serde_json::{Map, Value};

use super::draft::window;
use super::{RulesDraft, RulesView, begin, delete, view};
use crate::access::Permission;
use crate::error::{Error, Result};
use crate::ledger::WriteTx;
use crate::model::{Action, RulesId};
use crate::points::calendar::When;
use crate::points::promotion::window::WindowBand;
use crate::points::rules::{Rules, RulesVersion};
use crate::store::settings::RulesRow;

/// These make sense only together.
const OF_THE_TABLE: [&str; 9] = [
    "system",
    "gap_in",
    "points_per_stone",
    "komi_at_zero",
    "first_stone_at",
    "max_stones",
    "rows",
    "order",
    "points_per_rank",
];

/// `replaces` is the version that was edited, if it is one that has yet to come.
pub async fn revise(tx: &mut WriteTx, draft: RulesDraft, replaces: Option<RulesId>) -> Result<RulesView> {
    tx.require(Permission::SetUpClub)?;
    let keeps_ranks = draft.keep_ranks == Some(true);
    let (rules, when) = draft.check(tx.rules())?;
    let (history, starts_at) = (tx.club.rules.clone(), first_instant_from_now(tx, when));
    if let Some(edited) = history.versions().iter().find(|version| Some(RulesId(version.id)) == replaces) {
        delete(tx, RulesId(edited.id)).await?;
        return begin_and_carry_on(tx, &edited.rules, rules, when).await;
    }
    // The edit was made to today's rules, and by that date others may have taken their place.
    let was = history.at(starts_at);
    let rules = with_edit(was, tx.rules(), &rules, Clash::EditWins);
    if let Some(hidden) = history.version_at(starts_at).filter(|version| version.effective_at == Some(starts_at)) {
        super::remove(tx, hidden).await?;
    }
    let when = if keeps_ranks { keeping::beginning(tx, was, &rules) } else { when };
    let begun = begin_and_carry_on(tx, was, rules, when).await?;
    if keeps_ranks {
        keeping::keep_ranks(tx, was).await?;
    }
    Ok(begun)
}

fn first_instant_from_now(tx: &WriteTx, when: Option<When>) -> Timestamp {
    when.map_or(tx.now, |when| tx.club.calendar.beginning(when).at.max(tx.now))
}

/// The thresholds of promotion by recent wins, from now.
pub async fn change_promotion(tx: &mut WriteTx, bands: Vec<WindowBand>) -> Result<()> {
    tx.require(Permission::SetUpClub)?;
    let was = tx.rules().clone();
    let promotion_window =
        window(bands, &was.ranks()).map_err(|message| Error::invalid("promotion_window", message))?;
    if promotion_window != was.promotion_window {
        begin_and_carry_on(tx, &was, Rules { promotion_window, ..was.clone() }, None).await?;
    }
    Ok(())
}

/// The rule of promotion by a period's results, from now.
pub async fn change_promotion_period(tx: &mut WriteTx, rule: PeriodRule) -> Result<()> {
    tx.require(Permission::SetUpClub)?;
    let (was, mut faults) = (tx.rules().clone(), Faults::default());
    check_period(rule, &mut faults);
    faults.finish()?;
    if was.promotion_period != Some(rule) {
        begin_and_carry_on(tx, &was, Rules { promotion_period: Some(rule), ..was.clone() }, None).await?;
    }
    Ok(())
}

async fn begin_and_carry_on(tx: &mut WriteTx, was: &Rules, rules: Rules, when: Option<When>) -> Result<RulesView> {
    let starts_at = first_instant_from_now(tx, when);
    let begun = begin(tx, rules.clone(), when).await?;
    let history = tx.club.rules.clone();
    // Rules for a stretch of the past say nothing of the future.
    if history.version_at(starts_at).map(|version| RulesId(version.id)) != begun.id {
        return Ok(begun);
    }
    for version in history.versions().iter().filter(|version| version.effective_at > Some(starts_at)) {
        let edited =
            RulesVersion { rules: with_edit(&version.rules, was, &rules, Clash::LaterWins), ..version.clone() };
        if edited.rules != version.rules {
            let id = RulesId(version.id);
            tx.save_rules(&RulesRow { id, effective_at: version.effective_at, rules: edited.rules.clone() }).await?;
            let (before, after) = (view(tx, version), view(tx, &edited));
            tx.audit(Action::Update, id, before, after);
            super::replay_since(tx, version.effective_at).await?;
        }
    }
    Ok(begun)
}

/// Which holds, where an edit changes what the later rules have set differently.
#[derive(PartialEq)]
enum Clash {
    EditWins,
    LaterWins,
}

/// The later rules, with the edit that made `became` of `was`.
fn with_edit(later: &Rules, was: &Rules, became: &Rules, clash: Clash) -> Rules {
    let [mut later, was, became] = [later, was, became].map(|rules| {
        serde_json::to_value(rules).and_then(serde_json::from_value::<Map<String, Value>>).expect("rules are an object")
    });
    let alone = became.keys().map(String::as_str).filter(|name| !OF_THE_TABLE.contains(name)).map(|name| vec![name]);
    for group in alone.chain([OF_THE_TABLE.to_vec()]) {
        let differs = |rules: &Map<String, Value>| group.iter().any(|&name| rules[name] != was[name]);
        if differs(&became) && (clash == Clash::EditWins || !differs(&later)) {
            later.extend(group.iter().map(|&name| (name.to_owned(), became[name].clone())));
        }
    }
    serde_json::from_value(later.into()).expect("each field is from some rules")
}
