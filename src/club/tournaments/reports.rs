//! A tournament's reports to the two federations.

use serde::Serialize;
use utoipa::ToSchema;

use crate::access::Permission;
use crate::club::views::MemberName;
use crate::error::{Code, Error, Result};
use crate::formats::federations::{Person, Report};
use crate::handicap::Rank;
use crate::ledger::{Context, Tx};
use crate::model::{EntrantId, Member, TournamentId};
use crate::names;
use crate::text::{Text, text};
use crate::tournament::{Event, standings};

/// What stands in the way of a report to a federation, or would be missing from it.
#[derive(Debug, Serialize, ToSchema)]
pub struct ExportCheck {
    /// Without `latin_name` no file is made, unless the member's own name is in Latin letters.
    pub lacking: Vec<MissingFields>,
    pub egd_warnings: Vec<String>,
    pub aga_warnings: Vec<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct MissingFields {
    pub member: MemberName,
    /// Of `latin_name`, `country`, `egd_pin` and `aga_id`.
    pub fields: Vec<&'static str>,
}

pub async fn check(tx: &mut Tx, id: TournamentId) -> Result<ExportCheck> {
    tx.require(Permission::ReadPrivate)?;
    let event = super::read(tx, id).await?;
    let report = report(tx, &event);
    let lack = |person: &Person| {
        let details = [
            ("latin_name", &person.name),
            ("country", &person.country),
            ("egd_pin", &person.egd_pin.map(|pin| pin.to_string())),
            ("aga_id", &person.aga_id),
        ];
        let fields: Vec<_> = details.into_iter().filter(|(_, value)| value.is_none()).map(|(field, _)| field).collect();
        (!fields.is_empty()).then(|| MissingFields { member: member_of(tx, &event, person.entrant).into(), fields })
    };
    let in_words = |warnings: Vec<crate::text::Text>| {
        warnings.iter().map(|warning| warning.get(tx.language()).to_owned()).collect()
    };
    Ok(ExportCheck {
        lacking: report.people.iter().filter_map(lack).collect(),
        egd_warnings: in_words(report.egd_warnings()),
        aga_warnings: in_words(report.aga_warnings()),
    })
}

/// Writes one of the two, once everyone in it has a name that it can hold.
pub async fn for_a_federation(
    tx: &mut Tx,
    id: TournamentId,
    write: fn(&Report<'_>) -> Result<String, Text>,
) -> Result<String> {
    tx.require(Permission::ReadPrivate)?;
    let event = super::read(tx, id).await?;
    let report = report(tx, &event);
    let file = write(&report).map_err(|cause| Error::new(Code::NotReportable, cause))?;
    let nameless = report.people.iter().filter(|person| person.name.is_none());
    let nameless: Vec<&str> = nameless.map(|person| member_of(tx, &event, person.entrant).name.as_str()).collect();
    if nameless.is_empty() {
        return refuse_ranks_of_the_clubs_own(&report).map(|()| file);
    }
    let nameless = nameless.join(", ");
    let detail = text!(
        "These have no name in Latin letters (latin_name): {nameless}.",
        "次の方に、ローマ字の氏名（latin_name）がありません：{nameless}"
    );
    Err(Error::new(Code::LatinNameMissing, detail))
}

/// What the rows around a word suggest is good enough for a pairing, but not for an official rating.
fn refuse_ranks_of_the_clubs_own(Report { event, people, .. }: &Report<'_>) -> Result<()> {
    let Some(person) = people.iter().find(|person| person.rank.is_none()) else { return Ok(()) };
    let rank = event.players[&person.entrant].on_entry.rank;
    let detail = text!(
        "A federation does not know the rank {rank}. In the club's table of ranks, say which usual rank it counts as (counts_as).",
        "「{rank}」は、連盟には通じない段級位です。設定の段級位の表で、一般の何段・何級に当たるかを入力してください。"
    );
    Err(Error::new(Code::UsualRankMissing, detail))
}

pub(super) fn member_of<'a>(context: &'a Context, event: &Event, entrant: EntrantId) -> &'a Member {
    context.club.member(event.entrant(entrant).member_id)
}

/// The federations' ranks end at 30k. A word's may have been given since the finish.
fn usual_rank(context: &Context, event: &Event, entrant: EntrantId) -> Option<Rank> {
    let own = event.players[&entrant].on_entry.rank;
    let usual = event.handicaps.ranks.counts_as(own).or_else(|| context.ranks().counts_as(own));
    Some(usual?).max(Rank::kyu(30))
}

/// Of those who have taken part, by place.
fn report<'a>(context: &Context, event: &'a Event) -> Report<'a> {
    let person = |entrant| {
        let member = member_of(context, event, entrant);
        let details = &member.federation;
        let name = if member.erased { Some(format!("Anonymous Player{}", member.id)) } else { None };
        Person {
            entrant,
            name: name.or_else(|| names::in_ascii(details.latin_name.as_ref().unwrap_or(&member.name))),
            rank: usual_rank(context, event, entrant),
            country: details.country.clone(),
            egd_pin: member.egd_pin(),
            aga_id: details.aga_id.clone(),
        }
    };
    let entrants = standings(event).into_iter().map(|standing| standing.entrant);
    let took_part = event.those_who_took_part();
    let people = entrants.filter(|entrant| took_part.contains(entrant)).map(person).collect();
    Report { event, people, today: context.today() }
}
