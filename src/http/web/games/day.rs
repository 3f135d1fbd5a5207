//! Typing up a day of paper cards.

use askama::Template;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::club::games::{self, GameDraft, GameQuery};
use crate::club::page::Paging;
use crate::club::views::{GameView, PlayerView};
use crate::http::web::prelude::*;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::input::{Day, TypedMember};
use crate::model::GameId;
use crate::points::result::Outcome;

in_the_requests_language!(PaperCards);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::KeepGames, path::PAPER_CARDS, page)
        .post(Permission::KeepGames, path::PAPER_CARDS, record)
        .post(Permission::KeepGames, path::VOID_PAPER_GAME, void);
}

#[derive(Template)]
#[template(path = "games/day.html")]
struct PaperCards {
    request: PageRequest,
    date: Date,
    /// The one entered last comes first.
    games: Vec<GameView>,
    voided: Option<GameId>,
}

#[derive(Serialize, Deserialize)]
struct DayQuery {
    date: Option<Day>,
    /// The game that has just been voided.
    voided: Option<GameId>,
}

fn show_day(date: Date, voided: Option<GameId>) -> Reply {
    go_to(path::PAPER_CARDS.showing(&DayQuery { date: Some(Day(date)), voided }))
}

async fn page(request: PageRequest) -> Reply {
    let DayQuery { date, voided } = request.form()?;
    let date = date.map_or(request.context().today(), |day| day.0);
    let query = GameQuery { from: Some(date.to_string()), to: Some(date.to_string()), ..GameQuery::default() };
    let mut games = games::list(&mut request.read().await?, query, Paging::first(1000)).await?.items;
    games.sort_by_key(|game| std::cmp::Reverse(game.facts.id));
    show(&PaperCards { request, date, games, voided })
}

fn winner_first(game: &GameView) -> [&PlayerView; 2] {
    let [one, other] = &game.players;
    if game.facts.winner == Some(other.id) { [other, one] } else { [one, other] }
}

#[derive(Deserialize)]
struct CardLine {
    date: Day,
    winner: TypedMember,
    loser: TypedMember,
    jigo: bool,
    friendly: bool,
}

async fn record(request: PageRequest) -> Reply {
    let CardLine { date: Day(date), winner: TypedMember(winner), loser: TypedMember(loser), jigo, friendly } =
        request.form()?;
    let mut draft =
        GameDraft { played_at: Some(Some(date.to_string())), rated: Some(!friendly), ..request.answers().new_game() };
    if jigo {
        draft.players = Some(vec![winner, loser]);
        draft.outcome = Some(Outcome::Jigo);
    } else {
        draft.winner = Some(winner);
        draft.loser = Some(loser);
    }
    request.write(async |tx| games::record_from_card(tx, draft).await).await?;
    show_day(date, None)
}

async fn void(request: PageRequest, Ids(id): Ids<GameId>) -> Reply {
    let game = request.write(async |tx| games::void(tx, id).await).await?;
    show_day(game.facts.date, Some(id))
}
