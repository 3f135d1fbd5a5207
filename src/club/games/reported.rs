//! The desk's report of a game that a player has reported first. The game counts once, with the desk's result.

use super::draft::Checked;
use super::{GameDraft, continuing, correct, post, prepare, stored};
use crate::access::stale;
use crate::club::boards;
use crate::club::slips::{self, KnownGame};
use crate::club::views::GameView;
use crate::error::{Code, Error, Result};
use crate::handicap::Komi;
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{Counter, Game, GameId, MemberRef, OwnResult, Slip, SlipStatus};
use crate::store::room::BoardRow;
use crate::text::{Text, text};

/// `None` if there is no slip to join, and the draft is a new game.
pub async fn join_a_slip(tx: &mut WriteTx, draft: &GameDraft) -> Result<Option<GameView>> {
    if draft.again || tx.ids.last(Counter::Slip) == 0 {
        return Ok(None);
    }
    // Boxed, so that a club with no slips does not pay for all this with every game.
    Box::pin(join_the_first(tx, draft.clone())).await
}

async fn join_the_first(tx: &mut WriteTx, draft: GameDraft) -> Result<Option<GameView>> {
    let Checked { statement, details } = draft.clone().check(tx)?;
    let when = details.when.flatten().map_or(tx.this_moment(), |when| tx.club.calendar.place(when, tx.now));
    let desks = Game::new(statement.contest(None)?, when, tx.now);
    let mut unreported = slips::known_games(tx, desks.players(), when.day).await?;
    unreported.retain(|known| known.slip().is_some_and(|slip| !slip.desk_has_reported));
    if draft.ask_if_repeated || draft.is_reported {
        if details.when.flatten().is_none() {
            unreported.extend(still_waiting_from_earlier_days(tx, &desks).await?);
        }
        // A person is asked about the likeliest, for they may be entering only the pair's last game.
        unreported.sort_by_key(|known| !known.slip().is_some_and(|slip| slip.agrees_with(&desks)));
    }
    let known = slips::first_to_join(unreported.clone(), draft.tournament.flatten());
    let Some((slip, known)) = known.as_ref().and_then(KnownGame::slip).zip(known.as_ref()) else {
        return if draft.is_reported { Err(stale()) } else { Ok(None) };
    };

    let is_the_same_pairing =
        known.game().is_none() && known.tournament().is_some_and(|id| draft.tournament == Some(Some(id)));
    if draft.ask_if_repeated && !(is_the_same_pairing && slip.agrees_with(&desks)) {
        return Err(reported_already(tx, &unreported, !slip.agrees_with(&desks)));
    }
    let correction = with_its_own_terms_if_need_be(tx, as_a_correction(draft, &desks), slip, &desks).await?;
    let game = match known {
        KnownGame::Both(_, game) => game.id,
        _ => {
            let result = OwnResult::of(slip.member_id, &desks).unwrap_or(slip.result);
            let game = continuing::prepare_slip(tx, slip, result).await?;
            post_slip(tx, slip, game).await?
        }
    };
    let view = correct(tx, game, correction).await?;
    note_desks_result(tx, slip, game).await?;
    Ok(Some(view))
}

/// The desk may hear of a game only at the next meeting.
async fn still_waiting_from_earlier_days(tx: &mut Tx, desks: &Game) -> Result<Vec<KnownGame>> {
    let mut open = slips::open_ones_of(tx, desks.first_id).await?;
    open.retain(|slip| slip.day < desks.day && slip.game_id.is_none() && slip.pair().contains(&desks.second_id));
    Ok(open.into_iter().map(KnownGame::Reported).collect())
}

/// Terms that the slip only assumed do not hold in a series or a tournament, or with the colours the other way round.
async fn with_its_own_terms_if_need_be(tx: &mut Tx, draft: GameDraft, slip: &Slip, desks: &Game) -> Result<GameDraft> {
    let is_of_a_series = draft.series.flatten().is_some_and(|id| slip.terms.series != Some(id));
    let is_of_a_tournament = draft.tournament.flatten().is_some_and(|id| slip.terms.tournament != Some(id));
    let is_turned_round =
        slip.terms.color.zip(desks.color_of(slip.member_id)).is_some_and(|(due, played)| due != played);
    if !(slip.terms.are_assumed && (is_of_a_series || is_of_a_tournament || is_turned_round)) {
        return Ok(draft);
    }
    let own = prepare(tx, draft.clone()).await?;
    Ok(GameDraft {
        black: own.contest().black().map(MemberRef::Id),
        stones: Some(own.stones.map(|stones| stones.count().into())),
        komi: Some(own.komi.map(Komi::points)),
        board: Some(own.board),
        event: Some(own.event),
        ..draft
    })
}

