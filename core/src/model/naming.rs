//! Which members a name may mean, and the words for when that is none or several.

use super::{Member, MemberRef};
use crate::names;
use crate::text::{Text, excerpt, text};

const SUGGESTIONS: usize = 5;

/// Finds the members whom a mistyped name may mean.
pub struct NearNames<'a>(Vec<(Vec<char>, &'a Member)>);

impl<'a> NearNames<'a> {
    pub fn among(members: impl IntoIterator<Item = &'a Member>) -> Self {
        Self::by(members, |member| member.public_spellings().collect())
    }

    pub fn by(members: impl IntoIterator<Item = &'a Member>, spellings: fn(&Member) -> Vec<&String>) -> Self {
        let members = members.into_iter().filter(|member| member.is_listed() && !member.erased);
        let spellings = members.flat_map(|member| spellings(member).into_iter().map(move |text| (text, member)));
        Self(spellings.map(|(text, member)| (names::loose_key(text).chars().collect(), member)).collect())
    }

    /// With their distances, nearest first: a slip or two away, or the longer name of which this is a part.
    pub fn to(&self, name: &str) -> Vec<(usize, &'a Member)> {
        let typed: Vec<char> = names::bare_key(name).chars().collect();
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
        near.truncate(SUGGESTIONS);
        near
    }
}

/// `near` is as [`NearNames::to`] gives it.
pub fn nobody_is(reference: &MemberRef, near: &[(usize, &Member)]) -> Text {
    let message = match reference {
        MemberRef::Id(id) => text!("No member has the id {id}.", "ID {id} の会員はいません。"),
        MemberRef::Number(number) | MemberRef::NumberOrName(number) => {
            let number = excerpt(number);
            text!("No member has the card number {number}.", "会員番号 {number} の会員はいません。")
        }
        MemberRef::Name(name) => {
            let name = excerpt(name);
            text!("No member is called {name}.", "「{name}」という会員はいません。")
        }
    };
    let Some(nearest) = near.chunk_by(|one, other| one.0 == other.0).next() else { return message };
    let names: Vec<&str> = nearest.iter().map(|(_, member)| member.name.as_str()).collect();
    let (english, japanese) = (names.join(" or "), names.join("」さんか「"));
    message.then(&text!("Did you mean {english}?", "「{japanese}」さんのことですか？"))
}
