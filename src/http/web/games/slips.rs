//! The results that members have reported, for the desk to settle.

use askama::Template;

use crate::club::games::{self, GameQuery};
use crate::club::page::Paging;
use crate::club::reporting::{self, Confirmation};
use crate::club::slips::{self, SlipQuery, SlipView};
use crate::club::views::GameView;
use crate::error::Result;
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::ledger::Tx;
use crate::model::{Reporter, SlipId, SlipStatus};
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
    /// Oldest first, each with what is recorded of its pair on its day.
    open: Vec<(SlipView, Vec<GameView>)>,
    /// Today's, newest first.
    settled: Vec<SlipView>,
}

/// Newest first.
pub async fn open_slips(tx: &mut Tx) -> Result<Vec<SlipView>> {
    Ok(slips::list(tx, SlipQuery { open: Some(true), ..SlipQuery::default() }, Paging::first(MOST_SHOWN)).await?.items)
}

async fn page(request: PageRequest) -> Reply {
    let mut tx = request.read().await?;
    let mut open = Vec::new();
    for slip in open_slips(&mut tx).await?.into_iter().rev() {
        let of_the_pair = GameQuery {
            member: Some(slip.member.id.into()),
            opponent: Some(slip.opponent.id.into()),
            from: Some(slip.date.to_string()),
            to: Some(slip.date.to_string()),
            ..GameQuery::default()
        };
        open.push((slip, games::list(&mut tx, of_the_pair, Paging::default()).await?.items));
    }
    let todays = SlipQuery { date: Some(request.context().today()), ..SlipQuery::default() };
    let mut settled = slips::list(&mut tx, todays, Paging::first(MOST_SHOWN)).await?.items;
    settled.retain(|slip| !slip.status.is_open());
    show(&Slips { request, open, settled })
}

async fn confirm(request: PageRequest, Ids(id): Ids<SlipId>) -> Reply {
    let confirmation: Confirmation = request.form()?;
    request.write(async |tx| reporting::confirm(tx, id, confirmation).await).await?;
    go_to(path::SLIPS)
}

async fn reject(request: PageRequest, Ids(id): Ids<SlipId>) -> Reply {
    if !request.answers().sure {
        let slip = slips::get(&mut request.read().await?, id).await?;
        let (member, opponent) = (&slip.member.name, &slip.opponent.name);
        let question = text!(
            "Reject this report of {member} and {opponent}? The game will not count.",
            "{member}さんと{opponent}さんの対局の報告を却下しますか？この対局は記録に数えません。"
        );
        return ask_first(&request, question, text!("Yes, reject it", "却下する"));
    }
    request.write(async |tx| reporting::reject(tx, id).await).await?;
    go_to(path::SLIPS)
}
