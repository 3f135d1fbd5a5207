//! What an organiser should know before they finish an event.

use super::{Event, Format, Impasse, Standing, shared_places, standings};
use crate::model::{EntrantId, GameId};
use crate::points::result::Outcome;

/// Those who are named are teams, where there are teams.
#[derive(Debug, Clone, PartialEq)]
pub enum Doubt {
    /// So many have no result, and will be as if cancelled.
    OpenGames(usize),
    NotAtItsEnd,
    /// They have withdrawn, and have this high place.
    PlacedLeaver(EntrantId, usize),
    /// The bracket of this one's class has no winner.
    NoWinner(EntrantId),
    /// The round before would not have seated them where they are.
    Conflict(EntrantId),
    /// Margins count, and these games do not say how they were won.
    NoMargin(Vec<GameId>),
    /// These share a place that earns something.
    SharedPlace(Vec<EntrantId>, usize),
}

/// Down to this place, as there are usually certificates.
const PLACES_OF_NOTE: usize = 3;

pub fn doubts(event: &Event) -> Vec<Doubt> {
    let (mut doubts, open) = (Vec::new(), event.open_pairings().count());
    doubts.extend((open > 0).then_some(Doubt::OpenGames(open)));
    let may_go_on = matches!(event.impasse(), None | Some(Impasse::ResultsMissing(_))) && !event.is_in_its_last_round();
    doubts.extend(may_go_on.then_some(Doubt::NotAtItsEnd));
    doubts.extend(event.conflicts().into_iter().map(|(_, intruder)| Doubt::Conflict(intruder)));
    let unsaid = event.games_with_no_margin();
    doubts.extend((!unsaid.is_empty()).then_some(Doubt::NoMargin(unsaid)));
    let finished = event.as_finished();
    doubts.extend(about_the_places(&finished.teams().map_or(finished, |teams| teams.event)));
    doubts
}

fn about_the_places(event: &Event) -> Vec<Doubt> {
    let (settings, standings, mut doubts) = (event.settings(), standings(event), Vec::new());
    let promoted = settings.promotions.iter().filter_map(|row| row.place).max().unwrap_or(0);
    let has_a_bracket = event.format() == Format::Knockout;
    // Those who lose the semi-finals share their place as a rule.
    let last_that_earns =
        settings.prizes.len().max(promoted as usize).max(if has_a_bracket { 1 } else { PLACES_OF_NOTE });
    for class in standings.chunk_by(|one, next| event.class_of(one.entrant) == event.class_of(next.entrant)) {
        let has_no_winner = has_a_bracket && class[0].honoured_place() > Some(1);
        doubts.extend(has_no_winner.then_some(Doubt::NoWinner(class[0].entrant)));
    }
    // In a bracket, whoever goes home has lost their next game already.
    for row in standings.iter().filter(|row| !has_a_bracket && event.entrant(row.entrant).withdrawn) {
        let place = row.honoured_place().filter(|&place| place <= last_that_earns);
        doubts.extend(place.map(|place| Doubt::PlacedLeaver(row.entrant, place)));
    }
    for level in shared_places(event, &standings) {
        let Some(place) = level[0].honoured_place().filter(|_| level[0].order <= last_that_earns) else { continue };
        doubts.push(Doubt::SharedPlace(level.iter().map(|row: &Standing| row.entrant).collect(), place));
    }
    doubts
}

impl Event {
    /// None, unless margins count.
    pub fn games_with_no_margin(&self) -> Vec<GameId> {
        let games = self.games.iter().filter(|_| self.settings().counts_margins(self.format()));
        games.filter(|game| game.outcome == Outcome::Win && game.margin.is_none()).map(|game| game.id).collect()
    }
}
