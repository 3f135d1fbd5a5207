//! The planner for a file of games. Each step settles the fate of some rows, and leaves the rest open for the next.

mod apply;
mod changes;
mod duplicates;
mod identity;
mod matching;
mod mirror;
mod people;
mod ruling;
mod sync;
mod warnings;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use self::identity::Identity;
pub(super) use self::ruling::settle_game;
use super::directory::Directory;
use super::hash;
use super::params::Policy;
use super::report::{Remark, Report, store_remarks, supersede};
use crate::digest::to_json;
use crate::error::Result;
use crate::formats::{Drafts, GameRow};
use crate::ledger::WriteTx;
use crate::model::{BindingId, Contest, Game, GameId, MemberId};
use crate::points::calendar::When;
use crate::report::Status;
use crate::store::bindings::{Binding, BindingState};
use crate::store::imports::Import;

#[derive(Debug, Clone)]
pub enum Fate {
    /// Not decided yet. A row that stays open is added.
    Open,
    /// The second mention of a game, which is in no count.
    Mirror,
    Unchanged,
    /// Nothing changes but what is remembered of the row.
    Bind(BindingState, Option<GameId>),
    /// The row rewrites this game, which the source owns or else shares.
    Update(BindingState, GameId),
    Out(Arc<Remark>),
}

/// What the planner knows of the row at the same index.
pub struct Item {
    pub identity: Identity,
    /// The members, once both are known.
    pub players: Option<[MemberId; 2]>,
    pub day: Option<Date>,
    /// Why the row cannot go in as it is. That matters only if it is not in already.
    pub problem: Option<Arc<Remark>>,
    /// The index of the source's earlier row that this one is, or may correct.
    pub binding: Option<u32>,
    pub fate: Fate,
}

/// All that is needed to settle a held row without its file.
#[derive(Serialize, Deserialize)]
pub struct HeldGame {
    pub row: GameRow,
    pub identity: Identity,
    /// The members that a person picked for the two names.
    pub chosen: [Option<MemberId>; 2],
    pub binding: Option<BindingId>,
    /// Whether the row's mirror, from the opponent's card, may have gone in without it.
    pub from_cards: bool,
}

pub struct Plan {
    pub rows: Vec<GameRow>,
    pub items: Vec<Item>,
    pub policy: Policy,
    pub directory: Directory,
    /// The source's earlier rows, and whether each is still in the file.
    pub bindings: Vec<Binding>,
    is_present: Vec<bool>,
    /// The stored games that the plan may change.
    pub games: HashMap<GameId, Game>,
    /// Indexes into `bindings`.
    withdrawals: Vec<usize>,
    /// Likewise, for those that are no longer known by their words.
    forgotten: Vec<usize>,
    /// Members who are first seen with a PIN.
    new_pins: HashMap<MemberId, u32>,
}

impl Plan {
    pub async fn new(tx: &mut WriteTx, import: &Import, policy: Policy, mut rows: Vec<GameRow>) -> Result<Self> {
        for row in rows.iter_mut().filter(|row| row.when.is_none() && takes_default_date(row)) {
            row.when = policy.date.map(When::Day);
        }
        rows.shrink_to_fit();
        let bindings = tx.db.bindings(hash(&import.source), true).await?;
        Ok(Self {
            items: Vec::with_capacity(rows.len()),
            rows,
            policy,
            directory: Directory::new(tx.club.everyone()),
            is_present: vec![false; bindings.len()],
            bindings,
            games: HashMap::new(),
            withdrawals: Vec::new(),
            forgotten: Vec::new(),
            new_pins: HashMap::new(),
        })
    }

