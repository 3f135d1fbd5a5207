//! The boxes for a member's private details, such as a telephone number.

use std::collections::{BTreeMap, BTreeSet};

use crate::club::views::MemberView;
use crate::error::{Error, Result};
use crate::http::web::fields::Fields;
use crate::http::web::visit::Visit;
use crate::limits;
use crate::model::Details;
use crate::text::text;

impl Visit {
    /// `None` in a club that keeps none, and for a visitor who may not see them.
    pub fn details_of<'a>(&self, member: &'a MemberView) -> Option<&'a Details> {
        member.for_the_desk.as_ref().filter(|_| self.settings().uses_details).map(|own| &own.details)
    }

    /// A box for each label that anyone has, so that the club keeps to one spelling of it.
    pub fn detail_boxes<'a>(&'a self, own: &'a Details) -> Vec<(&'a str, &'a str)> {
        let in_use = self.club().listed().flat_map(|entry| entry.member.details.keys());
        let labels: BTreeSet<&String> = in_use.chain(own.keys()).collect();
        labels.into_iter().map(|label| (label.as_str(), own.get(label).map_or("", String::as_str))).collect()
    }
}

/// `None` if the form has no such boxes.
pub fn typed_details(fields: &Fields) -> Result<Option<BTreeMap<String, Option<String>>>> {
    let mut details = BTreeMap::new();
    for (label, value) in fields.all("label").zip(fields.all("details")).filter(|(_, value)| !value.is_empty()) {
        if label.is_empty() {
            return Err(Error::invalid(
                "label",
                text!("Give the new detail a label, such as Phone.", "「電話」のように、項目名も入力してください。"),
            ));
        }
        if details.insert(label.to_owned(), Some(value.to_owned())).is_some() {
            return Err(Error::invalid("label", limits::label_given_twice(label)));
        }
    }
    Ok(fields.all("label").next().map(|_| details))
}
