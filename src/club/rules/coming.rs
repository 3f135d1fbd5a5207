//! Editing the rules as a person means it: a change stays in force when rules that were made for a later date come.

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
const OF_THE_TABLE: [&str; 8] =
    ["system", "points_per_stone", "komi_at_zero", "first_stone_at", "max_stones", "rows", "order", "points_per_rank"];

/// `replaces` is the version that was edited, if it is one that has yet to come.
pub async fn revise(tx: &mut WriteTx, draft: RulesDraft, replaces: Option<RulesId>) -> Result<RulesView> {
    tx.require(Permission::SetUpClub)?;
    let (rules, when) = draft.check()?;
    let starts_at = when.map_or(tx.now, |when| tx.club.calendar.beginning(when).at.max(tx.now));
    let edited = tx.club.rules.versions().iter().find(|version| Some(RulesId(version.id)) == replaces);
    let was = edited.map_or(tx.club.rules.at(starts_at), |version| &version.rules).clone();
    if let Some(id) = replaces {
        delete(tx, id).await?;
    }
    begin_and_carry_on(tx, &was, rules, when).await
}

/// The thresholds of promotion by recent wins, from now.
pub async fn change_promotion(tx: &mut WriteTx, bands: Vec<WindowBand>) -> Result<()> {
    tx.require(Permission::SetUpClub)?;
    let was = tx.rules().clone();
    let promotion_window = window(bands).map_err(|message| Error::invalid("promotion_window", message))?;
    if promotion_window != was.promotion_window {
        begin_and_carry_on(tx, &was, Rules { promotion_window, ..was.clone() }, None).await?;
    }
    Ok(())
}

async fn begin_and_carry_on(tx: &mut WriteTx, was: &Rules, rules: Rules, when: Option<When>) -> Result<RulesView> {
    let starts_at = when.map_or(tx.now, |when| tx.club.calendar.beginning(when).at.max(tx.now));
    let begun = begin(tx, rules.clone(), when).await?;
    let history = tx.club.rules.clone();
    // Rules for a stretch of the past say nothing of the future.
    if history.version_at(starts_at).map(|version| RulesId(version.id)) != begun.id {
        return Ok(begun);
    }
    for version in history.versions().iter().filter(|version| version.effective_at > Some(starts_at)) {
        let edited = RulesVersion { rules: with_the_same_edit(&version.rules, was, &rules), ..version.clone() };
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

/// What the later rules set differently stays as they have it.
fn with_the_same_edit(later: &Rules, was: &Rules, became: &Rules) -> Rules {
    let [mut later, was, became] = [later, was, became].map(|rules| {
        serde_json::to_value(rules).and_then(serde_json::from_value::<Map<String, Value>>).expect("rules are an object")
    });
    let has_the_same_table = OF_THE_TABLE.iter().all(|&name| later[name] == was[name]);
    for (name, value) in became {
        if later[&name] == was[&name] && (has_the_same_table || !OF_THE_TABLE.contains(&name.as_str())) {
            later.insert(name, value);
        }
    }
    serde_json::from_value(later.into()).expect("each field is from some rules")
}
