//! Finding a person's names in free text, and not the words or other people's names that hold the same letters.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use regex::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::names;

pub struct Mentions {
    pattern: Option<Regex>,
}

impl Mentions {
    /// Matches however a name is spaced or cased, and with any form of its letters.
    pub fn of<'a>(spellings: &BTreeSet<String>, of_others: impl Iterator<Item = &'a String>) -> Self {
        let keys: Vec<String> = spellings.iter().map(|spelling| names::loose_key(spelling)).collect();
        let is_longer = |other: &&String| {
            let other = names::loose_key(other);
            !keys.contains(&other) && keys.iter().any(|key| other.contains(key))
        };
        let own = spellings.iter().flat_map(|spelling| [spelling.clone(), spelling.nfkc().collect()]);
        let longer = of_others.filter(is_longer).map(|other| (other.clone(), false));
        let mut names: Vec<(String, bool)> = own.map(|spelling| (spelling, true)).chain(longer).collect();
        names.sort_by_key(|(spelling, _)| Reverse(names::loose_key(spelling).len()));

        // Only the person's own names are captured.
        let choice = |(spelling, is_own): &(String, bool)| {
            format!("({}{})", if *is_own { "" } else { "?:" }, any_form_of(spelling))
        };
        let choices: Vec<String> = names.iter().map(choice).collect();
        let pattern = RegexBuilder::new(&choices.join("|")).case_insensitive(true).size_limit(usize::MAX).build();
        Self { pattern: (!spellings.is_empty()).then(|| pattern.expect("escaped letters make a valid pattern")) }
    }

    pub fn within(&self, text: &str) -> Vec<Range<usize>> {
        let found = self.pattern.iter().flat_map(|pattern| pattern.captures_iter(text));
        let own = found.filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.range()));
        own.filter(|place| !is_inside_a_word(text, place)).collect()
    }
}

/// Each word of a name, since either may come first. A name in kanji with no space has its surname in front.
pub fn parts_of(name: &str) -> Vec<String> {
    match name.split_whitespace().collect::<Vec<_>>()[..] {
        [whole] if !whole.is_ascii() && whole.chars().count() > 2 => vec![whole.chars().take(2).collect()],
        ref words => words.iter().map(|&word| word.to_owned()).collect(),
    }
}

fn any_form_of(spelling: &str) -> String {
    let any_form = |letter| {
        let forms: Vec<_> = names::forms_of(letter).iter().map(|form| regex::escape(form)).collect();
        format!("(?:{})", forms.join("|"))
    };
    spelling.chars().filter(|c| !c.is_whitespace()).map(any_form).collect::<Vec<_>>().join(r"\s*")
}

#[derive(PartialEq)]
enum Script {
    Latin,
    Hiragana,
    Katakana,
    Other,
}

fn script_of(letter: char) -> Option<Script> {
    letter.is_alphanumeric().then_some(match letter {
        ..='ɏ' | '０'..='ｚ' => Script::Latin,
        'ぁ'..='ゟ' => Script::Hiragana,
        'ァ'..='ヿ' | 'ｦ'..='ﾟ' => Script::Katakana,
        _ => Script::Other,
    })
}

/// Ann is not in "Annual", nor り in リーグ. Japanese has no spaces, so a longer name counts wherever it stands.
fn is_inside_a_word(text: &str, place: &Range<usize>) -> bool {
    let (before, name, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let letters = names::key(name).chars().count();
    let runs_on = |edge: Option<char>, neighbour: Option<char>| match edge.and_then(script_of) {
        script if script != neighbour.and_then(script_of) => false,
        Some(Script::Latin) => true,
        Some(Script::Hiragana | Script::Katakana) => letters < 4,
        Some(Script::Other) => letters < 2,
        None => false,
    };
    runs_on(name.chars().next(), before.chars().next_back())
        || (runs_on(name.chars().next_back(), after.chars().next()) && !names::starts_with_honorific(after))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(spellings: &[&str], text: &'a str) -> Vec<&'a str> {
        let mentions = Mentions::of(&spellings.iter().map(|&name| name.into()).collect(), ["青木 二郎".into()].iter());
        mentions.within(text).into_iter().map(|place| &text[place]).collect()
    }

    #[test]
    fn a_name_is_found_in_any_form() {
        assert_eq!(found(&["ばんどう あん"], "ﾊﾞﾝﾄﾞｳｱﾝ、バンドウ　アンと"), ["ﾊﾞﾝﾄﾞｳｱﾝ", "バンドウ　アン"]);
        assert_eq!(found(&["髙柳 秘子", "Ann"], "会長高柳秘子杯、ＡＮＮさん"), ["高柳秘子", "ＡＮＮ"]);
        assert_eq!(found(&["李", "り"], "李先生、りさん、李と"), ["李", "り", "李"]);
    }

    #[test]
    fn a_word_or_another_member_with_the_same_letters_is_not() {
        let text = "ありがとう 春季リーグ 行李 ＡＮＮＵＡＬ Joann ｶﾄﾞ番 青木二郎";
        assert_eq!(found(&["李", "り", "Ann", "かと", "青木"], text), [""; 0]);
        assert_eq!(found(&[], text), [""; 0]);
    }
}
