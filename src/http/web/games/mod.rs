//! The list of games, and each game's page.

mod changes;
mod form;

use askama::Template;
use axum::routing::{get, post};

use self::changes::Change;
pub use self::form::komi_fields;
use super::fields::Fields;
use super::series::series_between;
use super::visit::{Ids, go_to, show};
use super::{Pages, Reply, Visit};
use crate::club::games::{GameQuery, GameView};
use crate::club::series::SeriesView;
use crate::club::{Page, entity_tag};
use crate::http::Access;
use crate::points::card::NotCounted;

pub fn add_to(pages: &mut Pages) {
    pages
        .add(Access::Public, "/games", get(list))
        .add(Access::Desk, "/games", post(record))
        .add(Access::Admin, "/games/changes", get(changes))
        .add(Access::Public, "/games/{id}", get(game))
        .add(Access::Desk, "/games/{id}", post(correct))
        .add(Access::Desk, "/games/{id}/void", post(void))
        .add(Access::Desk, "/games/{id}/restore", post(restore));
}

#[derive(Template)]
#[template(path = "games/list.html")]
struct List {
    v: Visit,
    page: Page<GameView>,
    form: Fields,
}

async fn list(v: Visit) -> Reply {
    let fields = &v.fields;
    let query = GameQuery {
        member: fields.member("member"),
        opponent: fields.member("opponent"),
        from: fields.text("from"),
        to: fields.text("to"),
        event: fields.text("event"),
        series: None,
        import: fields.whole("import")?,
        voided: Some(fields.has("voided")),
    };
    let form = Fields::of([("date", v.today().to_string()), ("board", "19".to_owned())]);
    show(&List { page: v.club.games(&v.caller, query, fields.paging(50)).await?, form, v })
}

#[derive(Template)]
#[template(path = "games/game.html")]
struct Game {
    v: Visit,
    game: GameView,
    form: Fields,
    /// So that a correction made meanwhile is not overwritten.
    tag: String,
    changes: Vec<Change>,
    /// Those that the game may join.
    series: Vec<SeriesView>,
}

async fn game(v: Visit, Ids(id): Ids) -> Reply {
    let game = v.club.game(&v.caller, id).await?;
    let changes = if v.is_admin() { changes::read(&v, Some(id)).await?.items } else { Vec::new() };
    let players = game.players.each_ref().map(|player| player.id);
    let series = if v.is_staff() && !game.facts.voided { series_between(&v, players).await? } else { Vec::new() };
    show(&Game { series, form: form::of(&game), tag: entity_tag(&game), game, changes, v })
}

#[derive(Template)]
#[template(path = "games/changes.html")]
struct Changes {
    v: Visit,
    page: Page<Change>,
}

async fn changes(v: Visit) -> Reply {
    show(&Changes { page: changes::read(&v, None).await?, v })
}

fn saved(game: GameView) -> Reply {
    go_to(format!("/games/{}?saved=1", game.facts.id))
}

async fn record(v: Visit) -> Reply {
    v.club.record_game(&v.caller, form::draft(&v.fields, None)?).await.and_then(saved)
}

async fn correct(v: Visit, Ids(id): Ids) -> Reply {
    let draft = form::draft(&v.fields, Some(&v.club.game(&v.caller, id).await?))?;
    v.club.correct_game(&v.caller, id, draft).await.and_then(saved)
}

async fn void(v: Visit, Ids(id): Ids) -> Reply {
    v.club.void_game(&v.caller, id).await.and_then(saved)
}

async fn restore(v: Visit, Ids(id): Ids) -> Reply {
    v.club.restore_game(&v.caller, id).await.and_then(saved)
}
