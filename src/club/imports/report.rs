//! Gathering the report of an import from its plan, and storing it.

use super::questions::Asked;
use crate::model::Game;
use crate::report::ROW_GONE;
use std::collections::{BTreeMap, HashMap};

use arcstr::ArcStr;

use super::apply::Effects;
use super::plan::Plan;
use crate::error::Result;
use crate::formats::{Place, Rejected};
use crate::ledger::{Context, WriteTx};
use crate::model::{GameId, ImportId, ImportRowId};
use crate::planner::games::{self, GamesPlan};
use crate::planner::roster::{self, RosterPlan};
use crate::points::card::NotCounted;
use crate::report::{Notice, Settled, Status};
use crate::store::imports::{Import, ImportRow};
use crate::text::{Text, text};

/// Past this many, rows that went in with a warning are only counted.
const WARNED_ROWS: usize = 1000;
const ROWS_IN_HAND: usize = 4096;

/// What is to be said of a row.
enum Remark {
    /// The row of the plan at this index is left out. There may be millions, so its words are made only when needed.
    LeftOut(usize),
    Other(Box<(Status, Notice, Option<GameId>)>),
}

pub struct Findings {
    pub import: Import,
    /// The plan is reported and not carried out.
    pub is_refused: bool,
    pub asked: Vec<Asked>,
    remarks: Vec<(Place, Remark)>,
    warned_rows: usize,
}

impl Findings {
    pub fn new(
        context: &Context,
        import: Import,
        plan: &Plan,
        rejected: Vec<(Place, Rejected)>,
        is_strict: bool,
    ) -> Self {
        let mut findings = Self { import, is_refused: false, asked: Vec::new(), remarks: Vec::new(), warned_rows: 0 };
        for (place, Rejected(status, notice)) in rejected {
            findings.count(status);
            findings.remarks.push((place, Remark::Other((status, notice, None).into())));
        }
        match plan {
            Plan::Games(plan, _) => findings.take_games(context, plan),
            Plan::Roster(plan) => findings.take_roster(plan),
        }
        if is_strict && findings.import.counts.need_a_person() {
            findings.refuse(Notice::new(
                "strict",
                text!(
                    "Nothing was written, because a row is held or invalid and strict is set.",
                    "保留または無効の行があり、strict が指定されているため、何も書き込んでいません。"
                ),
            ));
        }
        findings
    }

    fn count(&mut self, status: Status) {
        *self.import.counts.of(status) += 1;
    }

    fn refuse(&mut self, notice: Notice) {
        self.is_refused = true;
        self.import.warnings.insert(0, notice);
    }

    /// Says something of a row that goes in.
    fn mention(&mut self, place: &Place, status: Status, notice: Notice, game: Option<GameId>) {
        self.warned_rows += 1;
        if self.warned_rows <= WARNED_ROWS {
            self.remarks.push((place.clone(), Remark::Other((status, notice, game).into())));
        }
    }

    fn take_games(&mut self, context: &Context, plan: &GamesPlan) {
        for (index, row) in plan.rows.iter().enumerate() {
            let Some(status) = row.status() else { continue };
            self.count(status);
            match row.decision {
                games::Decision::LeaveOut(_) => self.remarks.push((row.read.place.clone(), Remark::LeftOut(index))),
                games::Decision::Rewrite(_, id) | games::Decision::BringBack(id) => {
                    let message = text!("Game {id} now follows this row.", "対局 {id} をこの行の内容に合わせました。");
                    self.mention(&row.read.place, status, Notice::new("game_rewritten", message), Some(id));
                }
                games::Decision::Withdraw(id) if row.read.rare().is_annulled => {
                    let message = text!("Game {id} was annulled.", "対局 {id} は無効になったため、取り下げました。");
                    self.mention(&row.read.place, status, Notice::new("withdrawn", message), Some(id));
                }
                _ => {}
            }
        }
        for game in plan.gone() {
            let message = has_gone(context, game).then(&text!("The game stands.", "対局はそのまま残しています。"));
            self.mention(&Place::default(), Status::Unchanged, Notice::new(ROW_GONE, message), Some(game.id));
        }
        for game in plan.withdrawn() {
            self.count(Status::Withdrawn);
            let remark = (Status::Withdrawn, Notice::new("withdrawn", has_gone(context, game)), Some(game.id));
            self.remarks.push((Place::default(), Remark::Other(remark.into())));
        }
        self.import.members_created = plan.new_members.len() as i64;
        self.import.warnings.extend(plan.warnings.iter().cloned());
        if let Some(refusal) = &plan.refusal {
            self.refuse(refusal.clone());
        }
    }

    fn take_roster(&mut self, plan: &RosterPlan) {
        for (index, row) in plan.rows.iter().enumerate() {
            self.count(row.status());
            match &row.decision {
                roster::Decision::LeaveOut(_) => self.remarks.push((row.read.place.clone(), Remark::LeftOut(index))),
                roster::Decision::Update { was, became, .. } if was.name != became.name => {
                    self.mention(
                        &row.read.place,
                        Status::Updated,
                        Notice::new("renamed", renamed(&was.name, &became.name)),
                        None,
                    );
                }
                _ => {}
            }
        }
        self.import.members_created = plan.new_members.len() as i64;
        self.import.warnings.extend(plan.warnings.iter().cloned());
        self.import.reading.get_or_insert_default().points_not_taken.clone_from(&plan.points_not_taken);
    }

