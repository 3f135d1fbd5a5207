//! The site's pages. They all lie in one folder, and a file is named by an id alone.

use askama::Template;
use jiff::civil::Date;

use super::People;
use crate::club::grouping::GroupQuery;
use crate::club::history::{self, HistoryEntry};
use crate::club::members;
use crate::club::period::PeriodQuery;
use crate::club::standings::{self, Standing, StandingsCache};
use crate::club::views::MemberView;
use crate::error::Result;
use crate::handicap::Komi;
use crate::http::display::card::{CardRow, chart_of, with_ranks};
use crate::http::display::points_chart::PointsChart;
use crate::http::display::regulations::Regulations;
use crate::http::display::tournament::Overview;
use crate::http::display::{Wording, words};
use crate::ledger::{Context, Tx};
use crate::model::{MemberId, TournamentId};
use crate::text::{Fill, Language, label, term};
use crate::tournament::{Format, Tiebreak, Tournament};

pub const INDEX: &str = "index.html";
pub const TABLE: &str = "table.html";
pub const RULES: &str = "rules.html";

/// The earlier lines of a card are folded away.
const RECENT_LINES: usize = 30;

pub fn of_member(id: &MemberId) -> String {
    format!("member-{id}.html")
}

pub fn of_event(id: &TournamentId) -> String {
    format!("event-{id}.html")
}

/// What every page has.
pub struct Frame<'a> {
    context: Context,
    people: &'a People,
}

impl<'a> Frame<'a> {
    pub fn of(context: &Context, people: &'a People) -> Self {
        Self { context: context.clone(), people }
    }
}

#[derive(Template)]
#[template(path = "site/index.html")]
pub struct Index<'a> {
    frame: Frame<'a>,
    /// This year's, with the club's own places.
    standings: Vec<Standing>,
    has_gaps: bool,
    /// Those who are in no standings, as a teacher is not.
    others: Vec<MemberId>,
    /// The latest first, each with the day of its last game.
    events: Vec<(Date, Tournament)>,
}

impl<'a> Index<'a> {
    pub async fn read(
        tx: &mut Tx,
        cache: &StandingsCache,
        people: &'a People,
        events: Vec<(Date, Tournament)>,
    ) -> Result<Self> {
        let (first, last) = tx.this_year().days();
        let all = standings::list(tx, cache, PeriodQuery::days(first, last), &GroupQuery::default()).await?;
        let (mut standings, mut others) = (all.to_vec(), people.names.clone());
        standings.retain(|standing| others.remove(&standing.member.id).is_some());
        let has_gaps = standings.len() < all.len();
        Ok(Self { frame: Frame::of(tx, people), standings, has_gaps, others: others.into_keys().collect(), events })
    }
}

#[derive(Template)]
#[template(path = "site/member.html")]
pub struct CardPage<'a> {
    frame: Frame<'a>,
    member: MemberView,
    chart: Option<PointsChart>,
    /// With `earlier`: newest first.
    recent: Vec<CardRow>,
    earlier: Vec<CardRow>,
}

impl<'a> CardPage<'a> {
    pub async fn read(tx: &mut Tx, people: &'a People, id: MemberId) -> Result<Self> {
        let (member, lines) = (members::get(tx, &id.into())?, history::card(tx, &id.into()).await?);
        let chart = chart_of(tx, id, &lines);
        let mut recent = with_ranks(tx, &member.facts, lines);
        recent.reverse();
        let earlier = recent.split_off(RECENT_LINES.min(recent.len()));
        Ok(Self { frame: Frame::of(tx, people), member, chart, recent, earlier })
    }
}

#[derive(Template)]
#[template(path = "site/event.html")]
pub struct EventPage<'a> {
    pub frame: Frame<'a>,
    pub overview: Overview,
}

#[derive(Template)]
#[template(path = "site/table.html")]
pub struct TablePage<'a> {
    pub frame: Frame<'a>,
    pub regulations: &'a Regulations,
}

#[derive(Template)]
#[template(path = "site/rules.html")]
pub struct RulesPage<'a> {
    pub frame: Frame<'a>,
    pub regulations: &'a Regulations,
}

macro_rules! in_the_frames_language {
    ($($page:ident),+) => {$(
        impl Wording for $page<'_> {
            fn lang(&self) -> Language {
                self.frame.context.language()
            }
        }
    )+};
}

in_the_frames_language!(Index, CardPage, EventPage, TablePage, RulesPage);
