//! The European Go Database's tournament table, in which every game stands twice: once in each player's row.

use crate::formats::cells::result;
use std::collections::HashMap;

use jiff::civil::Date;

use super::cells::date::{self, DateCell};
use super::cells::{pattern, terms};
use super::draft::check_row_count;
use super::{Drafts, GameRow, Player, Read, Rejected, formats_read};
use crate::formats::cells::person;
use crate::handicap::{Color, Komi, Rank};
use crate::points::calendar::When;
use crate::points::result::GameResult;
use crate::report::Hold;
use crate::text::{excerpt, text};

const MOST_STONES: i32 = 9;

const MOST_SCORES: usize = 12;

#[derive(Default)]
struct Tournament {
    event: Option<String>,
    days: Option<(Date, Date)>,
    /// The `N` of `hN`: a bare cell's handicap is the gap in ranks less this.
    reduction: Option<i32>,
    komi: Option<Komi>,
}

struct Entrant<'a> {
    line: u32,
    place: Option<usize>,
    player: Player,
    /// All that follows the rank: the rounds, with scores before or after them.
    words: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
struct Cell {
    opponent: usize,
    mark: char,
    forfeit: bool,
    color: Option<Color>,
    handicap: Option<i32>,
}

pub fn is_likely(text: &str) -> bool {
    let rows = lines(text).filter_map(|(line, text)| entrant(line, text)).take(2);
    rows.filter(|row| row.words.iter().any(|word| cell(word).is_some())).count() == 2
}

pub fn read(text: &str, file_name: Option<&str>) -> Read<Drafts> {
    let (mut drafts, mut entrants) = (Drafts::default(), Vec::new());
    for (line, text) in lines(text) {
        match entrant(line, text) {
            Some(entrant) => entrants.push(entrant),
            None => drafts.add_game(line.into(), Err(bad_row(text)))?,
        }
        check_row_count(entrants.len())?;
    }
    tell_apart(entrants.iter_mut().map(|entrant| &mut entrant.player));
    let places: HashMap<usize, usize> =
        entrants.iter().enumerate().filter_map(|(index, row)| Some((row.place?, index))).collect();
    // Where places are shared or left out, a cell counts rows.
    let index_of = |place: usize| {
        if places.len() == entrants.len() {
            places.get(&place).copied()
        } else {
            place.checked_sub(1).filter(|&index| index < entrants.len())
        }
    };
    let (rounds, scores) = find_rounds(&entrants, &index_of);
    if rounds == 0 {
        return Err(
            text!("The file has no rows of an EGD table.", "EGD の表の行が見つかりません。").then(&formats_read())
        );
    }
    let tournament = Tournament::read(text, file_name)?;
    let word = |index: usize, round: usize| {
        (entrants[index].words.len() + round).checked_sub(rounds + scores).map(|at| entrants[index].words[at])
    };

    for round in 0..rounds {
        for (index, row) in entrants.iter().enumerate() {
            let Some(own_word) = word(index, round) else {
                if round == 0 {
                    drafts.add_game(row.line.into(), Err(bad_row(&row.player.name)))?;
                }
                continue;
            };
            let game = match cell(own_word) {
                None => Err(bad_row(own_word)),
                Some(Cell { opponent: 0, mark: '+', .. }) => Err(Rejected::bye()),
                Some(Cell { opponent: 0, .. }) => continue,
                Some(own) => match index_of(own.opponent).filter(|&other| other != index) {
                    None => Err(bad_row(own_word)),
                    Some(other) => {
                        let their_word = word(other, round).unwrap_or_default();
                        let theirs = cell(their_word).filter(|theirs| index_of(theirs.opponent) == Some(index));
                        if theirs.is_some() && other < index {
                            continue;
                        }
                        tournament.game([row, &entrants[other]], own, theirs, &mut drafts).map(|(mut game, agrees)| {
                            game.round = u16::try_from(round + 1).ok();
                            if !agrees {
                                let (own, theirs, line) =
                                    (excerpt(own_word), excerpt(their_word), entrants[other].line);
                                game.doubt(
                                    Hold::Contradiction,
                                    text!(
                                        "The cell {own} disagrees with {theirs} on line {line}.",
                                        "この行の {own} が、{line}行目の {theirs} と食い違っています。"
                                    ),
                                );
                            }
                            game
                        })
                    }
                },
            };
            drafts.add_game(row.line.into(), game)?;
        }
    }
    Ok(drafts)
}

