//! Pairing the next round, in any format.

use super::{Event, Format, Meeting, knockout, league, swiss, teams};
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
    /// A match needs each entrant in one of just two teams.
    NotTwoTeams,
}

impl Event {
    /// Why no further round can be added, whether by hand or not.
    pub fn impasse(&self) -> Option<Impasse> {
        let open = self.pairings.iter().filter(|pairing| pairing.is_open()).count();
        match self.settings().rounds(self.format()) {
            _ if self.format() == Format::Season => Some(Impasse::NoRounds),
            _ if open > 0 => Some(Impasse::ResultsMissing(open)),
            Some(rounds) if self.format() != Format::Knockout && self.rounds_paired() >= rounds => {
                Some(Impasse::AllPlayed(rounds))
            }
            _ if self.players.len() < 2 => Some(Impasse::TooFewPlayers),
            _ if self.classes().iter().all(|(_, class)| self.is_exhausted(class)) => Some(Impasse::FieldExhausted),
            _ => None,
        }
    }

    /// Whether no round will follow those that are paired, whatever their results.
    pub fn is_in_its_last_round(&self) -> bool {
        let classes = self.classes();
        match self.settings().rounds(self.format()) {
            _ if self.rounds_paired() == 0 => false,
            _ if self.format() == Format::Knockout => {
                classes.iter().all(|(_, class)| knockout::has_come_to_the_final(self, class))
            }
            Some(rounds) if self.rounds_paired() >= rounds => true,
            _ => classes.iter().all(|(_, class)| self.is_exhausted(class)),
        }
    }

    /// Whether a class has had all the rounds that its size allows. It then sits out those of the larger classes.
    pub fn is_exhausted(&self, class: &[EntrantId]) -> bool {
        match self.format() {
            Format::Swiss | Format::Mcmahon => self.rounds_paired() >= league::rounds_for(class.len()) as i64,
            Format::League => league::is_all_scheduled(self, class),
            Format::Knockout => knockout::is_decided(self, class),
            Format::Match => self.rounds_paired() >= teams::most_rounds(self, class),
            Format::Season => true,
        }
    }
}

/// In the order of the tables.
pub fn next_round(event: &Event) -> Result<Vec<Seat>, Impasse> {
    if let Some(impasse) = event.impasse() {
        return Err(impasse);
    }
    let round = event.rounds_paired() + 1;
    let referee = event.referee(round);
    let mut seats = Vec::new();
    for (_, class) in event.classes().into_iter().filter(|(_, class)| !event.is_exhausted(class)) {
        let places = match event.format() {
            Format::Knockout => knockout::pair(event, &class, round),
            Format::League => Place::in_order(league::pair(event, &class, round)),
            Format::Match => Place::in_order(teams::pair(event, &class, round)?),
            _ => Place::in_order(swiss::pair(event, &referee, &class, round)),
        };
        for Place { slot, third_place, player, opponent } in places {
            let who = match opponent {
                Some(opponent) => Seated::Game(referee.meeting([player, opponent])),
                None => Seated::Bye(player),
            };
            seats.push(Seat { slot, third_place, who });
        }
    }
    // A knockout must go on even if all but one have left.
    let is_a_walkover = event.format() == Format::Knockout && round > 1 && !seats.is_empty();
    if is_a_walkover || seats.iter().any(|seat| matches!(seat.who, Seated::Game(_))) {
        Ok(seats)
    } else {
        Err(Impasse::TooFewPlayers)
    }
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
    fn in_order(ties: Vec<Tie>) -> Vec<Self> {
        (0..).zip(ties).map(|(slot, (player, opponent))| Self { slot, third_place: false, player, opponent }).collect()
    }
}
