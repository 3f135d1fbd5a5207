//! The words of an import's report, which the readers give, the store keeps and callers see.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use crate::digest;
use crate::text::{Language, Text, label, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = ImportFormat)]
pub enum Format {
    Csv,
    Tsv,
    Xlsx,
    Xls,
    Ods,
    Json,
    Jsonl,
    Sgf,
    Gib,
    Ngf,
    /// UGI too.
    Ugf,
    /// Of game records.
    Zip,
    /// What a source fetches from OGS.
    Ogs,
    Egd,
    Opengotha,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ImportKind {
    #[default]
    Games,
    Roster,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = RowStatus)]
pub enum Status {
    Added,
    Updated,
    Unchanged,
    Withdrawn,
    Skipped,
    Held,
    Invalid,
}

impl Status {
    pub fn label(self) -> Text {
        match self {
            Self::Added => text!("added", "追加"),
            Self::Updated => text!("updated", "更新"),
            Self::Unchanged => text!("unchanged", "変更なし"),
            Self::Withdrawn => text!("withdrawn", "取り下げ"),
            Self::Skipped => text!("skipped", "対象外"),
            Self::Held => text!("held", "保留"),
            Self::Invalid => text!("invalid", "無効"),
        }
    }
}

/// The code of the warning with which `sync` refuses a file that would change too much.
pub const TOO_MANY_CHANGES: &str = "too_many_changes";

/// With the next: the code of a row that is about a game which stands, and which a person may want to void.
pub const REPEATED_ROW: &str = "repeated_row";
pub const ROW_GONE: &str = "row_gone";

/// Something to tell the person who imports.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub code: std::borrow::Cow<'static, str>,
    pub message: Text,
    /// A hash of the name or the date that is in doubt, by which rows with one question are known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<i64>,
}

impl Notice {
    pub fn new(code: &'static str, message: Text) -> Self {
        Self { code: code.into(), message, about: None }
    }

    pub fn doubting(self, written: &str) -> Self {
        Self { about: Some(digest::hash(written)), ..self }
    }

    pub fn asks_the_same_as(&self, other: &Self) -> bool {
        (&self.code, self.about) == (&other.code, other.about)
    }

    pub fn hold(&self) -> Option<Hold> {
        self.code.parse().ok()
    }
}

/// A column of a sheet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ImportColumn)]
pub struct Column {
    pub heading: String,
    /// What it was read as, in the words of the parameter `columns`. Null if it was not read.
    pub field: Option<String>,
}

/// The question for which a row is held. It is stored, and told, as the code of the row's notice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Hold {
    MemberNotFound,
    MemberAmbiguous,
    SimilarName,
    BrokenName,
    NoPoints,
    NoDate,
    PartialDate,
    AmbiguousDate,
    PossibleDuplicate,
    PossibleCorrection,
    Contradiction,
    CrossedOut,
    UnknownWinner,
    NumberConflict,
    DuplicateRow,
    NameTaken,
}

impl Hold {
    pub fn because(self, message: Text) -> Notice {
        Notice::new(self.into(), message)
    }

    pub fn asks_who(self) -> bool {
        matches!(
            self,
            Self::MemberNotFound | Self::MemberAmbiguous | Self::SimilarName | Self::BrokenName | Self::NoPoints
        )
    }

    /// Whether one answer can be right for every row that has the question.
    pub fn may_be_answered_for_all(self) -> bool {
        self.asks_when() || matches!(self, Self::CrossedOut | Self::PossibleDuplicate | Self::PossibleCorrection)
    }

    pub fn asks_when(self) -> bool {
        matches!(self, Self::NoDate | Self::PartialDate | Self::AmbiguousDate)
    }

    /// Whether it asks if the row is a game of its own.
    pub fn asks_whether(self) -> bool {
        matches!(self, Self::PossibleDuplicate | Self::PossibleCorrection | Self::Contradiction)
    }
}

/// What became of a held row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = RowResolution)]
pub enum Settled {
    Add,
    Same,
    Replace,
    Ignore,
    /// A later import of the source has the row too.
    Superseded,
}

/// Every row with data is in exactly one count. `withdrawn` counts games whose rows have gone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ImportCounts)]
pub struct Counts {
    pub added: i64,
    pub updated: i64,
    pub unchanged: i64,
    pub withdrawn: i64,
    pub skipped: i64,
    pub held: i64,
    pub invalid: i64,
}

impl Counts {
    pub fn of(&mut self, status: Status) -> &mut i64 {
        match status {
            Status::Added => &mut self.added,
            Status::Updated => &mut self.updated,
            Status::Unchanged => &mut self.unchanged,
            Status::Withdrawn => &mut self.withdrawn,
            Status::Skipped => &mut self.skipped,
            Status::Held => &mut self.held,
            Status::Invalid => &mut self.invalid,
        }
    }

    /// Moves one held row to another count.
    pub fn settle(&mut self, status: Status) {
        self.held -= 1;
        *self.of(status) += 1;
    }

    /// Those that are not zero.
    pub fn listed(&self) -> Vec<(Status, i64)> {
        let mut counts = *self;
        Status::VARIANTS.iter().map(|&status| (status, *counts.of(status))).filter(|&(_, count)| count > 0).collect()
    }

    /// As in "2 added, 1 held". It always says how many were added.
    pub fn in_words(&self, language: Language) -> String {
        let mut listed = self.listed();
        if self.added == 0 {
            listed.insert(0, (Status::Added, 0));
        }
        let words = listed.into_iter().map(|(status, count)| {
            let label = status.label().say(language);
            text!("{count} {label}", "{label} {count}件").say(language)
        });
        words.collect::<Vec<_>>().join(label::COMMA.get(language))
    }

    pub fn need_a_person(&self) -> bool {
        self.held + self.invalid > 0
    }

    pub fn change_anything(&self) -> bool {
        self.added + self.updated + self.withdrawn > 0
    }
}

/// A question about a whole file. Nothing is written until the parameter of this name answers it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Question {
    PastGames,
    NewEvent,
}
