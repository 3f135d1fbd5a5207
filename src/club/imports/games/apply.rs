//! Carrying out a plan.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use super::{Fate, Plan};
use crate::club::cards::Posting;
use crate::club::imports::directory::{is_planned, pin_alias};
use crate::club::imports::hash;
use crate::club::imports::undo::{Change, keep_for_undo};
use crate::club::views::audit_game;
use crate::club::{cards, games, members};
use crate::error::Result;
use crate::handicap::Stones;
use crate::ledger::{Context, WriteTx};
use crate::model::{Action, Game, GameId, Member, MemberId};
use crate::points::calendar::{Moment, When};
use crate::points::card::NotCounted;
use crate::store::bindings::{Binding, BindingState};
use crate::store::imports::Import;

const GAMES_IN_HAND: usize = 50_000;

#[derive(Default)]
pub struct Applied {
    /// The index and game id of each added row, in the file's order.
    pub added: Vec<(usize, GameId)>,
    pub not_counted: Vec<(GameId, NotCounted)>,
}

impl Plan {
    pub async fn apply(&mut self, tx: &mut WriteTx, import: &mut Import) -> Result<Applied> {
        self.create_members(tx, import).await?;
        self.note_pins(tx, import).await?;
        tx.db.save(&self.forgotten.iter().map(|&index| self.bindings[index].clone()).collect::<Vec<_>>()).await?;
        let mut posting = Posting::default();
        self.change_games(tx, import, &mut posting).await?;

        // Ids follow the file, and the cards follow the order of play.
        let mut added = Vec::with_capacity(self.open().count());
        added.extend(self.open().map(|index| (index, tx.ids.next_id())));
        let place = |&(index, _): &(usize, GameId)| (self.moment(tx, index).at, self.rows[index].round);
        let mut in_order = Cow::from(&added);
        // Most files are in order, and sorting a large one takes much memory.
        if !added.is_sorted_by_key(place) {
            in_order.to_mut().sort_by_cached_key(place);
        }
        for rows in in_order.chunks(GAMES_IN_HAND) {
            let game =
                |&(index, id): &(usize, GameId)| Game { id, import_id: Some(import.id), ..self.new_game(tx, index) };
            let mut games: Vec<Game> = rows.iter().map(game).collect();
            cards::post_games(tx, &mut games, &mut posting).await?;
            for game in &games {
                tx.log_change(Action::Create, game.id);
            }
            let bindings: Vec<Binding> = rows
                .iter()
                .map(|&(index, id)| self.binding(tx, import, index, BindingState::Bound, Some(id)))
                .collect();
            tx.db.save(&bindings).await?;
        }
        cards::finish_posting(tx, &mut posting).await?;
        Ok(Applied { added, not_counted: posting.not_counted })
    }

    /// Creates the planned members who have a game that goes in, in the order that the file first names them.
    async fn create_members(&mut self, tx: &mut WriteTx, import: &mut Import) -> Result<()> {
        let goes_in = |item: &&super::Item| matches!(item.fate, Fate::Open | Fate::Update(..));
        let needed: BTreeSet<MemberId> = self
            .items
            .iter()
            .filter(goes_in)
            .flat_map(|item| item.players)
            .flatten()
            .filter(|&id| is_planned(id))
            .collect();
        let as_of = self.policy.points_as_of.map(|when| tx.club.calendar.beginning(when));
        let (mut members, mut ids) = (Vec::new(), HashMap::new());
        for &planned in needed.iter().rev() {
            let id = *ids.entry(planned).or_insert(tx.ids.next_id());
            members.push(Member {
                id,
                import_id: Some(import.id),
                points_as_of: as_of,
                ..self.directory.member(planned).clone()
            });
        }
        members::enrol(tx, &members).await?;
        import.members_created += members.len() as i64;
        for item in &mut self.items {
            item.players = item.players.and_then(|players| {
                let [first, second] = players.map(|id| if is_planned(id) { ids.get(&id).copied() } else { Some(id) });
                Some([first?, second?])
            });
        }
        Ok(())
    }

    async fn note_pins(&self, tx: &mut WriteTx, import: &Import) -> Result<()> {
        // The file may name one whom it was to create, or who was erased.
        let known = self.new_pins.keys().filter_map(|&id| tx.club.get(id)).map(|entry| entry.member.clone());
        let mut members: Vec<Member> = known.filter(|member| !member.erased).collect();
        members.sort_by_key(|member| member.id);
        for was in members {
            let mut became = was.clone();
            became.aliases.push(pin_alias(self.new_pins[&was.id]));
            members::update(tx, &was, &became).await?;
            keep_for_undo(tx, import, vec![Change::Member { was, became, binding: None }]).await?;
        }
        Ok(())
    }

