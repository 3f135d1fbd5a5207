//! Pairing one class by score. Each aim counts only among the pairings that are best at those before it.

use std::cmp::{Ordering, Reverse};
use std::collections::{HashMap, HashSet};

use integer_blossom::min_weight_perfect_matching;

use super::lookahead::{Future, LARGEST_CLASS, each_matching};
use super::rounds::Tie;
use super::terms::Referee;
use super::{Event, Score};
use crate::model::{EntrantId, unordered};

/// What one table costs, by each aim in turn:
///
/// 1. a second meeting;
/// 2. the byes that whoever gets this one has had;
/// 3. meetings past the second;
/// 4. how far above the lowest score a bye is;
/// 5. the square of the gap in score;
/// 6. two who are kept apart, or of one club;
/// 7. players drawn up, or down, once more;
/// 8. an even game between two who are due the same colour.
type Cost = [i64; AIMS];
const AIMS: usize = 8;
/// So many come before the rounds that stay possible.
const AIMS_AGAINST_REPEATS: usize = 3;
/// A round has one bye at most.
const AIMS_OF_THE_BYE: [usize; 2] = [1, 3];

/// A matching takes memory by the square of its places, and this many take 120 MB.
const LARGEST_MATCHING: usize = 800;

/// What a class's next round can be, going by who is there and whom they have met.
#[derive(Clone, Copy, PartialEq)]
pub enum Prospect {
    /// Everyone can have a new opponent, or a bye.
    Fresh,
    /// Some two have not met, but others would have to meet again.
    SomeRepeat,
    AllHaveMet,
}

pub fn prospect(event: &Event, met: &HashSet<[EntrantId; 2]>, class: &[EntrantId], round: i64) -> Prospect {
    let there: Vec<_> = class.iter().copied().filter(|&id| event.entrant(id).is_there_for(round)).collect();
    // Where each can still meet half of the others, there is always a way. Most rounds of most events are like that.
    if there.len() < 2 || 2 * (round as usize) <= there.len() {
        return Prospect::Fresh;
    }
    let places = there.len().next_multiple_of(2);
    let have_met = |one: usize, other: usize| {
        there.get(one).zip(there.get(other)).is_some_and(|(&one, &other)| met.contains(&unordered([one, other])))
    };
    if (0..there.len()).all(|one| (0..one).all(|other| have_met(one, other))) {
        return Prospect::AllHaveMet;
    }
    let weights: Vec<i128> = (0..places * places).map(|cell| have_met(cell / places, cell % places).into()).collect();
    let mut mates = min_weight_perfect_matching(&weights, places).into_iter().enumerate();
    if mates.any(|(one, other)| have_met(one, other)) { Prospect::SomeRepeat } else { Prospect::Fresh }
}

struct Pairer<'a> {
    event: &'a Event,
    referee: &'a Referee<'a>,
    /// Those who are there, in the order of the lot, which settles whatever the aims leave open.
    players: Vec<EntrantId>,
    scores: Vec<Score>,
    lowest_score: Score,
    byes: HashMap<EntrantId, i64>,
    /// Each player who has met a higher or a lower score, with how theirs compared.
    drawn: HashSet<(EntrantId, Ordering)>,
}

/// The highest scores first, and the bye last.
pub fn pair(event: &Event, referee: &Referee<'_>, class: &[EntrantId], round: i64) -> Vec<Tie> {
    let mut players: Vec<_> = class.iter().copied().filter(|&id| event.entrant(id).is_there_for(round)).collect();
    event.lot(round).shuffle(&mut players);
    let scores: Vec<Score> = players.iter().map(|&player| referee.score(player)).collect();
    let mut byes = HashMap::new();
    for bye in event.byes() {
        *byes.entry(bye.black_id).or_default() += 1;
    }
    let pairer = Pairer {
        event,
        referee,
        lowest_score: scores.iter().copied().min().unwrap_or_default(),
        byes,
        drawn: draws_before(event, round),
        players,
        scores,
    };
    let staying: Vec<_> = class.iter().copied().filter(|&id| !event.entrant(id).withdrawn).collect();
    let tables = if staying.len() <= LARGEST_CLASS {
        let last_round = event.settings().rounds(event.format()).unwrap_or(round);
        pairer.by_search(&staying, (round + 1..=last_round).take(LARGEST_CLASS))
    } else {
        pairer.by_matching()
    };
    let mut ties: Vec<Tie> = tables.into_iter().map(|table| pairer.tie(table)).collect();
    ties.sort_by_key(|&(player, opponent)| {
        let scores = opponent.map(|opponent| [player, opponent].map(|id| referee.score(id)));
        Reverse(scores.map(|[one, other]| (one.max(other), one.min(other))))
    });
    ties
}

fn draws_before(event: &Event, round: i64) -> HashSet<(EntrantId, Ordering)> {
    let (encounters, mut drawn) = (event.results(), HashSet::new());
    for earlier in 1..round {
        let scores = event.scores_after(earlier - 1);
        for encounter in encounters.iter().filter(|encounter| encounter.round() == Some(earlier)) {
            for (player, _, opponent) in encounter.sides() {
                drawn.insert((player, scores[&player].cmp(&scores[&opponent])));
            }
        }
    }
    drawn.retain(|(_, comparison)| comparison.is_ne());
    drawn
}

