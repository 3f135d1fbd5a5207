//! Tournaments: holding one, its entrants, its rounds and its results. The rules are in [`crate::tournament`].

pub mod classes;
mod doubts;
mod draft;
pub mod entrants;
mod finish;
mod honours;
mod loading;
pub mod next;
pub mod reports;
mod results;
pub mod rounds;
mod tables;
pub mod team_lists;
mod view;
pub mod winners;
mod workbook;

pub use self::doubts::{DoubtKind, FinishCheck, finish_check};
pub use self::draft::TournamentDraft;
pub use self::finish::{draw_lots, finish, leave_leavers_unplaced, reopen};
pub(super) use self::honours::hand_ranks_back;
pub use self::results::{GameDue, games_due, wanting_a_margin};
pub(super) use self::results::{find_place, follow_change, game_due};
pub use self::tables::{NextTable, next_tables};
pub use self::view::{EntrantView, RoundView, StandingView, TeamStandingView, TournamentView};
pub use self::workbook::workbook;

use self::view::{standing_views, team_standing_views, tournament_view};
use super::boards;
use super::page::{Page, Paging};
use super::settings;
use super::views::audit_game;
use crate::access::{Permission, Thing};
use crate::error::{Faults, Result};
use crate::ledger::{Tx, WriteTx};
use crate::model::{Action, Feature, Game, MemberId, TournamentId};
use crate::store::games::GameFilter;
use crate::store::room::BoardRow;
use crate::text::text;
use crate::tournament::{self, Entrant, Event, Pairing, Settings, Tournament};

pub async fn create(tx: &mut WriteTx, draft: TournamentDraft) -> Result<TournamentView> {
    create_from(tx, Settings::default(), draft).await
}

/// What the draft leaves out is as in `settings`.
async fn create_from(tx: &mut WriteTx, settings: Settings, draft: TournamentDraft) -> Result<TournamentView> {
    tx.require(Permission::HoldTournaments)?;
    let mut faults = Faults::default();
    for (field, is_given) in [("name", draft.name.is_some()), ("format", draft.format.is_some())] {
        if !is_given {
            faults.add(field, text!("A tournament needs this.", "入力してください。"));
        }
    }
    let format = faults.finish_with(draft.format)?;
    let mut tournament = Tournament {
        id: tx.ids.next_id(),
        name: String::new(),
        format,
        settings,
        seed: fastrand::i64(0..1 << 53),
        created_at: tx.now,
        finished_at: None,
        prizes_given: Vec::new(),
        clubs_jigo: None,
        last_game: None,
        prizes_at: None,
    };
    draft.apply(tx, &mut tournament)?;
    tx.db.save_one(&tournament).await?;
    settings::turn_on(tx, Feature::Tournaments).await?;
    let view = tournament_view(tx, &tournament).await?;
    tx.audit(Action::Create, view.id, (), &view);
    Ok(view)
}

pub async fn get(tx: &mut Tx, id: TournamentId) -> Result<TournamentView> {
    tx.require(Permission::ReadPublic)?;
    let tournament = loading::stored(tx, id).await?;
    tournament_view(tx, &tournament).await
}

/// With all that has happened in it, for the pages and the files.
pub async fn read(tx: &mut Tx, id: TournamentId) -> Result<Event> {
    tx.require(Permission::ReadPublic)?;
    let tournament = loading::stored(tx, id).await?;
    loading::event(tx, tournament).await
}

/// Newest first.
pub async fn list(tx: &mut Tx, paging: Paging) -> Result<Page<TournamentView>> {
    tx.require(Permission::ReadPublic)?;
    let rows = tx.db.tournaments(paging.cursor()?, paging.rows()?).await?;
    let page = paging.page(rows, |row| row.id)?;
    let mut items = Vec::new();
    for tournament in &page.items {
        items.push(tournament_view(tx, tournament).await?);
    }
    Ok(Page { items, next: page.next })
}

/// Newest first.
pub async fn all(tx: &mut Tx) -> Result<Vec<Tournament>> {
    tx.require(Permission::ReadPublic)?;
    Ok(tx.db.tournaments(None, i64::MAX).await?)
}

