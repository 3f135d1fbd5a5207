//! How a page's address is made from its entry in [`super::path`].

use std::fmt::{self, Display};
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::input::{Fields, field_names};
use crate::text::or_blank;

/// Where a page or a form is. `A` and `B` are the types of what goes in its braces.
#[derive(Clone, Copy)]
pub struct Path<A = (), B = ()> {
    pattern: &'static str,
    segments: PhantomData<(A, B)>,
}

/// A path with its braces, as the router takes it.
pub struct Pattern(pub &'static str);

impl<A, B> From<Path<A, B>> for Pattern {
    fn from(path: Path<A, B>) -> Self {
        Self(path.pattern)
    }
}

/// A `T` or a reference to one, since a template has mostly references.
pub trait Segment<T>: Display {}

impl<T: Display> Segment<T> for T {}
impl<T: Display> Segment<T> for &T {}
impl<T: Display> Segment<T> for &&T {}

impl<A, B> Path<A, B> {
    pub(super) const fn new(pattern: &'static str) -> Self {
        Self { pattern, segments: PhantomData }
    }

    pub fn of_both(self, first: impl Segment<A>, second: impl Segment<B>) -> Address {
        Address::filling(self.pattern, &[&first, &second])
    }
}

impl<A> Path<A> {
    pub fn of(self, segment: impl Segment<A>) -> Address {
        Address::filling(self.pattern, &[&segment])
    }
}

impl Path {
    pub fn as_str(self) -> &'static str {
        self.pattern
    }

    pub fn showing(self, query: &impl Serialize) -> Address {
        Address::from(self).showing(query)
    }

    pub fn saved(self) -> Address {
        Address::from(self).saved()
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.pattern)
    }
}

/// A path with its braces filled, and a query.
#[derive(Clone)]
pub struct Address {
    pub path: String,
    pub query: Fields,
}

impl From<Path> for Address {
    fn from(path: Path) -> Self {
        Self::filling(path.pattern, &[])
    }
}

impl Address {
    fn filling(pattern: &str, segments: &[&dyn Display]) -> Self {
        let mut segments = segments.iter();
        let filled = pattern
            .split('/')
            .map(|part| if part.starts_with('{') { or_blank(segments.next()) } else { part.to_owned() });
        Self { path: filled.collect::<Vec<_>>().join("/"), query: Fields::default() }
    }

    /// With the struct that the page reads from its query.
    pub fn showing(self, query: &impl Serialize) -> Self {
        Self { query: self.query.and(Fields::showing(query)), ..self }
    }

    /// With this struct's parameters in place of those of their names.
    pub fn changing<T: Serialize + DeserializeOwned>(self, query: &T) -> Self {
        Self { query: self.query.without(field_names::<T>()), ..self }.showing(query)
    }

    /// For a template: with one parameter set, or left out if the value is empty.
    pub fn with(self, name: &str, value: impl Display) -> Self {
        let query = self.query.without(&[name]).and(Fields::of([(name, value.to_string())]));
        Self { query: query.without_blanks(), ..self }
    }

    /// For a template that adds parameters of its own.
    pub fn query_to_follow(&self) -> String {
        format!("{self}{}", if self.query.pairs.is_empty() { '?' } else { '&' })
    }

    pub fn encoded_query(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.query.pairs).finish()
    }

    /// Another page, with the same query.
    pub fn at(self, path: Path) -> Self {
        Self { path: path.to_string(), ..self }
    }

    /// The page then says "Saved."
    pub fn saved(self) -> Self {
        self.showing(&EveryPage { saved: true, ..EveryPage::default() })
    }
}

impl Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let query = self.encoded_query();
        write!(f, "{}{}{query}", self.path, if query.is_empty() { "" } else { "?" })
    }
}

/// What any page's query may have. None of it is carried over to the next address.
#[derive(Default, Serialize, Deserialize)]
pub struct EveryPage {
    pub lang: Option<String>,
    pub saved: bool,
    /// Where a list goes on.
    pub cursor: Option<String>,
}
