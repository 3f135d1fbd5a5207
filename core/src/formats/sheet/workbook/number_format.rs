//! What a cell's format adds to its value: words, a sign and leading zeros. It never rounds.

use crate::formats::cells::{self, pattern};
use crate::names;
use std::rc::Rc;

/// Excel takes no longer code.
const LONGEST_CODE: usize = 1000;

#[derive(Debug, Clone, Default)]
pub struct NumberFormat {
    /// Shared, as any number of styles may have one format.
    for_numbers: Rc<[Section]>,
    for_text: Option<Rc<Section>>,
}

#[derive(Debug, Clone, Default)]
struct Section {
    /// Such as `>=`, and the number to compare with.
    condition: Option<(String, f64)>,
    parts: Vec<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Part {
    Letter(char),
    /// A place before the decimal point, and whether a 0 fills it.
    Digit(bool),
    Text,
}

impl NumberFormat {
    /// `None` for a code that adds nothing, or that is for dates, fractions or percentages.
    pub fn read(code: &str) -> Option<Self> {
        let tokens = pattern!(r#"(?is)"[^"]*"|\[[^\]]*\]|[\\_*].|general|G/標準|[.,][#0?]*|."#);
        let mut sections = vec![Section::default()];
        for token in tokens.find_iter(code.get(..code.len().min(LONGEST_CODE))?).map(|token| token.as_str()) {
            let section = sections.last_mut()?;
            match token.chars().next()? {
                ';' => sections.push(Section::default()),
                '"' => section.parts.extend(token.trim_matches('"').chars().map(Part::Letter)),
                '\\' => section.parts.extend(token.chars().skip(1).map(Part::Letter)),
                '[' => section.condition = condition(token).or(section.condition.take()),
                '_' | '*' | '.' => {}
                '0' | '#' | '?' | ',' => {
                    section.parts.extend(token.matches(['0', '#', '?']).map(|place| Part::Digit(place == "0")))
                }
                '@' => section.parts.push(Part::Text),
                'g' | 'G' if token.len() > 1 => section.parts.push(Part::Digit(false)),
                letter if "/%ymdhsegYMDHSEG".contains(letter) => return None,
                letter => section.parts.push(Part::Letter(letter)),
            }
        }
        let for_text = sections.pop_if(|last| last.parts.contains(&Part::Text));
        let adds_something = sections.iter().chain(&for_text).any(Section::adds_something);
        adds_something.then_some(Self { for_numbers: sections.into(), for_text: for_text.map(Rc::new) })
    }

    pub fn show_number(&self, number: f64) -> String {
        let (Some(section), size) = (self.section_for(number), number.abs()) else { return in_full(number) };
        match self.section_for(size).filter(|_| number < 0.0) {
            // Only other words can take the place of a minus sign. A colour or brackets cannot.
            Some(positive) if positive.words() == section.words() => format!("-{}", positive.show(size)),
            _ if number < 0.0 && section.words().is_empty() => in_full(number),
            _ => section.show(size),
        }
    }

    /// `None` where it adds nothing. A title of respect, as on a list of addresses, is no part of a name.
    pub fn show_text(&self, text: &str) -> Option<String> {
        let section = self.for_text.as_ref()?;
        let words = section.words();
        let (before, after) = section.parts.split_at(section.parts.iter().position(|&part| part == Part::Text)?);
        let is_a_title = names::ends_with_honorific(&words) || words == "殿";
        (!words.is_empty() && !is_a_title).then(|| format!("{}{text}{}", letters(before), letters(after)))
    }

    fn section_for(&self, number: f64) -> Option<&Section> {
        let last = self.for_numbers.len().checked_sub(1)?;
        let applies = |&(position, section): &(usize, &Section)| match (&section.condition, position) {
            (Some((sign, other)), _) => {
                (sign.contains('<') && number < *other)
                    || (sign.contains('>') && number > *other)
                    || (sign.contains('=') && number == *other)
            }
            _ if position == last => true,
            (None, 0) => number > 0.0 || (last == 1 && number == 0.0),
            (None, _) => number < 0.0,
        };
        self.for_numbers.iter().enumerate().find(applies).map(|(_, section)| section)
    }
}

impl Section {
    fn adds_something(&self) -> bool {
        !letters(&self.parts).trim().is_empty()
            || self.parts.iter().filter(|&&part| part == Part::Digit(true)).count() > 1
    }

