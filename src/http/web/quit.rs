//! Quitting a teai that a double click started, and that has no window of its own.

use askama::Template;

use super::request::{PageRequest, show};
use super::{Pages, Reply, troubles};
use crate::club::room;
use crate::http::web::prelude::*;

in_the_requests_language!(Ask, Done);

pub fn add_to(pages: &mut Pages) {
    if pages.app.desktop.is_some() {
        pages.get(Permission::SetUpClub, path::QUIT, ask).post(Permission::SetUpClub, path::QUIT, quit);
    }
}

#[derive(Template)]
#[template(path = "quit/ask.html")]
struct Ask {
    request: PageRequest,
    boards: usize,
}

#[derive(Template)]
#[template(path = "quit/done.html")]
struct Done {
    request: PageRequest,
    troubles: Vec<troubles::Trouble>,
}

async fn ask(request: PageRequest) -> Reply {
    // A damaged club can be quit too.
    let boards = room::get(&mut request.read().await?).await.map_or(0, |room| room.boards.len());
    show(&Ask { request, boards })
}

async fn quit(request: PageRequest) -> Reply {
    // Before the answer, at which someone will pull the USB stick out.
    request.app.backups.take_if_due(&request.app.ledger).await;
    request.desktop()?.quit();
    show(&Done { troubles: troubles::of_the_data(&request), request })
}
