//! A game that is only imagined, to see what some rules would make of it.

use super::keeping;
use crate::handicap::{Board, Color, Terms};
use crate::ledger::Context;
use crate::model::{MemberId, MemberWithCard};
use crate::points::balance::Balance;
use crate::points::card::{Card, Carried, Entry, EntryKind, NotCounted, Opening, Played};
use crate::points::handicaps::Handicaps;
use crate::points::ranks::{ClubRank, Strength};
use crate::points::result::Outcome;
use crate::points::rules::{Rules, RulesHistory, RulesVersion};

#[derive(Clone)]
pub struct Player {
    own_rank: Option<ClubRank>,
    is_a_newcomer: bool,
    card: Card,
}

impl Player {
    /// As they would stand under these rules, with their rank kept.
    pub fn member(context: &Context, id: MemberId, rules: &Rules) -> Self {
        let MemberWithCard { member, card } = &**context.club.with_card(id);
        let kept = keeping::of_member(context, id, context.rules(), rules)
            .filter(|_| keeping::is_offered(context.rules(), rules));
        let points = kept.as_ref().map_or(card.balance.points(context.today()), |kept| card.balance.total + kept.delta);
        Self {
            own_rank: kept.and_then(|kept| kept.new_rank).or(member.rank()),
            is_a_newcomer: member.newcomer,
            card: Card {
                balance: Balance::settled_at(points),
                rated_games: card.rated_games,
                run: card.run,
                ..Card::default()
            },
        }
    }

    /// Someone who is no member, with this run of wins behind them.
    pub fn imagined(points: i64, run: i64) -> Self {
        Self {
            own_rank: None,
            is_a_newcomer: false,
            card: Card { balance: Balance::settled_at(points), run, ..Card::default() },
        }
    }
}

pub struct Trial {
    pub gap: u32,
    /// The first of their cycle.
    pub terms: Terms,
    /// With the next: an index into the pair.
    pub black: usize,
    pub winner: Option<usize>,
    pub before: [Strength; 2],
    /// Once the game is settled.
    pub after: [Strength; 2],
    pub runs: [i64; 2],
    pub not_counted: Option<NotCounted>,
}

/// With no `winner` it is jigo.
pub fn play(context: &Context, rules: &Rules, mut pair: [Player; 2], winner: Option<usize>) -> Trial {
    let handicaps = Handicaps::own(rules);
    let strength = |player: &Player| handicaps.ranks.strength(player.own_rank, player.card.balance.total);
    let before = pair.each_ref().map(strength);
    let lead = handicaps.lead(before);
    let gap = u32::try_from(lead.abs()).unwrap_or(u32::MAX);
    let (terms, black) = (handicaps.cycle(gap, Board::Nineteen)[0], usize::from(lead > 0));

    let history = RulesHistory::new(vec![RulesVersion { rules: rules.clone(), ..RulesVersion::default() }]);
    let mut not_counted = None;
    for (seat, player) in pair.iter_mut().enumerate() {
        let game = Played {
            opponent: 0,
            color: Some(if seat == black { Color::Black } else { Color::White }),
            outcome: if winner.is_some() { Outcome::Win } else { Outcome::Jigo },
            won: winner == Some(seat),
            board: rules.rated_boards[0],
            stones: Some(terms.stones),
            rated: true,
            teaching: false,
        };
        let entry = Entry { when: context.this_moment(), seq: 0, kind: EntryKind::Game(game) };
        let opening = Opening { points: 0, as_of: None, newcomer: player.is_a_newcomer, carried: Carried::default() };
        not_counted = player.card.enter(&entry, &opening, &history).not_counted;
    }
    let (after, runs) = (pair.each_ref().map(strength), pair.map(|player| player.card.run));
    Trial { gap, terms, black, winner, before, after, runs, not_counted }
}
