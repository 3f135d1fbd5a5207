//! A member's name and particulars.

use crate::club::views::{StatusChangeView, StatusName};

use crate::club::sign_in::LinkView;
use crate::club::views::GameView;
use crate::ledger::Context;
use crate::model::{MemberId, MemberWithCard};
use crate::points::rules::Settlement;
use crate::text::{Language, text};

/// See `Snapshot::name_told_apart`.
pub fn told_apart(context: &Context, id: &MemberId) -> String {
    context.club.name_told_apart(*id)
}

/// The same for someone who may be no member, as in a preview.
pub fn told_apart_if_known(context: &Context, id: &MemberId, name: &str) -> String {
    let is_known = context.club.get(*id).is_some_and(|entry| entry.member.name == name);
    if is_known { told_apart(context, id) } else { name.to_owned() }
}

/// The class that makes a long name's type smaller, so that it is seldom broken and never cut.
pub fn length_class(name: &str) -> &'static str {
    let tenths_of_a_kanji = |letter: char| match letter {
        ' ' | '(' | ')' => 3,
        ..'\u{1100}' => 6,
        _ => 10,
    };
    match name.chars().map(tenths_of_a_kanji).sum::<usize>() {
        ..=54 => "",
        55..=65 => "long",
        _ => "longest",
    }
}

/// What the desk may know a member by.
pub fn particulars(context: &Context, id: &MemberId) -> String {
    let (MemberWithCard { member, card }, language) = (&**context.club.with_card(*id), context.language());
    let last_entry = card.last_entry_at.map(|at| super::short_date(language, &context.club.calendar.day_of(at)));
    let facts = [
        member.reading.clone(),
        member.number.as_ref().map(|number| format!("No. {number}")),
        Some(super::strength(context, id, &card.balance.points(context.today()))),
        last_entry.map(|day| text!("last entry {day}", "最後の記録 {day}").say(language)),
        member.is_a_guest().then(|| text!("guest", "ゲスト").say(language)),
        (!member.is_active()).then(|| text!("retired", "退会").say(language)),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// Under rules that settle each game, some may be left from the rules before.
pub fn has_unsettled_points(context: &Context, game: &GameView) -> bool {
    let mut players = game.players.iter().filter_map(|player| context.club.get(player.id));
    context.rules().settlement != Settlement::Game
        || players.any(|entry| entry.card.balance.pending(context.today()) != 0)
}

/// The member whose phone a link signs in, or else the device.
pub fn holder_of(context: &Context, link: &LinkView) -> String {
    link.member
        .filter(|id| context.club.get(*id).is_some())
        .map_or_else(|| link.name.clone(), |id| told_apart(context, &id))
}

/// As in `2026/4/1 指導者になった`.
pub fn status_change(language: Language, change: &StatusChangeView) -> String {
    let group = change.group.as_deref().unwrap_or_default();
    let what = match (change.status, change.holds) {
        (StatusName::Active, true) => text!("came back", "在籍に戻った"),
        (StatusName::Active, false) => text!("left the club", "退会した"),
        (StatusName::Guest, true) => text!("became a guest", "ゲストになった"),
        (StatusName::Guest, false) => text!("was a guest no longer", "ゲストから会員になった"),
        (StatusName::Teacher, true) => text!("became a teacher", "指導者になった"),
        (StatusName::Teacher, false) => text!("stopped teaching", "指導者をやめた"),
        (StatusName::Group, true) => text!("joined {group}", "「{group}」に入った"),
        (StatusName::Group, false) => text!("left {group}", "「{group}」を出た"),
    };
    format!("{} {}", super::short_date(language, &change.since), what.say(language))
}
