//! One file, from its drafts to its report. A preview and an import share the plan, and differ only in what follows it.

use super::questions::{self, Asked, PointsInDoubt};
use crate::club::game_changes;
use crate::formats::Drafts;
use crate::planner::Known;
use crate::planner::games::GamesPlan;
use crate::store::imports::READER;
use serde_json::json;
use tokio::task::block_in_place;

use super::plan::Plan;
use super::preview::Preview;
use super::reading::Prepared;
use super::report::{Findings, supersede};
use super::view::{ImportReport, report_of, unwritten_report};
use super::{apply, forecast, known};
use crate::access::{Permission, Thing};
use crate::error::{Error, Result};
use crate::ledger::{Tx, WriteTx};
use crate::model::{Action, ImportId};
use crate::planner::games::{self};
use crate::planner::roster::{self};
use crate::report::{Counts, ImportKind};
use crate::store::imports::Import;

pub async fn preview(tx: &mut Tx, prepared: Prepared) -> Result<ImportReport> {
    let (plan, mut findings) = plan(tx, prepared).await?;
    findings.import.warnings.extend(findings.asked.iter().filter_map(Asked::as_a_warning));
    let mut report = without_writing(tx, &plan, findings).await?;
    report.summary.dry_run = true;
    Ok(report)
}

pub async fn import(tx: &mut WriteTx, prepared: Prepared) -> Result<ImportReport> {
    let (plan, mut findings) = plan(tx, prepared).await?;
    questions::refuse_if_open(&findings.asked)?;
    if findings.is_refused {
        tx.make_it_a_dry_run();
        return without_writing(tx, &plan, findings).await;
    }
    findings.import.id = tx.ids.next_id();
    tx.db.save_one(&findings.import).await?;
    supersede(tx, &findings.import.source, &plan).await?;
    let mut effects = apply::Effects::default();
    match &plan {
        Plan::Games(plan, points) => {
            effects = apply::games(tx, plan, points, &findings.import).await?;
            findings.note_effects(plan, &effects);
        }
        Plan::Roster(plan) => apply::roster(tx, plan, &findings.import).await?,
    }
    let import = findings.store(tx, &plan).await?;
    drop(plan);
    mimalloc::collect(true);
    effects.log(tx);
    tx.audit(Action::Create, import.id, (), json!({"source": import.source, "counts": import.counts}));
    report_of(tx, import).await
}

async fn without_writing(tx: &mut Tx, plan: &Plan, mut findings: Findings) -> Result<ImportReport> {
    let preview = match plan {
        Plan::Games(plan, points) => {
            let forecast = forecast::of(tx, plan, points).await?;
            findings.note_effects(plan, &forecast.effects);
            Preview::of_games(tx, plan, forecast.point_changes)
        }
        Plan::Roster(plan) => Preview::of_roster(tx, plan),
    };
    unwritten_report(tx, findings, plan, preview).await
}

async fn plan(tx: &mut Tx, prepared: Prepared) -> Result<(Plan, Findings)> {
    let Prepared { mut source, policy, contents, mut reading, .. } = prepared;
    tx.require_for("source", Permission::Import, Thing::Source(&source))?;
    if let Some(as_of) = policy.points_as_of {
        tx.since(as_of).map_err(|message| Error::invalid("points_as_of", message))?;
    }
    let (mut drafts, mut doubt_about_the_event) = (contents.drafts, None);

    reading.is_an_undated_table = drafts.games.iter().any(|game| game.is_undated && game.players[0].entry.is_some());
    if reading.is_an_undated_table
        && let Some(earlier) = known::table_continued(tx, &source, &drafts).await?
    {
        doubt_about_the_event = Some(questions::has_the_games_of(&earlier));
        source = if policy.new_event == Some(true) { source } else { earlier };
    }
    let import = Import {
        id: ImportId::default(),
        source,
        format: contents.format,
        encoding: contents.encoding.name().to_owned(),
        kind: drafts.kind,
        policy: serde_json::to_value(&policy).expect("plain data serializes"),
        counts: Counts::default(),
        members_created: 0,
        warnings: std::mem::take(&mut drafts.warnings),
        actor: tx.caller.actor.name.clone(),
        created_at: tx.now,
        undone_at: None,
        reading: Some(reading),
        source_hash: None,
        reader: READER,
    };
    let known = known::of_the_club(tx, &import, policy.clone()).await?;
    let mut asked = Vec::new();
    // A large file takes seconds, for which the runtime's other work moves to another thread.
    let plan = match drafts.kind {
        ImportKind::Roster => {
            let mut plan = block_in_place(|| roster::plan(known, std::mem::take(&mut drafts.members)));
            super::years::mark_the_news(tx, &mut plan).await?;
            Plan::Roster(plan)
        }
        ImportKind::Games => {
            let plan = plan_games(tx, known, &mut drafts).await?;
            let (points, doubt) =
                (PointsInDoubt::of(tx, &plan, &policy), doubt_about_the_event.or(plan.doubt_about_the_event.clone()));
            asked.extend(
                points.asked.iter().cloned().chain(doubt.map(|cause| questions::about_the_event(cause, &policy))),
            );
            Plan::Games(plan.into(), points)
        }
    };
    let mut findings = Findings::new(tx, import, &plan, drafts.rejected, policy.strict);
    findings.asked = asked;
    Ok((plan, findings))
}

async fn plan_games(tx: &mut Tx, known: Known, drafts: &mut Drafts) -> Result<GamesPlan> {
    let matched = block_in_place(|| games::match_rows(known, drafts));
    let stored = known::games(tx, &games::Wanted::by(&matched)).await?;
    let mut plan = block_in_place(|| games::plan(matched, stored));
    let changes = plan.changes().into_iter().map(|change| (change.was, change.became));
    mimalloc::collect(true);
    plan.spare(&game_changes::those_refused(tx, changes).await?);
    Ok(plan)
}
