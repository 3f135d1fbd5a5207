//! The plan for the held rows of a roster that a person has ruled on.

use super::groups::Groups;
use super::identity::remember;
use super::{Decision, Planner, RosterPlan, RosterRow};
use crate::formats::MemberRow;
use crate::model::{KnownRow, KnownRowState, MemberId};
use crate::planner::directory::MOST_CANDIDATES;
use crate::planner::{Known, Person, Reason};
use crate::text::excerpt;

#[derive(Clone, Copy)]
pub enum MemberRuling {
    /// A new member. Unless the question was who they are, a member of that name is asked about first.
    Add {
        may_be_in: bool,
    },
    /// This member, who keeps their own name and number.
    Same(MemberId),
    /// This member, who takes the row's name and number.
    Replace(MemberId),
    Ignore,
}

/// Each row as the file had it, and with what the person added.
pub fn follow_rulings(known: Known, rows: Vec<(MemberRow, MemberRow)>, ruling: MemberRuling) -> RosterPlan {
    let answered: Vec<MemberRow> = rows.iter().map(|(_, row)| row.clone()).collect();
    let groups = Groups::new(&known.setting.groups, &answered, &known.known_rows);
    let mut planner = Planner { groups, ..Planner::new(known, &[]) };
    for (as_held, row) in rows {
        let known_row = remember(&as_held, planner.earlier.take(&as_held));
        let decision = decide(&mut planner, row.clone(), known_row, ruling).unwrap_or_else(Decision::LeaveOut);
        planner.plan.rows.push(RosterRow::new(row, decision));
    }
    planner.finish()
}

fn decide(
    planner: &mut Planner,
    mut row: MemberRow,
    known_row: KnownRow,
    ruling: MemberRuling,
) -> Result<Decision, Reason> {
    let directory = &planner.directory;
    let holder = row.number.as_deref().and_then(|number| directory.with_number(number));
    match ruling {
        MemberRuling::Ignore => {
            let state = if known_row.member_id.is_some() { known_row.state } else { KnownRowState::Ignored };
            Ok(Decision::SetAside(KnownRow { state, ..known_row }))
        }
        MemberRuling::Add { may_be_in } => {
            let people: Vec<Person> = directory.called(&row.name).take(MOST_CANDIDATES).collect();
            if may_be_in && !people.is_empty() {
                return Err(Reason::NameTaken { name: excerpt(&row.name), people });
            }
            row.number.take_if(|_| holder.is_some());
            planner.create(&row, known_row)
        }
        MemberRuling::Replace(id) => {
            row.number.take_if(|_| holder.is_some_and(|holder| holder.id() != Some(id)));
            planner.update(Person::Member(id), &row, known_row)
        }
        MemberRuling::Same(id) => {
            let (person, member) = (Person::Member(id), directory.get(Person::Member(id)));
            let name = std::mem::replace(&mut row.name, member.name.clone());
            if directory.called(&name).next().is_none() && directory.may_be_alias(&name, person) {
                row.aliases.push(name);
            }
            row.number.take_if(|_| member.number.is_some() || holder.is_some());
            planner.update(person, &row, known_row)
        }
    }
}
