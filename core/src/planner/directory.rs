//! The club's members and those whom a file would add, indexed for matching its many names.

use std::collections::{BTreeSet, HashMap};

use super::Reason;
use crate::formats::cells::pattern;
use crate::formats::{Player, ogs};
use crate::model::naming::{NearNames, nobody_is};
use crate::model::{Member, MemberId, MemberRef};
use crate::names;
use crate::text::excerpt;

/// Nobody can choose among more.
pub const MOST_CANDIDATES: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Person {
    Member(MemberId),
    /// Counted from 0, in the order that the file names them.
    New(usize),
}

impl Person {
    pub fn id(self) -> Option<MemberId> {
        if let Self::Member(id) = self { Some(id) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Exact,
    /// With variant kanji folded.
    Loose,
    /// The loose key backwards.
    Ending,
    /// The loose key of one word of several.
    Word,
    Resemblance,
    /// As a federation's file has the member's name in Latin letters.
    Latin,
    /// Of the European Go Database. A merged member keeps theirs, and it leads to whoever they have become.
    Pin,
}

#[derive(Default)]
pub struct Directory {
    people: HashMap<Person, Member>,
    by_name: BTreeSet<(Key, String, Person)>,
    by_number: HashMap<String, Person>,
    new_people: usize,
}

impl Directory {
    pub fn new<'a>(members: impl IntoIterator<Item = &'a Member>) -> Self {
        let mut directory = Self::default();
        for member in members {
            directory.put(Person::Member(member.id), member.clone());
        }
        directory
    }

    /// Adds someone, or takes their changed details.
    pub fn put(&mut self, person: Person, member: Member) {
        if let Some(earlier) = self.people.get(&person) {
            for (kind, key) in keys_of(earlier) {
                self.by_name.remove(&(kind, key, person));
            }
            if let Some(key) = &earlier.number_key {
                self.by_number.remove(key);
            }
        }
        self.by_name.extend(keys_of(&member).into_iter().map(|(kind, key)| (kind, key, person)));
        self.by_number.extend(member.number_key.clone().map(|key| (key, person)));
        self.people.insert(person, member);
    }

    pub fn add_new(&mut self, member: Member) -> Person {
        let person = Person::New(self.new_people);
        self.new_people += 1;
        self.put(person, member);
        person
    }

    pub fn new_people(&self) -> impl Iterator<Item = Person> + use<> {
        (0..self.new_people).map(Person::New)
    }

    pub fn everyone(&self) -> impl Iterator<Item = (Person, &Member)> {
        self.people.iter().map(|(person, member)| (*person, member))
    }

    pub fn get(&self, person: Person) -> &Member {
        &self.people[&person]
    }

    /// The member whom this one has become through merges.
    pub fn current(&self, mut id: MemberId) -> Person {
        while let Some(into) = self.people.get(&Person::Member(id)).and_then(|member| member.merged_into) {
            id = into;
        }
        Person::Member(id)
    }

    pub fn with_number(&self, number: &str) -> Option<Person> {
        let holder = *self.by_number.get(&names::number_key(number))?;
        Some(holder.id().map_or(holder, |id| self.current(id)))
    }

    /// Unless several have it.
    fn with_pin(&self, pin: u32) -> Option<Person> {
        let holders =
            self.having(Key::Pin, pin.to_string()).map(|holder| holder.id().map_or(holder, |id| self.current(id)));
        let mut holders = holders.filter(|&holder| self.get(holder).is_listed());
        holders.next().filter(|&first| holders.all(|other| other == first))
    }

    fn starting_with(&self, kind: Key, start: String) -> impl Iterator<Item = (&str, Person)> {
        let entries = self.by_name.range((kind, start.clone(), Person::Member(MemberId(i64::MIN)))..);
        let entries = entries.take_while(move |(own_kind, key, _)| *own_kind == kind && key.starts_with(&start));
        entries.map(|(_, key, person)| (key.as_str(), *person))
    }

    fn having(&self, kind: Key, key: String) -> impl Iterator<Item = Person> {
        let length = key.len();
        self.starting_with(kind, key).take_while(move |(key, _)| key.len() == length).map(|(_, person)| person)
    }

    /// Those who have a name exactly, or if none does, once variant kanji are folded.
    pub fn called(&self, name: &str) -> impl Iterator<Item = Person> + use<'_> {
        let is_exact = self.having(Key::Exact, names::key(name)).next().is_some();
        if is_exact {
            self.having(Key::Exact, names::key(name))
        } else {
            self.having(Key::Loose, names::loose_key(name))
        }
    }

