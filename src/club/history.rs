//! A member's card, line by line.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;
use utoipa::ToSchema;

use super::members::{MemberName, MemberRef};
use super::schemas::ColorSchema;
use super::{Caller, Club, Page, Paging, Result, Session};
use crate::handicap::{Color, Komi, Stones};
use crate::points::card::NotCounted;
use crate::points::result::Outcome;
use crate::store;
use crate::store::cards::CardLine;
use crate::store::games::Game;
use crate::store::members::Member;

#[derive(Debug, Serialize, ToSchema)]
pub struct HistoryLine {
    #[serde(flatten)]
    pub entry: HistoryEntry,
    /// A time, or a date where only that is known. Null for opening points that stand before everything.
    pub at: Option<String>,
    pub date: Option<Date>,
    /// With what is pending. Null for the opening.
    pub points_before: Option<i64>,
    pub points_after: i64,
    pub not_counted: Option<NotCounted>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum HistoryEntry {
    Opening,
    Game {
        game: i64,
        opponent: MemberName,
        #[schema(value_type = Option<ColorSchema>)]
        color: Option<Color>,
        outcome: Outcome,
        /// Null when neither won.
        won: Option<bool>,
        #[schema(value_type = Option<u32>)]
        stones: Option<Stones>,
        #[schema(value_type = Option<f64>)]
        komi: Option<Komi>,
    },
    Adjustment {
        adjustment: i64,
        delta: Option<i64>,
        points: Option<i64>,
        reason: String,
    },
}

impl Club {
    /// The whole card, oldest first.
    pub async fn card(&self, caller: &Caller, member: &MemberRef) -> Result<Vec<HistoryLine>> {
        let mut session = self.read(caller).await?;
        let member = session.find("member", member).await?.member;
        let lines = session.db.lines_of(member.id, None, i64::MAX).await?;
        let mut card = vec![session.opening_line(&member)];
        card.extend(session.history_lines(member.id, &lines).await?);
        Ok(card)
    }

    /// Oldest first.
    pub async fn history(&self, caller: &Caller, member: &MemberRef, paging: Paging) -> Result<Page<HistoryLine>> {
        let mut session = self.read(caller).await?;
        let member = session.find("member", member).await?.member;
        let after = paging.cursor()?;
        let lines = session.db.lines_of(member.id, after, paging.rows()?).await?;
        let opening = after.is_none().then(|| ((Timestamp::MIN, 0), session.opening_line(&member)));
        let places = lines.iter().map(|line| (line.at, line.seq));
        let lines = opening.into_iter().chain(places.zip(session.history_lines(member.id, &lines).await?));
        Ok(paging.page(lines.collect(), |(place, _)| *place)?.map(|(_, line)| line))
    }
}

impl Session {
    fn opening_line(&self, member: &Member) -> HistoryLine {
        HistoryLine {
            entry: HistoryEntry::Opening,
            at: member.points_as_of.map(|as_of| self.club.calendar.show_moment(as_of)),
            date: member.points_as_of.map(|as_of| as_of.day),
            points_before: None,
            points_after: member.opening_points,
            not_counted: None,
        }
    }

    pub(super) async fn history_lines(&mut self, member: i64, lines: &[CardLine]) -> Result<Vec<HistoryLine>> {
        let games: Vec<Game> =
            self.db.get_many(&lines.iter().filter_map(|line| line.game_id).collect::<Vec<_>>()).await?;
        let opponents: Vec<i64> = games.iter().map(|game| game.opponent_of(member)).collect();
        let names = self.db.names(&opponents).await?;

        let mut entries = HashMap::new();
        for (game, id) in games.into_iter().zip(opponents) {
            let entry = HistoryEntry::Game {
                game: game.id,
                opponent: MemberName { id, name: names[&id].clone() },
                color: game.color_of(member),
                outcome: game.outcome,
                won: game.winner_id.map(|winner| winner == member),
                stones: game.stones,
                komi: game.komi,
            };
            entries.insert(game.seq, (game.when(), entry));
        }
        for made in self.db.adjustments_of(member).await? {
            let when = made.when();
            let entry = HistoryEntry::Adjustment {
                adjustment: made.id,
                delta: made.delta,
                points: made.points,
                reason: made.reason,
            };
            entries.insert(made.seq, (when, entry));
        }

        let view = |line: &CardLine| {
            let orphan = || store::Error::Corrupt(format!("a line on card {member} has no entry; run `teai verify`"));
            let (when, entry) = entries.remove(&line.seq).ok_or_else(orphan)?;
            Ok(HistoryLine {
                entry,
                at: Some(self.club.calendar.show_moment(when)),
                date: Some(when.day),
                points_before: Some(line.points_before),
                points_after: line.points_after,
                not_counted: line.not_counted,
            })
        };
        lines.iter().map(view).collect()
    }
}
