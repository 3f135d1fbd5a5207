//! Why a use case did nothing.

mod code;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::code::Code;
use crate::model::{Member, MemberId};
use crate::store;
use crate::text::{Text, text};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("{}", .0.detail.en)]
    Refused(Box<Refusal>),
    /// Shared, because one commit may carry many callers' work.
    #[error("{0}")]
    Store(Arc<store::Error>),
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        Self::Store(Arc::new(error))
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        store::Error::File(error).into()
    }
}

/// A request that was understood and turned down. Nothing has changed.
#[derive(Debug, Clone)]
pub struct Refusal {
    pub code: Code,
    pub detail: Text,
    pub faults: Vec<Fault>,
    /// The members whom an unknown or ambiguous name may mean.
    pub members: Vec<Candidate>,
}

#[derive(Debug, Clone)]
pub struct Fault {
    pub field: String,
    pub message: Text,
}

/// Enough of a member to tell two of one name apart.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Candidate {
    pub id: MemberId,
    pub name: String,
    pub number: Option<String>,
}

impl From<&Member> for Candidate {
    fn from(member: &Member) -> Self {
        Self { id: member.id, name: member.name.clone(), number: member.number.clone() }
    }
}

impl Refusal {
    pub fn new(code: Code, detail: Text) -> Self {
        Self { code, detail, faults: Vec::new(), members: Vec::new() }
    }

    /// Names the field that is the cause.
    pub fn at(mut self, field: &str) -> Self {
        self.faults.push(Fault { field: field.to_owned(), message: self.detail.clone() });
        self
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(Box::new(refusal))
    }
}

impl Error {
    pub fn new(code: Code, detail: Text) -> Self {
        Refusal::new(code, detail).into()
    }

    pub fn malformed(detail: Text) -> Self {
        Self::new(Code::Malformed, detail)
    }

    /// Too much at once: the same request may succeed shortly.
    pub fn busy() -> Self {
        store::Error::Busy.into()
    }

    /// Whether the database's file has turned out to be damaged.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Store(error) if error.is_damage())
    }

    /// As one sentence, for someone who has no log to read.
    pub fn in_words(&self) -> Text {
        let error = match self {
            Self::Refused(refusal) => return refusal.detail.clone(),
            Self::Store(error) => &**error,
        };
        match error {
            store::Error::File(cause) => in_words(cause),
            store::Error::Newer(_) => text!(
                "It was written by a newer release of teai. Install the latest one; nothing was changed.",
                "新しい版の teai で作られた記録です。最新の teai を入れてください。何も変更していません。"
            ),
            store::Error::NoBackupBeforeUpgrade(folder, cause) => {
                let folder = folder.display();
                let failure = text!(
                    "It was not upgraded, because it could not first be backed up into {folder}.",
                    "更新の前のバックアップを {folder} に保存できなかったため、何も変更していません。"
                );
                failure.then(&in_words(cause)).then(&text!(
                    "To go without backups, give --keep-backups 0.",
                    "バックアップを取らずに進めるには、--keep-backups 0 を指定してください。"
                ))
            }
            store::Error::OnTheNetwork => text!(
                "It is in a network folder, where records can be lost. Move the whole data folder to this computer. \
                 Backups may still go to the network.",
                "ネットワーク上のフォルダーでは、記録が失われることがあります。データのフォルダーごと、このパソコンの中に移してください。\
                 バックアップの保存先には、ネットワーク上のフォルダーも使えます。"
            ),
            _ if error.is_damage() => text!("The file is damaged ({error}).", "ファイルが壊れています（{error}）。"),
            _ => text!("{error}.", "読み書きできませんでした（{error}）。"),
        }
    }

    /// One wrong value.
    pub fn invalid(field: &str, message: impl Into<Text>) -> Self {
        Faults(vec![Fault { field: field.to_owned(), message: message.into() }]).into()
    }
}

/// The faults of a file that a person can do something about.
pub fn in_words(cause: &std::io::Error) -> Text {
    use std::io::ErrorKind::{NotFound, PermissionDenied, ReadOnlyFilesystem, StorageFull};
    match cause.kind() {
        NotFound => text!("No such file or folder is there.", "ファイルかフォルダーが見つかりません。"),
        PermissionDenied | ReadOnlyFilesystem => {
            text!("There is no permission to use it.", "読み書きする権限がありません。")
        }
        StorageFull => text!(
            "There is no space left. Delete some files that are not needed.",
            "空き容量がありません。いらないファイルを削除してください。"
        ),
        _ => text!("{cause}.", "読み書きできませんでした（{cause}）。"),
    }
}

/// Gathers every fault of a request, so that one answer names them all.
#[derive(Debug, Default)]
pub struct Faults(Vec<Fault>);

impl Faults {
    pub fn add(&mut self, field: &str, message: impl Into<Text>) {
        self.0.push(Fault { field: field.to_owned(), message: message.into() });
    }

    pub fn note(&mut self, fault: Fault) {
        self.0.push(fault);
    }

    /// Checks a value if it was given. One that fails is noted, and comes back as `None`.
    pub fn check<T, U, E: Into<Text>>(
        &mut self,
        field: &str,
        given: Option<T>,
        check: impl FnOnce(T) -> Result<U, E>,
    ) -> Option<U> {
        check(given?).map_err(|message| self.add(field, message)).ok()
    }

    /// Puts a value in its place if it was given and passes.
    pub fn set<T, U, E: Into<Text>>(
        &mut self,
        field: &str,
        place: &mut U,
        given: Option<T>,
        check: impl FnOnce(T) -> Result<U, E>,
    ) {
        if let Some(value) = self.check(field, given, check) {
            *place = value;
        }
    }

    pub fn finish(self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(self.into()) }
    }

    /// Finishes, and gives a required value that was checked here.
    pub fn finish_with<T>(self, required: Option<T>) -> Result<T> {
        match required {
            Some(value) if self.0.is_empty() => Ok(value),
            _ => Err(self.into()),
        }
    }
}

impl From<Faults> for Error {
    fn from(Faults(faults): Faults) -> Self {
        let sentences = faults.iter().map(|fault| fault.message.about(&fault.field));
        let detail = sentences.reduce(|earlier, next| earlier.then(&next));
        let detail = detail.unwrap_or(text!("A required value is missing.", "必要な値がありません。"));
        Refusal { faults, ..Refusal::new(Code::Invalid, detail) }.into()
    }
}
