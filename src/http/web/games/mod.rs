//! The list of games, and each game's page.

mod day;
mod form;
mod slips;

use askama::Template;

pub use self::form::komi_fields;
pub use self::slips::open_slips;
use super::changes::Change;
use super::fields::Fields;
use super::series::series_between;
use super::visit::{Ids, Visit, go_to, show};
use super::{Pages, Reply, changes};
use crate::access::Permission;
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

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPublic, "/games", list)
        .post(Permission::KeepGames, "/games", record)
        .get(Permission::ReadPublic, "/games/{id}", game)
        .post(Permission::KeepGames, "/games/{id}", correct)
        .post(Permission::KeepGames, "/games/{id}/void", void)
        .post(Permission::KeepGames, "/games/{id}/restore", restore);
    day::add_to(pages);
    slips::add_to(pages);
}

#[derive(Template)]
#[template(path = "games/list.html")]
struct List {
    visit: Visit,
    page: Page<GameView>,
    form: Fields,
}

impl List {
    /// A new game has no players yet.
    fn results_by_name(&self) -> Vec<(String, String)> {
        vec![(String::new(), "—".to_owned())]
    }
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
        tournament: None,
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
            results.push((player.id.to_string(), self.visit.fill("{} won", "{}さんの勝ち", &player.name)));
            if self.game.facts.outcome == Outcome::Forfeit {
                let words = self.visit.fill("{} won by forfeit", "{}さんの不戦勝", &player.name);
                results.push((format!("{}+F", player.id), words));
            }
        }
        results
    }
}

async fn game(visit: Visit, Ids(id): Ids<GameId>) -> Reply {
    let mut tx = visit.read().await?;
    let game = games::get(&mut tx, id).await?;
    let mut changes = Vec::new();
    if tx.may(Permission::ReadAudit) {
        let query = AuditQuery { subject: Some(Subject::Game), subject_id: Some(id.into()) };
        changes = changes::read(&visit, &mut tx, query).await?.items;
    }
    let players = game.players.each_ref().map(|player| player.id);
    let may_join_a_series = visit.uses_series() && tx.may(Permission::KeepGames) && !game.facts.voided;
    let series = if may_join_a_series { series_between(&mut tx, players).await? } else { Vec::new() };
    let mut tournaments = Vec::new();
    if let Some(own) = game.facts.tournament {
        tournaments.push((own, tournaments::get(&mut tx, own).await?.name));
    }
    if visit.uses_tournaments() && tx.may(Permission::KeepGames) {
        let others = tournaments::games_due(&mut tx, players).await?.into_iter();
        tournaments.extend(
            others.filter(|due| Some(due.tournament) != game.facts.tournament).map(|due| (due.tournament, due.name)),
        );
    }
    show(&Game { series, tournaments, form: form::of(&game), game, changes, visit })
}

fn saved(game: GameView) -> Reply {
    go_to(format!("/games/{}?saved=1", game.facts.id))
}

async fn record(visit: Visit) -> Reply {
    let draft = form::draft(&visit.context(), &visit.fields, None)?;
    saved(visit.write(async |tx| games::record(tx, draft).await).await?)
}

async fn correct(visit: Visit, Ids(id): Ids<GameId>) -> Reply {
    let correct = async |tx: &mut WriteTx| {
        let was = games::get(tx, id).await?;
        let draft = form::draft(tx, &visit.fields, Some(&was))?;
        games::correct(tx, id, draft).await
    };
    saved(visit.write(correct).await?)
}

async fn void(visit: Visit, Ids(id): Ids<GameId>) -> Reply {
    saved(visit.write(async |tx| games::void(tx, id).await).await?)
}

async fn restore(visit: Visit, Ids(id): Ids<GameId>) -> Reply {
    saved(visit.write(async |tx| games::restore(tx, id).await).await?)
}
