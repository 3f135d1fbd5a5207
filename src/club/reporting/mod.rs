//! A player's report of their own game. One game counts once, whoever reports it.

mod settling;

use crate::points::calendar::days_after;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::error::Code;

pub use self::settling::{Confirmation, confirm, reject, take_back_the_desks_word};
use super::games::GameDraft;
use super::slips::{KnownGame, SlipView};
use super::{boards, games, lookup, slips, tournaments};
use crate::access::{Permission, stale};
use crate::error::{Error, Result};
use crate::ledger::{Tx, WriteTx};
use crate::model::{
    BoardId, Game, GameId, MemberId, MemberRef, MemberResults, OwnResult, Reporter, Slip, SlipId, SlipStatus,
    SlipTerms, TournamentId,
};
use crate::points::result::Outcome;
use crate::text::text;
use crate::tournament::Format;

const MOST_WAITING: usize = 10;
const MOST_IN_A_BURST: i64 = 20;
const BURST: SignedDuration = SignedDuration::from_mins(5);
/// Two who report the same result within this time mean one game.
const SIDE_BY_SIDE: SignedDuration = SignedDuration::from_mins(10);

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSlip {
    pub opponent: MemberRef,
    /// From the sender's own side.
    pub result: OwnResult,
    /// Makes a new game the pair's next in this league. A pairing in any other tournament needs no naming.
    pub tournament: Option<TournamentId>,
    /// It is another game than any that is known of the pair today.
    #[serde(default)]
    pub again: bool,
}

/// Which of the pair's games of the day a person says that their report is about.
#[derive(Debug, Clone, Copy)]
pub enum Meant {
    /// They have not been asked. If it is not plain, the answer is `which_game`.
    Unknown,
    /// None of so many that they were shown.
    Another(usize),
    Game(GameId),
    Slip(SlipId),
}

/// One player's word on a game.
#[derive(Clone, Copy)]
struct Report {
    /// The sender first.
    pair: [MemberId; 2],
    result: OwnResult,
    tournament: Option<TournamentId>,
    /// It is called a new game, though the club has one like it that the sender has not reported.
    may_be_a_repeat: bool,
}

/// It joins the pair's earliest game of the day that the sender has not reported, or else is a new one.
pub async fn report(tx: &mut WriteTx, new: NewSlip) -> Result<SlipView> {
    let report = Report::read(tx, &new)?;
    let today = tx.today();
    let mut unreported = slips::known_games(tx, report.pair, today).await?;
    unreported.retain(|known| !new.again && !known.has_been_reported_by(report.pair[0]));
    take(tx, report, slips::first_to_join(unreported, report.tournament)).await
}

/// For a page, which can ask.
pub async fn report_as_meant(tx: &mut WriteTx, new: NewSlip, meant: Meant) -> Result<SlipView> {
    let report = Report::read(tx, &new)?;
    let mut known = games_to_choose_from(tx, report.pair[1]).await?.into_iter();
    let joined = match meant {
        Meant::Another(shown) => return take_as_new(tx, report, known.collect(), shown).await,
        Meant::Unknown => report.plainly_about(known.collect(), tx.now)?,
        Meant::Game(id) => Some(known.find(|known| known.game().is_some_and(|game| game.id == id)).ok_or_else(stale)?),
        Meant::Slip(id) => Some(known.find(|known| known.slip().is_some_and(|slip| slip.id == id)).ok_or_else(stale)?),
    };
    if joined.as_ref().is_some_and(|known| known.has_been_reported_by(report.pair[0])) {
        return Err(stale());
    }
    take(tx, report, joined).await
}

/// A rematch is "a new game" to both its players, so the second to say so may mean the one that the first has reported.
async fn take_as_new(tx: &mut WriteTx, report: Report, known: Vec<KnownGame>, shown: usize) -> Result<SlipView> {
    if let Some(same) = known.iter().rfind(|known| report.has_just_been_told(known, tx.now)) {
        return take(tx, report, Some(same.clone())).await;
    }
    if shown != known.len() {
        return Err(which_game());
    }
    let is_of_today = |known: &&KnownGame| known.slip().is_none_or(|slip| slip.day == tx.today());
    let may_be_a_repeat = known.iter().filter(is_of_today).any(|known| report.could_confirm(known));
    begin(tx, Report { may_be_a_repeat, ..report }).await
}

