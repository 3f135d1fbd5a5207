//! Pairing a round, changing it, and taking it back.

use crate::access::Permission;
use crate::club::tournaments::rounds;
use crate::club::tournaments::rounds::RoundDraft;
use crate::http::web::fields::required;
use crate::http::web::problem::ask_first;
use crate::http::web::visit::{Ids, Visit, go_to};
use crate::http::web::{Pages, Reply};
use crate::model::TournamentId;
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages
        .post(Permission::RunTournaments, "/tournaments/{id}/rounds", pair)
        .post(Permission::RunTournaments, "/tournaments/{id}/rounds/{round}/swap", swap)
        .post(Permission::RunTournaments, "/tournaments/{id}/rounds/{round}/cancel", cancel)
        .post(Permission::RunTournaments, "/tournaments/{id}/rounds/{round}/delete", take_back);
}

async fn pair(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    rounds::add(&visit.app.ledger, &visit.caller, id, RoundDraft::default()).await?;
    go_to(format!("/tournaments/{id}"))
}

async fn swap(visit: Visit, Ids((id, round)): Ids<(TournamentId, i64)>) -> Reply {
    let pair = [required("first", visit.fields.id("first")?)?, required("second", visit.fields.id("second")?)?];
    visit.write(async |tx| rounds::swap(tx, id, round, pair).await).await?;
    back_to_the_round(&visit, id)
}

async fn cancel(visit: Visit, Ids((id, round)): Ids<(TournamentId, i64)>) -> Reply {
    let (pairing, is_cancelled) = (required("pairing", visit.fields.id("pairing")?)?, !visit.fields.has("revive"));
    visit.write(async |tx| rounds::cancel(tx, id, round, pairing, is_cancelled).await).await?;
    back_to_the_round(&visit, id)
}

async fn take_back(visit: Visit, Ids((id, round)): Ids<(TournamentId, i64)>) -> Reply {
    if !visit.is_sure() {
        let question = text!(
            "Take round {round} back? Any swaps go with it.",
            "{round}回戦の組み合わせを取り消しますか？手で入れ替えた分も消えます。"
        );
        return ask_first(&visit, question, text!("Yes, take it back", "組み合わせを取り消す"));
    }
    visit.write(async |tx| rounds::take_back(tx, id, round).await).await?;
    go_to(format!("/tournaments/{id}"))
}

fn back_to_the_round(visit: &Visit, id: TournamentId) -> Reply {
    go_to(format!("/tournaments/{id}?round={}", crate::text::or_blank(visit.fields.whole("round").ok().flatten())))
}
