//! Making one member of someone who was entered twice, and undoing that.

use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::find::same_member;
use super::{MemberName, MemberRef, MemberView};
use crate::club::{Caller, Club, Error, Result, Session};
use crate::names;
use crate::store::audit::{Action, Subject};
use crate::store::games::Game;
use crate::store::members::{Member, Merge};
use crate::store::series::SeriesRow;
use crate::text::text;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MergeRequest {
    /// The member who stays.
    pub into: MemberRef,
    /// Show the outcome and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// The member who stays, as the merge leaves them.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct MergeReport {
    #[serde(flatten)]
    pub into: MemberView,
    pub merged: MemberName,
    pub games_moved: usize,
    pub series_moved: usize,
    pub dry_run: bool,
}

impl Club {
    pub async fn merge_member(
        &self,
        caller: &Caller,
        member: &MemberRef,
        request: MergeRequest,
    ) -> Result<MergeReport> {
        if request.dry_run {
            // The real thing, rolled back.
            return self.begin(caller).await?.merge(member, request).await;
        }
        self.write(caller, async |session| session.merge(member, request).await).await
    }

    pub async fn members_merged_into(&self, caller: &Caller, id: i64) -> Result<Vec<MemberName>> {
        Ok(self.read(caller).await?.db.members_merged_into(id).await?.iter().map(Into::into).collect())
    }

    /// Takes the merged member's old id or name, or else the member who stayed if there was just one merge.
    pub async fn unmerge_member(&self, caller: &Caller, member: &MemberRef) -> Result<MemberView> {
        self.write(caller, async |session| {
            let mut into = session.member_to_change(member).await?.member;
            let mut member = session.merged_member(member, &into).await?;
            let merge: Merge = session.db.get(member.id).await?.ok_or_else(not_merged)?;

            // A series goes back whole, with any games that it has had since.
            let mut games = session.db.every_game_of(into.id).await?;
            games.retain(|game| {
                merge.games.contains(&game.id) || game.series_id.is_some_and(|id| merge.series.contains(&id))
            });
            let series = session.db.get_many(&merge.series).await?;
            session.hand_over(games, series, into.id, member.id).await?;
            into.aliases.retain(|alias| !merge.aliases.contains(alias));
            member.merged_into = None;
            session.db.save_members(&[into.clone(), member.clone()]).await?;
            session.db.delete::<Merge>(&[member.id]).await?;
            session.audit(
                Action::Unmerge,
                (Subject::Member, member.id),
                json!({"merged_into": into.id}),
                json!({"games": merge.games}),
            );
            session.fresh_member_view(member.id).await
        })
        .await
    }
}

impl Session {
    async fn merge(&mut self, member: &MemberRef, request: MergeRequest) -> Result<MergeReport> {
        let mut member = self.member_to_change(member).await?.member;
        let mut into = self.find("into", &request.into).await?.member;
        if member.id == into.id {
            return Err(same_member().at("into").into());
        }
        if member.erased || into.erased {
            let detail = text!("An erased member cannot be merged.", "個人情報を消去した会員は統合できません。");
            return Err(Error::conflict("member_erased", detail));
        }
        let games = self.db.every_game_of(member.id).await?;
        let series = self.db.series(Some(member.id), None, i64::MAX).await?;
        if let Some(Game { id, .. }) = games.iter().find(|game| !game.voided && game.players().contains(&into.id)) {
            let detail = text!(
                "The two played each other in game {id}. If they are one person, correct or void that game first.",
                "この2人には対局の記録（対局 {id}）があります。同一人物であれば、先にその対局を訂正するか取り消してください。"
            );
            return Err(Error::conflict("played_each_other", detail));
        }
        if let Some(SeriesRow { id, .. }) = series.iter().find(|series| series.players().contains(&into.id)) {
            let detail = text!(
                "The two have series {id} together. If they are one person, delete it first.",
                "この2人には番碁（{id}）があります。同一人物であれば、先にその番碁を削除してください。"
            );
            return Err(Error::conflict("played_each_other", detail));
        }

        let (games, series) = self.hand_over(games, series, member.id, into.id).await?;
        let mut aliases = Vec::new();
        for spelling in [&member.name].into_iter().chain(&member.aliases) {
            if into.spellings().all(|known| names::key(known) != names::key(spelling)) {
                into.aliases.push(spelling.clone());
                aliases.push(spelling.clone());
            }
        }
        member.merged_into = Some(into.id);
        self.db.save_members(&[member.clone(), into.clone()]).await?;
        self.audit(Action::Merge, (Subject::Member, member.id), (), json!({"merged_into": into.id, "games": games}));
        let (games_moved, series_moved) = (games.len(), series.len());
        self.db.save_one(&Merge { member_id: member.id, games, series, aliases }).await?;

        let into = self.fresh_member_view(into.id).await?;
        Ok(MergeReport { into, merged: (&member).into(), games_moved, series_moved, dry_run: request.dry_run })
    }

    /// Puts `to` in the place of `from` wherever that leaves two different players, and says where that was.
    async fn hand_over(
        &mut self,
        games: Vec<Game>,
        mut series: Vec<SeriesRow>,
        from: i64,
        to: i64,
    ) -> Result<(Vec<i64>, Vec<i64>)> {
        let movable = |players: [i64; 2]| players.contains(&from) && !players.contains(&to);
        series.retain(|series| movable(series.players()));
        for series in &mut series {
            *(if series.a_id == from { &mut series.a_id } else { &mut series.b_id }) = to;
        }
        self.db.save(&series).await?;

        let mut changes = Vec::new();
        for was in games.into_iter().filter(|game| movable(game.players())) {
            let (mut game, mut contest) = (was.clone(), was.contest());
            contest.replace(from, to);
            game.set_contest(contest);
            changes.push((was, game));
        }
        self.rewrite_games(&changes).await?;
        Ok((changes.iter().map(|(game, _)| game.id).collect(), series.iter().map(|series| series.id).collect()))
    }

    /// Of those merged into `into`, the one that the reference names.
    async fn merged_member(&mut self, reference: &MemberRef, into: &Member) -> Result<Member> {
        let mut merged = self.db.members_merged_into(into.id).await?;
        let is_named = |member: &Member| match reference {
            MemberRef::Id(id) => member.id == *id,
            MemberRef::Number(number) | MemberRef::NumberOrName(number) => {
                member.number_key == Some(names::number_key(number))
            }
            MemberRef::Name(name) => member.spellings().any(|known| names::loose_key(known) == names::loose_key(name)),
        };
        if merged.iter().any(is_named) || !is_named(into) {
            merged.retain(is_named);
        }
        match merged.as_slice() {
            [member] if !member.erased => Ok(member.clone()),
            [] | [_] => Err(not_merged()),
            several => Err(super::find::ambiguous(&into.name, several.iter()).at("member").into()),
        }
    }
}

fn not_merged() -> Error {
    let detail = text!(
        "There is no such merge to undo. Merges are undone latest first, and not after an erasure.",
        "取り消せる統合がありません。統合は新しいものから順に取り消してください。個人情報の消去後は取り消せません。"
    );
    Error::conflict("not_merged", detail)
}
