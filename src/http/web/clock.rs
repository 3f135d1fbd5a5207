//! Mending the dates that a wrong clock gave.

use askama::Template;

use super::fields::required;
use super::problem::ask_first;
use super::troubles::Trouble;
use super::visit::{Visit, go_to, show};
use super::{Pages, Reply, troubles};
use crate::access::Permission;
use crate::club::clock;
use crate::club::clock::Doubt;
use crate::model::Game;
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::KeepGames, "/games/clock", page)
        .post(Permission::KeepGames, "/games/clock", move_games)
        .post(Permission::KeepGames, "/games/clock/accept", accept_dates);
}

#[derive(Template)]
#[template(path = "games/clock.html")]
struct Clock {
    visit: Visit,
    doubt: Option<(Doubt, Trouble)>,
}

impl Clock {
    fn players(&self, game: &Game) -> String {
        game.players().map(|id| self.visit.club().member(id).name.as_str()).join(" – ")
    }
}

async fn page(mut visit: Visit) -> Reply {
    let mut tx = visit.read().await?;
    visit.club = Some(tx.club.clone());
    let doubt = clock::doubt(&mut tx).await?.map(|doubt| {
        let in_words = troubles::of_the_clock(&visit, &doubt);
        (doubt, in_words)
    });
    show(&Clock { visit, doubt })
}

async fn move_games(visit: Visit) -> Reply {
    let (from, to) =
        (required("from", visit.fields.date("from")?)?, required("played_at", visit.fields.date("played_at")?)?);
    if !visit.is_sure() {
        let (today, from, to) = (visit.date(&visit.today()), visit.date(&from), visit.date(&to));
        let question = text!(
            "Is today really {today}? If so, these games move from {from} to {to}.",
            "今日は本当に{today}ですか？そうであれば、{from}の対局を{to}に移します。"
        );
        return ask_first(&visit, question, text!("Yes, move them", "はい、日付を直す"));
    }
    visit.write(async |tx| clock::move_games(tx, from, to).await).await?;
    go_to("/games/clock?saved=1")
}

async fn accept_dates(visit: Visit) -> Reply {
    if !visit.is_sure() {
        let question =
            text!("Leave these games with the dates that they have?", "これらの対局の日付を、このままにしますか？");
        return ask_first(&visit, question, text!("Yes, they are right", "はい、このままにする"));
    }
    visit.write(async |tx| clock::accept_dates(tx)).await?;
    go_to("/games/clock?saved=1")
}
