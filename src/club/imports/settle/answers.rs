//! A ruling's word on a held game's date, its winner, or a doubt about it.

use super::ruling::Ruling;
use crate::club::lookup;
use crate::error::{Error, Result};
use crate::formats::GameRow;
use crate::formats::cells::partial_date;
use crate::ledger::Context;
use crate::model::MemberRef;
use crate::planner::RulingAction;
use crate::planner::games::HeldGame;
use crate::points::calendar::{When, parse_day};
use crate::report::Hold;
use crate::text::text;

pub fn take(context: &Context, held: &mut HeldGame, question: Option<Hold>, ruling: &Ruling) -> Result<()> {
    take_the_date(context, &mut held.row, ruling)?;
    match question {
        Some(Hold::Contradiction) => held.row.rare_mut().doubt = None,
        Some(Hold::CrossedOut) => held.row.rare_mut().crossed_out = None,
        Some(Hold::UnknownWinner) if ruling.action != RulingAction::Ignore => {
            take_the_winner(context, held, ruling.member.as_ref())?
        }
        _ => {}
    }
    Ok(())
}

fn take_the_date(context: &Context, row: &mut GameRow, ruling: &Ruling) -> Result<()> {
    let given = ruling.date.as_deref().and_then(|date| parse_day(date).ok()).map(When::Day);
    let written = row.rare().written_date.as_ref().filter(|_| ruling.year.is_some() || ruling.date_order.is_some());
    let completed = written.and_then(|written| partial_date::completed(written, ruling.year, ruling.date_order));
    // A year that is still to come is a slip, and the row should wait for the right one.
    if let Some(when) = completed {
        context
            .place(when)
            .map_err(|message| Error::invalid(if ruling.year.is_some() { "year" } else { "date_order" }, message))?;
    }
    if let Some(when) = given.or(completed) {
        row.when = Some(when);
        row.rare_mut().written_date = None;
    }
    Ok(())
}

fn take_the_winner(context: &Context, held: &mut HeldGame, winner: Option<&MemberRef>) -> Result<()> {
    let id_of = |reference: &MemberRef| lookup::member(context, "member", reference).ok().map(|entry| entry.member.id);
    let is_the_winner = |&seat: &usize| {
        let player = MemberRef::from_person(&held.row.players[seat].name);
        let member = held.chosen[seat].or_else(|| id_of(&player));
        winner == Some(&player) || (member.is_some() && member == winner.and_then(id_of))
    };
    let neither = || {
        Error::invalid(
            "member",
            text!("Say which of the two players won.", "2人の対局者のうち、勝った方を指定してください。"),
        )
    };
    let seat = (0..2).find(is_the_winner).ok_or_else(neither)?;
    held.row.result = held.row.result.map(|_| Some(seat as u8));
    held.row.rare_mut().winner_name = None;
    Ok(())
}
