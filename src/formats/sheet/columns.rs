//! Which column of a header is which field.

use std::collections::HashMap;
use std::str::FromStr;

use strum::{EnumCount, VariantNames};

use super::headings::{Field, field_of, heading_key};
use crate::formats::Read;
use crate::report::ImportKind;
use crate::text::{InvalidValue, Text, excerpt, text};

/// The caller's own word on what some columns are: `black:先手,white:後手`, or the same as a JSON object.
#[derive(Debug, Clone, Default)]
pub struct ColumnChoices(Vec<(Field, String)>);

impl FromStr for ColumnChoices {
    type Err = Text;

    fn from_str(input: &str) -> Read<Self> {
        let form = || {
            text!("Write field:heading, with commas between.", "「項目:見出し」をカンマで区切って指定してください。")
        };
        let pairs: Vec<(String, String)> = match serde_json::from_str::<HashMap<String, String>>(input) {
            Ok(object) => object.into_iter().collect(),
            Err(_) => {
                let split =
                    |pair: &str| pair.split_once([':', '=']).map(|(field, heading)| (field.into(), heading.into()));
                input.split(',').map(split).collect::<Option<_>>().ok_or_else(form)?
            }
        };
        let choice = |(field, heading): (String, String)| match (field.trim().parse(), heading.trim().parse()) {
            (Ok(field), _) => Ok((field, heading)),
            (_, Ok(field_second)) => Ok((field_second, field)),
            _ => Err(InvalidValue::not_one_of(&field, Field::VARIANTS).into()),
        };
        pairs.into_iter().map(choice).collect::<Read<_>>().map(Self)
    }
}

#[derive(Debug)]
pub struct Columns {
    pub headings: Vec<String>,
    /// Each column's field, and how surely: 0 by the caller's choice, 1 by a main heading, 2 by a lesser.
    fields: Vec<Option<(Field, u8)>>,
    chosen: [Option<usize>; Field::COUNT],
}

impl Columns {
    pub fn read(cells: &[&str], choices: &ColumnChoices) -> Self {
        let field = |cell: &&str| {
            let choice = choices.0.iter().find(|(_, heading)| heading_key(heading) == heading_key(cell));
            choice.map(|(field, _)| (*field, 0)).or_else(|| field_of(cell))
        };
        let fields: Vec<_> = cells.iter().map(field).collect();
        let mut chosen = [None; Field::COUNT];
        for (index, &(field, sureness)) in
            fields.iter().enumerate().filter_map(|(index, field)| Some((index, field.as_ref()?)))
        {
            let place = &mut chosen[field as usize];
            if place.and_then(|earlier: usize| fields[earlier]).is_none_or(|(_, earlier)| sureness < earlier) {
                *place = Some(index);
            }
        }
        Self { headings: cells.iter().map(|cell| cell.trim().to_owned()).collect(), fields, chosen }
    }

    pub fn index(&self, field: Field) -> Option<usize> {
        self.chosen[field as usize]
    }

    pub fn has(&self, field: Field) -> bool {
        self.index(field).is_some()
    }

    /// The two columns that name a game's players.
    pub fn players(&self) -> Option<[Field; 2]> {
        self.layouts().next()
    }

    /// Each pair of columns that can name the players. One file may use a different pair from row to row.
    pub fn layouts(&self) -> impl Iterator<Item = [Field; 2]> {
        use Field::{Black, Loser, Name, Opponent, Player1, Player2, White, Winner};
        let layouts = [[Black, White], [Player1, Player2], [Name, Opponent], [Player1, Opponent], [Winner, Loser]];
        layouts.into_iter().filter(|layout| layout.iter().all(|&field| self.has(field)))
    }

