//! Members, games and boards as callers see them.
//!
//! The public gets whatever stands in a view but its `Private…` part, which is made only for those who may read it.

mod board;
mod game;
mod member;

pub use self::board::{BoardView, board_view};
pub use self::game::{
    GameView, LoggedGame, PlayerView, PublicGame, audit_game, game_view, game_view_from, game_views, is_as_logged,
};
pub use self::member::{
    LoggedMember, MemberName, MemberView, PrivateMember, PublicMember, logged_member, member_name, member_view,
};
