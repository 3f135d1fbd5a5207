//! A rank as a club calls it.

use std::fmt;
use std::str::FromStr;

use crate::handicap::Rank;
use crate::text::{InvalidValue, Language, excerpt, serde_as_string, text};

pub const LONGEST_WORD: usize = 20;

/// It has no order of its own, since only the club's [`super::Ranks`] know where a word stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ClubRank {
    Usual(Rank),
    /// Such as 特1, 7.5段 or 甲.
    Word(Word),
}

/// It is kept in place, so that a rank stays as easy to copy as a number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Word {
    utf16: [u16; LONGEST_WORD],
    length: u8,
}

impl ClubRank {
    pub fn label(self, language: Language) -> String {
        self.as_usual().map_or_else(|| self.to_string(), |rank| rank.label(language))
    }

    pub fn as_usual(self) -> Option<Rank> {
        match self {
            Self::Usual(rank) => Some(rank),
            Self::Word(_) => None,
        }
    }
}

impl From<Rank> for ClubRank {
    fn from(rank: Rank) -> Self {
        Self::Usual(rank)
    }
}

/// Any word is taken. What a person gives is read by [`super::Ranks::read`], which knows the club's.
impl FromStr for ClubRank {
    type Err = InvalidValue;

    fn from_str(input: &str) -> Result<Self, InvalidValue> {
        let name = input.trim();
        // A table may have both 3級 and 3級+.
        let is_marked = name.ends_with(['+', '?', '*', '＋', '？', '＊', '格']);
        if let Some(rank) = name.parse().ok().filter(|_| !is_marked) {
            return Ok(Self::Usual(rank));
        }
        let units: Vec<u16> = name.encode_utf16().take(LONGEST_WORD + 1).collect();
        if !(1..=LONGEST_WORD).contains(&units.len()) || name.contains(char::is_control) {
            let name = excerpt(name);
            return Err(InvalidValue(text!(
                "\"{name}\" is not a rank. A rank's name has 1 to {LONGEST_WORD} characters.",
                "「{name}」を段級位として読めません。段級位の名前は1〜{LONGEST_WORD}文字です。"
            )));
        }
        let mut utf16 = [0; LONGEST_WORD];
        utf16[..units.len()].copy_from_slice(&units);
        Ok(Self::Word(Word { utf16, length: units.len() as u8 }))
    }
}

impl fmt::Display for ClubRank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usual(rank) => rank.fmt(f),
            Self::Word(word) => write!(f, "{word:?}"),
        }
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf16_lossy(&self.utf16[..self.length.into()]))
    }
}

serde_as_string!(ClubRank);
