//! Games.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use jiff::Timestamp;

use super::column::args;
use super::conditions::Conditions;
use super::period::Period;
use super::record::{Record, record};
use super::{Connection, Result};
use crate::model::{Game, GameId, ImportId, MemberId, SeriesId, Tally, TournamentId};
use crate::points::calendar::{CLOCK_SLACK, EARLIEST_CLOCK};

record! {
    impl Game in "games" {
        id: GameId,
        seq, at, day, timed, first_id, second_id, colors_known, outcome, winner_id, margin, stones, komi, terms_assumed,
        board, rated, event, note, series_id, voided, entered_at, import_id, event_ends, moves_hash,
        tournament_id, round, teaching, even, voided_at,
        as_imported, also_friendly,
    }
}

#[derive(Debug, Default, Clone)]
pub struct GameFilter {
    pub member: Option<MemberId>,
    pub opponent: Option<MemberId>,
    pub period: Period,
    pub event: Option<String>,
    pub series: Option<SeriesId>,
    pub tournament: Option<TournamentId>,
    pub import: Option<ImportId>,
    /// Only standing games between two who are entered in this tournament, whether or not they are its games.
    pub between_entrants_of: Option<TournamentId>,
    pub with_colors: bool,
    pub voided: bool,
    /// Only games that stand before this place.
    pub before: Option<(Timestamp, i64)>,
}

impl GameFilter {
    pub fn of(member: MemberId) -> Self {
        Self { member: Some(member), ..Self::default() }
    }

    pub fn between([member, opponent]: [MemberId; 2]) -> Self {
        Self { opponent: Some(opponent), ..Self::of(member) }
    }

    pub(super) fn conditions(&self) -> Conditions {
        let mut conditions = self.period.conditions();
        if self.member.is_some() && !self.voided {
            conditions.when("member_id = ?", &self.member);
            // Two cards lie on a few pages, and one member's games each on a page of their own.
            conditions.when(
                "EXISTS (SELECT 1 FROM card_lines AS theirs
                         WHERE theirs.member_id = ? AND theirs.at = card_lines.at AND theirs.seq = card_lines.seq)",
                &self.opponent,
            );
            conditions.nest("id IN (SELECT game_id FROM card_lines WHERE {})");
        }
        if let Some(tournament) = self.between_entrants_of {
            let entrants =
                format!("(SELECT member_id FROM entrants WHERE tournament_id = {})", conditions.bind(&tournament));
            conditions.add(format!("member_id IN {entrants}"));
            conditions.nest("id IN (SELECT game_id FROM card_lines WHERE {} GROUP BY game_id HAVING COUNT(*) = 2)");
        }
        conditions.add(if self.voided { "voided" } else { "NOT voided" });
        conditions.when("(first_id = ? OR second_id = ?)", &self.member);
        conditions.when("(first_id = ? OR second_id = ?)", &self.opponent);
        conditions.when("event = ?", &self.event);
        conditions.when("series_id = ?", &self.series);
        conditions.when("tournament_id = ?", &self.tournament);
        conditions.when("import_id = ?", &self.import);
        conditions.when("colors_known = ?", &self.with_colors.then_some(true));
        if let Some((at, seq)) = self.before {
            let (at, seq) = (conditions.bind(&at), conditions.bind(&seq));
            conditions.add(format!("(at, seq) < ({at}, {seq})"));
        }
        conditions
    }
}

impl Connection {
    pub async fn latest_games(&mut self, filter: &GameFilter, limit: i64) -> Result<Vec<Game>> {
        let mut conditions = filter.conditions();
        let limit = conditions.bind(&limit);
        let (clause, arguments) = conditions.finish(&format!("ORDER BY at DESC, seq DESC LIMIT {limit}"));
        self.select(&clause, arguments).await
    }

    /// Every game that the filter picks, in the order played.
    pub async fn games(&mut self, filter: &GameFilter) -> Result<Vec<Game>> {
        let (clause, arguments) = filter.conditions().finish("ORDER BY at, seq");
        self.select(&clause, arguments).await
    }

    /// Goes through the games that the filter picks, in the order played, without holding them all.
    pub async fn each_game(&mut self, filter: &GameFilter, visit: impl FnMut(Game) + Send) -> Result<()> {
        let (clause, arguments) = filter.conditions().finish("ORDER BY at, seq");
        self.each(&format!("SELECT {} FROM games {clause}", Game::ALL), arguments, visit).await
    }

