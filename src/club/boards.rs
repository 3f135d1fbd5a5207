//! Which boards are under way, and who is on them. The room starts and finishes them.

use jiff::SignedDuration;

use super::check_ins;
use super::views::{BoardView, board_view};
use crate::error::{Code, Error, Result};
use crate::ledger::{Tx, WriteTx};
use crate::model::{Action, GameId, Member, MemberId};
use crate::points::calendar::{CLOCK_SLACK, EARLIEST_CLOCK};
use crate::store::room::BoardRow;
use crate::text::text;

const LONGEST_GAME: SignedDuration = SignedDuration::from_hours(6);

/// Gives the board its own number again if that is free, or else the lowest that is.
pub async fn open(tx: &mut WriteTx, mut board: BoardRow) -> Result<BoardView> {
    let under_way = tx.db.open_boards().await?;
    let is_free = |number: &i64| *number > 0 && under_way.iter().all(|other| other.number != *number);
    board.number = [board.number].into_iter().chain(1..).find(is_free).expect("some number is free");
    tx.db.save_one(&board).await?;
    check_ins::touch(tx, board.pair());
    let view = board_view(tx, &board);
    tx.audit(Action::Create, board.id, (), &view);
    Ok(view)
}

pub async fn update(tx: &mut WriteTx, board: &BoardRow) -> Result<()> {
    tx.log_change(Action::Update, board.id);
    check_ins::touch(tx, board.pair());
    Ok(tx.db.save_one(board).await?)
}

/// Its players join the end of the queue, unless it is from an earlier day.
pub async fn finish(tx: &mut WriteTx, board: BoardRow, game: GameId) -> Result<()> {
    if !was_left_overnight(tx, &board).await? {
        for player in board.pair() {
            check_ins::begin_waiting(tx, player, false).await?;
        }
    }
    update(tx, &BoardRow { game_id: Some(game), ..board }).await
}

pub async fn cancel(tx: &mut WriteTx, board: &BoardRow) -> Result<()> {
    let was = board_view(tx, board);
    tx.audit(Action::Delete, board.id, was, ());
    check_ins::touch(tx, board.pair());
    Ok(tx.db.delete::<BoardRow>(&[board.id]).await?)
}

/// The member's boards that wait for a result, from earlier days too.
pub async fn under_way_for(tx: &mut Tx, member: MemberId) -> Result<Vec<BoardRow>> {
    let mut boards = tx.db.open_boards().await?;
    boards.retain(|board| board.pair().contains(&member));
    Ok(boards)
}

/// The board on which a member is playing today.
pub async fn playing_on(tx: &mut Tx, member: MemberId) -> Result<Option<BoardRow>> {
    Ok(under_way_for(tx, member).await?.into_iter().find(|board| board.day == tx.today()))
}

pub async fn refuse_if_playing(tx: &mut Tx, member: MemberId) -> Result<()> {
    match playing_on(tx, member).await? {
        Some(board) => Err(already_playing(tx.club.member(member), board.number)),
        None => Ok(()),
    }
}

/// Nobody but a teacher plays on two boards at once.
pub async fn refuse_a_second(tx: &mut Tx, pair: [MemberId; 2]) -> Result<()> {
    let are_both_teachers = pair.iter().all(|&player| tx.club.member(player).is_a_teacher());
    for player in pair {
        if are_both_teachers || !tx.club.member(player).is_a_teacher() {
            refuse_if_playing(tx, player).await?;
        }
    }
    Ok(())
}

pub fn already_playing(Member { name, .. }: &Member, number: i64) -> Error {
    let detail = text!(
        "{name} is playing on board {number}. Finish or cancel that game first.",
        "{name}さんは{number}番の盤で対局中です。先に結果を入れるか、対局を取りやめてください。"
    );
    Error::new(Code::AlreadyPlaying, detail)
}

/// A result that came in another way would leave the board open, to be entered a second time.
pub async fn refuse_if_on_one(tx: &mut Tx, [one, other]: [MemberId; 2]) -> Result<()> {
    let boards = under_way_for(tx, one).await?;
    let Some(BoardRow { number, .. }) = boards.iter().find(|board| board.pair().contains(&other)) else {
        return Ok(());
    };
    let detail = text!(
        "These two have a game under way on board {number}. If this is that game, enter its result there.",
        "この2人は{number}番の盤で対局中です。その対局の結果は、「対局中」の欄から入力してください。"
    );
    Err(Error::new(Code::PossibleRepeat, detail))
}

/// Whether it was begun on an earlier day, and not only by a clock that has since been put right.
pub async fn was_left_overnight(tx: &mut Tx, board: &BoardRow) -> Result<bool> {
    if board.day >= tx.today() || board.started_at < EARLIEST_CLOCK {
        return Ok(false);
    }
    let latest = tx.db.latest_start_before(board.id, tx.now).await?;
    Ok(latest.is_none_or(|latest| latest < board.started_at + CLOCK_SLACK))
}

/// Whether a game that ends now can be the one that was begun on it. Play may go on past the turn of the day.
pub async fn is_of_this_sitting(tx: &mut Tx, board: &BoardRow) -> Result<bool> {
    Ok(tx.now < board.started_at + LONGEST_GAME || !was_left_overnight(tx, board).await?)
}
