//! Games.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::column::args;
use super::conditions::Conditions;
use super::period::Period;
use super::record::{Record, record};
use super::{Connection, Result};
use crate::handicap::{Color, Komi, Stones};
use crate::points::calendar::Moment;
use crate::points::card::{Entry, EntryKind, Played};
use crate::points::contest::Contest;
use crate::points::result::{GameResult, Margin, Outcome};

record! {
    #[derive(Serialize, Deserialize)]
    Game in "games" {
        id: i64,
        seq: i64,
        at: Timestamp,
        day: Date,
        timed: bool,
        /// Black, where the colours are known.
        first_id: i64,
        second_id: i64,
        colors_known: bool,
        outcome: Outcome,
        winner_id: Option<i64>,
        margin: Option<Margin>,
        stones: Option<Stones>,
        komi: Option<Komi>,
        terms_assumed: bool,
        board: i64,
        rated: bool,
        event: Option<String>,
        note: Option<String>,
        series_id: Option<i64>,
        voided: bool,
        entered_at: Timestamp,
        import_id: Option<i64>,
        event_ends: Option<Date>,
        moves_hash: Option<i64>,
    }
}

impl Game {
    /// A rated 19x19 game with nothing else known, and as yet no id.
    pub fn new(contest: Contest, when: Moment, entered_at: Timestamp) -> Self {
        Self {
            id: 0,
            seq: 0,
            at: when.at,
            day: when.day,
            timed: when.timed,
            first_id: contest.players[0],
            second_id: contest.players[1],
            colors_known: contest.colors_known,
            outcome: contest.result.outcome(),
            winner_id: contest.result.winner(),
            margin: contest.result.margin(),
            stones: None,
            komi: None,
            terms_assumed: false,
            board: 19,
            rated: true,
            event: None,
            note: None,
            series_id: None,
            voided: false,
            entered_at,
            import_id: None,
            event_ends: None,
            moves_hash: None,
        }
    }

    pub fn when(&self) -> Moment {
        Moment { at: self.at, day: self.day, timed: self.timed }
    }

    pub fn set_when(&mut self, when: Moment) {
        Moment { at: self.at, day: self.day, timed: self.timed } = when;
    }

    pub fn players(&self) -> [i64; 2] {
        [self.first_id, self.second_id]
    }

    pub fn contest(&self) -> Contest {
        let result = GameResult::from_parts(self.outcome, self.winner_id, self.margin);
        let result = result.expect("the schema checks that outcome and winner agree");
        Contest { players: self.players(), colors_known: self.colors_known, result }
    }

    pub fn set_contest(&mut self, Contest { players, colors_known, result }: Contest) {
        [self.first_id, self.second_id] = players;
        self.colors_known = colors_known;
        (self.outcome, self.winner_id, self.margin) = (result.outcome(), result.winner(), result.margin());
    }

    /// Means something only where the colours are known or no one won.
    pub fn result_by_color(&self) -> GameResult<Color> {
        self.contest().result.map(|winner| if winner == self.first_id { Color::Black } else { Color::White })
    }

    pub fn opponent_of(&self, member: i64) -> i64 {
        if member == self.first_id { self.second_id } else { self.first_id }
    }

    pub fn color_of(&self, member: i64) -> Option<Color> {
        self.colors_known.then_some(if member == self.first_id { Color::Black } else { Color::White })
    }

    /// The game as it stands on one player's card.
    pub fn entry_for(&self, member: i64) -> Entry {
        let played = Played {
            opponent: self.opponent_of(member),
            color: self.color_of(member),
            outcome: self.outcome,
            won: self.winner_id == Some(member),
            board: self.board,
            rated: self.rated,
        };
        Entry { when: self.when(), seq: self.seq, kind: EntryKind::Game(played) }
    }
}

#[derive(Debug, Default, Clone)]
pub struct GameFilter {
    pub member: Option<i64>,
    pub opponent: Option<i64>,
    pub period: Period,
    pub event: Option<String>,
    pub series: Option<i64>,
    pub import: Option<i64>,
    pub with_colors: bool,
    pub voided: bool,
    /// Only games that stand before this place.
    pub before: Option<(Timestamp, i64)>,
}

impl GameFilter {
    pub fn of(member: i64) -> Self {
        Self { member: Some(member), ..Self::default() }
    }

    pub fn between([member, opponent]: [i64; 2]) -> Self {
        Self { opponent: Some(opponent), ..Self::of(member) }
    }

    pub(super) fn conditions(&self) -> Conditions {
        let mut conditions = self.period.conditions();
        conditions.add(if self.voided { "voided" } else { "NOT voided" });
        conditions.when("(first_id = ? OR second_id = ?)", &self.member);
        conditions.when("(first_id = ? OR second_id = ?)", &self.opponent);
        conditions.when("event = ?", &self.event);
        conditions.when("series_id = ?", &self.series);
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
    pub async fn each_game(&mut self, filter: &GameFilter, visit: impl FnMut(Game)) -> Result<()> {
        let (clause, arguments) = filter.conditions().finish("ORDER BY at, seq");
        self.each(&format!("SELECT {} FROM games {clause}", Game::ALL), arguments, visit).await
    }

    /// The voided ones too.
    pub async fn games_with_moves(&mut self, hashes: &[i64]) -> Result<Vec<Game>> {
        self.all_in(&format!("SELECT {} FROM games WHERE moves_hash IN (..)", Game::ALL), hashes).await
    }

    /// A member's games, the voided ones too.
    pub async fn every_game_of(&mut self, member: i64) -> Result<Vec<Game>> {
        self.select("WHERE first_id = $1 OR second_id = $1 ORDER BY id", args![member]).await
    }

    pub async fn games_with_text(&mut self) -> Result<Vec<Game>> {
        self.select("WHERE note IS NOT NULL OR event IS NOT NULL", Vec::new()).await
    }

    /// For each member, outcome and whether it was won: how many games the period has.
    pub async fn tallies(&mut self, period: Period) -> Result<Vec<(i64, Outcome, bool, i64)>> {
        let mut tallies = Vec::new();
        for seat in ["first_id", "second_id"] {
            let (clause, arguments) =
                GameFilter { period, ..GameFilter::default() }.conditions().finish("GROUP BY 1, 2, 3");
            let sql = format!("SELECT {seat}, outcome, COALESCE(winner_id, 0) = {seat}, COUNT(*) FROM games {clause}");
            self.each(&sql, arguments, |tally| tallies.push(tally)).await?;
        }
        Ok(tallies)
    }
}
