//! The club's rules and their history.

mod coming;
mod draft;
mod going_back;
pub mod keeping;
pub mod trial;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::Code;

pub use self::coming::{change_promotion, change_promotion_period, revise};
pub use self::draft::RulesDraft;
use super::cards;
use super::chart::{Chart, TableQuery, TermsAtDifference};
use crate::access::Permission;
use crate::error::{Error, Result};
use crate::handicap::Board;
use crate::ledger::{Context, WriteTx};
use crate::model::{Action, MemberId, RulesId};
use crate::points::calendar::When;
use crate::points::club_time::ClubTime;
use crate::points::rules::{Rules, RulesVersion};
use crate::store::games::GameFilter;
use crate::store::settings::RulesRow;
use crate::text::text;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = RulesVersion)]
pub struct RulesView {
    /// Null for the defaults, which hold until a club sets its own.
    pub id: Option<RulesId>,
    /// Null for rules that hold from the beginning.
    pub effective_at: Option<ClubTime>,
    #[serde(flatten)]
    pub rules: Rules,
}

/// The rules in force now.
pub fn get(context: &Context) -> Result<RulesView> {
    context.require(Permission::ReadPrivate)?;
    Ok(match context.club.rules.version_at(context.now) {
        Some(version) => view(context, version),
        None => RulesView { id: None, effective_at: None, rules: context.rules().clone() },
    })
}

/// Oldest first.
pub fn history(context: &Context) -> Result<Vec<RulesView>> {
    context.require(Permission::ReadPrivate)?;
    Ok(context.club.rules.versions().iter().map(|version| view(context, version)).collect())
}

/// The table that these rules would give. Nothing changes.
pub fn preview(context: &Context, draft: RulesDraft, query: &TableQuery) -> Result<Vec<TermsAtDifference>> {
    context.require(Permission::SetUpClub)?;
    let (rules, _) = draft.check(context.rules())?;
    Chart::own(&rules, Board::default()).table(query, context.language())
}

pub async fn set(tx: &mut WriteTx, draft: RulesDraft) -> Result<RulesView> {
    tx.require(Permission::SetUpClub)?;
    let was = get(tx)?;
    tx.caller.expects(&was)?;
    let keeps_ranks = draft.keep_ranks;
    let (rules, when) = draft.check(&was.rules)?;
    if keeps_ranks != Some(false) {
        keeping::refuse_if_ranks_cannot_be_kept(tx, &was.rules, &rules)?;
    }
    if keeps_ranks.is_none() {
        keeping::refuse_if_a_rank_is_at_stake(tx, &was.rules, &rules)?;
    }
    let when = if keeps_ranks == Some(true) { keeping::beginning(tx, &was.rules, &rules) } else { when };
    let begun = begin(tx, rules, when).await?;
    if keeps_ranks == Some(true) {
        keeping::keep_ranks(tx, &was.rules).await?;
    }
    Ok(begun)
}

/// Adds a version, and replays the cards that it bears on.
async fn begin(tx: &mut WriteTx, rules: Rules, when: Option<When>) -> Result<RulesView> {
    let was = get(tx)?;
    if let Some(When::Day(day)) = when {
        // Rules for a day are for all of it, and one made earlier that day would soon take their place.
        let (start, end) = (tx.club.calendar.start_of(day), tx.club.calendar.end_of(day).min(tx.now));
        for version in tx.club.rules.clone().versions() {
            if version.effective_at.is_some_and(|at| start < at && at <= end) {
                remove(tx, version).await?;
            }
        }
    }
    let effective_at = match when {
        Some(when) => Some(tx.club.calendar.beginning(when).at),
        // With no games to protect, these take the very place of the rules in force.
        None if tx.db.latest_games(&GameFilter::default(), 1).await?.is_empty() => {
            tx.club.rules.version_at(tx.now).and_then(|version| version.effective_at)
        }
        None => Some(tx.now),
    };
    let id: RulesId = tx.ids.next_id();
    tx.save_rules(&RulesRow { id, effective_at, rules: rules.clone() }).await?;
    replay_since(tx, effective_at).await?;
    let view = view(tx, &RulesVersion { id: id.into(), effective_at, rules });
    tx.audit(Action::Create, id, was, &view);
    Ok(view)
}

/// Deletes a mistaken version. The games that it governed fall under the one before. If its ranks go too, so do the points on their scale.
pub async fn delete(tx: &mut WriteTx, id: RulesId) -> Result<()> {
    tx.require(Permission::SetUpClub)?;
    let Some(version) = tx.club.rules.versions().iter().find(|version| RulesId(version.id) == id).cloned() else {
        let detail = text!("The rules have no version {id}.", "規定の履歴に {id} 番はありません。");
        return Err(Error::new(Code::RulesNotFound, detail));
    };
    tx.caller.expects(&view(tx, &version))?;
    let was = tx.rules().clone();
    remove(tx, &version).await?;
    replay_since(tx, version.effective_at).await?;
    going_back::after_deleting(tx, &version, &was).await
}

async fn remove(tx: &mut WriteTx, version: &RulesVersion) -> Result<()> {
    let (id, was) = (RulesId(version.id), view(tx, version));
    tx.delete_rules(id).await?;
    tx.audit(Action::Delete, id, was, ());
    Ok(())
}

/// Replays each card that has an entry from that time on.
async fn replay_since(tx: &mut WriteTx, since: Option<Timestamp>) -> Result<()> {
    let has_later_entry = |id: &MemberId| tx.club.with_card(*id).card.last_entry_at.is_some_and(|at| Some(at) >= since);
    let affected = tx.club.everyone().map(|member| member.id).filter(has_later_entry).collect();
    cards::replay(tx, affected).await
}

fn view(context: &Context, version: &RulesVersion) -> RulesView {
    let effective_at = version.effective_at.map(|at| context.club.calendar.show(at));
    RulesView { id: Some(version.id.into()), effective_at, rules: version.rules.clone() }
}
