//! The club's things as plain values. Nothing here knows how they are stored or shown.

mod by_color;
mod change;
mod contest;
mod game;
mod ids;
mod member;
mod role;
mod tally;

pub use self::by_color::ByColor;
pub use self::change::{Action, Revision, Subject, Target};
pub use self::contest::{Contest, other_than, unordered};
pub use self::game::Game;
pub use self::ids::{
    AdjustmentId, BindingId, BoardId, Counter, GameId, Id, ImportId, ImportRowId, KeptApartId, LinkId, MemberId,
    RulesId, SeriesId, ShiftId, TokenId,
};
pub use self::member::{Member, MemberWithCard, RankChange};
pub use self::role::Role;
pub use self::tally::Tally;
