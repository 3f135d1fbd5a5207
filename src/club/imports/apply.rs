//! Writing a plan.

use super::questions::PointsInDoubt;
use crate::club::game_changes;
use crate::model::UndatedPoints;
use std::collections::HashMap;

use super::change::{Change, keep_for_undo};
use super::stored;
use crate::club::cards::{self, Posting};
use crate::club::{members, teaching, tournaments};
use crate::error::Result;
use crate::ledger::{Context, WriteTx};
use crate::model::{Action, Counter, Game, GameId, ImportId, KnownRow, KnownRowId, KnownRowState, Member};
use crate::planner::games::{GameChange, GamesPlan};
use crate::planner::roster::{Decision, RosterPlan};
use crate::points::card::NotCounted;
use crate::store::imports::Import;

const GAMES_IN_HAND: usize = 20_000;
const KNOWN_ROWS_IN_HAND: usize = 4096;

/// What becomes of the rows that are added, by their indexes.
#[derive(Default)]
pub struct Effects {
    /// In the file's order. Empty if nothing is written.
    pub games: Vec<(usize, GameId)>,
    pub not_counted: HashMap<usize, NotCounted>,
}

impl Effects {
    /// Whoever calls [`games`] calls this too. It is apart so that a large plan can be dropped first.
    pub fn log(&self, tx: &mut WriteTx) {
        for &(_, game) in &self.games {
            tx.log_change(Action::Create, game);
        }
    }
    pub fn game_of(&self, row: usize) -> Option<GameId> {
        self.games.binary_search_by_key(&row, |(row, _)| *row).ok().map(|place| self.games[place].1)
    }
}

/// Fills in what a plan leaves open in a known row.
struct KnownRowFiller {
    import: ImportId,
    source_hash: i64,
}

impl KnownRowFiller {
    fn of(import: &Import) -> Self {
        Self { import: import.id, source_hash: stored::source_hash(import) }
    }

    fn or_this(&self, import: ImportId) -> ImportId {
        if import == ImportId::default() { self.import } else { import }
    }

    fn complete(&self, tx: &mut WriteTx, known_row: KnownRow) -> KnownRow {
        KnownRow {
            id: if known_row.id == KnownRowId::default() { tx.ids.next_id() } else { known_row.id },
            import_id: self.or_this(known_row.import_id),
            source_hash: self.source_hash,
            missed_by: known_row.missed_by.map(|import| self.or_this(import)),
            closed_by: known_row.closed_by.map(|import| self.or_this(import)),
            ..known_row
        }
    }
}

pub async fn games(tx: &mut WriteTx, plan: &GamesPlan, points: &PointsInDoubt, import: &Import) -> Result<Effects> {
    let answered = points.keep_the_answer(tx).await?;
    keep_for_undo(tx, import, answered).await?;
    enrol(tx, &plan.new_members, import).await?;
    for (id, pin) in &plan.new_pins {
        let was = tx.club.member(*id).clone();
        let mut became = was.clone();
        became.federation.set_egd_pin(*pin);
        members::update(tx, &was, &became).await?;
        keep_for_undo(tx, import, vec![Change::Member { was: was.into(), became: became.into(), known_row: None }])
            .await?;
    }
    let mut posting = Posting::default();
    change_games(tx, plan, import, &mut posting).await?;

    // Ids follow the file, and the cards follow the order of play.
    let games: Vec<(usize, GameId)> = plan.added().map(|row| (row, tx.ids.next_id())).collect();
    let filler = KnownRowFiller::of(import);
    for rows in plan.in_order_of_play(&games, |(row, _)| *row).chunks(GAMES_IN_HAND) {
        let mut games: Vec<Game> =
            rows.iter().map(|&(row, id)| Game { id, import_id: Some(import.id), ..new_game(tx, plan, row) }).collect();
        cards::post_games(tx, &mut games, &mut posting).await?;
        drop(games);
        for rows in rows.chunks(KNOWN_ROWS_IN_HAND) {
            let mut known_rows = Vec::with_capacity(rows.len());
            for &(row, id) in rows {
                known_rows.push(filler.complete(tx, plan.known_row(row, KnownRowState::Owned, Some(id))));
            }
            tx.db.save(&known_rows).await?;
        }
    }
    cards::finish_posting(tx, &mut posting).await?;
    let row_of = |game| games.binary_search_by_key(&game, |(_, id)| *id).ok().map(|place| games[place].0);
    let not_counted =
        posting.not_counted.into_iter().filter_map(|(game, reason)| Some((row_of(game)?, reason))).collect();
    Ok(Effects { games, not_counted })
}

