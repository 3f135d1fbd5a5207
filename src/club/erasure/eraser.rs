//! Knows one person by their ids, their numbers and their names.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::mentions::{self, Mentions};
use crate::ledger::Snapshot;
use crate::model::{Member, MemberId};
use crate::names::{self, REDACTED};
use crate::text::text;

pub struct Eraser {
    /// As it was before the erasure.
    club: Arc<Snapshot>,
    ids: BTreeSet<MemberId>,
    /// What they are called from now on.
    pub stand_in: String,
    /// Every one that they have had.
    pub names: BTreeSet<String>,
    number_keys: BTreeSet<String>,
    pins: BTreeSet<u32>,
    whole_names: Mentions,
    /// With the parts of them, such as a surname, that no other member's name has.
    names_and_own_parts: Mentions,
    numbers: Mentions,
    new_labels: HashMap<String, String>,
    /// The members who have one of the person's names, with an eraser that knows only the other names.
    namesakes: Option<(BTreeSet<MemberId>, Box<Eraser>)>,
}

impl Eraser {
    /// `selves` are the member, those who were merged into them, and their removed entries.
    pub fn new(club: Arc<Snapshot>, id: MemberId, selves: &[Member]) -> Self {
        let not_yet_erased = selves.iter().filter(|member| !member.erased);
        let names: BTreeSet<String> = not_yet_erased.flat_map(Member::every_name).cloned().collect();
        let mut eraser = Self::of_names(club.clone(), id, selves, names.clone());
        let keys: HashSet<String> = names.iter().map(|name| names::loose_key(name)).collect();
        let (mut namesakes, mut shared) = (BTreeSet::new(), HashSet::new());
        for other in club.everyone().filter(|other| !eraser.is(other.id) && !other.erased) {
            for key in other.spellings().map(|name| names::loose_key(name)).filter(|key| keys.contains(key)) {
                namesakes.insert(other.id);
                shared.insert(key);
            }
        }
        if !namesakes.is_empty() {
            let others = names.into_iter().filter(|name| !shared.contains(&names::loose_key(name))).collect();
            eraser.namesakes = Some((namesakes, Self::of_names(club, id, selves, others).into()));
        }
        eraser
    }

    fn of_names(club: Arc<Snapshot>, id: MemberId, selves: &[Member], names: BTreeSet<String>) -> Self {
        let ids: BTreeSet<MemberId> = selves.iter().map(|member| member.id).collect();
        let of_others = || club.everyone().filter(|other| !ids.contains(&other.id)).flat_map(Member::spellings);
        let others_keys: Vec<String> = of_others().map(|name| names::loose_key(name)).collect();
        let is_theirs_alone = |part: &String| {
            let key = names::loose_key(part);
            // An initial is also a word.
            key.len() > 2 && others_keys.iter().all(|other| !other.contains(&key))
        };
        let own_parts = names.iter().flat_map(|name| mentions::parts_of(name)).filter(is_theirs_alone);
        Self {
            stand_in: text!("Erased member {id}", "消去済み会員 {id}").say(club.settings.language),
            number_keys: selves.iter().filter_map(|member| member.number_key.clone()).collect(),
            pins: selves.iter().flat_map(Member::egd_pins).collect(),
            whole_names: Mentions::of(&names, of_others()),
            names_and_own_parts: Mentions::of(&own_parts.chain(names.iter().cloned()).collect(), of_others()),
            numbers: Mentions::of(&selves.iter().filter_map(|member| member.number.clone()).collect(), of_others()),
            new_labels: HashMap::new(),
            namesakes: None,
            names,
            ids,
            club: club.clone(),
        }
    }

    /// It knows all who have been erased, but only by their ids.
    pub fn of_the_erased(club: Arc<Snapshot>) -> Self {
        let ids = club.everyone().filter(|member| member.erased).map(|member| member.id).collect();
        Self { ids, ..Self::new(club, MemberId::default(), &[]) }
    }

    pub fn is(&self, member: MemberId) -> bool {
        self.ids.contains(&member)
    }

    /// The eraser for the free text of something that is these members'. In a namesake's, the name is taken for their own.
    pub fn for_texts_of(&self, owners: &[MemberId]) -> &Self {
        match &self.namesakes {
            Some((namesakes, sparing))
                if owners.iter().any(|id| namesakes.contains(id)) && !owners.iter().any(|&id| self.is(id)) =>
            {
                sparing
            }
            _ => self,
        }
    }

    /// Whether this member, who may be anyone or nobody, has ever had this name.
    pub fn is_a_name_of(&self, member: MemberId, name: &str) -> bool {
        self.club
            .get(member)
            .is_some_and(|entry| !entry.member.erased && entry.member.every_name().any(|own| own == name))
    }

    pub fn has_number(&self, number: &str) -> bool {
        self.number_keys.contains(&names::number_key(number))
    }

    pub fn has_pin(&self, pin: u32) -> bool {
        self.pins.contains(&pin)
    }

    pub fn is_named_in(&self, text: &str) -> bool {
        !self.whole_names.within(text).is_empty()
    }

    /// Takes the person's whole names out of a text, and says whether it had any.
    pub fn redact(&self, text: &mut String) -> bool {
        take_out(&self.whole_names, text)
    }

    /// For a text that nobody can edit afterwards, and so must also lose a surname.
    pub fn redact_for_good(&self, text: &mut String) -> bool {
        take_out(&self.names_and_own_parts, text)
    }

    /// teai's own sentences may give a card number beside the name.
    pub fn redact_a_message(&self, message: &mut String) -> bool {
        let was_named = self.redact(message);
        if was_named {
            take_out(&self.numbers, message);
        }
        was_named
    }

    /// A label, such as a group's or a team's name, tells things apart. Two that differed only in the name must go on differing.
    pub fn choose_new_labels(&mut self, labels: Vec<String>) {
        let mut taken: HashSet<String> = labels.iter().map(|label| names::key(label)).collect();
        for label in labels {
            let mut redacted = label.clone();
            if !self.new_labels.contains_key(&label) && self.redact(&mut redacted) {
                let mut choices =
                    [redacted.clone()].into_iter().chain((2..).map(|count| format!("{redacted} {count}")));
                let free = choices.find(|choice| taken.insert(names::key(choice))).expect("the choices never end");
                self.new_labels.insert(label, free);
            }
        }
    }

    pub fn relabel(&self, label: &mut String) {
        match self.new_labels.get(label) {
            Some(new) => label.clone_from(new),
            None => _ = self.redact(label),
        }
    }
}

fn take_out(mentions: &Mentions, text: &mut String) -> bool {
    let places = mentions.within(text);
    for place in places.iter().rev() {
        text.replace_range(place.clone(), REDACTED);
    }
    !places.is_empty()
}
