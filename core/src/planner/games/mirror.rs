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
        let table = row.players[0].entry.map(|_| row.place.of_the_table());
        let day = row.when.filter(|_| table.is_none()).map(|when| calendar.beginning(when).day);
        let own_seat = usize::from(row.owner_is_second);
        (someone(own_seat), someone(1 - own_seat), (day, table))
    });
    (opponent, owner, occasion) == other
}

/// Pairs off the mirrored rows of each date, one for one. What is left on both sides contradicts itself.
/// Gives each row of a dispute with one of the other side.
pub(super) fn pair_mirrored_rows(rows: &mut [Row], directory: &Directory) -> Vec<(usize, usize)> {
    let mut disputed = Vec::new();
    let people: Vec<[Someone; 2]> = rows.iter().map(|row| people(row, directory)).collect();
    let mut sides: HashMap<_, [VecDeque<usize>; 2]> = HashMap::new();
    for (index, row) in rows.iter().enumerate() {
        // A table's games are one event's, with a date or without.
        let table = row.read.players[0].entry.map(|_| row.read.place.of_the_table());
        // A date that lacks its year is one day all the same.
        let day =
            table.is_none().then(|| (row.day, row.read.rare().written_date.clone().filter(|_| row.day.is_none())));
        if day != Some((None, None)) || row.read.is_undated {
            let (pair, owner) = (unordered(people[index]), people[index][usize::from(row.read.owner_is_second)]);
            sides.entry((day, table, pair)).or_default()[usize::from(owner != pair[0])].push_back(index);
        }
    }
    for [these, mut those] in sides.into_values() {
        let mut unpaired = Vec::new();

        for this in these {
            let is_mirror = |&that: &usize| agree([&rows[this].read, &rows[that].read], [people[this], people[that]]);
            match those.iter().take(REACH).position(is_mirror).and_then(|position| those.remove(position)) {
                Some(that) => {
                    // The side that has the date is the one to keep.
                    let mut pair = unordered([this, that]);
                    pair.sort_by_key(|&index| rows[index].read.is_undated);
                    fold(rows, &people, pair);
                }
                None => unpaired.push(this),
            }
        }
        if let (Some(&this), Some(&that)) = (unpaired.first(), those.front()) {
            let disputes = unpaired.into_iter().map(|own| (own, that)).chain(those.into_iter().map(|own| (own, this)));
            for (own, other) in disputes {
                let line = rows[other].read.place.line;
                contradict(&mut rows[own], line);
                disputed.push((own, other));
            }
        }
    }
    disputed
}

/// Where one side of a game that is in has been mended and the other has not, the mended side may correct that game.
pub(super) fn point_disputes_to_their_games(rows: &mut [Row], earlier: &[Earlier], disputed: &[(usize, usize)]) {
    for &(own, other) in disputed {
        let known = rows[other].earlier.filter(|&index| earlier[index].known_row.stands() && !rows[other].is_only_like);
        let Some(index) = known.filter(|_| rows[own].is_unmatched() && rows[own].may_correct()) else { continue };
        let row = &mut rows[own];
        let is_only_the_dispute = row.problem.as_deref().is_some_and(|problem| {
            matches!(problem, Reason::NoDate) || problem.notice().hold() == Some(Hold::Contradiction)
        });
        (row.earlier, row.is_only_like) = (Some(index), true);
        let game = earlier[index].known_row.game_id.unwrap_or_default();
        row.decision =
            if is_only_the_dispute { Reason::Changed(game).into() } else { row.or_its_problem(Reason::Changed(game)) };
        row.read.rare_mut().doubt.take_if(|doubt| doubt.hold() == Some(Hold::Contradiction));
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
        && unless_both_differ(rows.map(|row| row.when.filter(|_| !row.is_undated).map(When::date).filter(|_| row.players[0].entry.is_some())))
        && unless_both_differ(rows.map(|row| row.rare().written_date.as_ref()))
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
    own.even = own.even.or(other.even);
    own.cross_out(other.rare().crossed_out);
    own.event = own.event.take().or(other.event.clone());
    if own.rare().note.is_none() && other.rare().note.is_some() {
        own.rare_mut().note.clone_from(&other.rare().note);
    }
    let of_the_mirror = mirror.problem.take().filter(|problem| **problem != Reason::NoDate);
    let crossed_out = row.read.rare().crossed_out.map(|crossing| Reason::CrossedOut(crossing, None).into());
    row.problem = crossed_out.or(row.problem.take()).or(of_the_mirror);
    mirror.decision = Decision::Mirror;
}

fn contradict(row: &mut Row, line: u32) {
    let message = text!(
        "This row and the opponent's, on line {line}, disagree about the game. Add the right one and ignore the other.",
        "この行と、相手の側から書いた{line}行目とで内容が食い違っています。正しい方の行だけを取り込んでください。"
    );
    row.problem.get_or_insert_with(|| Arc::new(Reason::Doubt(Hold::Contradiction.because(message.clone()))));
    // Kept with the draft, in case the row is first held for its names or its date.
    row.read.doubt(Hold::Contradiction, message);
}
