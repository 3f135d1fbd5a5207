//! What a token is for.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use crate::text::Language;

/// `admin` may do everything, `desk` reads and keeps members, games and series,
/// `import` only imports under its own sources, `read` only reads, and `wall` reads only what the public may.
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
}

impl Role {
    pub fn label(self, language: Language) -> &'static str {
        match self {
            Self::Admin => language.pick("Administrator", "管理者"),
            Self::Desk => language.pick("Desk", "受付"),
            Self::Read => language.pick("Viewing only", "閲覧のみ"),
            Self::Wall => language.pick("Wall screen", "掲示用の画面"),
            Self::Import => language.pick("Imports only", "取り込み専用"),
        }
    }
}