    pub fn is_called(&self, person: Person, name: &str) -> bool {
        let is_exact = self.having(Key::Exact, names::key(name)).next().is_some();
        self.by_name.contains(&if is_exact {
            (Key::Exact, names::key(name), person)
        } else {
            (Key::Loose, names::loose_key(name), person)
        })
    }

    /// Those who have this as a name or a card number.
    pub fn answering_to(&self, name: &str) -> Vec<Person> {
        let called = |name| self.called(name).take(MOST_CANDIDATES).collect::<Vec<_>>();
        let mut people = match &MemberRef::from_person(name) {
            MemberRef::Number(number) => Vec::from_iter(self.with_number(number)),
            MemberRef::NumberOrName(digits) => {
                self.with_number(digits).map_or_else(|| called(name), |holder| vec![holder])
            }
            _ => called(name),
        };
        // A card number such as A-07 is not all digits.
        people.extend(self.with_number(name).filter(|_| people.is_empty()));
        if people.is_empty() {
            people.extend(self.having(Key::Latin, latin_key(name)).take(MOST_CANDIDATES));
        }
        people
    }

    /// Who a game's player is, or `None` for a name that no one has.
    pub fn find(&self, name: &str, pin: Option<u32>) -> Result<Option<Person>, Reason> {
        if let Some(holder) = pin.and_then(|pin| self.with_pin(pin)) {
            return Ok(Some(holder));
        }
        let mut people = self.answering_to(name);
        // Someone of the same name with another PIN is someone else.
        people.retain(|&person| pin.is_none() || self.get(person).egd_pin().is_none());
        // A namesake may have joined since a surname was saved as an alias.
        if self.is_only_an_alias(name, &people) && ogs::player_in(name).is_none() {
            people.extend(self.others_meant_by(name, people[0]));
            people.sort();
        }
        match people.as_slice() {
            [] => Ok(None),
            [person] => Ok(Some(*person)),
            _ => Err(Reason::SharedName { name: excerpt(name), people }),
        }
    }

    /// Whether one person answers to a name, and has it neither as their own, nor as its reading, nor as a card number.
    pub fn is_only_an_alias(&self, name: &str, answering: &[Person]) -> bool {
        let [person] = answering else { return false };
        let (member, key) = (self.get(*person), names::loose_key(name));
        let is_it = |spelling: &String| names::loose_key(spelling) == key;
        member.aliases.iter().any(is_it) && !member.public_spellings().chain(&member.number).any(is_it)
    }

    /// Whether an unknown name can stand for this member from now on. A surname that another member has too cannot.
    pub fn may_be_alias(&self, name: &str, of: Person) -> bool {
        !is_broken(name) && self.others_meant_by(name, of).is_empty()
    }

    pub fn may_mean(&self, name: &str, person: Person) -> bool {
        let member = self.get(person);
        member.is_listed() && member.spellings().any(|spelling| names::may_mean(name, spelling))
    }

    fn others_meant_by(&self, name: &str, than: Person) -> BTreeSet<Person> {
        let part = names::bare_key(name);
        let by_an_end =
            self.starting_with(Key::Loose, part.clone()).chain(self.starting_with(Key::Ending, backwards(&part)));
        let people = self.having(Key::Word, part.clone()).chain(by_an_end.map(|(_, person)| person));
        let people = people.take_while(|_| !part.is_empty());
        people.filter(|&person| person != than && self.may_mean(name, person)).take(MOST_CANDIDATES).collect()
    }

    /// Why a name that no one has should not simply become a new member.
    pub fn doubt_about(&self, name: &str) -> Option<Reason> {
        if is_broken(name) {
            return Some(Reason::BrokenName(excerpt(name)));
        }
        let key = names::loose_key(name);
        let similar = self.having(Key::Resemblance, names::resemblance_key(name)).take(MOST_CANDIDATES);
        let people: Vec<Person> = similar.filter(|&person| names::loose_key(&self.get(person).name) != key).collect();
        let other = self.get(*people.first()?).name.clone();
        Some(Reason::SimilarName { name: excerpt(name), other, people })
    }

