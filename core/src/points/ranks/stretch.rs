//! A table of ranks as a club states it: "30k to 17k have one rung each".

use super::{ClubRank, MOST_RANKS, RankRow, RankTable};
use crate::handicap::Rank;
use crate::text::{Language, Text, text};

/// Ranks that follow one another, and are alike in all but name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stretch {
    pub first: ClubRank,
    pub last: ClubRank,
    pub width: i64,
    /// How far above a rank's lowest points a newcomer starts. By default, in the middle.
    pub start: Option<i64>,
    /// Of the first.
    pub counts_as: Option<Rank>,
}

impl Stretch {
    /// The first of them starts at `from`.
    pub fn rows(&self, from: i64) -> Result<Vec<RankRow>, Text> {
        let names = names_between(self.first, self.last).ok_or_else(|| {
            text!(
                "The ranks between these two cannot be told. Give the weaker first, as in 30k to 17k, or 100 to 16.",
                "この2つの間の段級位が分かりません。「30級から17級」「特1から特6」のように、弱い方を先に書いてください。"
            )
        })?;
        let row = |(index, name): (i64, ClubRank)| {
            let from = from + index * self.width;
            let counts_as = self.counts_as.filter(|_| index == 0);
            RankRow { name, from, start: self.start.map(|start| from + start), counts_as }
        };
        Ok((0..).zip(names).map(row).collect())
    }
}

impl RankTable {
    /// The names alone, such as "100 to 1", whatever else sets their rows apart.
    pub fn runs_of_names(&self) -> Vec<Stretch> {
        let plain = |(from, row): (i64, &RankRow)| RankRow { name: row.name, from, start: None, counts_as: None };
        let rows: Vec<RankRow> = (0..).zip(self.rows()).map(plain).collect();
        Self::try_from(rows).expect("the names are those of a sound table").stretches()
    }

    /// They give just these rows again.
    pub fn stretches(&self) -> Vec<Stretch> {
        let mut stretches: Vec<Stretch> = Vec::new();
        let mut names = Vec::new();
        for (index, row) in self.rows().iter().enumerate() {
            let (width, start) = (self.width(index), row.start.map(|start| start - row.from));
            names.push(row.name);
            match stretches.last_mut() {
                Some(open)
                    if (open.width, open.start, row.counts_as) == (width, start, None)
                        && names_between(open.first, row.name).is_some_and(|between| between == names) =>
                {
                    open.last = row.name;
                }
                _ => {
                    names = vec![row.name];
                    stretches.push(Stretch { first: row.name, last: row.name, width, start, counts_as: row.counts_as });
                }
            }
        }
        stretches
    }
}

/// With both ends: usual ranks upwards, or names that differ only in a number.
fn names_between(first: ClubRank, last: ClubRank) -> Option<Vec<ClubRank>> {
    if first == last {
        return Some(vec![first]);
    }
    if let (Some(first), Some(last)) = (first.as_usual(), last.as_usual()) {
        let names: Vec<Rank> = (0..=last.steps_above(first)).map(|steps| first.moved(steps)).collect();
        return (names.last() == Some(&last)).then(|| names.into_iter().map(ClubRank::from).collect());
    }
    // As they are written in Japanese, since 100級 is a word and 50級 a usual rank.
    let [first, last] = [first, last].map(|name| name.label(Language::Japanese));
    let ((before, from, after), (last_before, to, last_after)) =
        (around_its_number(&first)?, around_its_number(&last)?);
    if (before, after) != (last_before, last_after) || from.abs_diff(to) as usize >= MOST_RANKS {
        return None;
    }
    let number = |steps| if from < to { from + steps } else { from - steps };
    (0..=from.abs_diff(to)).map(|steps| format!("{before}{}{after}", number(steps)).parse().ok()).collect()
}

fn around_its_number(name: &str) -> Option<(&str, u32, &str)> {
    let (before, rest) = name.split_at(name.find(|letter: char| letter.is_ascii_digit())?);
    let (digits, after) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len()));
    let number: u32 = digits.parse().ok()?;
    (number.to_string() == digits).then_some((before, number, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_table_is_given_again_by_its_stretches() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let names = [
                "52級", "51級", "50k", "49k", "3k", "2k", "1k", "1d", "特1", "特2", "特4", "7.5段", "甲", "10", "9",
                "8",
            ];
            let (mut rows, mut from) = (Vec::new(), rng.i64(-50..50));
            for name in names.into_iter().skip(rng.usize(..8)).chain(["top"]) {
                if name != "top" && rng.u8(..5) == 0 {
                    continue;
                }
                let counts_as = (name == "特2" && rng.bool()).then(|| Rank::from_level(3));
                rows.push(RankRow {
                    name: name.parse().unwrap(),
                    from,
                    start: (rng.u8(..4) == 0).then_some(from),
                    counts_as,
                });
                from += [1, 1, 1, 3][rng.usize(..4)];
            }
            let (table, mut again) = (RankTable::try_from(rows.clone()).unwrap(), Vec::new());
            for stretch in table.stretches() {
                again.extend(stretch.rows(rows[again.len()].from).unwrap());
            }
            assert_eq!(again, rows);
        }
    }
}
