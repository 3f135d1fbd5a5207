//! The person in the audit log.

use serde_json::Value;

use super::ROWS_IN_HAND;
use super::eraser::Eraser;
use crate::club::adjustments::AdjustmentView;
use crate::club::room::ApartView;
use crate::club::shifts::ShiftView;
use crate::club::slips::SlipView;
use crate::club::tournaments::{EntrantView, TournamentView};
use crate::club::views::{BoardView, LoggedGame, LoggedMember};
use crate::digest::to_json;
use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::{Action, Group, MemberId, Subject};
use crate::store;
use crate::store::audit::{AuditFilter, AuditRow};

pub async fn former_names(tx: &mut Tx, member: MemberId) -> Result<Vec<String>> {
    let filter = AuditFilter { subject: Some(Subject::Member), subject_id: Some(member.into()), before: None };
    let states = tx.db.audit(&filter, i64::MAX).await?.into_iter().flat_map(|row| [row.was, row.became]).flatten();
    let mut names = Vec::new();
    for LoggedMember { facts, private, .. } in states.filter_map(|state| serde_json::from_str(&state).ok()) {
        names.push(facts.name);
        names.extend(facts.reading);
        names.extend(private.aliases);
        names.extend(private.federation.latin_name);
    }
    Ok(names)
}

pub async fn scrub(tx: &mut WriteTx, eraser: &Eraser) -> Result<()> {
    let mut after = 0;
    loop {
        let rows: Vec<AuditRow> = tx.db.page(after, ROWS_IN_HAND).await?;
        let Some(last) = rows.last() else { return Ok(()) };
        after = last.id;
        for was in rows {
            let mut row = was.clone();
            for state in [&mut row.was, &mut row.became].into_iter().flatten() {
                *state = scrubbed(&was, state, eraser)?;
            }
            if row != was {
                tx.db.save_one(&row).await?;
            }
        }
    }
}

fn scrubbed(row: &AuditRow, json: &str, eraser: &Eraser) -> Result<String> {
    let corrupt = || store::Error::Corrupt(format!("audit entry {}", row.id));
    let state: &Value = &serde_json::from_str(json).map_err(|_| corrupt())?;
    let scrubbed = match row.subject {
        // These hold ids alone.
        Subject::Member if matches!(row.action, Action::Merge | Action::Unmerge) => Some(state.clone()),
        Subject::Member => eraser.scrubbed_as::<LoggedMember>(state),
        Subject::Game => eraser.scrubbed_as::<LoggedGame>(state),
        Subject::Adjustment => eraser.scrubbed_as::<AdjustmentView>(state),
        Subject::Shift => eraser.scrubbed_as::<ShiftView>(state),
        Subject::Board => eraser.scrubbed_as::<BoardView>(state),
        Subject::Slip => eraser.scrubbed_as::<SlipView>(state),
        Subject::KeptApart => eraser.scrubbed_as::<ApartView>(state),
        Subject::Series | Subject::Rules | Subject::Club | Subject::Token | Subject::SignInLink => Some(state.clone()),
        Subject::Tournament => eraser.scrubbed_as::<TournamentView>(state),
        Subject::Entrant => eraser.scrubbed_as::<EntrantView>(state),
        Subject::Group => eraser.scrubbed_as::<Group>(state),
        Subject::Visit | Subject::Fee | Subject::Round | Subject::Card | Subject::Attendance => Some(state.clone()),
        Subject::Import => {
            let mut state = state.clone();
            if let Some(Value::String(source)) = state.get_mut("source") {
                eraser.redact(source);
            }
            Some(state)
        }
    };
    Ok(to_json(&scrubbed.ok_or_else(corrupt)?))
}
