//! Pairing one class by score. Each aim counts only among the pairings that are best at those before it.

use std::cmp::{Ordering, Reverse};
use std::collections::HashSet;

use integer_blossom::min_weight_perfect_matching;

use super::lookahead::{Future, LARGEST_CLASS, each_matching};
use super::rounds::Tie;
use super::terms::Referee;
use super::{Event, Score, league};
use crate::model::{EntrantId, unordered};

/// What one table costs, by each aim in turn:
///
/// 1. a second meeting, or a second bye;
/// 2. how far above the lowest score a bye is;
/// 3. the square of the gap in score;
/// 4. two who are kept apart, or of one club;
/// 5. players drawn up, or down, once more;
/// 6. an even game between two who are due the same colour.
type Cost = [i64; 6];

struct Pairer<'a> {
    event: &'a Event,
    referee: &'a Referee<'a>,
    /// Those who are there, in the order of the lot, which settles whatever the aims leave open.
    players: Vec<EntrantId>,
    scores: Vec<Score>,
    lowest_score: Score,
    had_a_bye: HashSet<EntrantId>,
    /// Each player who has met a higher or a lower score, with how theirs compared.
    drawn: HashSet<(EntrantId, Ordering)>,
}

/// The highest scores first, and the bye last.
pub fn pair(event: &Event, referee: &Referee<'_>, class: &[EntrantId], round: i64) -> Vec<Tie> {
    let mut players: Vec<_> = class.iter().copied().filter(|&id| event.entrant(id).is_there_for(round)).collect();
    event.lot(round).shuffle(&mut players);
    let scores: Vec<Score> = players.iter().map(|&player| referee.score(player)).collect();
    let byes = event.pairings.iter().filter(|pairing| pairing.white_id.is_none());
    let pairer = Pairer {
        event,
        referee,
        lowest_score: scores.iter().copied().min().unwrap_or_default(),
        had_a_bye: byes.map(|bye| bye.black_id).collect(),
        drawn: draws_before(event, round),
        players,
        scores,
    };
    let staying: Vec<_> = class.iter().copied().filter(|&id| !event.entrant(id).withdrawn).collect();
    let tables = if staying.len() <= LARGEST_CLASS {
        let last_round = event.settings().rounds(event.format()).unwrap_or(round);
        pairer.by_search(&staying, round + 1..=last_round.min(league::rounds_for(class.len()) as i64))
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
    let (encounters, mut drawn) = (event.encounters(), HashSet::new());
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
            return [self.had_a_bye.contains(&player).into(), above_the_lowest, 0, 0, 0, 0];
        };
        let gap = self.scores[one].quarters() - self.scores[other].quarters();
        let comparison = gap.cmp(&0);
        let draws = [(player, comparison), (opponent, comparison.reverse())];
        [
            self.referee.have_met([player, opponent]).into(),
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

    fn by_matching(&self) -> Vec<[usize; 2]> {
        let places = self.places();
        let tables = || (0..places).flat_map(|one| (one + 1..places).map(move |other| [one, other]));
        let costs: Vec<Cost> = tables().map(|table| self.cost(table)).collect();
        // One unit of an aim outweighs all that the later ones could come to at every table together.
        let bases: [i128; 6] = std::array::from_fn(|aim| {
            1 + (places / 2) as i128 * i128::from(costs.iter().map(|cost| cost[aim]).max().unwrap_or(0))
        });
        let mut weights = vec![0_i128; places * places];
        for ([one, other], cost) in tables().zip(costs) {
            weights[one * places + other] =
                cost.into_iter().zip(bases).fold(0, |weight, (amount, base)| weight * base + i128::from(amount));
        }
        let mates = min_weight_perfect_matching(&weights, places);
        mates.into_iter().enumerate().filter(|(one, other)| one < other).map(Into::into).collect()
    }

    /// Tries every pairing, and of those with the fewest repeats takes the best that leaves the most rounds possible.
    fn by_search(&self, staying: &[EntrantId], later_rounds: impl Iterator<Item = i64>) -> Vec<[usize; 2]> {
        let places = self.places();
        let costs: Vec<Vec<Cost>> =
            (0..places).map(|one| (one + 1..places).map(|other| self.cost([one, other])).collect()).collect();
        let mut candidates = Vec::new();
        each_matching(places, &mut |tables| {
            let total = |aim| tables.iter().map(|&[one, other]| costs[one][other - one - 1][aim]).sum::<i64>();
            candidates.push((std::array::from_fn::<_, 6, _>(total), tables.to_vec()));
        });
        candidates.sort_by_key(|(cost, _)| *cost);
        let fewest_repeats = candidates[0].0[0];
        candidates.retain(|(cost, _)| cost[0] == fewest_repeats);

        let is_there = |round, id| self.event.entrant(id).is_there_for(round);
        let may_meet = |(player, opponent): Tie| match opponent {
            Some(opponent) => !self.referee.have_met([player, opponent]),
            None => !self.had_a_bye.contains(&player),
        };
        let mut future = Future::new(staying, later_rounds, is_there, may_meet);
        let ties = candidates.iter().map(|(_, tables)| tables.iter().map(|&table| self.tie(table)).collect());
        let best = future.first_that_leaves_the_most(&ties.collect::<Vec<_>>());
        candidates.swap_remove(best).1
    }
}
