//! Which member a row of a roster is.

use super::Roster;
use crate::club::imports::report::Remark;
use crate::club::lookup::ambiguous;
use crate::error::Result;
use crate::formats::MemberRow;
use crate::model::{Member, MemberId};
use crate::names;
use crate::text::{excerpt, text};

pub fn number_of_another(row: &MemberRow, holder: &Member) -> Remark {
    let (number, name, other) = (row.number.as_deref().unwrap_or_default(), excerpt(&row.name), &holder.name);
    let message = text!(
        "The card number {number} belongs to {other}, not to {name}.",
        "会員番号 {number} は{name}さんではなく、{other}さんのものです。"
    );
    Remark { member_ids: vec![holder.id], ..Remark::held("number_conflict", message) }
}

impl Roster {
    /// The existing member that a row is, or `None` for a new one.
    pub(super) fn find(&self, row: &MemberRow) -> Result<Option<MemberId>, Remark> {
        let (name, mut called) = (&row.name, self.directory.called(&row.name));
        if let Some(holder) = row.number.as_deref().and_then(|number| self.directory.with_number(number)) {
            let is_someone_else = called.iter().any(|other| !self.is_elsewhere_in_file(other, row))
                || self.names_in_file.contains(&names::key(&holder.name));
            if called.iter().all(|member| member.id != holder.id) && is_someone_else {
                let ids = called.iter().chain([&holder]).map(|member| member.id).collect();
                return Err(Remark { member_ids: ids, ..number_of_another(row, holder) });
            }
            return Ok(Some(holder.id));
        }
        called.retain(|member| !self.is_elsewhere_in_file(member, row));
        let has_alias = |member: &&Member| row.aliases.iter().any(|alias| member.aliases.contains(alias));
        if called.iter().any(has_alias) {
            called.retain(has_alias);
        }
        match (called.as_slice(), &row.number) {
            ([], _) => Ok(None),
            ([Member { id, number: Some(held), .. }], Some(number)) => {
                let message = text!(
                    "{name} has the card number {held}, not {number}. Say whether this row is the same member.",
                    "{name}さんの会員番号は {held} ですが、この行は {number} です。同じ会員かどうかを指定してください。"
                );
                Err(Remark { member_ids: vec![*id], ..Remark::held("number_conflict", message) })
            }
            ([member], _) => Ok(Some(member.id)),
            _ => Err(ambiguous(name, called.into_iter()).into()),
        }
    }

    /// Whether the file shows that this member, though called like the row, is another person.
    fn is_elsewhere_in_file(&self, member: &Member, row: &MemberRow) -> bool {
        let has_own_row = |key: &String| {
            Some(key) != row.number.as_deref().map(names::number_key).as_ref() && self.numbers_in_file.contains(key)
        };
        let own_name = names::key(&member.name);
        let differs_in_detail = !row.aliases.is_empty()
            && !member.aliases.is_empty()
            && row.aliases.iter().all(|alias| !member.aliases.contains(alias))
            || row
                .reading
                .as_ref()
                .zip(member.reading.as_ref())
                .is_some_and(|(one, other)| names::key(one) != names::key(other));
        member.number_key.as_ref().is_some_and(has_own_row)
            || (own_name != names::key(&row.name) && self.names_in_file.contains(&own_name))
            || (self.claimed.contains_key(&member.id) && (differs_in_detail || row.number.is_some()))
    }
}
