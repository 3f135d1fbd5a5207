//! What a value may be, wherever it comes from. `docs/api.md` lists these limits.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use crate::handicap::{Komi, Stones};
use crate::model::Details;
use crate::names;
pub use crate::points::balance::MOST_POINTS;
use crate::text::{Text, text};

type Checked<T> = Result<T, Text>;

pub const MOST_STONES: i64 = 60;
const MOST_KOMI: f64 = 500.0;
const LONGEST_NAME: usize = 100;
const LONGEST_NUMBER: usize = 40;
const LONGEST_TITLE: usize = 200;
const LONGEST_NOTE: usize = 2_000;
const MOST_ALIASES: usize = 50;
const MOST_GROUPS_OF_A_MEMBER: usize = 20;
const MOST_DETAILS: usize = 50;

pub fn within(range: RangeInclusive<i64>) -> impl Fn(i64) -> Checked<i64> {
    move |value| {
        let (least, most) = (range.start(), range.end());
        let outside = || {
            text!(
                "{value} is not between {least} and {most}.",
                "{value} は範囲外です。{least}〜{most} で指定してください。"
            )
        };
        range.contains(&value).then_some(value).ok_or_else(outside)
    }
}

/// A count from 1 to `most`.
pub fn positive(most: u32) -> impl Fn(i64) -> Checked<NonZeroU32> {
    move |value| within(1..=most.into())(value).map(|value| NonZeroU32::MIN.saturating_add(value as u32 - 1))
}

pub fn points(points: i64) -> Checked<i64> {
    within(-MOST_POINTS..=MOST_POINTS)(points)
}

pub fn delta(delta: i64) -> Checked<i64> {
    if delta == 0 {
        Err(text!("A change of 0 changes nothing.", "増減が0では何も変わりません。"))
    } else {
        points(delta)
    }
}

pub fn stones(handicap: i64) -> Checked<Stones> {
    within(0..=MOST_STONES)(handicap).map(|handicap| Stones::new(handicap as u32))
}

pub fn komi(points: f64) -> Checked<Komi> {
    if points.abs() > MOST_KOMI {
        return Err(text!("Komi is at most {MOST_KOMI} either way.", "コミは {MOST_KOMI} 目以内で指定してください。"));
    }
    Ok(points.try_into()?)
}

/// The sizes that SGF can record.
pub fn board(size: i64) -> Checked<i64> {
    within(2..=52)(size)
}

pub fn name(name: String) -> Checked<String> {
    line(name, LONGEST_NAME)
}

pub fn number(number: String) -> Checked<String> {
    line(number, LONGEST_NUMBER)
}

/// The name of an event, a club or a source.
pub fn title(title: String) -> Checked<String> {
    line(title, LONGEST_TITLE)
}

pub fn check_title(title: &str) -> Checked<()> {
    // A large file has its event on every row, and most are plainly fine.
    let is_plain = title.len() <= LONGEST_TITLE && !title.contains(char::is_control);
    if is_plain { Ok(()) } else { self::title(title.to_owned()).map(drop) }
}

pub fn aliases(aliases: Vec<String>) -> Checked<Vec<String>> {
    if aliases.len() > MOST_ALIASES {
        return Err(text!("A member has at most {MOST_ALIASES} aliases.", "別名は{MOST_ALIASES}個までです。"));
    }
    aliases.into_iter().map(name).collect()
}

/// Without a second spelling of any.
pub fn groups(groups: Vec<String>) -> Checked<Vec<String>> {
    if groups.len() > MOST_GROUPS_OF_A_MEMBER {
        return Err(text!(
            "A member is in at most {MOST_GROUPS_OF_A_MEMBER} groups.",
            "1人が入れるグループは{MOST_GROUPS_OF_A_MEMBER}個までです。"
        ));
    }
    let mut checked: Vec<String> = Vec::new();
    for group in groups {
        if checked.iter().all(|earlier| names::key(earlier) != names::key(&group)) {
            checked.push(name(group)?);
        }
    }
    Ok(checked)
}

