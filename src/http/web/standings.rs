//! The standings.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use askama::Template;
use strum::EnumString;

use super::request::{PageRequest, show};
use super::{Pages, Reply};
use crate::club::page::Page;
use crate::club::standings::{self, Standing};
use crate::error::Result;
use crate::http::display::{Span, month_of};
use crate::http::download::standings_download;
use crate::http::web::periods;
use crate::http::web::prelude::*;
use crate::http::web::sorting::{self, Order};
use crate::ledger::Tx;
use crate::model::MemberId;

in_the_requests_language!(Standings);

const LEADERS: usize = 3;

pub fn add_to(pages: &mut Pages) {
    pages.get_heavy(Permission::ReadPublic, path::STANDINGS, table).get_heavy(
        Permission::ReadPublic,
        path::STANDINGS_WORKBOOK,
        download,
    );
}

/// The standings of the month or period that the fields name; by default, of this month.
pub struct PeriodStandings {
    pub span: Span,
    /// By the figure that the fields name, or else by points.
    pub standings: Arc<[Standing]>,
    erased: HashSet<MemberId>,
}

impl PeriodStandings {
    pub async fn read(request: &PageRequest, tx: &mut Tx) -> Result<Self> {
        let span = periods::read(request, month_of(request.context().today()))?;
        let standings = standings::list(tx, &request.app.standings, span.query.clone(), &request.form()?).await?;
        let standings =
            Order::of(request).column().map_or(standings.clone(), |sort| standings::sorted(&standings, sort).into());
        let closing_day = span.query.closing_day(tx)?;
        let erased = tx
            .club
            .listed_members()
            .filter(|member| member.was_erased_by(closing_day))
            .map(|member| member.id)
            .collect();
        Ok(Self { span, standings, erased })
    }

    pub fn most_games(&self) -> Vec<(&Standing, i64)> {
        self.leaders(|standing| standing.record.games)
    }

    pub fn most_improved(&self) -> Vec<(&Standing, i64)> {
        self.leaders(Standing::gain)
    }

    /// With all who tie for the last place.
    fn leaders(&self, score: impl Fn(&Standing) -> i64) -> Vec<(&Standing, i64)> {
        let mut scored: Vec<_> = self.standings.iter().map(|standing| (standing, score(standing))).collect();
        scored.retain(|(standing, _)| !self.erased.contains(&standing.member.id));
        scored.sort_by_key(|(_, score)| Reverse(*score));
        let least = scored.get(LEADERS - 1).map_or(0, |(_, score)| *score).max(1);
        scored.into_iter().take_while(|(_, score)| *score >= least).collect()
    }

    pub fn players(&self) -> usize {
        self.standings.iter().filter(|standing| standing.record.games > 0).count()
    }
}

#[derive(Template)]
#[template(path = "standings/standings.html")]
struct Standings {
    request: PageRequest,
    period: PeriodStandings,
    page: Page<Standing>,
}

#[derive(EnumString)]
#[strum(serialize_all = "snake_case")]
enum Column {
    Name,
}

async fn download(request: PageRequest) -> Reply {
    let period = PeriodStandings::read(&request, &mut request.read().await?).await?;
    standings_download(request.context(), &period.standings)
}

async fn table(request: PageRequest) -> Reply {
    let period = PeriodStandings::read(&request, &mut request.read().await?).await?;
    let mut standings: Vec<&Standing> = period.standings.iter().collect();
    let order = Order::of(&request);
    if let Some(Column::Name) = order.column() {
        standings.sort_by_cached_key(|standing| sorting::by_name(request.club(), standing.member.id));
    }
    if order.is_reversed() {
        standings.reverse();
    }
    let page = request.paging(200).slice(standings)?.map(Standing::clone);
    show(&Standings { page, period, request })
}
