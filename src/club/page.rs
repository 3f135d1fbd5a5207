//! Long lists, a page at a time.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::error::{Error, Result};
use crate::limits;
use crate::model::ImportId;
use crate::model::ImportRowId;
use crate::model::MemberId;
use crate::model::SeriesId;
use crate::model::SlipId;
use crate::model::TokenId;
use crate::model::TournamentId;
use crate::text::text;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The `cursor` of the next page, or null on the last.
    pub next: Option<String>,
}

impl<T> Page<T> {
    pub fn map<U>(self, view: impl FnMut(T) -> U) -> Page<U> {
        Page { items: self.items.into_iter().map(view).collect(), next: self.next }
    }
}

#[derive(Debug, Default, Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// Items on a page: 100 by default.
    #[param(minimum = 1, maximum = 1000)]
    pub limit: Option<i64>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// A place in a list.
pub trait Cursor: Sized {
    fn read(text: &str) -> Option<Self>;
    fn show(&self) -> String;
}

macro_rules! numbers_as_cursors {
    ($($type:ty),+) => {$(
        impl Cursor for $type {
            fn read(text: &str) -> Option<Self> {
                text.parse::<i64>().ok().filter(|&number| number >= 0).map(Self::from)
            }

            fn show(&self) -> String {
                self.to_string()
            }
        }
    )+};
}

numbers_as_cursors!(i64, ImportId, ImportRowId, MemberId, SeriesId, SlipId, TokenId, TournamentId);

/// A place in the order of play.
impl Cursor for (Timestamp, i64) {
    fn read(text: &str) -> Option<Self> {
        let (at, seq) = text.split_once('_')?;
        Some((Timestamp::from_microsecond(at.parse().ok()?).ok()?, seq.parse().ok()?))
    }

    fn show(&self) -> String {
        format!("{}_{}", self.0.as_microsecond(), self.1)
    }
}

impl Paging {
    pub fn first(limit: i64) -> Self {
        Self { limit: Some(limit), cursor: None }
    }

    pub(super) fn size(&self) -> Result<i64> {
        limits::within(1..=1000)(self.limit.unwrap_or(100)).map_err(|message| Error::invalid("limit", message))
    }

    /// How many rows to fetch: one more than a page shows whether there is another.
    pub(super) fn rows(&self) -> Result<i64> {
        Ok(self.size()? + 1)
    }

    pub(super) fn cursor<C: Cursor>(&self) -> Result<Option<C>> {
        let foreign = || {
            let message = text!(
                "Pass the \"next\" of the page before, as it is.",
                "前のページの next をそのまま指定してください。"
            );
            Error::invalid("cursor", message)
        };
        self.cursor.as_deref().map(|cursor| C::read(cursor).ok_or_else(foreign)).transpose()
    }

    pub(super) fn page<T, C: Cursor>(&self, mut items: Vec<T>, place: impl Fn(&T) -> C) -> Result<Page<T>> {
        let size = self.size()? as usize;
        let next = (items.len() > size).then(|| place(&items[size - 1]).show());
        items.truncate(size);
        Ok(Page { items, next })
    }

    /// A page of a list that is worked out whole.
    pub fn slice<T>(&self, items: impl IntoIterator<Item = T>) -> Result<Page<T>> {
        let skipped: i64 = self.cursor()?.unwrap_or(0);
        let end = skipped.saturating_add(self.size()?);
        self.page(items.into_iter().skip(skipped as usize).take(self.rows()? as usize).collect(), |_| end)
    }
}
