//! Random changes, each made to both the club and the model.

use proptest::prelude::*;

use super::naive::*;
use crate::support::*;

#[derive(Debug, Clone)]
pub enum Step {
    Play { pair: [usize; 2], result: &'static str, time: Time, rated: bool, board: i64 },
    Correct { game: usize, pair: [usize; 2], result: &'static str },
    Move { game: usize, time: Time },
    Void(usize),
    Restore(usize),
    Adjust { member: usize, sets: bool, amount: i64, time: Time },
    VoidAdjustment(usize),
    Reopen { member: usize, points: i64, as_of: Time },
    Merge([usize; 2]),
    Unmerge,
    SetRules(Settings, Time),
    DeleteRules(usize),
    StartDayAt(i64),
    Wait(i64),
}

pub fn any_step() -> impl Strategy<Value = Step> {
    use prop::sample::select;
    let time = || prop_oneof![3 => Just(Time::Now), 2 => (-20..60_i64).prop_map(Time::HoursAgo), 2 => (-1..4_i64).prop_map(Time::DaysAgo)];
    let pair = || (0..MEMBERS, 1..3_usize).prop_map(|(one, offset)| [one, (one + offset) % MEMBERS]);
    let result = || select(&["B", "B", "B", "W", "W", "W", "jigo", "B+F", "no_result"][..]);
    let (number, flag) = (|| 0..100_usize, any::<bool>);
    let settings = (
        1..3_i64,
        flag(),
        flag(),
        select(&["no_change", "white_wins", "black_wins"][..]),
        select(&["game", "day", "month"][..]),
        prop::option::of(1..3_usize),
        flag(),
    )
        .prop_map(|(step, step_below, provisional, jigo, settlement, pair_limit, small_boards)| Settings {
            step,
            step_below,
            provisional,
            jigo,
            settlement,
            pair_limit,
            small_boards,
        });
    prop_oneof![
        24 => (pair(), result(), time(), prop::bool::weighted(0.9), select(&[19, 19, 19, 13][..]))
            .prop_map(|(pair, result, time, rated, board)| Step::Play { pair, result, time, rated, board }),
        3 => (number(), pair(), result()).prop_map(|(game, pair, result)| Step::Correct { game, pair, result }),
        3 => (number(), time()).prop_map(|(game, time)| Step::Move { game, time }),
        3 => number().prop_map(Step::Void),
        3 => number().prop_map(Step::Restore),
        3 => (0..MEMBERS, flag(), select(&[-4, -1, 3, 6][..]), time()).prop_map(|(member, sets, amount, time)| Step::Adjust { member, sets, amount, time }),
        1 => number().prop_map(Step::VoidAdjustment),
        1 => (0..MEMBERS, -3..6_i64, time()).prop_map(|(member, points, as_of)| Step::Reopen { member, points, as_of }),
        3 => pair().prop_map(Step::Merge),
        4 => Just(Step::Unmerge),
        5 => (settings, time()).prop_map(|(settings, time)| Step::SetRules(settings, time)),
        1 => number().prop_map(Step::DeleteRules),
        1 => select(&[0, 4, 13][..]).prop_map(Step::StartDayAt),
        6 => (1..30_i64).prop_map(Step::Wait),
    ]
}

impl Model {
    /// The index and id of one of the games, or of the adjustments.
    fn pick(&self, number: usize, is_game: bool) -> Option<(usize, usize)> {
        let of_kind: Vec<usize> = (0..self.entries.len())
            .filter(|&index| matches!(self.entries[index].fact, Fact::Game { .. }) == is_game)
            .collect();
        let position = number.checked_rem(of_kind.len())?;
        Some((of_kind[position], position + 1))
    }

    fn replace(&mut self, among: impl Iterator<Item = usize>, from: usize, to: usize) -> Vec<usize> {
        let moved = |&index: &usize| match &mut self.entries[index].fact {
            Fact::Game { pair, .. } if pair.contains(&from) && !pair.contains(&to) => {
                *pair = pair.map(|member| if member == from { to } else { member });
                true
            }
            _ => false,
        };
        among.filter(moved).collect()
    }

    /// Does a step to both the club and the model, or to neither.
    pub fn take(&mut self, club: &TestClub, step: Step) -> Option<()> {
        let listed =
            |model: &Self, members: &[usize]| members.iter().all(|&member| model.is_listed(member)).then_some(());
        match step {
            Step::Play { pair, result, time, rated, board } => {
                listed(self, &pair)?;
                let (played_at, stand) = self.place(time, self.now);
                club.play(json!({"black": pair[0] + 1, "white": pair[1] + 1, "result": result, "played_at": played_at, "rated": rated, "board": board}));
                self.entries.push(Entry {
                    fact: Fact::Game { pair, result, rated, board },
                    stand,
                    entered: self.now,
                    voided: false,
                });
            }
            Step::Correct { game, pair: new_pair, result: new_result } => {
                let (index, id) = listed(self, &new_pair).and(self.pick(game, true))?;
                club.patch(
                    &format!("/games/{id}"),
                    json!({"black": new_pair[0] + 1, "white": new_pair[1] + 1, "result": new_result}),
                )
                .ok();
                if let Fact::Game { pair, result, .. } = &mut self.entries[index].fact {
                    (*pair, *result) = (new_pair, new_result);
                }
            }
            Step::Move { game, time } => {
                let (index, id) = self.pick(game, true)?;
                let ((played_at, new), old) =
                    (self.place(time, self.entries[index].entered), self.entries[index].stand);
                club.patch(&format!("/games/{id}"), json!({"played_at": played_at})).ok();
                if new.timed != old.timed || if new.timed { new.at != old.at } else { new.day != old.day } {
                    self.entries[index].stand = new;
                }
            }
            Step::Void(game) => {
                let (index, id) = self.pick(game, true)?;
                club.delete(&format!("/games/{id}")).ok();
                self.entries[index].voided = true;
            }
            Step::Restore(game) => {
                let (index, id) = self.pick(game, true)?;
                let Fact::Game { pair, .. } = self.entries[index].fact else { return None };
                listed(self, &pair)?;
                club.post(&format!("/games/{id}/restore"), json!({})).ok();
                self.entries[index].voided = false;
            }
            Step::Adjust { member, sets, amount, time } => {
                listed(self, &[member])?;
                let (at, stand) = self.place(time, self.now);
                club.post(
                    &format!("/members/{}/adjustments", member + 1),
                    json!({(if sets { "points" } else { "delta" }): amount, "reason": "r", "at": at}),
                )
                .ok();
                self.entries.push(Entry {
                    fact: Fact::Adjustment { member, sets, amount },
                    stand,
                    entered: self.now,
                    voided: false,
                });
            }
            Step::VoidAdjustment(number) => {
                let (index, id) = self.pick(number, false)?;
                club.delete(&format!("/adjustments/{id}")).ok();
                self.entries[index].voided = true;
            }
            Step::Reopen { member, points, as_of } => {
                listed(self, &[member])?;
                let (as_of, stand) = self.start(as_of);
                club.patch(
                    &format!("/members/{}", member + 1),
                    json!({"opening_points": points, "points_as_of": as_of}),
                )
                .ok();
                self.openings[member] = (points, Some(stand));
            }
            Step::Merge([from, to]) => {
                listed(self, &[from, to])?;
                let together = |entry: &Entry| {
                    !entry.voided
                        && matches!(entry.fact, Fact::Game { pair, .. } if pair.contains(&from) && pair.contains(&to))
                };
                let reply = club.post(&format!("/members/{}/merge", from + 1), json!({"into": to + 1}));
                assert_eq!(reply.status, if self.entries.iter().any(together) { 409 } else { 200 });
                (reply.status == 200).then_some(())?;
                let moved = self.replace(0..self.entries.len(), from, to);
                self.merges.push((from, to, moved));
            }
            Step::Unmerge => {
                let (from, to, moved) = self.merges.pop()?;
                club.post(&format!("/members/{}/unmerge", from + 1), json!({})).ok();
                self.replace(moved.into_iter(), to, from);
            }
            Step::SetRules(settings, time) => {
                let (effective_at, stand) = self.start(time);
                let rules = json!({
                    "system": "ryokuseikai", "effective_at": effective_at, "step": settings.step, "jigo": settings.jigo,
                    "step_below": settings.step_below.then(|| json!({"points": 2, "step": 5})),
                    "provisional": settings.provisional.then(|| json!({"games": 3, "step": 7})),
                    "settlement": settings.settlement, "max_games_per_pair_per_day": settings.pair_limit,
                    "rated_boards": if settings.small_boards { json!([13, 19]) } else { json!([19]) },
                });
                club.put("/rules", rules).ok();
                self.rules.push(Some((stand.at, settings)));
            }
            Step::DeleteRules(number) => {
                let index = number.checked_rem(self.rules.len())?;
                self.rules[index].take()?;
                club.delete(&format!("/rules/history/{}", index + 1)).ok();
            }
            Step::StartDayAt(hour) => {
                club.patch("/club", json!({"day_starts_at": format!("{hour:02}:00")})).ok();
                self.day_starts = hour * HOUR;
            }
            Step::Wait(hours) => self.now += hours * HOUR,
        }
        Some(())
    }
}
