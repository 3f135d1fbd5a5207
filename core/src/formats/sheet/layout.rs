//! How the rows under a header are laid out: a game or a member to a row, several games to a row, or tables side by side.

use std::collections::{BTreeMap, HashMap};

use super::columns::Columns;
use super::field::Field;
use super::header::Header;
use super::headings::{GameNumber, Meaning, heading_key};
use crate::report::ImportKind;

type Known = Vec<(usize, Meaning)>;

#[derive(Debug, Clone)]
pub struct Layout {
    pub kind: ImportKind,
    /// One for each game or member that a row can hold.
    pub sets: Vec<Columns>,
}

impl Layout {
    pub fn of(header: &Header) -> Option<Self> {
        let known: Known = header.known().filter(|(_, meaning)| meaning.field != Field::Ignore).collect();
        let (unnumbered, numbered) = by_number(header, &known);
        let sets = match numbered_games(&unnumbered, numbered) {
            Some(games) => games,
            None => side_by_side(header, &unnumbered).unwrap_or_else(|| vec![Columns::new(&unnumbered, &[])]),
        };
        let is_only_names = || {
            let is_read =
                |index: &usize| !header.headings[*index].is_empty() && header.field_at(*index) != Some(Field::Ignore);
            let is_a_name =
                |index| matches!(header.field_at(index), Some(Field::Name | Field::Surname | Field::GivenName));
            sets[0].is_a_name() && (0..header.headings.len()).filter(is_read).all(is_a_name)
        };
        let kind = sets[0].kind().or_else(|| is_only_names().then_some(ImportKind::Roster))?;
        Some(Self { kind, sets })
    }

    pub fn is_by_rounds(&self) -> bool {
        self.sets.iter().all(|set| set.round().is_some())
    }
}

fn repeats(header: &Header, known: &Known) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for (index, _) in known {
        *counts.entry(heading_key(&header.headings[*index])).or_default() += 1;
    }
    counts
}

/// The columns that have no game's number, and the others by theirs. In `1回戦, 勝敗, 2回戦, 勝敗` a heading that
/// repeats goes with the number before it.
fn by_number(header: &Header, known: &Known) -> (Known, BTreeMap<u16, Known>) {
    let (mut unnumbered, mut numbered) = (Known::new(), BTreeMap::<u16, Known>::new());
    let (repeats, mut latest) = (repeats(header, known), None);
    for &(index, meaning) in known {
        latest = meaning.game.or(latest);
        let is_repeated = repeats[&heading_key(&header.headings[index])] > 1;
        match meaning.game.or(latest.filter(|_| is_repeated)) {
            Some(game) => numbered.entry(game.number()).or_default().push((index, meaning)),
            None => unnumbered.push((index, meaning)),
        }
    }
    (unnumbered, numbered)
}

/// `相手, 勝敗, 相手2, 勝敗2`, or `1回戦 相手, 1回戦 勝敗, …`.
fn numbered_games(unnumbered: &Known, numbered: BTreeMap<u16, Known>) -> Option<Vec<Columns>> {
    let first = Some(Columns::new(unnumbered, &[])).filter(|first| first.kind() == Some(ImportKind::Games));
    let is_shared = |field: Field| {
        let is_the_first_games =
            field.is_a_detail_of_one_game() || matches!(field, Field::Opponent | Field::Id | Field::Voided);
        !(field.tells_who_won() || (first.is_some() && is_the_first_games))
    };
    let shared: Known = unnumbered.iter().copied().filter(|(_, meaning)| is_shared(meaning.field)).collect();
    let is_a_game = |own: &&Known| {
        own.iter()
            .any(|(_, meaning)| meaning.field.names_a_person() || !matches!(meaning.game, Some(GameNumber::Bare(_))))
    };
    let mut games: Vec<Columns> = numbered.values().filter(is_a_game).map(|own| Columns::new(own, &shared)).collect();
    games.retain(|game| game.kind() == Some(ImportKind::Games));
    if games.is_empty() {
        return None;
    }
    let first = first.map(|mut first| {
        first.own.retain(|index| shared.iter().all(|(other, _)| other != index));
        first
    });
    Some(first.into_iter().chain(games).collect())
}

/// The same headings again, each time with a person's among them.
fn side_by_side(header: &Header, known: &Known) -> Option<Vec<Columns>> {
    let repeats = repeats(header, known);
    let key = |index: usize| heading_key(&header.headings[index]);
    let times = |index: usize| repeats[&key(index)];
    let people = known.iter().filter(|(_, meaning)| meaning.field.names_a_person());
    let tables = people.map(|(index, _)| times(*index)).max().filter(|&tables| tables > 1)?;
    let opening = key(known.iter().find(|(index, _)| times(*index) == tables)?.0);

    let (mut shared, mut own) = (Known::new(), Vec::<Known>::new());
    for &(index, meaning) in known {
        if key(index) == opening {
            own.push(Known::new());
        }
        let is_of_the_row = times(index) == 1 && (meaning.field.tells_when() || meaning.field == Field::Event);
        own.last_mut().filter(|_| !is_of_the_row).unwrap_or(&mut shared).push((index, meaning));
    }
    // What stands before the first table is the whole row's, unless it can be only one member's or one game's.
    let is_of_one = |field: Field| field.tells_who_won() || matches!(field, Field::Number | Field::Id);
    own[0].extend(shared.extract_if(.., |(_, meaning)| is_of_one(meaning.field)));
    let sets: Vec<Columns> = own.iter().map(|own| Columns::new(own, &shared)).collect();
    sets.iter().all(|set| set.kind() == sets[0].kind() && (set.kind().is_some() || set.is_a_name())).then_some(sets)
}
