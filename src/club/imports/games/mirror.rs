//! A sheet typed up from members' cards has most games twice: once from each side.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Fate, Plan};
use crate::club::imports::hash;
use crate::club::imports::report::Remark;
use crate::formats::GameRow;
use crate::model::{GameId, MemberId, unordered};
use crate::names;
use crate::points::calendar::When;
use crate::points::result::Outcome;
use crate::text::text;

impl Plan {
    /// Pairs off the mirrored rows of each date, one for one. What is left on both sides contradicts itself.
    pub(super) fn pair_mirrored_rows(&mut self) {
        let mut sides: HashMap<_, [Vec<usize>; 2]> = HashMap::new();
        for (index, row) in self.rows.iter().enumerate().filter(|(_, row)| row.when.is_some()) {
            let [one, other] = self.people(index);
            let owner = if row.owner_is_second { other } else { one };
            let pair = unordered([one, other]);
            sides.entry((self.items[index].day, pair)).or_default()[usize::from(owner != pair[0])].push(index);
        }
        for [these, mut those] in sides.into_values().filter(|sides| sides.iter().all(|side| !side.is_empty())) {
            let mut unpaired = Vec::new();
            for this in these {
                match those.iter().position(|&that| self.agree(this, that)).map(|position| those.remove(position)) {
                    Some(that) => self.fold(this.min(that), this.max(that)),
                    None => unpaired.push(this),
                }
            }
            if let (Some(&this), Some(&that)) = (unpaired.first(), those.first()) {
                for index in unpaired {
                    self.contradict(index, that);
                }
                for index in those {
                    self.contradict(index, this);
                }
            }
        }
    }

    /// The games of rows with a name that is no longer understood. Their mirrors may now look like new games.
    pub(super) fn games_parted_from_mirrors(&self) -> HashSet<GameId> {
        let unknown = (0..self.items.len()).filter(|&index| self.items[index].players.is_none());
        unknown.filter_map(|index| self.binding_of(index)?.game_id).collect()
    }

    /// The members, or where they are unknown something that stands for their names.
    fn people(&self, index: usize) -> [MemberId; 2] {
        let stand_in = |name: &str| {
            self.directory.find(name, None).ok().flatten().unwrap_or_else(|| MemberId(hash(&names::loose_key(name))))
        };
        self.items[index]
            .players
            .unwrap_or_else(|| self.rows[index].players.each_ref().map(|player| stand_in(&player.name)))
    }

    fn agree(&self, one: usize, other: usize) -> bool {
        fn unless_both_differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
            one.zip(other).is_none_or(|(one, other)| one == other)
        }
        let said = |index: usize| -> (&GameRow, (Outcome, Option<MemberId>), Option<MemberId>) {
            let (row, people) = (&self.rows[index], self.people(index));
            let winner = row.result.winner().flatten().map(|seat| people[usize::from(seat)]);
            (row, (row.result.outcome(), winner), row.colors_known.then_some(people[0]))
        };
        let ((mine, my_result, my_black), (theirs, their_result, their_black)) = (said(one), said(other));
        let stones = |row: &GameRow| row.stones.map(|stones| stones.max(1));
        // One card may count as received the komi that the other counts as given.
        let komi = |row: &GameRow| row.komi.map(|komi| komi.abs());
        let time = |row: &GameRow| row.when.filter(|when| !matches!(when, When::Day(_)));
        my_result == their_result
            && unless_both_differ(mine.round, theirs.round)
            && unless_both_differ(time(mine), time(theirs))
            && unless_both_differ(my_black, their_black)
            && unless_both_differ(stones(mine), stones(theirs))
            && unless_both_differ(komi(mine), komi(theirs))
            && unless_both_differ(mine.board, theirs.board)
    }

    /// The first row takes what only the second says.
    fn fold(&mut self, first: usize, second: usize) {
        let (mirror, black) = (self.rows[second].clone(), self.people(second)[0]);
        let seat = u8::from(self.people(first)[1] == black);
        let row = &mut self.rows[first];
        if mirror.colors_known && !row.colors_known {
            row.give_black_to(seat);
            if let Some(players) = self.items[first].players.as_mut().filter(|_| seat == 1) {
                players.reverse();
            }
        }
        (row.stones, row.komi, row.board) =
            (row.stones.or(mirror.stones), row.komi.or(mirror.komi), row.board.or(mirror.board));
        row.rated &= mirror.rated;
        if row.rare().note.is_none() && mirror.rare().note.is_some() {
            row.rare_mut().note.clone_from(&mirror.rare().note);
        }
        row.event = row.event.take().or(mirror.event);
        self.items[first].problem = self.items[first].problem.take().or(self.items[second].problem.take());
        self.items[second].fate = Fate::Mirror;
    }

    fn contradict(&mut self, index: usize, other: usize) {
        let line = self.rows[other].place.line;
        let message = text!(
            "This row and line {line}, from the opponent's card, disagree about the game. Add the right one and ignore the other.",
            "この行と、相手のカードから写した{line}行目とで内容が食い違っています。正しい方を追加し、もう一方は無視してください。"
        );
        self.items[index].problem.get_or_insert(Arc::new(Remark::held("contradiction", message.clone())));
        // Kept with the draft, in case the row is first held for its names.
        self.rows[index].doubt("contradiction", message);
    }
}
