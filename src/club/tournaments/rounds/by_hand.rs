//! The organiser's last word: a round as they give it, two players swapped, a game cancelled.

use std::collections::HashSet;

use serde::Deserialize;
use utoipa::ToSchema;

use super::{new_pairing, refusal_for, refuse_unless_paired, replace};
use crate::access::Permission;
use crate::club::lookup;
use crate::club::tournaments::entrants::entered;
use crate::club::tournaments::view::{name_of, round_view};
use crate::club::tournaments::{RoundView, loading};
use crate::error::{Code, Error, Faults, Refusal, Result};
use crate::ledger::{Context, WriteTx};
use crate::limits;
use crate::model::{ByColor, EntrantId, MemberRef, PairingId, TournamentId, other_than, unordered};
use crate::text::text;
use crate::tournament::{Event, Format, Impasse, Pairing, Seat, Seated, knockout};

/// Whoever is left out is absent. With neither list, the next round is paired by its format.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RoundDraft {
    /// In the order of the tables.
    pub pairings: Option<Vec<PairingDraft>>,
    pub byes: Option<Vec<MemberRef>>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PairingDraft {
    pub black: MemberRef,
    pub white: MemberRef,
    /// With `komi`: by default the tournament's terms. A handicap of 1 is Black with no stones.
    pub stones: Option<i64>,
    pub komi: Option<f64>,
    /// It will not be played, and is 0 for both.
    #[serde(default)]
    pub cancelled: bool,
}

impl RoundDraft {
    pub(super) fn is_empty(&self) -> bool {
        self.pairings.is_none() && self.byes.is_none()
    }
}

pub(super) async fn add(tx: &mut WriteTx, id: TournamentId, draft: RoundDraft) -> Result<RoundView> {
    tx.require(Permission::RunTournaments)?;
    let event = loading::event_to_change(tx, id).await?;
    // By hand, people may meet again.
    let is_overruled = |impasse: &Impasse| *impasse == Impasse::FieldExhausted && event.format() != Format::Knockout;
    if let Some(impasse) = event.impasse().filter(|impasse| !is_overruled(impasse)) {
        return Err(refusal_for(impasse));
    }
    let round = event.rounds_paired() + 1;
    let pairings = as_given(tx, &event, round, draft)?;
    replace(tx, event, round, pairings).await
}

/// A pairing that has its result must be among them, and stays as it is.
pub async fn set(tx: &mut WriteTx, id: TournamentId, round: i64, draft: RoundDraft) -> Result<RoundView> {
    let event = event_with(tx, id, round).await?;
    tx.caller.expects(&round_view(tx, &event, round))?;
    let pairings = as_given(tx, &event, round, draft)?;
    replace(tx, event, round, pairings).await
}

/// Each takes the other's seat. Two who have no opponent play each other, and two at one table change colours.
pub async fn swap(tx: &mut WriteTx, id: TournamentId, round: i64, pair: [EntrantId; 2]) -> Result<RoundView> {
    let event = event_with(tx, id, round).await?;
    let [one, other] = pair;
    if one == other || !pair.iter().all(|entrant| event.players.contains_key(entrant)) {
        return Err(lookup::same_member().into());
    }
    let (referee, mut pairings) = (event.referee(round), event.round(round).cloned().collect::<Vec<_>>());
    let is_theirs = |pairing: &Pairing| pairing.has(one) || pairing.has(other);
    if pairings.iter().any(|pairing| is_theirs(pairing) && pairing.game_id.is_some()) {
        let detail =
            text!("One of the two has a result in this round already.", "どちらかの対局に、すでに結果が入っています。");
        return Err(Error::new(Code::RoundHasResults, detail));
    }
    let byes = pairings.iter().filter(|pairing| is_theirs(pairing) && pairing.white_id.is_none()).count();
    let are_free = pairings.iter().filter(|pairing| is_theirs(pairing)).count() == byes;
    if are_free && (event.format() != Format::Knockout || byes < 2) {
        let bye = pairings.iter().find(|pairing| is_theirs(pairing)).map(|bye| bye.slot);
        pairings.retain(|pairing| !is_theirs(pairing));
        let slot = bye.unwrap_or(NO_SLOT);
        pairings.push(new_pairing(
            tx,
            id,
            round,
            Seat { slot, third_place: false, who: Seated::Game(referee.meeting(pair)) },
        ));
        give_slots(&event, round, &mut pairings);
    } else {
        let swapped = |player| if pair.contains(&player) { other_than(player, pair) } else { player };
        for pairing in pairings.iter_mut().filter(|pairing| is_theirs(pairing)) {
            match pairing.players().map(|players| players.map(swapped)) {
                Some(players) if pairing.has(one) && pairing.has(other) => {
                    pairing.set_meeting(referee.given(players, None, None));
                }
                Some(players) => pairing.set_meeting(referee.meeting(players.black_first())),
                None => pairing.black_id = swapped(pairing.black_id),
            }
            pairing.cancelled = false;
        }
    }
    refuse_misfits(tx, &event, round, &pairings)?;
    replace(tx, event, round, pairings).await
}

