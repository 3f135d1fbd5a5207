//! The guide's last step, which takes one member after another.

use askama::Template;

use crate::access::Permission;
use crate::club::members::MemberQuery;
use crate::club::views::MemberView;
use crate::club::{members, room};
use crate::http::web::fields::Fields;
use crate::http::web::members::{ask_about_odd_points, new_member};
use crate::http::web::visit::{Visit, go_to, show};
use crate::http::web::{Pages, Reply};

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::SetUpClub, "/welcome/roster", page).post(Permission::SetUpClub, "/welcome/roster", add);
}

#[derive(Template)]
#[template(path = "settings/roster.html")]
struct Roster {
    visit: Visit,
    form: Fields,
    members: Vec<MemberView>,
}

async fn page(visit: Visit) -> Reply {
    let members = members::all(&visit.context(), &MemberQuery::default())?;
    // The tick stays as it was left for the member before.
    let form = Fields::of([("here", if visit.fields.has("away") { "" } else { "on" })]);
    show(&Roster { visit, form, members })
}

async fn add(visit: Visit) -> Reply {
    let new = new_member(&visit)?;
    if let Some(question) = ask_about_odd_points(&visit, &new) {
        return question;
    }
    if visit.fields.has("here") {
        visit.write(async |tx| room::add_and_check_in(tx, new).await).await?;
        go_to("/welcome/roster")
    } else {
        visit.write(async |tx| members::add(tx, new).await).await?;
        go_to("/welcome/roster?away=1")
    }
}
