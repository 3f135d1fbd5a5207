//! The roster, and each member's page.

mod actions;
mod form;
mod merge;
mod newcomer;
mod ogs;
mod phones;
mod points;
mod roster;

use crate::club::views::{StatusChangeView, StatusName};
use std::time::Duration;

use askama::Template;
use jiff::civil::Date;
use serde::Deserialize;

use crate::http::web::prelude::*;

use self::form::{MemberForm, detail_boxes, details_of};
pub use self::newcomer::{ask_about_odd_points, new_member};
pub use self::roster::Search;
use super::request::{Ids, PageRequest, show};
use super::{Pages, Reply};
use crate::club::history::HistoryEntry;
use crate::club::opponents::HeadToHead;
use crate::club::page::Paging;
use crate::club::payments::{Account, Owing};
use crate::club::period::PeriodQuery;
use crate::club::promotion::{MethodChoice, PromotionView};
use crate::club::ratings::RatingView;
use crate::club::series::{SeriesQuery, SeriesView};
use crate::club::tournaments::StandingView;
use crate::club::views::{MemberName, MemberView};
use crate::club::{history, members, merges, opponents, promotion, ratings, room, series, tournaments, visits};
use crate::http::display::card::{CardRow, chart_of, with_ranks};
use crate::http::display::points_chart::PointsChart;
use crate::ledger::Context;
use crate::model::Per;
use crate::model::{KeptApartId, MemberId, MemberRef};
use crate::rating::RatingSystem;
use crate::tournament::Tournament;

in_the_requests_language!(Member, Edit);

/// In a very large club the card does not wait for the ratings, which join it when the page next renews itself.
const RATINGS_PATIENCE: Duration = Duration::from_millis(300);
const RECENT_LINES: usize = 20;
const USUAL_OPPONENTS: usize = 10;
const RECENT_TOURNAMENTS: usize = 8;

pub fn add_to(pages: &mut Pages) {
    roster::add_to(pages);
    pages.get_for_the_desk(Permission::ReadPublic, path::MEMBER, member);
    pages.get(Permission::KeepMembers, path::EDIT_MEMBER, edit);
    actions::add_to(pages);
    points::add_to(pages);
    merge::add_to(pages);
    ogs::add_to(pages);
    phones::add_to(pages);
}

#[derive(Template)]
#[template(path = "members/member.html")]
struct Member {
    request: PageRequest,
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
    /// For this year and this month.
    dues: Vec<Account>,
    /// With `ratings`: not for the public, and like `series` only in a club that uses them.
    promotion: Option<PromotionView>,
    ratings: Vec<(RatingSystem, RatingView)>,
}

#[derive(Deserialize)]
struct CardQuery {
    /// Not only what is recent.
    all: bool,
}

async fn member(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let (mut tx, who) = (request.read().await?, MemberRef::Id(id));
    let CardQuery { all } = request.form()?;
    let member = members::get(&tx, &who)?;
    let lines = history::card(&mut tx, &who).await?;
    let mut opponents = opponents::list(&mut tx, &who).await?;
    let chart = chart_of(request.context(), member.facts.id, &lines);
    let mut card = with_ranks(request.context(), &member.facts, lines);
    card.reverse();
    let is_cut = !all && (card.len() > RECENT_LINES || opponents.len() > USUAL_OPPONENTS);
    if is_cut {
        card.truncate(RECENT_LINES);
        opponents.truncate(USUAL_OPPONENTS);
    }
    let (mut promotion, mut series) = (None, Vec::new());
    if request.is_signed_in() && request.club().settings.promotion.is_some() {
        promotion = Some(promotion::get(&mut tx, &who, MethodChoice::default()).await?);
    }
    if request.uses(Feature::Series) {
        series = series::list(&mut tx, SeriesQuery { member: Some(who) }, Paging::first(20)).await?.items;
    }
    let most_tournaments = if all { usize::MAX } else { RECENT_TOURNAMENTS };
    let mut tournaments = Vec::new();
    if request.uses(Feature::Tournaments) {
        tournaments = tournaments::of_member(&mut tx, member.facts.id, most_tournaments).await?;
    }
    let is_cut = is_cut || tournaments.len() == most_tournaments;
    let mut visits = None;
    if request.is_signed_in() && request.uses(Feature::Attendance) {
        let (first, last) = request.context().this_year().days();
        visits = Some(visits::of_member(&mut tx, &id.into(), PeriodQuery::days(first, last)).await?.days);
    }
    let owing = Owing::of_today(&mut tx).await?.into_iter().filter(|owing| owing.period.per() != Per::Visit);
    let dues = owing.filter_map(|owing| owing.account(&tx, member.facts.id)).collect();
    let context = Context::clone(&tx);
    // The ratings may need a connection of their own.
    drop(tx);
    let mut ratings = Vec::new();
    if request.may(Permission::ReadRatings) && request.uses(Feature::Ratings) {
        let rated = ratings::of_member(&request.app.ratings, &context, member.facts.id);
        ratings = tokio::time::timeout(RATINGS_PATIENCE, rated).await.unwrap_or(Ok(Vec::new()))?;
    }
    show(&Member {
        member,
        ratings,
        chart,
        card,
        opponents,
        is_cut,
        series,
        tournaments,
        visits,
        dues,
        promotion,
        request,
    })
}

#[derive(Template)]
#[template(path = "members/edit.html")]
struct Edit {
    request: PageRequest,
    member: MemberView,
    form: Fields,
    /// Each with the id of the mark.
    kept_apart: Vec<(KeptApartId, MemberName)>,
    merged: Vec<MemberName>,
}

impl Edit {
    fn players_at_ogs(&self) -> Vec<u64> {
        let aliases = &self.request.club().member(self.member.facts.id).aliases;
        aliases.iter().filter_map(|alias| crate::formats::ogs::player_in(alias)).collect()
    }
    /// Of what the club uses.
    fn status_changes(&self) -> Vec<&StatusChangeView> {
        let changes = self.member.private.iter().flat_map(|private| &private.status_changes);
        let is_shown = |change: &&StatusChangeView| match change.status {
            StatusName::Active | StatusName::Guest => true,
            StatusName::Teacher => self.request.uses(Feature::Teachers),
            StatusName::Group => self.request.uses(Feature::Groups),
        };
        changes.filter(is_shown).collect()
    }
}

async fn edit(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let mut tx = request.read().await?;
    let member = members::get(&tx, &id.into())?;
    let facts = &member.facts;

    let pairs =
        room::pairs_kept_apart(&mut tx).await?.into_iter().filter(|pair| [pair.a.id, pair.b.id].contains(&facts.id));
    let kept_apart = pairs.map(|pair| (pair.id, if pair.a.id == facts.id { pair.b } else { pair.a })).collect();
    let form = Fields::showing(&MemberForm::of(&tx, &member)).and(Fields::showing(&points::Opening::of(facts)));
    let merged = merges::merged_into(&tx, facts.id)?;
    show(&Edit { request, member, form, kept_apart, merged })
}
