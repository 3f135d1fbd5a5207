//! Who takes Black in a tournament's game, and on what terms.

use crate::points::handicaps::Handicaps;
use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU32;
use std::sync::OnceLock;

use super::{Event, Format, Score, colors, league};
use crate::handicap::{Board, Color, Formula, Komi, Name, Stones, System, Terms, Tradition};
use crate::model::{ByColor, EntrantId, unordered};
use crate::points::rules::CLUB_SYSTEM;

const HALF_A_POINT: Komi = Komi::from_halves(1);
/// In a larger class, colours are balanced a game at a time.
const LARGEST_LEAGUE_TO_PLAN: usize = 100;

/// Two players, with their colours and terms.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Meeting {
    pub players: ByColor<EntrantId>,
    /// Whether strength had no say in the colours.
    pub even: bool,
    pub stones: Stones,
    pub komi: Komi,
}

impl Meeting {
    pub fn terms(&self) -> Terms {
        if self.even { Terms::even(self.komi) } else { Terms::taking(self.stones, self.komi) }
    }
}

/// All that the terms of a round depend on, worked out once for its many pairs.
pub struct Referee<'a> {
    event: &'a Event,
    handicaps: Handicaps,
    scores: BTreeMap<EntrantId, Score>,
    /// Even games as White, less those as Black.
    color_balance: HashMap<EntrantId, i64>,
    /// For each pair, how often they have met and who last had Black.
    earlier: HashMap<[EntrantId; 2], (usize, EntrantId)>,
    /// In a league: who is to have Black when a pair first meets, if that game is even.
    planned_black: OnceLock<HashMap<[EntrantId; 2], EntrantId>>,
}

impl Event {
    /// For the games of a round, from those before it. A league's games outside any round come before every round.
    pub fn referee(&self, round: i64) -> Referee<'_> {
        let (mut color_balance, mut earlier) = (HashMap::new(), HashMap::new());
        for encounter in self.encounters().iter().filter(|encounter| encounter.round() < Some(round)) {
            let black = encounter.players.black;
            let (times, last_black) = earlier.entry(encounter.pair()).or_insert((0, black));
            *times += 1;
            *last_black = black;
            if encounter.pairing.map_or(encounter.stones == Stones::NONE, |pairing| pairing.even) {
                *color_balance.entry(black).or_default() -= 1;
                *color_balance.entry(encounter.players.white).or_default() += 1;
            }
        }
        Referee {
            event: self,
            handicaps: self.own_handicaps(),
            scores: self.scores_after(round - 1),
            color_balance,
            earlier,
            planned_black: OnceLock::new(),
        }
    }

    /// What a pair would play next: their open pairing, or else a game outside any round.
    pub fn next_meeting(&self, pair: [EntrantId; 2]) -> Meeting {
        let at_their_table = self.open_pairing(pair).and_then(|pairing| pairing.meeting());
        at_their_table.unwrap_or_else(|| self.referee(self.rounds_paired() + 1).meeting(pair))
    }

    /// With the tournament's komi and its cap on the stones.
    fn own_handicaps(&self) -> Handicaps {
        let mut handicaps = self.handicaps.clone();
        match &mut handicaps.system {
            System::Ranks(ranks) => ranks.even_komi = self.settings().komi,
            // What a formula may not give in stones, it gives in komi.
            System::Formula(Formula { max_stones, .. }) => {
                let cap = self.settings().max_stones.and_then(|stones| NonZeroU32::new(stones.max(1) as u32));
                *max_stones = cap.or(*max_stones);
            }
            System::Table(_) => {}
        }
        handicaps
    }
}

