//! A game to the fields of its form, and back.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::terms::{ShownTerms, TypedTerms};
use crate::club::games::GameDraft;
use crate::club::members;
use crate::club::views::GameView;
use crate::error::{Error, Result};
use crate::handicap::{Color, Komi};
use crate::http::web::posted::required;
use crate::http::web::problem::Answers;
use crate::input::{Fields, TypedMember, field, field_names};
use crate::ledger::Context;
use crate::model::{ByColor, MemberId, MemberRef, SeriesId, TournamentId};
use crate::points::club_time::ClubTime;
use crate::points::result::{GameResult, Outcome};
use crate::text::{or_blank, text};

/// Who played, and how it ended.
#[derive(Serialize, Deserialize)]
struct ResultBoxes {
    black: String,
    white: String,
    no_colors: bool,
    result: String,
    manner: Option<String>,
    margin: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct TimeBoxes {
    date: Option<String>,
    time: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct OtherBoxes {
    board: Option<i64>,
    friendly: bool,
    series: Option<SeriesId>,
    tournament: Option<TournamentId>,
    event: Option<String>,
    note: Option<String>,
}

pub fn for_a_new_game(today: Date) -> Fields {
    let others =
        OtherBoxes { board: Some(19), friendly: false, series: None, tournament: None, event: None, note: None };
    Fields::showing(&TimeBoxes { date: Some(today.to_string()), time: None }).and(Fields::showing(&others))
}

pub fn of(game: &GameView) -> Fields {
    let GameView { facts, players: [first, second], .. } = game;
    // The winner is named by id and not by colour, so that mending the colours leaves them the winner.
    let winner = or_blank(facts.winner);
    let result = match facts.outcome {
        Outcome::Win => winner,
        Outcome::Forfeit => format!("{winner}+F"),
        Outcome::Jigo => "jigo".to_owned(),
        Outcome::NoResult => "no_result".to_owned(),
    };

    let time = facts.played_at.map(ClubTime::on_the_clock);
    let result = ResultBoxes {
        black: first.name.clone(),
        white: second.name.clone(),
        no_colors: first.color.is_none(),
        result,
        manner: facts.game_result().margin().filter(|_| facts.margin.is_none()).map(|manner| manner.to_string()),
        margin: facts.margin.map(Komi::points),
    };
    let time = TimeBoxes {
        date: Some(time.map_or(facts.date, |time| time.date()).to_string()),
        time: time.map(|time| time.strftime("%H:%M").to_string()),
    };
    let others = OtherBoxes {
        board: Some(facts.board),
        friendly: !facts.rated,
        series: facts.series,
        tournament: facts.tournament,
        event: facts.event.clone(),
        note: game.note().map(ToString::to_string),
    };
    let terms = Fields::showing(&ShownTerms::new(facts.stones, facts.komi));
    Fields::showing(&result).and(Fields::showing(&time)).and(terms).and(Fields::showing(&others))
}

/// A correction says only what differs from `was`, so what the form cannot show, such as seconds, stays.
pub fn draft(context: &Context, fields: &Fields, was: Option<&GameView>) -> Result<GameDraft> {
    let earlier = was.map(of);
    let differs = |names: &[&str]| {
        earlier.as_ref().is_none_or(|earlier| names.iter().any(|name| earlier.get(name) != fields.get(name)))
    };
    let others: OtherBoxes = fields.read()?;
    let mut draft = GameDraft {
        board: others.board,
        rated: Some(!others.friendly),
        series: Some(others.series),
        tournament: Some(others.tournament),
        event: Some(others.event),
        note: Some(others.note),
        ..fields.read::<Answers>()?.new_game()
    };
    if differs(field_names::<TypedTerms>()) {
        let terms: TypedTerms = fields.read()?;
        draft.stones = Some(terms.stones());
        draft.komi = Some(terms.komi()?);
    }
    if differs(field_names::<TimeBoxes>()) {
        let TimeBoxes { date, time } = fields.read()?;
        let date = required(field!(TimeBoxes.date), date)?;
        draft.played_at = Some(Some(time.map_or(date.clone(), |time| format!("{date}T{time}"))));
    }
    if differs(field_names::<ResultBoxes>()) {
        let boxes: ResultBoxes = fields.read()?;
        let (black, black_id) = player(context, field!(ResultBoxes.black), &boxes.black, was, Color::Black)?;
        let (white, white_id) = player(context, field!(ResultBoxes.white), &boxes.white, was, Color::White)?;
        let (players, ids) = (ByColor { black, white }, ByColor { black: black_id, white: white_id });
        let mut result = result(&boxes, ids)?;
        // A margin that was left alone was the old winner's.
        let winner = result.winner().map(|color| ids[color]);
        let keeps_the_margin = !differs(&[field!(ResultBoxes.manner), field!(ResultBoxes.margin)]);
        if was.is_some_and(|was| is_turned_round(was, winner)) && keeps_the_margin {
            result = GameResult::from_parts(result.outcome(), result.winner(), None).unwrap_or(result);
        }
        if boxes.no_colors {
            draft.winner = result.winner().map(|color| players[color].clone());
            draft.players = Some(players.black_first().into());
            draft.outcome = Some(result.outcome());
        } else {
            draft.black = Some(players.black);
            draft.white = Some(players.white);
            draft.result = Some(result.to_string());
        }
    }
    Ok(draft)
}

/// A name that the game already has means that player, even if another member has it too.
fn player(
    context: &Context,
    field: &str,
    typed: &str,
    was: Option<&GameView>,
    seat: Color,
) -> Result<(MemberRef, MemberId)> {
    let seats = was.map(|was| ByColor::from(was.players.each_ref()));
    let mut players = seats.into_iter().flat_map(|seats| [seats[seat], seats.black, seats.white]);
    let player = match players.find(|player| player.name == typed) {
        Some(known) => MemberRef::Id(known.id),
        None => TypedMember::read(typed).map_err(|message| Error::invalid(field, message))?.into(),
    };
    let id = members::named_in(context, field, &player)?.id;
    Ok((player, id))
}

fn is_turned_round(was: &GameView, winner: Option<MemberId>) -> bool {
    winner != was.facts.winner && was.players.iter().any(|player| Some(player.id) == winner)
}

/// Puts the winner's colour in place of their id.
fn by_color(result: String, players: ByColor<MemberId>) -> Result<String> {
    let winner = result.split('+').next().unwrap_or_default();
    let color = match winner.parse().map(MemberId) {
        Err(_) => return Ok(result),
        Ok(id) if id == players.black => "B",
        Ok(id) if id == players.white => "W",
        Ok(_) => {
            let message = text!(
                "That winner is no longer one of the two players. Choose the result by colour.",
                "選ばれている勝者が対局者の中にいません。「黒の勝ち」か「白の勝ち」を選んでください。"
            );
            return Err(Error::invalid(field!(ResultBoxes.result), message));
        }
    };
    Ok(result.replacen(winner, color, 1))
}

fn result(boxes: &ResultBoxes, players: ByColor<MemberId>) -> Result<GameResult<Color>> {
    let result = by_color(
        required(field!(ResultBoxes.result), Some(boxes.result.clone()).filter(|result| !result.is_empty()))?,
        players,
    )?;
    let is_plain_win = ["B", "W"].contains(&result.as_str());
    let written = match (boxes.manner.clone(), boxes.margin.map(|points| points.to_string())) {
        (Some(_), Some(_)) if is_plain_win => {
            return Err(Error::invalid(
                field!(ResultBoxes.margin),
                text!(
                    "A game won by resignation or on time has no margin.",
                    "中押しや時間切れの対局に目数は入力できません。"
                ),
            ));
        }
        (Some(manner), None) | (None, Some(manner)) if is_plain_win => format!("{result}+{manner}"),
        _ => result,
    };
    written.parse().map_err(|cause| Error::invalid(field!(ResultBoxes.result), cause))
}
