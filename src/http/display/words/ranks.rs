//! A member's strength in words, which for some is their rank and never their points.

use crate::names;
use std::fmt::Display;

use jiff::Timestamp;

use crate::club::grouping;
use crate::club::standings::Standing;
use crate::club::views::{GameView, PlayerView};
use crate::ledger::Context;
use crate::model::{Feature, MemberId, PRESENT};
use crate::points::ranks::ClubRank;
use crate::text::{Language, term, text};

pub fn rank(language: Language, rank: &ClubRank) -> String {
    rank.label(language)
}

/// The one that the member's terms go by.
pub fn rank_of(context: &Context, id: &MemberId) -> String {
    context.strength_of(*id).rank.label(context.language())
}

/// `3級格`, unless the points make the rank.
pub fn rank_of_the_points(context: &Context, rank: &ClubRank) -> String {
    let rank = rank.label(context.language());
    if context.rules().rank_follows_points { rank } else { text!("as {rank}", "{rank}格").say(context.language()) }
}

pub fn has_points(standings: &[Standing]) -> bool {
    standings.first().is_none_or(|standing| !standing.is_in_a_club_of_ranks)
}

/// Points that are on no card, or their rank in a club that sees none.
pub fn figure(context: &Context, points: &i64) -> String {
    let (language, rank) = (context.language(), context.ranks().of_points(*points));
    if club_shows_points(context) {
        not_alone(language, points.to_string(), *points, rank)
    } else {
        rank.label(language)
    }
}

/// What a card's first line is called. Where no points are seen, it names the rank.
pub fn opening(context: &Context, figure: &str) -> String {
    let words = if club_shows_points(context) {
        term::OPENING_POINTS
    } else {
        text!("Started as {figure}", "{figure}で開始")
    };
    words.say(context.language())
}

pub fn adjustment(context: &Context, figure: &str) -> String {
    let words = if club_shows_points(context) {
        term::ADJUSTMENT
    } else {
        text!("Adjusted, and then {figure}", "調整（その後は{figure}）")
    };
    words.say(context.language())
}

/// Strongest first, each with its value for a form. The chosen one is there even if the club no longer has it.
pub fn ranks(context: &Context, chosen: &str) -> Vec<(String, String)> {
    let mut ranks = context.ranks().all();
    ranks.extend(chosen.parse().ok().filter(|chosen| !ranks.contains(chosen)));
    ranks.into_iter().map(|rank| (rank.to_string(), rank.label(context.language()))).collect()
}

pub fn points(language: Language, points: impl Display) -> String {
    text!("{} pt|{} pts", "{}点", points).say(language)
}

pub fn club_shows_points(context: &Context) -> bool {
    !context.ranks().stand_for_the_points()
}

/// One of teai's own sentences about points, as a club that sees none would say it. Never give it a user's text.
pub fn points_or_ranks(context: &Context, sentence: &str) -> String {
    const OF_RANKS: [(&str, &str); 8] = [
        ("点差", "段級差"),
        ("点数対象の", "昇降に数える"),
        ("点数の増減", "昇降の決まり"),
        ("持ち点", "段級位"),
        ("点数に数え", "昇降に数え"),
        ("点数", "段級位"),
        ("points", "ranks"),
        ("Points", "Ranks"),
    ];
    let changes = OF_RANKS.iter().filter(|_| !club_shows_points(context));
    changes.fold(sentence.to_owned(), |sentence, (points, ranks)| sentence.replace(points, ranks))
}

/// What stands in place of a member's points, in a club or a group that is shown by rank.
pub fn shown_rank(context: &Context, id: &MemberId) -> Option<ClubRank> {
    let (club, member) = (&context.club, &context.club.get(*id)?.member);
    let is_by_group = club.settings.uses(Feature::Groups) && grouping::is_shown_by_rank(club, member, PRESENT);
    (is_by_group || !club_shows_points(context)).then(|| context.strength_of(*id).rank)
}

/// Like [`shown_rank`], as of the period's end.
pub fn rank_in_standings(context: &Context, standing: &Standing) -> Option<ClubRank> {
    standing.shown_rank.filter(|_| standing.is_in_a_club_of_ranks || context.club.settings.uses(Feature::Groups))
}

