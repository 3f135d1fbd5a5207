//! Loading what a plan starts from.

use super::stored;
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{GameId, ImportRowId, MemberId};
use crate::planner::games::{FirstRelease, LastReport, StoredGames, Wanted};
use crate::planner::{Directory, Known, Policy, Setting};
use crate::points::calendar::days_after;
use crate::report::{Hold, ImportKind, Status};
use crate::store::games::GameFilter;
use crate::store::imports::Import;
use crate::store::period::Period;

/// A league's games carry its first day, and it is taken to last no longer than this.
const LONGEST_EVENT_DAYS: i64 = 400;

/// Up to this many pairs are looked up one by one. For more, reading the period is quicker.
const FEW_PAIRS: usize = 50;

pub async fn of_the_club(tx: &mut Tx, import: &Import, policy: Policy) -> Result<Known> {
    let known_rows = tx.db.known_rows(stored::source_hash(import), import.kind == ImportKind::Games).await?;
    let (club, today) = (&tx.club, tx.today());
    let points = club.everyone().map(|member| (member.id, club.with_card(member.id).card.balance.points(today)));
    let setting = Setting {
        policy,
        calendar: club.calendar.clone(),
        rules: tx.rules().clone(),
        now: tx.now,
        points: points.collect(),
        last_member: club.everyone().last().map_or(MemberId(0), |member| member.id),
        groups: club.settings.member_groups.iter().map(|group| group.name.clone()).collect(),
    };
    Ok(Known { setting, directory: tokio::task::block_in_place(|| Directory::new(club.everyone())), known_rows })
}

pub async fn of_the_first_release(tx: &mut Tx, source: &str) -> Result<FirstRelease> {
    let imports = tx.db.imports_by_the_first_release(source).await?;
    let mut first_release = FirstRelease { imports: imports.iter().map(|(id, _)| *id).collect(), last_report: None };
    let Some(&(last, kind)) = imports.last() else { return Ok(first_release) };
    let later = tx.db.imports(Some(source.to_owned()), None, 100).await?;
    let is_read_anew = later.iter().any(|import| import.reading.is_some() && import.undone_at.is_none());
    if !is_read_anew || tx.db.has_open_row(source, Hold::PossibleCorrection).await? {
        let invalid = tx.db.import_rows(last, Some(Status::Invalid), ImportRowId::default(), i64::MAX).await?;
        let was_a_roster = kind == ImportKind::Roster;
        let invalid_lines = invalid.iter().filter(|_| !was_a_roster).map(|row| row.line as u32).collect();
        first_release.last_report = Some(LastReport { was_a_roster, invalid_lines });
    }
    Ok(first_release)
}

pub async fn games(tx: &mut Tx, wanted: &Wanted) -> Result<StoredGames> {
    let mut stored = StoredGames::default();
    let games = [tx.db.get_many(&wanted.games).await?, tx.db.games_with_moves(&wanted.moves).await?];
    stored.games = games.into_iter().flatten().map(|game| (game.id, game)).collect();
    let voided: Vec<GameId> = stored.games.values().filter(|game| game.voided).map(|game| game.id).collect();
    stored.given_up = tx.db.games_given_up(&voided).await?.into_iter().collect();
    stored.undone = tx.db.games_undone(&voided).await?.into_iter().collect();

    let Some((first, last)) = wanted.days else { return Ok(stored) };
    let period = Period::days(days_after(first, -LONGEST_EVENT_DAYS), last);
    let filters = if wanted.pairs.len() <= FEW_PAIRS {
        wanted.pairs.iter().copied().map(GameFilter::between).collect()
    } else {
        vec![GameFilter::default()]
    };
    for filter in filters {
        tx.db.each_game(&GameFilter { period, ..filter }, |game| stored.consider(&game, wanted)).await?;
    }
    Ok(stored)
}
