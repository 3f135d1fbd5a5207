//! Members' cards, a cross-table and a table of rounds have most games twice: once from each side.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use super::earlier::Earlier;
use super::row::{Decision, HeldGame, Row};
use crate::formats::{GameRow, Player};
use crate::model::{GameId, unordered};
use crate::names;
use crate::planner::{Directory, Person, Reason, hash};
use crate::points::calendar::{Calendar, When};
use crate::report::Hold;
use crate::text::text;

/// A pair meets only so often in a day, so a row's mirror is never further down the opponent's rows than this.
const REACH: usize = 100;

/// A player, known or not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Someone {
    Person(Person),
    Entrant(u16),
    Named(i64),
}

impl Someone {
    fn of(player: &Player, found: Option<Person>, directory: &Directory) -> Self {
        let person = || found.or_else(|| directory.find(&player.name, None).ok()?);
        let known = player.entry.map(Self::Entrant).or_else(|| person().map(Self::Person));
        known.unwrap_or_else(|| Self::Named(hash(&names::loose_key(&player.name))))
    }
}

fn people(row: &Row, directory: &Directory) -> [Someone; 2] {
    [0, 1].map(|seat| Someone::of(&row.read.players[seat], row.players.map(|players| players[seat]), directory))
}

/// Whether two held rows tell of one pair on one day, each from its own side.
pub fn are_opposite_sides(rows: [&HeldGame; 2], directory: &Directory, calendar: &Calendar) -> bool {
    let [(owner, opponent, occasion), other] = rows.map(|HeldGame { row, chosen, .. }| {
        let someone =
            |seat: usize| Someone::of(&row.players[seat], chosen[seat].map(|id| directory.current(id)), directory);
        let table = row.players[0].entry.map(|_| &row.place.file);
        let day = row.when.map(|when| calendar.beginning(when).day);
        let own_seat = usize::from(row.owner_is_second);
        (someone(own_seat), someone(1 - own_seat), (day, table))
    });
    (opponent, owner, occasion) == other
}

/// Pairs off the mirrored rows of each date, one for one. What is left on both sides contradicts itself.
pub(super) fn pair_mirrored_rows(rows: &mut [Row], directory: &Directory) {
    let people: Vec<[Someone; 2]> = rows.iter().map(|row| people(row, directory)).collect();
    let mut sides: HashMap<_, [VecDeque<usize>; 2]> = HashMap::new();
    for (index, row) in rows.iter().enumerate() {
        // A table's games are one event's, with a date or without.
        let table = row.read.players[0].entry.map(|_| row.read.place.file.clone());
        if row.day.is_some() || table.is_some() {
            let (pair, owner) = (unordered(people[index]), people[index][usize::from(row.read.owner_is_second)]);
            sides.entry((row.day, table, pair)).or_default()[usize::from(owner != pair[0])].push_back(index);
        }
    }
    for [these, mut those] in sides.into_values() {
        let mut unpaired = Vec::new();
        for this in these {
            let is_mirror = |&that: &usize| agree([&rows[this].read, &rows[that].read], [people[this], people[that]]);
            match those.iter().take(REACH).position(is_mirror).and_then(|position| those.remove(position)) {
                Some(that) => fold(rows, &people, unordered([this, that])),
                None => unpaired.push(this),
            }
        }
        if let (Some(&this), Some(&that)) = (unpaired.first(), those.front()) {
            let disputes = unpaired.into_iter().map(|own| (own, that)).chain(those.into_iter().map(|own| (own, this)));
            for (own, other) in disputes {
                let line = rows[other].read.place.line;
                contradict(&mut rows[own], line);
            }
        }
    }
}

/// The games of rows with a name that is no longer understood. Their mirrors may now look like new games.
pub(super) fn games_parted_from_mirrors(rows: &[Row], earlier: &[Earlier]) -> HashSet<GameId> {
    rows.iter().filter(|row| row.players.is_none()).filter_map(|row| earlier[row.earlier?].known_row.game_id).collect()
}

fn agree(rows: [&GameRow; 2], people: [[Someone; 2]; 2]) -> bool {
    fn unless_both_differ<T: PartialEq>([one, other]: [Option<T>; 2]) -> bool {
        one.zip(other).is_none_or(|(one, other)| one == other)
    }
    let [mine, theirs] = [0, 1].map(|side| {
        let winner = rows[side].result.winner().flatten().map(|seat| people[side][usize::from(seat)]);
        (rows[side].result.outcome(), winner)
    });
    mine == theirs
        && unless_both_differ([0, 1].map(|side| rows[side].colors_known.then_some(people[side][0])))
        && unless_both_differ(rows.map(|row| row.round))
        && unless_both_differ(rows.map(|row| row.when.filter(|when| !matches!(when, When::Day(_)))))
        && unless_both_differ(rows.map(|row| row.stones.map(|stones| stones.max(1))))
        // One card may count as received the komi that the other counts as given.
        && unless_both_differ(rows.map(|row| row.komi.map(|komi| komi.abs())))
        && unless_both_differ(rows.map(|row| row.board))
}

/// The first row takes what only the second says.
fn fold(rows: &mut [Row], people: &[[Someone; 2]], [first, second]: [usize; 2]) {
    let [row, mirror] = rows.get_disjoint_mut([first, second]).expect("a row is not its own mirror");
    if mirror.read.colors_known && !row.read.colors_known {
        let is_turned = people[first][1] == people[second][0];
        row.read.give_black_to(u8::from(is_turned));
        if let Some(players) = row.players.as_mut().filter(|_| is_turned) {
            players.reverse();
        }
    }
    let (own, other) = (&mut row.read, &mirror.read);
    own.stones = own.stones.or(other.stones);
    own.komi = own.komi.or(other.komi);
    own.board = own.board.or(other.board);
    own.rated &= other.rated;
    own.event = own.event.take().or(other.event.clone());
    if own.rare().note.is_none() && other.rare().note.is_some() {
        own.rare_mut().note.clone_from(&other.rare().note);
    }
    row.problem = row.problem.take().or(mirror.problem.take());
    mirror.decision = Decision::Mirror;
}

fn contradict(row: &mut Row, line: u32) {
    let message = text!(
        "This row and the opponent's, on line {line}, disagree about the game. Add the right one and ignore the other.",
        "この行と、相手の側から書いた{line}行目とで内容が食い違っています。正しい方の行だけを取り込んでください。"
    );
    row.problem.get_or_insert_with(|| Arc::new(Reason::Doubt(Hold::Contradiction.because(message.clone()))));
    // Kept with the draft, in case the row is first held for its names.
    row.read.doubt(Hold::Contradiction, message);
}
