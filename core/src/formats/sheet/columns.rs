//! The columns of one game or one member. A row has several such sets where games or tables stand side by side.

use strum::EnumCount;

use super::field::{Field, PAIRS};
use super::header::Header;
use super::headings::{GameNumber, Meaning};
use crate::formats::Read;
use crate::report::ImportKind;
use crate::text::{excerpt, text};

#[derive(Debug, Clone)]
pub struct Columns {
    /// Every column that has a meaning, from left to right.
    all: Vec<(usize, Meaning)>,
    /// The surest for each field.
    chosen: [Option<usize>; Field::COUNT],
    /// Those that no other set of the row shares. If all are empty, the row has no such game or member.
    pub own: Vec<usize>,
    pub game: Option<GameNumber>,
    /// In a cross-table, the entrant whose column this is.
    pub opponent: Option<usize>,
}

impl Columns {
    pub fn new(own: &[(usize, Meaning)], shared: &[(usize, Meaning)]) -> Self {
        let is_overruled = |meaning: &Meaning| own.iter().any(|(_, own)| own.field == meaning.field);
        let mut all: Vec<_> = shared.iter().filter(|(_, meaning)| !is_overruled(meaning)).chain(own).copied().collect();
        all.sort_by_key(|(index, _)| *index);
        let mut chosen = [None; Field::COUNT];
        let mut by_sureness = all.clone();
        by_sureness.sort_by_key(|(_, meaning)| meaning.sureness);
        for (index, meaning) in by_sureness {
            chosen[meaning.field as usize].get_or_insert(index);
        }
        let game = own.iter().find_map(|(_, meaning)| meaning.game);
        let mut columns =
            Self { all, chosen, own: own.iter().map(|(index, _)| *index).collect(), game, opponent: None };
        columns.settle_names();
        columns.settle_game_column();
        columns
    }

    fn reassign(&mut self, from: Field, to: Field) {
        self.chosen[to as usize] = self.chosen[from as usize].take();
    }

    /// Beside one half of a name, `Name` is the other half.
    fn settle_names(&mut self) {
        match (self.has(Field::Name), self.has(Field::Surname), self.has(Field::GivenName)) {
            (true, false, true) if self.names_half(Field::GivenName) => self.reassign(Field::Name, Field::Surname),
            (true, true, false) if self.names_half(Field::Surname) => self.reassign(Field::Name, Field::GivenName),
            _ => {}
        }
    }

    fn names_half(&self, half: Field) -> bool {
        self.index(half).zip(self.index(Field::Name)).is_some_and(|(half, name)| half.abs_diff(name) == 1)
    }

    /// A column headed only `1回戦` holds whatever the game's other columns do not.
    fn settle_game_column(&mut self) {
        let has_result =
            self.all.iter().any(|(_, meaning)| meaning.field.is_a_result() && meaning.field != Field::Game);
        if self.has(Field::Game) && has_result && !self.has(Field::Opponent) {
            self.reassign(Field::Game, Field::Opponent);
        } else if self.has(Field::Game)
            && !has_result
            && PAIRS.iter().any(|pair| pair.iter().all(|&field| self.has(field)))
        {
            self.reassign(Field::Game, Field::Result);
        }
    }

    pub fn index(&self, field: Field) -> Option<usize> {
        self.chosen[field as usize]
    }

    pub fn has(&self, field: Field) -> bool {
        self.index(field).is_some()
    }

    /// For a field that a row may have several of.
    pub fn every(&self, field: Field) -> impl Iterator<Item = usize> {
        self.all.iter().filter(move |(_, meaning)| meaning.field == field).map(|(index, _)| *index)
    }

    fn has_any(&self, is_wanted: impl Fn(Field) -> bool) -> bool {
        self.fields().any(|(_, field)| is_wanted(field))
    }

