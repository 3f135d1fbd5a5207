//! The server against a naive model, which keeps only facts and works every card out from scratch.

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, ToSpan};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

const MEMBERS: usize = 5;
const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;

/// Times are seconds on the club's wall clock, from the start of 2026-05-30.
#[derive(Debug, Clone, Copy)]
enum Time {
    Now,
    HoursAgo(i64),
    DaysAgo(i64),
}

#[derive(Debug, Clone, Copy)]
struct Settings {
    step: i64,
    step_below: bool,
    provisional: bool,
    jigo: &'static str,
    settlement: &'static str,
    pair_limit: Option<usize>,
    small_boards: bool,
}

const DEFAULTS: Settings = Settings {
    step: 1,
    step_below: false,
    provisional: false,
    jigo: "no_change",
    settlement: "game",
    pair_limit: None,
    small_boards: false,
};

#[derive(Debug, Clone)]
enum Step {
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

#[derive(Debug, Clone, Copy)]
struct Stand {
    at: i64,
    day: i64,
    timed: bool,
}

#[derive(Debug, Clone)]
enum Fact {
    Game { pair: [usize; 2], result: &'static str, rated: bool, board: i64 },
    Adjustment { member: usize, sets: bool, amount: i64 },
}

struct Entry {
    fact: Fact,
    stand: Stand,
    entered: i64,
    voided: bool,
}

#[derive(Default)]
struct Model {
    now: i64,
    day_starts: i64,
    openings: Vec<(i64, Option<Stand>)>,
    /// In the order of entry.
    entries: Vec<Entry>,
    /// With `None` for a deleted version.
    rules: Vec<Option<(i64, Settings)>>,
    /// Who went into whom, and the entries that moved.
    merges: Vec<(usize, usize, Vec<usize>)>,
}

fn date(day: i64) -> Date {
    jiff::civil::date(2026, 5, 30) + day.days()
}

fn instant(seconds: i64) -> String {
    ("2026-05-30T00:00+09:00".parse::<Timestamp>().unwrap() + SignedDuration::from_secs(seconds)).to_string()
}

impl Model {
    fn day_of(&self, at: i64) -> i64 {
        (at - self.day_starts).div_euclid(DAY)
    }

    /// The time as it is sent, and where it starts.
    fn start(&self, time: Time) -> (String, Stand) {
        let timed = |at| (instant(at), Stand { at, day: self.day_of(at), timed: true });
        match time {
            Time::Now => timed(self.now),
            Time::HoursAgo(hours) => timed((self.now / HOUR - hours) * HOUR),
            Time::DaysAgo(days) => {
                let day = self.day_of(self.now) - days;
                (date(day).to_string(), Stand { at: day * DAY + self.day_starts, day, timed: false })
            }
        }
    }

    fn place(&self, time: Time, entered: i64) -> (String, Stand) {
        let (text, start) = self.start(time);
        let at = if start.timed {
            start.at
        } else if self.day_of(entered) == start.day {
            entered
        } else {
            start.at + DAY - 1
        };
        (text, Stand { at, ..start })
    }

    /// The index and id of one of the games, or of the adjustments.
    fn pick(&self, number: usize, is_game: bool) -> Option<(usize, usize)> {
        let of_kind: Vec<usize> = (0..self.entries.len())
            .filter(|&index| matches!(self.entries[index].fact, Fact::Game { .. }) == is_game)
            .collect();
        let position = number.checked_rem(of_kind.len())?;
        Some((of_kind[position], position + 1))
    }

