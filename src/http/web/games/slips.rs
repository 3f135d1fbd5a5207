//! The results that members have reported, for the desk to settle.

use askama::Template;
use serde::{Deserialize, Serialize};

use crate::club::games::{self, GameQuery};
use crate::club::page::Paging;
use crate::club::reporting::{self, Confirmation};
use crate::club::slips::{self, SlipQuery, SlipView};
use crate::club::views::{GameView, MemberName};
use crate::error::Result;
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::ledger::Tx;
use crate::model::{MemberId, Reporter, SlipId, SlipStatus, TournamentId};
use crate::text::text;

in_the_requests_language!(Slips);

const MOST_SHOWN: i64 = 200;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::KeepGames, path::SLIPS, page).post(Permission::KeepGames, path::CONFIRM_SLIP, confirm).post(
        Permission::KeepGames,
        path::REJECT_SLIP,
        reject,
    );
}

#[derive(Template)]
#[template(path = "games/slips.html")]
struct Slips {
    request: PageRequest,
    /// Oldest first.
    cards: Vec<Card>,
    done: JustSettled,
    /// Today's, newest first.
    settled: Vec<SlipView>,
}

/// A slip that is open, or has just been settled.
struct Card {
    slip: SlipView,
    /// Which of its pair's games of its day it is.
    place: Option<usize>,
    /// What is recorded of them.
    games: Vec<GameView>,
}

/// These keep their places, so that the next slip's buttons do not come under the finger.
#[derive(Serialize, Deserialize)]
struct JustSettled {
    done: Vec<SlipId>,
}

/// Newest first.
async fn open_slips(tx: &mut Tx) -> Result<Vec<SlipView>> {
    Ok(slips::list(tx, SlipQuery { open: Some(true), ..SlipQuery::default() }, Paging::first(MOST_SHOWN)).await?.items)
}

/// The open slips, for the pages that point to them. There are none for whoever may not settle them.
pub struct ToSettle(Vec<SlipView>);

impl ToSettle {
    pub async fn read(tx: &mut Tx) -> Result<Self> {
        Ok(Self(if tx.may(Permission::KeepGames) { open_slips(tx).await? } else { Vec::new() }))
    }

    pub fn in_tournament(mut self, id: TournamentId) -> Self {
        self.0.retain(|slip| slip.tournament == Some(id));
        self
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether a report that does not count yet has one beating the other.
    pub fn has_a_win(&self, winner: &MemberId, loser: &MemberId) -> bool {
        self.0.iter().filter(|slip| slip.game.is_none()).any(|slip| {
            let pair = [slip.member.id, slip.opponent.id];
            pair.contains(loser) && winner != loser && slip.result.between(pair).winner() == Some(*winner)
        })
    }
}

impl Slips {
    fn players_of(&self, slip: &SlipView) -> [MemberName; 2] {
        let told_apart = |id| MemberName { id, name: words::told_apart(self.request.context(), &id) };
        [slip.member.id, slip.opponent.id].map(told_apart)
    }
}

async fn page(request: PageRequest) -> Reply {
    let mut tx = request.read().await?;
    let (done, mut shown, mut cards) = (request.form::<JustSettled>()?, open_slips(&mut tx).await?, Vec::new());
    for &id in done.done.iter().take(MOST_SHOWN as usize) {
        // A restore may have taken it away.
        shown.extend(slips::get(&mut tx, id).await.ok());
    }
    shown.sort_by_key(|slip| slip.id);
    shown.dedup_by_key(|slip| slip.id);
    for slip in shown {
        let of_the_pair = GameQuery {
            member: Some(slip.member.id.into()),
            opponent: Some(slip.opponent.id.into()),
            from: Some(slip.date.to_string()),
            to: Some(slip.date.to_string()),
            ..GameQuery::default()
        };
        let games = games::list(&mut tx, of_the_pair, Paging::default()).await?.items;
        cards.push(Card { place: slips::place_in_its_day(&mut tx, &slip).await?, slip, games });
    }
    let todays = SlipQuery { date: Some(request.context().today()), ..SlipQuery::default() };
    let mut settled = slips::list(&mut tx, todays, Paging::first(MOST_SHOWN)).await?.items;
    settled.retain(|slip| !slip.status.is_open());
    show(&Slips { request, cards, done, settled })
}

fn show_as_settled(request: &PageRequest, id: SlipId) -> Reply {
    let mut settled: JustSettled = request.form()?;
    settled.done.push(id);
    go_to(path::SLIPS.showing(&settled))
}

async fn confirm(request: PageRequest, Ids(id): Ids<SlipId>) -> Reply {
    let confirmation: Confirmation = request.form()?;
    request.write(async |tx| reporting::confirm(tx, id, confirmation).await).await?;
    show_as_settled(&request, id)
}

async fn reject(request: PageRequest, Ids(id): Ids<SlipId>) -> Reply {
    if !request.answers().sure {
        let slip = slips::get(&mut request.read().await?, id).await?;
        let (member, opponent) = (
            words::told_apart(request.context(), &slip.member.id),
            words::told_apart(request.context(), &slip.opponent.id),
        );
        let question = text!(
            "Reject this report of {member} and {opponent}? The game will not count.",
            "{member}さんと{opponent}さんの対局の報告を却下しますか？この対局は記録に数えません。"
        );
        return ask_first(&request, question, text!("Yes, reject it", "却下する"));
    }
    request.write(async |tx| reporting::reject(tx, id).await).await?;
    show_as_settled(&request, id)
}