    pub fn note_effects(&mut self, plan: &GamesPlan, effects: &Effects) {
        for index in plan.added() {
            let (row, reason) = (&plan.rows[index].read, effects.not_counted.get(&index));
            let not_counted = reason.map(|&reason| Notice::new(reason.into(), reason.reason()));
            for notice in row.rare().warnings.iter().cloned().chain(not_counted) {
                self.mention(&row.place, Status::Added, notice, effects.game_of(index));
            }
        }
        count_not_counted(&mut self.import, effects.not_counted.values().copied());
    }

    /// The import with all its warnings, and its rows in the file's order, as yet without ids.
    pub fn finish<'a>(mut self, plan: &'a Plan) -> (Import, impl ExactSizeIterator<Item = ImportRow> + use<'a>) {
        if let Some(more) = self.warned_rows.checked_sub(WARNED_ROWS).filter(|&more| more > 0) {
            self.import.warnings.push(Notice::new(
                "more_warnings",
                text!(
                    "{more} more warnings about rows that went in are not listed.",
                    "取り込んだ行についての注意が、ほかに{more}件あります。"
                ),
            ));
        }
        // So 2月 comes before 10月.
        let length = |file: &Option<ArcStr>| file.as_ref().map(|name| name.len());
        self.remarks.sort_by(|(one, _), (other, _)| {
            (length(&one.file), &one.file, one.line).cmp(&(length(&other.file), &other.file, other.line))
        });
        let import_id = self.import.id;
        (self.import, self.remarks.into_iter().map(move |(place, remark)| row_of(import_id, &place, remark, plan)))
    }

    pub async fn store(self, tx: &mut WriteTx, plan: &Plan) -> Result<Import> {
        let (import, mut rows) = self.finish(plan);
        tx.db.save_one(&import).await?;
        while rows.len() > 0 {
            let some: Vec<ImportRow> =
                rows.by_ref().take(ROWS_IN_HAND).map(|row| ImportRow { id: tx.ids.next_id(), ..row }).collect();
            tx.db.insert(&some).await?;
        }
        Ok(import)
    }
}

fn has_gone(context: &Context, game: &Game) -> Text {
    let ([one, other], id, day) = (game.players().map(|player| &context.club.member(player).name), game.id, game.day);
    text!(
        "The row of game {id} ({one} and {other}, {day}) has gone from the file.",
        "対局 {id}（{day}、{one}さん対{other}さん）の行がファイルからなくなりました。"
    )
}

fn renamed(old: &str, new: &str) -> Text {
    text!(
        "{old}, who has this card number, is now called {new}, and keeps the same points.",
        "この会員番号の{old}さんの氏名を「{new}」に変更しました。持ち点はそのままです。"
    )
}

pub fn count_not_counted(import: &mut Import, reasons: impl Iterator<Item = NotCounted>) {
    let Some(reading) = &mut import.reading else { return };
    let mut totals: BTreeMap<&str, (NotCounted, i64)> = BTreeMap::new();
    for (reason, games) in reading.not_counted.drain(..).chain(reasons.map(|reason| (reason, 1))) {
        totals.entry(reason.into()).or_insert((reason, 0)).1 += games;
    }
    reading.not_counted = totals.into_values().collect();
}

fn row_of(import_id: ImportId, place: &Place, remark: Remark, plan: &Plan) -> ImportRow {
    let row = |status, notice, game_id| ImportRow {
        id: ImportRowId::default(),
        import_id,
        file: place.file.as_deref().map(str::to_owned),
        line: place.line.into(),
        status,
        notice,
        member_ids: Vec::new(),
        game_id,
        row_hash: None,
        draft: None,
        settled: None,
    };
    let index = match remark {
        Remark::Other(other) => return row(other.0, other.1, other.2),
        Remark::LeftOut(index) => index,
    };
    let reason = plan.reason_of(index);
    let mut row = row(reason.status(), reason.notice(), reason.game());
    row.member_ids = reason.people().iter().filter_map(|&person| plan.id_of(person)).collect();
    if row.status == Status::Held {
        let (row_hash, draft) = plan.draft_of(index);
        row.row_hash = Some(row_hash);
        row.draft = Some(draft);
    }
    row
}

/// Closes the source's earlier held rows that this file has too, so that each waits in one place. Their own imports
/// then count them as unchanged if they are now in, and otherwise as skipped.
pub async fn supersede(tx: &mut WriteTx, source: &str, plan: &Plan) -> Result<()> {
    let open = tx.db.open_rows(source).await?;
    let is_in = if open.is_empty() { HashMap::new() } else { plan.hashes() };
    let superseded: Vec<ImportRowId> =
        open.into_iter().filter(|(_, hash)| is_in.contains_key(hash)).map(|(id, _)| id).collect();
    let mut imports: BTreeMap<ImportId, Import> = BTreeMap::new();
    for ids in superseded.chunks(ROWS_IN_HAND) {
        let mut rows: Vec<ImportRow> = tx.db.get_many(ids).await?;
        for row in &mut rows {
            row.status =
                if row.row_hash.is_some_and(|hash| is_in[&hash]) { Status::Unchanged } else { Status::Skipped };
            row.settled = Some(Settled::Superseded);
            row.draft = None;
            if !imports.contains_key(&row.import_id) {
                imports.extend(tx.db.get::<Import>(row.import_id).await?.map(|import| (import.id, import)));
            }
            imports.entry(row.import_id).and_modify(|import| import.counts.settle(row.status));
        }
        tx.db.save(&rows).await?;
    }
    Ok(tx.db.save(&Vec::from_iter(imports.into_values())).await?)
}
