//! Members and merges.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::cards::CardRow;
use super::record::{Fields, FromRow, Record, record};
use super::{Connection, Result};
use crate::model::{
    AdjustmentId, BoardId, EntrantId, GameId, GroupId, KeptApartId, Member, MemberId, MemberWithCard, RankChange,
    Rewriting, SeriesId, SlipId,
};
use crate::points::calendar::Moment;
use crate::points::card::Card;

record! {
    impl Member in "members" {
        id: MemberId,
        number, number_key, name, reading, aliases, note, opening_points, points_as_of, ranks, newcomer, guessed, not_on_site,
        statuses, joined_on, merged_into, removed, erased, erased_on, created_at, import_id, carried, federation, details,
        dues_paid, carried_years, former_names, merged_members, undated_points,
    }
}

record! {
    /// What a merge moved, so that it can be undone.
    #[derive(Default)]
    Merge in "merges" {
        member_id: MemberId,
        games: Vec<GameId>,
        series: Vec<SeriesId>,
        aliases: Vec<String>,
        boards: Vec<BoardId>,
        kept_apart: Vec<KeptApartId>,
        kept: Kept,
        entrants: Vec<EntrantId>,
        slips: Vec<SlipId>,
    }
}

record! {
    /// An erasure that a restore has carried over. Ids are used again after a restore, so it takes both to say who.
    Erasure in "erasures" {
        member: MemberId,
        created_at: Timestamp,
        erased_on: Date,
    }
}

/// What the member who stayed took over in a merge, and gives back if it is undone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Kept {
    pub adjustments: Vec<AdjustmentId>,
    /// The step that was added to their history of ranks.
    pub rank: Option<RankChange>,
    /// The two exchanged card numbers.
    pub number: bool,
    pub reading: bool,
    pub note: bool,
    pub federation: bool,
    pub joined_on: bool,
    pub not_on_site: bool,
    /// The date that their opening points had, and the one that they were given.
    pub dated_opening: Option<(Option<Moment>, Moment)>,
    /// Those whose past the duplicate's has changed.
    pub statuses: Vec<(StatusKey, Rewriting)>,
    /// With the next two: what they gained in a merge of release 0.2.0, where a status had no days.
    pub active: bool,
    pub teacher: bool,
    pub groups: Vec<GroupId>,
    /// What they had not had, and gained.
    pub detail_labels: Vec<String>,
    /// The labels under which the two had different details, and exchanged them.
    pub exchanged_labels: Vec<String>,
}

/// A group may be renamed, so it goes by its id.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StatusKey {
    Active,
    Guest,
    Teacher,
    Group(GroupId),
}

impl FromRow for MemberWithCard {
    fn from_row(fields: &mut Fields) -> Result<Self> {
        let member: Member = fields.read()?;
        // A card that has been lost is for `verify` to find, and must not keep the club from opening.
        let has_card: bool = fields.read()?;
        let card = if has_card { fields.read::<CardRow>()?.into() } else { Card::open(&member.opening()) };
        Ok(Self { member, card })
    }
}

fn with_cards(clause: &str) -> String {
    format!(
        "SELECT {}, cards.member_id IS NOT NULL, {} FROM members LEFT JOIN cards ON cards.member_id = members.id {clause}",
        Member::ALL,
        CardRow::ALL
    )
}

impl Connection {
    pub async fn members_with_cards(&mut self, ids: &[MemberId]) -> Result<Vec<MemberWithCard>> {
        self.all_in(&with_cards("WHERE members.id IN (..)"), ids).await
    }

    /// Listed or not.
    pub async fn each_member_with_card(&mut self, visit: impl FnMut(MemberWithCard) + Send) -> Result<()> {
        self.each(&with_cards(""), Vec::new(), visit).await
    }
}
