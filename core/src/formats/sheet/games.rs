//! The games of a row.

use super::body::Body;
use super::cross_table;
use super::grid::Line;
use crate::formats::cells::marks::{self, Mark};
use crate::handicap::Color;
use crate::points::ranks::Ranks;
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::dates::{self, GameDate, GameDates};
use super::entrants::Entrants;
use super::field::Field;
use super::row::Row;
use super::terms;
use super::verdict::{self, Reading, Verdict};
use crate::formats::cells::person::Nobody;
use crate::formats::cells::{self, pattern, result};
use crate::formats::{Drafts, GameRow, Place, Player, Read, ReadOptions, Rejected};
use crate::report::Hold;
use crate::text::{excerpt, text};

pub struct Reader<'a> {
    body: &'a Body<'a>,
    options: &'a ReadOptions,
    reading: Reading,
    /// One for each set of columns.
    dates: Vec<GameDates>,
    /// In a table of entrants: each pair that has met, or each entrant's round that has been played.
    played: HashSet<(usize, usize)>,
    /// Half a cross-table may have the marks, and the other half their dates: by row and column.
    dates_without_marks: HashMap<(usize, usize), String>,
}

/// One of a row's games.
struct Slot<'a> {
    row: &'a Row<'a>,
    /// Of its set of columns.
    position: usize,
    opponent: Option<&'a str>,
    result: Option<&'a str>,
    /// In a table of entrants.
    mark: Option<&'a Mark>,
}

impl<'a> Reader<'a> {
    pub fn new(body: &'a Body<'a>, options: &'a ReadOptions) -> Self {
        let dates = vec![GameDates::default(); body.layout.sets.len()];
        Self {
            body,
            options,
            reading: Reading::of(body),
            dates,
            played: HashSet::new(),
            dates_without_marks: HashMap::new(),
        }
    }

    pub fn has_open_games(&self) -> bool {
        let entrants = self.body.entrants.as_ref().map_or(0, |entrants| entrants.all().len());
        let columns = self.body.layout.sets.len();
        self.played.len()
            < if self.body.header.cross_table.is_some() {
                columns * columns.saturating_sub(1) / 2
            } else {
                entrants * columns
            }
    }

    pub fn note_dates_without_marks(&mut self, line: &Line<'_>) {
        let Some(own) = self.body.entrants.as_ref().and_then(|entrants| entrants.on_line(line.number)) else { return };
        for set in &self.body.layout.sets {
            let cell = set.index(Field::Result).map(|column| line.cell(column));
            let dates = cell.filter(|cell| !result::has_a_mark(cell) && marks::has_only_dates(cell));
            self.dates_without_marks
                .extend(set.opponent.zip(dates).map(|(other, dates)| ((own, other), dates.to_owned())));
        }
    }

    fn own_date(&self, typed: &str, row: &Row<'_>) -> GameDate {
        let date = dates::read_text(typed, Some((row.line, true)), self.body.habits(self.options));
        GameDate { date: Some(date.ok_or_else(|| row.unreadable(Field::Result))), is_repeated: false }
    }

    pub fn forget_above(&mut self) {
        self.dates.fill(GameDates::default());
    }

    /// Drafts what the row has in one of its sets of columns.
    pub fn read(&mut self, row: &Row<'_>, position: usize, place: &Place, drafts: &mut Drafts) -> Read<()> {
        // First, because even a row that is no game may give the date of the rows below.
        let date = self.dates[position].next(row, self.body.habits(self.options));
        let own_entry = self.body.entrants.as_ref().and_then(|entrants| entrants.of(row));
        let is_one_of_several = self.body.layout.sets.len() > 1 || self.body.entrants.is_some();
        let is_diagonal = row.columns.opponent.is_some() && (own_entry.is_none() || own_entry == row.columns.opponent);
        let is_empty = (row.is_empty() && !self.reading.has_a_loss_by_formula(row)) || row.is_only_inherited();
        if is_diagonal || (is_one_of_several && is_empty) {
            return Ok(());
        }
        let (opponent, result) = row.opponent_and_result();
        let Some(cell) = result.filter(|_| row.columns.opponent.is_some()) else {
            self.played.extend(own_entry.filter(|_| result.is_some()).map(|own| (own, position)));
            let headings = row
                .columns
                .own
                .iter()
                .map(|&column| &row.header.headings[column])
                .take_while(|_| row.columns.game.is_some());
            let of_the_round =
                headings.flat_map(|heading| marks::dates_in(heading)).next().map(|typed| self.own_date(typed, row));
            let marks = result.filter(|result| result.len() > 3 && row.columns.has(Field::Game)).and_then(marks::read);
            let mark = marks.and_then(|marks| <[Mark; 1]>::try_from(marks).ok()).map(|[mark]| mark);
            let own_date = mark.as_ref().and_then(|mark| Some(self.own_date(mark.date.as_ref()?, row)));
            let result = mark.as_ref().map(|mark| mark.result.as_str()).or(result);
            let slot = Slot { row, position, opponent, result, mark: mark.as_ref() };
            return self.add(&slot, own_date.or(of_the_round).as_ref().unwrap_or(&date), place, drafts);
        };
        // A double round has both its results in one cell, and each may have its date.
        let opposite = row.columns.opponent.zip(own_entry).and_then(|place| self.dates_without_marks.get(&place));
        let cell = opposite.map_or_else(|| cell.to_owned(), |dates| format!("{cell} {dates}"));
        let results = marks::read(&cell).unwrap_or_else(|| vec![Mark { result: cell, ..Mark::default() }]);
        if !results.is_empty() {
            self.played
                .extend(own_entry.zip(row.columns.opponent).map(|(own, other)| (own.min(other), own.max(other))));
        }
        for mark in results.iter().filter(|mark| !cross_table::is_diagonal(&mark.result)) {
            let own_date = mark.date.as_ref().map(|typed| self.own_date(typed, row));
            let slot = Slot { row, position, opponent, result: Some(&mark.result), mark: Some(mark) };
            self.add(&slot, own_date.as_ref().unwrap_or(&date), place, drafts)?;
        }
        Ok(())
    }

