//! From a draft to a new game, with the terms that were due.

use crate::handicap::{Name, Stones};
use crate::tournament::Tournament;
use jiff::SignedDuration;

use super::draft::Checked;
use super::{GameDraft, reported};
use crate::access::Permission;
use crate::club::views::{GameView, audit_game, game_view_from};
use crate::club::{boards, cards, grouping, handicap, series, teaching, tournaments};
use crate::error::{Code, Error, Result};
use crate::handicap::{Board, Terms};
use crate::ledger::{Tx, WriteTx};
use crate::limits;
use crate::model::{Action, Game, MemberId};
use crate::points::calendar::days_after;
use crate::store::games::GameFilter;
use crate::store::period::Period;
use crate::text::text;

const REPEAT_WINDOW: SignedDuration = SignedDuration::from_mins(10);

/// How near an earlier game must be for the same result to look like a repeat.
#[derive(Clone, Copy)]
enum Repeat {
    WithinTenMinutes,
    OnTheSameDay,
}

pub async fn record(tx: &mut WriteTx, draft: GameDraft) -> Result<GameView> {
    record_unless_repeated(tx, draft, Repeat::WithinTenMinutes).await
}

/// A game stands on both players' paper cards, so the same result on the same day is asked about however long ago it
/// was entered.
pub async fn record_from_card(tx: &mut WriteTx, draft: GameDraft) -> Result<GameView> {
    record_unless_repeated(tx, draft, Repeat::OnTheSameDay).await
}

async fn record_unless_repeated(tx: &mut WriteTx, draft: GameDraft, repeat: Repeat) -> Result<GameView> {
    tx.require(Permission::KeepGames)?;
    if let Some(joined) = reported::join_a_slip(tx, &draft).await? {
        return Ok(joined);
    }
    let ask_if_repeated = draft.ask_if_repeated;
    let may_be_a_correction = draft.played_at.as_ref().is_none_or(Option::is_none) && !draft.again;
    let also_friendly = draft.rated == Some(false);
    let mut game = Game { also_friendly, ..prepare(tx, draft).await? };
    if may_be_a_correction && let Some(voided) = result_taken_back(tx, &game).await? {
        game.set_when(voided.when());
    }
    if ask_if_repeated {
        match repeat {
            Repeat::WithinTenMinutes => refuse_repeat(tx, &game).await?,
            Repeat::OnTheSameDay => refuse_repeat_on_its_day(tx, &game).await?,
        }
        boards::refuse_if_on_one(tx, game.players()).await?;
    }
    post(tx, game).await
}

/// The pair's game in this tournament that was voided after its day, and has not been entered again. While play goes on,
/// it must have been voided today: the pair may since have really played.
async fn result_taken_back(tx: &mut Tx, game: &Game) -> Result<Option<Game>> {
    let Some(tournament) = tx.db.get_if_any::<Tournament>(game.tournament_id).await? else { return Ok(None) };
    let was_once_finished = tournament.prizes_at.is_some();
    let filter = GameFilter { tournament: game.tournament_id, ..GameFilter::between(game.players()) };
    let games = [tx.db.games(&filter).await?, tx.db.games(&GameFilter { voided: true, ..filter }).await?].concat();
    let waits = |old: &&Game| {
        let Some(voided_at) = old.voided_at else { return false };
        let voided_on = tx.club.calendar.day_of(voided_at);
        let is_in_again = games.iter().any(|later| later.at == old.at && later.entered_at > voided_at);
        old.day < voided_on && (was_once_finished || voided_on == tx.today()) && !is_in_again
    };
    Ok(games.iter().filter(waits).max_by_key(|old| old.voided_at).cloned())
}

fn has_the_same_result(one: &Game, other: &Game) -> bool {
    (one.outcome, one.winner_id) == (other.outcome, other.winner_id)
}

