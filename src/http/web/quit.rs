//! Quitting a teai that a double click started, and that has no window of its own.

use askama::Template;

use super::visit::{Visit, show};
use super::{Pages, Reply, troubles};
use crate::access::Permission;
use crate::club::room;

pub fn add_to(pages: &mut Pages) {
    if pages.app.desktop.is_some() {
        pages.get(Permission::SetUpClub, "/quit", ask).post(Permission::SetUpClub, "/quit", quit);
    }
}

#[derive(Template)]
#[template(path = "quit/ask.html")]
struct Ask {
    visit: Visit,
    boards: usize,
}

#[derive(Template)]
#[template(path = "quit/done.html")]
struct Done {
    visit: Visit,
    troubles: Vec<troubles::Trouble>,
}

async fn ask(visit: Visit) -> Reply {
    // A damaged club can be quit too.
    let boards = room::get(&mut visit.read().await?).await.map_or(0, |room| room.boards.len());
    show(&Ask { visit, boards })
}

async fn quit(visit: Visit) -> Reply {
    // Before the answer, at which someone will pull the USB stick out.
    visit.app.backups.take_if_due(&visit.app.ledger).await;
    visit.desktop()?.quit();
    show(&Done { troubles: troubles::of_the_data(&visit), visit })
}