pub fn shows_points(context: &Context, id: &MemberId) -> bool {
    shown_rank(context, id).is_none()
}

/// The member's points in words, or the rank that is shown for them.
pub fn strength(context: &Context, id: &MemberId, total: &i64) -> String {
    let (language, rank) = (context.language(), rank_with(context, id, *total, context.now));
    match shown_rank(context, id) {
        // It stands beside other numbers.
        Some(shown) if names::is_digits(&shown.to_string()) => text!("rank {shown}", "段級{shown}").say(language),
        Some(shown) => shown.label(language),
        None if context.rules().rank_follows_points => with_a_rank(language, points(language, total), rank),
        None => not_alone(language, points(language, total), *total, rank),
    }
}

/// A number below zero means nothing to a beginner, so it has its rank beside it.
pub fn not_alone(language: Language, figure: String, points: i64, rank: ClubRank) -> String {
    if points < 0 { with_a_rank(language, figure, rank) } else { figure }
}

fn with_a_rank(language: Language, figure: String, rank: ClubRank) -> String {
    let rank = rank.label(language);
    text!("{figure} ({rank})", "{figure}（{rank}）").say(language)
}

/// The points, or the rank that is shown for them.
pub fn figure_in_standings(context: &Context, standing: &Standing) -> String {
    match rank_in_standings(context, standing) {
        Some(rank) => rank.label(context.language()),
        None => not_alone(context.language(), standing.points.to_string(), standing.points, standing.rank),
    }
}

/// Points as they stood on a card at some time. For a member who is shown by rank, that rank.
pub fn figure_on_a_card(context: &Context, id: &MemberId, points: i64, at: Timestamp) -> String {
    let (language, rank) = (context.language(), rank_with(context, id, points, at));
    if shows_points(context, id) { not_alone(language, points.to_string(), points, rank) } else { rank.label(language) }
}

/// What a game did to a player. Nothing stands before the figure of one whose rank is shown and has stayed.
pub fn before_and_after(context: &Context, game: &GameView, player: &PlayerView) -> (Option<String>, String) {
    let day = game.facts.date;
    let at = game.facts.played_at.map_or_else(|| context.club.calendar.end_of(day).min(context.now), |at| at.instant());
    let [before, after] = [player.points_before, player.points_after].map(Option::unwrap_or_default);
    let [was, is] = [before, after].map(|points| rank_with(context, &player.id, points, at));
    let language = context.language();
    match () {
        () if !shows_points(context, &player.id) => ((was != is).then(|| was.label(language)), is.label(language)),
        () if was != is && context.club.rules.at(at).rank_follows_points => {
            (Some(before.to_string()), with_a_rank(language, after.to_string(), is))
        }
        () => (Some(before.to_string()), not_alone(language, after.to_string(), before.min(after), is)),
    }
}

/// `171 → 172`, unless nothing that is shown has moved.
pub fn moved(context: &Context, game: &GameView, player: &PlayerView) -> Option<String> {
    let (before, after) = before_and_after(context, game, player);
    Some(format!("{} → {after}", before?))
}

/// `2連勝中`, in a club whose rules have a run.
pub fn run_of(context: &Context, id: &MemberId) -> Option<String> {
    run(context.language(), context.rules().run.and(context.club.get(*id))?.card.run)
}

pub fn run(language: Language, run: i64) -> Option<String> {
    let words = match run {
        0 => return None,
        1 => text!("1 win so far", "いま1勝"),
        -1 => text!("1 loss so far", "いま1敗"),
        2.. => text!("{run} wins in a row", "{run}連勝中"),
        _ => text!("{} losses in a row", "{}連敗中", -run),
    };
    Some(words.say(language))
}

fn rank_with(context: &Context, id: &MemberId, points: i64, at: Timestamp) -> ClubRank {
    let own = context.club.get(*id).and_then(|entry| entry.member.rank_at(at));
    context.club.rules.at(at).ranks().in_force(own, points)
}
