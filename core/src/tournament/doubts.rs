//! What an organiser should know before they finish an event.

use std::collections::HashSet;

use super::{Event, Format, Impasse, Standing, knockout, shared_places, standings};
use crate::model::{EntrantId, GameId, unordered};
use crate::points::result::Outcome;

/// Those who are named are teams, where there are teams.
#[derive(Debug, Clone, PartialEq)]
pub enum Doubt {
    /// So many have no result, and will be as if cancelled.
    OpenGames(usize),
    NotAtItsEnd,
    /// They have withdrawn, and have this high place.
    PlacedLeaver(EntrantId, usize),
    /// They left a league before they had met these others, who so have a game fewer than the rest.
    LeftUnmet(EntrantId, Vec<EntrantId>),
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
        let has_no_winner = has_a_bracket
            && event.has_been_seated(class[0].entrant)
            && class[0].honoured_place() != Some(1)
            && class.len() > 1;
        doubts.extend(has_no_winner.then_some(Doubt::NoWinner(class[0].entrant)));
    }
    let class_of =
        |id| event.classes().into_iter().map(|(_, class)| class).find(|class| class.contains(&id)).unwrap_or_default();
    // Whoever is knocked out may go home.
    let is_knocked_out = |id| has_a_bracket && !knockout::has_won_their_last_match(event, &class_of(id), id);
    for row in standings.iter().filter(|row| event.entrant(row.entrant).withdrawn && !is_knocked_out(row.entrant)) {
        let place = row.honoured_place().filter(|&place| place <= last_that_earns);
        doubts.extend(place.map(|place| Doubt::PlacedLeaver(row.entrant, place)));
    }
    doubts.extend(left_unmet(event));
    for level in shared_places(event, &standings) {
        let Some(place) = level[0].honoured_place().filter(|_| level[0].order <= last_that_earns) else { continue };
        doubts.push(Doubt::SharedPlace(level.iter().map(|row: &Standing| row.entrant).collect(), place));
    }
    doubts
}

fn left_unmet(event: &Event) -> Vec<Doubt> {
    let (mut doubts, has_left) = (Vec::new(), |id: &EntrantId| event.entrant(*id).withdrawn);
    let met: HashSet<_> = event.results().iter().map(|result| result.pair()).collect();
    for (_, class) in event.classes().into_iter().filter(|_| event.format() == Format::League) {
        for &leaver in class.iter().filter(|id| has_left(id)) {
            let stayers = class.iter().copied().filter(|id| !has_left(id));
            let (others, unmet): (Vec<_>, Vec<_>) = stayers.partition(|&id| met.contains(&unordered([leaver, id])));
            doubts.extend((!others.is_empty() && !unmet.is_empty()).then_some(Doubt::LeftUnmet(leaver, unmet)));
        }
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
