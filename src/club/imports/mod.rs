//! Imports: from a file's drafts to members and games, once each, in one transaction.

pub(super) mod directory;
mod games;
mod params;
mod report;
mod roster;
mod scrub;
mod settle;
mod undo;
mod view;

use bytes::Bytes;
use sha2::{Digest, Sha256};

use self::params::Policy;
pub use self::params::{ImportParams, Mode};
use self::report::Report;
pub use self::settle::{Ruling, RulingAction};
pub use self::undo::UndoReport;
pub use self::view::{ImportQuery, ImportReport, ImportSummary, RowQuery, RowView};
use super::caller::digest;
use super::tokens::Role;
use super::{Caller, Club, Error, Kind, Refusal, Result, Session, limits};
use crate::formats::{self, Contents};
use crate::report::{Counts, ImportKind};
use crate::store::audit::{Action, Subject};
use crate::store::counters::Counter;
use crate::store::imports::Import;
use crate::store::schedules::SeenFile;
use crate::text::{Text, excerpt, text};

/// A file, with what its sender said of it.
#[derive(Debug, Clone, Default)]
pub struct Upload {
    pub bytes: Bytes,
    pub file_name: Option<String>,
    pub content_type: Option<String>,
}

/// A file that has been read, and not yet compared with the club.
pub struct Prepared {
    source: String,
    policy: Policy,
    dry_run: bool,
    contents: Contents,
}

impl Prepared {
    /// Reads the file on a thread of its own, before any lock is taken, so the desk goes on meanwhile.
    pub async fn new(caller: &Caller, upload: Upload, params: &ImportParams) -> Result<Self> {
        let (policy, mut options) = params.check()?;
        if policy.force {
            caller.require_admin("force")?;
        }
        let of_sheet = |name: String| params.sheet.as_ref().map_or(name.clone(), |sheet| format!("{name}#{sheet}"));
        let file_name = upload.file_name.as_deref().and_then(|path| path.rsplit(['/', '\\']).next()).map(excerpt);
        let named = params.source.clone().or(file_name.clone().map(of_sheet)).and_then(|name| limits::title(name).ok());
        caller.may_import_as(named.as_deref())?;

        let charset = upload.content_type.as_deref().and_then(|kind| kind.split_once("charset="));
        options.declared_encoding =
            charset.and_then(|(_, label)| formats::encoding_for(label.trim_matches(['"', ' ', ';'])));
        options.file_name = file_name;
        let is_named = named.is_some();
        let reading = tokio::task::spawn_blocking(move || {
            let hash = if is_named { String::new() } else { format!("sha256:{}", &digest(&[&upload.bytes])[..16]) };
            formats::read(&upload.bytes, &options).map(|contents| (contents, hash))
        });
        let read = reading.await.unwrap_or_else(|_| Err(text!("The file is damaged.", "ファイルが壊れています。")));
        let (contents, hash) =
            read.map_err(|cause| Refusal::new(Kind::Invalid, "unreadable_file", cause).at("file"))?;
        Ok(Self { source: named.unwrap_or_else(|| of_sheet(hash)), policy, dry_run: params.dry_run, contents })
    }

    pub fn rows(&self) -> usize {
        let drafts = &self.contents.drafts;
        drafts.games.len() + drafts.members.len() + drafts.rejected.len()
    }
}

impl Club {
    pub async fn import(&self, caller: &Caller, upload: Upload, params: &ImportParams) -> Result<ImportReport> {
        // Each file in hand takes several times its size in memory.
        let _turn = self.0.turn_to_import.lock().await;
        self.import_prepared(caller, Prepared::new(caller, upload, params).await?).await
    }

    pub async fn import_prepared(&self, caller: &Caller, prepared: Prepared) -> Result<ImportReport> {
        let mut session = self.begin(caller).await?;
        if let Some(answer) = session.earlier_answer().await? {
            return Ok(answer);
        }
        // A dry run does all the same work and is rolled back, so its report cannot differ.
        let (report, _) = session.import(prepared).await?;
        if report.summary.applied {
            session.save_answer(&report);
            session.commit().await?;
        }
        Ok(report)
    }

