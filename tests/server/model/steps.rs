//! Making a change to both the club and the model.

use super::naive::*;
use super::strategy::Step;
use crate::support::*;

/// Does nothing, and says so, unless the pair has `from` and would still be two people.
fn replace(pair: &mut [usize; 2], from: usize, to: usize) -> bool {
    let moves = pair.contains(&from) && !pair.contains(&to);
    if moves {
        *pair = pair.map(|member| if member == from { to } else { member });
    }
    moves
}

impl Model {
    /// The index and id of one of the games, or of the adjustments.
    fn pick(&self, number: usize, is_game: bool) -> Option<(usize, usize)> {
        let of_kind: Vec<usize> = (0..self.entries.len())
            .filter(|&index| matches!(self.entries[index].fact, Fact::Game { .. }) == is_game)
            .collect();
        let position = number.checked_rem(of_kind.len())?;
        Some((of_kind[position], position + 1))
    }

    fn id_of_game(&self, index: usize) -> usize {
        self.entries[..=index].iter().filter(|entry| entry.players().is_some()).count()
    }

    fn pick_open_board(&self, number: usize) -> Option<usize> {
        let open: Vec<usize> = self.open_boards().map(|(index, _)| index).collect();
        Some(open[number.checked_rem(open.len())?])
    }

    /// Whether the club took a change, which it must refuse just when the model does.
    fn is_taken(&mut self, status: u16, is_refused: bool, refusal: &'static str) -> Option<()> {
        assert_eq!((status == 409, status < 300), (is_refused, !is_refused), "{status}: {refusal}");
        self.events.extend(is_refused.then_some(refusal));
        (!is_refused).then_some(())
    }

    fn restore(&mut self, club: &TestClub, index: usize) -> Option<()> {
        self.entries[index].players()?.iter().all(|&member| self.is_listed(member)).then_some(())?;
        club.post(&format!("/games/{}/restore", self.id_of_game(index)), json!({})).ok();
        self.entries[index].voided = false;
        let waiting = self.open_boards().find(|(_, board)| board.undone_game == Some(index))?.0;
        self.boards[waiting].game = Some(index);
        self.events.insert("a restored game closes its board");
        Some(())
    }

    fn finish_board(&mut self, club: &TestClub, index: usize, result: &'static str) {
        club.post(&format!("/room/boards/{}/finish", index + 1), json!({"result": result})).ok();
        let Board { pair, started, .. } = self.boards[index];
        let is_today = started.day == self.day_of(self.now);
        self.events.insert(if is_today { "a board is finished" } else { "a board is finished on a later day" });
        let at = if is_today { self.now } else { started.at };
        self.boards[index].game = Some(self.entries.len());
        self.entries.push(Entry {
            fact: Fact::Game { pair, result, rated: true, board: 19, stones: 0 },
            stand: Stand { at, day: self.day_of(at), timed: true },
            entered: self.now,
            voided: false,
        });
    }

    fn undo(&mut self, club: &TestClub, board: usize) -> Option<()> {
        let game = self.boards[board].game?;
        let players = self.entries[game].players()?;
        let is_refused = !self.entries[game].voided
            && self.boards[board].started.day == self.day_of(self.now)
            && players.iter().any(|&player| self.is_playing_today(player));
        let reply = club.post(&format!("/room/games/{}/undo", self.id_of_game(game)), json!({}));
        self.is_taken(reply.status, is_refused, "an undo is refused")?;
        (!std::mem::replace(&mut self.entries[game].voided, true)).then_some(())?;
        let board = &mut self.boards[board];
        board.pair = players;
        board.undone_game = board.game.take();
        self.events.insert("a board is opened again");
        Some(())
    }

    fn merge(&mut self, club: &TestClub, from: usize, into: usize) -> Option<()> {
        let is_theirs = |pair: [usize; 2]| pair.contains(&from) && pair.contains(&into);
        let is_refused = self.entries.iter().any(|entry| !entry.voided && entry.players().is_some_and(is_theirs))
            || self.open_boards().any(|(_, board)| is_theirs(board.pair))
            || (self.is_playing_today(from) && self.is_playing_today(into));
        let reply = club.post(&format!("/members/{}/merge", from + 1), json!({"into": into + 1}));
        self.is_taken(reply.status, is_refused, "a merge is refused")?;
        let entries = self.move_games((0..self.entries.len()).collect(), from, into);
        let boards = self.move_boards(self.open_boards().map(|(index, _)| index).collect(), from, into);
        self.events.extend(boards.first().map(|_| "a board moves in a merge"));
        self.merges.push(Merge { from, into, entries, boards });
        Some(())
    }

