//! Pairing a round, and taking it back.

mod by_hand;

use std::collections::HashMap;

use serde_json::json;

use crate::error::Code;

pub use self::by_hand::{RoundDraft, cancel, set, swap};
use super::results::refuse_while_under_way;
use super::view::{name_of, round_view};
use super::{RoundView, loading};
use crate::access::{Caller, Permission};
use crate::error::{Error, Result};
use crate::ledger::{Context, Ledger, Tx, WriteTx};
use crate::model::{Action, MemberId, Target, TournamentId, unordered};
use crate::text::text;
use crate::tournament::{Event, Format, Impasse, Pairing, Seat, mending, next_round};

pub async fn get(tx: &mut Tx, id: TournamentId, round: i64) -> Result<RoundView> {
    let event = super::read(tx, id).await?;
    refuse_unless_paired(&event, round)?;
    Ok(round_view(tx, &event, round))
}

/// Lets one round be paired at a time, so that those who ask for the same round together have it paired once.
#[derive(Default)]
pub struct Pairer(tokio::sync::Mutex<()>);

/// Adds the next round: as it is given, or if it is not, as the format pairs it.
///
/// A large field takes a while to pair, so that is done before it is this caller's turn to write. The round is stored
/// only if the tournament is then still just as it was.
pub async fn add(
    ledger: &Ledger,
    pairer: &Pairer,
    caller: &Caller,
    id: TournamentId,
    draft: RoundDraft,
) -> Result<RoundView> {
    if !draft.is_empty() {
        return ledger.write(caller, async |tx| by_hand::add(tx, id, draft).await).await;
    }
    let seen = event_to_pair(ledger, caller, id).await;
    let _turn = pairer.0.lock().await;
    // A refusal waits for the writer, which may find that this very request has been answered before.
    let planned = async { plan(ledger, caller, seen?.0, draft.allow_repeats).await }.await;
    let store = async |tx: &mut WriteTx| {
        let (seen, seats) = planned?;
        let event = loading::event_to_change(tx, id).await?;
        if event != seen {
            return Err(changed_meanwhile());
        }
        let round = event.rounds_paired() + 1;
        let pairings = seats.into_iter().map(|seat| new_pairing(tx, id, round, seat)).collect();
        replace(tx, event, round, pairings).await
    };
    ledger.write(caller, store).await
}

fn changed_meanwhile() -> Error {
    let detail = text!(
        "The tournament changed while this round was being paired, perhaps because another desk has paired it. Look at it again.",
        "組み合わせている間に、大会の内容が変わりました。ほかの端末で組んだのかもしれません。画面を確かめてください。"
    );
    Error::new(Code::TournamentChanged, detail)
}

async fn event_to_pair(ledger: &Ledger, caller: &Caller, id: TournamentId) -> Result<(Event, Context)> {
    let mut tx = ledger.read(caller).await?;
    tx.require(Permission::RunTournaments)?;
    Ok((loading::event_to_change(&mut tx, id).await?, Context::clone(&tx)))
}

async fn plan(ledger: &Ledger, caller: &Caller, seen: Event, allow_repeats: bool) -> Result<(Event, Vec<Seat>)> {
    let (event, context) = event_to_pair(ledger, caller, seen.tournament.id).await?;
    if event.pairings != seen.pairings {
        return Err(changed_meanwhile());
    }
    let (sender, receiver) = tokio::sync::oneshot::channel();
    // On a thread of its own, because the matching library keeps its memory for as long as its thread lives.
    std::thread::spawn(move || sender.send((next_round(&event, allow_repeats), event)).ok());
    let (seats, event) = receiver.await.expect("pairing does not panic");
    let seats = seats.map_err(|impasse| refusal_for(&context, &event, impasse))?;
    Ok((event, seats))
}

