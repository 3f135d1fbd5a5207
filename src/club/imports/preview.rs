//! What lets a person check a file at a glance, before it is written.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::words;
use crate::formats::Place;
use crate::ledger::Context;
use crate::model::MemberId;
use crate::planner::games::{GamesPlan, Row};
use crate::planner::roster::RosterPlan;
use crate::report::Status;

const FIRST_ROWS: usize = 5;
const MOST_POINT_CHANGES: usize = 1000;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ImportPreview)]
pub struct Preview {
    /// As they were read. Games that are in already come last.
    pub first_rows: Vec<RowAsRead>,
    /// The 1,000 largest.
    pub point_changes: Vec<PointChange>,
    pub point_changes_omitted: usize,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ImportRowAsRead)]
pub struct RowAsRead {
    /// The file within a zip, or the sheet.
    pub file: Option<String>,
    pub line: u32,
    pub status: Status,
    pub text: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct PointChange {
    /// Null for a new member.
    pub member: Option<MemberId>,
    pub name: String,
    /// With `points_after`: including what is pending.
    pub points_before: i64,
    pub points_after: i64,
}

fn as_read(place: &Place, status: Status, text: String) -> RowAsRead {
    RowAsRead { file: place.file.as_deref().map(str::to_owned), line: place.line, status, text }
}

impl Preview {
    pub(super) fn of_games(context: &Context, plan: &GamesPlan, mut point_changes: Vec<PointChange>) -> Self {
        let has_news = |row: &&Row| row.status() != Some(Status::Unchanged);
        let rows = plan.rows.iter().filter(has_news).chain(plan.rows.iter().filter(|row| !has_news(row)));
        let rows = rows.filter_map(|row| {
            let members = [0, 1].map(|seat| row.players?[seat].id());
            Some(as_read(&row.read.place, row.status()?, words::game(context, &row.read, members)))
        });
        point_changes.sort_by_key(|change| Reverse(change.points_after.abs_diff(change.points_before)));
        let point_changes_omitted = point_changes.drain(point_changes.len().min(MOST_POINT_CHANGES)..).count();
        Self { first_rows: rows.take(FIRST_ROWS).collect(), point_changes, point_changes_omitted }
    }

    pub(super) fn of_roster(context: &Context, plan: &RosterPlan) -> Self {
        let rows =
            plan.rows.iter().map(|row| as_read(&row.read.place, row.status(), words::member(context, &row.read)));
        let opened = plan.new_members.iter().take(MOST_POINT_CHANGES).map(|member| {
            let points = member.opening().balance().total;
            PointChange { member: None, name: member.name.clone(), points_before: points, points_after: points }
        });
        let point_changes_omitted = plan.new_members.len().saturating_sub(MOST_POINT_CHANGES);
        Self { first_rows: rows.take(FIRST_ROWS).collect(), point_changes: opened.collect(), point_changes_omitted }
    }
}
