//! Who is in a tournament.

use askama::Template;

use super::{Overview, those_meant};
use crate::access::Permission;
use crate::club::members;
use crate::club::members::MemberQuery;
use crate::club::tournaments::entrants;
use crate::club::tournaments::entrants::EntrantDraft;
use crate::club::views::MemberView;
use crate::http::web::fields::{Fields, required, ticked};
use crate::http::web::problem::ask_first;
use crate::http::web::visit::{Ids, Visit, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::ledger::WriteTx;
use crate::model::{EntrantId, MemberId, TournamentId};
use crate::text::{or_blank, text};
use crate::tournament::{Entrant, Format};

/// In a larger club, members are found by name.
const LONGEST_TICK_LIST: usize = 400;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPublic, "/tournaments/{id}/entrants", page)
        .post(Permission::RunTournaments, "/tournaments/{id}/entrants", enter)
        .post(Permission::RunTournaments, "/tournaments/{id}/classes", divide)
        .post(Permission::RunTournaments, "/tournaments/{id}/entrants/{member}", change)
        .post(Permission::RunTournaments, "/tournaments/{id}/entrants/{member}/delete", remove);
}

#[derive(Template)]
#[template(path = "tournaments/entrants.html")]
struct Entrants {
    visit: Visit,
    overview: Overview,
    /// How many are checked in and not entered.
    present: usize,
    others: Vec<MemberView>,
}

async fn page(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    let mut tx = visit.read().await?;
    let overview = Overview::read(&mut tx, id).await?;
    let (mut present, mut others) = (0, Vec::new());
    if overview.may_be_run_by(&visit) {
        others = members::all(&tx, &MemberQuery::of_the_active())?;
        let entered: std::collections::HashSet<MemberId> =
            overview.event.players.values().map(|player| player.entrant.member_id).collect();
        others.retain(|member| !entered.contains(&member.facts.id));
        let here = those_meant(&mut tx, "present").await?;
        present = others.iter().filter(|member| here.contains(&member.facts.id.into())).count();
        others.sort_by_cached_key(|member| visit.by_name(member.facts.id));
    }
    show(&Entrants { visit, overview, present, others })
}

impl Entrants {
    /// Each class's name and players: by team, and then the strongest first.
    fn classes(&self) -> Vec<(String, Vec<&Entrant>)> {
        let event = &self.overview.event;
        let class = |(_, mut class): (_, Vec<EntrantId>)| {
            class.sort_by_key(|id| (&event.entrant(*id).team, std::cmp::Reverse(event.players[id].on_entry.points)));
            (self.overview.class_name(&self.visit, &class[0]), class.iter().map(|&id| event.entrant(id)).collect())
        };
        event.classes().into_iter().map(class).collect()
    }

    /// The one whose sheet is open, with its form.
    fn chosen(&self) -> Option<(&Entrant, Fields)> {
        let id = self.visit.fields.id("entrant").ok().flatten().filter(|_| self.overview.may_be_run_by(&self.visit))?;
        let entrant = &self.overview.event.players.get(&id)?.entrant;
        let form = Fields::of([
            ("class", or_blank(entrant.class.as_ref())),
            ("team", or_blank(entrant.team.as_ref())),
            ("club", or_blank(entrant.club.as_ref())),
            ("seed", or_blank(entrant.seed)),
            ("start_score", or_blank(entrant.start_score)),
            ("withdrawn", ticked(entrant.withdrawn)),
        ]);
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

async fn enter(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    let fields = &visit.fields;
    let ticked = fields.all("ticked").filter_map(|id| id.parse().ok()).map(|id| MemberId(id).into());
    let mut members: Vec<_> = ticked.chain(fields.member("member")).collect();
    if !fields.has("who") {
        required("member", members.first())?;
    }
    let enter = async |tx: &mut WriteTx| {
        members.extend(those_meant(tx, fields.get("who")).await?);
        entrants::enter_all(tx, id, &members).await
    };
    visit.write(enter).await?;
    back_to_the_list(id)
}

async fn divide(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    let count = required("count", visit.fields.whole("count")?)?;
    if visit.fields.has("has_classes") && !visit.is_sure() {
        let question = text!("Put everyone in classes anew?", "いまのクラス分けをやめて、全員を分け直しますか？");
        return ask_first(&visit, question, text!("Yes, divide them anew", "分け直す"));
    }
    visit.write(async |tx| entrants::divide(tx, id, count).await).await?;
    back_to_the_list(id)
}

async fn change(visit: Visit, Ids((id, member)): Ids<(TournamentId, MemberId)>) -> Reply {
    let fields = &visit.fields;
    let draft = EntrantDraft {
        class: Some(fields.text("class")),
        team: Some(fields.text("team")),
        club: Some(fields.text("club")),
        seed: Some(fields.whole("seed")?),
        start_score: Some(fields.decimal("start_score")?),
        absent: Some(fields.all("absent").filter_map(|round| round.parse().ok()).collect()),
        withdrawn: Some(fields.has("withdrawn")),
    };
    visit.write(async |tx| entrants::put(tx, id, &member.into(), draft).await).await?;
    back_to_the_list(id)
}

async fn remove(visit: Visit, Ids((id, member)): Ids<(TournamentId, MemberId)>) -> Reply {
    visit.write(async |tx| entrants::remove(tx, id, &member.into()).await).await?;
    back_to_the_list(id)
}

fn back_to_the_list(id: TournamentId) -> Reply {
    go_to(format!("/tournaments/{id}/entrants"))
}
