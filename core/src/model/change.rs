//! The words of the log of changes and of the audit log.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::ids::{
    AdjustmentId, BoardId, EntrantId, GameId, GroupId, ImportId, KeptApartId, LinkId, MemberId, RulesId, SeriesId,
    ShiftId, SlipId, TokenId, TournamentId,
};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = AuditSubject)]
pub enum Subject {
    Member,
    Game,
    Adjustment,
    Shift,
    Series,
    Rules,
    Club,
    Token,
    Import,
    Board,
    KeptApart,
    SignInLink,
    Tournament,
    /// Someone's entry in a tournament. It also changes with their pairings and their games there.
    Entrant,
    /// A tournament's rounds and results. It goes by the tournament's id.
    Round,
    Group,
    Slip,
    /// With `fee`, it goes by the member's id.
    Visit,
    /// A payment of any kind.
    Fee,
    /// A member's points or their history. Like the next, it goes by the member's id and is never audited.
    #[serde(skip)]
    Card,
    /// A member's part in the day: their check-in, their board and their slips.
    #[serde(skip)]
    Attendance,
}

impl Subject {
    /// Whether standings and ratings may come out differently after a change to it.
    pub fn bears_on_results(self) -> bool {
        matches!(self, Self::Member | Self::Card | Self::Rules | Self::Club)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = AuditAction)]
pub enum Action {
    Create,
    Update,
    Delete,
    Void,
    Restore,
    Merge,
    Unmerge,
    Erase,
    Revoke,
    Undo,
    Settle,
}

/// The thing that a change was made to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub subject: Subject,
    pub id: i64,
}

impl Target {
    pub const CLUB: Self = Self { subject: Subject::Club, id: 1 };

    pub fn card(member: MemberId) -> Self {
        Self { subject: Subject::Card, id: member.0 }
    }

    pub fn rounds(tournament: TournamentId) -> Self {
        Self { subject: Subject::Round, id: tournament.0 }
    }

    pub fn visit(member: MemberId) -> Self {
        Self { subject: Subject::Visit, id: member.0 }
    }

    pub fn fee(member: MemberId) -> Self {
        Self { subject: Subject::Fee, id: member.0 }
    }

    pub fn attendance(member: MemberId) -> Self {
        Self { subject: Subject::Attendance, id: member.0 }
    }
}

macro_rules! targets {
    ($($id:ty => $subject:ident,)+) => {$(
        impl From<$id> for Target {
            fn from(id: $id) -> Self {
                Self { subject: Subject::$subject, id: id.0 }
            }
        }
    )+};
}

targets! {
    MemberId => Member,
    GameId => Game,
    AdjustmentId => Adjustment,
    ShiftId => Shift,
    SeriesId => Series,
    RulesId => Rules,
    TokenId => Token,
    ImportId => Import,
    BoardId => Board,
    KeptApartId => KeptApart,
    LinkId => SignInLink,
    TournamentId => Tournament,
    EntrantId => Entrant,
    GroupId => Group,
    SlipId => Slip,
}

/// A state of the club, named by the last entry in its log of changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    pub seq: i64,
    /// Tells apart two commits with one number, as after a failed commit or a switch to a standby that lagged.
    pub at: Timestamp,
}