/// Without those that are blank. No message repeats a value, which is private.
pub fn details(given: Details) -> Checked<Details> {
    let mut details = Details::new();
    for (label, value) in given.into_iter().filter(|(_, value)| !value.trim().is_empty()) {
        let label =
            name(label).map_err(|fault| text!("A label is wrong.", "項目名が正しくありません。").then(&fault))?;
        let value = note(value).map_err(|fault| fault.about(&label))?;
        if details.insert(label.clone(), value).is_some() {
            return Err(label_given_twice(&label));
        }
    }
    if details.len() > MOST_DETAILS {
        return Err(text!(
            "A member has at most {MOST_DETAILS} details.",
            "連絡先などの項目は{MOST_DETAILS}個までです。"
        ));
    }
    Ok(details)
}

pub fn label_given_twice(label: &str) -> Text {
    text!("The label {label} is given twice.", "項目名「{label}」が2つあります。")
}

/// Free text, which may have several lines.
pub fn note(note: String) -> Checked<String> {
    free_of_controls(note, LONGEST_NOTE, &['\n', '\r', '\t'])
}

pub fn reason(reason: String) -> Checked<String> {
    not_blank(note(reason)?)
}

/// Lets a check take null or an empty string for "none", as a form sends them.
pub fn or_none(
    check: impl FnOnce(String) -> Checked<String>,
) -> impl FnOnce(Option<String>) -> Checked<Option<String>> {
    nullable_if(|text: &String| !text.is_empty(), check)
}

/// Lets a check take null.
pub fn nullable<T, U, E>(check: impl FnOnce(T) -> Result<U, E>) -> impl FnOnce(Option<T>) -> Result<Option<U>, E> {
    nullable_if(|_| true, check)
}

fn nullable_if<T, U, E>(
    present: impl FnOnce(&T) -> bool,
    check: impl FnOnce(T) -> Result<U, E>,
) -> impl FnOnce(Option<T>) -> Result<Option<U>, E> {
    |given| given.filter(present).map(check).transpose()
}

fn line(text: String, longest: usize) -> Checked<String> {
    not_blank(free_of_controls(text, longest, &[])?).map(|text| text.trim().to_owned())
}

fn not_blank(text: String) -> Checked<String> {
    if names::key(&text).is_empty() {
        Err(text!("It cannot be blank.", "空欄にはできません。"))
    } else {
        Ok(text)
    }
}

fn free_of_controls(text: String, longest: usize, allowed: &[char]) -> Checked<String> {
    if let Some(control) = text.chars().find(|c| c.is_control() && !allowed.contains(c)) {
        let code = u32::from(control);
        return Err(text!(
            "It holds a control character (U+{code:04X}).",
            "制御文字（U+{code:04X}）が含まれています。"
        ));
    }
    if text.chars().nth(longest).is_some() {
        return Err(text!("It is longer than {longest} characters.", "{longest}文字以内にしてください。"));
    }
    Ok(text)
}

/// Two Latin letters, which come back as capitals.
pub fn country(code: String) -> Checked<String> {
    let is_a_code = code.len() == 2 && code.bytes().all(|letter| letter.is_ascii_alphabetic());
    is_a_code.then(|| code.to_ascii_uppercase()).ok_or_else(|| {
        text!("Give a country's two letters, such as JP.", "JP のように、国を半角の英字2文字で指定してください。")
    })
}

pub fn latin_name(given: String) -> Checked<String> {
    let latin_name = name(given)?;
    names::in_ascii(&latin_name).map(|_| latin_name).ok_or_else(|| {
        text!("Use Latin letters, with the surname first.", "姓、名の順に、ローマ字で入力してください。")
    })
}

/// A federation's number for a player.
pub fn digits(most: usize) -> impl Fn(String) -> Checked<String> {
    move |number| {
        let fits = (1..=most).contains(&number.len()) && number.bytes().all(|digit| digit.is_ascii_digit());
        fits.then_some(number)
            .ok_or_else(|| text!("Give up to {most} digits.", "{most}けた以内の半角数字で指定してください。"))
    }
}
