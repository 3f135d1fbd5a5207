//! What a duplicate has that the member who stays lacks, and may take over.

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};
use utoipa::ToSchema;

use crate::error::Result;
use crate::ledger::{Snapshot, Tx, WriteTx};
use crate::model::{AdjustmentId, Federation, Member};
use crate::store::members::Kept;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, Display, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = MergeDetail)]
pub enum Detail {
    Adjustments,
    Rank,
    Number,
    Reading,
    Note,
    /// The duplicate is active, and the member who stays has retired.
    Active,
    /// The Latin name, the country and the federations' numbers.
    Federation,
    /// Those that the two have differently under one label. All other details are joined anyway.
    Details,
}

async fn own_adjustments(tx: &mut Tx, member: &Member) -> Result<Vec<AdjustmentId>> {
    let adjustments = tx.db.adjustments_of(member.id).await?;
    Ok(adjustments.iter().filter(|made| made.is_own_and_standing()).map(|made| made.id).collect())
}

/// All that would be lost if nothing were kept.
pub async fn at_stake(tx: &mut Tx, leaving: &Member, staying: &Member) -> Result<Vec<Detail>> {
    let has_adjustments = !own_adjustments(tx, leaving).await?.is_empty();
    let is_at_stake = |detail: &Detail| match detail {
        Detail::Adjustments => has_adjustments,
        Detail::Rank => leaving.rank().is_some() && leaving.rank() != staying.rank(),
        Detail::Number => leaving.number.is_some(),
        Detail::Reading => leaving.reading.is_some() && leaving.reading != staying.reading,
        Detail::Note => leaving.note.is_some() && leaving.note != staying.note,
        Detail::Active => leaving.active && !staying.active,
        Detail::Federation => ![&Federation::default(), &staying.federation].contains(&&leaving.federation),
        Detail::Details => !differing_labels(leaving, staying).is_empty(),
    };
    Ok(Detail::VARIANTS.iter().copied().filter(is_at_stake).collect())
}

/// A number, a reading or a note changes places with the other's, so that nothing is lost and it can change back.
pub async fn take_over(
    tx: &mut WriteTx,
    details: &[Detail],
    leaving: &mut Member,
    staying: &mut Member,
) -> Result<Kept> {
    let mut kept = Kept::default();
    for detail in details {
        match detail {
            Detail::Adjustments => kept.adjustments = own_adjustments(tx, leaving).await?,
            Detail::Rank => {
                let diploma = leaving.ranks.last().is_some_and(|step| step.diploma);
                let since = if staying.ranks.is_empty() {
                    leaving.ranks.last().and_then(|step| step.since)
                } else {
                    Some(tx.this_moment())
                };
                staying.set_rank(leaving.rank(), since, diploma);
                kept.rank = staying.ranks.iter().max_by_key(|step| step.id).copied();
            }
            Detail::Number => kept.number = true,
            Detail::Reading => kept.reading = true,
            Detail::Note => kept.note = true,
            Detail::Active => kept.active = true,
            Detail::Federation => kept.federation = true,
            Detail::Details => kept.exchanged_labels = differing_labels(leaving, staying),
        }
    }
    staying.active |= kept.active;
    join(&tx.club, leaving, staying, &mut kept);
    exchange(tx, &kept, leaving, staying).await?;
    Ok(kept)
}

pub async fn give_back(tx: &mut WriteTx, kept: &Kept, merged: &mut Member, stayed: &mut Member) -> Result<()> {
    stayed.ranks.retain(|step| Some(*step) != kept.rank);
    stayed.active &= !kept.active;
    part(&tx.club, kept, merged, stayed);
    exchange(tx, kept, merged, stayed).await
}

fn differing_labels(one: &Member, other: &Member) -> Vec<String> {
    let differs = |label: &&String| other.details.get(*label).is_some_and(|value| *value != one.details[*label]);
    one.details.keys().filter(differs).cloned().collect()
}

/// The groups, details, dues and teacher's mark that only the duplicate has. They replace nothing, so nobody is asked.
fn join(club: &Snapshot, leaving: &Member, staying: &mut Member, kept: &mut Kept) {
    for group in &club.settings.member_groups {
        if leaving.is_in(group) && !staying.is_in(group) {
            staying.group_names.push(group.name.clone());
            kept.groups.push(group.id);
        }
    }
    for (label, value) in &leaving.details {
        if !staying.details.contains_key(label) {
            staying.details.insert(label.clone(), value.clone());
            kept.detail_labels.push(label.clone());
        }
    }
    kept.dues = leaving.dues_paid.difference(&staying.dues_paid).copied().collect();
    staying.dues_paid.extend(&kept.dues);
    kept.teacher = leaving.teacher && !staying.teacher;
    staying.teacher |= kept.teacher;
}

/// Undoes [`join`]. A detail that has been rewritten since stays.
fn part(club: &Snapshot, kept: &Kept, merged: &Member, stayed: &mut Member) {
    for group in club.settings.member_groups.iter().filter(|group| kept.groups.contains(&group.id)) {
        stayed.group_names.retain(|name| *name != group.name);
    }
    stayed
        .details
        .retain(|label, value| !kept.detail_labels.contains(label) || merged.details.get(label) != Some(value));
    stayed.dues_paid.retain(|year| !kept.dues.contains(year));
    stayed.teacher &= !kept.teacher;
}

async fn exchange(tx: &mut WriteTx, kept: &Kept, one: &mut Member, other: &mut Member) -> Result<()> {
    if kept.reading {
        std::mem::swap(&mut one.reading, &mut other.reading);
    }
    if kept.note {
        std::mem::swap(&mut one.note, &mut other.note);
    }
    if kept.federation {
        std::mem::swap(&mut one.federation, &mut other.federation);
    }
    for label in &kept.exchanged_labels {
        let (of_one, of_other) = (one.details.remove(label), other.details.remove(label));
        one.details.extend(of_other.map(|value| (label.clone(), value)));
        other.details.extend(of_one.map(|value| (label.clone(), value)));
    }
    if kept.number {
        let numbers = [one.number.clone(), other.number.clone()];
        // No two rows may have one number, even for a moment.
        one.set_number(None);
        other.set_number(None);
        tx.save_members(&[one.clone(), other.clone()]).await?;
        let [of_one, of_other] = numbers;
        one.set_number(of_other);
        other.set_number(of_one);
    }
    Ok(())
}
