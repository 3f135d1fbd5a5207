//! Entering members, and what is noted of each.

use std::cmp::Reverse;

use serde::Deserialize;
use serde_with::rust::double_option;
use utoipa::ToSchema;

use super::draft::MOST_ROUNDS;
use super::view::entrant_view;
use super::{EntrantView, loading};
use crate::access::Permission;
use crate::club::lookup;
use crate::club::members::member_erased;
use crate::error::{Code, Error, Faults, Refusal, Result};
use crate::ledger::{Context, Tx, WriteTx};
use crate::limits::{self, nullable, or_none, within};
use crate::model::{Action, EntrantId, MemberId, MemberRef, TournamentId};
use crate::text::{Text, term, text};
use crate::tournament::{Entrant, Event, Format, Score, teams};

pub const MOST_ENTRANTS: usize = 2000;

/// What is left out stays as it is, and null clears a field.
#[derive(Debug, Default, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EntrantDraft {
    /// Like `team`, it cannot change once they have been paired.
    #[serde(default, with = "double_option")]
    pub class: Option<Option<String>>,
    #[serde(default, with = "double_option")]
    pub team: Option<Option<String>>,
    /// Those of one club are kept apart where the scores allow.
    #[serde(default, with = "double_option")]
    pub club: Option<Option<String>>,
    /// From 1. In a match, their board.
    #[serde(default, with = "double_option")]
    pub seed: Option<Option<i64>>,
    /// Under McMahon, in place of that of their rank.
    #[serde(default, with = "double_option")]
    pub start_score: Option<Option<f64>>,
    /// The rounds that they sit out.
    pub absent: Option<Vec<i64>>,
    /// They are paired no more, and their results stay.
    pub withdrawn: Option<bool>,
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
    put_in(tx, &mut event, member, draft).await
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
            let class = nearest_class(&event, tx.strength_of(member).points).map(Some);
            put_in(tx, &mut event, member, EntrantDraft { team, class, ..EntrantDraft::default() }).await?;
        }
    }
    Ok(())
}

/// Into classes A, B, … of about one size, by strength. With a count of 1 there are no classes.
pub async fn divide(tx: &mut WriteTx, id: TournamentId, count: i64) -> Result<()> {
    tx.require(Permission::RunTournaments)?;
    let mut event = loading::event_to_change(tx, id).await?;
    let most = (event.players.len() as i64 / 2).clamp(1, 26);
    let count = within(1..=most)(count).map_err(|message| Error::invalid("count", message))? as usize;
    let mut players: Vec<_> =
        event.players.values().map(|player| (player.on_entry.points, player.entrant.member_id)).collect();
    players.sort_by_key(|&(points, member)| (Reverse(points), member));
    // Dealt in twos, so that at most one class needs a bye.
    let twos = players.len().div_ceil(2);
    for (place, &(_, member)) in players.iter().enumerate() {
        let class = (count > 1).then(|| char::from(b'A' + (place / 2 * count / twos) as u8).to_string());
        put_in(tx, &mut event, member, EntrantDraft { class: Some(class), ..EntrantDraft::default() }).await?;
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
    if event.format() != Format::Season && event.has_taken_part(entrant.id) {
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

async fn put_in(tx: &mut WriteTx, event: &mut Event, member: MemberId, draft: EntrantDraft) -> Result<EntrantView> {
    let earlier = event.entrant_of(member).cloned();
    let was = earlier.as_ref().map(|entrant| entrant_view(tx, event, entrant.id));
    let mut entrant = match earlier.clone() {
        Some(entrant) => entrant,
        None => new_entrant(tx, event, member)?,
    };
    draft.apply(&mut entrant)?;
    let id = entrant.id;
    let player = loading::player(tx, &event.tournament, entrant.clone(), event.has_begun());
    event.players.insert(id, player);
    let view = entrant_view(tx, event, id);

    let has_changed_sides = was.as_ref().is_some_and(|was| (&was.class, &was.team) != (&view.class, &view.team));
    if has_changed_sides && event.format() != Format::Season && event.has_taken_part(id) {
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
        let detail =
            text!("A tournament takes {MOST_ENTRANTS} entrants at most.", "大会の参加者は{MOST_ENTRANTS}人までです。");
        return Err(Error::new(Code::TournamentFull, detail));
    }
    if event.format() == Format::Knockout && event.rounds_paired() > 1 {
        let detail = text!(
            "The bracket is past its first round, so nobody can join it.",
            "トーナメントが2回戦に進んでいるため、途中からは参加できません。"
        );
        return Err(Error::new(Code::TournamentBegun, detail));
    }
    let strength = tx.strength_of(member);
    Ok(Entrant {
        id: tx.ids.next_id(),
        tournament_id: event.tournament.id,
        member_id: member,
        class: None,
        team: None,
        club: None,
        seed: None,
        start_score: None,
        absent: Vec::new(),
        withdrawn: false,
        points: strength.points,
        rank: strength.rank,
    })
}

impl EntrantDraft {
    fn apply(self, entrant: &mut Entrant) -> Result<()> {
        let mut faults = Faults::default();
        faults.set("class", &mut entrant.class, self.class, or_none(limits::name));
        faults.set("team", &mut entrant.team, self.team, or_none(limits::name));
        faults.set("club", &mut entrant.club, self.club, or_none(limits::name));
        faults.set("seed", &mut entrant.seed, self.seed, nullable(within(1..=MOST_ENTRANTS as i64)));
        faults.set("start_score", &mut entrant.start_score, self.start_score, nullable(start_score));
        faults.set("absent", &mut entrant.absent, self.absent, |mut rounds| {
            rounds.sort_unstable();
            rounds.dedup();
            rounds.into_iter().map(within(1..=MOST_ROUNDS)).collect()
        });
        entrant.withdrawn = self.withdrawn.unwrap_or(entrant.withdrawn);
        faults.finish()
    }
}

fn start_score(points: f64) -> Result<Score, Text> {
    let is_sound = (-100.0..=100.0).contains(&points) && (2.0 * points).fract() == 0.0;
    is_sound.then(|| Score::from_quarters((4.0 * points) as i64)).ok_or_else(|| {
        text!("Give a multiple of 0.5 from -100 to 100.", "-100 から 100 までの、0.5 刻みの数を指定してください。")
    })
}

/// Where the classes were given by hand, that of the entrant who is nearest in points.
fn nearest_class(event: &Event, points: i64) -> Option<String> {
    let classed = event.players.values().filter(|player| player.class.is_some());
    classed.min_by_key(|player| player.on_entry.points.abs_diff(points))?.entrant.class.clone()
}

/// The smaller team, or of two of one size the weaker.
fn team_in_need(context: &Context, event: &Event) -> String {
    let everyone: Vec<EntrantId> = event.players.keys().copied().collect();
    let line_ups = teams::line_ups(event, &everyone);
    let usual = [&term::RED_TEAM, &term::WHITE_TEAM].map(|team| team.get(context.club.settings.language));
    let mut names: Vec<&str> = line_ups.keys().flatten().copied().collect();
    names.extend(usual.into_iter().filter(|name| !line_ups.contains_key(&Some(name))));
    let weight = |name: &&str| {
        let players = line_ups.get(&Some(*name)).map_or(&[][..], Vec::as_slice);
        (players.len(), players.iter().map(|id| event.players[id].on_entry.points).sum::<i64>())
    };
    names[..2].iter().copied().min_by_key(weight).unwrap_or_default().to_owned()
}
