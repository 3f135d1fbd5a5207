//! Reading a file, before it is compared with the club.

use bytes::Bytes;
use mime::Mime;

use super::ImportParams;
use super::params::Policy;
use crate::access::{Caller, Permission, Thing};
use crate::club::limits;
use crate::digest::digest;
use crate::error::{Kind, Refusal, Result};
use crate::formats;
use crate::formats::Contents;
use crate::text::{excerpt, text};

/// A file, with what its sender said of it.
#[derive(Debug, Clone, Default)]
pub struct Upload {
    pub bytes: Bytes,
    pub file_name: Option<String>,
    pub content_type: Option<String>,
}

/// A file that has been read.
pub struct Prepared {
    pub(super) source: String,
    pub(super) policy: Policy,
    pub(super) dry_run: bool,
    pub(super) contents: Contents,
}

impl Prepared {
    /// Reads the file on a thread of its own, before any lock is taken, so the desk goes on meanwhile.
    pub async fn new(caller: &Caller, upload: Upload, params: &ImportParams) -> Result<Self> {
        let (policy, mut options) = params.check()?;
        if policy.force {
            caller.actor.check(Permission::OverruleImports, Thing::OfTheClub).map_err(|refusal| refusal.at("force"))?;
        }
        let of_sheet = |name: String| params.sheet.as_ref().map_or(name.clone(), |sheet| format!("{name}#{sheet}"));
        let file_name = upload.file_name.as_deref().and_then(|path| path.rsplit(['/', '\\']).next()).map(excerpt);
        let named = params.source.clone().or(file_name.clone().map(of_sheet)).and_then(|name| limits::title(name).ok());
        let source = named.as_deref().map_or(Thing::OfTheClub, Thing::Source);
        caller.actor.check(Permission::Import, source).map_err(|refusal| refusal.at("source"))?;

        let content_type = upload.content_type.as_deref().and_then(|kind| kind.parse::<Mime>().ok());
        options.declared_encoding =
            content_type.and_then(|kind| formats::encoding_for(kind.get_param(mime::CHARSET)?.as_str()));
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
