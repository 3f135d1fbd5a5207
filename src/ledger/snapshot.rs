//! The settings, rules, members, cards and tokens of one revision, in memory.

use jiff::civil::Date;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use jiff::tz::TimeZone;
use rpds::{HashTrieMapSync, RedBlackTreeSetSync, VectorSync};

use crate::access::{Actor, Membership};
use crate::model::{CarriedYear, Member, MemberId, MemberWithCard, Revision, Subject};
use crate::points::calendar::Calendar;
use crate::points::card::Card;
use crate::points::rules::RulesHistory;
use crate::store::Connection;
use crate::store::settings::{Settings, THE_CLUB};
use crate::store::tokens::Token;
use crate::{names, store};

/// Its maps share what they have in common with their clones, so a new revision costs only what it changes.
#[derive(Clone)]
pub struct Snapshot {
    pub revision: Revision,
    /// The last revision that may have changed a standing or a rating. What was worked out since then still holds.
    pub results_revision: Revision,
    pub settings: Arc<Settings>,
    pub calendar: Calendar,
    pub rules: Arc<RulesHistory>,
    /// At the index of their id.
    members: VectorSync<Option<Arc<MemberWithCard>>>,
    by_number: HashTrieMapSync<String, MemberId>,
    /// The loose key of each spelling of each listed member.
    by_name: RedBlackTreeSetSync<(String, MemberId)>,
    /// Those that are not revoked, by hash.
    tokens: Arc<HashMap<String, Token>>,
}

impl Snapshot {
    /// Listed or not. The id must come from a stored row of this revision: members are never deleted.
    pub fn member(&self, id: MemberId) -> &Member {
        &self.with_card(id).member
    }

    /// When the member was entered, or the date of a roster that they came with. Those merged into them count too.
    pub fn first_known_on(&self, member: &Member) -> Date {
        let merged = member.merged_members.iter().map(|&id| self.opened_on(self.member(id)));
        merged.fold(self.opened_on(member), Date::min)
    }

    /// Whatever the date of their points.
    pub fn first_entered_on(&self, member: &Member) -> Date {
        let merged = member.merged_members.iter().map(|&id| self.member(id).created_at);
        self.calendar.day_of(merged.fold(member.created_at, Ord::min))
    }

    fn opened_on(&self, entry: &Member) -> Date {
        let entered_on = self.calendar.day_of(entry.created_at);
        entry.points_as_of.map_or(entered_on, |as_of| as_of.day.min(entered_on))
    }

    /// The entry that had the member's points and rank on a day: before their own opened, an older one that is merged
    /// into it.
    pub fn entry_on<'a>(&'a self, member: &'a Member, day: Date) -> &'a Member {
        if self.opened_on(member) <= day || member.carried_years.iter().any(|year| year.first_day <= day) {
            return member;
        }
        let merged = member.merged_members.iter().map(|&id| self.member(id));
        let oldest =
            merged.filter(|entry| entry.merged_into == Some(member.id)).min_by_key(|entry| self.first_known_on(entry));
        oldest.filter(|entry| self.first_known_on(entry) <= day).map_or(member, |entry| self.entry_on(entry, day))
    }

    /// The day of joining, or else the nearest to it that is known.
    pub fn first_day_of(&self, member: &Member) -> Date {
        let carried = member.carried_years.iter().map(|year| year.first_day);
        member.joined_on.unwrap_or_else(|| carried.fold(self.first_known_on(member), Date::min))
    }

    /// In order, with those of the members who were merged into them.
    pub fn carried_years_of(&self, member: &Member) -> Vec<CarriedYear> {
        let everyone = std::iter::once(member).chain(member.merged_members.iter().map(|&id| self.member(id)));
        let mut years: Vec<CarriedYear> = everyone.flat_map(|member| member.carried_years.clone()).collect();
        years.sort_by_key(|year| year.first_day);
        years.dedup_by_key(|year| year.first_day);
        years
    }

    pub fn with_card(&self, id: MemberId) -> &Arc<MemberWithCard> {
        self.get(id).expect("a foreign key holds the member")
    }

    /// For an id that may be nobody's.
    pub fn get(&self, id: MemberId) -> Option<&Arc<MemberWithCard>> {
        self.members.get(usize::try_from(id.0).ok()?)?.as_ref()
    }

