//! A sum of money, in whatever currency the club uses.

use std::fmt;
use std::iter::Sum;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

use crate::text::{Text, excerpt, text};

/// In thousandths, which are the smallest part of any currency. So sums are exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Amount(i64);

const PARTS: i64 = 1000;
const MOST: i64 = 1_000_000_000;

impl Amount {
    pub const ZERO: Self = Self(0);

    pub const fn from_thousandths(thousandths: i64) -> Self {
        Self(thousandths)
    }

    pub const fn thousandths(self) -> i64 {
        self.0
    }

    pub fn as_a_number(self) -> f64 {
        self.0 as f64 / PARTS as f64
    }

    fn of_a_number(number: f64) -> Result<Self, Text> {
        let amount = Self((number * PARTS as f64).round() as i64);
        let is_sound = (0.0..=MOST as f64).contains(&number) && (amount.as_a_number() - number).abs() < 1e-6;
        is_sound.then_some(amount).ok_or_else(|| {
            text!(
                "Give an amount from 0 to {MOST}, with at most three decimals.",
                "0 から {MOST} までの金額を指定してください（小数は3桁まで）。"
            )
        })
    }
}

/// As people type it: ３００円, ¥1,000, 1万円, $2.50 or 2,50 €. A comma before three digits parts thousands.
impl FromStr for Amount {
    type Err = Text;

    fn from_str(typed: &str) -> Result<Self, Text> {
        let plain: String =
            typed.nfkc().filter(|&letter| !letter.is_whitespace() && !"円¥\\$€£₩元원".contains(letter)).collect();
        let plain = plain.trim_end_matches('-').trim_end_matches("えん");
        let (digits, times) = [("万", 10_000.0), ("千", 1000.0)]
            .into_iter()
            .find_map(|(unit, times)| Some((plain.strip_suffix(unit)?, times)))
            .unwrap_or((plain, 1.0));
        let whole = digits.split('.').next().unwrap_or_default();
        let has_thousands = whole.split(',').skip(1).all(|group| group.len() == 3);
        let number = if has_thousands { digits.replace(',', "") } else { digits.replacen(',', ".", 1) };
        let is_a_number = number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        // 1.000 may be a thousand, and 5,00 a slip for 5,000.
        let is_doubtful =
            number.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3 && decimals.ends_with('0'))
                || (!has_thousands && !typed.contains('€'));
        match number.parse::<f64>() {
            Ok(number) if is_a_number && !is_doubtful => Self::of_a_number(number * times),
            _ => {
                let typed = excerpt(typed);
                Err(text!(
                    "\"{typed}\" is no amount. Type it as 1,000 or 2.50.",
                    "「{typed}」を金額として読めません。1,000 のように入力してください。"
                ))
            }
        }
    }
}

/// As 1,000 or 2.50.
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = (self.0 / PARTS).to_string();
        for (index, digit) in digits.chars().enumerate() {
            let begins_a_group = index > 0 && (digits.len() - index).is_multiple_of(3);
            write!(f, "{}{digit}", if begins_a_group { "," } else { "" })?;
        }
        match self.0 % PARTS {
            0 => Ok(()),
            parts if parts % 10 == 0 => write!(f, ".{:02}", parts / 10),
            parts => write!(f, ".{parts:03}"),
        }
    }
}

impl Sum for Amount {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        Self(amounts.fold(0, |sum, amount| i64::saturating_add(sum, amount.0)))
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % PARTS == 0 {
            serializer.serialize_i64(self.0 / PARTS)
        } else {
            serializer.serialize_f64(self.as_a_number())
        }
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let amount = match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::Number(number) => Self::of_a_number(number.as_f64().unwrap_or(f64::NAN)),
            serde_json::Value::String(typed) => typed.parse(),
            other => other.to_string().parse(),
        };
        amount.map_err(Text::into_serde_error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_read_as_people_type_it() {
        let shown = |typed: &str| typed.parse::<Amount>().ok().map(|amount| amount.to_string());
        let typed = [
            ("３００円", "300"),
            ("￥１，０００－", "1,000"),
            ("1234567", "1,234,567"),
            ("1.2万円", "12,000"),
            ("$2.5", "2.50"),
            ("2,50 €", "2.50"),
            ("1,000.125", "1,000.125"),
        ];
        for (typed, expected) in typed {
            assert_eq!(shown(typed).as_deref(), Some(expected), "{typed}");
        }
        for typed in ["", "円", "-300", "1,00,0", "1e3", "0.0001", "1.000,50", "1.000", "5,00", "三百"] {
            assert_eq!(shown(typed), None, "{typed}");
        }
    }
}
