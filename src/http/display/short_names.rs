//! Names for a page that anyone may read. None is whole, and none is cut by guess.

use crate::names;
use std::collections::HashMap;

use crate::model::{Member, MemberId};

/// The surname. Those who share one get an initial, or their number where that would not do.
pub fn among<'a>(members: impl Iterator<Item = &'a Member>) -> HashMap<MemberId, String> {
    let mut short_names = HashMap::new();
    let mut bearers: HashMap<&str, Vec<(&Member, &str)>> = HashMap::new();
    // An erased member's name is no name.
    for member in members.filter(|member| !member.erased) {
        match split(&member.name) {
            Some((surname, given_name)) => bearers.entry(surname).or_default().push((member, given_name)),
            None => _ = short_names.insert(member.id, number_of(member)),
        }
    }
    for (surname, family) in bearers {
        let mut initials = HashMap::new();
        for (_, given_name) in &family {
            *initials.entry(given_name.chars().next()).or_insert(0) += 1;
        }
        for &(member, given_name) in &family {
            let mut letters = given_name.chars();
            let short_name = match (letters.next(), letters.next()) {
                _ if family.len() == 1 => surname.to_owned(),
                (Some(initial), Some(_)) if initials[&Some(initial)] == 1 => format!("{surname}({initial})"),
                _ => format!("{surname}({})", number_of(member)),
            };
            short_names.insert(member.id, short_name);
        }
    }
    short_names
}

/// The first word and the given name. `None` if the name does not show where the surname ends.
pub fn split(name: &str) -> Option<(&str, &str)> {
    let mut words = name.split(|letter: char| letter.is_whitespace() || letter == '・').filter(|word| !word.is_empty());
    let surname = words.next()?.trim_end_matches(',');
    // What follows a whole name may be only a remark, such as a rank, a school year or the name in other letters.
    let given_name = words.next()?.split(['(', '（']).next()?.trim_end_matches('.');
    let is_a_name = |word: &str| word.chars().all(|letter| letter.is_alphabetic() || "-'’".contains(letter));
    let is_latin = |word: &str| names::key(word).starts_with(|letter| letter < '\u{250}');
    let are_both_names = is_a_name(surname) && is_a_name(given_name) && !names::bare_key(given_name).is_empty();
    (are_both_names && is_latin(surname) == is_latin(given_name)).then_some((surname, given_name))
}

fn number_of(member: &Member) -> String {
    member.number.as_ref().map_or_else(|| format!("#{}", member.id), |number| format!("No.{number}"))
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn a_whole_name_with_a_remark_is_not_taken_for_a_surname() {
        for name in [
            "高木ゆい 小3",
            "岡一郎 A",
            "王小明 Wang",
            "TaroSuzuki 3d",
            "森田(もりた) 進",
            "森花子 (母)",
            "加藤四郎 五段",
        ] {
            assert_eq!(split(name), None, "{name}");
        }
        assert_eq!(
            ["佐々木 ゆい(小3)", "高木 ゆい 小3", "O'Neill, Jane"].map(split),
            [("佐々木", "ゆい"), ("高木", "ゆい"), ("O'Neill", "Jane")].map(Some)
        );
    }
}
