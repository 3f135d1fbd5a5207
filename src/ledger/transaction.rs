//! What a use case reads and writes through.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use serde::Serialize;

use super::log::Log;
use super::{Context, Snapshot};
use crate::access::{Actor, Caller};
use crate::digest::to_json;
use crate::error::Result;
use crate::model::{Action, Counter, Game, Member, MemberId, MemberWithCard, RulesId, Target, TokenId};
use crate::points::card::Card;
use crate::store::Connection;
use crate::store::audit::AuditRow;
use crate::store::backup::Backup;
use crate::store::cards::{CardLine, CardRow};
use crate::store::counters::Counters;
use crate::store::settings::{RulesRow, Settings};
use crate::store::tokens::Token;

/// The database and the snapshot, at one revision.
pub struct Tx {
    pub db: Connection,
    pub(super) context: Context,
}

impl Tx {
    pub(super) fn new(db: Connection, context: Context) -> Self {
        Self { db, context }
    }

    /// Goes on as someone who may read only the public records, and who knows the club as this.
    pub fn for_the_public(self, club: Snapshot) -> Self {
        let actor = Actor { under_public_read: true, ..Actor::default() };
        let caller = Caller { actor, language: self.caller.language, ..Caller::default() };
        Self { context: Context { caller, now: self.now, club: Arc::new(club) }, db: self.db }
    }
}

impl Deref for Tx {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

/// One caller's turn as the only writer. Its snapshot follows what it saves.
///
/// Games, and whatever the snapshot holds, are saved through these methods and not through `db`.
pub struct WriteTx {
    pub(super) tx: Tx,
    pub ids: Counters,
    pub(super) log: Log,
    pub(super) is_dry_run: bool,
}

impl Deref for WriteTx {
    type Target = Tx;

    fn deref(&self) -> &Tx {
        &self.tx
    }
}

impl DerefMut for WriteTx {
    fn deref_mut(&mut self) -> &mut Tx {
        &mut self.tx
    }
}

impl WriteTx {
    /// The work gives its answer, and then all that it did is undone.
    pub fn make_it_a_dry_run(&mut self) {
        self.is_dry_run = true;
    }

    /// Notes a change for other servers and live pages.
    pub fn log_change(&mut self, action: Action, target: impl Into<Target>) {
        self.log.changes.push((target.into(), action));
    }

    /// Logs an update, once, unless the commit names this thing anyway.
    pub fn touch(&mut self, target: Target) {
        self.log.stored.push(target);
    }

    /// Notes a change, and in the audit log who made it. Pass `()` for "nothing".
    pub fn audit(&mut self, action: Action, target: impl Into<Target>, was: impl Serialize, became: impl Serialize) {
        let target = target.into();
        self.log_change(action, target);
        let row = AuditRow {
            id: self.ids.next_number(Counter::Audit),
            at: self.now,
            actor: self.caller.actor.name.clone(),
            token_id: self.caller.actor.token_id,
            subject: target.subject,
            subject_id: target.id,
            action,
            was: audited_state(was),
            became: audited_state(became),
        };
        self.log.audit.push(row);
    }

    /// Stores this transaction's audit entries now, for work that goes through the whole log. It must have the
    /// transaction to itself.
    pub async fn store_audit_entries(&mut self) -> Result<()> {
        let entries = std::mem::take(&mut self.log.audit);
        Ok(self.db.insert(&entries).await?)
    }

    /// Stores members, new or changed. A new one gets an opened card.
    pub async fn save_members(&mut self, members: &[Member]) -> Result<()> {
        self.db.save(members).await?;
        let mut opened = Vec::new();
        for member in members {
            let card = self.club.get(member.id).map(|earlier| earlier.card.clone()).unwrap_or_else(|| {
                let card = Card::open(&member.opening());
                opened.push(CardRow::new(member.id, card.clone()));
                card
            });
            self.snapshot().put_member(MemberWithCard { member: member.clone(), card });
            self.log.stored.push(member.id.into());
        }
        Ok(self.db.insert(&opened).await?)
    }

    pub async fn save_member(&mut self, member: &Member) -> Result<()> {
        self.save_members(std::slice::from_ref(member)).await
    }

    /// Stores a card, with the lines that it has gained.
    pub async fn save_card(&mut self, member: MemberId, card: Card, new_lines: &[CardLine]) -> Result<()> {
        self.db.extend_card(CardRow::new(member, card.clone()), new_lines).await?;
        self.snapshot().put_card(member, card);
        self.log.stored.push(Target::card(member));
        Ok(())
    }

    /// Stores changed games. Their cards are the caller's to replay.
    pub async fn save_games(&mut self, games: &[Game]) -> Result<()> {
        self.log.stored.extend(games.iter().map(|game| Target::from(game.id)));
        self.db.save(games).await?;
        let standing = games.iter().filter(|game| !game.voided);
        let places: Vec<_> = standing.flat_map(|game| game.players().map(|player| (player, game))).collect();
        Ok(self.db.hold_places(&places).await?)
    }

    pub async fn save_token(&mut self, token: &Token) -> Result<()> {
        self.db.save_one(token).await?;
        self.log.stored.push(token.id.into());
        let Tx { db, context } = &mut self.tx;
        Ok(Arc::make_mut(&mut context.club).reload_tokens(db).await?)
    }

    pub async fn save_settings(&mut self, settings: &Settings) -> Result<()> {
        self.db.save_one(settings).await?;
        self.reload_setup(Target::CLUB).await
    }

    pub async fn save_rules(&mut self, version: &RulesRow) -> Result<()> {
        self.db.save_one(version).await?;
        self.reload_setup(version.id.into()).await
    }

    pub async fn delete_rules(&mut self, id: RulesId) -> Result<()> {
        self.db.delete::<RulesRow>(&[id]).await?;
        self.reload_setup(id.into()).await
    }

    /// Replaces all that the database holds.
    pub async fn restore(&mut self, backup: &Backup) -> Result<()> {
        self.db.restore(backup).await?;
        // A running server must see numbers that it has never seen.
        let seen = self.ids.last(Counter::Revision);
        let last_number_given = self.ids.last(Counter::ChangesOffset) + seen;
        self.ids = self.db.counters().await?;
        self.ids.raise(Counter::Revision, seen);
        // On another computer the numbers that were given are unknown, but they cannot have outrun the clock.
        let offset = self.now.as_microsecond().max(last_number_given + 1);
        self.ids.raise(Counter::ChangesOffset, offset);
        let revision = self.club.revision;
        self.context.club = Arc::new(Snapshot::load(&mut self.db, revision).await?);
        self.log.stored.push(Target::CLUB);
        Ok(())
    }

    /// For when a restore has given the caller's token another number.
    pub fn renumber_caller(&mut self, token: TokenId) {
        self.context.caller.actor.token_id = Some(token);
    }

    async fn reload_setup(&mut self, changed: Target) -> Result<()> {
        self.log.stored.push(changed);
        let Tx { db, context } = &mut self.tx;
        Ok(Arc::make_mut(&mut context.club).reload_setup(db).await?)
    }

    fn snapshot(&mut self) -> &mut Snapshot {
        Arc::make_mut(&mut self.tx.context.club)
    }
}

fn audited_state(state: impl Serialize) -> Option<String> {
    Some(to_json(&state)).filter(|json| json != "null")
}
