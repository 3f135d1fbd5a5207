//! Where a member is to sit next.

use serde::Serialize;
use utoipa::ToSchema;

use super::loading;
use crate::access::Permission;
use crate::club::views::{MemberName, member_name};
use crate::error::Result;
use crate::handicap::{Komi, Stones};
use crate::ledger::Tx;
use crate::model::{MemberId, TournamentId, other_than};
use crate::tournament::{Entrant, Format, Pairing};

/// A member's earliest pairing that waits for its result, in one tournament.
#[derive(Debug, Serialize, ToSchema)]
pub struct NextTable {
    pub tournament: TournamentId,
    pub name: String,
    pub format: Format,
    pub round: i64,
    /// Such as "Round 2" or "Final".
    pub round_name: String,
    pub table: i64,
    pub opponent: MemberName,
    pub black: MemberName,
    #[schema(value_type = u32)]
    pub stones: Stones,
    #[schema(value_type = f64)]
    pub komi: Komi,
    pub summary: String,
    /// Where there are teams: the member's, and then the opponent's.
    pub teams: Vec<String>,
    /// There, 1 for the top board.
    pub position: Option<i64>,
}

/// The latest tournament's first.
pub async fn next_tables(tx: &mut Tx, member: MemberId) -> Result<Vec<NextTable>> {
    tx.require(Permission::ReadPublic)?;
    let mut tables = Vec::new();
    for entry in tx.db.entries_of(member).await? {
        tables.extend(next_table(tx, &entry).await?);
    }
    Ok(tables)
}

async fn next_table(tx: &mut Tx, entry: &Entrant) -> Result<Option<NextTable>> {
    let tournament = loading::stored(tx, entry.tournament_id).await?;
    if tournament.finished_at.is_some() {
        return Ok(None);
    }
    let pairing = tx.db.pairings_of(entry).await?.into_iter().find(Pairing::is_open);
    let Some((meeting, pairing)) = pairing.as_ref().and_then(Pairing::meeting).zip(pairing) else { return Ok(None) };
    let opponent: Option<Entrant> = tx.db.get(other_than(entry.id, meeting.players.black_first())).await?;
    let event = loading::event(tx, tournament.clone()).await?;
    let (has_teams, teams) = (event.has_teams(), event.teams());
    Ok(opponent.map(|opponent| NextTable {
        teams: [&entry.team, &opponent.team].into_iter().flatten().filter(|_| has_teams).cloned().collect(),
        position: teams.and_then(|teams| teams.position(pairing.id)),
        tournament: tournament.id,
        name: tournament.name,
        format: tournament.format,
        round: pairing.round,
        round_name: event.round_name(pairing.round, Some(entry.id)).say(tx.language()),
        table: pairing.table_number,
        opponent: member_name(tx, opponent.member_id),
        black: member_name(tx, if pairing.black_id == entry.id { entry.member_id } else { opponent.member_id }),
        stones: pairing.stones,
        komi: pairing.komi,
        summary: meeting.terms().summary(tx.language()),
    }))
}
