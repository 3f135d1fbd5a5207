//! Games under way. Starting one fixes its terms, and finishing it records the game.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::club::chart::Variation;
use crate::club::games::{GameDraft, GameView};
use crate::club::handicap::HandicapQuery;
use crate::club::members::{MemberName, MemberRef};
use crate::club::{Caller, Club, Error, Faults, Result, Session, limits};
use crate::handicap::{Komi, Name, Stones, Terms};
use crate::points::contest::other_than;
use crate::points::result::Outcome;
use crate::store::audit::{Action, Subject};
use crate::store::counters::Counter;
use crate::store::games::Game;
use crate::store::room::BoardRow;
use crate::text::text;

/// What is left out comes from the series, or else from the club's table.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewBoard {
    pub a: MemberRef,
    pub b: MemberRef,
    pub black: Option<MemberRef>,
    pub stones: Option<i64>,
    pub komi: Option<f64>,
    /// 19, 13 or 9.
    pub board: Option<i64>,
    /// False for a friendly game.
    pub rated: Option<bool>,
    /// The series whose next game this is.
    pub series: Option<i64>,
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
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Board)]
pub struct BoardView {
    pub id: i64,
    /// The lowest that was free, to call out in the room.
    pub number: i64,
    pub black: MemberName,
    pub white: MemberName,
    #[schema(value_type = u32)]
    pub stones: Stones,
    #[schema(value_type = f64)]
    pub komi: Komi,
    pub nigiri: bool,
    pub summary: String,
    pub board: i64,
    pub rated: bool,
    pub series: Option<i64>,
    pub date: Date,
    #[schema(format = DateTime)]
    pub started_at: String,
}

impl Club {
    /// Checks both players in, if they are not.
    pub async fn start_board(&self, caller: &Caller, new: NewBoard) -> Result<BoardView> {
        self.write(caller, async |session| {
            let board = session.new_board(new).await?;
            session.open_board(board).await
        })
        .await
    }

    pub async fn finish_board(&self, caller: &Caller, id: i64, result: BoardResult) -> Result<GameView> {
        self.write(caller, async |session| {
            let mut board = session.board_under_way(id).await?;
            let is_today = board.day == session.today();
            let draft = GameDraft {
                players: Some(vec![MemberRef::Id(board.black_id), MemberRef::Id(board.white_id)]),
                black: result.black.or(Some(MemberRef::Id(board.black_id))),
                winner: result.winner,
                result: result.result,
                outcome: result.outcome,
                stones: Some(Some(board.stones.count().into())),
                komi: Some(Some(board.komi.points())),
                board: Some(board.size),
                rated: result.rated.or(Some(board.rated)),
                // A game that was left overnight belongs to the day on which it was played.
                played_at: (!is_today).then(|| Some(board.started_at.to_string())),
                series: Some(session.series_still_open(&board).await?),
                ask_if_repeated: result.ask_if_repeated,
                ..GameDraft::default()
            };
            let game = session.record_one(draft).await?;
            board.game_id = Some(game.facts.id);
            session.db.save_one(&board).await?;
            for player in game.players.iter().filter(|_| is_today) {
                session.begin_waiting(player.id, false).await?;
            }
            Ok(game)
        })
        .await
    }

    /// The players keep their places in the queue.
    pub async fn cancel_board(&self, caller: &Caller, id: i64) -> Result<()> {
        self.write(caller, async |session| {
            let board = session.board_under_way(id).await?;
            let was = session.board_view(&board).await?;
            session.audit(Action::Delete, (Subject::Board, id), was, ());
            Ok(session.db.delete::<BoardRow>(&[id]).await?)
        })
        .await
    }

    /// Voids a game, and if it was played on a board puts that board back to wait for its result.
    pub async fn undo_result(&self, caller: &Caller, id: i64) -> Result<GameView> {
        self.write(caller, async |session| {
            let was = session.game_to_change(id).await?;
            if let Some(board) = session.db.board_of_game(id).await?.filter(|_| !was.voided) {
                session.open_board(BoardRow { game_id: None, undone_game_id: Some(id), ..board }).await?;
            }
            session.change_game(Action::Void, was.clone(), Game { voided: true, ..was }).await
        })
        .await
    }
}

