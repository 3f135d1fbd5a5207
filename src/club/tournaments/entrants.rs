//! Entering members, and what is noted of each.

use std::cmp::Reverse;

use serde::Deserialize;
use serde_with::rust::double_option;
use utoipa::ToSchema;

use super::classes::{nearest_class, spell_as_the_others_do, team_in_need};
use super::draft::{MOST_ROUNDS, halves};
use super::view::entrant_view;
use super::{EntrantView, loading};
use crate::access::Permission;
use crate::club::lookup;
use crate::club::members::member_erased;
use crate::error::{Code, Error, Faults, Refusal, Result};
use crate::ledger::{Context, Tx, WriteTx};
use crate::limits::{self, nullable, or_none, within};
use crate::model::{Action, EntrantId, MemberId, MemberRef, TournamentId};
use crate::points::ranks::Ranks;
use crate::text::{Text, text};
use crate::tournament::{Entrant, Event, Format, Score};

pub const MOST_ENTRANTS: usize = 2000;

/// What is left out stays as it is, and null clears a field.
#[derive(Debug, Default, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EntrantDraft {
    /// Like `team`, it cannot change once they have been paired. With a `team_size`, their team-mates move with them.
    #[serde(default, with = "double_option")]
    pub class: Option<Option<String>>,
    #[serde(default, with = "double_option")]
    pub team: Option<Option<String>>,
    /// Those of one club are kept apart where the scores allow.
    #[serde(default, with = "double_option")]
    pub club: Option<Option<String>>,
    /// From 1. In a team, their place in its order.
    #[serde(default, with = "double_option")]
    pub seed: Option<Option<i64>>,
    /// Their team's own seed: the lowest that any of it has.
    #[serde(default, with = "double_option")]
    pub team_seed: Option<Option<i64>>,
    /// It parts those whom every tie-break leaves level, the lowest first. A team's is the lowest that any of it has.
    #[serde(default, with = "double_option")]
    pub lot: Option<Option<i64>>,
    /// The rank that they enter with, in place of the member's.
    #[serde(default, with = "double_option")]
    pub rank: Option<Option<String>>,
    /// Under McMahon, in place of that of their rank.
    #[serde(default, with = "double_option")]
    #[schema(value_type = Option<f64>)]
    pub start_score: Option<Option<Score>>,
    /// The rounds that they sit out.
    pub absent: Option<Vec<i64>>,
    /// They are paired no more, and their results stay.
    pub withdrawn: Option<bool>,
    /// They get no place, and their games still count for their opponents.
    pub unplaced: Option<bool>,
}

/// By class, and then in the order entered.
pub async fn list(tx: &mut Tx, id: TournamentId) -> Result<Vec<EntrantView>> {
    let event = super::read(tx, id).await?;
    let entrants = event.classes().into_iter().flat_map(|(_, class)| class);
    Ok(entrants.map(|entrant| entrant_view(tx, &event, entrant)).collect())
}

/// Enters a member, or changes their entry.
pub async fn put(tx: &mut WriteTx, id: TournamentId, member: &MemberRef, draft: EntrantDraft) -> Result<EntrantView> {
    tx.require(Permission::RunTournaments)?;
    let mut event = loading::event_to_change(tx, id).await?;
    let member = lookup::id(tx, "member", member)?;
    let keeps_their_team = |entrant: &&Entrant| draft.team.as_ref().is_none_or(|team| *team == entrant.team);
    let moving = event
        .entrant_of(member)
        .filter(keeps_their_team)
        .filter(|entrant| draft.class.as_ref().is_some_and(|class| *class != entrant.class));
    if let Some(id) = moving.map(|entrant| entrant.id).filter(|_| event.settings().team_size.is_some()) {
        change_competitor(tx, &mut event, id, EntrantDraft { class: draft.class.clone(), ..EntrantDraft::default() })
            .await?;
    }
    put_in(tx, &mut event, member, draft).await
}

