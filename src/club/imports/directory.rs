//! The club's members, in hand, for matching the many names of a file.

use std::collections::{BTreeSet, HashMap};

use super::report::Remark;
use crate::club::lookup::{MemberRef, NearNames, ambiguous, best_matches, not_found};
use crate::error::Result;
use crate::formats::cells::pattern;
use crate::model::{Member, MemberId};
use crate::names;
use crate::text::{excerpt, text};

/// Looking for near names is slow, and a file with more unknown names than this is simply the wrong file.
const NAMES_WITH_SUGGESTIONS: usize = 200;

/// Members that the file would create have negative ids until they are written.
#[derive(Default)]
pub struct Directory {
    members: HashMap<MemberId, Member>,
    by_name: HashMap<String, Vec<MemberId>>,
    by_resemblance: HashMap<String, Vec<MemberId>>,
    by_number: HashMap<String, MemberId>,
    unknown_names: usize,
    pub planned: i64,
}

impl Directory {
    pub fn new<'a>(members: impl Iterator<Item = &'a Member>) -> Self {
        let mut directory = Self::default();
        for member in members {
            directory.put(member.clone());
        }
        directory
    }

    /// Adds a member, or takes a changed one. The indexes only grow, so each look-up checks what it finds.
    pub fn put(&mut self, member: Member) {
        let note = |index: &mut HashMap<String, Vec<MemberId>>, key| {
            let ids = index.entry(key).or_default();
            if !ids.contains(&member.id) {
                ids.push(member.id);
            }
        };
        for spelling in member.spellings().filter(|_| member.is_listed()) {
            note(&mut self.by_name, names::loose_key(spelling));
        }
        note(&mut self.by_resemblance, names::resemblance_key(&member.name));
        self.by_number.extend(member.number_key.clone().map(|key| (key, member.id)));
        self.members.insert(member.id, member);
    }

    /// Adds a member who is yet to be created.
    pub fn plan(&mut self, member: Member) -> MemberId {
        self.planned += 1;
        let id = MemberId(-self.planned);
        self.put(Member { id, ..member });
        id
    }

    pub fn member(&self, id: MemberId) -> &Member {
        &self.members[&id]
    }

    /// The member whom this one has become through merges.
    pub fn current(&self, mut id: MemberId) -> MemberId {
        while let Some(into) = self.members.get(&id).and_then(|member| member.merged_into) {
            id = into;
        }
        id
    }

    pub fn with_number(&self, number: &str) -> Option<&Member> {
        let key = names::number_key(number);
        let holder = self.member(*self.by_number.get(&key)?);
        (holder.number_key == Some(key)).then(|| self.member(self.current(holder.id)))
    }

    pub fn called(&self, name: &str) -> Vec<&Member> {
        let key = names::loose_key(name);
        let members = self.by_name.get(&key).into_iter().flatten().map(|&id| self.member(id));
        best_matches(name, members.collect(), Member::spellings)
    }

    /// Those who have this as a name or a card number.
    pub fn answering_to(&self, name: &str) -> Vec<&Member> {
        let mut called = match MemberRef::from_person(name) {
            MemberRef::Number(number) => Vec::from_iter(self.with_number(&number)),
            MemberRef::NumberOrName(digits) => {
                self.with_number(&digits).map_or_else(|| self.called(&digits), |member| vec![member])
            }
            _ => self.called(name),
        };
        // A card number such as A-07 is not all digits.
        called.extend(self.with_number(name).filter(|_| called.is_empty()));
        called
    }

    /// The member that a game's player is, or `None` for a name that no one has.
    pub fn find(&self, name: &str, pin: Option<u32>) -> Result<Option<MemberId>, Remark> {
        if let Some([member]) = pin.map(|pin| self.called(&pin_alias(pin))).as_deref() {
            return Ok(Some(member.id));
        }
        let mut called = self.answering_to(name);
        // Someone of the same name with another PIN is someone else.
        called.retain(|member| pin.is_none() || !has_pin(member));
        // A namesake may have joined since a surname was saved as an alias.
        if is_only_an_alias(name, &called) {
            called.extend(self.others_meant_by(name, called[0].id));
            called.sort_by_key(|member| member.id);
        }
        match called.as_slice() {
            [] => Ok(None),
            [member] => Ok(Some(member.id)),
            _ => Err(ambiguous(name, called.into_iter()).into()),
        }
    }

    /// Whether an unknown name can stand for this member from now on. A surname that another member has too cannot.
    pub fn may_be_alias(&self, name: &str, of: MemberId) -> bool {
        !is_broken(name) && self.others_meant_by(name, of).is_empty()
    }

    pub fn may_mean(&self, name: &str, id: MemberId) -> bool {
        let member = self.member(id);
        member.is_listed() && member.spellings().any(|spelling| names::may_mean(name, spelling))
    }

    fn others_meant_by(&self, name: &str, than: MemberId) -> Vec<&Member> {
        let part = names::bare_key(name);
        let having_it = self.by_name.iter().filter(|(key, _)| key.contains(&part)).flat_map(|(_, ids)| ids);
        let others: BTreeSet<MemberId> =
            having_it.copied().filter(|&id| id != than && self.may_mean(name, id)).collect();
        others.into_iter().map(|id| self.member(id)).collect()
    }

    /// Why a name that no one has should not simply become a new member.
    pub fn doubt_about(&self, name: &str) -> Option<Remark> {
        let shown = excerpt(name);
        if is_broken(name) {
            return Some(Remark::held(
                "broken_name",
                text!(
                    "The name \"{shown}\" has broken or missing characters. Check the file's encoding, or say who it is.",
                    "氏名「{shown}」に文字化けか欠けた文字があります。文字コードを確認するか、どの会員かを指定してください。"
                ),
            ));
        }
        let similar =
            self.by_resemblance.get(&names::resemblance_key(name)).into_iter().flatten().map(|&id| self.member(id));
        let similar: Vec<&Member> = similar
            .filter(|member| member.is_listed() && names::loose_key(&member.name) != names::loose_key(name))
            .collect();
        let other = &similar.first()?.name;
        let message = text!(
            "{shown} may be {other}, in another order or without accents. Say whether they are the same.",
            "「{shown}」は「{other}」さんの表記違いかもしれません。同じ方かどうかを指定してください。"
        );
        Some(Remark {
            member_ids: similar.iter().map(|member| member.id).collect(),
            ..Remark::held("similar_name", message)
        })
    }

    pub fn unknown(&mut self, name: &str) -> Remark {
        self.unknown_names += 1;
        let may_suggest = self.unknown_names <= NAMES_WITH_SUGGESTIONS;
        let members = self.members.values().take_while(|_| may_suggest).filter(|member| !is_planned(member.id));
        not_found(&MemberRef::from_person(name), || NearNames::among(members)).into()
    }
}

