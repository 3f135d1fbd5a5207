//! The standings.

use std::cmp::Reverse;
use std::sync::Arc;

use askama::Template;

use super::span::{Span, month_of};
use super::visit::{Visit, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::page::Page;
use crate::club::standings;
use crate::club::standings::Standing;
use crate::error::Result;
use crate::handicap::Rank;
use crate::ledger::Tx;

const LEADERS: usize = 3;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, "/standings", table);
}

/// The standings of the month or period that the fields name; by default, of this month.
pub struct PeriodStandings {
    pub span: Span,
    pub standings: Arc<[Standing]>,
}

impl PeriodStandings {
    pub async fn read(visit: &Visit, tx: &mut Tx) -> Result<Self> {
        let span = Span::read(visit, month_of(visit.today()))?;
        let standings = standings::list(tx, &visit.app.standings, span.query.clone(), &visit.group()).await?;
        Ok(Self { span, standings })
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
        scored.sort_by_key(|(_, score)| Reverse(*score));
        let least = scored.get(LEADERS - 1).map_or(0, |(_, score)| *score).max(1);
        scored.into_iter().take_while(|(_, score)| *score >= least).collect()
    }

    pub fn players(&self) -> usize {
        self.standings.iter().filter(|standing| standing.record.games > 0).count()
    }

    pub fn games(&self) -> i64 {
        self.standings.iter().map(|standing| standing.record.games).sum::<i64>() / 2
    }
}

impl Visit {
    /// Like [`Self::shown_rank`], as of the period's end.
    pub fn rank_in_standings(&self, standing: &Standing) -> Option<Rank> {
        standing.shown_rank.filter(|_| self.settings().uses_groups)
    }
}

#[derive(Template)]
#[template(path = "standings/standings.html")]
struct Standings {
    visit: Visit,
    period: PeriodStandings,
    page: Page<Standing>,
}

async fn table(visit: Visit) -> Reply {
    let period = PeriodStandings::read(&visit, &mut visit.read().await?).await?;
    let mut standings: Vec<&Standing> = period.standings.iter().collect();
    match visit.sorted_column() {
        "name" => standings.sort_by_cached_key(|standing| visit.by_name(standing.member.id)),
        "record" => standings.sort_by_key(|standing| (Reverse(standing.record.wins), standing.record.losses)),
        "change" => standings.sort_by_key(|standing| Reverse(standing.change)),
        _ => {}
    }
    if visit.is_reversed() {
        standings.reverse();
    }
    let page = visit.fields.paging(200).slice(standings)?.map(Standing::clone);
    show(&Standings { page, period, visit })
}