    /// Whether a name that no one has is someone's in another encoding.
    pub fn doubt_about_the_encoding(&self, player: &Player) -> Option<Reason> {
        let Some(readings) = player.other_readings() else { return Some(Reason::BrokenName(excerpt(&player.name))) };
        let people = readings.iter().map(|name| self.answering_to(name)).find(|all| !all.is_empty())?;
        Some(Reason::GarbledName { name: excerpt(&player.name), other: self.get(people[0]).name.clone(), people })
    }

    /// For [`unknown_name`]. A name online is usually an alias, but an id that is near another is nobody's slip.
    pub fn near_names(&self, with_aliases: bool) -> NearNames<'_> {
        let members = self.everyone().filter(|(person, _)| person.id().is_some()).map(|(_, member)| member);
        if !with_aliases {
            return NearNames::among(members);
        }
        NearNames::by(members, |member| member.spellings().filter(|name| ogs::player_in(name).is_none()).collect())
    }
}

/// With no `near_names`, it suggests nobody.
pub fn unknown_name<'a>(player: &Player, near_names: Option<&NearNames<'a>>) -> Reason {
    let (name, reference) = (&*player.name, MemberRef::from_person(&player.name));
    let near_it = |near_names: &NearNames<'a>| {
        let readings = [name.to_owned()].into_iter().chain(player.other_readings().unwrap_or_default());
        let spellings = readings.flat_map(|reading| [Some(reading.clone()), without_a_remark(&reading)]).flatten();
        spellings.map(|spelling| near_names.to(&spelling)).find(|near| !near.is_empty())
    };
    let near = near_names.filter(|_| matches!(reference, MemberRef::Name(_))).and_then(near_it).unwrap_or_default();
    let people = near.iter().map(|(_, member)| Person::Member(member.id)).collect();
    Reason::UnknownName { name: excerpt(name), message: nobody_is(&reference, &near), near: people }
}

/// `None` unless a rank, or something in brackets, follows the name.
fn without_a_remark(name: &str) -> Option<String> {
    let remark = pattern!(r"(?i)[(（\[【].*$|(?:[\d初一二三四五六七八九十]+[段級级단급]格?|\s\d+[kdp])$").find(name)?;
    Some(name[..remark.start()].trim().to_owned()).filter(|name| !name.is_empty())
}

fn keys_of(member: &Member) -> Vec<(Key, String)> {
    let mut keys: Vec<_> = member.egd_pins().map(|pin| (Key::Pin, pin.to_string())).collect();
    if !member.is_listed() {
        return keys;
    }
    let names_and_aliases = member.aliases.iter().chain([&member.name]);
    keys.extend(names_and_aliases.map(|name| (Key::Resemblance, names::resemblance_key(name))));
    keys.extend(member.federation.latin_name.as_deref().map(|name| (Key::Latin, latin_key(name))));
    for spelling in member.spellings() {
        let loose = names::loose_key(spelling);
        if spelling.contains(char::is_whitespace) {
            keys.extend(spelling.split_whitespace().map(|word| (Key::Word, names::loose_key(word))));
        } else {
            keys.push((Key::Ending, backwards(&loose)));
        }
        keys.extend([(Key::Exact, names::key(spelling)), (Key::Loose, loose)]);
    }
    keys
}

fn latin_key(name: &str) -> String {
    names::key(&names::in_ascii(name).unwrap_or(name.to_owned())).replace(',', "")
}

fn backwards(text: &str) -> String {
    text.chars().rev().collect()
}

/// Replacement characters, the `?` that Excel saves for a kanji it cannot encode, and UTF-8 read as Latin-1.
pub fn is_broken(name: &str) -> bool {
    pattern!(
        r"[\x{fffd}?\x{1b}\x{80}-\x{9f}]|[ÃÂÄÅ][\x{a0}-\x{bf}]|[ãäåæçèé][\x{a0}-\x{bf}‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ€]{2}"
    )
    .is_match(name)
}
