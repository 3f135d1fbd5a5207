//! The person in the club's own records.

use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::MemberId;
use crate::model::{Action, Details, Federation, Game, Member};
use crate::store::adjustments::Adjustment;
use crate::store::members::Merge;
use crate::store::settings::Settings;
use crate::store::tokens::{SignInLink, Token};
use crate::tournament::{Entrant, Tournament};

use super::eraser::Eraser;

pub trait Scrub: Clone + PartialEq {
    fn scrub(&mut self, eraser: &Eraser);
}

/// Those that scrubbing changes, scrubbed.
pub fn changed_of<T: Scrub>(eraser: &Eraser, records: impl IntoIterator<Item = T>) -> Vec<T> {
    let changed = |was: T| {
        let mut record = was.clone();
        record.scrub(eraser);
        (record != was).then_some(record)
    };
    records.into_iter().filter_map(changed).collect()
}

/// All that [`Eraser::relabel`] is used on.
pub async fn labels(tx: &mut Tx) -> Result<Vec<String>> {
    let mut labels: Vec<String> = tx.club.settings.member_groups.iter().map(|group| group.name.clone()).collect();
    labels.extend(tx.club.everyone().flat_map(|member| member.details.keys()).cloned());
    labels.extend(tx.club.settings.prices.0.iter().flat_map(|price| price.group.iter().chain([&price.name])).cloned());
    for tournament in tx.db.every::<Tournament>().await? {
        labels.extend(tournament.settings.classes.into_iter().map(|band| band.name));
    }
    for entrant in tx.db.every::<Entrant>().await? {
        labels.extend([entrant.class, entrant.team, entrant.club].into_iter().flatten());
    }
    Ok(labels)
}

pub async fn scrub(tx: &mut WriteTx, eraser: &Eraser) -> Result<()> {
    let members = changed_of(eraser, tx.club.everyone().cloned());
    tx.save_members(&members).await?;
    let games = changed_of(eraser, tx.db.games_with_text().await?);
    tx.save_games(&games).await?;
    for settings in changed_of(eraser, [Settings::clone(&tx.club.settings)]) {
        tx.save_settings(&settings).await?;
    }
    for token in changed_of(eraser, tx.db.every::<Token>().await?) {
        tx.save_token(&token).await?;
    }
    for link in changed_of(eraser, tx.db.every::<SignInLink>().await?) {
        tx.db.save_one(&link).await?;
        tx.log_change(Action::Update, link.id);
    }
    for tournament in changed_of(eraser, tx.db.every::<Tournament>().await?) {
        tx.db.save_one(&tournament).await?;
        tx.log_change(Action::Update, tournament.id);
    }
    for entrant in changed_of(eraser, tx.db.every::<Entrant>().await?) {
        tx.db.save_one(&entrant).await?;
        tx.log_change(Action::Update, entrant.id);
    }
    for adjustment in changed_of(eraser, tx.db.every::<Adjustment>().await?) {
        tx.db.save_one(&adjustment).await?;
        tx.log_change(Action::Update, adjustment.id);
    }
    let merges = changed_of(eraser, tx.db.every::<Merge>().await?);
    Ok(tx.db.save(&merges).await?)
}

impl Scrub for Member {
    fn scrub(&mut self, eraser: &Eraser) {
        // Every field is named, so that a new one is not forgotten.
        let Self {
            id,
            merged_members,
            name,
            number,
            number_key,
            reading,
            aliases,
            former_names,
            note,
            federation,
            details,
            statuses,
            // The club's figures rest on these, and they do not say who it was.
            opening_points: _,
            points_as_of: _,
            ranks: _,
            newcomer: _,
            guessed: _,
            not_on_site: _,
            carried: _,
            undated_points: _,
            joined_on: _,
            dues_paid: _,
            carried_years: _,
            created_at: _,
            import_id: _,
            merged_into: _,
            removed: _,
            erased: _,
            erased_on: _,
        } = self;

        if eraser.is(*id) && !eraser.names.is_empty() {
            name.clone_from(&eraser.stand_in);
        }
        // The second is a copy of another member, from the time that the person was merged into them.
        if eraser.is(*id) || merged_members.iter().any(|&merged| eraser.is(merged)) {
            (*number, *number_key, *reading, *note) = (None, None, None, None);
            aliases.clear();
            former_names.clear();
            details.clear();
            *federation = Federation::default();
        }
        // A child's details may name a parent, and a class may be called after its teacher.
        note.iter_mut().for_each(|note| _ = eraser.for_texts_of(&[*id]).redact(note));
        *details = scrubbed_details(std::mem::take(details), *id, eraser);
        statuses.rename_groups(|group| eraser.relabel(group));
    }
}

fn scrubbed_details(details: Details, owner: MemberId, eraser: &Eraser) -> Details {
    let scrubbed = details.into_iter().map(|(mut label, mut text)| {
        eraser.relabel(&mut label);
        eraser.for_texts_of(&[owner]).redact(&mut text);
        (label, text)
    });
    scrubbed.collect()
}

impl Scrub for Game {
    fn scrub(&mut self, eraser: &Eraser) {
        if self.players().into_iter().any(|player| eraser.is(player)) {
            self.note = None;
        }
        let eraser = eraser.for_texts_of(&self.players());
        self.note.iter_mut().chain(&mut self.event).for_each(|text| _ = eraser.redact(text));
    }
}

impl Scrub for Settings {
    fn scrub(&mut self, eraser: &Eraser) {
        eraser.redact(&mut self.name);
        self.member_groups.iter_mut().for_each(|group| eraser.relabel(&mut group.name));
        for price in &mut self.prices.0 {
            price.group.iter_mut().chain([&mut price.name]).for_each(|label| eraser.relabel(label));
        }
    }
}

impl Scrub for Token {
    fn scrub(&mut self, eraser: &Eraser) {
        eraser.for_texts_of(self.member_id.as_slice()).redact_for_good(&mut self.name);
        self.sources.iter_mut().for_each(|source| _ = eraser.redact(source));
    }
}

impl Scrub for SignInLink {
    fn scrub(&mut self, eraser: &Eraser) {
        eraser.for_texts_of(self.member_id.as_slice()).redact_for_good(&mut self.name);
    }
}

/// A cup may be named after someone, and a team after its captain.
impl Scrub for Tournament {
    fn scrub(&mut self, eraser: &Eraser) {
        eraser.redact(&mut self.name);
        self.settings.city.iter_mut().for_each(|city| _ = eraser.redact(city));
        self.settings.classes.iter_mut().for_each(|band| eraser.relabel(&mut band.name));
    }
}

impl Scrub for Entrant {
    fn scrub(&mut self, eraser: &Eraser) {
        [&mut self.class, &mut self.team, &mut self.club].into_iter().flatten().for_each(|label| eraser.relabel(label));
    }
}

impl Scrub for Adjustment {
    fn scrub(&mut self, eraser: &Eraser) {
        eraser.for_texts_of(&[self.member_id]).redact_for_good(&mut self.reason);
    }
}

impl Scrub for Merge {
    fn scrub(&mut self, eraser: &Eraser) {
        self.kept
            .detail_labels
            .iter_mut()
            .chain(&mut self.kept.exchanged_labels)
            .for_each(|label| eraser.relabel(label));
    }
}
