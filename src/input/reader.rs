//! How serde reads an [`Input`]. This is compiled again for each struct, so the work is left to `Input`'s own methods.

use std::{iter, slice};

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::{Input, Misfit};

/// Each of serde's methods hands its visitor what one of `Input`'s gives.
macro_rules! plain_values {
    ($($method:ident: $visit:ident($value:ident),)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
            visitor.$visit(self.$value()?)
        }
    )+};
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
            Input::Text(_) | Input::Parameter(_) | Input::Form(_) => self.deserialize_string(visitor),
            Input::List(_) => self.deserialize_seq(visitor),
            Input::Object(_) => self.deserialize_map(visitor),
        }
    }

    plain_values! {
        deserialize_i32: visit_i64(whole),
        deserialize_i64: visit_i64(whole),
        deserialize_u32: visit_u64(count),
        deserialize_u64: visit_u64(count),
        deserialize_f64: visit_f64(decimal),
        deserialize_bool: visit_bool(flag),
        deserialize_string: visit_str(text),
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if self.is_nothing() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, choices: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_enum(StrDeserializer::new(self.choice(choices)?))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_seq(Items(self.items()?.iter().enumerate()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, wanted: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_map(Entries(&self.entries(wanted)?))
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_string(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! { i8 i16 u8 u16 f32 char str bytes byte_buf unit unit_struct tuple tuple_struct }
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
