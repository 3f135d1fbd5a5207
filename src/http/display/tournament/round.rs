//! A round's tables: by class, and where there are teams, by match.

use std::collections::HashMap;

use super::Overview;
use crate::handicap::Color;
use crate::http::display::words;
use crate::model::{EntrantId, MemberId, PairingId, unordered};
use crate::text::{term, text};
use crate::tournament::{Encounter, Format, Pairing, Score};

pub struct RoundOfAClass<'a> {
    /// Empty where there are no classes.
    pub heading: String,
    pub groups: Vec<Group<'a>>,
    /// The names of players, or of teams.
    pub byes: Vec<&'a str>,
}

/// A match of two teams, or else all the tables of a class.
#[derive(Default)]
pub struct Group<'a> {
    /// The teams, with the boards that each has won.
    pub heading: String,
    pub tables: Vec<Table<'a>>,
    /// Those who have an empty seat across from them.
    pub unopposed: Vec<EntrantId>,
}

pub struct Table<'a> {
    pub pairing: &'a Pairing,
    /// Its terms in words, unless it is cancelled.
    pub summary: String,
    /// Such as 主将, or that it is a second meeting.
    pub remarks: Vec<String>,
    /// Black, then White.
    pub sides: [Side<'a>; 2],
    results: Option<[Score; 2]>,
}

pub struct Side<'a> {
    pub entrant: EntrantId,
    pub member: MemberId,
    pub name: &'a str,
    pub team: &'a str,
    pub color: &'static str,
    pub has_won: bool,
}

impl Table<'_> {
    pub fn is_drawn(&self) -> bool {
        self.results == Some([Score::HALF; 2])
    }

    /// What a form that acts on it shows.
    pub fn about(&self) -> String {
        format!("entrant:{} entrant:{}", self.sides[0].entrant, self.sides[1].entrant)
    }
}

