//! A member, and their card.

use super::{MemberStatus, PRESENT, Statuses};
use crate::model::AdjustmentId;
use crate::points::calendar::days_after;
use crate::points::ranks::Strength;
use jiff::civil::Date;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::group::Group;
use super::ids::{ImportId, MemberId};
use crate::names;
use crate::points::calendar::Moment;
use crate::points::card::{Card, Carried, Opening};
use crate::points::ranks::{ClubRank, Ranks};

const GAMES_TO_FIND_A_LEVEL: i64 = 30;

/// A step in a member's history of ranks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct RankChange {
    pub id: i64,
    pub rank: Option<ClubRank>,
    /// `None` for the rank that the member joined with.
    pub since: Option<Moment>,
    pub diploma: bool,
    /// It mends the record, and is neither a promotion nor a demotion.
    #[serde(default)]
    pub correction: bool,
    /// The rank of the points just before, if the member had none of their own that held.
    #[serde(default)]
    pub points_rank: Option<ClubRank>,
    /// The first and the last day of the period whose results earned it, under the method `period`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earned_in: Option<(Date, Date)>,
    /// The tournament whose finish gave it, and whose reopening takes it back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earned_at: Option<super::TournamentId>,
    /// What moved the points to this rank, where ranks follow them. Neither stands without the other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<AdjustmentId>,
}

impl RankChange {
    pub fn starts_at(&self) -> Option<Timestamp> {
        self.since.map(|since| since.at)
    }
}

/// An import's record of what it changed holds these as JSON, so no field may be renamed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: MemberId,
    pub number: Option<String>,
    pub number_key: Option<String>,
    pub name: String,
    pub reading: Option<String>,
    pub aliases: Vec<String>,
    pub note: Option<String>,
    pub opening_points: i64,
    pub points_as_of: Option<Moment>,
    /// Oldest first.
    pub ranks: Vec<RankChange>,
    pub newcomer: bool,
    /// The opening points were only a guess, so the adviser is quick to correct them.
    #[serde(default)]
    pub guessed: bool,
    #[serde(default)]
    pub not_on_site: bool,
    #[serde(flatten)]
    pub statuses: Statuses,
    /// `None` if it is not known.
    #[serde(default)]
    pub joined_on: Option<Date>,
    pub merged_into: Option<MemberId>,
    pub removed: bool,
    pub erased: bool,
    #[serde(default)]
    pub erased_on: Option<Date>,
    pub created_at: Timestamp,
    pub import_id: Option<ImportId>,
    #[serde(default)]
    pub carried: Option<Carried>,
    #[serde(default)]
    pub federation: Federation,

    #[serde(default)]
    pub details: Details,
    /// The numbers of the years that they have a payment for. Like stored points, it is a cache.
    #[serde(default)]
    pub dues_paid: BTreeSet<i64>,
    #[serde(default)]
    pub carried_years: Vec<super::CarriedYear>,
    /// Kept so that an erasure can search for them.
    #[serde(default)]
    pub former_names: BTreeSet<String>,
    /// All who are merged into this member, also through others, in the order of the merges. Their personal values may
    /// stand here, so a stored copy of the member has this list too.
    #[serde(default)]
    pub merged_members: Vec<MemberId>,
    /// Until someone has said whether earlier games are in the opening points.
    #[serde(default)]
    pub undated_points: Option<UndatedPoints>,
}

/// Opening points that came with no date, and so may have been those of that day.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct UndatedPoints {
    pub day: Date,
    /// `None` if they were typed in on a page.
    pub roster: Option<ImportId>,
}

/// Text by label, such as a telephone number.
pub type Details = BTreeMap<String, String>;

/// What a report to the European or the American federation says of a member.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Federation {
    /// The surname first, with a comma after it if it has several words.
    pub latin_name: Option<String>,
    /// Two letters, such as JP.
    pub country: Option<String>,
    pub egd_pin: Option<String>,
    pub aga_id: Option<String>,
}

impl Federation {
    pub fn with_egd_pin(pin: Option<u32>) -> Self {
        Self { egd_pin: pin.map(|pin| format!("{pin:08}")), ..Self::default() }
    }

    pub fn set_egd_pin(&mut self, pin: u32) {
        self.egd_pin = Self::with_egd_pin(Some(pin)).egd_pin;
    }
}

impl Member {
    /// An active member of whom nothing is known yet.
    pub fn blank(created_at: Timestamp) -> Self {
        Self { created_at, ..Self::default() }
    }

    pub fn opening(&self) -> Opening {
        let carried = self.carried.unwrap_or_default();
        Opening { points: self.opening_points, as_of: self.points_as_of, newcomer: self.newcomer, carried }
    }

    pub fn rank(&self) -> Option<ClubRank> {
        self.ranks.last()?.rank
    }

    pub fn rank_at(&self, at: Timestamp) -> Option<ClubRank> {
        self.ranks.iter().rfind(|change| change.starts_at() <= Some(at))?.rank
    }

    /// When the rank last changed, unless it never has. A diploma for the rank already held is no change.
    pub fn rank_changed_at(&self) -> Option<Timestamp> {
        self.ranks.iter().rev().take_while(|change| change.rank == self.rank()).last()?.starts_at()
    }