/// Whether the member is yet to be created.
pub fn is_planned(id: MemberId) -> bool {
    id.0 < 0
}

/// Whether one member answers to a name, and has it neither as their own, nor as its reading, nor as a card number.
pub fn is_only_an_alias(name: &str, answering: &[&Member]) -> bool {
    let [member] = answering else { return false };
    let key = names::loose_key(name);
    let is_it = |spelling: &String| names::loose_key(spelling) == key;
    member.aliases.iter().any(is_it)
        && ![&member.name].into_iter().chain(&member.reading).chain(&member.number).any(is_it)
}

/// Replacement characters, the `?` that Excel saves for a kanji it cannot encode, and UTF-8 read as Latin-1.
pub fn is_broken(name: &str) -> bool {
    pattern!(r"[\x{fffd}?\x{80}-\x{9f}]|[ÃÂÄÅ][\x{a0}-\x{bf}]|[ãäåæçèé][\x{a0}-\x{bf}‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ€]{2}")
        .is_match(name)
}

pub fn pin_alias(pin: u32) -> String {
    format!("{pin:08}")
}

pub fn has_pin(member: &Member) -> bool {
    member.aliases.iter().any(|alias| alias.len() == 8 && names::is_digits(alias))
}

pub fn no_points(name: &str) -> Remark {
    let name = excerpt(name);
    Remark::held(
        "no_points",
        text!(
            "{name} would be a new member, but has neither points nor a rank. Give them, or import with default_points.",
            "「{name}」さんは新しい会員ですが、持ち点も段級位もありません。どちらかを書くか、「持ち点がない方の点数」（default_points）を指定してください。"
        ),
    )
}
