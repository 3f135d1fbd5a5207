//! A tournament and its parts as callers see them. All of it is for whoever may read the games.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::club::views::{MemberName, member_name};
use crate::error::Result;
use crate::handicap::{Komi, Stones};
use crate::ledger::{Context, Tx};
use crate::model::{EntrantId, GameId, PairingId, TournamentId};
use crate::points::club_time::ClubTime;
use crate::points::ranks::ClubRank;
use crate::tournament::{Event, Format, Pairing, Score, Settings, Standing, Tournament};

/// Its settings have the defaults filled in.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Tournament)]
pub struct TournamentView {
    pub id: TournamentId,
    pub name: String,
    pub format: Format,
    pub finished: bool,
    pub entrant_count: i64,
    pub rounds_paired: i64,
    pub created_at: ClubTime,
    #[serde(flatten)]
    pub settings: Settings,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = Entrant)]
pub struct EntrantView {
    pub tournament: TournamentId,
    pub member: MemberName,
    /// Given by hand, or else by the bands.
    pub class: Option<String>,
    pub team: Option<String>,
    pub club: Option<String>,
    pub seed: Option<i64>,
    /// 0 but under McMahon.
    #[schema(value_type = f64)]
    pub start_score: Score,
    pub absent: Vec<i64>,
    pub withdrawn: bool,
    /// With `rank`: what the terms go by.
    pub points: i64,
    #[schema(value_type = String)]
    pub rank: ClubRank,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Round)]
pub struct RoundView {
    pub round: i64,
    pub byes: Vec<MemberName>,
    /// By table.
    pub pairings: Vec<PairingView>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Pairing)]
pub struct PairingView {
    pub id: PairingId,
    pub table: i64,
    pub class: Option<String>,
    pub black: MemberName,
    pub white: MemberName,
    #[schema(value_type = u32)]
    pub stones: Stones,
    #[schema(value_type = f64)]
    pub komi: Komi,
    /// Null while it waits for a result, and again if that is voided.
    pub game: Option<GameId>,
    pub cancelled: bool,
    pub third_place: bool,
    /// In a knockout: the round before, as it now stands, would have seated someone else.
    pub conflict: bool,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = TournamentStanding)]
pub struct StandingView {
    /// In a match, the team's. Null for someone with fewer games than `min_games`, or who never came.
    pub place: Option<usize>,
    pub class: Option<String>,
    pub member: MemberName,
    #[schema(value_type = f64)]
    pub score: Score,
    pub wins: i64,
    pub losses: i64,
    pub jigo: i64,
    #[schema(value_type = f64)]
    pub sos: Score,
    #[schema(value_type = f64)]
    pub sosos: Score,
    #[schema(value_type = f64)]
    pub sodos: Score,
    /// Null unless it was looked at.
    #[schema(value_type = Option<f64>)]
    pub direct: Option<Score>,
    pub team: Option<String>,
    #[schema(value_type = Option<f64>)]
    pub team_score: Option<Score>,
    pub withdrawn: bool,
}

pub async fn tournament_view(tx: &mut Tx, tournament: &Tournament) -> Result<TournamentView> {
    let (entrant_count, rounds_paired) = tx.db.size_of_tournament(tournament.id).await?;
    let (format, jigo) = (tournament.format, super::loading::jigo(tx, tournament));
    Ok(TournamentView {
        id: tournament.id,
        name: tournament.name.clone(),
        format,
        finished: tournament.finished_at.is_some(),
        entrant_count,
        rounds_paired,
        created_at: tx.club.calendar.show(tournament.created_at),
        settings: Settings { jigo: Some(jigo), ..tournament.settings.in_force(format) },
    })
}

pub fn name_of(context: &Context, event: &Event, entrant: EntrantId) -> MemberName {
    member_name(context, event.entrant(entrant).member_id)
}

pub fn entrant_view(context: &Context, event: &Event, id: EntrantId) -> EntrantView {
    let (player, entrant) = (&event.players[&id], event.entrant(id));
    EntrantView {
        tournament: entrant.tournament_id,
        member: name_of(context, event, id),
        class: player.class.clone(),
        team: entrant.team.clone(),
        club: entrant.club.clone(),
        seed: entrant.seed,
        start_score: event.start_score(id),
        absent: entrant.absent.clone(),
        withdrawn: entrant.withdrawn,
        points: player.strength.points,
        rank: player.strength.rank,
    }
}

pub fn round_view(context: &Context, event: &Event, round: i64) -> RoundView {
    let conflicts = event.conflicts();
    let pairing_view = |pairing: &Pairing| {
        let players = pairing.players()?.map(|id| name_of(context, event, id));
        Some(PairingView {
            id: pairing.id,
            table: pairing.table_number,
            class: event.class_of(pairing.black_id).map(str::to_owned),
            black: players.black,
            white: players.white,
            stones: pairing.stones,
            komi: pairing.komi,
            game: pairing.game_id,
            cancelled: pairing.cancelled,
            third_place: pairing.third_place,
            conflict: conflicts.iter().any(|&(id, _)| id == pairing.id),
        })
    };
    let byes = event.round(round).filter(|pairing| pairing.white_id.is_none());
    RoundView {
        round,
        byes: byes.map(|bye| name_of(context, event, bye.black_id)).collect(),
        pairings: event.round(round).filter_map(pairing_view).collect(),
    }
}

pub fn standing_views(context: &Context, event: &Event, standings: Vec<Standing>) -> Vec<StandingView> {
    let view = |standing: Standing| StandingView {
        place: standing.place,
        class: event.class_of(standing.entrant).map(str::to_owned),
        member: name_of(context, event, standing.entrant),
        score: standing.score,
        wins: standing.wins,
        losses: standing.losses,
        jigo: standing.jigo,
        sos: standing.sos,
        sosos: standing.sosos,
        sodos: standing.sodos,
        direct: standing.direct,
        team: event.entrant(standing.entrant).team.clone(),
        team_score: standing.team_score,
        withdrawn: event.entrant(standing.entrant).withdrawn,
    };
    standings.into_iter().map(view).collect()
}
