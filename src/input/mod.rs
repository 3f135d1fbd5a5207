//! Reading what a caller sends into a struct: a JSON body, a query or a form. serde's own readers complain in English
//! prose. This one names the field, and says what is wrong in both languages.

mod boxes;
mod form;
mod json;
mod misfit;
mod patch;
mod reader;
mod value;

pub use self::boxes::{Day, Filled, Folder, SignedKomi, TypedMember, TypedPlace, TypedStones, Wholes};
pub use self::form::Fields;
pub use self::misfit::{Misfit, given_twice};
pub use self::patch::{Patch, field_names};
pub use self::value::Input;

/// The name of a struct's field, as in `field!(Adjustment.amount)`. It does not compile unless there is such a field.
macro_rules! field {
    ($owner:ident.$field:ident) => {{
        let _ = std::mem::offset_of!($owner, $field);
        stringify!($field)
    }};
}
pub(crate) use field;
