//! Accounting for every column: as what it was read, or that it was not.

use crate::report::Notice;
use crate::text::text;
use std::collections::{BTreeMap, HashMap};

use super::field::Field;
use super::header::Header;
use super::headings::heading_key;
use super::layout::Layout;
use super::survey::Survey;
use crate::report::ImportKind;
use crate::text::excerpt;

/// What a person needs in order to check how a sheet was read, and to correct that.
#[derive(Debug, Clone, Default)]
pub struct Outline {
    /// A workbook's visible sheets.
    pub sheets: Vec<String>,
    /// The one whose columns these are.
    pub sheet: Option<String>,
    pub columns: Vec<ColumnOutline>,
    /// `None` until the columns make sense.
    pub kind: Option<ImportKind>,
}

#[derive(Debug, Clone)]
pub struct ColumnOutline {
    pub heading: String,
    /// From 1.
    pub position: usize,
    /// How a choice names it: by its heading, or where that will not do by its position.
    pub name: String,
    pub field: Option<Field>,
    /// What a person said that it is.
    pub chosen: Option<Field>,
    pub has_data: bool,
    /// It is not read, and is meant not to be.
    is_left_out: bool,
    pub samples: Vec<String>,
}

/// `numbering` is the field by which a table's rows name each other.
pub fn read_columns(layout: &Layout, is_a_table: bool, numbering: Option<Field>) -> Vec<(usize, Field)> {
    let mut read = BTreeMap::new();
    for set in &layout.sets {
        let players: Vec<Field> = set.pairs().flatten().collect();
        let is_read = |field: Field| match (layout.kind, field) {
            (ImportKind::Roster, Field::Id) => !set.has(Field::Number),
            (ImportKind::Roster, _) => field.is_of_a_roster(),
            (_, Field::Entry | Field::Number) => numbering == Some(field),
            (_, Field::Rank | Field::Points) => is_a_table,
            (_, Field::Surname | Field::GivenName) => players.contains(&Field::Name),
            (_, Field::Name | Field::Opponent | Field::Player1 | Field::Player2) => players.contains(&field),
            (_, Field::Color) => players.iter().any(|player| matches!(player, Field::Name | Field::Player1)),
            (_, Field::Year | Field::Month) => set.has(Field::Date),
            (_, Field::Wins) => false,
            _ => !field.is_only_of_a_roster(),
        };
        read.extend(set.fields().filter(|(_, field)| is_read(*field)));
        for field in [Field::Group, Field::Detail].into_iter().filter(|&field| is_read(field)) {
            read.extend(set.every(field).map(|index| (index, field)));
        }
        for field in [Field::Rank, Field::Points].into_iter().filter(|_| !is_a_table) {
            for index in players.iter().filter_map(|&player| set.strength_of(player, field)) {
                read.entry(index).or_insert(field);
            }
        }
    }
    read.into_iter().collect()
}

/// Those that have a heading or data.
pub fn of_columns(header: &Header, survey: &Survey, read: &[(usize, Field)]) -> Vec<ColumnOutline> {
    let read: HashMap<usize, Field> =
        read.iter().copied().filter(|(_, field)| !matches!(field, Field::Ignore | Field::Wins)).collect();
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for heading in &header.headings {
        *repeats.entry(heading_key(heading)).or_default() += 1;
    }
    let column = |index: usize| {
        // With no header, what stands for a heading is someone's own detail.
        let is_private = header.lines.is_empty() && header.field_at(index) == Some(Field::Detail);
        let heading = header.headings.get(index).filter(|_| !is_private).map_or("", String::as_str);
        let (key, position) = (heading_key(heading), index + 1);
        let shown = excerpt(&heading.split_whitespace().collect::<Vec<_>>().join(" "));
        // A heading that starts with a digit may be a date, in a file that has no header.
        let names_it = !key.is_empty()
            && repeats.get(&key) == Some(&1)
            && heading_key(&shown) == key
            && !heading.starts_with(|c: char| c == '#' || c.is_numeric());
        ColumnOutline {
            name: if names_it { shown.clone() } else { format!("#{position}") },
            heading: shown,
            position,
            field: read.get(&index).copied(),
            chosen: header.field_at(index).filter(|_| header.is_chosen(index)),
            has_data: survey.has_data(index),
            is_left_out: header.field_at(index) == Some(Field::Ignore),
            samples: survey
                .columns
                .get(index)
                .map(|column| column.samples.iter().map(|cell| excerpt(cell)).collect())
                .unwrap_or_default(),
        }
    };
    let columns = (0..header.headings.len().max(survey.columns.len())).map(column);
    columns.filter(|column| column.has_data || column.field.is_some() || !column.heading.is_empty()).collect()
}

pub(super) fn unread_columns(columns: &[ColumnOutline]) -> Option<Notice> {
    let unread = columns.iter().filter(|column| column.has_data && column.field.is_none() && !column.is_left_out);
    let name = |column: &ColumnOutline| match (column.heading.as_str(), column.position) {
        ("", position) => (format!("column {position}"), format!("{position}列目")),
        (heading, _) => (format!("\"{heading}\""), format!("「{heading}」")),
    };
    let (english, japanese): (Vec<String>, Vec<String>) = unread.map(name).unzip();
    let (english, japanese) = (english.join(", "), japanese.join("、"));
    let message = text!("These columns were not read: {english}.", "次の列は読み込んでいません：{japanese}");
    (!english.is_empty()).then(|| Notice::new("unread_column", message))
}

impl ColumnOutline {
    /// Whether it is unread and has a telephone number or an address, which is kept only if a person says so.
    pub fn may_be_a_detail(&self) -> bool {
        let words = "電話 携帯 住所 郵便 〒 連絡先 めーる phone tel mobile address mail fax";
        let key = crate::names::key(&self.heading);
        let is_named =
            |word: &str| if word.len() == 3 && word.is_ascii() { key.starts_with(word) } else { key.contains(word) };
        self.has_data && self.field.is_none() && self.chosen.is_none() && words.split(' ').any(is_named)
    }
}
