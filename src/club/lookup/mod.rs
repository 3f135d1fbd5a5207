//! From a reference to one member. Where it could be several, nothing is picked.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::access::Permission;
use crate::error::{Candidate, Code, Refusal, Result};
use crate::ledger::Context;
use crate::model::naming::{NearNames, nobody_is};
use crate::model::{Member, MemberId, MemberRef, MemberWithCard};
use crate::names;
use crate::text::{excerpt, text};

/// The one member that a reference means. An old id or number leads to the member it was merged into.
pub fn member(context: &Context, field: &str, reference: &MemberRef) -> Result<Arc<MemberWithCard>> {
    let club = &context.club;
    let found = match reference {
        MemberRef::Id(id) => club.get(*id).map(|entry| &entry.member),
        MemberRef::Number(number) => club.with_number(number),
        MemberRef::NumberOrName(digits) => match club.with_number(digits) {
            Some(member) => Some(member),
            None => called(context, field, digits)?,
        },
        MemberRef::Name(name) => called(context, field, name)?,
    };
    match found.map(|member| club.with_card(club.current(member.id))) {
        Some(current) if !current.member.removed => Ok(current.clone()),
        _ => Err(not_found(context, reference).at(field).into()),
    }
}

pub fn id(context: &Context, field: &str, reference: &MemberRef) -> Result<MemberId> {
    Ok(member(context, field, reference)?.member.id)
}

pub fn optional_id(context: &Context, field: &str, reference: Option<&MemberRef>) -> Result<Option<MemberId>> {
    reference.map(|reference| id(context, field, reference)).transpose()
}

/// Two different members, given as `a` and `b`.
pub fn pair(context: &Context, a: &MemberRef, b: &MemberRef) -> Result<[Arc<MemberWithCard>; 2]> {
    let (a, b) = (member(context, "a", a)?, member(context, "b", b)?);
    if a.member.id == b.member.id { Err(same_member().at("b").into()) } else { Ok([a, b]) }
}

/// The listed members who have this as part of a name or as their whole card number, by id.
pub fn search(context: &Context, words: &str) -> BTreeSet<MemberId> {
    let part = names::loose_key(words);
    let mut found = context.club.having_in_a_name(&part);
    if !context.may(Permission::UseAliases) {
        let has_it = |spelling: &String| names::loose_key(spelling).contains(&part);
        found.retain(|&id| context.club.member(id).public_spellings().any(has_it));
    }
    found.extend(context.club.with_number(words).filter(|member| member.is_listed()).map(|member| member.id));
    found
}

/// As far as the caller may know.
pub fn is_nobodys(context: &Context, name: &str) -> bool {
    matches!(called(context, "name", name), Ok(None))
}

fn called<'a>(context: &'a Context, field: &str, name: &str) -> Result<Option<&'a Member>> {
    let loose = context.club.called(name);
    let called = if context.may(Permission::UseAliases) {
        best_matches(name, loose, Member::spellings)
    } else {
        best_matches(name, loose, Member::public_spellings)
    };
    match called.as_slice() {
        [] => Ok(None),
        [member] => Ok(Some(member)),
        _ => Err(ambiguous(name, called.into_iter()).at(field).into()),
    }
}

/// Those who have a name among their `spellings` exactly, or if none does, once variant kanji are folded.
fn best_matches<'a, S: Iterator<Item = &'a String>>(
    name: &str,
    mut members: Vec<&'a Member>,
    spellings: impl Fn(&'a Member) -> S,
) -> Vec<&'a Member> {
    let loose_key = names::loose_key(name);
    members.retain(|member| spellings(member).any(|spelling| names::loose_key(spelling) == loose_key));
    if members.len() > 1 {
        let key = names::key(name);
        let is_exact = |member: &&'a Member| spellings(member).any(|spelling| names::key(spelling) == key);
        if members.iter().any(is_exact) {
            members.retain(is_exact);
        }
    }
    members
}

fn not_found(context: &Context, reference: &MemberRef) -> Refusal {
    let near = match reference {
        MemberRef::Name(name) => NearNames::among(context.club.everyone()).to(name),
        _ => Vec::new(),
    };
    let members = near.iter().map(|&(_, member)| member.into()).collect();
    Refusal { members, ..Refusal::new(Code::MemberNotFound, nobody_is(reference, &near)) }
}

pub fn ambiguous<'a>(name: &str, members: impl Iterator<Item = &'a Member>) -> Refusal {
    let members: Vec<Candidate> = members.map(Candidate::from).collect();
    let (name, count) = (excerpt(name), members.len());
    let detail = text!(
        "{count} members are called {name}. Say which by id or card number.",
        "「{name}」に当てはまる会員が{count}人います。IDか会員番号で指定してください。"
    );
    Refusal { members, ..Refusal::new(Code::MemberAmbiguous, detail) }
}

pub fn same_member() -> Refusal {
    let detail = text!(
        "Both are the same member. Name two different members.",
        "同じ会員が2回指定されています。別々の会員を指定してください。"
    );
    Refusal::new(Code::SameMember, detail)
}
