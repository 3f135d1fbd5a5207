//! Taking the points that a roster gave members who were already in. It is an import of its own, so it can be undone.

use super::questions::{self, Asked};
use crate::ledger::Tx;
use crate::model::UndatedPoints;
use crate::planner::PastGames;
use crate::report::Question;
use jiff::Timestamp;
use jiff::civil::Date;
use serde_json::json;

use super::change::{Change, keep_for_undo};
use super::view::{ImportReport, report_of};
use super::{offers, stored};
use crate::access::{Caller, Permission};
use crate::club::adjustments::{self, NewAdjustment};
use crate::club::members;
use crate::error::{Code, Error, Result};
use crate::ledger::{Ledger, WriteTx};
use crate::model::{Action, FilePoints, ImportId, Member};
use crate::points::ranks::rescaling::{on_either_scale, predates};
use crate::report::Counts;
use crate::store::imports::{Import, Reading};
use crate::text::text;

pub async fn take_points(
    ledger: &Ledger,
    caller: &Caller,
    id: ImportId,
    past_games: Option<PastGames>,
) -> Result<ImportReport> {
    ledger.write_alone(caller, async |tx| take(tx, id, past_games).await).await
}

async fn take(tx: &mut WriteTx, id: ImportId, past_games: Option<PastGames>) -> Result<ImportReport> {
    let mut roster = stored::import(tx, id, Permission::ChangePoints).await?;
    let offers = offers::waiting(tx, &roster).await?;
    let (agreeing, differing): (Vec<&FilePoints>, Vec<_>) = offers.iter().partition(|offer| offer.agreed);
    let Some(reading) = roster.reading.clone().filter(|_| !differing.is_empty()) else {
        let detail = text!(
            "This import has no points that are waiting to be taken.",
            "この取り込みに、まだ反映していない持ち点はありません。"
        );
        return Err(Error::new(Code::NoPointsToTake, detail));
    };
    let (came_in_at, day) = (roster.created_at, tx.club.calendar.day_of(roster.created_at));
    if past_games.is_none() {
        ask_about_earlier_games(tx, &differing, day).await?;
    }
    let taker = Import {
        id: tx.ids.next_id(),
        counts: Counts { updated: differing.len() as i64, unchanged: agreeing.len() as i64, ..Counts::default() },
        members_created: 0,
        warnings: Vec::new(),
        actor: tx.caller.actor.name.clone(),
        created_at: tx.now,
        // It is now the source's last import, whose choices the next one remembers.
        reading: Some(Reading { points_not_taken: Vec::new(), points_taken_by: None, ..reading.clone() }),
        ..roster.clone()
    };
    roster.reading = Some(Reading { points_taken_by: Some(taker.id), ..reading });
    tx.db.save(&[roster, taker.clone()]).await?;
    // A roster that came in before the ranks changed is on the old scale, and is carried over with the rest of the card.
    let rescaled_at = tx.db.last_rescaled().await?.filter(|&at| at <= came_in_at);
    let mut changes = Vec::new();
    for mut offer in offers {
        if offer.may_be_todays && past_games == Some(PastGames::History) {
            offer.as_of = Some(questions::start_of(tx, day));
        }
        let undated = (offer.may_be_todays && past_games.is_none()).then_some(UndatedPoints { day, roster: Some(id) });
        refuse_if_on_either_scale(tx, &offer, rescaled_at)?;
        changes.push(take_one(tx, offer, undated, rescaled_at).await?);
    }
    keep_for_undo(tx, &taker, changes).await?;
    tx.audit(Action::Create, taker.id, (), json!({"source": taker.source, "counts": taker.counts}));
    report_of(tx, taker).await
}

/// As opening points, the roster's would be moved by the games that are on the cards already.
async fn ask_about_earlier_games(tx: &mut Tx, offers: &[&FilePoints], day: Date) -> Result<()> {
    let start = questions::start_of(tx, day).at;
    for offer in offers.iter().filter(|offer| offer.may_be_todays) {
        if tx.db.lines_of(offer.member, None, 1).await?.first().is_some_and(|first| first.at < start) {
            let name = &tx.club.member(offer.member).name;
            let cause = text!(
                "The roster's points have no date, and {name} has games from before it came in on {day}.",
                "この名簿の持ち点には基準日がなく、{name}さんには、名簿を取り込んだ日（{day}）より前の対局があります。"
            );
            return questions::refuse_if_open(&[Asked { question: Question::PastGames, cause, is_open: true }]);
        }
    }
    Ok(())
}

fn refuse_if_on_either_scale(tx: &Tx, offer: &FilePoints, rescaled_at: Option<Timestamp>) -> Result<()> {
    match offer.as_of.zip(rescaled_at.map(|at| tx.club.calendar.moment(at))) {
        Some((as_of, rescaled)) if predates(as_of, rescaled) => {
            Err(Error::invalid("points_as_of", on_either_scale(as_of, rescaled)))
        }
        _ => Ok(()),
    }
}

/// Points of a date are set then, which leaves the card before that as it was. Points of no date are opening points.
async fn take_one(
    tx: &mut WriteTx,
    FilePoints { member, points, as_of, .. }: FilePoints,
    undated_points: Option<UndatedPoints>,
    rescaled_at: Option<Timestamp>,
) -> Result<Change> {
    // They were offered beside today's points, so they must not be carried over to today's scale once more.
    let Some(at) = as_of.map(|as_of| as_of.at).max(rescaled_at) else {
        let was = tx.club.member(member).clone();
        let became =
            Member { opening_points: points, points_as_of: None, carried: None, undated_points, ..was.clone() };
        members::update(tx, &was, &became).await?;
        return Ok(Change::Member { was: was.into(), became: became.into(), known_row: None });
    };
    let reason = text!("The points of an imported roster", "取り込んだ名簿の持ち点").say(tx.club.settings.language);
    let adjustment =
        NewAdjustment { points: Some(points), reason, at: Some(at.to_string()), ..NewAdjustment::default() };
    Ok(Change::Adjustment(adjustments::add(tx, &member.into(), adjustment).await?.id))
}
