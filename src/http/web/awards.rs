//! The sheet of a period's awards.

use askama::Template;

use super::request::{PageRequest, show};
use super::{Pages, Reply};
use crate::club::awards::{self, Award, AwardKind, AwardsQuery};
use crate::http::display::Span;
use crate::http::web::periods;
use crate::http::web::prelude::*;
use crate::text::{Text, text};

in_the_requests_language!(Sheet);

/// So that the best rate does not go to someone who played once and won.
const USUAL_MIN_GAMES: i64 = 10;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPrivate, path::AWARDS, sheet);
}

#[derive(Template)]
#[template(path = "standings/awards.html")]
struct Sheet {
    request: PageRequest,
    span: Span,
    min_games: i64,
    awards: Vec<Award>,
}

async fn sheet(request: PageRequest) -> Reply {
    let span = periods::read(&request, request.context().this_year().days())?;
    let min_games = request.form::<AwardsQuery>()?.min_games.unwrap_or(USUAL_MIN_GAMES);
    let (mut tx, query) = (request.read().await?, AwardsQuery { min_games: Some(min_games) });
    let awards = awards::list(&mut tx, &request.app.standings, span.query.clone(), &request.form()?, query).await?;
    show(&Sheet { request, span, min_games, awards })
}

impl Sheet {
    fn name(&self, award: &Award) -> Text {
        match award.award {
            AwardKind::WinRate => text!("Best win rate", "最高勝率賞"),
            AwardKind::MostWins => text!("Most wins", "最多勝利賞"),
            AwardKind::MostGames => text!("Most games", "最多対局賞"),
            AwardKind::MostImproved => text!("Most improved", "躍進賞"),
            AwardKind::LongestStreak => text!("Longest winning run", "連勝賞"),
            AwardKind::Attendance => text!("Best attendance", "精勤賞"),
            AwardKind::Promoted => text!("Promoted", "昇段・昇級"),
        }
    }

    fn figure(&self, award: &Award) -> String {
        let Some(value) = &award.value else { return String::new() };
        let figure = match award.award {
            AwardKind::WinRate => return format!("{:.1}%", 100.0 * value.as_f64().unwrap_or_default()),
            AwardKind::MostWins => text!("{} win|{} wins", "{}勝", value),
            AwardKind::MostGames => return self.say(&label::SO_MANY_GAMES).fill(value),
            AwardKind::MostImproved if !words::club_shows_points(self.request.context()) => {
                text!("+{} rank|+{} ranks", "{}つ上昇", value)
            }
            AwardKind::MostImproved => text!("+{} pt|+{} pts", "+{}点", value),
            AwardKind::LongestStreak => text!("{} in a row", "{}連勝", value),
            AwardKind::Attendance => text!("{} day|{} days", "{}日", value),
            AwardKind::Promoted => return self.say(&label::SO_MANY_PEOPLE).fill(value),
        };
        figure.say(self.lang())
    }
}
