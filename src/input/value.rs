//! What was sent, before it is known which struct it is for.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Fields, Misfit, Patch, field_names};
use crate::text::{Text, excerpt, text};

/// Unlike `serde_json::Value` it keeps a field that is given twice, so that this can be refused.
#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    Null,
    Flag(bool),
    Whole(i64),
    Decimal(f64),
    Text(String),
    /// Of an API's query, where a number and a flag are text too.
    Parameter(String),
    /// Of a page's form or query. See [`Fields::read`].
    Form(Fields),
    List(Vec<Input>),
    Object(Vec<(String, Input)>),
}

impl Input {
    /// A value as it would be sent.
    pub fn of(value: &impl Serialize) -> Self {
        serde_json::from_str(&crate::digest::to_json(value)).expect("it has just been written")
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Misfit> {
        T::deserialize(self)
    }

    /// An object that has the fields of `T`, and perhaps some with these other names.
    pub fn read_beside<T: DeserializeOwned>(self, others: &[&str]) -> Result<(T, Patch), Misfit> {
        let (mut fields, own) = (self.into_fields(), field_names::<T>());
        let patch = Patch::take(&mut fields, others)?;
        if let Some((unknown, _)) = fields.iter().find(|(name, _)| !own.contains(&name.as_str())) {
            return Err(Misfit::no_such_field(unknown, &[own, others].concat()));
        }
        Ok((Self::Object(fields).read()?, patch))
    }

    /// None unless it is an object.
    pub fn into_fields(self) -> Vec<(String, Input)> {
        if let Self::Object(fields) = self { fields } else { Vec::new() }
    }

    pub(super) fn is_nothing(&self) -> bool {
        match self {
            Self::Form(boxes) => boxes.is_blank(),
            other => matches!(other, Self::Null),
        }
    }

    pub(super) fn whole(&self) -> Result<i64, Misfit> {
        match self {
            Self::Whole(number) => Ok(*number),
            Self::Parameter(text) if let Ok(number) = text.parse() => Ok(number),
            Self::Form(boxes) => boxes.whole().map_err(Misfit::new),
            _ => Err(self.is_not(text!("a whole number", "整数"))),
        }
    }

    pub(super) fn count(&self) -> Result<u64, Misfit> {
        self.whole()?.try_into().map_err(|_| match self {
            Self::Form(_) => Misfit::new(text!("Leave out the sign.", "マイナスは付けずに入力してください。")),
            _ => self.is_not(text!("a whole number from 0", "0以上の整数")),
        })
    }

    pub(super) fn decimal(&self) -> Result<f64, Misfit> {
        match self {
            Self::Whole(number) => Ok(*number as f64),
            Self::Decimal(number) => Ok(*number),
            Self::Parameter(text) if let Ok(number) = text.parse() => Ok(number),
            Self::Form(boxes) => boxes.decimal().map_err(Misfit::new),
            _ => Err(self.is_not(text!("a number", "数値"))),
        }
    }

    pub(super) fn flag(&self) -> Result<bool, Misfit> {
        match self {
            Self::Flag(flag) => Ok(*flag),
            Self::Parameter(text) if let Ok(flag) = text.parse() => Ok(flag),
            Self::Form(boxes) => Ok(!matches!(boxes.text(), "" | "false")),
            _ => Err(self.is_not(text!("true or false", "true か false "))),
        }
    }

    pub(super) fn text(&self) -> Result<&str, Misfit> {
        match self {
            Self::Text(text) | Self::Parameter(text) => Ok(text),
            Self::Form(boxes) => Ok(boxes.text()),
            _ => Err(self.is_not(text!("a string", "文字列"))),
        }
    }

    pub(super) fn choice(&self, choices: &[&str]) -> Result<&str, Misfit> {
        match self {
            Self::Form(boxes) => boxes.choice(choices).map_err(Misfit::new),
            other => other.text(),
        }
    }

    pub(super) fn items(&self) -> Result<Cow<'_, [Input]>, Misfit> {
        match self {
            Self::List(items) => Ok(items.into()),
            Self::Form(boxes) => Ok(boxes.items().into_iter().map(Self::Form).collect()),
            _ => Err(self.is_not(text!("a list", "配列"))),
        }
    }

    /// A form gives just those that are `wanted`, and an object all that it has.
    pub(super) fn entries(&self, wanted: &[&str]) -> Result<Cow<'_, [(String, Input)]>, Misfit> {
        match self {
            Self::Object(fields) => Ok(fields.into()),
            Self::Form(boxes) => {
                Ok(wanted.iter().map(|&name| (name.to_owned(), Self::Form(boxes.under(name)))).collect())
            }
            _ => Err(self.is_not(text!("an object", "オブジェクト"))),
        }
    }

    fn is_not(&self, Text { en, ja }: Text) -> Misfit {
        let found = match self {
            Self::Null => "null".to_owned(),
            Self::Flag(flag) => flag.to_string(),
            Self::Whole(number) => number.to_string(),
            Self::Decimal(number) => format!("{number:?}"),
            Self::Text(text) | Self::Parameter(text) => format!("\"{}\"", excerpt(text)),
            Self::List(_) => "a list".to_owned(),
            Self::Object(_) | Self::Form(_) => "an object".to_owned(),
        };
        Misfit::new(text!(
            "The value does not fit: {found}, expected {en}.",
            "値が正しくありません。{ja}で指定してください。"
        ))
    }
}