/// Changes a player's entry, or where there are teams, those of their whole team.
pub(super) async fn change_competitor(
    tx: &mut WriteTx,
    event: &mut Event,
    id: EntrantId,
    draft: EntrantDraft,
) -> Result<()> {
    if !event.players.contains_key(&id) {
        return Err(Error::new(
            Code::EntrantNotFound,
            text!("That entry is gone.", "この参加者は、もう大会にいません。"),
        ));
    }
    let team = event.team_of(id).filter(|_| event.has_teams());
    let is_concerned = |other: &&EntrantId| **other == id || (team.is_some() && event.team_of(**other) == team);
    let members: Vec<MemberId> =
        event.players.keys().filter(is_concerned).map(|&id| event.entrant(id).member_id).collect();
    for member in members {
        put_in(tx, event, member, draft.clone()).await?;
    }
    Ok(())
}

/// Withdraws a whole team, or brings it back.
pub async fn withdraw_team(tx: &mut WriteTx, id: TournamentId, of_the_team: EntrantId, withdrawn: bool) -> Result<()> {
    tx.require(Permission::RunTournaments)?;
    let mut event = loading::event_to_change(tx, id).await?;
    change_competitor(
        tx,
        &mut event,
        of_the_team,
        EntrantDraft { withdrawn: Some(withdrawn), ..EntrantDraft::default() },
    )
    .await
}

/// Enters those who are not in yet. In a match they are dealt to the two teams so as to keep those level.
pub async fn enter_all(tx: &mut WriteTx, id: TournamentId, members: &[MemberRef]) -> Result<()> {
    tx.require(Permission::RunTournaments)?;
    let mut event = loading::event_to_change(tx, id).await?;
    let mut ids = Vec::new();
    for member in members {
        ids.push(lookup::id(tx, "member", member)?);
    }
    ids.sort_by_key(|&member| Reverse(tx.strength_of(member).points));
    for member in ids {
        if event.entrant_of(member).is_none() {
            let team = (event.format() == Format::Match).then(|| Some(team_in_need(tx, &event)));
            let class = nearest_class(&event, tx.strength_of(member).points)
                .filter(|_| event.settings().team_size.is_none())
                .map(Some);
            put_in(tx, &mut event, member, EntrantDraft { team, class, ..EntrantDraft::default() }).await?;
        }
    }
    Ok(())
}

/// Only someone who has not been paired. Anyone else withdraws.
pub async fn remove(tx: &mut WriteTx, id: TournamentId, member: &MemberRef) -> Result<()> {
    tx.require(Permission::RunTournaments)?;
    let event = loading::event_to_change(tx, id).await?;
    let member = lookup::id(tx, "member", member)?;
    let Some(entrant) = event.entrant_of(member) else {
        return Err(Error::new(Code::EntrantNotFound, not_entered(tx, member)));
    };
    if event.format() != Format::Season && event.has_been_seated(entrant.id) {
        let name = &tx.club.member(member).name;
        let detail = text!(
            "{name} has been paired or has played. Let them withdraw instead.",
            "{name}さんは、すでに組み合わせか対局があります。「棄権」にしてください。"
        );
        return Err(Error::new(Code::EntrantHasPlayed, detail));
    }
    let was = entrant_view(tx, &event, entrant.id);
    tx.db.delete::<Entrant>(&[entrant.id]).await?;
    tx.audit(Action::Delete, entrant.id, was, ());
    Ok(())
}

/// For a member who is named in a round or a game.
pub(super) fn entered(context: &Context, event: &Event, field: &str, member: MemberId) -> Result<EntrantId> {
    let refusal = || Refusal::new(Code::NotEntered, not_entered(context, member)).at(field).into();
    event.entrant_of(member).map(|entrant| entrant.id).ok_or_else(refusal)
}

fn not_entered(context: &Context, member: MemberId) -> Text {
    let name = &context.club.member(member).name;
    text!("{name} is not entered in this tournament.", "{name}さんは、この大会に参加していません。")
}