    /// The rows that are still open, with nothing against them.
    fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len())
            .filter(|&index| matches!(self.items[index].fate, Fate::Open) && self.items[index].problem.is_none())
    }

    /// The rows that would put a game on the cards: the open ones, and those that bring a withdrawn game back.
    fn incoming(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(|&index| match self.items[index].fate {
            Fate::Open => true,
            Fate::Update(..) => self.comes_back(index),
            _ => false,
        })
    }

    /// Those of them that have nothing against them.
    fn arrivals(&self) -> impl Iterator<Item = usize> {
        self.incoming().filter(|&index| self.items[index].problem.is_none())
    }

    /// Which of these games no source answers for: they were withdrawn, or undone and this import is by hand.
    async fn lapsed(&self, tx: &mut WriteTx, games: impl Iterator<Item = &Game>) -> Result<HashSet<GameId>> {
        let voided: Vec<GameId> = games.filter(|game| game.voided).map(|game| game.id).collect();
        let given_up = tx.db.games_given_up(&voided).await?.into_iter();
        let has_lapsed = |state| state == BindingState::Withdrawn || !self.policy.scheduled;
        Ok(given_up.filter(|&(_, state)| has_lapsed(state)).map(|(game, _)| game).collect())
    }

    /// The row's players and result, if all of that is known.
    fn contest(&self, index: usize) -> Option<Contest> {
        let (row, players) = (&self.rows[index], self.items[index].players?);
        let is_told = row.result.winner() != Some(None);
        let result = row.result.map(|seat| players[usize::from(seat.unwrap_or(0))]);
        is_told.then_some(Contest { players, colors_known: row.colors_known, result })
    }

    /// An open row that has a problem stays out.
    pub fn hold_back_problems(&mut self) {
        for item in &mut self.items {
            if let (Fate::Open, Some(problem)) = (&item.fate, &item.problem) {
                item.fate = Fate::Out(problem.clone());
            }
        }
    }

    pub fn status(&self, index: usize) -> Option<Status> {
        Some(match &self.items[index].fate {
            Fate::Mirror => return None,
            Fate::Open => Status::Added,
            Fate::Update(..) if self.comes_back(index) => Status::Added,
            Fate::Update(..) => Status::Updated,
            Fate::Bind(BindingState::Ignored, _) => Status::Skipped,
            Fate::Unchanged | Fate::Bind(..) => Status::Unchanged,
            Fate::Out(remark) => remark.status,
        })
    }

    /// Whether the row's game was withdrawn, and returns with it.
    fn comes_back(&self, index: usize) -> bool {
        self.binding_of(index).is_some_and(|binding| {
            binding.state == BindingState::Withdrawn
                && binding.game_id.and_then(|id| self.games.get(&id)).is_some_and(|game| game.voided)
        })
    }

    fn binding_of(&self, index: usize) -> Option<&Binding> {
        self.items[index].binding.map(|binding| &self.bindings[binding as usize])
    }

    fn held(&self, index: usize, from_cards: bool) -> HeldGame {
        let binding = self.binding_of(index).map(|binding| binding.id);
        HeldGame {
            row: self.rows[index].clone(),
            identity: self.items[index].identity,
            chosen: [None; 2],
            binding,
            from_cards,
        }
    }

    pub async fn load_games(&mut self, tx: &mut WriteTx, ids: Vec<GameId>) -> Result<()> {
        self.games.extend(tx.db.get_many::<Game>(&ids).await?.into_iter().map(|game| (game.id, game)));
        Ok(())
    }
}

/// A date that is there but in doubt is not a missing one.
fn takes_default_date(row: &GameRow) -> bool {
    row.rare().doubt.as_ref().is_none_or(|doubt| !["ambiguous_date", "partial_date"].contains(&&*doubt.code))
}

pub(super) async fn import_games(tx: &mut WriteTx, drafts: Drafts, report: &mut Report) -> Result<()> {
    let mut plan = Plan::new(tx, &report.import, report.policy.clone(), drafts.games).await?;
    plan.identify_people(tx, |_| [None; 2]);
    if drafts.from_cards {
        plan.pair_mirrored_rows();
    }
    plan.identify_rows();
    plan.match_earlier_rows();
    plan.judge_earlier_rows(tx).await?;
    plan.find_known_records(tx).await?;
    plan.hold_corrections();
    let in_doubt = if drafts.from_cards { plan.games_parted_from_mirrors() } else { HashSet::new() };
    plan.hold_duplicates(tx, &in_doubt).await?;
    plan.hold_back_problems();

    for (index, item) in plan.items.iter().enumerate() {
        match &item.fate {
            Fate::Out(remark) => report.leave_out(plan.rows[index].place.clone(), remark.clone(), Some(index)),
            _ => {
                if let Some(status) = plan.status(index) {
                    report.count(status);
                }
            }
        }
    }
    plan.plan_withdrawals(tx, report).await?;
    report.enforce_strict();
    if drafts.has_bare_komi {
        plan.warn_of_komi_sign(tx, report);
    }
    if !report.refused {
        let rows = plan.items.iter().flat_map(|item| [item.identity.row_hash, item.identity.id_or_row()]);
        supersede(tx, &report.import.source, rows).await?;
        let applied = plan.apply(tx, &mut report.import).await?;
        plan.warn_of_rows(applied, report);
    }
    let held = |index: usize| (plan.items[index].identity.id_or_row(), to_json(&plan.held(index, drafts.from_cards)));
    store_remarks(tx, report, held).await
}
