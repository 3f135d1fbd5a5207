//! OpenGotha's tournament file.

use crate::handicap::Rank;
use std::collections::BTreeMap;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::cells::{terms, whole_number};
use super::draft::check_row_count;
use super::encoding::{Declaration, encoding_for};
use super::{Drafts, GameRow, Lines, Player, Read, Rejected, damaged, egd};
use crate::points::calendar::When;
use crate::points::result::GameResult;
use crate::text::{excerpt, text};

pub(super) fn declaration(ascii: &str) -> Declaration {
    let label = match Reader::from_str(ascii.trim_start()).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoding().and_then(Result::ok).map(|label| label.to_string()),
        _ => None,
    };
    Declaration { encoding: label.and_then(|label| encoding_for(&label)), hint: None }
}

struct Element {
    line: u32,
    attributes: Vec<(String, String)>,
}

impl Element {
    fn new(line: u32, tag: &BytesStart<'_>) -> Read<Self> {
        let mut attributes = Vec::new();
        // The check for repeated names takes time by the square.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?;
            attributes.push((attribute.key.0.to_owned(), value.trim().to_owned()));
        }
        Ok(Self { line, attributes })
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, value)| key == name && !value.is_empty()).map(|(_, value)| value.as_str())
    }

    fn read<T>(&self, name: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>, Rejected> {
        self.get(name).map(|value| read(value).ok_or_else(|| self.unreadable(name))).transpose()
    }

    fn unreadable(&self, name: &str) -> Rejected {
        let value = excerpt(self.get(name).unwrap_or_default());
        Rejected::invalid(
            "bad_value",
            text!("{name}=\"{value}\" cannot be read.", "{name}=\"{value}\" を読み取れません。"),
        )
    }
}

#[derive(Default)]
struct Tournament {
    /// `None` under a key that two players share.
    players: BTreeMap<String, Option<Player>>,
    games: Vec<Element>,
    byes: Vec<u32>,
    general: Option<Element>,
    /// Other programs have a `Tournament` too.
    is_opengothas: bool,
}

pub fn read(text: &str) -> Read<Drafts> {
    let Tournament { mut players, games, byes, general, is_opengothas } = parse(text)?;
    if !is_opengothas {
        let message = text!("This XML file is not OpenGotha's.", "OpenGotha の XML ファイルではありません。");
        return Err(message.then(&super::formats_read()));
    }
    egd::tell_apart(players.values_mut().flatten());
    let mut drafts = Drafts::default();
    let general = general.unwrap_or(Element { line: 1, attributes: Vec::new() });
    let whole_file = |rejected: Rejected| rejected.1.message;
    let days = general
        .read("beginDate", |first| {
            // OpenGotha writes 1900-01-01 for an end that was never set.
            egd::days(&format!("{first},{}", general.get("endDate").unwrap_or(first))).or_else(|| egd::days(first))
        })
        .map_err(whole_file)?;
    let (komi, board) = (
        general.read("komi", terms::komi).map_err(whole_file)?,
        general.read("size", terms::board).map_err(whole_file)?,
    );
    let event = general.get("name").map(|name| drafts.share(name));

    for element in games {
        let game = draft(&element, &players).map(|mut game| {
            (game.when, game.event_ends) = days.map(|(first, last)| (When::Day(first), last)).unzip();
            game.take_handicap(game.stones, komi.map(|cell| cell.komi));
            game.board = board;
            game.event = event.clone();
            game
        });
        drafts.add_game(element.line.into(), game)?;
    }
    for line in byes {
        drafts.add_game(line.into(), Err(Rejected::bye()))?;
    }
    Ok(drafts)
}

fn parse(text: &str) -> Read<Tournament> {
    let (mut reader, mut lines, mut tournament) = (Reader::from_str(text), Lines::of(text), Tournament::default());
    loop {
        let line = lines.at(reader.buffer_position() as usize);
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                "TournamentParameterSet" => tournament.is_opengothas = true,
                "Player" => {
                    tournament.is_opengothas |= tag.try_get_attribute("name").is_ok_and(|name| name.is_some());
                    let player = player(&Element::new(line, &tag)?);
                    tournament
                        .players
                        .entry(key(&player.name))
                        .and_modify(|shared| *shared = None)
                        .or_insert(Some(player));
                }
                "Game" => tournament.games.push(Element::new(line, &tag)?),
                "ByePlayer" => tournament.byes.push(line),
                "GeneralParameterSet" => tournament.general = Some(Element::new(line, &tag)?),
                _ => {}
            },
            Event::End(tag) if tag.name().0 == "Tournament" => return Ok(tournament),
            Event::Eof => return Err(damaged("no </Tournament>")),
            _ => {}
        }
        check_row_count(tournament.games.len())?;
    }
}

fn player(element: &Element) -> Player {
    let name = ["name", "firstName"].into_iter().filter_map(|part| element.get(part)).collect::<Vec<_>>().join(" ");
    let rank = element.get("rank").or(element.get("grade")).and_then(|rank| rank.parse::<Rank>().ok());
    Player { name: name.into(), pin: element.get("egfPin").and_then(egd::pin), ..Player::default() }.with_rank(rank)
}

/// Games name players in capitals, made in the writer's locale: in Turkey `i` becomes `İ`.
fn key(name: &str) -> String {
    name.to_uppercase().replace('İ', "I").replace(char::is_whitespace, "")
}

fn draft(element: &Element, players: &BTreeMap<String, Option<Player>>) -> Result<GameRow, Rejected> {
    let stated = element.get("result").unwrap_or("RESULT_UNKNOWN");
    let (verdict, forfeit) = stated.strip_suffix("_BYDEF").map_or((stated, false), |verdict| (verdict, true));
    let win = |seat| if forfeit { GameResult::Forfeit(Some(seat)) } else { GameResult::Win(Some(seat), None) };
    let result = match verdict.trim_start_matches("RESULT_") {
        "BLACKWINS" => win(0),
        "WHITEWINS" => win(1),
        "EQUAL" if !forfeit => GameResult::Jigo,
        "EQUAL" | "BOTHWIN" | "BOTHLOSE" => return Err(Rejected::not_played()),
        "UNKNOWN" => return Err(Rejected::no_result()),
        _ => return Err(element.unreadable("result")),
    };
    let player = |attribute| {
        let name = element.get(attribute).ok_or_else(Rejected::one_player)?;
        players.get(&key(name)).cloned().flatten().ok_or_else(|| {
            let name = excerpt(name);
            Rejected::invalid(
                "missing_player",
                text!(
                    "{name} is not exactly one of the file's players.",
                    "{name} に当たる参加者がいないか、複数います。"
                ),
            )
        })
    };
    let colors_known = element.get("knownColor") != Some("false");
    let mut game =
        GameRow::new(element.line.into(), [player("blackPlayer")?, player("whitePlayer")?], colors_known, result);
    game.stones = element.read("handicap", whole_number)?;
    game.round = element.read("roundNumber", |round| round.parse().ok())?;
    Ok(game)
}
