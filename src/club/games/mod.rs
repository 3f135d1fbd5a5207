//! Games: recording, correcting, voiding and reading them.

mod correct;
mod draft;
mod queue;
mod record;
mod statement;
mod view;

pub use draft::GameDraft;
pub(super) use queue::Queue;
use serde::Deserialize;
use utoipa::IntoParams;
pub use view::{GameView, LoggedGame};

use super::members::MemberRef;
use super::{Caller, Club, Error, Page, Paging, Result, Session};
use crate::store::games::{Game, GameFilter};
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
    pub series: Option<i64>,
    /// The games that this import added.
    pub import: Option<i64>,
    /// True lists the voided games instead.
    pub voided: Option<bool>,
}

impl Club {
    pub async fn game(&self, caller: &Caller, id: i64) -> Result<GameView> {
        let mut session = self.read(caller).await?;
        let game = session.game(id).await?;
        session.game_view(game).await
    }

    /// Newest first.
    pub async fn games(&self, caller: &Caller, query: GameQuery, paging: Paging) -> Result<Page<GameView>> {
        let mut session = self.read(caller).await?;
        let filter = GameFilter {
            member: session.find_id("member", query.member.as_ref()).await?,
            opponent: session.find_id("opponent", query.opponent.as_ref()).await?,
            period: session.club.period(query.from, query.to)?,
            event: query.event,
            series: query.series,
            import: query.import,
            with_colors: false,
            voided: query.voided == Some(true),
            before: paging.cursor()?,
        };
        if filter.member.is_some() && filter.member == filter.opponent {
            return Err(super::members::find::same_member().at("opponent").into());
        }
        let games = session.db.latest_games(&filter, paging.rows()?).await?;
        let Page { items, next } = paging.page(games, |game| (game.at, game.seq))?;
        Ok(Page { items: session.game_views(&items).await?, next })
    }
}

impl Session {
    pub(super) async fn game(&mut self, id: i64) -> Result<Game> {
        let missing =
            || Error::not_found("game_not_found", text!("There is no game {id}.", "対局 {id} はありません。"));
        self.db.get(id).await?.ok_or_else(missing)
    }
}
