//! The stored cards and their lines: a cache of the fold, written with whatever changes it.

use jiff::Timestamp;
use jiff::civil::Date;

use super::column::args;
use super::conditions::Conditions;
use super::driver::SameKey;
use super::games::GameFilter;
use super::period::{Bound, Period};
use super::record::{Record, record};
use super::{Connection, Result};
use crate::model::{Game, GameId, MemberId};
use crate::points::balance::{Balance, Unsettled};
use crate::points::card::{Card, Meeting, NotCounted};

record! {
    CardRow in "cards" {
        member_id: MemberId,
        total: i64,
        unsettled: Vec<Unsettled>,
        wins: i64,
        losses: i64,
        jigo: i64,
        rated_games: i64,
        run: i64,
        recent_meetings: Vec<Meeting>,
        last_entry_at: Option<Timestamp>,
    }
}

impl CardRow {
    pub fn new(member_id: MemberId, card: Card) -> Self {
        let Card {
            balance: Balance { total, unsettled },
            wins,
            losses,
            jigo,
            rated_games,
            run,
            recent_meetings,
            last_entry_at,
        } = card;
        Self { member_id, total, unsettled, wins, losses, jigo, rated_games, run, recent_meetings, last_entry_at }
    }
}

impl From<CardRow> for Card {
    fn from(row: CardRow) -> Self {
        let CardRow { total, unsettled, wins, losses, jigo, rated_games, run, recent_meetings, last_entry_at, .. } =
            row;
        Self {
            balance: Balance { total, unsettled },
            wins,
            losses,
            jigo,
            rated_games,
            run,
            recent_meetings,
            last_entry_at,
        }
    }
}

record! {
    CardLine in "card_lines" {
        member_id: MemberId,
        at: Timestamp,
        seq: i64,
        day: Date,
        /// `None` for an adjustment.
        game_id: Option<GameId>,
        points_before: i64,
        points_after: i64,
        unsettled: Vec<Unsettled>,
        not_counted: Option<NotCounted>,
    }
}

impl CardLine {
    pub fn balance(&self) -> Balance {
        Balance { total: self.points_after, unsettled: self.unsettled.clone() }
    }
}

impl Connection {
    /// A member's games are found by their lines, so a game that waits for a replay needs a blank one meanwhile.
    pub async fn hold_places(&mut self, games: &[(MemberId, &Game)]) -> Result<()> {
        let blank = |&(member_id, game): &(MemberId, &Game)| CardLine {
            member_id,
            at: game.at,
            seq: game.seq,
            day: game.day,
            game_id: Some(game.id),
            points_before: 0,
            points_after: 0,
            unsettled: Vec::new(),
            not_counted: Some(NotCounted::Voided),
        };
        let lines: Vec<CardLine> = games.iter().map(blank).collect();
        let same_key = SameKey::As("ON CONFLICT (member_id, at, seq) DO UPDATE SET game_id = excluded.game_id");
        self.write(&lines.as_slice(), same_key).await
    }

    /// A member's lines past a place on the card, oldest first.
    pub async fn lines_of(
        &mut self,
        member: MemberId,
        after: Option<(Timestamp, i64)>,
        limit: i64,
    ) -> Result<Vec<CardLine>> {
        let (at, seq) = after.unwrap_or((Timestamp::MIN, 0));
        let clause = "WHERE member_id = $1 AND (at, seq) > ($2, $3) ORDER BY at, seq LIMIT $4";
        self.select(clause, args![member, at, seq, limit]).await
    }

    /// The lines that these games made on their players' cards.
    pub async fn lines_of_games(&mut self, games: &[Game]) -> Result<Vec<CardLine>> {
        let sql = format!(
            "SELECT {} FROM games JOIN card_lines ON card_lines.member_id IN (first_id, second_id)
             AND card_lines.at = games.at AND card_lines.seq = games.seq WHERE games.id IN (..)",
            CardLine::ALL
        );
        self.all_in(&sql, &games.iter().map(|game| game.id).collect::<Vec<_>>()).await
    }

    /// The period's wins and losses that would have moved a card, had its opening points not included them. Each is
    /// given with its player, its time and whether they won.
    pub async fn each_game_before_an_opening(
        &mut self,
        member: Option<MemberId>,
        period: Period,
        mut visit: impl FnMut(MemberId, Timestamp, bool) + Send,
    ) -> Result<()> {
        let mut conditions = GameFilter { member, period, ..GameFilter::default() }.conditions();
        conditions.add("outcome = 'win'");
        let (clause, arguments) = conditions.finish("");
        let sql = format!(
            "SELECT member_id, played.at, member_id = winner_id
             FROM (SELECT at, seq, first_id, second_id, winner_id FROM games {clause}) AS played
             JOIN card_lines ON member_id IN (first_id, second_id) AND card_lines.at = played.at AND card_lines.seq = played.seq
             WHERE not_counted = 'before_opening'"
        );
        self.each_row(&sql, arguments, &mut |fields| {
            visit(fields.read()?, fields.read()?, fields.read()?);
            Ok(())
        })
        .await
    }

    /// The last line up to a bound, of one member or else of each who has one.
    pub async fn last_lines(&mut self, member: Option<MemberId>, bound: Bound) -> Result<Vec<CardLine>> {
        let mut earlier = Conditions::default();
        earlier.add("member_id = members.id");
        bound.as_latest(&mut earlier);
        let of_member = member.map(|id| format!("WHERE members.id = {}", earlier.bind(&id))).unwrap_or_default();
        let (earlier, arguments) = earlier.finish("ORDER BY at DESC, seq DESC LIMIT 1");
        let sql = format!(
            "SELECT {} FROM (SELECT id, (SELECT at FROM card_lines {earlier}) AS at, (SELECT seq FROM card_lines {earlier}) AS seq
                             FROM members {of_member} LIMIT {}) AS latest
             JOIN card_lines ON member_id = latest.id AND card_lines.at = latest.at AND card_lines.seq = latest.seq",
            CardLine::ALL,
            // A limit keeps either planner from folding the subquery into the join.
            i64::MAX,
        );
        self.all(&sql, arguments).await
    }

    /// Deletes a line and all that follow it on its card.
    pub async fn delete_lines_from(&mut self, line: &CardLine) -> Result<()> {
        let sql = "DELETE FROM card_lines WHERE member_id = $1 AND (at, seq) >= ($2, $3)";
        self.execute(sql, args![line.member_id, line.at, line.seq]).await
    }
}
