//! The list of games, and each game's page.

mod changes;
mod form;

use askama::Template;

use self::changes::Change;
pub use self::form::komi_fields;
use super::fields::Fields;
use super::series::series_between;
use super::visit::{Ids, Visit, go_to, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::games;
use crate::club::games::GameQuery;
use crate::club::page::Page;
use crate::club::series::SeriesView;
use crate::club::views::GameView;
use crate::digest::entity_tag;
use crate::ledger::WriteTx;
use crate::model::GameId;
use crate::points::card::NotCounted;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPublic, "/games", list)
        .post(Permission::KeepGames, "/games", record)
        .get(Permission::ReadAudit, "/games/changes", changes)
        .get(Permission::ReadPublic, "/games/{id}", game)
        .post(Permission::KeepGames, "/games/{id}", correct)
        .post(Permission::KeepGames, "/games/{id}/void", void)
        .post(Permission::KeepGames, "/games/{id}/restore", restore);
}

#[derive(Template)]
#[template(path = "games/list.html")]
struct List {
    visit: Visit,
    page: Page<GameView>,
    form: Fields,
}

async fn list(visit: Visit) -> Reply {
    let mut tx = visit.read().await?;
    let fields = &visit.fields;
    let query = GameQuery {
        member: fields.member("member"),
        opponent: fields.member("opponent"),
        from: fields.text("from"),
        to: fields.text("to"),
        event: fields.text("event"),
        series: None,
        import: fields.id("import")?,
        voided: Some(fields.has("voided")),
    };
    let form = Fields::of([("date", visit.today().to_string()), ("board", "19".to_owned())]);
    show(&List { page: games::list(&mut tx, query, fields.paging(50)).await?, form, visit })
}

#[derive(Template)]
#[template(path = "games/game.html")]
struct Game {
    visit: Visit,
    game: GameView,
    form: Fields,
    /// So that a correction made meanwhile is not overwritten.
    tag: String,
    changes: Vec<Change>,
    /// Those that the game may join.
    series: Vec<SeriesView>,
}

async fn game(visit: Visit, Ids(id): Ids<GameId>) -> Reply {
    let mut tx = visit.read().await?;
    let game = games::get(&mut tx, id).await?;
    let changes =
        if tx.may(Permission::ReadAudit) { changes::read(&visit, &mut tx, Some(id)).await?.items } else { Vec::new() };
    let players = game.players.each_ref().map(|player| player.id);
    let can_be_corrected = tx.may(Permission::KeepGames) && !game.facts.voided;
    let series = if can_be_corrected { series_between(&mut tx, players).await? } else { Vec::new() };
    show(&Game { series, form: form::of(&game), tag: entity_tag(&game), game, changes, visit })
}

#[derive(Template)]
#[template(path = "games/changes.html")]
struct Changes {
    visit: Visit,
    page: Page<Change>,
}

async fn changes(visit: Visit) -> Reply {
    let page = changes::read(&visit, &mut visit.read().await?, None).await?;
    show(&Changes { page, visit })
}

fn saved(game: GameView) -> Reply {
    go_to(format!("/games/{}?saved=1", game.facts.id))
}

async fn record(visit: Visit) -> Reply {
    let draft = form::draft(&visit.fields, None)?;
    saved(visit.write(async |tx| games::record(tx, draft).await).await?)
}

async fn correct(visit: Visit, Ids(id): Ids<GameId>) -> Reply {
    let correct = async |tx: &mut WriteTx| {
        let was = games::get(tx, id).await?;
        games::correct(tx, id, form::draft(&visit.fields, Some(&was))?).await
    };
    saved(visit.write(correct).await?)
}

async fn void(visit: Visit, Ids(id): Ids<GameId>) -> Reply {
    saved(visit.write(async |tx| games::void(tx, id).await).await?)
}

async fn restore(visit: Visit, Ids(id): Ids<GameId>) -> Reply {
    saved(visit.write(async |tx| games::restore(tx, id).await).await?)
}
