//! Pairing the next round, in any format.

use super::swiss::Prospect;
use super::teams::shifting;
use super::{Event, Format, Meeting, Referee, knockout, league, swiss};
use crate::model::EntrantId;

/// A pairing that is yet to be stored.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Seat {
    pub slot: i64,
    pub third_place: bool,
    pub who: Seated,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Seated {
    Game(Meeting),
    Bye(EntrantId),
}

/// Why there is no next round now.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Impasse {
    /// A season has no rounds.
    NoRounds,
    TooFewPlayers,
    /// So many are open.
    ResultsMissing(usize),
    /// As many have been played as the settings say.
    AllPlayed(i64),
    /// Everyone has met whom they could, or every class has its winner.
    FieldExhausted,
    /// In a Swiss, only if some meet again.
    RepeatsNeeded,
    /// A match needs each entrant in one of just two teams.
    NotTwoTeams,
    /// An event of teams has an entrant who is in none.
    NoTeam(EntrantId),
}

impl Impasse {
    /// Whether play has come to its end.
    pub fn is_the_end(self) -> bool {
        matches!(self, Self::AllPlayed(_) | Self::FieldExhausted | Self::RepeatsNeeded)
    }
}

impl Event {
    /// Why the format can pair no further round.
    pub fn impasse(&self) -> Option<Impasse> {
        let open = self.open_pairings().count();
        let needs_a_team = |id: &EntrantId| self.team_of(*id).is_none() && !self.entrant(*id).withdrawn;
        let teamless = self.players.keys().copied().find(needs_a_team).filter(|_| self.settings().team_size.is_some());
        match self.settings().rounds(self.format()) {
            _ if self.format() == Format::Season => Some(Impasse::NoRounds),
            _ if open > 0 => Some(Impasse::ResultsMissing(open)),
            Some(rounds) if self.format() != Format::Knockout && self.rounds_paired() >= rounds => {
                Some(Impasse::AllPlayed(rounds))
            }
            _ => teamless.map(Impasse::NoTeam).or_else(|| self.competitors().impasse_of_the_field()),
        }
    }

    fn impasse_of_the_field(&self) -> Option<Impasse> {
        if self.players.len() < 2 {
            return Some(Impasse::TooFewPlayers);
        }
        let prospects: Vec<Prospect> = self.prospects().into_iter().map(|(_, prospect)| prospect).collect();
        if prospects.contains(&Prospect::Fresh) && !prospects.contains(&Prospect::SomeRepeat) {
            return None;
        }
        Some(if self.format().is_swiss() && !prospects.is_empty() {
            Impasse::RepeatsNeeded
        } else {
            Impasse::FieldExhausted
        })
    }

    /// Whether no round will follow those that are paired, whatever their results.
    pub fn is_in_its_last_round(&self) -> bool {
        let event = self.competitors();
        match self.settings().rounds(self.format()) {
            _ if self.rounds_paired() == 0 => false,
            _ if self.format() == Format::Knockout => {
                event.classes().iter().all(|(_, class)| knockout::has_come_to_the_final(&event, class))
            }
            Some(rounds) if self.rounds_paired() >= rounds => true,
            _ => event.prospects().iter().all(|(_, prospect)| *prospect == Prospect::AllHaveMet),
        }
    }

    /// Of each class that could play another round, were it allowed to repeat a game.
    fn prospects(&self) -> Vec<(Vec<EntrantId>, Prospect)> {
        let round = self.rounds_paired() + 1;
        let met = self.encounters().iter().map(|encounter| encounter.pair()).collect();
        let prospect = |(_, class): (_, Vec<EntrantId>)| {
            let is_done = match self.format() {
                Format::Swiss | Format::Mcmahon => {
                    round > 1 && class.iter().filter(|&&id| !self.entrant(id).withdrawn).count() < 2
                }
                Format::League => league::is_all_scheduled(self, &class),
                Format::Knockout => knockout::is_decided(self, &class),
                Format::Match => round > shifting::most_rounds(self, &class),
                Format::Season => true,
            };
            let prospect =
                if self.format().is_swiss() { swiss::prospect(self, &met, &class, round) } else { Prospect::Fresh };
            (!is_done).then_some((class, prospect))
        };
        self.classes().into_iter().filter_map(prospect).collect()
    }
}

/// In the order of the tables. Without `allow_repeats`, a class in which all have met sits out.
pub fn next_round(event: &Event, allow_repeats: bool) -> Result<Vec<Seat>, Impasse> {
    if let Some(impasse) = event.impasse().filter(|&impasse| impasse != Impasse::RepeatsNeeded || !allow_repeats) {
        return Err(impasse);
    }
    let round = event.rounds_paired() + 1;
    let seats = pair_the_classes(&event.competitors(), round, allow_repeats)?;
    // A knockout must go on even if all but one have left.
    let is_a_walkover = event.format() == Format::Knockout && round > 1 && !seats.is_empty();
    if !is_a_walkover && !seats.iter().any(|seat| matches!(seat.who, Seated::Game(_))) {
        return Err(Impasse::TooFewPlayers);
    }
    Ok(event.at_their_boards(round, seats))
}

fn pair_the_classes(event: &Event, round: i64, allow_repeats: bool) -> Result<Vec<Seat>, Impasse> {
    let (referee, mut seats) = (event.referee(round), Vec::new());
    for (class, _) in
        event.prospects().into_iter().filter(|&(_, prospect)| allow_repeats || prospect == Prospect::Fresh)
    {
        let places = match event.format() {
            Format::Match => {
                seats.extend(shifting::pair(event, &referee, &class, round)?);
                continue;
            }
            Format::Knockout => knockout::pair(event, &class, round),
            Format::League => Place::in_order(league::pair(event, &class, round)),
            _ => Place::in_order(swiss::pair(event, &referee, &class, round)),
        };
        seats.extend(places.into_iter().map(|place| place.seat(&referee)));
    }
    Ok(seats)
}

/// Who meets whom, as a format decides it. With no opponent it is a bye.
pub(super) type Tie = (EntrantId, Option<EntrantId>);

pub(super) struct Place {
    pub slot: i64,
    pub third_place: bool,
    pub player: EntrantId,
    pub opponent: Option<EntrantId>,
}

impl Place {
    pub fn seat(self, referee: &Referee<'_>) -> Seat {
        let Self { slot, third_place, player, opponent } = self;
        let who = opponent.map_or(Seated::Bye(player), |opponent| Seated::Game(referee.meeting([player, opponent])));
        Seat { slot, third_place, who }
    }

    fn in_order(ties: Vec<Tie>) -> Vec<Self> {
        (0..).zip(ties).map(|(slot, (player, opponent))| Self { slot, third_place: false, player, opponent }).collect()
    }
}
