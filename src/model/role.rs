//! What a token is for.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use crate::text::Language;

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
    pub fn label(self, language: Language) -> &'static str {
        match self {
            Self::Admin => language.pick("Administrator", "管理者"),
            Self::Desk => language.pick("Desk", "受付"),
            Self::Read => language.pick("Viewing only", "閲覧のみ"),
            Self::Wall => language.pick("Wall screen", "掲示用の画面"),
            Self::Member => language.pick("A member's phone", "会員のスマホ"),
            Self::Import => language.pick("Imports only", "取り込み専用"),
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
