//! A row of a sheet of games.

use std::sync::Arc;

use super::headings::Field;
use super::row::Row;
use super::survey::{Dated, Survey};
use super::verdict::{self, Verdict};
use crate::formats::cells::result::{self, ResultCell};
use crate::formats::cells::{self, compact, date, pattern, terms};
use crate::formats::{Drafts, GameRow, KomiSign, Player, Rejected};
use crate::handicap::Komi;
use crate::points::calendar::When;
use crate::report::Status;
use crate::text::text;

const DASHES: [&str; 5] = ["-", "--", "ー", "－", "―"];

/// Keeps what a ditto mark or a blank date refers to.
pub struct Reader<'a> {
    survey: &'a Survey,
    blank_date_repeats: bool,
    date_above: Option<Result<Dated, Rejected>>,
    players_above: [Option<Arc<str>>; 2],
    event_above: Option<Arc<str>>,
}

impl<'a> Reader<'a> {
    pub fn new(survey: &'a Survey, blank_date_repeats: bool) -> Self {
        Self { survey, blank_date_repeats, date_above: None, players_above: [None, None], event_above: None }
    }

    pub fn read(&mut self, row: &Row<'_>, drafts: &mut Drafts) -> Result<GameRow, Rejected> {
        // First, because even a row that is no game may give the date or event of the rows below.
        let (date, date_was_blank) = self.date(row);
        let event = repeatable(row.text(Field::Event), &mut self.event_above, drafts);
        let layout = row.columns.layouts().find(|layout| layout.iter().all(|&field| row.text(field).is_some()));
        let layout = layout.or(row.columns.players()).expect("a sheet of games has players");
        let players = self.players(row, layout, drafts)?;
        if row.value(Field::Voided, cells::flag)? == Some(true) {
            return Err(Rejected::skipped(
                "voided",
                text!("The row is marked as voided.", "取り消しの印がある行です。"),
            ));
        }

        let Verdict { result, black, winner_name } = verdict::read(row, layout, &players, self.survey)?;
        let mut game = GameRow::new(row.line.into(), players, false, result).unless_pair_go()?;
        black.into_iter().for_each(|black| game.give_black_to(black));
        match date.transpose()? {
            Some(Ok(when)) => game.when = Some(with_time(when, row)?),
            Some(Err(doubt)) => game.rare_mut().doubt = Some(Box::new(doubt)),
            None => {}
        }
        if date_was_blank && game.when.is_some() {
            game.warn(
                "date_repeated",
                text!(
                    "The date is blank, so the one above was taken.",
                    "日付が空欄のため、上の行と同じ日付にしました。"
                ),
            );
        }
        (game.stones, game.komi) = self.terms(row, drafts)?;
        game.board = row.value(Field::Board, terms::board)?;
        game.rated = row.value(Field::Rated, cells::flag)?.unwrap_or(true);
        game.round = row
            .get(Field::Round)
            .and_then(|round| pattern!("[0-9]+").find(&cells::plain(round))?.as_str().parse().ok());
        game.event = event;

        let (id, note) = (row.get(Field::Id).map(cells::label), row.text(Field::Note));
        if id.is_some() || note.is_some() || winner_name.is_some() {
            let rare = game.rare_mut();
            (rare.id, rare.note) = (id.map(str::to_owned), note.map(str::to_owned));
            rare.winner_name = winner_name.map(|name| drafts.share(name));
        }
        Ok(game)
    }

    fn date(&mut self, row: &Row<'_>) -> (Option<Result<Dated, Rejected>>, bool) {
        match [Field::PlayedAt, Field::Date].into_iter().find_map(|field| Some((field, row.get(field)?))) {
            Some((_, cell)) if cells::is_ditto(cell) => (self.date_above.clone(), false),
            Some((field, _)) => {
                let date = self.survey.date(row, field).transpose();
                // The row below has the same day, not the same minute.
                self.date_above = date.clone().map(|date| date.map(|date| date.map(without_time)));
                (date, false)
            }
            None => (self.date_above.clone().filter(|_| self.blank_date_repeats), true),
        }
    }

