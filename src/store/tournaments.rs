//! Tournaments, their entrants and their pairings.

use super::column::args;
use super::conditions::Conditions;
use super::record::record;
use super::{Connection, Result};
use crate::model::{EntrantId, MemberId, PairingId, TournamentId};
use crate::tournament::{Entrant, Format, Pairing, Tournament};

record! {
    impl Tournament in "tournaments" {
        id: TournamentId,
        name, format, settings, seed, created_at, finished_at, prizes_given, clubs_jigo, last_game, prizes_at,
    }
}

record! {
    impl Entrant in "entrants" {
        id: EntrantId,
        tournament_id, member_id, class, team, club, seed, team_seed, lot, start_score, absent, withdrawn,
        unplaced, given_rank, points, rank,
    }
}

record! {
    impl Pairing in "pairings" {
        id: PairingId,
        tournament_id, round, table_number, slot, third_place, black_id, white_id, even, stones, komi, cancelled,
        game_id, paired_on,
    }
}

impl Connection {
    /// Newest first.
    pub async fn tournaments(&mut self, before: Option<TournamentId>, limit: i64) -> Result<Vec<Tournament>> {
        let mut conditions = Conditions::default();
        conditions.when("id < ?", &before);
        self.newest(conditions, limit).await
    }

    pub async fn finished_tournaments(&mut self) -> Result<Vec<Tournament>> {
        self.select("WHERE finished_at IS NOT NULL", args![]).await
    }

    /// Newest first.
    pub async fn past_tournaments(&mut self, before: Option<TournamentId>, limit: i64) -> Result<Vec<Tournament>> {
        let mut conditions = Conditions::default();
        conditions.add("finished_at IS NOT NULL");
        conditions.when("id < ?", &before);
        self.newest(conditions, limit).await
    }

    pub async fn finished_seasons(&mut self) -> Result<Vec<Tournament>> {
        self.select("WHERE format = $1 AND finished_at IS NOT NULL", args![Format::Season]).await
    }

    /// Those that are not finished and have had a round paired or a game played on this day, oldest first.
    pub async fn tournaments_of_the_day(&mut self, day: jiff::civil::Date) -> Result<Vec<Tournament>> {
        let clause = "WHERE finished_at IS NULL AND (
            EXISTS (SELECT 1 FROM pairings WHERE tournament_id = tournaments.id AND paired_on = $1)
            OR EXISTS (SELECT 1 FROM games WHERE tournament_id = tournaments.id AND day = $1 AND NOT voided)
        ) ORDER BY id";
        self.select(clause, args![day]).await
    }

    pub async fn entrants(&mut self, tournament: TournamentId) -> Result<Vec<Entrant>> {
        self.select("WHERE tournament_id = $1 ORDER BY id", args![tournament]).await
    }

    /// A member's entries, the latest tournament's first.
    pub async fn entries_of(&mut self, member: MemberId) -> Result<Vec<Entrant>> {
        self.select("WHERE member_id = $1 ORDER BY tournament_id DESC", args![member]).await
    }

    pub async fn pairings(&mut self, tournament: TournamentId) -> Result<Vec<Pairing>> {
        self.select("WHERE tournament_id = $1 ORDER BY round, table_number, id", args![tournament]).await
    }

    pub async fn pairings_of(&mut self, entrant: &Entrant) -> Result<Vec<Pairing>> {
        let clause = "WHERE tournament_id = $1 AND (black_id = $2 OR white_id = $2) ORDER BY round, id";
        self.select(clause, args![entrant.tournament_id, entrant.id]).await
    }

    /// How many entrants it has, and how many rounds.
    pub async fn size_of_tournament(&mut self, tournament: TournamentId) -> Result<(i64, i64)> {
        let sql = "SELECT (SELECT COUNT(*) FROM entrants WHERE tournament_id = $1),
            (SELECT COALESCE(MAX(round), 0) FROM pairings WHERE tournament_id = $1)";
        Ok(self.optional(sql, args![tournament]).await?.unwrap_or_default())
    }
}
