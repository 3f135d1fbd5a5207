//! Members, games and boards as callers see them.
//!
//! The public gets whatever stands in a view but its `Private…` part, which is made only for those who may read it.

mod board;
mod game;
mod logged;
mod member;

pub use self::board::{BoardView, board_view};
pub use self::game::{GameView, PlayerView, PublicGame, game_view, game_view_from, game_views};
pub use self::logged::{LoggedGame, PERSONAL_FIELDS, audit_game, audit_member, audit_removal};
pub use self::member::{
    MemberName, MemberView, PublicMember, RankView, StatusChangeView, StatusName, member_name, member_view,
};
