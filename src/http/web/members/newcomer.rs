//! The form of a new member, which the roster, the desk and the guide share.

use crate::club::members::NewMember;
use crate::error::Result;
use crate::handicap::Rank;
use crate::http::web::Reply;
use crate::http::web::problem::ask_first;
use crate::http::web::visit::Visit;
use crate::text::text;

/// How many ranks a member's points may lie from their own rank without a question.
const USUAL_LEEWAY: i64 = 4;

pub fn new_member(visit: &Visit) -> Result<NewMember> {
    let fields = &visit.fields;
    Ok(NewMember {
        groups: Some(visit.ticked_groups()?),
        name: fields.get("name").to_owned(),
        reading: fields.text("reading"),
        number: fields.text("number"),
        rank: fields.text("rank"),
        points: fields.whole("points")?,
        guest: Some(fields.has("guest")),
        allow_same_name: Some(fields.has("confirmed")),
        ..NewMember::default()
    })
}

/// Points that fit no rank, or not the one given, are most likely on another club's scale.
pub fn ask_about_odd_points(visit: &Visit, new: &NewMember) -> Option<Reply> {
    let (points, bands) = (new.points?, visit.rules().bands());
    let given: Option<Rank> = new.rank.as_ref().and_then(|rank| rank.parse().ok());
    let rank = given.unwrap_or(bands.rank(points));
    let usual = bands.starting_points(rank);
    if visit.is_sure() || (points - usual).abs() <= USUAL_LEEWAY * i64::from(bands.points_per_rank.get()) {
        return None;
    }
    let rank = visit.rank(&rank);
    let question = text!(
        "In this club, {rank} is about {usual} points. Is {points} right?",
        "このクラブでは、{rank}は{usual}点前後です。{points}点で間違いありませんか？"
    );
    Some(ask_first(visit, question, text!("Yes, {points} points", "{points}点で登録する")))
}
