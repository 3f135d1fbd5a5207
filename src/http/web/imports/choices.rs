//! The drop-downs that say which sheet is read and what each column is.

use crate::report::ImportKind;
use serde::Deserialize;
use strum::VariantArray;

use crate::digest::to_json;
use crate::formats::{ALL_SHEETS, ColumnOutline, Field, Outline};
use crate::http::web::request::PageRequest;
use crate::model::Feature;
use crate::text::{Language, text};

/// Nobody scrolls further than this.
const MOST_COLUMNS_SHOWN: usize = 100;

/// What most sheets have, which stands at the top of each list.
const USUAL_FIELDS: [Field; 18] = [
    Field::Date,
    Field::Winner,
    Field::Loser,
    Field::Black,
    Field::White,
    Field::Name,
    Field::Opponent,
    Field::Result,
    Field::Handicap,
    Field::Stones,
    Field::Komi,
    Field::Points,
    Field::Rank,
    Field::Number,
    Field::Reading,
    Field::Note,
    Field::Group,
    Field::Detail,
];

/// An option of a drop-down. Its value is empty where it leaves the matter to teai.
pub struct Choice {
    pub value: String,
    pub label: String,
    pub is_selected: bool,
}

impl Choice {
    fn automatic(language: Language) -> Self {
        Self {
            value: String::new(), label: text!("Let teai decide", "自動で判断").say(language), is_selected: false
        }
    }
}

pub fn shown_columns(outline: &Outline) -> Vec<&ColumnOutline> {
    outline.columns.iter().filter(|column| column.position <= MOST_COLUMNS_SHOWN || column.chosen.is_some()).collect()
}

pub fn any_is_known(outline: &Outline) -> bool {
    outline.columns.iter().any(|column| column.field.is_some())
}

/// Those that a column is kept for, and that the club has not turned on.
pub fn features_unseen(outline: &Outline, request: &PageRequest) -> Vec<Feature> {
    let feature = |column: &ColumnOutline| match column.field? {
        Field::Group => Some(Feature::Groups),
        Field::Detail => Some(Feature::Details),
        Field::Teacher => Some(Feature::Teachers),
        Field::YearDues => Some(Feature::Dues),
        Field::YearWins | Field::YearLosses | Field::YearOpeningPoints => Some(Feature::Years),
        _ => None,
    };
    outline.columns.iter().filter_map(feature).filter(|&feature| !request.uses(feature)).collect()
}

/// What has been chosen, and a roster's telephone numbers and addresses as private details. `None` if it has none.
pub fn with_proposed_details(outline: &Outline) -> Option<String> {
    let proposed = |column: &ColumnOutline| column.may_be_a_detail().then_some(Field::Detail);
    let choices = outline
        .columns
        .iter()
        .filter_map(|column| Some((column.chosen.or(proposed(column))?.to_string(), &column.name)));
    let has_any =
        outline.kind == Some(ImportKind::Roster) && outline.columns.iter().any(ColumnOutline::may_be_a_detail);
    has_any.then(|| to_json(&choices.collect::<Vec<_>>()))
}

/// Choosing one of the other kind's usual fields makes the sheet's kind unknown, and then all are offered.
fn suits(field: Field, kind: Option<ImportKind>) -> bool {
    match kind {
        Some(ImportKind::Roster) => {
            (field.is_of_a_roster() && field != Field::Id) || matches!(field, Field::Opponent | Field::Result)
        }
        Some(ImportKind::Games) => !field.is_only_of_a_roster(),
        None => true,
    }
}

pub fn for_column(column: &ColumnOutline, kind: &Option<ImportKind>, language: Language) -> Vec<Choice> {
    let current = column.chosen.or(column.field).unwrap_or(Field::Ignore);
    let is_unusual = |field: &Field| !USUAL_FIELDS.contains(field) && !matches!(field, Field::Wins | Field::Ignore);
    let fields =
        [Field::Ignore].into_iter().chain(USUAL_FIELDS).chain(Field::VARIANTS.iter().copied().filter(is_unusual));
    let choice = |field: Field| Choice {
        value: if field == current && column.chosen.is_none() { String::new() } else { field.to_string() },
        label: field.label().say(language),
        is_selected: field == current,
    };
    fields
        .filter(|&field| field == Field::Ignore || field == current || suits(field, *kind))
        .map(choice)
        .chain(column.chosen.map(|_| Choice::automatic(language)))
        .collect()
}

pub fn for_sheet(outline: &Outline, chosen: Option<&str>, language: Language) -> Vec<Choice> {
    let current = chosen.or(outline.sheet.as_deref());
    let choice = |value: &str, label: &str| {
        let is_selected = current == Some(value);
        let value = if is_selected && chosen.is_none() { "" } else { value };
        Choice { value: value.to_owned(), label: label.to_owned(), is_selected }
    };
    let mut choices: Vec<Choice> = outline.sheets.iter().map(|name| choice(name, name)).collect();
    choices.push(choice(ALL_SHEETS, &text!("All the sheets", "すべてのシート").say(language)));
    choices.extend(chosen.map(|_| Choice::automatic(language)));
    choices
}

/// What was chosen under a preview.
#[derive(Deserialize)]
pub struct Chosen {
    /// The digest of the file that was previewed, so that these choices are never applied to another.
    pub shown_file: Option<String>,
    shown_sheet: Option<String>,
    pub sheet: Option<String>,
    columns: Vec<ChosenColumn>,
}

#[derive(Deserialize)]
struct ChosenColumn {
    heading: Option<String>,
    field: Option<String>,
}

impl Chosen {
    pub fn has_turned_to_all_sheets(&self) -> bool {
        self.sheet.as_deref() == Some(ALL_SHEETS) && self.shown_sheet != self.sheet
    }

    /// As the parameter `columns` takes them. Those made for one sheet say nothing of another.
    pub fn columns(&self) -> Option<String> {
        if self.sheet != self.shown_sheet && !self.has_turned_to_all_sheets() {
            return None;
        }
        let chosen = self.columns.iter().filter_map(|column| column.field.as_ref().zip(column.heading.as_ref()));
        Some(to_json(&chosen.collect::<Vec<_>>()))
    }
}
