//! Moving what refers to one member over to another, and back.

use crate::model::EntrantId;
use crate::model::Target;
use crate::tournament::{Entrant, Format};
use strum::VariantArray;

use super::{ToMember, entries};
use crate::club::{boards, cards, check_ins, slips};
use crate::error::{Code, Error, Result};
use crate::ledger::{Tx, WriteTx};
use crate::model::{
    Action, AdjustmentId, BoardId, Game, GameId, KeptApartId, MemberId, SeriesId, Slip, SlipId, TournamentId, unordered,
};
use crate::store::adjustments::Adjustment;
use crate::store::games::GameFilter;
use crate::store::members::Merge;
use crate::store::room::{Attendance, BoardRow, KeptApart};
use crate::store::series::SeriesRow;
use crate::store::slips::SlipFilter;
use crate::text::{Text, text};

/// Puts one member in another's place.
#[derive(Clone, Copy)]
struct Handover {
    from: MemberId,
    to: MemberId,
}

impl Handover {
    /// Whether the pair has `from`, and would still be two people.
    fn suits(self, pair: [MemberId; 2]) -> bool {
        pair.contains(&self.from) && !pair.contains(&self.to)
    }

    fn applied_to(self, pair: [MemberId; 2]) -> [MemberId; 2] {
        pair.map(|member| if member == self.from { self.to } else { member })
    }
}

/// Refuses a merge that would have someone play against themselves, or on two boards.
pub async fn refuse_if_they_meet(tx: &mut Tx, from: MemberId, into: MemberId) -> Result<()> {
    for kind in ToMember::VARIANTS {
        if let Some(detail) = meeting(tx, *kind, from, into).await? {
            return Err(Error::new(Code::PlayedEachOther, detail));
        }
    }
    if boards::playing_on(tx, into).await?.is_some() {
        boards::refuse_if_playing(tx, from).await?;
    }
    Ok(())
}

async fn meeting(tx: &mut Tx, kind: ToMember, one: MemberId, other: MemberId) -> Result<Option<Text>> {
    Ok(match kind {
        ToMember::Games => tx.db.games(&GameFilter::between([one, other])).await?.first().map(|Game { id, .. }| {
            text!(
                "The two played each other in game {id}. If they are one person, correct or void that game first.",
                "この2人には対局の記録（対局 {id}）があります。同一人物であれば、先にその対局を訂正するか取り消してください。"
            )
        }),
        ToMember::Series => {
            let series = tx.db.series(Some(one), None, i64::MAX).await?;
            series.iter().find(|series| series.players().contains(&other)).map(|SeriesRow { id, .. }| {
                text!(
                    "The two have series {id} together. If they are one person, delete it first.",
                    "この2人には番碁（{id}）があります。同一人物であれば、先にその番碁を削除してください。"
                )
            })
        }
        ToMember::Boards => {
            let boards = boards::under_way_for(tx, one).await?;
            boards.iter().find(|board| board.pair().contains(&other)).map(|BoardRow { number, .. }| {
                text!(
                    "The two are playing each other on board {number}. If they are one person, cancel that game first.",
                    "この2人は{number}番の盤で対局中です。同一人物であれば、先にその対局を取りやめてください。"
                )
            })
        }
        ToMember::Slips => {
            let open = slips::open_ones_of(tx, one).await?;
            open.iter().any(|slip| slip.pair().contains(&other)).then(|| {
                text!(
                    "A result that was reported between the two is waiting. If they are one person, reject it first.",
                    "この2人の対局の報告が確認待ちです。同一人物であれば、先にその報告を却下してください。"
                )
            })
        }
        ToMember::Phones => None,
        ToMember::Entries => entries::clash(tx, one, other).await?,
        ToMember::Attendance | ToMember::KeptApart | ToMember::Adjustments | ToMember::MergedMembers => None,
        ToMember::Merge | ToMember::Card | ToMember::ImportRows | ToMember::Visits | ToMember::Fees => None,
    })
}

/// Moves all that can follow `moved.member_id` into another member, and notes in `moved` what that was.
pub async fn hand_over(tx: &mut WriteTx, moved: &mut Merge, into: MemberId) -> Result<()> {
    let from = moved.member_id;
    let handover = Handover { from, to: into };
    for kind in ToMember::VARIANTS {
        match kind {
            ToMember::Games => {
                let games = tx.db.every_game_of(from).await?;
                moved.games.extend(move_games(tx, games, handover).await?);
            }
            ToMember::Series => {
                let series = tx.db.series(Some(from), None, i64::MAX).await?;
                moved.series.extend(move_series(tx, series, handover).await?);
            }
            // A finished board takes its game's players if it is ever opened again.
            ToMember::Boards => {
                let boards = boards::under_way_for(tx, from).await?;
                moved.boards.extend(move_boards(tx, boards, handover).await?);
            }
            ToMember::KeptApart => {
                let pairs = tx.db.kept_apart_from(from).await?;
                moved.kept_apart.extend(move_kept_apart(tx, pairs, handover).await?);
            }
            ToMember::Entries => {
                let own = tx.db.entries_of(from).await?;
                moved.entrants.extend(move_entries(tx, own, handover).await?);
            }
            ToMember::Slips => {
                let slips = tx.db.every_slip(&SlipFilter::of(from)).await?;
                moved.slips.extend(move_slips(tx, slips, handover).await?);
            }
            ToMember::Attendance => move_attendance(tx, handover).await?,
            // Only those that a person chose. The member who stays keeps their own opening points.
            ToMember::Adjustments => move_adjustments(tx, &moved.kept.adjustments, handover).await?,
            ToMember::Visits => log_visits(tx, from, into).await?,
            ToMember::Card | ToMember::Fees | ToMember::Phones => {}
            ToMember::MergedMembers | ToMember::Merge | ToMember::ImportRows => {}
        }
    }
    Ok(())
}

