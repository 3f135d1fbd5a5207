//! Pairing a round, changing it, and taking it back.

use serde::Deserialize;

use super::play::way_back;
use crate::access::Permission;
use crate::club::tournaments;
use crate::club::tournaments::rounds::{self, RoundDraft};
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to};
use crate::http::web::{Pages, Reply, path};
use crate::model::{EntrantId, PairingId, TournamentId};
use crate::text::text;
use crate::tournament::Impasse;

pub fn add_to(pages: &mut Pages) {
    pages
        .post(Permission::RunTournaments, path::PAIR_ROUND, pair)
        .post(Permission::RunTournaments, path::SWAP, swap)
        .post(Permission::RunTournaments, path::CANCEL_PAIRING, cancel)
        .post(Permission::RunTournaments, path::TAKE_BACK_ROUND, take_back);
}

async fn pair(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let allow_repeats = request.answers().sure;
    let event = tournaments::read(&mut request.read().await?, id).await?;
    if !allow_repeats && event.impasse() == Some(Impasse::RepeatsNeeded) {
        let question = text!(
            "Those who are here cannot be paired again unless some meet a second time. Pair the round all the same?",
            "いまの顔ぶれでは、同じ相手と2度当たる対局ができます。それでも組みますか？"
        );
        return ask_first(&request, question, text!("Yes, with second meetings", "再戦を入れて組む"));
    }
    rounds::add(
        &request.app.ledger,
        &request.app.pairer,
        request.caller(),
        id,
        RoundDraft { allow_repeats, ..RoundDraft::default() },
    )
    .await?;
    go_to(path::TOURNAMENT.of(id))
}

#[derive(Deserialize)]
struct Swap {
    first: EntrantId,
    second: EntrantId,
}

async fn swap(request: PageRequest, Ids((id, round)): Ids<(TournamentId, i64)>) -> Reply {
    let Swap { first, second } = request.form()?;
    request.write(async |tx| rounds::swap(tx, id, round, [first, second], request.answers().confirmed).await).await?;
    go_to(way_back(&request, id, None))
}

#[derive(Deserialize)]
struct Cancellation {
    pairing: PairingId,
    revive: bool,
}

async fn cancel(request: PageRequest, Ids((id, round)): Ids<(TournamentId, i64)>) -> Reply {
    let Cancellation { pairing, revive } = request.form()?;
    request.write(async |tx| rounds::cancel(tx, id, round, pairing, !revive).await).await?;
    go_to(way_back(&request, id, None))
}

async fn take_back(request: PageRequest, Ids((id, round)): Ids<(TournamentId, i64)>) -> Reply {
    if !request.answers().sure {
        let question = text!(
            "Take round {round} back? Any swaps go with it.",
            "{round}回戦の組み合わせを取り消しますか？手で入れ替えた分も消えます。"
        );
        return ask_first(&request, question, text!("Yes, take it back", "組み合わせを取り消す"));
    }
    request.write(async |tx| rounds::take_back(tx, id, round).await).await?;
    go_to(path::TOURNAMENT.of(id))
}