    /// For a schedule: a file that it has seen before makes a new record only if something can now go in.
    /// With the report comes the reason, if the import was stopped.
    pub async fn import_scheduled(
        &self,
        caller: &Caller,
        upload: Upload,
        params: &ImportParams,
        mut seen: SeenFile,
    ) -> Result<Option<(ImportReport, Option<Text>)>> {
        let _turn = self.0.turn_to_import.lock().await;
        let mut prepared = Prepared::new(caller, upload, params).await?;
        prepared.policy.scheduled = true;
        let mut session = self.begin(caller).await?;
        let is_repeat = session.db.seen_file(&seen.source).await?.is_some_and(|earlier| earlier.digest == seen.digest);
        let (report, refusal) = session.import(prepared).await?;
        if !report.summary.applied {
            return Ok(Some((report, refusal)));
        }
        if is_repeat && !report.summary.counts.change_anything() {
            return Ok(None);
        }
        seen.has_held_rows = report.summary.counts.held > 0;
        session.db.save_one(&seen).await?;
        session.commit().await.map(|()| Some((report, None)))
    }
}

impl Session {
    async fn import(
        &mut self,
        Prepared { source, policy, dry_run, contents }: Prepared,
    ) -> Result<(ImportReport, Option<Text>)> {
        if let Some(as_of) = policy.points_as_of {
            self.since(as_of).map_err(|message| Error::invalid("points_as_of", message))?;
        }
        let mut drafts = contents.drafts;
        let import = Import {
            id: self.ids.next(Counter::Import),
            source,
            format: contents.format,
            encoding: contents.encoding.name().to_owned(),
            kind: drafts.kind,
            policy: serde_json::to_value(&policy).expect("plain data serializes"),
            counts: Counts::default(),
            members_created: 0,
            warnings: std::mem::take(&mut drafts.warnings),
            actor: self.caller.actor.name.clone(),
            created_at: self.now,
            undone_at: None,
        };
        self.db.save_one(&import).await?;

        let mut report = Report::new(import, policy, std::mem::take(&mut drafts.rejected));
        match drafts.kind {
            ImportKind::Games => self.import_games(drafts, &mut report).await?,
            ImportKind::Roster => self.import_roster(drafts.members, &mut report).await?,
        }
        let Report { import, refused, .. } = report;
        self.db.save_one(&import).await?;
        self.audit(
            Action::Create,
            (Subject::Import, import.id),
            (),
            serde_json::json!({"source": import.source, "counts": import.counts}),
        );

        let refusal = import.warnings.first().filter(|_| refused).map(|warning| warning.message.clone());
        let mut view = self.import_report(import).await?;
        if dry_run || refused {
            view.mark_unwritten(dry_run);
        }
        Ok((view, refusal))
    }

    /// An import that the caller may see.
    async fn stored_import(&mut self, id: i64) -> Result<Import> {
        let missing =
            || Error::not_found("import_not_found", text!("There is no import {id}.", "取り込み {id} はありません。"));
        let import: Import = self.db.get(id).await?.ok_or_else(missing)?;
        self.caller.may_import_as(Some(&import.source)).map(|()| import)
    }
}

impl Caller {
    pub fn may_import_as(&self, source: Option<&str>) -> Result<()> {
        if self.actor.role != Some(Role::Import) || self.actor.sources.iter().any(|own| Some(own.as_str()) == source) {
            return Ok(());
        }
        let sources = self.actor.sources.join(", ");
        let detail = text!(
            "This token is only for these sources: {sources}.",
            "このトークンで使える取り込み元は次のとおりです: {sources}"
        );
        Err(Refusal::new(Kind::Forbidden, "forbidden", detail).at("source").into())
    }
}

/// A hash that is stored, so it must never change.
fn hash(text: &str) -> i64 {
    let bytes: [u8; 32] = Sha256::digest(text).into();
    i64::from_be_bytes(std::array::from_fn(|index| bytes[index]))
}
