//! A program's copy of the games, kept only by following `/changes`.

use std::collections::BTreeMap;

use super::{Client, Value};

#[derive(Default)]
pub struct GamesCopy {
    after: i64,
    games: BTreeMap<i64, Value>,
}

impl GamesCopy {
    /// In small pages, so that one commit is often split between two.
    pub fn catch_up(&mut self, server: &Client) {
        loop {
            let page = server.get(&format!("/changes?after={}&limit=5", self.after)).ok();
            let changes = page["items"].as_array().unwrap();
            for change in changes {
                assert!(change["seq"].as_i64().unwrap() > self.after, "{change} was seen twice");
                self.after = change["seq"].as_i64().unwrap();
                if change["subject"] == "game" {
                    let id = change["id"].as_i64().unwrap();
                    self.games.insert(id, own_facts(server.get(&format!("/games/{id}")).ok()));
                }
            }
            self.after = page["next_after"].as_i64().unwrap();
            if page["next_after"] == page["latest"] {
                return;
            }
        }
    }

    #[track_caller]
    pub fn assert_equals_those_of(&self, server: &Client) {
        let lists = [server.list("/games?limit=1000"), server.list("/games?voided&limit=1000")];
        let games = lists.iter().flat_map(|games| games.as_array().unwrap());
        let games = games.map(|game| (game["id"].as_i64().unwrap(), own_facts(game.clone())));
        assert_eq!(self.games, games.collect());
    }
}

/// Without the players' names and points, which are their members' and their cards'.
fn own_facts(mut game: Value) -> Value {
    for player in game["players"].as_array_mut().unwrap() {
        player.as_object_mut().unwrap().retain(|field, _| field == "id" || field == "color");
    }
    game
}