    /// The players and any winner of each game that is in their records, in the order played.
    pub async fn each_result(
        &mut self,
        period: Period,
        mut visit: impl FnMut([MemberId; 2], Option<MemberId>) + Send,
    ) -> Result<()> {
        let mut conditions = GameFilter { period, ..GameFilter::default() }.conditions();
        conditions.add("NOT teaching AND outcome IN ('win', 'jigo')");
        let (clause, arguments) = conditions.finish("ORDER BY at, seq");
        let sql = format!("SELECT first_id, second_id, winner_id FROM games {clause}");
        self.each(&sql, arguments, |(first, (second, winner))| visit([first, second], winner)).await
    }

    /// The voided ones too.
    pub async fn games_with_moves(&mut self, hashes: &[i64]) -> Result<Vec<Game>> {
        self.all_in(&format!("SELECT {} FROM games WHERE moves_hash IN (..)", Game::ALL), hashes).await
    }

    /// A member's games, the voided ones too.
    pub async fn every_game_of(&mut self, member: MemberId) -> Result<Vec<Game>> {
        let mut games = self.games(&GameFilter::of(member)).await?;
        games.extend(self.games(&GameFilter { voided: true, ..GameFilter::of(member) }).await?);
        games.sort_by_key(|game| game.id);
        Ok(games)
    }

    /// The standing games that lack a line on a player's card. Only damage makes any.
    pub async fn games_off_a_card(&mut self) -> Result<Vec<Game>> {
        let lines = "SELECT COUNT(*) FROM card_lines line WHERE member_id IN (first_id, second_id)
                     AND line.at = games.at AND line.seq = games.seq AND game_id = games.id";
        self.select(&format!("WHERE NOT voided AND ({lines}) < 2 ORDER BY id"), Vec::new()).await
    }

    /// The latest of the games that were both played and entered after an instant.
    pub async fn games_entered_after(&mut self, at: Timestamp, limit: i64) -> Result<Vec<Game>> {
        let clause = "WHERE at > $1 AND entered_at > $1 AND NOT voided ORDER BY at DESC, seq DESC LIMIT $2";
        self.select(clause, args![at, limit]).await
    }

    /// The games past the id `after` that took their date from a clock which had gone back since an earlier game. Those
    /// are looked for among the ids `compared`.
    pub async fn games_behind_the_others(&mut self, after: i64, compared: RangeInclusive<i64>) -> Result<Vec<Game>> {
        // With only a lower bound, Postgres reads every game until it has statistics for the table.
        let clause = "WHERE id IN (
            SELECT id FROM (
                SELECT id, at, entered_at,
                    MAX(CASE WHEN at < entered_at THEN at ELSE entered_at END) OVER (ORDER BY id) AS latest
                FROM games WHERE id BETWEEN $2 AND $5 AND NOT voided
            ) recent
            WHERE id > $1 AND ABS(at - entered_at) < $3 AND (entered_at < latest - $3 OR entered_at < $4)
        ) ORDER BY at DESC, seq DESC";
        let (first, last) = compared.into_inner();
        self.select(clause, args![after, first, CLOCK_SLACK.as_micros() as i64, EARLIEST_CLOCK, last]).await
    }

    /// The voided ones too.
    pub async fn game_ids(&mut self) -> Result<Vec<GameId>> {
        self.all("SELECT id FROM games ORDER BY id", Vec::new()).await
    }

    pub async fn games_with_text(&mut self) -> Result<Vec<Game>> {
        self.select("WHERE note IS NOT NULL OR event IS NOT NULL", Vec::new()).await
    }

    /// The record over a period of one member, or else of each who played in it.
    pub async fn tallies(&mut self, member: Option<MemberId>, period: Period) -> Result<HashMap<MemberId, Tally>> {
        let mut tallies: HashMap<MemberId, Tally> = HashMap::new();
        for seat in ["first_id", "second_id"] {
            let mut conditions = GameFilter { member, period, ..GameFilter::default() }.conditions();
            conditions.when(&format!("{seat} = ?"), &member);
            conditions.add("NOT teaching");
            let (clause, arguments) = conditions.finish("GROUP BY 1, 2, 3");
            let sql = format!("SELECT {seat}, outcome, COALESCE(winner_id, 0) = {seat}, COUNT(*) FROM games {clause}");
            self.each_row(&sql, arguments, &mut |fields| {
                tallies.entry(fields.read()?).or_default().add(fields.read()?, fields.read()?, fields.read()?);
                Ok(())
            })
            .await?;
        }
        Ok(tallies)
    }
}
