//! Keeps the stored cards equal to the fold over their entries.

use std::collections::{BTreeMap, BTreeSet};

use super::{Result, Session};
use crate::points::card::{Card, Entry, NotCounted};
use crate::store::cards::{CardLine, CardRow};
use crate::store::counters::Counter;
use crate::store::games::{Game, GameFilter};
use crate::store::members::{Holder, Member};

/// Lines are written whenever this many have gathered, so a large import needs little memory.
const LINES_IN_HAND: usize = 4096;

/// An entry, and the game that it is if it is one.
type Source = (Entry, Option<i64>);

/// Games that go in over several calls, and what is left to do at the end.
#[derive(Default)]
pub struct Posting {
    /// Members whose cards must be re-read, because something changed before their last entry.
    pub stale: BTreeSet<i64>,
    /// The posted games on those cards.
    ids: BTreeSet<i64>,
    /// The posted games that did not move a player, and why.
    pub not_counted: Vec<(i64, NotCounted)>,
    /// The posted games' lines, where they are few enough to keep.
    lines: Option<Vec<CardLine>>,
}

impl Posting {
    fn note(&mut self, line: &CardLine) {
        self.not_counted.extend(line.game_id.zip(line.not_counted));
        self.lines.iter_mut().for_each(|lines| lines.push(line.clone()));
    }
}

impl Session {
    /// The one way in for games: numbers them in the order given, stores them and moves the points.
    /// Gives the lines that they made.
    pub(super) async fn post_games(&mut self, games: &mut [Game]) -> Result<Vec<CardLine>> {
        games.iter_mut().for_each(|game| game.id = self.ids.next(Counter::Game));
        let mut posting = Posting { lines: Some(Vec::new()), ..Posting::default() };
        self.post_more_games(games, &mut posting).await?;
        self.finish_posting(&mut posting).await?;
        Ok(posting.lines.unwrap_or_default())
    }

    /// Takes games that have their ids. A game that stands after all others on a card just extends it.
    pub(super) async fn post_more_games(&mut self, games: &mut [Game], posting: &mut Posting) -> Result<()> {
        games.iter_mut().for_each(|game| game.seq = self.ids.next(Counter::Entry));
        self.db.insert(games).await?;

        let mut by_member: BTreeMap<i64, Vec<&Game>> = BTreeMap::new();
        for game in games.iter() {
            game.players().into_iter().for_each(|member| by_member.entry(member).or_default().push(game));
        }
        let mut holders = self.holders(&by_member.keys().copied().collect::<Vec<_>>()).await?;
        self.memory = None;
        holders.sort_by_key(|holder| holder.member.id);

        let (mut cards, mut lines) = (Vec::new(), Vec::new());
        for Holder { member, mut card } in holders {
            let new_games = &by_member[&member.id];
            if posting.stale.contains(&member.id) || new_games.iter().any(|game| Some(game.at) < card.last_entry_at) {
                posting.stale.insert(member.id);
                posting.ids.extend(new_games.iter().map(|game| game.id));
                continue;
            }
            let entries = new_games.iter().map(|game| (game.entry_for(member.id), Some(game.id))).collect();
            let new_lines = self.fold(&member, &mut card, entries);
            new_lines.iter().for_each(|line| posting.note(line));
            lines.extend(new_lines);
            cards.push(CardRow::new(member.id, card));
            if lines.len() >= LINES_IN_HAND {
                self.db.insert(&std::mem::take(&mut lines)).await?;
            }
        }
        self.db.insert(&lines).await?;
        Ok(self.db.save(&cards).await?)
    }

    /// Re-reads the stale cards, once each.
    pub(super) async fn finish_posting(&mut self, posting: &mut Posting) -> Result<()> {
        for member in self.db.get_many::<Member>(&Vec::from_iter(std::mem::take(&mut posting.stale))).await? {
            for line in self.replay_card(&member).await? {
                if line.game_id.is_some_and(|game| posting.ids.contains(&game)) {
                    posting.note(&line);
                }
            }
        }
        Ok(())
    }

    /// Stores changed games, and re-reads the cards that they are or were on.
    pub(super) async fn rewrite_games(&mut self, changes: &[(Game, Game)]) -> Result<()> {
        self.db.save(&changes.iter().map(|(_, game)| game.clone()).collect::<Vec<_>>()).await?;
        self.replay(changes.iter().flat_map(|(was, game)| [was.players(), game.players()]).flatten().collect()).await
    }

    /// Re-reads these members' cards from their openings.
    pub(super) async fn replay(&mut self, members: BTreeSet<i64>) -> Result<()> {
        self.finish_posting(&mut Posting { stale: members, ..Posting::default() }).await
    }

    pub(super) async fn replay_card(&mut self, member: &Member) -> Result<Vec<CardLine>> {
        let (card, lines) = self.read_card(member).await?;
        let stored = self.db.lines_of(member.id, None, i64::MAX).await?;
        let unchanged = stored.iter().zip(&lines).take_while(|(stored, line)| stored == line).count();
        if let Some(first_stale) = stored.get(unchanged) {
            self.db.delete_lines_from(first_stale).await?;
        }
        self.db.insert(&lines[unchanged..]).await?;
        self.db.save_one(&CardRow::new(member.id, card)).await?;
        Ok(lines)
    }

    /// A card as its entries make it, whatever is stored.
    pub(super) async fn read_card(&mut self, member: &Member) -> Result<(Card, Vec<CardLine>)> {
        let games = self.db.games(&GameFilter::of(member.id)).await?;
        let adjustments = self.db.adjustments_of(member.id).await?;
        let games = games.iter().map(|game| (game.entry_for(member.id), Some(game.id)));
        let adjustments = adjustments.iter().filter(|made| !made.voided).map(|made| (made.entry(), None));
        let mut card = Card::open(&member.opening());
        let lines = self.fold(member, &mut card, games.chain(adjustments).collect());
        Ok((card, lines))
    }

    fn fold(&self, member: &Member, card: &mut Card, mut entries: Vec<Source>) -> Vec<CardLine> {
        entries.sort_by_key(|(entry, _)| entry.order());
        let opening = member.opening();
        let line = |(entry, game_id): Source| {
            let line = card.enter(&entry, &opening, &self.club.rules);
            CardLine {
                member_id: member.id,
                at: entry.when.at,
                seq: entry.seq,
                day: entry.when.day,
                game_id,
                points_before: line.points_before,
                points_after: line.after.total,
                unsettled: line.after.unsettled,
                not_counted: line.not_counted,
            }
        };
        entries.into_iter().map(line).collect()
    }
}
