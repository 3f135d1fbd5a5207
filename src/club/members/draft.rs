//! A member as a caller writes one, and the checks on the way in.

use super::statuses;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_with::rust::{double_option, unwrap_or_skip};
use utoipa::ToSchema;

use crate::error::{Candidate, Code, Faults, Refusal, Result};
use crate::ledger::{Context, WriteTx};
use crate::limits::{self, nullable, or_none};
use crate::model::RankChange;
use crate::model::{Details, Member};
use crate::names;
use crate::points::calendar::Moment;
use crate::text::text;

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"name": "山田 太郎", "reading": "やまだ たろう", "rank": "3k"}))]
pub struct NewMember {
    pub name: String,
    /// The opening points. Without them, the middle of the rank's band.
    pub points: Option<i64>,
    pub rank: Option<String>,
    /// Whether the rank is held by diploma (免状).
    pub diploma: Option<bool>,
    /// The club's own card number. No two members share one.
    pub number: Option<String>,
    pub reading: Option<String>,
    pub aliases: Option<Vec<String>>,
    /// A date or a time. Earlier games are history and move nothing.
    pub points_as_of: Option<String>,
    /// On a page, which does not ask when the points stood.
    #[serde(skip)]
    pub is_typed_in: bool,
    pub guest: Option<bool>,
    /// Whether the provisional step applies. True by default.
    pub newcomer: Option<bool>,
    /// True if the points or the rank are only a guess, which advice is then quick to correct.
    pub guessed: Option<bool>,
    /// True leaves them off the club's site.
    pub not_on_site: Option<bool>,
    pub note: Option<String>,
    /// With the next three, for a report to a federation. The surname comes first.
    pub latin_name: Option<String>,
    pub country: Option<String>,
    pub egd_pin: Option<FederationNumber>,
    pub aga_id: Option<FederationNumber>,
    pub groups: Option<Vec<String>>,
    /// Text by label, such as a telephone number.
    #[schema(value_type = Option<HashMap<String, Option<String>>>)]
    pub details: Option<BTreeMap<String, Option<String>>>,
    /// With `guest` and `groups`: it holds from the beginning.
    pub teacher: Option<bool>,
    /// A date. Without it, the day is unknown.
    pub joined_on: Option<String>,
    /// A date, for someone who has left already.
    pub left_on: Option<String>,
    pub allow_same_name: Option<bool>,
}

/// A federation's number for a player. It comes back as a string, since it may begin with 0.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum FederationNumber {
    Text(String),
    Number(u64),
}

impl FederationNumber {
    fn into_text(self) -> String {
        match self {
            Self::Text(digits) => digits,
            Self::Number(number) => number.to_string(),
        }
    }
}

/// What is left out stays as it is, and null clears a field.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MemberPatch {
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub name: Option<String>,
    #[serde(default, with = "double_option")]
    pub number: Option<Option<String>>,
    #[serde(default, with = "double_option")]
    pub reading: Option<Option<String>>,
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub aliases: Option<Vec<String>>,
    #[serde(default, with = "double_option")]
    pub note: Option<Option<String>>,
    /// With the next three, for a report to a federation. The surname comes first.
    #[serde(default, with = "double_option")]
    pub latin_name: Option<Option<String>>,
    #[serde(default, with = "double_option")]
    pub country: Option<Option<String>>,
    #[serde(default, with = "double_option")]
    pub egd_pin: Option<Option<FederationNumber>>,
    #[serde(default, with = "double_option")]
    pub aga_id: Option<Option<FederationNumber>>,
    /// Adds a step to the history of ranks. Where ranks follow the points, one of today also moves those.
    #[serde(default, with = "double_option")]
    pub rank: Option<Option<String>>,
    /// On a page, which shows the rank in force: it is a step even if the member was once entered by it.
    #[serde(skip)]
    pub rank_is_new: bool,
    /// With `rank`: a date or a time. By default, now.
    pub rank_since: Option<String>,
    /// With `rank`: whether it is held by diploma.
    pub diploma: Option<bool>,
    /// With `rank`: true if it only mends the record. Otherwise a higher rank is a promotion.
    pub correction: Option<bool>,
    /// For an administrator.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub opening_points: Option<i64>,
    /// For an administrator.
    #[serde(default, with = "double_option")]
    pub points_as_of: Option<Option<String>>,
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub newcomer: Option<bool>,
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub guessed: Option<bool>,
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub not_on_site: Option<bool>,
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub guest: Option<bool>,
    /// False retires the member, whose card stays.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub active: Option<bool>,
    /// The whole list. A name that the club does not have yet makes a group.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub groups: Option<Vec<String>>,
    /// The whole map. A label with null or a blank is left out.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(value_type = Option<HashMap<String, Option<String>>>, nullable = false)]
    pub details: Option<BTreeMap<String, Option<String>>>,
    /// Games that are in already stay as they are, unless `since` is given.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub teacher: Option<bool>,
    /// The date from which `active`, `guest`, `teacher` and `groups` hold. By default today, and with null always.
    #[serde(default, with = "double_option")]
    pub since: Option<Option<String>>,
    /// A date.
    #[serde(default, with = "double_option")]
    pub joined_on: Option<Option<String>>,
    /// A date retires the member, or mends the day on which they left. Null takes the leaving back.
    #[serde(default, with = "double_option")]
    pub left_on: Option<Option<String>>,
    pub allow_same_name: Option<bool>,
}

