//! Entering teams from a list. Whoever the club does not know becomes a guest.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::entrants::{self, EntrantDraft, MOST_ENTRANTS};
use super::loading;
use crate::access::Permission;
use crate::club::lookup;
use crate::club::members::{self, NewMember};
use crate::error::{Error, Result};
use crate::formats::ReadOptions;
use crate::formats::cells::person;
use crate::formats::teams::{self, ListedPlayer, TeamList};
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{MemberId, MemberRef, TournamentId};
use crate::names;
use crate::points::ranks::ClubRank;
use crate::text::{Text, text};
use crate::tournament::{Event, class_key, teams::line_ups};

pub const LIST: &str = "list";

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct EnteredTeams {
    pub teams: Vec<ListedTeam>,
    /// Text that gave no player, such as a title, or a name that is struck through.
    pub passed_over: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct ListedTeam {
    pub class: Option<String>,
    pub team: String,
    /// From the top board down.
    pub players: Vec<TeamPlayer>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct TeamPlayer {
    pub line: u32,
    /// Null in a dry run, for a new guest.
    pub member: Option<MemberId>,
    pub name: String,
    #[schema(value_type = Option<String>)]
    pub rank: Option<ClubRank>,
    pub is_new: bool,
}

pub fn read(context: &Context, bytes: &[u8]) -> Result<TeamList> {
    let options =
        ReadOptions { language: context.club.settings.language, ranks: context.ranks(), ..ReadOptions::default() };
    let list = teams::read(bytes, &options).map_err(|cause| Error::invalid(LIST, cause))?;
    if list.players.len() > MOST_ENTRANTS { Err(entrants::too_many()) } else { Ok(list) }
}

/// What [`enter`] would do.
pub async fn preview(tx: &mut Tx, id: TournamentId, list: TeamList) -> Result<EnteredTeams> {
    tx.require(Permission::RunTournaments)?;
    let event = loading::event_to_change(tx, id).await?;
    plan(tx, &event, list)
}

pub async fn enter(tx: &mut WriteTx, id: TournamentId, list: TeamList) -> Result<EnteredTeams> {
    tx.require(Permission::RunTournaments)?;
    let mut event = loading::event_to_change(tx, id).await?;
    let mut entered = plan(tx, &event, list)?;
    for team in &mut entered.teams {
        enter_team(tx, &mut event, team).await?;
    }
    Ok(entered)
}

async fn enter_team(tx: &mut WriteTx, event: &mut Event, team: &mut ListedTeam) -> Result<()> {
    let is_of_the_class =
        |id: &_| team.class.as_deref().is_none_or(|class| event.class_of(*id).map(class_key) == Some(class_key(class)));
    let class: Vec<_> = event.players.keys().copied().filter(is_of_the_class).collect();
    let own =
        line_ups(event, &class).into_iter().find(|(name, _)| name.map(names::key) == Some(names::key(&team.team)));
    let mut unlisted: Vec<MemberId> =
        own.into_iter().flat_map(|(_, line_up)| line_up).map(|id| event.entrant(id).member_id).collect();
    let size = unlisted.len();
    unlisted.retain(|&member| team.players.iter().all(|player| player.member != Some(member)));
    // A list with none of the team's players adds to it. Any other gives its order anew.
    let (first_listed, first_unlisted) =
        if unlisted.len() == size { (size + 1, 1) } else { (1, team.players.len() + 1) };
    for (seed, player) in (first_listed as i64..).zip(&mut team.players) {
        let member = match player.member {
            Some(member) => member,
            None => *player.member.insert(add_a_guest(tx, player).await?),
        };
        let rank = player.rank.filter(|&rank| rank != tx.strength_of(member).rank).map(|rank| rank.to_string());
        let draft = EntrantDraft {
            class: team.class.clone().map(Some),
            team: Some(Some(team.team.clone())),
            seed: Some(Some(seed)),
            rank: player.rank.map(|_| rank),
            ..EntrantDraft::default()
        };
        entrants::put_in(tx, event, member, draft).await.map_err(|error| on_line(player.line, &error.in_words()))?;
    }
    for (seed, member) in (first_unlisted as i64..).zip(unlisted) {
        entrants::put_in(tx, event, member, EntrantDraft { seed: Some(Some(seed)), ..EntrantDraft::default() }).await?;
    }
    Ok(())
}

async fn add_a_guest(tx: &mut WriteTx, player: &TeamPlayer) -> Result<MemberId> {
    let rank = player.rank.map(|rank| rank.to_string());
    let guest =
        NewMember { name: player.name.clone(), rank, guest: Some(true), is_typed_in: true, ..NewMember::default() };
    Ok(members::add(tx, guest).await.map_err(|error| on_line(player.line, &error.in_words()))?.facts.id)
}

fn plan(context: &Context, event: &Event, TeamList { mut players, passed_over }: TeamList) -> Result<EnteredTeams> {
    if !event.has_teams() {
        return Err(Error::invalid(
            LIST,
            text!("This tournament is not played by teams.", "この大会は団体戦ではありません。"),
        ));
    }
    let key = |player: &ListedPlayer| (player.class.as_deref().map(class_key), names::key(&player.team));
    let mut first_lines = HashMap::new();
    for (index, player) in players.iter().enumerate() {
        first_lines.entry(key(player)).or_insert(index);
    }
    players.sort_by_cached_key(|player| (first_lines[&key(player)], player.order.unwrap_or(teams::RESERVE - 1)));
    let (mut teams, mut seen) = (Vec::new(), HashMap::new());
    for team in players.chunk_by(|one, next| key(one) == key(next)) {
        let players = team.iter().map(|player| identify(context, player)).collect::<Result<Vec<_>>>()?;
        refuse_a_doubtful_team(context, team, &players)?;
        for TeamPlayer { line, name, member, .. } in &players {
            if let Some(earlier) = seen.insert(member.ok_or_else(|| names::loose_key(name)), *line) {
                let cause = text!(
                    "{name} is on line {earlier} too. If they are two people, add something to one name.",
                    "{name}さんは、{earlier}行目にもいます。同姓同名の別の方なら、一方の氏名に目印を付けてください。"
                );
                return Err(on_line(*line, &cause));
            }
        }
        teams.push(ListedTeam { class: team[0].class.clone(), team: team[0].team.clone(), players });
    }
    Ok(EnteredTeams { teams, passed_over })
}

/// A name that is missing from the list makes a team of a player, or one team of two.
fn refuse_a_doubtful_team(context: &Context, listed: &[ListedPlayer], players: &[TeamPlayer]) -> Result<()> {
    let ListedPlayer { team, line, .. } = &listed[0];
    let namesake = lookup::id(context, LIST, &MemberRef::Name(team.clone())).ok();
    if namesake.is_some() && players.iter().all(|player| player.member != namesake) {
        return Err(on_line(*line, &teams::no_team(team)));
    }
    let share_a_board = |pair: &&[ListedPlayer]| {
        pair[0].line != pair[1].line
            && pair[0].order == pair[1].order
            && pair[0].order.is_some_and(|order| order < teams::RESERVE)
    };
    let Some([one, other]) = listed.windows(2).find(share_a_board) else { return Ok(()) };
    let name = &one.name;
    let cause = text!("{name} has this board of {team} already.", "「{team}」のこの席は、すでに{name}さんです。");
    Err(on_line(other.line, &cause))
}

fn identify(context: &Context, &ListedPlayer { line, ref name, rank, .. }: &ListedPlayer) -> Result<TeamPlayer> {
    let is_a_number = names::is_digits(&names::key(name));
    let reference = if is_a_number { MemberRef::NumberOrName(name.clone()) } else { MemberRef::Name(name.clone()) };
    let may_be_new = lookup::is_nobodys(context, name) && !person::is_no_new_name(name);
    match lookup::id(context, LIST, &reference) {
        Ok(id) => {
            Ok(TeamPlayer { line, member: Some(id), name: context.club.member(id).name.clone(), rank, is_new: false })
        }
        Err(_) if may_be_new && rank.is_some() => {
            Ok(TeamPlayer { line, member: None, name: name.clone(), rank, is_new: true })
        }
        Err(error) if may_be_new => {
            let advice = text!(
                "For a guest, write a rank after the name.",
                "会員でない方には、氏名の後に段級位を書いてください。"
            );
            Err(on_line(line, &error.in_words().then(&advice)))
        }
        Err(error) => Err(on_line(line, &error.in_words())),
    }
}

fn on_line(line: u32, cause: &Text) -> Error {
    Error::invalid(LIST, teams::on_line(line, cause))
}
