//! "Try it": two members and a result, under the rules as they stand in the form.

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::club::members;
use crate::club::rules::trial::{self, Player};
use crate::error::{Error, Result};
use crate::http::display::rules::of_a_trial;
use crate::http::display::words;
use crate::http::web::request::PageRequest;
use crate::input::{Fields, TypedMember};
use crate::limits;
use crate::points::rules::Rules;
use crate::text::text;

#[derive(Deserialize)]
struct Tried {
    try_a: Option<String>,
    try_b: Option<String>,
    try_result: Option<Won>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Won {
    A,
    B,
    Jigo,
}

/// A half-typed name is no fault of the rules, so it is answered here and keeps nothing from being saved.
pub fn sentences(request: &PageRequest, form: &Fields, rules: &Rules) -> Vec<String> {
    tried(request, form, rules).unwrap_or_else(|error| vec![error.in_words().say(request.language)])
}

fn tried(request: &PageRequest, form: &Fields, rules: &Rules) -> Result<Vec<String>> {
    let Tried { try_a: Some(a), try_b: Some(b), try_result } = form.read()? else { return Ok(Vec::new()) };
    let ((name_a, a), (name_b, b)) = (player(request, &a, "A", rules)?, player(request, &b, "B", rules)?);
    let winner = match try_result.unwrap_or(Won::A) {
        Won::A => Some(0),
        Won::B => Some(1),
        Won::Jigo => None,
    };
    let trial = trial::play(request.context(), rules, [a, b], winner);
    let names = [name_a, name_b].map(|name| text!("{name}", "{name}さん").say(request.language));
    Ok(of_a_trial(rules, &trial, &names, request.language))
}

/// A club with no members yet can try a rank, or points.
fn player(request: &PageRequest, typed: &str, letter: &str, rules: &Rules) -> Result<(String, Player)> {
    let (context, ranks, plain) = (request.context(), rules.ranks(), typed.nfkc().collect::<String>());
    let as_points = || plain.strip_suffix('点').or(plain.strip_suffix("pts"))?.trim().parse().ok();
    let points = ranks.read(typed).ok().map(|rank| ranks.starting_points(rank)).or_else(as_points);
    if let Some(points) = points.and_then(|points| limits::points(points).ok()) {
        return Ok((letter.to_owned(), Player::imagined(points, 0)));
    }
    let TypedMember(member) = TypedMember::read(typed).map_err(Error::malformed)?;
    let id = members::get(context, &member)?.facts.id;
    Ok((words::told_apart(context, &id), Player::member(context, id, rules)))
}