/// Or, with `false`, lets it be played after all.
pub async fn cancel(
    tx: &mut WriteTx,
    id: TournamentId,
    round: i64,
    pairing: PairingId,
    cancelled: bool,
) -> Result<RoundView> {
    let event = event_with(tx, id, round).await?;
    let mut pairings: Vec<Pairing> = event.round(round).cloned().collect();
    let Some(pairing) = pairings.iter_mut().find(|own| own.id == pairing && own.game_id.is_none()) else {
        let detail = text!(
            "This game has its result, or is no longer paired.",
            "この対局は、結果が入っているか、組み合わせが変わっています。"
        );
        return Err(Error::new(Code::RoundHasResults, detail));
    };
    pairing.cancelled = cancelled;
    refuse_misfits(tx, &event, round, &pairings)?;
    replace(tx, event, round, pairings).await
}

async fn event_with(tx: &mut WriteTx, id: TournamentId, round: i64) -> Result<Event> {
    tx.require(Permission::RunTournaments)?;
    let event = loading::event_to_change(tx, id).await?;
    refuse_unless_paired(&event, round).map(|()| event)
}

fn as_given(tx: &mut WriteTx, event: &Event, round: i64, draft: RoundDraft) -> Result<Vec<Pairing>> {
    let (referee, mut seated, mut pairings) = (event.referee(round), HashSet::new(), Vec::new());
    let mut seat = |context: &Context, field: &str, member: &MemberRef| {
        let entrant = entered(context, event, field, lookup::id(context, field, member)?)?;
        if !seated.insert(entrant) {
            let name = name_of(context, event, entrant).name;
            let detail = text!("{name} is in this round twice.", "{name}さんが、この回戦に2回入っています。");
            return Err(Refusal::new(Code::PairedTwice, detail).at(field).into());
        }
        Ok::<_, Error>(entrant)
    };
    for given in draft.pairings.unwrap_or_default() {
        let players =
            ByColor { black: seat(tx, "pairings", &given.black)?, white: seat(tx, "pairings", &given.white)? };
        let mut faults = Faults::default();
        let handicap = faults.check("stones", given.stones, |stones| limits::stones(stones).map(|_| stones as u32));
        let komi = faults.check("komi", given.komi, limits::komi);
        faults.finish()?;

        let meeting = referee.given(players, handicap, komi);
        let is_theirs = |pairing: &&Pairing| pairing.has(players.black) && pairing.has(players.white);
        let mut theirs: Vec<Pairing> = event.round(round).filter(is_theirs).cloned().collect();
        if theirs.is_empty() {
            theirs.push(new_pairing(
                tx,
                event.tournament.id,
                round,
                Seat { slot: NO_SLOT, third_place: false, who: Seated::Game(meeting) },
            ));
        }
        for pairing in theirs.iter_mut().filter(|pairing| pairing.game_id.is_none()) {
            let has_other_terms = handicap.is_some_and(|given| given != pairing.stones.count())
                || komi.is_some_and(|given| given != pairing.komi);
            if pairing.players() != Some(players) || has_other_terms {
                pairing.set_meeting(meeting);
            }
            pairing.cancelled = given.cancelled;
        }
        pairings.extend(theirs);
    }
    for member in draft.byes.unwrap_or_default() {
        let player = seat(tx, "byes", &member)?;
        let kept = event.round(round).find(|pairing| pairing.has(player) && pairing.white_id.is_none()).cloned();
        let new = || {
            new_pairing(
                tx,
                event.tournament.id,
                round,
                Seat { slot: NO_SLOT, third_place: false, who: Seated::Bye(player) },
            )
        };
        pairings.push(kept.unwrap_or_else(new));
    }
    if pairings.is_empty() {
        return Err(Error::invalid(
            "pairings",
            text!("A round needs a pairing or a bye.", "対局か不戦勝を、1つ以上指定してください。"),
        ));
    }
    give_slots(event, round, &mut pairings);
    refuse_misfits(tx, event, round, &pairings)?;
    Ok(pairings)
}