    /// A board goes back with its result, and a game with the board that its undoing opened.
    fn unmerge(&mut self, club: &TestClub) -> Option<()> {
        let Merge { from, into, entries, boards } = self.merges.pop()?;
        club.post(&format!("/members/{}/unmerge", from + 1), json!({})).ok();
        let results = boards.iter().filter_map(|&board| self.boards[board].game);
        self.move_games(results.chain(entries.clone()).collect(), into, from);
        let goes_back = |(index, board): &(usize, &Board)| {
            boards.contains(index) || board.undone_game.is_some_and(|game| entries.contains(&game))
        };
        self.move_boards(self.open_boards().filter(goes_back).map(|(index, _)| index).collect(), into, from);
        self.events.insert("a merge is undone");
        Some(())
    }

    /// Gives those that moved.
    fn move_games(&mut self, mut among: Vec<usize>, from: usize, to: usize) -> Vec<usize> {
        among.retain(|&index| match &mut self.entries[index].fact {
            Fact::Game { pair, .. } => replace(pair, from, to),
            Fact::Adjustment { .. } => false,
        });
        among
    }

    fn move_boards(&mut self, mut among: Vec<usize>, from: usize, to: usize) -> Vec<usize> {
        among.retain(|&index| replace(&mut self.boards[index].pair, from, to));
        among
    }

    fn remove(&mut self, club: &TestClub, member: usize) -> Option<()> {
        let is_refused = self.entries.iter().filter_map(Entry::players).any(|pair| pair.contains(&member))
            || self.open_boards().any(|(_, board)| board.pair.contains(&member))
            || self.merges.iter().any(|merge| merge.into == member);
        self.is_taken(club.delete(&format!("/members/{}", member + 1)).status, is_refused, "a removal is refused")?;
        self.removed.push(member);
        self.events.insert("a member is removed");
        Some(())
    }

