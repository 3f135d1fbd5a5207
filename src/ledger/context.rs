//! Who is asking, when, and how the club stands.

use crate::points::ranks::{Ranks, Strength};
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;

use super::Snapshot;
use crate::access::{Caller, Permission, Thing};
use crate::error::Result;
use crate::model::MemberId;
use crate::points::calendar::{Moment, When};
use crate::points::rules::Rules;
use crate::points::year::ClubYear;
use crate::text::{Language, Text};

#[derive(Clone)]
pub struct Context {
    pub caller: Caller,
    pub now: Timestamp,
    pub club: Arc<Snapshot>,
}

impl Context {
    /// The first line of each use case.
    pub fn require(&self, permission: Permission) -> Result<()> {
        Ok(self.caller.actor.check(permission, Thing::OfTheClub)?)
    }

    /// Where a role may have the permission for its own things only, or one field of a request needs it.
    pub fn require_for(&self, field: &str, permission: Permission, thing: Thing<'_>) -> Result<()> {
        Ok(self.caller.actor.check(permission, thing).map_err(|refusal| refusal.at(field))?)
    }

    /// The member whose own token asks, for a permission that only members have.
    pub fn require_a_member(&self, permission: Permission) -> Result<MemberId> {
        self.require(permission)?;
        let member = self.caller.actor.member().expect("only a member's token has this permission");
        // They may have been merged while the request waited for its turn.
        Ok(self.club.current(member))
    }

    pub fn may(&self, permission: Permission) -> bool {
        self.caller.actor.may(permission, Thing::OfTheClub)
    }

    /// The part of a view that the public does not get.
    pub fn private<T>(&self, part: impl FnOnce() -> T) -> Option<T> {
        self.may(Permission::ReadPrivate).then(part)
    }

    pub fn language(&self) -> Language {
        self.caller.language.unwrap_or(self.club.settings.language)
    }

    pub fn today(&self) -> Date {
        self.club.calendar.day_of(self.now)
    }

    pub fn this_year(&self) -> ClubYear {
        ClubYear::containing(self.today(), self.club.settings.first_month())
    }

    pub fn this_moment(&self) -> Moment {
        self.club.calendar.moment(self.now)
    }

    /// The rules in force now.
    pub fn rules(&self) -> &Rules {
        self.club.rules.at(self.now)
    }

    pub fn ranks(&self) -> Ranks {
        self.rules().ranks()
    }

    /// What a member's terms go by now.
    pub fn strength_of(&self, member: MemberId) -> Strength {
        self.club.with_card(member).strength(&self.ranks(), self.today())
    }

    /// Where a game or an adjustment that is entered now stands.
    pub fn place(&self, when: When) -> Result<Moment, Text> {
        self.club.calendar.check_not_ahead(self.club.calendar.place(when, self.now), self.now)
    }

    /// The moment from which opening points or a rank hold.
    pub fn since(&self, when: When) -> Result<Moment, Text> {
        self.club.calendar.check_not_ahead(self.club.calendar.beginning(when), self.now)
    }
}
