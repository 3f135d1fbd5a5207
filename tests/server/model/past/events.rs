//! Steps that hold, finish and reopen events.

use jiff::ToSpan;

use super::club::{Effect, RandomClub};
use crate::support::*;

pub const FORMATS: [&str; 6] = ["league", "swiss", "mcmahon", "knockout", "match", "season"];

/// Each event's differ, so that a card shows which event gave them.
pub fn prizes(event: i64) -> [i64; 2] {
    [2 * event + 1, 2 * event]
}

impl RandomClub {
    /// With four entrants, and up to two rounds played.
    pub fn hold_event(&mut self) -> Option<Effect> {
        let entrants: [i64; 4] = *self.some_members().first_chunk()?;
        let (id, format) = (self.events.len() as i64 + 1, self.pick(&FORMATS));
        let (name, starts_on) = (self.name_of(entrants[0]), self.today - 7.days());
        let event = json!({"name": format!("{name} Cup"), "format": format, "prizes": prizes(id), "starts_on": starts_on, "city": name});
        assert_eq!(self.post("/tournaments", event).unwrap()["id"], id);
        self.events.push((format, None));
        for (member, side) in entrants.into_iter().zip([0, 1, 0, 1]) {
            // Two teams whose names differ only in how a member's is written.
            let team = format!("Team {}", [name.clone(), name.replace(' ', "")][side]);
            self.send("PUT", &format!("/tournaments/{id}/entrants/{member}"), json!({"team": team, "club": name}))
                .unwrap();
        }
        for _ in 0..self.pick(&[0, 1, 2, 2]) {
            let seats = match self.post(&format!("/tournaments/{id}/rounds"), json!({})) {
                Some(round) => round["pairings"]
                    .as_array()?
                    .iter()
                    .map(|table| ["black", "white"].map(|color| table[color]["id"].clone()))
                    .collect(),
                None => vec![[json!(entrants[0]), json!(entrants[1])]],
            };
            for [black, white] in seats {
                let result = self.result();
                self.post("/games", json!({"black": black, "white": white, "result": result, "tournament": id}));
            }
        }
        self.since_today()
    }

    /// One that was finished before gives its prizes on that earlier day.
    pub fn finish_event(&mut self) -> Option<Effect> {
        let open = Vec::from_iter((1..=self.events.len() as i64).filter(|id| !self.finished.contains_key(id)));
        let id = self.dice.choice(open)?;
        self.post(&format!("/tournaments/{id}/finish"), json!({}))?;
        let (format, first_finished) = &mut self.events[id as usize - 1];
        let day = *first_finished.get_or_insert(self.today);
        self.formats_finished.insert(*format);
        self.finished.insert(id, day);
        Some(Effect::Since(day))
    }

    pub fn reopen_event(&mut self) -> Option<Effect> {
        let (&id, &day) = self.dice.choice(&self.finished)?;
        self.post(&format!("/tournaments/{id}/reopen"), json!({})).unwrap();
        self.finished.remove(&id);
        Some(Effect::Since(day))
    }
}
