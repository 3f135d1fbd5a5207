//! The bulletin of a day or a longer period: how each member did, and the games.

use std::cmp::Reverse;

use super::bulletin::{Bulletin, Line, Section, Writer};
use crate::club::games::GameQuery;
use crate::club::grouping::{GroupQuery, Selection};
use crate::club::page::Paging;
use crate::club::period::PeriodQuery;
use crate::club::standings::Standing;
use crate::club::views::PublicGame;
use crate::club::{games, standings};
use crate::error::Result;
use crate::http::web::span::Span;
use crate::ledger::Tx;
use crate::model::MemberId;

/// A period with more lists none, and its bulletin says so.
const MOST_GAMES: i64 = 1000;

type Played = (PublicGame, [MemberId; 2]);

pub async fn write(writer: &Writer, tx: &mut Tx, period: PeriodQuery, group: &GroupQuery) -> Result<Bulletin> {
    let (visit, selection) = (&writer.visit, Selection::of(tx, group)?);
    let standings = standings::list(tx, &visit.app.standings, period.clone(), group).await?;
    let games = games_in_order(tx, period.clone(), &selection).await?;
    let span = Span::of(visit, period);

    let mut listed: Vec<&Standing> = standings.iter().collect();
    let players = listed.iter().filter(|standing| standing.record.games > 0).count();
    if span.is_one_day() {
        listed.retain(|standing| standing.record.games > 0);
        listed.sort_by_key(|standing| (Reverse(standing.record.wins), standing.record.losses));
    }
    listed.retain(|standing| !tx.club.member(standing.member.id).erased);
    let lines = listed.into_iter().map(|standing| member_line(writer, standing, !span.is_one_day())).collect();
    let heading = if span.is_one_day() {
        visit.t("Standings", "成績")
    } else {
        visit.t("Standings, the strongest first", "成績（持ち点の高い順）")
    };
    let mut sections = vec![Section { heading: heading.to_owned(), lines, is_in_the_text: true }];
    for day in games.as_deref().unwrap_or_default().chunk_by(|one, next| one.0.date == next.0.date) {
        sections.push(Section {
            heading: if span.is_one_day() { visit.t("Games", "対局").to_owned() } else { visit.date(&day[0].0.date) },
            lines: day.iter().map(|game| game_line(writer, game)).collect(),
            is_in_the_text: span.is_one_day(),
        });
    }

    let players = visit.fill("{} player|{} players", "対局者 {}人", players);
    let summary = match &games {
        Some(games) if games.is_empty() => visit.t("There are no games.", "対局はありません。").to_owned(),
        Some(games) => visit.fill("{} game, |{} games, ", "対局数 {}局・", games.len()) + &players,
        None => players + visit.t(". The games are too many to list.", "（対局が多いため、一覧は省いています）"),
    };
    let group = selection.0.map(|group| format!(" · {}", group.name)).unwrap_or_default();
    Ok(writer.bulletin(visit.fill("Results: {}", "{}の結果", &span.title) + &group, summary, sections))
}

/// `None` if there are too many.
async fn games_in_order(
    tx: &mut Tx,
    PeriodQuery { from, to }: PeriodQuery,
    selection: &Selection,
) -> Result<Option<Vec<Played>>> {
    let page = games::list(tx, GameQuery { from, to, ..GameQuery::default() }, Paging::first(MOST_GAMES)).await?;
    let games = page.items.into_iter().rev().map(|game| (game.facts, game.players.map(|player| player.id)));
    let of_the_group = games.filter(|(_, players)| players.iter().any(|&id| selection.has(tx.club.member(id))));
    Ok(page.next.is_none().then(|| of_the_group.collect()))
}

fn member_line(writer: &Writer, standing: &Standing, has_a_place: bool) -> Line {
    let (visit, record) = (&writer.visit, &standing.record);
    let mut figures = vec![match visit.rank_in_standings(standing) {
        Some(rank) => visit.rank(&rank),
        None if standing.change == 0 => visit.points(standing.points),
        None => format!("{} ({})", visit.points(standing.points), visit.signed(&standing.change)),
    }];
    // The change counts it, and the points do not yet.
    if standing.pending != 0 && visit.rank_in_standings(standing).is_none() {
        figures.push(visit.fill("{} not settled", "未確定{}", visit.signed(&standing.pending)));
    }
    if record.games > 0 {
        figures.insert(0, visit.record(&record.wins, &record.losses, &record.jigo));
    }
    Line {
        place: if has_a_place { format!("{}.", standing.place) } else { String::new() },
        names: writer.name(standing.member.id).to_owned(),
        figures: figures.join(visit.t(", ", " ")),
    }
}

fn game_line(writer: &Writer, (game, players): &Played) -> Line {
    let visit = &writer.visit;
    let mut terms = vec![visit.terms(&game.stones, &game.komi)];
    if game.board != 19 {
        terms.push(visit.fill("{}×{}", "{}路", game.board));
    }
    if game.teaching {
        terms.push(visit.t("teaching game", "指導碁").to_owned());
    }
    let marked = players.map(|id| (visit.mark(&game.outcome, &Some(game.winner == Some(id))), id));
    writer.game(marked, terms.join(" ").trim().to_owned())
}