    fn players(&mut self, row: &Row<'_>, layout: [Field; 2], drafts: &mut Drafts) -> Result<[Player; 2], Rejected> {
        let name = |field| row.text(field).map(cells::label).filter(|name| !DASHES.contains(name));
        let names = [0, 1].map(|seat| repeatable(name(layout[seat]), &mut self.players_above[seat], drafts));
        let [first, second] = match names {
            [None, None] if [Field::Result, Field::Winner].into_iter().all(|field| row.get(field).is_none()) => {
                return Err(Rejected::no_players());
            }
            _ if names.iter().flatten().any(|name| is_bye_name(name)) => return Err(Rejected::bye()),
            [Some(first), Some(second)] => [first, second],
            _ if row.get(Field::Result).is_some_and(is_bye) => return Err(Rejected::bye()),
            [None, None] => return Err(Rejected(Status::Invalid, Rejected::no_players().1)),
            _ if layout[0] != Field::Winner
                && [Field::Result, Field::Winner].into_iter().all(|field| row.get(field).is_none()) =>
            {
                return Err(Rejected::bye());
            }
            _ => return Err(Rejected::one_player()),
        };
        Ok([player(row, layout[0], first), player(row, layout[1], second)])
    }

    fn terms(&self, row: &Row<'_>, drafts: &mut Drafts) -> Result<(Option<i32>, Option<Komi>), Rejected> {
        let stones = row.value(Field::Stones, terms::handicap)?;
        // Beside a column of stones, 手合 may be a cycle's name, which says nothing of this game.
        let stones = if stones.is_some() { stones } else { row.value(Field::Handicap, terms::handicap)? };
        let komi_in_handicap = || stones?.1.or_else(|| terms::handicap(row.get(Field::Handicap)?)?.1);
        let komi = row.value(Field::Komi, terms::komi)?.or_else(komi_in_handicap);
        let komi = komi.map(|cell| {
            drafts.has_bare_komi |= cell.is_bare;
            if cell.is_bare && self.survey.komi_sign == Some(KomiSign::WhiteGives) { -cell.komi } else { cell.komi }
        });
        Ok((stones.map(|(stones, _)| stones), komi))
    }
}

fn is_bye(cell: &str) -> bool {
    result::read(cell) == Some(ResultCell::Bye) || compact(cell).starts_with("不戦")
}

fn is_bye_name(name: &str) -> bool {
    name.len() <= 9 && (name.eq_ignore_ascii_case("bye") || (!name.is_ascii() && is_bye(name)))
}

/// Whether a name in a column of players would be read as that name.
pub fn reads_as_name(name: &str) -> bool {
    !(DASHES.contains(&name) || is_bye_name(name) || cells::is_ditto(name) || cells::label(name) != name)
}

/// A cell's text, or for a ditto mark the text above.
fn repeatable(cell: Option<&str>, above: &mut Option<Arc<str>>, drafts: &mut Drafts) -> Option<Arc<str>> {
    if !cell.is_some_and(cells::is_ditto) {
        *above = cell.map(|text| drafts.share(text));
    }
    above.clone()
}

/// A rank or points here serve only to start a new member, so what cannot be read is simply not used.
fn player(row: &Row<'_>, field: Field, name: Arc<str>) -> Player {
    let [rank, points] = match field {
        Field::Black => [Field::BlackRank, Field::BlackPoints].map(|own| row.columns.index(own)),
        Field::White => [Field::WhiteRank, Field::WhitePoints].map(|own| row.columns.index(own)),
        _ => [None; 2],
    };
    let cell = |own: Option<usize>, general| {
        row.text_at(own.or_else(|| row.columns.has(general).then(|| row.columns.beside(field, general))?))
    };
    let rank = cell(rank, Field::Rank).and_then(|rank| rank.parse().ok());
    Player { name, pin: None, rank, points: cell(points, Field::Points).and_then(cells::whole_number) }
}

fn without_time(when: When) -> When {
    match when {
        When::Local(local) => When::Day(local.date()),
        other => other,
    }
}

fn with_time(when: When, row: &Row<'_>) -> Result<When, Rejected> {
    let When::Day(day) = when else { return Ok(when) };
    date::at_time(day, row.value(Field::Time, date::time_of_day)?).ok_or_else(|| row.unreadable(Field::Time))
}
