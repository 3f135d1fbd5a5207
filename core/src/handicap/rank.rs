use std::fmt;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

use super::numerals;
use crate::text::{InvalidValue, Language, excerpt, serde_as_string, text};

/// A rank: 50k to 1k, 1d to 9d, or a professional's 1p to 9p.
///
/// It reads English, Japanese, Chinese and Korean spellings, and prints the short one.
///
/// ```
/// # use teai_core as teai;
/// use teai::handicap::Rank;
///
/// let shodan: Rank = "初段".parse()?;
/// assert_eq!(shodan.to_string(), "1d");
/// assert_eq!(shodan.steps_above("１級".parse()?), 1);
/// # Ok::<(), teai::handicap::InvalidValue>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank(Grade);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Grade {
    /// Steps above 1d, so 1k is -1.
    Amateur(i32),
    Professional(i32),
}

const LOWEST: i32 = -50;
/// A rank that is worked out stops here. The lower ones are only ever given.
const LOWEST_EARNED: i32 = -30;
const HIGHEST: i32 = 8;

impl Rank {
    /// 50k to 1k.
    pub fn kyu(number: u32) -> Option<Self> {
        (1..=LOWEST.unsigned_abs()).contains(&number).then(|| Self(Grade::Amateur(-(number as i32))))
    }

    /// 1d to 9d.
    pub fn dan(number: u32) -> Option<Self> {
        (1..=9).contains(&number).then(|| Self(Grade::Amateur(number as i32 - 1)))
    }

    /// 1p to 9p.
    pub fn professional(number: u32) -> Option<Self> {
        (1..=9).contains(&number).then_some(Self(Grade::Professional(number as i32)))
    }

    /// The amateur rank this many steps above 1d, kept within 30k to 9d.
    pub fn from_level(level: i64) -> Self {
        Self(Grade::Amateur(level.clamp(LOWEST_EARNED.into(), HIGHEST.into()) as i32))
    }

    /// Like [`Self::from_level`], down to 50k.
    pub(crate) fn at_level(level: i32) -> Self {
        Self(Grade::Amateur(level.clamp(LOWEST, HIGHEST)))
    }

    /// Steps above 1d on the amateur scale, where a professional counts as 9d.
    pub fn level(self) -> i32 {
        match self.0 {
            Grade::Amateur(level) => level,
            Grade::Professional(_) => HIGHEST,
        }
    }

    /// The number of an amateur's or a professional's dan. A kyu has none.
    pub fn dan_number(self) -> Option<u32> {
        match self.0 {
            Grade::Amateur(level) => u32::try_from(level).ok().map(|level| level + 1),
            Grade::Professional(number) => Some(number as u32),
        }
    }

    /// How many ranks stronger this is than `other`. Two professionals compare by their numbers.
    pub fn steps_above(self, other: Self) -> i32 {
        match (self.0, other.0) {
            (Grade::Professional(mine), Grade::Professional(theirs)) => mine - theirs,
            _ => self.level() - other.level(),
        }
    }

    /// The rank this many steps up or down its own ladder, stopping at the ends. It goes down no further than 30k.
    pub fn moved(self, steps: i32) -> Self {
        match self.0 {
            Grade::Amateur(level) => Self::at_level(level.saturating_add(steps).max(level.min(LOWEST_EARNED))),
            Grade::Professional(number) => Self(Grade::Professional(number.saturating_add(steps).clamp(1, 9))),
        }
    }

    /// The rank as people write it: `3k` in English, `3級` or `初段` in Japanese.
    pub fn label(self, language: Language) -> String {
        let dan = |number| if number == 1 { "初段".to_owned() } else { format!("{}段", numerals::kanji(number)) };
        match (language, self.0, self.dan_number()) {
            (Language::English, ..) => self.to_string(),
            (_, Grade::Professional(_), Some(number)) => format!("プロ{}", dan(number)),
            (.., Some(number)) => dan(number),
            (.., None) => format!("{}級", -self.level()),
        }
    }

    fn read(input: &str) -> Option<Self> {
        let plain: String = input.nfkc().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect();
        // Servers mark a rank as settled or unsure with these, and clubs one that is held by points with 格.
        let plain = plain.trim_end_matches(['+', '?', '*', '格']);
        let number_before = |units: &[&str], text: &str| {
            let number = units.iter().find_map(|unit| text.strip_suffix(unit))?.trim_end_matches('-');
            if number == "初" { Some(1) } else { numerals::read(number) }
        };
        const KYU: &[&str] = &["k", "kyu", "級", "级", "급"];
        const DAN: &[&str] = &["d", "dan", "段", "단"];

        if let Some(rest) = plain.strip_prefix("プロ").or_else(|| plain.strip_prefix('p')) {
            return Self::professional(number_before(DAN, rest).or_else(|| numerals::read(rest))?);
        }
        let plain = plain.strip_prefix("アマ").unwrap_or(plain);
        if plain == "初級" || plain == "初级" {
            return None; // "Beginner", not 1k.
        }
        let kyu = number_before(KYU, plain).and_then(Self::kyu);
        kyu.or_else(|| Self::dan(number_before(DAN, plain)?))
            .or_else(|| Self::professional(number_before(&["p", "pro"], plain)?))
    }
}

impl FromStr for Rank {
    type Err = InvalidValue;

    fn from_str(input: &str) -> Result<Self, InvalidValue> {
        Self::read(input).ok_or_else(|| {
            let input = excerpt(input);
            InvalidValue(text!(
                "\"{input}\" is not a rank. Ranks run from 50k to 1k, 1d to 9d and 1p to 9p.",
                "「{input}」を段級位として読めません。50級〜1級、初段〜九段、1p〜9p で指定してください。"
            ))
        })
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Grade::Amateur(level @ ..0) => write!(f, "{}k", -level),
            Grade::Amateur(level) => write!(f, "{}d", level + 1),
            Grade::Professional(number) => write!(f, "{number}p"),
        }
    }
}

serde_as_string!(Rank);

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(text: &str) -> Rank {
        text.parse().unwrap()
    }

    #[test]
    fn ranks_are_read_in_every_customary_spelling() {
        let spellings = [
            ("3k", &["3k", "3K", "3 kyu", "3-kyu", "3級", "３級", "三級", "3级", "3급"][..]),
            ("1d", &["初段", "1 dan", "アマ初段"]),
            ("2d", &["二段", "弐段", "二段格"]),
            ("3d", &["参段", "3단"]),
            ("11k", &["11k+", "十一級"]),
            ("5d", &["5d?"]),
            ("9p", &["P9", "9p", "P9段", "プロ九段"]),
        ];
        for (short, others) in spellings {
            for spelling in others {
                assert_eq!(rank(spelling).to_string(), short, "{spelling}");
            }
        }
    }

    #[test]
    fn what_is_no_rank_is_refused() {
        for input in ["", "3", "0k", "51k", "10d", "0p", "-3k", "3.5k", "初級", "k", "99999999999k"] {
            assert!(input.parse::<Rank>().is_err(), "{input}");
        }
    }

    #[test]
    fn japanese_labels_read_back() {
        for short in ["30k", "1k", "1d", "9d", "1p", "4p"] {
            assert_eq!(rank(&rank(short).label(Language::Japanese)), rank(short));
        }
    }

    #[test]
    fn a_professional_counts_as_nine_dan_against_an_amateur() {
        assert_eq!(rank("1d").steps_above(rank("1k")), 1);
        assert_eq!(rank("9p").steps_above(rank("6p")), 3);
        assert_eq!(rank("1p").steps_above(rank("7d")), 2);
    }
}
