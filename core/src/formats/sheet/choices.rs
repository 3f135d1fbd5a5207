//! A person's own word on what some columns are.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::field::Field;
use super::headings::heading_key;
use crate::formats::Read;
use crate::text::{InvalidValue, Text, text};

/// Each field with a heading, or with `#` and a column's position. Written `black:先手,white:#3`, or in JSON as an
/// object or a list of pairs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ColumnChoices(pub Vec<(Field, String)>);

impl FromStr for ColumnChoices {
    type Err = Text;

    fn from_str(input: &str) -> Read<Self> {
        let in_json = serde_json::from_str::<BTreeMap<String, String>>(input)
            .map(Vec::from_iter)
            .or_else(|_| serde_json::from_str::<Vec<(String, String)>>(input));
        let split = |pair: &str| pair.split_once([':', '=']).map(|(field, heading)| (field.into(), heading.into()));
        let pairs = in_json.ok().or_else(|| input.split(',').map(split).collect()).ok_or_else(|| {
            text!("Write field:heading, with commas between.", "「項目:見出し」をカンマで区切って指定してください。")
        })?;
        let choice = |(field, heading): (String, String)| match (field.trim().parse(), heading.trim().parse()) {
            (Ok(field), _) => Ok((field, heading)),
            (_, Ok(field_second)) => Ok((field_second, field)),
            _ => Err(InvalidValue::not_one_of(&field, Field::VARIANTS).into()),
        };
        pairs.into_iter().map(choice).collect::<Read<_>>().map(Self)
    }
}

fn position(name: &str) -> Option<usize> {
    name.trim().strip_prefix('#')?.parse::<usize>().ok()?.checked_sub(1)
}

impl ColumnChoices {
    /// Says whether there were any.
    pub fn forget_positions(&mut self) -> bool {
        self.0.extract_if(.., |(_, name)| position(name).is_some()).count() > 0
    }

    pub(super) fn last_position(&self) -> Option<usize> {
        self.0.iter().filter_map(|(_, name)| position(name)).max()
    }

    pub(super) fn by_heading(&self, heading: &str) -> Option<Field> {
        let is_it = |name: &str| position(name).is_none() && heading_key(name) == heading_key(heading);
        self.0.iter().find(|(_, name)| is_it(name)).map(|(field, _)| *field)
    }

    pub(super) fn by_position(&self, index: usize) -> Option<Field> {
        self.0.iter().find(|(_, name)| position(name) == Some(index)).map(|(field, _)| *field)
    }

    /// The first that names no column of a header.
    pub(super) fn stray(&self, headings: &[String]) -> Option<&str> {
        let is_there = |name: &str| {
            position(name).is_some() || headings.iter().any(|heading| heading_key(heading) == heading_key(name))
        };
        self.0.iter().map(|(_, name)| name.as_str()).find(|name| !is_there(name))
    }
}