/// How many rounds there are, and how many columns of scores follow them. A score can look like a cell and a spoiled
/// cell like none, so the rows vote on each column, from the right.
fn find_rounds(entrants: &[Entrant<'_>], index_of: &dyn Fn(usize) -> Option<usize>) -> (usize, usize) {
    let is_a_round = |from_the_right: usize| {
        let cells: Vec<Option<Cell>> =
            entrants.iter().map(|row| cell(row.words.iter().rev().nth(from_the_right)?)).collect();
        let is_answered = |(index, own): (usize, &Option<Cell>)| match own {
            Some(Cell { opponent: 0, .. }) => true,
            Some(own) => index_of(own.opponent).is_some_and(|other| {
                other != index && cells[other].and_then(|theirs| index_of(theirs.opponent)) == Some(index)
            }),
            None => false,
        };
        // `1=` is also a score of 1½, and no other cell of a column of scores has a sign.
        let has_a_sign = cells.iter().flatten().any(|cell| cell.mark != '=');
        let is_mostly_cells = 2 * cells.iter().flatten().count() >= entrants.len();
        !cells.is_empty() && is_mostly_cells && (has_a_sign || cells.iter().enumerate().all(is_answered))
    };
    let scores = (0..MOST_SCORES).find(|&column| is_a_round(column)).unwrap_or(0);
    ((scores..).take_while(|&column| is_a_round(column)).count(), scores)
}

/// Numbers a table's players, and takes away a PIN that two of them have.
pub(super) fn tell_apart<'a>(players: impl Iterator<Item = &'a mut Player>) {
    let players: Vec<&mut Player> = players.collect();
    let mut holders: HashMap<u32, usize> = HashMap::new();
    for pin in players.iter().filter_map(|player| player.pin) {
        *holders.entry(pin).or_default() += 1;
    }
    for (place, player) in players.into_iter().enumerate() {
        player.entry = place.try_into().ok();
        player.pin.take_if(|pin| holders[pin] > 1);
    }
}

impl Tournament {
    fn read(text: &str, file_name: Option<&str>) -> Read<Self> {
        let by_extension = file_name.and_then(|name| name.to_ascii_lowercase().rsplit_once(".h")?.1.parse::<u8>().ok());
        let mut tournament = Self { reduction: by_extension.map(i32::from), ..Self::default() };
        for found in pattern!(r"\b(EV|DT|HA|KM)\[([^\]\r\n]+)\]").captures_iter(text) {
            let (whole, [name, value]) = found.extract();
            let unreadable = || {
                let whole = excerpt(whole);
                text!("{whole} in the table's header cannot be read.", "表の先頭の {whole} を読み取れません。")
            };
            match name {
                "EV" => tournament.event = Some(value.trim().to_owned()),
                "DT" => tournament.days = Some(days(value).ok_or_else(unreadable)?),
                "HA" => {
                    tournament.reduction = Some(
                        value.trim().trim_start_matches(['h', 'H']).parse::<u8>().map_err(|_| unreadable())?.into(),
                    )
                }
                _ => tournament.komi = Some(terms::komi(value).ok_or_else(unreadable)?.komi),
            }
        }
        Ok(tournament)
    }