    fn is_listed(&self, member: usize) -> bool {
        self.merges.iter().all(|(merged, ..)| *merged != member)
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
    fn take(&mut self, club: &TestClub, step: Step) -> Option<()> {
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

    /// Points, pending, wins, losses and jigo.
    fn card(&self, member: usize) -> [i64; 5] {
        let (mut base, as_of) = self.openings[member];
        // Each change since the base was set, with the day from which it is settled.
        let mut changes: Vec<(i64, i64)> = Vec::new();
        let settled = |base: i64, changes: &[(i64, i64)], day| {
            base + changes.iter().filter(|(_, due)| *due <= day).map(|(change, _)| change).sum::<i64>()
        };
        let (mut record, mut met, mut rated_games) = ([0; 3], Vec::new(), 0);
        let mut entries: Vec<&Entry> = self.entries.iter().filter(|entry| !entry.voided).collect();
        entries.sort_by_key(|entry| entry.stand.at);

        for Entry { fact, stand, .. } in entries {
            let is_history = as_of.is_some_and(|as_of| {
                if !as_of.timed {
                    stand.day < as_of.day
                } else if stand.timed {
                    stand.at < as_of.at
                } else {
                    stand.day <= as_of.day
                }
            });
            let rules = self
                .rules
                .iter()
                .flatten()
                .filter(|(from, _)| *from <= stand.at)
                .max_by_key(|(from, _)| *from)
                .map_or(DEFAULTS, |(_, rules)| *rules);
            match *fact {
                Fact::Adjustment { member: own, sets: true, amount } if own == member && !is_history => {
                    (base, changes) = (amount, Vec::new())
                }
                Fact::Adjustment { member: own, amount, .. } if own == member && !is_history => base += amount,
                Fact::Game { pair, result, rated, board }
                    if pair.contains(&member) && ["B", "W", "jigo"].contains(&result) =>
                {
                    let (color, opponent) = if pair[0] == member { ("B", pair[1]) } else { ("W", pair[0]) };
                    record[if result == "jigo" { 2 } else { usize::from(result != color) }] += 1;
                    if !rated || (board != 19 && !rules.small_boards) {
                        continue;
                    }
                    met.push((stand.day, opponent));
                    let meetings = met.iter().filter(|&&meeting| meeting == (stand.day, opponent)).count();
                    if is_history || rules.pair_limit.is_some_and(|limit| meetings > limit) {
                        continue;
                    }
                    rated_games += 1;
                    let is_new = rules.provisional && member.is_multiple_of(2) && rated_games <= 3;
                    let step = if is_new {
                        7
                    } else if rules.step_below && settled(base, &changes, stand.day) < 2 {
                        5
                    } else {
                        rules.step
                    };
                    let winner = match (result, rules.jigo) {
                        ("jigo", "no_change") => continue,
                        ("jigo", rule) => &rule[..1].to_uppercase(),
                        _ => result,
                    };
                    let due = match rules.settlement {
                        "game" => i64::MIN,
                        "day" => stand.day + 1,
                        _ => (stand.day..).find(|&day| date(day).month() != date(stand.day).month()).unwrap(),
                    };
                    changes.push((if winner == color { step } else { -step }, due));
                }
                _ => {}
            }
        }
        let points = settled(base, &changes, self.day_of(self.now));
        [points, settled(base, &changes, i64::MAX) - points, record[0], record[1], record[2]]
    }
}

fn any_step() -> impl Strategy<Value = Step> {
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

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(361), failure_persistence: None, max_shrink_iters: 200, ..ProptestConfig::default() })]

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

    #[test]
    fn swapping_the_two_members_changes_only_a_nigiri_proposal(points in [150..230_i64, 150..230], winners in prop::collection::vec(1..=2_i64, 0..4)) {
        let club = TestClub::new();
        club.add(json!({"name": "A", "points": points[0]}));
        club.add(json!({"name": "B", "points": points[1]}));
        for winner in winners {
            club.win(winner, 3 - winner);
        }
        for system in column(&club.list("/systems"), "name").as_array().unwrap().iter().map(|name| name.as_str().unwrap()) {
            for variation in ["", "board=9", "board=13&game=2", "order=BBW&game=3"] {
                let answers = ["a=1&b=2", "a=2&b=1"].map(|pair| {
                    let mut answer = club.get(&format!("/handicap?{pair}&system={system}&{variation}")).ok();
                    let is_proposal = answer["nigiri"] == true;
                    answer.as_object_mut().unwrap().retain(|field, _| !(is_proposal && ["black", "white", "text"].contains(&field.as_str())));
                    answer
                });
                prop_assert_eq!(&answers[0], &answers[1]);
            }
        }
    }
}