    fn add(&self, slot: &Slot<'_>, date: &GameDate, place: &Place, drafts: &mut Drafts) -> Read<()> {
        let entrants = self.body.entrants.as_ref();
        let opponent = entrants.and_then(|entrants| Some(&entrants.all()[entrant_named(entrants, slot)?]));
        let crossing = slot.row.crossing().max(opponent.and_then(|opponent| opponent.crossing));
        let game = match self.game(slot, date, place, drafts) {
            Ok(mut game) => {
                game.cross_out(crossing);
                Ok(game)
            }
            Err(rejected) => Err(rejected.unless_crossed_out(crossing)),
        };
        drafts.add_game(place.clone(), game)
    }

    fn game(&self, slot: &Slot<'_>, date: &GameDate, place: &Place, drafts: &mut Drafts) -> Result<GameRow, Rejected> {
        let row = slot.row;
        let is_named = |field: &Field| row.text(*field).is_some();
        let pair = row.columns.pairs().find(|pair| pair.iter().all(is_named)).or(row.columns.pairs().next());
        let pair = pair.expect("a set of columns for a game has players");
        let players = self.players(slot, pair, drafts)?;
        if row.value(Field::Voided, cells::flag)? == Some(true) {
            return Err(Rejected::skipped(
                "voided",
                text!("The row is marked as voided.", "取り消しの印がある行です。"),
            ));
        }
        let entries = players.each_ref().map(|player| player.entry.map(usize::from));
        let Verdict { result, black, winner_name } = verdict::read(row, slot.result, pair, &players, self.reading)?;
        let mut game = GameRow::new(place.clone(), players, false, result).unless_pair_go()?;
        let by_its_mark = slot.mark.and_then(|mark| mark.color).map(|color| u8::from(color == Color::White));
        if let Some(black) = black.or(by_its_mark) {
            game.give_black_to(black);
        }
        take_date(&mut game, row, date)?;
        self.take_details(&mut game, slot, drafts)?;
        if let Some(name) = winner_name {
            game.rare_mut().winner_name = Some(drafts.share(&name));
        }
        if let (Some(entrants), [Some(own), Some(other)]) = (&self.body.entrants, entries)
            && entrants.names_another(other, slot.position, own)
        {
            let line = entrants.all()[other].line;
            game.doubt(
                Hold::Contradiction,
                text!(
                    "The opponent's row, on line {line}, has someone else in this round.",
                    "相手の行（{line}行目）では、この回戦の相手が別の方になっています。"
                ),
            );
        }
        Ok(game)
    }

    fn take_details(
        &self,
        game: &mut GameRow,
        Slot { row, position, mark, .. }: &Slot<'_>,
        drafts: &mut Drafts,
    ) -> Result<(), Rejected> {
        let terms = terms::read(row, self.options.komi_sign)?;
        game.stones = terms.stones;
        game.komi = terms.komi;
        game.even = terms.even;
        if let Some(handicap) = mark.and_then(|mark| mark.handicap.as_deref()) {
            (game.stones, game.even) =
                (cells::terms::handicap(handicap).map(|(stones, _)| stones), cells::terms::is_even(handicap));
        }
        drafts.has_bare_komi |= terms.is_bare;
        game.board = row.value(Field::Board, cells::terms::board)?;
        game.rated = row.value(Field::Rated, cells::flag)? != Some(false)
            && row.value(Field::Unrated, cells::tick)? != Some(true);
        game.teaching = row.value(Field::Teaching, cells::tick)?;
        let in_its_column = || pattern!("[0-9]+").find(&cells::plain(row.get(Field::Round)?))?.as_str().parse().ok();
        game.round = row.columns.round().or_else(in_its_column);
        game.event = row.words(Field::Event).map(|event| drafts.share(event));
        if let Some(id) = row.get(Field::Id).map(cells::label) {
            let is_the_rows =
                *position > 0 && !row.columns.own.contains(&row.columns.index(Field::Id).unwrap_or_default());
            game.rare_mut().id = Some(if is_the_rows { format!("{id}/{}", position + 1) } else { id.to_owned() });
        }
        if let Some(note) = row.words(Field::Note) {
            game.rare_mut().note = Some(note.to_owned());
        }
        Ok(())
    }

