//! A member to the boxes of the page that edits them, and back.

use crate::club::views::PublicMember;
use crate::http::web::since::Since;
use crate::ledger::Context;
use crate::model::BEGINNING;
use crate::points::ranks::ClubRank;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::club::members::{FederationNumber, MemberPatch};
use crate::club::views::MemberView;
use crate::error::{Error, Result};
use crate::formats::cells;
use crate::http::web::groups;
use crate::http::web::request::PageRequest;
use crate::input::{Day, field};
use crate::ledger::Snapshot;
use crate::limits;
use crate::model::{Details, Feature, GroupId};
use crate::text::text;

/// Each `shows_` says that the page had those boxes. A club that does not use them is not asked.
#[derive(Default, Serialize, Deserialize)]
pub struct MemberForm {
    name: String,
    reading: Option<String>,
    number: Option<String>,
    pub rank: Option<ClubRank>,
    pub rank_since: Option<Day>,
    diploma: bool,
    /// With `correction`: the answer to the question about a change of rank.
    pub earned: bool,
    pub correction: bool,
    joined_on: Option<Day>,
    /// It is shown in the form that retires a member.
    left_on: Option<Day>,
    /// One to a line.
    aliases: String,
    note: Option<String>,
    guest: bool,
    newcomer: bool,
    shows_guessed: bool,
    guessed: bool,
    shows_site: bool,
    not_on_site: bool,
    shows_teacher: bool,
    teacher: bool,
    shows_groups: bool,
    groups: BTreeSet<GroupId>,
    /// With `details`: a pair of boxes for each private detail.
    label: Vec<String>,
    details: Vec<String>,
    shows_federation: bool,
    latin_name: Option<String>,
    country: Option<String>,
    egd_pin: Option<String>,
    aga_id: Option<String>,
}

impl MemberForm {
    pub fn of(context: &Context, MemberView { facts, private, .. }: &MemberView) -> Self {
        let private = private.clone().unwrap_or_default();
        Self {
            name: facts.name.clone(),
            reading: facts.reading.clone(),
            number: facts.number.clone(),
            rank: rank_in_the_form(context, facts),
            aliases: private.aliases.join("\n"),
            note: private.note,
            joined_on: private.joined_on.map(Day),
            left_on: private.left_on.map(Day),
            guest: facts.guest,
            newcomer: facts.newcomer,
            guessed: facts.guessed,
            not_on_site: private.not_on_site,
            teacher: facts.teacher,
            latin_name: private.federation.latin_name,
            country: private.federation.country,
            egd_pin: private.federation.egd_pin,
            aga_id: private.federation.aga_id,
            ..Self::default()
        }
    }

    pub fn into_patch(self, request: &PageRequest, was: &PublicMember) -> Result<MemberPatch> {
        // A day is for the ticks that were changed, and must not move those that the form merely showed.
        let guest = Some(self.guest).filter(|&guest| guest != was.guest);
        let teacher = Some(self.teacher).filter(|&teacher| self.shows_teacher && teacher != was.teacher);
        let groups = self.shows_groups.then(|| groups::names_of(request.context(), &self.groups)).transpose()?;
        let groups = groups.filter(|groups| BTreeSet::from_iter(groups) != BTreeSet::from_iter(&was.groups));
        let since = request.form::<Since>()?.day();
        if since.is_some() && (guest, teacher, &groups) == (None, None, &None) {
            let message = text!(
                "That day is for a tick that you change now, and none is changed. To mend an earlier day, take that change back below, and tick again.",
                "「いつから」は、いま付け外しした印に使います。印は変わっていません。以前の変更の日付を直すには、下の履歴でその変更を取り消してから、付け直してください。"
            );
            return Err(Error::invalid(field!(Since.since), message));
        }
        let rank =
            if self.rank == rank_in_the_form(request.context(), was) && self.rank_since.is_none() && !self.diploma {
                was.rank
            } else {
                self.rank
            };
        let digits = |typed: Option<String>| typed.map(|typed| FederationNumber::Text(cells::compact(&typed)));
        let aliases = self.aliases.lines().filter(|line| !line.trim().is_empty());
        Ok(MemberPatch {
            details: self.typed_details()?,
            aliases: Some(aliases.map(str::to_owned).collect()),
            groups,
            since: since.map(|day| (day != BEGINNING).then(|| day.to_string())),
            joined_on: Some(self.joined_on.map(|Day(day)| day.to_string())),
            correction: Some(self.correction),
            name: Some(self.name),
            number: Some(self.number),
            reading: Some(self.reading),
            note: Some(self.note),
            rank: Some(rank.map(|rank| rank.to_string())),
            rank_is_new: rank.is_some() && self.rank != rank_in_the_form(request.context(), was),
            rank_since: self.rank_since.map(|Day(day)| day.to_string()),
            diploma: Some(self.diploma),
            guest,
            newcomer: Some(self.newcomer),
            guessed: self.shows_guessed.then_some(self.guessed),
            not_on_site: self.shows_site.then_some(self.not_on_site),
            teacher,
            latin_name: self.shows_federation.then_some(self.latin_name),
            country: self.shows_federation.then_some(self.country),
            egd_pin: self.shows_federation.then(|| digits(self.egd_pin)),
            aga_id: self.shows_federation.then(|| digits(self.aga_id)),
            allow_same_name: Some(request.answers().confirmed),
            ..MemberPatch::default()
        })
    }

    /// `None` if the form has no such boxes.
    fn typed_details(&self) -> Result<Option<BTreeMap<String, Option<String>>>> {
        let mut details = BTreeMap::new();
        for (label, value) in self.label.iter().zip(&self.details).filter(|(_, value)| !value.is_empty()) {
            if label.is_empty() {
                let message = text!(
                    "Give the new detail a label, such as Phone.",
                    "「電話」のように、項目名も入力してください。"
                );
                return Err(Error::invalid(field!(MemberForm.label), message));
            }
            if details.insert(label.clone(), Some(value.clone())).is_some() {
                return Err(Error::invalid(field!(MemberForm.label), limits::label_given_twice(label)));
            }
        }
        Ok((!self.label.is_empty()).then_some(details))
    }
}

/// Where ranks follow the points, the one that the member was entered by is of no use to anyone.
pub fn rank_in_the_form(context: &Context, member: &PublicMember) -> Option<ClubRank> {
    if context.rules().rank_follows_points { Some(context.strength_of(member.id).rank) } else { member.rank }
}

/// `None` in a club that keeps none, and for a visitor who may not see them.
pub fn details_of<'a>(request: &PageRequest, member: &'a MemberView) -> Option<&'a Details> {
    member.for_the_desk.as_ref().filter(|_| request.uses(Feature::Details)).map(|own| &own.details)
}

/// A box for each label that anyone has, so that the club keeps to one spelling of it.
pub fn detail_boxes<'a>(club: &'a Snapshot, own: &'a Details) -> Vec<(&'a str, &'a str)> {
    let in_use = club.listed().flat_map(|entry| entry.member.details.keys());
    let labels: BTreeSet<&String> = in_use.chain(own.keys()).collect();
    labels.into_iter().map(|label| (label.as_str(), own.get(label).map_or("", String::as_str))).collect()
}
