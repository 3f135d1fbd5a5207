//! Who is in a tournament.

use askama::Template;
use serde::{Deserialize, Serialize};

use super::{Overview, Who, those_meant};
use crate::club::members::{self, MemberQuery};
use crate::club::tournaments::entrants::{self, EntrantDraft};
use crate::club::views::MemberView;
use crate::http::web::posted::required;
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply, sorting};
use crate::input::{TypedMember, field};
use crate::ledger::WriteTx;
use crate::model::{EntrantId, MemberId, MemberRef, TournamentId};
use crate::text::text;
use crate::tournament::{Entrant, Format};

in_the_requests_language!(Entrants);

/// In a larger club, members are found by name.
const LONGEST_TICK_LIST: usize = 400;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPublic, path::ENTRANTS, page)
        .post(Permission::RunTournaments, path::ENTRANTS, enter)
        .post(Permission::RunTournaments, path::DIVIDE_INTO_CLASSES, divide)
        .post(Permission::RunTournaments, path::CHANGE_ENTRANT, change)
        .post(Permission::RunTournaments, path::DELETE_ENTRANT, remove);
}

#[derive(Template)]
#[template(path = "tournaments/entrants.html")]
struct Entrants {
    request: PageRequest,
    overview: Overview,
    /// How many are checked in and not entered.
    present: usize,
    others: Vec<MemberView>,
    query: EntrantsQuery,
}

#[derive(Deserialize)]
struct EntrantsQuery {
    /// The one whose sheet is open.
    entrant: Option<EntrantId>,
}

#[derive(Serialize, Deserialize)]
struct EntrantForm {
    class: Option<String>,
    team: Option<String>,
    club: Option<String>,
    seed: Option<i64>,
    start_score: Option<f64>,
    absent: Vec<i64>,
    withdrawn: bool,
}

async fn page(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let mut tx = request.read().await?;
    let overview = Overview::read(&mut tx, id).await?.telling_namesakes_apart();
    let (mut present, mut others) = (0, Vec::new());
    if overview.may_be_run() {
        others = members::all(&tx, &MemberQuery::of_the_active())?;
        let entered: std::collections::HashSet<MemberId> =
            overview.event.players.values().map(|player| player.entrant.member_id).collect();
        others.retain(|member| !entered.contains(&member.facts.id));
        let here = those_meant(&mut tx, Who::Present).await?;
        present = others.iter().filter(|member| here.contains(&member.facts.id.into())).count();
        others.sort_by_cached_key(|member| sorting::by_name(request.club(), member.facts.id));
    }
    show(&Entrants { query: request.form()?, request, overview, present, others })
}

impl Entrants {
    /// Each class's name and players: by team, and then the strongest first.
    fn classes(&self) -> Vec<(String, Vec<&Entrant>)> {
        let event = &self.overview.event;
        let class = |(_, mut class): (_, Vec<EntrantId>)| {
            class.sort_by_key(|id| (&event.entrant(*id).team, std::cmp::Reverse(event.players[id].on_entry.points)));
            (self.overview.class_name(&class[0]), class.iter().map(|&id| event.entrant(id)).collect())
        };
        event.classes().into_iter().map(class).collect()
    }

    /// The one whose sheet is open, with its form.
    fn chosen(&self) -> Option<(&Entrant, Fields)> {
        let id = self.query.entrant.filter(|_| self.overview.may_be_run())?;
        let entrant = &self.overview.event.players.get(&id)?.entrant;
        let Entrant { class, team, club, seed, start_score, absent, withdrawn, .. } = entrant.clone();
        let start_score = start_score.map(|score| score.quarters() as f64 / 4.0);
        let form = Fields::showing(&EntrantForm { class, team, club, seed, start_score, absent, withdrawn });
        Some((entrant, form))
    }

    /// Those that can still be sat out: all that are planned, or else the next.
    fn rounds_to_come(&self) -> Vec<i64> {
        let event = &self.overview.event;
        let next = event.rounds_paired() + 1;
        match event.format() {
            Format::Season | Format::Knockout => Vec::new(),
            Format::League if event.has_begun() && event.rounds_paired() == 0 => Vec::new(),
            format => (next..=event.settings().rounds(format).unwrap_or(next)).collect(),
        }
    }
}

#[derive(Deserialize)]
struct Entries {
    ticked: Vec<MemberId>,
    member: Option<TypedMember>,
    who: Option<Who>,
}

async fn enter(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let Entries { ticked, member, who } = request.form()?;
    let mut members: Vec<_> = ticked.into_iter().map(MemberRef::Id).chain(member.map(Into::into)).collect();
    if who.is_none() {
        required(field!(Entries.member), members.first())?;
    }
    let enter = async |tx: &mut WriteTx| {
        members.extend(those_meant(tx, who.unwrap_or(Who::Nobody)).await?);
        entrants::enter_all(tx, id, &members).await
    };
    request.write(enter).await?;
    back_to_the_list(id)
}

#[derive(Deserialize)]
struct Division {
    count: i64,
    has_classes: bool,
}

async fn divide(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let Division { count, has_classes } = request.form()?;
    if has_classes && !request.answers().sure {
        let question = text!("Put everyone in classes anew?", "いまのクラス分けをやめて、全員を分け直しますか？");
        return ask_first(&request, question, text!("Yes, divide them anew", "分け直す"));
    }
    request.write(async |tx| entrants::divide(tx, id, count).await).await?;
    back_to_the_list(id)
}

async fn change(request: PageRequest, Ids((id, member)): Ids<(TournamentId, MemberId)>) -> Reply {
    let form: EntrantForm = request.form()?;
    let draft = EntrantDraft {
        class: Some(form.class),
        team: Some(form.team),
        club: Some(form.club),
        seed: Some(form.seed),
        start_score: Some(form.start_score),
        absent: Some(form.absent),
        withdrawn: Some(form.withdrawn),
    };
    request.write(async |tx| entrants::put(tx, id, &member.into(), draft).await).await?;
    back_to_the_list(id)
}

async fn remove(request: PageRequest, Ids((id, member)): Ids<(TournamentId, MemberId)>) -> Reply {
    request.write(async |tx| entrants::remove(tx, id, &member.into()).await).await?;
    back_to_the_list(id)
}

fn back_to_the_list(id: TournamentId) -> Reply {
    go_to(path::ENTRANTS.of(id))
}