impl Pairer<'_> {
    /// The players, and in an odd field one more place, across from which is the bye.
    fn places(&self) -> usize {
        self.players.len().next_multiple_of(2)
    }

    /// A table is two places, the lower first.
    fn tie(&self, [one, other]: [usize; 2]) -> Tie {
        (self.players[one], self.players.get(other).copied())
    }

    fn cost(&self, table @ [one, other]: [usize; 2]) -> Cost {
        let (player, opponent) = self.tie(table);
        let Some(opponent) = opponent else {
            let above_the_lowest = self.scores[one].quarters() - self.lowest_score.quarters();
            return [0, self.byes.get(&player).copied().unwrap_or(0), 0, above_the_lowest, 0, 0, 0, 0];
        };
        let gap = self.scores[one].quarters() - self.scores[other].quarters();
        let comparison = gap.cmp(&0);
        let draws = [(player, comparison), (opponent, comparison.reverse())];
        let meetings = self.referee.times_met([player, opponent]) as i64;
        [
            meetings.min(1),
            0,
            (meetings - 1).max(0),
            0,
            gap * gap,
            self.belong_apart([player, opponent]).into(),
            draws.iter().filter(|draw| self.drawn.contains(draw)).count() as i64,
            self.referee.colors_clash([player, opponent]).into(),
        ]
    }

    fn belong_apart(&self, pair: [EntrantId; 2]) -> bool {
        let [one, other] = pair.map(|id| self.event.entrant(id));
        let share_a_club = one.club.is_some() && one.club == other.club;
        share_a_club || self.event.kept_apart.contains(&unordered([one.member_id, other.member_id]))
    }

    /// A very large field is cut into equal parts by score, with the bye in the lowest.
    fn by_matching(&self) -> Vec<[usize; 2]> {
        let mut places = Vec::from_iter(0..self.places());
        places.sort_by_key(|&place| Reverse(self.scores.get(place)));
        let size = places.len().div_ceil(places.len().div_ceil(LARGEST_MATCHING).max(1)).next_multiple_of(2);
        let best_within = |part: &mut [usize]| {
            part.sort_unstable();
            self.best_matching(part)
        };
        places.chunks_mut(size.max(2)).flat_map(best_within).collect()
    }

    /// `part` is an even number of places, in order.
    fn best_matching(&self, part: &[usize]) -> Vec<[usize; 2]> {
        let places = part.len();
        let tables = || (0..places).flat_map(|one| (one + 1..places).map(move |other| [one, other]));
        let costs: Vec<Cost> = tables().map(|table| self.cost(table.map(|index| part[index]))).collect();
        // One unit of an aim outweighs all that the later ones could come to at every table together.
        let bases: [i128; AIMS] = std::array::from_fn(|aim| {
            let tables = if AIMS_OF_THE_BYE.contains(&aim) { 1 } else { places / 2 };
            1 + tables as i128 * i128::from(costs.iter().map(|cost| cost[aim]).max().unwrap_or(0))
        });
        let mut weights = vec![0_i128; places * places];
        for ([one, other], cost) in tables().zip(costs) {
            weights[one * places + other] =
                cost.into_iter().zip(bases).fold(0, |weight, (amount, base)| weight * base + i128::from(amount));
        }
        let mates = min_weight_perfect_matching(&weights, places);
        mates
            .into_iter()
            .enumerate()
            .filter(|(one, other)| one < other)
            .map(|(one, other)| [part[one], part[other]])
            .collect()
    }

    /// Tries every pairing, and of those with the fewest repeats takes the best that leaves the most rounds possible.
    fn by_search(&self, staying: &[EntrantId], later_rounds: impl Iterator<Item = i64>) -> Vec<[usize; 2]> {
        let places = self.places();
        let costs: Vec<Vec<Cost>> =
            (0..places).map(|one| (one + 1..places).map(|other| self.cost([one, other])).collect()).collect();
        let mut candidates = Vec::new();
        each_matching(places, &mut |tables| {
            let total = |aim| tables.iter().map(|&[one, other]| costs[one][other - one - 1][aim]).sum::<i64>();
            candidates.push((std::array::from_fn::<_, AIMS, _>(total), tables.to_vec()));
        });
        candidates.sort_by_key(|(cost, _)| *cost);
        let least = candidates[0].0;
        candidates.retain(|(cost, _)| cost[..AIMS_AGAINST_REPEATS] == least[..AIMS_AGAINST_REPEATS]);

        let is_there = |round, id| self.event.entrant(id).is_there_for(round);
        let may_meet = |(player, opponent): Tie| match opponent {
            Some(opponent) => !self.referee.have_met([player, opponent]),
            None => !self.byes.contains_key(&player),
        };
        let mut future = Future::new(staying, later_rounds, is_there, may_meet);
        let ties = candidates.iter().map(|(_, tables)| tables.iter().map(|&table| self.tie(table)).collect());
        let best = future.first_that_leaves_the_most(&ties.collect::<Vec<_>>());
        candidates.swap_remove(best).1
    }
}