fn which_game() -> Error {
    let detail = text!(
        "You two have a game today already. Say which game this is.",
        "この方との本日の対局は、すでに入っています。どの対局のことか選んでください。"
    );
    Error::new(Code::WhichGame, detail)
}

/// The caller's games of today against one opponent. Before them come the opponent's earlier reports that the caller has
/// not answered: any that still wait, and yesterday's that have counted.
pub async fn games_to_choose_from(tx: &mut Tx, opponent: MemberId) -> Result<Vec<KnownGame>> {
    let (own, today) = (tx.require_a_member(Permission::ReadOwnPage)?, tx.today());
    let mut waiting = slips::open_ones_of(tx, own).await?;
    waiting.retain(|slip| slip.day != today && slip.member_id == opponent && slip.status == SlipStatus::Waiting);
    let mut known = slips::known_games(tx, [own, opponent], days_after(today, -1)).await?;
    known.retain(|known| matches!(known, KnownGame::Both(..)) && !known.has_been_reported_by(own));
    known.extend(waiting.into_iter().map(KnownGame::Reported));
    known.sort_by_key(KnownGame::at);
    known.extend(slips::known_games(tx, [own, opponent], today).await?);
    Ok(known)
}

impl Report {
    fn read(tx: &Tx, new: &NewSlip) -> Result<Self> {
        let own = tx.require_a_member(Permission::ReportOwnGames)?;
        let opponent = lookup::id(tx, "opponent", &new.opponent)?;
        if opponent == own {
            return Err(lookup::same_member().at("opponent").into());
        }
        Ok(Self { pair: [own, opponent], result: new.result, tournament: new.tournament, may_be_a_repeat: false })
    }

    fn could_confirm(self, known: &KnownGame) -> bool {
        !known.has_been_reported_by(self.pair[0]) && known.result_for(self.pair[0]) == Some(self.result)
    }

    /// Whether the opponent has just said the same.
    fn has_just_been_told(self, known: &KnownGame, now: Timestamp) -> bool {
        self.could_confirm(known) && known.slip().is_some_and(|slip| now < slip.reported_at + SIDE_BY_SIDE)
    }

    /// It is plain for the day's first game, and for the one game that the opponent has just reported alike.
    fn plainly_about(self, mut known: Vec<KnownGame>, now: Timestamp) -> Result<Option<KnownGame>> {
        if known.is_empty() {
            return Ok(None);
        }
        known.retain(|known| !known.has_been_reported_by(self.pair[0]));
        match known.as_slice() {
            [only] if self.has_just_been_told(only, now) => Ok(known.pop()),
            _ => Err(which_game()),
        }
    }

    /// With no number yet.
    fn as_a_slip(self, tx: &Tx, game: &Game) -> Slip {
        Slip {
            id: SlipId::default(),
            member_id: self.pair[0],
            opponent_id: self.pair[1],
            result: self.result,
            opponent_result: None,
            desk_has_reported: false,
            rejected_by: None,
            status: SlipStatus::Waiting,
            reported_at: tx.now,
            day: tx.today(),
            terms: SlipTerms::of(self.pair[0], game),
            board_id: None,
            game_id: None,
        }
    }
}

async fn take(tx: &mut WriteTx, report: Report, joined: Option<KnownGame>) -> Result<SlipView> {
    match joined {
        None => begin(tx, report).await,
        Some(KnownGame::Recorded(game)) => add_to_the_desks(tx, report, &game).await,
        Some(KnownGame::Reported(slip)) => settling::add(tx, &slip, None, Reporter::Opponent, report.result).await,
        Some(KnownGame::Both(slip, game)) => {
            settling::add(tx, &slip, Some(&game), Reporter::Opponent, report.result).await
        }
    }
}

