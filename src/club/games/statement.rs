//! Makes one contest of whatever a caller said about players, colours and result.
//!
//! Any mix of the forms is taken if it is complete and agrees with itself.

use crate::club::lookup::same_member;
use crate::error::{Error, Result};
use crate::handicap::Color;
use crate::model::{ByColor, Contest, MemberId, other_than};
use crate::points::result::{GameResult, Outcome};
use crate::text::text;

#[derive(Debug, Default, Clone, Copy)]
pub struct Statement {
    pub winner: Option<MemberId>,
    pub loser: Option<MemberId>,
    pub seats: ByColor<Option<MemberId>>,
    pub players: Option<[MemberId; 2]>,
    pub result: Option<GameResult<Color>>,
    pub outcome: Option<Outcome>,
}

impl Statement {
    /// The contest of a new game, or the corrected one of a game that was `earlier`.
    pub fn contest(&self, earlier: Option<Contest>) -> Result<Contest> {
        let players = self.pair(earlier)?;
        let carried = earlier.and_then(|earlier| self.carry_over(earlier, players));
        let mut contest = carried.unwrap_or(Contest { players, colors_known: false, result: GameResult::NoResult });
        if let Some(black) = self.seats.black.or(self.seats.white.map(|white| other_than(white, players))) {
            contest.give_black_to(black);
        }
        contest.result = self.result_of(&contest, carried.map(|carried| carried.result))?;
        Ok(contest)
    }

    fn pair(&self, earlier: Option<Contest>) -> Result<[MemberId; 2]> {
        let [first, second] = self.players.map_or([None; 2], |players| players.map(Some));
        let mut seats = self.seats;
        // One colour alone puts someone else in that seat.
        if let Some(earlier) = earlier.and_then(|earlier| earlier.by_color())
            && self.players.is_none()
            && seats.black.is_some() != seats.white.is_some()
            && (self.winner.is_none() || self.loser.is_none())
        {
            seats.black.get_or_insert(earlier.black);
            seats.white.get_or_insert(earlier.white);
        }

        let mut pair: Vec<MemberId> = Vec::new();
        for (fields, members) in [
            (["players"; 2], [first, second]),
            (["black", "white"], seats.black_first()),
            (["winner", "loser"], [self.winner, self.loser]),
        ] {
            if members[0].is_some() && members[0] == members[1] {
                return Err(same_member().at(fields[1]).into());
            }
            for (field, member) in fields.into_iter().zip(members) {
                match member {
                    Some(member) if pair.contains(&member) => {}
                    Some(_) if pair.len() == 2 => return Err(not_a_player(field)),
                    member => pair.extend(member),
                }
            }
        }
        match (pair.as_slice(), earlier) {
            (&[one, other], _) => Ok([one, other]),
            (named, Some(earlier)) if named.iter().all(|member| earlier.players.contains(member)) => {
                Ok(earlier.players)
            }
            (_, Some(_)) => Err(not_a_player(self.first_named())),
            (_, None) => Err(Error::invalid(
                self.first_missing(),
                text!(
                    "Name both players: winner and loser, black and white, or players.",
                    "対局者2人を winner と loser、black と white、または players で指定してください。"
                ),
            )),
        }
    }

    /// The earlier contest with the new players in their predecessors' places, if it is clear which is whose.
    fn carry_over(&self, mut contest: Contest, players: [MemberId; 2]) -> Option<Contest> {
        match players.map(|member| contest.players.contains(&member)) {
            [true, true] => {}
            [true, false] => contest.replace(other_than(players[0], contest.players), players[1]),
            [false, true] => contest.replace(other_than(players[1], contest.players), players[0]),
            [false, false] => {
                let earlier = contest.by_color()?;
                contest.replace(earlier.black, self.seats.black?);
                contest.replace(earlier.white, self.seats.white?);
            }
        }
        Some(contest)
    }

    fn result_of(&self, contest: &Contest, earlier: Option<GameResult<MemberId>>) -> Result<GameResult<MemberId>> {
        let winner = self.winner.or(self.loser.map(|loser| other_than(loser, contest.players)));
        if let Some(result) = self.result {
            if result.winner().is_some() && !contest.colors_known {
                let message = text!(
                    "The result names a colour, so say who had Black.",
                    "結果を色で指定するときは、黒番の対局者も指定してください。"
                );
                return Err(Error::invalid("black", message));
            }
            let result = result.map(|color| ByColor::from(contest.players)[color]);
            let agrees = winner.is_none_or(|winner| result.winner() == Some(winner))
                && self.outcome.is_none_or(|outcome| outcome == result.outcome());
            let message = text!(
                "The result contradicts the winner or the outcome.",
                "result が winner または outcome と食い違っています。"
            );
            return if agrees { Ok(result) } else { Err(Error::invalid("result", message)) };
        }

        let earlier_outcome = earlier.map(GameResult::outcome);
        let implied = winner.map(|_| earlier_outcome.filter(|outcome| outcome.has_winner()).unwrap_or(Outcome::Win));
        let outcome = self.outcome.or(implied).or(earlier_outcome).ok_or_else(|| {
            let message = text!(
                "Say how the game ended: result, winner or outcome.",
                "勝敗を result、winner、outcome のいずれかで指定してください。"
            );
            Error::invalid(if self.players.is_some() { "outcome" } else { "result" }, message)
        })?;
        let winner = winner.or(earlier.and_then(GameResult::winner).filter(|_| outcome.has_winner()));
        // A margin was the old winner's.
        let margin = earlier.filter(|earlier| earlier.winner() == winner).and_then(GameResult::margin);
        GameResult::from_parts(outcome, winner, margin).ok_or_else(|| {
            let message = match winner {
                Some(_) => text!("This outcome has no winner.", "この outcome には勝者を指定できません。"),
                None => text!("This outcome needs a winner.", "この outcome には勝者の指定が必要です。"),
            };
            Error::invalid("winner", message)
        })
    }

    fn first_named(&self) -> &'static str {
        let named = [("winner", self.winner), ("loser", self.loser), ("black", self.seats.black)];
        named.into_iter().find(|(_, member)| member.is_some()).map_or("white", |(field, _)| field)
    }

    fn first_missing(&self) -> &'static str {
        match (self.winner, self.loser, self.seats.black, self.seats.white) {
            (Some(_), ..) => "loser",
            (None, None, Some(_), _) => "white",
            (None, None, None, Some(_)) => "black",
            _ => "winner",
        }
    }
}

fn not_a_player(field: &str) -> Error {
    let message = text!(
        "This member is not one of the game's two players. To change the players, name both.",
        "この会員は対局者ではありません。対局者を変更するときは2人とも指定してください。"
    );
    Error::invalid(field, message)
}
