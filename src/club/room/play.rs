//! Starting a game, which fixes its terms, and finishing it, which records it.

use jiff::SignedDuration;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::access::Permission;
use crate::club::games::{self, GameDraft};
use crate::club::views::{BoardView, GameView, board_view};
use crate::club::{boards, check_ins, handicap, lookup, slips, teaching, tournaments};
use crate::error::{Code, Error, Faults, Result};
use crate::handicap::Terms;
use crate::handicap::{Board, Name};
use crate::ledger::{Tx, WriteTx};
use crate::limits;
use crate::model::Game;
use crate::model::PRESENT;
use crate::model::{BoardId, MemberId, MemberRef, SeriesId, TournamentId, other_than, unordered};
use crate::points::result::Outcome;
use crate::store::room::BoardRow;
use crate::text::text;

/// A board that is finished sooner than this may only be the desk's way of entering a game that was over already.
const SHORTEST_GAME: SignedDuration = SignedDuration::from_mins(10);
/// How long a finished board keeps its place at the desk.
const RESULT_STAYS: SignedDuration = SignedDuration::from_mins(5);
const MOST_JUST_FINISHED: i64 = 50;

/// What is left out comes from the tournament or the series, or else from the club's table.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewBoard {
    pub a: MemberRef,
    pub b: MemberRef,
    pub black: Option<MemberRef>,
    pub stones: Option<i64>,
    pub komi: Option<f64>,
    /// 19, 13 or 9. By default 19, or the usual board of the pair's group.
    pub board: Option<i64>,
    /// False for a friendly game.
    pub rated: Option<bool>,
    /// The series whose next game this is.
    pub series: Option<SeriesId>,
    /// The tournament in which the pair owes this game.
    pub tournament: Option<TournamentId>,
}

/// As in `POST /games`: a `winner`, a `result` or an `outcome`.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BoardResult {
    pub winner: Option<MemberRef>,
    pub result: Option<String>,
    pub outcome: Option<Outcome>,
    /// Who had Black in the end, where nigiri decided otherwise than was proposed.
    pub black: Option<MemberRef>,
    pub rated: Option<bool>,
    #[serde(default)]
    pub ask_if_repeated: bool,
    /// As in [`GameDraft`].
    #[serde(skip)]
    pub is_reported: bool,
}

/// Checks both players in, if they are not.
pub async fn start_board(tx: &mut WriteTx, new: NewBoard) -> Result<BoardView> {
    tx.require(Permission::KeepRoom)?;
    let id = tx.ids.next_id();
    let board = new_board(tx, id, new).await?;
    boards::refuse_a_second(tx, board.pair()).await?;
    for player in board.pair() {
        if check_ins::today(tx, player).await?.is_none() {
            check_ins::begin_waiting(tx, player, false).await?;
        }
    }
    boards::open(tx, board).await
}

pub async fn finish_board(tx: &mut WriteTx, id: BoardId, result: BoardResult) -> Result<GameView> {
    tx.require(Permission::KeepRoom)?;
    let mut board = under_way(tx, id).await?;
    let slip = slips::waiting_on(tx, &board).await?;
    // The slip may have said that it is a league's game.
    board.tournament_id = board.tournament_id.or(slip.as_ref().and_then(|slip| slip.terms.tournament));
    let as_begun = games::draft_of_board(tx, &board).await?;
    let draft = GameDraft {
        black: result.black.or(Some(board.black_id.into())),
        winner: result.winner,
        result: result.result,
        outcome: result.outcome,
        rated: result.rated.or(Some(board.rated)),
        ask_if_repeated: result.ask_if_repeated && tx.now < board.started_at + SHORTEST_GAME,
        is_reported: result.is_reported,
        ..as_begun
    };
    if slip.is_none()
        && let Some(view) = join_an_earlier_slip(tx, &draft).await?
    {
        boards::cancel(tx, &board).await?;
        return Ok(view);
    }
    let mut game =
        Game { even: Some(board.even), also_friendly: board.also_friendly, ..games::prepare(tx, draft).await? };
    if result.ask_if_repeated {
        games::refuse_repeat(tx, &game).await?;
    }
    if let Some(slip) = &slip {
        game.set_when(slip.moment());
    }
    let view = games::post(tx, game).await?;
    boards::finish(tx, board, view.facts.id).await?;
    if let Some(slip) = slip {
        games::note_desks_result(tx, &slip, view.facts.id).await?;
    }
    Ok(view)
}

pub struct FinishedBoard {
    pub board: BoardView,
    pub game: Game,
}

/// The latest first.
pub async fn just_finished(tx: &mut Tx) -> Result<Vec<FinishedBoard>> {
    tx.require(Permission::ReadPrivate)?;
    let boards = tx.db.last_finished_boards(MOST_JUST_FINISHED).await?;
    let mut games: Vec<Game> = tx.db.get_many(&Vec::from_iter(boards.iter().filter_map(|board| board.game_id))).await?;
    games.retain(|game| !game.voided && tx.now.duration_since(game.entered_at).abs() < RESULT_STAYS);
    let with_its_game = |board: &BoardRow| {
        let is_its_own =
            |game: &&Game| Some(game.id) == board.game_id && unordered(game.players()) == unordered(board.pair());
        games.iter().find(is_its_own).map(|game| FinishedBoard { board: board_view(tx, board), game: game.clone() })
    };
    Ok(boards.iter().filter_map(with_its_game).collect())
}

