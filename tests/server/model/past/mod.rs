//! Whatever a club does, its closed periods and finished events stay as they were, and an erasure leaves nothing.
//!
//! `TEAI_SEEDS=100..200` tries other clubs.

mod club;
mod events;
mod people;
mod results;

use crate::support::seeds;
use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use self::club::{Effect, RandomClub};
use crate::support::*;

/// The last one leaves a deleted row in the unused part of a page of SQLite.
const USUAL_SEEDS: [u64; 6] = [0, 1, 2, 3, 4, 13];
const STEPS: usize = 70;
/// Older ones are dropped, to keep the test quick.
const PERIODS_WATCHED: usize = 2;

type Step = fn(&mut RandomClub) -> Option<Effect>;

/// Each with its weight. The usual seeds must have the club take every one of them.
const KINDS_OF_STEP: [(&str, usize, Step); 22] = [
    ("add a member", 1, RandomClub::add_member),
    ("change a status", 8, RandomClub::change_status),
    ("change a rank", 3, RandomClub::change_rank),
    ("change personal fields", 4, RandomClub::change_personal_fields),
    ("correct a game", 4, RandomClub::correct_game),
    ("date rules back", 3, RandomClub::date_rules_back),
    ("erase", 2, RandomClub::erase),
    ("finish an event", 5, RandomClub::finish_event),
    ("hold an event", 5, RandomClub::hold_event),
    ("import a roster", 2, RandomClub::import_roster),
    ("merge", 6, RandomClub::merge),
    ("merge and unmerge", 4, RandomClub::merge_and_unmerge),
    ("name something after a member", 4, RandomClub::name_something),
    ("play", 6, RandomClub::play),
    ("reopen an event", 1, RandomClub::reopen_event),
    ("report from a phone", 2, RandomClub::report_from_a_phone),
    ("sync games", 3, RandomClub::sync_games),
    ("take a status back", 2, RandomClub::take_status_back),
    ("undo an import", 2, RandomClub::undo_import),
    ("unmerge", 5, RandomClub::unmerge),
    ("void an adjustment", 2, RandomClub::void_adjustment),
    ("wait", 7, RandomClub::wait),
];

#[test]
fn the_past_stays_as_it_was_and_an_erasure_leaves_nothing() {
    let seeds = seeds(USUAL_SEEDS);
    let (mut taken, mut formats_finished) = (BTreeSet::new(), BTreeSet::new());
    let steps: Vec<_> = KINDS_OF_STEP.iter().flat_map(|kind| vec![kind; kind.1]).collect();
    for seed in seeds {
        let (mut club, mut past) = (RandomClub::new(seed), Past::default());
        for _ in 0..STEPS {
            let (name, _, step) = club.pick(&steps);
            let effect = step(&mut club);
            println!("seed {seed}, {}: {name}: {effect:?}", club.today);
            if effect.is_some() {
                taken.insert(*name);
            }
            past.assert_stays(&club, effect.unwrap_or(Effect::Since(club.today)));
        }
        club.assert_the_erased_are_in_no_answer();
        formats_finished.append(&mut club.formats_finished);
    }
    assert_eq!(taken.len(), KINDS_OF_STEP.len(), "{taken:?}");
    assert_eq!(formats_finished.len(), events::FORMATS.len(), "{formats_finished:?}");
}

/// What was last seen of it.
#[derive(Default)]
struct Past {
    periods: BTreeMap<(Date, Date), Value>,
    events: BTreeMap<i64, (Value, Value)>,
}

impl Past {
    fn assert_stays(&mut self, club: &RandomClub, effect: Effect) {
        for &(first, last) in club.closed_periods.iter().rev().take(PERIODS_WATCHED) {
            let now = figures(&club.server, first, last);
            let is_a_correction = !matches!(effect, Effect::Since(day) if day > last);
            if let Some(before) = self.periods.insert((first, last), now.clone()).filter(|_| !is_a_correction) {
                assert!(before == now, "{first} to {last} was\n{before}\nand is\n{now}");
            }
        }
        self.events.retain(|id, _| club.finished.contains_key(id));
        for &id in club.finished.keys() {
            let (members, places) = places_and_prizes(&club.server, id);
            if let Some(before) = self.events.insert(id, (members.clone(), places.clone())) {
                assert!(before.1 == places, "event {id} was\n{}\nand is\n{places}", before.1);
                assert!(effect == Effect::OnWhoIsWho || before.0 == members, "event {id} has other members");
            }
        }
    }
}

fn figures(server: &Client, first: Date, last: Date) -> Value {
    let reports = ["standings?", "standings?group=A&", "awards?", "awards?group=A&", "attendance?group=A&"];
    let mut figures = reports.map(|report| server.get(&format!("/{report}from={first}&to={last}")).ok()).into();
    drop_names(&mut figures);
    figures
}

/// The members in order, and the row of each with the prizes that are on their card.
fn places_and_prizes(server: &Client, event: i64) -> (Value, Value) {
    let mut rows = server.list(&format!("/tournaments/{event}/standings"));
    let members = column(&column(&rows, "member"), "id");
    for row in rows.as_array_mut().unwrap() {
        let card = server.list(&format!("/members/{}/history?limit=1000", row["member"]["id"]));
        let is_a_prize = |delta: &&Value| events::prizes(event).iter().any(|prize| *delta == prize);
        row["member"] = column(&card, "delta").as_array().unwrap().iter().filter(is_a_prize).cloned().collect();
    }
    drop_names(&mut rows);
    (members, rows)
}

/// A member may be renamed or erased, and a team may be called after one.
fn drop_names(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_names),
        Value::Object(fields) => {
            fields.retain(|name, _| name != "name" && name != "team");
            fields.values_mut().for_each(drop_names);
        }
        _ => {}
    }
}
