//! One request for a page: who asks, in which language, and with which fields.

use super::invitation::is_local;
use std::convert::Infallible;
use std::fmt::Display;
use std::sync::Arc;

use askama::Template;
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Redirect};
use serde::de::DeserializeOwned;

use super::Reply;
use super::address::{Address, EveryPage};
use super::cookies::TokenCookie;
use super::problem::Answers;
use crate::access::{Caller, Permission, Shown};
use crate::club::imports::Upload;
use crate::club::page::Paging;
use crate::desktop::Desktop;
use crate::error::{Code, Error, Result};
use crate::http::App;
use crate::input::{Fields, field_names};
use crate::ledger::{Answer, Context, Snapshot, Tx, WriteTx};
use crate::model::{Feature, MemberResults};
use crate::text::{Language, text};

/// Every page has one as `request`.
#[derive(Clone)]
pub struct PageRequest {
    pub app: App,
    pub language: Language,
    /// `None` only on the page that says the database is away.
    pub context: Option<Context>,
    /// Those whose tokens this club knows. The last is the caller's.
    pub cookies: Vec<TokenCookie>,
    pub path: String,
    /// The scheme and host that the browser used.
    pub origin: String,
    /// Of the query, or of a posted form.
    pub fields: Fields,
    pub upload: Option<Upload>,
    /// Goes into the page's forms, so that sending one twice does its work once.
    pub key: u128,
}

impl<S: Sync> FromRequestParts<S> for PageRequest {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(parts.extensions.remove().expect("the gate has let the request in"))
    }
}

// What was sent.
impl PageRequest {
    /// The form that was posted, or the query. See [`Fields::read`].
    pub fn form<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(self.fields.read()?)
    }

    pub fn answers(&self) -> Answers {
        self.form().unwrap_or_default()
    }

    pub fn paging(&self, limit: i64) -> Paging {
        Paging { limit: Some(limit), cursor: self.form::<EveryPage>().unwrap_or_default().cursor }
    }

    /// This page's address. Of a long list, it is that of the beginning.
    pub fn here(&self) -> Address {
        let query = self.fields.clone().without(field_names::<EveryPage>()).without_blanks();
        Address { path: self.path.clone(), query }
    }

    pub fn is_at(&self, path: impl Display) -> bool {
        self.path == path.to_string()
    }

    /// Whether the page belongs under the same entry of the menu as that one.
    pub fn is_under(&self, page: impl Display) -> bool {
        self.path.split('/').nth(1) == page.to_string().split('/').nth(1)
    }
}

// The way to the use cases.
impl PageRequest {
    /// For those that answer from the snapshot.
    pub fn context(&self) -> &Context {
        self.context.as_ref().expect("the gate has read the club")
    }

    pub fn caller(&self) -> &Caller {
        &self.context().caller
    }

    pub fn club(&self) -> &Arc<Snapshot> {
        &self.context().club
    }

    /// A page opens at most one of these at a time, so all that it shows is of one revision.
    pub async fn read(&self) -> Result<Tx> {
        self.app.ledger.read(self.caller()).await
    }

    pub async fn write<T: Answer>(&self, work: impl AsyncFnOnce(&mut WriteTx) -> Result<T>) -> Result<T> {
        self.app.ledger.write(self.caller(), work).await
    }

    /// The state of the club that the page shows, for its forms to carry.
    pub fn stamp(&self) -> String {
        Shown::stamp(self.club().revision, self.app.ledger.now())
    }

    /// For the pages that exist only where teai was started by a double click.
    pub fn desktop(&self) -> Result<&Desktop> {
        self.app.desktop.as_ref().ok_or_else(no_page)
    }
}

// What the layout asks, which must do without the database too.
impl PageRequest {
    pub fn club_name(&self) -> &str {
        self.context.as_ref().map_or("teai", |context| &context.club.settings.name)
    }

    /// `None` unless it has a token.
    pub fn device_name(&self) -> Option<&str> {
        let actor = &self.context.as_ref()?.caller.actor;
        actor.token_id.map(|_| actor.name.as_str())
    }

    pub fn may(&self, permission: Permission) -> bool {
        self.context.as_ref().is_some_and(|context| context.may(permission))
    }

    pub fn is_signed_in(&self) -> bool {
        self.may(Permission::ReadPrivate)
    }

    /// Whether this is a member's own phone.
    pub fn is_a_member(&self) -> bool {
        self.context.as_ref().is_some_and(|context| context.caller.actor.member().is_some())
    }

    /// Only there is there an icon to double-click.
    pub fn is_at_the_clubs_computer(&self) -> bool {
        self.app.desktop.is_some() && is_local(&self.origin) && !self.is_a_member()
    }

    pub fn uses(&self, feature: Feature) -> bool {
        self.context.as_ref().is_some_and(|context| context.club.settings.uses(feature))
    }

    pub fn uses_phones(&self) -> bool {
        self.context.as_ref().is_some_and(|context| context.club.settings.member_results != MemberResults::Off)
    }
}

/// The numbers in a page's path.
pub struct Ids<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Ids<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        Path::from_request_parts(parts, state).await.map(|Path(ids)| Self(ids)).map_err(|_| no_page())
    }
}

pub fn no_page() -> Error {
    Error::new(Code::NotFound, text!("There is no such page.", "このページはありません。"))
}

pub fn show(page: &impl Template) -> Reply {
    Ok(Html(page.render().expect("a page's values all print")).into_response())
}

/// After a change, so that a reload only reads.
pub fn go_to(address: impl Into<Address>) -> Reply {
    Ok(Redirect::to(&address.into().to_string()).into_response())
}

/// For a page that stays open, while its address names a game or a member that a restore may take away.
pub fn back_if_it_is_gone(error: Error, page: Address) -> Reply {
    match &error {
        Error::Refused(refusal) if matches!(refusal.code, Code::GameNotFound | Code::MemberNotFound) => go_to(page),
        _ => Err(error),
    }
}
