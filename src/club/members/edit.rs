//! Adding, changing and removing a member.

use super::draft::{claim_number, refuse_namesake};
use super::statuses;
use super::{MemberPatch, NewMember};
use crate::access::{Permission, Thing};
use crate::club::rank_timeline;
use crate::club::references::{self, Tie};
use crate::club::views::{MemberView, audit_member, audit_removal, member_view};
use crate::club::{boards, cards, grouping, lookup, tokens};
use crate::error::{Code, Error, Faults, Result};
use crate::ledger::Tx;
use crate::ledger::{Context, WriteTx};
use crate::model::UndatedPoints;
use crate::model::{Action, Member, MemberRef};
use crate::points::calendar::Moment;
use crate::points::ranks::rescaling;
use crate::text::text;
use crate::{limits, names};

pub async fn add(tx: &mut WriteTx, new: NewMember) -> Result<MemberView> {
    tx.require(Permission::KeepMembers)?;
    let mut faults = Faults::default();
    if new.points.is_none() && new.rank.is_none() {
        faults
            .add("points", text!("Give the member's points or rank.", "持ち点か段級位のどちらかを指定してください。"));
    }
    let mut member = Member::blank(tx.now);
    if let Some(rank) = faults.check("rank", new.rank, |rank| tx.ranks().read(&rank)) {
        member.set_first_rank(rank, new.diploma == Some(true));
        member.opening_points = tx.ranks().starting_points(rank);
    }
    faults.set("points", &mut member.opening_points, new.points, limits::points);
    member.undated_points =
        (new.is_typed_in && new.points.is_some()).then(|| UndatedPoints { day: tx.today(), roster: None });
    let details = MemberPatch {
        name: Some(new.name),
        number: Some(new.number),
        reading: Some(new.reading),
        aliases: new.aliases,
        note: Some(new.note),
        latin_name: Some(new.latin_name),
        country: Some(new.country),
        egd_pin: Some(new.egd_pin),
        aga_id: Some(new.aga_id),
        points_as_of: Some(new.points_as_of),
        newcomer: new.newcomer.or(Some(true)),
        guessed: new.guessed,
        not_on_site: new.not_on_site,
        guest: new.guest.or(Some(false)),
        groups: new.groups,
        details: new.details,
        teacher: new.teacher,
        since: Some(None),
        joined_on: Some(new.joined_on),
        left_on: Some(new.left_on),
        ..MemberPatch::default()
    };
    details.apply(tx, &mut member, &mut faults);
    faults.finish()?;
    member.points_as_of = opening_date(tx, member.points_as_of, new.points.is_some()).await?;

    claim_number(tx, &member).await?;
    if new.allow_same_name != Some(true) {
        refuse_namesake(tx, &member)?;
    }
    member.id = tx.ids.next_id();
    enrol(tx, std::slice::from_ref(&member)).await?;
    Ok(member_view(tx, member.id))
}

pub async fn change(tx: &mut WriteTx, member: &MemberRef, patch: MemberPatch) -> Result<MemberView> {
    tx.require(Permission::KeepMembers)?;
    let was = to_change(tx, member)?;
    let allow_same_name = patch.allow_same_name == Some(true);
    let corrects_the_past = patch.since.is_some();
    let (mut member, mut faults) = (was.clone(), Faults::default());
    patch.apply(tx, &mut member, &mut faults);
    faults.finish()?;
    if member.opening_points != was.opening_points {
        tx.require_for("opening_points", Permission::ChangePoints, Thing::OfTheClub)?;
    }
    if member.points_as_of != was.points_as_of {
        tx.require_for("points_as_of", Permission::ChangePoints, Thing::OfTheClub)?;
        refuse_to_change_scales(tx, &was, &member).await?;
    }
    claim_number(tx, &member).await?;
    if !allow_same_name && names::key(&member.name) != names::key(&was.name) {
        refuse_namesake(tx, &member)?;
    }
    note_the_rank_of_the_points(tx, &was, &mut member).await?;
    update(tx, &was, &member).await?;
    if corrects_the_past {
        statuses::mark_lessons_again(tx, &was).await?;
    }
    Ok(member_view(tx, member.id))
}

