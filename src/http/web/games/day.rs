//! Typing up a day of paper cards.

use askama::Template;
use jiff::civil::Date;

use crate::access::Permission;
use crate::club::games;
use crate::club::games::{GameDraft, GameQuery};
use crate::club::page::Paging;
use crate::club::views::{GameView, PlayerView};
use crate::http::web::fields::required;
use crate::http::web::visit::{Ids, Visit, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::model::GameId;
use crate::points::result::Outcome;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::KeepGames, "/games/day", page).post(Permission::KeepGames, "/games/day", record).post(
        Permission::KeepGames,
        "/games/day/{id}/void",
        void,
    );
}

#[derive(Template)]
#[template(path = "games/day.html")]
struct Day {
    visit: Visit,
    date: Date,
    /// The one entered last comes first.
    games: Vec<GameView>,
}

async fn page(visit: Visit) -> Reply {
    let date = visit.fields.date("date")?.unwrap_or(visit.today());
    let query = GameQuery { from: Some(date.to_string()), to: Some(date.to_string()), ..GameQuery::default() };
    let mut games = games::list(&mut visit.read().await?, query, Paging::first(1000)).await?.items;
    games.sort_by_key(|game| std::cmp::Reverse(game.facts.id));
    show(&Day { visit, date, games })
}

fn winner_first(game: &GameView) -> [&PlayerView; 2] {
    let [one, other] = &game.players;
    if game.facts.winner == Some(other.id) { [other, one] } else { [one, other] }
}

async fn record(visit: Visit) -> Reply {
    let fields = &visit.fields;
    let date = required("date", fields.date("date")?)?;
    let (winner, loser) = (required("winner", fields.member("winner"))?, required("loser", fields.member("loser"))?);
    let mut draft = GameDraft {
        played_at: Some(Some(date.to_string())),
        rated: Some(!fields.has("friendly")),
        ..fields.new_game()
    };
    if fields.has("jigo") {
        draft.players = Some(vec![winner, loser]);
        draft.outcome = Some(Outcome::Jigo);
    } else {
        draft.winner = Some(winner);
        draft.loser = Some(loser);
    }
    visit.write(async |tx| games::record_from_card(tx, draft).await).await?;
    go_to(format!("/games/day?date={date}"))
}

async fn void(visit: Visit, Ids(id): Ids<GameId>) -> Reply {
    let game = visit.write(async |tx| games::void(tx, id).await).await?;
    go_to(format!("/games/day?date={}&voided={id}", game.facts.date))
}