impl Session {
    async fn new_board(&mut self, new: NewBoard) -> Result<BoardRow> {
        let variation = Variation { board: new.board, order: None };
        let due = self.handicap(HandicapQuery::between(new.a, new.b), variation, None).await?;
        let pair = [due.black.id, due.white.id];
        let (due_black, due_stones, due_komi, is_even) = match new.series {
            None => (due.black.id, due.terms.stones, due.terms.komi, due.terms.nigiri),
            Some(series) => {
                let (black, terms) = self.admit_to_series(series, pair, self.now).await?;
                (black, terms.stones, terms.komi, terms.name == Name::EVEN)
            }
        };
        let black = self.find_id("black", new.black.as_ref()).await?.unwrap_or(due_black);
        let mut faults = Faults::default();
        if !pair.contains(&black) {
            faults.add("black", text!("This member is neither a nor b.", "この会員は a でも b でもありません。"));
        }
        let stones = faults.check("stones", new.stones.or(Some(due_stones.count().into())), limits::stones);
        let komi = faults.check("komi", new.komi.or(Some(due_komi.points())), limits::komi);
        let (stones, komi) = faults.finish_with(stones.zip(komi))?;

        for player in [&due.black, &due.white] {
            self.refuse_if_playing(&MemberName { id: player.id, name: player.name.clone() }).await?;
        }
        for player in pair {
            if self.db.attendance(self.today()).await?.iter().all(|here| here.member_id != player) {
                self.begin_waiting(player, false).await?;
            }
        }
        Ok(BoardRow {
            id: self.ids.next(Counter::Board),
            number: 0,
            black_id: black,
            white_id: other_than(black, pair),
            even: is_even && (stones, komi) == (due_stones, due_komi),
            stones,
            komi,
            size: due.terms.board.into(),
            rated: new.rated != Some(false),
            series_id: new.series,
            started_at: self.now,
            day: self.today(),
            game_id: None,
            undone_game_id: None,
        })
    }

    /// A result is never refused because its series has ended meanwhile. It is then an ordinary game.
    async fn series_still_open(&mut self, board: &BoardRow) -> Result<Option<i64>> {
        let Some(series) = board.series_id else { return Ok(None) };
        let pair = [self.current_name(board.black_id).await?.id, self.current_name(board.white_id).await?.id];
        match self.admit_to_series(series, pair, self.now).await {
            Err(Error::Refused(_)) => Ok(None),
            admitted => admitted.map(|_| Some(series)),
        }
    }

    /// Gives the board its own number again if that is free, or else the lowest that is.
    async fn open_board(&mut self, mut board: BoardRow) -> Result<BoardView> {
        let open = self.db.open_boards().await?;
        let is_free =
            |number: &i64| *number > 0 && open.iter().all(|other| (other.day, other.number) != (board.day, *number));
        board.number = [board.number].into_iter().chain(1..).find(is_free).expect("some number is free");
        self.db.save_one(&board).await?;
        let view = self.board_view(&board).await?;
        self.audit(Action::Create, (Subject::Board, board.id), (), &view);
        Ok(view)
    }

    /// A result that came in another way would leave the board open, to be entered a second time.
    pub(in crate::club) async fn refuse_if_on_a_board(&mut self, pair: [i64; 2]) -> Result<()> {
        let boards = self.db.open_boards().await?;
        let Some(BoardRow { number, .. }) =
            boards.iter().find(|board| pair.contains(&board.black_id) && pair.contains(&board.white_id))
        else {
            return Ok(());
        };
        let detail = text!(
            "These two have a game under way on board {number}. If this is that game, enter its result there.",
            "この2人は{number}番の盤で対局中です。その対局の結果は、「対局中」の欄から入力してください。"
        );
        Err(Error::conflict("possible_repeat", detail))
    }

    /// Closes the board that undoing this game put back.
    pub(in crate::club) async fn close_board_of(&mut self, game: i64) -> Result<()> {
        let boards = self.db.open_boards().await?.into_iter().filter(|board| board.undone_game_id == Some(game));
        Ok(self.db.save(&boards.map(|board| BoardRow { game_id: Some(game), ..board }).collect::<Vec<_>>()).await?)
    }

    async fn board_under_way(&mut self, id: i64) -> Result<BoardRow> {
        match self.db.get::<BoardRow>(id).await? {
            Some(BoardRow { game_id: Some(game), .. }) => {
                let detail = text!(
                    "This game's result is in already, as game {game}.",
                    "この対局の結果はすでに入力されています（対局 {game}）。"
                );
                Err(Error::conflict("board_finished", detail))
            }
            Some(board) => Ok(board),
            None => Err(Error::not_found(
                "board_not_found",
                text!("This game is not under way.", "この対局は進行中ではありません。"),
            )),
        }
    }

    pub(super) async fn board_view(&mut self, board: &BoardRow) -> Result<BoardView> {
        let terms = if board.even { Terms::even(board.komi) } else { Terms::taking(board.stones, board.komi) };
        Ok(BoardView {
            id: board.id,
            number: board.number,
            black: self.current_name(board.black_id).await?,
            white: self.current_name(board.white_id).await?,
            stones: board.stones,
            komi: board.komi,
            nigiri: board.even && board.series_id.is_none(),
            summary: terms.summary(self.language()),
            board: board.size,
            rated: board.rated,
            series: board.series_id,
            date: board.day,
            started_at: self.club.calendar.show(board.started_at),
        })
    }
}