/// For a new member. See [`rescaling::opening_on_the_latest_scale`].
pub async fn opening_date(tx: &mut Tx, as_of: Option<Moment>, points_are_given: bool) -> Result<Option<Moment>> {
    let rescaled = tx.db.last_rescaled().await?.map(|at| tx.club.calendar.moment(at));
    let date = rescaling::opening_on_the_latest_scale(as_of, points_are_given, rescaled, &tx.club.calendar);
    date.map_err(|message| Error::invalid("points_as_of", message))
}

/// Opening points are on the scale of their date, so the date cannot cross a change of ranks by itself.
async fn refuse_to_change_scales(tx: &mut Tx, was: &Member, member: &Member) -> Result<()> {
    let mut own = tx.db.adjustments_of(was.id).await?;
    own.retain(|made| made.rescaling.is_some() && !made.voided);
    let day = if own.is_empty() {
        // They joined afterwards, and nothing on their card would carry earlier points over.
        let earliest = opening_date(tx, member.points_as_of, false).await?;
        earliest.filter(|_| earliest != member.points_as_of).map(|earliest| earliest.day)
    } else {
        let is_crossed = |when: &Moment| was.opening().includes(*when) != member.opening().includes(*when);
        let crossed = own.iter().map(|made| made.when()).find(is_crossed);
        crossed.filter(|_| member.opening_points == was.opening_points).map(|when| when.day)
    };
    let Some(day) = day else { return Ok(()) };
    let message = text!(
        "The club's ranks changed on {day}, so with this date the opening points would be read on another scale. Set the points by an adjustment instead.",
        "{day} に段級位の規定が変わったため、この基準日では、最初の持ち点が別の段級位の点数として読まれてしまいます。点数の調整を使ってください。"
    );
    Err(Error::invalid("points_as_of", message))
}

/// A member who had no rank of their own is promoted from that of their points.
async fn note_the_rank_of_the_points(tx: &mut Tx, was: &Member, member: &mut Member) -> Result<()> {
    for step in member.ranks.iter_mut().filter(|step| was.ranks.iter().all(|known| known.id != step.id)) {
        if let Some(at) = step.starts_at().filter(|&at| was.rank_at(at).is_none()) {
            let of_the_points = rank_timeline::of(tx, was.id).await?.at(at);
            // A first rank below it is no demotion.
            step.points_rank =
                Some(of_the_points).filter(|&rank| step.rank.is_some_and(|own| tx.ranks().is_above(own, rank)));
        }
    }
    Ok(())
}

/// Takes a mistaken step out of a member's history of ranks.
pub async fn delete_rank(tx: &mut WriteTx, member: &MemberRef, step: i64) -> Result<MemberView> {
    tx.require(Permission::KeepMembers)?;
    let was = to_change(tx, member)?;
    let mut member = was.clone();
    member.ranks.retain(|change| change.id != step);
    if member == was {
        let detail =
            text!("The member's rank history has no step {step}.", "この会員の段級位の履歴に {step} 番はありません。");
        return Err(Error::new(Code::RankNotFound, detail));
    }
    update(tx, &was, &member).await?;
    Ok(member_view(tx, member.id))
}

pub async fn remove(tx: &mut WriteTx, member: &MemberRef) -> Result<()> {
    tx.require(Permission::KeepMembers)?;
    let member = to_change(tx, member)?;
    if let Some(refusal) = references::ties(tx, member.id).await?.into_iter().find_map(|tie| objection(&member, tie)) {
        return Err(refusal);
    }
    take_off_the_list(tx, member).await
}