/// The game keeps the slip's time, and whatever a form has merely left empty or at its default.
fn as_a_correction(draft: GameDraft, desks: &Game) -> GameDraft {
    GameDraft {
        players: Some(desks.players().map(MemberRef::Id).into()),
        outcome: Some(desks.outcome),
        played_at: None,
        stones: draft.stones.filter(Option::is_some),
        komi: draft.komi.filter(Option::is_some),
        event: draft.event.filter(Option::is_some),
        series: draft.series.filter(Option::is_some),
        tournament: draft.tournament.filter(Option::is_some),
        rated: draft.rated.filter(|&rated| !rated),
        ..draft
    }
}

/// Records a slip's game, and finishes its board.
pub async fn post_slip(tx: &mut WriteTx, slip: &Slip, game: Game) -> Result<GameId> {
    let id = post(tx, game).await?.facts.id;
    finish_its_board(tx, slip, id).await?;
    Ok(id)
}

pub(super) async fn finish_its_board(tx: &mut WriteTx, slip: &Slip, game: GameId) -> Result<()> {
    match tx.db.get_if_any::<BoardRow>(slip.board_id).await? {
        Some(board) if board.game_id.is_none() => boards::finish(tx, board, game).await,
        _ => Ok(()),
    }
}

/// If a player has said otherwise, the slip waits for the desk to look at it.
pub async fn note_desks_result(tx: &mut WriteTx, was: &Slip, game: GameId) -> Result<()> {
    let status = was.status_against(&stored(tx, game).await?);
    slips::save(tx, Some(was), &Slip { desk_has_reported: true, game_id: Some(game), status, ..was.clone() }).await?;
    Ok(())
}

/// It names them all, or the answer might be "another" for a game that has been reported too.
fn reported_already(context: &Context, unreported: &[KnownGame], differs: bool) -> Error {
    let mut slips: Vec<&Slip> = unreported.iter().filter_map(KnownGame::slip).collect();
    slips.sort_by_key(|slip| slip.reported_at);
    let mut question = match slips.len() {
        1 => text!("Is this that game, or another?", "それと同じ対局ですか、別の対局ですか？"),
        _ => text!("Is this one of those games, or another?", "そのどれかと同じ対局ですか、別の対局ですか？"),
    };
    if differs {
        let warning = text!(
            "Your result differs, and for the same game it would take the place of theirs.",
            "いま押した結果は報告と違います。同じ対局なら、いま押した結果のほうを記録します。"
        );
        question = warning.then(&question);
    }
    let detail = slips.iter().rev().fold(question, |rest, slip| in_words(context, slip).then(&rest));
    Error::new(Code::ReportedAlready, detail)
}

fn in_words(context: &Context, slip: &Slip) -> Text {
    let [member, opponent] = slip.pair().map(|id| context.club.name_told_apart(id));
    let format = if slip.day == context.today() { "%H:%M" } else { "%Y-%m-%d %H:%M" };
    let time = context.club.calendar.show(slip.reported_at).on_the_clock().strftime(format);
    let (english, japanese) = match slip.result {
        OwnResult::Won => ("a win", "勝ち"),
        OwnResult::Lost => ("a loss", "負け"),
        OwnResult::Jigo => ("a jigo", "持碁"),
    };
    let report = text!(
        "At {time}, {member} reported {english} against {opponent}.",
        "{time} に、{member}さんがスマホから「{opponent}さんに{japanese}」と報告しています。"
    );
    match slip.status {
        SlipStatus::Confirmed => report.then(&text!("It is recorded.", "この対局は記録済みです。")),
        SlipStatus::Disputed => report.then(&text!("That is disputed.", "この報告には食い違いがあります。")),
        _ => report,
    }
}