    /// The game by the first player's cell, and whether the other's agrees.
    fn game(
        &self,
        rows: [&Entrant<'_>; 2],
        own: Cell,
        theirs: Option<Cell>,
        drafts: &mut Drafts,
    ) -> Result<(GameRow, bool), Rejected> {
        let their_mark = theirs.map(|theirs| theirs.mark);
        let forfeit = own.forfeit || theirs.is_some_and(|theirs| theirs.forfeit);
        let winner = Some(u8::from(own.mark == '-'));
        let result = match (own.mark, forfeit) {
            ('?', _) if matches!(their_mark, None | Some('?')) => return Err(Rejected::no_result()),
            (mark, true) if their_mark == Some(mark) => return Err(Rejected::not_played()),
            ('?', _) => GameResult::NoResult,
            ('=', _) => GameResult::Jigo,
            (_, true) => GameResult::Forfeit(winner),
            (_, false) => GameResult::Win(winner, None),
        };
        let agrees = theirs.is_some_and(|theirs| {
            matches!((own.mark, theirs.mark), ('+', '-') | ('-', '+') | ('=', '='))
                && own.color.is_none_or(|color| theirs.color != Some(color))
                && own.handicap.zip(theirs.handicap).is_none_or(|(mine, theirs)| mine == theirs)
        });

        let players = rows.map(|row| row.player.clone());
        if players.iter().any(|player| person::nobody(&player.name).is_some()) {
            return Err(Rejected::bye());
        }
        let [own_rank, their_rank] = players.each_ref().map(|player| player.rank?.as_usual());
        let gap = own_rank.zip(their_rank).map_or(0, |(mine, theirs)| mine.steps_above(theirs));
        let implied =
            self.reduction.map(|less| if less >= MOST_STONES { 0 } else { (gap.abs() - less).clamp(0, MOST_STONES) });
        let handicap = own.handicap.or(theirs.and_then(|theirs| theirs.handicap)).or(implied);
        let stronger_is_white =
            (handicap > Some(0) && gap != 0).then_some(if gap > 0 { Color::White } else { Color::Black });
        let color = own.color.or(theirs.and_then(|theirs| theirs.color).map(Color::opposite)).or(stronger_is_white);

        let mut game = GameRow::new(rows[0].line.into(), players, false, result);
        if let Some(color) = color {
            game.give_black_to(u8::from(color == Color::White));
        }
        game.take_handicap(handicap, self.komi);
        (game.when, game.event_ends) = self.days.map(|(first, last)| (When::Day(first), last)).unzip();
        game.event = self.event.as_deref().map(|event| drafts.share(event));
        Ok((game, agrees))
    }
}

/// The first and last day of an event.
pub(super) fn days(value: &str) -> Option<(Date, Date)> {
    let day =
        |text: &str| if let DateCell::Known(When::Day(day)) = date::read(text.trim())? { Some(day) } else { None };
    let (first, last) = value.split_once(',').unwrap_or((value, value));
    Some((day(first)?, day(last)?.max(day(first)?)))
}

/// The EGD's own numbers have eight digits. Programs write zeros for a player who has none.
pub(super) fn pin(text: &str) -> Option<u32> {
    text.trim().parse().ok().filter(|&pin| pin > 0)
}

/// Each line that has more than a comment.
fn lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let content = pattern!(r"\r\n|\r|\n").split(text).map(|line| line.split(';').next().unwrap_or_default().trim());
    (1..).zip(content).filter(|(_, line)| !line.is_empty())
}

fn entrant(line: u32, text: &str) -> Option<Entrant<'_>> {
    let (text, number) = text.split_once('|').unwrap_or((text, ""));
    let words: Vec<&str> = text.split_whitespace().collect();
    let place = words.first()?.trim_end_matches('.').parse().ok();
    let words = &words[usize::from(place.is_some())..];
    let candidates = || words.iter().enumerate().take(8).skip(1);
    // Some programs leave out the k.
    let as_kyu = || {
        candidates()
            .find_map(|(at, word)| Some((at, word.parse().ok().filter(|&number| number <= 30).and_then(Rank::kyu)?)))
    };
    let (name_length, rank) =
        candidates().find_map(|(at, word)| Some((at, word.parse::<Rank>().ok()?))).or_else(as_kyu)?;
    let mut name = words[..name_length].join(" ").replace('_', " ");
    if name.chars().all(|c| c == '?' || c == ' ') {
        // Nameless players must still be told apart.
        name = format!("{name} ({})", place.unwrap_or(line as usize));
    }
    let player = Player { name: name.into(), pin: pin(number), ..Player::default() }.with_rank(Some(rank));
    Some(Entrant { line, place, player, words: words[name_length + 1..].to_vec() })
}

fn cell(word: &str) -> Option<Cell> {
    let word = if matches!(word, "-" | "--" | "?") { "0-" } else { word };
    let found = pattern!(r"^([0-9]{1,6})([-+=?])(!?)/?([wbWB?])?([0-9]{1,2})?(!?)$").captures(word)?;
    let color = found.get(4).and_then(|color| result::color(color.as_str()));
    Some(Cell {
        opponent: found[1].parse().ok()?,
        mark: found[2].chars().next()?,
        forfeit: found[3] == *"!" || found[6] == *"!",
        color,
        // In the EGF's format `/w` is `/w0`.
        handicap: found.get(5).and_then(|stones| stones.as_str().parse().ok()).or(color.map(|_| 0)),
    })
    // A date, or a score such as `2-1`, is no cell.
    .filter(|cell| cell.opponent == 0 || word.contains(['/', '!']) || found.get(5).is_none())
}

fn bad_row(text: &str) -> Rejected {
    let text = excerpt(text);
    Rejected::invalid(
        "bad_value",
        text!(
            "\"{text}\" does not fit the table. A row has a name, a rank and a cell for each round, such as 12+/w3, that names another row.",
            "「{text}」を読み取れません。各行には氏名、段級位と、相手の行を指す各回戦の結果（12+/w3 など）が必要です。"
        ),
    )
}
