//! Steps that record and change games, by every way there is.

use jiff::civil::Date;

use super::club::{Effect, RandomClub, answer_of, day_in};
use crate::support::*;

impl RandomClub {
    pub fn result(&mut self) -> &'static str {
        self.pick(&["B", "W", "jigo"])
    }

    pub fn play(&mut self) -> Option<Effect> {
        let ([black, white], day, onlooker) = (self.pair()?, self.day(), self.member()?);
        let (name, result) = (self.name_of(onlooker), self.result());
        let (note, event) = (format!("Watched by {name}"), format!("{name} Cup"));
        let game =
            json!({"black": black, "white": white, "result": result, "played_at": day, "note": note, "event": event});
        self.post("/games", game)?;
        Some(Effect::Since(day))
    }

    pub fn correct_game(&mut self) -> Option<Effect> {
        let is_voided = self.dice.u8(..4) == 0;
        let game = self.pick_if_any(&format!("/games?limit=1000&voided={is_voided}"))?;
        let (path, result) = (format!("/games/{}", game["id"]), self.result());
        match self.dice.u8(..4) {
            _ if is_voided => self.post(&format!("{path}/restore"), json!({})),
            0 => self.send("DELETE", &path, json!({})),
            1 => self.post(&format!("/room{path}/undo"), json!({})),
            2 => self.send("PATCH", &path, json!({"rated": game["rated"] == false})),
            _ => self.send("PATCH", &path, json!({"result": result})),
        }?;
        Some(Effect::Since(day_in(&game["date"])))
    }

    pub fn report_from_a_phone(&mut self) -> Option<Effect> {
        let [member, opponent] = self.pair()?;
        let token = self.send("POST", "/tokens", json!({"role": "member", "member": member}))?;
        let slip = answer_of(&Client::new(&self.server.address, token["token"].as_str()).report(opponent, "won"))?;
        if self.dice.bool() {
            self.post(&format!("/slips/{}/reject", slip["id"]), json!({}));
        }
        self.since_today()
    }

    /// The file gains rows, and now and then loses its first.
    pub fn sync_games(&mut self) -> Option<Effect> {
        for _ in 0..3 {
            let row = (self.day(), self.pair()?);
            self.sheet.push(row);
        }
        let earliest = self.sheet.iter().map(|(day, _)| *day).min()?;
        if self.dice.bool() {
            self.sheet.remove(0);
        }
        let row = |&(day, [winner, loser]): &(Date, [i64; 2])| {
            format!("{day},{},{}\n", self.name_of(winner), self.name_of(loser))
        };
        let file = format!("date,winner,loser\n{}", self.sheet.iter().map(row).collect::<String>());
        answer_of(&self.server.send("POST", "/imports?source=sheet&mode=sync&force&duplicates=add", file))?;
        Some(Effect::Since(earliest.min(self.earliest_synced_game())))
    }

    fn earliest_synced_game(&self) -> Date {
        let games = self.server.list("/games?limit=1000&voided");
        let imported = games.as_array().unwrap().iter().filter(|game| !game["import"].is_null());
        imported.map(|game| day_in(&game["date"])).min().unwrap_or(self.today)
    }

    pub fn undo_import(&mut self) -> Option<Effect> {
        let import = self.pick_if_any("/imports")?;
        self.post(&format!("/imports/{}/undo", import["id"]), json!({}))?;
        Some(Effect::Since(if import["kind"] == "roster" { day_in(&import["created_at"]) } else { Date::MIN }))
    }

    /// It may be a prize.
    pub fn void_adjustment(&mut self) -> Option<Effect> {
        let entry = self.pick_if_any("/audit?subject=adjustment")?;
        self.send("DELETE", &format!("/adjustments/{}", entry["subject_id"]), json!({}))?;
        Some(Effect::Since(day_in(&entry["after"]["at"])))
    }

    pub fn date_rules_back(&mut self) -> Option<Effect> {
        let (day, jigo) = (self.day().min(self.day()), self.pick(&["no_change", "white_wins", "black_wins"]));
        let shodan = self.pick(&[150, 200]);
        let rules = json!({"system": "ryokuseikai", "effective_at": day, "jigo": jigo, "shodan_points": shodan});
        self.send("PUT", "/rules", rules).unwrap();
        Some(Effect::Since(day))
    }
}
