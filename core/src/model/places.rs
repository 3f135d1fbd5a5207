//! Places in a table of results.

/// Splits rows that are in order into runs of equals, each with the place that it shares: 1, 2, 2, 4.
pub fn shared_places<T, K: PartialEq>(
    rows: &mut [T],
    key: impl Fn(&T) -> K,
) -> impl Iterator<Item = (usize, &mut [T])> {
    let mut next_place = 1;
    rows.chunk_by_mut(move |one, other| key(one) == key(other)).map(move |equals| {
        let place = next_place;
        next_place += equals.len();
        (place, equals)
    })
}
