//! The two kinds of cross-table: a league's 星取表, and each player's rounds in a row.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;

use super::Overview;
use crate::handicap::{Color, Komi, Stones};
use crate::http::display::words;
use crate::model::{EntrantId, unordered};
use crate::points::result::Outcome;
use crate::text::{Language, text};
use crate::tournament::{Encounter, Format, Meeting, Standing};

/// A larger class fits neither a screen nor a sheet.
pub const LARGEST_GRID: usize = 40;

pub struct Grid<'a> {
    pub class: String,
    /// The seeded and then the strongest first, so that no cell moves as results come in. Empty for a class that is too large.
    pub rows: Vec<GridRow<'a>>,
}

pub struct GridRow<'a> {
    pub standing: &'a Standing,
    pub short_name: &'a str,
    /// `None` against themselves.
    pub cells: Vec<Option<GridCell>>,
}

pub struct GridCell {
    pub opponent: EntrantId,
    /// One to a game.
    pub marks: String,
    /// Of the game that they owe next, from the row's side. Between teams, the boards that each won.
    pub terms: Option<String>,
}

/// A player's game in one round.
#[derive(Clone, Default)]
pub struct RoundCell<'a> {
    pub marks: String,
    pub opponent: Cow<'a, str>,
}

impl Overview {
    pub fn grids(&self) -> Vec<Grid<'_>> {
        let (event, short_names) = (&self.event, self.short_names());
        let mut by_pair: HashMap<[EntrantId; 2], Vec<Encounter<'_>>> = HashMap::new();
        for encounter in event.encounters() {
            by_pair.entry(encounter.pair()).or_default().push(encounter);
        }
        let referee = event.referee(event.rounds_paired() + 1);
        let games_per_pair = event.settings().games_per_pair(Format::League).unwrap_or(1) as usize;
        let cell = |player: EntrantId, opponent: EntrantId| {
            let pair = unordered([player, opponent]);
            let encounters = by_pair.get(&pair).map_or(&[][..], Vec::as_slice);
            let at_a_table = encounters.iter().find(|encounter| encounter.game.is_none());
            let next = match at_a_table {
                Some(encounter) => encounter.pairing.and_then(|pairing| pairing.meeting()),
                None => (encounters.len() < games_per_pair).then(|| referee.meeting(pair)),
            };
            let marks = encounters.iter().map(|encounter| mark(encounter, player)).collect();
            let boards =
                Vec::from_iter(encounters.iter().filter_map(|encounter| self.boards(encounter, player))).join(" ");
            let terms = next.map(|meeting| short_terms(self.language(), &meeting, player));
            GridCell { opponent, marks, terms: if self.is_of_teams() { Some(boards) } else { terms } }
        };
        let mut grids = Vec::new();
        for class in self.standings_by_class() {
            let mut players: Vec<&Standing> = class.iter().filter(|_| class.len() <= LARGEST_GRID).collect();
            players.sort_by_key(|standing| {
                let points = Some(event.players[&standing.entrant].on_entry.points).filter(|_| !self.is_of_teams());
                (standing.seed.unwrap_or(i64::MAX), Reverse(points), standing.entrant)
            });
            let mut rows = Vec::new();
            for &standing in &players {
                let against = |other: &&Standing| {
                    (other.entrant != standing.entrant).then(|| cell(standing.entrant, other.entrant))
                };
                rows.push(GridRow {
                    standing,
                    short_name: short_names[&standing.entrant],
                    cells: players.iter().map(against).collect(),
                });
            }
            grids.push(Grid { class: self.class_name(&class[0].entrant), rows });
        }
        grids
    }

    /// Of a match between teams, once it has a result: those of this team first.
    fn boards(&self, encounter: &Encounter<'_>, team: EntrantId) -> Option<String> {
        let won =
            self.teams.as_ref().filter(|_| self.is_of_teams())?.boards_won(encounter.game.and(encounter.pairing)?.id);
        Some(if encounter.players.black == team {
            format!("{}–{}", won.black, won.white)
        } else {
            format!("{}–{}", won.white, won.black)
        })
    }

    /// The columns of the standings: the rounds so far, or for a sheet all that are planned.
    pub fn round_columns(&self, is_for_paper: bool) -> i64 {
        let (format, paired) = (self.event.format(), self.event.rounds_paired());
        match format {
            Format::League if self.event.has_teams() => paired,
            Format::League | Format::Season => 0,
            Format::Knockout => paired,
            _ if is_for_paper => self.event.settings().rounds(format).unwrap_or(1).max(paired),
            _ => paired,
        }
    }

    pub fn round_cells(&self) -> HashMap<(EntrantId, i64), RoundCell<'_>> {
        let (short_names, mut cells) = (self.short_names(), HashMap::<_, RoundCell<'_>>::new());
        for pairing in self.event.pairings.iter().filter(|pairing| pairing.white_id.is_none() || pairing.cancelled) {
            let opponent = match pairing.cancelled {
                true => text!("Cancelled", "中止").say(self.language()),
                false => self.word_for_no_opponent(&pairing.black_id, &pairing.round),
            };
            cells.extend(pairing.seated().map(|player| {
                ((player, pairing.round), RoundCell { marks: String::new(), opponent: opponent.clone().into() })
            }));
        }
        for encounter in self.event.encounters() {
            for (player, _, opponent) in encounter.sides() {
                let cell = cells.entry((player, encounter.round().unwrap_or(0))).or_default();
                cell.marks += mark(&encounter, player);
                let name = short_names[&opponent];
                cell.opponent =
                    self.boards(&encounter, player).map_or(name.into(), |boards| format!("{boards} {name}").into());
            }
        }
        cells
    }
}

fn mark(encounter: &Encounter<'_>, player: EntrantId) -> &'static str {
    let color = if encounter.players.black == player { Color::Black } else { Color::White };
    match encounter.game {
        None => "",
        Some(game) if game.outcome == Outcome::Forfeit => {
            words::mark(&game.outcome, &Some(game.winner == Some(player)))
        }
        Some(_) => words::result_mark(encounter.results[color], encounter.results[color.opposite()]),
    }
}

fn short_terms(language: Language, meeting: &Meeting, player: EntrantId) -> String {
    let is_black = meeting.players.black == player;
    let terms = match meeting.stones {
        _ if meeting.even => text!("even", "互先"),
        Stones::NONE if is_black => text!("B", "先"),
        Stones::NONE => text!("W", "向先"),
        stones if is_black => text!("B{stones}", "{stones}子"),
        stones => text!("W{stones}", "向{stones}子"),
    };
    let points = meeting.komi.points().abs();
    let komi = match meeting.komi.cmp(&Komi::ZERO) {
        std::cmp::Ordering::Equal => return terms.say(language),
        std::cmp::Ordering::Greater => text!("k{points}", "コミ{points}"),
        std::cmp::Ordering::Less => text!("k−{points}", "逆{points}"),
    };
    format!("{} {}", terms.get(language), komi.get(language))
}
