//! What a program sends: a JSON body, or the parameters of a query.

use std::{fmt, iter, slice};

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, forward_to_deserialize_any};

use super::{Misfit, integers};
use crate::text::{Text, excerpt, text};

/// Unlike `serde_json::Value` it keeps a field that is given twice, so that this can be refused.
#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    Null,
    Flag(bool),
    Whole(i64),
    Decimal(f64),
    Text(String),
    /// Of a query, where a number and a flag are text too.
    Parameter(String),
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

    /// None unless it is an object.
    pub fn into_fields(self) -> Vec<(String, Input)> {
        if let Self::Object(fields) = self { fields } else { Vec::new() }
    }

    fn whole(&self) -> Result<i64, Misfit> {
        match self {
            Self::Whole(number) => Ok(*number),
            Self::Parameter(text) if let Ok(number) = text.parse() => Ok(number),
            _ => Err(self.is_not(text!("a whole number", "整数"))),
        }
    }

    fn decimal(&self) -> Result<f64, Misfit> {
        match self {
            Self::Whole(number) => Ok(*number as f64),
            Self::Decimal(number) => Ok(*number),
            Self::Parameter(text) if let Ok(number) = text.parse() => Ok(number),
            _ => Err(self.is_not(text!("a number", "数値"))),
        }
    }

    fn flag(&self) -> Result<bool, Misfit> {
        match self {
            Self::Flag(flag) => Ok(*flag),
            Self::Parameter(text) if let Ok(flag) = text.parse() => Ok(flag),
            _ => Err(self.is_not(text!("true or false", "true か false "))),
        }
    }

    fn text(&self) -> Result<&str, Misfit> {
        match self {
            Self::Text(text) | Self::Parameter(text) => Ok(text),
            _ => Err(self.is_not(text!("a string", "文字列"))),
        }
    }

    fn items(&self) -> Result<Items<'_>, Misfit> {
        match self {
            Self::List(items) => Ok(Items(items.iter().enumerate())),
            _ => Err(self.is_not(text!("a list", "配列"))),
        }
    }

    fn entries(&self) -> Result<Entries<'_>, Misfit> {
        match self {
            Self::Object(fields) => Ok(Entries(fields)),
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
            Self::Object(_) => "an object".to_owned(),
        };
        Misfit::new(text!(
            "The value does not fit: {found}, expected {en}.",
            "値が正しくありません。{ja}で指定してください。"
        ))
    }
}

impl<'de> Deserializer<'de> for &Input {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self {
            Input::Null => visitor.visit_unit(),
            Input::Flag(flag) => visitor.visit_bool(*flag),
            Input::Whole(number) if *number >= 0 => visitor.visit_u64(number.unsigned_abs()),
            Input::Whole(number) => visitor.visit_i64(*number),
            Input::Decimal(number) => visitor.visit_f64(*number),
            Input::Text(text) | Input::Parameter(text) => visitor.visit_str(text),
            Input::List(_) => self.deserialize_seq(visitor),
            Input::Object(_) => self.deserialize_map(visitor),
        }
    }

    integers!(deserialize_i32 deserialize_i64 deserialize_u32 deserialize_u64);

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_f64(self.decimal()?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_bool(self.flag()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if let Input::Null = self { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_enum(StrDeserializer::new(self.text()?))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_seq(self.items()?)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_map(self.entries()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_map(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        i8 i16 u8 u16 f32 char str bytes byte_buf unit unit_struct tuple tuple_struct identifier
    }
}

struct Items<'a>(iter::Enumerate<slice::Iter<'a, Input>>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Misfit;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Misfit> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(item).map(Some).map_err(|misfit| misfit.within(&format!("[{index}]")))
    }
}

/// Those that are still to be read.
struct Entries<'a>(&'a [(String, Input)]);

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Misfit;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Misfit> {
        let Some((name, _)) = self.0.first() else { return Ok(None) };
        seed.deserialize(StrDeserializer::new(name)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Misfit> {
        let (name, value) = self.0.split_off_first().expect("its key has just been read");
        match seed.deserialize(value) {
            Ok(value) => Ok(value),
            Err(misfit) => Err(misfit.within(name)),
        }
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyJson)
    }
}

struct AnyJson;

impl<'de> Visitor<'de> for AnyJson {
    type Value = Input;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Input, E> {
        Ok(Input::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Input, E> {
        Ok(Input::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Input, E> {
        Ok(Input::Whole(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Input, E> {
        Ok(number.try_into().map_or(Input::Decimal(number as f64), Input::Whole))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Input, E> {
        Ok(Input::Decimal(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Input, E> {
        Ok(Input::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Input, A::Error> {
        iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Input::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Input, A::Error> {
        iter::from_fn(|| fields.next_entry().transpose()).collect::<Result<_, _>>().map(Input::Object)
    }
}