async fn add_to_the_desks(tx: &mut WriteTx, report: Report, game: &Game) -> Result<SlipView> {
    refuse_a_burst(tx, report.pair[0]).await?;
    let mut slip =
        Slip { id: tx.ids.next_id(), desk_has_reported: true, game_id: Some(game.id), ..report.as_a_slip(tx, game) };
    slip.status = slip.status_against(game);
    slips::save(tx, None, &slip).await
}

async fn begin(tx: &mut WriteTx, report: Report) -> Result<SlipView> {
    let is_trusted = tx.club.settings.member_results == MemberResults::Trusted && !report.may_be_a_repeat;
    let mut waiting = slips::open_ones_of(tx, report.pair[0]).await?;
    waiting.retain(|slip| slip.game_id.is_none());
    if !is_trusted {
        refuse_too_many(&waiting, report.pair[0])?;
    }
    refuse_a_burst(tx, report.pair[0]).await?;

    let (game, board_id) = game_as_due(tx, report, &waiting).await?;
    let mut slip = Slip { id: tx.ids.next_id(), board_id, ..report.as_a_slip(tx, &game) };
    if is_trusted {
        slip.game_id = Some(games::post_slip(tx, &slip, game).await?);
        slip.status = SlipStatus::Confirmed;
    }
    slips::save(tx, None, &slip).await
}

/// With the terms of the pair's board, or their pairing, or else the club's table. A board or a pairing that one of the
/// `waiting` slips will finish is not this game's.
async fn game_as_due(tx: &mut Tx, report: Report, waiting: &[Slip]) -> Result<(Game, Option<BoardId>)> {
    let [own, opponent] = report.pair;
    let mut board = boards::under_way_for(tx, own).await?.into_iter().rfind(|board| {
        let is_taken = waiting.iter().any(|slip| slip.board_id == Some(board.id));
        board.pair().contains(&opponent) && !is_taken
    });
    if let Some(latest) = &board
        && !boards::is_of_this_sitting(tx, latest).await?
    {
        board = None;
    }
    let mut draft = match &board {
        Some(board) => GameDraft { played_at: None, ..games::draft_of_board(tx, board).await? },
        None => {
            let table = tournaments::next_tables(tx, own).await?.into_iter().find(|table| {
                let is_for_it =
                    |slip: &Slip| slip.pair().contains(&opponent) && slip.terms.tournament == Some(table.tournament);
                table.opponent.id == opponent && table.format != Format::League && !waiting.iter().any(is_for_it)
            });
            let players = Some(report.pair.map(MemberRef::Id).into());
            GameDraft { players, tournament: Some(table.map(|table| table.tournament)), ..GameDraft::default() }
        }
    };
    if report.tournament.is_some() {
        draft.tournament = Some(report.tournament);
    }
    draft.winner = report.result.between(report.pair).winner().map(MemberRef::Id);
    draft.outcome = Some(if report.result == OwnResult::Jigo { Outcome::Jigo } else { Outcome::Win });
    let also_friendly = board.as_ref().is_some_and(|board| board.also_friendly);
    Ok((Game { also_friendly, ..games::prepare(tx, draft).await? }, board.map(|board| board.id)))
}

fn refuse_too_many(waiting: &[Slip], member: MemberId) -> Result<()> {
    if waiting.iter().filter(|slip| slip.member_id == member).count() < MOST_WAITING {
        return Ok(());
    }
    let detail = text!(
        "You have {MOST_WAITING} results that wait. Ask your opponents or the desk to confirm them first.",
        "確認待ちの報告が{MOST_WAITING}件あります。先に、相手の方か受付に確認してもらってください。"
    );
    Err(Error::new(Code::TooManySlips, detail))
}

async fn refuse_a_burst(tx: &mut Tx, member: MemberId) -> Result<()> {
    let now = tx.now;
    if tx.db.count_slips_begun(member, now - BURST, now).await? < MOST_IN_A_BURST {
        return Ok(());
    }
    let minutes = BURST.as_mins();
    let detail = text!(
        "You have sent {MOST_IN_A_BURST} results within {minutes} minutes. Wait a little, or tell the desk.",
        "{minutes}分間に{MOST_IN_A_BURST}件の報告がありました。しばらく待つか、受付に伝えてください。"
    );
    Err(Error::new(Code::TooFast, detail))
}