impl Referee<'_> {
    pub fn score(&self, player: EntrantId) -> Score {
        self.scores[&player]
    }

    pub fn have_met(&self, pair: [EntrantId; 2]) -> bool {
        self.times_met(pair) > 0
    }

    pub fn times_met(&self, pair: [EntrantId; 2]) -> usize {
        self.earlier.get(&unordered(pair)).map_or(0, |&(times, _)| times)
    }

    /// Whether an even game would leave one of the two further from a balance of colours.
    pub fn colors_clash(&self, [one, other]: [EntrantId; 2]) -> bool {
        self.balance(one) * self.balance(other) > 0 && self.meeting([one, other]).even
    }

    /// Where nothing else decides the colours, the first named takes Black.
    pub fn meeting(&self, [one, other]: [EntrantId; 2]) -> Meeting {
        let lead = self.lead([one, other]);
        let [weaker, stronger] = if lead > 0 { [other, one] } else { [one, other] };
        let earlier = self.earlier.get(&unordered([one, other]));
        let terms = self.terms_at(lead.unsigned_abs(), self.times_met([one, other]));
        let even = terms.name == Name::EVEN;
        let players = match earlier {
            _ if !even => ByColor::giving(terms.weaker_plays, weaker, stronger),
            Some(&(_, last_black)) if last_black == one => ByColor::giving(Color::White, one, other),
            None if self.is_due_white(one, other) => ByColor::giving(Color::White, one, other),
            _ => ByColor::giving(Color::Black, one, other),
        };
        let cap = self.event.settings().max_stones(self.event.format());
        let stones = cap.map_or(terms.stones, |cap| terms.stones.min(Stones::new(cap as u32)));
        Meeting { players, even, stones, komi: terms.komi }
    }

    /// A pairing that the organiser has given, with whatever it lacks. A `handicap` of 1 is Black with no stones.
    pub fn given(&self, players: ByColor<EntrantId>, handicap: Option<u32>, komi: Option<Komi>) -> Meeting {
        let (settings, is_mcmahon) = (self.event.settings(), self.event.format() == Format::Mcmahon);
        let level = Meeting { players, even: true, stones: Stones::NONE, komi: settings.komi };
        let due = match self.meeting(players.black_first()) {
            due if due.even => Meeting { players, ..due },
            due if due.players == players => due,
            _ => level,
        };
        let handicap_komi = if is_mcmahon { HALF_A_POINT } else { Komi::ZERO };
        let meeting = match handicap {
            None => due,
            Some(handicap) if handicap == due.stones.count() && !is_mcmahon => due,
            Some(0) => level,
            Some(handicap) => Meeting { players, even: false, stones: Stones::new(handicap), komi: handicap_komi },
        };
        match komi {
            Some(komi) if komi != meeting.komi => {
                let is_as_level = (meeting.stones, komi) == (level.stones, level.komi);
                Meeting {
                    even: is_as_level || Terms::of_a_game(meeting.stones, komi).name == Name::EVEN,
                    komi,
                    ..meeting
                }
            }
            _ => meeting,
        }
    }

    /// By how much the first is the stronger, in whatever the handicap goes by.
    fn lead(&self, pair: [EntrantId; 2]) -> i64 {
        if self.event.format() != Format::Mcmahon {
            return self.handicaps.lead(pair.map(|id| self.event.players[&id].strength));
        }
        let cap = self.event.steps_above_30k(self.event.settings().no_handicap_from);
        let [one, other] = pair.map(|id| self.score(id).rounded_down().min(cap));
        one - other
    }

    fn terms_at(&self, gap: u64, games_played: usize) -> Terms {
        let (event, settings) = (self.event, self.event.settings());
        let is_all_even = matches!(&self.handicaps.system, System::Ranks(ranks) if ranks.tradition == Tradition::Even);
        if event.format() != Format::Mcmahon {
            let board = Board::try_from(settings.board).unwrap_or_default();
            let cycle = self.handicaps.cycle(u32::try_from(gap).unwrap_or(u32::MAX), board);
            return cycle[games_played % cycle.len()];
        }
        let handicap = (gap as i64 - settings.handicap_less).min(settings.max_stones(Format::Mcmahon).unwrap_or(0));
        match u32::try_from(handicap) {
            Ok(handicap @ 1..) if !(is_all_even && settings.system != CLUB_SYSTEM) => {
                Terms::taking(Stones::new(handicap), HALF_A_POINT)
            }
            _ => Terms::even(settings.komi),
        }
    }

    /// In the first game of two who play even.
    fn is_due_white(&self, player: EntrantId, opponent: EntrantId) -> bool {
        let planned = self.planned_black.get_or_init(|| self.plan_the_colors()).get(&unordered([player, opponent]));
        planned.map_or(self.balance(opponent) > self.balance(player), |&black| black == opponent)
    }

    fn plan_the_colors(&self) -> HashMap<[EntrantId; 2], EntrantId> {
        let (event, mut plan) = (self.event, HashMap::new());
        if event.format() != Format::League || event.has_teams() {
            return plan;
        }
        for (_, class) in event.classes().iter().filter(|(_, class)| class.len() <= LARGEST_LEAGUE_TO_PLAN) {
            let mut balance: BTreeMap<_, _> = class.iter().map(|&player| (player, self.balance(player))).collect();
            let mut open_to_choice = Vec::new();
            for (pair, games) in league::games_left(event, class) {
                if self.terms_at(self.lead(pair).unsigned_abs(), self.times_met(pair)).name != Name::EVEN {
                    continue;
                }
                // A pair's games alternate, so only an odd one out changes the balance.
                match (self.earlier.get(&unordered(pair)), games % 2) {
                    (None, 0) => drop(plan.insert(unordered(pair), pair[0])),
                    (None, _) => open_to_choice.push(pair),
                    (Some(&(_, last_black)), odd) => {
                        for player in pair {
                            *balance.entry(player).or_default() += if player == last_black { odd } else { -odd };
                        }
                    }
                }
            }
            colors::even_out(&mut open_to_choice, balance);
            plan.extend(open_to_choice.into_iter().map(|pair| (unordered(pair), pair[0])));
        }
        plan
    }

    /// Even games as White, less those as Black.
    pub(super) fn balance(&self, player: EntrantId) -> i64 {
        self.color_balance.get(&player).copied().unwrap_or(0)
    }
}
