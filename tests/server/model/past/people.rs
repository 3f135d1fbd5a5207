//! Steps that add, change, merge and erase members. Every personal field has a word that is marked as its member's.

use jiff::civil::Date;

use super::club::{Effect, RandomClub, answer_of, day_in};
use crate::support::*;

const EVERY_DETAIL: [&str; 8] = ["adjustments", "rank", "number", "reading", "note", "active", "federation", "details"];

/// For what is typed while two are one, and so is neither's alone.
const NOBODY: i64 = 0;

fn mark(member: i64) -> String {
    format!("Zq{}x", char::from(b'a' + member as u8))
}

/// The federations' numbers take only digits.
fn marks(member: i64) -> [String; 4] {
    [mark(member), mark(member).to_lowercase(), format!("7193{member:02}"), format!("\"93{member:02}")]
}

impl RandomClub {
    fn personal_fields(&mut self, owner: i64) -> Value {
        let (mark, count) = (mark(owner), self.dice.u8(10..100));
        let mut word = || format!("{mark}{}", String::from_iter((0..6).map(|_| self.dice.lowercase())));
        json!({
            "name": format!("{} {}", word(), word()), "reading": word(), "number": word(), "aliases": [word()],
            "note": word(), "latin_name": word(), "details": {"Phone": word(), word(): word()},
            "egd_pin": format!("7193{owner:02}{count}"), "aga_id": format!("93{owner:02}{count}"),
        })
    }

    pub fn name_of(&self, member: i64) -> String {
        self.server.get(&format!("/members/{member}")).ok()["name"].as_str().unwrap().to_owned()
    }

    pub fn add_member(&mut self) -> Option<Effect> {
        let id = self.members.len() as i64 + 1;
        let mut member = self.personal_fields(id);
        member["points"] = json!(self.dice.i64(140..180));
        member["rank"] = json!(self.pick(&[None, Some("5k"), Some("2k")]));
        member["groups"] = json!(Vec::from_iter(self.dice.bool().then_some("A")));
        member["guest"] = json!(self.dice.u8(..6) == 0);
        assert_eq!(self.post("/members", member).unwrap()["id"], id);
        self.members.insert(id, None);
        self.since_today()
    }

    pub fn change_personal_fields(&mut self) -> Option<Effect> {
        let hosts = Vec::from_iter(self.members.values().flatten().copied());
        let member = self.dice.choice(&hosts).copied().filter(|_| self.dice.bool()).or_else(|| self.member())?;
        let member = self.current(member);
        let mut patch = self.personal_fields(if hosts.contains(&member) { NOBODY } else { member });
        patch.as_object_mut().unwrap().retain(|_, _| self.dice.u8(..3) == 0);
        self.send("PATCH", &format!("/members/{member}"), patch)?;
        self.since_today()
    }

    pub fn change_status(&mut self) -> Option<Effect> {
        let (member, is, day) = (self.member()?, self.dice.bool(), self.day());
        let groups = json!({"groups": Vec::from_iter(is.then_some("A"))});
        let mut patch = self.pick(&[json!({"teacher": is}), json!({"guest": is}), json!({"active": is}), groups]);
        if day < self.today {
            patch["since"] = json!(day);
        }
        self.send("PATCH", &format!("/members/{member}"), patch)?;
        Some(Effect::Since(day))
    }

    pub fn take_status_back(&mut self) -> Option<Effect> {
        let members = self.server.list("/members");
        let changes_of = |member: &Value| member["status_changes"].as_array().cloned().unwrap_or_default();
        let member = members.as_array()?.iter().find(|member| !changes_of(member).is_empty())?;
        let change = self.pick(&changes_of(member));
        self.send("DELETE", &format!("/members/{}/status-changes/{}", member["id"], change["id"]), json!({}))?;
        Some(Effect::Since(day_in(&change["since"])))
    }

    pub fn change_rank(&mut self) -> Option<Effect> {
        let patch = json!({"rank": self.pick(&["8k", "4k", "1k", "2d"]), "correction": self.dice.bool()});
        let member = self.member()?;
        self.send("PATCH", &format!("/members/{member}"), patch)?;
        self.since_today()
    }

