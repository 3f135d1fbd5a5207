//! The bulletin of a day or a longer period: how each member did, and the games.

use std::cmp::Reverse;

use super::{Bulletin, Line, Section, Writer};
use crate::club::games::{self, GameQuery};
use crate::club::grouping::{GroupQuery, Selection};
use crate::club::page::Paging;
use crate::club::period::PeriodQuery;
use crate::club::standings::{self, Standing, StandingsCache};
use crate::club::views::PublicGame;
use crate::error::Result;
use crate::http::display::{Span, words};
use crate::ledger::Tx;
use crate::model::MemberId;
use crate::text::{Fill, label, term, text};

/// A period with more lists none, and its bulletin says so.
const MOST_GAMES: i64 = 1000;

type Played = (PublicGame, [MemberId; 2]);

pub async fn write(
    writer: &Writer,
    cache: &StandingsCache,
    tx: &mut Tx,
    period: PeriodQuery,
    group: &GroupQuery,
) -> Result<Bulletin> {
    let (context, language, closing_day) = (&writer.context, writer.context.language(), period.closing_day(tx)?);
    let selection = Selection::of(tx, group, closing_day)?;
    let standings = standings::list(tx, cache, period.clone(), group).await?;
    let games = games_in_order(tx, period.clone(), &selection).await?;
    let count = standings::games_played(tx, &period, group).await?;
    let span = Span::of(context, period);

    let mut listed: Vec<&Standing> = standings.iter().collect();
    let players = listed.iter().filter(|standing| standing.record.games > 0).count();
    if span.is_one_day() {
        listed.retain(|standing| standing.record.games > 0);
        listed.sort_by_key(|standing| (Reverse(standing.record.wins), standing.record.losses));
    }
    listed.retain(|standing| !tx.club.member(standing.member.id).was_erased_by(closing_day));
    let lines = listed.into_iter().map(|standing| member_line(writer, standing, !span.is_one_day())).collect();
    let heading = if span.is_one_day() {
        label::STANDINGS.say(language)
    } else {
        words::points_or_ranks(tx, text!("Standings, the strongest first", "成績（持ち点の高い順）").get(language))
    };
    let mut sections = vec![Section { heading, lines, is_in_the_text: true }];
    for day in games.as_deref().unwrap_or_default().chunk_by(|one, next| one.0.date == next.0.date) {
        sections.push(Section {
            heading: if span.is_one_day() { label::GAMES.say(language) } else { words::date(language, &day[0].0.date) },
            lines: day.iter().map(|game| game_line(writer, game)).collect(),
            is_in_the_text: span.is_one_day(),
        });
    }

    let players = text!("{} player|{} players", "対局者 {}人", players).say(language);
    let counted = text!("{} game, |{} games, ", "対局数 {}局・", count).say(language) + &players;
    let summary = match &games {
        Some(games) if games.is_empty() => text!("There are no games.", "対局はありません。").say(language),
        Some(_) => counted,
        None => {
            counted
                + &text!(". The games are too many to list.", "（対局が多いため、一覧は省いています）").say(language)
        }
    };
    let group = selection.group.map(|group| format!(" · {}", group.name)).unwrap_or_default();
    Ok(writer.bulletin(text!("Results: {}", "{}の結果", span.title).say(language) + &group, summary, sections))
}

/// `None` if there are too many.
async fn games_in_order(
    tx: &mut Tx,
    PeriodQuery { from, to }: PeriodQuery,
    selection: &Selection,
) -> Result<Option<Vec<Played>>> {
    let (mut played, mut paging) = (Vec::new(), Paging::first(MOST_GAMES));
    while played.len() as i64 <= MOST_GAMES {
        let query = GameQuery { from: from.clone(), to: to.clone(), ..GameQuery::default() };
        let page = games::list(tx, query, paging).await?;
        let games = page.items.into_iter().map(|game| (game.facts, game.players.map(|player| player.id)));
        played.extend(games.filter(|(_, players)| players.iter().any(|&id| selection.has(tx.club.member(id)))));
        if page.next.is_none() {
            break;
        }
        paging = Paging { cursor: page.next, ..Paging::first(MOST_GAMES) };
    }
    played.reverse();
    Ok((played.len() as i64 <= MOST_GAMES).then_some(played))
}

fn member_line(writer: &Writer, standing: &Standing, has_a_place: bool) -> Line {
    let (context, language, record) = (&writer.context, writer.context.language(), &standing.record);
    let points = words::not_alone(language, words::points(language, standing.points), standing.points, standing.rank);
    let mut figures = vec![match words::rank_in_standings(context, standing) {
        Some(rank) => rank.label(language),
        None if standing.change == 0 => points,
        None => format!("{points} ({})", words::signed(&standing.change)),
    }];
    // The change counts it, and the points do not yet.
    if standing.pending != 0 && words::rank_in_standings(context, standing).is_none() {
        figures.push(text!("{} not settled", "未確定{}", words::signed(&standing.pending)).say(language));
    }
    if record.games > 0 {
        figures.insert(0, words::record(language, &record.wins, &record.losses, &record.jigo));
    }
    let mark = if standing.guest { text!(" (Guest)", "（ゲスト）").say(language) } else { String::new() };
    Line {
        place: if has_a_place { format!("{}.", standing.place) } else { String::new() },
        names: format!("{}{mark}", writer.name(standing.member.id)),
        figures: figures.join(text!(", ", " ").get(language)),
    }
}

fn game_line(writer: &Writer, (game, players): &Played) -> Line {
    let language = writer.context.language();
    let mut terms = vec![words::terms(language, &game.stones, &game.komi, &game.even)];
    if game.board != 19 {
        terms.push(term::BOARD_SIZE.get(language).fill(game.board));
    }
    if game.teaching {
        terms.push(text!("teaching game", "指導碁").say(language));
    }
    let marked = players.map(|id| (words::mark(&game.outcome, &Some(game.winner == Some(id))), id));
    writer.game(marked, terms.join(" ").trim().to_owned())
}
