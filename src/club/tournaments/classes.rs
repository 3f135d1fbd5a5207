//! Which class and team an entrant is put in, where the organiser leaves that to teai or spells it another way.

use std::cmp::Reverse;

use super::entrants::{EntrantDraft, change_competitor};
use super::loading;
use crate::access::Permission;
use crate::error::{Error, Result};
use crate::ledger::{Context, WriteTx};
use crate::limits::within;
use crate::model::{EntrantId, TournamentId};
use crate::names;
use crate::text::term;
use crate::tournament::{Entrant, Event, class_key, teams};

/// Into classes A, B, … of about one size, by strength. With a count of 1 there are no classes. Teams stay whole.
pub async fn divide(tx: &mut WriteTx, id: TournamentId, count: i64) -> Result<()> {
    tx.require(Permission::RunTournaments)?;
    let mut event = loading::event_to_change(tx, id).await?;
    let mut field = field_by_strength(&event);
    let most = (field.len() as i64 / 2).clamp(1, 26);
    let count = within(1..=most)(count).map_err(|message| Error::invalid("count", message))? as usize;
    field.sort_by_key(|&(points, id)| (Reverse(points), event.entrant(id).member_id));
    // A Swiss is dealt in twos, so that at most one class needs a bye.
    let at_a_time = if event.format().is_swiss() { 2 } else { 1 };
    let deals = (field.len() / at_a_time).max(1);
    for (place, &(_, competitor)) in field.iter().enumerate() {
        let class = (count > 1)
            .then(|| char::from(b'A' + ((place / at_a_time).min(deals - 1) * count / deals) as u8).to_string());
        change_competitor(tx, &mut event, competitor, EntrantDraft { class: Some(class), ..EntrantDraft::default() })
            .await?;
    }
    Ok(())
}

/// Each player with their points, or each team with the mean of those who play for it.
fn field_by_strength(event: &Event) -> Vec<(i64, EntrantId)> {
    let points = |id: &EntrantId| event.players[id].on_entry.points;
    let (Some(teams), Some(size)) = (event.paired_teams(), event.settings().team_size) else {
        return event.players.keys().map(|id| (points(id), *id)).collect();
    };
    let mean = |line_up: &[EntrantId]| {
        line_up.iter().take(size as usize).map(points).sum::<i64>() / size.min(line_up.len() as i64)
    };
    teams.line_ups.iter().map(|(&team, line_up)| (mean(line_up), team)).collect()
}

/// Aクラス and Ａ are the class that is called A already, and likewise for a team.
pub(super) fn spell_as_the_others_do(event: &Event, entrant: &mut Entrant) {
    let others = || event.players.values().map(|player| &player.entrant).filter(|other| other.id != entrant.id);
    let bands = event.settings().classes.iter().map(|band| &band.name);
    let own = entrant.class.as_deref().map(class_key);
    let class = bands
        .chain(others().filter_map(|other| other.class.as_ref()))
        .find(|name| own.is_some() && Some(class_key(name)) == own);
    let own = entrant.team.as_deref().map(names::key);
    let team =
        others().filter_map(|other| other.team.as_ref()).find(|name| own.is_some() && Some(names::key(name)) == own);
    let (class, team) = (class.cloned(), team.cloned());
    entrant.class = class.or(entrant.class.take());
    entrant.team = team.or(entrant.team.take());
}

/// Where the classes were given by hand, that of the entrant who is nearest in points.
pub(super) fn nearest_class(event: &Event, points: i64) -> Option<String> {
    let classed = event.players.values().filter(|player| player.class.is_some());
    classed.min_by_key(|player| player.on_entry.points.abs_diff(points))?.entrant.class.clone()
}

/// The smaller team of a match, or of two of one size the weaker.
pub(super) fn team_in_need(context: &Context, event: &Event) -> String {
    let everyone: Vec<EntrantId> = event.players.keys().copied().collect();
    let line_ups = teams::line_ups(event, &everyone);
    let usual = [&term::RED_TEAM, &term::WHITE_TEAM].map(|team| team.get(context.club.settings.language));
    let mut names: Vec<&str> = line_ups.keys().flatten().copied().collect();
    names.extend(usual.into_iter().filter(|name| !line_ups.contains_key(&Some(name))));
    let weight = |name: &&str| {
        let players = line_ups.get(&Some(*name)).map_or(&[][..], Vec::as_slice);
        (players.len(), players.iter().map(|id| event.players[id].on_entry.points).sum::<i64>())
    };
    names[..2].iter().copied().min_by_key(weight).unwrap_or_default().to_owned()
}

/// Deals those who are in no team into new ones of about one strength, there and back from the strongest. Whoever is
/// left over is a reserve.
pub async fn make_up_teams(tx: &mut WriteTx, id: TournamentId) -> Result<()> {
    tx.require(Permission::RunTournaments)?;
    let mut event = loading::event_to_change(tx, id).await?;
    let Some(size) = event.settings().team_size else { return Ok(()) };
    let mut free: Vec<_> = event
        .players
        .values()
        .filter(|player| player.entrant.team.is_none() && !player.entrant.withdrawn)
        .cloned()
        .collect();
    free.sort_by_key(|player| Reverse(player.on_entry.points));
    let (count, language) = ((free.len() / size as usize).max(1), tx.club.settings.language);
    let is_free = |name: &String| event.players.values().all(|player| player.entrant.team.as_ref() != Some(name));
    let numbered = (1..).map(|number| crate::text::text!("Team {number}", "第{number}チーム").say(language));
    let names: Vec<String> = numbered.filter(is_free).take(count).collect();
    for (index, player) in free.iter().enumerate() {
        let (board, step) = (index / count, index % count);
        let team = names[if board.is_multiple_of(2) { step } else { count - 1 - step }].clone();
        let draft =
            EntrantDraft { team: Some(Some(team)), seed: Some(Some(board as i64 + 1)), ..EntrantDraft::default() };
        super::entrants::put_in(tx, &mut event, player.entrant.member_id, draft).await?;
    }
    Ok(())
}
