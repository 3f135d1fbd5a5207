//! What a roster's rows do to members' groups.

use std::collections::{HashMap, HashSet};

use crate::formats::MemberRow;
use crate::names;

pub struct Groups {
    /// By key: the club's spelling, or else the file's first.
    spellings: HashMap<String, String>,
    /// The keys of those that the file names anywhere.
    in_the_file: HashSet<String>,
}

impl Groups {
    pub fn new<'a>(of_the_club: &[String], rows: impl Iterator<Item = &'a MemberRow>) -> Self {
        let spellings = of_the_club.iter().map(|name| (names::key(name), name.clone())).collect();
        let mut groups = Self { spellings, in_the_file: HashSet::new() };
        for name in rows.flat_map(|row| &row.groups) {
            groups.in_the_file.insert(names::key(name));
            groups.spellings.entry(names::key(name)).or_insert_with(|| name.clone());
        }
        groups
    }

    /// A member joins the row's groups, and leaves the others that the file has. One of which it knows nothing stays.
    pub fn after(&self, own: &[String], row: &MemberRow) -> Vec<String> {
        let of_the_row: Vec<String> = row.groups.iter().map(|name| self.spellings[&names::key(name)].clone()).collect();
        let stays = |name: &&String| of_the_row.contains(name) || !self.in_the_file.contains(&names::key(name));
        let mut groups: Vec<String> = own.iter().filter(stays).cloned().collect();
        groups.extend(of_the_row.into_iter().filter(|name| !own.contains(name)));
        groups
    }
}
