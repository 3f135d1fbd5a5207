//! How each Rust type is kept in a column. Three SQL types serve for all of them.

use crate::model::ImportRowId;
use crate::model::KnownRowId;
use crate::model::LinkId;
use crate::model::PairingId;
use crate::model::RulesId;
use crate::model::ShiftId;
use crate::model::Statuses;
use crate::model::TokenId;
use crate::model::TournamentId;
use crate::model::UndatedPoints;
use crate::points::ranks::ClubRank;
use crate::points::ranks::Rescaling;
use crate::report::Question;
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::num::NonZeroU32;

use jiff::Timestamp;
use jiff::civil::{Date, Time};

use super::imports::Reading;
use super::{Error, Result};
use crate::handicap::{Komi, Order, Stones};
use crate::model;
use crate::model::{
    Action, AdjustmentId, BoardId, Counter, Details, EntrantId, Features, Federation, GameId, Group, ImportId,
    KeptApartId, KnownRowState, MemberId, MemberResults, OwnResult, RankChange, Reporter, Role, SeriesId, SlipId,
    SlipStatus, SlipTerms, Subject,
};
use crate::points::balance::Unsettled;
use crate::points::calendar::Moment;
use crate::points::card::{Carried, Meeting, NotCounted};
use crate::points::promotion::Method;
use crate::points::result::{Margin, Outcome};
use crate::points::rules::Rules;
use crate::report::{Counts, Format, ImportKind, Notice, Settled, Status};
use crate::store::members::Kept;
use crate::text::{Language, Text};
use crate::tournament::{self, Score};

/// A null carries its type, because Postgres wants to know it.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Value {
    Int(Option<i64>),
    Bool(Option<bool>),
    Text(Option<String>),
}

pub trait Column: Sized {
    const NULL: Value;
    fn to_value(&self) -> Value;
    fn from_value(value: Value) -> Result<Self>;
}

impl<T: Column> Column for Option<T> {
    const NULL: Value = T::NULL;

    fn to_value(&self) -> Value {
        self.as_ref().map_or(T::NULL, T::to_value)
    }

    fn from_value(value: Value) -> Result<Self> {
        (value != T::NULL).then(|| T::from_value(value)).transpose()
    }
}

/// The arguments of a query, in the order of its `$1`, `$2`, …
macro_rules! args {
    ($($argument:expr),* $(,)?) => {
        vec![$($crate::store::column::Column::to_value(&$argument)),*]
    };
}
pub(super) use args;

fn unreadable<T>(cause: impl Debug) -> Error {
    Error::Corrupt(format!("{}: {cause:?}", std::any::type_name::<T>()))
}

/// Gives the types that are kept in one way: as which kind of [`Value`], how it is written, and how it is read.
macro_rules! columns {
    ([$($type:ty),+] as $variant:ident, $write:expr, $read:expr) => {$(
        impl Column for $type {
            const NULL: Value = Value::$variant(None);

            fn to_value(&self) -> Value {
                let write: fn(&Self) -> _ = $write;
                Value::$variant(Some(write(self)))
            }

            fn from_value(value: Value) -> Result<Self> {
                match value {
                    Value::$variant(Some(stored)) => $read(stored).map_err(unreadable::<Self>),
                    other => Err(unreadable::<Self>(other)),
                }
            }
        }
    )+};
}

fn as_is<T>(value: T) -> Result<T, std::convert::Infallible> {
    Ok(value)
}

columns!([i64] as Int, |number| *number, as_is);
columns!(
    [
        AdjustmentId,
        BoardId,
        EntrantId,
        GameId,
        ImportId,
        ImportRowId,
        KeptApartId,
        KnownRowId,
        LinkId,
        MemberId,
        PairingId,
        RulesId,
        SeriesId,
        ShiftId,
        SlipId,
        model::PaymentId,
        TokenId,
        TournamentId
    ] as Int,
    |id| id.0,
    |number| as_is(Self(number))
);
columns!([bool] as Bool, |flag| *flag, as_is);
columns!([String] as Text, String::clone, as_is);
columns!([i32] as Int, |number| i64::from(*number), i32::try_from);
columns!([NonZeroU32] as Int, |number| i64::from(number.get()), |number| u32::try_from(number)
    .and_then(Self::try_from));
columns!([Timestamp] as Int, |at| at.as_microsecond(), Timestamp::from_microsecond);
columns!([Komi] as Int, |komi| komi.halves(), |halves| as_is(Komi::from_halves(halves)));
columns!([Stones] as Int, |stones| i64::from(stones.count()), |count| u32::try_from(count).map(Stones::new));

columns!([Score] as Int, |score| score.quarters(), |quarters| as_is(Score::from_quarters(quarters)));

columns!([model::Amount] as Int, |amount| amount.thousandths(), |parts| as_is(model::Amount::from_thousandths(parts)));

// As they print.
columns!(
    [Date, Time, Language, Order, Margin, ClubRank, tournament::Format] as Text,
    ToString::to_string,
    |text: String| text.parse()
);

// By their `strum` names.
columns!(
    [
        Action,
        KnownRowState,
        Counter,
        Format,
        ImportKind,
        tournament::Jigo,
        MemberResults,
        Method,
        NotCounted,
        Outcome,
        OwnResult,
        Reporter,
        Role,
        Settled,
        SlipStatus,
        Status,
        model::Per,
        Subject
    ] as Text,
    |code| <&str>::from(code).to_owned(),
    |text: String| text.parse()
);

// As JSON, which no query looks into.
columns!(
    [
        Carried, Counts, UndatedPoints, Vec<Question>, Features, Federation, Kept, Moment, Notice, super::schedules::Progress, Reading, Rescaling, Rules, Text, tournament::Settings, serde_json::Value,
        model::Prices, Vec<model::CarriedYear>, BTreeSet<i64>, BTreeSet<String>, Statuses, Details, SlipTerms, Vec<AdjustmentId>, Vec<EntrantId>, Vec<Group>, Vec<SlipId>,
        Vec<i64>, Vec<String>, Vec<Meeting>, Vec<Notice>, Vec<RankChange>, Vec<Unsettled>,
        Vec<BoardId>, Vec<GameId>, Vec<ImportId>, Vec<KeptApartId>, Vec<MemberId>, Vec<SeriesId>
    ] as Text,
    |value| serde_json::to_string(value).expect("plain data serializes"),
    |text: String| serde_json::from_str(&text)
);
