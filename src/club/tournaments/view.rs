//! A tournament and its parts as callers see them. All of it is for whoever may read the games.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::club::views::{MemberName, member_name};
use crate::error::Result;
use crate::handicap::{Komi, Stones};
use crate::ledger::{Context, Tx};
use crate::model::{EntrantId, GameId, PairingId, TournamentId, unordered};
use crate::points::club_time::ClubTime;
use crate::points::ranks::ClubRank;
use crate::tournament::{Event, Format, Pairing, Score, Settings, Standing, Teams, Tournament, standings};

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
    pub team_seed: Option<i64>,
    pub lot: Option<i64>,
    /// 0 but under McMahon.
    #[schema(value_type = f64)]
    pub start_score: Score,
    pub absent: Vec<i64>,
    pub withdrawn: bool,
    #[serde(default)]
    pub unplaced: bool,
    /// With `rank`: what the terms go by.
    pub points: i64,
    #[schema(value_type = String)]
    pub rank: ClubRank,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Round)]
pub struct RoundView {
    pub round: i64,
    /// Where there are teams, also those who have an empty seat across from them.
    pub byes: Vec<MemberName>,
    /// By table.
    pub pairings: Vec<PairingView>,
    /// Where there are teams.
    #[serde(default)]
    pub matches: Vec<MatchView>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = TeamMatch)]
pub struct MatchView {
    pub class: Option<String>,
    /// One, for a bye.
    pub teams: Vec<String>,
    /// What each has won so far.
    #[schema(value_type = Vec<f64>)]
    pub boards: Vec<Score>,
    pub tables: Vec<i64>,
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
    /// In a match of two teams: 1 for the top board.
    pub position: Option<i64>,
    /// The two have met in an earlier round. With a `team_size`, their teams have.
    #[serde(default)]
    pub repeat: bool,
    /// White is of another class than `class`, which is Black's.
    #[serde(default)]
    pub across_classes: bool,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = TournamentStanding)]
pub struct StandingView {
    /// Where there are teams, the team's. Null for someone who never came, is `unplaced`, or has fewer games than
    /// `min_games`.
    pub place: Option<usize>,
    pub class: Option<String>,
    pub member: MemberName,
    #[serde(flatten)]
    pub figures: Figures,
    #[schema(value_type = f64)]
    pub margin: Score,
    pub team: Option<String>,
    /// In a `match`, the team's boards. Otherwise its `score`.
    #[schema(value_type = Option<f64>)]
    pub team_score: Option<Score>,
    /// By `promotions`, as the results stand.
    #[schema(value_type = Option<String>)]
    pub rank_earned: Option<ClubRank>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = TeamStanding)]
pub struct TeamStandingView {
    pub place: Option<usize>,
    pub class: Option<String>,
    pub team: String,
    /// They count matches.
    #[serde(flatten)]
    pub figures: Figures,
    #[schema(value_type = f64)]
    pub boards: Score,
    /// From the top board down.
    #[schema(value_type = Vec<f64>)]
    pub board_wins: Vec<Score>,
    /// In their order, with the reserves last.
    pub members: Vec<MemberName>,
}

/// What the standings of players and of teams have in common.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = StandingFigures)]
pub struct Figures {
    #[schema(value_type = f64)]
    pub score: Score,
    pub wins: i64,
    pub losses: i64,
    pub jigo: i64,
    /// Those that scored. Each tie-break that counts wins counts these too.
    pub byes: i64,
    pub wins_less_losses: i64,
    pub win_rate: f64,
    pub wins_times_rate: f64,
    #[schema(value_type = f64)]
    pub wins_by_round: Score,
    #[schema(value_type = f64)]
    pub sos: Score,
    #[schema(value_type = f64)]
    pub sosos: Score,
    #[schema(value_type = f64)]
    pub sodos: Score,
    /// Null unless it was looked at.
    #[schema(value_type = Option<f64>)]
    pub direct: Option<Score>,
    pub seed: Option<i64>,
    pub lot: Option<i64>,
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

/// The player's, or where there are teams, their team's.
pub fn competitors_name(context: &Context, event: &Event, entrant: EntrantId) -> String {
    let team = event.entrant(entrant).team.clone().filter(|_| event.has_teams());
    team.unwrap_or_else(|| name_of(context, event, entrant).name)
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
        team_seed: entrant.team_seed,
        lot: entrant.lot,
        unplaced: entrant.unplaced,
        start_score: event.start_score(id),
        absent: entrant.absent.clone(),
        withdrawn: entrant.withdrawn,
        points: player.strength.points,
        rank: player.strength.rank,
    }
}

