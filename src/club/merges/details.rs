//! What a duplicate has that the member who stays lacks, and may take over.

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};
use utoipa::ToSchema;

use super::statuses;
use crate::club::finished;
use crate::error::Result;
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{AdjustmentId, Federation, Member, MemberStatus, RankChange};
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

/// Not a prize, which goes with its place.
async fn own_adjustments(tx: &mut Tx, member: &Member) -> Result<Vec<AdjustmentId>> {
    let (adjustments, prizes) = (tx.db.adjustments_of(member.id).await?, finished::prizes(tx).await?);
    Ok(adjustments
        .iter()
        .filter(|made| made.is_own_and_standing() && !prizes.contains(&made.id))
        .map(|made| made.id)
        .collect())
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
        Detail::Active => leaving.is_active() && !staying.is_active(),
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
                let earned_at = leaving.ranks.last().and_then(|step| step.earned_at);
                let step = RankChange {
                    rank: leaving.rank(),
                    since,
                    diploma,
                    correction: true,
                    earned_at,
                    ..RankChange::default()
                };
                kept.rank = Some(staying.add_rank(step));
            }
            Detail::Number => kept.number = true,
            Detail::Reading => kept.reading = true,
            Detail::Note => kept.note = true,
            // See `statuses::join`.
            Detail::Active => {}
            Detail::Federation => kept.federation = true,
            Detail::Details => kept.exchanged_labels = differing_labels(leaving, staying),
        }
    }
    join(tx, leaving, staying, &mut kept);
    statuses::join(&tx.club, details.contains(&Detail::Active), leaving, staying, &mut kept);
    exchange(tx, &kept, leaving, staying).await?;
    Ok(kept)
}

pub async fn give_back(tx: &mut WriteTx, kept: &Kept, merged: &mut Member, stayed: &mut Member) -> Result<()> {
    stayed.ranks.retain(|step| kept.rank.is_none_or(|added| (added.id, added.since) != (step.id, step.since)));
    statuses::part(&tx.club, kept, stayed);
    part(kept, merged, stayed);
    exchange(tx, kept, merged, stayed).await
}

fn differing_labels(one: &Member, other: &Member) -> Vec<String> {
    let differs = |label: &&String| other.details.get(*label).is_some_and(|value| *value != one.details[*label]);
    one.details.keys().filter(differs).cloned().collect()
}

/// Takes over what only the duplicate has. It replaces nothing, so nobody is asked.
fn join(context: &Context, leaving: &Member, staying: &mut Member, kept: &mut Kept) {
    // Every field is named, so that a new one is not forgotten.
    let Member {
        joined_on,
        details,
        not_on_site,
        // Payments stay with whoever made them, and so do the figures of their years. Both are read as the other's.
        dues_paid: _,
        carried_years: _,
        // See `statuses::join`.
        statuses: _,
        // Each is a `Detail`, about which a person is asked.
        number: _,
        number_key: _,
        reading: _,
        note: _,
        ranks: _,
        federation: _,
        // They become aliases.
        name: _,
        aliases: _,
        // The member who stays keeps their own card.
        opening_points: _,
        points_as_of: _,
        newcomer: _,
        guessed: _,
        carried: _,
        undated_points: _,
        // They are about this entry, and not about the person.
        id: _,
        created_at: _,
        import_id: _,
        merged_into: _,
        merged_members: _,
        former_names: _,
        removed: _,
        erased: _,
        erased_on: _,
    } = leaving;

    kept.not_on_site = *not_on_site && !staying.not_on_site;
    staying.not_on_site |= not_on_site;
    // A duplicate is often made at the desk, long after the person joined. One that was only ever a guest never did.
    let joining = |member: &Member| (was_always_a_guest(member), context.club.first_day_of(member));
    kept.joined_on = *joined_on != staying.joined_on && joining(leaving) < joining(staying);
    for (label, value) in details {
        if !staying.details.contains_key(label) {
            staying.details.insert(label.clone(), value.clone());
            kept.detail_labels.push(label.clone());
        }
    }
}

fn was_always_a_guest(member: &Member) -> bool {
    let statuses = &member.statuses;
    statuses.has(&MemberStatus::Guest) && statuses.changes().iter().all(|change| change.status != MemberStatus::Guest)
}

/// Undoes [`join`]. A detail that has been rewritten since stays.
fn part(kept: &Kept, merged: &Member, stayed: &mut Member) {
    stayed.not_on_site &= !kept.not_on_site;
    stayed
        .details
        .retain(|label, value| !kept.detail_labels.contains(label) || merged.details.get(label) != Some(value));
}

pub fn has_exchanged_any(kept: &Kept) -> bool {
    kept.number || kept.reading || kept.note || kept.federation || kept.joined_on || !kept.exchanged_labels.is_empty()
}

/// The next merge then works from a past that is not the member's own.
pub fn has_changed_the_past(kept: &Kept) -> bool {
    kept.joined_on || kept.dated_opening.is_some() || !kept.statuses.is_empty()
}

async fn exchange(tx: &mut WriteTx, kept: &Kept, one: &mut Member, other: &mut Member) -> Result<()> {
    if kept.joined_on {
        std::mem::swap(&mut one.joined_on, &mut other.joined_on);
    }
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
