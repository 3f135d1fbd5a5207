//! Gathering a tournament with all that has happened in it.

use crate::club::finished;
use crate::points::handicaps::Handicaps;
use crate::points::ranks::Strength;
use crate::points::rules::Rules;
use std::collections::{BTreeMap, HashMap};

use crate::error::{Code, Error, Result};
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{ByColor, EntrantId, Game, MemberId, TournamentId, unordered};
use crate::store::games::GameFilter;
use crate::store::period::{Bound, Period};
use crate::store::room::KeptApart;
use crate::text::{Text, text};
use crate::tournament::{Entrant, Event, Format, Jigo, Played, Player, PointsBasis, Tournament};

pub async fn stored(tx: &mut Tx, id: TournamentId) -> Result<Tournament> {
    tx.db.get(id).await?.ok_or_else(|| Error::new(Code::TournamentNotFound, no_tournament(id)))
}

pub fn no_tournament(id: TournamentId) -> Text {
    text!("There is no tournament {id}.", "大会 {id} はありません。")
}

/// Refuses one that is finished.
pub async fn event_to_change(tx: &mut Tx, id: TournamentId) -> Result<Event> {
    let tournament = stored(tx, id).await?;
    if tournament.finished_at.is_some() {
        return Err(finished::refusal(&tournament));
    }
    event(tx, tournament).await
}

pub async fn event(tx: &mut Tx, tournament: Tournament) -> Result<Event> {
    let entrants = tx.db.entrants(tournament.id).await?;
    let pairings = tx.db.pairings(tournament.id).await?;
    let games = games(tx, &tournament, &entrants).await?;
    let kept_apart = tx.db.every::<KeptApart>().await?.iter().map(|row| unordered(row.pair())).collect();

    let has_begun = !pairings.is_empty() || !games.is_empty();
    let rules = rules_of(tx, &tournament);
    let players: BTreeMap<_, _> =
        entrants.into_iter().map(|entrant| (entrant.id, player(tx, &tournament, entrant, has_begun))).collect();
    let named = rules.preset(&tournament.settings.system);
    let handicaps = named.map_or_else(|| Handicaps::own(rules), |system| Handicaps::other(rules, system));
    let jigo = jigo(tx, &tournament);
    let mut event = Event { tournament, players, pairings, games, handicaps, jigo, kept_apart, board_wins: None };
    event.keep_teams_in_one_class();
    Ok(event)
}

pub fn player(context: &Context, tournament: &Tournament, entrant: Entrant, has_begun: bool) -> Player {
    // A season is under way from the moment that someone is entered.
    let is_finished = tournament.finished_at.is_some();
    let is_frozen = has_begun || is_finished || tournament.format == Format::Season;
    let as_entered = |strength: Strength| Strength { rank: entrant.given_rank.unwrap_or(strength.rank), ..strength };
    let now = || as_entered(context.strength_of(entrant.member_id));
    let on_entry = if is_frozen { as_entered(entrant.frozen_strength()) } else { now() };
    let strength = if tournament.settings.points == PointsBasis::Live && !is_finished { now() } else { on_entry };
    let class = entrant
        .class
        .clone()
        .or_else(|| tournament.settings.class_for(on_entry, &rules_of(context, tournament).ranks()).map(str::to_owned));
    Player { entrant, class, on_entry, strength }
}

/// A finished one keeps the ranks that it was finished with.
fn rules_of<'a>(context: &'a Context, tournament: &Tournament) -> &'a Rules {
    context.club.rules.at(tournament.finished_at.unwrap_or(context.now))
}

/// Before the first pairing or game is stored, or a finish with neither, notes everyone's strength as it then is.
pub async fn freeze_if_beginning(tx: &mut WriteTx, event: &Event, first_game: Option<&Game>) -> Result<()> {
    if event.has_begun() {
        return Ok(());
    }
    // A later change of the rule would change who went on.
    if event.format() == Format::Knockout {
        let clubs_jigo = Some(clubs_jigo(tx, &event.tournament));
        tx.db.save_one(&Tournament { clubs_jigo, ..event.tournament.clone() }).await?;
    }
    // A game that was recorded as an ordinary one, and is now made the first, has moved two cards already.
    let lines = tx.db.lines_of_games(first_game.cloned().as_slice()).await?;
    let frozen = |Player { entrant, .. }: &Player| {
        let member = entrant.member_id;
        let before = lines.iter().find(|line| line.member_id == member).map(|line| line.points_before);
        let strength =
            before.map_or(tx.strength_of(member), |points| tx.ranks().strength(tx.club.member(member).rank(), points));
        let Strength { points, rank } =
            if event.format() == Format::Season { entrant.frozen_strength() } else { strength };
        Entrant { points, rank, ..entrant.clone() }
    };
    let entrants: Vec<Entrant> = event.players.values().map(frozen).collect();
    Ok(tx.db.save(&entrants).await?)
}

pub fn jigo(context: &Context, tournament: &Tournament) -> Jigo {
    tournament.settings.jigo.unwrap_or(clubs_jigo(context, tournament))
}

pub fn clubs_jigo(context: &Context, tournament: &Tournament) -> Jigo {
    tournament.clubs_jigo.unwrap_or(context.rules().jigo.into())
}

async fn games(tx: &mut Tx, tournament: &Tournament, entrants: &[Entrant]) -> Result<Vec<Played>> {
    let entered: HashMap<MemberId, EntrantId> =
        entrants.iter().map(|entrant| (entrant.member_id, entrant.id)).collect();
    if tournament.format != Format::Season {
        let games = tx.db.games(&GameFilter { tournament: Some(tournament.id), ..GameFilter::default() }).await?;
        return Ok(games.iter().filter_map(|game| played(game, &entered)).collect());
    }
    let settings = &tournament.settings;
    let period = Period { from: settings.starts_on.map(Bound::Day), to: settings.ends_on.map(Bound::Day) };
    let (mut games, mut counts) = (Vec::new(), HashMap::new());
    let take = |game: Game| {
        let Some(played) = played(&game, &entered).filter(|_| tournament.season_takes(&game)) else { return };
        let count = counts.entry(unordered(game.players())).or_insert(0);
        *count += 1;
        if settings.games_per_pair.is_none_or(|most| *count <= most) {
            games.push(played);
        }
    };
    tx.db
        .each_game(&GameFilter { period, between_entrants_of: Some(tournament.id), ..GameFilter::default() }, take)
        .await?;
    Ok(games)
}

fn played(game: &Game, entered: &HashMap<MemberId, EntrantId>) -> Option<Played> {
    let entrant = |member| entered.get(&member).copied();
    Some(Played {
        id: game.id,
        day: game.day,
        players: ByColor { black: entrant(game.first_id)?, white: entrant(game.second_id)? },
        colors_known: game.colors_known,
        outcome: game.outcome,
        winner: game.winner_id.and_then(entrant),
        margin: game.margin,
        stones: game.stones,
        komi: game.komi,
        even: game.even,
    })
}
