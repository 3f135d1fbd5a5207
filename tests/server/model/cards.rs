//! A card, worked out from scratch.

use super::naive::*;

impl Model {
    /// Points, pending, wins, losses and jigo.
    pub fn card(&self, member: usize) -> [i64; 5] {
        let (mut base, as_of) = self.openings[member];
        // Each change since the base was set, with the day from which it is settled.
        let mut changes: Vec<(i64, i64)> = Vec::new();
        let settled = |base: i64, changes: &[(i64, i64)], day| {
            base + changes.iter().filter(|(_, due)| *due <= day).map(|(change, _)| change).sum::<i64>()
        };
        let (mut record, mut met, mut rated_games) = ([0; 3], Vec::new(), 0);
        // The results since the count of a run last started.
        let mut count: Vec<bool> = Vec::new();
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
                Fact::Game { pair, result, rated, board, stones }
                    if pair.contains(&member) && ["B", "W", "jigo"].contains(&result) =>
                {
                    let (color, opponent) = if pair[0] == member { ("B", pair[1]) } else { ("W", pair[0]) };
                    record[if result == "jigo" { 2 } else { usize::from(result != color) }] += 1;
                    let has_too_many = rules.unrated_from_stones.is_some_and(|least| stones >= least);
                    if !rated || (board != 19 && !rules.small_boards) || has_too_many {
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
                    count.push(result == color);
                    let latest = rules.run.filter(|_| result != "jigo").map(|games| count.rchunks_exact(games).next());
                    let is_a_run = latest.flatten().is_some_and(|latest| latest.iter().all(|&won| won == latest[0]));
                    if is_a_run || latest.is_none() {
                        count.clear();
                    }
                    let step = step + if is_a_run { 4 } else { 0 };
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
                    let total = settled(base, &changes, i64::MAX);
                    let after_a_loss =
                        (total - step).max(rules.lowest_points.map_or(i64::MIN, |lowest| lowest.min(total)));
                    changes.push((if winner == color { step } else { after_a_loss - total }, due));
                }
                _ => {}
            }
        }
        let points = settled(base, &changes, self.day_of(self.now));
        [points, settled(base, &changes, i64::MAX) - points, record[0], record[1], record[2]]
    }
}
