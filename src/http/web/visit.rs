//! One request for a page: who asks, in which language, and with which fields.

use std::convert::Infallible;
use std::sync::Arc;

use askama::Template;
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Redirect};
use jiff::civil::Date;

use super::Reply;
use super::fields::Fields;
use crate::club::imports::Upload;
use crate::club::tokens::Role;
use crate::club::{Caller, Club, Context, Error};
use crate::http::{Access, App};
use crate::points::rules::Rules;
use crate::text::{Language, text};

/// Every template has one as `v`.
#[derive(Clone)]
pub struct Visit {
    pub app: App,
    pub club: Club,
    pub caller: Caller,
    pub language: Language,
    /// `None` only on the page that says the database is away.
    pub context: Option<Arc<Context>>,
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
    pub fn context(&self) -> &Context {
        self.context.as_ref().expect("the gate has read the club")
    }

    /// For a form that starts out empty.
    pub fn blank(&self) -> Fields {
        Fields::default()
    }

    pub fn club_name(&self) -> &str {
        self.context.as_ref().map_or("teai", |context| &context.settings.name)
    }

    pub fn today(&self) -> Date {
        self.context().calendar.day_of(self.club.now())
    }

    pub fn rules(&self) -> &Rules {
        self.context().rules.at(self.club.now())
    }

    pub fn is_signed_in(&self) -> bool {
        Access::Read.admits(self.caller.actor.role)
    }

    pub fn is_staff(&self) -> bool {
        Access::Desk.admits(self.caller.actor.role)
    }

    pub fn is_admin(&self) -> bool {
        self.caller.actor.role == Some(Role::Admin)
    }

    pub fn menu(&self) -> Vec<(&'static str, &'static str)> {
        let may_read = self.is_signed_in() || self.app.options.public_read;
        let entries = [
            (self.is_signed_in(), "/", self.t("Desk", "受付")),
            (may_read, "/members", self.t("Members", "会員")),
            (may_read, "/games", self.t("Games", "対局")),
            (may_read, "/standings", self.t("Standings", "成績")),
            (may_read, "/series", self.t("Series", "番碁")),
            (may_read, "/print/table", self.t("Print", "印刷")),
            (self.is_signed_in(), "/imports", self.t("Imports", "取り込み")),
            (self.is_admin(), "/settings", self.t("Settings", "設定")),
        ];
        entries.into_iter().filter(|(is_open, ..)| *is_open).map(|(_, path, label)| (path, label)).collect()
    }

    /// Whether the page belongs under this entry of the menu.
    pub fn is_under(&self, section: &str) -> bool {
        self.path.split('/').nth(1) == section.split('/').nth(1)
    }

    /// This page's address with one parameter set, or if the value is empty left out.
    pub fn with(&self, name: &str, value: impl ToString) -> String {
        let value = value.to_string();
        let others = self.fields.pairs.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let others = others.filter(|(known, _)| ![name, "lang", "saved"].contains(known));
        let pairs = others.chain([(name, value.as_str())]).filter(|(_, value)| !value.is_empty());
        format!("{}?{}", self.path, form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish())
    }
}

/// The numbers in a page's path.
pub struct Ids<T = i64>(pub T);

impl<S: Send + Sync, T: serde::de::DeserializeOwned + Send> FromRequestParts<S> for Ids<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Error> {
        Path::from_request_parts(parts, state).await.map(|Path(ids)| Self(ids)).map_err(|_| no_page())
    }
}

pub fn no_page() -> Error {
    Error::not_found("not_found", text!("There is no such page.", "このページはありません。"))
}

pub fn show(page: &impl Template) -> Reply {
    Ok(Html(page.render().expect("a page's values all print")).into_response())
}

/// After a change, so that a reload only reads.
pub fn go_to(path: impl AsRef<str>) -> Reply {
    Ok(Redirect::to(path.as_ref()).into_response())
}
