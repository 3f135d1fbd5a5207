//! The roster, and each member's page.

mod actions;

use std::time::Duration;

use askama::Template;

pub use self::actions::new_member;
use super::drawings::PointsChart;
use super::fields::Fields;
use super::visit::{Ids, Visit, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::history::{HistoryEntry, HistoryLine};
use crate::club::members::MemberQuery;
use crate::club::opponents::HeadToHead;
use crate::club::page::{Page, Paging};
use crate::club::promotion::{Method, MethodChoice, PromotionView};
use crate::club::ratings::RatingView;
use crate::club::series::{SeriesQuery, SeriesView};
use crate::club::views::{MemberName, MemberView, PublicMember};
use crate::club::{history, members, merges, opponents, promotion, ratings, room, series};
use crate::digest::entity_tag;
use crate::ledger::Context;
use crate::model::{KeptApartId, MemberId, MemberRef};
use crate::rating::RatingSystem;
use crate::text::or_blank;

/// In a very large club the card does not wait for the ratings, which join it when the page next renews itself.
const RATINGS_PATIENCE: Duration = Duration::from_millis(300);
const RECENT_LINES: usize = 20;
const USUAL_OPPONENTS: usize = 10;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPublic, "/members", roster)
        .get(Permission::ReadPublic, "/members/suggestions", suggestions)
        .get(Permission::ReadPublic, "/members/{id}", member)
        .get(Permission::KeepMembers, "/members/{id}/edit", edit);
    actions::add_to(pages);
}

#[derive(Template)]
#[template(path = "members/roster.html")]
struct Roster {
    visit: Visit,
    page: Page<MemberView>,
}

async fn roster(visit: Visit) -> Reply {
    let query = MemberQuery {
        q: visit.fields.text("q"),
        active: (!visit.fields.has("q")).then_some(!visit.fields.has("retired")),
    };
    show(&Roster { page: members::list(&visit.context(), query, visit.fields.paging(100))?, visit })
}

#[derive(Template)]
#[template(path = "members/suggestions.html")]
struct Suggestions {
    visit: Visit,
    members: Vec<MemberView>,
}

impl Suggestions {
    /// A namesake gets the id too.
    fn value(&self, member: &PublicMember) -> String {
        let is_shared = self.members.iter().any(|other| other.facts.id != member.id && other.facts.name == member.name);
        if is_shared { format!("{} [{}]", member.name, member.id) } else { member.name.clone() }
    }
}

/// The options under a box that asks for a member.
async fn suggestions(visit: Visit) -> Reply {
    let query = MemberQuery { q: visit.fields.text("q"), active: None };
    show(&Suggestions { members: members::list(&visit.context(), query, Paging::first(20))?.items, visit })
}

#[derive(Template)]
#[template(path = "members/member.html")]
struct Member {
    visit: Visit,
    member: MemberView,
    chart: Option<PointsChart>,
    /// Newest first.
    card: Vec<HistoryLine>,
    opponents: Vec<HeadToHead>,
    is_cut: bool,
    series: Vec<SeriesView>,
    /// With `ratings`, not for the public.
    promotion: Option<PromotionView>,
    ratings: Vec<(RatingSystem, RatingView)>,
}

async fn member(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let (mut tx, who) = (visit.read().await?, MemberRef::Id(id));
    let mut card = history::card(&mut tx, &who).await?;
    let mut opponents = opponents::list(&mut tx, &who).await?;
    let chart = PointsChart::new(&card, visit.rules().bands());
    card.reverse();
    let is_cut = !visit.fields.has("all") && (card.len() > RECENT_LINES || opponents.len() > USUAL_OPPONENTS);
    if is_cut {
        card.truncate(RECENT_LINES);
        opponents.truncate(USUAL_OPPONENTS);
    }
    let choice = MethodChoice { method: visit.fields.choice("method")? };
    let promotion = if visit.is_signed_in() { Some(promotion::get(&mut tx, &who, choice).await?) } else { None };
    let series = series::list(&mut tx, SeriesQuery { member: Some(who.clone()) }, Paging::first(20)).await?.items;
    let member = members::get(&tx, &who)?;
    let context = Context::clone(&tx);
    // The ratings may need a connection of their own.
    drop(tx);
    let mut ratings = Vec::new();
    if visit.is_signed_in() {
        let rated = ratings::of_member(&visit.app.ratings, &context, member.facts.id);
        ratings = tokio::time::timeout(RATINGS_PATIENCE, rated).await.unwrap_or(Ok(Vec::new()))?;
    }
    show(&Member { member, ratings, chart, card, opponents, is_cut, series, promotion, visit })
}

#[derive(Template)]
#[template(path = "members/edit.html")]
struct Edit {
    visit: Visit,
    member: MemberView,
    form: Fields,
    /// Each with the id of the mark.
    kept_apart: Vec<(KeptApartId, MemberName)>,
    merged: Vec<MemberName>,
}

async fn edit(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let mut tx = visit.read().await?;
    let member = members::get(&tx, &id.into())?;
    let facts = &member.facts;
    let private = member.private.clone().unwrap_or_default();
    let pairs =
        room::pairs_kept_apart(&mut tx).await?.into_iter().filter(|pair| [pair.a.id, pair.b.id].contains(&facts.id));
    let kept_apart = pairs.map(|pair| (pair.id, if pair.a.id == facts.id { pair.b } else { pair.a })).collect();
    let form = Fields::of([
        ("seen", entity_tag(&member.details())),
        ("name", facts.name.clone()),
        ("reading", or_blank(facts.reading.as_ref())),
        ("number", or_blank(facts.number.as_ref())),
        ("rank", or_blank(facts.rank)),
        ("aliases", private.aliases.join("\n")),
        ("note", or_blank(private.note)),
        ("guest", or_blank(facts.guest.then_some("on"))),
        ("newcomer", or_blank(facts.newcomer.then_some("on"))),
        ("opening_points", facts.opening_points.to_string()),
        ("points_as_of", or_blank(facts.points_as_of.as_ref())),
    ]);
    let merged = merges::merged_into(&tx, facts.id)?;
    show(&Edit { visit, member, form, kept_apart, merged })
}