    /// It changes one member, and has a row that is held for having that member's number.
    pub fn import_roster(&mut self) -> Option<Effect> {
        let [member, other] = self.pair()?.map(|id| self.server.get(&format!("/members/{id}")).ok());
        let (name, number) = (member["name"].as_str()?, other["number"].as_str()?);
        let (rank, is_a_teacher) = (self.pick(&["9k", "3d"]), self.dice.bool());
        let roster = format!("name,number,rank,teacher\n{name},,{rank},{is_a_teacher}\nA Stranger,{number},1k,\n");
        answer_of(&self.server.send("POST", &format!("/imports?source={name}.csv"), roster))?;
        self.since_today()
    }

    pub fn name_something(&mut self) -> Option<Effect> {
        let [member, other] = self.pair()?;
        let name = self.name_of(member);
        match self.dice.u8(..6) {
            0 => {
                let token = self.post("/tokens", json!({"role": "desk", "name": format!("{name}'s tablet")}))?;
                let tablet = Client::new(&self.server.address, token["token"].as_str());
                answer_of(&tablet.post("/games", json!({"winner": member, "loser": other})))
            }
            1 => self.post("/sign-in-links", json!({"role": "member", "member": member, "name": name})),
            2 => self.send("PUT", &format!("/groups/Class of {name}"), json!({})),
            3 => self
                .post(&format!("/members/{other}/adjustments"), json!({"delta": 1, "reason": format!("Beat {name}")})),
            4 => self.post("/shifts", json!({"delta": 1, "reason": format!("As {name} proposed")})),
            _ => self.post("/room/apart", json!({"a": member, "b": other})),
        }?;
        self.since_today()
    }

    fn current(&self, member: i64) -> i64 {
        self.members[&member].map_or(member, |into| self.current(into))
    }

    /// Tries pairs until it finds one that has never met.
    fn merge_any(&mut self) -> Option<i64> {
        for _ in 0..8 {
            let [member, into] = self.pair()?;
            let keep = Vec::from_iter(EVERY_DETAIL.into_iter().filter(|_| self.dice.u8(..4) > 0));
            if self.post(&format!("/members/{member}/merge"), json!({"into": into, "keep": keep})).is_some() {
                self.members.insert(member, Some(into));
                return Some(member);
            }
        }
        None
    }

    pub fn merge(&mut self) -> Option<Effect> {
        self.merge_any().map(|_| Effect::OnWhoIsWho)
    }

    pub fn unmerge(&mut self) -> Option<Effect> {
        let merged = Vec::from_iter(self.members.iter().filter(|(_, into)| into.is_some()).map(|(id, _)| *id));
        let member = self.dice.choice(merged)?;
        self.post(&format!("/members/{member}/unmerge"), json!({}))?;
        self.members.insert(member, None);
        Some(Effect::OnWhoIsWho)
    }

    pub fn merge_and_unmerge(&mut self) -> Option<Effect> {
        let state = |club: &Self| ["/members", "/games?limit=1000"].map(|list| club.server.list(list));
        let before = state(self);
        let member = self.merge_any()?;
        self.post(&format!("/members/{member}/unmerge"), json!({})).unwrap();
        self.members.insert(member, None);
        assert!(before == state(self), "it was\n{}\nand is\n{}", json!(before), json!(state(self)));
        Some(Effect::Since(Date::MAX))
    }

    pub fn erase(&mut self) -> Option<Effect> {
        let member = self.member()?;
        self.post(&format!("/members/{member}/erase"), json!({})).unwrap();
        let selves = Vec::from_iter(self.members.keys().copied().filter(|&id| self.current(id) == member));
        self.erased.extend(selves);
        self.assert_has_nothing_of_the_erased(&self.server.all_that_is_kept());
        self.since_today()
    }

    fn assert_has_nothing_of_the_erased(&self, text: &str) {
        // A form's key or a hash may have any digits in it.
        let text = regex::Regex::new("[0-9]{15,}").unwrap().replace_all(text, "");
        for mark in self.erased.iter().flat_map(|&member| marks(member)) {
            assert_lacks(&text, &mark);
        }
    }

    /// It first erases one who is left, so that every club has had an erasure.
    pub fn assert_the_erased_are_in_no_answer(&mut self) {
        self.erase();
        let (browser, id) = (self.server.device("admin"), self.erased.first().unwrap().to_string());
        let read = self.server.all_that_is_read_by(&self.server, &browser, &id);
        self.assert_has_nothing_of_the_erased(&(read.clone() + &self.saved_answers()));
        for member in self.some_members() {
            assert_says(&read, &self.name_of(member));
        }
    }
}
