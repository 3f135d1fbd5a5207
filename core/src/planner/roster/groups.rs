//! What a roster's rows do to members' groups.

use crate::model::Group;
use std::collections::{HashMap, HashSet};

use super::identity::hash_of_group;
use crate::formats::MemberRow;
use crate::model::KnownRow;
use crate::names;

pub struct Groups {
    /// By key: the club's spelling, or else the file's first.
    spellings: HashMap<String, String>,
    /// The keys of those that the file names anywhere.
    in_the_file: HashSet<String>,
    /// The keys of the club's groups that the source named last time.
    named_before: HashSet<String>,
    /// The key of a renamed group, by that of each name that it has had.
    renamed: HashMap<String, String>,
}

impl Groups {
    pub fn new(of_the_club: &[Group], rows: &[MemberRow], earlier: &[KnownRow]) -> Self {
        let remembered: HashSet<&i64> = earlier.iter().flat_map(|row| row.detail_hashes.iter().flatten()).collect();
        let was_named = |group: &&Group| {
            group.former_names.iter().chain([&group.name]).any(|name| remembered.contains(&hash_of_group(name)))
        };
        let mut groups = Self {
            spellings: of_the_club.iter().map(|group| (names::key(&group.name), group.name.clone())).collect(),
            in_the_file: HashSet::new(),
            named_before: of_the_club.iter().filter(was_named).map(|group| names::key(&group.name)).collect(),
            renamed: HashMap::new(),
        };
        for group in of_the_club {
            let former = group
                .former_names
                .iter()
                .map(|name| names::key(name))
                .filter(|key| !groups.spellings.contains_key(key));
            groups.renamed.extend(former.map(|key| (key, names::key(&group.name))));
        }
        for name in rows.iter().flat_map(|row| &row.groups) {
            let key = groups.key(name);
            groups.in_the_file.insert(key.clone());
            groups.spellings.entry(key).or_insert_with(|| name.clone());
        }
        groups
    }

    fn key(&self, name: &str) -> String {
        let key = names::key(name);
        self.renamed.get(&key).cloned().unwrap_or(key)
    }

    /// A member joins the row's groups, and leaves the source's others. One of which it knows nothing stays.
    pub fn after(&self, own: &[String], row: &MemberRow) -> Vec<String> {
        let of_the_row: Vec<String> = row.groups.iter().map(|name| self.spellings[&self.key(name)].clone()).collect();
        let joined: Vec<String> = of_the_row.iter().filter(|name| !own.contains(name)).cloned().collect();
        let is_left = |name: &String| {
            let key = names::key(name);
            let is_crossed = row.crossed_groups.iter().any(|crossed| self.key(crossed) == key);
            let is_left_out = !of_the_row.is_empty() && self.in_the_file.contains(&key);
            // A class that moves up together is then named nowhere in the file.
            let has_moved_on = !joined.is_empty() && self.named_before.contains(&key);
            !of_the_row.contains(name) && (is_crossed || is_left_out || has_moved_on)
        };
        own.iter().filter(|name| !is_left(name)).chain(&joined).cloned().collect()
    }
}
