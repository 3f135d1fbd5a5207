//! The bulletin of a tournament: the places in each class, and the games of each round.

use super::{Bulletin, Line, Section, Writer};
use crate::error::Result;
use crate::http::display::tournament::Overview;
use crate::http::display::words;
use crate::ledger::Tx;
use crate::model::TournamentId;
use crate::text::{label, text};
use crate::tournament::{Played, Standing};

pub async fn write(writer: &Writer, tx: &mut Tx, id: TournamentId) -> Result<Bulletin> {
    let (language, overview) = (writer.context.language(), Overview::read(tx, id).await?);
    let mut sections = Vec::new();
    for level in overview.levels() {
        let title =
            if level.event.has_teams() { text!("Players", "個人成績") } else { label::TOURNAMENT_STANDINGS };
        for class in level.standings_by_class() {
            let heading = format!("{} {}", level.class_name(&class[0].entrant), title.get(language));
            let lines = class.iter().map(|standing| entrant_line(writer, level, standing)).collect();
            sections.push(Section { heading: heading.trim().to_owned(), lines, is_in_the_text: true });
        }
    }

    let encounters = overview.event.encounters();
    let mut games: Vec<(Option<i64>, &Played)> =
        encounters.iter().filter_map(|encounter| Some((encounter.round(), encounter.game?))).collect();
    games.sort_by_key(|(round, _)| *round);
    for round in games.chunk_by(|one, next| one.0 == next.0) {
        sections.push(Section {
            heading: round[0].0.map_or(label::GAMES.say(language), |round| overview.round_name(&round)),
            lines: round.iter().map(|(_, game)| game_line(writer, &overview, game)).collect(),
            is_in_the_text: false,
        });
    }

    let mut summary = vec![words::kind_of_event(language, &overview.event.format(), overview.event.settings())];
    summary.extend(games.iter().map(|(_, game)| game.day).max().map(|day| words::date(language, &day)));
    if !overview.is_finished() {
        summary.push(text!("under way", "開催中").say(language));
    }
    Ok(writer.bulletin(overview.event.tournament.name.clone(), summary.join(" · "), sections))
}

fn entrant_line(writer: &Writer, overview: &Overview, standing: &Standing) -> Line {
    let language = writer.context.language();
    let place = standing.place.filter(|_| overview.event.has_begun() && !overview.event.has_teams());
    let (names, figures) = match overview.is_of_teams() {
        true => (overview.name(&standing.entrant).to_owned(), overview.headline(standing)),
        false => {
            let name =
                format!("{} {}", writer.name(overview.member(&standing.entrant)), overview.team(&standing.entrant));
            (name.trim_end().to_owned(), overview.record(standing))
        }
    };
    Line {
        place: place.map(|place| words::place(language, place, overview.is_finished())).unwrap_or_default(),
        names,
        figures,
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
