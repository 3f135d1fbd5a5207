//! From a reference to one member. Where it could be several, nothing is picked.

use super::MemberRef;
use crate::club::{Candidate, Kind, Refusal, Result, Session};
use crate::names;
use crate::store::members::{Holder, Member};
use crate::text::{excerpt, text};

const SUGGESTIONS: usize = 5;

impl Session {
    /// The one member that a reference means. An old id or number leads to the member it was merged into.
    pub(in crate::club) async fn find(&mut self, field: &str, reference: &MemberRef) -> Result<Holder> {
        if let Some(holder) = self.memory.as_ref().and_then(|memory| memory.members.get(reference)) {
            return Ok(holder);
        }
        let (mut found, name) = match reference {
            MemberRef::Id(id) => (self.db.holders(&[*id]).await?.pop(), None),
            MemberRef::Number(number) => (self.db.holder_by_number(number).await?, None),
            MemberRef::NumberOrName(digits) => (self.db.holder_by_number(digits).await?, Some(digits)),
            MemberRef::Name(name) => (None, Some(name)),
        };
        if let (None, Some(name)) = (&found, name) {
            let mut called = best_matches(name, self.db.holders_called(name).await?, |holder| &holder.member);
            if called.len() > 1 {
                return Err(ambiguous(name, called.iter().map(|holder| &holder.member)).at(field).into());
            }
            found = called.pop();
        }
        while let Some(into) = found.as_ref().and_then(|holder| holder.member.merged_into) {
            found = self.db.holders(&[into]).await?.pop();
        }
        if let Some(holder) = found.filter(|holder| !holder.member.removed) {
            if let Some(memory) = &self.memory {
                memory.members.put(reference.clone(), &holder);
                memory.members.put(MemberRef::Id(holder.member.id), &holder);
            }
            return Ok(holder);
        }
        let everyone = if name.is_some() { self.db.every_member().await? } else { Vec::new() };
        Err(not_found(reference, &NearNames::among(&everyone)).at(field).into())
    }

    pub(in crate::club) async fn find_id(&mut self, field: &str, reference: Option<&MemberRef>) -> Result<Option<i64>> {
        let Some(reference) = reference else { return Ok(None) };
        Ok(Some(self.find(field, reference).await?.member.id))
    }

    /// Two different members, given as `a` and `b`.
    pub(in crate::club) async fn find_pair(&mut self, a: &MemberRef, b: &MemberRef) -> Result<[Holder; 2]> {
        let pair = [self.find("a", a).await?, self.find("b", b).await?];
        if pair[0].member.id == pair[1].member.id { Err(same_member().at("b").into()) } else { Ok(pair) }
    }
}

/// Of the members who match a name loosely, those who match it exactly, if any do.
pub fn best_matches<T>(name: &str, mut loose: Vec<T>, member: impl Fn(&T) -> &Member) -> Vec<T> {
    let key = names::key(name);
    let is_exact = |item: &T| member(item).spellings().any(|spelling| names::key(spelling) == key);
    if loose.len() > 1 && loose.iter().any(is_exact) {
        loose.retain(is_exact);
    }
    loose
}

/// Finds the members whom a mistyped name may mean.
pub struct NearNames<'a>(Vec<(Vec<char>, &'a Member)>);

impl<'a> NearNames<'a> {
    pub fn among(members: impl IntoIterator<Item = &'a Member>) -> Self {
        let members = members.into_iter().filter(|member| member.is_listed() && !member.erased);
        let spellings = members
            .flat_map(|member| [&member.name].into_iter().chain(&member.reading).map(move |text| (text, member)));
        Self(spellings.map(|(text, member)| (names::loose_key(text).chars().collect(), member)).collect())
    }

    /// With their distances, nearest first: a slip or two away, or the longer name of which this is a part.
    fn to(&self, name: &str) -> Vec<(usize, Candidate)> {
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

pub fn not_found(reference: &MemberRef, near: &NearNames<'_>) -> Refusal {
    let (mut detail, near) = match reference {
        MemberRef::Id(id) => (text!("No member has the id {id}.", "ID {id} の会員はいません。"), Vec::new()),
        MemberRef::Number(number) | MemberRef::NumberOrName(number) => {
            let number = excerpt(number);
            (text!("No member has the card number {number}.", "会員番号 {number} の会員はいません。"), Vec::new())
        }
        MemberRef::Name(typed) => {
            let name = excerpt(typed);
            (text!("No member is called {name}.", "「{name}」という会員はいません。"), near.to(typed))
        }
    };
    if let Some(nearest) = near.chunk_by(|one, other| one.0 == other.0).next() {
        let names: Vec<&str> = nearest.iter().map(|(_, member)| member.name.as_str()).collect();
        let (english, japanese) = (names.join(" or "), names.join("」さんか「"));
        detail = detail.then(&text!("Did you mean {english}?", "「{japanese}」さんのことですか？"));
    }
    let members = near.into_iter().map(|(_, member)| member).collect();
    Refusal { members, ..Refusal::new(Kind::NotFound, "member_not_found", detail) }
}

pub fn ambiguous<'a>(name: &str, members: impl Iterator<Item = &'a Member>) -> Refusal {
    let members: Vec<Candidate> = members.map(Candidate::from).collect();
    let (name, count) = (excerpt(name), members.len());
    let detail = text!(
        "{count} members are called {name}. Say which by id or card number.",
        "「{name}」に当てはまる会員が{count}人います。IDか会員番号で指定してください。"
    );
    Refusal { members, ..Refusal::new(Kind::Conflict, "member_ambiguous", detail) }
}

pub fn same_member() -> Refusal {
    let detail = text!(
        "Both are the same member. Name two different members.",
        "同じ会員が2回指定されています。別々の会員を指定してください。"
    );
    Refusal::new(Kind::Invalid, "same_member", detail)
}
