//! Types for the fields of a form's struct. Each reads its box as people type it.

use std::path::PathBuf;

use jiff::civil::Date;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::formats::cells;
use crate::formats::cells::pattern;
use crate::model::{MemberId, MemberRef};
use crate::points::calendar::parse_day;
use crate::text::{Text, excerpt, text};

/// `wanted` tells someone whose text cannot be read what to type.
pub(super) fn typed<'a, T>(text: &'a str, read: impl FnOnce(&'a str) -> Option<T>, wanted: Text) -> Result<T, Text> {
    read(filled(text)?).ok_or_else(|| {
        let text = excerpt(text);
        text!("\"{text}\" cannot be read.", "「{text}」を読み取れません。").then(&wanted)
    })
}

fn filled(text: &str) -> Result<&str, Text> {
    if text.is_empty() { Err(Filled::is_missing()) } else { Ok(text) }
}

/// Has serde read each of these types with its own `read`.
macro_rules! read_from_text {
    ($($type:ty),+) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::read(&String::deserialize(deserializer)?).map_err(Text::into_serde_error)
            }
        }
    )+};
}

read_from_text!(Filled, Day, TypedPlace, TypedStones, SignedKomi, Wholes, TypedMember, Folder);

/// Text that must not be blank.
pub struct Filled(pub String);

impl Filled {
    /// What is said of any box that must not be blank, and is.
    pub fn is_missing() -> Text {
        text!("Fill this in.", "入力してください。")
    }

    fn read(text: &str) -> Result<Self, Text> {
        filled(text).map(|text| Self(text.to_owned()))
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct Day(pub Date);

impl Day {
    fn read(text: &str) -> Result<Self, Text> {
        let wanted = text!("Give a date such as 2026-04-01.", "2026-04-01 のように日付を入力してください。");
        typed(text, |text| parse_day(text).ok(), wanted).map(Self)
    }
}

/// As in `3` or `3位`.
pub struct TypedPlace(pub usize);

impl TypedPlace {
    fn read(text: &str) -> Result<Self, Text> {
        let read = |text: &str| cells::whole_number(text.trim_end_matches('位'))?.try_into().ok();
        typed(text, read, text!("Type a place such as 3.", "「3」のように順位を入力してください。")).map(Self)
    }
}

/// A number, or a name such as 二子.
#[derive(Clone, Copy)]
pub struct TypedStones {
    pub count: i64,
    /// It was typed as 互先.
    pub is_even: bool,
}

impl TypedStones {
    fn read(text: &str) -> Result<Self, Text> {
        let read = |text: &str| match cells::terms::handicap(text)? {
            (stones, None) => Some(Self { count: stones.into(), is_even: text.starts_with('互') }),
            (_, Some(_komi)) => None,
        };
        typed(text, read, text!("Type the number of stones.", "「2」や「二子」のように、置石の数を入力してください。"))
    }
}

/// An amount that says who gives it, by its sign or as in 逆3.
pub struct SignedKomi(pub f64);

impl SignedKomi {
    fn read(text: &str) -> Result<Self, Text> {
        let wanted = text!("Type a number such as 6.5 or -3.", "「6.5」や「逆3」のように入力してください。");
        typed(text, cells::terms::komi, wanted).map(|cell| Self(cell.komi.points()))
    }
}

/// As in `10, 5, 3`. It may be blank.
pub struct Wholes(pub Vec<i64>);

impl Wholes {
    fn read(text: &str) -> Result<Self, Text> {
        if text.is_empty() {
            return Ok(Self(Vec::new()));
        }
        let read = |text: &str| {
            let numbers = text.split([',', '、', '，', ' ', '　']).filter(|number| !number.is_empty());
            numbers.map(|number| cells::whole_number(number).map(i64::from)).collect()
        };
        typed(text, read, text!("Type whole numbers, with commas between.", "整数を「,」で区切って入力してください。"))
            .map(Self)
    }
}

impl Serialize for Wholes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.iter().map(i64::to_string).collect::<Vec<_>>().join(", "))
    }
}

/// A card number, a name, or a suggestion that ends in `[id]`.
#[derive(Clone)]
pub struct TypedMember(pub MemberRef);

impl TypedMember {
    pub fn read(text: &str) -> Result<Self, Text> {
        let id = pattern!(r" \[([0-9]+)\]$").captures(filled(text)?).and_then(|found| found[1].parse().ok());
        Ok(Self(id.map_or_else(|| MemberRef::from_person(text), |id| MemberId(id).into())))
    }
}

impl From<TypedMember> for MemberRef {
    fn from(TypedMember(member): TypedMember) -> Self {
        member
    }
}

/// A place on the computer that runs teai. Windows' "Copy as path" puts it in quotes.
pub struct Folder(pub PathBuf);

impl Folder {
    fn read(text: &str) -> Result<Self, Text> {
        let read = |text: &str| {
            let typed = text.trim_matches('"');
            // A bare drive such as `E:` would mean wherever on it the program last was.
            let path = PathBuf::from(if typed.ends_with(':') { format!("{typed}\\") } else { typed.to_owned() });
            path.is_absolute().then_some(path)
        };
        let wanted = text!("Give the whole path, such as E:\\.", "「E:\\」のように、場所を先頭から入力してください。");
        typed(text, read, wanted).map(Self)
    }
}
