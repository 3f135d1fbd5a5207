//! A finished plan, as the members, games and known rows that it would write.

use crate::planner::Reason;
use crate::points::calendar::When;
use crate::text::Text;
use crate::text::text;
use jiff::civil::Date;
use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use super::Matched;
use super::earlier::Earlier;
use super::row::{Decision, HeldGame, Row};
use super::stored::StoredGames;
use super::withdrawals::Withdrawals;
use crate::formats::GameRow;
use crate::model::{Action, Game, GameId, KnownRow, KnownRowState, Member, MemberId};
use crate::planner::{Person, Setting, points_from_rank};
use crate::report::Notice;

pub struct GamesPlan {
    /// In the file's order.
    pub rows: Vec<Row>,
    /// With their ids.
    pub new_members: Vec<Member>,
    /// Each member who gains an EGD PIN.
    pub new_pins: Vec<(MemberId, u32)>,
    pub warnings: Vec<Notice>,
    /// Why nothing may be written.
    pub refusal: Option<Notice>,
    /// Whether its rows are held ones that a person is settling.
    pub is_ruled_on: bool,
    /// Whether it names members, but most of its names are unknown, or most of its games have such a name.
    pub is_mostly_of_strangers: bool,
    /// Why the file may be of a new event, whether or not that has been answered.
    pub doubt_about_the_event: Option<Text>,
    /// The games whose rows have gone from the file, and that stand.
    gone: Vec<GameId>,
    ids_of_new_people: HashMap<Person, MemberId>,
    setting: Setting,
    earlier: Vec<Earlier>,
    stored: StoredGames,
    withdrawn: Vec<(usize, GameId)>,
    from_cards: bool,
}

/// A stored game that is rewritten, brought back or withdrawn.
pub struct GameChange {
    pub action: Action,
    pub was: Game,
    pub became: Game,
    pub known_row: KnownRow,
}

impl GamesPlan {
    pub(super) fn new(
        matched: Matched,
        stored: StoredGames,
        withdrawals: Withdrawals,
        mut warnings: Vec<Notice>,
    ) -> Self {
        let Matched {
            setting,
            directory,
            mut rows,
            earlier,
            new_pins,
            started_by_rank,
            file,
            doubt_about_the_event,
            ruled_import,
            is_mostly_of_strangers,
            ..
        } = matched;
        let goes_in = |row: &&Row| row.is_incoming() || matches!(row.decision, Decision::Rewrite(..));
        let needed: BTreeSet<Person> = rows
            .iter()
            .filter(goes_in)
            .flat_map(|row| row.players)
            .flatten()
            .filter(|person| person.id().is_none())
            .collect();
        let ids_of_new_people: HashMap<Person, MemberId> =
            needed.iter().copied().zip((setting.last_member.0 + 1..).map(MemberId)).collect();
        for person in rows.iter_mut().filter_map(|row| row.players.as_mut()).flatten() {
            *person = ids_of_new_people.get(person).map_or(*person, |&id| Person::Member(id));
        }

        let new_member = |person: &Person| Member { id: ids_of_new_people[person], ..directory.get(*person).clone() };
        let by_rank = needed
            .iter()
            .filter(|person| started_by_rank.contains(person))
            .map(|&person| directory.get(person).name.as_str());
        warnings.extend(points_from_rank(&by_rank.collect::<Vec<_>>()));
        warnings.extend(withdrawals.warnings);
        let with_pins = new_pins.into_iter().filter(|(person, _)| !directory.get(*person).erased);
        let mut new_pins: Vec<_> = with_pins.filter_map(|(person, pin)| Some((person.id()?, pin))).collect();
        new_pins.sort();
        Self {
            rows,
            new_members: needed.iter().map(new_member).collect(),
            new_pins,
            warnings,
            refusal: withdrawals.refusal,
            is_ruled_on: ruled_import.is_some(),
            is_mostly_of_strangers,
            doubt_about_the_event,
            gone: withdrawals.listed,
            ids_of_new_people,
            setting,
            earlier,
            stored,
            withdrawn: withdrawals.gone,
            from_cards: file.from_cards,
        }
    }

    /// `None` for someone whom the file names and does not add.
    pub fn id_of(&self, person: Person) -> Option<MemberId> {
        person.id().or_else(|| self.ids_of_new_people.get(&person).copied())
    }

