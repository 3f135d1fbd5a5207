//! The figures in the standings, and how a player can check their own.

use super::Overview;
use crate::http::display::words;
use crate::points::result::Outcome;
use crate::text::text;
use crate::tournament::{Score, Standing, Tiebreak};

/// With more, a sum is no longer checked by eye.
const LONGEST_SUM: usize = 30;

impl Overview {
    /// Those that have a column. The players of teams have none.
    pub fn tiebreaks(&self) -> Vec<Tiebreak> {
        if self.event.has_teams() { Vec::new() } else { self.event.order_of_finish() }
    }

    pub fn figure(&self, standing: &Standing, tiebreak: &Tiebreak) -> String {
        let or_a_dash = |figure: Option<String>| figure.unwrap_or("—".to_owned());
        match tiebreak {
            Tiebreak::Score => standing.score.to_string(),
            Tiebreak::Wins => standing.wins_and_byes().to_string(),
            Tiebreak::WinsLessLosses => words::signed(&standing.wins_less_losses()),
            Tiebreak::WinRate => format!("{:.3}", standing.win_rate()),
            Tiebreak::WinsTimesRate => format!("{:.3}", standing.wins_times_rate()),
            Tiebreak::Boards => standing.boards().to_string(),
            Tiebreak::TopBoards => Vec::from_iter(standing.board_wins.iter().map(Score::to_string)).join(" · "),
            Tiebreak::Direct => or_a_dash(standing.direct.map(|wins| wins.to_string())),
            Tiebreak::Margin if standing.margin > Score::ZERO => format!("+{}", standing.margin),
            Tiebreak::Margin => standing.margin.to_string().replace('-', "−"),
            Tiebreak::WinsByRound => standing.wins_by_round.to_string(),
            Tiebreak::Sos => standing.sos.to_string(),
            Tiebreak::Sosos => standing.sosos.to_string(),
            Tiebreak::Sodos => standing.sodos.to_string(),
            Tiebreak::Seed => or_a_dash(standing.seed.map(|seed| seed.to_string())),
        }
    }

    /// Each figure that is a sum, written out game by game.
    pub fn workings(&self, standing: &Standing) -> Vec<String> {
        let working = |tiebreak: &Tiebreak| {
            let total = match tiebreak {
                Tiebreak::Score => standing.score,
                Tiebreak::Margin => standing.margin,
                Tiebreak::WinsByRound => standing.wins_by_round,
                Tiebreak::Sos => standing.sos,
                Tiebreak::Sosos => standing.sosos,
                Tiebreak::Sodos => standing.sodos,
                _ => return None,
            };
            let parts: Vec<Score> =
                standing.parts.iter().filter(|(own, _)| own == tiebreak).map(|&(_, part)| part).collect();
            let mut sum =
                Vec::from_iter(parts.iter().map(Score::to_string)).join(" + ").replace("+ -", "− ").replace('-', "−");
            // Under McMahon: the starting score, and what stands in for rounds with no opponent.
            let rest = total + -parts.iter().copied().sum::<Score>();
            if rest != Score::ZERO {
                sum += &text!(" + {rest} (the start, and rounds sat out)", " + {rest}（最初の点と休みの分）")
                    .say(self.language());
            }
            let (name, figure) = (words::tiebreak(self.language(), tiebreak), self.figure(standing, tiebreak));
            (1..=LONGEST_SUM).contains(&parts.len()).then(|| format!("{name} {figure} = {sum}"))
        };
        self.tiebreaks().iter().filter_map(working).collect()
    }

    pub fn record(&self, standing: &Standing) -> String {
        let (wins, losses, draws) = (standing.wins, standing.losses, standing.jigo);
        let played = match self.is_of_teams() && draws > 0 {
            true => text!("{wins}–{losses}, {draws} drawn", "{wins}勝{losses}敗{draws}分").say(self.language()),
            false => words::record(self.language(), &wins, &losses, &draws),
        };
        match standing.byes {
            0 => played,
            byes => text!("{played}, byes {byes}", "{played}＋不戦{byes}勝").say(self.language()),
        }
    }

    /// What the wall and a bulletin have room for.
    pub fn headline(&self, standing: &Standing) -> String {
        let (score, boards) = (standing.score, standing.boards());
        match self.tiebreaks().first() {
            Some(Tiebreak::Boards) => text!("{boards}", "{boards}勝").say(self.language()),
            _ if self.is_of_teams() => text!("{score} ({boards})", "{score}点（{boards}勝）").say(self.language()),
            Some(Tiebreak::Score) if self.event.format().is_swiss() || self.event.settings().scores.win.is_some() => {
                text!("{score}", "{score}点").say(self.language())
            }
            _ => self.record(standing),
        }
    }

    /// Empty unless the results earn one.
    pub fn rank_earned(&self, standing: &Standing) -> String {
        let rank = self.event.rank_earned(standing).filter(|_| !self.is_of_teams());
        rank.map(|rank| rank.label(self.language())).unwrap_or_default()
    }

    pub fn has_workings(&self) -> bool {
        self.standings.iter().any(|standing| !self.workings(standing).is_empty())
    }

    pub fn has_a_place_by_lot(&self) -> bool {
        self.standings.iter().any(|standing| standing.is_by_lot && standing.place.is_some())
    }

    pub fn has_a_forfeit(&self) -> bool {
        self.event.games.iter().any(|game| game.outcome == Outcome::Forfeit)
    }
}
