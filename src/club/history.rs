//! A member's card, line by line.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;
use utoipa::ToSchema;

use super::lookup;
use super::page::{Page, Paging};
use super::schemas::ColorSchema;
use super::views::{MemberName, member_name};
use crate::access::Permission;
use crate::error::Result;
use crate::handicap::{Color, Komi, Stones};
use crate::ledger::{Context, Tx};
use crate::model::{AdjustmentId, Game, GameId, MemberId, MemberRef, ShiftId};
use crate::points::calendar::Moment;
use crate::points::card::NotCounted;
use crate::points::club_time::DayOrTime;
use crate::points::result::Outcome;
use crate::store;
use crate::store::cards::CardLine;

#[derive(Debug, Serialize, ToSchema)]
pub struct HistoryLine {
    #[serde(flatten)]
    pub entry: HistoryEntry,
    /// A time, or a date where only that is known. Null for opening points that stand before everything.
    pub at: Option<DayOrTime>,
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
        game: GameId,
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
        /// As in a game.
        even: Option<bool>,
    },
    Adjustment {
        adjustment: AdjustmentId,
        delta: Option<i64>,
        points: Option<i64>,
        /// The shift of everyone's points that it is part of.
        shift: Option<ShiftId>,
        /// It carried the points over to other ranks, and goes only with the rules that brought those.
        rescaling: bool,
        /// The public does not get it.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        reason: Option<String>,
    },
}

/// The whole card, oldest first.
pub async fn card(tx: &mut Tx, member: &MemberRef) -> Result<Vec<HistoryLine>> {
    latest(tx, member, usize::MAX).await
}

/// The card's last lines, oldest first.
pub async fn latest(tx: &mut Tx, member: &MemberRef, count: usize) -> Result<Vec<HistoryLine>> {
    tx.require(Permission::ReadPublic)?;
    let member = lookup::id(tx, "member", member)?;
    let lines = tx.db.lines_of(member, None, i64::MAX).await?;
    let mut card = Vec::from_iter((lines.len() < count).then(|| opening_line(tx, member)));
    card.extend(views(tx, member, &lines[lines.len().saturating_sub(count)..]).await?);
    Ok(card)
}

/// Oldest first.
pub async fn list(tx: &mut Tx, member: &MemberRef, paging: Paging) -> Result<Page<HistoryLine>> {
    tx.require(Permission::ReadPublic)?;
    let member = lookup::id(tx, "member", member)?;
    let after = paging.cursor()?;
    let lines = tx.db.lines_of(member, after, paging.rows()?).await?;
    let opening = after.is_none().then(|| ((Timestamp::MIN, 0), opening_line(tx, member)));
    let places = lines.iter().map(|line| (line.at, line.seq));
    let lines = opening.into_iter().chain(places.zip(views(tx, member, &lines).await?));
    Ok(paging.page(lines.collect(), |(place, _)| *place)?.map(|(_, line)| line))
}

fn opening_line(context: &Context, id: MemberId) -> HistoryLine {
    let member = context.club.member(id);
    HistoryLine {
        entry: HistoryEntry::Opening,
        at: member.points_as_of.map(|as_of| context.club.calendar.show_moment(as_of)),
        date: member.points_as_of.map(|as_of| as_of.day),
        points_before: None,
        points_after: member.opening().balance().total,
        not_counted: None,
    }
}

async fn views(tx: &mut Tx, member: MemberId, lines: &[CardLine]) -> Result<Vec<HistoryLine>> {
    let mut entries = entries(tx, member, lines).await?;
    let view = |line: &CardLine| {
        let orphan = || store::Error::Corrupt(format!("a line on card {member} has no entry"));
        let (when, mut entry) = entries.remove(&line.seq).ok_or_else(orphan)?;
        // What a move onto other ranks comes to changes with the games before it.
        if let (HistoryEntry::Adjustment { delta: Some(delta), .. }, None) = (&mut entry, line.not_counted) {
            *delta = line.points_after - line.points_before;
        }
        Ok(HistoryLine {
            entry,
            at: Some(tx.club.calendar.show_moment(when)),
            date: Some(when.day),
            points_before: Some(line.points_before),
            points_after: line.points_after,
            not_counted: line.not_counted,
        })
    };
    lines.iter().map(view).collect()
}

/// The games and adjustments that made these lines, by their order of entry.
async fn entries(tx: &mut Tx, member: MemberId, lines: &[CardLine]) -> Result<HashMap<i64, (Moment, HistoryEntry)>> {
    let mut entries = HashMap::new();
    let games: Vec<GameId> = lines.iter().filter_map(|line| line.game_id).collect();
    for game in tx.db.get_many::<Game>(&games).await? {
        let entry = HistoryEntry::Game {
            game: game.id,
            opponent: member_name(tx, game.opponent_of(member)),
            color: game.color_of(member),
            outcome: game.outcome,
            won: game.winner_id.map(|winner| winner == member),
            stones: game.stones,
            komi: game.komi,
            even: game.even,
        };
        entries.insert(game.seq, (game.when(), entry));
    }
    for made in tx.db.adjustments_of(member).await? {
        let entry = HistoryEntry::Adjustment {
            adjustment: made.id,
            delta: made.delta,
            points: made.points,
            shift: made.shift_id,
            rescaling: made.rescaling.is_some(),
            reason: tx.private(|| made.reason.clone()),
        };
        entries.insert(made.seq, (made.when(), entry));
    }
    Ok(entries)
}