const NO_SLOT: i64 = -1;

/// In a bracket a new pairing stands where its players' last games lead. Otherwise it takes the first free slot.
fn give_slots(event: &Event, round: i64, pairings: &mut [Pairing]) {
    let classes = if event.format() == Format::Knockout { event.classes() } else { Vec::new() };
    let mut last_matches: Vec<_> = classes.iter().flat_map(|(_, class)| knockout::matches(event, class)).collect();
    last_matches.retain(|bracket_match| bracket_match.first().round == round - 1);
    for index in 0..pairings.len() {
        let pairing = &pairings[index];
        if pairing.slot != NO_SLOT {
            continue;
        }
        let has_lost = |player| last_matches.iter().any(|bracket_match| bracket_match.loser() == Some(player));
        let third_place = pairing.white_id.is_some() && pairing.seated().all(has_lost);
        let led_to = last_matches
            .iter()
            .find(|bracket_match| bracket_match.first().has(pairing.black_id))
            .map(|bracket_match| bracket_match.first().slot / 2);
        let taken = slots_taken(event, pairings, pairing.black_id);
        let slot = led_to.into_iter().chain(0..).find(|slot| third_place || !taken.contains(slot));
        pairings[index].third_place = third_place;
        pairings[index].slot = slot.expect("some slot is free");
    }
}

fn slots_taken(event: &Event, pairings: &[Pairing], by_class_of: EntrantId) -> HashSet<i64> {
    let is_of_the_class = |pairing: &&Pairing| event.class_of(pairing.black_id) == event.class_of(by_class_of);
    pairings.iter().filter(|pairing| !pairing.third_place).filter(is_of_the_class).map(|pairing| pairing.slot).collect()
}

/// Refuses a game that its format could not count.
fn refuse_misfits(context: &Context, event: &Event, round: i64, pairings: &[Pairing]) -> Result<()> {
    let is_waiting_already = |pair| {
        event
            .round(round)
            .any(|own| own.is_open() && own.players().map(|players| unordered(players.black_first())) == Some(pair))
    };
    for players in pairings.iter().filter(|pairing| pairing.is_open()).filter_map(Pairing::players) {
        let pair = unordered(players.black_first());
        let [one, other] = pair.map(|id| name_of(context, event, id).name);
        let message = match event.format() {
            Format::Swiss | Format::Mcmahon | Format::Season => continue,
            _ if event.class_of(pair[0]) != event.class_of(pair[1]) => {
                text!("{one} and {other} are in different classes.", "{one}さんと{other}さんは、クラスが違います。")
            }
            Format::Match if event.entrant(pair[0]).team == event.entrant(pair[1]).team => {
                text!("{one} and {other} are of one team.", "{one}さんと{other}さんは、同じチームです。")
            }
            Format::League if !is_waiting_already(pair) && event.games_owed(pair) == 0 => {
                text!(
                    "{one} and {other} have no league game left to play.",
                    "{one}さんと{other}さんのリーグ戦は、もう残っていません。"
                )
            }
            _ => continue,
        };
        return Err(Error::invalid("pairings", message));
    }
    Ok(())
}
