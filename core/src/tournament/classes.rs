//! An event's classes: which names are of one class, and which class is above which.

use std::collections::BTreeMap;

use super::Event;
use crate::model::EntrantId;
use crate::names;

/// Letters that count off classes, each row from the top.
const COUNTERS: [&str; 4] = ["一二三四五六七八九十", "甲乙丙丁戊", "松竹梅", "上中下初"];

/// The same for A, Ａ, Aクラス and Class A.
pub fn class_key(name: &str) -> String {
    let key = names::key(name);
    let words = ["くらす", "class", "組"];
    let bare = words.iter().find_map(|word| key.strip_suffix(word).or(key.strip_prefix(word)));
    bare.filter(|bare| !bare.is_empty()).unwrap_or(&key).to_owned()
}

/// By which 2部 comes before 10部, and 竹 before 梅. Each part is a letter, or else a number.
fn order_of(name: &str) -> Vec<(Option<char>, u64)> {
    let letters: Vec<char> = class_key(name).chars().collect();
    let part = |part: &[char]| {
        let counted = COUNTERS.iter().find_map(|row| row.chars().position(|counter| counter == part[0]));
        match String::from_iter(part).parse().ok().or(counted.map(|index| index as u64 + 1)) {
            Some(number) => (None, number),
            None => (Some(part[0]), 0),
        }
    };
    letters.chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit()).map(part).collect()
}

impl Event {
    pub fn class_of(&self, id: EntrantId) -> Option<&str> {
        self.players[&id].class.as_deref()
    }

    /// Each class with its players, from the top: those of the bands in their order, and then the others by name.
    pub fn classes(&self) -> Vec<(Option<&str>, Vec<EntrantId>)> {
        let mut classes: BTreeMap<_, Vec<EntrantId>> = BTreeMap::new();
        for (&id, player) in &self.players {
            classes.entry(player.class.as_deref()).or_default().push(id);
        }
        let (bands, mut classes) = (&self.settings().classes, Vec::from_iter(classes));
        classes.sort_by_cached_key(|&(class, _)| {
            let band = bands.iter().position(|band| Some(band.name.as_str()) == class).unwrap_or(bands.len());
            (band, class.is_none(), class.map(order_of))
        });
        classes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_in_the_order_in_which_people_count_them() {
        for row in ["A Bクラス ｃ", "1部 2部 10部", "一部 二部 三部", "松 竹 梅", "甲組 乙組 丙組", "上級 中級 初級"]
        {
            assert!(row.split(' ').map(order_of).is_sorted(), "{row}");
        }
    }
}
