//! The results that members have reported, for the desk to settle.

use askama::Template;

use crate::access::Permission;
use crate::club::games::GameQuery;
use crate::club::page::Paging;
use crate::club::reporting::Confirmation;
use crate::club::slips::{SlipQuery, SlipView};
use crate::club::views::GameView;
use crate::club::{games, reporting, slips};
use crate::error::Result;
use crate::http::web::problem::ask_first;
use crate::http::web::visit::{Ids, Visit, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::ledger::Tx;
use crate::model::{Reporter, SlipId, SlipStatus};
use crate::text::text;

const MOST_SHOWN: i64 = 200;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::KeepGames, "/games/slips", page)
        .post(Permission::KeepGames, "/games/slips/{id}/confirm", confirm)
        .post(Permission::KeepGames, "/games/slips/{id}/reject", reject);
}

#[derive(Template)]
#[template(path = "games/slips.html")]
struct Slips {
    visit: Visit,
    /// Oldest first, each with what is recorded of its pair on its day.
    open: Vec<(SlipView, Vec<GameView>)>,
    /// Today's, newest first.
    settled: Vec<SlipView>,
}

/// Newest first.
pub async fn open_slips(tx: &mut Tx) -> Result<Vec<SlipView>> {
    Ok(slips::list(tx, SlipQuery { open: Some(true), ..SlipQuery::default() }, Paging::first(MOST_SHOWN)).await?.items)
}

async fn page(visit: Visit) -> Reply {
    let mut tx = visit.read().await?;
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
    let todays = SlipQuery { date: Some(visit.today()), ..SlipQuery::default() };
    let mut settled = slips::list(&mut tx, todays, Paging::first(MOST_SHOWN)).await?.items;
    settled.retain(|slip| !slip.status.is_open());
    show(&Slips { visit, open, settled })
}

async fn confirm(visit: Visit, Ids(id): Ids<SlipId>) -> Reply {
    let confirmation = Confirmation { result: visit.fields.choice("result")? };
    visit.write(async |tx| reporting::confirm(tx, id, confirmation).await).await?;
    go_to("/games/slips")
}

async fn reject(visit: Visit, Ids(id): Ids<SlipId>) -> Reply {
    if !visit.is_sure() {
        let slip = slips::get(&mut visit.read().await?, id).await?;
        let (member, opponent) = (&slip.member.name, &slip.opponent.name);
        let question = text!(
            "Reject this report of {member} and {opponent}? The game will not count.",
            "{member}さんと{opponent}さんの対局の報告を却下しますか？この対局は記録に数えません。"
        );
        return ask_first(&visit, question, text!("Yes, reject it", "却下する"));
    }
    visit.write(async |tx| reporting::reject(tx, id).await).await?;
    go_to("/games/slips")
}