/// Only where a person can be asked, or has been. The game keeps its own terms, for the board has those of the next.
async fn join_an_earlier_slip(tx: &mut WriteTx, draft: &GameDraft) -> Result<Option<GameView>> {
    if draft.is_reported {
        games::join_a_slip(tx, &GameDraft { black: None, stones: None, komi: None, board: None, ..draft.clone() }).await
    } else if draft.ask_if_repeated {
        games::join_a_slip(tx, draft).await
    } else {
        Ok(None)
    }
}

/// The players keep their places in the queue.
pub async fn cancel_board(tx: &mut WriteTx, id: BoardId) -> Result<()> {
    tx.require(Permission::KeepRoom)?;
    let board = under_way(tx, id).await?;
    boards::cancel(tx, &board).await
}

async fn new_board(tx: &mut Tx, id: BoardId, new: NewBoard) -> Result<BoardRow> {
    let due = handicap::between(tx, new.a, new.b, new.board).await?;
    let pair = [due.black.id, due.white.id];
    let is_teaching = teaching::has_a_teacher(tx, pair, PRESENT);
    let (mut size, mut rated) = (i64::from(due.terms.board), new.rated != Some(false) && !is_teaching);
    let (due_black, terms) = match (new.tournament, new.series) {
        (Some(tournament), _) => {
            let due = tournaments::game_due(tx, tournament, pair).await?;
            size = new.board.unwrap_or(due.board);
            rated &= due.rated;
            (due.black.id, due.terms)
        }
        (None, Some(series)) => games::terms_in_series(tx, series, pair).await?,
        (None, None) => {
            let board = Board::try_from(size).unwrap_or_default();
            (due.black.id, handicap::club_terms(tx, pair, board).await?.1)
        }
    };
    let black = lookup::optional_id(tx, "black", new.black.as_ref())?.unwrap_or(due_black);
    let mut faults = Faults::default();
    if !pair.contains(&black) {
        faults.add("black", text!("This member is neither a nor b.", "この会員は a でも b でもありません。"));
    }
    let stones = faults.check("stones", new.stones.or(Some(terms.stones.count().into())), limits::stones);
    let komi = faults.check("komi", new.komi.or(Some(terms.komi.points())), limits::komi);
    if is_teaching && new.stones.is_some() && stones > Some(teaching::MOST_STONES) {
        faults.add("stones", text!("A teacher gives at most nine stones.", "指導碁の置石は九子までです。"));
    }
    let (stones, komi) = faults.finish_with(stones.zip(komi))?;
    let is_as_due = (stones, komi) == (terms.stones, terms.komi);
    let even = if is_as_due { terms } else { Terms::of_a_game(stones, komi) }.name == Name::EVEN;
    Ok(BoardRow {
        id,
        number: 0,
        black_id: black,
        white_id: other_than(black, pair),
        even,
        nigiri: even && is_as_due && due.terms.nigiri && new.series.is_none() && new.tournament.is_none(),
        stronger_is_black: is_as_due && black == due_black && terms.is_the_stronger_players_turn(),
        stones,
        komi,
        size,
        rated,
        series_id: new.series,
        tournament_id: new.tournament,
        also_friendly: new.rated == Some(false),
        started_at: tx.now,
        day: tx.today(),
        game_id: None,
        undone_game_id: None,
    })
}

async fn under_way(tx: &mut Tx, id: BoardId) -> Result<BoardRow> {
    let Some(board) = tx.db.get::<BoardRow>(id).await? else {
        let detail = text!("This game is not under way.", "この対局は進行中ではありません。");
        return Err(Error::new(Code::BoardNotFound, detail));
    };
    let Some(game) = board.game_id else { return Ok(board) };
    let detail = text!(
        "This game's result is in already, as game {game}.",
        "この対局の結果はすでに入力されています（対局 {game}）。"
    );
    Err(Error::new(Code::BoardFinished, detail))
}

/// The result of the game that two owe each other in a tournament. If it was started at the desk, it is that board's.
/// `again` says that it is another game than one which is known already.
pub async fn record_in_tournament(
    tx: &mut WriteTx,
    id: TournamentId,
    pair: [MemberId; 2],
    result: BoardResult,
    again: bool,
) -> Result<GameView> {
    tx.require(Permission::KeepGames)?;
    let mut boards = tx.db.boards_of_tournament(id).await?.into_iter();
    if let Some(board) =
        boards.find(|board| board.game_id.is_none() && unordered([board.black_id, board.white_id]) == unordered(pair))
    {
        return finish_board(tx, board.id, result).await;
    }
    let BoardResult { winner, result, outcome, black, rated, ask_if_repeated, is_reported } = result;
    let (players, tournament) = (Some(pair.map(MemberRef::Id).into()), Some(Some(id)));
    let draft = GameDraft {
        players,
        winner,
        result,
        outcome,
        black,
        rated,
        tournament,
        again,
        ask_if_repeated,
        is_reported,
        ..GameDraft::default()
    };
    games::record(tx, draft).await
}