/// Undoes [`hand_over`]. A series, an entry, a board or a slip goes back whole, with the games that it has had since.
pub async fn hand_back(tx: &mut WriteTx, moved: &Merge, from: MemberId) -> Result<()> {
    let handover = Handover { from, to: moved.member_id };
    let moved_boards: Vec<BoardRow> = tx.db.get_many(&moved.boards).await?;
    let moved_slips: Vec<Slip> = tx.db.get_many(&moved.slips).await?;
    let mut games_handed_back = Vec::new();
    let is_of_moved_series = |series: Option<SeriesId>| series.is_some_and(|id| moved.series.contains(&id));
    let mut moved_entries = tx.db.entries_of(from).await?;
    moved_entries.retain(|entry| moved.entrants.contains(&entry.id));
    let mut tournaments = entries::tournaments_of(tx, &moved_entries).await?;
    // A season's games are ordinary ones, and may be those of the member who stayed.
    tournaments.retain(|tournament| tournament.format != Format::Season);
    let is_of_moved_entry = |id: Option<TournamentId>| tournaments.iter().any(|tournament| Some(tournament.id) == id);
    for kind in ToMember::VARIANTS {
        match kind {
            ToMember::Entries => _ = move_entries(tx, moved_entries.clone(), handover).await?,
            ToMember::Games => {
                let mut games = tx.db.every_game_of(from).await?;
                games.retain(|game| {
                    moved.games.contains(&game.id)
                        || is_of_moved_series(game.series_id)
                        || (is_of_moved_entry(game.tournament_id) && !game.voided)
                        || moved_boards.iter().any(|board| board.game_id == Some(game.id))
                        || moved_slips.iter().any(|slip| slip.game_id == Some(game.id))
                });
                for game in games.iter_mut().filter(|game| !is_of_moved_entry(game.tournament_id)) {
                    entries::leave_tournament(tx, game).await?;
                }
                games_handed_back = move_games(tx, games, handover).await?;
            }
            ToMember::Slips => {
                let mut slips = tx.db.every_slip(&SlipFilter::of(from)).await?;
                slips.retain(|slip| {
                    moved.slips.contains(&slip.id)
                        || slip.game_id.is_some_and(|game| games_handed_back.contains(&game))
                        || slip.board_id.is_some_and(|board| moved.boards.contains(&board))
                        || (is_of_moved_entry(slip.terms.tournament) && slip.status.is_open() && slip.game_id.is_none())
                });
                move_slips(tx, slips, handover).await?;
            }
            ToMember::Series => {
                let series = tx.db.get_many(&moved.series).await?;
                move_series(tx, series, handover).await?;
            }
            ToMember::Boards => {
                let mut boards = boards::under_way_for(tx, from).await?;
                boards.retain(|board| {
                    moved.boards.contains(&board.id)
                        || is_of_moved_series(board.series_id)
                        || is_of_moved_entry(board.tournament_id)
                        || board.undone_game_id.is_some_and(|game| moved.games.contains(&game))
                });
                move_boards(tx, boards, handover).await?;
            }
            ToMember::KeptApart => {
                let pairs = tx.db.get_many(&moved.kept_apart).await?;
                move_kept_apart(tx, pairs, handover).await?;
            }
            ToMember::Merge => tx.db.delete::<Merge>(&[moved.member_id]).await?,
            ToMember::Adjustments => move_adjustments(tx, &moved.kept.adjustments, handover).await?,
            ToMember::Visits => log_visits(tx, moved.member_id, from).await?,
            ToMember::Attendance | ToMember::Card | ToMember::Fees | ToMember::Phones => {}
            ToMember::MergedMembers | ToMember::ImportRows => {}
        }
    }
    Ok(())
}

