//! From a checked draft to a new game, with the terms that were due.

use jiff::SignedDuration;

use super::draft::Checked;
use super::{GameDraft, GameView};
use crate::club::{Error, Result, Session, limits};
use crate::handicap::{Board, Terms};
use crate::points::calendar::days_after;
use crate::store::audit::Action;
use crate::store::games::{Game, GameFilter};
use crate::store::members::Holder;
use crate::store::period::Period;
use crate::text::text;

const REPEAT_WINDOW: SignedDuration = SignedDuration::from_mins(10);

impl Session {
    /// For a use case that records a game among other things.
    pub(in crate::club) async fn record_one(&mut self, draft: GameDraft) -> Result<GameView> {
        let checked = self.check_draft(draft).await?;
        let mut game = self.new_game(checked).await?;
        self.post_games(std::slice::from_mut(&mut game)).await?;
        self.audit_game(Action::Create, None, &game);
        self.game_view(game).await
    }

    async fn refuse_repeat(&mut self, game: &Game) -> Result<()> {
        let that_day = self
            .db
            .games(&GameFilter {
                period: Period::days(days_after(game.day, -1), game.day),
                ..GameFilter::between(game.players())
            })
            .await?;
        let is_near =
            |earlier: &Game| if game.timed { earlier.at + REPEAT_WINDOW > game.at } else { earlier.day == game.day };
        let is_repeat = |earlier: &Game| {
            (earlier.outcome, earlier.winner_id) == (game.outcome, game.winner_id)
                && earlier.entered_at + REPEAT_WINDOW > self.now
                && is_near(earlier)
        };
        if !that_day.iter().any(is_repeat) {
            return Ok(());
        }
        let detail = text!(
            "The same result for this pair was entered within the last ten minutes.",
            "10分以内に、同じ2人の同じ結果が入力されています。"
        );
        Err(Error::conflict("possible_repeat", detail))
    }

    pub(super) async fn new_game(
        &mut self,
        Checked { statement, holders, details, ask_if_repeated }: Checked,
    ) -> Result<Game> {
        let given_time = details.when.flatten();
        let when = given_time.map_or(self.this_moment(), |when| self.club.calendar.place(when, self.now));
        let mut game = Game::new(statement.contest(None)?, when, self.now);
        details.apply(&mut game);
        if ask_if_repeated {
            self.refuse_repeat(&game).await?;
        }

        if let Some(series) = game.series_id {
            let (black, terms) = self.admit_to_series(series, game.players(), game.at).await?;
            assume(&mut game, Some(black), terms);
        } else if given_time.is_none()
            && (game.stones, game.komi) == (None, None)
            && let Ok(board) = Board::try_from(game.board)
        {
            let holder = |id| {
                holders.iter().find(|holder: &&Holder| holder.member.id == id).expect("a new game names both players")
            };
            let (black, terms) = self.club_terms(game.players().map(holder), board).await?;
            assume(&mut game, black, terms);
        }
        Ok(game)
    }
}

/// Fills in what a game lacks from the terms that were due, unless it was played the other way round.
fn assume(game: &mut Game, black: Option<i64>, terms: Terms) {
    let mut contest = game.contest();
    let absurd = limits::stones(terms.stones.count().into()).is_err() || limits::komi(terms.komi.points()).is_err();
    if absurd || black.zip(contest.black()).is_some_and(|(due, played)| due != played) {
        return;
    }
    black.into_iter().for_each(|black| contest.give_black_to(black));
    game.set_contest(contest);
    game.terms_assumed = game.stones.is_none() || game.komi.is_none();
    game.stones.get_or_insert(terms.stones);
    game.komi.get_or_insert(terms.komi);
}
