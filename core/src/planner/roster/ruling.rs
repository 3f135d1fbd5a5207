//! The plan for a held row of a roster that a person has ruled on.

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
    /// A new member. One who only lacked points may have come in another way since, and is then asked about.
    Add {
        only_lacked_points: bool,
    },
    /// This member, who keeps their own name and number.
    Same(MemberId),
    /// This member, who takes the row's name and number.
    Replace(MemberId),
    Ignore,
}

/// `as_held` is the row as the file had it, and `row` has what the person added.
pub fn follow_ruling(known: Known, as_held: &MemberRow, row: MemberRow, ruling: MemberRuling) -> RosterPlan {
    let groups = Groups::new(&known.setting.groups, std::slice::from_ref(&row), &known.known_rows);
    let mut planner = Planner { groups, ..Planner::new(known, &[]) };
    let known_row = remember(as_held, planner.earlier.take(as_held));
    let decision = decide(&mut planner, row.clone(), known_row, ruling).unwrap_or_else(Decision::LeaveOut);
    planner.plan.rows.push(RosterRow { read: row, decision });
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
        MemberRuling::Add { only_lacked_points } => {
            let people: Vec<Person> = directory.called(&row.name).take(MOST_CANDIDATES).collect();
            if only_lacked_points && !people.is_empty() {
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
