//! Results that arrive together share one commit, and each gets its own answer.

use std::collections::HashMap;
use std::sync::Weak;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use super::{GameDraft, GameView};
use crate::club::{Caller, Club, Error, Result, Session, Shared};
use crate::store::audit::Action;
use crate::store::games::Game;

const WAITING_RESULTS: usize = 4096;

const RESULTS_PER_COMMIT: usize = 256;

/// Few more than this come in a row with no player twice.
const RESULTS_READ_AHEAD: usize = 32;

/// Under load, a moment's wait lets those who were just answered join the next commit.
const GATHERING: Duration = Duration::from_micros(500);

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
        self.0.results.0.try_send((caller.clone(), draft, reply)).map_err(|_| Error::busy())?;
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
        // Not in `new_game`, through which a board's own result goes too.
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
            session.audit_game(Action::Create, None, game);
            session.save_answer(&view);
            self.answers.push((position, Ok(view)));
        }
        Ok(())
    }
}
