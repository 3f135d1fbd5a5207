//! A ruling's word on who one of a held game's players is.

use arcstr::ArcStr;

use super::ruling::Ruling;
use crate::club::imports::change::{Change, keep_for_undo};
use crate::club::imports::params::policy_of;
use crate::club::{lookup, members};
use crate::error::{Error, Result};
use crate::formats::Player;
use crate::ledger::WriteTx;
use crate::model::BEGINNING;
use crate::model::MemberStatus;
use crate::model::{Federation, Member, MemberId, MemberRef};
use crate::planner::games::HeldGame;
use crate::planner::{Directory, Person, Reason, is_broken};
use crate::store::imports::Import;
use crate::text::{excerpt, text};
use crate::{limits, names};

/// What now holds for the import's other rows too.
pub enum Answer {
    /// The name with this loose key now means someone.
    Name(String),
    /// This row of a table is this member.
    Entrant { table: Option<ArcStr>, entry: u16, member: MemberId },
}

impl Answer {
    /// Says whether it is about one of the game's players, and notes who that is.
    pub fn applies_to(&self, held: &mut HeldGame) -> bool {
        match self {
            Self::Name(key) => held.row.players.iter().any(|player| names::loose_key(&player.name) == *key),
            Self::Entrant { table, entry, member } => {
                let seat = held.row.players.iter().position(|player| player.entry == Some(*entry));
                let Some(seat) = seat.filter(|_| held.row.place.file == *table) else { return false };
                held.chosen[seat] = Some(*member);
                true
            }
        }
    }
}

/// It is about the row's first name that is in question.
pub async fn answer(
    tx: &mut WriteTx,
    import: &mut Import,
    held: &mut HeldGame,
    ruling: &Ruling,
) -> Result<Option<Answer>> {
    if ruling.member.is_none() && !ruling.create && ruling.points.is_none() && ruling.rank.is_none() {
        return Ok(None);
    }
    let directory = Directory::new(tx.club.everyone());
    let found = held.row.players.each_ref().map(|player| directory.find(&player.name, player.pin));
    let is_in_question = |&seat: &usize| {
        held.chosen[seat].is_none() && (held.row.players[seat].has_a_double || !matches!(found[seat], Ok(Some(_))))
    };
    let seat = (0..2).find(is_in_question).ok_or_else(|| {
        let message = text!("Both of the row's players are known.", "この行の対局者は2人とも分かっています。");
        Error::invalid(if ruling.create { "create" } else { "member" }, message)
    })?;
    let player = held.row.players[seat].clone();
    // A card number, or a name that is broken or shared, would mislead as an alias.
    let mut is_theirs_alone = found[seat].is_ok()
        && !player.has_a_double
        && !is_broken(&player.name)
        && matches!(MemberRef::from_person(&player.name), MemberRef::Name(_));

    let member = match &ruling.member {
        Some(reference) => {
            let member = lookup::member(tx, "member", reference)?.member.clone();
            let id = member.id;
            is_theirs_alone &= directory.may_be_alias(&player.name, Person::Member(id));
            if is_theirs_alone && !member.erased {
                save_alias(tx, import, member, &player.name).await?;
            }
            id
        }
        None => create(tx, import, &player, ruling).await?,
    };
    held.chosen[seat] = Some(member);
    let of_the_table = player.entry.map(|entry| Answer::Entrant { table: held.row.place.file.clone(), entry, member });
    Ok(of_the_table.or_else(|| is_theirs_alone.then(|| Answer::Name(names::loose_key(&player.name)))))
}

async fn save_alias(tx: &mut WriteTx, import: &Import, was: Member, alias: &str) -> Result<()> {
    let mut became = was.clone();
    became.aliases.extend(limits::name(alias.to_owned()));
    members::update(tx, &was, &became).await?;
    keep_for_undo(tx, import, vec![Change::Member { was: was.into(), became: became.into(), known_row: None }]).await
}

async fn create(tx: &mut WriteTx, import: &mut Import, player: &Player, ruling: &Ruling) -> Result<MemberId> {
    let (policy, rank) = (policy_of(import)?, ruling.rank.or(player.rank));
    let points = policy.starting_points(ruling.points.or(player.points.map(i64::from)), rank, tx.rules());
    let points =
        points.ok_or_else(|| Reason::NoPoints(excerpt(&player.name)).notice().message).and_then(limits::points);
    let (as_of, are_given) =
        (policy.points_as_of.map(|when| tx.club.calendar.beginning(when)), player.points.is_some());
    let points_as_of = crate::club::members::opening_date(tx, as_of, are_given && ruling.points.is_none()).await?;
    let mut member = Member {
        name: limits::name(player.name.to_string()).map_err(|message| Error::invalid("member", message))?,
        federation: Federation::with_egd_pin(player.pin),
        opening_points: points.map_err(|message| Error::invalid("points", message))?,
        points_as_of,

        id: tx.ids.next_id(),
        import_id: Some(import.id),
        ..Member::blank(tx.now)
    };
    member.statuses.set(MemberStatus::Guest, ruling.guest == Some(true), BEGINNING);
    if let Some(rank) = rank {
        member.set_first_rank(rank, false);
    }
    members::enrol(tx, std::slice::from_ref(&member)).await?;
    import.members_created += 1;
    Ok(member.id)
}