    /// The member whom this one has become through merges.
    pub fn current(&self, mut id: MemberId) -> MemberId {
        while let Some(into) = self.member(id).merged_into {
            id = into;
        }
        id
    }

    /// Listed or not, by id.
    pub fn everyone(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().flatten().map(|entry| &entry.member)
    }

    /// With those who were merged into another, and may come back.
    pub fn not_removed(&self) -> impl Iterator<Item = &Member> {
        self.everyone().filter(|member| !member.removed)
    }

    /// By id.
    pub fn listed(&self) -> impl Iterator<Item = &Arc<MemberWithCard>> {
        self.members.iter().flatten().filter(|entry| entry.member.is_listed())
    }

    /// Without their cards.
    pub fn listed_members(&self) -> impl Iterator<Item = &Member> {
        self.listed().map(|entry| &entry.member)
    }

    pub fn has_members(&self) -> bool {
        self.listed().next().is_some()
    }

    pub fn merged_into(&self, id: MemberId) -> impl Iterator<Item = &Member> {
        self.everyone().filter(move |member| member.merged_into == Some(id))
    }

    /// It may be one who has been merged into another.
    pub fn with_number(&self, number: &str) -> Option<&Member> {
        self.by_number.get(&names::number_key(number)).map(|&id| self.member(id))
    }

    /// Everyone whom this name could mean once variant kanji are folded, by id.
    pub fn called(&self, name: &str) -> Vec<&Member> {
        let key = names::loose_key(name);
        let entries = self.by_name.range((key.clone(), MemberId(i64::MIN))..=(key, MemberId(i64::MAX)));
        entries.map(|&(_, id)| self.member(id)).collect()
    }

    /// With the card number, or else the id, if another member has that name too.
    pub fn name_told_apart(&self, id: MemberId) -> String {
        let Member { name, number, .. } = self.member(id);
        let is_a_namesake = |other: &&Member| other.id != id && names::loose_key(&other.name) == names::loose_key(name);
        if !self.called(name).iter().any(is_a_namesake) {
            return name.clone();
        }
        format!("{name} ({})", number.clone().unwrap_or_else(|| format!("#{id}")))
    }

    /// The listed members who have this loose key somewhere in a spelling.
    pub fn having_in_a_name(&self, part: &str) -> BTreeSet<MemberId> {
        self.by_name.iter().filter(|(key, _)| key.contains(part)).map(|&(_, id)| id).collect()
    }

    /// The same club and cards, with something else in place of each member. It is for showing, and is never saved.
    pub fn with_each_member(&self, in_place_of: impl Fn(&Member) -> Member) -> Self {
        let mut snapshot = self.clone();
        for entry in self.members.iter().flatten() {
            snapshot.put_member(MemberWithCard { member: in_place_of(&entry.member), card: entry.card.clone() });
        }
        snapshot
    }

    pub fn live_tokens(&self) -> impl Iterator<Item = &Token> {
        self.tokens.values()
    }

    /// `None` for a token that is unknown or revoked, or whose member has left.
    pub fn holder_of(&self, hash: &str) -> Option<Actor> {
        let token = self.tokens.get(hash)?;
        let member = token.member_id.map(|id| self.member(self.current(id)));
        if member.is_some_and(|member| !member.is_active()) {
            return None;
        }
        Some(Actor {
            name: token.name.clone(),
            token_id: Some(token.id),
            role: Some(token.role),
            sources: token.sources.clone(),
            under_public_read: false,
            membership: member.map(|member| Membership {
                member: member.id,
                setting: self.settings.member_results,
                club_uses_ratings: self.settings.uses(crate::model::Feature::Ratings),
            }),
        })
    }

    /// Whether the actor's token, if it is a stored one, is still in force.
    pub fn still_admits(&self, actor: &Actor) -> bool {
        actor.token_id.is_none_or(|id| self.tokens.values().any(|token| token.id == id))
    }

