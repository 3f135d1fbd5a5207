//! What the API and the pages both show to people: words for values, cards, tables, bulletins and the club's site.

mod bulletin;
pub mod card;
pub mod handicap_table;
mod plain_text;
pub mod points_chart;
pub mod regulations;
pub mod rules;
mod short_names;
pub mod site;
mod span;
pub mod tournament;
mod wording;
pub mod words;
mod year;

pub use self::bulletin::{Bulletin, BulletinQuery};
pub use self::plain_text::{game_in_a_sentence, standings_as_a_table};
pub use self::span::{Span, month_of};
pub use self::wording::Wording;
pub use self::year::YearReport;
