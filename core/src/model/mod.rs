//! The club's things as plain values. Nothing here knows how they are stored or shown.

mod amount;
mod by_color;
mod carried_year;
mod change;
mod contest;
mod feature;
mod game;
mod group;
mod ids;
mod known_row;
mod member;
mod member_ref;
pub mod naming;
mod places;
mod price;
mod role;
mod slip;
mod statuses;
mod tally;

pub use self::amount::Amount;
pub use self::by_color::ByColor;
pub use self::carried_year::CarriedYear;
pub use self::change::{Action, Revision, Subject, Target};
pub use self::contest::{Contest, other_than, unordered};
pub use self::feature::{Feature, Features};
pub use self::game::Game;
pub use self::group::Group;
pub use self::ids::{
    AdjustmentId, BoardId, Counter, EntrantId, GameId, GroupId, Id, ImportId, ImportRowId, KeptApartId, KnownRowId,
    LinkId, MemberId, PairingId, PaymentId, RulesId, SeriesId, ShiftId, SlipId, TokenId, TournamentId,
};
pub use self::known_row::{KnownRow, KnownRowState};
pub use self::member::{Details, Federation, FilePoints, Member, MemberWithCard, RankChange, UndatedPoints};
pub use self::member_ref::MemberRef;
pub use self::places::shared_places;
pub use self::price::{ListedPrice, Per, Price, Prices};
pub use self::role::{MemberResults, Role};
pub use self::slip::{OwnResult, Reporter, Slip, SlipStatus, SlipTerms};
pub use self::statuses::{BEGINNING, MemberStatus, PRESENT, Rewriting, Statuses};
pub use self::tally::Tally;
