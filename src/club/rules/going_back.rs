//! Moving everyone's points back when the rules that carried them over are deleted.

use std::collections::HashMap;

use super::keeping::{is_offered, open_anew, rank_of_the_opening, rescale};
use crate::club::adjustments;
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::MemberId;
use crate::points::ranks::Scale;
use crate::points::rules::{Rules, RulesVersion};
use crate::store::adjustments::Adjustment;

/// `was` are the rules that were in force until the version was deleted.
pub(super) async fn after_deleting(tx: &mut WriteTx, deleted: &RulesVersion, was: &Rules) -> Result<()> {
    if differ_in_ranks(was, tx.rules()) {
        return_to_the_rules_in_force(tx, was).await
    } else {
        forget_a_detour(tx, deleted).await
    }
}

fn differ_in_ranks(one: &Rules, other: &Rules) -> bool {
    is_offered(one, other) || is_offered(other, one)
}

/// Each member's adjustments that set their points or carried them over, in the order made.
async fn turning_points(tx: &mut WriteTx) -> Result<HashMap<MemberId, Vec<Adjustment>>> {
    let mut cards = HashMap::<MemberId, Vec<Adjustment>>::new();
    for made in tx.db.settings_and_rescalings().await? {
        cards.entry(made.member_id).or_default().push(made);
    }
    Ok(cards)
}

/// The rescalings since a card left this scale, voided. Points that were set by hand since are on a scale that is gone,
/// and then there is no way back.
fn way_back(card: &[Adjustment], scale: &Scale) -> Option<Vec<Adjustment>> {
    let leaves_it = |made: &Adjustment| made.rescaling.as_ref().is_some_and(|step| step.from == *scale);
    let since = &card[card.iter().rposition(leaves_it)?..];
    since.iter().map(|made| made.rescaling.is_some().then(|| Adjustment { voided: true, ..made.clone() })).collect()
}

async fn return_to_the_rules_in_force(tx: &mut WriteTx, deleted: &Rules) -> Result<()> {
    // Its words are still needed, to say where they stood.
    let rules = Rules { known_tables: deleted.known_tables.clone(), ..tx.rules().clone() };
    let (club, gone, scale) = (tx.club.clone(), deleted.ranks().scale(), rules.ranks().scale());
    let mut cards = turning_points(tx).await?;
    let (mut voided, mut stranded, mut joined, mut were_kept) = (Vec::new(), Vec::new(), Vec::new(), false);
    for id in club.not_removed().map(|member| member.id) {
        let card = cards.remove(&id).unwrap_or_default();
        match card.iter().rev().find_map(|made| made.rescaling.as_ref()) {
            None => joined.push((id, card.is_empty())),
            Some(latest) if latest.to == gone => {
                were_kept = true;
                match way_back(&card, &scale) {
                    Some(steps) => voided.extend(steps),
                    None => stranded.push(id),
                }
            }
            Some(_) => {}
        }
    }
    adjustments::save_voided(tx, &voided).await?;
    if gone == scale {
        return Ok(());
    }
    for (id, is_as_entered) in joined {
        let is_on_the_scale = were_kept || rank_of_the_opening(club.member(id), &deleted.ranks()).is_some();
        if is_on_the_scale && !(is_as_entered && open_anew(tx, id, deleted, &rules).await?) {
            stranded.push(id);
        }
    }
    rescale(tx, stranded, deleted, &rules).await
}

/// Where the rules before and after have the same ranks, nobody need have left them. The way there and back loses
/// whatever the other scale was too coarse or too short to hold.
async fn forget_a_detour(tx: &mut WriteTx, deleted: &RulesVersion) -> Result<()> {
    let (history, Some(began)) = (tx.club.rules.clone(), deleted.effective_at) else { return Ok(()) };
    let Some(next) = history.versions().iter().find(|version| version.effective_at > Some(began)) else {
        return Ok(());
    };
    let before = history.at(began);
    if differ_in_ranks(before, &next.rules) || !differ_in_ranks(before, &deleted.rules) {
        return Ok(());
    }
    let (scale, mut voided) = (before.ranks().scale(), Vec::new());
    for mut card in turning_points(tx).await?.into_values() {
        card.retain(|made| Some(made.at) <= next.effective_at);
        let comes_back = |made: &Adjustment| {
            Some(made.at) == next.effective_at && made.rescaling.as_ref().is_some_and(|step| step.to == scale)
        };
        if card.last().is_some_and(comes_back) {
            voided.extend(way_back(&card, &scale).into_iter().flatten());
        }
    }
    adjustments::save_voided(tx, &voided).await
}
