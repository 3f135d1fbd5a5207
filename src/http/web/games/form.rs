//! A game to the fields of its form, and back.

use crate::club::games::GameDraft;
use crate::club::members;
use crate::club::views::GameView;
use crate::error::{Error, Result};
use crate::handicap::{Color, Komi};
use crate::http::web::fields::{Fields, required, ticked};
use crate::ledger::Context;
use crate::model::{ByColor, MemberId, MemberRef};
use crate::points::club_time::ClubTime;
use crate::points::result::{GameResult, Outcome};
use crate::text::{or_blank, text};

pub fn komi_fields(komi: Option<Komi>) -> [(&'static str, String); 2] {
    let giver = if komi.is_some_and(|komi| komi < Komi::ZERO) { "white" } else { "black" };
    [("komi", or_blank(komi.map(Komi::abs))), ("komi_by", giver.to_owned())]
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
    let fields = [
        ("black", first.name.clone()),
        ("white", second.name.clone()),
        ("no_colors", ticked(first.color.is_none())),
        ("result", result),
        ("manner", or_blank(facts.game_result().margin().filter(|_| facts.margin.is_none()))),
        ("margin", or_blank(facts.margin)),
        ("date", time.map_or(facts.date, |time| time.date()).to_string()),
        ("time", or_blank(time.map(|time| time.strftime("%H:%M")))),
        ("stones", or_blank(facts.stones)),
        ("board", facts.board.to_string()),
        ("friendly", ticked(!facts.rated)),
        ("series", or_blank(facts.series)),
        ("tournament", or_blank(facts.tournament)),
        ("event", or_blank(facts.event.as_ref())),
        ("note", or_blank(game.note())),
    ];
    Fields::of(fields.into_iter().chain(komi_fields(facts.komi)))
}

/// A correction says only what differs from `was`, so what the form cannot show, such as seconds, stays.
pub fn draft(context: &Context, fields: &Fields, was: Option<&GameView>) -> Result<GameDraft> {
    let earlier = was.map(of);
    let differs = |names: &[&str]| {
        earlier.as_ref().is_none_or(|earlier| names.iter().any(|name| earlier.get(name) != fields.get(name)))
    };
    let mut draft = GameDraft {
        board: fields.whole("board")?,
        rated: Some(!fields.has("friendly")),
        series: Some(fields.id("series")?),
        tournament: Some(fields.id("tournament")?),
        event: Some(fields.text("event")),
        note: Some(fields.text("note")),
        ..fields.new_game()
    };
    if differs(&["stones", "komi", "komi_by"]) {
        draft.stones = Some(fields.stones("stones")?);
        draft.komi = Some(fields.komi()?);
    }
    if differs(&["date", "time"]) {
        let date = required("date", fields.text("date"))?;
        draft.played_at = Some(Some(fields.text("time").map_or(date.clone(), |time| format!("{date}T{time}"))));
    }
    if differs(&["black", "white", "no_colors", "result", "manner", "margin"]) {
        let players = ByColor {
            black: player(fields, "black", was, Color::Black)?,
            white: player(fields, "white", was, Color::White)?,
        };
        let ids = ByColor {
            black: id_of(context, "black", &players.black)?,
            white: id_of(context, "white", &players.white)?,
        };
        let mut result = result(fields, ids)?;
        // A margin that was left alone was the old winner's.
        let winner = result.winner().map(|color| ids[color]);
        if was.is_some_and(|was| is_turned_round(was, winner)) && !differs(&["manner", "margin"]) {
            result = GameResult::from_parts(result.outcome(), result.winner(), None).unwrap_or(result);
        }
        if fields.has("no_colors") {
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
fn player(fields: &Fields, name: &str, was: Option<&GameView>, seat: Color) -> Result<MemberRef> {
    let seats = was.map(|was| ByColor::from(was.players.each_ref()));
    let mut players = seats.into_iter().flat_map(|seats| [seats[seat], seats.black, seats.white]);
    let known = players.find(|player| player.name == fields.get(name)).map(|player| MemberRef::Id(player.id));
    required(name, known.or_else(|| fields.member(name)))
}

fn is_turned_round(was: &GameView, winner: Option<MemberId>) -> bool {
    winner != was.facts.winner && was.players.iter().any(|player| Some(player.id) == winner)
}

fn id_of(context: &Context, field: &str, player: &MemberRef) -> Result<MemberId> {
    Ok(members::named_in(context, field, player)?.id)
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
            return Err(Error::invalid("result", message));
        }
    };
    Ok(result.replacen(winner, color, 1))
}

fn result(fields: &Fields, players: ByColor<MemberId>) -> Result<GameResult<Color>> {
    let result = by_color(required("result", fields.text("result"))?, players)?;
    let is_plain_win = ["B", "W"].contains(&result.as_str());
    let written = match (fields.text("manner"), fields.decimal("margin")?.map(|points| points.to_string())) {
        (Some(_), Some(_)) if is_plain_win => {
            return Err(Error::invalid(
                "margin",
                text!(
                    "A game won by resignation or on time has no margin.",
                    "中押しや時間切れの対局に目数は入力できません。"
                ),
            ));
        }
        (Some(manner), None) | (None, Some(manner)) if is_plain_win => format!("{result}+{manner}"),
        _ => result,
    };
    written.parse().map_err(|cause| Error::invalid("result", cause))
}
