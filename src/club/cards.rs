//! Keeps the stored cards equal to the fold over their entries.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::teaching;
use crate::error::{Code, Error, Result};
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{Counter, Game, GameId, Member, MemberId, MemberWithCard};
use crate::points::card::{Card, Entry, NotCounted};
use crate::store::cards::CardLine;
use crate::store::games::GameFilter;
use crate::text::text;

/// An entry, and the game that it is if it is one.
type Source = (Entry, Option<GameId>);

/// Games that go in over several calls, and what is left to do at the end.
#[derive(Default)]
pub struct Posting {
    /// Members whose cards must be replayed, because something changed before their last entry.
    pub stale: BTreeSet<MemberId>,
    /// The posted games on those cards.
    on_stale_cards: BTreeSet<GameId>,
    /// The posted games that did not move a player, and why.
    pub not_counted: Vec<(GameId, NotCounted)>,
    /// The posted games' lines, where they are few enough to keep.
    lines: Option<Vec<CardLine>>,
}

impl Posting {
    fn note(&mut self, line: &CardLine) {
        self.not_counted.extend(line.game_id.zip(line.not_counted));
        if let Some(lines) = &mut self.lines {
            lines.push(line.clone());
        }
    }
}

/// Numbers a game, stores it and moves the points. Gives the lines that it made.
pub async fn post_game(tx: &mut WriteTx, game: &mut Game) -> Result<Vec<CardLine>> {
    game.id = tx.ids.next_id();
    teaching::mark(tx, game);
    let mut posting = Posting { lines: Some(Vec::new()), ..Posting::default() };
    post_games(tx, std::slice::from_mut(game), &mut posting).await?;
    finish_posting(tx, &mut posting).await?;
    Ok(posting.lines.unwrap_or_default())
}

/// The one way in for games, which have their ids. A game that stands after all others on a card just extends it.
pub async fn post_games(tx: &mut WriteTx, games: &mut [Game], posting: &mut Posting) -> Result<()> {
    for game in games.iter_mut() {
        game.seq = tx.ids.next_number(Counter::Entry);
        refuse_if_a_player_is_gone(tx, game)?;
    }
    tx.db.add_games(games).await?;

    let mut by_member: BTreeMap<MemberId, Vec<&Game>> = BTreeMap::new();
    for game in games.iter() {
        for member in game.players() {
            by_member.entry(member).or_default().push(game);
        }
    }
    for (id, new_games) in by_member {
        let MemberWithCard { member, card } = &**tx.club.with_card(id);
        if posting.stale.contains(&id) || new_games.iter().any(|game| Some(game.at) < card.last_entry_at) {
            posting.stale.insert(id);
            posting.on_stale_cards.extend(new_games.iter().map(|game| game.id));
            tx.db.hold_places(&new_games.into_iter().map(|game| (id, game)).collect::<Vec<_>>()).await?;
            continue;
        }
        let mut card = card.clone();
        let entries = new_games.iter().map(|game| (game.entry_for(id), Some(game.id))).collect();
        let lines = fold(tx, member, &mut card, entries);
        for line in &lines {
            posting.note(line);
        }
        tx.save_card(id, card, &lines).await?;
    }
    Ok(())
}

/// Replays the stale cards, once each.
pub async fn finish_posting(tx: &mut WriteTx, posting: &mut Posting) -> Result<()> {
    for member in std::mem::take(&mut posting.stale) {
        for line in replay_card(tx, member).await? {
            if line.game_id.is_some_and(|game| posting.on_stale_cards.contains(&game)) {
                posting.note(&line);
            }
        }
    }
    Ok(())
}

/// Stores games, each given as it was and as it has become, and replays the cards that they are or were on.
pub async fn rewrite_games(tx: &mut WriteTx, changes: Vec<(Game, Game)>) -> Result<()> {
    let (mut players, mut games) = (BTreeSet::new(), Vec::new());
    for (was, game) in changes {
        refuse_if_a_player_is_gone(tx, &game)?;
        players.extend(was.players());
        players.extend(game.players());
        games.push(game);
    }
    tx.save_games(&games).await?;
    replay(tx, players).await
}