/// Once the rule has changed: makes the games for third place that are due, or takes back those not played.
pub(super) async fn follow_the_rule_for_third_place(tx: &mut WriteTx, id: TournamentId) -> Result<()> {
    let event = loading::event_to_change(tx, id).await?;
    let missing = mending::missing_games_for_third_place(&event);
    for round in (2..=event.rounds_paired()).filter(|_| event.format() == Format::Knockout) {
        let has_begun = |own: &Pairing| {
            let is_of_the_class = |other: &&Pairing| event.class_of(other.black_id) == event.class_of(own.black_id);
            event.round(round).filter(is_of_the_class).any(|other| other.third_place && other.game_id.is_some())
        };
        let stays = |pairing: &&Pairing| !pairing.third_place || event.settings().third_place || has_begun(pairing);
        let mut pairings: Vec<Pairing> = event.round(round).filter(stays).cloned().collect();
        pairings
            .extend(missing.iter().filter(|(own, _)| *own == round).map(|&(_, seat)| new_pairing(tx, id, round, seat)));
        if !event.round(round).eq(&pairings) {
            replace(tx, event.clone(), round, pairings).await?;
        }
    }
    Ok(())
}

/// Only the last, and only while it has no result.
pub async fn take_back(tx: &mut WriteTx, id: TournamentId, round: i64) -> Result<()> {
    tx.require(Permission::RunTournaments)?;
    let event = loading::event_to_change(tx, id).await?;
    refuse_unless_paired(&event, round)?;
    tx.caller.expects(&round_view(tx, &event, round))?;
    if round < event.rounds_paired() {
        let detail = text!("Only the last round can be taken back.", "取り消せるのは、最後に組んだ回戦だけです。");
        return Err(Error::new(Code::RoundNotLast, detail));
    }
    replace(tx, event, round, Vec::new()).await.map(drop)
}

fn refuse_unless_paired(event: &Event, round: i64) -> Result<()> {
    if (1..=event.rounds_paired()).contains(&round) {
        return Ok(());
    }
    Err(Error::new(
        Code::RoundNotFound,
        text!("Round {round} has not been paired.", "{round}回戦は、まだ組まれていません。"),
    ))
}

pub fn refusal_for(context: &Context, event: &Event, impasse: Impasse) -> Error {
    let (code, detail) = match impasse {
        Impasse::NoRounds => (Code::NoRounds, text!("A season has no rounds.", "期間戦には組み合わせがありません。")),
        Impasse::TooFewPlayers => (
            Code::TooFewEntrants,
            text!("No two entrants are there who could play.", "対局できる参加者が、2人そろっていません。"),
        ),
        Impasse::ResultsMissing(open) => (
            Code::ResultsMissing,
            text!(
                "The next round waits for every result: {open} to go. A game that will not be played can be cancelled.",
                "結果が入っていない対局が{open}局あります。すべて入れてから、次を組んでください。打たない対局は中止にできます。"
            ),
        ),
        Impasse::AllPlayed(rounds) => (
            Code::AllRoundsPaired,
            text!(
                "All {rounds} rounds have been paired. For another, raise the number in its settings.",
                "予定の{rounds}回戦は、すべて組んであります。続けるときは、大会の設定で回戦数を増やしてください。"
            ),
        ),
        Impasse::FieldExhausted => (
            Code::NoMoreRounds,
            text!(
                "This field allows no more rounds: everyone has met whom they can.",
                "組める対局は、すべて組んであります。この人数では、これ以上の回戦は組めません。"
            ),
        ),
        Impasse::RepeatsNeeded => (
            Code::NoMoreRounds,
            text!(
                "Those who are there cannot be paired again unless some meet a second time. To allow that, send allow_repeats.",
                "いまの顔ぶれでは、同じ相手と2度当たらずには組めません。それでも組むときは、allow_repeats を指定してください。"
            ),
        ),
        Impasse::NoTeam(entrant) => {
            let name = name_of(context, event, entrant).name;
            let detail = text!(
                "{name} is in no team. Put them in one, or take them out.",
                "{name}さんが、どのチームにも入っていません。「参加者」でチームに入れるか、参加者から外してください。"
            );
            (Code::NoTeam, detail)
        }
        Impasse::NotTwoTeams => (
            Code::NotTwoTeams,
            text!(
                "Put every entrant in one of just two teams, and spell each team's name one way.",
                "参加者全員を、2つのチームのどちらかに入れてください。チーム名が1字でも違うと、別のチームになります。"
            ),
        ),
    };
    Error::new(code, detail)
}

