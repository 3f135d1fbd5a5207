//! Who is in a tournament.

use askama::Template;
use serde::{Deserialize, Serialize};

use super::{Overview, Who, those_meant};
use crate::club::members::{self, MemberQuery};
use crate::club::tournaments::classes;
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
use crate::tournament::{Entrant, Format, Score, Tiebreak, teams};

in_the_requests_language!(Entrants);

/// In a larger club, members are found by name.
const LONGEST_TICK_LIST: usize = 400;

pub fn add_to(pages: &mut Pages) {
    pages
        .get_for_the_desk(Permission::ReadPublic, path::ENTRANTS, page)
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
    start_score: Option<Score>,
    rank: Option<String>,
    absent: Vec<i64>,
    withdrawn: bool,
    unplaced: bool,
}

#[derive(Deserialize)]
struct WholeTeam {
    /// With one of its entrants.
    withdraw_team: Option<EntrantId>,
    bring_team_back: Option<EntrantId>,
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
    /// Each class's name and players: by team and in its order, or else the seeded and then the strongest first.
    fn classes(&self) -> Vec<(String, Vec<&Entrant>)> {
        let event = &self.overview.event;
        let class = |(_, class): (_, Vec<EntrantId>)| {
            let mut line_ups: Vec<_> = teams::line_ups(event, &class).into_iter().collect();
            line_ups.sort_by_key(|(team, line_up)| (team.is_none(), line_up.iter().min().copied()));
            (
                self.overview.class_name(&class[0]),
                line_ups.iter().flat_map(|(_, line_up)| line_up).map(|&id| event.entrant(id)).collect(),
            )
        };
        event.classes().into_iter().map(class).collect()
    }

    /// From 0, for someone in a team.
    fn place_in_line_up(&self, entrant: &Entrant) -> Option<usize> {
        self.overview.teams.as_ref()?.place_in_line_up(entrant.id)
    }

    fn board(&self, place_in_line_up: usize) -> String {
        let position = place_in_line_up as i64 + 1;
        match self.overview.event.settings().team_size {
            Some(size) if position > size => text!("Reserve", "補欠").say(self.lang()),
            _ => words::board_in_a_team(self.lang(), &position),
        }
    }

    /// How many are in no team, where teams of a size are needed.
    fn teamless(&self) -> usize {
        let event = &self.overview.event;
        let needs_a_team =
            |entrant: &&Entrant| entrant.team.is_none() && !entrant.withdrawn && event.settings().team_size.is_some();
        event.players.values().map(|player| &player.entrant).filter(needs_a_team).count()
    }

    fn has_team_withdrawn(&self, entrant: &Entrant) -> bool {
        let teams = self.overview.teams.as_ref();
        teams.and_then(|teams| Some(teams.event.entrant(teams.team(entrant.id)?).withdrawn)).unwrap_or(false)
    }

    /// The one whose sheet is open, with its form.
    fn chosen(&self) -> Option<(&Entrant, Fields)> {
        let id = self.query.entrant.filter(|_| self.overview.may_be_run())?;
        let entrant = &self.overview.event.players.get(&id)?.entrant;
        let Entrant { class, team, club, seed, start_score, given_rank, absent, withdrawn, unplaced, .. } =
            entrant.clone();
        let rank = given_rank.map(|rank| rank.to_string());
        let form =
            Fields::showing(&EntrantForm { class, team, club, seed, start_score, rank, absent, withdrawn, unplaced });
        Some((entrant, form))
    }

    /// Those that can still be sat out: all that are planned, or else the next.
    fn rounds_to_come(&self) -> Vec<i64> {
        let event = &self.overview.event;
        let next = event.rounds_paired() + 1;
        match event.format() {
            Format::Knockout if event.has_teams() => vec![next],
            Format::Season | Format::Knockout => Vec::new(),
            Format::League if !event.has_teams() && event.has_begun() && event.rounds_paired() == 0 => Vec::new(),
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
    request.write(async |tx| classes::divide(tx, id, count).await).await?;
    back_to_the_list(id)
}

async fn change(request: PageRequest, Ids((id, member)): Ids<(TournamentId, MemberId)>) -> Reply {
    let WholeTeam { withdraw_team, bring_team_back } = request.form()?;
    if let Some(of_the_team) = withdraw_team.or(bring_team_back) {
        request.write(async |tx| entrants::withdraw_team(tx, id, of_the_team, withdraw_team.is_some()).await).await?;
        return back_to_the_list(id);
    }
    let form: EntrantForm = request.form()?;
    let draft = EntrantDraft {
        class: Some(form.class),
        team: Some(form.team),
        club: Some(form.club),
        seed: Some(form.seed),
        start_score: Some(form.start_score),
        absent: Some(form.absent),
        withdrawn: Some(form.withdrawn),
        rank: Some(form.rank),
        unplaced: Some(form.unplaced),
        ..EntrantDraft::default()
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
