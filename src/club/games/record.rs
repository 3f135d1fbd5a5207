//! Recording results. Those that arrive together share one commit, and each gets its own answer.

use std::collections::HashMap;
use std::sync::Weak;
use std::time::Duration;

use jiff::SignedDuration;
use tokio::sync::{mpsc, oneshot};

use super::draft::Checked;
use super::{GameDraft, GameView};
use crate::club::{Caller, Club, Error, Kind, Result, Session, Shared, limits};
use crate::handicap::{Board, Terms};
use crate::points::calendar::days_after;
use crate::store;
use crate::store::audit::{Action, Subject};
use crate::store::games::{Game, GameFilter, Period};
use crate::store::members::Holder;
use crate::text::text;

const WAITING_RESULTS: usize = 4096;
const RESULTS_PER_COMMIT: usize = 256;
/// Few more than this come in a row with no player twice.
const RESULTS_READ_AHEAD: usize = 32;
/// Under load, a moment's wait lets those who were just answered join the next commit.
const GATHERING: Duration = Duration::from_micros(500);
const REPEAT_WINDOW: SignedDuration = SignedDuration::from_mins(10);

type Submission = (Caller, GameDraft, oneshot::Sender<Result<GameView>>);

pub struct Queue(mpsc::Sender<Submission>);

impl Queue {
    /// The task ends with the last handle on the club.
    pub(in crate::club) fn start(club: Weak<Shared>) -> Self {
        let (sender, mut receiver) = mpsc::channel::<Submission>(WAITING_RESULTS);
        tokio::spawn(async move {
            let mut waiting = Vec::new();
            while receiver.recv_many(&mut waiting, RESULTS_PER_COMMIT).await > 0
                && let Some(club) = club.upgrade().map(Club)
            {
                let (drafts, callers): (Vec<_>, Vec<_>) =
                    waiting.drain(..).map(|(caller, draft, reply)| ((caller, draft), reply)).unzip();
                // In a task of its own, so that a panic costs one batch and not the queue.
                let Ok(outcome) = tokio::spawn(async move { club.record_games(drafts).await }).await else { continue };
                let answers = outcome.unwrap_or_else(|error| vec![Err(error); callers.len()]);
                let is_busy = callers.len() > 1;
                callers.into_iter().zip(answers).for_each(|(caller, answer)| drop(caller.send(answer)));
                if is_busy {
                    tokio::time::sleep(GATHERING).await;
                }
            }
        });
        Self(sender)
    }
}

impl Club {
    /// Answers once the game is committed.
    pub async fn record_game(&self, caller: &Caller, draft: GameDraft) -> Result<GameView> {
        let (reply, answer) = oneshot::channel();
        self.0.results.0.try_send((caller.clone(), draft, reply)).map_err(|_| store::Error::Busy)?;
        answer.await.expect("the batch that held this game panicked")
    }

    /// Records the games as if one after another, in one commit. A refusal of one leaves the others standing.
    pub async fn record_games(&self, drafts: Vec<(Caller, GameDraft)>) -> Result<Vec<Result<GameView>>> {
        let mut batch = Batch {
            session: self.begin(&Caller::default()).await?,
            unposted: Vec::new(),
            names: HashMap::new(),
            answers: Vec::new(),
        };
        let mut waiting: Vec<_> = drafts.into_iter().enumerate().collect();
        while !waiting.is_empty() {
            waiting = batch.round(waiting).await?;
        }
        batch.session.commit().await?;
        batch.answers.sort_by_key(|(position, _)| *position);
        Ok(batch.answers.into_iter().map(|(_, answer)| answer).collect())
    }
}

/// With its position among the answers.
type Waiting = (usize, (Caller, GameDraft));

struct Batch {
    session: Session,
    /// Games that have no player in common, so none depends on another and they can be written together.
    unposted: Vec<(usize, Caller, Game)>,
    names: HashMap<i64, String>,
    answers: Vec<(usize, Result<GameView>)>,
}

impl Batch {
    /// Records games up to the first that shares a player or a key with another, and gives back the rest.
    async fn round(&mut self, mut waiting: Vec<Waiting>) -> Result<Vec<Waiting>> {
        let ids: Vec<i64> = waiting.iter().take(RESULTS_READ_AHEAD).flat_map(|(_, (_, draft))| draft.ids()).collect();
        self.session.read_ahead(&ids).await?;
        let mut taken = 0;
        for (position, (caller, draft)) in &waiting {
            match self.take(*position, caller, draft).await {
                Ok(false) => break,
                Ok(true) => {}
                Err(Error::Refused(refusal)) => self.answers.push((*position, Err(Error::Refused(refusal)))),
                Err(failure) => return Err(failure),
            }
            taken += 1;
        }
        self.post().await.map(|()| waiting.split_off(taken))
    }

    /// False if the game must wait for one that is not posted yet.
    async fn take(&mut self, position: usize, caller: &Caller, draft: &GameDraft) -> Result<bool> {
        if self.unposted.iter().any(|(_, earlier, _)| earlier.shares_key_with(caller)) {
            return Ok(false);
        }
        self.session.caller = caller.clone();
        if let Some(answer) = self.session.earlier_answer().await? {
            self.answers.push((position, Ok(answer)));
            return Ok(true);
        }
        let checked = self.session.check_draft(draft.clone()).await?;
        let is_named = |player| checked.holders.iter().any(|holder| holder.member.id == player);
        if self.unposted.iter().flat_map(|(.., game)| game.players()).any(is_named) {
            return Ok(false);
        }
        self.names.extend(checked.holders.iter().map(|holder| (holder.member.id, holder.member.name.clone())));
        let game = self.session.new_game(checked).await?;
        if draft.ask_if_repeated {
            self.session.refuse_if_on_a_board(game.players()).await?;
        }
        self.unposted.push((position, caller.clone(), game));
        Ok(true)
    }

    async fn post(&mut self) -> Result<()> {
        let (callers, mut games): (Vec<_>, Vec<_>) =
            self.unposted.drain(..).map(|(position, caller, game)| ((position, caller), game)).unzip();
        let session = &mut self.session;
        let lines = session.post_games(&mut games).await?;
        let views = session.views_from(&games, &self.names, &lines);
        for (((position, caller), game), view) in callers.into_iter().zip(&games).zip(views) {
            session.caller = caller;
            session.audit(Action::Create, (Subject::Game, game.id), (), session.logged_game(game));
            session.save_answer(&view);
            self.answers.push((position, Ok(view)));
        }
        Ok(())
    }
}

impl Session {
    /// For a use case that records a game among other things.
    pub(in crate::club) async fn record_one(&mut self, draft: GameDraft) -> Result<GameView> {
        let checked = self.check_draft(draft).await?;
        let mut games = [self.new_game(checked).await?];
        self.post_games(&mut games).await?;
        let [game] = games;
        self.audit(Action::Create, (Subject::Game, game.id), (), self.logged_game(&game));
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
        Err(Error::new(Kind::Conflict, "possible_repeat", detail))
    }

    async fn new_game(&mut self, Checked { statement, holders, details, ask_if_repeated }: Checked) -> Result<Game> {
        let given_time = details.when.flatten();
        let when = given_time.map_or(self.this_moment(), |when| self.club.calendar.place(when, self.now));
        let mut game = Game::new(statement.contest(None)?, when, self.now);
        details.apply(&mut game);
        if ask_if_repeated {
            self.refuse_repeat(&game).await?;
        }

        if let Some(series) = game.series_id {
            let (black, terms) = self.admit_to_series(series, &game).await?;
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
