//! What a club charges.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use super::{Amount, Member, MemberStatus};
use crate::names;
use crate::text::{Text, text};

/// What a price pays for. Paying any one price of a visit, a month or a year settles that period.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = PricePeriod)]
pub enum Per {
    Visit,
    Month,
    Year,
    Once,
}

impl Per {
    /// Those that can be owed.
    pub const PERIODS: [Self; 3] = [Self::Year, Self::Month, Self::Visit];

    /// What such a payment is called where no price names it.
    pub fn name(self) -> Text {
        match self {
            Self::Visit => text!("Table fee", "席料"),
            Self::Month => text!("Monthly dues", "月会費"),
            Self::Year => text!("Yearly dues", "年会費"),
            Self::Once => text!("Other payment", "その他の入金"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Price)]
pub struct ListedPrice {
    pub name: String,
    /// Text such as "1,000円" is taken too.
    #[schema(value_type = f64)]
    pub amount: Amount,
    pub per: Per,
    /// For this group's members, it stands in for the general price of the same `per`.
    pub group: Option<String>,
}

/// It stays once it is no longer asked, since payments refer to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Price {
    pub id: i64,
    pub name: String,
    pub per: Per,
    pub group: Option<String>,
    /// It holds from the beginning.
    pub first_amount: Amount,
    /// Each with its first day, the earliest first.
    pub later_amounts: Vec<(Date, Amount)>,
    pub is_asked: bool,
}

impl Price {
    pub fn amount_on(&self, day: Date) -> Amount {
        self.later_amounts.iter().rfind(|(since, _)| *since <= day).map_or(self.first_amount, |&(_, amount)| amount)
    }

    pub fn amount(&self) -> Amount {
        self.amount_on(Date::MAX)
    }

    fn correct_to(&mut self, amount: Amount, today: Date) {
        self.later_amounts.retain(|(day, _)| *day < today);
        *self.later_amounts.last_mut().map_or(&mut self.first_amount, |(_, latest)| latest) = amount;
    }

    fn change_to(&mut self, amount: Amount, since: Date) {
        self.later_amounts.retain(|(day, _)| *day < since);
        if amount != self.amount() {
            self.later_amounts.push((since, amount));
        }
    }
}

/// Those that are asked come first, in the club's order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Prices(pub Vec<Price>);

impl Prices {
    pub fn asked(&self) -> impl Iterator<Item = &Price> {
        self.0.iter().filter(|price| price.is_asked)
    }

    pub fn listed(&self) -> Vec<ListedPrice> {
        let listed = |price: &Price| ListedPrice {
            name: price.name.clone(),
            amount: price.amount(),
            per: price.per,
            group: price.group.clone(),
        };
        self.asked().map(listed).collect()
    }

    pub fn with_id(&self, id: Option<i64>) -> Option<&Price> {
        self.0.iter().find(|price| Some(price.id) == id)
    }

    /// One that is asked, or else one that was.
    pub fn named(&self, name: &str) -> Option<&Price> {
        self.0.iter().find(|price| names::key(&price.name) == names::key(name))
    }

    pub fn has(&self, per: Per) -> bool {
        self.asked().any(|price| price.per == per)
    }

    pub fn general(&self, per: Per) -> Option<&Price> {
        self.asked().find(|price| price.per == per && price.group.is_none())
    }

    /// The first of a group that the member was in on that day, or else the general one.
    pub fn usual(&self, per: Per, member: &Member, day: Date) -> Option<&Price> {
        let is_theirs = |group: &String| member.statuses.had(&MemberStatus::Group(group.clone()), day);
        self.asked().find(|price| price.per == per && price.group.as_ref().is_some_and(is_theirs)).or(self.general(per))
    }

    /// Makes these the prices that are asked. One of a known name and `per` is that price. Its new amount holds from
    /// `today`. One that is a correction takes the place of the amount before, as if that had never been.
    pub fn replace(&mut self, listed: Vec<ListedPrice>, today: Date, is_a_correction: bool) {
        // With no amount typed anew, what was changed earlier today is meant.
        let is_unchanged = listed == self.listed();
        let (mut last_id, mut earlier) =
            (self.0.iter().map(|price| price.id).max().unwrap_or(0), std::mem::take(&mut self.0));
        for ListedPrice { name, amount, per, group } in listed {
            let known =
                earlier.iter().position(|price| price.per == per && names::key(&price.name) == names::key(&name));
            let mut price = known.map(|index| earlier.remove(index)).unwrap_or_else(|| {
                last_id += 1;
                // A new usual price leaves past periods what the one before it asked.
                let is_alike = |price: &&Price| price.is_asked && price.per == per && price.group == group;
                let before = earlier.iter().find(is_alike).filter(|_| !self.0.iter().any(|price| is_alike(&price)));
                Price {
                    id: last_id,
                    name: String::new(),
                    per,
                    group: None,
                    first_amount: before.map_or(amount, |price| price.first_amount),
                    later_amounts: before.map(|price| price.later_amounts.clone()).unwrap_or_default(),
                    is_asked: true,
                }
            });
            if is_a_correction && (is_unchanged || amount != price.amount()) {
                price.correct_to(amount, today);
            } else {
                price.change_to(amount, today);
            }
            self.0.push(Price { name, group, is_asked: true, ..price });
        }
        self.0.extend(earlier.into_iter().map(|price| Price { is_asked: false, ..price }));
    }
}