    /// Does a step to both the club and the model, or to neither.
    pub fn take(&mut self, club: &TestClub, step: Step) -> Option<()> {
        let listed =
            |model: &Self, members: &[usize]| members.iter().all(|&member| model.is_listed(member)).then_some(());
        match step {
            Step::Play { pair, result, time, rated, board, stones } => {
                listed(self, &pair)?;
                let (played_at, stand) = self.place(time, self.now);
                club.play(json!({"black": pair[0] + 1, "white": pair[1] + 1, "result": result, "played_at": played_at, "rated": rated, "board": board, "stones": stones}));
                self.entries.push(Entry {
                    fact: Fact::Game { pair, result, rated, board, stones },
                    stand,
                    entered: self.now,
                    voided: false,
                });
            }
            Step::Correct { game, pair: new_pair, result: new_result } => {
                let (index, id) = listed(self, &new_pair).and(self.pick(game, true))?;
                club.patch(
                    &format!("/games/{id}"),
                    json!({"black": new_pair[0] + 1, "white": new_pair[1] + 1, "result": new_result}),
                )
                .ok();
                if let Fact::Game { pair, result, .. } = &mut self.entries[index].fact {
                    (*pair, *result) = (new_pair, new_result);
                }
            }
            Step::Move { game, time } => {
                let (index, id) = self.pick(game, true)?;
                let ((played_at, new), old) =
                    (self.place(time, self.entries[index].entered), self.entries[index].stand);
                club.patch(&format!("/games/{id}"), json!({"played_at": played_at})).ok();
                if new.timed != old.timed || if new.timed { new.at != old.at } else { new.day != old.day } {
                    self.entries[index].stand = new;
                }
            }
            Step::Void(game) => {
                let (index, id) = self.pick(game, true)?;
                club.delete(&format!("/games/{id}")).ok();
                self.entries[index].voided = true;
            }
            Step::Restore(game) => self.restore(club, self.pick(game, true)?.0)?,
            Step::StartBoard(pair) => {
                listed(self, &pair)?;
                let reply =
                    club.post("/room/boards", json!({"a": pair[0] + 1, "b": pair[1] + 1, "black": pair[0] + 1}));
                let is_refused = pair.iter().any(|&member| self.is_playing_today(member));
                self.is_taken(reply.status, is_refused, "a board is refused")?;
                let started = self.start(Time::Now).1;
                self.boards.push(Board { pair, started, is_cancelled: false, game: None, undone_game: None });
                self.events.insert("a board is started");
            }
            Step::FinishBoard { board, result } => self.finish_board(club, self.pick_open_board(board)?, result),
            Step::CancelBoard(number) => {
                let index = self.pick_open_board(number)?;
                club.delete(&format!("/room/boards/{}", index + 1)).ok();
                self.boards[index].is_cancelled = true;
            }
            Step::Undo(number) => self.undo(club, number.checked_rem(self.boards.len())?)?,
            Step::Redo(number) => self.restore(club, self.boards[self.pick_open_board(number)?].undone_game?)?,
            Step::Adjust { member, sets, amount, time } => {
                listed(self, &[member])?;
                let (at, stand) = self.place(time, self.now);
                club.post(
                    &format!("/members/{}/adjustments", member + 1),
                    json!({(if sets { "points" } else { "delta" }): amount, "reason": "r", "at": at}),
                )
                .ok();
                self.entries.push(Entry {
                    fact: Fact::Adjustment { member, sets, amount },
                    stand,
                    entered: self.now,
                    voided: false,
                });
            }
            Step::VoidAdjustment(number) => {
                let (index, id) = self.pick(number, false)?;
                club.delete(&format!("/adjustments/{id}")).ok();
                self.entries[index].voided = true;
            }
            Step::Reopen { member, points, as_of } => {
                listed(self, &[member])?;
                let (as_of, stand) = self.start(as_of);
                club.patch(
                    &format!("/members/{}", member + 1),
                    json!({"opening_points": points, "points_as_of": as_of}),
                )
                .ok();
                self.openings[member] = (points, Some(stand));
            }
            Step::Merge([from, into]) => listed(self, &[from, into]).and_then(|()| self.merge(club, from, into))?,
            Step::Unmerge => self.unmerge(club)?,
            Step::Remove(member) => listed(self, &[member]).and_then(|()| self.remove(club, member))?,
            Step::SetRules(settings, time) => {
                let (effective_at, stand) = self.start(time);
                let rules = json!({
                    "system": "ryokuseikai", "effective_at": effective_at, "step": settings.step, "jigo": settings.jigo,
                    "step_below": settings.step_below.then(|| json!({"points": 2, "step": 5})),
                    "provisional": settings.provisional.then(|| json!({"games": 3, "step": 7})),
                    "lowest_points": settings.lowest_points, "unrated_from_stones": settings.unrated_from_stones,
                    "run": settings.run.map(|games| json!({"games": games, "step": 4})),
                    "settlement": settings.settlement, "max_games_per_pair_per_day": settings.pair_limit,
                    "rated_boards": if settings.small_boards { json!([13, 19]) } else { json!([19]) },
                });
                club.put("/rules", rules).ok();
                // Rules for a whole day take the place of any that have begun in the course of it.
                for index in 0..self.rules.len() {
                    let is_replaced = |from| stand.at < from && from <= self.now && self.day_of(from) == stand.day;
                    if !stand.timed && self.rules[index].is_some_and(|(from, _)| is_replaced(from)) {
                        self.rules[index] = None;
                    }
                }
                self.rules.push(Some((stand.at, settings)));
            }
            Step::DeleteRules(number) => {
                let index = number.checked_rem(self.rules.len())?;
                self.rules[index].take()?;
                club.delete(&format!("/rules/history/{}", index + 1)).ok();
            }
            Step::StartDayAt(hour) => {
                club.patch("/club", json!({"day_starts_at": format!("{hour:02}:00")})).ok();
                self.day_starts = hour * HOUR;
            }
            Step::Wait(hours) => self.now += hours * HOUR,
        }
        Some(())
    }
}
