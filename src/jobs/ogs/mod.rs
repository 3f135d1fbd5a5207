//! The games that members have played with each other at OGS.

mod client;

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

pub use self::client::{Client, Pace};
use crate::club::schedules::Progress;
use crate::digest::hash;
use crate::formats::ogs::{ListedGame, alias_of, player_in};
use crate::ledger::Snapshot;
use crate::names;
use crate::text::{Text, text};

/// A game may be annulled for 30 days.
const OVERLAP: SignedDuration = SignedDuration::from_hours(31 * 24);

pub struct Ogs {
    pub client: Client,
    pub date_from: Option<Date>,
}

pub struct Latest {
    /// In the order of their ends.
    pub games: Vec<ListedGame>,
    /// What holds once they are in.
    pub progress: Progress,
    /// Of ids that OGS does not know, which keep nobody else's games out.
    pub errors: Vec<Text>,
}

impl Ogs {
    /// A source begins anew when it is given another first day.
    pub fn goes_on_from(&self, stored: Option<Progress>, today: Date) -> Progress {
        let stored = stored.filter(|stored| self.date_from.is_none_or(|day| day == stored.first_day));
        stored.unwrap_or(Progress {
            first_day: self.date_from.unwrap_or(today),
            read_at: None,
            players: BTreeSet::new(),
        })
    }

    /// Every list is whole, or else there are no games at all.
    pub async fn latest(&self, club: &Snapshot, earlier: &Progress, now: Timestamp) -> Result<Latest, Text> {
        let players = players_of(club);
        let start = club.calendar.start_of(earlier.first_day);
        let aliases = club.listed_members().flat_map(|member| &member.aliases);
        let without_an_id = aliases.filter(|alias| names::key(alias).starts_with("ogs:") && player_in(alias).is_none());
        let (mut games, mut errors) = (BTreeMap::new(), Vec::from_iter(without_an_id.map(|alias| no_player(alias))));
        let mut progress = Progress { first_day: earlier.first_day, read_at: Some(now), players: BTreeSet::new() };
        for &player in &players {
            // The list of someone who has just joined in has all their games with the others.
            let read_at = earlier.read_at.filter(|_| earlier.players.contains(&hash(&alias_of(player))));
            let since = read_at.map_or(start, |read_at| start.max(read_at.min(now) - OVERLAP));
            let Some(mut own) = self.client.games_of(player, since - SignedDuration::from_secs(1)).await? else {
                errors.push(no_player(&alias_of(player)));
                continue;
            };
            let is_a_member = |seat: Option<u64>| seat.is_some_and(|id| players.contains(&id));
            own.retain(|_, game| is_a_member(game.black) && is_a_member(game.white) && game.ended >= Some(start));
            games.append(&mut own);
            progress.players.insert(hash(&alias_of(player)));
        }
        let mut games = Vec::from_iter(games.into_values());
        games.sort_by_key(|game| game.ended);
        Ok(Latest { games, progress, errors })
    }
}

fn no_player(alias: &str) -> Text {
    text!(
        "OGS has no player for the alias {alias}. Take it off, and give their user name on that member's page.",
        "別名 {alias} に当たる利用者が OGS にいません。その別名を消して、会員の「変更」の画面でユーザー名から登録してください。"
    )
}

fn players_of(club: &Snapshot) -> BTreeSet<u64> {
    club.listed_members().flat_map(|member| &member.aliases).filter_map(|alias| player_in(alias)).collect()
}
