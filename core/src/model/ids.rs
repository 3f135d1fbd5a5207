//! A type for each kind of id, so that a game's does not fit where a member's belongs.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{EnumCount, EnumString, IntoStaticStr};
use utoipa::ToSchema;

/// A sequence of numbers, none of which is ever given twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Counter {
    /// Rises with every commit, so that each one has something to write.
    Commit,
    /// The place in the log of changes.
    Revision,
    /// The order of entry on cards.
    Entry,
    Member,
    Game,
    Adjustment,
    Shift,
    Series,
    Rules,
    Audit,
    Token,
    SignInLink,
    Import,
    ImportRow,
    ImportChange,
    #[strum(serialize = "binding")]
    KnownRow,
    Board,
    KeptApart,
    Tournament,
    Entrant,
    Pairing,
    Group,
    Slip,
    Payment,
    /// What is added to a place in the log to give its number in `/changes`. A restore raises it past all earlier ones.
    ChangesOffset,
    /// The last game whose date a person has vouched for, against a doubt about the clock.
    DatesChecked,
}

pub trait Id: Copy + From<i64> + Into<i64> {
    const COUNTER: Counter;
}

macro_rules! ids {
    ($($name:ident: $counter:ident,)+) => {$(
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
        pub struct $name(pub i64);

        impl Id for $name {
            const COUNTER: Counter = Counter::$counter;
        }

        impl From<i64> for $name {
            fn from(number: i64) -> Self {
                Self(number)
            }
        }

        impl From<$name> for i64 {
            fn from(id: $name) -> Self {
                id.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )+};
}

ids! {
    MemberId: Member,
    GameId: Game,
    AdjustmentId: Adjustment,
    ShiftId: Shift,
    SeriesId: Series,
    RulesId: Rules,
    TokenId: Token,
    LinkId: SignInLink,
    ImportId: Import,
    ImportRowId: ImportRow,
    KnownRowId: KnownRow,
    BoardId: Board,
    KeptApartId: KeptApart,
    TournamentId: Tournament,
    EntrantId: Entrant,
    PairingId: Pairing,
    GroupId: Group,
    SlipId: Slip,
    PaymentId: Payment,
}
