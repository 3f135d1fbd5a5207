//! Names for a page that anyone may read.

use std::collections::{BTreeMap, HashMap};

use crate::ledger::Snapshot;
use crate::model::MemberId;
use crate::text::or_blank;

/// The first word; with the next letter where two members share that, and a count where they share both.
pub fn of_everyone(club: &Snapshot) -> HashMap<MemberId, String> {
    // An erased member's name is no name.
    let members = club.listed_members().filter(|member| !member.erased);
    let mut bearers: HashMap<&str, BTreeMap<Option<char>, Vec<MemberId>>> = HashMap::new();
    for member in members {
        let (first, initial) = split(&member.name);
        bearers.entry(first).or_default().entry(initial).or_default().push(member.id);
    }
    let mut short_names = HashMap::new();
    for (first, by_initial) in &bearers {
        for (initial, alike) in by_initial {
            for (id, count) in alike.iter().zip(1..) {
                let initial = or_blank(initial.filter(|_| by_initial.len() > 1));
                let mark = initial + &or_blank((alike.len() > 1).then_some(count));
                short_names.insert(*id, if mark.is_empty() { first.to_string() } else { format!("{first}({mark})") });
            }
        }
    }
    short_names
}

/// The first word, and the letter after it. Most Japanese surnames have two letters, and three if the second is 々.
fn split(name: &str) -> (&str, Option<char>) {
    let letters = if name.chars().nth(1) == Some('々') { 3 } else { 2 };
    let is_in_latin_letters = name.starts_with(|letter: char| letter.is_ascii());
    let unspaced = name.char_indices().nth(letters).filter(|_| !is_in_latin_letters).map(|(at, _)| name.split_at(at));
    let (first, rest) = name.split_once([' ', '　', '・']).or(unspaced).unwrap_or((name, ""));
    (first, rest.trim_start().chars().next())
}
