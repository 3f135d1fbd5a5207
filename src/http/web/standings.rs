//! The standings.

use std::cmp::Reverse;
use std::sync::Arc;

use askama::Template;
use jiff::civil::Date;

use super::visit::{Visit, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::page::Page;
use crate::club::standings;
use crate::club::standings::{PeriodQuery, Standing};
use crate::error::{Error, Result};
use crate::ledger::Tx;
use crate::points::calendar::{When, days_after};
use crate::text::text;

const LEADERS: usize = 3;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, "/standings", table);
}

/// The standings of the month or period that the fields name; by default, of this month.
pub struct Period {
    pub title: String,
    /// Its first day, if the period is a month.
    pub month: Option<Date>,
    pub standings: Arc<[Standing]>,
}

impl Period {
    pub async fn read(visit: &Visit, tx: &mut Tx) -> Result<Self> {
        let (from, to) = (visit.fields.text("from"), visit.fields.text("to"));
        if from.is_some() || to.is_some() {
            let title = format!("{} – {}", in_words(visit, "from"), in_words(visit, "to"));
            let standings = standings::list(tx, &visit.app.standings, PeriodQuery { from, to }).await?;
            return Ok(Self { title, month: None, standings });
        }
        let month = match visit.fields.text("month").map(|month| format!("{month}-01").parse()) {
            None => visit.today().first_of_month(),
            Some(Ok(When::Day(day))) => day,
            Some(_) => {
                return Err(Error::invalid(
                    "month",
                    text!("Give a month such as 2026-01.", "2026-01 のように年と月を指定してください。"),
                ));
            }
        };
        let query = PeriodQuery { from: Some(month.to_string()), to: Some(month.last_of_month().to_string()) };
        let standings = standings::list(tx, &visit.app.standings, query).await?;
        Ok(Self { title: visit.month(&month), month: Some(month), standings })
    }

    /// The months before and after, as the field takes them.
    pub fn neighbours(&self) -> Option<(String, String)> {
        let named = |day: Date| day.strftime("%Y-%m").to_string();
        self.month.map(|month| (named(days_after(month, -1)), named(days_after(month.last_of_month(), 1))))
    }

    pub fn most_games(&self) -> Vec<(&Standing, i64)> {
        self.leaders(|standing| standing.record.games)
    }

    /// By games alone: an adjustment is no achievement.
    pub fn most_improved(&self) -> Vec<(&Standing, i64)> {
        self.leaders(|standing| standing.change - standing.adjusted)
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

/// The date or time in a field, or nothing.
fn in_words(visit: &Visit, field: &str) -> String {
    let calendar = &visit.club().calendar;
    let when = visit.fields.get(field).parse().map(|when| calendar.show_moment(calendar.beginning(when)));
    when.map(|when| visit.day_or_time(&when)).unwrap_or_default()
}

#[derive(Template)]
#[template(path = "standings/standings.html")]
struct Standings {
    visit: Visit,
    period: Period,
    page: Page<Standing>,
}

async fn table(visit: Visit) -> Reply {
    let period = Period::read(&visit, &mut visit.read().await?).await?;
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
