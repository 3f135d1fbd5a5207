//! Entering teams: from a list or a sheet, which is shown as it was read before anything is entered.

use askama::Template;
use serde::Deserialize;

use crate::club::tournaments::classes;
use crate::club::tournaments::team_lists::{self, EnteredTeams, LIST, ListedTeam};
use crate::http::display::tournament::Overview;
use crate::http::web::posted::required;
use crate::http::web::prelude::*;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::model::TournamentId;

in_the_requests_language!(Preview);

pub fn add_to(pages: &mut Pages) {
    pages.upload(Permission::RunTournaments, path::ENTER_TEAMS, preview_or_enter).post(
        Permission::RunTournaments,
        path::MAKE_UP_TEAMS,
        make_up,
    );
}

#[derive(Template)]
#[template(path = "tournaments/teams.html")]
struct Preview {
    request: PageRequest,
    overview: Overview,
    read: EnteredTeams,
    /// What was read, as a plain list, for the form that enters it.
    list: String,
}

impl Preview {
    fn is_a_reserve(&self, order: &usize) -> bool {
        self.overview.event.settings().team_size.is_some_and(|size| *order as i64 > size)
    }

    fn is_short(&self, team: &ListedTeam) -> bool {
        self.overview.event.settings().team_size > Some(team.players.len() as i64)
    }
}

#[derive(Deserialize)]
struct ListForm {
    list: Option<String>,
}

async fn preview_or_enter(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let bytes = match &request.upload {
        Some(upload) => upload.bytes.to_vec(),
        None => required(LIST, request.form::<ListForm>()?.list)?.into_bytes(),
    };
    let list = tokio::task::block_in_place(|| team_lists::read(request.context(), &bytes))?;
    if request.answers().sure {
        request.write(async |tx| team_lists::enter(tx, id, list).await).await?;
        return go_to(path::ENTRANTS.of(id));
    }
    let (mut tx, as_text) = (request.read().await?, list.as_text());
    let read = team_lists::preview(&mut tx, id, list).await?;
    let overview = Overview::read(&mut tx, id).await?;
    show(&Preview { request, overview, read, list: as_text })
}

async fn make_up(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    request.write(async |tx| classes::make_up_teams(tx, id).await).await?;
    go_to(path::ENTRANTS.of(id))
}