    /// With their columns.
    pub fn fields(&self) -> impl Iterator<Item = (usize, Field)> {
        <Field as strum::VariantArray>::VARIANTS.iter().filter_map(|&field| Some((self.index(field)?, field)))
    }

    fn can_name(&self, field: Field) -> bool {
        match field {
            Field::Name => self.has(field) || (self.has(Field::Surname) && self.has(Field::GivenName)),
            Field::Opponent => self.has(field) || self.has(Field::Game) || self.opponent.is_some(),
            _ => self.has(field),
        }
    }

    /// The pairs of columns that can name the players, the likeliest first.
    pub fn pairs(&self) -> impl Iterator<Item = [Field; 2]> {
        PAIRS.into_iter().filter(|pair| pair.iter().all(|&field| self.can_name(field)))
    }

    pub fn round(&self) -> Option<u16> {
        if let Some(GameNumber::Round(round)) = self.game { Some(round) } else { None }
    }

    /// `None` unless they are enough for a game or a member.
    pub fn kind(&self) -> Option<ImportKind> {
        use Field::*;
        if self.pairs().next().is_some() {
            return self.has_any(Field::tells_who_won).then_some(ImportKind::Games);
        }
        let is_of_games = self.has_any(|field| field.is_a_result() || matches!(field, Opponent | Black | White | Komi));
        let has_details =
            self.has_any(|field| matches!(field, Points | Rank | Number | Reading | Id | Aliases | Group | Detail));
        (self.is_a_name() && !is_of_games && has_details).then_some(ImportKind::Roster)
    }

    pub fn is_a_name(&self) -> bool {
        self.can_name(Field::Name)
    }

    /// The column of a player's rank or points: one that says whose it is, or one that follows the player's, as in
    /// `黒, 段級, 白, 段級`.
    pub fn strength_of(&self, player: Field, field: Field) -> Option<usize> {
        let labelled = match (player, field) {
            (Field::Black, Field::Rank) => self.index(Field::BlackRank),
            (Field::Black, _) => self.index(Field::BlackPoints),
            (Field::White, Field::Rank) => self.index(Field::WhiteRank),
            (Field::White, _) => self.index(Field::WhitePoints),
            _ => None,
        };
        labelled.or_else(|| self.following(player, field))
    }

    fn following(&self, player: Field, field: Field) -> Option<usize> {
        self.index(field)?;
        let (own, players) = (self.index(player)?, self.pairs().next()?.map(|player| self.index(player)));
        let (first, last) = (players.into_iter().flatten().min()?, players.into_iter().flatten().max()?);
        let columns = || self.every(field);
        let found = columns().find(|&index| index > own && (own >= last || index < last))?;
        // A lone column after both players could be either's.
        (last != first + 1 && (own == first || columns().count() > 1)).then_some(found)
    }

    /// Refuses columns that could be read in two ways.
    pub fn check(&self, header: &Header, kind: ImportKind) -> Read<()> {
        use Field::*;
        let may_repeat = |field: Field| match kind {
            ImportKind::Games => {
                matches!(field, Rank | Points | Number | Note | Entry | Wins) || field.is_only_of_a_roster()
            }
            ImportKind::Roster => matches!(field, Note | Group | Detail) || !field.is_of_a_roster(),
        };
        for &(index, meaning) in self.all.iter().filter(|(_, meaning)| !may_repeat(meaning.field)) {
            let Some(first) = self.index(meaning.field).filter(|&first| first != index) else { continue };
            if header.meanings[first].is_some_and(|surest| surest.sureness == meaning.sureness) {
                let [one, other] = [first, index].map(|index| excerpt(&header.headings[index]));
                let (field, label) = (meaning.field, meaning.field.label().ja);
                return Err(text!(
                    "Two columns could be the {field}: \"{one}\" and \"{other}\". Say which is to be read.",
                    "「{label}」に当たる列が2つあります（「{one}」と「{other}」）。どちらを読むか指定してください。"
                ));
            }
        }
        Ok(())
    }
}
