//! What a token is for.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use crate::text::{Text, label, text};

/// `admin` may do everything, `desk` reads and keeps members, games and series,
/// `import` only imports under its own sources, `read` only reads, and `wall` reads only what the public may.
/// `member` belongs to one member, and goes as far as the club's `member_results`.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Admin,
    Desk,
    Import,
    Read,
    Wall,
    Member,
}

impl Role {
    pub fn label(self) -> Text {
        match self {
            Self::Admin => text!("Administrator", "管理者"),
            Self::Desk => label::DESK,
            Self::Read => text!("Viewing only", "閲覧のみ"),
            Self::Wall => label::WALL_SCREEN,
            Self::Member => text!("A member's phone", "会員のスマホ"),
            Self::Import => text!("Imports only", "取り込み専用"),
        }
    }
}

/// What a member's own token may do: nothing, only read, or also check in and report games. A report counts once
/// the opponent or the desk has `confirmed` it, or at once if members are `trusted`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MemberResults {
    #[default]
    Off,
    ViewOnly,
    Confirmed,
    Trusted,
}
