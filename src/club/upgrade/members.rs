//! When each member's statuses changed, what they were called, and who was merged into them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::civil::Date;
use serde::Deserialize;
use serde_json::json;

use super::{entries_about, state};
use crate::club::imports::Change;
use crate::error::Result;
use crate::ledger::{Snapshot, Tx, WriteTx};
use crate::model::{Action, BEGINNING, GroupId, Member, MemberId, MemberStatus, RankChange, Statuses, Subject};
use crate::store::audit::AuditRow;
use crate::store::imports::ImportChange;
use crate::store::members::Merge;

/// For each member, all who have been merged into them at some time.
pub type EverMerged = BTreeMap<MemberId, BTreeSet<MemberId>>;

/// As those releases logged one.
#[derive(Deserialize)]
struct LoggedMember {
    name: String,
    reading: Option<String>,
    aliases: Vec<String>,
    latin_name: Option<String>,
    active: bool,
    guest: bool,
    #[serde(default)]
    teacher: bool,
    #[serde(default)]
    groups: Vec<String>,
}

/// What the log has told so far.
#[derive(Default)]
struct Replay {
    statuses: HashMap<MemberId, Statuses>,
    names: HashMap<MemberId, BTreeSet<String>>,
    erased_on: HashMap<MemberId, Date>,
    /// Those that stand, oldest first: who was merged, and into whom.
    merges: Vec<(MemberId, MemberId)>,
    ever_merged: EverMerged,
    /// By the name that each had at that point.
    groups: HashMap<String, GroupId>,
}

pub async fn date_their_facts(tx: &mut WriteTx) -> Result<EverMerged> {
    let mut log = [entries_about(tx, Subject::Member).await?, entries_about(tx, Subject::Group).await?].concat();
    log.sort_by_key(|entry| entry.id);
    let (club, mut replay) = (tx.club.clone(), Replay::default());
    for mut entry in log {
        if entry.subject == Subject::Group {
            replay
                .groups
                .extend(state(&entry.became)["name"].as_str().map(|name| (name.to_owned(), GroupId(entry.subject_id))));
        } else if replay.follow(&club, &mut entry) {
            tx.db.save_one(&entry).await?;
        }
    }
    replay.keep_the_merges_that_are_stored(&club);
    let unearned = ranks_from_merges_and_imports(tx).await?;
    let mut members = Vec::new();
    for was in club.everyone() {
        let mut member = replay.completed(was);
        for step in &mut member.ranks {
            step.correction = unearned.get(&was.id).is_some_and(|steps| steps.contains(step));
        }
        members.extend((member != *was).then_some(member));
    }
    tx.save_members(&members).await?;
    Ok(replay.ever_merged)
}

impl Replay {
    /// Says whether the entry has been changed, to tell whose values it may hold.
    fn follow(&mut self, club: &Snapshot, entry: &mut AuditRow) -> bool {
        let (id, day) = (MemberId(entry.subject_id), club.calendar.day_of(entry.at));
        let merged = self.merged_into(id);
        match entry.action {
            Action::Merge => {
                let Some(into) = state(&entry.became)["merged_into"].as_i64().map(MemberId) else { return false };
                self.merges.push((id, into));
                self.ever_merged.entry(into).or_default().extend(merged.into_iter().chain([id]));
                return false;
            }
            Action::Unmerge => self.merges.retain(|&(member, _)| member != id),
            Action::Erase => {
                for &member in merged.iter().chain([&id]) {
                    self.erased_on.entry(member).or_insert(day);
                    self.statuses.entry(member).or_default().set(MemberStatus::Active, false, day);
                }
            }
            _ => {}
        }
        let mut has_changed = false;
        // A merge logs no state, so what it joined shows first as the next entry's `was`.
        let since_of_became = if entry.action == Action::Update { day } else { BEGINNING };
        for (json, since) in [(&mut entry.was, BEGINNING), (&mut entry.became, since_of_became)] {
            let mut state = state(json);
            let Ok(logged) = LoggedMember::deserialize(&state) else { continue };
            let statuses = self.statuses_in(club, &logged);
            align(self.statuses.entry(id).or_default(), &statuses, since);
            let names = self.names.entry(id).or_default();
            names.insert(logged.name);
            if merged.is_empty() {
                names.extend(logged.aliases.into_iter().chain(logged.reading).chain(logged.latin_name));
            } else {
                state["merged_members"] = json!(merged);
                (*json, has_changed) = (Some(state.to_string()), true);
            }
        }
        has_changed
    }

    /// With the groups under the names that they have today.
    fn statuses_in(&self, club: &Snapshot, logged: &LoggedMember) -> Statuses {
        let mut statuses = Statuses::default();
        statuses.set(MemberStatus::Active, logged.active, BEGINNING);
        statuses.set(MemberStatus::Guest, logged.guest, BEGINNING);
        statuses.set(MemberStatus::Teacher, logged.teacher, BEGINNING);
        let ids: Vec<&GroupId> = logged.groups.iter().filter_map(|name| self.groups.get(name)).collect();
        let groups = club.settings.member_groups.iter().filter(|group| ids.contains(&&group.id));
        statuses.set_groups(groups.map(|group| group.name.clone()).collect(), BEGINNING);
        statuses
    }

    /// In the order of [`Member::merged_members`].
    fn merged_into(&self, id: MemberId) -> Vec<MemberId> {
        let direct = self.merges.iter().filter(|&&(_, into)| into == id);
        direct.flat_map(|&(member, _)| self.merged_into(member).into_iter().chain([member])).collect()
    }

    /// The log gives only their order.
    fn keep_the_merges_that_are_stored(&mut self, club: &Snapshot) {
        let mut stored: Vec<_> = club.everyone().filter_map(|member| Some((member.id, member.merged_into?))).collect();
        stored.sort_by_key(|merge| self.merges.iter().position(|logged| logged == merge));
        self.merges = stored;
    }

    fn completed(&self, was: &Member) -> Member {
        let mut statuses = self.statuses.get(&was.id).cloned().unwrap_or_default();
        align(&mut statuses, &was.statuses, BEGINNING);
        let names = self.names.get(&was.id).into_iter().flatten().filter(|_| !was.erased);
        // A merge may have exchanged their reading with the other's.
        let is_former = |name: &&String| was.merged_into.is_some() || was.every_name().all(|own| own != *name);
        Member {
            statuses,
            erased_on: self.erased_on.get(&was.id).copied().filter(|_| was.erased),
            former_names: names.filter(is_former).cloned().collect(),
            merged_members: self.merged_into(was.id),
            ..was.clone()
        }
    }
}

/// Makes the present of `statuses` that of `like`.
fn align(statuses: &mut Statuses, like: &Statuses, since: Date) {
    for status in statuses.differences_from(like) {
        statuses.set(status.clone(), like.has(&status), since);
    }
    statuses.set_groups(like.groups().to_vec(), since);
}

async fn ranks_from_merges_and_imports(tx: &mut Tx) -> Result<HashMap<MemberId, Vec<RankChange>>> {
    let mut steps: HashMap<MemberId, Vec<RankChange>> = HashMap::new();
    for merge in tx.db.every::<Merge>().await? {
        if let Some((into, step)) = tx.club.member(merge.member_id).merged_into.zip(merge.kept.rank) {
            steps.entry(into).or_default().push(step);
        }
    }
    for row in tx.db.every::<ImportChange>().await? {
        if let Change::Member { was, became, .. } = Change::of(&row)? {
            steps.entry(was.id).or_default().extend(became.ranks.iter().filter(|step| !was.ranks.contains(step)));
        }
    }
    Ok(steps)
}
