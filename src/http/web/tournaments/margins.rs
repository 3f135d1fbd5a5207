//! Asking how games were won, where margins decide places.

use askama::Template;
use serde::{Deserialize, Serialize};

use super::play::way_back;
use crate::club::games;
use crate::error::Error;
use crate::http::display::tournament::Overview;
use crate::http::web::address::Address;
use crate::http::web::posted::required;
use crate::http::web::prelude::*;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::input::field;
use crate::model::{GameId, TournamentId};
use crate::points::result::Margin;
use crate::text::text;
use crate::tournament::Played;

in_the_requests_language!(Margins);

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::KeepGames, path::MARGINS, page).post(Permission::KeepGames, path::GIVE_MARGIN, give);
}

#[derive(Default, Serialize, Deserialize)]
pub struct MarginsQuery {
    /// It has just been entered, and is the only one that is asked about.
    pub game: Option<GameId>,
    /// Of the page on which it was entered.
    pub round: Option<i64>,
    pub from_the_desk: bool,
}

#[derive(Template)]
#[template(path = "tournaments/margins.html")]
struct Margins {
    request: PageRequest,
    overview: Overview,
    query: MarginsQuery,
}

async fn page(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let overview = Overview::read(&mut request.read().await?, id).await?.telling_namesakes_apart();
    show(&Margins { query: request.form()?, request, overview })
}

impl Margins {
    fn games(&self) -> Vec<&Played> {
        let asked = self.query.game.map_or_else(|| self.overview.event.games_with_no_margin(), |game| vec![game]);
        self.overview.event.games.iter().filter(|game| asked.contains(&game.id)).collect()
    }

    fn way_back(&self) -> Address {
        if self.query.from_the_desk {
            path::DESK.into()
        } else {
            way_back(&self.request, self.overview.id(), self.query.game)
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum How {
    Points,
    Resignation,
    Time,
}

#[derive(Deserialize)]
struct MarginForm {
    how: How,
    points: Option<f64>,
}

async fn give(request: PageRequest, Ids((id, game)): Ids<(TournamentId, GameId)>) -> Reply {
    const POINTS: &str = field!(MarginForm.points);
    let (MarginForm { how, points }, query) = (request.form()?, request.form::<MarginsQuery>()?);
    let margin = match how {
        How::Resignation => Margin::Resignation,
        How::Time => Margin::Time,
        How::Points => Margin::score(required(POINTS, points)?).ok_or_else(|| {
            Error::invalid(POINTS, text!("Type the points, such as 3.5.", "3.5 のように、目数を入力してください。"))
        })?,
    };
    request.write(async |tx| games::give_margin(tx, game, margin).await).await?;
    go_to(match query {
        MarginsQuery { from_the_desk: true, .. } => path::DESK.into(),
        MarginsQuery { game: Some(_), .. } => way_back(&request, id, Some(game)),
        MarginsQuery { game: None, .. } => path::MARGINS.of(id),
    })
}
