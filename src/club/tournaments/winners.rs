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
use crate::store::visits::Days;
use crate::tournament::{Event, Standing, Tournament, standings};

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
        items.push(of_one(tx, tournament).await?);
    }
    Ok(Page { items, next })
}

/// Of those whose last game was in these days, the earliest first.
pub async fn within(tx: &mut Tx, days: Days) -> Result<Vec<PastWinners>> {
    tx.require(Permission::ReadPublic)?;
    let mut all = Vec::new();
    for tournament in tx.db.finished_tournaments().await? {
        let finished_on = tournament.finished_at.map(|at| tx.club.calendar.day_of(at));
        if finished_on >= days.first {
            all.push(of_one(tx, tournament).await?);
        }
    }
    all.retain(|past| {
        past.day.is_some() && past.day >= days.first && days.last.is_none_or(|last| past.day <= Some(last))
    });
    all.sort_by_key(|past| (past.day, past.tournament));
    Ok(all)
}

async fn of_one(tx: &mut Tx, tournament: Tournament) -> Result<PastWinners> {
    let event = loading::event(tx, tournament).await?;
    let (day, winners) = (event.games.iter().map(|game| game.day).max(), winners_of(tx, &event));
    Ok(PastWinners { tournament: event.tournament.id, name: event.tournament.name, day, winners })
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
