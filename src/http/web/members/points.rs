//! The forms that change a member's points by hand.

use serde::{Deserialize, Serialize};

use super::actions::saved;
use crate::access::Permission;
use crate::club::adjustments::{self, NewAdjustment};
use crate::club::members::{self, MemberPatch};
use crate::club::shifts;
use crate::club::views::PublicMember;
use crate::error::Error;
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest};
use crate::http::web::{Pages, Reply, path};
use crate::input::field;
use crate::model::{AdjustmentId, MemberId, ShiftId};
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages
        .post(Permission::ChangePoints, path::OPENING_POINTS, correct_opening)
        .post(Permission::ChangePoints, path::ADJUST, adjust)
        .post(Permission::ChangePoints, path::VOID_ADJUSTMENT, void_adjustment)
        .post(Permission::ChangePoints, path::VOID_SHIFT, void_shift);
}

#[derive(Serialize, Deserialize)]
pub struct Opening {
    opening_points: i64,
    points_as_of: Option<String>,
}

impl Opening {
    pub fn of(member: &PublicMember) -> Self {
        Self {
            opening_points: member.opening_points,
            points_as_of: member.points_as_of.as_ref().map(ToString::to_string),
        }
    }
}

async fn correct_opening(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let Opening { opening_points: points, points_as_of } = request.form()?;
    if !request.answers().sure {
        let member = members::get(request.context(), &id.into())?.facts;
        let (name, was) = (member.name, member.opening_points);
        let question = text!(
            "Change the opening points of {name} from {was} to {points}? Their whole card is worked out again.",
            "{name}さんの最初の持ち点を{was}点から{points}点に直しますか？カード全体を計算し直します。"
        );
        return ask_first(&request, question, text!("Change them", "直す"));
    }

    let patch =
        MemberPatch { opening_points: Some(points), points_as_of: Some(points_as_of), ..MemberPatch::default() };
    request.write(async |tx| members::change(tx, &id.into(), patch).await).await?;
    saved(id)
}

#[derive(Deserialize)]
struct Adjustment {
    how: Option<How>,
    amount: i64,
    reason: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum How {
    Raise,
    Lower,
    Set,
}

async fn adjust(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let Adjustment { how, amount, reason } = request.form()?;
    let (delta, points) = match how.unwrap_or(How::Raise) {
        How::Set => (None, Some(amount)),
        _ if amount < 0 => {
            let message = text!(
                "Leave out the sign, and choose whether to raise or to lower.",
                "マイナスは付けずに、「上げる」か「下げる」かを選んでください。"
            );
            return Err(Error::invalid(field!(Adjustment.amount), message));
        }
        How::Lower => (Some(-amount), None),
        How::Raise => (Some(amount), None),
    };
    let new = NewAdjustment { delta, points, reason, ..NewAdjustment::default() };
    request.write(async |tx| adjustments::add(tx, &id.into(), new).await).await?;
    saved(id)
}

async fn void_adjustment(request: PageRequest, Ids((id, adjustment)): Ids<(MemberId, AdjustmentId)>) -> Reply {
    if !request.answers().sure {
        let question = text!(
            "Void this adjustment? The card is worked out again without it.",
            "この点数調整を取り消しますか？調整がなかったものとして、持ち点を計算し直します。"
        );
        return ask_first(&request, question, text!("Void it", "調整を取り消す"));
    }
    request.write(async |tx| adjustments::void(tx, adjustment).await).await?;
    saved(id)
}

async fn void_shift(request: PageRequest, Ids((id, shift)): Ids<(MemberId, ShiftId)>) -> Reply {
    if !request.answers().sure {
        let question = text!(
            "This shift moved everyone's points. Void it for everyone?",
            "これは全員の持ち点をずらした一斉調整です。全員の分を取り消しますか？"
        );
        return ask_first(&request, question, text!("Void it for everyone", "全員の分を取り消す"));
    }
    request.write(async |tx| shifts::void(tx, shift).await).await?;
    saved(id)
}
