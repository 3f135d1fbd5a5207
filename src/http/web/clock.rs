//! Mending the dates that a wrong clock gave.

use askama::Template;
use serde::Deserialize;

use super::problem::ask_first;
use super::request::{PageRequest, go_to, show};
use super::troubles::{self, Trouble};
use super::{Pages, Reply};
use crate::club::clock::{self, Doubt};
use crate::http::web::prelude::*;
use crate::input::Day;
use crate::ledger::Context;
use crate::model::Game;
use crate::text::text;

in_the_requests_language!(Clock);

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::KeepGames, path::CLOCK, page).post(Permission::KeepGames, path::CLOCK, move_games).post(
        Permission::KeepGames,
        path::ACCEPT_DATES,
        accept_dates,
    );
}

#[derive(Template)]
#[template(path = "games/clock.html")]
struct Clock {
    request: PageRequest,
    doubt: Option<(Doubt, Trouble)>,
}

impl Clock {
    fn players(&self, game: &Game) -> String {
        game.players().map(|id| self.request.club().member(id).name.as_str()).join(" – ")
    }
}

async fn page(mut request: PageRequest) -> Reply {
    let mut tx = request.read().await?;
    request.context = Some(Context::clone(&tx));
    let doubt = clock::doubt(&mut tx).await?.map(|doubt| {
        let in_words = troubles::of_the_clock(&request, &doubt);
        (doubt, in_words)
    });
    show(&Clock { request, doubt })
}

#[derive(Deserialize)]
struct Move {
    from: Day,
    played_at: Day,
}

async fn move_games(request: PageRequest) -> Reply {
    let Move { from: Day(from), played_at: Day(to) } = request.form()?;
    if !request.answers().sure {
        let (today, from, to) = (
            words::date(request.language, &request.context().today()),
            words::date(request.language, &from),
            words::date(request.language, &to),
        );
        let question = text!(
            "Is today really {today}? If so, these games move from {from} to {to}.",
            "今日は本当に{today}ですか？そうであれば、{from}の対局を{to}に移します。"
        );
        return ask_first(&request, question, text!("Yes, move them", "はい、日付を直す"));
    }
    request.write(async |tx| clock::move_games(tx, from, to).await).await?;
    go_to(path::CLOCK.saved())
}

async fn accept_dates(request: PageRequest) -> Reply {
    if !request.answers().sure {
        let question =
            text!("Leave these games with the dates that they have?", "これらの対局の日付を、このままにしますか？");
        return ask_first(&request, question, text!("Yes, they are right", "はい、このままにする"));
    }
    request.write(async |tx| clock::accept_dates(tx)).await?;
    go_to(path::CLOCK.saved())
}
