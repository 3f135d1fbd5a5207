//! The forms that change a member's points by hand.

use super::actions::saved;
use crate::access::Permission;
use crate::club::adjustments::NewAdjustment;
use crate::club::members::MemberPatch;
use crate::club::{adjustments, members, shifts};
use crate::error::Error;
use crate::http::web::fields::required;
use crate::http::web::problem::ask_first;
use crate::http::web::visit::{Ids, Visit};
use crate::http::web::{Pages, Reply};
use crate::model::{AdjustmentId, MemberId, ShiftId};
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages
        .post(Permission::ChangePoints, "/members/{id}/opening", correct_opening)
        .post(Permission::ChangePoints, "/members/{id}/adjustments", adjust)
        .post(Permission::ChangePoints, "/members/{id}/adjustments/{adjustment}/void", void_adjustment)
        .post(Permission::ChangePoints, "/members/{id}/shifts/{shift}/void", void_shift);
}

async fn correct_opening(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let points = required("opening_points", visit.fields.whole("opening_points")?)?;
    if !visit.is_sure() {
        let member = members::get(&visit.context(), &id.into())?.facts;
        let (name, was) = (member.name, member.opening_points);
        let question = text!(
            "Change the opening points of {name} from {was} to {points}? Their whole card is worked out again.",
            "{name}さんの最初の持ち点を{was}点から{points}点に直しますか？カード全体を計算し直します。"
        );
        return ask_first(&visit, question, text!("Change them", "直す"));
    }
    let points_as_of = Some(visit.fields.text("points_as_of"));
    let patch = MemberPatch { opening_points: Some(points), points_as_of, ..MemberPatch::default() };
    visit.write(async |tx| members::change(tx, &id.into(), patch).await).await?;
    saved(id)
}

async fn adjust(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let amount = required("amount", visit.fields.whole("amount")?)?;
    let (delta, points) = match visit.fields.get("how") {
        "set" => (None, Some(amount)),
        _ if amount < 0 => {
            let message = text!(
                "Leave out the sign, and choose whether to raise or to lower.",
                "マイナスは付けずに、「上げる」か「下げる」かを選んでください。"
            );
            return Err(Error::invalid("amount", message));
        }
        "lower" => (Some(-amount), None),
        _ => (Some(amount), None),
    };
    let new =
        NewAdjustment { delta, points, reason: visit.fields.get("reason").to_owned(), ..NewAdjustment::default() };
    visit.write(async |tx| adjustments::add(tx, &id.into(), new).await).await?;
    saved(id)
}

async fn void_adjustment(visit: Visit, Ids((id, adjustment)): Ids<(MemberId, AdjustmentId)>) -> Reply {
    if !visit.is_sure() {
        let question = text!(
            "Void this adjustment? The card is worked out again without it.",
            "この点数調整を取り消しますか？調整がなかったものとして、持ち点を計算し直します。"
        );
        return ask_first(&visit, question, text!("Void it", "調整を取り消す"));
    }
    visit.write(async |tx| adjustments::void(tx, adjustment).await).await?;
    saved(id)
}

async fn void_shift(visit: Visit, Ids((id, shift)): Ids<(MemberId, ShiftId)>) -> Reply {
    if !visit.is_sure() {
        let question = text!(
            "This shift moved everyone's points. Void it for everyone?",
            "これは全員の持ち点をずらした一斉調整です。全員の分を取り消しますか？"
        );
        return ask_first(&visit, question, text!("Void it for everyone", "全員の分を取り消す"));
    }
    visit.write(async |tx| shifts::void(tx, shift).await).await?;
    saved(id)
}