pub(super) async fn put_in(
    tx: &mut WriteTx,
    event: &mut Event,
    member: MemberId,
    draft: EntrantDraft,
) -> Result<EntrantView> {
    let earlier = event.entrant_of(member).cloned();
    let was = earlier.as_ref().map(|entrant| entrant_view(tx, event, entrant.id));
    let mut entrant = match earlier.clone() {
        Some(entrant) => entrant,
        None => new_entrant(tx, event, member)?,
    };
    draft.apply(&mut entrant, &tx.ranks())?;
    if earlier.as_ref().is_none_or(|earlier| (&earlier.class, &earlier.team) != (&entrant.class, &entrant.team)) {
        spell_as_the_others_do(event, &mut entrant);
    }
    let id = entrant.id;
    let mut player = loading::player(tx, &event.tournament, entrant.clone(), event.has_begun());
    if event.settings().team_size.is_some() && entrant.class.is_none() && entrant.team.is_some() {
        let of_the_team = event.players.values().find(|other| other.entrant.team == entrant.team);
        player.class = of_the_team.map_or(player.class, |other| other.class.clone());
    }
    event.players.insert(id, player);
    let view = entrant_view(tx, event, id);

    let has_changed_sides = was.as_ref().is_some_and(|was| (&was.class, &was.team) != (&view.class, &view.team));
    if has_changed_sides && event.format() != Format::Season && event.has_been_seated(id) {
        let name = &view.member.name;
        let detail = text!(
            "{name} has been paired or has played, so their class and team cannot change.",
            "{name}さんは、すでに組み合わせか対局があるため、クラスやチームを変えられません。"
        );
        return Err(Error::new(Code::EntrantHasPlayed, detail));
    }
    if earlier.as_ref() != Some(&entrant) {
        tx.db.save_one(&entrant).await?;
        tx.audit(if was.is_some() { Action::Update } else { Action::Create }, id, was, &view);
    }
    Ok(view)
}

fn new_entrant(tx: &mut WriteTx, event: &Event, member: MemberId) -> Result<Entrant> {
    if tx.club.member(member).erased {
        return Err(member_erased());
    }
    if event.players.len() >= MOST_ENTRANTS {
        return Err(too_many());
    }
    // A team may yet need a reserve.
    if event.format() == Format::Knockout && event.rounds_paired() > 1 && !event.has_teams() {
        let detail = text!(
            "The bracket is past its first round, so nobody can join it.",
            "トーナメントが2回戦に進んでいるため、途中からは参加できません。"
        );
        return Err(Error::new(Code::TournamentBegun, detail));
    }
    Ok(Entrant::new(tx.ids.next_id(), event.tournament.id, member, tx.strength_of(member)))
}

pub(super) fn too_many() -> Error {
    let detail =
        text!("A tournament takes {MOST_ENTRANTS} entrants at most.", "大会の参加者は{MOST_ENTRANTS}人までです。");
    Error::new(Code::TournamentFull, detail)
}

impl EntrantDraft {
    fn apply(self, entrant: &mut Entrant, ranks: &Ranks) -> Result<()> {
        let mut faults = Faults::default();
        faults.set("class", &mut entrant.class, self.class, or_none(limits::name));
        faults.set("team", &mut entrant.team, self.team, or_none(limits::name));
        faults.set("club", &mut entrant.club, self.club, or_none(limits::name));
        faults.set("seed", &mut entrant.seed, self.seed, nullable(within(1..=MOST_ENTRANTS as i64)));
        faults.set(
            "start_score",
            &mut entrant.start_score,
            self.start_score,
            nullable(|score| halves(score, -100, 100)),
        );
        faults.set("team_seed", &mut entrant.team_seed, self.team_seed, nullable(within(1..=MOST_ENTRANTS as i64)));
        faults.set("lot", &mut entrant.lot, self.lot, nullable(within(-1_000_000..=1_000_000)));
        faults.set("rank", &mut entrant.given_rank, self.rank, nullable(|rank: String| ranks.read(&rank)));
        faults.set("absent", &mut entrant.absent, self.absent, |mut rounds| {
            rounds.sort_unstable();
            rounds.dedup();
            rounds.into_iter().map(within(1..=MOST_ROUNDS)).collect()
        });
        entrant.withdrawn = self.withdrawn.unwrap_or(entrant.withdrawn);
        entrant.unplaced = self.unplaced.unwrap_or(entrant.unplaced);
        faults.finish()
    }
}
