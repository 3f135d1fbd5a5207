//! Correcting, voiding and restoring a game of any age.

use super::draft::Checked;
use super::{GameDraft, GameView};
use crate::club::{Caller, Club, Error, Result, Session};
use crate::points::calendar::When;
use crate::store::audit::Action;
use crate::store::games::Game;
use crate::text::text;

impl Club {
    pub async fn correct_game(&self, caller: &Caller, id: i64, draft: GameDraft) -> Result<GameView> {
        self.write(caller, async |session| {
            let was = session.game_to_change(id).await?;
            let Checked { statement, details, .. } = session.check_draft(draft).await?;
            let mut game = was.clone();
            game.set_contest(statement.contest(Some(was.contest()))?);
            if let Some(when) = details.when {
                // Null takes the time off and keeps the date.
                session.move_game(&mut game, when.unwrap_or(When::Day(was.day)));
            }
            details.apply(&mut game);
            match game.series_id {
                Some(series) if game.series_id != was.series_id => {
                    session.admit_to_series(series, game.players(), game.at).await?;
                }
                Some(series) => drop(session.series_of(series, game.players()).await?),
                None => {}
            }
            session.change_game(Action::Update, was, game).await
        })
        .await
    }

    pub async fn void_game(&self, caller: &Caller, id: i64) -> Result<GameView> {
        self.write(caller, async |session| {
            let was = session.game_to_change(id).await?;
            session.change_game(Action::Void, was.clone(), Game { voided: true, ..was }).await
        })
        .await
    }

    pub async fn restore_game(&self, caller: &Caller, id: i64) -> Result<GameView> {
        self.write(caller, async |session| {
            let was = session.game_to_change(id).await?;
            if session.db.holders(&was.players()).await?.iter().any(|holder| !holder.member.is_listed()) {
                let detail = text!(
                    "A player of this game has since been merged or removed. Correct its players, then restore it.",
                    "この対局の対局者は統合または削除されています。対局者を訂正してから元に戻してください。"
                );
                return Err(Error::conflict("player_gone", detail));
            }
            session.close_board_of(id).await?;
            session.change_game(Action::Restore, was.clone(), Game { voided: false, ..was }).await
        })
        .await
    }
}

impl Session {
    pub(in crate::club) async fn game_to_change(&mut self, id: i64) -> Result<Game> {
        let game = self.game(id).await?;
        if self.caller.if_match.is_some() {
            let view = self.game_view(game.clone()).await?;
            self.caller.expects(&view)?;
        }
        Ok(game)
    }

    pub(in crate::club) async fn change_game(&mut self, action: Action, was: Game, game: Game) -> Result<GameView> {
        if game != was {
            self.audit_game(action, Some(&was), &game);
            self.rewrite_games(&[(was, game.clone())]).await?;
        }
        self.game_view(game).await
    }

    /// Giving the time that a game already has leaves it where it is, even if the club's calendar has changed since.
    pub(in crate::club) fn move_game(&self, game: &mut Game, when: When) {
        let moment = self.club.calendar.place(when, game.entered_at);
        let stays =
            moment.timed == game.timed && if moment.timed { moment.at == game.at } else { moment.day == game.day };
        if !stays {
            game.set_when(moment);
        }
    }
}
