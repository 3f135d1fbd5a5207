//! The lane that readers of heavy pages share, so that the desk always has a processor and a connection.

use std::sync::Arc;
use std::time::Duration;

use axum::response::{IntoResponse, Response};
use futures_util::future::BoxFuture;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, oneshot};

use crate::access::{Actor, Permission, Thing};
use crate::error::{Code, Error};
use crate::text::text;

/// SQLite has four connections for all readers.
const MOST_AT_ONCE: usize = 2;
const MOST_WAITING: usize = 32;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// Whether a route's cost grows with the club, or with an event.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Weight {
    Light,
    Heavy,
    /// It is heavy, but the desk cannot work without it, and so goes past the lane.
    ForTheDesk,
}

impl Weight {
    pub fn takes_the_lane(self, actor: &Actor) -> bool {
        self == Self::Heavy || (self == Self::ForTheDesk && !actor.may(Permission::KeepGames, Thing::OfTheClub))
    }
}

pub struct Lane {
    turns: Arc<Semaphore>,
    places_to_wait: Semaphore,
}

impl Lane {
    pub fn for_this_machine() -> Self {
        let processors = std::thread::available_parallelism().map_or(1, usize::from);
        let turns = Semaphore::new((processors / 2).clamp(1, MOST_AT_ONCE));
        Self { turns: Arc::new(turns), places_to_wait: Semaphore::new(MOST_WAITING) }
    }

    /// The answer is made on a thread that serves no other request, and is given up if its client hangs up.
    pub async fn run(&self, answering: BoxFuture<'static, Response>) -> Response {
        let Ok(place) = self.places_to_wait.try_acquire() else { return busy() };
        let Ok(Ok(turn)) = tokio::time::timeout(LONGEST_WAIT, self.turns.clone().acquire_owned()).await else {
            return busy();
        };
        drop(place);
        let (runtime, (_while_wanted, hung_up)) = (Handle::current(), oneshot::channel::<()>());
        let answering = tracing::Instrument::in_current_span(async move {
            let _turn = turn;
            tokio::select! {
                response = answering => response,
                _ = hung_up => busy(),
            }
        });
        let finished = tokio::task::spawn_blocking(move || runtime.block_on(answering)).await;
        finished.unwrap_or_else(|panic| std::panic::resume_unwind(Box::new(panic.to_string())))
    }
}

fn busy() -> Response {
    let detail = text!(
        "Many are reading long pages just now. Try again in a moment.",
        "ただいま混み合っています。少し待ってから、もう一度開いてください。"
    );
    Error::new(Code::Unavailable, detail).into_response()
}

#[cfg(test)]
mod tests {
    use axum::http::StatusCode;
    use futures_util::FutureExt;
    use futures_util::future::{join_all, pending};

    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    async fn those_past_the_queue_are_turned_away_and_one_who_hangs_up_frees_the_lane() {
        let lane = Lane { turns: Arc::new(Semaphore::new(1)), places_to_wait: Semaphore::new(2) };
        let quick = || lane.run(async { StatusCode::OK.into_response() }.boxed()).boxed();
        let (mut endless, mut waiting) = (lane.run(pending().boxed()).boxed(), join_all([quick(), quick()]));
        assert!((&mut endless).now_or_never().is_none() && (&mut waiting).now_or_never().is_none());

        let turned_away = quick().await;
        assert_eq!(turned_away.status(), StatusCode::SERVICE_UNAVAILABLE);
        assert!(turned_away.headers().contains_key("retry-after"));
        drop(endless);
        assert!(waiting.await.iter().all(|response| response.status() == StatusCode::OK));
    }
}
