//! Which member a row of a roster is. Thousands may share a name, so no row is compared with all who have it.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::formats::MemberRow;
use crate::model::Member;
use crate::names;
use crate::planner::directory::MOST_CANDIDATES;
use crate::planner::{Directory, Person, Reason};
use crate::text::excerpt;

/// Those whom a row without their card number may still be.
#[derive(Default)]
pub struct Candidates {
    /// What the whole file has, so that one row does not take a member who has a row of their own further down.
    names_in_file: HashSet<String>,
    numbers_in_file: HashSet<String>,
    /// By the loose key of each spelling.
    by_sign: HashMap<(String, Sign), BTreeSet<Person>>,
    /// Those who have a row already, with its line.
    lines: HashMap<Person, u32>,
}

/// One who has a row already can be another row's too only if no detail tells the two rows apart.
#[derive(PartialEq, Eq, Hash, Clone)]
enum Sign {
    WithoutARow,
    WithARow,
    RowAndAlias(Option<String>),
    RowAndReading(Option<String>),
}

impl Candidates {
    pub fn new(rows: &[MemberRow], directory: &Directory) -> Self {
        let mut candidates = Self {
            names_in_file: rows.iter().map(|row| names::key(&row.name)).collect(),
            numbers_in_file: rows.iter().filter_map(|row| row.number.as_deref()).map(names::number_key).collect(),
            ..Self::default()
        };
        for (person, member) in directory.everyone() {
            candidates.add(person, member, &[Sign::WithoutARow]);
        }
        candidates
    }

    fn add(&mut self, person: Person, member: &Member, signs: &[Sign]) {
        if !member.is_listed() || member.number_key.as_ref().is_some_and(|key| self.numbers_in_file.contains(key)) {
            return;
        }
        for (spelling, sign) in member.spellings().flat_map(|spelling| signs.iter().map(move |sign| (spelling, sign))) {
            self.by_sign.entry((names::loose_key(spelling), sign.clone())).or_default().insert(person);
        }
    }

    /// The line of the row that this person has already.
    pub fn line_of(&self, person: Person) -> Option<u32> {
        self.lines.get(&person).copied()
    }

    pub fn give_a_row(&mut self, person: Person, member: &Member, line: u32) {
        self.lines.insert(person, line);
        for spelling in member.spellings() {
            self.by_sign.entry((names::loose_key(spelling), Sign::WithoutARow)).or_default().remove(&person);
        }
        let mut signs = vec![Sign::WithARow, Sign::RowAndReading(member.reading.as_deref().map(names::key))];
        signs.extend(member.aliases.iter().map(|alias| Sign::RowAndAlias(Some(alias.clone()))));
        if member.aliases.is_empty() {
            signs.push(Sign::RowAndAlias(None));
        }
        self.add(person, member, &signs);
    }

    /// The member that a row is, or `None` for a new one.
    pub fn find(&self, row: &MemberRow, directory: &Directory) -> Result<Option<Person>, Reason> {
        let name = excerpt(&row.name);
        let holder = row.number.as_deref().and_then(|number| directory.with_number(number));
        if holder.is_some_and(|holder| directory.is_called(holder, &row.name)) {
            return Ok(holder);
        }
        let mut people = self.called(row, directory);
        if let Some(holder) = holder {
            let member = directory.get(holder);
            let is_renamed = people.is_empty()
                && !self.names_in_file.contains(&names::key(&member.name))
                && is_respelling(row, member);
            people.push(holder);
            return if is_renamed { Ok(Some(holder)) } else { Err(number_of_another(row, member, people)) };
        }
        match people[..] {
            [] => Ok(None),
            [person] => match row.number.as_ref().filter(|_| directory.get(person).number.is_some()) {
                Some(number) => Err(Reason::AnotherNumber { number: excerpt(number), name, person }),
                None => Ok(Some(person)),
            },
            _ => Err(Reason::SharedName { name, people }),
        }
    }

    /// Those with the row's name whom the file does not show to be someone else. An alias in common settles it.
    fn called(&self, row: &MemberRow, directory: &Directory) -> Vec<Person> {
        let key = names::loose_key(&row.name);
        let mut signs = vec![Sign::WithoutARow];
        match (&row.number, &row.aliases[..], &row.reading) {
            (Some(_), ..) => {}
            (None, [], None) => signs.push(Sign::WithARow),
            (None, [], Some(reading)) => signs.extend([Some(names::key(reading)), None].map(Sign::RowAndReading)),
            (None, aliases, _) => signs.extend(aliases.iter().cloned().map(Some).chain([None]).map(Sign::RowAndAlias)),
        }
        let sets: Vec<&BTreeSet<Person>> =
            signs.into_iter().filter_map(|sign| self.by_sign.get(&(key.clone(), sign))).collect();
        let may_be_it = |person: &Person| {
            directory.is_called(*person, &row.name) && !self.is_elsewhere(*person, directory.get(*person), row)
        };
        let by_alias = row.aliases.iter().flat_map(|alias| {
            directory
                .called(alias)
                .take(MOST_CANDIDATES)
                .filter(move |&person| directory.get(person).aliases.contains(alias))
        });
        let mut people: BTreeSet<Person> =
            by_alias.filter(|person| sets.iter().any(|set| set.contains(person))).filter(may_be_it).collect();
        if people.is_empty() {
            people = sets.into_iter().flatten().copied().filter(may_be_it).take(MOST_CANDIDATES).collect();
        }
        people.into_iter().collect()
    }

    fn is_elsewhere(&self, person: Person, member: &Member, row: &MemberRow) -> bool {
        let own_name = names::key(&member.name);
        let readings = row.reading.as_ref().zip(member.reading.as_ref());
        (own_name != names::key(&row.name) && self.names_in_file.contains(&own_name))
            || (self.lines.contains_key(&person)
                && readings.is_some_and(|(one, other)| names::key(one) != names::key(other)))
    }
}

/// A card number is often given to a newcomer when its holder leaves, and 太郎's may go to 次郎.
fn is_respelling(row: &MemberRow, member: &Member) -> bool {
    let readings = row.reading.as_ref().zip(member.reading.as_ref());
    names::resemblance_key(&row.name) == names::resemblance_key(&member.name)
        || readings.is_some_and(|(one, other)| names::key(one) == names::key(other))
}

pub fn number_of_another(row: &MemberRow, holder: &Member, people: Vec<Person>) -> Reason {
    Reason::NumberOfAnother { name: excerpt(&row.name), holder: holder.name.clone(), people }
}