    fn players(&self, slot: &Slot<'_>, pair: [Field; 2], drafts: &mut Drafts) -> Result<[Player; 2], Rejected> {
        let row = slot.row;
        let entrants = self.body.entrants.as_ref();
        let opponent = entrants.and_then(|entrants| entrant_named(entrants, slot));
        let cell = |field| match (field, entrants.zip(opponent)) {
            (Field::Name, _) => row.name(),
            (Field::Opponent, Some((entrants, place))) => Some(Cow::Borrowed(entrants.all()[place].name.as_str())),
            (Field::Opponent, None) => slot.opponent.map(Cow::Borrowed),
            _ => row.text(field).map(Cow::Borrowed),
        };
        let cells = pair.map(cell);
        let [first, second] =
            two_people(cells.each_ref().map(|cell| cell.as_deref().map(cells::label)), slot, pair, drafts)?;
        let Some(entrants) = entrants else {
            return Ok([(pair[0], first), (pair[1], second)]
                .map(|(field, name)| player(row, field, name, &self.options.ranks, drafts)));
        };
        if opponent.is_none() && entrants.is_numbered() && cells::entry_number(second).is_some() {
            let number = excerpt(second);
            let message = text!("No other row has the number {number}.", "{number}番の参加者がほかの行にいません。");
            return Err(Rejected::invalid("missing_player", message));
        }
        let mut entrant = |name: &str, place: Option<usize>| {
            let entrant = place.map(|place| &entrants.all()[place]);
            Player {
                name: drafts.share(name),
                rank: entrant.and_then(|entrant| self.options.ranks.recall(&entrant.rank?.to_string()).ok()),
                points: entrant.and_then(|entrant| entrant.points),
                entry: place.and_then(|place| place.try_into().ok()),
                ..Player::default()
            }
        };
        Ok([entrant(first, entrants.of(row)), entrant(second, opponent)])
    }
}

fn entrant_named(entrants: &Entrants, slot: &Slot<'_>) -> Option<usize> {
    slot.row.columns.opponent.or_else(|| {
        let cell = slot.opponent?;
        if cells::entry_number(cell).is_some() { entrants.with_number(cell) } else { entrants.called(cell) }
    })
}

/// Both names, or why the row is no game between two people.
fn two_people<'a>(
    cells: [Option<&'a str>; 2],
    slot: &Slot<'_>,
    pair: [Field; 2],
    drafts: &mut Drafts,
) -> Result<[&'a str; 2], Rejected> {
    let mut names = [None; 2];
    for (name, cell) in names.iter_mut().zip(cells) {
        match cell.map(|cell| (cell, drafts.nobody(cell))) {
            Some((cell, None)) => *name = Some(cell),
            Some((cell, Some(Nobody::Error))) => return Err(Rejected::error_for_a_name(cell)),
            Some((_, Some(Nobody::Absent))) => return Err(Rejected::bye()),
            Some((_, Some(Nobody::Total))) => return Err(Rejected::total()),
            Some((_, Some(Nobody::Blank))) | None => {}
        }
    }
    let has_result = slot.result.is_some() || (pair[0] != Field::Winner && slot.row.get(Field::Winner).is_some());
    match names {
        [Some(first), Some(second)] => Ok([first, second]),
        _ if slot.result.is_some_and(result::is_bye) => Err(Rejected::bye()),
        [None, None] if has_result => Err(Rejected::no_players().into_invalid()),
        [None, None] => Err(Rejected::no_players()),
        _ if pair[0] != Field::Winner && !has_result => Err(Rejected::bye()),
        _ => Err(Rejected::one_player()),
    }
}

/// A rank or points here serve only to start a new member, so what cannot be read is simply not used.
fn player(row: &Row<'_>, field: Field, name: &str, ranks: &Ranks, drafts: &mut Drafts) -> Player {
    let cell = |strength| row.text_at(row.columns.strength_of(field, strength));
    Player {
        name: drafts.share(name),
        rank: cell(Field::Rank).and_then(|rank| ranks.recall(rank).ok()),
        points: cell(Field::Points).and_then(cells::whole_number),
        ..Player::default()
    }
}

fn take_date(game: &mut GameRow, row: &Row<'_>, GameDate { date, is_repeated }: &GameDate) -> Result<(), Rejected> {
    match date.clone().transpose()? {
        Some(Ok(when)) => game.when = Some(dates::with_time(when, row)?),
        Some(doubt) => dates::give(game, doubt),
        None => {}
    }
    if *is_repeated && game.when.is_some() {
        let message =
            text!("The date is blank, so the one above was taken.", "日付が空欄のため、上の行と同じ日付にしました。");
        game.warn("date_repeated", message);
    }
    Ok(())
}