/// For a merge that was made without all of [`hand_over`].
pub(super) async fn hand_over_the_rest(tx: &mut WriteTx, from: MemberId, into: MemberId) -> Result<()> {
    for board in boards::under_way_for(tx, from).await? {
        if board.pair().contains(&into) {
            boards::cancel(tx, &board).await?;
        }
    }
    let record: Option<Merge> = tx.db.get(from).await?;
    let mut moved = record.clone().unwrap_or(Merge { member_id: from, ..Merge::default() });
    hand_over(tx, &mut moved, into).await?;
    // An erasure has deleted the record, and that merge can no longer be undone.
    if record.is_some() {
        tx.db.save_one(&moved).await?;
    }
    Ok(())
}

async fn move_games(tx: &mut WriteTx, games: Vec<Game>, handover: Handover) -> Result<Vec<GameId>> {
    let mut changes = Vec::new();
    for was in games.into_iter().filter(|game| handover.suits(game.players())) {
        let mut contest = was.contest();
        contest.replace(handover.from, handover.to);
        let mut game = was.clone();
        game.set_contest(contest);
        changes.push((was, game));
    }
    let moved = changes.iter().map(|(was, _)| was.id).collect();
    cards::rewrite_games(tx, changes).await?;
    Ok(moved)
}

/// A prize goes with its place.
async fn move_entries(tx: &mut WriteTx, own: Vec<Entrant>, handover: Handover) -> Result<Vec<EntrantId>> {
    for tournament in entries::tournaments_of(tx, &own).await? {
        move_adjustments(tx, &tournament.prizes_given, handover).await?;
    }
    entries::hand_to(tx, own, handover.to).await
}

/// They stay where they are, and are read as the other's.
async fn log_visits(tx: &mut WriteTx, merged: MemberId, stayed: MemberId) -> Result<()> {
    for member in [&[merged], &tx.club.member(merged).merged_members[..]].concat() {
        if tx.db.has_visits(member).await? {
            tx.touch(Target::visit(merged));
            tx.touch(Target::visit(stayed));
        }
    }
    Ok(())
}

async fn move_adjustments(tx: &mut WriteTx, ids: &[AdjustmentId], Handover { from, to }: Handover) -> Result<()> {
    let mut adjustments: Vec<Adjustment> = tx.db.get_many(ids).await?;
    adjustments.retain(|made| made.member_id == from);
    if adjustments.is_empty() {
        return Ok(());
    }
    for made in &mut adjustments {
        made.member_id = to;
        tx.log_change(Action::Update, made.id);
    }
    tx.db.save(&adjustments).await?;
    cards::replay(tx, [from, to].into()).await
}

async fn move_series(tx: &mut WriteTx, mut series: Vec<SeriesRow>, handover: Handover) -> Result<Vec<SeriesId>> {
    series.retain(|row| handover.suits(row.players()));
    for row in &mut series {
        [row.a_id, row.b_id] = handover.applied_to(row.players());
        tx.log_change(Action::Update, row.id);
    }
    tx.db.save(&series).await?;
    Ok(series.iter().map(|row| row.id).collect())
}

async fn move_boards(tx: &mut WriteTx, mut boards: Vec<BoardRow>, handover: Handover) -> Result<Vec<BoardId>> {
    boards.retain(|board| handover.suits(board.pair()));
    for board in &mut boards {
        [board.black_id, board.white_id] = handover.applied_to(board.pair());
        boards::update(tx, board).await?;
    }
    Ok(boards.iter().map(|board| board.id).collect())
}

async fn move_slips(tx: &mut WriteTx, mut slips: Vec<Slip>, handover: Handover) -> Result<Vec<SlipId>> {
    slips.retain(|slip| handover.suits(slip.pair()));
    for slip in &mut slips {
        [slip.member_id, slip.opponent_id] = handover.applied_to(slip.pair());
        tx.log_change(Action::Update, slip.id);
    }
    tx.db.save(&slips).await?;
    Ok(slips.iter().map(|slip| slip.id).collect())
}

/// A pair that the other member has already stays where it is, out of sight until the merge is undone.
async fn move_kept_apart(tx: &mut WriteTx, mut pairs: Vec<KeptApart>, handover: Handover) -> Result<Vec<KeptApartId>> {
    let theirs: Vec<_> = tx.db.kept_apart_from(handover.to).await?.iter().map(|row| unordered(row.pair())).collect();
    pairs.retain(|row| handover.suits(row.pair()) && !theirs.contains(&unordered(handover.applied_to(row.pair()))));
    for row in &mut pairs {
        [row.first_id, row.second_id] = handover.applied_to(row.pair());
        tx.log_change(Action::Update, row.id);
    }
    tx.db.save(&pairs).await?;
    Ok(pairs.iter().map(|row| row.id).collect())
}

/// Whoever was here under either name is here.
async fn move_attendance(tx: &mut WriteTx, Handover { from, to }: Handover) -> Result<()> {
    if let Some(here) = check_ins::today(tx, from).await?
        && check_ins::today(tx, to).await?.is_none()
    {
        check_ins::save(tx, &Attendance { member_id: to, ..here }).await?;
    }
    check_ins::check_out(tx, from).await
}
