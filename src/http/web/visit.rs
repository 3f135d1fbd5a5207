//! One request for a page: who asks, in which language, and with which fields.

use std::convert::Infallible;
use std::sync::Arc;

use askama::Template;
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Redirect};
use jiff::civil::Date;

use super::Reply;
use super::cookies::TokenCookie;
use super::fields::Fields;
use crate::access::{Caller, Permission, Shown, Thing};
use crate::club::imports::Upload;
use crate::club::settings::Settings;
use crate::desktop::Desktop;
use crate::error::{Code, Error, Result};
use crate::http::App;
use crate::ledger::{Answer, Context, Snapshot, Tx, WriteTx};
use crate::model::MemberResults;
use crate::points::rules::Rules;
use crate::text::{Language, text};

/// Every template has one as `visit`.
#[derive(Clone)]
pub struct Visit {
    pub app: App,

    pub caller: Caller,
    pub language: Language,
    /// `None` only on the page that says the database is away.
    pub club: Option<Arc<Snapshot>>,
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

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(parts.extensions.remove().expect("the gate has let the visitor in"))
    }
}

impl Visit {
    /// For a page that is saved as a file, which anyone may come to read.
    pub fn of_the_public(app: &App, context: &Context) -> Self {
        Self {
            app: app.clone(),
            caller: Caller::default(),
            language: context.language(),
            club: Some(context.club.clone()),
            cookies: Vec::new(),
            path: String::new(),
            origin: String::new(),
            fields: Fields::default(),
            upload: None,
            key: 0,
        }
    }

    /// For use cases that answer from the snapshot.
    pub fn context(&self) -> Context {
        Context { caller: self.caller.clone(), now: self.app.ledger.now(), club: self.club().clone() }
    }

    /// A page opens at most one of these at a time, so all that it shows is of one revision.
    pub async fn read(&self) -> Result<Tx> {
        self.app.ledger.read(&self.caller).await
    }

    pub async fn write<T: Answer>(&self, work: impl AsyncFnOnce(&mut WriteTx) -> Result<T>) -> Result<T> {
        self.app.ledger.write(&self.caller, work).await
    }

    pub fn club(&self) -> &Arc<Snapshot> {
        self.club.as_ref().expect("the gate has read the club")
    }

    /// The state of the club that the page shows, for its forms to carry.
    pub fn stamp(&self) -> String {
        Shown::stamp(self.club().revision, self.app.ledger.now())
    }

    /// Whether the form was sent again in answer to a question.
    pub fn is_sure(&self) -> bool {
        self.fields.has("sure")
    }

    /// Whether teai was started by a double click.
    pub fn is_on_a_desktop(&self) -> bool {
        self.app.desktop.is_some()
    }

    /// For the pages that exist only then.
    pub fn desktop(&self) -> Result<&Desktop> {
        self.app.desktop.as_ref().ok_or_else(no_page)
    }

    pub fn settings(&self) -> &Settings {
        &self.club().settings
    }

    pub fn uses_series(&self) -> bool {
        self.club.as_ref().is_some_and(|club| club.settings.uses_series)
    }

    pub fn uses_tournaments(&self) -> bool {
        self.club.as_ref().is_some_and(|club| club.settings.uses_tournaments)
    }

    pub fn uses_ratings(&self) -> bool {
        self.club().settings.uses_ratings
    }

    pub fn uses_phones(&self) -> bool {
        self.club.as_ref().is_some_and(|club| club.settings.member_results != MemberResults::Off)
    }

    /// Whether this is a member's own phone.
    pub fn is_a_member(&self) -> bool {
        self.caller.actor.member().is_some()
    }

    pub fn uses_promotion(&self) -> bool {
        self.club().settings.promotion.is_some()
    }

    /// For a form that starts out empty.
    pub fn blank(&self) -> Fields {
        Fields::default()
    }

    pub fn club_name(&self) -> &str {
        self.club.as_ref().map_or("teai", |club| &club.settings.name)
    }

    pub fn today(&self) -> Date {
        self.club().calendar.day_of(self.app.ledger.now())
    }

    pub fn rules(&self) -> &Rules {
        self.club().rules.at(self.app.ledger.now())
    }

    pub fn may(&self, permission: Permission) -> bool {
        self.caller.actor.may(permission, Thing::OfTheClub)
    }

    pub fn is_signed_in(&self) -> bool {
        self.may(Permission::ReadPrivate)
    }

    /// Whether the page belongs under this entry of the menu.
    pub fn is_under(&self, section: &str) -> bool {
        self.path.split('/').nth(1) == section.split('/').nth(1)
    }

    /// The address of this list's beginning, with one parameter set, or if the value is empty left out.
    pub fn with(&self, name: &str, value: impl ToString) -> String {
        self.with_all(&[(name, &value.to_string())])
    }

    pub fn with_all(&self, changes: &[(&str, &str)]) -> String {
        let is_kept = |name: &str| {
            !["lang", "saved", "cursor"].contains(&name) && changes.iter().all(|(changed, _)| *changed != name)
        };
        let others = self.fields.pairs.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        address(&self.path, others.filter(|(name, _)| is_kept(name)).chain(changes.iter().copied()))
    }

    /// Another page's address, with this one's parameters.
    pub fn at(&self, path: &str) -> String {
        self.with_all(&[]).replacen(&self.path, path, 1)
    }
}

/// The numbers in a page's path.
pub struct Ids<T>(pub T);

impl<S: Send + Sync, T: serde::de::DeserializeOwned + Send> FromRequestParts<S> for Ids<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        Path::from_request_parts(parts, state).await.map(|Path(ids)| Self(ids)).map_err(|_| no_page())
    }
}

/// A parameter that is empty is left out.
pub fn address<'a>(path: &str, parameters: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let parameters = parameters.into_iter().filter(|(_, value)| !value.is_empty());
    format!("{path}?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish())
}

pub fn no_page() -> Error {
    Error::new(Code::NotFound, text!("There is no such page.", "このページはありません。"))
}

pub fn show(page: &impl Template) -> Reply {
    Ok(Html(page.render().expect("a page's values all print")).into_response())
}

/// After a change, so that a reload only reads.
pub fn go_to(path: impl AsRef<str>) -> Reply {
    Ok(Redirect::to(path.as_ref()).into_response())
}