    /// Whether it holds just what another does.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.settings == other.settings
            && self.rules.versions() == other.rules.versions()
            && self.members == other.members
            && self.by_number == other.by_number
            && self.by_name == other.by_name
            && self.tokens == other.tokens
    }

    pub async fn load(db: &mut Connection, revision: Revision) -> store::Result<Self> {
        let (settings, calendar) = load_settings(db).await?;
        let mut snapshot = Self {
            revision,
            results_revision: revision,
            settings,
            calendar,
            rules: Arc::new(db.rules_history().await?),
            members: VectorSync::default(),
            by_number: HashTrieMapSync::default(),
            by_name: RedBlackTreeSetSync::default(),
            tokens: Arc::default(),
        };
        snapshot.reload_tokens(db).await?;
        db.each_member_with_card(|entry| snapshot.put_member(entry)).await?;
        Ok(snapshot)
    }

    /// This snapshot at a later revision, from what the log says has changed.
    pub(super) async fn caught_up(&self, db: &mut Connection, revision: Revision) -> store::Result<Self> {
        let Some(changed) = db.changed_since(self.revision).await? else { return Self::load(db, revision).await };
        let has = |subject| changed.iter().any(|target| target.subject == subject);
        // That may have been a restore.
        if has(Subject::Club) {
            return Self::load(db, revision).await;
        }
        let mut snapshot = self.clone();
        if has(Subject::Rules) {
            snapshot.reload_setup(db).await?;
        }
        if has(Subject::Token) {
            snapshot.reload_tokens(db).await?;
        }
        let members = changed.iter().filter(|target| matches!(target.subject, Subject::Member | Subject::Card));
        for entry in db.members_with_cards(&members.map(|target| MemberId(target.id)).collect::<Vec<_>>()).await? {
            snapshot.put_member(entry);
        }
        snapshot.move_on(revision, changed.iter().map(|target| target.subject));
        Ok(snapshot)
    }

    pub(super) fn move_on(&mut self, revision: Revision, mut changed: impl Iterator<Item = Subject>) {
        self.revision = revision;
        if changed.any(Subject::bears_on_results) {
            self.results_revision = revision;
        }
    }

    /// The settings and the rules.
    pub(super) async fn reload_setup(&mut self, db: &mut Connection) -> store::Result<()> {
        (self.settings, self.calendar) = load_settings(db).await?;
        self.rules = Arc::new(db.rules_history().await?);
        Ok(())
    }

    pub(super) async fn reload_tokens(&mut self, db: &mut Connection) -> store::Result<()> {
        self.tokens = Arc::new(db.live_tokens().await?.into_iter().map(|token| (token.hash.clone(), token)).collect());
        Ok(())
    }

    pub(super) fn put_card(&mut self, id: MemberId, card: Card) {
        let member = self.member(id).clone();
        self.store(MemberWithCard { member, card });
    }

    fn store(&mut self, entry: MemberWithCard) {
        let index = usize::try_from(entry.member.id.0).expect("ids count up from 1");
        while self.members.len() <= index {
            self.members.push_back_mut(None);
        }
        self.members.set_mut(index, Some(Arc::new(entry)));
    }

    pub(super) fn put_member(&mut self, entry: MemberWithCard) {
        let id = entry.member.id;
        if let Some(earlier) = self.get(id).cloned() {
            for key in name_keys(&earlier.member) {
                self.by_name.remove_mut(&key);
            }
            // Another member may have taken the number over already.
            if let Some(key) = earlier.member.number_key.as_ref().filter(|key| self.by_number.get(*key) == Some(&id)) {
                self.by_number.remove_mut(key);
            }
        }
        for key in name_keys(&entry.member) {
            self.by_name.insert_mut(key);
        }
        if let Some(key) = &entry.member.number_key {
            self.by_number.insert_mut(key.clone(), id);
        }
        self.store(entry);
    }
}

fn name_keys(member: &Member) -> impl Iterator<Item = (String, MemberId)> {
    member.spellings().filter(|_| member.is_listed()).map(|spelling| (names::loose_key(spelling), member.id))
}

async fn load_settings(db: &mut Connection) -> store::Result<(Arc<Settings>, Calendar)> {
    let corrupt = |what: &str| store::Error::Corrupt(what.to_owned());
    let settings: Settings = db.get(THE_CLUB).await?.ok_or_else(|| corrupt("the club's settings are missing"))?;
    let zone = TimeZone::get(&settings.time_zone).map_err(|error| corrupt(&error.to_string()))?;
    let calendar = Calendar { zone, day_starts_at: settings.day_starts_at };
    Ok((Arc::new(settings), calendar))
}