/// The game that a draft describes. Nothing is written yet.
pub async fn prepare(tx: &mut Tx, draft: GameDraft) -> Result<Game> {
    let names_a_board = draft.board.is_some();
    let Checked { statement, details } = draft.check(tx)?;
    let given_time = details.when.flatten();
    let when = given_time.map_or_else(|| tx.this_moment(), |when| tx.club.calendar.place(when, tx.now));
    let mut game = Game::new(statement.contest(None)?, when, tx.now);
    game.board = grouping::usual_board(&tx.club, game.players(), game.day).unwrap_or(game.board);
    details.apply(&mut game);
    teaching::mark(tx, &mut game);

    let series = match game.series_id {
        Some(id) => Some(series::of_pair(tx, id, game.players()).await?),
        None => None,
    };
    if let Some(id) = game.tournament_id {
        let due = tournaments::game_due(tx, id, game.players()).await?;
        // The colours of an even game may have been drawn at the board.
        let black = (!due.is_even || !game.colors_known).then_some(due.black.id);
        assume(&mut game, black, due.terms);
        game.rated &= due.rated;
        game.event.get_or_insert(due.name);
        if !names_a_board {
            game.board = due.board;
        }
    } else if let Some(series) = series {
        let (black, terms) = series::terms_due(tx, &series, game.at).await?;
        assume(&mut game, Some(black), terms);
    } else if given_time.is_none()
        && game.stones.is_none_or(|stones| stones == Stones::NONE)
        && let Ok(board) = Board::try_from(game.board)
    {
        let (black, terms) = handicap::club_terms(tx, game.players(), board).await?;
        if (game.stones, game.komi) == (None, None) {
            assume(&mut game, black, terms);
        }
        take_the_name(&mut game, terms);
    }
    Ok(game)
}

pub async fn post(tx: &mut WriteTx, mut game: Game) -> Result<GameView> {
    let place = tournaments::find_place(tx, &mut game).await?;
    let lines = cards::post_game(tx, &mut game).await?;
    if let Some(place) = place {
        place.fill(tx, &game).await?;
    }
    audit_game(tx, Action::Create, None, &game);
    Ok(game_view_from(tx, &game, &lines))
}

async fn refuse_repeat_on_its_day(tx: &mut Tx, game: &Game) -> Result<()> {
    let filter = GameFilter { period: Period::days(game.day, game.day), ..GameFilter::between(game.players()) };
    if !tx.db.games(&filter).await?.iter().any(|earlier| has_the_same_result(earlier, game)) {
        return Ok(());
    }
    let [one, other] = game.players().map(|id| tx.club.name_told_apart(id));
    let detail = text!(
        "That day already has this result for {one} and {other}, perhaps from the other's card.",
        "この日の{one}さんと{other}さんの同じ結果が、すでに入っています。相手のカードから入力した対局かもしれません。"
    );
    Err(Error::new(Code::PossibleRepeat, detail))
}

pub async fn refuse_repeat(tx: &mut Tx, game: &Game) -> Result<()> {
    let period = Period::days(days_after(game.day, -1), game.day);
    let recent = tx.db.games(&GameFilter { period, ..GameFilter::between(game.players()) }).await?;
    let is_near =
        |earlier: &Game| if game.timed { earlier.at + REPEAT_WINDOW > game.at } else { earlier.day == game.day };
    let is_repeat = |earlier: &Game| {
        has_the_same_result(earlier, game) && earlier.entered_at + REPEAT_WINDOW > tx.now && is_near(earlier)
    };
    if !recent.iter().any(is_repeat) {
        return Ok(());
    }
    let [one, other] = game.players().map(|id| tx.club.name_told_apart(id));
    let detail = text!(
        "The same result for {one} and {other} was entered within the last ten minutes.",
        "10分以内に、{one}さんと{other}さんの同じ結果が入力されています。"
    );
    Err(Error::new(Code::PossibleRepeat, detail))
}

/// Fills in what a game lacks from the terms that were due, unless it was played the other way round.
fn assume(game: &mut Game, black: Option<MemberId>, terms: Terms) {
    let mut contest = game.contest();
    let absurd = limits::stones(terms.stones.count().into()).is_err() || limits::komi(terms.komi.points()).is_err();
    if absurd || black.zip(contest.black()).is_some_and(|(due, played)| due != played) {
        return;
    }
    if let Some(black) = black {
        contest.give_black_to(black);
    }
    game.set_contest(contest);
    game.terms_assumed = game.stones.is_none() || game.komi.is_none();
    game.stones.get_or_insert(terms.stones);
    game.komi.get_or_insert(terms.komi);
    take_the_name(game, terms);
}

fn take_the_name(game: &mut Game, due: Terms) {
    game.even = ((game.stones, game.komi) == (Some(due.stones), Some(due.komi))).then_some(due.name == Name::EVEN);
}
