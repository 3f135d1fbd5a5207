//! Who won the tournaments that are finished.

use jiff::civil::Date;
use serde::Serialize;
use utoipa::ToSchema;

use super::loading;
use super::view::name_of;
use crate::access::Permission;
use crate::club::page::{Page, Paging};
use crate::club::views::MemberName;
use crate::error::Result;
use crate::ledger::{Context, Tx};
use crate::model::TournamentId;
use crate::tournament::{Event, Standing, standings};

#[derive(Debug, Serialize, ToSchema)]
pub struct PastWinners {
    pub tournament: TournamentId,
    pub name: String,
    /// Of its last game.
    pub day: Option<Date>,
    /// By class. Several may share a first place.
    pub winners: Vec<Winner>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = TournamentWinner)]
pub struct Winner {
    pub class: Option<String>,
    pub team: Option<String>,
    /// The winner, or those who played for the team.
    pub members: Vec<MemberName>,
}

/// Newest first.
pub async fn list(tx: &mut Tx, paging: Paging) -> Result<Page<PastWinners>> {
    tx.require(Permission::ReadPublic)?;
    let rows = tx.db.past_tournaments(paging.cursor()?, paging.rows()?).await?;
    let Page { items: tournaments, next } = paging.page(rows, |row| row.id)?;
    let mut items = Vec::new();
    for tournament in tournaments {
        let event = loading::event(tx, tournament).await?;
        let (day, winners) = (event.games.iter().map(|game| game.day).max(), winners_of(tx, &event));
        items.push(PastWinners { tournament: event.tournament.id, name: event.tournament.name, day, winners });
    }
    Ok(Page { items, next })
}

fn winners_of(context: &Context, event: &Event) -> Vec<Winner> {
    let mut firsts = standings(event);
    firsts.retain(|standing| standing.honoured_place() == Some(1));
    let team = |standing: &Standing| event.team_of(standing.entrant).filter(|_| event.has_teams());
    let winner = |players: &[Standing]| Winner {
        class: event.class_of(players[0].entrant).map(str::to_owned),
        team: team(&players[0]).map(|(_, name)| name.to_owned()),
        members: players.iter().map(|standing| name_of(context, event, standing.entrant)).collect(),
    };
    firsts.chunk_by(|one, next| team(one).is_some() && team(one) == team(next)).map(winner).collect()
}
