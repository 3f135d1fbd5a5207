//! The planner for a roster. It creates members and updates their details, but never an existing member's points.

mod identity;
mod matching;
mod ruling;

use std::collections::{HashMap, HashSet};

use self::identity::{content_hash, news, remember, row_hash};
use self::matching::number_of_another;
pub(super) use self::ruling::settle_member;
use super::directory::{Directory, is_planned, no_points};
use super::hash;
use super::params::Policy;
use super::report::{Remark, Report, store_remarks, supersede};
use super::undo::Change;
use crate::club::imports::undo::keep_for_undo;
use crate::club::{limits, members};
use crate::digest::to_json;
use crate::error::Result;
use crate::formats::MemberRow;
use crate::ledger::{Context, WriteTx};
use crate::model::{Counter, Member, MemberId};
use crate::names;
use crate::report::Status;
use crate::store::bindings::{Binding, BindingState};
use crate::store::imports::Import;
use crate::text::text;

pub struct Roster {
    pub directory: Directory,
    policy: Policy,
    /// The source's earlier rows, by the hash of their name.
    bindings: HashMap<i64, Vec<Binding>>,
    /// Members who have a row already, with its line.
    claimed: HashMap<MemberId, u32>,
    /// What the whole file has, so that one row does not take a member who has a row of their own further down.
    names_in_file: HashSet<String>,
    numbers_in_file: HashSet<String>,
    changes: Vec<(Member, Member, Binding)>,
    remembered: Vec<Binding>,
}

impl Roster {
    pub async fn new(tx: &mut WriteTx, import: &Import, policy: Policy, rows: &[MemberRow]) -> Result<Self> {
        let mut bindings: HashMap<i64, Vec<Binding>> = HashMap::new();
        for binding in tx.db.bindings(hash(&import.source), false).await? {
            bindings.entry(binding.row_hash).or_default().push(binding);
        }
        Ok(Self {
            directory: Directory::new(tx.club.everyone()),
            policy,
            bindings,
            claimed: HashMap::new(),
            names_in_file: rows.iter().map(|row| names::key(&row.name)).collect(),
            numbers_in_file: rows.iter().filter_map(|row| row.number.as_deref()).map(names::number_key).collect(),
            changes: Vec::new(),
            remembered: Vec::new(),
        })
    }

    fn plan(&mut self, tx: &mut WriteTx, import: &Import, row: &MemberRow) -> Result<Status, Remark> {
        let binding = self.binding(tx, import, row);
        let is_same_row = binding.content_hash == content_hash(row);
        let known = binding.member_id.map(|id| self.directory.member(self.directory.current(id)));
        let redo = !self.policy.scheduled;
        let member = match known {
            None if binding.state == BindingState::Ignored && is_same_row => return Err(Remark::ignored()),
            Some(member) if member.removed && redo && !member.erased => self.find(row)?,
            // Someone who was erased, removed or merged away is not brought back by a file that still lists them.
            Some(member) if member.erased || member.removed || Some(member.id) != binding.member_id => {
                return Ok(Status::Unchanged);
            }
            Some(member) if is_same_row && !(redo && binding.state == BindingState::UpdateUndone) => {
                self.claimed.insert(member.id, row.place.line);
                return Ok(Status::Unchanged);
            }
            Some(member) if redo && binding.state == BindingState::UpdateUndone => Some(member.id),
            Some(member) => {
                let (id, news) = (member.id, news(row, &binding, &member.name));
                return self.update(tx, id, &news, remember(row, binding));
            }
            None => self.find(row)?,
        };
        let binding = remember(row, binding);
        match member {
            Some(id) => self.update(tx, id, row, binding),
            None => self.directory.doubt_about(&row.name).map_or_else(|| self.create(tx, import, row, binding), Err),
        }
    }

    pub fn create(
        &mut self,
        tx: &Context,
        import: &Import,
        row: &MemberRow,
        binding: Binding,
    ) -> Result<Status, Remark> {
        let points = self.policy.starting_points(row.points.map(i64::from), row.rank, tx.rules());
        let points = points.ok_or_else(|| no_points(&row.name))?;
        let as_of = row.points_as_of.or(self.policy.points_as_of).map(|when| tx.since(when));
        let mut member = Member {
            name: limits::name(row.name.clone()).map_err(Remark::beyond_limit("name"))?,
            opening_points: limits::points(points).map_err(Remark::beyond_limit("points"))?,
            points_as_of: as_of.transpose().map_err(Remark::beyond_limit("points_as_of"))?,
            newcomer: row.newcomer == Some(true),
            import_id: Some(import.id),
            ..Member::blank(tx.now)
        };
        if row.rank.is_some() {
            member.set_rank(row.rank, None, false);
        }
        self.take_details(&mut member, row)?;
        let id = self.directory.plan(member);
        self.claimed.insert(id, row.place.line);
        self.remembered.push(Binding {
            member_id: Some(id),
            state: BindingState::Bound,
            import_id: import.id,
            ..binding
        });
        Ok(Status::Added)
    }

