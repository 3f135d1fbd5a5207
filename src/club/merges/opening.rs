//! Dating the points with which someone was entered again, so that their earlier games do not move them twice.

use crate::club::members;
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::Member;
use crate::points::calendar::{Moment, When};
use crate::store::members::Kept;

/// Points with no date are taken as those of the day on which they were entered. That is not so if they are the older
/// entry's opening points again, or if the newer card already goes back before that day.
pub async fn date_it(tx: &mut Tx, leaving: &Member, staying: &mut Member, kept: &mut Kept) -> Result<()> {
    let entered_on = tx.club.calendar.day_of(staying.created_at);
    let is_undated = [None, members::opening_date(tx, None, false).await?].contains(&staying.points_as_of);
    if !is_undated || tx.club.first_known_on(leaving) >= entered_on || staying.opening_points == leaving.opening_points
    {
        return Ok(());
    }
    let mut goes_back = async |member: &Member| -> Result<bool> {
        Ok(tx.db.lines_of(member.id, None, 1).await?.first().is_some_and(|line| line.day < entered_on))
    };
    if goes_back(leaving).await? && !goes_back(staying).await? {
        let as_of: Moment = tx.club.calendar.beginning(When::Day(entered_on));
        kept.dated_opening = Some((staying.points_as_of.replace(as_of), as_of));
    }
    Ok(())
}

/// A date that has been changed since stays.
pub fn take_the_date_back(stayed: &mut Member, kept: &Kept) {
    if let Some((was, _)) = kept.dated_opening.filter(|&(_, given)| stayed.points_as_of == Some(given)) {
        stayed.points_as_of = was;
    }
}