pub fn round_view(context: &Context, event: &Event, round: i64) -> RoundView {
    let (conflicts, repeats, teams) = (event.conflicts(), event.repeats_in(round), event.teams());
    let paired_teams = teams.as_ref().filter(|_| event.format() != Format::Match);
    let competitor = |player| paired_teams.and_then(|teams| teams.team(player)).unwrap_or(player);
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
            conflict: conflicts
                .iter()
                .any(|&(id, _)| id == paired_teams.and_then(|teams| teams.match_of(pairing.id)).unwrap_or(pairing.id)),
            position: teams.as_ref().and_then(|teams| teams.position(pairing.id)),
            repeat: repeats.contains(&unordered(pairing.pair()?.map(competitor))),
            across_classes: pairing.seated().any(|id| event.class_of(id) != event.class_of(pairing.black_id)),
        })
    };
    let byes = event.round(round).filter(|pairing| pairing.white_id.is_none());
    RoundView {
        round,
        byes: byes.map(|bye| name_of(context, event, bye.black_id)).collect(),
        pairings: event.round(round).filter_map(pairing_view).collect(),
        matches: teams.iter().flat_map(|teams| match_views(event, teams, round)).collect(),
    }
}

fn match_views(event: &Event, teams: &Teams, round: i64) -> Vec<MatchView> {
    let view = |of_teams: &Pairing| {
        let mut tables: Vec<i64> =
            teams.boards_of(event, of_teams.id).map(|board| board.table_number).filter(|&table| table > 0).collect();
        tables.dedup();
        MatchView {
            class: event.class_of(of_teams.black_id).map(str::to_owned),
            teams: of_teams.seated().map(|team| teams.name(team).to_owned()).collect(),
            boards: of_teams.white_id.map_or(Vec::new(), |_| teams.boards_won(of_teams.id).black_first().into()),
            tables,
        }
    };
    teams.event.round(round).map(view).collect()
}

fn figures(event: &Event, standing: &Standing) -> Figures {
    let entrant = event.entrant(standing.entrant);
    Figures {
        score: standing.score,
        wins: standing.wins,
        losses: standing.losses,
        jigo: standing.jigo,
        byes: standing.byes,
        wins_less_losses: standing.wins_less_losses(),
        win_rate: standing.win_rate(),
        wins_times_rate: standing.wins_times_rate(),
        wins_by_round: standing.wins_by_round,
        sos: standing.sos,
        sosos: standing.sosos,
        sodos: standing.sodos,
        direct: standing.direct,
        seed: entrant.seed,
        lot: entrant.lot,
        withdrawn: entrant.withdrawn,
    }
}

pub fn team_standing_views(context: &Context, teams: &Teams, players: &Event) -> Vec<TeamStandingView> {
    let view = |standing: Standing| TeamStandingView {
        place: standing.place,
        class: teams.event.class_of(standing.entrant).map(str::to_owned),
        team: teams.name(standing.entrant).to_owned(),
        figures: figures(&teams.event, &standing),
        boards: standing.boards(),
        members: teams.line_ups[&standing.entrant].iter().map(|&id| name_of(context, players, id)).collect(),
        board_wins: standing.board_wins,
    };
    standings(&teams.event).into_iter().map(view).collect()
}

pub fn standing_views(context: &Context, event: &Event, standings: Vec<Standing>) -> Vec<StandingView> {
    let view = |standing: Standing| StandingView {
        place: standing.place,
        class: event.class_of(standing.entrant).map(str::to_owned),
        member: name_of(context, event, standing.entrant),
        figures: figures(event, &standing),
        margin: standing.margin,
        team: event.entrant(standing.entrant).team.clone(),
        team_score: standing.team_score,
        rank_earned: event.rank_earned(&standing),
    };
    standings.into_iter().map(view).collect()
}
