//! The room: who is here, who waits, and who might play whom.

mod apart;
mod boards;

use std::collections::HashMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::apart::{ApartView, NewApart};
pub use self::boards::{BoardResult, BoardView, NewBoard};
use super::members::{MemberName, MemberRef, MemberView, NewMember};
use super::{Caller, Club, Error, Result, Session};
use crate::handicap::Rank;
use crate::points::contest::unordered;
use crate::points::pairing;
use crate::store::games::GameFilter;
use crate::store::period::Period;
use crate::store::room::Attendance;
use crate::text::text;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Waiting,
    Resting,
    Playing,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Room)]
pub struct RoomView {
    pub date: Date,
    /// The longest wait first. At the day's turn everyone is checked out.
    pub present: Vec<Attendee>,
    /// Games under way, with any that were left unfinished on earlier days.
    pub boards: Vec<BoardView>,
    pub suggestions: Vec<SuggestedPair>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Attendee {
    pub member: MemberName,
    pub points: i64,
    #[schema(value_type = String)]
    pub rank: Rank,
    pub guest: bool,
    /// False for a member who has retired.
    pub active: bool,
    pub state: Presence,
    /// Since the member last began to wait or rest.
    pub minutes: i64,
    pub games_today: usize,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct SuggestedPair {
    pub a: MemberName,
    pub b: MemberName,
    pub difference: u64,
    /// Whether the two have played today, and no other pairing avoids that.
    pub rematch: bool,
}

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckIn {
    /// Here, but not to be paired for now.
    #[serde(default)]
    pub resting: bool,
}

impl Club {
    pub async fn room(&self, caller: &Caller) -> Result<RoomView> {
        self.read(caller).await?.room().await
    }

    /// Checking in again keeps a member's place in the queue.
    pub async fn check_in(&self, caller: &Caller, member: &MemberRef, check_in: CheckIn) -> Result<RoomView> {
        self.write(caller, async |session| {
            let member = session.find("member", member).await?.member;
            let earlier = session.db.get::<Attendance>(member.id).await?;
            if earlier.is_none_or(|earlier| (earlier.day, earlier.resting) != (session.today(), check_in.resting)) {
                session.begin_waiting(member.id, check_in.resting).await?;
            }
            session.room().await
        })
        .await
    }

    pub async fn add_and_check_in(&self, caller: &Caller, new: NewMember) -> Result<MemberView> {
        self.write(caller, async |session| {
            let member = session.add_member(new).await?;
            session.begin_waiting(member.facts.id, false).await.map(|()| member)
        })
        .await
    }

    pub async fn check_out(&self, caller: &Caller, member: &MemberRef) -> Result<RoomView> {
        self.write(caller, async |session| {
            let member = session.find("member", member).await?.member;
            session.refuse_if_playing(&(&member).into()).await?;
            session.db.delete::<Attendance>(&[member.id]).await?;
            session.room().await
        })
        .await
    }
}

impl Session {
    async fn begin_waiting(&mut self, member_id: i64, resting: bool) -> Result<()> {
        Ok(self.db.save_one(&Attendance { member_id, day: self.today(), resting, since: self.now }).await?)
    }

    async fn refuse_if_playing(&mut self, MemberName { id, name }: &MemberName) -> Result<()> {
        let (boards, today) = (self.db.open_boards().await?, self.today());
        let Some(board) =
            boards.iter().find(|board| board.day == today && [board.black_id, board.white_id].contains(id))
        else {
            return Ok(());
        };
        let number = board.number;
        let detail = text!(
            "{name} is playing on board {number}. Finish or cancel that game first.",
            "{name}さんは{number}番の盤で対局中です。先に結果を入れるか、対局を取りやめてください。"
        );
        Err(Error::conflict("already_playing", detail))
    }

    async fn room(&mut self) -> Result<RoomView> {
        let date = self.today();
        let mut boards = Vec::new();
        for board in self.db.open_boards().await? {
            boards.push(self.board_view(&board).await?);
        }
        let games = self.db.games(&GameFilter { period: Period::days(date, date), ..GameFilter::default() }).await?;
        let attendance = self.db.attendance(date).await?;
        let holders = self.db.holders(&attendance.iter().map(|here| here.member_id).collect::<Vec<_>>()).await?;
        let holders: HashMap<i64, _> = holders
            .iter()
            .filter(|holder| holder.member.is_listed() && !holder.member.erased)
            .map(|holder| (holder.member.id, holder))
            .collect();

        let attendee = |here: &Attendance| {
            let (id, holder) = (here.member_id, holders.get(&here.member_id)?);
            let is_playing =
                boards.iter().any(|board| board.date == date && (board.black.id == id || board.white.id == id));
            let unless_playing = if here.resting { Presence::Resting } else { Presence::Waiting };
            Some(Attendee {
                member: (&holder.member).into(),
                points: holder.card.balance.points(date),
                rank: self.rank_of(holder),
                guest: holder.member.guest,
                active: holder.member.active,
                state: if is_playing { Presence::Playing } else { unless_playing },
                minutes: self.now.duration_since(here.since).as_mins().max(0),
                games_today: games.iter().filter(|game| game.players().contains(&id)).count(),
            })
        };
        let present: Vec<Attendee> = attendance.iter().filter_map(attendee).collect();

        let mut meetings: HashMap<[i64; 2], Option<usize>> = HashMap::new();

        for game in &games {
            *meetings.entry(unordered(game.players())).or_default().get_or_insert(0) += 1;
        }
        meetings.extend(self.pairs_kept_apart().await?.iter().map(|pair| (unordered([pair.a.id, pair.b.id]), None)));
        let waiting: Vec<&Attendee> = present.iter().filter(|attendee| attendee.state == Presence::Waiting).collect();
        let met = |one: usize, other: usize| {
            meetings.get(&unordered([waiting[one].member.id, waiting[other].member.id])).copied().unwrap_or(Some(0))
        };
        let suggestion = |[a, b]: [usize; 2]| SuggestedPair {
            a: waiting[a].member.clone(),
            b: waiting[b].member.clone(),
            difference: waiting[a].points.abs_diff(waiting[b].points),
            rematch: met(a, b) > Some(0),
        };
        let pairs = pairing::suggest(&waiting.iter().map(|attendee| attendee.points).collect::<Vec<_>>(), met);
        Ok(RoomView { date, suggestions: pairs.into_iter().map(suggestion).collect(), present, boards })
    }

    /// Follows a merge, and still names someone who has been removed.
    async fn current_name(&mut self, mut id: i64) -> Result<MemberName> {
        loop {
            let holder = self.db.holders(&[id]).await?.pop().expect("a foreign key holds the member");
            let Some(into) = holder.member.merged_into else { return Ok((&holder.member).into()) };
            id = into;
        }
    }
}
