//! The standings, and the screen on the wall.

use std::cmp::Reverse;

use askama::Template;
use axum::routing::get;
use jiff::civil::Date;

use super::visit::show;
use super::{Pages, Reply, Visit};
use crate::club::room::BoardView;
use crate::club::standings::{PeriodQuery, Standing};
use crate::club::{Error, Page, Result};
use crate::http::Access;
use crate::points::calendar::{When, days_after};
use crate::text::text;

const LEADERS: usize = 3;
const ROWS_ON_THE_WALL: usize = 24;

pub fn add_to(pages: &mut Pages) {
    pages.add(Access::Public, "/standings", get(standings)).add(Access::Public, "/wall", get(wall));
}

/// The standings of the month or period that the fields name; by default, of this month.
pub struct Period {
    pub title: String,
    /// Its first day, if the period is a month.
    pub month: Option<Date>,
    pub standings: Vec<Standing>,
}

impl Period {
    pub async fn read(v: &Visit) -> Result<Self> {
        let (from, to) = (v.fields.text("from"), v.fields.text("to"));
        if from.is_some() || to.is_some() {
            let title = format!("{} – {}", v.moment(v.fields.get("from")), v.moment(v.fields.get("to")));
            return Ok(Self {
                title,
                month: None,
                standings: v.club.standings(&v.caller, PeriodQuery { from, to }).await?,
            });
        }
        let month = match v.fields.text("month").map(|month| format!("{month}-01").parse()) {
            None => v.today().first_of_month(),
            Some(Ok(When::Day(day))) => day,
            Some(_) => {
                return Err(Error::invalid(
                    "month",
                    text!("Give a month such as 2026-01.", "2026-01 のように年と月を指定してください。"),
                ));
            }
        };
        let query = PeriodQuery { from: Some(month.to_string()), to: Some(month.last_of_month().to_string()) };
        Ok(Self { title: v.month(&month), month: Some(month), standings: v.club.standings(&v.caller, query).await? })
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

    /// With those who tie for the last place, unless they are a crowd.
    fn leaders(&self, score: impl Fn(&Standing) -> i64) -> Vec<(&Standing, i64)> {
        let mut scored: Vec<_> = self.standings.iter().map(|standing| (standing, score(standing))).collect();
        scored.sort_by_key(|(_, score)| Reverse(*score));
        let least = scored.get(LEADERS - 1).map_or(0, |(_, score)| *score).max(1);
        scored.into_iter().take_while(|(_, score)| *score >= least).take(2 * LEADERS).collect()
    }

    pub fn players(&self) -> usize {
        self.standings.iter().filter(|standing| standing.record.games > 0).count()
    }

    pub fn games(&self) -> i64 {
        self.standings.iter().map(|standing| standing.record.games).sum::<i64>() / 2
    }
}

#[derive(Template)]
#[template(path = "standings/standings.html")]
struct Standings {
    v: Visit,
    period: Period,
    page: Page<Standing>,
}

async fn standings(v: Visit) -> Reply {
    let period = Period::read(&v).await?;
    show(&Standings { page: v.fields.paging(200).slice(period.standings.clone())?, period, v })
}

#[derive(Template)]
#[template(path = "standings/wall.html")]
struct Wall {
    v: Visit,
    boards: Vec<BoardView>,
    period: Period,
}

async fn wall(v: Visit) -> Reply {
    let (room, mut period) = (v.club.room(&v.caller).await?, Period::read(&v).await?);
    period.standings.truncate(ROWS_ON_THE_WALL);
    show(&Wall { boards: room.boards.into_iter().filter(|board| board.date == room.date).collect(), period, v })
}