fn new_pairing(tx: &mut WriteTx, tournament_id: TournamentId, round: i64, seat: Seat) -> Pairing {
    Pairing { id: tx.ids.next_id(), ..Pairing::new(tournament_id, round, seat, tx.today()) }
}

/// The one way in which a round is stored. Its tables are numbered in the order given.
async fn replace(tx: &mut WriteTx, mut event: Event, round: i64, mut pairings: Vec<Pairing>) -> Result<RoundView> {
    let earlier: Vec<Pairing> = event.round(round).cloned().collect();
    let gone: Vec<&Pairing> =
        earlier.iter().filter(|was| pairings.iter().all(|pairing| pairing.id != was.id)).collect();
    if let Some(Pairing { table_number: table, .. }) = gone.iter().find(|pairing| pairing.game_id.is_some()) {
        let detail = text!(
            "Table {table} of round {round} has its result. Void that game first.",
            "{round}回戦の{table}番の対局には、結果が入っています。先にその結果を取り消してください。"
        );
        return Err(Error::new(Code::RoundHasResults, detail));
    }
    let is_revived = |is: &Pairing| !is.cancelled && earlier.iter().any(|was| was.id == is.id && was.cancelled);
    if event.format() == Format::Knockout && round < event.rounds_paired() && pairings.iter().any(is_revived) {
        let detail = text!(
            "The next round was paired without this game's winner. Take that round back first.",
            "次の回戦は、この対局の勝者を入れずに組んであります。先にその組み合わせを取り消してください。"
        );
        return Err(Error::new(Code::RoundNotLast, detail));
    }
    // A replay is at the table of its first game.
    let mut tables = HashMap::new();
    for pairing in &mut pairings {
        let next = tables.len() as i64 + 1;
        let table = pairing.players().map(|players| *tables.entry(unordered(players.black_first())).or_insert(next));
        pairing.table_number = table.unwrap_or(0);
    }
    loading::freeze_if_beginning(tx, &event, None).await?;
    tx.db.delete::<Pairing>(&gone.iter().map(|pairing| pairing.id).collect::<Vec<_>>()).await?;
    tx.db.save(&pairings).await?;

    let changed =
        earlier.iter().filter(|was| !pairings.contains(was)).chain(pairings.iter().filter(|is| !earlier.contains(is)));
    for entrant in changed.flat_map(Pairing::seated) {
        tx.log_change(Action::Update, entrant);
    }
    let logged = |pairings: &[Pairing]| {
        let members = |pairing: &Pairing| pairing.seated().map(|id| event.entrant(id).member_id).collect::<Vec<_>>();
        (!pairings.is_empty())
            .then(|| json!({"round": round, "seated": pairings.iter().map(members).collect::<Vec<_>>()}))
    };
    let action = match (earlier.is_empty(), pairings.is_empty()) {
        (true, _) => Action::Create,
        (_, true) => Action::Delete,
        _ => Action::Update,
    };
    tx.audit(action, Target::rounds(event.tournament.id), logged(&earlier), logged(&pairings));

    event.pairings.retain(|pairing| pairing.round != round);
    event.pairings.extend(pairings);
    event.pairings.sort_by_key(|pairing| (pairing.round, pairing.table_number, pairing.id));
    let loses_its_place = |members: [MemberId; 2]| {
        let [Some(one), Some(other)] = members.map(|member| Some(event.entrant_of(member)?.id)) else { return false };
        earlier.iter().any(|was| was.is_open() && was.has(one) && was.has(other)) && !event.owes_a_game([one, other])
    };
    refuse_while_under_way(tx, event.tournament.id, loses_its_place).await?;
    Ok(round_view(tx, &event, round))
}
