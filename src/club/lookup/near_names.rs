//! Suggestions for a name that no one has.

use crate::error::Candidate;
use crate::model::Member;
use crate::names;

const SUGGESTIONS: usize = 5;

/// Finds the members whom a mistyped name may mean.
pub struct NearNames<'a>(Vec<(Vec<char>, &'a Member)>);

impl<'a> NearNames<'a> {
    pub fn among(members: impl IntoIterator<Item = &'a Member>) -> Self {
        let members = members.into_iter().filter(|member| member.is_listed() && !member.erased);
        let spellings = members.flat_map(|member| member.public_spellings().map(move |text| (text, member)));
        Self(spellings.map(|(text, member)| (names::loose_key(text).chars().collect(), member)).collect())
    }

    /// With their distances, nearest first: a slip or two away, or the longer name of which this is a part.
    pub(super) fn to(&self, name: &str) -> Vec<(usize, Candidate)> {
        let typed: Vec<char> = names::loose_key(name).chars().collect();
        let slips = (typed.len() / 3).clamp(1, 3);
        let distance = |known: &Vec<char>| {
            let within_reach = known.len().abs_diff(typed.len()) <= slips;
            let edits = within_reach.then(|| strsim::generic_levenshtein(known, &typed));
            let is_part = || typed.len() > 1 && known.windows(typed.len()).any(|part| part == typed);
            edits.filter(|&edits| edits <= slips && edits < typed.len()).or_else(|| is_part().then_some(slips + 1))
        };
        let mut near: Vec<_> = self.0.iter().filter_map(|(known, member)| Some((distance(known)?, *member))).collect();
        near.sort_by_key(|(distance, member)| (*distance, member.id));
        near.dedup_by_key(|(_, member)| member.id);
        near.into_iter().take(SUGGESTIONS).map(|(distance, member)| (distance, member.into())).collect()
    }
}