impl Overview {
    pub fn tables(&self, round: i64) -> Vec<Table<'_>> {
        let (results, repeats) = (self.event.results(), self.event.repeats_in(round));
        let played: HashMap<_, &Encounter<'_>> =
            results.iter().filter_map(|result| Some((result.pairing?.id, result))).collect();
        let mut tables = Vec::new();
        for (pairing, meeting) in self.event.round(round).filter_map(|pairing| Some((pairing, pairing.meeting()?))) {
            let encounter = played.get(&pairing.id);
            let players = encounter.map_or(meeting.players, |encounter| encounter.players);
            let side = |(color, name): (Color, &'static str)| Side {
                entrant: players[color],
                member: self.member(&players[color]),
                name: self.name(&players[color]),
                team: self.team(&players[color]),
                color: name,
                has_won: encounter.and_then(|encounter| encounter.winner()) == Some(players[color]),
            };
            let is_a_repeat = repeats.contains(&unordered(players.black_first().map(|player| self.competitor(player))));
            tables.push(Table {
                pairing,
                summary: if pairing.cancelled {
                    text!("Cancelled", "中止").say(self.language())
                } else {
                    meeting.terms().summary(self.language())
                },
                remarks: self.remarks_on(pairing, is_a_repeat),
                sides: [(Color::Black, "black"), (Color::White, "white")].map(side),
                results: encounter.map(|encounter| encounter.results.black_first()),
            });
        }
        tables
    }

    /// The player, or their team where teams are what is paired.
    fn competitor(&self, player: EntrantId) -> EntrantId {
        self.teams.as_ref().filter(|_| !self.is(Format::Match)).and_then(|teams| teams.team(player)).unwrap_or(player)
    }

    fn remarks_on(&self, pairing: &Pairing, is_a_repeat: bool) -> Vec<String> {
        let is_across_classes =
            pairing.seated().any(|player| self.event.class_of(player) != self.event.class_of(pairing.black_id));
        let remarks = [
            (pairing.third_place && self.teams.is_none(), term::THIRD_PLACE),
            (is_a_repeat && !self.is(Format::League), text!("Second meeting", "再戦")),
            (is_across_classes, text!("Across classes", "別クラスどうし")),
        ];
        // The boards of a `match` shift after its first round.
        let teams = self.teams.as_ref().filter(|_| !self.is(Format::Match) || pairing.round == 1);
        let board = teams
            .and_then(|teams| teams.position(pairing.id))
            .map(|position| words::board_in_a_team(self.language(), &position));
        board
            .into_iter()
            .chain(remarks.into_iter().filter(|(holds, _)| *holds).map(|(_, remark)| remark.say(self.language())))
            .collect()
    }

    pub fn round_by_class(&self, round: i64) -> Vec<RoundOfAClass<'_>> {
        let match_of = |pairing: &Pairing| self.teams.as_ref()?.match_of(pairing.id);
        let mut tables: HashMap<_, Vec<Table<'_>>> = HashMap::new();
        for table in self.tables(round) {
            tables.entry(self.event.class_of(table.pairing.black_id)).or_default().push(table);
        }
        let mut classes = Vec::new();
        for (name, class) in self.event.classes() {
            let (mut groups, mut byes) = (Vec::<(Option<PairingId>, Group<'_>)>::new(), Vec::new());
            for table in tables.remove(&name).unwrap_or_default() {
                let of_teams = match_of(table.pairing);
                match groups.iter_mut().rfind(|(own, _)| *own == of_teams) {
                    Some((_, group)) => group.tables.push(table),
                    None => groups.push((
                        of_teams,
                        Group { heading: self.match_heading(of_teams), tables: vec![table], unopposed: Vec::new() },
                    )),
                }
            }
            for bye in self.event.byes().filter(|bye| bye.round == round && self.event.class_of(bye.black_id) == name) {
                match groups.iter_mut().find(|(own, _)| own.is_some() && *own == match_of(bye)) {
                    Some((_, group)) => group.unopposed.push(bye.black_id),
                    None if self.teams.is_some() && !self.is(Format::Match) => byes.push(self.team(&bye.black_id)),
                    None => byes.push(self.name(&bye.black_id)),
                }
            }
            byes.dedup_by(|one, next| self.teams.is_some() && one == next);
            if !groups.is_empty() || !byes.is_empty() {
                let groups = groups.into_iter().map(|(_, group)| group).collect();
                classes.push(RoundOfAClass { heading: self.class_heading(class[0], round), groups, byes });
            }
        }
        classes
    }

    /// With the name of its round, where the classes' brackets differ in size.
    fn class_heading(&self, of_the_class: EntrantId, round: i64) -> String {
        let own = self.event.round_name(round, Some(of_the_class)).say(self.language());
        let class = self.class_name(&of_the_class);
        if own == self.round_name(&round) { class } else { format!("{class} {own}") }
    }

    /// That of the match which a table is part of. Empty where there are no teams.
    pub fn match_at(&self, table: &Table<'_>) -> String {
        self.match_heading(self.teams.as_ref().and_then(|teams| teams.match_of(table.pairing.id)))
    }

    fn match_heading(&self, of_teams: Option<PairingId>) -> String {
        let Some(teams) = &self.teams else { return String::new() };
        let pairing = teams.event.pairings.iter().find(|pairing| Some(pairing.id) == of_teams);
        let Some((pairing, sides)) = pairing.and_then(|pairing| Some((pairing, pairing.players()?))) else {
            return String::new();
        };
        let ([one, other], [won, lost]) =
            (sides.black_first().map(|team| teams.name(team)), teams.boards_won(pairing.id).black_first());
        let heading = match won + lost {
            Score::ZERO => text!("{one} v {other}", "{one} 対 {other}").say(self.language()),
            _ => format!("{one} {won} – {lost} {other}"),
        };
        if pairing.third_place { format!("{} {heading}", term::THIRD_PLACE.get(self.language())) } else { heading }
    }

    /// The players who have no opponent.
    pub fn byes(&self, round: i64) -> Vec<EntrantId> {
        self.event.byes().filter(|bye| bye.round == round).map(|bye| bye.black_id).collect()
    }

    pub fn word_for_a_bye(&self) -> String {
        match self.event.format() {
            Format::League | Format::Match => text!("Resting", "手空き").say(self.language()),
            _ => text!("Bye", "不戦勝").say(self.language()),
        }
    }

    /// For a player whose team has a match, and who has no opponent in it.
    pub fn word_for_an_empty_seat(&self) -> String {
        if self.is(Format::Match) {
            self.word_for_a_bye()
        } else {
            text!("Wins: the seat across is empty", "不戦勝（相手が欠員）").say(self.language())
        }
    }

    /// One of the two, as the player's round has it.
    pub fn word_for_no_opponent(&self, player: &EntrantId, round: &i64) -> String {
        let has_a_match = |teams: &crate::tournament::Teams| {
            teams.event.round(*round).any(|of_teams| {
                of_teams.white_id.is_some() && teams.team(*player).is_some_and(|team| of_teams.has(team))
            })
        };
        let is_a_forfeit =
            self.event.has_teams() && !self.is(Format::Match) && self.teams.as_ref().is_some_and(has_a_match);
        if is_a_forfeit { text!("Forfeit", "不戦勝").say(self.language()) } else { self.word_for_a_bye() }
    }
}