    /// The rank or points column that follows a player's column, as in `黒, 段級, 白, 段級`.
    pub fn beside(&self, player: Field, field: Field) -> Option<usize> {
        let (start, players) = (self.index(player)? + 1, self.players()?);
        let following = (start..self.fields.len())
            .take_while(|&index| players.iter().all(|&other| self.index(other) != Some(index)));
        let found = following.into_iter().find(|&index| self.fields[index].is_some_and(|(known, _)| known == field));
        // A lone column after both players could be either's.
        let first = players.iter().filter_map(|&player| self.index(player)).min()?;
        let is_paired = self.fields.iter().flatten().filter(|(known, _)| *known == field).count() > 1;
        let adjacent = players.iter().filter_map(|&player| self.index(player)).max() == Some(first + 1);
        found.filter(|_| !adjacent && (is_paired || start == first + 1))
    }

    pub fn kind(&self) -> Option<ImportKind> {
        let any = |fields: &[Field]| fields.iter().any(|&field| self.has(field));
        if self.players().is_some() {
            return any(&[Field::Result, Field::BlackResult, Field::WhiteResult, Field::Winner, Field::Loser])
                .then_some(ImportKind::Games);
        }
        let is_named = self.has(Field::Name) || (self.has(Field::Surname) && self.has(Field::GivenName));
        let of_games = any(&[Field::Result, Field::Opponent, Field::Black, Field::White, Field::Komi]);
        let has_details = any(&[Field::Points, Field::Rank, Field::Number, Field::Reading, Field::Id, Field::Aliases]);
        let is_only_names = self.headings.iter().filter(|heading| !heading.is_empty()).count() <= 1;
        (is_named && !of_games && (has_details || is_only_names)).then_some(ImportKind::Roster)
    }

    /// Orders the rows that might be the header.
    pub fn merit(&self) -> (usize, bool) {
        let known = self.chosen.iter().flatten().count();
        // A whole header beats a fragment, unless it is a lone "name" in a title.
        (known + if self.kind().is_some() && known > 1 { Field::COUNT } else { 0 }, self.kind().is_some())
    }

    pub fn same_fields_as(&self, other: &Self) -> bool {
        self.chosen == other.chosen
    }

    pub fn what_is_missing(&self, line: u32) -> Option<Text> {
        let known: Vec<&str> = self.chosen.iter().flatten().map(|&index| self.headings[index].as_str()).collect();
        let known = (known.len() > 1).then(|| excerpt(&known.join(", ")))?;
        Some(text!(
            "The header on line {line} is not complete: only {known} are known. Games need two players and a result, and a \
             roster needs a name with points or a rank. Rename the headings, or name them with columns, such as columns=result:Score.",
            "{line}行目の見出しが足りません（分かったのは {known} だけです）。対局には対局者2人と結果、名簿には氏名と持ち点か段級位が必要です。\
             見出しを書き換えるか、columns=result:成績 のように指定してください。"
        ))
    }

    /// Refuses a header that could be read in two ways, or that lacks a column the caller named.
    pub fn check(&self, choices: &ColumnChoices) -> Read<()> {
        if let Some((_, heading)) =
            choices.0.iter().find(|(_, chosen)| self.headings.iter().all(|own| heading_key(own) != heading_key(chosen)))
        {
            let heading = excerpt(heading);
            return Err(text!(
                "columns names \"{heading}\", which is not in the header.",
                "columns で指定された「{heading}」が見出しにありません。"
            ));
        }
        let may_repeat = |field| match self.kind() {
            Some(ImportKind::Games) => matches!(
                field,
                Field::Rank | Field::Points | Field::Number | Field::Reading | Field::Note | Field::Ignore
            ),
            _ => matches!(field, Field::Note | Field::Ignore | Field::Date),
        };
        for (index, &known) in self.fields.iter().enumerate() {
            if let Some((field, _)) = known
                && let Some(first) = self
                    .index(field)
                    .filter(|&first| first != index && self.fields[first] == known && !may_repeat(field))
            {
                let (one, other) = (excerpt(&self.headings[first]), excerpt(&self.headings[index]));
                return Err(text!(
                    "Two columns could be the {field}: \"{one}\" and \"{other}\". Rename one, or choose with columns={field}:{one}.",
                    "{field} に当たる列が2つあります（「{one}」と「{other}」）。片方の見出しを変えるか、columns={field}:{one} のように指定してください。"
                ));
            }
        }
        Ok(())
    }
}