    /// Updates and withdraws games, and remembers the rows that change nothing else.
    async fn change_games(&self, tx: &mut WriteTx, import: &Import, posting: &mut Posting) -> Result<()> {
        let (mut bindings, mut changes) = (Vec::new(), Vec::new());
        for (index, item) in self.items.iter().enumerate() {
            match item.fate {
                Fate::Bind(state, game) => bindings.push(self.binding(tx, import, index, state, game)),
                Fate::Update(state, id) => {
                    let (was, binding) = (&self.games[&id], self.binding(tx, import, index, state, Some(id)));
                    let game =
                        Game { voided: was.voided && !self.comes_back(index), ..self.rewritten(tx, index, was, state) };
                    changes.push((
                        if was.voided == game.voided { Action::Update } else { Action::Restore },
                        was,
                        game,
                        binding.id,
                    ));
                    bindings.push(binding);
                }
                _ => {}
            }
        }
        for binding in self.withdrawals.iter().map(|&index| &self.bindings[index]) {
            changes.extend(
                binding
                    .game_id
                    .map(|id| &self.games[&id])
                    .map(|was| (Action::Void, was, Game { voided: true, ..was.clone() }, binding.id)),
            );
            bindings.push(Binding { state: BindingState::Withdrawn, ..binding.clone() });
        }
        tx.db.save(&bindings).await?;

        tx.save_games(&changes.iter().map(|(_, _, game, _)| game.clone()).collect::<Vec<_>>()).await?;
        let mut log = Vec::new();
        for (action, was, became, binding) in changes {
            posting.stale.extend(was.players().into_iter().chain(became.players()));
            audit_game(tx, action, Some(was), &became);
            log.push(Change::Game { was: was.clone(), became, binding });
        }
        keep_for_undo(tx, import, log).await
    }

    fn when(&self, index: usize) -> When {
        self.rows[index].when.expect("a row with no date has a problem")
    }

    fn moment(&self, tx: &Context, index: usize) -> Moment {
        tx.club.calendar.place(self.when(index), tx.now)
    }

    fn new_game(&self, tx: &Context, index: usize) -> Game {
        let (row, contest) =
            (&self.rows[index], self.contest(index).expect("a row with unknown players has a problem"));
        Game {
            stones: row.stones.map(|stones| Stones::new(stones.unsigned_abs())),
            komi: row.komi,
            board: row.board.map_or(19, i64::from),
            rated: row.rated,
            event: row.event.as_deref().map(str::to_owned),
            note: row.rare().note.clone(),
            event_ends: row.event_ends,
            moves_hash: row.rare().moves_hash,
            ..Game::new(contest, self.moment(tx, index), tx.now)
        }
    }

    /// A stored game as the row would have it. One that the source only shares keeps what the row does not say.
    pub(super) fn rewritten(&self, tx: &Context, index: usize, was: &Game, state: BindingState) -> Game {
        let (new, mut game) = (self.new_game(tx, index), was.clone());
        let same_pair = new.players().iter().all(|player| was.players().contains(player));
        let mut contest = new.contest();
        if state == BindingState::Shared && same_pair {
            if let Some(black) = was.contest().black().filter(|_| !new.colors_known) {
                contest.give_black_to(black);
            }
            (game.stones, game.komi) = (new.stones.or(was.stones), new.komi.or(was.komi));
            game.board = self.rows[index].board.map_or(was.board, i64::from);
            (game.event, game.rated) = (new.event.or(game.event), new.rated && was.rated);
        } else {
            (game.stones, game.komi, game.board, game.event, game.rated) =
                (new.stones, new.komi, new.board, new.event, new.rated);
        }
        game.set_contest(contest);
        if state != BindingState::Shared || new.timed || new.day != was.day {
            games::move_to(tx, &mut game, self.when(index));
        }
        game.terms_assumed &= new.stones.is_none() && new.komi.is_none();
        (game.note, game.moves_hash) = (new.note.or(game.note), new.moves_hash.or(was.moves_hash));
        (game.event_ends, game.series_id) = (new.event_ends, was.series_id.filter(|_| same_pair));
        // A league's last day moves as it runs on, and that alone is no change to its games.
        if (Game { event_ends: was.event_ends, ..game.clone() }) == *was { was.clone() } else { game }
    }

    fn binding(
        &self,
        tx: &mut WriteTx,
        import: &Import,
        index: usize,
        state: BindingState,
        game_id: Option<GameId>,
    ) -> Binding {
        let (row, item, earlier) = (&self.rows[index], &self.items[index], self.binding_of(index));
        let contest = self.contest(index);
        Binding {
            id: earlier.map_or_else(|| tx.ids.next_id(), |earlier| earlier.id),
            source_hash: hash(&import.source),
            key_hash: item.identity.key_hash,
            row_hash: item.identity.row_hash,
            content_hash: item.identity.content_hash,
            turn: item.identity.turn,
            day: item.day,
            round: row.round.map(i32::from),
            first_id: contest.map(|contest| contest.players[0]),
            second_id: contest.map(|contest| contest.players[1]),
            winner_id: contest.and_then(|contest| contest.result.winner()),
            outcome: Some(row.result.outcome()),
            moves_hash: row.rare().moves_hash,
            game_id,
            member_id: None,
            detail_hashes: None,
            state,
            import_id: earlier
                .filter(|earlier| earlier.game_id == game_id)
                .map_or(import.id, |earlier| earlier.import_id),
        }
    }
}
