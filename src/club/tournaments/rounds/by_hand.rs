//! The organiser's last word: a round as they give it, two players swapped, a game cancelled.

use std::collections::HashSet;

use serde::Deserialize;
use utoipa::ToSchema;

use super::{new_pairing, refusal_for, refuse_unless_paired, replace};
use crate::access::Permission;
use crate::club::lookup;
use crate::club::tournaments::doubts::listed;
use crate::club::tournaments::entrants::entered;
use crate::club::tournaments::view::{name_of, round_view};
use crate::club::tournaments::{RoundView, loading};
use crate::error::{Code, Error, Faults, Refusal, Result};
use crate::ledger::{Context, WriteTx};
use crate::limits;
use crate::model::{ByColor, EntrantId, MemberRef, PairingId, TournamentId};
use crate::text::{Text, text};
use crate::tournament::by_hand::{self, Misfit, NO_SLOT, give_slots};
use crate::tournament::{Event, Format, Impasse, Pairing, Seat, Seated};

/// Whoever is left out is absent. With neither list, the next round is paired by its format.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RoundDraft {
    /// In the order of the tables. Those between two teams are their match, from the top board down.
    pub pairings: Option<Vec<PairingDraft>>,
    /// One for a player whose team has a match is a win over an empty seat. Whoever has withdrawn gets none.
    pub byes: Option<Vec<MemberRef>>,
    /// A Swiss is paired even if some must meet again.
    #[serde(default)]
    pub allow_repeats: bool,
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
    let is_overruled = |impasse: &Impasse| {
        matches!(impasse, Impasse::FieldExhausted | Impasse::RepeatsNeeded) && event.format() != Format::Knockout
    };
    if let Some(impasse) = event.impasse().filter(|impasse| !is_overruled(impasse)) {
        return Err(refusal_for(tx, &event, impasse));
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

/// As [`by_hand::swapped`] has it. One that would make two meet again is refused, unless that is allowed.
pub async fn swap(
    tx: &mut WriteTx,
    id: TournamentId,
    round: i64,
    pair: [EntrantId; 2],
    allow_repeats: bool,
) -> Result<RoundView> {
    let event = event_with(tx, id, round).await?;
    let [one, other] = pair;
    if one == other || !pair.iter().all(|entrant| event.players.contains_key(entrant)) {
        return Err(lookup::same_member().into());
    }
    let Some(mut pairings) = by_hand::swapped(&event, round, pair, tx.today()) else {
        let detail =
            text!("One of the two has a result in this round already.", "どちらかの対局に、すでに結果が入っています。");
        return Err(Error::new(Code::RoundHasResults, detail));
    };
    for pairing in pairings.iter_mut().filter(|pairing| pairing.id == PairingId::default()) {
        pairing.id = tx.ids.next_id();
    }
    give_slots(&event, round, &mut pairings);
    let (before, after) = (event.repeats_in(round), event.with_round(round, &pairings).repeats_in(round));
    if let Some(pair) = after.difference(&before).min().filter(|_| !allow_repeats && event.format() != Format::League) {
        refuse_misfits(tx, &event, round, &pairings)?;
        return Err(Error::new(Code::SecondMeeting, second_meeting(tx, &event, *pair)));
    }
    refuse_misfits(tx, &event, round, &pairings)?;
    replace(tx, event, round, pairings).await
}

fn second_meeting(context: &Context, event: &Event, pair: [EntrantId; 2]) -> Text {
    let (en, ja) = match event.format() {
        Format::Match => {
            let [one, other] = pair.map(|id| name_of(context, event, id).name);
            (format!("{one}, {other}"), format!("{one}さん、{other}さん"))
        }
        _ => listed(context, event, &pair),
    };
    text!(
        "These have met already: {en}. Let them meet again?",
        "{ja}は、この大会ですでに当たっています。もう一度当てますか？"
    )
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
        let seat = Seat { slot: NO_SLOT, third_place: false, who: Seated::Bye(player) };
        let is_there = !event.entrant(player).withdrawn;
        pairings.extend(kept.or_else(|| is_there.then(|| new_pairing(tx, event.tournament.id, round, seat))));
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

fn refuse_misfits(context: &Context, event: &Event, round: i64, pairings: &[Pairing]) -> Result<()> {
    let Some(misfit) = by_hand::misfit(event, round, pairings) else { return Ok(()) };
    let name = |id| name_of(context, event, id).name;
    let message = match misfit {
        Misfit::OfTwoClasses(pair) => {
            let [one, other] = pair.map(name);
            text!("{one} and {other} are in different classes.", "{one}さんと{other}さんは、クラスが違います。")
        }
        Misfit::OfOneTeam(pair) => {
            let [one, other] = pair.map(name);
            text!("{one} and {other} are of one team.", "{one}さんと{other}さんは、同じチームです。")
        }
        Misfit::NoGameLeft(pair) => {
            let (en, ja) = listed(context, event, &pair);
            text!("These have no league game left to play: {en}.", "{ja}のリーグ戦は、もう残っていません。")
        }
        Misfit::NoTeam(player) => return Err(refusal_for(context, event, Impasse::NoTeam(player))),
        Misfit::SecondMatch(player) => {
            let (en, ja) = listed(context, event, &[player]);
            text!("{en} would meet two teams in one round.", "{ja}が、同じ回戦で2つのチームと当たっています。")
        }
        Misfit::TooManyBoards(player) => {
            let ((en, ja), size) = (listed(context, event, &[player]), event.settings().team_size.unwrap_or_default());
            text!("{en} would play on more than {size} boards.", "{ja}の選手が、{size}人を超えています。")
        }
    };
    Err(Error::invalid("pairings", message))
}
