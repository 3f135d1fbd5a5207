//! Games as the API of OGS lists them. A member takes part by an alias such as `ogs:1234`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::cells::pattern;
use super::{Drafts, GameRow, Place, Player, Read, Rejected};
use crate::handicap::Komi;
use crate::points::calendar::When;
use crate::points::result::{GameResult, Margin};
use crate::text::{Text, excerpt, text};

pub const SITE: &str = "https://online-go.com";

pub fn alias_of(player: u64) -> String {
    format!("ogs:{player}")
}

/// The id in an alias, however it was typed.
pub fn player_in(alias: &str) -> Option<u64> {
    crate::names::key(alias).strip_prefix("ogs:")?.parse().ok()
}

/// The game's page at OGS, which an import puts in its note.
pub fn link_to(game: u64) -> String {
    format!("{SITE}/game/{game}")
}

/// The id in such a link, wherever it stands in a text.
pub fn game_in(text: &str) -> Option<u64> {
    pattern!(r"https://online-go\.com/game/(?:view/)?([0-9]+)").captures(text)?[1].parse().ok()
}

/// As much of a row as is used. It has no names, so none is ever kept.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListedGame {
    pub id: u64,
    /// With `white`: null for a seat that nobody took.
    #[serde(deserialize_with = "Option::deserialize")]
    pub black: Option<u64>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub white: Option<u64>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub ended: Option<Timestamp>,
    width: i32,
    height: i32,
    handicap: i32,
    komi: Option<String>,
    outcome: String,
    black_lost: bool,
    white_lost: bool,
    annulled: bool,
    #[serde(default)]
    rengo: bool,
    /// A record that someone uploaded has `sgf` here.
    source: Option<String>,
}

pub fn of_another_shape(cause: serde_json::Error) -> Text {
    let cause = excerpt(&cause.to_string());
    text!("This is not a list as OGS gives it ({cause}).", "OGS の一覧として読み取れない内容でした。")
}

pub fn read(text: &str) -> Read<Drafts> {
    let games: Vec<ListedGame> = serde_json::from_str(text).map_err(of_another_shape)?;
    let mut drafts = Drafts::default();
    drafts.is_only_the_latest = true;
    for game in &games {
        let place = Place { file: Some(format!("OGS {}", game.id).into()), line: 1, table: 0 };
        let row = game.draft(place.clone(), &mut drafts);
        drafts.add_game(place, row)?;
    }
    Ok(drafts)
}

impl ListedGame {
    fn draft(&self, place: Place, drafts: &mut Drafts) -> Result<GameRow, Rejected> {
        let (Some(black), Some(white)) = (self.black, self.white) else { return Err(Rejected::no_players()) };
        if self.rengo {
            return Err(Rejected::pair_go());
        }
        if self.width != self.height || self.source.as_ref().is_some_and(|source| source != "play") {
            let message = text!(
                "It was not played at OGS on a square board.",
                "OGS の正方形の碁盤で打たれた対局ではありません。"
            );
            return Err(Rejected::skipped("not_played", message));
        }
        if self.outcome == "Cancellation" {
            return Err(Rejected::skipped("no_result", text!("The game was cancelled.", "中止になった対局です。")));
        }
        let (ended, result) = self.ended.zip(self.result()).ok_or_else(Rejected::no_result)?;
        let players = [black, white].map(|id| Player { name: drafts.share(&alias_of(id)), ..Player::default() });
        let mut game = GameRow::new(place, players, true, result.map(Some));
        game.when = Some(When::Instant(ended));
        // A negative handicap asks the server to choose one.
        game.take_a_servers_handicap(Some(self.handicap).filter(|&stones| stones >= 0));
        game.komi = self.komi.as_ref().and_then(|komi| Komi::try_from(komi.parse::<f64>().ok()?).ok());
        game.board = Some(self.width);
        game.rare_mut().id = Some(self.id.to_string());
        game.rare_mut().ogs_game = Some(self.id);
        game.rare_mut().is_annulled = self.annulled;
        Ok(game)
    }

    /// With the winner's seat. In an unfinished game, both have lost.
    fn result(&self) -> Option<GameResult<u8>> {
        let points = self.outcome.split_once(" point").and_then(|(points, _)| points.parse::<f64>().ok());
        let winner = u8::from(self.black_lost);
        Some(match self.outcome.as_str() {
            _ if points == Some(0.0) => GameResult::Jigo,
            _ if self.black_lost == self.white_lost => return None,
            "" => return None,
            "Resignation" => GameResult::Win(winner, Some(Margin::Resignation)),
            "Timeout" | "Stone Removal Timeout" => GameResult::Win(winner, Some(Margin::Time)),
            "Disconnection" | "Abandonment" | "Disqualification" => GameResult::Forfeit(winner),
            _ => GameResult::Win(winner, points.and_then(Margin::score)),
        })
    }
}
