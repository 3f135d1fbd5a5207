//! Suggested pairs among those who wait.

/// How many points of difference it is worth to take the partner who has waited one place longer.
const POINTS_PER_PLACE: u64 = 2;

/// Pairs indexes into `points`, which is in the order of waiting, longest first.
///
/// `meetings` says how often two have played today, or `None` if they are to be kept apart.
pub fn suggest(points: &[i64], meetings: impl Fn(usize, usize) -> Option<usize>) -> Vec<[usize; 2]> {
    let (mut waiting, mut pairs, mut unpaired) = (Vec::from_iter(0..points.len()), Vec::new(), Vec::new());
    while !waiting.is_empty() {
        let first = waiting.remove(0);
        let cost = |(place, &other): (usize, &usize)| {
            Some((
                meetings(first, other)?,
                points[first].abs_diff(points[other]) + POINTS_PER_PLACE * place as u64,
                place,
            ))
        };
        match waiting.iter().enumerate().filter_map(cost).min() {
            Some((.., place)) => pairs.push([first, waiting.remove(place)]),
            None => unpaired.push(first),
        }
    }

    // Those who chose last may be left with a repeat, or with no one, which an exchange of partners can mend.
    if let [one, other, ..] = unpaired[..] {
        pairs.push([one, other]);
    }
    let repeats = |[one, other]: [usize; 2]| meetings(one, other).unwrap_or(usize::MAX / 4);
    for index in 0..pairs.len() {
        let [a, b] = pairs[index];
        let exchanges = (0..pairs.len()).filter(|&other| other != index && repeats([a, b]) > 0).flat_map(|other| {
            let [c, d] = pairs[other];
            [(other, [a, c], [b, d]), (other, [a, d], [b, c])]
        });
        let better = exchanges
            .filter(|&(other, one, two)| repeats(one) + repeats(two) < repeats([a, b]) + repeats(pairs[other]));
        let spread = |[one, other]: [usize; 2]| points[one].abs_diff(points[other]);
        if let Some((other, one, two)) =
            better.min_by_key(|&(_, one, two)| (repeats(one) + repeats(two), spread(one) + spread(two)))
        {
            (pairs[index], pairs[other]) = (one, two);
        }
    }
    pairs.retain(|&[one, other]| meetings(one, other).is_some());
    for pair in &mut pairs {
        pair.sort_unstable();
    }
    pairs.sort_unstable();
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_wait_goes_first_and_gets_someone_near() {
        assert_eq!(suggest(&[100, 200, 205, 104, 101], |_, _| Some(0)), [[0, 4], [1, 2]]);
    }

    #[test]
    fn partners_are_exchanged_to_avoid_a_repeat_or_a_pair_kept_apart() {
        for last_two in [Some(1), None] {
            let meetings = |one: usize, other: usize| if one + other == 5 { last_two } else { Some(0) };
            assert!(!suggest(&[100, 101, 200, 201], meetings).contains(&[2, 3]));
            assert_eq!(suggest(&[100, 101, 200, 201], meetings).len(), 2);
        }
    }

    #[test]
    fn a_repeat_is_better_than_no_game_but_a_pair_kept_apart_never_plays() {
        assert_eq!(suggest(&[100, 101], |_, _| Some(2)), [[0, 1]]);
        assert!(suggest(&[100, 101], |_, _| None).is_empty());
    }
}