pub fn new_game(context: &Context, plan: &GamesPlan, row: usize) -> Game {
    let mut game = plan.new_game(row);
    // A file that marks its teaching games also calls them unrated.
    game.also_friendly = !game.rated && plan.rows[row].read.teaching != Some(true);
    teaching::mark_unless_told(context, &mut game, plan.rows[row].read.teaching);
    game
}

/// Rewrites and withdraws games, and remembers the rows that change nothing else.
async fn change_games(tx: &mut WriteTx, plan: &GamesPlan, import: &Import, posting: &mut Posting) -> Result<()> {
    let filler = KnownRowFiller::of(import);
    let mut known_rows: Vec<KnownRow> =
        plan.remembered().into_iter().map(|known_row| filler.complete(tx, known_row)).collect();
    let (mut games, mut changes) = (Vec::new(), Vec::new());
    for GameChange { action, was, mut became, known_row } in plan.changes() {
        teaching::follow_change(tx, &was, &mut became);
        tournaments::follow_change(tx, &was, &mut became).await?;
        let known_row = filler.complete(tx, known_row);
        posting.stale.extend(was.players().into_iter().chain(became.players()));
        game_changes::admit(tx, action, &was, &mut became).await?;
        games.push(became.clone());
        changes.push(Change::Game { was: was.into(), became: became.into(), known_row: known_row.id });
        known_rows.push(known_row);
    }
    if plan.is_ruled_on {
        let by_id: HashMap<KnownRowId, &KnownRow> = known_rows.iter().map(|row| (row.id, row)).collect();
        let were: Vec<KnownRow> = tx.db.get_many(&Vec::from_iter(by_id.keys().copied())).await?;
        changes.extend(
            were.into_iter().map(|was| Change::KnownRow { became: by_id[&was.id].clone().into(), was: was.into() }),
        );
    }
    tx.db.save(&known_rows).await?;
    tx.save_games(&games).await?;
    keep_for_undo(tx, import, changes).await
}

pub async fn roster(tx: &mut WriteTx, plan: &RosterPlan, import: &Import) -> Result<()> {
    let (filler, mut known_rows, mut changes) = (KnownRowFiller::of(import), Vec::new(), Vec::new());
    // Before the new members, one of whom may take a number that a change gives up.
    for row in &plan.rows {
        match &row.decision {
            Decision::Update { was, became, known_row } => {
                let known_row = filler.complete(tx, known_row.clone());
                members::update(tx, was, became).await?;
                changes.push(Change::Member {
                    was: was.clone(),
                    became: became.clone(),
                    known_row: Some(known_row.id),
                });
                known_rows.push(known_row);
            }
            Decision::Add(known_row) | Decision::Unchanged(Some(known_row)) | Decision::SetAside(known_row) => {
                known_rows.push(filler.complete(tx, known_row.clone()));
            }
            Decision::Unchanged(None) | Decision::LeaveOut(_) => {}
        }
    }
    enrol(tx, &plan.new_members, import).await?;
    changes.extend(super::years::take(tx, &plan.years).await?);
    keep_for_undo(tx, import, changes).await?;
    Ok(tx.db.save(&known_rows).await?)
}

/// The plan has given them the next ids.
async fn enrol(tx: &mut WriteTx, members: &[Member], import: &Import) -> Result<()> {
    let Some(last) = members.last() else { return Ok(()) };
    tx.ids.raise(Counter::Member, last.id.into());
    let of_the_import = |member: &Member| {
        let undated_points = member.undated_points.map(|points| UndatedPoints { roster: Some(import.id), ..points });
        Member { import_id: Some(import.id), undated_points, ..member.clone() }
    };
    let members: Vec<Member> = members.iter().map(of_the_import).collect();
    members::enrol(tx, &members).await
}