/// Those that are being played today, oldest first.
pub async fn of_today(tx: &mut Tx) -> Result<Vec<Tournament>> {
    tx.require(Permission::ReadPublic)?;
    let today = tx.today();
    Ok(tx.db.tournaments_of_the_day(today).await?)
}

/// By class and place.
pub async fn standings(tx: &mut Tx, id: TournamentId) -> Result<Vec<StandingView>> {
    let event = read(tx, id).await?;
    Ok(standing_views(tx, &event, tournament::standings(&event)))
}

/// By class and place. Empty where there are no teams.
pub async fn team_standings(tx: &mut Tx, id: TournamentId) -> Result<Vec<TeamStandingView>> {
    let event = read(tx, id).await?;
    Ok(event.teams().map(|teams| team_standing_views(tx, &teams, &event)).unwrap_or_default())
}

/// Where a member stands or finished in each of their last tournaments, the latest first.
pub async fn of_member(tx: &mut Tx, member: MemberId, most: usize) -> Result<Vec<(Tournament, StandingView)>> {
    tx.require(Permission::ReadPublic)?;
    let mut places = Vec::new();
    for entry in tx.db.entries_of(member).await?.into_iter().take(most) {
        let event = read(tx, entry.tournament_id).await?;
        let mut own = tournament::standings(&event);
        own.retain(|standing| standing.entrant == entry.id);
        own[0].place = own[0].honoured_place();
        let standing = standing_views(tx, &event, own).remove(0);
        places.push((event.tournament, standing));
    }
    Ok(places)
}

pub async fn change(tx: &mut WriteTx, id: TournamentId, draft: TournamentDraft) -> Result<TournamentView> {
    tx.require(Permission::RunTournaments)?;
    let event = loading::event_to_change(tx, id).await?;
    let was = tournament_view(tx, &event.tournament).await?;
    tx.caller.expects(&was)?;
    let mut tournament = event.tournament.clone();
    draft.apply(tx, &mut tournament)?;
    if tournament.settings.prizes != event.settings().prizes {
        tx.require_for("prizes", Permission::HoldTournaments, Thing::OfTheClub)?;
    }
    if tournament.settings.promotions != event.settings().promotions {
        tx.require_for("promotions", Permission::HoldTournaments, Thing::OfTheClub)?;
    }
    draft::refuse_what_play_has_settled(&event, &tournament)?;
    if tournament == event.tournament {
        return Ok(was);
    }
    let view = save(tx, &tournament, was).await?;
    if tournament.settings.third_place != event.settings().third_place {
        rounds::follow_the_rule_for_third_place(tx, id).await?;
    }
    Ok(view)
}

/// Its games stay, as ordinary games, and so do any prizes.
pub async fn delete(tx: &mut WriteTx, id: TournamentId) -> Result<()> {
    tx.require(Permission::HoldTournaments)?;
    let tournament = loading::stored(tx, id).await?;
    let was = tournament_view(tx, &tournament).await?;
    tx.caller.expects(&was)?;
    let pairings: Vec<_> = tx.db.pairings(id).await?.iter().map(|pairing| pairing.id).collect();
    tx.db.delete::<Pairing>(&pairings).await?;
    let entrants: Vec<_> = tx.db.entrants(id).await?.iter().map(|entrant| entrant.id).collect();
    tx.db.delete::<Entrant>(&entrants).await?;
    for voided in [false, true] {
        for was in tx.db.games(&GameFilter { tournament: Some(id), voided, ..GameFilter::default() }).await? {
            let mut game = Game { tournament_id: None, round: None, ..was.clone() };
            game.follow_change(&was, tx.now);
            audit_game(tx, Action::Update, Some(&was), &game);
            tx.save_games(&[game]).await?;
        }
    }
    for board in tx.db.boards_of_tournament(id).await? {
        boards::update(tx, &BoardRow { tournament_id: None, ..board }).await?;
    }
    tx.db.delete::<Tournament>(&[id]).await?;
    tx.audit(Action::Delete, id, was, ());
    Ok(())
}

async fn save(tx: &mut WriteTx, tournament: &Tournament, was: TournamentView) -> Result<TournamentView> {
    tx.db.save_one(tournament).await?;
    let view = tournament_view(tx, tournament).await?;
    tx.audit(Action::Update, view.id, was, &view);
    Ok(view)
}