    fn words(&self) -> String {
        letters(&self.parts).replace(|c: char| !c.is_alphabetic() && !"○〇◯●×".contains(c), "")
    }

    /// Fills the places from the right. The first takes whatever digits are left.
    fn show(&self, size: f64) -> String {
        let plain = in_full(size);
        let is_a_digit = |part: &Part| matches!(part, Part::Digit(_));
        let Some((first, last)) = self.parts.iter().position(is_a_digit).zip(self.parts.iter().rposition(is_a_digit))
        else {
            let words = letters(&self.parts);
            return if cells::is_blank(words.trim()) { plain } else { words };
        };
        let (mut digits, fraction) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
        let mut pieces = Vec::new();
        for (position, part) in self.parts.iter().enumerate().rev() {
            pieces.extend((position == last).then(|| fraction.to_owned()));
            pieces.push(match *part {
                Part::Letter(letter) => letter.to_string(),
                Part::Digit(true) if digits.is_empty() => "0".to_owned(),
                Part::Digit(_) | Part::Text => {
                    let (rest, taken) =
                        digits.split_at(if position == first { 0 } else { digits.len().saturating_sub(1) });
                    digits = rest;
                    taken.to_owned()
                }
            });
        }
        pieces.into_iter().rev().collect::<String>().trim().to_owned()
    }
}

fn letters(parts: &[Part]) -> String {
    parts.iter().filter_map(|part| if let Part::Letter(letter) = part { Some(letter) } else { None }).collect()
}

fn condition(token: &str) -> Option<(String, f64)> {
    let (_, [sign, number]) = pattern!(r"^\[([<>=]+)(.*)\]$").captures(token)?.extract();
    Some((sign.to_owned(), number.trim().parse().ok()?))
}

/// To a spreadsheet's own fifteen digits, so that 1.1 × 110 is 121.
pub fn in_full(number: f64) -> String {
    let is_whole = number.fract() == 0.0;
    if is_whole { number } else { format!("{number:.14e}").parse().unwrap_or(number) }.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_adds_words_a_sign_and_zeros_and_never_rounds() {
        let cases = [
            (r#""逆コミ"0"#, 3.0, "逆コミ3"),
            (r#"0"目半""#, 6.0, "6目半"),
            (r"0\段", 3.0, "3段"),
            (r#"General"点""#, -5.0, "-5点"),
            ("0000", 12.0, "0012"),
            ("000-0000-0000", 9_012_345_678.0, "090-1234-5678"),
            (r#"#,##0"点""#, 1205.0, "1205点"),
            (r#"0"目""#, 6.5, "6.5目"),
            (r#"0.0"目""#, 6.0, "6目"),
            (r#""-"0"#, 3.0, "-3"),
            (r#"0"段";0"級""#, -2.0, "2級"),
            (r#"[=1]"初段";0"段""#, 1.0, "初段"),
            (r#""○";;"●""#, 0.0, "●"),
            (r#"0"点";[Red]0"点""#, -5.0, "-5点"),
            (r"0_);\(0\)", -5.0, "-5"),
            (r#"0;"▲"0;"-""#, 0.0, "0"),
        ];
        for (code, number, shown) in cases {
            assert_eq!(NumberFormat::read(code).unwrap().show_number(number), shown, "{code}");
        }
        assert!(
            ["General", "0", "0.00", "#,##0_ ", "0%", "# ?/?", "@", "m\"月\"d\"日\""]
                .iter()
                .all(|code| NumberFormat::read(code).is_none())
        );
    }

    #[test]
    fn text_takes_its_words_but_no_title_of_respect() {
        let shown = |code, text| NumberFormat::read(code).unwrap().show_text(text);
        assert_eq!([shown(r#"@"段""#, "三"), shown(r#"@" 様""#, "東 一")], [Some("三段".to_owned()), None]);
    }
}
