//! What any page's template may name. A template sees what the module of its struct sees.

pub(super) use crate::access::Permission;
pub(super) use crate::http::display::{Wording, words};
pub(super) use crate::http::web::{self, path};
pub(super) use crate::input::Fields;
pub(super) use crate::model::Feature;
pub(super) use crate::text::{Fill, label, term};

/// Has these pages speak the language of their field `request`.
macro_rules! in_the_requests_language {
    ($($page:ty),+) => {$(
        impl Wording for $page {
            fn lang(&self) -> crate::text::Language {
                self.request.language
            }
        }
    )+};
}
pub(super) use in_the_requests_language;
