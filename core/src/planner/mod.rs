//! What a file's rows would do to a club. It is pure: the caller loads what is known, and applies the plan.

mod directory;
mod earlier_release;
pub mod games;
mod policy;
mod reason;
pub mod roster;
#[cfg(test)]
mod testing;

use crate::model::Group;
use std::collections::HashMap;

use jiff::Timestamp;

pub use self::directory::{Directory, Person, is_broken};
pub use self::earlier_release::{EarlierRelease, LastReport};
pub use self::policy::{Duplicates, Mode, PastGames, Policy, RulingAction};
pub use self::reason::Reason;
pub use crate::digest::hash;
use crate::model::{KnownRow, MemberId};
use crate::points::calendar::Calendar;
use crate::points::rules::Rules;
use crate::report::Notice;
use crate::text::{excerpt, text};

/// The club and the source, as a plan starts from them.
pub struct Known {
    pub setting: Setting,
    pub directory: Directory,
    /// The source's earlier rows of this kind, oldest first.
    pub known_rows: Vec<KnownRow>,
    pub earlier_release: EarlierRelease,
    /// The rows of each source that may have read this one's sheet of the same workbook.
    pub of_the_same_workbook: Vec<Vec<KnownRow>>,
}

/// What no step of a plan changes.
pub struct Setting {
    pub policy: Policy,
    pub calendar: Calendar,
    /// Those in force now.
    pub rules: Rules,
    pub now: Timestamp,
    /// Each member's settled points.
    pub points: HashMap<MemberId, i64>,
    /// The first new member gets the id after it.
    pub last_member: MemberId,
    /// When the points were last carried over to other ranks.
    pub rescaled: Option<crate::points::calendar::Moment>,
    pub groups: Vec<Group>,
}

/// `None` for no names.
fn points_from_rank(names: &[&str]) -> Option<Notice> {
    let (count, first) = (names.len(), excerpt(names.first()?));
    let message = text!(
        "The file gives no points for {count} new member(s), such as {first}, so they start from their ranks.",
        "ファイルに持ち点がない{count}人（例：{first}さん）は、段級位から持ち点を決めました。"
    );
    Some(Notice::new("points_from_rank", message))
}
