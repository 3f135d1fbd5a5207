//! What a file would do, whether it has games or a roster.

use super::questions::PointsInDoubt;
use std::collections::HashMap;

use crate::digest::to_json;
use crate::model::MemberId;
use crate::planner::games::{self, GamesPlan};
use crate::planner::roster::{self, RosterPlan};
use crate::planner::{Person, Reason};
use crate::report::Status;

pub enum Plan {
    Games(Box<GamesPlan>, PointsInDoubt),
    Roster(RosterPlan),
}

impl Plan {
    pub fn reason_of(&self, index: usize) -> &Reason {
        match self {
            Self::Games(plan, _) if let games::Decision::LeaveOut(reason) = &plan.rows[index].decision => reason,
            Self::Roster(plan) if let roster::Decision::LeaveOut(reason) = &plan.rows[index].decision => reason,
            _ => unreachable!("only a row that is left out is asked for its reason"),
        }
    }

    pub fn id_of(&self, person: Person) -> Option<MemberId> {
        match self {
            Self::Games(plan, _) => plan.id_of(person),
            Self::Roster(plan) => Some(plan.id_of(person)),
        }
    }

    /// With the hash by which a later import knows it.
    pub fn draft_of(&self, index: usize) -> (i64, String) {
        match self {
            Self::Games(plan, _) => (plan.rows[index].identity.id_or_row(), to_json(&plan.held(index))),
            Self::Roster(plan) => (roster::row_hash(&plan.rows[index].read), to_json(&plan.rows[index].read)),
        }
    }

    /// Each hash by which a row may have been held before, with whether it is now in.
    pub fn hashes(&self) -> HashMap<i64, bool> {
        let is_in = |status| matches!(status, Status::Added | Status::Updated | Status::Unchanged);
        match self {
            Self::Games(plan, _) => {
                let rows = plan.rows.iter().filter_map(|row| Some((row.identity, is_in(row.status()?))));
                rows.flat_map(|(identity, is_in)| [(identity.row_hash, is_in), (identity.id_or_row(), is_in)]).collect()
            }
            Self::Roster(plan) => {
                plan.rows.iter().map(|row| (roster::row_hash(&row.read), is_in(row.decision.status()))).collect()
            }
        }
    }
}
