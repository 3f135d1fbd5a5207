//! The roster, and each member's page.

mod actions;

use std::time::Duration;

use askama::Template;
use axum::routing::get;

pub use self::actions::new_member;
use super::charts::PointsChart;
use super::fields::Fields;
use super::visit::{Ids, show};
use super::{Pages, Reply, Visit};
use crate::club::history::{HistoryEntry, HistoryLine};
use crate::club::members::{MemberFacts, MemberName, MemberQuery, MemberRef, MemberView};
use crate::club::opponents::HeadToHead;
use crate::club::promotion::{Method, MethodChoice, PromotionView};
use crate::club::ratings::RatingView;
use crate::club::series::{SeriesQuery, SeriesView};
use crate::club::{Page, Paging, entity_tag};
use crate::http::Access;
use crate::rating::RatingSystem;
use crate::text::or_blank;

/// In a very large club the card does not wait for the ratings, which join it when the page next renews itself.
const RATINGS_PATIENCE: Duration = Duration::from_millis(300);
const RECENT_LINES: usize = 20;
const USUAL_OPPONENTS: usize = 10;

pub fn add_to(pages: &mut Pages) {
    pages
        .add(Access::Public, "/members", get(roster))
        .add(Access::Public, "/members/suggestions", get(suggestions))
        .add(Access::Public, "/members/{id}", get(member))
        .add(Access::Desk, "/members/{id}/edit", get(edit));
    actions::add_to(pages);
}

#[derive(Template)]
#[template(path = "members/roster.html")]
struct Roster {
    v: Visit,
    page: Page<MemberView>,
}

async fn roster(v: Visit) -> Reply {
    let query = MemberQuery { q: v.fields.text("q"), active: (!v.fields.has("q")).then_some(!v.fields.has("retired")) };
    show(&Roster { page: v.club.members(&v.caller, query, v.fields.paging(100)).await?, v })
}

#[derive(Template)]
#[template(path = "members/suggestions.html")]
struct Suggestions {
    v: Visit,
    members: Vec<MemberView>,
}

impl Suggestions {
    /// A namesake gets the id too.
    fn value(&self, member: &MemberFacts) -> String {
        let is_shared = self.members.iter().any(|other| other.facts.id != member.id && other.facts.name == member.name);
        if is_shared { format!("{} [{}]", member.name, member.id) } else { member.name.clone() }
    }
}

/// The options under a box that asks for a member.
async fn suggestions(v: Visit) -> Reply {
    let query = MemberQuery { q: v.fields.text("q"), active: None };
    show(&Suggestions { members: v.club.members(&v.caller, query, Paging::first(20)).await?.items, v })
}

#[derive(Template)]
#[template(path = "members/member.html")]
struct Member {
    v: Visit,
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

async fn member(v: Visit, Ids(id): Ids) -> Reply {
    let (club, caller, who) = (&v.club, &v.caller, MemberRef::Id(id));
    let (mut card, mut opponents) = (club.card(caller, &who).await?, club.head_to_head(caller, &who).await?);
    let chart = PointsChart::new(&card, v.rules().bands());
    card.reverse();
    let is_cut = !v.fields.has("all") && (card.len() > RECENT_LINES || opponents.len() > USUAL_OPPONENTS);
    if is_cut {
        card.truncate(RECENT_LINES);
        opponents.truncate(USUAL_OPPONENTS);
    }
    let choice = MethodChoice { method: v.fields.choice("method")? };
    let promotion = if v.is_signed_in() { Some(club.promotion(caller, &who, choice).await?) } else { None };
    let series = club.all_series(caller, SeriesQuery { member: Some(who.clone()) }, Paging::first(20)).await?.items;
    let member = club.member(caller, &who).await?;
    let mut ratings = Vec::new();
    if v.is_signed_in()
        && let Ok(ready) = tokio::time::timeout(RATINGS_PATIENCE, club.ratings_of(member.facts.id)).await
    {
        ratings = ready?;
    }
    show(&Member { member, ratings, chart, card, opponents, is_cut, series, promotion, v })
}

#[derive(Template)]
#[template(path = "members/edit.html")]
struct Edit {
    v: Visit,
    member: MemberView,
    form: Fields,
    /// Each with the id of the mark.
    kept_apart: Vec<(i64, MemberName)>,
    merged: Vec<MemberName>,
}

async fn edit(v: Visit, Ids(id): Ids) -> Reply {
    let member = v.club.member(&v.caller, &MemberRef::Id(id)).await?;
    let facts = &member.facts;
    let pairs =
        v.club.pairs_kept_apart(&v.caller).await?.into_iter().filter(|pair| [pair.a.id, pair.b.id].contains(&facts.id));
    let kept_apart = pairs.map(|pair| (pair.id, if pair.a.id == facts.id { pair.b } else { pair.a })).collect();
    let form = Fields::of([
        ("seen", entity_tag(facts)),
        ("name", facts.name.clone()),
        ("reading", or_blank(facts.reading.as_ref())),
        ("number", or_blank(facts.number.as_ref())),
        ("rank", or_blank(facts.rank)),
        ("aliases", facts.aliases.join("\n")),
        ("note", or_blank(facts.note.as_ref())),
        ("guest", or_blank(facts.guest.then_some("on"))),
        ("newcomer", or_blank(facts.newcomer.then_some("on"))),
        ("opening_points", facts.opening_points.to_string()),
        ("points_as_of", or_blank(facts.points_as_of.as_ref())),
    ]);
    let merged = v.club.members_merged_into(&v.caller, facts.id).await?;
    show(&Edit { v, member, form, kept_apart, merged })
}
