//! The guide's last step, which takes one member after another.

use askama::Template;
use serde::{Deserialize, Serialize};

use crate::club::members::{self, MemberQuery};
use crate::club::room;
use crate::club::views::MemberView;
use crate::http::web::members::{ask_about_odd_points, new_member};
use crate::http::web::prelude::*;
use crate::http::web::request::{PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};

in_the_requests_language!(Roster);

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::SetUpClub, path::WELCOME_ROSTER, page).post(Permission::SetUpClub, path::WELCOME_ROSTER, add);
}

#[derive(Template)]
#[template(path = "settings/roster.html")]
struct Roster {
    request: PageRequest,
    form: Fields,
    members: Vec<MemberView>,
}

#[derive(Serialize, Deserialize)]
struct Arrival {
    /// The new member is checked in too.
    here: bool,
}

#[derive(Serialize, Deserialize)]
struct LastMember {
    away: bool,
}

async fn page(request: PageRequest) -> Reply {
    let members = members::all(request.context(), &MemberQuery::default())?;
    // The tick stays as it was left for the member before.
    let form = Fields::showing(&Arrival { here: !request.form::<LastMember>()?.away });
    show(&Roster { request, form, members })
}

async fn add(request: PageRequest) -> Reply {
    let new = new_member(&request)?;
    if let Some(question) = ask_about_odd_points(&request, &new) {
        return question;
    }
    if request.form::<Arrival>()?.here {
        request.write(async |tx| room::add_and_check_in(tx, new).await).await?;
        go_to(path::WELCOME_ROSTER)
    } else {
        request.write(async |tx| members::add(tx, new).await).await?;
        go_to(path::WELCOME_ROSTER.showing(&LastMember { away: true }))
    }
}
