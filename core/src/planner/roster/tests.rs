use super::*;
use crate::planner::Policy;
use crate::planner::testing::{drafts, known};

fn plan_of(rows: &str, policy: Policy) -> RosterPlan {
    plan(known(policy, Vec::new()), drafts(&format!("number,name,points,rank\n{rows}")).members)
}

/// Each row's status, or if it is left out its code.
fn fates(rows: &str) -> String {
    let fate = |row: &RosterRow| match &row.decision {
        Decision::LeaveOut(reason) => reason.notice().code.into_owned(),
        decision => <&str>::from(decision.status()).to_owned(),
    };
    plan_of(rows, Policy::default()).rows.iter().map(fate).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_card_number_renames_its_holder_only_to_another_spelling() {
    assert_eq!(fates("1,Lee Ann,,\n2,Bob Ito,,"), "updated number_conflict");
}

#[test]
fn namesakes_need_something_that_tells_them_apart() {
    assert_eq!(fates("7,Di,1,\n8,Di,1,\n,Ed,1,\n,Ed,2,"), "added added added duplicate_row");
}

#[test]
fn an_existing_members_points_are_offered_and_not_taken() {
    let plan = plan_of("1,Ann Lee,160,\n2,Ben Ito,150,", Policy::default());
    assert_eq!(
        plan.points_not_taken,
        [FilePoints { member: MemberId(1), points: 160, as_of: None, agreed: false, may_be_todays: true }]
    );
    assert!(plan.rows.iter().all(|row| row.decision.status() == Status::Unchanged));
}

#[test]
fn a_new_member_starts_from_points_then_a_rank_then_the_default() {
    let plan = plan_of(",Di,99,1d\n,Ed,,1d\n,Flo,,", Policy { default_points: Some(50), ..Policy::default() });
    assert_eq!(Vec::from_iter(plan.new_members.iter().map(|member| member.opening_points)), [99, 205, 50]);
    assert!(plan.warnings[0].message.en.contains("1 new member(s), such as Ed"));
}
