//! Finishing a tournament, with the questions before that, and reopening it.

use askama::Template;
use serde::{Deserialize, Serialize};

use crate::club::tournaments::{self, DoubtKind};
use crate::http::display::tournament::Overview;
use crate::http::web::address::Address;
use crate::http::web::prelude::*;
use crate::http::web::problem::{Answers, ask_which};
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::input::field;
use crate::ledger::WriteTx;
use crate::model::{EntrantId, TournamentId};
use crate::text::{Text, text};
use crate::tournament::{Standing, shared_places, standings};

in_the_requests_language!(Ties);

pub fn add_to(pages: &mut Pages) {
    pages
        .post(Permission::HoldTournaments, path::FINISH_TOURNAMENT, finish)
        .post(Permission::HoldTournaments, path::REOPEN_TOURNAMENT, reopen)
        .get(Permission::RunTournaments, path::SHARED_PLACES, ties)
        .post(Permission::RunTournaments, path::SHARED_PLACES, draw_lots);
}

/// What can be said besides a plain yes.
#[derive(Deserialize)]
pub struct FinishAnswers {
    pub draw_lots: bool,
    give_margins: bool,
    unplace_leavers: bool,
}

async fn finish(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    match request.form()? {
        FinishAnswers { draw_lots: true, .. } => return go_to(ties_address(id, false)),
        FinishAnswers { give_margins: true, .. } => return go_to(path::MARGINS.of(id)),
        FinishAnswers { unplace_leavers: false, .. } if !request.answers().sure => {
            return ask_before_finishing(&request, id).await;
        }
        FinishAnswers { unplace_leavers, .. } => {
            let finish = async |tx: &mut WriteTx| {
                if unplace_leavers {
                    tournaments::leave_leavers_unplaced(tx, id).await?;
                }
                tournaments::finish(tx, id).await
            };
            request.write(finish).await?;
        }
    }
    go_to(path::TOURNAMENT_STANDINGS.of(id))
}

async fn ask_before_finishing(request: &PageRequest, id: TournamentId) -> Reply {
    let mut tx = request.read().await?;
    let (settings, doubts) =
        (tournaments::get(&mut tx, id).await?.settings, tournaments::finish_check(&mut tx, id).await?.doubts);
    let mut lines =
        vec![text!("Finish the tournament, and fix its standings?", "大会を終了して、順位を確定しますか？")];
    lines.extend(doubts.iter().map(|doubt| doubt.words.clone()));
    if !settings.prizes.is_empty() && words::club_shows_points(request.context()) {
        lines.push(text!("The prizes are added to the cards.", "入賞者の持ち点に加点します。"));
    }
    if !settings.promotions.is_empty() {
        lines.push(text!("The ranks that were earned are given.", "認定された方の段級位を更新します。"));
    }
    let offers = [
        (DoubtKind::NoMargin, field!(FinishAnswers.give_margins), text!("Enter the margins first", "先に目数を入れる")),
        (
            DoubtKind::SharedPlace,
            field!(FinishAnswers.draw_lots),
            text!("Part those who are level first", "先に同順位の順番を決める"),
        ),
        (
            DoubtKind::PlacedLeaver,
            field!(FinishAnswers.unplace_leavers),
            text!("Finish, with no place for whoever withdrew", "棄権した方を順位なしにして終了する"),
        ),
    ];
    let offers = offers.into_iter().filter(|(kind, ..)| doubts.iter().any(|doubt| doubt.kind == *kind));
    let mut answers = vec![(field!(Answers.sure), text!("Yes, finish it", "大会を終了する"))];
    answers.extend(offers.map(|(_, field, label)| (field, label)));
    let question = lines.into_iter().reduce(|above, line| {
        Text::new(format_args!("{}\n{}", above.en, line.en), format_args!("{}\n{}", above.ja, line.ja))
    });
    ask_which(request, question.expect("it has a first line"), answers)
}

async fn reopen(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    request.write(async |tx| tournaments::reopen(tx, id).await).await?;
    go_to(path::TOURNAMENT.of(id))
}

#[derive(Serialize, Deserialize)]
struct TiesQuery {
    /// The page for the next tournament has led here, and comes after.
    for_the_next: bool,
}

pub fn ties_address(id: TournamentId, for_the_next: bool) -> Address {
    path::SHARED_PLACES.of(id).showing(&TiesQuery { for_the_next })
}

#[derive(Template)]
#[template(path = "tournaments/ties.html")]
struct Ties {
    request: PageRequest,
    overview: Overview,
    /// Those whom every tie-break leaves level, whether they have lots or not.
    level: Vec<Vec<Standing>>,
    query: TiesQuery,
}

async fn ties(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let overview = Overview::read(&mut request.read().await?, id).await?.telling_namesakes_apart();
    let finished = overview.event.as_finished();
    let mut event = finished.teams().map_or(finished, |teams| teams.event);
    for player in event.players.values_mut() {
        player.entrant.lot = None;
    }
    let level = shared_places(&event, &standings(&event)).into_iter().map(<[_]>::to_vec).collect();
    show(&Ties { query: request.form()?, request, overview, level })
}

#[derive(Deserialize)]
struct Lots {
    entrant: Vec<EntrantId>,
    lot: Vec<Option<i64>>,
    for_the_next: bool,
}

async fn draw_lots(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let Lots { entrant, lot, for_the_next } = request.form()?;
    let lots: Vec<_> = entrant.into_iter().zip(lot).collect();
    request.write(async |tx| tournaments::draw_lots(tx, id, &lots).await).await?;
    go_to(if for_the_next { path::NEXT_TOURNAMENT.of(id) } else { path::TOURNAMENT_STANDINGS.of(id) })
}