    pub fn update(&mut self, tx: &Context, id: MemberId, row: &MemberRow, binding: Binding) -> Result<Status, Remark> {
        let was = self.directory.member(id).clone();
        if was.erased {
            return Ok(Status::Unchanged);
        }
        if let Some(line) = self.claimed.get(&id) {
            let name = &was.name;
            let message = text!(
                "Line {line} is {name} too. Say whether this row is someone else.",
                "{line}行目も{name}さんです。この行が別の方かどうかを指定してください。"
            );
            return Err(Remark { member_ids: vec![id], ..Remark::held("duplicate_row", message) });
        }
        let mut member = was.clone();
        if member.spellings().all(|spelling| names::loose_key(spelling) != names::loose_key(&row.name)) {
            member.name = limits::name(row.name.clone()).map_err(Remark::beyond_limit("name"))?;
        }
        if row.rank.is_some() && row.rank != was.rank() {
            member.set_rank(row.rank, Some(tx.this_moment()), false);
        }
        self.take_details(&mut member, row)?;
        self.claimed.insert(id, row.place.line);
        let binding = Binding { member_id: Some(id), state: BindingState::Bound, ..binding };
        self.remembered.push(binding.clone());
        if member == was {
            return Ok(Status::Unchanged);
        }
        self.directory.put(member.clone());
        self.changes.push((was, member, binding));
        Ok(Status::Updated)
    }

    fn take_details(&self, member: &mut Member, row: &MemberRow) -> Result<(), Remark> {
        if let Some(number) = row.number.clone().filter(|number| member.number_key != Some(names::number_key(number))) {
            match self.directory.with_number(&number) {
                // It is the number of someone who was merged into this member.
                Some(holder) if holder.id == member.id => {}
                Some(holder) => return Err(number_of_another(row, holder)),
                None => member.set_number(Some(limits::number(number).map_err(Remark::beyond_limit("number"))?)),
            }
        }
        member.reading = row
            .reading
            .clone()
            .map(limits::name)
            .transpose()
            .map_err(Remark::beyond_limit("reading"))?
            .or(member.reading.take());
        member.note = row
            .note
            .clone()
            .map(limits::note)
            .transpose()
            .map_err(Remark::beyond_limit("note"))?
            .or(member.note.take());
        for alias in limits::aliases(row.aliases.clone()).map_err(Remark::beyond_limit("aliases"))? {
            member.aliases.extend((!member.aliases.contains(&alias)).then_some(alias));
        }
        (member.active, member.guest) = (row.active.unwrap_or(member.active), row.guest.unwrap_or(member.guest));
        Ok(())
    }

    pub fn ignore(&mut self, binding: Binding) -> Status {
        self.remembered.push(Binding {
            state: if binding.member_id.is_some() { binding.state } else { BindingState::Ignored },
            ..binding
        });
        Status::Skipped
    }

    pub async fn apply(mut self, tx: &mut WriteTx, import: &mut Import) -> Result<()> {
        let mut log = Vec::new();
        // Before the new members, one of whom may take a number that a change gives up.
        for (was, became, binding) in self.changes {
            members::update(tx, &was, &became).await?;
            log.push(Change::Member { was, became, binding: Some(binding.id) });
        }
        keep_for_undo(tx, import, log).await?;

        let last_id = tx.ids.last(Counter::Member);
        let new = |planned: i64| Member { id: tx.ids.next_id(), ..self.directory.member(MemberId(-planned)).clone() };
        let members: Vec<Member> = (1..=self.directory.planned).map(new).collect();
        members::enrol(tx, &members).await?;
        import.members_created += self.directory.planned;
        for id in
            self.remembered.iter_mut().filter_map(|binding| binding.member_id.as_mut()).filter(|id| is_planned(**id))
        {
            *id = MemberId(last_id - id.0);
        }
        Ok(tx.db.save(&self.remembered).await?)
    }
}

pub(super) async fn import_roster(tx: &mut WriteTx, rows: Vec<MemberRow>, report: &mut Report) -> Result<()> {
    let mut roster = Roster::new(tx, &report.import, report.policy.clone(), &rows).await?;
    for (index, row) in rows.iter().enumerate() {
        match roster.plan(tx, &report.import, row) {
            Ok(status) => report.count(status),
            Err(remark) => report.leave_out(row.place.clone(), remark.into(), Some(index)),
        }
    }
    for (was, became, _) in roster.changes.iter().filter(|(was, became, _)| was.name != became.name) {
        let (old, new) = (&was.name, &became.name);
        let message = text!(
            "{old}, who has this card number, is now called {new}, and keeps the same points.",
            "この会員番号の{old}さんの氏名を「{new}」に変更しました。持ち点はそのままです。"
        );
        report.mention(&roster.claimed[&was.id].into(), Remark::new(Status::Updated, "renamed", message));
    }
    report.enforce_strict();
    if !report.refused {
        supersede(tx, &report.import.source, rows.iter().map(row_hash)).await?;
        roster.apply(tx, &mut report.import).await?;
    }
    store_remarks(tx, report, |index| (row_hash(&rows[index]), to_json(&rows[index]))).await
}
