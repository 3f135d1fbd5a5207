//! Games: recording, correcting, voiding and reading them.

mod continuing;
mod correct;
mod draft;
mod overtaken;
mod record;
mod reported;
mod statement;

use serde::Deserialize;
use utoipa::IntoParams;

use crate::error::Code;

pub use self::continuing::terms_in_series;
pub(super) use self::continuing::{draft_of_board, prepare_slip};
pub use self::correct::{correct, give_margin, restore, undo, void};
pub use self::draft::GameDraft;
pub(super) use self::overtaken::tie_to_a_recorded_game;
pub(super) use self::record::{post, prepare, refuse_repeat};
pub use self::record::{record, record_from_card};
pub(super) use self::reported::{join_a_slip, note_desks_result, post_slip};
use super::page::{Page, Paging};
use super::views::{GameView, game_view, game_views};
use super::{lookup, period};
use crate::access::Permission;
use crate::error::{Error, Result};
use crate::ledger::Tx;
use crate::model::{Game, GameId, ImportId, MemberRef, SeriesId, TournamentId};
use crate::store::games::GameFilter;
use crate::text::text;

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct GameQuery {
    #[param(value_type = Option<String>)]
    pub member: Option<MemberRef>,
    #[param(value_type = Option<String>)]
    pub opponent: Option<MemberRef>,
    /// A date or a time, inclusive.
    pub from: Option<String>,
    /// A date or a time, inclusive.
    pub to: Option<String>,
    pub event: Option<String>,
    pub series: Option<SeriesId>,
    pub tournament: Option<TournamentId>,
    /// The games that this import added.
    pub import: Option<ImportId>,
    /// True lists the voided games instead.
    pub voided: Option<bool>,
}

pub async fn get(tx: &mut Tx, id: GameId) -> Result<GameView> {
    tx.require(Permission::ReadPublic)?;
    let game = stored(tx, id).await?;
    game_view(tx, &game).await
}

/// Newest first.
pub async fn list(tx: &mut Tx, query: GameQuery, paging: Paging) -> Result<Page<GameView>> {
    tx.require(Permission::ReadPublic)?;
    let filter = GameFilter {
        member: lookup::optional_id(tx, "member", query.member.as_ref())?,
        opponent: lookup::optional_id(tx, "opponent", query.opponent.as_ref())?,
        period: period::read(&tx.club.calendar, query.from, query.to)?,
        event: query.event,
        series: query.series,
        tournament: query.tournament,
        import: query.import,
        between_entrants_of: None,
        with_colors: false,
        voided: query.voided == Some(true),
        before: paging.cursor()?,
    };
    if filter.member.is_some() && filter.member == filter.opponent {
        return Err(lookup::same_member().at("opponent").into());
    }
    let games = tx.db.latest_games(&filter, paging.rows()?).await?;
    let Page { items, next } = paging.page(games, |game| (game.at, game.seq))?;
    Ok(Page { items: game_views(tx, &items).await?, next })
}

pub(super) async fn stored(tx: &mut Tx, id: GameId) -> Result<Game> {
    let missing = || Error::new(Code::GameNotFound, text!("There is no game {id}.", "対局 {id} はありません。"));
    tx.db.get(id).await?.ok_or_else(missing)
}
