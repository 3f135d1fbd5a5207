//! Changes to a struct that has no second struct for them, so that each of its fields is declared once.

use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Deserializer, Serialize, forward_to_deserialize_any};

use super::{Input, Misfit, given_twice};
use crate::error::Faults;

/// New values for some fields. Null stands for a field's default.
#[derive(Debug, Default)]
pub struct Patch(Vec<(String, Input)>);

impl Patch {
    /// Takes the fields that have one of these names out of `fields`.
    pub(super) fn take(fields: &mut Vec<(String, Input)>, names: &[&str]) -> Result<Self, Misfit> {
        let mut patch = Self::default();
        for (name, value) in fields.extract_if(.., |(name, _)| names.contains(&name.as_str())) {
            if patch.0.iter().any(|(earlier, _)| *earlier == name) {
                return Err(Misfit::new(given_twice()).within(&name));
            }
            patch.0.push((name, value));
        }
        Ok(patch)
    }

    pub fn set(&mut self, name: &str, value: Input) {
        self.0.retain(|(earlier, _)| earlier != name);
        self.0.push((name.to_owned(), value));
    }

    pub fn value_of<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Misfit> {
        let given = self.0.iter().find(|(known, _)| known == name);
        given.map(|(_, value)| value.read().map_err(|misfit| misfit.within(name))).transpose()
    }

    /// `T` has a default for every field. A value that does not fit is noted, and changes nothing.
    pub fn apply<T: Serialize + DeserializeOwned>(self, target: &mut T, faults: &mut Faults) {
        for (name, value) in self.0 {
            let mut fields = Input::of(target).into_fields();
            fields.retain(|(known, _)| *known != name);
            if value != Input::Null {
                fields.push((name, value));
            }
            match Input::Object(fields).read() {
                Ok(changed) => *target = changed,
                Err(misfit) => faults.note(misfit.into()),
            }
        }
    }
}

/// Those that serde reads into this struct.
pub fn field_names<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut names: &[&str] = &[];
    let _ = T::deserialize(NameTaker(&mut names));
    names
}

/// Reads nothing, and notes what a struct asks for.
struct NameTaker<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for NameTaker<'_> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Misfit> {
        Err(de::Error::custom("there is no value"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        *self.0 = names;
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct newtype_struct
        seq tuple tuple_struct map enum identifier ignored_any
    }
}