impl MemberPatch {
    pub(super) fn apply(self, context: &Context, member: &mut Member, faults: &mut Faults) {
        statuses::apply(&self, context, member, faults);
        let since = |input: String| context.since(input.parse()?);
        faults.set("name", &mut member.name, self.name, limits::name);
        faults.set("reading", &mut member.reading, self.reading, or_none(limits::name));
        faults.set("aliases", &mut member.aliases, self.aliases, limits::aliases);
        faults.set("note", &mut member.note, self.note, or_none(limits::note));
        let (federation, as_text) =
            (&mut member.federation, |digits: Option<FederationNumber>| digits.map(FederationNumber::into_text));
        faults.set("latin_name", &mut federation.latin_name, self.latin_name, or_none(limits::latin_name));
        faults.set("country", &mut federation.country, self.country, or_none(limits::country));
        faults.set("egd_pin", &mut federation.egd_pin, self.egd_pin.map(as_text), or_none(limits::digits(8)));
        faults.set("aga_id", &mut federation.aga_id, self.aga_id.map(as_text), or_none(limits::digits(6)));

        faults.set("details", &mut member.details, self.details.map(without_nulls), limits::details);
        faults.set("opening_points", &mut member.opening_points, self.opening_points, limits::points);
        let as_of = member.points_as_of;
        faults.set("points_as_of", &mut member.points_as_of, self.points_as_of, nullable(since));
        // A date that is set by hand says all that there is to say of what the points include.
        if member.points_as_of != as_of {
            member.undated_points = None;
            member.carried.iter_mut().for_each(|carried| carried.counted_through = 0);
        }
        if let Some(number) = faults.check("number", self.number, or_none(limits::number)) {
            member.set_number(number);
        }
        member.newcomer = self.newcomer.unwrap_or(member.newcomer);
        member.guessed = self.guessed.unwrap_or(member.guessed);
        member.not_on_site = self.not_on_site.unwrap_or(member.not_on_site);

        if self.rank.is_none() && (self.rank_since.is_some() || self.diploma.is_some() || self.correction.is_some()) {
            let message = text!(
                "rank_since, diploma and correction go with a rank.",
                "rank_since、diploma、correction は rank と一緒に指定してください。"
            );
            faults.add("rank", message);
        }
        let since = faults.check("rank_since", self.rank_since, since);
        let diploma = self.diploma == Some(true);
        // The member's own rank can be sent back, though the club's table no longer has it.
        let held = |input: &str| member.rank().filter(|&held| input.parse().ok() == Some(held));
        let read = |input: String| held(&input).map_or_else(|| context.ranks().read(&input), Ok);
        if let Some(rank) = faults.check("rank", self.rank, nullable(read)) {
            let new_diploma = diploma && member.ranks.last().is_none_or(|held| !held.diploma);
            if rank != member.rank() || self.rank_is_new || since.is_some() || new_diploma {
                let since = Some(since.map_or(context.this_moment(), |since| after_that_days_steps(since, member)));
                let correction = self.correction == Some(true);
                member.add_rank(RankChange { rank, since, diploma, correction, ..RankChange::default() });
            }
        }
    }
}

fn without_nulls(details: BTreeMap<String, Option<String>>) -> Details {
    details.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}

/// A rank that is given only a date is that day's last word, even after a promotion earlier in the day.
fn after_that_days_steps(since: Moment, member: &Member) -> Moment {
    let mut steps = member.ranks.iter().filter_map(|step| step.since);
    steps.rfind(|step| !since.timed && step.day == since.day).unwrap_or(since)
}

/// Refuses a card number that another member has. One who was merged away gives it up.
pub(super) async fn claim_number(tx: &mut WriteTx, member: &Member) -> Result<()> {
    let Some(number) = &member.number else { return Ok(()) };
    let Some(mut other) = tx.club.with_number(number).filter(|other| other.id != member.id).cloned() else {
        return Ok(());
    };
    if other.is_listed() {
        let name = &other.name;
        let detail =
            text!("{name} already has the card number {number}.", "会員番号 {number} は{name}さんが使っています。");
        return Err(Refusal::new(Code::NumberTaken, detail).at("number").into());
    }
    other.set_number(None);
    tx.save_member(&other).await
}

pub(super) fn refuse_namesake(context: &Context, member: &Member) -> Result<()> {
    let (name, key) = (&member.name, names::key(&member.name));
    let is_namesake = |other: &&Member| {
        other.id != member.id && [&other.name].into_iter().chain(&other.aliases).any(|name| names::key(name) == key)
    };
    let members: Vec<Candidate> =
        context.club.called(name).into_iter().filter(is_namesake).map(Candidate::from).collect();
    if members.is_empty() {
        return Ok(());
    }
    let detail = text!(
        "There is already a member called {name}. If this is someone else, set allow_same_name.",
        "「{name}」という会員はすでにいます。同姓同名の別の方であれば allow_same_name を指定してください。"
    );
    Err(Refusal { members, ..Refusal::new(Code::NameTaken, detail) }.at("name").into())
}
