//! The list of games, and each game's page.

mod day;
mod form;
mod slips;
mod terms;
mod undoing;

use askama::Template;
use serde::Deserialize;

use crate::http::web::prelude::*;
use crate::input::TypedMember;
use crate::model::ImportId;

pub use self::slips::ToSettle;
pub use self::terms::{ShownTerms, TypedTerms};
pub use self::undoing::undo_or_ask;
use super::changes::Change;
use super::request::{Ids, PageRequest, go_to, show};
use super::series::series_between;
use super::{Pages, Reply, changes};
use crate::club::audit::AuditQuery;
use crate::club::games::GameQuery;
use crate::club::page::Page;
use crate::club::series::SeriesView;
use crate::club::views::GameView;
use crate::club::{games, tournaments};
use crate::ledger::WriteTx;
use crate::model::{GameId, Subject, TournamentId};
use crate::points::card::NotCounted;
use crate::points::result::Outcome;

in_the_requests_language!(List, Game);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPublic, path::GAMES, list)
        .post(Permission::KeepGames, path::GAMES, record)
        .get(Permission::ReadPublic, path::GAME, game)
        .post(Permission::KeepGames, path::GAME, correct)
        .post(Permission::KeepGames, path::VOID_GAME, void)
        .post(Permission::KeepGames, path::RESTORE_GAME, restore);
    day::add_to(pages);
    slips::add_to(pages);
}

#[derive(Template)]
#[template(path = "games/list.html")]
struct List {
    request: PageRequest,
    page: Page<GameView>,
    form: Fields,
}

impl List {
    /// A new game has no players yet.
    fn results_by_name(&self) -> Vec<(String, String)> {
        vec![(String::new(), "—".to_owned())]
    }
}

#[derive(Deserialize)]
struct Filter {
    member: Option<TypedMember>,
    opponent: Option<TypedMember>,
    from: Option<String>,
    to: Option<String>,
    event: Option<String>,
    import: Option<ImportId>,
    voided: bool,
}

async fn list(request: PageRequest) -> Reply {
    let mut tx = request.read().await?;
    let Filter { member, opponent, from, to, event, import, voided } = request.form()?;
    let (member, opponent) = (member.map(Into::into), opponent.map(Into::into));
    let query =
        GameQuery { member, opponent, from, to, event, series: None, tournament: None, import, voided: Some(voided) };
    let form = form::for_a_new_game(request.context().today());
    show(&List { page: games::list(&mut tx, query, request.paging(50)).await?, form, request })
}

#[derive(Template)]
#[template(path = "games/game.html")]
struct Game {
    request: PageRequest,
    game: GameView,
    form: Fields,
    changes: Vec<Change>,
    /// Those that the game may join.
    series: Vec<SeriesView>,
    /// Its own, and those in which its players owe a game. Each with its name.
    tournaments: Vec<(TournamentId, String)>,
}

impl Game {
    fn own_tournament(&self) -> Option<&(TournamentId, String)> {
        self.tournaments.iter().find(|(id, _)| Some(*id) == self.game.facts.tournament)
    }

    /// Each with its value for the form.
    fn results_by_name(&self) -> Vec<(String, String)> {
        let mut results = Vec::new();
        for player in &self.game.players {
            results.push((player.id.to_string(), term::SOMEONE_WON.get(self.lang()).fill(&player.name)));
            if self.game.facts.outcome == Outcome::Forfeit {
                let words = term::SOMEONE_WON_BY_FORFEIT.get(self.lang()).fill(&player.name);
                results.push((format!("{}+F", player.id), words));
            }
        }
        results
    }
}

async fn game(request: PageRequest, Ids(id): Ids<GameId>) -> Reply {
    let mut tx = request.read().await?;
    let game = games::get(&mut tx, id).await?;
    let mut changes = Vec::new();
    if tx.may(Permission::ReadAudit) {
        let query = AuditQuery { subject: Some(Subject::Game), subject_id: Some(id.into()) };
        changes = changes::read(&request, &mut tx, query).await?.items;
    }
    let players = game.players.each_ref().map(|player| player.id);
    let may_join_a_series = request.uses(Feature::Series) && tx.may(Permission::KeepGames) && !game.facts.voided;
    let series = if may_join_a_series { series_between(&mut tx, players).await? } else { Vec::new() };
    let mut tournaments = Vec::new();
    if let Some(own) = game.facts.tournament {
        tournaments.push((own, tournaments::get(&mut tx, own).await?.name));
    }
    if request.uses(Feature::Tournaments) && tx.may(Permission::KeepGames) {
        let others = tournaments::games_due(&mut tx, players).await?.into_iter();
        tournaments.extend(
            others.filter(|due| Some(due.tournament) != game.facts.tournament).map(|due| (due.tournament, due.name)),
        );
    }
    show(&Game { series, tournaments, form: form::of(&game), game, changes, request })
}

fn saved(game: GameView) -> Reply {
    go_to(path::GAME.of(game.facts.id).saved())
}

async fn record(request: PageRequest) -> Reply {
    let draft = form::draft(request.context(), &request.fields, None)?;
    saved(request.write(async |tx| games::record(tx, draft).await).await?)
}

async fn correct(request: PageRequest, Ids(id): Ids<GameId>) -> Reply {
    let correct = async |tx: &mut WriteTx| {
        let was = games::get(tx, id).await?;
        let draft = form::draft(tx, &request.fields, Some(&was))?;
        games::correct(tx, id, draft).await
    };
    saved(request.write(correct).await?)
}

async fn void(request: PageRequest, Ids(id): Ids<GameId>) -> Reply {
    saved(request.write(async |tx| games::void(tx, id).await).await?)
}

async fn restore(request: PageRequest, Ids(id): Ids<GameId>) -> Reply {
    saved(request.write(async |tx| games::restore(tx, id).await).await?)
}
