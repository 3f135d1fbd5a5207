//! What an organiser should know before finishing, in words.

use serde::Serialize;
use utoipa::ToSchema;

use super::view::{competitors_name, name_of};
use crate::access::Permission;
use crate::error::Result;
use crate::ledger::{Context, Tx};
use crate::model::{EntrantId, GameId, TournamentId};
use crate::text::{Text, text};
use crate::tournament::{Doubt, Event, doubts};

/// Of the games that a message names.
const MOST_NAMED: usize = 10;

/// None of it stands in the way of finishing.
#[derive(Debug, Serialize, ToSchema)]
pub struct FinishCheck {
    pub doubts: Vec<DoubtView>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = FinishDoubt)]
pub struct DoubtView {
    pub kind: DoubtKind,
    pub message: String,
    /// Under `no_margin`.
    pub games: Vec<GameId>,
    #[serde(skip)]
    pub words: Text,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = FinishDoubtKind)]
pub enum DoubtKind {
    OpenGames,
    NotAtItsEnd,
    PlacedLeaver,
    LeftUnmet,
    NoWinner,
    Conflict,
    NoMargin,
    SharedPlace,
}

pub async fn finish_check(tx: &mut Tx, id: TournamentId) -> Result<FinishCheck> {
    tx.require(Permission::RunTournaments)?;
    let event = super::read(tx, id).await?;
    let view = |doubt: Doubt| {
        let (kind, words) = in_words(tx, &event, &doubt);
        let games = if let Doubt::NoMargin(games) = doubt { games } else { Vec::new() };
        DoubtView { kind, message: words.get(tx.language()).to_owned(), games, words }
    };
    Ok(FinishCheck { doubts: doubts(&event).into_iter().map(view).collect() })
}

/// Of players or teams, as in 山田さん、鈴木さん.
pub(super) fn listed(context: &Context, event: &Event, competitors: &[EntrantId]) -> (String, String) {
    let names: Vec<String> = competitors.iter().map(|&id| competitors_name(context, event, id)).collect();
    let in_japanese =
        names.iter().map(|name| if event.has_teams() { format!("「{name}」") } else { format!("{name}さん") });
    (names.join(", "), Vec::from_iter(in_japanese).join("、"))
}

fn in_words(context: &Context, event: &Event, doubt: &Doubt) -> (DoubtKind, Text) {
    match doubt {
        Doubt::OpenGames(open) => (
            DoubtKind::OpenGames,
            text!(
                "Games that have no result, and will count as cancelled: {open}.",
                "結果のない対局が{open}局あり、中止として扱います。"
            ),
        ),
        Doubt::NotAtItsEnd => (
            DoubtKind::NotAtItsEnd,
            text!(
                "It has not been played to its end, so the places will be as they stand now.",
                "まだ最後まで打ち終わっていません。途中の成績で順位が決まります。"
            ),
        ),
        Doubt::PlacedLeaver(leaver, place) => {
            let (en, ja) = listed(context, event, &[*leaver]);
            (
                DoubtKind::PlacedLeaver,
                text!(
                    "{en} withdrew, and would have place {place}.",
                    "{ja}は途中で棄権しましたが、このままでは{place}位になります。"
                ),
            )
        }
        Doubt::LeftUnmet(leaver, unmet) => {
            let ((en, ja), (others_en, others_ja)) =
                (listed(context, event, &[*leaver]), listed(context, event, unmet));
            let words = text!(
                "{en} withdrew before meeting {others_en}, who have had one chance fewer to win.",
                "{ja}が棄権したため、{others_ja}は対戦が少ないままです。"
            );
            let way = match event.has_teams() {
                true => text!(
                    "To give them forfeits, bring the team back, pair the remaining rounds and enter the forfeits.",
                    "不戦勝にするには、チームの棄権を取り消して残りの回戦を組み、不戦勝を入れてください。"
                ),
                false => text!(
                    "To give them forfeits, tap the empty cells of the cross-table.",
                    "不戦勝にするには、星取表の空いているますを押してください。"
                ),
            };
            (DoubtKind::LeftUnmet, words.then(&way))
        }
        Doubt::NoWinner(of_the_class) => {
            let words = text!(
                "No final has been won, so there is no winner.",
                "決勝の勝者がいないため、優勝はなしになります。"
            );
            (DoubtKind::NoWinner, event.class_of(*of_the_class).map_or(words.clone(), |class| words.about(class)))
        }
        Doubt::Conflict(intruder) => {
            let (en, ja) = listed(context, event, &[*intruder]);
            let words = text!(
                "{en} played in a round that the results before it do not lead to. That game stands.",
                "{ja}は、前の回戦の結果と合わない対局に入っています。その対局は、そのまま有効になります。"
            );
            (DoubtKind::Conflict, words)
        }
        Doubt::NoMargin(games) => {
            let named = event.games.iter().filter(|game| games.contains(&game.id)).take(MOST_NAMED);
            let pairs =
                named.map(|game| game.players.black_first().map(|id| name_of(context, event, id).name).join(" – "));
            let (count, more) = (games.len(), if games.len() > MOST_NAMED { " …" } else { "" });
            let pairs = Vec::from_iter(pairs).join(" / ") + more;
            let words = text!(
                "Games that do not say how they were won, and count with no margin: {count} ({pairs}).",
                "何目勝ちかが入っていない対局が{count}局あり、目数差は0になります（{pairs}）。"
            );
            (DoubtKind::NoMargin, words)
        }
        Doubt::SharedPlace(level, place) => {
            let (en, ja) = listed(context, event, level);
            (
                DoubtKind::SharedPlace,
                text!("These would share place {place}: {en}.", "このままでは、{ja}が同じ{place}位になります。"),
            )
        }
    }
}
