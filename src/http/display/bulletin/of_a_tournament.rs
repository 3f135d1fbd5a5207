//! The bulletin of a tournament: the places in each class, and the games of each round.

use super::{Bulletin, Line, Section, Writer};
use crate::error::Result;
use crate::http::display::tournament::Overview;
use crate::http::display::words;
use crate::ledger::Tx;
use crate::model::TournamentId;
use crate::text::{label, text};
use crate::tournament::{Format, Played, Standing};

pub async fn write(writer: &Writer, tx: &mut Tx, id: TournamentId) -> Result<Bulletin> {
    let (language, overview) = (writer.context.language(), Overview::read(tx, id).await?);
    let mut sections = Vec::new();
    for class in overview.standings_by_class() {
        let heading =
            format!("{} {}", overview.class_name(&class[0].entrant), label::TOURNAMENT_STANDINGS.say(language));
        let teams = overview.teams(class).into_iter().filter(|_| overview.is(Format::Match));
        let teams = teams.map(|(team, score)| Line {
            place: String::new(),
            names: team.to_owned(),
            figures: text!("{score}", "{score}勝").say(language),
        });
        let lines = teams.chain(class.iter().map(|standing| entrant_line(writer, &overview, standing))).collect();
        sections.push(Section { heading: heading.trim().to_owned(), lines, is_in_the_text: true });
    }

    let encounters = overview.event.encounters();
    let mut games: Vec<(Option<i64>, &Played)> =
        encounters.iter().filter_map(|encounter| Some((encounter.round(), encounter.game?))).collect();
    games.sort_by_key(|(round, _)| *round);
    for round in games.chunk_by(|one, next| one.0 == next.0) {
        sections.push(Section {
            heading: round[0].0.map_or(label::GAMES.say(language), |round| words::round(language, &round)),
            lines: round.iter().map(|(_, game)| game_line(writer, &overview, game)).collect(),
            is_in_the_text: false,
        });
    }

    let mut summary = vec![words::format(language, &overview.event.format())];
    summary.extend(games.iter().map(|(_, game)| game.day).max().map(|day| words::date(language, &day)));
    if !overview.is_finished() {
        summary.push(text!("under way", "開催中").say(language));
    }
    Ok(writer.bulletin(overview.event.tournament.name.clone(), summary.join(" · "), sections))
}

fn entrant_line(writer: &Writer, overview: &Overview, standing: &Standing) -> Line {
    let language = writer.context.language();
    let place = standing.place.filter(|_| overview.event.has_begun());
    Line {
        place: place.map(|place| words::place(language, place, overview.is_finished())).unwrap_or_default(),
        names: writer.name(overview.member(&standing.entrant)).to_owned(),
        figures: words::record(language, &standing.wins, &standing.losses, &standing.jigo),
    }
}

fn game_line(writer: &Writer, overview: &Overview, game: &Played) -> Line {
    let language = writer.context.language();
    let marked = game
        .players
        .black_first()
        .map(|id| (words::mark(&game.outcome, &Some(game.winner == Some(id))), overview.member(&id)));
    writer.game(marked, words::terms(language, &game.stones, &game.komi, &game.even))
}
