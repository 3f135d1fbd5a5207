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

/// The first word and the rest. `None` if the name does not show where the surname ends.
pub fn split(name: &str) -> Option<(&str, &str)> {
    let is_a_gap = |letter: char| letter.is_whitespace() || letter == '・';
    let (surname, rest) = name.trim_matches(is_a_gap).split_once(is_a_gap)?;
    // What follows may be only a remark, such as a rank or the part of town.
    let rest = rest.trim_start_matches(is_a_gap);
    let is_a_remark = rest.starts_with(['(', '（']) || names::bare_key(rest).is_empty();
    (!is_a_remark).then_some((surname, rest))
}

fn number_of(member: &Member) -> String {
    member.number.as_ref().map_or_else(|| format!("#{}", member.id), |number| format!("No.{number}"))
}