    pub fn set_first_rank(&mut self, rank: ClubRank, diploma: bool) {
        self.add_rank(RankChange { rank: Some(rank), diploma, ..RankChange::default() });
    }

    /// Numbers the step, and gives it as it is stored.
    pub fn add_rank(&mut self, step: RankChange) -> RankChange {
        let step = RankChange { id: self.ranks.iter().map(|change| change.id).max().unwrap_or(0) + 1, ..step };
        self.ranks.push(step);
        self.ranks.sort_by_key(RankChange::starts_at);
        step
    }

    pub fn rank_before(&self, index: usize) -> Option<ClubRank> {
        let step = self.ranks[index];
        let own = self.ranks[..index].last().and_then(|earlier| earlier.rank).filter(|_| step.adjustment.is_none());
        own.or(step.points_rank)
    }

    /// From which rank to which the member rose in that time. A correction can lessen that, and never adds to it.
    pub fn rise_within(&self, start: Option<Timestamp>, end: Timestamp, ranks: &Ranks) -> Option<(ClubRank, ClubRank)> {
        let is_within = |at: Timestamp| start <= Some(at) && at <= end;
        let is_earned = |step: &RankChange| !step.correction && step.starts_at().is_some_and(is_within);
        let from = (0..self.ranks.len())
            .filter(|&index| is_earned(&self.ranks[index]))
            .find_map(|index| self.rank_before(index))?;
        let earned = self.ranks.iter().rfind(|step| is_earned(step))?.rank?;
        let to = std::cmp::min_by_key(earned, self.rank_at(end)?, |&rank| ranks.order(rank));
        ranks.is_above(to, from).then_some((from, to))
    }

    /// 9 comes before 10, and those with no number last.
    pub fn order_of_cards(&self) -> impl Ord {
        let key = self.number_key.as_deref();
        (key.is_none(), key.map(str::len), key)
    }

    pub fn set_number(&mut self, number: Option<String>) {
        self.number_key = number.as_deref().map(names::number_key);
        self.number = number;
    }

    /// Neither merged into another nor removed.
    pub fn is_listed(&self) -> bool {
        self.merged_into.is_none() && !self.removed
    }

    pub fn is_active(&self) -> bool {
        self.statuses.has(&MemberStatus::Active)
    }

    pub fn is_a_guest(&self) -> bool {
        self.statuses.has(&MemberStatus::Guest)
    }

    pub fn is_a_teacher(&self) -> bool {
        self.statuses.has(&MemberStatus::Teacher)
    }

    pub fn is_in(&self, group: &Group) -> bool {
        self.statuses.groups().contains(&group.name)
    }

    pub fn was_in(&self, group: &Group, day: Date) -> bool {
        self.statuses.had(&MemberStatus::Group(group.name.clone()), day)
    }

    /// Whether they had not left by the first of these days, or came back in them. The day of leaving still counts.
    pub fn was_active_within(&self, first: Date, last: Date) -> bool {
        let eve = if first == PRESENT { first } else { days_after(first, -1) };
        self.statuses.had_within(&MemberStatus::Active, eve, last)
    }

    pub fn was_erased_by(&self, day: Date) -> bool {
        self.erased && self.erased_on <= Some(day)
    }

    pub fn egd_pin(&self) -> Option<u32> {
        self.egd_pins().next()
    }

    /// The field's comes first. Imports by 0.1.0 and 0.2.0 stored a PIN as an alias of eight digits.
    pub fn egd_pins(&self) -> impl Iterator<Item = u32> {
        let as_aliases = self.aliases.iter().filter(|alias| alias.len() == 8 && names::is_digits(alias));
        self.federation.egd_pin.iter().chain(as_aliases).filter_map(|digits| digits.parse().ok())
    }

    /// The name and the reading. An alias is private.
    pub fn public_spellings(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.reading)
    }

    /// Whatever a reference to this member may say.
    pub fn spellings(&self) -> impl Iterator<Item = &String> {
        self.public_spellings().chain(&self.aliases)
    }

    /// With the Latin name, and those that they no longer have.
    pub fn every_name(&self) -> impl Iterator<Item = &String> {
        self.spellings().chain(&self.federation.latin_name).chain(&self.former_names)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct MemberWithCard {
    pub member: Member,
    pub card: Card,
}

impl MemberWithCard {
    /// With the points that are settled on that day.
    pub fn strength(&self, ranks: &Ranks, day: Date) -> Strength {
        ranks.strength(self.member.rank(), self.card.balance.points(day))
    }

    /// Whether the points are still mostly a guess.
    pub fn is_finding_their_level(&self) -> bool {
        self.member.guessed && self.card.rated_games < GAMES_TO_FIND_A_LEVEL
    }
}

/// The points that a roster gave a member who was already in.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FilePoints {
    pub member: MemberId,
    pub points: i64,
    /// `None` for points from before all games.
    pub as_of: Option<Moment>,
    /// The member had these points already. Taking them only keeps older games from moving them again.
    pub agreed: bool,
    /// They have no date, and nobody has said that they are from before all games.
    #[serde(default)]
    pub may_be_todays: bool,
}
