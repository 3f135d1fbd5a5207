//! The server against a naive model.

mod naive;
mod steps;

use proptest::prelude::*;

use self::naive::{HOUR, MEMBERS, Model, instant};
use self::steps::any_step;
use crate::support::*;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn after_any_mix_of_changes_the_points_equal_a_naive_replay(steps in prop::collection::vec(any_step(), 40..90)) {
        let club = TestClub::new();
        let mut model = Model { now: 10 * HOUR, openings: (0..MEMBERS as i64).map(|points| (points, None)).collect(), ..Model::default() };
        for member in 0..MEMBERS {
            club.add(json!({"name": format!("Member {member}"), "points": member, "newcomer": member % 2 == 0}));
        }
        for step in steps {
            model.now += 1;
            club.set_time(&instant(model.now));
            model.take(&club, step);
            club.set_time(&instant(model.now));
            let card = |member: &Value| ["points", "pending", "wins", "losses", "jigo"].map(|field| member[field].as_i64().unwrap());
            let stored: Vec<_> = club.list("/members").as_array().unwrap().iter().map(card).collect();
            let replayed: Vec<_> = (0..MEMBERS).filter(|&member| model.is_listed(member)).map(|member| model.card(member)).collect();
            prop_assert_eq!(stored, replayed);
        }
    }
}