fn refuse_if_a_player_is_gone(context: &Context, game: &Game) -> Result<()> {
    if game.voided || game.players().into_iter().all(|player| context.club.member(player).is_listed()) {
        return Ok(());
    }
    let detail = text!(
        "A player of this game has since been merged or removed. Correct its players, then restore it.",
        "この対局の対局者は統合または削除されています。対局者を訂正してから元に戻してください。"
    );
    Err(Error::new(Code::PlayerGone, detail))
}

/// Folds these members' cards again from their openings.
pub async fn replay(tx: &mut WriteTx, members: BTreeSet<MemberId>) -> Result<()> {
    for member in members {
        replay_card(tx, member).await?;
    }
    Ok(())
}

pub async fn replay_card(tx: &mut WriteTx, member: MemberId) -> Result<Vec<CardLine>> {
    let (card, lines) = from_entries(tx, member).await?;
    let stored = tx.db.lines_of(member, None, i64::MAX).await?;
    let unchanged = stored.iter().zip(&lines).take_while(|(stored, line)| stored == line).count();
    if let Some(first_stale) = stored.get(unchanged) {
        tx.db.delete_lines_from(first_stale).await?;
    }
    tx.save_card(member, card, &lines[unchanged..]).await?;
    Ok(lines)
}

/// A card as its entries make it, whatever is stored.
pub async fn from_entries(tx: &mut Tx, id: MemberId) -> Result<(Card, Vec<CardLine>)> {
    let entries = stored_entries(tx, id).await?;
    let member = tx.club.member(id);
    let mut card = Card::open(&member.opening());
    let lines = fold(tx, member, &mut card, entries);
    Ok((card, lines))
}

/// A card as it would be with more entries and without some games, and at least the lines of those entries.
/// The member may be one who is not stored yet.
pub async fn foresee(
    tx: &mut Tx,
    member: &Member,
    more: Vec<Entry>,
    without: &HashSet<GameId>,
) -> Result<(Card, Vec<CardLine>)> {
    let mut card = tx.club.get(member.id).map_or_else(|| Card::open(&member.opening()), |entry| entry.card.clone());
    let mut entries = Vec::new();
    if !without.is_empty() || more.iter().any(|entry| Some(entry.when.at) < card.last_entry_at) {
        card = Card::open(&member.opening());
        entries = stored_entries(tx, member.id).await?;
        entries.retain(|(_, game)| game.is_none_or(|game| !without.contains(&game)));
    }
    entries.extend(more.into_iter().map(|entry| (entry, None)));
    let lines = fold(tx, member, &mut card, entries);
    Ok((card, lines))
}

async fn stored_entries(tx: &mut Tx, id: MemberId) -> Result<Vec<Source>> {
    let games = tx.db.games(&GameFilter::of(id)).await?;
    let adjustments = tx.db.adjustments_of(id).await?;
    let games = games.iter().map(|game| (game.entry_for(id), Some(game.id)));
    Ok(games.chain(adjustments.iter().filter(|made| !made.voided).map(|made| (made.entry(), None))).collect())
}

fn fold(context: &Context, member: &Member, card: &mut Card, mut entries: Vec<Source>) -> Vec<CardLine> {
    entries.sort_by_key(|(entry, _)| entry.order());
    let opening = member.opening();
    let mut lines = Vec::with_capacity(entries.len());
    for (entry, game_id) in entries {
        let line = card.enter(&entry, &opening, &context.club.rules);
        lines.push(CardLine {
            member_id: member.id,
            at: entry.when.at,
            seq: entry.seq,
            day: entry.when.day,
            game_id,
            points_before: line.points_before,
            points_after: line.after.total,
            unsettled: line.after.unsettled,
            not_counted: line.not_counted,
        });
    }
    lines
}