    /// The indexes of the rows that are new games, in the file's order.
    pub fn added(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&index| self.rows[index].decision == Decision::Add)
    }

    /// `row_of` gives each item's index among the rows.
    pub fn in_order_of_play<'a, T: Clone>(&self, items: &'a [T], row_of: impl Fn(&T) -> usize) -> Cow<'a, [T]> {
        let place = |item: &T| {
            let row = &self.rows[row_of(item)];
            (row.moment(&self.setting).map(|moment| moment.at), row.read.round)
        };
        let mut items = Cow::from(items);
        // Most files are in order, and sorting a large one takes much memory.
        if !items.is_sorted_by_key(place) {
            items.to_mut().sort_by_cached_key(place);
        }
        items
    }

    /// It has no id yet.
    pub fn new_game(&self, row: usize) -> Game {
        self.rows[row].as_a_new_game(&self.setting).expect("a row with no players or no date has a problem")
    }

    pub fn withdrawn(&self) -> impl Iterator<Item = &Game> {
        self.withdrawn.iter().map(|(_, game)| &self.stored.games[game])
    }

    pub fn gone(&self) -> impl Iterator<Item = &Game> {
        self.gone.iter().filter_map(|game| self.stored.games.get(game))
    }

    /// The day and the players of each game that the plan puts on the cards.
    pub fn incoming(&self) -> impl Iterator<Item = (Date, [Person; 2])> {
        let goes_in = |row: &&Row| row.is_incoming() || matches!(row.decision, Decision::Rewrite(..));
        self.rows.iter().filter(goes_in).filter_map(|row| row.day.zip(row.players))
    }

    pub fn changes(&self) -> Vec<GameChange> {
        let mut changes = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            let (action, state, id) = match row.decision {
                Decision::Rewrite(state, id) => (Action::Update, state, id),
                Decision::BringBack(id) => (Action::Restore, KnownRowState::Owned, id),
                Decision::Withdraw(id) => (Action::Void, KnownRowState::Withdrawn, id),
                _ => continue,
            };
            let was = self.stored.games[&id].clone();
            let became = if action == Action::Void {
                Game { voided: true, ..was.clone() }
            } else {
                let became =
                    row.rewriting(&was, state, &self.setting).expect("a row with no players or no date has a problem");
                Game { voided: was.voided && action != Action::Restore, ..became }
            };
            changes.push(GameChange { action, was, became, known_row: self.known_row(index, state, Some(id)) });
        }
        for (&(index, _), was) in self.withdrawn.iter().zip(self.withdrawn()) {
            let mut known_row = self.earlier[index].known_row.clone();
            // Its hashes are those of the row that was undone, which its game is not.
            if known_row.state == KnownRowState::UpdateUndone {
                (known_row.row_hash, known_row.content_hash) = (0, 0);
            }
            known_row.state = KnownRowState::Withdrawn;
            changes.push(GameChange {
                action: Action::Void,
                was: was.clone(),
                became: Game { voided: true, ..was.clone() },
                known_row,
            });
        }
        changes
    }

    /// Takes the changes to these games out of the plan, since a finished tournament would feel them.
    pub fn spare(&mut self, games: &BTreeSet<GameId>) {
        for row in &mut self.rows {
            if let Decision::Rewrite(_, game) | Decision::BringBack(game) | Decision::Withdraw(game) = row.decision
                && games.contains(&game)
            {
                row.decision = Decision::LeaveOut(Reason::Finished(game).into());
            }
        }
        let kept = Vec::from_iter(self.withdrawn.extract_if(.., |(_, game)| games.contains(game)));
        if let (Some((_, first)), count) = (kept.first(), kept.len()) {
            let message = text!(
                "{count} game(s) whose rows have gone, such as game {first}, stay in, because a finished tournament counts them.",
                "ファイルから行がなくなった{count}局（対局 {first} など）は、終了した大会の対局のため、取り下げていません。"
            );
            self.warnings.push(Notice::new("withdrawals_refused", message));
        }
    }

    /// The known rows that change though no game does.
    pub fn remembered(&self) -> Vec<KnownRow> {
        let is_alone = |earlier: &&Earlier| earlier.is_changed && !earlier.is_present;
        let mut known_rows: Vec<KnownRow> =
            self.earlier.iter().filter(is_alone).map(|earlier| earlier.known_row.clone()).collect();
        for (index, row) in self.rows.iter().enumerate() {
            if let Decision::Remember(state, game) = row.decision {
                known_rows.push(self.known_row(index, state, game));
            } else if let (Decision::Unchanged, Some(index)) = (&row.decision, row.earlier) {
                let known_row = &self.earlier[index].known_row;
                known_rows.extend(known_row.missed_by.map(|_| KnownRow { missed_by: None, ..known_row.clone() }));
            }
        }
        known_rows
    }

    /// Its id and its import's are 0 where they are new, and it has no source yet.
    pub fn known_row(&self, row: usize, state: KnownRowState, game_id: Option<GameId>) -> KnownRow {
        let row = &self.rows[row];
        let (earlier, contest) = (row.earlier.map(|index| &self.earlier[index].known_row), row.contest());
        KnownRow {
            id: earlier.map(|earlier| earlier.id).unwrap_or_default(),
            import_id: earlier
                .filter(|earlier| earlier.game_id == game_id)
                .map(|earlier| earlier.import_id)
                .unwrap_or_default(),
            key_hash: row.identity.key_hash,
            row_hash: row.identity.row_hash,
            content_hash: row.identity.content_hash,
            turn: row.identity.turn,
            day: row.day,
            round: row.read.round.map(i32::from),
            first_id: contest.map(|contest| contest.players[0]),
            second_id: contest.map(|contest| contest.players[1]),
            winner_id: contest.and_then(|contest| contest.result.winner()),
            outcome: Some(row.read.result.outcome()),
            moves_hash: row.read.rare().moves_hash,
            game_id,
            state,
            closed_by: earlier.filter(|earlier| earlier.game_id == game_id).and_then(|earlier| earlier.closed_by),
            ..KnownRow::default()
        }
    }

    pub fn held(&self, row: usize) -> HeldGame {
        let Row { read, identity, earlier, is_only_like, .. } = &self.rows[row];
        let (known_row, mut row) = (earlier.map(|index| &self.earlier[index].known_row), GameRow::clone(read));
        // As another game, it has the date that was supplied and not the earlier game's.
        if row.is_undated {
            row.when = self.setting.policy.date.map(When::Day);
        }
        HeldGame {
            row,
            identity: *identity,
            chosen: [None; 2],
            known_row: known_row.map(|known_row| known_row.id),
            from_cards: self.from_cards,
            like: known_row.filter(|_| *is_only_like).map(KnownRow::hash_of_its_facts),
        }
    }
}
