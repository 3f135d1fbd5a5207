//! Doubts about the computer's clock, and the games that a wrong one has dated.
//!
//! A result is never refused for the clock's sake. It is kept, and moved once someone says on which day it was played.

use jiff::SignedDuration;
use jiff::civil::Date;

use super::games;
use super::games::GameDraft;
use crate::access::{Permission, stale};
use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::{Action, Counter, Game, Target};
use crate::points::calendar::{CLOCK_SLACK, EARLIEST_CLOCK};
use crate::store::games::GameFilter;

/// The desk asks with every page, so it looks no further back than this.
const RECENT_GAMES: i64 = 1000;
/// A club may rest for a season, but hardly for this long.
const LONGEST_REST: SignedDuration = SignedDuration::from_hours(330 * 24);

#[derive(Debug)]
pub enum Doubt {
    /// The clock says a time before there was any teai.
    LongAgo,
    /// Either the clock is behind now, or it was ahead when these were entered.
    GamesAhead(Vec<MisdatedDay>),
    /// The clock was behind when these were entered.
    GamesBehind(Vec<MisdatedDay>),
    /// The clock may be ahead. This is the day of the last game.
    LongAfter(Date),
}

#[derive(Debug)]
pub struct MisdatedDay {
    pub day: Date,
    /// The latest first.
    pub games: Vec<Game>,
}

impl Doubt {
    /// The latest first.
    pub fn days(&self) -> &[MisdatedDay] {
        match self {
            Self::GamesAhead(days) | Self::GamesBehind(days) => days,
            Self::LongAgo | Self::LongAfter(_) => &[],
        }
    }
}

pub async fn doubt(tx: &mut Tx) -> Result<Option<Doubt>> {
    tx.require(Permission::ReadPrivate)?;
    let now = tx.now;
    if now < EARLIEST_CLOCK {
        return Ok(Some(Doubt::LongAgo));
    }
    let ahead = tx.db.games_entered_after(now + CLOCK_SLACK, RECENT_GAMES).await?;
    if !ahead.is_empty() {
        return Ok(Some(Doubt::GamesAhead(by_day(&ahead))));
    }
    let last = tx.db.latest_games(&GameFilter::default(), 1).await?.pop();
    if let Some(last) =
        last.filter(|game| game.at.max(game.entered_at) + LONGEST_REST < now && game.at > EARLIEST_CLOCK)
    {
        return Ok(Some(Doubt::LongAfter(last.day)));
    }
    let counters = tx.db.counters().await?;
    let newest = counters.last(Counter::Game);
    let recent = newest - RECENT_GAMES + 1..=newest;
    let behind = tx.db.games_behind_the_others(counters.last(Counter::DatesChecked), recent).await?;
    Ok((!behind.is_empty()).then(|| Doubt::GamesBehind(by_day(&behind))))
}

/// Moves the games that are in doubt on one day to the day on which they were played.
pub async fn move_games(tx: &mut WriteTx, from: Date, to: Date) -> Result<()> {
    let doubt = doubt(tx).await?.ok_or_else(stale)?;
    let misdated = doubt.days().iter().find(|misdated| misdated.day == from).ok_or_else(stale)?;
    for game in &misdated.games {
        games::correct(tx, game.id, GameDraft { played_at: Some(Some(to.to_string())), ..GameDraft::default() })
            .await?;
    }
    Ok(())
}

/// Ends the doubt about games that only seem to be behind.
pub fn accept_dates(tx: &mut WriteTx) -> Result<()> {
    tx.require(Permission::KeepGames)?;
    let last_game = tx.ids.last(Counter::Game);
    tx.ids.raise(Counter::DatesChecked, last_game);
    tx.log_change(Action::Update, Target::CLUB);
    Ok(())
}

fn by_day(games: &[Game]) -> Vec<MisdatedDay> {
    let days = games.chunk_by(|one, other| one.day == other.day);
    days.map(|games| MisdatedDay { day: games[0].day, games: games.to_vec() }).collect()
}
