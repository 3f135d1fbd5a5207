//! The form of a new member, which the roster, the desk and the guide share.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::club::members::{NewMember, next_card_number};
use crate::error::Result;
use crate::http::web::problem::ask_first;
use crate::http::web::request::PageRequest;
use crate::http::web::{Reply, groups};
use crate::model::GroupId;
use crate::text::text;

/// How many ranks a member's points may lie from their own rank without a question.
const USUAL_LEEWAY: i64 = 4;

#[derive(Deserialize)]
struct NewcomerForm {
    name: String,
    reading: Option<String>,
    number: Option<String>,
    rank: Option<String>,
    points: Option<i64>,
    takes_the_next_number: bool,
    guest: bool,
    groups: BTreeSet<GroupId>,
}

pub fn new_member(request: &PageRequest) -> Result<NewMember> {
    let NewcomerForm { name, reading, number, rank, points, takes_the_next_number, guest, groups } = request.form()?;
    let number = number.or_else(|| next_card_number(request.context()).filter(|_| takes_the_next_number && !guest));
    Ok(NewMember {
        name,
        reading,
        number,
        rank,
        points,
        guest: Some(guest),
        is_typed_in: true,
        groups: Some(groups::names_of(request.context(), &groups)?),
        allow_same_name: Some(request.answers().confirmed),
        ..NewMember::default()
    })
}

/// Points that fit no rank, or not the one given, are most likely on another club's scale.
pub fn ask_about_odd_points(request: &PageRequest, new: &NewMember) -> Option<Reply> {
    let (points, ranks) = (new.points?, request.context().ranks());
    let rank = new.rank.as_ref().and_then(|rank| ranks.read(rank).ok()).unwrap_or_else(|| ranks.of_points(points));
    let usual = ranks.starting_points(rank);
    if request.answers().sure || (points - usual).abs() <= USUAL_LEEWAY * ranks.width(rank) {
        return None;
    }
    let rank = rank.label(request.language);
    let question = text!(
        "In this club, {rank} is about {usual} points. Is {points} right?",
        "このクラブでは、{rank}は{usual}点前後です。{points}点で間違いありませんか？"
    );
    Some(ask_first(request, question, text!("Yes, {points} points", "{points}点で登録する")))
}
