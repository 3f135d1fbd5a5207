//! Names for a page that anyone may read.

use std::collections::HashMap;

use crate::ledger::Snapshot;
use crate::model::MemberId;

/// The first word, with the next letter where two members share that. An erased member's name is no name.
pub fn of_everyone(club: &Snapshot) -> HashMap<MemberId, String> {
    let members = || club.listed().map(|entry| &entry.member).filter(|member| !member.erased);
    let mut bearers: HashMap<&str, usize> = HashMap::new();
    for member in members() {
        *bearers.entry(split(&member.name).0).or_default() += 1;
    }
    let short = |name: &str| match split(name) {
        (first, Some(initial)) if bearers[first] > 1 => format!("{first}({initial})"),
        (first, _) => first.to_owned(),
    };
    members().map(|member| (member.id, short(&member.name))).collect()
}

/// The first word, and the letter after it. Most Japanese surnames have two letters, and three if the second is 々.
fn split(name: &str) -> (&str, Option<char>) {
    let letters = if name.chars().nth(1) == Some('々') { 3 } else { 2 };
    let is_in_latin_letters = name.starts_with(|letter: char| letter.is_ascii());
    let unspaced = name.char_indices().nth(letters).filter(|_| !is_in_latin_letters).map(|(at, _)| name.split_at(at));
    let (first, rest) = name.split_once([' ', '　', '・']).or(unspaced).unwrap_or((name, ""));
    (first, rest.trim_start().chars().next())
}
