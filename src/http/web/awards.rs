//! The sheet of a period's awards.

use askama::Template;

use super::span::Span;
use super::visit::{Visit, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::awards;
use crate::club::awards::{Award, AwardKind, AwardsQuery};

/// So that the best rate does not go to someone who played once and won.
const USUAL_MIN_GAMES: i64 = 10;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPrivate, "/standings/awards", sheet);
}

#[derive(Template)]
#[template(path = "standings/awards.html")]
struct Sheet {
    visit: Visit,
    span: Span,
    min_games: i64,
    awards: Vec<Award>,
}

async fn sheet(visit: Visit) -> Reply {
    let span = Span::read(&visit, visit.this_year().days())?;
    let min_games = visit.fields.whole("min_games")?.unwrap_or(USUAL_MIN_GAMES);
    let (mut tx, query) = (visit.read().await?, AwardsQuery { min_games: Some(min_games) });
    let awards = awards::list(&mut tx, &visit.app.standings, span.query.clone(), &visit.group(), query).await?;
    show(&Sheet { visit, span, min_games, awards })
}

impl Sheet {
    fn name(&self, award: &Award) -> &'static str {
        let (english, japanese) = match award.award {
            AwardKind::WinRate => ("Best win rate", "最高勝率賞"),
            AwardKind::MostWins => ("Most wins", "最多勝利賞"),
            AwardKind::MostGames => ("Most games", "最多対局賞"),
            AwardKind::MostImproved => ("Most improved", "躍進賞"),
            AwardKind::LongestStreak => ("Longest winning run", "連勝賞"),
            AwardKind::Attendance => ("Best attendance", "精勤賞"),
            AwardKind::Promoted => ("Promoted", "昇段・昇級"),
        };
        self.visit.t(english, japanese)
    }

    fn figure(&self, award: &Award) -> String {
        let Some(value) = &award.value else { return String::new() };
        let (english, japanese) = match award.award {
            AwardKind::WinRate => return format!("{:.1}%", 100.0 * value.as_f64().unwrap_or_default()),
            AwardKind::MostWins => ("{} win|{} wins", "{}勝"),
            AwardKind::MostGames => ("{} game|{} games", "{}局"),
            AwardKind::MostImproved => ("+{} pt|+{} pts", "+{}点"),
            AwardKind::LongestStreak => ("{} in a row", "{}連勝"),
            AwardKind::Attendance => ("{} day|{} days", "{}日"),
            AwardKind::Promoted => ("{}", "{}人"),
        };
        self.visit.fill(english, japanese, value)
    }
}
