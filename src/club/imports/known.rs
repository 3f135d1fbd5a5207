//! Loading what a plan starts from.

use super::stored;
use crate::access::Permission;
use crate::access::Thing;
use crate::error::Result;
use crate::formats::Drafts;
use crate::ledger::Tx;
use crate::model::KnownRow;
use crate::model::{GameId, ImportRowId, MemberId};
use crate::planner::games::{self, StoredGames, Wanted};
use crate::planner::{Directory, Known, Policy, Setting};
use crate::planner::{EarlierRelease, LastReport};
use crate::points::calendar::days_after;
use crate::report::Settled;
use crate::report::{Hold, ImportKind, Status};
use crate::store::games::GameFilter;
use crate::store::imports::Import;
use crate::store::imports::{ImportRow, READER};
use crate::store::period::Period;
use std::collections::HashSet;

/// A league's games carry its first day, and it is taken to last no longer than this.
const LONGEST_EVENT_DAYS: i64 = 400;

/// Up to this many pairs are looked up one by one. For more, reading the period is quicker.
const FEW_PAIRS: usize = 50;

const RECENT_IMPORTS: i64 = 50;

pub async fn of_the_club(tx: &mut Tx, import: &Import, policy: Policy) -> Result<Known> {
    let known_rows = tx.db.known_rows(stored::source_hash(import), import.kind == ImportKind::Games).await?;
    let earlier_release = of_an_earlier_release(tx, &import.source).await?;
    let is_a_table = import.reading.as_ref().is_some_and(|reading| reading.is_an_undated_table);
    let of_the_same_workbook = if is_a_table { of_the_same_workbook(tx, &import.source).await? } else { Vec::new() };
    let rescaled = tx.db.last_rescaled().await?.map(|at| tx.club.calendar.moment(at));
    let (club, today) = (&tx.club, tx.today());
    let points = club.everyone().map(|member| (member.id, club.with_card(member.id).card.balance.points(today)));
    let setting = Setting {
        policy,
        calendar: club.calendar.clone(),
        rules: tx.rules().clone(),
        now: tx.now,
        points: points.collect(),
        last_member: club.everyone().last().map_or(MemberId(0), |member| member.id),
        rescaled,
        groups: club.settings.member_groups.clone(),
    };
    Ok(Known {
        setting,
        directory: tokio::task::block_in_place(|| Directory::new(club.everyone())),
        known_rows,
        earlier_release,
        of_the_same_workbook,
    })
}

/// A sheet that is chosen by name is the source `file#sheet`, and the file's own source may have read it too.
async fn of_the_same_workbook(tx: &mut Tx, source: &str) -> Result<Vec<Vec<KnownRow>>> {
    let is_a_sheet_of = |sheet: &str, file: &str| sheet.strip_prefix(file).is_some_and(|rest| rest.starts_with('#'));
    let (mut known_rows, mut tried) = (Vec::new(), HashSet::new());
    for import in tx.db.imports(None, None, RECENT_IMPORTS).await? {
        let is_related = is_a_sheet_of(source, &import.source) || is_a_sheet_of(&import.source, source);
        if is_related && tried.insert(import.source.clone()) {
            known_rows.push(tx.db.known_rows(stored::source_hash(&import), true).await?);
        }
    }
    Ok(known_rows)
}

async fn of_an_earlier_release(tx: &mut Tx, source: &str) -> Result<EarlierRelease> {
    let (earlier, later): (Vec<_>, Vec<_>) =
        tx.db.readers_of(source).await?.into_iter().partition(|(_, (_, reader))| *reader < READER);
    let mut release = EarlierRelease { imports: earlier.iter().map(|(id, _)| *id).collect(), last_report: None };
    let Some(&(last, (kind, _))) = earlier.last() else { return Ok(release) };
    if later.is_empty() || tx.db.has_open_row(source, Hold::PossibleCorrection).await? {
        let was_not_read = |row: &ImportRow| match row.status {
            Status::Invalid => true,
            _ => {
                row.notice.hold() == Some(Hold::PartialDate)
                    && row.settled.is_none_or(|settled| settled == Settled::Superseded)
            }
        };
        let rows = tx.db.import_rows(last, None, ImportRowId::default(), i64::MAX).await?;
        let rows_not_read = rows.into_iter().filter(was_not_read).map(|row| (row.file, row.line as u32)).collect();
        release.last_report = Some(LastReport { was_a_roster: kind == ImportKind::Roster, rows_not_read });
    }
    Ok(release)
}

/// The source of a recent undated table that this one has nearly all the games of, if this one's source has had none.
pub async fn table_continued(tx: &mut Tx, source: &str, drafts: &Drafts) -> Result<Option<String>> {
    if !tx.db.readers_of(source).await?.is_empty() {
        return Ok(None);
    }
    let mut tried = HashSet::new();
    for import in tx.db.imports(None, None, RECENT_IMPORTS).await? {
        let is_a_table =
            import.undone_at.is_none() && import.reading.as_ref().is_some_and(|reading| reading.is_an_undated_table);
        let may_go_on =
            import.source_hash.is_none() && tx.caller.actor.may(Permission::Import, Thing::Source(&import.source));
        if is_a_table
            && may_go_on
            && tried.insert(import.source.clone())
            && games::continues(drafts, &tx.db.known_rows(stored::source_hash(&import), true).await?)
        {
            return Ok(Some(import.source));
        }
    }
    Ok(None)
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
