//! The roster, and each member's page.

mod actions;
mod card;
mod details;
mod merge;
mod newcomer;
mod phones;
mod points;
mod roster;

use std::time::Duration;

use askama::Template;
use jiff::civil::Date;

pub use self::card::{CardRow, with_ranks};
pub use self::newcomer::{ask_about_odd_points, new_member};
use super::drawings::PointsChart;
use super::fields::Fields;
use super::visit::{Ids, Visit, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::history::HistoryEntry;
use crate::club::opponents::HeadToHead;
use crate::club::page::Paging;
use crate::club::period::PeriodQuery;
use crate::club::promotion::{MethodChoice, PromotionView};
use crate::club::ratings::RatingView;
use crate::club::series::{SeriesQuery, SeriesView};
use crate::club::tournaments::StandingView;
use crate::club::views::{MemberName, MemberView};
use crate::club::{history, members, merges, opponents, promotion, ratings, room, series, tournaments, visits};
use crate::http::web::fields::ticked;
use crate::ledger::Context;
use crate::model::{KeptApartId, MemberId, MemberRef};
use crate::rating::RatingSystem;
use crate::text::or_blank;
use crate::tournament::Tournament;

/// In a very large club the card does not wait for the ratings, which join it when the page next renews itself.
const RATINGS_PATIENCE: Duration = Duration::from_millis(300);
const RECENT_LINES: usize = 20;
const USUAL_OPPONENTS: usize = 10;
const RECENT_TOURNAMENTS: usize = 8;

pub fn add_to(pages: &mut Pages) {
    roster::add_to(pages);
    pages.get(Permission::ReadPublic, "/members/{id}", member);
    pages.get(Permission::KeepMembers, "/members/{id}/edit", edit);
    actions::add_to(pages);
    points::add_to(pages);
    merge::add_to(pages);
    phones::add_to(pages);
}

#[derive(Template)]
#[template(path = "members/member.html")]
struct Member {
    visit: Visit,
    member: MemberView,
    chart: Option<PointsChart>,
    /// Newest first.
    card: Vec<CardRow>,
    opponents: Vec<HeadToHead>,
    is_cut: bool,
    series: Vec<SeriesView>,
    tournaments: Vec<(Tournament, StandingView)>,
    /// This year's, in a club that keeps attendance.
    visits: Option<Vec<Date>>,
    /// With `ratings`: not for the public, and like `series` only in a club that uses them.
    promotion: Option<PromotionView>,
    ratings: Vec<(RatingSystem, RatingView)>,
}

async fn member(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let (mut tx, who) = (visit.read().await?, MemberRef::Id(id));
    let member = members::get(&tx, &who)?;
    let lines = history::card(&mut tx, &who).await?;
    let mut opponents = opponents::list(&mut tx, &who).await?;
    let chart = PointsChart::new(&lines, visit.rules().bands()).filter(|_| visit.shows_points(&member.facts.id));
    let mut card = with_ranks(&visit, &member.facts, lines);
    card.reverse();
    let is_cut = !visit.fields.has("all") && (card.len() > RECENT_LINES || opponents.len() > USUAL_OPPONENTS);
    if is_cut {
        card.truncate(RECENT_LINES);
        opponents.truncate(USUAL_OPPONENTS);
    }
    let (mut promotion, mut series) = (None, Vec::new());
    if visit.is_signed_in() && visit.uses_promotion() {
        promotion = Some(promotion::get(&mut tx, &who, MethodChoice::default()).await?);
    }
    if visit.uses_series() {
        series = series::list(&mut tx, SeriesQuery { member: Some(who) }, Paging::first(20)).await?.items;
    }
    let most_tournaments = if visit.fields.has("all") { usize::MAX } else { RECENT_TOURNAMENTS };
    let mut tournaments = Vec::new();
    if visit.uses_tournaments() {
        tournaments = tournaments::of_member(&mut tx, member.facts.id, most_tournaments).await?;
    }
    let is_cut = is_cut || tournaments.len() == most_tournaments;
    let mut visits = None;
    if visit.is_signed_in() && visit.settings().uses_attendance {
        let (first, last) = visit.this_year().days();
        visits = Some(visits::of_member(&mut tx, &id.into(), PeriodQuery::days(first, last)).await?.days);
    }
    let context = Context::clone(&tx);
    // The ratings may need a connection of their own.
    drop(tx);
    let mut ratings = Vec::new();
    if visit.is_signed_in() && visit.uses_ratings() {
        let rated = ratings::of_member(&visit.app.ratings, &context, member.facts.id);
        ratings = tokio::time::timeout(RATINGS_PATIENCE, rated).await.unwrap_or(Ok(Vec::new()))?;
    }
    show(&Member { member, ratings, chart, card, opponents, is_cut, series, tournaments, visits, promotion, visit })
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
        ("name", facts.name.clone()),
        ("reading", or_blank(facts.reading.as_ref())),
        ("number", or_blank(facts.number.as_ref())),
        ("rank", or_blank(facts.rank)),
        ("aliases", private.aliases.join("\n")),
        ("note", or_blank(private.note)),
        ("latin_name", or_blank(private.federation.latin_name)),
        ("country", or_blank(private.federation.country)),
        ("egd_pin", or_blank(private.federation.egd_pin)),
        ("aga_id", or_blank(private.federation.aga_id)),
        ("guest", ticked(facts.guest)),
        ("newcomer", ticked(facts.newcomer)),
        ("teacher", ticked(facts.teacher)),
        ("opening_points", facts.opening_points.to_string()),
        ("points_as_of", or_blank(facts.points_as_of.as_ref())),
    ]);
    let merged = merges::merged_into(&tx, facts.id)?;
    show(&Edit { visit, member, form, kept_apart, merged })
}