fn objection(member: &Member, tie: Tie) -> Option<Error> {
    match tie {
        Tie::Game | Tie::VoidedGame | Tie::Series => {
            let detail = text!(
                "This member has games or series. Retire them with active: false, or merge or erase them.",
                "この会員には対局または番碁の記録があるため削除できません。退会、統合、個人情報の消去のいずれかを使ってください。"
            );
            Some(Error::new(Code::MemberHasGames, detail))
        }
        Tie::Tournament => {
            let detail = text!(
                "This member has been paired in a tournament, or is in a finished one. Retire, merge or erase them instead.",
                "この会員は大会の組み合わせか、終了した大会に入っているため削除できません。退会、統合、個人情報の消去のいずれかを使ってください。"
            );
            Some(Error::new(Code::MemberInTournament, detail))
        }
        Tie::Board(number) => Some(boards::already_playing(member, number)),
        Tie::Slip => {
            let detail = text!(
                "A result that was reported for this member is still waiting. Confirm or reject it first.",
                "この会員には、確認待ちの結果の報告があります。先に確定するか、却下してください。"
            );
            Some(Error::new(Code::MemberHasSlips, detail))
        }
        Tie::MergedMember => {
            let detail = text!(
                "Another member was merged into this one. Undo that merge first, or retire this member.",
                "この会員には別の会員が統合されているため削除できません。先に統合を取り消すか、退会にしてください。"
            );
            Some(Error::new(Code::MemberHasMerges, detail))
        }
        Tie::Visit => {
            let detail = text!(
                "This member came, played or paid on an earlier day, and is in its figures. Retire, merge or erase them instead.",
                "この会員は過去の成績・出席・席料・会費の集計に入っているため削除できません。退会、統合、個人情報の消去のいずれかを使ってください。"
            );
            Some(Error::new(Code::MemberHasVisits, detail))
        }
        // It concerns nobody else, and whoever removes the member means their points to go.
        Tie::Adjustment => None,
    }
}

/// Finds a member to change, as the caller last saw them.
pub fn to_change(context: &Context, member: &MemberRef) -> Result<Member> {
    let member = lookup::member(context, "member", member)?.member.clone();
    context.caller.expects(&member_view(context, member.id))?;
    Ok(member)
}

/// Stores new members and opens their cards.
pub async fn enrol(tx: &mut WriteTx, members: &[Member]) -> Result<()> {
    grouping::add_any_new(tx, members).await?;
    for member in members {
        audit_member(tx, Action::Create, None, member);
    }
    tx.save_members(members).await
}

/// The one way to change a member's details, wherever the change comes from.
pub async fn update(tx: &mut WriteTx, was: &Member, member: &Member) -> Result<()> {
    if member == was {
        return Ok(());
    }
    let has_new_details = (&member.number, &member.note, &member.federation, &member.details)
        != (&was.number, &was.note, &was.federation, &was.details);
    if was.erased
        && (member.spellings().ne(was.spellings()) || has_new_details || member.is_active() && !was.is_active())
    {
        return Err(member_erased());
    }
    grouping::add_any_new(tx, std::slice::from_ref(member)).await?;
    let mut former_names = was.former_names.clone();
    former_names.extend(was.every_name().filter(|name| member.every_name().all(|own| own != *name)).cloned());
    tx.save_member(&Member { former_names, ..member.clone() }).await?;
    audit_member(tx, Action::Update, Some(was), member);
    if was.is_active() && !member.is_active() {
        tokens::end_those_of(tx, member.id).await?;
    }
    if member.opening() != was.opening() {
        cards::replay_card(tx, member.id).await?;
    }
    Ok(())
}

pub fn member_erased() -> Error {
    let detail = text!(
        "This member was erased. They take no personal details, and cannot come back: add them as a new member.",
        "個人情報を消去した会員には氏名などを設定できず、在籍にも戻せません。新しく登録してください。"
    );
    Error::new(Code::MemberErased, detail)
}

/// Frees the name and the number.
pub async fn take_off_the_list(tx: &mut WriteTx, mut member: Member) -> Result<()> {
    references::let_go(tx, member.id).await?;
    audit_removal(tx, &member);
    member.removed = true;
    member.set_number(None);
    tx.save_member(&member).await
}
